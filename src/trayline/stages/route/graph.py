"""Trays as a graph. Its nodes are the ends of stretches, their junctions, and the racks' drops."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from trayline.measure.lengths import drop_length
from trayline.measure.tray_fill import lies_on
from trayline.measure.trays import TrayMap
from trayline.model.floorplan import Cargo, Face, Rack, Tray
from trayline.model.geometry import Point3, Segment, mm
from trayline.model.plan import Route

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
_TURN_M = 1e-6
"""Added at each junction, so that of two equal ways the one over fewer trays wins."""
_TREES_KEPT = 1024


class TrayGraph:
    """Racks are not nodes, so no way can take one as a bridge between two trays."""

    def __init__(self, trays: Sequence[Tray], racks: Iterable[Rack]) -> None:
        self.map = TrayMap(trays)
        self.nodes: list[tuple[int, Point3]] = []
        self._on: dict[int, dict[Point3, int]] = defaultdict(dict)
        self.drops = {rack.name: [self._node(*drop) for drop in self.map.drops(rack)] for rack in racks}
        edges = {
            (self._node(first, here), self._node(second, there)): math.dist(here, there) + _TURN_M
            for first, here, second, there in self.map.joins()
        }
        self._along: dict[str, list[tuple[int, Segment]]] = defaultdict(list)
        self.tray_under: list[Tray | None] = [None] * len(edges)
        """By edge; None across a junction."""
        for index, stretch in enumerate(self.map.stretches):
            start = stretch.segment[0]
            for here, there in pairwise(sorted(self._on[index], key=lambda point: math.dist(start, point))):
                self._along[stretch.tray.name].append((len(edges), (here, there)))
                self.tray_under.append(stretch.tray)
                edges[self._on[index][here], self._on[index][there]] = math.dist(here, there)
        self.ends = np.array(list(edges), dtype=np.int32).reshape(-1, 2)
        self.lengths: Floats = np.array(list(edges.values()), dtype=float)
        self._under: dict[tuple[str, Segment], list[int]] = {}

    def carrying(self, cargo: Cargo) -> Flags:
        """By node."""
        return np.array([cargo in self.map.stretches[stretch].tray.carries for stretch, _ in self.nodes], dtype=bool)

    def edges_of(self, route: Route) -> list[int]:
        found = []
        for key in zip(route.trays, pairwise(route.points), strict=True):
            if key not in self._under:
                self._under[key] = [edge for edge, piece in self._along[key[0]] if lies_on(piece, key[1])]
            found += self._under[key]
        return found

    def route(self, racks: tuple[str, str], path: Sequence[int]) -> Route:
        points, trays = [self.nodes[path[0]][1]], list[str]()
        last_on: int | None = None
        for last, node in pairwise(path):
            stretch, point = self.nodes[node]
            on = stretch if stretch == self.nodes[last][0] else None  # None: across the gap at a junction
            if point == points[-1]:
                continue
            if on is not None and on == last_on:
                points[-1] = point
            else:
                points.append(point)
                trays.append(self.map.stretches[stretch].tray.name)
            last_on = on
        if not trays:  # both racks drop from one point
            points, trays = points * 2, [self.map.stretches[self.nodes[path[0]][0]].tray.name]
        return Route("", racks, tuple(points), tuple(trays))

    def _node(self, stretch: int, point: Point3) -> int:
        point = mm(point[0]), mm(point[1]), mm(point[2])
        if point not in self._on[stretch]:
            self._on[stretch][point] = len(self.nodes)
            self.nodes.append((stretch, point))
        return self._on[stretch][point]


class Paths:
    """Shortest ways over some of a graph's nodes and edges, from one tree for each source."""

    def __init__(self, graph: TrayGraph, nodes: Flags, edges: Flags | None = None) -> None:
        self.graph, self.nodes = graph, nodes
        usable = nodes[graph.ends].all(axis=1) & (True if edges is None else edges)
        (first, second), lengths, size = graph.ends[usable].T, graph.lengths[usable], len(graph.nodes)
        both_ways = np.concatenate([first, second]), np.concatenate([second, first])
        self._matrix = csr_matrix((np.concatenate([lengths, lengths]), both_ways), shape=(size, size))
        self._exits: dict[tuple[str, Face], list[tuple[float, int]]] = {}
        self.tree = lru_cache(maxsize=_TREES_KEPT)(self._tree)

    def shortest(self, a: Rack, a_face: Face, b: Rack, b_face: Face) -> Route | None:
        ways = [
            (round(up + float(self.tree(start)[0][end]) + down, 7), start, end)
            for up, start in self.exits(a, a_face)
            for down, end in self.exits(b, b_face)
        ]
        length, start, end = min(ways, default=(math.inf, 0, 0))
        if math.isinf(length):
            return None
        path, before = [end], self.tree(start)[1].item
        while path[-1] != start:
            path.append(before(path[-1]))
        return self.graph.route((a.name, b.name), path[::-1])

    def exits(self, rack: Rack, face: Face) -> list[tuple[float, int]]:
        """The nodes that a rack reaches, each after its distance from the middle of this face."""
        if (rack.name, face) not in self._exits:
            drops = [node for node in self.graph.drops[rack.name] if self.nodes[node]]
            self._exits[rack.name, face] = [(drop_length(rack, face, self.graph.nodes[n][1]), n) for n in drops]
        return self._exits[rack.name, face]

    def _tree(self, source: int) -> tuple[Floats, NDArray[np.int32]]:
        lengths, before = dijkstra(self._matrix, indices=[source], return_predecessors=True)
        return lengths[0], before[0]

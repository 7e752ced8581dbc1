"""Trays as a graph. Its nodes are the ends of stretches, their junctions, and the racks' drops."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import networkx as nx

from trayline.model.floorplan import Face, Rack, Tray
from trayline.model.geometry import Point3, mm
from trayline.model.lengths import drop_length
from trayline.model.plan import Route
from trayline.model.trays import TrayMap

_TURN_M = 1e-6
"""Added at each junction, so that of two equal ways the one over fewer trays wins."""


class TrayGraph:
    def __init__(self, trays: Sequence[Tray], racks: Iterable[Rack]) -> None:
        self._map = TrayMap(trays)
        self._graph: nx.Graph[int] = nx.Graph()
        self._nodes: list[tuple[int, Point3]] = []
        self._on: dict[int, dict[Point3, int]] = defaultdict(dict)
        self._drops = {rack.name: [self._node(*drop) for drop in self._map.drops(rack)] for rack in racks}
        for first, here, second, there in self._map.joins():
            self._graph.add_edge(
                self._node(first, here), self._node(second, there), weight=math.dist(here, there) + _TURN_M
            )
        for index, stretch in enumerate(self._map.stretches):
            start = stretch.segment[0]
            for here, there in pairwise(sorted(self._on[index], key=lambda point: math.dist(start, point))):
                self._graph.add_edge(self._on[index][here], self._on[index][there], weight=math.dist(here, there))
        self._trees: dict[int, tuple[dict[int, list[int]], dict[int, float]]] = {}
        self._exits: dict[tuple[str, Face], list[tuple[float, int]]] = {}

    def length(self, a: Rack, a_face: Face, b: Rack, b_face: Face) -> float | None:
        best = self._best(a, a_face, b, b_face)
        return best[0] if best else None

    def shortest(self, a: Rack, a_face: Face, b: Rack, b_face: Face) -> Route | None:
        if (best := self._best(a, a_face, b, b_face)) is None:
            return None
        _, start, end = best
        path = [end]
        while path[-1] != start:
            path.append(self._tree(start)[0][path[-1]][0])
        points, stretches = [self._nodes[start][1]], list[int | None]()
        trays: list[str] = []
        for last, node in pairwise(reversed(path)):
            stretch, point = self._nodes[node]
            on = stretch if stretch == self._nodes[last][0] else None  # None: across the gap at a junction
            if point == points[-1]:
                continue
            if on is not None and stretches[-1:] == [on]:
                points[-1] = point
            else:
                points.append(point)
                stretches.append(on)
                trays.append(self._map.stretches[stretch].tray.name)
        if not trays:  # both racks drop from one point
            points, trays = points * 2, [self._map.stretches[self._nodes[start][0]].tray.name]
        return Route("", (a.name, b.name), tuple(points), tuple(trays))

    def _best(self, a: Rack, a_face: Face, b: Rack, b_face: Face) -> tuple[float, int, int] | None:
        """Racks are not nodes, so no way can take one as a bridge between two trays."""
        ways = (
            (round(up + lengths[end] + down, 7), start, end)
            for up, start in self._exits_of(a, a_face)
            for lengths in [self._tree(start)[1]]
            for down, end in self._exits_of(b, b_face)
            if end in lengths
        )
        return min(ways, default=None)

    def _exits_of(self, rack: Rack, face: Face) -> list[tuple[float, int]]:
        if (rack.name, face) not in self._exits:
            drops = self._drops[rack.name]
            self._exits[rack.name, face] = [(drop_length(rack, face, self._nodes[node][1]), node) for node in drops]
        return self._exits[rack.name, face]

    def _tree(self, source: int) -> tuple[dict[int, list[int]], dict[int, float]]:
        if source not in self._trees:
            self._trees[source] = nx.dijkstra_predecessor_and_distance(self._graph, source)
        return self._trees[source]

    def _node(self, stretch: int, point: Point3) -> int:
        point = mm(point[0]), mm(point[1]), mm(point[2])
        if point not in self._on[stretch]:
            self._on[stretch][point] = len(self._nodes)
            self._graph.add_node(len(self._nodes))
            self._nodes.append((stretch, point))
        return self._on[stretch][point]

"""Trays as a graph. Its nodes are the ends of stretches, their junctions, and the racks' drops."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from trayline.measure.lengths import drop_length
from trayline.measure.lengths.drops import distance_to, drops, usable
from trayline.measure.trays.fill import ON_TRAY_M, lies_on
from trayline.measure.trays.segments import nearest_point
from trayline.measure.trays.tray_map import TrayMap
from trayline.model.floorplan import Cargo, Face, Floorplan, Rack
from trayline.model.geometry import HALF_MM, Point3, Segment
from trayline.model.plan import Route

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
_TURN_MM = 1 / 1024
"""Added at each junction, so that of two equal routes the one over fewer trays wins."""
_DROP_PENALTY = 0.1
"""The run from a rack to its tray counts for this fraction more, so that of two equal routes the tray wins."""
_JUNCTIONS_KEPT = 20_000_000
"""The most junctions cached in all the trees of one Paths, at 12 bytes each."""
_CLOSED_MM = 1e8
"""What a step along a tray counts for where cables may not take it."""


class TrayGraph:
    """The graph of a floorplan's trays. Racks are not nodes, so no route can take one as a bridge between two trays.

    Nodes are numbered along each stretch in turn. Edge n joins node n to the next, and the junctions' edges follow.

    Lengths are whole millimetres along each stretch, so equal routes are equal however the hall is moved or turned.
    """

    def __init__(self, floorplan: Floorplan) -> None:
        self.map = TrayMap(floorplan.trays)
        by_rack, joins = drops(floorplan, self.map), list(self.map.joins())
        places = [drop[:2] for own in by_rack.values() for drop in own]
        places += [end for join in joins for end in (join[:2], join[2:])]
        marks = {place: self._mark(*place) for place in places}
        points = {marks[place]: place[1] for place in reversed(places)}
        self._marks = sorted(points)
        """By node: its stretch, and the millimetres along that."""
        node = {mark: nth for nth, mark in enumerate(self._marks)}
        self.nodes = [(mark[0], _rounded(points[mark])) for mark in self._marks]
        self.drops = {rack: {drop: node[marks[drop[:2]]] for drop in own} for rack, own in by_rack.items()}
        steps = list(pairwise(self._marks))
        edges = {(node[a], node[b]): b[1] - a[1] if a[0] == b[0] else _CLOSED_MM for a, b in steps}
        junctions = {
            (node[marks[join[:2]]], node[marks[join[2:]]]): round(math.dist(join[1], join[3]) * 1000) + _TURN_MM
            for join in joins
        }
        self.steps = len(steps)
        """How many edges come before the junctions'."""
        self.tray_under = [self.map.stretches[a[0]].tray if a[0] == b[0] else None for a, b in steps]
        self.tray_under += [None] * len(junctions)
        self.ends = np.array([*edges, *junctions], dtype=np.intp).reshape(-1, 2)
        self.lengths: Floats = np.array([*edges.values(), *junctions.values()], dtype=float)
        self._stretches_of: dict[str, list[int]] = defaultdict(list)
        for index, stretch in enumerate(self.map.stretches):
            self._stretches_of[stretch.tray.name].append(index)
        self._under: dict[tuple[str, Segment], NDArray[np.intp]] = {}
        self.exits: dict[bytes, dict[tuple[str, Face], list[Exit]]] = {}
        """By the nodes that are open, what `Paths.exits` has found."""

    def _mark(self, stretch: int, point: Point3) -> tuple[int, int]:
        return stretch, round(math.dist(self.map.stretches[stretch].segment[0], point) * 1000)

    def across_the_hall(self, edge: int) -> Flags:
        """The edges that meet a line drawn square through the middle of this one."""
        ends = np.array([point[:2] for _, point in self.nodes])[self.ends]
        past = (ends - ends[edge].mean(axis=0)) @ (ends[edge, 1] - ends[edge, 0])
        return np.asarray(((past[:, 0] > 0) != (past[:, 1] > 0)) & (self.lengths < _CLOSED_MM))

    def carrying(self, cargo: Cargo) -> Flags:
        """For each node, whether its tray takes this cargo."""
        return np.array([cargo in self.map.stretches[stretch].tray.carries for stretch, _ in self.nodes], dtype=bool)

    def edges_of(self, route: Route) -> NDArray[np.intp]:
        steps = list(zip(route.trays, pairwise(route.points), strict=True))
        for key in steps:
            if key not in self._under:
                self._under[key] = np.fromiter(self._edges_under(*key), dtype=np.intp)
        return np.concatenate([self._under[key] for key in steps])

    def _edges_under(self, tray: str, step: Segment) -> Iterator[int]:
        for index in self._stretches_of[tray]:
            segment = self.map.stretches[index].segment
            if lies_on(shared := (nearest_point(segment, step[0]), nearest_point(segment, step[1])), step):
                start, end = sorted(math.dist(segment[0], each) for each in shared)
                first = bisect_left(self._marks, (index, (start - ON_TRAY_M) * 1000))
                yield from range(first, bisect_right(self._marks, (index, (end + ON_TRAY_M) * 1000)) - 1)

    def route(self, racks: tuple[str, str], path: Sequence[int]) -> Route:
        points, trays = [self.nodes[path[0]][1]], list[str]()
        last_on: int | None = None
        for last, node in pairwise(path):
            stretch, point = self.nodes[node]
            on = stretch if stretch == self.nodes[last][0] else None  # None: across the gap at a junction
            if math.dist(point, points[-1]) < HALF_MM:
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


def _rounded(point: Point3) -> Point3:
    return round(point[0], 6), round(point[1], 6), round(point[2], 6)


class Exit(NamedTuple):
    """A node that a rack reaches."""

    length_mm: int
    """From the middle of one of its faces."""
    node: int
    weight: int
    """What that counts for in choosing a route."""
    down: int
    """1 if the node is under the floor, else -1."""
    right: float
    """How far right of the rack's midline the node lies, up to the rack's side."""


class Paths:
    """Shortest routes over some of a graph's nodes and edges.

    Most nodes are drops, so the trees hold only the junctions. A drop leads to the one before it and the one after it.
    """

    def __init__(self, graph: TrayGraph, nodes: Flags, edges: Flags | None = None) -> None:
        self.graph, self.nodes, steps = graph, nodes, graph.steps
        lengths = np.where(
            nodes[graph.ends].all(axis=1) & (True if edges is None else edges), graph.lengths, _CLOSED_MM
        )
        self._along = np.append(0, lengths[:steps].cumsum())
        self._junctions = junctions = np.union1d(graph.ends[steps:], [0, steps])
        every = np.arange(steps + 1)
        self._beside = np.array([junctions.searchsorted(every, "right") - 1, junctions.searchsorted(every)])
        self._away = abs(self._along[junctions[self._beside]] - self._along)
        """With `_beside`, by node: the junctions before and after it, and how far away they are."""
        in_turn = np.arange(len(junctions))
        first, second = np.hstack([[in_turn[:-1], in_turn[1:]], junctions.searchsorted(graph.ends[steps:].T)])
        lengths = np.concatenate([np.diff(self._along[junctions]), lengths[steps:]])
        usable = lengths < _CLOSED_MM
        matrix = csr_matrix((lengths[usable], (first[usable], second[usable])), shape=(len(junctions),) * 2)
        self._tree = lru_cache(maxsize=_JUNCTIONS_KEPT // len(junctions))(partial(_tree, matrix + matrix.T))
        self._exits = graph.exits.setdefault(nodes.tobytes(), {})

    def _junctions_of(self, node: int) -> list[tuple[int, float]]:
        beside = zip(self._beside[:, node].tolist(), self._away[:, node].tolist(), strict=True)
        return [(junction, away) for junction, away in beside if away < _CLOSED_MM]

    def lengths_from(self, source: int) -> Floats:
        """By node, in millimetres."""
        found = abs(self._along - self._along[source])
        for junction, away in self._junctions_of(source):
            found = np.minimum(found, away + (self._tree(junction)[0][self._beside] + self._away).min(axis=0))
        return np.where(found < _CLOSED_MM, found, np.inf)

    def shortest(self, a: Rack, a_face: Face, b: Rack, b_face: Face, raised: tuple[int, int] = (0, 0)) -> Route | None:
        """`raised` is how many millimetres above the middle of each rack the ports are."""
        choices = []
        for up, down in product(self.exits(a, a_face), self.exits(b, b_face)):
            ends = up.weight + up.down * raised[0] + down.weight + down.down * raised[1]
            choices.append(
                (ends + abs(self._along.item(up.node) - self._along.item(down.node)), up.node, down.node, -1, -1)
            )
            for (first, to), (last, on) in product(self._junctions_of(up.node), self._junctions_of(down.node)):
                choices.append((ends + to + self._tree(first)[0].item(last) + on, up.node, down.node, first, last))
        if not choices or min(choices)[0] >= _CLOSED_MM:
            return None
        _, start, end, first, last = min(choices)
        passed = [last] if last >= 0 else []
        while passed and passed[-1] != first:
            passed.append(self._tree(first)[1].item(passed[-1]))
        return self.graph.route((a.name, b.name), [start, *map(self._junctions.item, reversed(passed)), end])

    def exits(self, rack: Rack, face: Face) -> list[Exit]:
        if (rack.name, face) not in self._exits:
            nodes, found = self.graph.drops[rack.name], []
            for drop in usable(drop for drop, node in nodes.items() if self.nodes[node]):
                length = round(drop_length(rack, face, drop.point) * 1000)
                weight = length + round(distance_to(rack, drop.point) * 1000 * _DROP_PENALTY)
                right = max(-rack.width / 2, min(rack.width / 2, rack.offset_of(drop.point[:2])[0]))
                found.append(Exit(length, nodes[drop], weight, 1 if drop.point[2] < 0 else -1, right))
            self._exits[rack.name, face] = found
        return self._exits[rack.name, face]


def _tree(matrix: "csr_matrix[np.float64]", source: int) -> tuple[Floats, NDArray[np.int32]]:
    lengths, before = dijkstra(matrix, indices=[source], return_predecessors=True)
    return lengths[0], before[0]

"""The hall's trays, as fibre and as copper may use them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from trayline.measure.racks.bays import Bays
from trayline.model.floorplan import Cargo, FabricSide, Face, Floorplan, Rack
from trayline.model.plan import Route
from trayline.stages.route.graph import Flags, Floats, Paths, TrayGraph
from trayline.stages.route.obstacles import clear_edges


class Network:
    def __init__(self, floorplan: Floorplan, measured: Mapping[frozenset[str], float] = {}) -> None:
        """`measured` holds lengths from site, by pair of racks."""
        self._measured = measured
        self.racks, self.bays = floorplan.racks, Bays(floorplan.racks)
        self.rack = {rack.name: rack for rack in self.racks}
        self.graph = TrayGraph(floorplan)
        self.clear = clear_edges(self.graph, floorplan.obstacles)
        self._order = {rack.name: index for index, rack in enumerate(self.racks)}
        self._carrying = {cargo: self.graph.carrying(cargo) for cargo in Cargo}
        self.barred = bool((self._carrying[Cargo.FIBER] != self._carrying[Cargo.COPPER]).any())
        """Some trays take only one cargo."""
        self.is_over_and_under = len({point[2] < 0 for _, point in self.graph.nodes}) > 1
        self._present = np.array([not self.graph.map.stretches[at].tray.future for at, _ in self.graph.nodes], bool)
        self._is_phased, self._made = not self._present.all(), cache(self._paths_for)
        self._routes: dict[object, Route | None] = {}
        self._alike: dict[Route, Route] = {}
        """One object for equal routes, so that a bundle's cables share its room for slack."""

    def is_future(self, a: Rack, b: Rack) -> bool:
        """Whether a route between two racks may take future trays."""
        return self._is_phased and (a.future or b.future)

    def _paths(self, cargo: Cargo, future: bool, clear: bool = True) -> Paths:
        return self._made(cargo if self.barred else Cargo.FIBER, future and self._is_phased, clear or self._all_clear)

    @cached_property
    def _all_clear(self) -> bool:
        return bool(self.clear.all())

    def _paths_for(self, cargo: Cargo, future: bool, clear: bool) -> Paths:
        return Paths(self.graph, self.open_to(None, cargo, future), self.clear if clear else None)

    def shortest(
        self, a: Rack, a_face: Face, b: Rack, b_face: Face, cargo: Cargo, raised: tuple[int, int] = (0, 0)
    ) -> Route | None:
        """The shortest route. Only for want of another does it pass an obstacle, or join two of today's racks by a
        future tray, so that the check can name it.
        """
        usual = self._paths(cargo, self.is_future(a, b))
        if (key := (a.name, a_face, b.name, b_face, usual, raised)) not in self._routes:
            tried = dict.fromkeys((usual, self._paths(cargo, True), self._paths(cargo, True, clear=False)))
            found = (self.over(paths, a, a_face, b, b_face, raised=raised) for paths in tried)
            self._routes[key] = next(filter(None, found), None)
        return self._routes[key]

    def over(
        self,
        paths: Paths,
        a: Rack,
        a_face: Face,
        b: Rack,
        b_face: Face,
        measured: bool = True,
        raised: tuple[int, int] = (0, 0),
    ) -> Route | None:
        """The shortest route over `paths`. It runs from the earlier rack, so that both directions share it.

        With `measured`, it has the length that was measured on site between its racks.
        """
        if self._order[a.name] > self._order[b.name]:
            a, a_face, b, b_face, raised = b, b_face, a, a_face, raised[::-1]
        route = paths.shortest(a, a_face, b, b_face, raised)
        length = measured and route and self._measured.get(frozenset(route.racks))
        route = replace(route, measured_m=length) if route and length else route
        return route and self._alike.setdefault(route, route)

    def open_to(self, side: FabricSide | None, cargo: Cargo, future: bool) -> Flags:
        """For each node, whether its tray takes this cargo, and this side of a fabric with `redundancy: paths`."""
        nodes = self._carrying[cargo] if future else self._carrying[cargo] & self._present
        return nodes & self._for_side[side] if side else nodes

    @cached_property
    def _for_side(self) -> dict[FabricSide, Flags]:
        sides = [self.graph.map.stretches[stretch].tray.side for stretch, _ in self.graph.nodes]
        return {side: np.array([each in (None, side) for each in sides], dtype=bool) for side in FabricSide}

    def distances(self, racks: Sequence[Rack]) -> Callable[[int, Cargo], Floats]:
        """A function that gives three rows for the routes from the nth of these racks to each of them.

        They are the length between the middles of the racks' rears, which is infinite for a rack that is cut off; and
        the `right` of the near and of the far Exit.
        """

        @cache
        def all_exits(paths: Paths) -> Floats:
            """By field of an Exit, exit and rack."""
            exits = [paths.exits(rack, Face.REAR) for rack in racks]
            most = max(1, *map(len, exits))
            return np.array([[*each] + [(np.inf, 0, np.inf, 0, 0)] * (most - len(each)) for each in exits]).T.copy()

        def over(paths: Paths, nth: int) -> Floats:
            least, found = np.full(len(racks), np.inf), np.repeat([[np.inf], [0], [0]], len(racks), axis=1)
            for up in paths.exits(racks[nth], Face.REAR):
                to_nodes = paths.lengths_from(up.node)
                for length, node, weight, _, right in zip(*all_exits(paths), strict=True):
                    along = to_nodes[node.astype(np.intp)]
                    at = np.flatnonzero((total := up.weight + along + weight) < least)
                    least[at], found[0, at] = total[at], (up.length_mm + along[at] + length[at]) / 1000
                    found[1, at], found[2, at] = up.right, right[at]
            return found

        def from_rack(nth: int, cargo: Cargo) -> Floats:
            found = over(self._paths(cargo, racks[nth].future), nth)
            return np.where(future, over(self._paths(cargo, True), nth), found) if self._is_phased else found

        future = np.array([rack.future for rack in racks])
        return from_rack

    def is_fed_from_below(self, rack: Rack) -> bool:
        """Whether the tray nearest to it is under the floor."""
        exits = self._paths(Cargo.FIBER, rack.future).exits(rack, Face.REAR)
        return bool(exits) and min(exits).down > 0

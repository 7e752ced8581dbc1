"""The hall's trays, as fibre and as copper may use them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trayline.measure.bays import Bays
from trayline.model.floorplan import Cargo, Face, Floorplan, Rack
from trayline.model.plan import Route
from trayline.stages.route.graph import Floats, Paths, TrayGraph
from trayline.stages.route.obstacles import clear_edges


class Network:
    def __init__(self, floorplan: Floorplan, measured: Mapping[frozenset[str], float] = {}) -> None:
        """`measured` holds lengths from site, by pair of racks."""
        self._measured = measured
        self.racks, self.bays = floorplan.racks, Bays(floorplan.racks)
        self.graph = TrayGraph(floorplan.trays, floorplan.racks)
        self.clear = clear_edges(self.graph, floorplan.obstacles)
        self._order = {rack.name: index for index, rack in enumerate(self.racks)}
        fiber, copper = (self.graph.carrying(cargo) for cargo in Cargo)
        self.paths = {Cargo.FIBER: Paths(self.graph, fiber, self.clear)}
        self.barred = bool((fiber != copper).any())
        """Some trays take only one cargo."""
        self.paths[Cargo.COPPER] = Paths(self.graph, copper, self.clear) if self.barred else self.paths[Cargo.FIBER]
        self._routes: dict[tuple[str, Face, str, Face, Paths], Route | None] = {}
        self._exits: dict[tuple[Paths, Face], tuple[Floats, NDArray[np.intp]]] = {}

    def shortest(self, a: Rack, a_face: Face, b: Rack, b_face: Face, cargo: Cargo) -> Route | None:
        """Always from the earlier rack to the later, so that both directions share one route.

        A way through an obstacle is taken only if there is no other, so that the check can name the obstacle.
        """
        if self._order[a.name] > self._order[b.name]:
            a, a_face, b, b_face = b, b_face, a, a_face
        key = a.name, a_face, b.name, b_face, self.paths[cargo]
        if key not in self._routes:
            self._routes[key] = self.paths[cargo].shortest(a, a_face, b, b_face)
            if self._routes[key] is None and not self.clear.all():
                self._routes[key] = self._obstructed[cargo].shortest(a, a_face, b, b_face)
            if (route := self._routes[key]) and (length := self._measured.get(frozenset(route.racks))):
                self._routes[key] = replace(route, measured_m=length)
        return self._routes[key]

    def distances(self, rack: int, cargo: Cargo, face: Face = Face.REAR) -> Floats:
        """By tray, from the middle of a rack's face to that of the same face of every rack. Infinite if cut off."""
        paths = self.paths[cargo]
        downs, ends = self._all_exits(paths, face)
        found: Floats = np.full(len(self.racks), np.inf)
        for up, start in paths.exits(self.racks[rack], face):
            found = np.minimum(found, up + (paths.tree(start)[0][ends] + downs).min(axis=1))
        return found

    def fed_from_below(self) -> list[bool]:
        """By rack: whether the tray nearest to it is under the floor."""
        exits = (self.paths[Cargo.FIBER].exits(rack, Face.REAR) for rack in self.racks)
        return [bool(each) and self.graph.nodes[min(each)[1]][1][2] < 0 for each in exits]

    def _all_exits(self, paths: Paths, face: Face) -> tuple[Floats, NDArray[np.intp]]:
        if (paths, face) not in self._exits:
            exits = [paths.exits(rack, face) for rack in self.racks]
            most = max(1, *map(len, exits))
            table = np.array([each + [(np.inf, 0)] * (most - len(each)) for each in exits])
            self._exits[paths, face] = table[:, :, 0], table[:, :, 1].astype(np.intp)
        return self._exits[paths, face]

    @cached_property
    def _obstructed(self) -> dict[Cargo, Paths]:
        return {cargo: Paths(self.graph, paths.nodes) for cargo, paths in self.paths.items()}

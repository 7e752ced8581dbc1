"""Why two racks are not joined by trays: the gap, where it is, and how to close it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise, product

import networkx as nx

from trayline.measure.lengths.drops import DROP_M, Walls, drops, usable
from trayline.measure.trays.segments import approaches
from trayline.measure.trays.tray_map import JOIN_M, TrayMap
from trayline.model.floorplan import Cargo, Rack
from trayline.model.plan import Plan
from trayline.words import listing


@dataclass(frozen=True)
class Gap:
    cause: object
    """Equal for gaps that one change to the floorplan would close."""
    subjects: tuple[str, ...]
    message: str
    fix: str
    size: float = 0.0


class Islands:
    """The sets of trays that are joined to one another, among those that carry one cargo (or any, for None)."""

    def __init__(self, plan: Plan, cargo: Cargo | None) -> None:
        self._plan, self._cargo = plan, cargo
        self._map = TrayMap([tray for tray in plan.trays if cargo is None or cargo in tray.carries])
        graph: nx.Graph[int] = nx.empty_graph(len(self._map.stretches))
        graph.add_edges_from((first, second) for first, _, second, _ in self._map.joins())
        self._members = sorted(sorted(island) for island in nx.connected_components(graph))
        self._island = {stretch: index for index, members in enumerate(self._members) for stretch in members}
        self._drops = drops(plan, self._map)

    def gaps(self, a: Rack, b: Rack) -> list[Gap]:
        """The gaps that keep two racks apart; empty if trays join them."""
        if self._of(a) & self._of(b):
            return []
        if self._cargo and not self._of_any_cargo.gaps(a, b):
            barred = tuple(tray.name for tray in self._plan.trays if self._cargo not in tray.carries)
            message = f"Trays join {a.name} to {b.name}, but not for {self._cargo}: {listing(barred)} may not carry it."
            return [
                Gap(self._cargo, barred, message, f"Add {self._cargo} to the `carries` of those trays, or add a tray.")
            ]
        if not self._members:
            kind = f" that carries {self._cargo}" if self._plan.trays else ""
            message = f"The floorplan has no tray{kind}, and {a.name} and {b.name} are not bayed neighbours."
            return [Gap(None, (), message, "Add `trays`: one over each row, and others that join them.")]
        if stranded := [rack for rack in (a, b) if not self._of(rack)]:
            return [self._stranded(rack) for rack in stranded]
        ways = (
            nx.single_source_dijkstra(self._bridges, start, end)
            for start, end in product(sorted(self._of(a)), sorted(self._of(b)))
        )
        return [self._bridges.edges[step]["gap"] for step in pairwise(min(ways)[1])]

    def _of(self, rack: Rack) -> set[int]:
        return {self._island[drop.stretch] for drop in usable(self._drops[rack.name])}

    def _stranded(self, rack: Rack) -> Gap:
        tray, distance, spot = self._map.nearest(rack)
        nears = "is a conduit, open only at its ends, and ends" if tray.conduit else "passes"
        message = (
            f"{rack.name} is cut off from the trays: the nearest, {tray.name}, "
            f"{nears} {self._plan.drawing.exact(distance)} from it "
        )
        centre = self._plan.drawing.point((rack.x, rack.y))
        if wall := Walls(self._plan).between(rack, (*spot, tray.path[0][2])):
            message += f"at {self._plan.drawing.point(spot)}, beyond {wall}."
            fix = f"Add a tray or conduit from {tray.name} to {centre}, through a sleeve in the wall or round it."
        else:
            message += f"at {self._plan.drawing.point(spot)}, and a rack reaches {self._plan.drawing.exact(DROP_M)}."
            fix = (
                f"Bring {tray.name} at least {self._plan.drawing.exact(distance - DROP_M)} nearer, "
                f"or run a tray over {centre}."
            )
        return Gap(("row", rack.row) if rack.row else ("rack", rack.name), (rack.name,), message, fix, distance)

    @cached_property
    def _of_any_cargo(self) -> "Islands":
        return Islands(self._plan, None)

    @cached_property
    def _bridges(self) -> "nx.Graph[int]":
        """The narrowest gaps that together would join every island."""
        graph: nx.Graph[int] = nx.Graph()
        stretches, conduits = self._map.stretches, {tray.name for tray in self._plan.trays if tray.conduit}
        for (first, ours), (second, theirs) in combinations(enumerate(self._members), 2):
            size, here, there, one, other = min(
                (round(math.dist(*pair), 6), *pair, stretches[i].tray.name, stretches[j].tray.name)
                for i, j in product(ours, theirs)
                for pair in approaches(stretches[i].segment, stretches[j].segment)
            )
            place = f"between {self._plan.drawing.point(here)} and {self._plan.drawing.point(there)}"
            message = (
                f"Trays {one} and {other} do not meet: there is a gap of {self._plan.drawing.exact(size)} {place}."
            )
            part = "Add a riser" if math.dist(here[:2], there[:2]) <= JOIN_M else "Extend one of them"
            fix = f"{part} to close it; centre-lines join within {self._plan.drawing.size(JOIN_M)}."
            fix += " A conduit joins only at its ends." * bool(conduits & {one, other})
            graph.add_edge(first, second, weight=size, gap=Gap((first, second), (one, other), message, fix))
        return nx.minimum_spanning_tree(graph)

"""The lengths of a demand's cables: as reserved while their panels have no place, and as laid once they have."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from trayline.measure.lengths import (
    CageName,
    Measure,
    Site,
    Sites,
    legs_of,
    measure,
    needed_for,
    site_at,
    unit_height,
)
from trayline.measure.lengths.cable_classes import CableClasses
from trayline.model.cables import CablePart
from trayline.model.design import Role
from trayline.model.floorplan import UNIT_M, Cargo, FabricSide, Face
from trayline.model.issued import measured_key
from trayline.model.netlist import Net
from trayline.model.plan import End, Route
from trayline.model.standards import Kind
from trayline.stages.demands import Demands
from trayline.stages.demands.stops import Stop
from trayline.stages.demands.zones import Zone


class NoRoute(Exception):
    """No tray that carries this cargo joins the racks."""


class Way(NamedTuple):
    """What a route is wanted for. Each side of a redundant fabric has routes of its own."""

    a: Stop
    b: Stop
    cargo: Cargo
    fabric: str = ""
    side: FabricSide | None = None


def way_of(a: Stop, b: Stop, cargo: Cargo, net: Net | None) -> Way:
    """The way between two stops, which is the same in both directions."""
    if b < a:
        a, b = b, a
    return Way(a, b, cargo, net.fabric, net.side) if net and net.side else Way(a, b, cargo)


Routes = Mapping[Way, Route | None]
"""None stands for a way through bayed racks. A way that no tray serves is missing."""
NO_DETOURS: Routes = {}
Plug = CageName | Stop
"""A cage of a device, or any port in a rack's zone for panels."""
Legs = Sequence[tuple[Plug, Plug]]


class CableLengths:
    def __init__(self, demands: Demands, zones: Mapping[str, Zone], routes: Routes) -> None:
        design, issued = demands.links.design, demands.links.issued
        self.sites, self.rules, self._zones, self._routes = demands.sites(), design.rules, zones, routes
        self.stops, self._classes = demands.stops(self.sites), CableClasses(self.sites, design.rules)
        self.measured = issued.measured if issued else {}
        self._measured_cords = _cords_to_panels(self.measured, self.sites)
        panels = [model for model in design.catalog.models.values() if model.slots]
        self._half_panel = max((abs(cage.offset) for model in panels for cage in model.cages), default=0.0)
        self._kinds: dict[object, int] = {}
        self._zone_kinds = {
            Stop(rack, face): 1 + self._kinds.setdefault((zone, face, zone.faces and rack), len(self._kinds))
            for rack, zone in zones.items()
            for face in Face
        }

    def laid(
        self, part: CablePart, ends: Sequence[End], net: Net | None, detours: Routes
    ) -> tuple[tuple[Route, ...], Measure]:
        """The routes and the length of a cable whose plugs all have their places."""
        legs = legs_of(ends)
        routes, on_trays = self.routes(part, legs, net, detours)
        return tuple(on_trays.values()), self.measure(part, legs, routes, net)

    def kind_of(self, part: CablePart, legs: Legs, routes: Sequence[Route | None], net: Net) -> int:
        """A number that is equal for cables which need the same length if their cages lie alike in their racks."""
        key: tuple[object, ...] = part.laid_like, net.side
        racks, mounted = self.sites.rack, self.sites.mounted
        for (a, b), route in zip(legs, routes, strict=True):
            near, a_zone = (racks[a.rack], self._zone_kinds[a]) if type(a) is Stop else (mounted[a[0]][0], 0)
            far, b_zone = (racks[b.rack], self._zone_kinds[b]) if type(b) is Stop else (mounted[b[0]][0], 0)
            key += a_zone, b_zone, self._classes.pair(near, far, route)
        return self._kinds.setdefault(key, len(self._kinds))

    def most(self, part: CablePart, legs: Legs, net: Net, detours: Routes) -> float:
        """What a cable that ends in a zone for panels would need from the farthest port."""
        found = self._farthest(part, legs, net, detours)
        if not self.measured:
            return found
        if part.kind is Kind.TRUNK:
            on_site = self.measured.get(measured_key(part.kind, (), [stop[0] for stop in legs[0]]))
            return needed_for(on_site, Cargo.FIBER, self.rules) if on_site else found
        on_site = max(self._measured_cords.get(plug, 0.0) for leg in legs for plug in leg)
        return max(found, needed_for(on_site, Cargo.FIBER, self.rules))

    def _farthest(self, part: CablePart, legs: Legs, net: Net, detours: Routes) -> float:
        """The longest from the midline at the top or foot of each zone, by either manager, and half a panel more."""
        sites, longest = self.sites.on(net.side), 0.0
        ends = [[self._corners(e, net.side) if isinstance(e, Stop) else [sites(*e)] for e in leg] for leg in legs]
        zones, routes = max(sum(isinstance(plug, Stop) for plug in leg) for leg in legs), {}
        for near, far in product(*(range(max(map(len, own))) for own in zip(*ends, strict=True))):
            located = [(a[near % len(a)], b[far % len(b)]) for a, b in ends]
            if (faces := tuple(site.face for leg in located for site in leg)) not in routes:
                stops = [(Stop(a.rack.name, a.face), Stop(b.rack.name, b.face)) for a, b in located]
                routes[faces] = self.routes(part, stops, net, detours)[0]
            laid = measure(part, located, routes[faces], self.rules)
            more = self._half_panel * zones
            if not (net.side or legs[1:]) and (rack := located[0][0].rack) is located[0][1].rack:
                more = rack.width - laid.terms["a_across"] - laid.terms["b_across"]  # it takes the nearer manager
            longest = max(longest, laid.route_m + more)
        return needed_for(longest, Cargo.FIBER, self.rules)

    def across_zone(self, rack: str) -> float:
        """How much less a cable needs from the nearest port of a rack's zone than from the farthest."""
        if (zone := self._zones.get(rack)) is None:
            return 0.0
        return ((zone.highest + 1 - zone.lowest) * UNIT_M + 2 * self._half_panel) * (1 + self.rules.slack)

    def _corners(self, stop: Stop, side: FabricSide | None) -> list[Site]:
        rack, zone = self.sites.rack[stop.rack], self._zones[stop.rack]
        heights = unit_height(zone.lowest), unit_height(zone.highest + 1)
        middles = [site_at(rack, face, 0.0, z) for face in dict.fromkeys((stop.face, *zone.faces)) for z in heights]
        return [site.kept_to(side) for site in middles] if side else [e.by_side(m) for e in middles for m in (-1, 1)]

    def routes(
        self, part: CablePart, legs: Legs, net: Net | None, detours: Routes
    ) -> tuple[list[Route | None], dict[Way, Route]]:
        """The route of each leg, or None if it takes no tray; and those routes by their ways.

        Legs between the same two racks go together.
        """
        at, between, on_trays = self.stops.at, dict[object, Route | None](), dict[Way, Route]()
        found: list[Route | None] = []
        for near, far in legs:
            a, b = near if type(near) is Stop else at(near), far if type(far) is Stop else at(far)
            racks = (a.rack, b.rack) if a.rack < b.rack else (b.rack, a.rack)
            if a.rack != b.rack and racks not in between:
                way = way_of(a, b, part.kind.cargo, net)
                try:
                    route = between[racks] = detours[way] if detours and way in detours else self._routes[way]
                except KeyError:
                    raise NoRoute from None
                if route:
                    on_trays[way] = route
            found.append(between.get(racks))
        return found, on_trays

    def measure(
        self,
        part: CablePart,
        legs: Sequence[tuple[CageName, CageName]],
        routes: Sequence[Route | None],
        net: Net | None,
    ) -> Measure:
        on_site = None
        if self.measured:
            racks = [self.sites.device[device].rack for device, _ in legs[0]]
            on_site = self.measured.get(measured_key(part.kind, [cage for leg in legs for cage in leg], racks))
        return self._classes.measure(part, legs, routes, net.side if net else None, on_site)


def _cords_to_panels(measured: Mapping[object, float], sites: Sites) -> dict[object, float]:
    """By cage, the length from site of a cord that ran from it to a panel."""
    found: dict[object, float] = {}
    for key, length in measured.items():
        cages = [each for each in key if isinstance(each, tuple)] if isinstance(key, frozenset) else []
        if any(name not in sites.device or sites.device[name].role is Role.PANEL for name, _ in cages):
            found |= dict.fromkeys(cages, length)
    return found

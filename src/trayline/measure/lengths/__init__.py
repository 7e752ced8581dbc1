"""The length of a cable, as a sum that a foreman can follow.

A cable leaves its port sideways to a vertical manager, which stands at that corner of the rack. On its way to a tray it
takes the nearer one. Within a rack, or through bayed ones, it takes those that spare it from doubling back.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from typing import Any, NamedTuple, TypeVar

from trayline.model.cables import CablePart, Fiber
from trayline.model.catalog import Model
from trayline.model.design import Rules
from trayline.model.floorplan import FIRST_UNIT_M, UNIT_M, Cargo, FabricSide, Face, Rack
from trayline.model.geometry import Point, Point3, mm
from trayline.model.plan import Cable, End, Placed, Plan, Route

Terms = dict[str, float]
CageName = tuple[str, str]
"""Device and cage."""
_Number = TypeVar("_Number", float, Any)
MANAGERS: dict[FabricSide | None, int] = {FabricSide.A: -1, FabricSide.B: 1}
"""The manager that each side of a redundant fabric keeps to, as `Site.side` gives it."""

TERMS = {
    "a_across": "port across to the side manager",
    "a_vertical": "along the manager, out of the rack",
    "a_rise": "from the rack to the tray's height",
    "a_over": "over to the tray",
    "tray": "along the trays",
    "measured": "measured on site",
    "b_over": "over from the tray",
    "b_rise": "from the tray's height to the rack",
    "b_vertical": "along the manager, into the rack",
    "vertical": "up or down the manager",
    "sideways": "sideways to the far port's manager",
    "front_to_back": "front to back",
    "b_across": "side manager across to the port",
    "arms": "through the cable arm",
    "breakout": "splitter's common part, which lies past the fork",
    "slack": "slack",
    "loops": "service loops",
}


class Site(NamedTuple):
    """Where a port is, and the manager that its cable takes."""

    rack: Rack
    face: Face
    right: float
    """How far right of the rack's midline it is, as seen from the rack's front."""
    z: float
    side: int
    """The manager: 1 on the right as seen from the front, -1 on the left."""
    manager: Point
    arm_m: float = 0.0
    held: bool = False
    """Its cable must use this manager, even if the other would be shorter."""

    @property
    def across(self) -> float:
        return abs(self.side * self.rack.width / 2 - self.right)

    def by_side(self, side: int) -> "Site":
        if self.held:
            return self
        return Site(self.rack, self.face, self.right, self.z, side, self.rack.managers[self.face, side], self.arm_m)

    def kept_to(self, side: FabricSide) -> "Site":
        """The site for a cable of one side of a redundant fabric, which keeps to the managers of that side."""
        return self.by_side(MANAGERS[side])._replace(held=True)


class ToTray(NamedTuple):
    """The terms between a port and the point at which its cable meets a tray."""

    across: float
    vertical: float
    rise: float
    over: float
    arm_m: float


class Measure(NamedTuple):
    route_m: float
    needed_m: float
    terms: Terms


def unit_height(unit: _Number) -> _Number:
    """The height of a rack unit's bottom above the floor. It takes an array as well as a number."""
    height: _Number = FIRST_UNIT_M + (unit - 1) * UNIT_M
    return height


def site_at(rack: Rack, face: Face, offset: float, z: float, arm_m: float = 0.0) -> Site:
    """The site of a port on a rack's face. `offset` is to the right of someone who looks at that face."""
    seen_from_front = 1 if face is Face.FRONT else -1
    side = seen_from_front if offset >= 0 else -seen_from_front
    return Site(rack, face, seen_from_front * offset, z, side, rack.managers[face, side], arm_m)


def locate(rack: Rack, device: Placed, model: Model, cage: str) -> Site:
    spot = model.cage[cage]
    z = unit_height(device.lowest) + spot.height if device.u else unit_height(rack.height_u / 2 + 1)
    return site_at(rack, device.face(spot.face), spot.offset, z, device.arm_m)


class Sites:
    """The site of any cage of some placed devices."""

    def __init__(self, racks: Iterable[Rack], devices: Iterable[Placed], models: dict[str, Model]) -> None:
        self.rack = {rack.name: rack for rack in racks}
        self.device: dict[str, Placed] = {}
        self.mounted: dict[str, tuple[Rack, str]] = {}
        """By device: its rack, and a key that is equal for devices whose cages lie alike in their racks."""
        self._models = models
        self._known: dict[CageName, Site] = {}
        self.add(devices)

    def add(self, devices: Iterable[Placed]) -> None:
        for each in devices:
            self.device[each.name] = each
            self.mounted[each.name] = self.rack[each.rack], f"{each.lowest} {each.turned} {each.arm_m} {each.model}"

    def model(self, device: str) -> Model:
        return self._models[self.device[device].model]

    def on(self, side: FabricSide | None) -> Callable[[str, str], Site]:
        """The sites for a cable of one side of a redundant fabric, or of neither."""
        if side is None:
            return self
        return lambda device, cage: self(device, cage).kept_to(side)

    def __call__(self, device: str, cage: str) -> Site:
        site = self._known.get((device, cage))
        if site is None:
            placed = self.device[device]
            site = locate(self.rack[placed.rack], placed, self._models[placed.model], cage)
            self._known[device, cage] = site
        return site


def legs_of(ends: Sequence[End]) -> list[tuple[CageName, CageName]]:
    """The two cages of each leg of a cable. A trunk's go by number; any other has one from each head to each end."""
    if len(ends) == 2 and ends[0].side == "a":
        return [((ends[0].device, ends[0].cage), (ends[1].device, ends[1].cage))]
    starts = {end.leg: (end.device, end.cage) for end in ends if end.side == "a"}
    tails = [(end.leg, (end.device, end.cage)) for end in ends if end.side == "b"]
    if ends[0].back and all(leg in starts for leg, _ in tails):
        return [(starts[leg], tail) for leg, tail in tails]
    return [(head, tail) for head in starts.values() for _, tail in tails]


def length_terms(a: Site, b: Site, route: Route | None) -> Terms:
    """The terms from port to port. With no route, the cable stays inside the racks."""
    return _lay_by_these_managers(*_best_managers(a, b, route), route)


def _best_managers(a: Site, b: Site, route: Route | None) -> tuple[Site, Site]:
    if route is not None:
        return a, b
    if a.rack is not b.rack:
        a = a.by_side(_side_towards(a.rack, b.rack))
    elif b.across < a.across:
        a = a.by_side(b.side)
    return a, _far_site(a, b)


def _far_site(a: Site, b: Site) -> Site:
    """The far site of a cable that takes no tray, by the manager that it comes to first."""
    return b.by_side(a.side if a.rack is b.rack else _side_towards(b.rack, a.rack))


def _side_towards(rack: Rack, other: Rack) -> int:
    return 1 if rack.offset_of((other.x, other.y))[0] > 0 else -1


def _lay_by_these_managers(a: Site, b: Site, route: Route | None) -> Terms:
    if route:
        start, end = route.ends_from(a.rack.name)
        return terms_by_tray(to_tray(a, start), to_tray(b, end), route)
    sideways, front_to_back = a.rack.square_distance(a.manager, b.manager)
    terms = {
        "a_across": mm(a.across),
        "vertical": mm(abs(a.z - b.z)),
        "sideways": mm(sideways),
        "front_to_back": mm(front_to_back),
        "b_across": mm(b.across),
    }
    return _with_arms(terms, a.arm_m + b.arm_m)


def to_tray(site: Site, drop: Point3) -> ToTray:
    leaves_at, (sideways, forward) = _exit_height(site.rack, drop[2]), site.rack.square_distance(site.manager, drop[:2])
    vertical, rise = abs(leaves_at - site.z), abs(drop[2] - leaves_at)
    return ToTray(mm(site.across), mm(vertical), mm(rise), mm(sideways + forward), site.arm_m)


def terms_by_tray(a: ToTray, b: ToTray, route: Route) -> Terms:
    terms = {"a_across": a.across, "a_vertical": a.vertical}
    if route.measured_m is None:
        terms.update(a_rise=a.rise, a_over=a.over, tray=mm(route.length_m), b_over=b.over, b_rise=b.rise)
    else:
        terms["measured"] = route.measured_m
    terms["b_vertical"], terms["b_across"] = b.vertical, b.across
    return _with_arms(terms, a.arm_m + b.arm_m)


def _with_arms(terms: Terms, arms_m: float) -> Terms:
    return terms | {"arms": mm(arms_m)} if arms_m else terms


def with_allowances(terms: Terms, cargo: Cargo, rules: Rules) -> Measure:
    """Add slack and service loops to the length as laid."""
    route_m = _total(terms)
    slack, loops = mm(route_m * rules.slack), mm(2 * rules.loop(cargo))
    return Measure(route_m, mm(route_m + slack + loops), {**terms, "slack": slack, "loops": loops})


def needed_for(laid_m: float, cargo: Cargo, rules: Rules) -> float:
    """What a cable needs for a length as laid."""
    return with_allowances({"laid": laid_m}, cargo, rules).needed_m


def longest_laid(length_m: float, cargo: Cargo, rules: Rules) -> float:
    """The longest run that a cable of this length serves: the inverse of `needed_for`."""
    return math.floor((length_m - 2 * rules.loop(cargo)) / (1 + rules.slack) * 1000) / 1000


def measure(
    part: CablePart,
    legs: Sequence[tuple[Site, Site]],
    routes: Sequence[Route | None],
    rules: Rules,
    measured_m: float | None = None,
) -> Measure:
    """The length of a whole cable, by its longest leg. A splitter's head is the first site of every leg."""
    if measured_m is not None:
        return with_allowances({"measured": measured_m}, part.kind.cargo, rules)
    if len(legs) == 1:
        return with_allowances(length_terms(*legs[0], routes[0]), part.kind.cargo, rules)
    if isinstance(part, Fiber) and part.heads > 1:
        strands = (length_terms(*leg, way) for leg, way in zip(legs, routes, strict=True))
        return with_allowances(max(strands, key=_total), part.kind.cargo, rules)
    if part.splits:
        head = legs[0][0]
        sides = (head.side,) if any(routes) else (head.side, -head.side)
        ways = [_splitter(part, head.by_side(side), [b for _, b in legs], routes) for side in sides]
        return with_allowances(min(ways, key=_total), part.kind.cargo, rules)
    near, far = _best_managers(*legs[0], routes[0])  # a trunk has one jacket, so all its legs come from one manager
    laid = [
        _lay_by_these_managers(a.by_side(near.side), b.by_side(far.side), way)
        for (a, b), way in zip(legs, routes, strict=True)
    ]
    return with_allowances(max(laid, key=_total), part.kind.cargo, rules)


def _splitter(part: CablePart, head: Site, tails: Sequence[Site], routes: Sequence[Route | None]) -> Terms:
    """The terms of a splitter's longest leg.

    The legs cannot part before the breakout, so any of the common part that lies past their fork is added to every leg.
    """
    legs = list(zip(tails, routes, strict=True))
    laid = [_lay_by_these_managers(head, tail if way else _far_site(head, tail), way) for tail, way in legs]
    climbs = [(_exit(head.rack, way) if way else tail.z) - head.z for tail, way in legs]
    together = min(map(abs, climbs)) if min(climbs) > 0 or max(climbs) < 0 else 0.0
    return max(laid, key=_total) | {"breakout": mm(max(0.0, part.breakout_m - head.across - together))}


def legs_needed(tails: Sequence[Site]) -> float:
    """The length of leg that joins a splitter's far ports to one fork, wherever its head is.

    It is the longest way to one port from the manager beside another, and infinite if they are in several racks.
    """
    if any(tail.rack is not tails[0].rack for tail in tails):
        return math.inf
    ways = (length_terms(a._replace(arm_m=0.0), b, None) | {"a_across": 0.0} for a, b in permutations(tails, 2))
    return max(map(_total, ways), default=0.0)


def _total(terms: Terms) -> float:
    return mm(sum(terms.values()))


def rounded_up_by(plan: Plan, cable: Cable) -> float:
    """The extra length that `max_lengths` gives a cable, over the next stock length that would serve it."""
    if plan.rules.max_lengths is None or cable.stocked or cable.installed:
        return 0.0
    return max(0.0, cable.length_m - (plan.catalog.cables[cable.part].length_for(cable.needed_m) or cable.length_m))


def drop_length(rack: Rack, face: Face, point: Point3) -> float:
    """The distance from the middle of a rack's face to a point on a tray, by which a tray is chosen."""
    middle = rack.at(0, rack.depth / 2 if face is Face.FRONT else -rack.depth / 2)
    return abs(point[2] - rack.height / 2) + sum(rack.square_distance(middle, point[:2]))


def _exit_height(rack: Rack, tray_z: float) -> float:
    """The height at which a cable leaves a rack: its roof, or the floor for a tray beneath it."""
    return 0.0 if tray_z < 0 else rack.height


def _exit(rack: Rack, route: Route) -> float:
    return _exit_height(rack, route.ends_from(rack.name)[0][2])

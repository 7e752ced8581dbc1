"""Routes lie on trays that carry their cables and have room for them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from trayline.check.causes import Causes
from trayline.model.floorplan import Cargo, Tray
from trayline.model.geometry import exceeds
from trayline.model.loads import ON_TRAY_M, lies_on, tray_peaks
from trayline.model.plan import Finding, Plan, Route, Severity
from trayline.model.trays import DROP_M, JOIN_M, TrayMap, distance_to
from trayline.model.words import metres, number, point


def routes_lie_on_trays(plan: Plan) -> Iterator[Finding]:
    trays, causes = {tray.name: tray for tray in plan.trays}, Causes("route")
    users: dict[tuple[str, Cargo], list[str]] = defaultdict(list)
    for cable in plan.cables:
        for route in cable.routes:
            users[route, plan.catalog.cables[cable.part].kind.cargo] += [cable.id, *plan.links_on[cable.id]]
    for (route, cargo), subjects in users.items():
        if fault := _fault(plan, plan.route[route], cargo, trays):
            causes.add("no-route", fault, subjects, f"Route {route} {fault}.", "Plan the design again.")
    yield from causes


def _fault(plan: Plan, route: Route, cargo: Cargo, trays: dict[str, Tray]) -> str | None:
    for rack, end in zip(route.racks, (route.points[0], route.points[-1]), strict=True):
        # The drop is the point nearest to the rack's centre, on a stretch that comes within reach of its footprint.
        corner = math.hypot(plan.rack[rack].width, plan.rack[rack].depth) / 2
        if distance_to(plan.rack[rack], end) > DROP_M + corner:
            return f"ends out of reach of {rack}"
    for name, step in zip(route.trays, pairwise(route.points), strict=True):
        across_a_joint = math.dist(*step) <= 2 * JOIN_M
        within = 2 * JOIN_M if across_a_joint else ON_TRAY_M
        if not any(lies_on(step, segment, within) for segment in trays[name].segments):
            return f"leaves tray {name}"
        if cargo not in trays[name].carries:
            return f"takes {cargo} along tray {name}, which does not carry it"
    return None


def tray_clash(plan: Plan) -> Iterator[Finding]:
    """No tray in use runs through a rack. A riser may stand in one."""
    used, causes = {name for route in plan.routes for name in route.trays}, Causes("rack")
    tray_map = TrayMap([tray for tray in plan.trays if tray.name in used])
    for rack in plan.racks:
        for tray, height in tray_map.over(rack) if plan.devices_in[rack.name] else ():
            if height >= 0 and exceeds(rack.height, height):
                tall = f"the rack is {metres(rack.height)} tall"
                message = f"Tray {tray.name} runs through {rack.name} at {metres(height)}; {tall}."
                fix = f"Raise it by at least {metres(rack.height - height)}. Its height is in the floorplan's `units`."
                causes.add("tray-clash", (height, rack.height), [rack.name], message, fix, at=[tray.name])
    yield from causes


def tray_fill(plan: Plan) -> Iterator[Finding]:
    """A tray that this plan does not use may be as full as it likes."""
    limit, peaks = plan.rules.tray_fill, tray_peaks(plan)
    for tray in plan.trays:
        if (peak := peaks[tray.name]).fill > max(limit, tray.filled):
            width = math.ceil(tray.width * peak.fill / limit * 1000)
            message = (
                f"Tray {tray.name} is {number(peak.fill * 100, 2)}% full at {point(peak.at[:2])}; "
                f"the limit is {number(limit * 100)}%."
            )
            fix = f"Widen it from {number(tray.width * 1000, 0)} mm to {width} mm, or add a shorter way beside it."
            yield Finding("tray-fill", Severity.ERROR, (tray.name,), message, fix)

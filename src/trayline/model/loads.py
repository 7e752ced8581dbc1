"""What a plan puts on its racks and trays."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from trayline.model.catalog import Assembly
from trayline.model.floorplan import CORD_MM, Tray
from trayline.model.geometry import Point3, Segment, along, nearest_point, nearest_share
from trayline.model.plan import Plan

COUNTED_DEPTH_M = 0.15
"""A tray's depth counts towards its capacity only this far (NEC 392.22)."""
ON_TRAY_M = 0.002
"""A route's points are stored to the millimetre, so they lie this close to a centre-line."""


@dataclass
class RackLoad:
    watts: float = 0.0
    plug_watts: float = 0.0
    """The part of `watts` that modules and active cables draw."""
    weight_kg: float = 0.0
    cords: float = 0.0
    """Cables that end in it or pass through it, as so many 3 mm cords."""


def rack_loads(plan: Plan) -> dict[str, RackLoad]:
    loads = {rack.name: RackLoad() for rack in plan.racks}
    for device in plan.devices:
        model = plan.catalog.models[device.model]
        loads[device.rack].watts += model.watts
        loads[device.rack].weight_kg += model.weight_kg
    for module in plan.modules:
        loads[plan.device[module.device].rack].plug_watts += plan.catalog.modules[module.part].watts
    passed: dict[tuple[str, ...], set[str]] = {}
    for cable in plan.cables:
        part = plan.catalog.cables[cable.part]
        racks = tuple(plan.device[end.device].rack for end in cable.ends)
        if isinstance(part, Assembly):
            for end, rack in zip(cable.ends, racks, strict=True):
                loads[rack].plug_watts += part.head_watts if end.side == "a" else part.leg_watts
        if racks not in passed:
            first = plan.rack[racks[0]]
            passed[racks] = {*racks, *(bay.name for far in racks for bay in plan.bays.between(first, plan.rack[far]))}
        for rack in passed[racks]:
            loads[rack].cords += (part.diameter_mm / CORD_MM) ** 2
    for load in loads.values():
        load.watts += load.plug_watts
    return loads


@dataclass(frozen=True)
class Peak:
    """A tray at its fullest point."""

    fill: float
    at: Point3


def tray_peaks(plan: Plan) -> dict[str, Peak]:
    """Cables' cross-sections over each tray's, with what it held already."""
    on_route: dict[str, float] = defaultdict(float)
    for cable in plan.cables:
        for route_id in cable.routes:
            on_route[route_id] += math.pi / 4 * (plan.catalog.cables[cable.part].diameter_mm / 1000) ** 2
    on_step: dict[str, dict[Segment, float]] = {tray.name: defaultdict(float) for tray in plan.trays}
    for route in plan.routes:
        for tray, step in zip(route.trays, pairwise(route.points), strict=True):
            on_step[tray][step] += on_route[route.id]
    return {tray.name: _peak(tray, on_step[tray.name]) for tray in plan.trays}


def lies_on(step: Segment, segment: Segment, within: float = ON_TRAY_M) -> bool:
    return all(math.dist(end, nearest_point(segment, end)) <= within for end in step)


def _peak(tray: Tray, steps: dict[Segment, float]) -> Peak:
    most, where = 0.0, tray.path[0]
    for segment in tray.segments:
        length = math.dist(*segment)
        changes: dict[int, float] = defaultdict(float)  # by millimetres along the segment
        for step, area in steps.items():
            if lies_on(step, segment):
                start, end = sorted(round(nearest_share(segment, point) * length * 1000) for point in step)
                changes[start] += area
                changes[end] -= area
        held = 0.0
        for start, end in pairwise(sorted(changes)):
            held += changes[start]
            if held > most + 1e-12:
                most, where = held, along(segment, (start + end) / 2000 / length)
    return Peak(round(tray.filled + most / (tray.width * min(tray.depth, COUNTED_DEPTH_M)), 4), where)

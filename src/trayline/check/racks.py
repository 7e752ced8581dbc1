"""Racks hold what is put in them."""

import math
from collections.abc import Iterator
from itertools import combinations

from trayline.check.causes import Causes
from trayline.model.design import Role
from trayline.model.findings import Finding
from trayline.model.floorplan import Rack, Use
from trayline.model.plan import Placed, Plan
from trayline.words import listing, number, span


def rack_space(plan: Plan) -> Iterator[Finding]:
    """Every device has units of its own, in a rack that takes its kind."""
    causes = Causes(plan, "rack")
    for rack in plan.racks:
        if faults := list(_space_faults(plan, rack)):
            devices = [device for culprits, _ in faults for device in culprits]
            over = sum(device.height_u for device in plan.devices_in[rack.name]) + len(rack.reserved_u) - rack.height_u
            fix = f"Move {over}U to another rack." if over > 0 else "Change `rack` or `u`."
            message = f"In {rack.name}, {listing((words for _, words in faults), most=4)}."
            cause = len(faults[0][0]), devices[0].model, over > 0
            causes.add(
                "rack-space", cause, [rack.name, *(device.name for device in devices)], message, fix, max(0, over)
            )
    yield from causes


def _space_faults(plan: Plan, rack: Rack) -> Iterator[tuple[tuple[Placed, ...], str]]:
    def units(device: Placed) -> range:
        return range(device.u, device.u + max(device.height_u, plan.catalog.models[device.model].height_u))

    devices = plan.devices_in[rack.name]
    for device in devices:
        if rack.use is Use.BLOCKED or (rack.use is Use.NETWORK and device.role is Role.SERVER):
            yield (device,), f"{device.name} stands in a {rack.use} rack"
        elif device.u < 1 or units(device)[-1] > rack.height_u:
            yield (device,), f"{device.name} takes U{span(device.u, len(units(device)))} of {rack.height_u}"
        elif reserved := [unit for unit in rack.reserved_u if unit in units(device)]:
            yield (device,), f"{device.name} takes U{reserved[0]}, which is reserved"
    for upper, lower in combinations(devices, 2):
        if shared := range(upper.u, min(units(upper).stop, units(lower).stop)):
            yield (upper, lower), f"{upper.name} and {lower.name} both take U{span(upper.u, len(shared))}"


def rack_limits(plan: Plan) -> Iterator[Finding]:
    """No rack draws, weighs or holds more than it may. Power includes modules and active cables."""
    causes = Causes(plan, "rack")
    for rack in plan.racks:
        load = plan.loads[rack.name]
        for rule, key, verb, actual, limit, unit in (
            ("rack-power", "power_kw", "draws", round(load.watts / 1000, 4), rack.power_kw, "kW"),
            ("rack-weight", "weight_kg", "carries", round(load.weight_kg, 3), rack.weight_kg, "kg"),
            ("rack-cables", "max_cables", "holds", math.ceil(round(load.cords, 3)), rack.max_cables, "cords of 3 mm"),
        ):
            if limit is not None and actual > limit:
                message = f"{rack.name} {verb} {number(actual, 4)} {unit}; its limit is {number(limit)} {unit}."
                fix = f"Move {number(actual - limit, 4)} {unit} to another rack, or raise `{key}`."
                causes.add(rule, limit, [rack.name], message, fix, by=actual - limit)
    yield from causes

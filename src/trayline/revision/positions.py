"""Which devices of an issued plan may stay where they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from trayline.measure.constraints import ANYWHERE, Spot, refusal
from trayline.model.design import Design, Device, Role
from trayline.model.floorplan import Rack
from trayline.model.netlist import Netlist
from trayline.model.plan import Placed, Plan


def may_stay(placed: Iterable[Placed], design: Design, netlist: Netlist) -> list[Placed]:
    """Those whose units are still open to them, and are not given by the netlist to another device."""
    racks, models = {rack.name: rack for rack in design.floorplan.racks}, design.catalog.models
    given: dict[str, dict[int, str]] = defaultdict(dict)
    for device in netlist.devices:
        if device.rack and device.u:
            given[device.rack] |= dict.fromkeys(range(device.u, device.u + models[device.model].height_u), device.name)
    found = []
    for each in (each for each in placed if each.rack in racks):
        asked = netlist.asked.device.get(each.name)
        others = {unit: name for unit, name in given[each.rack].items() if name != each.name}
        spot = Spot(racks[each.rack], each.units, each.role, asked.position if asked else ANYWHERE, others)
        if refusal(spot) is None:
            found.append(each)
    return found


def with_old_positions(netlist: Netlist, old: Plan, design: Design) -> Netlist:
    """The netlist, with each device that may stay fixed where it is."""
    before, models = {each.name: each for each in (*old.growth.devices, *old.devices)}, design.catalog.models
    same_size = [
        replace(was, role=device.role)
        for device in netlist.devices
        if (was := before.get(device.name)) and was.height_u == models[device.model].height_u
    ]
    staying = {each.name: each for each in may_stay(same_size, design, netlist)}

    def fixed(devices: Iterable[Device]) -> tuple[Device, ...]:
        return tuple(replace(e, rack=at.rack, u=at.u) if (at := staying.get(e.name)) else e for e in devices)

    groups = tuple(replace(group, servers=fixed(group.servers)) for group in netlist.groups)
    return replace(netlist, groups=groups, others=fixed(netlist.others))


def racks_left(racks: Sequence[Rack], staying: Plan) -> list[Rack]:
    """The racks as placement should see them: the units of panels that stay are reserved."""
    held: dict[str, list[int]] = defaultdict(list)
    for panel in (device for device in staying.devices if device.role is Role.PANEL):
        held[panel.rack] += panel.units
    return [replace(rack, reserved_u=tuple(sorted({*rack.reserved_u, *held[rack.name]}))) for rack in racks]

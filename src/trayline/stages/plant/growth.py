"""Room for growth: the design is planned at its full size, and what is not needed yet is then taken out.

So the devices, ports, parts, panel ports and ids of today are those of the full plan, and adding servers moves nothing.
"""

from collections.abc import Iterator
from dataclasses import replace

from trayline.model.design import Role
from trayline.model.netlist import Netlist
from trayline.model.plan import Cable, Growth, Plan


def reservations(netlist: Netlist) -> Iterator[Netlist]:
    """What to find room for, most first: everything; all but the future servers; only what is there now."""
    yield netlist
    future = [device for device in netlist.devices if device.future]
    servers = frozenset(device.name for device in future if device.role is Role.SERVER)
    for left_out in filter(None, dict.fromkeys((servers, frozenset(device.name for device in future)))):
        yield replace(
            netlist,
            groups=tuple(
                replace(group, servers=tuple(each for each in group.servers if each.name not in left_out))
                for group in netlist.groups
            ),
            others=tuple(each for each in netlist.others if each.name not in left_out),
            nets=tuple(net for net in netlist.nets if left_out.isdisjoint((net.a.device, net.b.device))),
        )


def as_of_now(full: Plan, netlist: Netlist) -> Plan:
    future = {device.name: None for device in netlist.devices if device.future}
    later = {net.id for net in netlist.nets if net.future}
    links = tuple(link for link in full.links if link.id not in later)
    wanted = {cable for link in links for cable in link.cables}
    cables = tuple(_without_legs_to(future, cable, full) for cable in full.cables if cable.id in wanted)
    cages = {(end.device, end.cage) for cable in cables for end in cable.ends}
    panels = {device for device, _ in cages}
    idle = future.keys() | {each.name for each in full.devices if each.role is Role.PANEL and each.name not in panels}
    routes, bundles = {route for cable in cables for route in cable.routes}, {cable.bundle for cable in cables}

    def in_use(panel: str, slot: int) -> bool:
        return any((panel, cage.name) in cages for cage in full.catalog.models[full.device[panel].model].slot(slot))

    return replace(
        full,
        devices=tuple(device for device in full.devices if device.name not in idle),
        modules=tuple(module for module in full.modules if (module.device, module.cage) in cages),
        plates=tuple(plate for plate in full.plates if in_use(plate.device, plate.slot)),
        routes=tuple(route for route in full.routes if route.id in routes),
        bundles=tuple(bundle for bundle in full.bundles if bundle.id in bundles),
        cables=cables,
        links=links,
        growth=Growth(
            devices=tuple(device for device in full.devices if device.name in idle),
            links=len(later),
            homeless=tuple(name for name in future if name not in full.device),
        ),
    )


def _without_legs_to(future: dict[str, None], cable: Cable, full: Plan) -> Cable:
    """A splitter's legs to future servers are spare, and it is already long enough for them."""
    if all(end.device not in future for end in cable.ends):
        return cable
    ends = tuple(end for end in cable.ends if end.device not in future)
    racks = {full.device[end.device].rack for end in ends}
    return replace(
        cable, ends=ends, routes=tuple(each for each in cable.routes if racks >= set(full.route[each].racks))
    )

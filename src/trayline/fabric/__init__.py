"""Which port meets which."""

from dataclasses import replace

from trayline.fabric.clos import Wire, build
from trayline.fabric.listed import add_devices, listed_links
from trayline.model.design import Design, Device
from trayline.model.errors import InputError, Problem, stop_on
from trayline.model.netlist import Net, Netlist


def wire(design: Design) -> Netlist:
    """Size and wire each fabric, then add the devices and links that the design lists."""
    problems: list[Problem] = []
    groups = {group.name: group.servers for group in design.groups}
    switches: list[Device] = []
    wires: list[Wire] = []
    pods: dict[str, tuple[str, int]] = {}
    for fabric in design.fabrics:
        try:
            clos = build(fabric, [server for group in fabric.groups for server in groups[group]], design.catalog)
        except InputError as error:
            problems += error.problems
            continue
        switches += clos.switches
        wires += clos.wires
        pods = {server: (fabric.name, pod) for server, pod in clos.pods.items()} | pods
    stop_on(problems)

    devices: dict[str, Device] = {}
    clashes: dict[object, Problem] = {}
    for device in [*(server for servers in groups.values() for server in servers), *switches]:
        if device.name in devices:
            message = f'"{device.name}" is already the name of a device from line {devices[device.name].where.line}'
            clashes.setdefault(device.where, Problem(device.where, message, "give one of the two other `names`"))
        fabric_name, pod = pods.get(device.name, (device.fabric, device.pod))
        devices[device.name] = replace(device, fabric=fabric_name, pod=pod)
    stop_on(clashes.values())

    devices = add_devices(devices, design.devices)
    wires += listed_links(design.links, devices, design.catalog)
    filled = tuple(
        replace(group, servers=tuple(devices.pop(server.name) for server in group.servers)) for group in design.groups
    )
    nets = tuple(Net(f"L{number:05}", *each) for number, each in enumerate(wires, 1))
    return Netlist(filled, tuple(devices.values()), nets)

"""The wiring of a leaf/spine fabric.

Links that share a twin-port cage must share a medium, so the wiring keeps them in small closed groups: one cage to
one cage where it can, and otherwise two cages to two cages.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trayline.fabric.ports import able, in_cage_order, named, terminal
from trayline.fabric.sizing import Size, size
from trayline.model.catalog import Catalog, Model, Port
from trayline.model.design import Device, Fabric, Role, Switches, Wish
from trayline.model.errors import InputError, Problem
from trayline.model.netlist import Terminal
from trayline.model.words import listing

Wire = tuple[str, Terminal, Terminal, Wish]
"""A net without its id: fabric, ends and wish."""


@dataclass(frozen=True)
class Clos:
    switches: list[Device]
    wires: list[Wire]
    pods: dict[str, int]
    """By server."""


def build(fabric: Fabric, servers: Sequence[Device], catalog: Catalog) -> Clos:
    nics = {model: _nics(fabric, catalog.models[model]) for model in dict.fromkeys(each.model for each in servers)}
    if len({len(ports) for ports in nics.values()}) > 1:
        counts = listing(f"{model} has {len(ports)}" for model, ports in nics.items())
        raise InputError(
            Problem(fabric.where, f"its servers differ in NICs: {counts}", "give each a fabric of its own")
        )
    shape = size(fabric, len(servers), len(nics[servers[0].model]), catalog)

    def switch(kind: Switches, role: Role, index: int, pod: int) -> Device:
        return Device(kind.names.format(n=index + 1), kind.model, role, kind.where, fabric=fabric.name, pod=pod)

    leaves = [switch(fabric.leaf, Role.LEAF, index, index // shape.rails + 1) for index in range(shape.leaves)]
    spines = [switch(fabric.spine, Role.SPINE, index, 0) for index in range(shape.spines)] if fabric.spine else []
    on_rails = {
        model: [in_cage_order(catalog.models[model], ports[rail :: shape.rails]) for rail in range(shape.rails)]
        for model, ports in nics.items()
    }
    wires: list[Wire] = []
    for index, server in enumerate(servers):
        pod, place = divmod(index, shape.servers_per_leaf)
        for rail, ports in enumerate(on_rails[server.model]):
            for nth, port in enumerate(ports):
                far = terminal(leaves[pod * shape.rails + rail].name, shape.down[place * len(ports) + nth])
                wires.append((fabric.name, terminal(server.name, port), far, fabric.downlinks))
    wires += [(fabric.name, a, b, fabric.uplinks) for a, b in _uplinks(shape, leaves, spines)]
    pods = {server.name: index // shape.servers_per_leaf + 1 for index, server in enumerate(servers)}
    return Clos(leaves + spines, wires, pods)


def _nics(fabric: Fabric, model: Model) -> list[Port]:
    """A server's ports on this fabric, in rail order."""
    groups = list(dict.fromkeys(port.group.casefold() for port in model.ports))
    ports: list[Port] = []
    for typed in fabric.ports or groups[:1] or [""]:
        if typed.casefold() in groups or not typed:
            found = [port for port in model.ports if port.group.casefold() == typed.casefold()]
        else:
            found = named(model, typed, fabric.downlinks.gbps, fabric.where)
        ports += able(model, found, fabric.downlinks, fabric.where)
    return list(dict.fromkeys(ports))


def _uplinks(shape: Size, leaves: list[Device], spines: list[Device]) -> Iterator[tuple[Terminal, Terminal]]:
    if not spines:
        return
    each = len(shape.up) // len(spines)
    block = math.lcm(shape.up[0].shares, shape.spine_ports[0].shares)
    whole = each // block * block

    def port_number(peer: int, peers: int, nth: int) -> int:
        """Links that fill whole cages come first, peer by peer; then the odd ones, which pair up with a neighbour's."""
        return peer * whole + nth if nth < whole else peers * whole + peer * (each - whole) + nth - whole

    order = [(port_number(far, len(spines), nth), far, nth) for far in range(len(spines)) for nth in range(each)]
    for near, leaf in enumerate(leaves):
        for number, far, nth in sorted(order):
            spine_port = shape.spine_ports[port_number(near, len(leaves), nth)]
            yield terminal(leaf.name, shape.up[number]), terminal(spines[far].name, spine_port)

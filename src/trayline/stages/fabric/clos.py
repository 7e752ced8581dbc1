"""The wiring of a leaf/spine fabric.

Links that share a twin-port cage must share a medium, so the wiring keeps them in small closed groups: one cage to
one cage where it can, and otherwise two cages to two cages.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from trayline.model.catalog import Catalog, Port
from trayline.model.design import Device, Fabric, RequestedLink, Role, Switches
from trayline.model.intent import AskedFabric, Terminal
from trayline.model.netlist import FabricSize
from trayline.stages.fabric.attach import Guest, seat
from trayline.stages.fabric.intent import asked_fabric
from trayline.stages.fabric.modes import mode
from trayline.stages.fabric.ports import host_ports, in_cage_order, terminal
from trayline.stages.fabric.sizing import Leaves, size_leaves
from trayline.stages.fabric.tiers import Mesh, upper_tiers
from trayline.words import count

Wire = tuple[str, Terminal, Terminal, RequestedLink]
"""A net without its id: fabric, ends and request."""


@dataclass(frozen=True)
class Clos:
    switches: list[Device]
    wires: list[Wire]
    pods: dict[str, int]
    """By server, from 1."""
    beside: dict[str, str]
    """By leaf, a server in the middle of its pod."""
    size: FabricSize
    asked: AskedFabric


def build(fabric: Fabric, groups: dict[str, tuple[Device, ...]], guests: Sequence[Guest], catalog: Catalog) -> Clos:
    servers: list[tuple[Device, list[Port]]] = []
    kinds = [mode(catalog.models[guest.device.model], guest.port) for guest in guests]
    for member in fabric.members:
        model = catalog.models[groups[member.group][0].model]
        ports = host_ports(model, member.ports, fabric.downlinks, fabric.where)
        servers += [(server, ports) for server in groups[member.group][: member.count]]
        kinds.append(mode(model, ports[0]))
    sized = size_leaves(fabric, [len(ports) for _, ports in servers], list(dict.fromkeys(kinds)), len(guests), catalog)
    pods = {server.name: pod for (server, _), pod in zip(servers, sized.pod_of, strict=True)}

    used = [0] * sized.count
    hosts = list(_hosts(servers, sized, used, catalog))
    hosts += [(guest.device, guest.port, leaf, at) for guest, leaf, at in seat(fabric, guests, sized, used, pods)]
    wanted_now = {leaf for device, _, leaf, _ in hosts if not device.future}
    tiers = [[_leaf(fabric, index, sized, index not in wanted_now) for index in range(len(used))]]
    wires: list[Wire] = [
        (fabric.name, terminal(device.name, port), terminal(tiers[0][leaf].name, sized.down[at]), fabric.downlinks)
        for device, port, leaf, at in hosts
    ]
    meshes = upper_tiers(fabric, sized, len(used), max(used), catalog)
    for mesh, kind, role in zip(meshes, (fabric.spine, fabric.core), (Role.SPINE, Role.CORE), strict=False):
        assert kind
        wanted_now = {upper for lower, upper in mesh.links if not tiers[-1][lower].future}
        above = [
            replace(_switch(fabric, kind, role, index), block=block, future=index not in wanted_now)
            for index, block in enumerate(mesh.blocks)
        ]
        wires += [(fabric.name, a, b, fabric.uplinks) for a, b in _wires(mesh, tiers[-1], above)]
        tiers.append(above)

    members: dict[int, list[str]] = {}
    for name, pod in pods.items():
        members.setdefault(pod + 1, []).append(name)
    beside = {leaf.name: members[leaf.pod][len(members[leaf.pod]) // 2] for leaf in tiers[0] if leaf.pod}
    size = FabricSize(fabric.name, float(fabric.oversubscription), _note(fabric, sized, len(used), len(tiers)))
    asked = asked_fabric(fabric, servers, guests, sized, tiers, meshes)
    switches = [switch for tier in tiers for switch in tier]
    return Clos(switches, wires, {name: pod + 1 for name, pod in pods.items()}, beside, size, asked)


def _switch(fabric: Fabric, kind: Switches, role: Role, index: int) -> Device:
    switch = Device(kind.names.format(n=index + 1), kind.model, role, kind.where, fabric=fabric.name)
    return replace(switch, tier_position=kind.position, placement=fabric.placement)


def _leaf(fabric: Fabric, index: int, sized: Leaves, future: bool) -> Device:
    """One that serves attached devices alone is in no pod."""
    pod, block = (index // sized.rails + 1, 0) if index < sized.count else (0, index)
    return replace(_switch(fabric, fabric.leaf, Role.LEAF, index), pod=pod, block=block, future=future)


def _note(fabric: Fabric, sized: Leaves, leaves: int, tiers: int) -> str:
    notes = [f"attached devices add {count(leaves - sized.count, 'leaf')}"] * (leaves > sized.count)
    if tiers == 3 and fabric.tiers is None and sized.uplinks:
        notes.append(
            f"two tiers would hold {len(sized.uplinks.upper) // sized.uplinks.together} of its {leaves} leaves"
        )
    return "; ".join(notes)


def _hosts(
    servers: list[tuple[Device, list[Port]]], sized: Leaves, used: list[int], catalog: Catalog
) -> Iterator[tuple[Device, Port, int, int]]:
    """Each NIC with its leaf and its place among that leaf's downlinks."""

    @cache
    def on_rails(model: str, nics: tuple[Port, ...]) -> list[list[Port]]:
        return [in_cage_order(catalog.models[model], list(nics[rail :: sized.rails])) for rail in range(sized.rails)]

    for (server, nics), pod in zip(servers, sized.pod_of, strict=True):
        for leaf, ports in enumerate(on_rails(server.model, tuple(nics)), pod * sized.rails):
            for port in ports:
                yield server, port, leaf, used[leaf]
                used[leaf] += 1


def _wires(mesh: Mesh, lower: Sequence[Device], upper: Sequence[Device]) -> Iterator[tuple[Terminal, Terminal]]:
    """On each switch, links that fill whole cages come first, peer by peer; then the odd ones, which share a cage."""
    cage = math.lcm(mesh.lower[0].shares, mesh.upper[0].shares)
    below, above, found = Counter[int](), Counter[int](), []
    for whole in (True, False):
        for (near, far), links in mesh.links.items():
            for _ in range(links // cage * cage if whole else links % cage):
                found.append((near, below[near], far, above[far]))
                below[near] += 1
                above[far] += 1
    for near, here, far, there in sorted(found):
        yield terminal(lower[near].name, mesh.lower[here]), terminal(upper[far].name, mesh.upper[there])

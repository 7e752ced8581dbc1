"""How many leaves and spines a fabric needs, and which of a leaf's ports go up and down."""

import math
from dataclasses import dataclass

from trayline.fabric.ports import able, in_cage_order
from trayline.model.catalog import Catalog, Port
from trayline.model.design import Fabric
from trayline.model.errors import InputError, Problem
from trayline.model.words import count


@dataclass(frozen=True)
class Size:
    rails: int
    servers_per_leaf: int
    leaves: int
    spines: int
    down: list[Port]
    up: list[Port]
    spine_ports: list[Port]


def size(fabric: Fabric, servers: int, nics: int, catalog: Catalog) -> Size:
    def refuse(message: str, fix: str) -> InputError:
        return InputError(Problem(fabric.where, message, fix))

    leaf = catalog.models[fabric.leaf.model]
    ports = in_cage_order(leaf, list(leaf.ports))
    down = able(leaf, ports, fabric.downlinks, fabric.leaf.where)
    rails = fabric.rails or nics
    if nics % rails:
        divisors = ", ".join(str(each) for each in range(1, nics + 1) if nics % each == 0)
        raise refuse(f"{count(nics, 'NIC')} a server cannot be shared among {rails} rails", f"write one of {divisors}")

    one_will_do = servers * nics <= len(down) and servers <= (fabric.servers_per_leaf or servers)
    if one_will_do and fabric.tiers != 2 and (fabric.rails or 1) == 1:
        return Size(1, servers, 1, 0, down, [], [])
    if fabric.tiers == 1 or (fabric.spine is None and fabric.tiers is None):
        room = min(len(down) // (nics // rails), fabric.servers_per_leaf or servers)
        if fabric.tiers == 1 and servers <= room:
            return Size(rails, servers, rails, 0, down, [], [])
        raise refuse(
            f"{count(servers, 'server')} with {count(nics, 'NIC')} on {count(rails, 'rail')} need more than one switch",
            "add `spine`"
            if fabric.tiers is None
            else f"write `tiers: 2` with a `spine`; one tier holds {room} servers",
        )
    if fabric.spine is None:
        raise refuse("two tiers need spines", "add `spine`")

    per_server = nics // rails
    uplinks = able(leaf, ports, fabric.uplinks, fabric.leaf.where)
    splits = {n: _split(fabric, down, uplinks, n * per_server) for n in range(1, len(down) // per_server + 1)}
    most = max((n for n, split in splits.items() if split), default=0)
    per_leaf = fabric.servers_per_leaf or most
    if not (split := splits.get(per_leaf)):
        message = f"at this oversubscription a {leaf.id} has ports for {count(most, 'server')}"
        raise refuse(message, "lower `servers_per_leaf`, or raise `rails` or `oversubscription`")
    down, up = split

    spine = catalog.models[fabric.spine.model]
    spine_ports = able(spine, in_cage_order(spine, list(spine.ports)), fabric.uplinks, fabric.spine.where)
    leaves = math.ceil(servers / per_leaf) * rails
    if leaves > len(spine_ports):
        held = len(spine_ports) // rails * per_leaf
        raise refuse(
            f"two tiers hold {count(held, 'server')}, {servers - held:,} too few: {count(leaves, 'leaf')} "
            f"cannot each reach a {spine.id} of {len(spine_ports)} ports",
            "choose a spine with more ports, raise `oversubscription`, or split the fabric; "
            "this version of Trayline builds no third tier",
        )
    # Every leaf has the same number of links to every spine, so the spines must divide its uplinks.
    spines = min(n for n in range(1, len(up) + 1) if len(up) % n == 0 and leaves * len(up) <= n * len(spine_ports))
    return Size(rails, per_leaf, leaves, spines, down, up, spine_ports)


def _split(fabric: Fabric, down: list[Port], up: list[Port], downlinks: int) -> tuple[list[Port], list[Port]] | None:
    """Uplinks take the last cages and downlinks the first. No cage has both, or it would tie their media together."""
    uplinks = math.ceil(downlinks * fabric.downlinks.gbps / (fabric.oversubscription * fabric.uplinks.gbps))
    if uplinks > len(up):
        return None
    first = len(up) - uplinks
    first -= up[first].share - 1
    taken = up[first : first + uplinks]
    cages = {port.cage for port in taken}
    left = [port for port in down if port.cage not in cages]
    return (left, taken) if len(left) >= downlinks else None

"""The way along the trays."""

from collections.abc import Iterable

from trayline.model.floorplan import Cargo
from trayline.model.lengths import Sites
from trayline.model.netlist import Net
from trayline.model.plan import Ways
from trayline.route.network import Network

__all__ = ["Network", "route"]


def route(nets: Iterable[Net], sites: Sites, network: Network) -> Ways:
    """The way for fibre and for copper between each pair of rack faces that a link joins. Routes have no ids yet."""
    pairs = {}
    for net in nets:
        a, b = sites(net.a.device, net.a.cage), sites(net.b.device, net.b.cage)
        pairs[a.rack.name, a.face, b.rack.name, b.face] = a, b
    ways: Ways = {}
    for a, b in pairs.values():
        for cargo in Cargo:
            inside = network.bays.between(a.rack, b.rack)
            way = None if inside else network.shortest(a.rack, a.face, b.rack, b.face, cargo)
            if inside or way:
                ways[a.rack.name, a.face, b.rack.name, b.face, cargo] = way
                ways[b.rack.name, b.face, a.rack.name, a.face, cargo] = way
    return ways

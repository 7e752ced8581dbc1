"""The way along the trays."""

from collections.abc import Iterable

from trayline.measure.lengths import Sites
from trayline.model.floorplan import Cargo, Face, Rack
from trayline.model.netlist import Net
from trayline.model.plan import Ways
from trayline.stages.route.network import Network

__all__ = ["Network", "route"]


def route(nets: Iterable[Net], sites: Sites, network: Network, hub: Rack | None = None) -> Ways:
    """The way for fibre and for copper between each pair of rack faces that a link joins. Routes have no ids yet.

    Links between rooms also get their ways to the rear of the cross-connect, `hub`.
    """
    pairs: dict[tuple[str, Face, str, Face], tuple[Rack, Rack]] = {}
    for net in nets:
        a, b = sites(net.a.device, net.a.cage), sites(net.b.device, net.b.cage)
        pairs[a.rack.name, a.face, b.rack.name, b.face] = a.rack, b.rack
        if hub and a.rack.room != b.rack.room:
            pairs |= {(end.rack.name, end.face, hub.name, Face.REAR): (end.rack, hub) for end in (a, b)}
    ways: Ways = {}
    for (a_name, a_face, b_name, b_face), (first, second) in pairs.items():
        inside = network.bays.between(first, second)
        for cargo in Cargo:
            way = None if inside else network.shortest(first, a_face, second, b_face, cargo)
            if inside or way:
                ways[a_name, a_face, b_name, b_face, cargo] = ways[b_name, b_face, a_name, a_face, cargo] = way
    return ways

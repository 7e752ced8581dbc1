"""The route that a way takes while its trays have room."""

from collections import defaultdict
from statistics import fmean

from trayline.model.plan import Route
from trayline.stages.demands import Demands
from trayline.stages.demands.lengths import Routes, Way
from trayline.stages.route.network import Network


class ShortestRoutes(dict[Way, Route | None]):
    """Some given routes; and for any other way the shortest, found when it is first wanted."""

    def __init__(self, demands: Demands, network: Network, given: Routes) -> None:
        super().__init__(given)
        self._network, self._raised = network, _raised_ports(demands) if network.is_over_and_under else {}

    def __missing__(self, way: Way) -> Route | None:
        network, found = self._network, None
        a, b = network.rack[way.a.rack], network.rack[way.b.rack]
        if not network.bays.between(a, b):
            raised = self._raised.get((a.name, b.name), 0), self._raised.get((b.name, a.name), 0)
            if not (found := network.shortest(a, way.a.face, b, way.b.face, way.cargo, raised)):
                raise KeyError(way)
        self[way] = found
        return found


def _raised_ports(demands: Demands) -> dict[tuple[str, str], int]:
    """By a rack and a far one: how many millimetres above its middle their cables leave, on average."""
    sites, heights = demands.sites(), defaultdict[tuple[str, str], list[float]](list)
    for net in demands.links.netlist.nets:
        a, b = (sites(end.device, end.cage) for end in (net.a, net.b))
        for near, far in ((a, b), (b, a)):
            z = near.rack.height if net.request.structured else near.z  # panels take the top units
            heights[near.rack.name, far.rack.name].append(z - near.rack.height / 2)
    return {racks: round(1000 * fmean(own)) for racks, own in heights.items()}

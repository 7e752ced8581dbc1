"""Ways for the two sides of a redundant fabric that share no stretch of tray, and pass through no third rack."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from trayline.measure.lengths import Sites
from trayline.model.design import Redundancy
from trayline.model.floorplan import Cargo, Face, Feed, Rack
from trayline.model.netlist import Netlist
from trayline.model.plan import Detours, Route
from trayline.stages.route.graph import Paths
from trayline.stages.route.network import Network

_End = tuple[Rack, Face]


class _Pull(NamedTuple):
    """The links of one side from one rack up to another."""

    side: Feed
    lower: _End
    upper: _End


_Routes = dict[tuple[_Pull, Cargo], Route]


def diverse_ways(netlist: Netlist, sites: Sites, network: Network) -> Detours:
    """From each rack, the links that go up on side A keep off the stretches that those on side B take.

    Where the hall has no such ways, they take the shortest, and the check names the stretch that they share.
    """
    asked = {fabric.name: fabric.redundancy for fabric in netlist.asked.fabrics}
    from_rack: dict[tuple[str, str], dict[_Pull, list[str]]] = defaultdict(lambda: defaultdict(list))
    for net in netlist.nets:
        if net.side:
            a, b = sites(net.a.device, net.a.cage), sites(net.b.device, net.b.cage)
            if len(network.bays.between(a.rack, b.rack)) not in (1, 2):
                from_rack[net.fabric, a.rack.name][_Pull(net.side, (a.rack, a.face), (b.rack, b.face))].append(net.id)
    router, detours = _Router(network), Detours()
    for (fabric, _), pulls in from_rack.items():
        routes = router.apart(list(pulls)) if asked[fabric] is Redundancy.PATHS else None
        for (pull, cargo), route in (routes or router.shortest(list(pulls))).items():
            detours |= {(link, cargo, *route.racks): route for link in pulls[pull]}
    return detours


class _Router:
    def __init__(self, network: Network) -> None:
        self._network, self._graph = network, network.graph
        self._paths = lru_cache(maxsize=16)(self._paths_without)

    def shortest(self, pulls: list[_Pull]) -> _Routes:
        ways = (((e, cargo), self._network.shortest(*e.lower, *e.upper, cargo)) for e in pulls for cargo in Cargo)
        return {key: route for key, route in ways if route}

    def apart(self, pulls: list[_Pull]) -> _Routes | None:
        """The shortest, all told, of the tries in which each side has trays of its own."""
        return min(
            self._tries(pulls), key=lambda routes: round(sum(e.length_m for e in routes.values()), 3), default=None
        )

    def _tries(self, pulls: list[_Pull]) -> Iterator[_Routes]:
        """Either side goes first. If that leaves the other no way, it gives up each stretch of its own in turn."""
        for first, second in permutations(Feed):
            ours, theirs = ([pull for pull in pulls if pull.side is side] for side in (first, second))
            if (shortest := self._routes(ours, frozenset())) is None:
                return
            for closed in (frozenset(), *(frozenset([edge]) for edge in sorted(self._edges(shortest)))):
                taken = self._routes(ours, closed)
                if taken is not None and (other := self._routes(theirs, self._edges(taken))) is not None:
                    yield taken | other
                    break

    def _routes(self, pulls: list[_Pull], closed: frozenset[int]) -> _Routes | None:
        """None if one of them has no way for either cargo."""
        found: _Routes = {}
        for pull in pulls:
            ways = {
                cargo: self._network.by(
                    self._paths(pull.side, self._network.paths[cargo], closed), *pull.lower, *pull.upper
                )
                for cargo in Cargo
            }
            if not any(ways.values()):
                return None
            found |= {(pull, cargo): route for cargo, route in ways.items() if route}
        return found

    def _edges(self, routes: _Routes) -> frozenset[int]:
        return frozenset(edge for route in routes.values() for edge in self._graph.edges_of(route))

    def _paths_without(self, side: Feed, whole: Paths, closed: frozenset[int]) -> Paths:
        stretches, edges = self._graph.map.stretches, self._network.clear.copy()
        edges[list(closed)] = False
        its_side = np.array(
            [stretches[stretch].tray.side in (None, side) for stretch, _ in self._graph.nodes], dtype=bool
        )
        return Paths(self._graph, whole.nodes & its_side, edges)

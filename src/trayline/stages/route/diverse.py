"""Routes for the two sides of a redundant fabric that share no stretch of tray, and pass through no third rack."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from trayline.model.design import Redundancy
from trayline.model.floorplan import Cargo, FabricSide, Face, Rack
from trayline.model.plan import Route
from trayline.stages.demands import Demands
from trayline.stages.demands.lengths import Routes, Way
from trayline.stages.demands.stops import Stop
from trayline.stages.route.graph import Paths
from trayline.stages.route.network import Network

_MOST_GIVEN_UP = 24


class _Pull(NamedTuple):
    """The cables of one side from one rack up to another."""

    side: FabricSide
    lower: Stop
    upper: Stop
    start: str
    """The rack in which their links start."""

    @property
    def stops(self) -> tuple[Stop, Stop]:
        return min(self.lower, self.upper), max(self.lower, self.upper)


_Routes = dict[tuple[_Pull, Cargo], Route]


def diverse_routes(demands: Demands, network: Network, closed: frozenset[int]) -> Routes:
    """Routes that give the two sides trays of their own, throughout the hall or else from each rack.

    Where there are no such routes, they take the shortest, and the check names the stretch that they share.
    """
    netlist = demands.links.netlist
    asked = {fabric.name: fabric.redundancy for fabric in netlist.asked.fabrics}
    stops, pulls = demands.stops(demands.sites()), defaultdict[str, dict[_Pull, None]](dict)
    for net in netlist.nets:
        if net.side:
            for near, far in stops.steps(net):
                if len(network.bays.between(network.rack[near.rack], network.rack[far.rack])) != 2:
                    pulls[net.fabric][_Pull(net.side, near, far, stops.ends(net)[0].rack)] = None
    found = {}
    for fabric, own in pulls.items():
        router = _Router(network)
        routes = router.shortest(list(own))
        if asked[fabric] is Redundancy.PATHS:
            routes |= router.apart(list(own), 0, closed) or router.apart_from_each_rack(list(own), closed)
        for (pull, cargo), route in routes.items():
            found[Way(*pull.stops, cargo, fabric, pull.side)] = route
    return found


class _Router:
    def __init__(self, network: Network) -> None:
        self._network, self._graph = network, network.graph
        self._paths = lru_cache(maxsize=16)(self._paths_without)
        self._settled: dict[tuple[tuple[Stop, Stop], FabricSide, Cargo], Route] = {}
        """The routes of the racks that are done. Links that start in another rack can go between the same two."""

    def _ends(self, pull: _Pull) -> tuple[Rack, Face, Rack, Face]:
        return (
            self._network.rack[pull.lower.rack],
            pull.lower.face,
            self._network.rack[pull.upper.rack],
            pull.upper.face,
        )

    def shortest(self, pulls: list[_Pull]) -> _Routes:
        routes = (((e, cargo), self._network.shortest(*self._ends(e), cargo)) for e in pulls for cargo in Cargo)
        return {key: route for key, route in routes if route}

    def apart_from_each_rack(self, pulls: list[_Pull], full: frozenset[int]) -> _Routes:
        """A rack's sides take `full` edges sooner than share a tray."""
        from_rack: dict[str, list[_Pull]] = defaultdict(list)
        for pull in pulls:
            from_rack[pull.start].append(pull)
        found: _Routes = {}
        for own in from_rack.values():
            routes = self.apart(own, _MOST_GIVEN_UP, full)
            if full and not routes:
                routes = self.apart(own, _MOST_GIVEN_UP, frozenset())
            self._settled |= {(pull.stops, pull.side, cargo): route for (pull, cargo), route in routes.items()}
            found |= routes or self._on_their_sides(own)
        return found

    def _on_their_sides(self, pulls: list[_Pull]) -> _Routes:
        """The routes of those that can at least keep out of the trays that are marked for the other side."""
        return {key: route for pull in pulls for key, route in (self._routes([pull], frozenset()) or {}).items()}

    def apart(self, pulls: list[_Pull], most_given_up: int, full: frozenset[int]) -> _Routes:
        """The shortest set of routes in which each side has trays of its own. Empty if there is none."""
        tries = self._tries(pulls, most_given_up, full)
        return min(tries, key=lambda routes: round(sum(route.length_m for route in routes.values()), 3), default={})

    def _tries(self, pulls: list[_Pull], most_given_up: int, full: frozenset[int]) -> Iterator[_Routes]:
        """Sets of routes, with either side routed first.

        If that leaves the other no route, the first gives up stretches of its own, one at a time.
        """
        for first, second in permutations(FabricSide):
            ours, theirs = ([pull for pull in pulls if pull.side is side] for side in (first, second))
            if (shortest := self._routes(ours, full)) is None:
                return
            given_up = [frozenset([edge]) for edge in sorted(self._edges(shortest))[:most_given_up]]
            for closed in (frozenset(), *given_up):
                taken = self._routes(ours, closed | full)
                if taken is not None and (other := self._routes(theirs, self._edges(taken) | full)) is not None:
                    yield taken | other
                    break

    def _routes(self, pulls: list[_Pull], closed: frozenset[int]) -> _Routes | None:
        """Each pull's routes without the `closed` edges. None if a pull has no route for either cargo."""
        found: _Routes = {}
        for pull in pulls:
            future, barred = self._network.is_future(*self._ends(pull)[::2]), self._network.barred
            paths = {cargo: self._paths(pull.side, cargo if barred else Cargo.FIBER, future, closed) for cargo in Cargo}
            over = {own: self._network.over(own, *self._ends(pull)) for own in set(paths.values())}
            routes = {cargo: over[own] for cargo, own in paths.items()}
            for cargo in Cargo:
                if settled := self._settled.get((pull.stops, pull.side, cargo)):
                    routes[cargo] = settled if closed.isdisjoint(self._graph.edges_of(settled).tolist()) else None
            if not any(routes.values()):
                return None
            found |= {(pull, cargo): route for cargo, route in routes.items() if route}
        return found

    def _edges(self, routes: _Routes) -> frozenset[int]:
        return frozenset(edge for route in routes.values() for edge in self._graph.edges_of(route).tolist())

    def _paths_without(self, side: FabricSide, cargo: Cargo, future: bool, closed: frozenset[int]) -> Paths:
        edges = self._network.clear.copy()
        edges[list(closed)] = False
        return Paths(self._graph, self._network.open_to(side, cargo, future), edges)

"""The most that each hop of a demand's channels can need. All that its groups have in common is worked out once."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from trayline.measure.lengths import legs_needed
from trayline.model.cables import CablePart
from trayline.model.geometry import exceeds
from trayline.model.plan import Route
from trayline.stages.demands.groups import Group
from trayline.stages.demands.hops import Hop
from trayline.stages.demands.lengths import CableLengths, Legs, NoRoute, Plug, Routes, Way
from trayline.stages.demands.offers.offer import LEGS_TOO_SHORT, NeededLengths, Offer
from trayline.stages.demands.offers.options import Channel
from trayline.stages.demands.stops import Stop

_Legs = Sequence[tuple[int | Stop, int | Stop]]
"""Each plug is the index of a cage in its group, or a zone for panels."""


class Pull(NamedTuple):
    """What one group puts on one route."""

    way: Way
    route: Route
    hop: Hop
    length_m: float
    """As it would be ordered."""
    least_m: float
    """As it would be ordered from the nearest ports of its zones."""
    cables: float
    """For a trunk, its channels."""
    fabric: str
    width: int


class _Cable(NamedTuple):
    """One cable of a channel, in any group of a demand."""

    hop: int
    part: CablePart
    legs: _Legs
    routes: list[Route | None]
    """Of each leg."""
    routed: dict[Way, Route]
    """Those that are on trays."""
    cages: Sequence[int] = ()
    kind: int = 0
    """If it ends in a zone for panels, it needs the same as others of its kind whose `cages` lie alike."""


class Reserved:
    def __init__(self, lengths: CableLengths, known: dict[object, float], like: Group, detours: Routes) -> None:
        """`like` is any group of the demand. `known` is shared among demands, so like geometry is measured once."""
        self._lengths, self._known, self._like, self._detours = lengths, known, like, detours
        self._stops = [lengths.stops.at(cage) for cage in like.cages]
        self._cables: dict[Channel, list[_Cable] | None] = {}
        self._to_zones: dict[object, _Cable] = {}

    def needed(self, group: Group, channel: Channel, longest: float) -> NeededLengths:
        """One cable is not measured if its route is past `longest`."""
        lengths, part, cages = self._lengths, channel.hops[-1].part, group.cages
        if part.leg_m and part.splits:
            tails = [lengths.sites(*cages[cage]) for cage in channel.join.cages[1:]]
            if exceeds(legs_needed(tails), part.leg_m):
                return LEGS_TOO_SHORT
        if (cables := self._cables_of(channel)) is None:
            return None
        net, routes = group.nets[channel.join.links[0]], cables[0].routes
        if len(cables) == 1:
            if routes[0] and not lengths.measured and (routes[0].measured_m or routes[0].length_m) > longest:
                return (math.inf,)
            legs = [(cages[a], cages[b]) for a, b in channel.strands]
            return (lengths.measure(part, legs, routes, net).needed_m,)
        found, mounted = [0.0] * len(channel.hops), lengths.sites.mounted
        for cable in cables:
            key: tuple[object, ...] = (cable.kind,)
            for cage in cable.cages:
                key += mounted[cages[cage][0]][1], cages[cage][1]
            if (most := self._known.get(key)) is None or lengths.measured:
                most = self._known[key] = lengths.most(cable.part, _in(cages, cable.legs), net, self._detours)
            if most > found[cable.hop]:
                found[cable.hop] = most
        return tuple(found)

    def pulls(self, groups: Sequence[Group], offer: Offer | None) -> tuple[Pull, ...]:
        """What each of these groups puts on the trays with an offer. A trunk that is installed is there already."""
        found, fabric, across = [], groups[0].nets[0].fabric, self._lengths.across_zone
        for channel, ordered in zip(offer.option.channels, offer.ordered, strict=True) if offer else ():
            on_trays = [e for e in self._cables_of(channel) or () if e.routed and not channel.hops[e.hop].installed_m]
            needs = []
            if on_trays and channel.hops[1:]:
                is_a_trunk = all(channel.hops[cable.hop].trunking for cable in on_trays)  # which is as long for all
                needs = [self.needed(group, channel, math.inf) for group in (groups[:1] if is_a_trunk else groups)]
            for cable in on_trays:
                hop, length = channel.hops[cable.hop], ordered[cable.hop]
                shared = len(channel.together) if channel.together and hop is channel.hops[-1] else 1
                for way, route in cable.routed.items():
                    least = length
                    if needs:
                        nearest = (
                            min(each[cable.hop] for each in needs if each) - across(way.a.rack) - across(way.b.rack)
                        )
                        least = hop.part.length_for(nearest) or length
                    found.append(Pull(way, route, hop, length, least, 1 / shared, fabric, channel.width))
        return tuple(found)

    def _cables_of(self, channel: Channel) -> list[_Cable] | None:
        """None if no tray serves one of them."""
        if channel not in self._cables:
            try:
                if len(channel.hops) == 1:
                    self._cables[channel] = [self._cable(channel, 0, channel.strands)]
                else:
                    self._cables[channel] = [self._to_a_zone(channel, *cable) for cable in self._legs(channel)]
            except NoRoute:
                self._cables[channel] = None
        return self._cables[channel]

    def _cable(self, channel: Channel, hop: int, legs: _Legs) -> _Cable:
        part, net = channel.hops[hop].part, self._like.nets[channel.join.links[0]]
        return _Cable(hop, part, legs, *self._lengths.routes(part, _in(self._stops, legs), net, self._detours))

    def _to_a_zone(self, channel: Channel, hop: int, legs: _Legs) -> _Cable:
        """The channels of a group have many such cables in common."""
        net = self._like.nets[channel.join.links[0]]
        if (key := (hop, channel.hops[hop].part.id, net.side, *legs)) not in self._to_zones:
            cable, cages = self._cable(channel, hop, legs), [e for leg in legs for e in leg if isinstance(e, int)]
            kind = self._lengths.kind_of(cable.part, _in(self._like.cages, legs), cable.routes, net)
            self._to_zones[key] = _Cable(*cable[:5], cages, kind)
        return self._to_zones[key]

    def _legs(self, channel: Channel) -> Iterator[tuple[int, _Legs]]:
        """The hop and the legs of each cable. Only the last hop from a shuffle box has more than one cable."""
        stops, group, last = self._lengths.stops, self._like, len(channel.hops) - 1
        start: int | Stop = channel.join.head[0]
        for nth, (near, far) in enumerate(pairwise(stops.of_join(group, channel.join))):
            yield 2 * nth, [(start, near)]
            yield 2 * nth + 1, [(near, far)]
            start = far
        if channel.box:
            box = stops.of_box(group, channel)
            yield last - 1, [(start, box)]
            yield from ((last, [(box, cage)]) for cage in channel.join.cages[1:])
        else:
            starts = [own[-1] if (own := stops.of_join(group, join)) else join.head[0] for join in channel.together]
            yield last, list(product(starts or [start], dict.fromkeys(tail for _, tail in channel.strands)))


def _in(cages: Sequence[Plug], legs: _Legs) -> Legs:
    return [(cages[a] if isinstance(a, int) else a, cages[b] if isinstance(b, int) else b) for a, b in legs]

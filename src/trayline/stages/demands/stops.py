"""The racks in which a link's cables end: its own two, and those in which it is patched."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, permutations
from typing import NamedTuple

from trayline.measure.lengths import CageName, Sites
from trayline.measure.racks.constraints import open_units
from trayline.model.design import Shuffle, Style
from trayline.model.floorplan import FabricSide, Face, Rack
from trayline.model.netlist import Net
from trayline.stages.demands.groups import Group
from trayline.stages.demands.offers.options import Channel
from trayline.stages.demands.offers.sockets import SocketConnection

_LINKS_A_UNIT = 16
"""Few enough to leave room for spare legs, and for the cords."""
_CORDS_A_LINK = 4
"""In a rack's managers: its cord, the slack of that, and its share of a small trunk."""


class Stop(NamedTuple):
    """One face of a rack."""

    rack: str
    face: Face


PanelRacks = dict[tuple[str, FabricSide | None], str]
"""By whole rack and side: the rack that holds its panels."""


class Stops:
    def __init__(self, sites: Sites, hub: Rack | None, panel_racks: PanelRacks) -> None:
        """`hub` is the cross-connect between rooms."""
        self._sites, self._hub, self._panel_racks = sites, hub, panel_racks
        self._cages: dict[str, dict[str, Stop]] = {}
        """By device and cage. Like devices in one rack share one dict."""
        self._alike: dict[object, dict[str, Stop]] = {}
        self._known: dict[object, list[Stop]] = {}

    def at(self, cage: CageName) -> Stop:
        if (own := self._cages.get(cage[0])) is None:
            device, model = self._sites.device[cage[0]], self._sites.model(cage[0])
            if (key := (device.rack, device.model, device.turned)) not in self._alike:
                stops = {face: Stop(device.rack, device.face(face)) for face in Face}
                self._alike[key] = {each.name: stops[each.face] for each in model.cages}
            own = self._cages[cage[0]] = self._alike[key]
        return own[cage[1]]

    def ends(self, net: Net) -> tuple[Stop, Stop]:
        return self.at((net.a.device, net.a.cage)), self.at((net.b.device, net.b.cage))

    def of(self, net: Net) -> list[Stop]:
        """Where a link's trunks would land if it were structured, from its a end. Within one rack it has none.

        A whole rack holds no panel, so from there a cord runs to the first cross-connect, or else to a rack nearby.
        """
        a, b = self.ends(net)
        if (key := (a, b, net.via, net.request.shuffle, net.side)) not in self._known:
            rack, between = self._sites.rack, net.via
            if not between and self._hub and rack[a.rack].room != rack[b.rack].room:
                between = () if self._hub.name in (a.rack, b.rack) else (self._hub.name,)
            found = [a, *(Stop(name, Face.REAR) for name in between), b]
            if net.via and net.request.shuffle is Shuffle.BOX:
                found.pop()
            found = [next(own) for _, own in groupby(found, key=lambda stop: stop.rack)]
            if between and not _is_patched_at_an_end(net, between, (a.rack, b.rack)):
                found = [stop for stop in found if not rack[stop.rack].whole]
            elif found[1:]:
                nearby = (self._panel_racks.get((stop.rack, net.side)) for stop in found)
                found = [Stop(name, Face.REAR) if name else stop for stop, name in zip(found, nearby, strict=True)]
            self._known[key] = found if found[1:] else []
        return self._known[key]

    def trunks(self, group: Group) -> tuple[int, ...]:
        """For each link, the number of trunks that it would take if it were structured."""
        return tuple(max(0, len(self.of(net)) - 1) for net in group.nets)

    def of_join(self, group: Group, join: SocketConnection) -> list[Stop]:
        """Where the trunks of a join land, from its head. They are those of its link that has most."""
        lead = max(join.links, key=lambda link: len(group.shape.links[link].trunks))
        if not group.shape.links[lead].trunks:
            return []
        return self.of(group.nets[lead])[:: 1 if is_forwards(group, join, lead) else -1]

    def of_box(self, group: Group, channel: Channel) -> Stop:
        """A shuffle box stands in the last rack of `via`, or else with the first switch that it leads to."""
        _, link = min((leg, link) for join in channel.together for link, leg, _ in join.tails)
        net = group.nets[link]
        return Stop(net.via[-1], Face.REAR) if net.via else self.ends(net)[1]

    def steps(self, net: Net) -> Sequence[tuple[Stop, Stop]]:
        """Each two stops that a cable of a link may join, with or without trunks, from its a end."""
        a, b = self.ends(net)
        boxed = [Stop(net.via[-1], Face.REAR)] if net.via and net.request.shuffle is Shuffle.BOX else []
        steps = [*pairwise([a, *self.of(net), *boxed, b]), *([] if net.via else [(a, b)])]
        return [(near, far) for near, far in steps if near.rack != far.rack]


def _is_patched_at_an_end(net: Net, via: Sequence[str], ends: Sequence[str]) -> bool:
    """Whether its `via` is only a rack that it ends in anyway."""
    return set(via) <= set(ends) and net.request.shuffle is not Shuffle.BOX


def panel_racks(nets: Sequence[Net], racks: Sequence[Rack], sites: Sites) -> PanelRacks:
    """For each whole rack and side, the nearest rack of its room with free units, other than its links' far ends.

    The two sides keep out of each other's racks. One whose managers would be too full comes last.
    """
    far: dict[tuple[str, FabricSide | None], list[str]] = defaultdict(list)
    links = Counter[str]()
    if any(rack.whole for rack in racks):
        for net in nets:
            ends = [sites.device[end.device].rack for end in (net.a, net.b)]
            links.update(set(ends))
            if ends[0] != ends[1] and net.request.style is not Style.DIRECT:
                for here, there in permutations(ends):
                    if sites.rack[here].whole and (not net.via or _is_patched_at_an_end(net, net.via, ends)):
                        far[here, net.side].append(there)
    free = {rack.name: len(open_units(rack)) for rack in racks if far and not rack.whole}
    sides: dict[str, set[FabricSide | None]] = defaultdict(set)
    for device in (each for each in sites.device.values() if each.rack in free):
        free[device.rack] -= device.height_u * (not device.is_new_panel)
        sides[device.rack].add(device.side)
    found: PanelRacks = {}
    for (name, side), others in far.items():
        whole, units, barred = sites.rack[name], math.ceil(len(others) / _LINKS_A_UNIT), set(others)
        barred.update(e for (own, _), e in found.items() if own in barred)
        own = (sites.rack[each] for each, left in free.items() if left >= units and each not in barred)
        own = (rack for rack in own if whole.future or not rack.future)
        own = (rack for rack in own if rack.room == whole.room and not (side and sides[rack.name] - {None, side}))
        merits = {
            rack.name: (
                (links[rack.name] + len(others)) * _CORDS_A_LINK > rack.max_cables,
                rack.row != whole.row,
                math.dist((rack.x, rack.y), (whole.x, whole.y)),
            )
            for rack in own
        }
        if merits:
            found[name, side] = nearest = min(merits, key=merits.__getitem__)
            free[nearest] -= units
            links[nearest] += len(others)
            sides[nearest].add(side)
    return found


def is_forwards(group: Group, join: SocketConnection, link: int) -> bool:
    """Whether a join's head is at the a end of one of its links."""
    return group.shape.links[link].a[0] == join.head[0]

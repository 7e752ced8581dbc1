"""The cables, modules and panels that carry out the decisions. Nothing has an id yet."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from trayline.measure.lengths import Measure
from trayline.model.cables import Assembly, Fiber
from trayline.model.catalog import Module, Plate
from trayline.model.floorplan import Face, Feed, Rack
from trayline.model.netlist import Net
from trayline.model.plan import End, Fitted, Placed, Plan, Route
from trayline.model.standards import Media
from trayline.stages.plant.choose import Decision
from trayline.stages.plant.dark_fibers import DarkFibers
from trayline.stages.plant.groups import Group
from trayline.stages.plant.lengths import CableLengths, join_ends
from trayline.stages.plant.offers import Offer
from trayline.stages.plant.panels import Panels
from trayline.stages.plant.parts import Hop, Trunking
from trayline.stages.plant.trunks import share_out

_Place = tuple[int, Face]
"""A rack, by its number in the floorplan, and a face of it."""


@dataclass(eq=False, slots=True)
class Draft:
    """A cable."""

    part: Assembly | Fiber
    fabric: str
    ends: tuple[End, ...]
    routes: tuple[Route, ...]
    measure: Measure
    length_m: float
    id: str = ""
    """If it is in the hall already."""
    stocked: bool = False
    side: Feed | None = None


@dataclass(slots=True)
class Carried:
    """How a link is carried."""

    media: Media
    modules: tuple[Module, ...] = ()
    plate: Plate | None = None
    channels: list[list[Draft]] = field(default_factory=list)
    """Each in order from a to b."""


@dataclass(eq=False)
class _Trunked:
    """A channel that waits for its trunks. Its ends are in the floorplan's order, not the link's."""

    nets: tuple[Net, ...]
    ends: tuple[End, End]
    places: tuple[_Place, ...]
    """Its two ends, with a cross-connect between them if it passes one."""
    hops: tuple[Hop, ...]
    trunking: Trunking
    width: int
    """How many channels its link has."""
    trunks: dict[int, tuple[Draft, End, End]] = field(default_factory=dict)
    """By the index of the place that it starts from: a trunk, and the panel ports at that place and the next."""


class Cabling:
    def __init__(
        self,
        decided: Iterable[tuple[Group, Decision]],
        racks: Sequence[Rack],
        devices: Sequence[Placed],
        lengths: CableLengths,
        staying: Plan | None,
    ) -> None:
        self.drafts: list[Draft] = []
        self.modules: list[Fitted] = []
        self.links: dict[str, Carried] = {}
        self.housing = Panels(racks, devices)
        self._lengths, self._racks = lengths, racks
        self._rack_order = {rack.name: index for index, rack in enumerate(racks)}
        self._channels: list[_Trunked] = []
        self._share_out = cache(share_out)
        self._dark, self._old = staying and DarkFibers(staying), dict[str, Draft]()
        if staying:
            self._adopt(staying)
        for group, decision in decided:
            if decision.offer:
                self._carry(group, decision.offer)
        self._trunks()
        for channel in self._channels:
            self._patch(channel)

    def trunked_needs(self, alike: Iterable[Sequence[Draft]] = ()) -> dict[str, tuple[float, ...]]:
        """By link: what its cords and trunks need, in the order of its hops. Those `alike` need as much as any."""
        needs, most = {}, dict[Draft, float]()
        for drafts in alike if self._channels else ():
            most |= dict.fromkeys(drafts, max(draft.measure.needed_m for draft in drafts))
        for channel in self._channels:
            for net in channel.nets:
                steps = zip(*self.links[net.id].channels, strict=True)
                run = tuple(max(most.get(draft, draft.measure.needed_m) for draft in step) for step in steps)
                needs[net.id] = run if _forwards(net, channel) else run[::-1]
        return needs

    def _adopt(self, staying: Plan) -> None:
        self.housing.adopt(staying)
        self._lengths.sites.add(self.housing.panels)
        self.modules += staying.modules
        for cable in staying.cables:
            part, routes = staying.catalog.cables[cable.part], tuple(staying.route[name] for name in cable.routes)
            laid = Measure(cable.route_m, cable.needed_m, cable.terms)
            draft = Draft(
                part, cable.fabric, cable.ends, routes, laid, cable.length_m, cable.id, cable.stocked, cable.side
            )
            self._old[cable.id] = draft
        self.drafts += self._old.values()

    def _add(self, part: Assembly | Fiber, nets: Sequence[Net], ends: Sequence[End]) -> Draft:
        """If no length is long enough it gets the longest, and the check says by how much that falls short."""
        routes, laid = self._lengths.cable(part, ends, nets)
        length = part.length_to_order(laid.needed_m) or part.stock[-1].length_m
        self.drafts.append(Draft(part, nets[0].fabric, tuple(ends), routes, laid, length, side=nets[0].side))
        return self.drafts[-1]

    def _carry(self, group: Group, offer: Offer) -> None:
        """Fit a group's modules, and lay each of its channels or leave it to wait for trunks."""
        option, modules = offer.option, offer.modules
        for (device, cage), module, there in zip(group.cages, modules, group.shape.fitted, strict=False):
            if not there:
                self.modules.append(Fitted(device, cage, module.id, group.nets[0].fabric))
        for net, link in zip(group.nets, group.shape.links, strict=True):
            plate = option.trunking.plate if link.trunks and option.trunking else None
            self.links[net.id] = Carried(option.media, modules and (modules[link.a[0]], modules[link.b[0]]), plate)
        for channel in option.channels:
            join = channel.join
            ends, nets = join_ends(group, join), tuple([group.nets[link] for link in join.links])
            if channel.trunking:
                width = sum(join.links[0] in other.join.links for other in option.channels)
                ordered, places = self._in_floorplan_order(ends[0], replace(ends[1], side="a"), channel.trunks)
                self._channels.append(_Trunked(nets, ordered, places, channel.hops, channel.trunking, width))
            else:
                draft = self._add(channel.hops[0].part, nets, ends)
                for net in nets:
                    self.links[net.id].channels.append([draft])

    def _in_floorplan_order(self, a: End, b: End, trunks: int) -> tuple[tuple[End, End], tuple[_Place, ...]]:
        """A trunked channel's two plugs at devices, and the places where its trunks land."""
        sites = self._lengths.sites(a.device, a.cage), self._lengths.sites(b.device, b.cage)
        places = [(self._rack_order[site.rack.name], site.face) for site in sites]
        hub = [(self._rack_order[self._lengths.hub.name], Face.REAR)] if self._lengths.hub and trunks > 1 else []
        return (b, a) if places[0] > places[1] else (a, b), (min(places), *hub, max(places))

    def _trunks(self) -> None:
        """Channels of one fabric and make between the same two places share trunks. Dark fibres go first."""
        waiting: dict[tuple[str, str, str, _Place, _Place, int, bool, str], list[tuple[_Trunked, int]]] = {}
        for channel in sorted(self._channels, key=lambda channel: (len(channel.nets[0].id), channel.nets[0].id)):
            trunking = channel.trunking
            for step in range(len(channel.places) - 1):
                near, far = sorted(channel.places[step : step + 2])
                make = channel.nets[0].fabric, trunking.sizes[0].id, trunking.plate.id
                waiting.setdefault(
                    (*make, near, far, channel.width, trunking.mirrored, channel.nets[0].side or ""), []
                ).append((channel, step))
        for key in sorted(waiting):
            strands, first = waiting[key], waiting[key][0][0]
            trunking = first.trunking
            racks = self._racks[key[3][0]].name, self._racks[key[4][0]].name
            for trunk, *ports in (
                self._dark.take(racks, first.nets[0], trunking, first.width, len(strands)) if self._dark else ()
            ):
                channel, step = strands.pop(0)
                near_port, far_port = ports if channel.places[step] == key[3] else ports[::-1]
                channel.trunks[step] = self._old[trunk], near_port, far_port
            likely = self._lengths.through_panels(first.nets[0], len(first.places) - 1, hopeful=False) or (0, 0)
            for part, carried in self._share_out(
                len(strands), first.width, math.ceil(max(likely)), trunking, self._lengths.rules
            ):
                self._trunk(part, trunking, key[3:5], first.nets, strands[:carried])
                strands = strands[carried:]

    def _trunk(
        self,
        part: Fiber,
        trunking: Trunking,
        places: Sequence[_Place],
        like: Sequence[Net],
        strands: list[tuple[_Trunked, int]],
    ) -> None:
        landed = [
            self.housing.land(self._racks[rack].name, face, like[0], trunking, part.legs) for rack, face in places
        ]
        self._lengths.sites.add(self.housing.panels[-2:])
        (a_panel, a_sockets), (b_panel, b_sockets) = landed
        ends = [End("a", leg, a_panel, name, fronts[0], back=True) for leg, (name, fronts) in enumerate(a_sockets, 1)]
        ends += [End("b", leg, b_panel, name, fronts[0], back=True) for leg, (name, fronts) in enumerate(b_sockets, 1)]
        trunk = self._add(part, strands[0][0].nets if strands else like, ends)
        for index, (channel, step) in enumerate(strands):
            leg, tap = divmod(index, trunking.plate.per_leg)
            near, far = a_sockets[leg][1][tap], b_sockets[leg][1][trunking.far_tap(tap)]
            ports = End("b", 1, a_panel, near, near), End("b", 1, b_panel, far, far)
            channel.trunks[step] = (trunk, *ports) if channel.places[step] == places[0] else (trunk, ports[1], ports[0])

    def _patch(self, channel: _Trunked) -> None:
        """A cord before each trunk, and one after the last. A cord to a device reads from that device outwards."""
        nets, cords = channel.nets, [hop.part for hop in channel.hops[::2]]
        drafts, start = [], channel.ends[0]
        for step in range(len(channel.trunks)):
            trunk, near, far = channel.trunks[step]
            drafts += [self._add(cords[step], nets, (start, near)), trunk]
            start = End("a", far.leg, far.device, far.port, far.cage)
        drafts.append(self._add(cords[-1], nets, (channel.ends[1], far)))
        for net in nets:
            self.links[net.id].channels.append(drafts if _forwards(net, channel) else drafts[::-1])


def _forwards(net: Net, channel: _Trunked) -> bool:
    return (net.a.device, net.a.cage) == (channel.ends[0].device, channel.ends[0].cage)

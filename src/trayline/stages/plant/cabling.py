"""The cables, modules and panels that carry out the decisions. Nothing has an id yet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from trayline.measure.lengths import Measure, legs_of, measure
from trayline.model.catalog import Assembly, Fiber, Module, Plate
from trayline.model.floorplan import Face, Rack
from trayline.model.netlist import Net
from trayline.model.plan import End, Fitted, Placed, Plan, Route
from trayline.model.standards import Media
from trayline.stages.plant.choose import Decision, Run
from trayline.stages.plant.groups import Group
from trayline.stages.plant.kits import ChannelParts, Trunking
from trayline.stages.plant.options import OnePieceCable, OpticsWithCords
from trayline.stages.plant.panels import Panels
from trayline.stages.plant.spares import Spares
from trayline.stages.plant.tape import CableLengths, join_ends, whole_ends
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


@dataclass(slots=True)
class Carried:
    """How a link is carried."""

    media: Media
    modules: tuple[Module, ...] = ()
    plate: Plate | None = None
    channels: list[list[Draft]] = field(default_factory=list)
    """Each in order from a to b."""


@dataclass(eq=False)
class _Channel:
    """One channel of a trunked link. Its ends are in the floorplan's order, not the link's."""

    nets: tuple[Net, ...]
    ends: tuple[End, End]
    places: tuple[_Place, ...]
    """Its two ends, with a cross-connect between them if it passes one."""
    kit: ChannelParts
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
        tape: CableLengths,
        kept: Plan | None,
    ) -> None:
        self.drafts: list[Draft] = []
        self.modules: list[Fitted] = []
        self.links: dict[str, Carried] = {}
        self.housing = Panels(racks, devices)
        self._tape, self._racks = tape, racks
        self._rack_order = {rack.name: index for index, rack in enumerate(racks)}
        self._channels: list[_Channel] = []
        self._spares, self._old = kept and Spares(kept), dict[str, Draft]()
        if kept:
            self._adopt(kept)
        for group, decision in decided:
            if decision.offer and isinstance(decision.offer.option, OnePieceCable):
                self._whole(group, decision.offer.option)
            elif decision.offer and isinstance(decision.offer.option, OpticsWithCords):
                self._optical(group, decision.offer.modules, decision.offer.option)
        self._trunks()
        for channel in self._channels:
            self._patch(channel)

    def trunked_runs(self) -> dict[str, Run]:
        """By link: what its cords and trunks need, in the order of its kit's parts."""
        runs: dict[str, Run] = {}
        for channel in self._channels:
            for net in channel.nets:
                steps = zip(*self.links[net.id].channels, strict=True)
                run = tuple(max(draft.measure.needed_m for draft in step) for step in steps)
                runs[net.id] = run if _forwards(net, channel) else run[::-1]
        return runs

    def _adopt(self, kept: Plan) -> None:
        self.housing.adopt(kept)
        self._tape.sites.add(self.housing.panels)
        self.modules += kept.modules
        for cable in kept.cables:
            part, routes = kept.catalog.cables[cable.part], tuple(kept.route[name] for name in cable.routes)
            laid = measure(
                part, legs_of(cable.ends, self._tape.sites), kept.ways_of(cable), kept.rules, cable.measured_m
            )
            self._old[cable.id] = Draft(
                part, cable.fabric, cable.ends, routes, laid, cable.length_m, cable.id, cable.stocked
            )
        self.drafts += self._old.values()

    def _add(self, part: Assembly | Fiber, nets: Sequence[Net], ends: Sequence[End]) -> Draft:
        """If no length is long enough it gets the longest, and the check says by how much that falls short."""
        routes, laid = self._tape.cable(part, ends, nets)
        length = part.length_for(laid.needed_m) or part.stock[-1].length_m
        self.drafts.append(Draft(part, nets[0].fabric, tuple(ends), routes, laid, length))
        return self.drafts[-1]

    def _whole(self, group: Group, option: OnePieceCable) -> None:
        draft = self._add(option.part, group.nets, whole_ends(group, option))
        self.links |= {net.id: Carried(option.part.media, (), None, [[draft]]) for net in group.nets}

    def _optical(self, group: Group, modules: Sequence[Module], option: OpticsWithCords) -> None:
        fabric, trunking = group.nets[0].fabric, option.kit.trunking
        for (device, cage), module, there in zip(group.cages, modules, group.shape.fitted, strict=True):
            if not there:
                self.modules.append(Fitted(device, cage, module.id, fabric))
        for net, link in zip(group.nets, group.shape.links, strict=True):
            plate = trunking.plate if trunking and link.trunks else None
            self.links[net.id] = Carried(modules[0].media, (modules[link.a[0]], modules[link.b[0]]), plate)
        for join in option.joins:
            ends, nets = join_ends(group, join), tuple([group.nets[link] for link in join.links])
            if trunks := group.shape.links[join.links[0]].trunks:
                width = sum(join.links[0] in other.links for other in option.joins)
                self._wait(nets, ends[0], replace(ends[1], side="a"), option.kit, width, trunks)
            else:
                draft = self._add(option.kit.cord, nets, ends)
                for net in nets:
                    self.links[net.id].channels.append([draft])

    def _wait(self, nets: tuple[Net, ...], a: End, b: End, kit: ChannelParts, width: int, trunks: int) -> None:
        """A cord's a end is at the device, so a cord to a panel reads from the device outwards."""
        sites = self._tape.sites(a.device, a.cage), self._tape.sites(b.device, b.cage)
        places = [(self._rack_order[site.rack.name], site.face) for site in sites]
        ends = (b, a) if places[0] > places[1] else (a, b)
        hub = [(self._rack_order[self._tape.hub.name], Face.REAR)] if self._tape.hub and trunks > 1 else []
        self._channels.append(_Channel(nets, ends, (min(places), *hub, max(places)), kit, width))

    def _trunks(self) -> None:
        waiting: dict[tuple[str, str, str, _Place, _Place, int, bool], list[tuple[_Channel, int]]] = {}
        for channel in sorted(self._channels, key=lambda channel: (len(channel.nets[0].id), channel.nets[0].id)):
            trunking = channel.kit.trunking
            assert trunking
            for step in range(len(channel.places) - 1):
                near, far = sorted(channel.places[step : step + 2])
                make = channel.nets[0].fabric, trunking.sizes[0].id, trunking.plate.id
                waiting.setdefault((*make, near, far, channel.width, trunking.mirrored), []).append((channel, step))
        for key in sorted(waiting):
            strands, first = waiting[key], waiting[key][0][0]
            trunking = first.kit.trunking
            assert trunking
            racks = self._racks[key[3][0]].name, self._racks[key[4][0]].name
            for trunk, *ports in (
                self._spares.take(racks, key[0], trunking, first.width, len(strands)) if self._spares else ()
            ):
                channel, step = strands.pop(0)
                near_port, far_port = ports if channel.places[step] == key[3] else ports[::-1]
                channel.trunks[step] = self._old[trunk], near_port, far_port
            likely = self._tape.run(first.nets[0], len(first.places) - 1, hopeful=False) or (0, 0)
            for part, carried in share_out(len(strands), first.width, max(likely), trunking, self._tape.rules):
                self._trunk(part, trunking, key[3:5], first.nets, strands[:carried])
                strands = strands[carried:]

    def _trunk(
        self,
        part: Fiber,
        trunking: Trunking,
        places: Sequence[_Place],
        like: Sequence[Net],
        strands: list[tuple[_Channel, int]],
    ) -> None:
        landed = [
            self.housing.land(self._racks[rack].name, face, like[0].fabric, trunking, part.legs)
            for rack, face in places
        ]
        self._tape.sites.add(self.housing.panels[-2:])
        (a_panel, a_sockets), (b_panel, b_sockets) = landed
        ends = [End("a", leg, a_panel, name, fronts[0], back=True) for leg, (name, fronts) in enumerate(a_sockets, 1)]
        ends += [End("b", leg, b_panel, name, fronts[0], back=True) for leg, (name, fronts) in enumerate(b_sockets, 1)]
        trunk = self._add(part, strands[0][0].nets if strands else like, ends)
        for index, (channel, step) in enumerate(strands):
            leg, tap = divmod(index, trunking.plate.per_leg)
            near, far = a_sockets[leg][1][tap], b_sockets[leg][1][trunking.far_tap(tap)]
            ports = End("b", 1, a_panel, near, near), End("b", 1, b_panel, far, far)
            channel.trunks[step] = (trunk, *ports) if channel.places[step] == places[0] else (trunk, ports[1], ports[0])

    def _patch(self, channel: _Channel) -> None:
        kit, nets, steps = channel.kit, channel.nets, [channel.trunks[step] for step in sorted(channel.trunks)]
        assert kit.near_cord and kit.far_cord
        drafts = [self._add(kit.near_cord, nets, (channel.ends[0], steps[0][1])), steps[0][0]]
        if kit.jumper and steps[1:]:
            drafts += [self._add(kit.jumper, nets, (replace(steps[0][2], side="a"), steps[1][1])), steps[1][0]]
        drafts.append(self._add(kit.far_cord, nets, (channel.ends[1], steps[-1][2])))
        for net in nets:
            self.links[net.id].channels.append(drafts if _forwards(net, channel) else drafts[::-1])


def _forwards(net: Net, channel: _Channel) -> bool:
    return (net.a.device, net.a.cage) == (channel.ends[0].device, channel.ends[0].cage)

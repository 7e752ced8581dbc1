"""Measuring cables that are still to be chosen."""

import math
from collections.abc import Sequence

from trayline.measure.lengths import Measure, Site, Sites, allow, lay, legs_of, measure, needed_for, site_at
from trayline.model.cables import CablePart
from trayline.model.design import Rules
from trayline.model.floorplan import Cargo, Face, Rack
from trayline.model.intent import Terminal
from trayline.model.issued import measured_key
from trayline.model.netlist import Net
from trayline.model.plan import JOINED, Detours, End, Route, Side, Ways
from trayline.model.standards import Kind
from trayline.stages.plant.groups import Group
from trayline.stages.plant.offers import Run
from trayline.stages.plant.options import Channel
from trayline.stages.plant.sockets import Join, Socket

Laid = tuple[tuple[Route, ...], Measure]


class NoWay(Exception):
    """No tray that carries this cargo joins the racks."""


class CableLengths:
    def __init__(
        self, sites: Sites, ways: Ways, detours: Detours, rules: Rules, hub: Rack | None, measured: dict[object, float]
    ) -> None:
        self.sites, self.rules, self.hub = sites, rules, hub
        self._ways, self._detours, self._measured = ways, detours, measured
        self._laid: dict[tuple[str, Cargo], Laid] = {}

    def trunks(self, net: Net) -> int:
        """How many a link would take if it were structured."""
        a, b = self.sites(net.a.device, net.a.cage).rack, self.sites(net.b.device, net.b.cage).rack
        return 0 if a is b else 2 if self.hub and a.room != b.room and self.hub not in (a, b) else 1

    def cable(self, part: CablePart, ends: Sequence[End], nets: Sequence[Net]) -> Laid:
        """A cable's routes and length. Legs that go to one rack go together."""
        cargo, first = part.kind.cargo, nets[0] if len(nets) == 1 else None
        direct = first and len(ends) == 2 and (ends[0].device, ends[1].device) == (first.a.device, first.b.device)
        if first and direct and ends[0].cage == first.a.cage:
            return self._straight(first, cargo)
        legs = legs_of(ends, self.sites.on(nets[0].side))
        ways: dict[str, Route | None] = {}
        for a, b in legs:
            if b.rack.name not in ways:
                ways[b.rack.name] = self._way(a, b, cargo, nets)
        measured = None
        if self._measured:
            racks = [site.rack.name for leg in legs for site in leg]
            measured = self._measured.get(measured_key(part.kind, [(end.device, end.cage) for end in ends], racks))
        return tuple(filter(None, ways.values())), measure(
            part, legs, lambda _, b: ways[b.rack.name], self.rules, measured
        )

    def _straight(self, net: Net, cargo: Cargo) -> Laid:
        """One cable from a link's a end to its b end."""
        if (key := (net.id, cargo)) not in self._laid:
            cages = (net.a.device, net.a.cage), (net.b.device, net.b.cage)
            sites = self.sites.on(net.side)
            a, b = sites(*cages[0]), sites(*cages[1])
            way = self._way(a, b, cargo, (net,))
            known = self._measured and self._measured.get(measured_key(Kind.PATCH, cages, ()))
            terms = {"measured": known} if known else lay(a, b, way)
            self._laid[key] = (way,) if way else (), allow(terms, cargo, self.rules)
        return self._laid[key]

    def one_hop(self, group: Group, channel: Channel, longest: float) -> Run:
        """What a channel of one cable needs. It is not measured if its route alone is past `longest`."""
        part, net = channel.hops[0].part, group.nets[channel.join.links[0]]
        try:
            if longest < math.inf and not self._measured:
                a, b = self.sites(net.a.device, net.a.cage), self.sites(net.b.device, net.b.cage)
                if (way := self._way(a, b, part.kind.cargo, (net,))) and (way.measured_m or way.length_m) > longest:
                    return (math.inf,)
            if part.splits:
                return (self.cable(part, join_ends(group, channel.join), group.nets)[1].needed_m,)
            return (self._straight(net, part.kind.cargo)[1].needed_m,)
        except NoWay:
            return None

    def through_panels(self, net: Net, trunks: int, hopeful: bool) -> Run:
        """Before the panels have their places: the least that cords and trunks can need, or what they likely will."""
        a, b = self.sites(net.a.device, net.a.cage), self.sites(net.b.device, net.b.cage)
        stops = [a, site_at(self.hub, Face.REAR, 0.0, self.hub.height), b] if self.hub and trunks > 1 else [a, b]
        lengths = [
            end.arm_m + end.across + (0 if hopeful else abs(end.rack.height - end.z) + 1.5 * end.rack.width)
            for end in stops
        ]
        for index in range(trunks, 0, -1):
            near, far = stops[index - 1 : index + 1]
            try:
                terms = lay(near, far, self._way(near, far, Cargo.FIBER, (net,)))
            except NoWay:
                return None
            between = sum(length for term, length in terms.items() if not term.endswith(("vertical", "across")))
            widths = near.rack.width + far.rack.width  # the trunk may leave by the other manager
            lengths.insert(index, max(0.0, between - widths) if hopeful else between + widths)
        return tuple(needed_for(length, Cargo.FIBER, self.rules) for length in lengths)

    def _way(self, a: Site, b: Site, cargo: Cargo, nets: Sequence[Net]) -> Route | None:
        if a.rack is b.rack:
            return None
        for net in nets if self._detours else ():
            for racks in ((a.rack.name, b.rack.name), (b.rack.name, a.rack.name)):
                if detour := self._detours.get((net.id, cargo, *racks)):
                    return detour
        try:
            return self._ways[a.rack.name, a.face, b.rack.name, b.face, cargo]
        except KeyError:
            raise NoWay from None


def join_ends(group: Group, join: Join) -> list[End]:
    """The plugs of the one cable that would make a join: its head, then its legs. Each is marked with all its ports."""
    heads: list[Terminal] = []
    legs: dict[tuple[int, Socket], list[Terminal]] = {}
    for link, leg, socket in join.tails:
        near, far = group.nets[link].a, group.nets[link].b
        if group.shape.links[link].a[0] != join.head[0]:
            near, far = far, near
        heads.append(near)
        legs.setdefault((leg, socket), []).append(far)
    return [_plug("a", 1, join.head, heads), *(_plug("b", *key, tails) for key, tails in legs.items())]


def _plug(side: Side, leg: int, socket: Socket, terminals: list[Terminal]) -> End:
    first, ports = terminals[0], terminals[0].port
    if terminals[1:]:
        ports = JOINED.join(dict.fromkeys(each.port for each in sorted(terminals, key=lambda each: each.share)))
    return End(side, leg, first.device, ports, first.cage, socket[1])

"""Measuring cables that are still to be chosen."""

import math
from collections.abc import Sequence
from functools import partial

from trayline.measure.lengths import Measure, Site, Sites, Terms, allow, lay, legs_of, measure, site_at
from trayline.model.catalog import CablePart
from trayline.model.design import Rules
from trayline.model.floorplan import Cargo, Face, Rack
from trayline.model.netlist import Net, Terminal
from trayline.model.plan import JOINED, Detours, End, Route, Side, Ways
from trayline.model.standards import Kind
from trayline.revision.issued import measured_key
from trayline.stages.plant.choose import Lengths, Ruler, Run
from trayline.stages.plant.groups import Group
from trayline.stages.plant.options import OnePieceCable, Option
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
        self._straight: dict[tuple[str, Cargo], Laid | None] = {}

    def trunks(self, net: Net) -> int:
        """How many a link would take if it were structured."""
        a, b = self.sites(net.a.device, net.a.cage).rack, self.sites(net.b.device, net.b.cage).rack
        return 0 if a is b else 2 if self.hub and a.room != b.room and self.hub not in (a, b) else 1

    def cable(self, part: CablePart, ends: Sequence[End], nets: Sequence[Net]) -> Laid:
        """A cable's routes and length. Legs that go to one rack go together."""
        cargo, first = part.kind.cargo, nets[0] if len(nets) == 1 else None
        direct = first and len(ends) == 2 and (ends[0].device, ends[1].device) == (first.a.device, first.b.device)
        if first and direct and ends[0].cage == first.a.cage and (known := self.straight(first, cargo)):
            return known
        legs = legs_of(ends, self.sites)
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

    def straight(self, net: Net, cargo: Cargo) -> Laid | None:
        """One cable from a link's a end to its b end."""
        if (key := (net.id, cargo)) not in self._straight:
            a, b = self.sites(net.a.device, net.a.cage), self.sites(net.b.device, net.b.cage)
            try:
                way = self._way(a, b, cargo, (net,))
                cages = (net.a.device, net.a.cage), (net.b.device, net.b.cage)
                known = self._measured and self._measured.get(measured_key(Kind.PATCH, cages, ()))
                terms = {"measured": known} if known else lay(a, b, way)
                self._straight[key] = (way,) if way else (), allow(terms, cargo, self.rules)
            except NoWay:
                self._straight[key] = None
        return self._straight[key]

    def ruler(self, group: Group) -> Ruler:
        return partial(self._whole, group)

    def _whole(self, group: Group, option: Option, longest: float) -> Lengths:
        try:
            if not isinstance(option, OnePieceCable):
                cord = option.kit.cord
                return tuple(self.cable(cord, join_ends(group, join), group.nets)[1].needed_m for join in option.joins)
            net = group.nets[0]
            way = self._way(
                self.sites(net.a.device, net.a.cage),
                self.sites(net.b.device, net.b.cage),
                option.part.kind.cargo,
                group.nets,
            )
            if way and not self._measured and (way.measured_m or way.length_m) > longest:
                return (math.inf,)
            return (self.cable(option.part, whole_ends(group, option), group.nets)[1].needed_m,)
        except NoWay:
            return (None,) * (1 if isinstance(option, OnePieceCable) else len(option.joins))

    def run(self, net: Net, trunks: int, hopeful: bool) -> Run:
        """Before the panels have their places: the least that the cables can need, or else what they are likely to."""
        if not trunks:
            return (laid := self.straight(net, Cargo.FIBER)) and (laid[1].needed_m,)
        a, b = self.sites(net.a.device, net.a.cage), self.sites(net.b.device, net.b.cage)
        stops = [a, site_at(self.hub, Face.REAR, 0.0, self.hub.height), b] if self.hub and trunks > 1 else [a, b]
        lengths = [
            end.across + (0 if hopeful else abs(end.rack.height - end.z) + 1.5 * end.rack.width) for end in stops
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
        return tuple(self._needed({"estimate": length}) for length in lengths)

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

    def _needed(self, terms: Terms) -> float:
        return allow(terms, Cargo.FIBER, self.rules).needed_m


def whole_ends(group: Group, option: OnePieceCable) -> list[End]:
    """A splitter's leg has the number of the share that it carries."""
    head = group.cages[option.head]
    pairs = [(net.a, net.b) if (net.a.device, net.a.cage) == head else (net.b, net.a) for net in group.nets]
    pairs.sort(key=lambda pair: pair[0].share)

    def ports(terminals: list[Terminal]) -> str:
        return JOINED.join(dict.fromkeys(terminal.port for terminal in terminals))

    ends = [End("a", 1, head[0], ports([near for near, _ in pairs]), head[1])]
    if option.part.legs == 1:
        return [*ends, End("b", 1, pairs[0][1].device, ports([far for _, far in pairs]), pairs[0][1].cage)]
    return ends + [End("b", near.share, far.device, far.port, far.cage) for near, far in pairs]


def join_ends(group: Group, join: Join) -> list[End]:
    """The ends of the cord that would make a join: its head, then its legs."""

    if len(join.tails) == 1:
        ((link, leg, tail),), head = join.tails, join.head
        near, far = group.nets[link].a, group.nets[link].b
        if group.shape.links[link].a[0] != head[0]:
            near, far = far, near
        return [
            End("a", 1, near.device, near.port, near.cage, head[1]),
            End("b", leg, far.device, far.port, far.cage, tail[1]),
        ]

    def end(side: Side, leg: int, socket: Socket, links: list[int]) -> End:
        device, cage = group.cages[socket[0]]
        there = (
            t
            for link in links
            for t in (group.nets[link].a, group.nets[link].b)
            if (t.device, t.cage) == (device, cage)
        )
        ports = JOINED.join(each.port for each in sorted(there, key=lambda each: each.share))
        return End(side, leg, device, ports, cage, socket[1])

    legs: dict[tuple[int, Socket], list[int]] = {}
    for link, leg, socket in join.tails:
        legs.setdefault((leg, socket), []).append(link)
    return [end("a", 1, join.head, join.links), *(end("b", *key, links) for key, links in legs.items())]

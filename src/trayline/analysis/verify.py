"""A plan against what the network reports. What was not seen is not called missing."""

from collections.abc import Iterator, Mapping, Sequence

from trayline.analysis.seen_links import PortFinder, SeenLink, SeenPort, lane_key
from trayline.model.design import Role
from trayline.model.intent import Terminal
from trayline.model.plan import Link, Plan
from trayline.model.punch import PunchItem, PunchList, Rule
from trayline.model.wiring import Wiring
from trayline.words import listing


def verify(plan: Plan, dumps: Sequence[Wiring], names: Mapping[str, str]) -> PunchList:
    finder = PortFinder(plan, names)
    seen = [each for dump in dumps for each in finder.seen_links(dump)]
    comparison = _Comparison(plan, finder)
    items = list(comparison.of(seen))
    covered = {link.id for dump in dumps for link in _covered(plan, dump, finder)}
    silent = [link for link in plan.links if link.id not in comparison.accounted]
    items += [comparison.missing(link) for link in silent if link.id in covered]
    order = {rack.name: index for index, rack in enumerate(plan.racks)}
    items.sort(key=lambda item: (order[item.rack], -item.u, item.links, item.message))
    strangers = {
        endpoint.device: None
        for each in seen
        for endpoint, seen_port in zip(each.edge[:2], each[:2], strict=True)
        if not (seen_port.device or endpoint.nameless)
    }
    return PunchList(
        len(comparison.matched), tuple(items), sum(link.id not in covered for link in silent), tuple(strangers)
    )


def _covered(plan: Plan, dump: Wiring, finder: PortFinder) -> Iterator[Link]:
    """The links that a dump would show if they were there. A host's LLDP cannot see its own BMC's."""
    if dump.live is None:
        listed = {finder.device(endpoint) for edge in dump.edges for endpoint in edge[:2]}
        fabrics = {link.fabric for each in finder.seen_links(dump) if (link := finder.link_at.get(each.a[:2]))}
        yield from (e for e in plan.links if e.fabric in fabrics and {e.a.device, e.b.device} <= listed)
        return
    reporters = {finder.device(endpoint) for endpoint in dump.reporters}
    for link in (each for each in plan.links if each.protocol is dump.live):
        if any(end.device in reporters for end in (link.a, link.b)) and "bmc" not in (
            link.a.cage.casefold(),
            link.b.cage.casefold(),
        ):
            yield link


def _key(end: Terminal) -> tuple[str, tuple[str, int]]:
    return end.device, lane_key(end.cage, end.share, end.shares)


class _Comparison:
    def __init__(self, plan: Plan, finder: PortFinder) -> None:
        self._plan, self._link_at = plan, finder.link_at
        self.matched: set[str] = set()
        self.accounted: set[str] = set()

    def of(self, seen: Sequence[SeenLink]) -> Iterator[PunchItem]:
        """Those with both ends known come first, since they may settle what another dump could not name."""
        whole = {frozenset((each.a[:2], each.b[:2])): each for each in seen if each.a.key and each.b.key}
        wrong = []
        for each in whole.values():
            if (
                (link := self._link_at.get(each.a[:2]))
                and link is self._link_at.get(each.b[:2])
                and each.a[:2] != each.b[:2]
            ):
                self.accounted.add(link.id)
                if each.edge.gbps and each.edge.gbps < link.speed_gbps:
                    yield self._degraded(link, each.edge.gbps)
                else:
                    self.matched.add(link.id)
            else:
                wrong.append(each)
        yield from self._wrong(wrong)
        known = {seen_port[:2] for each in whole.values() for seen_port in each[:2]}
        for each in seen:
            near, far = (
                (each.a, each.b) if each.a.key and (each.a[:2] in self._link_at or not each.b.key) else (each.b, each.a)
            )
            if near.key and not far.key and near[:2] not in known:
                known.add(near[:2])
                yield self._half(near, far)

    def missing(self, link: Link) -> PunchItem:
        words = f"{link.b.port} has no link. Check {self._cable(link, link.b)} from there to {self._there(link.a)}"
        return self._item("missing", [link], link.b.device, words)

    def _wrong(self, wrong: list[SeenLink]) -> Iterator[PunchItem]:
        leads_to = {near[:2]: far for each in wrong for near, far in (each[:2], each[1::-1])}
        for each in wrong:
            ends = [(seen_port, link) for seen_port in each[:2] if (link := self._link_at.get(seen_port[:2]))]
            if not ends:
                yield self._item(
                    "unexpected",
                    [],
                    each.b.device,
                    f"remove the cable from {each.b.port} to {self._seen_port(each.a)}; none is planned",
                )
                continue
            # The end that is right is taken to be a link's a end, which is the server's or the lower tier's.
            (good, link), *other = sorted(ends, key=lambda end: (end[0][:2] != _key(end[1].a), self._tier(end[0])))
            if link.id in self.accounted and all(each.id in self.accounted for _, each in other):
                continue
            bad, wanted = leads_to[good[:2]], link.b if good[:2] == _key(link.a) else link.a
            second = other[0][1] if other else None
            partner = second and (second.a if bad[:2] == _key(second.b) else second.b)
            self.accounted.add(link.id)
            if second and partner and (found := leads_to.get(_key(wanted))) and found[:2] == _key(partner):
                self.accounted.add(second.id)
                yield self._swapped(
                    link,
                    second,
                    (link.b if wanted is link.a else link.a, partner),
                    (wanted, second.b if partner is second.a else second.a),
                )
                continue
            lost = (
                [second]
                if second and partner and _key(partner) not in leads_to and second.id not in self.accounted
                else []
            )
            self.accounted |= {each.id for each in lost}
            there = wanted.port if wanted.device == bad.device else self._there(wanted)
            words = (
                f"move {self._cable(link, wanted)} from {bad.port} to {there}; it comes from {self._seen_port(good)}"
            )
            yield self._item(
                "miswired",
                [link, *lost],
                bad.device,
                words + "".join(f". {bad.port} is for {self._cable(each, None)}" for each in lost),
            )

    def _swapped(self, first: Link, second: Link, *sides: tuple[Terminal, Terminal]) -> PunchItem:
        """Swapping either pair of ends mends it. The likelier is the pair that is closer together."""

        def apart(pair: tuple[Terminal, Terminal]) -> tuple[bool, bool, bool]:
            one, other = (self._plan.device[end.device] for end in pair)
            return one.rack != other.rack, one is not other, pair is sides[0]

        one, other = min(sides, key=apart)
        if first.id > second.id:
            first, second, one, other = second, first, other, one
        there = other.port if other.device == one.device else self._there(other)
        words = f"swap the cables in {one.port} and {there}, {self._cable(first, one)} and {self._cable(second, other)}"
        return self._item("swapped", (first, second), one.device, words)

    def _half(self, near: SeenPort, far: SeenPort) -> PunchItem:
        """Of a link whose far port is not known."""
        if (link := self._link_at.get(near[:2])) is None:
            return self._item(
                "unexpected", [], near.device, f"{near.port} has a link to {far.written}, and none is planned"
            )
        self.accounted.add(link.id)
        own, wanted = (link.a, link.b) if near[:2] == _key(link.a) else (link.b, link.a)
        if far.device not in (None, wanted.device):
            words = f"{self._cable(link, own)} in {near.port} leads to {far.device}; take it to {self._there(wanted)}"
            return self._item("miswired", [link], near.device, words)
        words = f"{near.port} has a link, but its far end calls itself {far.written}. "
        words += f"Check by eye that {self._cable(link, own)} goes to {self._there(wanted)}"
        return self._item("unconfirmed", [link], near.device, words)

    def _degraded(self, link: Link, gbps: int) -> PunchItem:
        words = f"{link.b.port} runs at {gbps}G, not {link.speed_gbps}G. "
        words += f"Reseat and clean {listing(link.cables) or 'its cable'}, here and at {self._there(link.a)}"
        return self._item("degraded", [link], link.b.device, words)

    def _item(self, rule: Rule, links: Sequence[Link], device: str | None, words: str) -> PunchItem:
        at = self._plan.device[device or ""]
        return PunchItem(
            rule, tuple(link.id for link in links), f"{at.rack} U{at.u}: {words} ({at.name}).", at.rack, at.u
        )

    def _tier(self, seen_port: SeenPort) -> int:
        return list(Role).index(self._plan.device[seen_port.device or ""].role)

    def _cable(self, link: Link, end: Terminal | None) -> str:
        """The one whose plug is at that end, and its leg if it is a splitter's."""
        if not link.cables:
            return link.id
        cable = self._plan.cable[link.cables[-1 if end is link.b else 0]]
        legs = [each.leg for each in cable.ends_at("b") if end and (each.device, each.cage) == (end.device, end.cage)]
        return f"{cable.id}.{legs[0]}" if legs and self._plan.catalog.cables[cable.part].splits else cable.id

    def _there(self, end: Terminal) -> str:
        at = self._plan.device[end.device]
        return f"{at.rack} U{at.u} {end}"

    def _seen_port(self, seen_port: SeenPort) -> str:
        at = self._plan.device[seen_port.device or ""]
        return f"{at.rack} U{at.u} {at.name}:{seen_port.port}"

"""The medium of each group of a demand, on the routes that the demand has."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from trayline.model.design import Role
from trayline.model.netlist import Net
from trayline.model.plan import Outcome, Verdict
from trayline.model.standards import Media
from trayline.stages.demands import Demand, UncabledLinks
from trayline.stages.demands.groups import Group
from trayline.stages.demands.lengths import NO_DETOURS, CableLengths, Routes
from trayline.stages.demands.offers.choose import Decision
from trayline.stages.demands.offers.offer import Offer
from trayline.stages.demands.offers.options import Option
from trayline.stages.demands.reserved import Pull, Reserved

_TOO_LONG = Outcome.REACH, Outcome.LOSS, Outcome.NO_ROUTE
COPPER = Media.DAC, Media.ACC, Media.AEC
Tier = tuple[str, Role]
"""A fabric, and the role of the switches that some of its links go up to."""


class Served(NamedTuple):
    """Some groups of one demand, with the decision that they share."""

    groups: Demand
    decision: Decision
    pulls: tuple[Pull, ...]
    detours: Routes = NO_DETOURS
    """The routes that they take in place of the shortest."""
    reason: str = ""
    """Why `cabling: auto` came out as it did."""

    def singly(self) -> Iterator["Served"]:
        return (self._replace(groups=(group,)) for group in self.groups)


class MediaChoice:
    """Chooses each medium for the most that its hops can need, so that nothing later has to change it."""

    def __init__(self, links: UncabledLinks, lengths: CableLengths, without_copper: frozenset[str]) -> None:
        self._without_copper = without_copper
        self.grouping, self.chooser, self.lengths = links.grouping, links.chooser, lengths
        self._known: dict[object, float] = {}
        self.left_out: dict[Tier, tuple[Verdict, ...]] = {}
        """The media that a tier uses only where no other would do as well."""

    def tier_of(self, net: Net) -> Tier:
        return "" if net.source else net.fabric, self.lengths.sites.device[net.b.device].role

    def ruled_out(self, group: Group, offer: Offer) -> tuple[Verdict, ...]:
        """The media that its tier leaves out, if the offer is in one of them."""
        out = self.left_out.get(self.tier_of(group.nets[0]), ()) if self.left_out else ()
        return out if any(verdict.media is offer.option.media for verdict in out) else ()

    def reserved(self, groups: Demand, detours: Routes) -> Reserved:
        return Reserved(self.lengths, self._known, groups[0], detours)

    def serve(
        self, groups: Demand, detours: Routes = NO_DETOURS, reason: str = "", unfit: tuple[Verdict, ...] = ()
    ) -> list[Served]:
        """The groups, sorted by the decision on each. `unfit` holds media that are ruled out for a larger group."""
        alike: dict[Decision, list[Group]] = {}
        reserved = self.reserved(groups, detours)
        for group in groups:
            alike.setdefault(self._decide(group, reserved, unfit), []).append(group)
        return [
            Served(tuple(own), decision, reserved.pulls(own, decision.offer), detours, reason)
            for decision, own in alike.items()
        ]

    def for_nothing(self, served: Served, offer: Offer, reason: str) -> Served:
        """Served by an offer whose parts are paid for, whatever was chosen."""
        taken, verdicts = Verdict(offer.option.media, Outcome.CHOSEN, reason, 0.0), []
        for verdict in served.decision.verdicts:
            if verdict.media is taken.media:
                verdict = taken
            elif verdict.outcome is Outcome.CHOSEN:
                verdict = replace(verdict, outcome=Outcome.DEARER)
            verdicts.append(verdict)
        pulls = self.reserved(served.groups, served.detours).pulls(served.groups, offer)
        return served._replace(decision=Decision(replace(offer, verdict=taken), tuple(verdicts)), pulls=pulls)

    def structured(self, groups: Demand) -> Demand:
        return self.grouping.laid(groups, self.lengths.stops.trunks(groups[0]), structured=True)

    def offer(self, served: Served, option: Option) -> Offer | None:
        """One option for the first group, if it serves."""
        group, reserved = served.groups[0], self.reserved(served.groups, served.detours)
        offer = self.chooser.offer(group.shape, option, partial(reserved.needed, group))
        return offer if isinstance(offer, Offer) else None

    def without_the_longest(self, served: Served) -> Iterator[Served]:
        """A link that is too long for everything is set aside, so that it does not take its neighbours with it."""
        if served.decision.offer or not any(verdict.outcome in _TOO_LONG for verdict in served.decision.verdicts):
            yield served
            return
        unfit = tuple(verdict for verdict in served.decision.verdicts if verdict.outcome is Outcome.COMPATIBILITY)
        trunked = any(link.trunks for link in served.groups[0].shape.links)

        def regrouped(nets: Sequence[Net]) -> Iterator[Served]:
            for group in self.grouping.groups(nets) if nets[1:] else map(self.grouping.group, zip(nets)):
                own = self.grouping.laid([group], self.lengths.stops.trunks(group), trunked)
                yield from self.serve(own, served.detours, served.reason, unfit)

        for whole in served.singly():
            alone = [each for net in whole.groups[0].nets for each in regrouped([net])]
            if unserved := [each for each in alone if not each.decision.offer]:
                yield from unserved
                yield from regrouped([each.groups[0].nets[0] for each in alone if each.decision.offer])
            else:
                yield whole

    def _decide(self, group: Group, reserved: Reserved, unfit: tuple[Verdict, ...]) -> Decision:
        measurer = partial(reserved.needed, group)
        made = self.chooser.decide(group.shape, measurer, unfit)
        if made.offer and (out := self.ruled_out(group, made.offer)):
            serving = {each.media for each in made.verdicts if each.outcome in (Outcome.CHOSEN, Outcome.DEARER)}
            out = tuple(verdict for verdict in out if verdict.media in serving)
            other = self.chooser.decide(group.shape, measurer, (*out, *unfit))
            made = other if other.offer and _is_as_good(other.offer, made.offer) else made
        if self._without_copper and self._ends_in(group, self._without_copper):
            thinner = self.chooser.decide(group.shape, measurer, (*too_thick_for("a rack's managers"), *unfit))
            made = thinner if thinner.offer and made.offer and made.offer.option.media in COPPER else made
        if not made.offer:  # a link with no margin is better than none, and the check warns of it
            made = self.chooser.decide(group.shape, measurer, unfit, margin=False)
        if not made.offer:  # say by how much it fails
            made = self.chooser.decide(group.shape, measurer, unfit, exact=True, margin=False)
        return made

    def _ends_in(self, group: Group, racks: frozenset[str]) -> bool:
        return any(self.lengths.sites.device[device].rack in racks for device, _ in group.cages)


def too_thick_for(what: str, thick: Sequence[Media] = COPPER) -> tuple[Verdict, ...]:
    """A revision keeps these verdicts with their cables, so they speak of the past."""
    return tuple(
        Verdict(media, Outcome.NOT_ALLOWED, f"{what} had no room for it when it was chosen") for media in thick
    )


def _is_as_good(one: Offer, other: Offer) -> bool:
    """Whether it is worse only by a known price."""
    return one.has_excess <= other.has_excess and one.unquoted <= other.unquoted and one.price < math.inf

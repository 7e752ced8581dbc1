"""The medium of every group, kept up to date as the lengths through panels become known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from trayline.model.netlist import Net
from trayline.model.plan import Outcome, Verdict
from trayline.stages.plant.choose import Chooser, Decision, Offer, Run
from trayline.stages.plant.groups import Group, Grouping
from trayline.stages.plant.options import OnePieceCable
from trayline.stages.plant.tape import CableLengths

Decided = list[tuple[Group, Decision]]
"""A group, or the parts that it fell into, with the decision on each."""


class Decisions:
    def __init__(self, groups: Sequence[Group], grouping: Grouping, chooser: Chooser, tape: CableLengths) -> None:
        self._grouping, self._chooser, self._tape = grouping, chooser, tape
        self._laid: dict[str, Run] = {}
        self.groups = [self._as_laid(group) for group in groups]
        self.made = [self._settle(group) for group in self.groups]

    def on_trunks(self, index: int, hopeful: bool = True) -> tuple[Group, Decision]:
        """What a group would be if it were structured."""
        group = self._as_laid(self.groups[index], structured=True)
        return group, self._chooser.decide(group.shape, self._runs(group, hopeful), self._tape.ruler(group))

    def structure(self, index: int) -> None:
        self.made[index] = [self.on_trunks(index)]
        self.groups[index] = self.made[index][0][0]

    def wholes(self, index: int, parts: set[str]) -> Iterator[tuple[OnePieceCable, float]]:
        """Those of some parts that could serve a group as one cable, each with the length that it would need."""
        group = self.groups[index]
        for option in (each for found, _ in self._chooser.menu(group.shape).alike for each in found):
            if isinstance(option, OnePieceCable) and option.part.id in parts:
                (needed,) = self._tape.ruler(group)(option, option.part.reach_m)
                if (
                    needed
                    and option.part.length_for(needed)
                    and all(option.part.media in e.request.media for e in group.shape.links)
                ):
                    yield option, needed

    def take(self, index: int, option: OnePieceCable, why: str) -> None:
        verdict = Verdict(option.part.media, Outcome.CHOSEN, f"{option.part.id}: {why}", 0.0)
        others = (
            replace(each, outcome=Outcome.DEARER) if each.outcome is Outcome.CHOSEN else each
            for each in self.made[index][0][1].verdicts
        )
        verdicts = tuple(verdict if each.media is verdict.media else each for each in others)
        self.made[index] = [(self.groups[index], Decision(Offer(option, (), verdict), verdicts))]

    def revise(self, laid: dict[str, Run]) -> bool:
        """Take in the lengths of the trunked links as laid, and say whether any part had to change.

        A group that still works keeps its parts even if cheaper ones now seem to fit: those have failed once, on the
        panel ports that they would have had, and going back to them could repeat for ever.
        """
        self._laid |= laid
        changed = False
        for index, group in enumerate(self.groups if laid else ()):
            if any(net.id in laid for net in group.nets):
                before, after = self.made[index], self._settle(group)
                if _parts(before) == _parts(after):
                    self.made[index] = after
                elif not all(self._chooser.serves(each.shape, self._runs(each), made) for each, made in before):
                    self.made[index], changed = after, True
        return changed

    def _as_laid(self, group: Group, structured: bool = False) -> Group:
        return self._grouping.laid(group, tuple(map(self._tape.trunks, group.nets)), structured)

    def _settle(self, group: Group) -> Decided:
        """A link that is too long for everything is set aside, so that it does not take its neighbours with it."""
        whole = self._decide(group)
        verdicts = whole[1].verdicts
        if whole[1].offer or not any(
            each.outcome in (Outcome.REACH, Outcome.LOSS, Outcome.NO_ROUTE) for each in verdicts
        ):
            return [whole]
        unfit = tuple(each for each in verdicts if each.outcome is Outcome.COMPATIBILITY)
        trunked = any(link.trunks for link in group.shape.links)

        def decided(nets: Sequence[Net]) -> Decided:
            return [self._decide(self._as_laid(each, trunked), unfit) for each in self._grouping.groups(nets)]

        alone = [decided([net])[0] for net in group.nets]
        hopeless = [(each, made) for each, made in alone if not made.offer]
        return hopeless + decided([each.nets[0] for each, made in alone if made.offer]) if hopeless else [whole]

    def _decide(self, group: Group, unfit: tuple[Verdict, ...] = ()) -> tuple[Group, Decision]:
        ruler = self._tape.ruler(group)
        made = self._chooser.decide(group.shape, self._runs(group), ruler, unfit)
        if not made.offer:  # say by how much it fails in earnest, not at its most hopeful
            made = self._chooser.decide(group.shape, self._runs(group, hopeful=False), ruler, unfit, exact=True)
        return group, made

    def _runs(self, group: Group, hopeful: bool = True) -> list[Run]:
        return [
            self._laid.get(net.id) or self._tape.run(net, link.trunks, hopeful)
            for net, link in zip(group.nets, group.shape.links, strict=True)
        ]


def _parts(decided: Decided) -> list[object]:
    return [made.offer and (id(made.offer.option), *map(id, made.offer.modules)) for _, made in decided]

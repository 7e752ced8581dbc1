"""The medium of every group, kept up to date as the lengths through panels become known."""

from collections.abc import Sequence

from trayline.model.catalog import Catalog
from trayline.model.netlist import Net
from trayline.model.plan import Outcome, Placed, Verdict
from trayline.plant.choose import Chooser, Decision, Run
from trayline.plant.groups import Group, groups
from trayline.plant.tape import Tape

Decided = list[tuple[Group, Decision]]


class Decisions:
    def __init__(self, nets: Sequence[Net], placed: Sequence[Placed], catalog: Catalog, tape: Tape) -> None:
        self._tape, self._chooser = tape, Chooser(catalog, tape.rules, tape.whole)
        self._cages = {device.name: catalog.models[device.model].cage for device in placed}
        self._racks = {device.name: device.rack for device in placed}
        self._laid: dict[str, Run] = {}
        self._groups = self._grouped(nets)
        self.made = [self._settle(group) for group in self._groups]
        """For each group: itself, or the parts that it fell into, with the decision on each."""

    def revise(self, laid: dict[str, Run]) -> bool:
        """Take in the lengths of the trunked links as laid, and say whether any part had to change.

        A group that still works keeps its parts even if cheaper ones now seem to fit: those have failed once, on the
        panel ports that they would have had, and going back to them could repeat for ever.
        """
        self._laid |= laid
        changed = False
        for index, group in enumerate(self._groups):
            if any(net.id in laid for net in group.nets):
                before, after = self.made[index], self._settle(group)
                if _parts(before) == _parts(after):
                    self.made[index] = after
                elif not all(self._chooser.serves(each, self._runs(each), made) for each, made in before):
                    self.made[index], changed = after, True
        return changed

    def _grouped(self, nets: Sequence[Net]) -> list[Group]:
        return groups(nets, self._cages, self._racks)

    def _settle(self, group: Group) -> Decided:
        """A link that is too long for everything is set aside, so that it does not take its neighbours with it."""
        whole = self._decide(group)
        verdicts = whole[1].verdicts
        if whole[1].offer or not any(
            each.outcome in (Outcome.REACH, Outcome.LOSS, Outcome.NO_ROUTE) for each in verdicts
        ):
            return [whole]
        unfit = tuple(each for each in verdicts if each.outcome is Outcome.COMPATIBILITY)
        alone = [self._decide(self._grouped([net])[0], unfit) for net in group.nets]
        hopeless = [(each, made) for each, made in alone if not made.offer]
        rest = self._grouped([each.nets[0] for each, made in alone if made.offer])
        return hopeless + [self._decide(each, unfit) for each in rest] if hopeless else [whole]

    def _decide(self, group: Group, unfit: tuple[Verdict, ...] = ()) -> tuple[Group, Decision]:
        made = self._chooser.decide(group, self._runs(group), unfit)
        if not made.offer:  # say by how much it fails in earnest, not at its most hopeful
            made = self._chooser.decide(group, self._runs(group, hopeful=False), unfit)
        return group, made

    def _runs(self, group: Group, hopeful: bool = True) -> tuple[Run, ...]:
        return tuple(
            self._laid.get(net.id) or self._tape.through_panels(net, hopeful)
            if link.trunked
            else self._tape.direct(net)
            for net, link in zip(group.nets, group.shape.links, strict=True)
        )


def _parts(decided: Decided) -> list[object]:
    return [made.offer and (id(made.offer.option), *map(id, made.offer.modules)) for _, made in decided]

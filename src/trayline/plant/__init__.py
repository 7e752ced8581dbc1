"""Media, modules, trunks, panels, cords, stock lengths and ids."""

from collections.abc import Iterator, Sequence

from trayline.model.design import Design
from trayline.model.lengths import Sites
from trayline.model.netlist import Net
from trayline.model.plan import Placed, Plan, Ways
from trayline.plant.assemble import assemble
from trayline.plant.cabling import Cabling
from trayline.plant.choose import Chooser, Decision, Run
from trayline.plant.groups import Group, groups
from trayline.plant.tape import Tape

_MOST_PASSES = 8


def plant(design: Design, nets: Sequence[Net], placed: Sequence[Placed], ways: Ways) -> Plan:
    """Media decide the panels, and the panels' places decide the lengths that the media must reach.

    So the first pass is hopeful about trunked links, and each later one knows the longest that they have come out.
    """
    racks, models = design.floorplan.racks, design.catalog.models

    def new_tape() -> Tape:
        return Tape(Sites(racks, placed, models), ways, design.rules)

    tape = new_tape()
    chooser = Chooser(design.catalog, design.rules, tape.whole)
    cages = {device.name: models[device.model].cage for device in placed}
    rack_of = {device.name: device.rack for device in placed}
    laid: dict[tuple[str, bool], Run] = {}

    def decide(group: Group) -> tuple[Group, Decision]:
        keys = [(net.id, link.trunked) for net, link in zip(group.nets, group.shape.links, strict=True)]
        laid.update({key: tape.run(net, key[1]) for net, key in zip(group.nets, keys, strict=True) if key not in laid})
        return group, chooser.decide(group, tuple(laid[key] for key in keys))

    def settle(group: Group) -> Iterator[tuple[Group, Decision]]:
        """A link that nothing serves even alone is set aside, so that it does not take its neighbours with it."""
        whole = decide(group)
        alone = [] if whole[1].offer else [decide(*groups([net], cages, rack_of)) for net in group.nets]
        hopeless = [each for each in alone if not each[1].offer]
        yield from hopeless or [whole]
        if hopeless:
            yield from map(decide, groups([each.nets[0] for each, found in alone if found.offer], cages, rack_of))

    def parts(decided: list[tuple[Group, Decision]]) -> list[object]:
        return [found.offer and (id(found.offer.option), *map(id, found.offer.modules)) for _, found in decided]

    all_groups = groups(nets, cages, rack_of)
    decided = [each for group in all_groups for each in settle(group)]
    for passes in range(1, _MOST_PASSES + 1):
        cabling = Cabling(decided, racks, placed, new_tape())
        for name, carried in cabling.links.items():
            if len(carried.channels[0]) > 1:
                runs = [[draft.measure.needed_m for draft in channel] for channel in carried.channels]
                laid[name, True] = tuple(map(max, laid[name, True] or (), *runs))
        revised = [each for group in all_groups for each in settle(group)] if cabling.housing.panels else decided
        settled = parts(revised) == parts(decided)
        if settled or passes < _MOST_PASSES:
            decided = revised
        if settled:
            break
    return assemble(design, nets, placed, decided, cabling)

"""Media, modules, trunks, panels, cords, stock lengths and ids."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from trayline.measure.lengths import Sites
from trayline.model.design import Design, Role
from trayline.model.netlist import Netlist
from trayline.model.plan import Detours, Placed, Plan, Ways
from trayline.model.prices import LinkPrices
from trayline.revision.issued import IssuedPlan
from trayline.stages.plant.assemble import assemble
from trayline.stages.plant.cabling import Cabling
from trayline.stages.plant.choose import Chooser
from trayline.stages.plant.decisions import Decisions
from trayline.stages.plant.groups import Grouping
from trayline.stages.plant.ids import use_again
from trayline.stages.plant.prices import tariffs
from trayline.stages.plant.stock import draw_on, shelf, steer
from trayline.stages.plant.styles import choose_styles
from trayline.stages.plant.tape import CableLengths

_MOST_PASSES = 12


class Plant:
    """Cables one netlist, in as many placements as it is asked to."""

    def __init__(self, design: Design, netlist: Netlist, kept: IssuedPlan | None = None) -> None:
        self._design, self._nets, self._kept = design, netlist.nets, kept
        cages = {each.name: design.catalog.models[each.model].cage for each in netlist.devices}
        self._grouping = Grouping(cages, {at: each.part for at, each in kept.plan.module.items()} if kept else {})
        staying = {link.id for link in kept.plan.links} if kept else set()
        self._groups = self._grouping.groups([net for net in netlist.nets if net.id not in staying])
        modules = kept.plan.catalog.modules if kept else {}
        fitted = {each.part: modules[each.part] for each in kept.plan.modules} if kept else {}
        self._chooser = Chooser(replace(design.catalog, modules=design.catalog.modules | fitted), design.rules)

    @cached_property
    def tariffs(self) -> LinkPrices:
        return tariffs(self._design, self._groups, self._grouping, self._chooser)

    def cabled(self, placed: Sequence[Placed], sites: Sites, ways: Ways, detours: Detours) -> Plan:
        """Media decide the panels, and the panels' places decide the lengths that the media must reach.

        So the first pass is hopeful about trunked links, and each later one replaces what has turned out not to reach.
        """
        design, racks, kept = self._design, self._design.floorplan.racks, self._kept
        tape = CableLengths(sites, ways, detours, design.rules, design.hub, kept.measured if kept else {})
        stock = shelf(design.stock, [(e.part, e.length_m) for e in kept.issued.cables if e.stocked] if kept else [])
        decisions = Decisions(self._groups, self._grouping, self._chooser, tape)
        panels = [each for each in kept.plan.devices if each.role is Role.PANEL] if kept else []
        reasons = choose_styles(decisions, racks, [*placed, *panels], tape)
        steer(decisions, stock, design.rules)
        for passes in range(1, _MOST_PASSES + 1):
            cabling = Cabling(chain(*decisions.made), racks, placed, tape, kept.plan if kept else None)
            if passes == _MOST_PASSES or not decisions.revise(cabling.trunked_runs()):
                break
        if kept:
            use_again(cabling.drafts, [*placed, *cabling.housing.panels], kept.issued)
        draw_on(cabling, stock, design.rules)
        return assemble(design, self._nets, placed, list(chain(*decisions.made)), reasons, cabling, kept)

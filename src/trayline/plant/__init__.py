"""Media, modules, trunks, panels, cords, stock lengths and ids."""

from collections.abc import Sequence
from itertools import chain

from trayline.model.design import Design
from trayline.model.lengths import Sites
from trayline.model.netlist import Net
from trayline.model.plan import Placed, Plan, Ways
from trayline.plant.assemble import assemble
from trayline.plant.cabling import Cabling
from trayline.plant.decisions import Decisions
from trayline.plant.tape import Tape

_MOST_PASSES = 12


def plant(design: Design, nets: Sequence[Net], placed: Sequence[Placed], ways: Ways) -> Plan:
    """Media decide the panels, and the panels' places decide the lengths that the media must reach.

    So the first pass is hopeful about trunked links, and each later one replaces what has turned out not to reach.
    """
    racks = design.floorplan.racks

    def tape() -> Tape:
        return Tape(Sites(racks, placed, design.catalog.models), ways, design.rules)

    decisions = Decisions(nets, placed, design.catalog, tape())
    for passes in range(1, _MOST_PASSES + 1):
        cabling = Cabling(chain(*decisions.made), racks, placed, tape())
        if passes == _MOST_PASSES or not decisions.revise(cabling.trunked_runs()):
            break
    return assemble(design, nets, placed, list(chain(*decisions.made)), cabling)

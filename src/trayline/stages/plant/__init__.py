"""Media, modules, trunks, panels, cords, stock lengths and ids."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from trayline.measure.lengths import Sites
from trayline.measure.shortfalls import OutOfReach
from trayline.model.design import Design, Role
from trayline.model.issued import IssuedPlan
from trayline.model.netlist import Netlist
from trayline.model.plan import Detours, Placed, Plan, Ways
from trayline.model.prices import LinkPrices
from trayline.stages.plant.assemble import assemble
from trayline.stages.plant.cabling import Cabling
from trayline.stages.plant.choose import Chooser
from trayline.stages.plant.decisions import Decisions, Needs
from trayline.stages.plant.groups import Group, Grouping
from trayline.stages.plant.ids import use_again
from trayline.stages.plant.lengths import CableLengths
from trayline.stages.plant.prices import priced
from trayline.stages.plant.stock import prefer_stock, shelf, take_from_stock
from trayline.stages.plant.styles import choose_styles

__all__ = ["Needs", "link_prices", "plant"]


def link_prices(design: Design, netlist: Netlist, issued: IssuedPlan | None) -> LinkPrices:
    """What the links that are still to be cabled would cost at each length."""
    return priced(design, *_to_cable(design, netlist, issued))


def plant(
    design: Design,
    netlist: Netlist,
    issued: IssuedPlan | None,
    placed: Sequence[Placed],
    ways: Ways,
    detours: Detours,
    needs: Needs,
) -> tuple[Plan, OutOfReach | None]:
    """The cabled plan, not yet checked. `needs` holds what an earlier round's OutOfReach gave."""
    racks, rules, staying = design.floorplan.racks, design.rules, issued.staying if issued else None
    sites = Sites(racks, placed, (staying or design).catalog.models)
    lengths = CableLengths(sites, ways, detours, rules, design.hub, issued.measured if issued else {})
    panels = [device for device in staying.devices if device.role is Role.PANEL] if staying else []
    stock = shelf(design.stock, issued.whole.cables if issued else ())

    decisions = Decisions(*_to_cable(design, netlist, issued), lengths)
    reasons = choose_styles(decisions, racks, [*placed, *panels], lengths)
    prefer_stock(decisions, stock, rules)
    decisions.allow_for(needs)
    cabling = Cabling(chain(*decisions.made), racks, placed, lengths, staying)
    shortfall = decisions.confirm(cabling.trunked_needs())
    if issued:
        use_again(cabling.drafts, [*placed, *cabling.housing.panels], issued.whole)
    take_from_stock(cabling, stock, rules)
    return assemble(design, netlist, placed, list(chain(*decisions.made)), reasons, cabling, issued), shortfall


def _to_cable(design: Design, netlist: Netlist, issued: IssuedPlan | None) -> tuple[list[Group], Grouping, Chooser]:
    """The groups of links that do not stay. A module that stays in its cage may be one that is no longer sold."""
    catalog, nets, fitted = design.catalog, netlist.nets, {}
    if issued:
        fitted = {cage: module.part for cage, module in issued.staying.module.items()}
        in_place = {name: issued.staying.catalog.modules[name] for name in fitted.values()}
        catalog = replace(catalog, modules=catalog.modules | in_place)
        nets = tuple(net for net in nets if net.id not in issued.staying.link)
    grouping = Grouping({device.name: catalog.models[device.model] for device in netlist.devices}, fitted)
    return grouping.groups(nets), grouping, Chooser(catalog, design.rules)

"""Giving ids to the cabling, and gathering it into a Plan."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from trayline.measure.optics.budget import judge
from trayline.model.catalog import Assembly, Catalog, Fiber
from trayline.model.design import Design
from trayline.model.netlist import Net
from trayline.model.plan import Cable, Choice, Link, Placed, Plan
from trayline.revision.issued import IssuedPlan
from trayline.stages.plant.cabling import Cabling, Carried, Draft
from trayline.stages.plant.choose import Decision
from trayline.stages.plant.groups import Group
from trayline.stages.plant.ids import numbered

T = TypeVar("T")
Figures = tuple[float | None, float | None, float | None, float | None]
"""A link's length, reach, loss and budget."""


def assemble(
    design: Design,
    nets: Sequence[Net],
    placed: Sequence[Placed],
    decided: Sequence[tuple[Group, Decision]],
    reasons: dict[str, str],
    cabling: Cabling,
    kept: IssuedPlan | None,
) -> Plan:
    floorplan, devices = design.floorplan, (*placed, *cabling.housing.panels)
    cables, routes, bundles = numbered(design, devices, cabling.drafts, kept.issued if kept else None)
    old = {link.id: link for link in kept.plan.links} if kept else {}
    in_use = {link.choice for link in old.values()}
    choices = {(e.links, e.verdicts, e.cabling): e.id for e in kept.plan.choices if e.id in in_use} if kept else {}
    fresh = (name for n in count(1) if (name := f"M{n}") not in in_use)
    named: dict[tuple[Decision, str], str] = {}
    choice_of: dict[str, str] = {}
    for group, decision in decided:
        if (key := (decision, reasons.get(group.nets[0].id, ""))) not in named:
            content = len(group.nets), decision.verdicts, key[1]
            named[key] = choices.get(content) or choices.setdefault(content, next(fresh))
        for net in group.nets:
            choice_of[net.id] = named[key]
    judged: dict[object, Figures] = {}
    parts = {draft.part.id for draft in cabling.drafts}
    catalog = kept.plan.catalog if kept else design.catalog
    return Plan(
        name=design.name,
        issue=design.issue,
        rules=design.rules,
        spares=design.spares,
        labels=design.labels,
        drawing=design.drawing,
        origin=floorplan.origin,
        rooms=floorplan.rooms,
        obstacles=floorplan.obstacles,
        racks=floorplan.racks,
        trays=floorplan.trays,
        estimated=floorplan.estimated,
        background=floorplan.background,
        assumptions=floorplan.assumptions,
        waivers=design.waivers,
        catalog=Catalog(
            models=_used(catalog.models, {device.model for device in devices}),
            modules=_used(catalog.modules, {module.part for module in cabling.modules}),
            assemblies=_used(catalog.assemblies, parts),
            fibers=_used(catalog.fibers, parts),
            plates=_used(catalog.plates, {plate.part for plate in cabling.housing.plates}),
            currency=catalog.currency,
            dollar=catalog.dollar,
        ),
        devices=devices,
        modules=tuple(cabling.modules),
        plates=tuple(cabling.housing.plates),
        routes=routes,
        bundles=bundles,
        cables=tuple(cables.values()),
        links=tuple(
            replace(old[net.id], fabric=net.fabric, source=net.source)
            if net.id in old
            else _link(net, cabling.links.get(net.id), cables, choice_of[net.id], judged)
            for net in nets
        ),
        choices=tuple(Choice(name, *key) for key, name in choices.items()),
    )


def _used(entries: dict[str, T], names: set[str]) -> dict[str, T]:
    return {name: entries[name] for name in sorted(names & entries.keys())}


def _figures(carried: Carried, judged: dict[object, Figures]) -> Figures:
    if isinstance(part := carried.channels[0][0].part, Assembly):
        return carried.channels[0][0].length_m, part.reach_m, None, None
    cables = [(draft.part.id, draft.length_m) for channel in carried.channels for draft in channel]
    if (key := (*map(id, carried.modules), id(carried.plate), *cables)) not in judged:
        optics = [module.optic for module in carried.modules]
        glass = [
            [(draft.part, draft.length_m, carried.plate) for draft in channel if isinstance(draft.part, Fiber)]
            for channel in carried.channels
        ]
        worst = max((judge(each, *optics) for each in glass), key=lambda budget: budget.length_m)
        judged[key] = worst.length_m, worst.reach_m, worst.loss_db, worst.budget_db
    return judged[key]


def _link(
    net: Net, carried: Carried | None, cables: dict[Draft, Cable], choice: str, judged: dict[object, Figures]
) -> Link:
    channels = carried.channels if carried else []
    in_order = tuple(dict.fromkeys([cables[draft].id for step in zip(*channels, strict=True) for draft in step]))
    length_m, reach_m, loss_db, budget_db = _figures(carried, judged) if carried else (None,) * 4
    return Link(
        id=net.id,
        fabric=net.fabric,
        speed_gbps=net.request.gbps,
        protocol=net.request.protocol,
        a=net.a,
        b=net.b,
        media=carried.media if carried else None,
        cables=in_order,
        length_m=length_m,
        reach_m=reach_m,
        loss_db=loss_db,
        budget_db=budget_db,
        choice=choice,
        source=net.source,
    )

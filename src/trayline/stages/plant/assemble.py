"""Giving ids to the cabling, and gathering it into a Plan."""

from dataclasses import replace
from typing import TypeVar

from trayline.model.catalog import Catalog
from trayline.model.netlist import Net
from trayline.model.plan import Cable, Choice, Link, Plan
from trayline.stages.demands.in_hall import UnnumberedCable
from trayline.stages.demands.offers.choose import Decision
from trayline.stages.plant.cabling import Cabling, LinkCabling
from trayline.stages.plant.ids import numbered
from trayline.stages.route import Routing
from trayline.words import unused_names

T = TypeVar("T")


def assemble(routing: Routing, cabling: Cabling) -> Plan:
    links, placed = routing.demands.links, routing.demands.placed
    design, netlist, issued = links.design, links.netlist, links.issued
    floorplan, devices = design.floorplan, (*placed, *cabling.housing.panels)
    cables, routes, bundles = numbered(design, devices, cabling.drafts, issued, netlist.asked.cable_ids)
    modules = [fitted for fitted in cabling.modules if fitted.device not in netlist.asked.external]
    old = issued.staying.link if issued else {}
    in_use = {link.choice for link in old.values()}
    choices = (
        {(e.links, e.verdicts, e.cabling): e.id for e in issued.staying.choices if e.id in in_use} if issued else {}
    )
    fresh = unused_names("M{n}", in_use)
    named: dict[tuple[Decision, str], str] = {}
    choice_of: dict[str, str] = {}
    for groups, decision, _, _, reason in sorted(routing.served, key=lambda served: served.groups[0].nets[0].id):
        if (key := (decision, reason)) not in named:
            content = len(groups[0].nets), decision.verdicts, reason
            named[key] = choices.get(content) or choices.setdefault(content, next(fresh))
        choice_of.update([(net.id, named[key]) for group in groups for net in group.nets])
    parts = {draft.part.id for draft in cabling.drafts}
    catalog = issued.staying.catalog if issued else design.catalog
    forms = {cage.form for name in {device.model for device in devices} for cage in catalog.models[name].cages}
    built_in = {module.id for form, module in catalog.built_in.items() if form in forms}
    fits = {cage.fit for name in {device.model for device in devices} for cage in catalog.models[name].cages}
    plugs = {catalog.modules[name].form for name in {module.part for module in modules}}
    plugs.update(form for e in _used(catalog.assemblies, parts).values() for form in (e.head, e.leg))
    adapters = {e.id for fit in fits for e in catalog.adapters_for(fit) if plugs.intersection(e.takes) - {*fit.forms}}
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
        assumptions=(*floorplan.assumptions, *design.assumptions),
        cut_sheet=design.cut_sheet,
        passed_over=routing.passed_over,
        waivers=design.waivers,
        crew=design.crew,
        fabrics=netlist.fabrics,
        asked=netlist.asked,
        catalog=Catalog(
            models=_used(catalog.models, {device.model for device in devices}),
            modules=_used(catalog.modules, {module.part for module in modules} | built_in),
            assemblies=_used(catalog.assemblies, parts),
            fibers=_used(catalog.fibers, parts),
            plates=_used(catalog.plates, {plate.part for plate in cabling.housing.plates}),
            currency=catalog.currency,
            dollar=catalog.dollar,
            price_lists=catalog.price_lists,
            adapters=_used(catalog.adapters, adapters),
            consumables={
                name: replace(part, description=part.description.replace("{stock}", design.labels.stock.id))
                for name, part in design.catalog.consumables.items()
            },
        ),
        devices=devices,
        modules=tuple(modules),
        plates=tuple(cabling.housing.plates),
        routes=routes,
        bundles=bundles,
        cables=tuple(cables.values()),
        links=tuple(
            replace(old[net.id], fabric=net.fabric, source=net.source, plane=net.plane)
            if net.id in old
            else _link(net, cabling.links.get(net.id), cables, choice_of[net.id])
            for net in netlist.nets
        ),
        choices=tuple(Choice(name, *key) for key, name in choices.items()),
    )


def _used(entries: dict[str, T], names: set[str]) -> dict[str, T]:
    return {name: entries[name] for name in sorted(names & entries.keys())}


def _link(net: Net, carried: LinkCabling | None, cables: dict[UnnumberedCable, Cable], choice: str) -> Link:
    """The link for a net. Its figures are left to the check, which works them out from its cables."""
    ids: list[str] = []
    if carried:
        steps = zip(*carried.channels, strict=True)
        ids = [cables[draft].id for step in (reversed([*steps]) if carried.backwards else steps) for draft in step]
    return Link(
        id=net.id,
        fabric=net.fabric,
        speed_gbps=net.request.gbps,
        protocol=net.request.protocol,
        a=net.a,
        b=net.b,
        media=carried.media if carried else None,
        cables=tuple(dict.fromkeys(ids) if ids[1:] else ids),
        length_m=None,
        reach_m=None,
        loss_db=None,
        budget_db=None,
        choice=choice,
        source=net.source,
        plane=net.plane,
    )

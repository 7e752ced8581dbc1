"""What of an issued plan can stay as it is."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from trayline.model.catalog import Catalog
from trayline.model.design import Design, Role, Style
from trayline.model.errors import Problem, stop_on
from trayline.model.findings import Severity
from trayline.model.netlist import Net, Netlist
from trayline.model.plan import Cable, Link, Placed, Plan
from trayline.model.standards import Grade, Kind
from trayline.words import resolve, suggest

_FAULTS_OF_PLACE = ("rack-", "tray-fill", "tray-weight", "bend-radius", "port-conflict")
"""Errors that a new cable would not mend."""


@dataclass(frozen=True)
class IssuedPlan:
    issued: Plan
    plan: Plan
    """The part of it that stays, in the new floorplan."""
    measured: dict[object, float]
    """By `measured_key`."""


def measured_key(kind: Kind, ends: Collection[tuple[str, str]], racks: Collection[str]) -> object:
    """A trunk's measure holds for any trunk between its racks; another cable's, for any between its cages."""
    return frozenset(racks) if kind is Kind.TRUNK else frozenset(ends)


def carried_over(old: Plan, design: Design, netlist: Netlist) -> Plan:
    """The old links that the design still wants between devices that stay, with their parts, for the check to judge."""
    hall, nets = design.floorplan, {net.id: net for net in netlist.nets}
    racks, trays = {rack.name: rack for rack in hall.racks}, {tray.name for tray in hall.trays}
    pins = {(each.name, each.rack, each.u, each.model) for each in netlist.devices}
    taken = {
        (e.rack, e.u + n)
        for e in netlist.devices
        if e.rack and e.u
        for n in range(design.catalog.models[e.model].height_u)
    }

    def stays(device: Placed) -> bool:
        if device.role is not Role.PANEL:
            return (device.name, device.rack, device.u, device.model) in pins
        rack = racks.get(device.rack)
        return rack is not None and all(
            u <= rack.height_u and u not in rack.reserved_u and (rack.name, u) not in taken for u in device.units
        )

    devices = {device.name: device for device in old.devices if stays(device)}
    by_racks = {each.racks: each.length_m for each in design.measured if each.racks}
    routes = {
        e.id: replace(e, measured_m=by_racks.get(frozenset(e.racks), e.measured_m))
        for e in old.routes
        if trays.issuperset(e.trays)
    }
    lengths, catalog = _measured(old, design), _merged(old.catalog, design.catalog)
    cables = {
        cable.id: replace(cable, measured_m=lengths.get(cable.id, cable.measured_m))
        for cable in old.cables
        if all(
            end.device in devices and end.cage in catalog.models[devices[end.device].model].cage for end in cable.ends
        )
        and all(name in routes for name in cable.routes)
    }
    links = [
        e
        for e in old.links
        if e.id in nets and e.cables and all(name in cables for name in e.cables) and _as_wished(old, e, nets[e.id])
    ]
    trial = replace(
        old,
        **{key: getattr(hall, key) for key in ("rooms", "obstacles", "racks", "trays")},
        rules=design.rules,
        catalog=catalog,
        devices=tuple(devices.values()),
        routes=tuple(routes.values()),
        cables=tuple(cables.values()),
        links=tuple(links),
        waivers=design.waivers,
    )
    return _only(trial, {link.id for link in links}, set(cables), netlist)


def sound(old: Plan, trial: Plan, design: Design, netlist: Netlist) -> IssuedPlan:
    """`trial` has been checked. What it finds fault with is planned afresh."""
    errors = [e for e in trial.findings if e.severity is Severity.ERROR and not e.rule.startswith(_FAULTS_OF_PLACE)]
    faulty = {subject for each in errors for subject in each.subjects}
    links = {link.id for link in trial.links if link.id not in faulty}
    lengths, measured = _measured(old, design), {}
    for cable in old.cables:
        if (length := lengths.get(cable.id, cable.measured_m)) is not None:
            racks = [old.device[end.device].rack for end in cable.ends]
            measured[measured_key(cable.kind, [(end.device, end.cage) for end in cable.ends], racks)] = length
    return IssuedPlan(old, _only(trial, links, trial.cable.keys() - faulty, netlist), measured)


def _measured(old: Plan, design: Design) -> dict[str, float]:
    """A cable that has since been replaced has handed its measure on."""
    named = [
        (resolve(each.cable, old.cable), each)
        for each in design.measured
        if each.cable and each.cable not in old.retired
    ]
    stop_on(
        Problem(e.where, f'the plan has no cable "{name}"', suggest(name, old.cable))
        for name, e in named
        if name not in old.cable
    )
    return {name: each.length_m for name, each in named}


def _merged(old: Catalog, new: Catalog) -> Catalog:
    """A part that is no longer in the catalog may still be in the hall."""
    sections = ("models", "modules", "assemblies", "fibers", "plates")
    return replace(new, **{key: getattr(old, key) | getattr(new, key) for key in sections})


def _as_wished(old: Plan, link: Link, net: Net) -> bool:
    trunked = any(old.cable[name].kind is Kind.TRUNK for name in link.cables)
    apart = old.device[link.a.device].rack != old.device[link.b.device].rack
    grades = [
        old.catalog.fibers[old.cable[name].part].grade
        for name in link.cables
        if old.cable[name].part in old.catalog.fibers
    ]
    styled = not (trunked and net.request.style is Style.DIRECT) and not (
        apart and not trunked and net.request.structured
    )
    return styled and link.media in net.request.media and min(grades, default=Grade.OS2) >= net.request.fiber


def _only(plan: Plan, links: set[str], cables: Collection[str], netlist: Netlist) -> Plan:
    """A cable that fills a cage or a socket stays only if it serves every link there, and nothing else. Trunks stay."""
    wanted: dict[tuple[str, str], set[str]] = defaultdict(set)
    for net in netlist.nets:
        for end in (net.a, net.b):
            wanted[end.device, end.cage].add(net.id)

    def whole(cable: Cable) -> bool:
        part, riders = plan.catalog.cables[cable.part], set(plan.links_on[cable.id])
        if cable.kind is Kind.TRUNK or not (
            part.splits or cable.part in plan.catalog.assemblies or " + " in cable.ends[0].port
        ):
            return True
        ends = [wanted[end.device, end.cage] for end in cable.ends if plan.device[end.device].role is not Role.PANEL]
        ports = {port for end in cable.ends_at("a") for port in end.port.split(" + ")}
        return riders <= links and len(riders) == len(ports) and all(each <= links for each in ends)

    for _ in range(3):
        broken = {cable.id for cable in plan.cables if cable.id not in cables or not whole(cable)}
        links = {link.id for link in plan.links if link.id in links and broken.isdisjoint(link.cables)}
    kept = tuple(link for link in plan.links if link.id in links)
    used = {name for link in kept for name in link.cables}
    left = tuple(e for e in plan.cables if e.id in used or (e.kind is Kind.TRUNK and e.id not in broken))
    cages = {(end.device, end.cage) for cable in left for end in cable.ends}
    plates = tuple(
        plate
        for plate in plan.plates
        if plate.device in plan.device
        and any(
            (plate.device, cage.name) in cages
            for cage in plan.catalog.models[plan.device[plate.device].model].slot(plate.slot)
        )
    )
    panels = {plate.device for plate in plates}
    return replace(
        plan,
        devices=tuple(each for each in plan.devices if each.role is not Role.PANEL or each.name in panels),
        modules=tuple(module for module in plan.modules if (module.device, module.cage) in cages),
        plates=plates,
        cables=left,
        links=kept,
    )

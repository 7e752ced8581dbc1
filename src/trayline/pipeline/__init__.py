"""From a design to a checked plan."""

from dataclasses import replace

from trayline.check import checked, rechecked
from trayline.model.design import Design
from trayline.model.errors import InputError
from trayline.model.findings import Severity
from trayline.model.netlist import Netlist
from trayline.model.plan import Plan
from trayline.pipeline.planner import FIXED, Planner, Starting
from trayline.revision.change import change
from trayline.revision.issued import IssuedPlan, carried_over, sound
from trayline.revision.netlist import as_issued
from trayline.stages.fabric import wire
from trayline.stages.plant.growth import as_of_now, reservations
from trayline.stages.route import Network
from trayline.stages.route.propose import sized, with_trays

__all__ = ["FIXED", "plan"]


def plan(design: Design, starting: Starting = lambda stage: None, issued: Plan | None = None) -> Plan:
    """With `issued`, all of that plan that is still valid stays as it is, and the result says what changes."""
    design = replace(design, floorplan=with_trays(design.floorplan))
    if issued is None and not any(each.cable for each in design.measured):
        return _planned(design, starting, None)
    old = checked(issued) if issued else _planned(design, starting, None)  # a measured cable is known by its id
    new = _planned(design, starting, old)
    staying = {*new.cable, *(link.id for link in new.links)}
    retired = (*old.retired, *(name for name in (*old.cable, *(link.id for link in old.links)) if name not in staying))
    return replace(new, retired=retired, change=change(old, new) if issued else None)


def _planned(design: Design, starting: Starting, old: Plan | None) -> Plan:
    starting("fabric")
    netlist, kept = wire(design), None
    if old:
        netlist = as_issued(netlist, old, design.floorplan, design.catalog)
        kept = _kept(old, design, netlist)
    network = Network(design.floorplan, {each.racks: each.length_m for each in design.measured if each.racks})
    for reserved in reservations(netlist):
        try:
            full = Planner(design, reserved, network, starting, kept).best()
        except InputError as error:
            refusal = error
        else:
            now = _ordered_now(full, netlist) if any(device.future for device in netlist.devices) else full
            return checked(replace(now, trays=sized(full))) if any(tray.proposed for tray in now.trays) else now
    raise refusal


def _kept(old: Plan, design: Design, netlist: Netlist) -> IssuedPlan:
    return sound(old, rechecked(carried_over(old, design, netlist)), design, netlist)


def _ordered_now(full: Plan, netlist: Netlist) -> Plan:
    now = checked(as_of_now(full, netlist))
    known = {(finding.rule, finding.subjects) for finding in now.findings}
    faults = [e for e in full.findings if e.severity is Severity.ERROR and (e.rule, e.subjects) not in known]
    faults = [each for each in faults if each.rule != "tray-fill" or not now.trays[0].proposed]
    return checked(replace(now, growth=replace(now.growth, faults=tuple(faults)))) if faults else now

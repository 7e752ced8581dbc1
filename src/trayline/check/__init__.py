"""The rule check. It measures a Plan's parts and geometry for itself, and trusts none of the planner's verdicts."""

from dataclasses import replace

from trayline.check import cables, drawing, fabrics, links, ports, racks, trays, unserved
from trayline.check.waivers import waived
from trayline.measure.bill import tally
from trayline.measure.headroom import headroom
from trayline.model.findings import Severity
from trayline.model.plan import Plan

RULES = (
    unserved.unserved,
    ports.port_conflict,
    ports.ports_exist,
    ports.plugs_fit,
    links.links_work,
    cables.lengths,
    cables.long_cords,
    cables.orderable,
    cables.unused,
    cables.unpriced,
    trays.routes_lie_on_trays,
    trays.tray_clash,
    trays.tray_obstacles,
    trays.tray_fill,
    trays.tray_weight,
    trays.bend_radius,
    trays.proposed,
    racks.rack_space,
    racks.rack_limits,
    fabrics.bandwidth,
    fabrics.growth,
    drawing.assumptions,
)


def checked(plan: Plan) -> Plan:
    """The plan with its totals and findings worked out afresh, errors first."""
    plan = tally(plan)
    findings = waived(plan, [finding for rule in RULES for finding in rule(plan)])
    findings.sort(key=lambda finding: list(Severity).index(finding.severity))
    return replace(plan, findings=tuple(findings), headroom=headroom(plan))


def rechecked(plan: Plan) -> Plan:
    """The same for a stored plan, whose links' media and figures are not to be trusted either."""
    return checked(replace(plan, links=links.measured(plan)))

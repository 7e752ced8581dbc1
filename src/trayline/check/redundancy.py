"""No one thing cuts a server off, where that was asked for. It is proved by losing each thing in turn."""

from collections import defaultdict
from collections.abc import Iterator

from trayline.measure.failures import Thing
from trayline.measure.impact import Impact, single_failures
from trayline.model.design import Redundancy, Role
from trayline.model.findings import Finding, Severity
from trayline.model.plan import Link, Plan
from trayline.words import count, listing

_MAY_BE_LOST = {Redundancy.RACKS: (Thing.SWITCH, Thing.RACK), Redundancy.PATHS: tuple(Thing)}
_CURES = {
    Thing.SWITCH: "Give each server links to two leaves, and each leaf links to two spines.",
    Thing.RACK: "Give the two sides racks of their own, in `racks` or under `devices`, with trays to each.",
    Thing.TRUNK: "Give the two sides racks of their own, so that each has its own trunks.",
    Thing.PANEL: "Give the two sides racks of their own, so that each has its own panels.",
    Thing.TRAY: (
        "Add a second way round that stretch: another tier of trays, or a cross tray at the other end. "
        "On one ring of trays, another `placement` may do."
    ),
}


def as_asked(plan: Plan) -> Iterator[Finding]:
    for fabric in plan.asked.fabrics if plan.asked else ():
        if fabric.redundancy is Redundancy.NONE:
            continue
        asked = f"{fabric.name} asks for `redundancy: {fabric.redundancy}`, but"
        if cuts := [each for each in single_failures(plan, [fabric.name], _MAY_BE_LOST[fabric.redundancy]) if each.cut]:
            yield Finding(
                "redundancy", Severity.ERROR, _names(cuts), f"{asked} {_words(cuts)}", _CURES[Thing(cuts[0].kind)]
            )
        elif shared := _on_one_plug_or_side(plan, fabric.name):
            message = f"{asked} all the links of {listing(shared)} share a cage, or a side of the rack."
            yield Finding("redundancy", Severity.ERROR, shared, message, "Give `ports` in two cages, or plan again.")


def not_asked(plan: Plan) -> Iterator[Finding]:
    """A server with two links to two leaves was presumably meant to outlive one loss."""
    dual_homed = [
        fabric.name
        for fabric in (plan.asked.fabrics if plan.asked else ())
        if fabric.redundancy is Redundancy.NONE and any(len(e.ports) == len(e.rails) == 2 for e in fabric.hosts)
    ]
    impacts = single_failures(plan, dual_homed, (Thing.RACK, Thing.TRAY)) if dual_homed else []
    if cuts := [each for each in impacts if each.cut]:
        fabrics = listing(dict.fromkeys(each.fabric for each in cuts))
        message = f"The servers of {fabrics} are dual-homed, but {_words(cuts)}"
        fix = "Write `redundancy: racks` or `redundancy: paths`, or waive this. `trayline impact` lists each loss."
        yield Finding("redundancy", Severity.WARNING, _names(cuts), message, fix)


def _names(cuts: list[Impact]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in cuts))


def _words(cuts: list[Impact]) -> str:
    others = len(_names(cuts)) - 1
    more = f" The loss of any of {count(others, 'other thing')} cuts servers off too." if others else ""
    return f"the loss of {cuts[0].what} cuts off {count(len(cuts[0].cut), 'server')}.{more}"


def _on_one_plug_or_side(plan: Plan, fabric: str) -> tuple[str, ...]:
    """One cage means one transceiver or splitter. Two cages on one splitter would have one switch at its head."""
    links: dict[str, list[tuple[Link, str]]] = defaultdict(list)
    for link in (each for each in plan.links if each.fabric == fabric and each.cables):
        for end in (each for each in (link.a, link.b) if plan.device[each.device].role is Role.SERVER):
            links[end.device].append((link, end.cage))
    found = []
    for server, own in links.items():
        cages, sides = {cage for _, cage in own}, {plan.cable[link.cables[0]].side for link, _ in own}
        if len(cages) < 2 or len(sides) < 2:
            found.append(server)
    return tuple(found)

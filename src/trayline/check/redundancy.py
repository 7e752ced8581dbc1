"""No one thing cuts a server off, where that was asked for. It is proved by losing each thing in turn."""

from collections import defaultdict
from collections.abc import Iterator

from trayline.check.causes import Causes
from trayline.measure.failures import Component
from trayline.measure.failures.impact import Impact, single_failures
from trayline.model.design import Redundancy, Role
from trayline.model.findings import Finding, Severity
from trayline.model.plan import Link, Plan
from trayline.words import count, listing

_MAY_BE_LOST = {Redundancy.RACKS: (Component.SWITCH, Component.RACK), Redundancy.PATHS: tuple(Component)}
_OWN_CROSS_CONNECTS = "If both sides pass one cross-connect, give each its own: `via: {A: [RACK], B: [RACK]}`. "
_FIXES = {
    Component.SWITCH: "Give each server links to two leaves, and each leaf links to two spines.",
    Component.RACK: (
        "Give each of those servers two links, and give the two sides racks of their own: "
        "with `racks`, or by moving one switch of each pair under `devices`."
    ),
    Component.TRUNK: "Give the two sides racks of their own, so that each has its own trunks.",
    Component.PANEL: "Give the two sides racks of their own, so that each has its own panels.",
    Component.TRAY: (
        "Add a second route round that stretch: another tier of trays, or a cross tray at the other end. "
        "On one ring of trays, another `placement` may be enough."
    ),
}


def as_asked(plan: Plan) -> Iterator[Finding]:
    if plan.asked:
        for fabric in plan.asked.fabrics:
            if fabric.redundancy is Redundancy.NONE or fabric.plane > 1:  # its planes are judged together
                continue
            asked = f"{fabric.name} asks for `redundancy: {fabric.redundancy}`, but"
            if cuts := [
                impact for impact in single_failures(plan, [fabric.name], _MAY_BE_LOST[fabric.redundancy]) if impact.cut
            ]:
                is_patched = plan.asked.cross_connect in _names(cuts) or fabric.downlinks.via or fabric.uplinks.via
                fix = _OWN_CROSS_CONNECTS * bool(is_patched) + _FIXES[Component(cuts[0].kind)]
                yield Finding("redundancy", Severity.ERROR, _names(cuts), f"{asked} {_words(cuts)}", fix)
            elif shared := _on_one_plug_or_side(plan, fabric.name):
                message = f"{asked} all the links of {listing(shared)} use the same cage or the same side of the rack."
                yield Finding(
                    "redundancy",
                    Severity.ERROR,
                    shared,
                    message,
                    "Choose `ports` that are in two different cages, or plan again.",
                )


def tray_sides(plan: Plan) -> Iterator[Finding]:
    """With `redundancy: paths`, a tray that has a `side` carries only that side."""
    fabrics = {each.name for each in plan.asked.fabrics if each.redundancy is Redundancy.PATHS} if plan.asked else ()
    sides, causes = {tray.name: tray.side for tray in plan.trays}, Causes(plan, "cable")
    for cable in (each for each in plan.cables if each.side and each.fabric in fabrics):
        for name in dict.fromkeys(name for route in cable.routes for name in plan.route[route].trays):
            if sides[name] not in (None, cable.side):
                message = (
                    f"{cable.id} is on side {cable.side}, and lies in tray {name}, which is for side {sides[name]}."
                )
                fix = f"Give side {cable.side} trays of its own between its racks, or change the `side` of {name}."
                causes.add("redundancy", None, [cable.id, *plan.links_on[cable.id]], message, fix, at=[name])
                break
    yield from causes


def not_asked(plan: Plan) -> Iterator[Finding]:
    """Dual-homed servers outlive one loss, even where a fabric does not ask: that was presumably the intention.

    A list of links has no `redundancy` to ask with, and `impact` answers for it.
    """
    if plan.asked is None:
        return
    unproved = {fabric.name for fabric in plan.asked.fabrics if fabric.redundancy is Redundancy.NONE}
    servers = {device.name for device in plan.devices if device.role is Role.SERVER}
    homes: dict[tuple[str, str], list[str]] = defaultdict(list)
    for link in plan.links:
        for near, far in ((link.a.device, link.b.device), (link.b.device, link.a.device)):
            if (
                near in servers
                and far not in servers
                and link.fabric in unproved
                and (near, link.a.port) not in plan.asked.attached
            ):
                homes[link.fabric, near].append(far)
    dual_homed = list(dict.fromkeys(fabric for (fabric, _), own in homes.items() if len(own) == len(set(own)) == 2))
    impacts = single_failures(plan, dual_homed, (Component.RACK, Component.TRAY)) if dual_homed else []
    if cuts := [impact for impact in impacts if impact.cut]:
        fabrics = listing(dict.fromkeys(impact.fabric for impact in cuts))
        message = f"The servers of {fabrics} are dual-homed, but {_words(cuts)}"
        fix = (
            "Write `redundancy: racks` or `redundancy: paths`, or waive this. `trayline impact` lists the effect of "
            "each failure."
        )
        yield Finding("redundancy", Severity.WARNING, _names(cuts), message, fix)


def _names(cuts: list[Impact]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(impact.name for impact in cuts))


def _words(cuts: list[Impact]) -> str:
    others = len(_names(cuts)) - 1
    more = f" The loss of any of {count(others, 'other thing')} cuts servers off too." if others else ""
    what, cut = cuts[0].what, cuts[0].cut
    return f"the loss of {what} cuts off {count(len(cut), 'server')}: {listing(cut, most=3)}.{more}"


def _on_one_plug_or_side(plan: Plan, fabric: str) -> tuple[str, ...]:
    """The servers whose links all use one cage, or one side.

    One cage means one transceiver or splitter. Two cages on one splitter would have one switch at its head.
    """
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

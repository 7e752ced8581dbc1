"""From a design to a checked plan."""

from collections.abc import Callable

from trayline.check import checked
from trayline.fabric import wire
from trayline.model.design import Design
from trayline.model.errors import InputError
from trayline.model.lengths import Sites
from trayline.model.plan import Plan
from trayline.place import place
from trayline.plant import plant
from trayline.route import Network, route


def plan(design: Design, starting: Callable[[str], None] = lambda stage: None) -> Plan:
    """`starting` is told the name of each stage as it begins."""
    starting("fabric")
    netlist = wire(design)
    network = Network(design.floorplan)

    def attempt(allowance: float) -> Plan:
        starting("place")
        placed = place(netlist, design.floorplan, design.catalog, network.distance, allowance)
        starting("route")
        ways = route(netlist.nets, Sites(design.floorplan.racks, placed, design.catalog.models), network)
        starting("plant")
        cabled = plant(design, netlist.nets, placed, ways)
        starting("check")
        return checked(cabled)

    return _with_room_for_the_plant(attempt)


def _with_room_for_the_plant(attempt: Callable[[float], Plan]) -> Plan:
    """Placement must guess what modules, cables and panels will take from a rack. If it guessed badly, try again.

    With the usual allowance refused, the devices may yet fit with less; with a rack overfull, more may cure it.
    """
    first: Plan | InputError | None = None
    for allowance in (1.0, 2.0, 4.0, 0.5, 0.0):
        if first is not None and isinstance(first, InputError) == (allowance > 1):
            continue
        try:
            result: Plan | InputError = attempt(allowance)
        except InputError as error:
            result = error
        if isinstance(result, Plan) and not any(finding.rule.startswith("rack-") for finding in result.findings):
            return result
        first = first or result
    assert first is not None
    if isinstance(first, InputError):
        raise first
    return first

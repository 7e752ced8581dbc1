"""What makes a stored plan unfit to check: names that refer to nothing, and records of the wrong shape."""

from collections.abc import Collection, Iterator

from trayline.model.cables import Assembly, Fiber
from trayline.model.catalog import Cassette
from trayline.model.plan import Plan
from trayline.model.standards import Protocol


def dangling_names(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each name that refers to nothing."""
    catalog, trays = plan.catalog, {tray.name for tray in plan.trays}

    def known(key: str, what: str, among: Collection[str], *names: str) -> Iterator[tuple[str, str]]:
        return ((key, f'the plan has no {what} "{name}"') for name in names if name not in among)

    def cage(key: str, device: str, name: str) -> Iterator[tuple[str, str]]:
        yield from known(key, "device", plan.device, device)
        if device in plan.device and (model := catalog.models.get(plan.device[device].model)):
            yield from known(key, f"cage on {device} named", model.cage, name)

    for device in plan.devices:
        yield from known(f"devices.{device.name}", "rack", plan.rack, device.rack)
        yield from known(f"devices.{device.name}", "model", catalog.models, device.model)
    for module in plan.modules:
        yield from cage("modules", module.device, module.cage)
        yield from known(f"modules.{module.device}.{module.cage}", "transceiver", catalog.modules, module.part)
    for plate in plan.plates:
        yield from known("plates", "device", plan.device, plate.device)
        yield from known(f"plates.{plate.device}.{plate.slot}", "plate", catalog.plates, plate.part)
    for manager in plan.managers:
        yield from known("managers", "rack", plan.rack, manager.rack)
        yield from known("managers", "cable manager", catalog.consumables, manager.part)
    for route in plan.routes:
        yield from known(f"routes.{route.id}", "rack", plan.rack, *route.racks)
        yield from known(f"routes.{route.id}", "tray", trays, *route.trays)
    for cable in plan.cables:
        yield from known(f"cables.{cable.id}", "part", catalog.cables, cable.part)
        yield from known(f"cables.{cable.id}", "route", plan.route, *cable.routes)
        for end in cable.ends:
            yield from cage(f"cables.{cable.id}", end.device, end.cage)
    for link in plan.links:
        yield from known(f"links.{link.id}", "cable", plan.cable, *link.cables)
        yield from known(f"links.{link.id}", "choice", plan.choice, link.choice)
        for terminal in (link.a, link.b):
            yield from cage(f"links.{link.id}", terminal.device, terminal.cage)


def malformed_records(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each record that no rule could judge."""
    for key, records, index in (
        ("racks", plan.racks, plan.rack),
        ("devices", plan.devices, plan.device),
        ("modules", plan.modules, plan.module),
        ("routes", plan.routes, plan.route),
        ("cables", plan.cables, plan.cable),
        ("links", plan.links, plan.link),
        ("trays", plan.trays, {tray.name for tray in plan.trays}),
    ):
        if len(records) != len(index):
            yield key, "two of these have one name"
    if not 0 < plan.rules.tray_fill <= 1:
        yield "rules.tray_fill", "it must be above 0 and at most 1"
    if plan.rules.reach_margin < 0 or plan.rules.slack < 0:
        yield "rules", "`slack` and `reach_margin` are 0 or more"
    for tray in plan.trays:
        if len(tray.path) < 2 or min(tray.width, tray.depth) <= 0 or any(start == end for start, end in tray.segments):
            yield f"trays.{tray.name}", "a tray needs a width, a depth and two or more different points"
    for route in plan.routes:
        if len(route.trays) != len(route.points) - 1 or not route.trays:
            yield f"routes.{route.id}", "a route names one tray for each step from point to point"
    for link in plan.links:
        if not all(1 <= end.share <= end.shares for end in (link.a, link.b)):
            yield f"links.{link.id}", "`share` runs from 1 to `shares`"
        if link.speed_gbps < 1 and link.protocol is not Protocol.SERIAL:
            yield f"links.{link.id}", "a link needs a speed"
    for name, part in plan.catalog.cables.items():
        if part.legs < 1 or not (part.stock or part.made_to_order):
            yield f"catalog.{name}", "a cable needs a leg and a length"
        if isinstance(part, Fiber) and sorted(part.map) != list(range(1, len(part.map) + 1)):
            yield f"catalog.{name}.map", "a map holds each position once"
        if isinstance(part, Fiber) and len(part.taps) != part.splits * part.legs:
            yield f"catalog.{name}.taps", "a splitter has one map for each leg"
    for name, module in plan.catalog.modules.items():
        if min(module.optic.lanes, module.optic.lane_gbps, module.sockets) < 1:
            yield f"catalog.{name}.optic", "a transceiver needs a socket, a lane and a lane rate"
        if not module.optic.reach_m or module.optic.reach_m.keys() != module.optic.budget_db.keys():
            yield f"catalog.{name}.optic", "`reach_m` and `budget_db` must name the same grades"
    for name, each in plan.catalog.parts.items():
        if min(each.pack, each.min_order) < 1:
            yield f"catalog.{name}", "`pack` and `min_order` are 1 or more"
    for name, plate in plan.catalog.plates.items():
        if plate.cassette and not _is_sound(plate.cassette):
            yield f"catalog.{name}.cassette", "`taps` joins each front port to positions of its own at the back"
    for cable in plan.cables:
        a, b = ([end.leg for end in cable.ends_at(side)] for side in ("a", "b"))
        part = plan.catalog.cables[cable.part]
        heads = part.heads if isinstance(part, Fiber) else 1
        whole = (
            1 <= len(set(a)) == len(a) <= heads if isinstance(part, Assembly) or part.splits else sorted(a) == sorted(b)
        )
        if not whole or not b or len(set(b)) < len(b):
            yield f"cables.{cable.id}.ends", "each leg needs one end on either side; a splitter has one head"


def _is_sound(cassette: Cassette) -> bool:
    joined = [position for own in cassette.taps for position in own if position]
    most = cassette.backs * cassette.back.connector.positions
    shaped = 1 <= cassette.backs <= len(cassette.taps) and all(map(any, cassette.taps))
    return shaped and len(set(joined)) == len(joined) and 1 <= min(joined) <= max(joined) <= most

"""Each rack's sheets: elevations and kit, port maps of its switches and panels, and every cable that ends there."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from trayline.model.catalog import Cage
from trayline.model.design import Role
from trayline.model.floorplan import Rack
from trayline.model.plan import Placed, Plan
from trayline.words import count, number, span
from trayline.write.backends.pdf import Page, Pdf
from trayline.write.backends.plot import plot
from trayline.write.drawings.elevation import elevations
from trayline.write.schedule import Job, Landing, Pull, side_words, type_of
from trayline.write.sheets.flow import TICK, Flow

_ELEVATION_WIDTH = 285.0
_MOST_COLUMNS = 18
_MAP_SIZE = 7.0
_Kit = Counter[tuple[str, str]]
_Plugged = dict[tuple[str, str], list[str]]


def rack_sheets(pdf: Pdf, job: Job, racks: Sequence[Rack]) -> dict[str, list[Page]]:
    plan, by_rack = job.plan, defaultdict[str, list[Pull]](list)
    for legs in job.pulls.values():
        for pull in legs:
            for rack in {pull.a.rack, (pull.b or pull.a).rack}:
                by_rack[rack].append(pull)
    plugged: _Plugged = defaultdict(list)
    for cable in plan.cables:
        for end in (each for each in cable.ends if not each.back):
            plugged[end.device, end.cage].append(cable.id)
    kits, plates = _kits(plan), _plates(plan)
    return {rack.name: _rack(pdf, job, rack, kits[rack.name], plates, plugged, by_rack[rack.name]) for rack in racks}


def _kits(plan: Plan) -> dict[str, _Kit]:
    """What to bring to each rack. A cable counts at its a end alone, so that the kits add up to the order."""
    kits: dict[str, _Kit] = defaultdict(Counter)
    for fitted, parts in ((plan.plates, plan.catalog.plates), (plan.modules, plan.catalog.modules)):
        for each in fitted:
            kits[plan.device[each.device].rack][parts[each.part].mpn, parts[each.part].description] += 1
    cables = Counter((plan.device[each.ends[0].device].rack, each.part, each.length_m) for each in plan.cables)
    for (rack, name, length), many in sorted(cables.items()):
        part = plan.catalog.cables[name]
        kits[rack][part.mpn_at(length), f"{type_of(part)}, {plan.drawing.length(length)}"] += many
    return kits


def _plates(plan: Plan) -> dict[str, str]:
    slots: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for plate in plan.plates:
        slots[plate.device][plan.catalog.plates[plate.part].mpn].append(str(plate.slot))
    return {panel: "; ".join(f"slot {', '.join(at)}: {mpn}" for mpn, at in own.items()) for panel, own in slots.items()}


def _rack(
    pdf: Pdf, job: Job, rack: Rack, kit: _Kit, plates: dict[str, str], plugged: _Plugged, cables: Sequence[Pull]
) -> list[Page]:
    plan, flow = job.plan, Flow(pdf, f"Rack {rack.name}" + (f", {rack.room}" if rack.room else ""), "Racks")
    plot(flow.page, elevations(plan, rack), (flow.left, flow.top), (_ELEVATION_WIDTH, flow.top - flow.bottom))
    flow.left += _ELEVATION_WIDTH + 12
    load, devices = plan.loads.get(rack.name), plan.devices_in[rack.name]
    sort = plan.regularity.type_of.get(rack.name)
    flow.heading(
        "Devices"
        + f", type {sort}" * bool(sort)
        + (f": {number(load.watts / 1000, 1)} kW, {load.weight_kg:,.0f} kg" if load else "")
    )
    rows = [
        ("", span(each.u, each.height_u), each.name, plan.catalog.models[each.model].mpn, plates.get(each.name, ""))
        for each in devices
    ]
    flow.table((TICK, "U", "Device", "Model", "Plates"), rows, bold=2)
    if kit:
        flow.heading("Kit: what is fitted here, and the cables that are pulled from here")
        flow.table((TICK, "Qty", "Part", "Description"), [("", str(many), *item) for item, many in kit.items()], bold=1)
    if cables:
        if len(flow.pages) == 1:
            flow.new_page()
        for device in (each for each in devices if each.role not in (Role.SERVER, Role.OTHER)):
            _port_map(flow, plan, device, plugged)
        flow.heading(count(len({pull.cable.id for pull in cables}), "cable"))
        heads = (
            TICK,
            "Cable",
            "U",
            "Device",
            "Port",
            "Module",
            "To rack",
            "U",
            "Device",
            "Port",
            "Type",
            plan.drawing.unit,
            "Way",
        )
        found = sorted((_cable_row(job, pull, rack.name) for pull in cables), key=lambda row: row[0])
        flow.table((*heads, "Initials"), [row for _, row in found], bold=1, divide=6)
    return flow.pages


def _port_map(flow: Flow, plan: Plan, device: Placed, plugged: _Plugged) -> None:
    """The cages as they lie on the device, each with the cables in it. Only faces with a cable are shown."""
    model = plan.catalog.models[device.model]
    for face in dict.fromkeys(cage.face for cage in model.cages if (device.name, cage.name) in plugged):
        columns: dict[float, list[Cage]] = defaultdict(list)
        for cage in model.cages:
            if cage.face is face and (cage.name.isdigit() or (device.name, cage.name) in plugged):
                columns[cage.offset].append(cage)
        ordered = [columns[offset] for offset in sorted(columns)]
        ids = [plugged.get((device.name, cage.name), ()) for column in ordered for cage in column]
        widest = max(flow.fonts.width(text) for each in ids for text in each) * _MAP_SIZE + 6
        most = max(1, min(_MOST_COLUMNS, int((flow.right - flow.left) / widest)))
        across = -(-len(ordered) // -(-len(ordered) // most))
        wide, high = (
            (flow.right - flow.left) / max(across, min(most, 12)),
            (1 + max(map(len, ids))) * (_MAP_SIZE + 0.5) + 3,
        )
        for start in range(0, len(ordered), across):
            part = ordered[start : start + across]
            height = high * max(map(len, part))
            if not start:
                flow.heading(f"{device.name}, U{device.u}, seen from the {device.face(face)}", then=height)
            flow.need(height)
            for x, column in enumerate(part):
                for y, cage in enumerate(column):
                    left, top = flow.left + x * wide, flow.y - y * high
                    flow.page.box(left, top - high, wide, high, 0.4)
                    for nth, text in enumerate((cage.name, *plugged.get((device.name, cage.name), ())), 1):
                        size = min(_MAP_SIZE, (wide - 4) / flow.fonts.width(text, nth == 1))
                        flow.page.text(left + 2, top - nth * (_MAP_SIZE + 0.5), text, size, nth == 1)
            flow.y -= height + 3


def _cable_row(job: Job, pull: Pull, rack: str) -> tuple[tuple[object, ...], tuple[str, ...]]:
    """The row as seen from one rack, after its place in that rack's list."""

    def cells(landing: Landing) -> tuple[str, str, str]:
        return f"{landing.u} {landing.face[0].upper()}", landing.device, landing.port + landing.hint

    near, far, trays = pull.a, pull.b, pull.trays
    if far and near.rack != rack:
        near, far, trays = far, near, trays[::-1]
    way = " > ".join(trays) or ("" if not far else "in rack" if far.rack == rack else "bayed")
    way = ", ".join(filter(None, (*side_words(pull.cable), way)))
    there = (far.rack, *cells(far)) if far else ("", "", "spare leg", "")
    done = "in place" if job.touched is not None and pull.cable.id not in job.touched else ""
    row = (
        "",
        pull.name,
        *cells(near),
        near.module,
        *there,
        pull.type,
        job.plan.drawing.figure(pull.cable.length_m),
        way,
        done,
    )
    return (-near.u, near.device, len(near.cage), near.cage, near.hint, near.port, pull.leg or 0), row

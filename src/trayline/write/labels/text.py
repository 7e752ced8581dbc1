"""What each label says."""

from collections.abc import Iterator
from typing import NamedTuple

from trayline.model.design import Role
from trayline.model.output import END_FIELDS, LabelOrder
from trayline.model.plan import Cable
from trayline.model.standards import Kind
from trayline.write.schedule import Job, Landing, Pull, side_words


class Label(NamedTuple):
    bundle: str
    cable: str
    end: str
    """a or b, with a leg's number; or panel, device or rack."""
    lines: tuple[str, ...]
    barcode: str
    rack: str
    place: tuple[int, int, str]
    """Its order within that rack."""


def labels(job: Job) -> list[Label]:
    """Bundle by bundle, a cable's ends together; then panels, devices and racks. Or all of them by rack."""
    found = [label for _, _, cables in job.bundles for cable in cables for label in _of_cable(job, cable)]
    found += _of_equipment(job)
    if job.plan.labels.order is LabelOrder.RACK:
        order = {rack.name: index for index, rack in enumerate(job.plan.racks)}
        found.sort(key=lambda label: (order[label.rack], label.place))
    return found


def _of_cable(job: Job, cable: Cable) -> Iterator[Label]:
    plan, legs = job.plan, job.pulls[cable.id]
    head, length = legs[0].a, plan.drawing.length(cable.length_m)
    note = "  ".join((*side_words(cable), length, legs[0].type, cable.bundle, *job.stamps))

    def label(name: str, end: str, near: Landing | None, far: list[Landing]) -> Label:
        if plan.labels.lines and near and far:
            lines = _own_lines(job, legs[0], name, near, far, length)
        else:
            there = f"{far[0].address}  {far[0].device}" if len(far) == 1 else ", ".join(each.address for each in far)
            lines = name, f"{near.address}  {near.device}" if near else "spare leg", f"to {there}", note
        at = near or head
        return Label(cable.bundle, cable.id, end, lines, name, at.rack, (-at.u, len(at.cage), at.cage))

    yield label(cable.id, "a", head, [leg.b for leg in legs if leg.b])
    for leg in legs:
        yield label(leg.name, f"b{leg.leg or ''}", leg.b, [head])
    if cable.kind is Kind.TRUNK and len(cable.ends) > 2 and (tail := legs[0].b):
        for a, b in zip(cable.ends_at("a"), cable.ends_at("b"), strict=True):
            near, far = head._replace(port=f"{a.port} back"), tail._replace(port=f"{b.port} back")
            yield label(f"{cable.id}.{a.leg}", f"a{a.leg}", near, [far])
            yield label(f"{cable.id}.{a.leg}", f"b{a.leg}", far, [near])


def _own_lines(job: Job, pull: Pull, name: str, near: Landing, far: list[Landing], length: str) -> tuple[str, ...]:
    fields: dict[str, object] = {"id": name, "near": near.address, "far": ", ".join(each.address for each in far)}
    fields |= {"length": length, "type": pull.type, "bundle": pull.cable.bundle, "fabric": pull.cable.fabric}
    for side, ends in (("near", [near]), ("far", far)):
        values = [(job.plan.rack[e.rack].room or "", e.rack, e.u, e.device, e.port + e.hint) for e in ends]
        for field, each in zip(END_FIELDS, zip(*values, strict=True), strict=True):
            fields[f"{side}_{field}"] = each[0] if len(set(each)) == 1 or field == "u" else "+".join(each)
    marks = "  ".join((*side_words(pull.cable), *job.stamps))
    return *(pattern.format_map(fields) for pattern in job.plan.labels.lines), *[marks] * bool(marks)


def _of_equipment(job: Job) -> Iterator[Label]:
    plan, stamp = job.plan, "  ".join(job.stamps)
    racks = [rack for rack in plan.racks if plan.devices_in[rack.name] and (not job.racks or rack.name in job.racks)]
    for rack in racks:
        for device in plan.devices_in[rack.name]:
            if job.touched is None or device.name in job.touched:
                lines = device.name, f"{rack.name}-{device.u:02}", plan.catalog.models[device.model].mpn, stamp
                kind = "panel" if device.role is Role.PANEL else "device"
                yield Label("", "", kind, lines, device.name, rack.name, (-device.u, 0, ""))
    for rack in racks:
        if plan.change is None or rack.name in plan.change.racks:
            yield Label(
                "", "", "rack", (rack.name, rack.room or "", plan.name, stamp), rack.name, rack.name, (-1000, 0, "")
            )

"""What Trayline reads in a file, for `trayline inspect`."""

import json
import re
from collections import Counter
from pathlib import Path

from trayline.model.errors import InputError, Where
from trayline.read import limits
from trayline.read.catalog.generic import device_type, is_device_type
from trayline.read.design.link_list import by_device, conflicts
from trayline.read.floorplan import DRAWINGS, read_hall
from trayline.read.links import read_wiring
from trayline.read.yaml import load, read_bytes
from trayline.words import count, listing

Inspected = tuple[dict[str, object], list[str]]
"""For a program, and for a person."""


def inspect(path: Path) -> Inspected:
    if path.suffix.casefold() in DRAWINGS:
        return _drawing(path)
    if re.search(rb"^slug:", read_bytes(path, None, limits.TEXT_BYTES), re.M) and is_device_type(
        document := load(path)
    ):
        model, notes = device_type(document)
        ports = Counter(str(cage.form) for cage in model.cages)
        fronts = len(each) if isinstance(each := document.data.get("front-ports"), list) else 0
        found = {
            "kind": "device type",
            "model": model.id,
            "height_u": model.height_u,
            "interfaces": len(model.ports),
            "front_ports": fronts,
        }
        words = listing(
            [*(f"{many} x {form}" for form, many in ports.items()), *[count(fronts, "front port")] * bool(fronts)]
        )
        return found | {"notes": notes}, [
            f"A NetBox device type, {model.id}: {model.height_u}U, {words or 'no ports'}.",
            *notes,
        ]
    try:
        wiring = read_wiring(path)
    except InputError as refusal:
        if "no row is a header" not in str(refusal) or path.suffix.casefold() in (".yaml", ".yml"):
            raise
        try:
            hall, notes = read_hall(path)
        except InputError:
            raise refusal from None
        return {"kind": "rack list", "racks": len(hall.racks), "notes": notes}, [
            f"A list of {count(len(hall.racks), 'rack')}.",
            *notes,
        ]
    notes, speeds = wiring.notes + conflicts(wiring, by_device(wiring)), Counter(edge.gbps for edge in wiring.edges)
    notes += [f"{path}: it does not name its own host; give it to `verify` as HOST=FILE."] * ("" in wiring.devices)
    counts = {"devices": len(wiring.devices), "links": len(wiring.edges), "skipped": len(wiring.skipped)}
    lines = [f"{wiring.format}: {count(len(wiring.devices), 'device')}, {count(len(wiring.edges), 'link')}."]
    lines += [f"  devices: {listing(filter(None, wiring.devices), 8)}"] * bool(wiring.edges)
    lines += [f"  {many:,} at {f'{gbps}G' if gbps else 'no stated speed'}" for gbps, many in speeds.items()]
    return {"kind": "link list", "format": wiring.format, **counts, "notes": notes}, lines + notes


def _drawing(path: Path) -> Inspected:
    from trayline.read.floorplan.dxf import interpreted, mapping
    from trayline.read.floorplan.dxf.figures import read_sheet
    from trayline.read.floorplan.keys import FloorplanKeys

    sheet = read_sheet(path, None)
    layers = mapping.proposed(sheet)
    doubt = mapping.doubt_of_units(sheet, layers.racks, sheet.units, Where(str(path)))
    units = (mapping.likely_units(sheet, layers.racks) if doubt else None) or sheet.units
    drawn = interpreted(sheet, layers, units or "mm", FloorplanKeys.model_construct(background=False))
    notes = [f"{doubt.message} To answer, {doubt.fix}."] if doubt else []
    notes += drawn.notes + ["No layer or block looks like racks. Name theirs under `layers`, or add `rows`."] * (
        not drawn.racks
    )
    points = [each.points[:, :2] for group in sheet.model.walk() for each in group.figures]
    size = [
        round(max(float(e[:, n].max()) for e in points) - min(float(e[:, n].min()) for e in points), 3)
        for n in (0, 1)
        if points
    ]
    proposal = {key: list(names) for key, names in layers if names and getattr(drawn, key)}
    counts = {key: len(getattr(drawn, key)) for key in ("racks", "trays", "rooms", "obstacles")}
    entities = sheet.used_layers
    inserts = Counter(group.block for group in sheet.model.walk())
    lines = [
        f"A DXF in {sheet.units or 'no stated unit'}, {' x '.join(f'{each:,.10g}' for each in size) or 'empty'}.",
        "Layers:",
    ]
    lines += [f"  {name}: {entities[name]:,}" for name in sheet.layers]
    lines += ["Blocks:"] * bool(sheet.blocks) + [f"  {name}: {count(inserts[name], 'insert')}" for name in sheet.blocks]
    lines += [f"With this mapping it has {listing(count(many, key[:-1]) for key, many in counts.items())}:", ""]
    lines += [
        "floorplan:",
        f"  file: {json.dumps(path.name, ensure_ascii=False)}",
        f"  units: {units or 'mm # which is it?'}",
        "  layers:",
    ]
    for key, names in proposal.items():
        typed = [json.dumps(name, ensure_ascii=False) for name in names]
        flat = "{height: 2.8}" if any("have no height" in note for note in notes) else "{}"
        lines.append(
            f"    {key}: "
            + (f"{{{', '.join(f'{each}: {flat}' for each in typed)}}}" if key == "trays" else f"[{', '.join(typed)}]")
        )
    lines += ["  # rack: {height_u: 48, power_kw: 45, weight_kg: 1300, bayed: true} # what a drawing does not show"]
    found = {"kind": "dxf", "units": sheet.units, "size": size, "layers": sheet.layers, "blocks": sheet.blocks}
    return {**found, **counts, "mapping": {"units": units, "layers": proposal}, "notes": notes}, [*lines, "", *notes]

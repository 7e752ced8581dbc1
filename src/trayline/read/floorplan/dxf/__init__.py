"""A hall from a DXF."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError
from shapely import Point, Polygon

from trayline.model.errors import InputError, Problem, Where, stop_on
from trayline.model.floorplan import Origin, Stroke
from trayline.model.output import DXF_UNITS, LAYERS
from trayline.read import limits
from trayline.read.floorplan.drawn import Drawn, DrawnRack, find_rows
from trayline.read.floorplan.dxf import areas, mapping, racks, trays
from trayline.read.floorplan.dxf.figures import Sheet, read_sheet
from trayline.read.floorplan.keys import FloorplanKeys, LayerKeys, RackKeys, TrayKeys, TrayLayerKeys, TrayStyleKeys
from trayline.read.yaml import Document
from trayline.words import count, listing, metres, resolve, suggest

_ASSUMED_HEIGHT_M = 2.8


def read_dxf(path: Path, given: FloorplanKeys, document: Document) -> Drawn:
    sheet = read_sheet(path, document.where("file"))
    layers, units = given.layers or mapping.proposed(sheet), given.units or sheet.units
    known = {*sheet.layers, *sheet.used_layers}
    stop_on(
        Problem(document.where("layers", key), f'{path.name} has no layer "{name}"', suggest(name, sorted(known)))
        for key, names in layers
        for name in names
        if resolve(name, known) not in known
    )
    if doubt := mapping.doubt_of_units(sheet, layers.racks, units, document.where("units")):
        raise InputError(doubt)
    assert units
    drawn = interpreted(sheet, layers, units, given)
    if not given.layers and not sheet.own:
        said = "; ".join(f"{key} from {listing(names)}" for key, names in layers if names and getattr(drawn, key))
        drawn.notes.insert(0, f"{path}: no `layers` are given, so it takes {said or 'nothing'}.")
    return drawn


def interpreted(sheet: Sheet, layers: LayerKeys, units: str, given: FloorplanKeys) -> Drawn:
    drawn, unit = Drawn(), DXF_UNITS[units][1]
    try:
        if sheet.own:
            drawn.origin, drawn.estimated = _turned_back(sheet, unit), bool(sheet.own.get("estimated"))
        _racks(drawn, sheet, layers, units, given)
        _trays(drawn, sheet, layers, unit, given.gap)
    except (ValidationError, KeyError, TypeError, ValueError) as error:
        message = f"something in it cannot be a rack or a tray ({str(error).splitlines()[0][:100]})"
        raise InputError(Problem(Where(sheet.file), message, "check the layers in CAD, or run AUDIT there")) from error
    groups = list(sheet.model.walk())
    wanted = {name.casefold() for name in layers.rooms}
    outlines = [each for group in groups for each in group.figures if each.layer.casefold() in wanted]
    drawn.rooms = areas.rooms(outlines, [each for group in groups for each in group.words], drawn.racks, unit)
    floors = [Polygon(room.outline) for room in drawn.rooms]
    if (
        not given.layers
        and not sheet.own
        and not all(any(e.covers(Point(rack.at).buffer(0.29)) for e in floors) for rack in drawn.racks)
    ):
        drawn.rooms = []
    drawn.obstacles = list(areas.obstacles(sheet.model, {name.casefold() for name in layers.obstacles}, unit))
    if given.background:
        _background(drawn, sheet, layers, unit)
    if sheet.unused and not sheet.own:
        kinds = listing((f"{many:,} {kind}" for kind, many in sheet.unused.most_common()), 8)
        drawn.notes.append(f"{sheet.file}: these are neither lines nor words, and are not used: {kinds}.")
    return drawn


def _turned_back(sheet: Sheet, unit: float) -> Origin:
    """Trayline's own drawing is in the building's coordinates. This puts it back in the floorplan's."""
    assert sheet.own
    x, y = (float(each) for each in sheet.own["at"])
    angle = math.radians(rotation := float(sheet.own["rotation"]))
    turn = np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])
    for group in sheet.model.walk():
        group.axes[:3, :3] = group.axes[:3, :3] @ turn
        for points in (*(each.points for each in group.figures), *(each.at for each in group.words)):
            points[:] = (points - (x / unit, y / unit, 0)) @ turn
    return Origin((x, y), rotation)


def _racks(drawn: Drawn, sheet: Sheet, layers: LayerKeys, units: str, given: FloorplanKeys) -> None:
    found = mapping.on_layers(sheet, layers.racks, units)
    real, words = [each for each in found if each.plausible], [e for group in sheet.model.walk() for e in group.words]
    if len(real) > limits.RACKS:
        raise InputError(
            Problem(Where(sheet.file), f"there are over {limits.RACKS:,} racks", "plan each building apart")
        )
    drawn.racks = racks.named(real, words, DXF_UNITS[units][1], sheet.file, drawn.notes)
    defaults = given.rack or RackKeys()
    find_rows(drawn.racks, defaults.width)
    if all(each.record for each in real):
        for rack, each in zip(drawn.racks, real, strict=True):
            _as_recorded(rack, each)
    if odd := [
        f"{metres(round(e.width, 2))} x {metres(round(e.depth, 2))}" for e in found if not e.plausible and e.width > 0.2
    ]:
        drawn.notes.append(
            f"{sheet.file}: {count(len(odd), 'shape')} on the racks' layers have no rack's size: "
            f"{listing(dict.fromkeys(odd), 4)}."
        )
    if (bare := sum(not each.block for each in real)) and defaults.front is None:
        drawn.notes.append(
            f"{sheet.file}: the front of {count(bare, 'bare rectangle')} is taken to face south or east; "
            "set `front` under `racks`."
        )


def _as_recorded(rack: DrawnRack, found: racks.Footprint) -> None:
    """A rack that a drafter has moved out of its row is no longer in it."""
    record = found.record or {}
    keys: dict[str, Any] = {
        key: [str(e) for e in value] if isinstance(value, list) else str(value)
        for key, value in record.items()
        if value is not None
    }
    rack.beneath = RackKeys.model_validate({key: keys[key] for key in RackKeys.model_fields if key in keys})
    if all(abs(getattr(rack.stated, key) - getattr(rack.beneath, key)) < 0.002 for key in ("width", "depth")):
        rack.stated = rack.stated.model_copy(update={"width": rack.beneath.width, "depth": rack.beneath.depth})
    if re.sub(r"[\W_]|U005C", "", rack.name) == re.sub(r"[\W_]", "", keys["name"]) or not rack.name.isalnum():
        rack.name = keys["name"]
    rack.row, rack.position = (
        (keys.get("row"), int(record["position"])) if rack.row or not record["bayed"] else (None, 0)
    )


def _trays(drawn: Drawn, sheet: Sheet, layers: LayerKeys, unit: float, gap: float) -> None:
    figures = [each for group in sheet.model.walk() for each in group.figures]
    found: list[trays.Centre] = []
    styles: dict[str, TrayLayerKeys] = {}
    for name, keys in layers.trays.items():
        own = [each for each in figures if each.layer.casefold() == name.casefold()]
        if len(own) > 4 * limits.TRAYS:
            raise InputError(Problem(Where(sheet.file), f"layer {name} has too many lines to be trays", "name another"))
        lines, lost = trays.centre_lines(own, unit, keys.drawn_as)
        flat = [
            each
            for each in lines
            if not each.figure.record
            and (keys.height is not None or not each.points[:, 2].any())
            and not np.ptp(each.points[:, 2])
        ]
        for each in flat:
            each.points[:, 2] = _ASSUMED_HEIGHT_M if keys.height is None else keys.height
        if flat and keys.height is None:
            drawn.notes.append(
                f"{sheet.file}: trays on {name} have no height, and are taken to be at {metres(_ASSUMED_HEIGHT_M)}; "
                "give theirs under `layers`."
            )
        if lost:
            drawn.notes.append(
                f"{sheet.file}: {count(lost, 'outline')} on {name} have no two long sides, and are not used."
            )
        found, styles[name.casefold()] = found + lines, keys
    found = trays.without_doubles(found)
    if closed := trays.close_gaps(found, gap):
        drawn.notes.append(
            f"{sheet.file}: {count(closed, 'tray end')} stopped just short of another tray, and now join it."
        )
    names: set[str] = set()
    for nth, each in enumerate(found, 1):
        keys = styles[each.figure.layer.casefold()]
        values: dict[str, Any] = _recorded(each.figure.record or {}) | (
            {"width": round(each.width, 3)} if each.width else {}
        )
        values |= {
            key: getattr(keys, key) for key in keys.model_fields_set & TrayStyleKeys.model_fields.keys() - {"width"}
        }
        values = ({"width": keys.width} if "width" in keys.model_fields_set else {}) | values
        name = values.pop("name", f"T{nth}")
        names.add(name := f"{name}-{nth}" if name in names else name)
        tray = TrayKeys.model_construct(name=name, path=(each.points.round(6) + 0.0).tolist(), **values)
        where = Where(sheet.file, key=f"layer {each.figure.layer}, near handle {each.figure.handle}")
        drawn.trays.append((tray, where, bool((each.figure.record or {}).get("proposed"))))


def _recorded(record: dict[str, Any]) -> dict[str, Any]:
    if not record:
        return {}
    size = {"diameter": record["width"]} if record["conduit"] else {"width": record["width"], "depth": record["depth"]}
    typed = {key: str(value) for key, value in (size | {"max_kg_m": record["max_kg_m"]}).items() if value is not None}
    keys = TrayStyleKeys.model_validate(
        typed | {"carries": record["carries"], "filled": f"{record['filled'] * 100:.10f}%"}
    )
    return {key: getattr(keys, key) for key in keys.model_fields_set} | {
        "name": str(record["name"]),
        "filled": record["filled"],
    }


def _background(drawn: Drawn, sheet: Sheet, layers: LayerKeys, unit: float) -> None:
    """All but the racks and trays, which the plan draws for itself."""
    redrawn, names = (
        {name.casefold() for name in (*layers.racks, *layers.trays)},
        {e.name for e in drawn.racks} | {e.name for e in drawn.rooms},
    )

    def strokes() -> Iterator[Stroke]:
        for group in sheet.model.walk():
            for figure in group.figures:
                yield Stroke(figure.layer, tuple(map(tuple, (figure.points[:, :2] * unit).round(3).tolist())))
            for each in (words for words in group.words if words.text not in names and words.height > 0):
                x, y = (each.at[0, :2] * unit).round(3).tolist()
                yield Stroke(each.layer, ((x, y),), each.text, round(each.height * unit, 4), round(each.rotation, 2))

    found = [
        e for e in strokes() if (e.layer == LAYERS["background"] if sheet.own else e.layer.casefold() not in redrawn)
    ]
    left = limits.BACKGROUND_POINTS
    drawn.background = [each for each in found if (left := left - len(each.points)) >= 0]
    if lost := len(found) - len(drawn.background):
        drawn.notes.append(
            f"{sheet.file}: {count(lost, 'line')} of it are left out of the background, "
            f"which holds {limits.BACKGROUND_POINTS:,} points."
        )

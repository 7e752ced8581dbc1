"""What a drawing's layers and units most likely are."""

import re
import statistics
from collections import Counter

from trayline.model.errors import Problem, Where
from trayline.model.output import DXF_UNITS
from trayline.read.floorplan.dxf.figures import Sheet
from trayline.read.floorplan.dxf.racks import Footprint, footprints
from trayline.read.floorplan.keys import LayerKeys, TrayLayerKeys
from trayline.words import metres

_RACKS = re.compile(r"rack|cab(?!l)|eqpm|equip|schrank|baie", re.I)
_TRAYS = re.compile(r"tray|ladder|basket|contain|runway|trasse|trunking|pathway|conduit", re.I)
_ROOMS = re.compile(r"room|area|wall|hall", re.I)
_OBSTACLES = re.compile(r"(?<![a-z])col(?:s|umns?)?(?![a-z])|pillar|obst|cra[ch]", re.I)
_NOTES = re.compile(r"iden|text|anno|dims|elev|label|tag", re.I)


def proposed(sheet: Sheet) -> LayerKeys:
    """By the names of layers and blocks, and by what Trayline's own drawing says of itself."""
    groups = list(sheet.model.walk())
    figures = [figure for group in groups for figure in group.figures]
    if sheet.own:
        kinds = [
            (each.layer, "trays" if "carries" in each.record else each.record["kind"])
            for each in figures
            if each.record
        ]
        kinds += [(group.layer, "racks") for group in groups if group.record]
        layers = {
            key: list(dict.fromkeys(layer for layer, kind in kinds if kind == key)) for key in LayerKeys.model_fields
        }
    else:
        used = [
            name
            for name in dict.fromkeys([*(e.layer for e in figures), *(g.layer for g in groups[1:])])
            if not _NOTES.search(name)
        ]
        signs = {"trays": _TRAYS, "racks": _RACKS, "obstacles": _OBSTACLES, "rooms": _ROOMS}
        kind_of = {name: next((key for key, sign in signs.items() if sign.search(name)), None) for name in used}
        kind_of |= {
            group.layer: "racks" for group in groups if _RACKS.search(group.block) and not kind_of.get(group.layer)
        }
        layers = {key: [name for name, kind in kind_of.items() if kind == key] for key in signs}
    return LayerKeys().model_copy(update=layers | {"trays": {name: TrayLayerKeys() for name in layers["trays"]}})


def on_layers(sheet: Sheet, layers: list[str], units: str) -> list[Footprint]:
    wanted = {name.casefold() for name in layers}
    return footprints(sheet.model, lambda layer: layer.casefold() in wanted, DXF_UNITS[units][1]) if layers else []


def likely_units(sheet: Sheet, layers: list[str]) -> str | None:
    """Those in which the most racks have a rack's size."""
    fits = Counter({units: sum(each.plausible for each in on_layers(sheet, layers, units)) for units in DXF_UNITS})
    return next((units for units, many in fits.most_common(1) if many), None)


def doubt_of_units(sheet: Sheet, layers: list[str], units: str | None, where: Where) -> Problem | None:
    """The question to put, if the drawing has no unit, or its racks come out an impossible size."""
    found = on_layers(sheet, layers, units) if units else []
    if units and (not found or any(each.plausible for each in found)):
        return None
    likely = likely_units(sheet, layers)
    fix = f"write `floorplan: {{file: ..., units: {likely or 'mm'}}}`"
    fix += (
        f": `units: {likely}` overrides the header, and gives the racks a rack's size"
        if likely
        else ", or m, cm, ft or in"
    )
    if not units:
        return Problem(where, f"{sheet.file} does not say what unit it is drawn in. Which is it?", fix)
    width = metres(round(statistics.median(each.width for each in found), 2 if units != "mm" else 4))
    return Problem(where, f"in {units}, the racks of {sheet.file} would be {width} wide. Is that its unit?", fix)

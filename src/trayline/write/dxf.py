"""layout.dxf: the floor plan at full size in model space, in the building's own coordinates."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

import ezdxf
from ezdxf.document import Drawing
from ezdxf.entities.dxfgfx import DXFGraphic
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new

from trayline.draw.floor import floor_plan
from trayline.draw.shapes import Line, RackSymbol, Run, Shape, Text, Window, extent
from trayline.model.floorplan import Use
from trayline.model.geometry import Point, Point3, heading
from trayline.model.plan import Plan
from trayline.write.schedule import STAMP, Job, title

_UNITS = {"mm": (4, 0.001), "m": (6, 1.0), "in": (1, 0.0254), "ft": (2, 0.3048)}
"""$INSUNITS, and metres to the unit."""
_COLOURS = {
    "obstacles": 8,
    "trays": 94,
    "tray_centers": 8,
    "tray_names": 94,
    "fiber": 140,
    "trunks": 6,
    "copper": 30,
    "bayed": 160,
}
_LEGEND = {"fiber": "fibre cords and AOC", "trunks": "trunks", "copper": "copper", "bayed": "through bayed racks"}
_APPLICATION = "TRAYLINE"
_STYLE = "TRAYLINE"


def files(job: Job) -> dict[str, bytes]:
    plan = job.plan
    shapes = floor_plan(plan)
    shapes += _notes(plan, shapes)
    with _no_clock():
        writer = _Writer(plan)
        for shape in shapes:
            writer.add(shape)
        return {"layout.dxf": writer.finish(extent(shapes))}


def _notes(plan: Plan, shapes: list[Shape]) -> list[Shape]:
    """A title and a legend, under the plan."""
    left, bottom, right, top = extent(shapes)
    size = max(0.15, min(right - left, 4 * (top - bottom)) / 80)
    lines = [f"{STAMP}: the plan has errors"] * bool(plan.errors) + [title(plan)]
    notes: list[Shape] = []
    y = bottom - size
    for text, height in [*((line, 1.6 * size) for line in lines), (f"Drawing units: {plan.drawing.units}", size)]:
        y -= 2 * height
        notes.append(Text("notes", (left, y), text, height, centred=False))
    drawn = {shape.layer for shape in shapes if isinstance(shape, Line | Run)}
    for layer in filter(drawn.__contains__, _LEGEND):
        y -= 2 * size
        words = f"{plan.drawing.layers[layer]}: {_LEGEND[layer]}"
        notes.append(Line(f"legend {layer}", ((left, y), (left + 5 * size, y))))
        notes.append(Text("notes", (left + 6 * size, y), words, size, centred=False))
    return notes


class _Writer:
    def __init__(self, plan: Plan) -> None:
        code, self._unit = _UNITS[plan.drawing.units]
        self._origin, self._layers = plan.origin, plan.drawing.layers
        self._doc: Drawing = new("R2010", units=code)
        self._doc.header["$MEASUREMENT"] = int(plan.drawing.units in ("m", "mm"))
        self._doc.appids.add(_APPLICATION)
        self._doc.styles.add(_STYLE, font="arial.ttf")
        for key, name in self._layers.items():
            if name not in self._doc.layers:
                self._doc.layers.add(name, color=_COLOURS.get(key, 7))
        self._space = self._doc.modelspace()

    def add(self, shape: Shape) -> None:
        if isinstance(shape, RackSymbol):
            self._rack(shape)
        elif isinstance(shape, Text):
            text = self._space.add_text(_literal(shape.text), dxfattribs=self._text_style(shape))
            text.set_placement(self._xy(shape.at), align=_align(shape))
        elif isinstance(shape, Run):
            layer = {"layer": self._layers[shape.layer]}
            run: DXFGraphic = self._space.add_polyline3d(map(self._xyz, shape.points), dxfattribs=layer)
            run.set_xdata(_APPLICATION, [(1000, shape.name.encode()[:250].decode(errors="ignore"))])
        else:
            # A legend's sample has its layer's colour but is a note, so that a cable layer holds cables alone.
            legend, _, key = shape.layer.rpartition(" ")
            style = {"layer": self._layers["notes"], "color": _COLOURS[key]} if legend else {"layer": self._layers[key]}
            self._space.add_lwpolyline(map(self._xy, shape.points), close=shape.closed, dxfattribs=style)

    def finish(self, box: Window) -> bytes:
        xs, ys = zip(*(self._xy((x, y)) for x in box[::2] for y in box[1::2]), strict=True)
        self._space.reset_extents((min(xs), min(ys), 0), (max(xs), max(ys), 0))
        centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        self._doc.set_modelspace_vport(1.1 * max(max(ys) - min(ys), (max(xs) - min(xs)) / 1.4), centre)
        # ezdxf registers some classes in the order of a set; registering them first fixes their order in the file.
        for name in sorted(self._doc.entitydb.dxf_types_in_use()):
            self._doc.classes.add_class(name)
        out = io.StringIO()
        self._doc.write(out)
        return out.getvalue().encode()

    def _rack(self, symbol: RackSymbol) -> None:
        rack = symbol.rack
        name = f"{'BLOCKED' if rack.use is Use.BLOCKED else 'RACK'}-{rack.width * 1000:.0f}X{rack.depth * 1000:.0f}"
        values = {"USE": str(rack.use), "UNITS": str(rack.height_u)}
        if name not in self._doc.blocks:
            block = self._doc.blocks.new(name)
            block.block_record.dxf.units = self._doc.units
            for line in symbol.lines:
                points = [(x / self._unit, y / self._unit) for x, y in line]
                block.add_lwpolyline(points[:-1] if len(line) > 2 else points, close=len(line) > 2)
            for tag in ("NAME", *values):
                style = {"height": 0.15 / self._unit, "style": _STYLE, "flags": int(tag != "NAME")}
                block.add_attdef(tag, (0, 0), dxfattribs=style)
        turn = (rack.front + 90 + self._origin.rotation) % 360
        insert = self._space.add_blockref(
            name, self._xy((rack.x, rack.y)), dxfattribs={"layer": self._layers["racks"], "rotation": turn}
        )
        style = self._text_style(symbol.name)
        insert.add_attrib("NAME", _literal(rack.name), dxfattribs=style).set_placement(
            self._xy(symbol.name.at), align=_align(symbol.name)
        )
        for tag, value in values.items():
            insert.add_attrib(tag, value, self._xy((rack.x, rack.y)), dxfattribs=style | {"flags": 1})

    def _text_style(self, text: Text) -> dict[str, object]:
        turn = (text.rotation + self._origin.rotation) % 360
        return {
            "layer": self._layers[text.layer],
            "height": text.height / self._unit,
            "rotation": turn,
            "style": _STYLE,
        }

    def _xy(self, point: Point) -> Point:
        (cos, sin), (x, y) = heading(self._origin.rotation), point
        east, north = self._origin.at[0] + x * cos - y * sin, self._origin.at[1] + x * sin + y * cos
        return round(east / self._unit, 6), round(north / self._unit, 6)

    def _xyz(self, point: Point3) -> Point3:
        return *self._xy(point[:2]), round(point[2] / self._unit, 6)


def _align(text: Text) -> TextEntityAlignment:
    return TextEntityAlignment.MIDDLE_CENTER if text.centred else TextEntityAlignment.MIDDLE_LEFT


def _literal(text: str) -> str:
    """TEXT reads `%%c`, `%<`, `^J` and `\\U+00C5` as codes. Each is spelt so that it shows as typed."""
    text = re.sub(r"\\(?=[UuMm]\+)", lambda _: "\\U+005C", text).replace("^", "^ ")
    return text.replace("%", "%%%") if "%%" in text or "%<" in text else text


@contextmanager
def _no_clock() -> Iterator[None]:
    """ezdxf otherwise writes the time and a fresh GUID into every file."""
    options = ezdxf.options  # type: ignore[attr-defined]
    before, options.write_fixed_meta_data_for_testing = options.write_fixed_meta_data_for_testing, True
    try:
        yield
    finally:
        options.write_fixed_meta_data_for_testing = before

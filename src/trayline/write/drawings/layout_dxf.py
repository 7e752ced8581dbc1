"""layout.dxf: the hall at full size in model space, in the building's own coordinates; and sheets that look at it."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace

import ezdxf
from ezdxf.document import Drawing
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.layouts.base import BaseLayout
from ezdxf.layouts.layout import Paperspace

from trayline.model.floorplan import Area, Origin, Rack, Tray, Use
from trayline.model.geometry import Point, Point3, heading
from trayline.model.output import APPLICATION, DXF_UNITS, LAYERS, ORIGIN_PROPERTY
from trayline.model.plan import Plan
from trayline.write.drawings.shapes import Dimension, Line, RackSymbol, Run, Shape, Text, Window, extent
from trayline.write.drawings.sheets import DrawingSet, Sheet, drawing_set
from trayline.write.schedule import Job, title

_COLOURS = {"obstacles": 8, "trays": 94, "tray_centers": 8, "tray_names": 94, "grid": 9, "background": 8}
_COLOURS |= {"fiber": 140, "trunks": 6, "copper": 30, "bayed": 160}
_STYLE = "TRAYLINE"


def files(job: Job) -> dict[str, bytes]:
    drawings = drawing_set(job.plan, title(job.plan), job.stamps)
    with _no_clock():
        writer = _DxfWriter(drawings.plan, job.plan.origin)
        for shape in drawings.model:
            writer.add(shape)
        for sheet in drawings.sheets:
            writer.sheet(drawings, sheet)
        return {"layout.dxf": writer.finish(extent(drawings.model), drawings.sheets[0].window)}


class _DxfWriter:
    def __init__(self, plan: Plan, floorplan_origin: Origin) -> None:
        code, self._unit = DXF_UNITS[plan.drawing.units]
        self._origin, self._layers = plan.origin, {key: plan.drawing.layer(key) for key in LAYERS}
        self._doc: Drawing = new("R2010", units=code)
        self._doc.header["$MEASUREMENT"] = int(not plan.drawing.imperial)
        hall = {**asdict(floorplan_origin), "estimated": plan.estimated}
        self._doc.header.custom_vars.append(ORIGIN_PROPERTY, json.dumps(hall))
        self._doc.appids.add(APPLICATION)
        self._doc.styles.add(_STYLE, font="arial.ttf")
        for key, name in self._layers.items():
            if name not in self._doc.layers:
                self._doc.layers.add(name, color=_COLOURS.get(key, 7), plot=key != "viewports")
        self._space = self._doc.modelspace()
        self._heading = heading(plan.origin.rotation)

    def add(self, shape: Shape) -> None:
        if isinstance(shape, RackSymbol):
            self._rack(shape)
        elif isinstance(shape, Dimension):
            self._dimension(shape)
        elif isinstance(shape, Text):
            size, turn = shape.height / self._unit, (shape.rotation + self._origin.rotation) % 360
            self._text(self._space, replace(shape, at=self._xy(shape.at), height=size, rotation=turn))
        elif isinstance(shape, Run):
            style = {"layer": self._layers[shape.layer]}
            run = self._space.add_polyline3d(map(self._xyz, shape.points), dxfattribs=style)
            run.set_xdata(APPLICATION, _extended(shape.of, shape.name, *shape.notes, **self._as_drawn(shape)))
        else:
            self._line(self._space, replace(shape, points=tuple(map(self._xy, shape.points))))

    def sheet(self, drawings: DrawingSet, sheet: Sheet) -> None:
        """Paper space is in millimetres."""
        if sheet is drawings.sheets[0]:
            self._doc.layouts.rename("Layout1", sheet.number)
        paper: Paperspace = (
            self._doc.paperspace(sheet.number) if sheet is drawings.sheets[0] else self._doc.layouts.new(sheet.number)
        )
        paper.page_setup(size=(drawings.paper[0] * 1000, drawings.paper[1] * 1000), margins=(0, 0, 0, 0), units="mm")
        for own in paper.viewports():  # ezdxf puts the paper's own viewport on a layer that it does not define
            own.dxf.layer = self._layers["viewports"]
        (left, bottom, right, top), window = (each * 1000 for each in drawings.view), sheet.window
        centre, size = ((left + right) / 2, (bottom + top) / 2), (right - left, top - bottom)
        x, y = self._xy(((window[0] + window[2]) / 2, (window[1] + window[3]) / 2))
        cos, sin = self._heading
        seen = x * cos + y * sin, y * cos - x * sin  # a twisted view's centre is given along its own axes
        style = {"layer": self._layers["viewports"], "view_twist_angle": -self._origin.rotation % 360}
        paper.add_viewport(centre, size, seen, (window[3] - window[1]) / self._unit, dxfattribs=style)
        for shape in drawings.frame(sheet):
            if isinstance(shape, Text):
                at = shape.at[0] * 1000, shape.at[1] * 1000
                self._text(paper, replace(shape, layer="title", at=at, height=shape.height * 1000))
            elif isinstance(shape, Line):
                points = tuple((round(x * 1000, 3), round(y * 1000, 3)) for x, y in shape.points)
                self._line(paper, replace(shape, points=points))

    def _text(self, space: BaseLayout, text: Text) -> None:
        """It is in the coordinates of that space."""
        style = {"layer": self._layers[text.layer], "style": _STYLE}
        align = TextEntityAlignment.MIDDLE_CENTER if text.centred else TextEntityAlignment.MIDDLE_LEFT
        made = space.add_text(_literal(text.text), height=text.height, rotation=text.rotation, dxfattribs=style)
        made.set_placement(text.at, align=align)

    def _line(self, space: BaseLayout, line: Line) -> None:
        """A legend's sample has its layer's colour but is a note, so that a cable layer holds cables alone."""
        legend, _, key = line.layer.rpartition(" ")
        style = {"layer": self._layers["notes"], "color": _COLOURS[key]} if legend else {"layer": self._layers[key]}
        made = space.add_lwpolyline(line.points, format="xy", close=line.closed, dxfattribs=style)
        if isinstance(line.of, Area):
            made.set_xdata(APPLICATION, _extended(line.of, line.layer))

    def _dimension(self, shape: Dimension) -> None:
        if _STYLE not in self._doc.dimstyles:
            size = shape.height / self._unit
            sizes = {"dimtxt": size, "dimtsz": size / 2, "dimexe": size / 2, "dimexo": 0, "dimgap": size / 2}
            sizes |= {"dimtad": 1, "dimlfac": 1}
            self._doc.dimstyles.add(_STYLE, dxfattribs={"dimtxsty": _STYLE, **sizes})
            for name, value in sizes.items():  # LibreCAD draws dimensions by the header, not by their style
                self._doc.header[f"${name.upper()}"] = value
        ends, style = (self._xy(shape.start), self._xy(shape.end)), {"layer": self._layers[shape.layer]}
        offset = shape.offset / self._unit
        self._space.add_aligned_dim(*ends, offset, text=shape.text, dimstyle=_STYLE, dxfattribs=style).render()

    def finish(self, box: Window, view: Window) -> bytes:
        xs, ys = zip(*(self._xy((x, y)) for x in box[::2] for y in box[1::2]), strict=True)
        self._space.reset_extents((min(xs), min(ys), 0), (max(xs), max(ys), 0))
        xs, ys = zip(*(self._xy((x, y)) for x in view[::2] for y in view[1::2]), strict=True)
        centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        self._doc.set_modelspace_vport(1.1 * max(max(ys) - min(ys), (max(xs) - min(xs)) / 1.4), centre)
        # ezdxf registers some classes in the order of a set; registering them first fixes their order in the file.
        for name in sorted({each.dxftype() for each in self._doc.objects}):
            self._doc.classes.add_class(name)
        out = io.StringIO()
        self._doc.write(out)
        return out.getvalue().encode()

    def _rack(self, symbol: RackSymbol) -> None:
        rack = symbol.rack
        name = f"{'BLOCKED' if rack.use is Use.BLOCKED else 'RACK'}-{rack.width * 1000:.0f}X{rack.depth * 1000:.0f}"
        values = {"NAME": _literal(rack.name), "USE": str(rack.use), "UNITS": str(rack.height_u)}
        if name not in self._doc.blocks:
            block = self._doc.blocks.new(name)
            block.block_record.dxf.units = self._doc.units
            for line in symbol.lines:
                points = [(x / self._unit, y / self._unit) for x, y in line]
                block.add_lwpolyline(points[:-1] if len(line) > 2 else points, close=len(line) > 2)
            for tag in values:
                style = {"height": 0.15 / self._unit, "style": _STYLE, "flags": 1}
                block.add_attdef(tag, (0, 0), dxfattribs=style)
        turn = (rack.front + 90 + self._origin.rotation) % 360
        insert = self._space.add_blockref(
            name, self._xy((rack.x, rack.y)), dxfattribs={"layer": self._layers["racks"], "rotation": turn}
        )
        insert.set_xdata(APPLICATION, _extended(rack, "racks"))
        hidden = {"layer": self._layers["rack_names"], "height": 0.15 / self._unit, "style": _STYLE, "flags": 1}
        for tag, value in values.items():
            insert.add_attrib(tag, value, self._xy((rack.x, rack.y)), dxfattribs=hidden)
        self.add(symbol.name)  # as plain text, since LibreCAD shows no attribute

    def _as_drawn(self, run: Run) -> dict[str, object]:
        """By which the reader tells whether a tray's centre-line has been edited."""
        xs, ys, zs = zip(*run.points, strict=True)
        mean = self._xy((sum(xs) / len(xs), sum(ys) / len(ys)))
        return {"mean": [round(each * self._unit, 4) for each in mean], "top": max(zs)}

    def _xy(self, point: Point) -> Point:
        (cos, sin), (x, y) = self._heading, point
        east, north = self._origin.at[0] + x * cos - y * sin, self._origin.at[1] + x * sin + y * cos
        return round(east / self._unit, 6), round(north / self._unit, 6)

    def _xyz(self, point: Point3) -> Point3:
        return *self._xy(point[:2]), round(point[2] / self._unit, 6)


def _extended(record: Rack | Tray | Area | None, *words: str, **more: object) -> list[tuple[int, str]]:
    """Extended data: some words; then, in braces, the record as JSON in hex, for reading the floorplan back."""
    tags = [(1000, _literal(each.encode()[:200].decode(errors="ignore"))) for each in words]
    if record:
        kept = {key: value for key, value in asdict(record).items() if key not in ("path", "outline", "x", "y")}
        data = json.dumps(kept | more, separators=(",", ":")).encode().hex()
        tags += [(1002, "{"), *((1000, data[at : at + 250]) for at in range(0, len(data), 250)), (1002, "}")]
    return tags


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

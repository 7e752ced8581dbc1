"""A DXF's model space as lines and words, with its blocks written out. Lengths are in the drawing's own unit."""

import io
import json
import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from ezdxf import recover
from ezdxf.document import Drawing
from ezdxf.lldxf.encoding import decode_dxf_unicode
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.path import make_path
from numpy.typing import NDArray

from trayline.model.errors import InputError, Problem, Where
from trayline.model.output import APPLICATION, DXF_UNITS, ORIGIN_PROPERTY
from trayline.read import limits
from trayline.read.yaml import read_bytes

Points = NDArray[np.float64]
_CURVES = ("LINE", "LWPOLYLINE", "POLYLINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "SOLID", "TRACE")
_RECORD = re.compile(rb"\n *0\r?\n[A-Z]|\0\0[A-Z]{3,20}\0")
_UNITS = {code: name for name, (code, _) in DXF_UNITS.items()} | {21: "ft"}


@dataclass(frozen=True)
class Figure:
    layer: str
    points: Points
    closed: bool
    width: float
    handle: str
    record: dict[str, Any] | None = None
    """What Trayline's own drawing says of it."""


@dataclass(frozen=True)
class Words:
    layer: str
    at: Points
    """Its start, and then its middle."""
    text: str
    height: float
    rotation: float


@dataclass
class Group:
    """Model space, or one insert of a block, in the drawing's coordinates."""

    block: str = ""
    layer: str = "0"
    handle: str = ""
    axes: Points = field(default_factory=lambda: np.eye(4))
    attributes: dict[str, str] = field(default_factory=dict)
    record: dict[str, Any] | None = None
    figures: list[Figure] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)
    groups: list["Group"] = field(default_factory=list)

    def walk(self) -> Iterator["Group"]:
        yield self
        for group in self.groups:
            yield from group.walk()


@dataclass(frozen=True)
class Sheet:
    file: str
    units: str | None
    layers: list[str]
    blocks: list[str]
    model: Group
    unused: Counter[str]
    """Entities that are neither lines nor words, by type."""
    own: dict[str, Any] | None
    """Of Trayline's own drawing: its origin."""

    @property
    def used_layers(self) -> Counter[str]:
        """With the number of lines, words and inserts on each."""
        groups = list(self.model.walk())
        found = Counter(group.layer for group in groups[1:])
        found.update(each.layer for group in groups for each in group.figures)
        found.update(each.layer for group in groups for each in group.words)
        return found


def read_sheet(path: Path, named_at: Where | None) -> Sheet:
    raw, where = read_bytes(path, named_at, limits.DXF_BYTES), Where(str(path))
    if re.match(rb"AC\d\.?\d\d", raw) or path.suffix.casefold() == ".dwg":
        fix = "save it as DXF from your CAD program (SAVEAS, or DXFOUT), or convert it with the free ODA File Converter"
        raise InputError(Problem(where, "this is a DWG, a closed format that Trayline cannot read", fix))
    if next(islice(_RECORD.finditer(raw), limits.ENTITIES, None), None):  # before the slow work of loading them
        raise _too_many(where)
    logging.getLogger("ezdxf").setLevel(logging.CRITICAL)
    try:
        if raw.startswith(b"AutoCAD Binary DXF"):
            doc = Drawing.load(binary_tags_loader(raw))
        elif b"EOF" in raw[-200:].upper():
            doc = recover.read(io.BytesIO(_tidy(raw)))[0]
        else:
            raise ValueError("it has no end")
        with np.errstate(all="ignore"):
            reader = _Reader(doc, where)
        own = json.loads(doc.header.custom_vars.get(ORIGIN_PROPERTY, "null"))
        stated = doc.dxfversion > "AC1009" and b"$INSUNITS" in raw
        layers, blocks = ([each.dxf.name for each in table] for table in (doc.layers, doc.block_records))
        named = [name for name in blocks if not name.startswith(("*", "_", "$"))]
        return Sheet(
            str(path), _UNITS.get(doc.units) if stated else None, layers, named, reader.model, reader.unused, own
        )
    except InputError:
        raise
    except Exception as error:  # a damaged drawing raises whatever ezdxf or its geometry meets first
        message = f"this is not a DXF that can be read; it may be cut off or damaged ({str(error)[:100]})"
        raise InputError(Problem(where, message, "open it in CAD, run AUDIT, and save it again as DXF")) from error


def _tidy(raw: bytes) -> bytes:
    """Without what a text editor may have added."""
    return b"\n".join(line.rstrip() for line in raw.removeprefix(b"\xef\xbb\xbf").lstrip(b"\r\n").splitlines())


def _too_many(where: Where) -> InputError:
    message = f"with its vertices and its blocks written out it has over {limits.ENTITIES:,} entities"
    return InputError(Problem(where, message, "save only the layers that are needed, with WBLOCK"))


class _Reader:
    def __init__(self, doc: Drawing, where: Where) -> None:
        self._doc, self._where, self.unused = doc, where, Counter[str]()
        self._sizes: dict[str, int] = {}
        self._blocks: dict[str, tuple[list[Figure], list[Words], list[Any]]] = {}
        if self._size(doc.modelspace(), 0) > limits.ENTITIES:
            raise _too_many(where)
        self.model = self._filled(Group(), self._parts(doc.modelspace()))

    def _size(self, entities: Iterable[Any], depth: int) -> int:
        if depth > limits.BLOCK_DEPTH:
            message = f"its blocks are nested more than {limits.BLOCK_DEPTH} deep, or one holds itself"
            raise InputError(Problem(self._where, message, "explode the outer blocks, and save it again"))
        total = 0
        for entity in entities:
            if entity.dxftype() == "INSERT" and (block := self._doc.blocks.get(entity.dxf.name)) is not None:
                if block.name not in self._sizes:
                    self._sizes[block.name] = self._size(block, depth + 1)
                total += (1 + self._sizes[block.name]) * max(1, entity.dxf.row_count) * max(1, entity.dxf.column_count)
            total += 1 + (len(entity) // 20 if entity.dxftype() in ("LWPOLYLINE", "POLYLINE") else 0)
        return total

    def _parts(self, entities: Iterable[Any]) -> tuple[list[Figure], list[Words], list[Any]]:
        figures, words, inserts = [], [], []
        for entity in entities:
            kind = entity.dxftype()
            if kind == "INSERT" and entity.dxf.name in self._doc.blocks:
                inserts.append(entity)
            elif kind in ("TEXT", "MTEXT"):
                words += _words(entity)
            elif kind in _CURVES and (figure := _figure(entity)):
                figures.append(figure)
            elif kind != "ATTDEF":
                self.unused[kind] += 1
        return figures, words, inserts

    def _filled(self, group: Group, parts: tuple[list[Figure], list[Words], list[Any]]) -> Group:
        """What a block has on layer 0 takes the layer of its insert."""
        axes, scale = group.axes, math.hypot(*group.axes[0, :2])
        turn = math.degrees(math.atan2(axes[0, 1], axes[0, 0]))

        def layer(own: str) -> str:
            return group.layer if own == "0" else own

        def moved(points: Points) -> Points:
            found: Points = points @ axes[:3, :3] + axes[3, :3]
            if not (abs(found) < 1e12).all():
                raise ValueError("a coordinate is infinite, or not a number")
            return found

        group.figures = [
            replace(e, layer=layer(e.layer), points=moved(e.points), width=e.width * scale) for e in parts[0]
        ]
        group.words += [
            Words(layer(e.layer), moved(e.at), e.text, e.height * scale, e.rotation + turn) for e in parts[1]
        ]
        for insert in parts[2]:
            if insert.dxf.name not in self._blocks:
                self._blocks[insert.dxf.name] = self._parts(self._doc.blocks[insert.dxf.name])
            if not insert.dxf.zscale:
                insert.dxf.zscale = 1
            for each in insert.multi_insert() if insert.mcount > 1 else [insert]:
                own = np.array(list(each.matrix44())).reshape(4, 4) @ axes
                attributes = {a.dxf.tag.upper(): _plain(a) for a in each.attribs}
                child = Group(
                    insert.dxf.name, layer(each.dxf.layer), insert.dxf.handle, own, attributes, _record(insert)
                )
                shown = [word for a in each.attribs if not a.is_invisible for word in _words(a)]
                child.words = [
                    Words(layer(e.layer), moved(e.at), e.text, e.height * scale, e.rotation + turn) for e in shown
                ]
                group.groups.append(self._filled(child, self._blocks[insert.dxf.name]))
        return group


def _figure(entity: Any) -> Figure | None:
    kind = entity.dxftype()
    if kind == "POLYLINE" and not (entity.is_2d_polyline or entity.is_3d_polyline):
        return None
    path = make_path(entity)
    corners = np.array([tuple(each) for each in path.control_vertices()])
    if len(corners) < 2 or not np.isfinite(corners).all() or not (size := float(np.ptp(corners, axis=0).max())):
        return None
    points = np.array([tuple(each) for each in path.flattening(size / 400, 2)]) if path.has_curves else corners
    widths = [entity.dxf.const_width, *(each[2] for each in entity.get_points())] if kind == "LWPOLYLINE" else [0.0]
    if kind == "POLYLINE":
        widths = [entity.dxf.default_start_width, *(each.dxf.start_width for each in entity.vertices)]
    closed = len(points) > 3 and math.dist(points[0], points[-1]) <= size * 1e-4
    return Figure(entity.dxf.layer, points, closed, float(max(widths)), entity.dxf.handle, _record(entity))


def _plain(entity: Any) -> str:
    text = decode_dxf_unicode(entity.plain_text())
    return "".join(each for each in " ".join(text.split()) if each.isprintable())[:100]


def _words(entity: Any) -> list[Words]:
    if not (text := _plain(entity)):
        return []
    if entity.dxftype() == "MTEXT":
        height, rotation, at = entity.dxf.char_height, entity.get_rotation(), entity.dxf.insert
        along, up = (entity.dxf.attachment_point - 1) % 3 / 2, 1 - (entity.dxf.attachment_point - 1) // 3 / 2
    else:
        height, rotation, at = entity.dxf.height, entity.dxf.rotation, entity.ocs().to_wcs(entity.get_placement()[1])
        along, up = {1: 0.5, 2: 1.0, 4: 0.5}.get(entity.dxf.halign, 0.0), {2: 0.5, 3: 1.0}.get(entity.dxf.valign, 0.0)
    dx, dy, length = math.cos(math.radians(rotation)), math.sin(math.radians(rotation)), 0.8 * height * len(text)
    x, y = at.x - dy * (0.5 - up) * height, at.y + dx * (0.5 - up) * height
    places = [(x + dx * length * (share - along), y + dy * length * (share - along), 0.0) for share in (0, 0.5)]
    return (
        [Words(entity.dxf.layer, np.array(places), text, height, rotation)] if math.isfinite(height + rotation) else []
    )


def _record(entity: Any) -> dict[str, Any] | None:
    if not entity.has_xdata(APPLICATION):
        return None
    values = [tag.value for tag in entity.get_xdata(APPLICATION)]
    found = json.loads(bytes.fromhex("".join(values[values.index("{", 1) + 1 : -1]))) if "{" in values[1:] else None
    return found | {"kind": values[0]} if isinstance(found, dict) else None

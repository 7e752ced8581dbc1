"""The few primitives that a drawing is made of. `layer` is a key of model.output.LAYERS."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from trayline.model.floorplan import Area, Rack, Tray
from trayline.model.geometry import Point, Point3, heading


def span(text: str) -> float:
    """A width, in text heights, that the text does not exceed in any common sans-serif font."""
    return sum(1.4 if character in "MWmw@%" or not character.isascii() else 0.95 for character in text)


@dataclass(frozen=True)
class Line:
    layer: str
    points: tuple[Point, ...]
    closed: bool = False
    shade: float | None = None
    """The grey that fills it, from 0 (black) to 1."""
    of: Area | Tray | None = None
    """What it is the outline of."""


@dataclass(frozen=True)
class Run:
    """A line at its true heights."""

    layer: str
    points: tuple[Point3, ...]
    name: str
    notes: tuple[str, ...] = ()
    of: Tray | None = None


@dataclass(frozen=True)
class Dimension:
    """From one point to another, on a line that is `offset` to their left."""

    start: Point
    end: Point
    offset: float
    text: str
    height: float
    layer: str = "dimensions"

    @property
    def parts(self) -> "list[Line | Text]":
        length = math.dist(self.start, self.end)
        dx, dy = (self.end[0] - self.start[0]) / length, (self.end[1] - self.start[1]) / length

        def at(along: float, left: float) -> Point:
            return self.start[0] + dx * along - dy * left, self.start[1] + dy * along + dx * left

        tick, past = self.height / 2, self.offset + math.copysign(self.height / 2, self.offset)
        lines = [(at(0, self.offset), at(length, self.offset))]
        for along in (0, length):
            lines += [
                (at(along, 0), at(along, past)),
                (at(along - tick, self.offset - tick), at(along + tick, self.offset + tick)),
            ]
        words = Text(
            self.layer,
            at(length / 2, self.offset + self.height),
            self.text,
            self.height,
            math.degrees(math.atan2(dy, dx)),
        )
        return [*(Line(self.layer, line) for line in lines), words]


@dataclass(frozen=True)
class Text:
    """`at` is halfway up the capitals, at the text's centre or else its start. `height` is that of the capitals."""

    layer: str
    at: Point
    text: str
    height: float
    rotation: float = 0.0
    centred: bool = True


@dataclass(frozen=True)
class RackSymbol:
    """`lines` are drawn about the rack's centre, with its front towards -y."""

    rack: Rack
    lines: tuple[tuple[Point, ...], ...]
    name: Text


Shape = Line | Run | Text | RackSymbol | Dimension
Window = tuple[float, float, float, float]
"""Least x and y, then greatest."""


def box(layer: str, x: float, y: float, width: float, height: float, shade: float | None = None) -> Line:
    return Line(layer, ((x, y), (x + width, y), (x + width, y + height), (x, y + height)), True, shade)


def extent(shapes: Sequence[Shape]) -> Window:
    points: list[Point] = []
    for shape in shapes:
        if isinstance(shape, RackSymbol):
            points += shape.rack.footprint
        elif isinstance(shape, Dimension):
            points += [(box := extent(shape.parts))[:2], box[2:]]
        elif isinstance(shape, Text):
            points += corners(shape)
        else:
            points += [point[:2] for point in shape.points]
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def corners(text: Text) -> list[Point]:
    """Of a box that holds the text."""
    (dx, dy), length = heading(text.rotation), span(text.text) * text.height
    start, half = -length / 2 if text.centred else 0.0, 0.7 * text.height
    offsets = (start, -half), (start + length, -half), (start + length, half), (start, half)
    return [(text.at[0] + dx * along - dy * up, text.at[1] + dy * along + dx * up) for along, up in offsets]

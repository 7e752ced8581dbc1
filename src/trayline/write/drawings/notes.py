"""What stands round the floor plan in model space: grid, dimensions, north arrow, title and legend."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from trayline.model.geometry import Point, heading
from trayline.model.plan import Plan
from trayline.write.drawings.shapes import Dimension, Line, Run, Shape, Text, Window, extent

LEGEND = {"fiber": "fibre cords and AOC", "trunks": "trunks", "copper": "copper", "bayed": "through bayed racks"}
_TEXT_M = 0.15
_MOST_GRID_LINES = 40


def around(plan: Plan, floor: Sequence[Shape], lines: Sequence[str]) -> list[Shape]:
    """`lines` are the title's."""
    box = extent(floor)
    size = max(_TEXT_M, max(box[2] - box[0], box[3] - box[1]) / 160)
    shapes = [*_grid(plan, box, size), *_dimensions(plan)]
    left, bottom, right, top = extent([*floor, *shapes])
    shapes += north_arrow("notes", (right + 5 * size, top - 6 * size), 4 * size, plan.origin.rotation)
    y = bottom - size
    for text, height in [*((line, 1.4 * size) for line in lines), (f"Drawing units: {plan.drawing.units}", size)]:
        y -= 2 * height
        shapes.append(Text("notes", (left, y), text, height, centred=False))
    for layer in layers_in(floor):
        y -= 2 * size
        shapes.append(Line(f"legend {layer}", ((left, y), (left + 5 * size, y))))
        shapes.append(
            Text("notes", (left + 6 * size, y), f"{plan.drawing.layer(layer)}: {LEGEND[layer]}", size, centred=False)
        )
    return shapes


def layers_in(shapes: Sequence[Shape]) -> list[str]:
    drawn = {shape.layer for shape in shapes if isinstance(shape, Line | Run)}
    return [layer for layer in LEGEND if layer in drawn]


def north_arrow(layer: str, at: Point, size: float, rotation: float) -> list[Shape]:
    """North is the building's +y, from which the floorplan is turned by `rotation`."""
    dx, dy = heading(90 - rotation)

    def point(forward: float, left: float) -> Point:
        return at[0] + (dx * forward - dy * left) * size, at[1] + (dy * forward + dx * left) * size

    arrow = point(0.7, 0), point(-0.7, 0.35), point(-0.35, 0), point(-0.7, -0.35)
    return [Line(layer, arrow, closed=True), Text(layer, point(1.05, 0), "N", size / 3)]


def _grid(plan: Plan, box: Window, size: float) -> Iterator[Shape]:
    """Lines at round coordinates of the floorplan, each marked with its own."""
    unit = 0.3048 if plan.drawing.imperial else 1.0
    longest = max(box[2] - box[0], box[3] - box[1])
    steps = (each * 10**power * unit for power in range(10) for each in (1, 2, 5))
    step = next(each for each in steps if each >= max(2.0, longest / _MOST_GRID_LINES, 8 * size))
    for axis in (0, 1):
        for nth in range(math.ceil(box[axis] / step), math.floor(box[axis + 2] / step) + 1):
            at, words = nth * step, plan.drawing.figure(nth * step)
            if axis:
                yield Line("grid", ((box[0], at), (box[2] + size, at)))
                yield Text("grid", (box[2] + 1.5 * size, at), words, size * 0.8, centred=False)
            else:
                yield Line("grid", ((at, box[1]), (at, box[3] + size)))
                yield Text("grid", (at, box[3] + 2 * size), words, size * 0.8)


def _dimensions(plan: Plan) -> Iterator[Shape]:
    """Each room overall; and from wall to row to row, by the centres of the rows' first racks."""

    def between(start: Point, end: Point, offset: float) -> Iterator[Dimension]:
        if (length := math.dist(start, end)) > 6 * _TEXT_M:
            yield Dimension(start, end, offset, plan.drawing.length(length, 2), _TEXT_M)

    for room in plan.rooms or (None,):
        racks = [rack for rack in plan.racks if room is None or rack.room == room.name]
        xs, ys = zip(*(room.outline if room else [corner for rack in racks for corner in rack.footprint]), strict=True)
        clear = 0.0 if room else 2.5
        firsts = [rack for rack in racks if rack.row and not rack.position]
        for axis, edge in ((0, min(ys)), (1, min(xs))):
            along = (xs, ys)[axis]
            stops = {round((rack.x, rack.y)[axis], 3) for rack in firsts if rack.front % 90 == 0}
            chains = [sorted({min(along), max(along), *stops})] * bool(stops) + [[min(along), max(along)]]
            for nth, chain in enumerate(chains):
                points = [(edge, at) if axis else (at, edge) for at in chain]
                for start, end in pairwise(points):
                    yield from between(start, end, (clear + 0.5 + 0.5 * nth) * (1 if axis else -1))

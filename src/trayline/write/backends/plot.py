"""A drawing on a PDF page."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from trayline.model.geometry import Point, heading
from trayline.write.backends.fonts import CAP_HEIGHT
from trayline.write.backends.pdf import Page
from trayline.write.drawings.shapes import Dimension, Line, RackSymbol, Run, Shape, Text, Window, corners, extent

_WEIGHTS = {"rooms": 1.4, "trays": 0.25, "title": 0.6, "dimensions": 0.25}
_STYLES = {
    "background": "0.2 w 0.6 G",
    "grid": "0.2 w 0.75 G",
    "copper": "2.2 w 0.9 0.5 0.1 RG",
    "fiber": "0.9 w 0 0.45 0.7 RG",
    "trunks": "1.4 w 0.55 0 0.55 RG [4 2] 0 d",
    "bayed": "0.9 w 0.1 0.1 0.6 RG [1 1.5] 0 d",
    "read area": "1 w 0.55 0.35 0.1 RG",
    "read tray": "0.9 w 0 0.45 0.8 RG",
    "read rack": "0.6 w 0 0.5 0.2 RG",
    "read front": "2.4 w 0 0.5 0.2 RG",
    "read joint": "1.2 w 0.55 0 0.55 RG",
    "left out": "1.2 w 0.85 0.1 0.1 RG [3 2] 0 d",
}
"""Drawn in this order. Each differs in weight or dashes too, for printers that have only black."""
_SMALLEST_TEXT = 1.5
"""In points. Text that would be smaller is a smudge, and is left to the DXF."""


def plot(page: Page, shapes: Sequence[Shape], corner: Point, room: Point, window: Window | None = None) -> float:
    """Fit a drawing, or a window on it, to the box whose top left is `corner`. Returns the points to a unit."""
    least_x, least_y, most_x, most_y = window or extent(shapes)
    scale = min(room[0] / (most_x - least_x), room[1] / (most_y - least_y))
    left = corner[0] + (room[0] - (most_x - least_x) * scale) / 2

    def on_page(x: float, y: float, *_: float) -> Point:
        return left + (x - least_x) * scale, corner[1] - (most_y - y) * scale

    def seen(points: Sequence[Sequence[float]]) -> bool:
        xs, ys, *_ = zip(*points, strict=True)
        return bool(min(xs) <= most_x and max(xs) >= least_x and min(ys) <= most_y and max(ys) >= least_y)

    def write(text: Text, blank: bool = False) -> None:
        whole = not window or all(least_x <= x <= most_x and least_y <= y <= most_y for x, y in corners(text))
        if whole and (size := text.height * scale / CAP_HEIGHT) >= _SMALLEST_TEXT:
            if blank:
                page.fill([on_page(*each) for each in corners(text)])
            (x, y), (dx, dy) = on_page(*text.at), heading(text.rotation)
            back, down = page.fonts.width(text.text) * size / 2 * text.centred, text.height * scale / 2
            page.ink(0.55 * (text.layer == "original"))
            page.text(x - dx * back + dy * down, y - dy * back - dx * down, text.text, size, rotation=text.rotation)

    page.clip(corner[0] - 1, corner[1] - room[1] - 1, room[0] + 2, room[1] + 2)
    parts = [part for shape in shapes for part in (shape.parts if isinstance(shape, Dimension) else (shape,))]
    styled: dict[str, dict[tuple[Sequence[float], ...], None]] = defaultdict(dict)
    for shape in parts:
        if isinstance(shape, Line | Run) and (layer := shape.layer.removeprefix("legend ")) in _STYLES:
            styled[layer] |= dict.fromkeys(pairwise(shape.points) if isinstance(shape, Run) else [shape.points])
    for layer, style in _STYLES.items():
        if paths := [
            [on_page(*point) for point in path] for path in _merged(styled[layer]) if not window or seen(path)
        ]:
            page.lines(paths, style)
    for shape in parts:
        if isinstance(shape, RackSymbol) and seen(shape.rack.footprint):
            page.lines([[on_page(*shape.rack.at(x, -y)) for x, y in line] for line in shape.lines], "0.4 w")
        elif (
            isinstance(shape, Line)
            and shape.layer.removeprefix("legend ") not in _STYLES
            and (not window or seen(shape.points))
        ):
            page.line(
                [on_page(*point) for point in shape.points], _WEIGHTS.get(shape.layer, 0.4), shape.closed, shape.shade
            )
    for shape in parts:  # words go last, and a rack's name over any tray that crosses it
        if isinstance(shape, Text | RackSymbol):
            is_blanked = isinstance(shape, RackSymbol) or shape.layer == "read name"
            write(shape.name if isinstance(shape, RackSymbol) else shape, is_blanked)
    page.unclip()
    return scale


def _merged(paths: dict[tuple[Sequence[float], ...], None]) -> list[tuple[Sequence[float], ...]]:
    """Steps that overlap along an axis as one, or their dashes would fill each other in."""
    others, lines = [], defaultdict[tuple[int, float], list[list[float]]](list)
    for path in paths:
        axis = next((n for n in (0, 1) if len(path) == 2 and path[0][1 - n] == path[1][1 - n]), None)
        if axis is None:
            others.append(path)
        else:
            lines[axis, path[0][1 - axis]].append(sorted((path[0][axis], path[1][axis])))
    for (axis, across), spans in lines.items():
        joined = [min(spans)]
        for start, end in sorted(spans):
            if start <= joined[-1][1]:
                joined[-1][1] = max(joined[-1][1], end)
            else:
                joined.append([start, end])
        others += [tuple((across, at) if axis else (at, across) for at in span) for span in joined]
    return others

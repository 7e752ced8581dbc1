"""A drawing on a PDF page."""

from trayline.draw.shapes import Line, RackSymbol, Shape, Text, Window, corners, extent
from trayline.model.geometry import Point, heading
from trayline.write.fonts import CAP_HEIGHT, width
from trayline.write.pdf import Page

_WEIGHTS = {"rooms": 1.4, "trays": 0.25, "fiber": 1.0, "trunks": 1.0, "copper": 1.0, "bayed": 0.7}
_SMALLEST_TEXT = 1.5
"""In points. Text that would be smaller is a smudge, and is left to the DXF."""


def plot(page: Page, shapes: list[Shape], corner: Point, room: Point, window: Window | None = None) -> float:
    """Fit a drawing, or a window on it, to the box whose top left is `corner`. Returns the points to a unit."""
    least_x, least_y, most_x, most_y = window or extent(shapes)
    scale = min(room[0] / (most_x - least_x), room[1] / (most_y - least_y))
    left = corner[0] + (room[0] - (most_x - least_x) * scale) / 2

    def on_page(x: float, y: float, *_: float) -> Point:
        return left + (x - least_x) * scale, corner[1] - (most_y - y) * scale

    def write(text: Text) -> None:
        whole = not window or all(least_x <= x <= most_x and least_y <= y <= most_y for x, y in corners(text))
        if whole and (size := text.height * scale / CAP_HEIGHT) >= _SMALLEST_TEXT:
            (x, y), (dx, dy) = on_page(*text.at), heading(text.rotation)
            back, down = width(text.text) * size / 2 * text.centred, text.height * scale / 2
            page.text(x - dx * back + dy * down, y - dy * back - dx * down, text.text, size, rotation=text.rotation)

    page.clip(corner[0] - 1, corner[1] - room[1] - 1, room[0] + 2, room[1] + 2)
    for shape in shapes:
        if isinstance(shape, Text):
            write(shape)
        elif isinstance(shape, RackSymbol):
            for line in shape.lines:
                page.line([on_page(*shape.rack.at(x, -y)) for x, y in line])
        elif shape.layer != "tray_centers":
            closed, shade = (shape.closed, shape.shade) if isinstance(shape, Line) else (False, None)
            page.line([on_page(*point) for point in shape.points], _WEIGHTS.get(shape.layer, 0.4), closed, shade)
    for name in (
        shape.name for shape in shapes if isinstance(shape, RackSymbol)
    ):  # last, over any tray that crosses it
        page.blank([on_page(*corner) for corner in corners(name)])
        write(name)
    page.unclip()
    return scale

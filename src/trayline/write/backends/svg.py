"""A drawing as SVG, in its own units with y turned over."""

from collections.abc import Iterator, Sequence
from html import escape

from trayline.model.floorplan import Tray
from trayline.model.geometry import Point
from trayline.write.backends.fonts import CAP_HEIGHT
from trayline.write.drawings.shapes import Line, RackSymbol, Shape, Text


def elements(shapes: Sequence[Shape], fill_limit: float, corner: Point) -> Iterator[str]:
    """Racks and trays are named, for a script to find. Routes are left to it. `corner` becomes 0,0."""

    def spelt(points: Sequence[Sequence[float]]) -> str:
        return " ".join(f"{point[0] - corner[0]:.3f},{corner[1] - point[1]:.3f}" for point in points)

    for shape in shapes:
        if isinstance(shape, RackSymbol):
            name, outline = escape(shape.rack.name), spelt(shape.rack.footprint)
            yield f'<polygon class="rack {shape.rack.use}" data-rack="{name}" points="{outline}"/>'
            yield f'<polyline class="front" points="{spelt([shape.rack.at(x, -y) for x, y in shape.lines[1]])}"/>'
    for shape in shapes:
        if isinstance(shape, Line) and isinstance(tray := shape.of, Tray):
            share = tray.fill / tray.fill_limit(fill_limit)
            level = 3 if share > 1 else 2 if share > 0.75 else 1 if share > 0.4 else 0
            name, outline = escape(tray.name), spelt(shape.points)
            yield f'<polygon class="tray fill{level}" data-tray="{name}" points="{outline}"/>'
        elif isinstance(shape, Line) and shape.layer != "bayed":
            tag = "polygon" if shape.closed else "polyline"
            yield f'<{tag} class="{shape.layer}" points="{spelt(shape.points)}"/>'
    for shape in shapes:
        if isinstance(text := shape.name if isinstance(shape, RackSymbol) else shape, Text):
            # Browsers set very small fonts badly, so the text is drawn large and scaled down.
            scale = text.height / CAP_HEIGHT / 20
            place = f"translate({spelt([text.at])}) rotate({-text.rotation:g}) scale({scale:.5f})"
            anchor = ' text-anchor="middle"' * text.centred
            yield f'<text transform="{place}" y="7"{anchor}>{escape(text.text)}</text>'

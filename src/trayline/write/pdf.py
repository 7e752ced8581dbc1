"""Pages of text and lines, in points from the bottom left.

ReportLab builds the file and embeds the fonts. A page's operators are written here, because a package has some hundred
thousand pieces of text and the canvas's own calls would take most of the run.
"""

import io
from collections.abc import Callable, Sequence
from functools import cache
from operator import call

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from trayline.model.geometry import Point, heading
from trayline.write.fonts import font, printable

Column = Callable[[str], str]
"""Gives the operators that show one cell of a table and move on to the next."""

POINTS_PER_M = 72 / 0.0254
_ESCAPES = str.maketrans({"\\": "\\\\", "(": "\\(", ")": "\\)"})


class Pdf:
    def __init__(self, size: Point, title: str) -> None:
        self.width, self.height = size
        self._out = io.BytesIO()
        self._canvas = Canvas(self._out, pagesize=size, invariant=True, pageCompression=1)
        self._canvas.setTitle(title)
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setCreator("Trayline")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._document = self._canvas._doc  # type: ignore[attr-defined]
        self._ascii_fonts = [font(bold).getSubsetInternalName(0, self._document) for bold in (False, True)]

    def show(self, text: str, size: float, bold: bool) -> str:
        """The operators that select a font and show text in it."""
        if text.isascii():
            return f"{self._ascii_fonts[bold]} {size:.2f} Tf ({text.translate(_ESCAPES)}) Tj"
        return " ".join(
            f"{font(bold).getSubsetInternalName(subset, self._document)} {size:.2f} Tf <{codes.hex()}> Tj"
            for subset, codes in font(bold).splitString(printable(text), self._document)
        )

    def column(self, width: float, size: float, bold: bool) -> Column:
        return cache(lambda text: f"{self.show(text, size, bold) if text else ''} {width:.2f} 0 Td")

    def finish(self, pages: Sequence["Page"]) -> bytes:
        for number, page in enumerate(pages):
            self._canvas.addLiteral("\n".join(page.operators))
            if page.bookmark:
                self._canvas.bookmarkPage(f"page{number}")
                self._canvas.addOutlineEntry(page.bookmark, f"page{number}")
            if number < len(pages) - 1:
                self._canvas.showPage()
        armoured, rl_config.useA85 = rl_config.useA85, 0  # ASCII85 makes the file larger and is slow
        try:
            self._canvas.save()
        finally:
            rl_config.useA85 = armoured
        return self._out.getvalue()


class Page:
    def __init__(self, pdf: Pdf, heading: str = "", bookmark: str = "") -> None:
        self.heading, self.bookmark = heading, bookmark
        self.operators: list[str] = []
        self._show = pdf.show

    def text(self, x: float, y: float, text: str, size: float, bold: bool = False, rotation: float = 0) -> None:
        """From the left end of its baseline."""
        if not rotation:
            self.operators.append(f"BT {x:.2f} {y:.2f} Td {self._show(text, size, bold)} ET")
            return
        cos, sin = heading(rotation)
        matrix = f"{cos:.4f} {sin:.4f} {-sin:.4f} {cos:.4f} {x:.2f} {y:.2f}"
        self.operators.append(f"BT {matrix} Tm {self._show(text, size, bold)} ET")

    def row(self, x: float, y: float, columns: Sequence[Column], cells: Sequence[str]) -> None:
        self.operators.append(f"BT {x:.2f} {y:.2f} Td {' '.join(map(call, columns, cells))} ET")

    def line(
        self, points: Sequence[Point], weight: float = 0.4, closed: bool = False, shade: float | None = None
    ) -> None:
        paint = "b" if shade is not None else "s" if closed else "S"
        self.operators.append(f"{weight} w {shade or 0} g {_path(points)} {paint} 0 g")

    def blank(self, points: Sequence[Point]) -> None:
        self.operators.append(f"1 g {_path(points)} f 0 g")

    def box(self, x: float, y: float, width: float, height: float, weight: float = 0.5) -> None:
        self.operators.append(f"{weight} w {x:.2f} {y:.2f} {width:.2f} {height:.2f} re S")

    def clip(self, x: float, y: float, width: float, height: float) -> None:
        self.operators.append(f"q {x:.2f} {y:.2f} {width:.2f} {height:.2f} re W n")

    def unclip(self) -> None:
        self.operators.append("Q")

    def band(self, x: float, y: float, width: float, height: float, shade: float) -> None:
        self.operators.append(f"{shade} g {x:.2f} {y:.2f} {width:.2f} {height:.2f} re f 0 g")


def _path(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.2f} {y:.2f} {'l' if index else 'm'}" for index, (x, y) in enumerate(points))

"""Pages of text and lines, in points from the bottom left.

ReportLab builds the file and embeds the fonts. A page's operators are written here, because a package has some hundred
thousand pieces of text and the canvas's own calls would take most of the run.
"""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import call
from typing import Any

from reportlab import rl_config
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from trayline.model.geometry import Point, heading
from trayline.words import listing
from trayline.write.backends.fonts import Fonts, bundled
from trayline.write.schedule import Job

Column = Callable[[str], str]
"""Gives the operators that show one cell of a table and move on to the next."""

POINTS_PER_M = 72 / 0.0254
VOLUME_PAGES = 2500
_ESCAPES = str.maketrans({"\\": "\\\\", "(": "\\(", ")": "\\)"})


def volume_name(stem: str, page: int) -> str:
    """The file that holds a page, which counts from 0."""
    return f"{stem}.pdf" if page < VOLUME_PAGES else f"{stem}-{page // VOLUME_PAGES + 1}.pdf"


class Pdf:
    def __init__(self, job: Job, size: Point, title: str) -> None:
        self.width, self.height = size
        self._title, self.fonts = title, Fonts(_words(job), job.font)
        if odd := self.fonts.missing:
            job.notes.append(
                f"The PDFs cannot set {listing(odd)}; they print as codes, like <U+4E2D>. Name a font that has them "
                "in `drawing: {font: FILE.ttf}`; scripts that join or run from right to left cannot be set."
            )
        self._forms: dict[str, Page] = {}
        self._encoded: list[tuple[TTFont, str]] = []
        """A document numbers its glyphs as it meets them, so each volume is shown these in the same order."""
        self._canvas = self._new_canvas(io.BytesIO())
        self._ascii_fonts = [
            bundled(bold).getSubsetInternalName(0, self._document(self._canvas)) for bold in (False, True)
        ]

    def show(self, text: str, size: float, bold: bool) -> str:
        """The operators that select a font and show text in it."""
        if text.isascii():
            plain = text.translate(_ESCAPES) if "(" in text or ")" in text or "\\" in text else text
            return f"{self._ascii_fonts[bold]} {size:.2f} Tf ({plain}) Tj"
        runs = groupby(self.fonts.printable(text), key=lambda each: self.fonts.others.get(each) or bundled(bold))
        return " ".join(
            f"{name} {size:.2f} Tf <{codes.hex()}> Tj"
            for font, run in runs
            for name, codes in self._encode(font, "".join(run))
        )

    def column(self, width: float, size: float, bold: bool) -> Column:
        move = f" {width:.2f} 0 Td"
        return cache(lambda text: self.show(text, size, bold) + move if text else move)

    def form(self, page: "Page") -> str:
        """A drawing that is stored once, for `Page.place`."""
        self._forms[name := f"form{len(self._forms)}"] = page
        return name

    def finish(self, stem: str, pages: Sequence["Page"]) -> dict[str, bytes]:
        volumes = range(0, len(pages), VOLUME_PAGES)
        return {volume_name(stem, start): self.document(pages[start : start + VOLUME_PAGES]) for start in volumes}

    def _encode(self, font: TTFont, text: str) -> list[tuple[str, bytes]]:
        self._encoded.append((font, text))
        document = self._document(self._canvas)
        return [
            (font.getSubsetInternalName(subset, document), codes) for subset, codes in font.splitString(text, document)
        ]

    @staticmethod
    def _document(canvas: Canvas) -> Any:
        return canvas._doc  # type: ignore[attr-defined]

    def _new_canvas(self, out: io.BytesIO) -> Canvas:
        canvas = Canvas(out, pagesize=(self.width, self.height), invariant=True, pageCompression=1)
        canvas.setTitle(self._title)
        canvas.setAuthor("")
        canvas.setSubject("")
        canvas.setCreator("Trayline")
        canvas.setViewerPreference("PrintScaling", "None")
        for bold in (False, True):
            bundled(bold).getSubsetInternalName(0, self._document(canvas))
        for font, text in dict.fromkeys(self._encoded):
            for subset, _ in font.splitString(text, self._document(canvas)):
                font.getSubsetInternalName(subset, self._document(canvas))
        return canvas

    def document(self, pages: Sequence["Page"]) -> bytes:
        canvas, section = self._new_canvas(out := io.BytesIO()), None
        for name in dict.fromkeys(name for page in pages for name in page.forms):
            canvas.beginForm(name)
            canvas.addLiteral("\n".join(self._forms[name].operators))
            canvas.endForm()
        for number, page in enumerate(pages):
            canvas.addLiteral("\n".join(page.operators))
            canvas._formsinuse += page.forms  # type: ignore[attr-defined]
            if page.section and page.section != section:
                canvas.bookmarkPage(f"section{number}")
                canvas.addOutlineEntry(section := page.section, f"section{number}", closed=True)
            if page.bookmark:
                canvas.bookmarkPage(f"page{number}")
                canvas.addOutlineEntry(page.bookmark, f"page{number}", level=int(bool(page.section)))
            if number < len(pages) - 1:
                canvas.showPage()
        armoured, rl_config.useA85 = rl_config.useA85, 0  # ASCII85 makes the file larger and is slow
        try:
            canvas.save()
        finally:
            rl_config.useA85 = armoured
        return out.getvalue()


def _words(job: Job) -> Iterator[str]:
    """All that a user can have named."""
    plan = job.plan
    yield from (plan.name, plan.issue.revision, plan.issue.date, plan.labels.ids, *plan.labels.lines)
    yield from (*plan.rack, *plan.device, *(each.name for each in plan.trays))
    yield from (each.name for each in (*plan.rooms, *plan.obstacles))
    yield from (text for each in plan.bom for text in (each.mpn, each.description, each.fabric))
    yield from (text for each in plan.catalog.models.values() for text in (each.mpn, *(p.name for p in each.ports)))
    yield from (each.reason for each in plan.waivers)
    yield from (each.text for each in plan.background)
    yield from (task.was for task in (plan.change.tasks if plan.change else ()))


class Page:
    def __init__(self, pdf: Pdf, heading: str = "", bookmark: str = "", section: str = "") -> None:
        self.heading, self.bookmark, self.section, self.fonts = heading, bookmark, section, pdf.fonts
        self.forms: list[str] = []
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

    def lines(self, paths: Sequence[Sequence[Point]], style: str) -> None:
        """`style` is the operators that set a weight, a colour or dashes."""
        self.operators.append(f"q {style} {' '.join(map(_path, paths))} S Q")

    def place(self, form: str, x: float, y: float) -> None:
        self.forms += [form] * (form not in self.forms)
        self.operators.append(f"q 1 0 0 1 {x:.2f} {y:.2f} cm /FormXob.{form} Do Q")

    def bitmap(self, x: float, y: float, side: float, size: int, rows: str) -> None:
        """A square of `size` dots a side. `rows` is in hexadecimal, with 0 bits for black."""
        image = f"BI /W {size} /H {size} /IM true /BPC 1 /F /AHx ID {rows}> EI"
        self.operators.append(f"q {side:.2f} 0 0 {side:.2f} {x:.2f} {y:.2f} cm {image} Q")

    def fill(self, points: Sequence[Point], shade: float = 1.0) -> None:
        self.operators.append(f"{shade} g {_path(points)} f 0 g")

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

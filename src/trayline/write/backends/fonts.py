"""Typefaces: the bundled one, others for scripts that it lacks, how wide text is, and how it breaks into lines."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from trayline.model.errors import InputError, Problem, Where

CAP_HEIGHT = 0.73
"""Of the size."""
_FOLDER = Path(__file__).parents[2] / "data" / "fonts"
_SYSTEM = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
)
_MOST_FONTS = 40


@cache
def bundled(bold: bool) -> TTFont:
    return _loaded(_FOLDER / f"DejaVuSansCondensed{'-Bold' * bold}.ttf")


@cache
def _loaded(path: Path) -> TTFont:
    font = TTFont(f"Trayline-{path.stem}", str(path), asciiReadable=True)
    registerFont(font)
    return font


class Fonts:
    """Text is set from left to right, one glyph to a character, so scripts that need more are spelt as codes."""

    def __init__(self, texts: Iterable[str], named: Path | None = None) -> None:
        self.others: dict[str, TTFont] = {}
        self._widths: list[dict[str, float]] = [
            {chr(code): each / 1000 for code, each in bundled(bold).face.charWidths.items()} for bold in (False, True)
        ]
        odd = {character for text in texts if not text.isascii() for character in text if not character.isascii()}
        wanted = {each for each in odd if not self._has(each) and _is_simple(each)}
        for font in _candidates(named) if wanted else ():
            for character in [each for each in wanted if font.face.charToGlyph.get(ord(each))]:
                self.others[character] = font
                self._widths[0][character] = self._widths[1][character] = font.face.charWidths[ord(character)] / 1000
            if not (wanted := wanted - self.others.keys()):
                break
        self.missing = sorted(each for each in odd if not self._has(each))
        self.width = cache(self._width)

    def printable(self, text: str) -> str:
        """A character that cannot be printed is spelt by its code, so that two names never print alike."""
        return text if text.isascii() else "".join(each if self._has(each) else f"<U+{ord(each):04X}>" for each in text)

    def wrap(self, text: str, room: float, bold: bool = False) -> list[str]:
        """Lines no wider than `room` at size 1: broken at spaces, and within a word only if it is too long alone."""
        lines, rest = [], self.printable(text)
        while len(rest) > 1 and self.width(rest, bold) > room + 1e-6:
            cut, used = 0, 0.0
            while (used := used + self._widths[bold].get(rest[cut], 0.5)) <= room + 1e-6:
                cut += 1
            space = rest.rfind(" ", 1, cut + 1)
            cut = space if space > 0 else max(1, cut)
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip(" ")
        return [*lines, rest]

    def _width(self, text: str, bold: bool = False) -> float:
        """At size 1."""
        try:
            return sum(map(self._widths[bold].__getitem__, self.printable(text)))
        except KeyError:  # a control character, from a plan that was edited
            return sum(self._widths[bold].get(each, 0.5) for each in self.printable(text))

    def _has(self, character: str) -> bool:
        return character in self._widths[0] and character in self._widths[1] and _is_simple(character)


def _is_simple(character: str) -> bool:
    shaped = unicodedata.bidirectional(character) in ("R", "AL") or 0x0900 <= ord(character) < 0x0E00
    return ord(character) <= 0xFFFF and not shaped


def _candidates(named: Path | None) -> Iterator[TTFont]:
    """The font that the design names; then the machine's own, the largest first, since those hold the most scripts."""
    try:
        yield from [_loaded(named)] if named else []
    except Exception as error:  # a damaged font raises whatever its parser meets first
        fix = "name a .ttf or .ttc file with TrueType outlines"
        raise InputError(Problem(Where(str(named)), "this is not a font that a PDF can hold", fix)) from error
    folders = [*map(os.path.expanduser, _SYSTEM), *[f"{os.environ.get('WINDIR')}/Fonts"] * ("WINDIR" in os.environ)]
    found = [path for folder in folders for path in Path(folder).rglob("*.[tT][tT][fFcC]") if path.is_file()]
    for path in sorted(found, key=lambda path: (-path.stat().st_size, path))[:_MOST_FONTS]:
        try:
            yield _loaded(path)
        except Exception:  # PostScript outlines, or a licence that forbids embedding
            continue

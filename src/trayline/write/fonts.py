"""The bundled typeface: how wide text is, and how it breaks into lines."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

CAP_HEIGHT = 0.73
"""Of the size."""
_FOLDER = Path(__file__).parent.parent / "data" / "fonts"


@cache
def font(bold: bool) -> TTFont:
    name = "DejaVuSansCondensed" + "-Bold" * bold
    loaded = TTFont(f"Trayline-{name}", str(_FOLDER / f"{name}.ttf"), asciiReadable=True)
    registerFont(loaded)
    return loaded


@cache
def _widths(bold: bool) -> dict[str, float]:
    return {chr(code): width / 1000 for code, width in font(bold).face.charWidths.items()}


def can_print(character: str) -> bool:
    """Text is set from left to right, one glyph to a character, so scripts that need more are left out."""
    simple = ord(character) <= 0xFFFF and unicodedata.bidirectional(character) not in ("R", "AL")
    return simple and character in _widths(False) and character in _widths(True)


def printable(text: str) -> str:
    """A character that cannot be printed is spelt by its code, so that two names never print alike."""
    if text.isascii():
        return text
    return "".join(character if can_print(character) else f"<U+{ord(character):04X}>" for character in text)


@lru_cache(maxsize=1 << 16)
def width(text: str, bold: bool = False) -> float:
    """At size 1."""
    return sum(map(_widths(bold).__getitem__, printable(text)))


def wrap(text: str, room: float, bold: bool = False) -> list[str]:
    """Lines no wider than `room` at size 1: broken at spaces, and within a word only if it is too long alone."""
    lines, rest = [], printable(text)
    while len(rest) > 1 and width(rest, bold) > room + 1e-6:
        cut, used = 0, 0.0
        while (used := used + _widths(bold)[rest[cut]]) <= room + 1e-6:
            cut += 1
        space = rest.rfind(" ", 1, cut + 1)
        cut = space if space > 0 else max(1, cut)
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip(" ")
    return [*lines, rest]

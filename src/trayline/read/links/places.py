"""Where a row of a sheet puts a device: its rack, and its unit."""

import re
from typing import NamedTuple

from trayline.read import values as v

_NO_UNIT = re.compile(r"0 ?r?u|zero[ -]?u|side|vertical", re.I)
_UNIT = (
    r"(?:r?u ?)?(?P<low>\d{1,3}(?:[.,][05])?)(?: ?r?u|(?P<letter>[lr]))?(?: ?[-\u2013] ?(?:r?u ?)?(?P<high>\d{1,3}))?"
)
_TWO_UNITS = re.compile(r"(?:r?u ?)?([1-9]\d?) ?/ ?(?:r?u ?)?([1-9]\d?)", re.I)
_ALONE = re.compile(_UNIT, re.I)
_AFTER_ITS_RACK = re.compile(
    rf"(?:rack )?(?:(?P<room>[^:]+):)?(?P<rack>[^ :]+?)(?:[ ,:/._-]+(?=r?u)|[:/]){_UNIT}", re.I
)


class Place(NamedTuple):
    u: float
    """Its lowest unit, which may be a half; or 0 if it takes none."""
    height_u: int | None = None
    rack: str = ""
    room: str = ""
    has_a_letter: bool = False
    """It ends in L or R, which may be a half of the unit, or the rack's rear."""


def place_in(text: str) -> Place | None:
    """What a cell such as `40`, `U10-11`, `0U`, `R12 U40` or `h2:014:10` says; None if it is no place.

    Raises Invalid for a number that no unit has.
    """
    if _NO_UNIT.fullmatch(text):
        return Place(0)
    if (pair := _TWO_UNITS.fullmatch(text)) and abs(int(pair[1]) - int(pair[2])) == 1:
        text = f"{pair[1]}-{pair[2]}"
    if not (found := _ALONE.fullmatch(text) or _AFTER_ITS_RACK.fullmatch(text)):
        return None
    low = float(found["low"].replace(",", "."))
    low, high = sorted((low, float(found["high"] or low)))
    if high > 100 or 0 < low < 1:
        raise v.Invalid(f'"{text[:30]}" is not a rack unit', "write its lowest, from 1 to 100, or 0 if it takes none")
    parts = found.groupdict()
    height = int(high - low + 1) if found["high"] and low else None
    return Place(low, height, parts.get("rack") or "", parts.get("room") or "", bool(found["letter"]))

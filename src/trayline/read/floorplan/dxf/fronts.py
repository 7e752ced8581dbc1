"""Which way a drawing's racks face."""

import math

import numpy as np

from trayline.read.floorplan.dxf import vocabulary as says
from trayline.read.floorplan.dxf.footprints import Footprint, located, neighbours, south_or_east
from trayline.read.floorplan.dxf.reading import Reading
from trayline.read.floorplan.dxf.sheet import Group, Words
from trayline.read.floorplan.keys import OneRackKeys
from trayline.words import listing

_WIDEST_M = 0.9
"""A longer side than this is a rack's depth, whatever stands beside it."""


def find_fronts(reading: Reading, racks: list[Footprint], entries: dict[str, OneRackKeys]) -> None:
    """Turns each to its true front, and reports those that nothing settles."""
    given = reading.given
    blocks = {name.casefold(): keys.front for name, keys in given.blocks.items()}
    sideways, bare = [], []
    for rack, near in zip(racks, neighbours(racks), strict=True):
        is_settled = rack.name in entries and entries[rack.name].front is not None
        if rack.record:
            continue
        if rack.insert and (front := blocks.get(rack.block.casefold())) is not None:
            rack.face(_in_drawing(rack.insert, round(front / 90) * 90))
            continue
        if is_turned := _is_sideways(rack, near):
            rack.face(_in_drawing(rack.insert, 0) if rack.insert else south_or_east(rack.front + 90))
        if rack.insert and (mark := _front_mark(rack, rack.insert.words, reading.unit)):
            rack.face(rack.front + (180 if mark < 0 else 0))
        elif rack.insert and is_turned and not is_settled:
            sideways.append(rack)
        elif not rack.insert and not is_settled and not (given.rack and given.rack.front is not None):
            bare.append(rack)
    if sideways:
        reading.assume(
            (each.name for each in sideways),
            f"block {listing(dict.fromkeys(each.block for each in sideways))} is drawn with its depth along x, "
            f"and its +x side is taken as the front of {located(sideways)}.",
            f'Confirm it with `blocks: {{"{sideways[0].block}": {{front: east}}}}`, or turn them round with `west`.',
        )
    if bare:
        reading.assume(
            (each.name for each in bare),
            f"a bare rectangle shows no front, so these are taken to face south or east: {located(bare)}.",
            f'Give each row its own, as in `racks: [{{name: "{bare[0].name.rstrip("0123456789")}*", front: north}}]`.',
        )


def _is_sideways(rack: Footprint, near: list[Footprint]) -> bool:
    """Whether its width and depth are swapped: by its long side if it has one, or else by where its neighbours are."""
    if max(rack.width, rack.depth) > _WIDEST_M + 0.001:
        return rack.width > rack.depth + 0.001
    offsets = [rack.offset_of(other.at) for other in near]
    return sum(abs(side) < 0.2 for _, side in offsets) > sum(abs(forward) < 0.35 for forward, _ in offsets)


def _in_drawing(insert: Group, degrees: float) -> float:
    """A direction within a block, as it is once inserted."""
    x, y = np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))]) @ insert.axes[:2, :2]
    return math.degrees(math.atan2(y, x))


def _front_mark(rack: Footprint, words: list[Words], unit: float) -> float:
    """Positive if the word FRONT or REAR in its block agrees with its front, negative if not, and 0 with neither."""
    for each in words:
        sign = (says.FRONT(each.text) or each.text == "F") - (says.REAR(each.text) or each.text == "R")
        forward = rack.offset_of(each.at[1, :2] * unit)[0]
        if sign and not each.is_attribute and abs(forward) > 0.15:
            return sign * forward
    return 0

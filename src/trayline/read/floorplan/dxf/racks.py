"""Racks in a drawing: blocks, or bare rectangles."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from shapely import LineString, Point, Polygon, STRtree, get_coordinates, get_parts, polygonize, union_all

from trayline.model.errors import Where
from trayline.read.catalog.generic import natural
from trayline.read.floorplan.drawn import DrawnRack
from trayline.read.floorplan.dxf.figures import Figure, Group, Points, Words
from trayline.read.floorplan.keys import RackKeys
from trayline.words import count, listing

_NAME_TAG = re.compile(r"NAME|ID|TAG|LABEL|RACK|CAB|NUM|NO\b|LOC")
_NOT_A_NAME = re.compile(r"\d+(?:\.\d+)? ?(?:r?u|kw|mm|kg)|\d+ ?x ?\d+.*|front|rear|rack", re.I)
_NEAR_M = 1.0


@dataclass
class Footprint:
    """In metres."""

    at: tuple[float, float]
    front: float
    width: float
    depth: float
    layer: str
    handle: str
    block: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    record: dict[str, Any] | None = None

    @property
    def plausible(self) -> bool:
        return bool(self.record) or (
            0.48 <= min(self.width, self.depth) <= 1.0 and 0.59 <= max(self.width, self.depth) <= 1.55
        )

    @property
    def outline(self) -> Polygon:
        dx, dy = math.cos(math.radians(self.front)), math.sin(math.radians(self.front))
        corners = [(a * self.depth / 2, b * self.width / 2) for a, b in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
        return Polygon([(self.at[0] + a * dx - b * dy, self.at[1] + a * dy + b * dx) for a, b in corners])


def footprints(group: Group, wanted: Callable[[str], bool], unit: float) -> list[Footprint]:
    """All on the wanted layers that is shaped like a rack, whatever its size. A block of racks is opened."""
    found = [each for child in group.groups for each in footprints(child, wanted, unit)]
    own = [figure for figure in group.figures if wanted(figure.layer) or (group.block and wanted(group.layer))]
    boxes = list(_rectangles(own, unit))
    racks = _outermost([each for each in (*found, *boxes) if each.plausible])
    if not group.block or not (own or (found and wanted(group.layer))) or (len(racks) > 1 and not group.record):
        return [*racks, *(each for each in (*found, *boxes) if not each.plausible)]
    if racks and racks[0].block and not group.record:
        racks[0].attributes = group.attributes | racks[0].attributes
        return racks
    corners = (
        np.array(racks[0].outline.exterior.coords) / unit
        if racks
        else np.vstack([f.points[:, :2] for g in group.walk() for f in g.figures])
    )
    return list(_of_block(group, corners, unit))


def _of_block(group: Group, corners: Points, unit: float) -> Iterator[Footprint]:
    """Its front is the block's own -y."""
    if not (size := math.hypot(*group.axes[1, :2])):
        return
    back = group.axes[1, :2] / size
    across = np.array([back[1], -back[0]])
    start = corners[0]
    xs, ys = (corners - start) @ across, (corners - start) @ back
    centre = start + across * (xs.min() + xs.max()) / 2 + back * (ys.min() + ys.max()) / 2
    at, front = (float(centre[0] * unit), float(centre[1] * unit)), math.degrees(math.atan2(-back[1], -back[0])) % 360
    sides = float(np.ptp(xs) * unit), float(np.ptp(ys) * unit)
    yield Footprint(at, front, *sides, group.layer, group.handle, group.block, group.attributes, group.record)


def _rectangles(figures: list[Figure], unit: float) -> Iterator[Footprint]:
    """Closed ones, and those that loose lines enclose. One that is not square has its short side as its front."""
    shapes = [(Polygon(each.points[:, :2]), each) for each in figures if each.closed]
    if loose := [each for each in figures if not each.closed]:
        lines = union_all([LineString(each.points[:, :2]) for each in loose], grid_size=0.001 / unit)
        shapes += [(part, loose[0]) for part in get_parts(polygonize(get_parts(lines)))]
    for shape, figure in shapes:
        corners = get_coordinates(shape.simplify(0.003 / unit))[: -1 if shape.is_valid and shape.area else 0]
        if len(corners) == 5:  # simplifying keeps a ring's first point
            corners = corners[1:] if math.isclose(Polygon(corners[1:]).area, shape.area, rel_tol=0.005) else corners
        if len(corners) == 4 and math.isclose(
            math.dist(corners[0], corners[2]), math.dist(corners[1], corners[3]), rel_tol=0.01
        ):
            short, long = sorted(
                (corners[1] - corners[0], corners[2] - corners[1]), key=lambda side: round(math.hypot(*side), 6)
            )
            front = (round(math.degrees(math.atan2(long[1], long[0])), 3) - 225) % 180 + 225
            x, y = np.mean(corners, axis=0) * unit
            yield Footprint(
                (float(x), float(y)),
                front % 360,
                math.hypot(*short) * unit,
                math.hypot(*long) * unit,
                figure.layer,
                figure.handle,
            )


def _outermost(found: list[Footprint]) -> list[Footprint]:
    """Without those that lie within another: rails, or the same rack drawn twice."""
    shapes = [each.outline for each in found]
    tree, order = (
        STRtree(shapes),
        [
            (round(shape.area, 3), bool(each.block), -n)
            for n, (shape, each) in enumerate(zip(shapes, found, strict=True))
        ],
    )
    inner = [shape.buffer(-0.03) for shape in shapes]
    return [
        each
        for n, each in enumerate(found)
        if not any(order[m] > order[n] for m in tree.query(inner[n], predicate="within"))
    ]


def named(found: list[Footprint], words: list[Words], unit: float, file: str, notes: list[str]) -> list[DrawnRack]:
    """In the order of their names. A name is an attribute, or else the words that are in the rack or nearest to it."""
    names = [_attribute(each) for each in found]
    names = [name if names.count(name) == 1 else "" for name in names] if len(set(names)) < len(names) < 3000 else names
    texts = (
        [
            each
            for each in words
            if len(each.text) <= 40 and not _NOT_A_NAME.fullmatch(each.text) and each.text not in set(names)
        ]
        if "" in names
        else []
    )
    spots = [Point(each.at[1, :2] * unit) for each in texts]
    tree, pairs = STRtree(spots), []
    for at, each in enumerate(found):
        for word in (
            tree.query(shape := each.outline, predicate="dwithin", distance=_NEAR_M).tolist() if not names[at] else ()
        ):
            has_digit = any(map(str.isdigit, texts[word].text))
            pairs.append(
                (not has_digit, round(shape.distance(spots[word]), 3), Point(each.at).distance(spots[word]), at, word)
            )
    used: set[str] = set()
    for no_digit, distance, _, at, word in sorted(pairs):
        if not names[at] and texts[word].text not in used and not (no_digit and distance):
            names[at] = texts[word].text
            used.add(names[at])
    taken, invented = set[str](), list[str]()
    for at in sorted(range(len(found)), key=lambda at: (round(found[at].at[1], 1), found[at].at[0])):
        if not names[at] or names[at] in taken:
            stem = _attribute(found[at]) or names[at] or "R"
            names[at] = next(
                name
                for n in range(len(invented) + 1, 10**6)
                if (name := f"{stem}{'-' * (stem != 'R')}{n:03}") not in names
            )
            invented.append(names[at])
        taken.add(names[at])
    if invented:
        notes.append(
            f"{file}: {count(len(invented), 'rack')} with no name of their own are called {listing(invented, 4)}."
        )
    racks = [_rack(name, each, file) for name, each in zip(names, found, strict=True)]
    return racks if all(each.record for each in found) else sorted(racks, key=lambda rack: natural(rack.name))


def _attribute(rack: Footprint) -> str:
    values = [(not _NAME_TAG.search(tag), tag != "NAME", text) for tag, text in rack.attributes.items() if text]
    return min(
        (each for each in values if not _NOT_A_NAME.fullmatch(each[2])), default=(0, 0, ""), key=lambda e: e[:2]
    )[2]


def _rack(name: str, found: Footprint, file: str) -> DrawnRack:
    """A bare rectangle does not show its front, so the floorplan's `rack` may turn it round."""
    front, sizes = round(found.front, 3) % 360, {"width": round(found.width, 3), "depth": round(found.depth, 3)}
    stated = RackKeys().model_copy(update=sizes | ({"front": front} if found.block else {}))
    return DrawnRack(name, found.at, front, stated, Where(file, key=f"layer {found.layer}, handle {found.handle}"))

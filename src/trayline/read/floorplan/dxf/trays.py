"""Trays in a drawing: centre-lines, wide polylines or outlines. Lengths are metres."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from shapely import LineString, MultiLineString, Point, Polygon, STRtree, get_parts, line_merge

from trayline.measure.trays import JOIN_M
from trayline.read.floorplan.dxf.figures import Figure, Points

_NARROWEST_M, _WIDEST_M = 0.045, 1.25
_PARALLEL = 0.03


@dataclass(eq=False)
class Centre:
    points: Points
    width: float | None
    figure: Figure
    from_edges: bool = False


def centre_lines(figures: list[Figure], unit: float, drawn_as: str | None) -> tuple[list[Centre], int]:
    """Of one layer; and how many outlines gave none."""
    drawn = [Centre(each.points * unit, each.width * unit or None, each) for each in figures]
    thin = [each for each in drawn if each.width is None and not each.figure.record and not np.ptp(each.points[:, 2])]
    closed = [each for each in thin if each.figure.closed and _is_strip(Polygon(each.points[:, :2]))]
    strips = set(closed)
    loose = [each for each in thin if each not in strips]
    between, lost = [], 0
    for each in closed if drawn_as != "centers" else ():
        inside = Polygon(each.points[:, :2])
        between += (found := [e for e in _between([each]) if inside.covers(Point(e.points[:, :2].mean(axis=0)))])
        lost += not found
    pairs = list(_between(loose)) if drawn_as != "centers" else []
    length = sum(LineString(each.points[:, :2]).length for each in loose)
    if drawn_as == "edges" or 2 * sum(math.dist(*each.points[:, :2]) for each in pairs) > 0.7 * length:
        outlines, between = {*closed, *loose}, between + pairs
    else:
        outlines = strips if drawn_as != "centers" else set()
    return _merged([each for each in drawn if each not in outlines]) + _merged(between), lost


def _is_strip(shape: Polygon) -> bool:
    return bool(
        shape.is_valid and 2 * shape.area / shape.length < 0.75 * _WIDEST_M and shape.buffer(-_WIDEST_M / 1.3).is_empty
    )


def _between(figures: list[Centre]) -> Iterator[Centre]:
    """Midway between each edge and the nearest that runs beside it."""
    edges = [
        (a, b, each)
        for each in figures
        for a, b in pairwise(np.array(LineString(each.points).simplify(0.001).coords))
        if math.dist(a[:2], b[:2]) > 0.01
    ]
    shapes = [LineString([a[:2], b[:2]]) for a, b, _ in edges]
    tree, found = STRtree(shapes), []
    for first, (start, end, _) in enumerate(edges):
        length = math.dist(start[:2], end[:2])
        along = (end - start)[:2] / length
        across = np.array([-along[1], along[0]])
        for second in (
            n for n in tree.query(shapes[first], predicate="dwithin", distance=_WIDEST_M).tolist() if n > first
        ):
            ends = np.array(edges[second][:2])[:, :2] - start[:2]
            (low, high), offsets = sorted(ends @ along), ends @ across
            width, shared = float(offsets.mean()), (max(0.0, low), min(length, high))
            parallel = abs(offsets[0] - offsets[1]) < _PARALLEL * (high - low)
            caps = (
                max(length, high - low) < 0.9 * abs(width) and shared[1] - shared[0] > 0.95 * length and len(edges) <= 4
            )
            if parallel and not caps and _NARROWEST_M <= abs(width) <= _WIDEST_M and shared[1] - shared[0] > 0.01:
                line = [(*(start[:2] + along * at + across * width / 2), start[2]) for at in shared]
                found.append((round(abs(width), 3), first, second, np.array(line)))
    taken: dict[int, list[LineString]] = {}
    for width, first, second, points in sorted(found, key=lambda each: each[:3]):
        middle = Point(points[:, :2].mean(axis=0))
        nearer = (line for edge in (first, second) for line in taken.get(edge, ()))
        if not any(0.005 < line.project(middle) < line.length - 0.005 for line in nearer):
            for edge in (first, second):
                taken.setdefault(edge, []).append(LineString(points[:, :2]))
            yield Centre(points, round(width * 200) / 200, edges[first][2].figure, True)


def _merged(found: list[Centre]) -> list[Centre]:
    """Lines of one width that meet end to end, with no branch there, are one tray."""
    kept, alike = [], dict[tuple[float | None, float], list[Centre]]()
    for each in found:
        if each.figure.record or np.ptp(each.points[:, 2]):
            kept.append(each)
        else:
            alike.setdefault((each.width, round(each.points[0, 2], 3)), []).append(each)
    for (width, z), own in alike.items():
        for line in get_parts(line_merge(MultiLineString([each.points[:, :2].round(3) for each in own]))):
            points = np.array([(x, y, z) for x, y in line.simplify(0.002).coords])
            kept.append(Centre(points, width, own[0].figure, own[0].from_edges))
    return kept


def without_doubles(found: list[Centre]) -> list[Centre]:
    """Where a tray is drawn both ways, its centre-line stands, with the width of its edges."""
    lines = [each for each in found if not each.from_edges]
    tree, kept = STRtree([LineString(each.points[:, :2]) for each in lines]), []
    for each in found:
        middle = LineString(each.points[:, :2]).interpolate(0.5, normalized=True)
        under = tree.query(middle, predicate="dwithin", distance=0.03).tolist() if each.from_edges else []
        for at in under:
            lines[at].width = lines[at].width or each.width
        kept += [each] * (not under)
    return kept


def close_gaps(found: list[Centre], gap: float) -> int:
    """Carry each loose end on to a tray at its height that it nearly meets. Says how many were."""
    pieces = [(n, a, b) for n, each in enumerate(found) for a, b in pairwise(each.points)]
    tree, more = STRtree([LineString([a[:2], b[:2]]) for _, a, b in pieces]), []
    for n, each in enumerate(found):
        for end, inner in () if each.figure.record else ((0, 1), (-1, -2)):
            tip, reach = each.points[end], gap + each.from_edges * 1.5 * (each.width or 0)
            near = [pieces[at] for at in tree.query(Point(tip[:2]), predicate="dwithin", distance=1.5 * reach + JOIN_M)]
            near = [
                (m, a, b)
                for m, a, b in near
                if m != n and min(a[2], b[2]) - JOIN_M <= tip[2] <= max(a[2], b[2]) + JOIN_M
            ]
            meets = [(LineString([a[:2], b[:2]]), a, b) for _, a, b in near]
            own = LineString([tip[:2], each.points[inner, :2]])
            crossed = (line.intersection(own) for line, _, _ in meets)
            if any(line.distance(Point(tip[:2])) <= 0.002 for line, _, _ in meets) or any(
                not at.is_empty and at.distance(Point(tip[:2])) <= reach for at in crossed
            ):
                continue
            targets = [
                to
                for line, a, b in meets
                if (to := _meeting(tip[:2], each.points[inner, :2], line, a[:2], b[:2], reach)) is not None
            ]
            if targets:
                more.append((each, end, np.append(min(targets, key=lambda to: math.dist(to, tip[:2])), tip[2])))
    for each, end, point in more:
        each.points = np.vstack([each.points, point] if end else [point, each.points])
    return len(more)


def _meeting(tip: Points, inner: Points, line: LineString, a: Points, b: Points, reach: float) -> Points | None:
    """Straight on to another's line, if that is near it; or, if the two are in line, its end."""
    if not (length := math.dist(tip, inner)):
        return None
    ahead, other = (tip - inner) / length, b - a
    turn = ahead[0] * other[1] - ahead[1] * other[0]
    if abs(turn) > 0.3 * math.hypot(*other):
        far = ((a[0] - tip[0]) * other[1] - (a[1] - tip[1]) * other[0]) / turn
        corner: Points = tip + ahead * far
        return corner if 0 < far <= reach and line.distance(Point(corner)) <= reach else None
    nearest = min((a, b), key=lambda end: math.dist(end, tip))
    return nearest if (nearest - tip) @ ahead > 0 and math.dist(nearest, tip) <= reach else None

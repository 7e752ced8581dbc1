"""Where trays join one another, and where racks reach them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shapely import LineString, Point, Polygon, STRtree
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from trayline.model.floorplan import Rack, Tray
from trayline.model.geometry import HALF_MM, Point3, Segment, along, approaches, exceeds, nearest_point, nearest_share

JOIN_M = 0.05
"""Centre-lines that come this close, in plan and in height, are joined."""
DROP_M = 1.0
"""A rack reaches a centre-line that passes this close to its footprint in plan."""


@dataclass(frozen=True)
class Stretch:
    """One straight segment of a tray."""

    tray: Tray
    segment: Segment


class TrayMap:
    """The straight stretches of some trays, searchable by place. Methods refer to a stretch by its index."""

    def __init__(self, trays: Sequence[Tray]) -> None:
        self.stretches = [Stretch(tray, segment) for tray in trays for segment in tray.segments]
        self._shapes = [_in_plan(stretch.segment) for stretch in self.stretches]
        self._tree = STRtree(self._shapes)

    def joins(self) -> Iterator[tuple[int, Point3, int, Point3]]:
        """Each pair of stretches that meet, with the point on either."""
        for first, shape in enumerate(self._shapes):
            for second in self._near(shape, JOIN_M):
                if second > first:
                    for here, there in approaches(self.stretches[first].segment, self.stretches[second].segment):
                        if not exceeds(max(math.dist(here[:2], there[:2]), abs(here[2] - there[2])), JOIN_M):
                            yield first, here, second, there

    def drops(self, rack: Rack) -> list[tuple[int, Point3]]:
        """Each stretch that a rack reaches, with the point where its cables come off: the nearest to its centre."""
        return [(index, self._drop(rack, index)) for index in self._near(Polygon(rack.footprint), DROP_M)]

    def over(self, rack: Rack) -> list[tuple[Tray, float]]:
        """Each stretch other than a riser that crosses a rack's footprint, as its tray and its height there."""
        crossing = sorted(self._tree.query(Polygon(rack.footprint), predicate="crosses"))
        return [(self.stretches[index].tray, self._drop(rack, index)[2]) for index in crossing]

    def nearest(self, rack: Rack) -> tuple[Tray, float, tuple[float, float]]:
        """The tray nearest to a rack's footprint in plan, how far away it is, and where."""
        footprint = Polygon(rack.footprint)
        index = min(range(len(self._shapes)), key=lambda index: footprint.distance(self._shapes[index]))
        spot = nearest_points(self._shapes[index], footprint)[0]
        return self.stretches[index].tray, footprint.distance(spot), (spot.x, spot.y)

    def _near(self, shape: BaseGeometry, distance: float) -> list[int]:
        return sorted(int(index) for index in self._tree.query(shape, predicate="dwithin", distance=distance + HALF_MM))

    def _drop(self, rack: Rack, index: int) -> Point3:
        segment = self.stretches[index].segment
        (x0, y0, _), (x1, y1, _) = segment
        if isinstance(self._shapes[index], Point):
            return nearest_point(segment, (rack.x, rack.y, rack.height))
        return along(segment, nearest_share(((x0, y0, 0), (x1, y1, 0)), (rack.x, rack.y, 0)))


def _in_plan(segment: Segment) -> BaseGeometry:
    start, end = segment[0][:2], segment[1][:2]
    return Point(start) if start == end else LineString([start, end])


def distance_to(rack: Rack, point: Point3) -> float:
    """From a rack's footprint, in plan."""
    return Polygon(rack.footprint).distance(Point(point[:2]))

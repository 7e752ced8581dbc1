"""Bayed racks: those that a cable may join through their open sides, without a tray."""

from collections.abc import Iterable

from trayline.model.floorplan import Rack, Use

BAY_REACH = 3
"""How many racks along a bayed row a cable may pass without a tray."""


class Bays:
    """Which racks a cable may join without a tray."""

    def __init__(self, racks: Iterable[Rack]) -> None:
        self._in_row = {(rack.row, rack.position): rack for rack in racks if rack.row is not None}

    def between(self, a: Rack, b: Rack) -> tuple[Rack, ...]:
        """The racks that such a cable passes, its ends' included; none if it needs a tray."""
        if a.name == b.name:
            return (a,)
        first, last = sorted((a.position, b.position))
        if a.row is None or a.row != b.row or last - first > BAY_REACH:
            return ()
        racks = [self._in_row.get((a.row, position)) for position in range(first, last + 1)]
        open_sided = tuple(rack for rack in racks if rack and rack.bayed and rack.use is not Use.BLOCKED)
        return open_sided if len(open_sided) == len(racks) else ()

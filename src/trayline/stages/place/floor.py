"""The racks as arrays, with the lengths between them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trayline.measure.bays import BAY_REACH
from trayline.model.floorplan import Cargo, Rack, Use

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Distances = Callable[[int, Cargo], NDArray[np.float64]]
"""By tray, from the middle of a rack's face to that of every rack. Infinite where there is no way."""

CUT_OFF_M = 20_000.0


class Floor:
    def __init__(
        self, racks: Sequence[Rack], distances: Distances, fed_from_below: Sequence[bool], barred: bool
    ) -> None:
        """`barred` says that some trays take only one cargo."""
        self.racks, self.index = racks, {rack.name: at for at, rack in enumerate(racks)}
        self._distances, self._barred = distances, barred
        columns = np.array([(r.x, r.y, r.width, r.height, *r.at(1, 0), r.depth) for r in racks]).T
        self.x, self.y = columns[:2] - columns[:2].mean(axis=1, keepdims=True)
        self.width, self.height, self.depth = columns[[2, 3, 6]].astype(np.float32)
        right, first_of = columns[4:6] - columns[:2], {rack.row: at for at, rack in reversed(list(enumerate(racks)))}
        axis = right[:, [first_of[rack.row] if rack.row else at for at, rack in enumerate(racks)]]
        self.along = (axis * (self.x, self.y)).sum(axis=0).astype(np.float32)
        self.facing = np.sign((axis * right).sum(axis=0)).astype(np.float32)
        """1 for a rack whose right is the way that `along` grows in its row, else -1."""
        self.compute = np.array([rack.use is Use.COMPUTE for rack in racks])
        self.below = np.array(fed_from_below, dtype=bool)
        self.bay = self._bays()
        """A number that is within BAY_REACH of another's if a cable may pass between the two without a tray."""
        self.in_bay = np.zeros(self.bay.max() + 1, dtype=np.intp)
        self.in_bay[self.bay] = np.arange(len(racks))
        size = len(racks)
        self._lengths, self._filled = np.empty((size, size), dtype=np.float32), np.zeros(size, dtype=bool)
        self._rough, self._roughed = np.empty_like(self._lengths), np.zeros(size, dtype=bool)
        self._no_copper = np.zeros((size, size) if barred else (1, 1), dtype=bool)

    def by_tray(self, near: Ints, far: Ints) -> Floats:
        """The two broadcast. Trees are grown only from `near`, so it should hold the fewer racks."""
        for rack in dict.fromkeys(near[~self._filled[near]].tolist()):
            found = fiber = self._distances(rack, Cargo.FIBER)
            if self._barred:
                copper = self._distances(rack, Cargo.COPPER)
                found, self._no_copper[rack] = np.where(np.isinf(fiber), copper, fiber), copper > fiber + 0.05
            apart = abs(self.x - self.x[rack]) + abs(self.y - self.y[rack])
            self._lengths[rack], self._filled[rack] = np.where(np.isinf(found), CUT_OFF_M + apart, found), True
        return self._lengths[near, far]

    def no_copper(self, near: Ints, far: Ints) -> Flags | bool:
        """After `by_tray`: where copper cannot take the way that it measured."""
        return self._no_copper[near, far] if self._barred else False

    def from_racks(self, racks: Sequence[int]) -> Floats:
        """For each of these, roughly how long a cable to every rack is."""
        if new := [rack for rack in racks if not self._roughed[rack]]:
            near, far = np.array(new, dtype=np.intp)[:, None], np.arange(len(self.racks))
            beside = abs(self.x[near] - self.x) + abs(self.y[near] - self.y) + self.height[near] / 2
            bayed = abs(self.bay[near] - self.bay) <= BAY_REACH
            self._rough[new], self._roughed[new] = np.where(bayed, beside, self.by_tray(near, far)), True
        return self._rough[np.array(racks, dtype=np.intp)]

    def _bays(self) -> Ints:
        numbers, number = np.zeros(len(self.racks), dtype=np.intp), 0
        last: Rack | None = None
        for at in sorted(range(len(self.racks)), key=lambda at: (self.racks[at].row or "", self.racks[at].position)):
            rack = self.racks[at]
            open_sided = rack.bayed and rack.row is not None and rack.use is not Use.BLOCKED
            follows = open_sided and last and (last.row, last.position + 1) == (rack.row, rack.position)
            number += 1 if follows else BAY_REACH + 1
            numbers[at], last = number, rack if open_sided else None
        return numbers

"""The racks as arrays, with the lengths between them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trayline.measure.racks.bays import BAY_REACH, Bays
from trayline.measure.racks.constraints import capacity
from trayline.model.floorplan import Cargo, Rack, Use
from trayline.model.netlist import Netlist

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Distances = Callable[[int, Cargo], NDArray[np.float64]]
"""For the routes from one rack to each: the length between their middles, which is infinite where there is no way; and
how far right of its rack's midline the near drop lies, and the far one.
"""

CUT_OFF_M = 20_000.0
_LEAST_TRIED, _TRIED_FOR_A_DEVICE = 400, 3
_LENGTHS_KEPT = 50_000_000
"""The most lengths between racks that are cached, at eight bytes each."""


class _Row(NamedTuple):
    """From one rack to each of the others."""

    by_tray: Floats
    drops: Floats
    no_copper: NDArray[np.int8] | None
    """1 where copper has only a longer route, and 2 where it has none."""
    bayed: Ints
    """The racks that it reaches with no tray."""
    beside: Floats
    """The length to each of those."""


def racks_worth_trying(racks: Sequence[Rack], netlist: Netlist, hub: str | None) -> list[Rack]:
    """All the racks, unless there are far more than the devices could fill.

    Then they are the first of each kind in each room, and those round the racks that the design names.
    """
    most = max(_LEAST_TRIED, _TRIED_FOR_A_DEVICE * len(netlist.devices))
    named = {device.rack for device in netlist.devices} | {name for group in netlist.groups for name in group.racks}
    named |= {name for device in netlist.others for name in device.tier_position.racks}
    named |= {hub, *(name for net in netlist.nets if net.request.via for name in net.via)}
    wanted, seen = np.zeros(len(racks), dtype=bool), Counter[object]()
    for at, rack in enumerate(racks):
        seen[kind := (rack.room, rack.use, rack.future, rack.height_u, rack.reserved_u, capacity(rack))] += 1
        if seen[kind] <= most:
            wanted[at] = True
        if rack.name in named:
            wanted[max(0, at - most // 2) : at + most // 2] = True
    return list(compress(racks, wanted))


class Floor:
    def __init__(
        self, racks: Sequence[Rack], distances: Distances, fed_from_below: Sequence[bool], barred: bool
    ) -> None:
        """`barred` says that some trays take only one cargo."""
        self.racks, self.index = racks, {rack.name: at for at, rack in enumerate(racks)}
        self._distances, self._barred = distances, barred
        centres = np.array([racks[0].offset_of((rack.x, rack.y)) for rack in racks]).T.round(4)
        self.x, self.y = centres - centres.mean(axis=1, keepdims=True)
        """Square to the first rack, so that moving or turning the hall changes nothing."""
        self.width, self.height, self.depth = np.array([(r.width, r.height, r.depth) for r in racks], np.float32).T
        first_of = {rack.row: rack for rack in reversed(racks)}
        firsts = [first_of[rack.row] if rack.row else rack for rack in racks]
        along = [first.offset_of((rack.x, rack.y))[0] for rack, first in zip(racks, firsts, strict=True)]
        self.along = np.array(along).round(4).astype(np.float32)
        turns = np.radians([rack.front - first.front for rack, first in zip(racks, firsts, strict=True)])
        self.facing = np.sign(np.cos(turns)).astype(np.float32)
        """1 for a rack whose right is the way that `along` grows in its row, else -1."""
        self.compute = np.array([rack.use is Use.COMPUTE for rack in racks])
        self.is_phased = any(rack.future for rack in racks)
        """Some racks are for future devices alone, so those cannot change places with the rest."""
        self.below = np.array(fed_from_below, dtype=bool)
        numbers = Bays(racks).number
        self.bay = np.array([numbers[rack.name] for rack in racks], dtype=np.intp)
        """A number that is within BAY_REACH of another's if a cable may pass between the two without a tray."""
        self.in_bay = np.zeros(self.bay.max() + 1, dtype=np.intp)
        self.in_bay[self.bay] = np.arange(len(racks))
        self._row = lru_cache(maxsize=_LENGTHS_KEPT // len(racks))(self._lengths_from)

    def _lengths_from(self, rack: int) -> _Row:
        found = fiber = self._distances(rack, Cargo.FIBER)
        no_copper = None
        if self._barred:
            copper = self._distances(rack, Cargo.COPPER)
            found = np.where(np.isinf(fiber[0]), copper, fiber)
            no_copper = (copper[0] > fiber[0] + 0.05) * (np.isinf(copper[0]).astype(np.int8) + 1)
        apart = abs(self.x - self.x[rack]) + abs(self.y - self.y[rack])
        by_tray = np.where(np.isinf(found[0]), CUT_OFF_M + apart, found[0]).astype(np.float32)
        bayed = np.flatnonzero(abs(self.bay[rack] - self.bay) <= BAY_REACH)
        return _Row(by_tray, found[1:].astype(np.float16), no_copper, bayed, apart[bayed] + self.height[rack] / 2)

    def by_tray(self, near: Ints, far: Ints) -> tuple[Floats, Floats, Ints]:
        """The tray lengths between racks, the near and far drops' offsets, and where copper cannot take that route.

        `near` and `far` are equally long; or they are a row and a column, for each to each.
        """
        shape = np.broadcast_shapes(near.shape, far.shape)
        lengths, no_copper = np.empty(shape, dtype=np.float32), np.zeros(shape, dtype=np.intp)
        drops = np.empty((2, *shape), dtype=np.float32)
        parts: list[tuple[int, Any, Ints]]
        if near.ndim == 2:
            parts = [(rack, (slice(None), nth), far[:, 0]) for nth, rack in enumerate(near[0].tolist())]
        else:
            order = np.argsort(near, kind="stable")
            starts = np.flatnonzero(np.diff(near[order], prepend=-1)).tolist()
            alike = (order[start:stop] for start, stop in pairwise([*starts, len(order)]))
            parts = [(near.item(at.item(0)), at, far[at]) for at in alike]
        for rack, at, others in parts:
            row = self._row(rack)
            lengths[at], drops[0][at], drops[1][at] = row.by_tray[others], row.drops[0][others], row.drops[1][others]
            if row.no_copper is not None:
                no_copper[at] = row.no_copper[others]
        return lengths, drops, no_copper

    def from_rack(self, rack: int) -> Floats:
        """Roughly how long a cable from a rack to every other is."""
        row = self._row(rack)
        found = row.by_tray.copy()
        found[row.bayed] = row.beside
        return found

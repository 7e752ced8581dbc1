"""The price of a placement without routing it: the plan's own length model, on arrays.

It leaves out detours, splitters' breakouts and part-filled trunks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from trayline.measure.lengths import MANAGERS, unit_height
from trayline.measure.racks.bays import BAY_REACH
from trayline.model.design import Design, Device
from trayline.model.floorplan import Face
from trayline.model.prices import LinkPrices, PriceByLength, Rate
from trayline.stages.place.cross_connects import CrossConnects
from trayline.stages.place.floor import Flags, Floats, Floor, Ints

_UNPRICED, _UNSERVED = 10, 100
"""In a move, a group with no price or no medium weighs so many times the dearest price. Layouts rank by `Total`."""
IN_ONE_RACK = 0
"""The first of a PriceByLength's five sets of rates. A group takes the last that any of its links needs."""
_PATCHED = 4
_FORWARD = {Face.FRONT: 1, Face.REAR: -1}
_FINE_M, _FINE_STEP_M, _COARSE_STEP_M = 60.0, 0.01, 0.5


class Total(NamedTuple):
    """What a layout's links come to. Least is best, and the fields count in this order."""

    unserved: int
    unpriced: int
    cost: float


@dataclass
class Layout:
    """By device: the index of its rack, and its lowest unit."""

    rack: Ints
    unit: Ints

    def places(self, devices: Ints | slice = slice(None)) -> bytes:
        """A key that is equal for layouts in which these devices stand alike."""
        return self.rack[devices].tobytes() + self.unit[devices].tobytes()


@dataclass(frozen=True)
class Ends:
    """One end of each of some links."""

    device: Ints
    forward: Floats
    """1 at the rack's front, -1 at its rear."""
    right: Floats
    """Of the rack's midline, as seen from its front."""
    z: Floats
    """Above the bottom of the device."""
    arm: Floats
    held: Floats
    """The manager that its side of a redundant fabric keeps to, or 0. Such a cable passes through no third rack."""
    via: Ints
    """Its way to its cross-connects, as `CrossConnects` numbers them."""

    @cached_property
    def side(self) -> Floats:
        """Its manager on the way to a tray: 1 on the right, -1 on the left."""
        nearer = np.where(self.right == 0, self.forward, np.sign(self.right))
        return np.where(self.held == 0, nearer, self.held)

    def __getitem__(self, at: Ints | tuple[Ints, None]) -> "Ends":
        return Ends(*(getattr(self, column.name)[at] for column in fields(self)))


@dataclass(frozen=True)
class LinkGroups:
    links: Ints
    a: Ends
    b: Ends
    starts: Ints
    sizes: Ints

    def racks(self, layout: Layout) -> tuple[Ints, Ints]:
        return layout.rack[self.a.device], layout.rack[self.b.device]


class Estimate:
    def __init__(self, floor: Floor, devices: Sequence[Device], design: Design, groups: LinkPrices) -> None:
        self.floor, models = floor, design.catalog.models
        self._cross_connects = CrossConnects(floor, design.cross_connect, groups)
        index = {device.name: at for at, device in enumerate(devices)}
        spots = {
            model: {
                cage.name: (_FORWARD[cage.face], _FORWARD[cage.face] * cage.offset, cage.height)
                for cage in models[model].cages
            }
            for model in {device.model for device in devices}
        }
        cages = [spots[device.model] for device in devices]
        nets = [net for group in groups for net in group.nets]
        terminals = [net.a for net in nets] + [net.b for net in nets]
        held = np.array([MANAGERS.get(net.side, 0) for net in nets] * 2, dtype=np.float32)
        owners = [index[end.device] for end in terminals]
        columns = np.array([cages[at][end.cage] for at, end in zip(owners, terminals, strict=True)], dtype=np.float32)
        arms = np.array([device.arm_m for device in devices], dtype=np.float32)
        forward, right, z = columns.reshape(-1, 3).T
        devices_at = np.array(owners, dtype=np.intp)
        self.ends = Ends(devices_at, forward, right, z, arms[devices_at], held, self._cross_connects.ends)
        """Every link's a end, and then every b end."""
        self.links = len(terminals) // 2
        sizes = [len(group.nets) for group in groups]
        self.group = np.repeat(np.arange(len(groups)), sizes)
        tables = {table: at for at, table in enumerate(dict.fromkeys(group.prices for group in groups))}
        self._table = np.array([tables[group.prices] for group in groups], dtype=np.intp)[self.group]
        self.structured: Flags = np.array([table.structured for table in tables], dtype=bool)[self._table]
        self._tabulate(list(tables))

    def _tabulate(self, tables: list[PriceByLength]) -> None:
        longest = min(12_000, max((rate.laid_m for length in tables for rate in length.apart[-1:]), default=0))
        coarse = np.arange(_FINE_M, max(_FINE_M, longest) + 2 * _COARSE_STEP_M, _COARSE_STEP_M)
        lengths = np.concatenate([np.arange(round(_FINE_M / _FINE_STEP_M)) * _FINE_STEP_M, coarse])
        rated = []
        sets = ((e.within_a_rack, e.apart, e.copper_goes_round, e.without_copper, e.patched) for e in tables)
        for rates in chain.from_iterable(sets):
            rows = [*rates, Rate(np.inf, None, 0, 0, 0)]
            table = np.array([(np.nan if rate.price is None else rate.price, *rate[2:]) for rate in rows])
            rated.append(table[np.searchsorted([rate.laid_m for rate in rows], lengths - 1e-6)])
        self._steps = len(lengths)
        columns = np.concatenate(rated or [np.zeros((1, 4))]).T.astype(np.float32, order="C")
        self._quoted, self.cords, self.a_watts, self.b_watts = columns
        dearest = float(self._quoted[np.isfinite(self._quoted)].max(initial=0)) or 1.0
        self.unpriced, self.unserved = _UNPRICED * dearest, _UNSERVED * dearest
        self.price = np.nan_to_num(self._quoted, nan=self.unserved, posinf=self.unpriced)

    def across(self, near: Ends, racks: Ints, far: Ends, far_racks: Ints) -> tuple[Floats, Flags, Ints]:
        """For links from some racks: all but the vertical length; whether bayed; and which rates apply."""
        floor = self.floor
        bayed = abs(floor.bay[racks] - floor.bay[far_racks]) <= np.where(near.held, 1, BAY_REACH)
        by_tray, drops, no_copper = floor.by_tray(racks, far_racks)
        by_tray -= 2 * (np.maximum(drops[0] * near.side, 0) + np.maximum(drops[1] * far.side, 0))  # towards the drops
        rates = np.where(racks == far_racks, IN_ONE_RACK, 1 + ~bayed * no_copper)
        if self._cross_connects.are_used:
            patched, longer = self._cross_connects.passed(near.via, racks, far.via, far_racks)
            by_tray, rates = np.where(patched, longer, by_tray), np.where(patched, _PATCHED, rates)
            bayed &= ~patched
        near_rack, far_rack = (floor.width[each] - floor.height[each] / 2 for each in (racks, far_racks))
        length = by_tray + (near_rack - near.side * near.right) + (far_rack - far.side * far.right)
        if bayed.any():
            at = np.nonzero(bayed)
            ends = racks, near.right, near.forward, far_racks, far.right, far.forward, near.held
            length[at] = self._through(*(np.broadcast_to(each, bayed.shape)[at] for each in ends))
        return (length + near.arm + far.arm).astype(np.float32), bayed, rates

    def _through(
        self, racks: Any, rights: Any, faces: Any, far: Any, far_rights: Any, far_faces: Any, held: Any
    ) -> Any:
        """From port to port with no tray: to one manager and back in one rack, else along the row between two."""
        floor = self.floor
        here, there, apart = floor.facing[racks], floor.facing[far], floor.along[far] - floor.along[racks]
        free = np.where(racks == far, np.where(rights + far_rights > 0, here, -here), np.sign(apart))
        side = np.where(held, held, free * here)
        far_side = np.where(held, held, np.where(racks == far, side, -free * there))
        half, far_half = floor.width[racks] / 2, floor.width[far] / 2
        sideways = half - side * rights + far_half - far_side * far_rights
        sideways += abs(apart + there * far_side * far_half - here * side * half)
        return sideways + abs(here * faces * floor.depth[racks] - there * far_faces * floor.depth[far]) / 2

    def to_exit(self, z: Floats, racks: Ints) -> Floats:
        return np.where(self.floor.below[racks], z, self.floor.height[racks] - z)

    def rates_from(self, links: Ints | tuple[Ints, None], rates: Ints) -> Ints:
        """The first cell of these links' rates in the tables."""
        return (self._table[links] * (_PATCHED + 1) + rates) * self._steps

    def steps(self, lengths: Floats) -> Ints:
        """How many cells on from there these lengths are."""
        steps = lengths * np.float32(1 / _FINE_STEP_M)
        if lengths.max(initial=0) > _FINE_M:
            coarse = lengths * np.float32(1 / _COARSE_STEP_M)
            coarse += np.float32(_FINE_M / _FINE_STEP_M - _FINE_M / _COARSE_STEP_M)
            np.minimum(steps, np.minimum(coarse, np.float32(self._steps - 1.5), out=coarse), out=steps)
        steps += np.float32(0.95)
        return steps.astype(np.intp)

    def of(self, links: Ints) -> LinkGroups:
        """These links as groups. `links` must be those of whole groups, in order."""
        starts = group_starts(self.group[links])
        return LinkGroups(
            links, self.ends[links], self.ends[links + self.links], starts, np.diff(starts, append=len(links))
        )

    @cached_property
    def all(self) -> LinkGroups:
        return self.of(np.arange(self.links))

    def priced(self, layout: Layout, groups: LinkGroups) -> Ints:
        """The cell of each link, at its group's length."""
        a, b = groups.a, groups.b
        a_racks, b_racks = groups.racks(layout)
        a_z, b_z = (height(layout.unit[end.device]) + end.z for end in (a, b))
        length, bayed, rates = self.across(b, b_racks, a, a_racks)
        length += np.where(bayed, abs(a_z - b_z), self.to_exit(a_z, a_racks) + self.to_exit(b_z, b_racks))
        if len(groups.starts) < len(length):
            length = np.maximum.reduceat(length, groups.starts).repeat(groups.sizes)
            rates = np.maximum.reduceat(rates, groups.starts).repeat(groups.sizes)
        return self.rates_from(groups.links, rates) + self.steps(length)

    def cost(self, groups: LinkGroups, cells: Ints) -> float:
        return float(self.price[cells[groups.starts]].sum(dtype=float))

    def total(self, cells: Ints) -> Total:
        """`cells` is for all the links."""
        prices = self._quoted[cells[self.all.starts]]
        known = prices[np.isfinite(prices)].sum(dtype=float)
        return Total(int(np.isnan(prices).sum()), int(np.isinf(prices).sum()), float(known))

    def loads(self, a: Ints, b: Ints, cells: Ints) -> dict[int, tuple[float, float]]:
        """By each rack that links between racks `a` and `b` touch: the cords and the watts that they put on it."""
        floor, cords = self.floor, self.cords[cells]
        racks, held = [a, b], [cords, cords * (a != b)]
        apart = abs(floor.bay[a] - floor.bay[b])
        for step in range(1, BAY_REACH):
            passing = (apart > step) & (apart <= BAY_REACH)
            racks.append(floor.in_bay[np.minimum(floor.bay[a[passing]], floor.bay[b[passing]]) + step])
            held.append(cords[passing])
        all_racks, all_watts = np.concatenate(racks), np.concatenate([self.a_watts[cells], self.b_watts[cells]])
        all_racks -= (first := int(all_racks.min(initial=len(floor.racks))))
        in_rack = np.bincount(all_racks, np.concatenate(held))
        watts, touched = np.bincount(all_racks[: len(all_watts)], all_watts, len(in_rack)), np.flatnonzero(in_rack)
        loads = zip(in_rack[touched].tolist(), watts[touched].tolist(), strict=True)
        return dict(zip((touched + first).tolist(), loads, strict=True))


def height(units: Ints) -> Floats:
    return np.asarray(unit_height(units), dtype=np.float32)


def group_starts(groups: Ints) -> Ints:
    return np.flatnonzero(np.diff(groups, prepend=-1))

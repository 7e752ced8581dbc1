"""The price of a placement without routing it: the plan's own length model, on arrays.

It takes each drop to be over its rack's centre, and leaves out splitters' breakouts and part-filled trunks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trayline.measure.bays import BAY_REACH
from trayline.model.catalog import Model
from trayline.model.design import Device
from trayline.model.floorplan import FIRST_UNIT_M, UNIT_M, Face
from trayline.model.prices import LinkPrices, PriceByLength, Rate
from trayline.stages.place.floor import Flags, Floats, Floor, Ints

UNSERVED = 1e5
"""The price of a bond that nothing reaches."""
IN_ONE_RACK = 0
"""The first of a tariff's three sets of rates. A bond takes the last that any of its links needs."""
_FINE_M, _FINE_STEP_M, _COARSE_STEP_M = 60.0, 0.01, 0.5


@dataclass
class Layout:
    """By device: the index of its rack, and its lowest unit."""

    rack: Ints
    unit: Ints


@dataclass(frozen=True)
class Ends:
    """One end of each of some links."""

    device: Ints
    forward: Floats
    """1 at the rack's front, -1 at its rear."""
    side: Floats
    inset: Floats
    """From the rack's midline towards that side."""
    z: Floats
    """Above the floor, if the device were at U1."""

    def __getitem__(self, at: Ints | tuple[Ints, None]) -> "Ends":
        return Ends(self.device[at], self.forward[at], self.side[at], self.inset[at], self.z[at])


@dataclass(frozen=True)
class LinkGroups:
    links: Ints
    a: Ends
    b: Ends
    starts: Ints
    sizes: Ints


class Estimate:
    def __init__(self, floor: Floor, devices: Sequence[Device], models: dict[str, Model], bonds: LinkPrices) -> None:
        self.floor = floor
        index = {device.name: at for at, device in enumerate(devices)}
        spots = {
            model: {
                cage.name: (face, face * (1 if cage.offset >= 0 else -1), abs(cage.offset), FIRST_UNIT_M + cage.height)
                for cage in models[model].cages
                for face in (1 if cage.face is Face.FRONT else -1,)
            }
            for model in {device.model for device in devices}
        }
        cages = [spots[device.model] for device in devices]
        terminals = [net.a for bond in bonds for net in bond.nets] + [net.b for bond in bonds for net in bond.nets]
        owners = [index[end.device] for end in terminals]
        columns = np.array([cages[at][end.cage] for at, end in zip(owners, terminals, strict=True)], dtype=np.float32)
        self.ends = Ends(np.array(owners, dtype=np.intp), *columns.reshape(-1, 4).T)
        """Every link's a end, and then every b end."""
        self.links = len(terminals) // 2
        sizes = [len(bond.nets) for bond in bonds]
        self.bond = np.repeat(np.arange(len(bonds)), sizes)
        tariffs = {tariff: at for at, tariff in enumerate(dict.fromkeys(bond.tariff for bond in bonds))}
        self._tariff = np.array([tariffs[bond.tariff] for bond in bonds], dtype=np.intp)[self.bond]
        self.structured: Flags = np.array([tariff.structured for tariff in tariffs], dtype=bool)[self._tariff]
        self._tabulate(list(tariffs))

    def _tabulate(self, tariffs: list[PriceByLength]) -> None:
        longest = min(12_000, max((rate.laid_m for each in tariffs for rate in each.apart[-1:]), default=0))
        coarse = np.arange(_FINE_M, max(_FINE_M, longest) + 2 * _COARSE_STEP_M, _COARSE_STEP_M)
        lengths = np.concatenate([np.arange(round(_FINE_M / _FINE_STEP_M)) * _FINE_STEP_M, coarse])
        tables = []
        for rates in (each for t in tariffs for each in (t.within_a_rack, t.apart, t.without_copper)):
            rows = [*rates, Rate(np.inf, None, 0, 0, 0)]
            table = np.array([(UNSERVED if each.price is None else each.price, *each[2:]) for each in rows])
            tables.append(table[np.searchsorted([each.laid_m for each in rows], lengths - 1e-6)])
        self._steps = len(lengths)
        self.price, self.cords, self.a_watts, self.b_watts = np.concatenate(tables or [np.zeros((1, 4))]).T.astype(
            np.float32
        )

    def across(self, near: Ends, racks: Ints, far: Ends, far_racks: Ints) -> tuple[Floats, Flags, Ints]:
        """For links from some racks: all but the vertical length; whether bayed; and which rates apply."""
        floor = self.floor
        bayed = abs(floor.bay[racks] - floor.bay[far_racks]) <= BAY_REACH
        half, far_half = floor.width[racks] / 2, floor.width[far_racks] / 2
        length = floor.by_tray(racks, far_racks) + half + far_half - (floor.height[racks] + floor.height[far_racks]) / 2
        if bayed.any():
            at = np.nonzero(bayed)
            pairs = (
                np.broadcast_to(each, bayed.shape)[at]
                for each in (racks, near.side, near.forward, far_racks, far.side, far.forward)
            )
            length[at] = self._through(*pairs)
        rates = np.where(racks == far_racks, IN_ONE_RACK, 1 + (~bayed & floor.no_copper(racks, far_racks)))
        return (length + half - near.inset + far_half - far.inset).astype(np.float32), bayed, rates

    def _through(self, racks: Any, sides: Any, faces: Any, far: Any, far_sides: Any, far_faces: Any) -> Any:
        """From one manager to another, through open sides."""
        floor = self.floor
        facing = floor.facing[racks] * floor.facing[far]
        sideways = floor.along[racks] - floor.along[far]
        sideways += floor.facing[far] * (facing * sides * floor.width[racks] - far_sides * floor.width[far]) / 2
        return abs(sideways) + abs(facing * faces * floor.depth[racks] - far_faces * floor.depth[far]) / 2

    def to_exit(self, z: Floats, racks: Ints) -> Floats:
        return np.where(self.floor.below[racks], z, self.floor.height[racks] - z)

    def cells(self, links: Ints | tuple[Ints, None], rates: Ints, lengths: Floats) -> Ints:
        """Where the tables hold these links at these lengths."""
        fine = lengths * np.float32(1 / _FINE_STEP_M)
        coarse = lengths * np.float32(1 / _COARSE_STEP_M) + np.float32(
            _FINE_M / _FINE_STEP_M - _FINE_M / _COARSE_STEP_M
        )
        steps = np.minimum(np.minimum(fine, coarse) + np.float32(0.95), np.float32(self._steps - 1)).astype(np.intp)
        cells: Ints = steps + (self._tariff[links] * 3 + rates) * self._steps
        return cells

    def of(self, links: Ints) -> LinkGroups:
        """`links` are those of whole bonds, in order."""
        starts = bond_starts(self.bond[links])
        return LinkGroups(
            links, self.ends[links], self.ends[links + self.links], starts, np.diff(starts, append=len(links))
        )

    @cached_property
    def all(self) -> LinkGroups:
        return self.of(np.arange(self.links))

    def priced(self, layout: Layout, bonds: LinkGroups) -> Ints:
        """The cell of each link, at its bond's length."""
        a, b = bonds.a, bonds.b
        a_racks, b_racks = layout.rack[a.device], layout.rack[b.device]
        a_z, b_z = (height(layout.unit[end.device]) + end.z for end in (a, b))
        length, bayed, rates = self.across(b, b_racks, a, a_racks)
        length += np.where(bayed, abs(a_z - b_z), self.to_exit(a_z, a_racks) + self.to_exit(b_z, b_racks))
        if len(bonds.starts) < len(length):
            length = np.maximum.reduceat(length, bonds.starts).repeat(bonds.sizes)
            rates = np.maximum.reduceat(rates, bonds.starts).repeat(bonds.sizes)
        return self.cells(bonds.links, rates, length)

    def cost(self, bonds: LinkGroups, cells: Ints) -> float:
        return float(self.price[cells[bonds.starts]].sum(dtype=float))

    def total(self, layout: Layout) -> float:
        return self.cost(self.all, self.priced(layout, self.all)) if self.links else 0.0

    def loads(self, layout: Layout, bonds: LinkGroups, cells: Ints) -> NDArray[np.float64]:
        """By rack: the cords and the watts that these links put on it."""
        size, cords = len(self.floor.racks), self.cords[cells]
        a, b = layout.rack[bonds.a.device], layout.rack[bonds.b.device]
        watts = np.bincount(a, self.a_watts[cells], size) + np.bincount(b, self.b_watts[cells], size)
        held = np.bincount(a, cords, size) + np.bincount(b, cords * (a != b), size)
        apart = abs(self.floor.bay[a] - self.floor.bay[b])
        if (through := (apart > 1) & (apart <= BAY_REACH)).any():
            low = np.minimum(self.floor.bay[a], self.floor.bay[b])
            for step in range(1, BAY_REACH):
                passing = through & (apart > step)
                held += np.bincount(self.floor.in_bay[low[passing] + step], cords[passing], size)
        return np.array([held, watts])


def height(units: Ints) -> Floats:
    return ((units - 1) * UNIT_M).astype(np.float32)


def bond_starts(bonds: Ints) -> Ints:
    return np.flatnonzero(np.diff(bonds, prepend=-1))

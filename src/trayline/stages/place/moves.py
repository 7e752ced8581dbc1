"""A placement that is being improved: what a switch would cost in each free slot, and moving it there."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np

from trayline.measure.racks.constraints import capacity
from trayline.model.design import Device, Role
from trayline.stages.place.estimate import IN_ONE_RACK, Ends, Estimate, Layout, LinkGroups, group_starts, height
from trayline.stages.place.floor import Flags, Floats, Ints
from trayline.stages.place.needs import NOTHING, Needs
from trayline.stages.place.space import RackCache, Space

_NOISE = 1e-3
_FILL = 0.98
"""The share of a rack's room for cables and modules that the search may use, since its figures are estimates."""
_NO_LINKS = 0.0, 0.0
_Rows = TypeVar("_Rows", Floats, Ints)


@dataclass(frozen=True)
class Wiring:
    """One switch's links, in the order of their groups."""

    links: Ints
    own: Ends
    far: Ends
    starts: Ints
    groups: LinkGroups
    """All the links of those groups, its own or not."""


class Wirings:
    """The links of each device."""

    def __init__(self, estimate: Estimate, devices: Sequence[Device]) -> None:
        self.estimate, self.devices, self.cache = estimate, devices, RackCache()
        self._by_device = np.argsort(estimate.ends.device, kind="stable")
        self._firsts = np.searchsorted(estimate.ends.device[self._by_device], np.arange(len(devices) + 1))
        self._group_firsts = np.append(group_starts(estimate.group), estimate.links)
        self.of, self.groups_of = cache(self._wiring), lru_cache(maxsize=1)(self._groups_of)

    def _groups_of(self, devices: tuple[int, ...]) -> LinkGroups:
        """All the links of the groups that these devices have links in."""
        if len(devices) == 1:
            return self.of(devices[0]).groups
        ends = np.concatenate([self._by_device[self._firsts[each] : self._firsts[each + 1]] for each in devices])
        return self._whole(ends % self.estimate.links)

    def _whole(self, links: Ints) -> LinkGroups:
        groups = np.sort(self.estimate.group[links])
        groups = groups[group_starts(groups)]
        firsts, sizes = self._group_firsts[groups], self._group_firsts[groups + 1] - self._group_firsts[groups]
        return self.estimate.of(np.repeat(firsts, sizes) + _counting(sizes))

    def _wiring(self, device: int) -> Wiring:
        estimate, ends = self.estimate, self._by_device[self._firsts[device] : self._firsts[device + 1]]
        ends = ends[np.argsort(ends % estimate.links, kind="stable")]
        links = ends % estimate.links
        own, far = estimate.ends[ends, None], estimate.ends[(ends + estimate.links) % (2 * estimate.links), None]
        return Wiring(links, own, far, group_starts(estimate.group[links]), self._whole(links))


def _greatest(rows: _Rows, starts: Ints) -> _Rows:
    """The greatest of each run of rows. For short runs it is far quicker than `np.maximum.reduceat`."""
    lasts, found = np.append(starts[1:], len(rows)) - 1, rows[starts]
    for step in range(1, int((lasts - starts).max()) + 1):
        np.maximum(found, rows[np.minimum(starts + step, lasts)], out=found)
    return found


def _counting(sizes: Ints) -> Ints:
    """0 to n - 1 for each size n, end to end."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


class Moves:
    def __init__(self, wirings: Wirings, needs: Needs, layout: Layout) -> None:
        self.wirings, self.estimate, self.devices = wirings, wirings.estimate, wirings.devices
        self.layout, self._proved = Layout(layout.rack.copy(), layout.unit.copy()), needs.proved
        self.needs = [needs.bare[device.name] for device in self.devices]
        self.spaces = [Space(rack, wirings.cache) for rack in self.estimate.floor.racks]
        self._width = max(rack.height_u for rack in self.estimate.floor.racks) + 2
        for at, (rack, unit) in enumerate(zip(layout.rack.tolist(), layout.unit.tolist(), strict=True)):
            self.spaces[rack].add(self.devices[at], self.needs[at], unit)
        self._cells = self.estimate.priced(layout, self.estimate.all)
        self._plant = self.estimate.loads(*self.estimate.all.racks(layout), self._cells)
        self.cost = self.estimate.cost(self.estimate.all, self._cells)
        self.over = {rack: over for rack in range(len(self.spaces)) if any(over := self._over(rack, self._plant))}
        """By rack that is too full: how far past each limit it is."""

    @property
    def merit(self) -> tuple[bool, float]:
        return bool(self.over), round(self.cost, 2)

    @property
    def has_a_switch_under_a_server(self) -> bool:
        for space in (each for each in self.spaces if each.has_servers):
            highest = max(unit for device, unit in space.devices if device.role is Role.SERVER)
            if any(unit < highest for device, unit in space.devices if device.role is not Role.SERVER):
                return True
        return False

    def _over(self, rack: int, plant: dict[int, tuple[float, float]]) -> tuple[float, ...]:
        space, (cords, watts) = self.spaces[rack], plant.get(rack, _NO_LINKS)
        used, most = space.used, capacity(space.rack)
        cords, watts = (cords + used.cords) / _FILL, watts / _FILL + used.watts
        if self._proved:
            proved = [self._proved.get(device.name, NOTHING) for device, _ in space.devices]
            cords, watts = max(cords, sum(demand.cords for demand in proved)), max(watts, sum(e.watts for e in proved))
        loads = (cords, most.cords), (watts, most.watts), (used.weight_kg, most.weight_kg), (used.ports, most.ports)
        shares = (max(0.0, load / max(limit, _NOISE) - 1) for load, limit in loads)
        return *shares, max(0, space.panel_units - space.free.bit_count())

    def free(self, devices: Sequence[int], racks: Ints, most: int = 1) -> tuple[Flags, Ints]:
        """Were some like switches taken out: the units of these racks that they could have, and how many each holds,
        up to `most`.
        """
        first, need, rules = self.devices[devices[0]], self.needs[devices[0]], self.devices[devices[0]].tier_position
        distinct, inverse = np.unique(racks, return_inverse=True)
        self._lift(devices)
        bits, room = [], []
        for space in (self.spaces[rack] for rack in distinct.tolist()):
            room.append(space.trial([first] * most, {first.name: need})[0])
            bits.append(space.free.to_bytes(self._width // 8 + 1, "little"))
        self._put(devices)
        packed = np.frombuffer(b"".join(bits), dtype=np.uint8).reshape(len(bits), -1)
        free = np.unpackbits(packed, axis=1, count=self._width, bitorder="little").astype(bool)
        if rules.units:
            free &= np.isin(np.arange(self._width), rules.units)
        inverse = inverse.reshape(racks.shape)
        return free[inverse], np.array(room, dtype=np.intp)[inverse]

    def prices(self, device: int, racks: Ints, which: Ints, units: Ints) -> Floats:
        """What a device's links would cost in each of some slots. No structured link may end up in one rack."""
        estimate, wiring, layout = self.estimate, self.wirings.of(device), self.layout
        far_racks = layout.rack[wiring.far.device]
        far_z, z = height(layout.unit[wiring.far.device]) + wiring.far.z, height(units)
        across, bayed, rates = estimate.across(wiring.own, racks[None, :], wiring.far, far_racks)
        barred = ((rates == IN_ONE_RACK) & estimate.structured[wiring.links, None]).any(axis=0)
        own_z = np.where(estimate.floor.below[racks], wiring.own.z, -wiring.own.z)
        across += ~bayed * (estimate.to_exit(far_z, far_racks) + own_z)
        length, to_exit = across[:, which], estimate.to_exit(z, racks[which])
        near = np.flatnonzero(bayed.any(axis=1))
        vertical = np.where(bayed[near][:, which], abs(z + wiring.own.z[near] - far_z[near]), to_exit)
        vertical += length[near]
        length += to_exit
        length[near] = vertical
        links = wiring.links
        if len(wiring.starts) < len(links):
            length, rates = _greatest(length, wiring.starts), _greatest(rates, wiring.starts)
            links = links[wiring.starts]
        cells = estimate.steps(length)
        cells += estimate.rates_from((links, None), rates)[:, which]
        return np.where(barred[which], np.float32(np.inf), estimate.price.take(cells).sum(axis=0))

    def move(self, devices: Sequence[int], racks: Ints, units: Ints, most: float = math.inf, keep: bool = True) -> bool:
        """Put devices in these racks and units, unless that overfills a rack or adds more than `most` to the cost.

        Without `keep`, they go back either way.
        """
        estimate, layout, moved = self.estimate, self.layout, np.array(devices)
        groups = self.wirings.groups_of(tuple(devices))
        back, before = (layout.rack[moved], layout.unit[moved]), self._cells[groups.links]
        were_in, over = groups.racks(layout), None
        if self._shift(devices, racks, units):
            cells = estimate.priced(layout, groups)
            if (more := estimate.cost(groups, cells) - estimate.cost(groups, before)) <= most:
                old, new = estimate.loads(*were_in, before), estimate.loads(*groups.racks(layout), cells)
                plant = {}
                for rack in {*old, *new, *racks.tolist(), *back[0].tolist()}:
                    now, less, added = (each.get(rack, _NO_LINKS) for each in (self._plant, old, new))
                    plant[rack] = now[0] - less[0] + added[0], now[1] - less[1] + added[1]
                if (over := self._no_fuller(plant)) is not None and keep:
                    self.over = {rack: each for rack, each in (self.over | over).items() if any(each)}
                    self._plant |= plant
                    self._cells[groups.links], self.cost = cells, self.cost + more
                    return True
        self._shift(devices, *back)
        return over is not None

    def _no_fuller(self, plant: dict[int, tuple[float, float]]) -> dict[int, tuple[float, ...]] | None:
        """How far these racks would be past their limits. None if one would be farther than it is."""
        found = {}
        for rack in plant:
            found[rack] = over = self._over(rack, plant)
            if any(over) and any(
                now > was + 1e-6 for now, was in zip(over, self.over.get(rack, (0,) * 5), strict=True)
            ):
                return None
        return found

    def _shift(self, devices: Sequence[int], racks: Ints, units: Ints) -> bool:
        """Move devices, and say whether each then has its units to itself."""
        self._lift(devices)
        self.layout.rack[devices], self.layout.unit[devices] = racks, units
        return self._put(devices)

    def _lift(self, devices: Iterable[int]) -> None:
        for at in devices:
            self.spaces[self.layout.rack[at]].remove(self.devices[at], self.needs[at])

    def _put(self, devices: Iterable[int]) -> bool:
        were_free = True
        for at in devices:
            space = self.spaces[self.layout.rack[at]]
            were_free &= space.add(self.devices[at], self.needs[at], int(self.layout.unit[at]))
        return were_free

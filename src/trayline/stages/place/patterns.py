"""A pod's leaves are placed once, in a pattern, and every like pod gets the same. A tier of spines is a pattern too.

A pattern is equal stacks of switches, at the same units of evenly spaced racks, in the order of their names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from trayline.model.design import Device, Role
from trayline.stages.place.estimate import Layout
from trayline.stages.place.floor import Flags, Floats, Ints
from trayline.stages.place.moves import Moves

_BEYOND_A_POD, _ROUND_A_TIER = 3, 24
"""How many racks to either side are tried."""
_STRIDES = (1, 2, 3, 4)
_SAMPLE = 3
"""So many pods, and so many switches of each, stand for the rest in the prices."""
_FEW_SWITCHES, _TRIES_IF_FEW, _TRIES = 16, 40, 12
"""Of the cheapest patterns, so many are tried for one whose cables fit the racks."""
_TRIES_OF_A_STACK = 3
_FEW_RACKS = 8
_MANY_PODS = 8
"""Where more would take a pattern, it is first tried on one of them."""


class _Batch(NamedTuple):
    """Switches that stand together."""

    devices: list[int]
    home: int
    """The rack from which a pattern's racks are counted."""


class _Pattern(NamedTuple):
    cost: float
    racks: Ints
    """As indices into the racks that are tried."""
    unit: int
    """The lowest of each stack."""
    stack: int


def batches(devices: Sequence[Device], is_phased: bool) -> list[list[int]]:
    """The generated switches that are free to move, by pod or by block of a tier."""
    found: dict[object, list[int]] = defaultdict(list)
    for at, device in enumerate(devices):
        if device.fabric and device.role is not Role.SERVER and not device.rack and not device.u:
            found[device.fabric, device.role, device.pod, device.block, is_phased and device.future].append(at)
    return list(found.values())


def in_name_order(layout: Layout, devices: Sequence[Device], is_phased: bool) -> Layout:
    """Each batch takes its places rack by rack, from the top down."""
    racks, units = layout.rack.copy(), layout.unit.copy()
    for batch in batches(devices, is_phased):
        places = np.array(batch)[np.lexsort((-layout.unit[batch], layout.rack[batch]))]
        racks[batch], units[batch] = layout.rack[places], layout.unit[places]
    return Layout(racks, units)


def stamp(moves: Moves, movable: Sequence[list[int]]) -> int:
    """Move these batches into their cheapest patterns: leaves, then the tiers above, then leaves again.

    Returns how many kinds of pod there then are.
    """
    like_pods = list(_like_pods(moves, [each for each in movable if moves.devices[each[0]].pod]))

    def stamp_pods() -> None:
        for pods, span in like_pods:
            offsets = np.arange(-_BEYOND_A_POD, min(span, 2 * _ROUND_A_TIER) + _BEYOND_A_POD + 1)
            _place_alike(moves, pods, offsets, most_racks=len(pods[0].devices))

    stamp_pods()
    before = moves.cost
    for batch in (each for each in movable if not moves.devices[each[0]].pod):
        racks = moves.layout.rack[batch]
        offsets = np.arange(-_ROUND_A_TIER, _ROUND_A_TIER + 1)
        _place_alike(
            moves, [_Batch(batch, int(np.median(racks)))], offsets, max(_FEW_RACKS, 2 * len(set(racks.tolist())))
        )
    if moves.cost < before:
        stamp_pods()
    rack, unit = moves.layout.rack, moves.layout.unit
    return sum(
        len({((rack[pod.devices] - pod.home).tobytes(), unit[pod.devices].tobytes()) for pod in pods})
        for pods, _ in like_pods
    )


def _like_pods(moves: Moves, pods: Sequence[list[int]]) -> Iterator[tuple[list[_Batch], int]]:
    """Pods whose servers stand in the same way, in rows that break at the same place; and how many racks each spans."""
    layout, floor = moves.layout, moves.estimate.floor
    alike: dict[tuple[int, object], list[_Batch]] = defaultdict(list)
    for leaves in pods:
        peers = np.unique(moves.wirings.of(leaves[0]).far.device).tolist()
        if servers := [at for at in peers if moves.devices[at].role is Role.SERVER]:
            racks = layout.rack[servers]
            home = int(racks.min())
            in_home_row = [floor.racks[rack].row == floor.racks[home].row for rack in racks.tolist()]
            places = (
                (racks - home).tobytes(),
                (floor.bay[racks] - floor.bay[home]).tobytes(),
                layout.unit[servers].tobytes(),
            )
            leaf = moves.devices[leaves[0]]
            key = leaf.fabric, leaf.side, floor.is_phased and leaf.future, len(leaves), *places, *in_home_row
            alike[int(racks.max()) - home, key].append(_Batch(leaves, home))
    return ((own, span) for (span, _), own in alike.items())


def _place_alike(moves: Moves, alike: list[_Batch], offsets: Ints, most_racks: int) -> None:
    """Give as many as can take it the cheapest pattern; and then the rest theirs. One alone moves only to save."""
    alone = len(alike) == 1
    while alike:
        size, height = len(alike[0].devices), moves.needs[alike[0].devices[0]].units
        wanted = np.array([batch.home for batch in alike])[:, None] + offsets
        racks = np.clip(wanted, 0, len(moves.spaces) - 1)
        free, room = moves.free([device for batch in alike for device in batch.devices], racks, size)
        room *= wanted == racks
        prices = _prices(moves, alike, racks, np.logical_or.reduce(free & (room > 0)[:, :, None]))
        ranked: list[tuple[int, float, int, _Pattern, Flags]] = []
        for pattern, fits in _patterns(size, height, most_racks, prices, free, room):
            if len({moves.spaces[rack].has_servers for rack in racks[0, pattern.racks].tolist()}) == 1:
                ranked.append((-int(fits.sum()), pattern.cost, len(ranked), pattern, fits))
        for pattern, fits in _worth_trying([each[-2:] for each in sorted(ranked)], size * len(alike)):
            devices = [device for batch in compress(alike, fits) for device in batch.devices]
            stacks = racks[fits][:, pattern.racks].ravel()
            units = np.tile(pattern.unit + np.arange(pattern.stack)[::-1] * height, len(stacks))
            most = 0 if alone and not moves.over else moves.estimate.unserved / 2
            to, is_few = stacks.repeat(pattern.stack), len(devices) <= _MANY_PODS * size
            suits_one = is_few or moves.move(devices[:size], to[:size], units[:size], most, keep=False)
            if suits_one and moves.move(devices, to, units, most):
                alike = [batch for batch, moved in zip(alike, fits, strict=True) if not moved]
                break
        else:
            return


def _worth_trying(ranked: list[tuple[_Pattern, Flags]], switches: int) -> Iterator[tuple[_Pattern, Flags]]:
    """The first few patterns. Where one does not fit, others with as many switches in a rack seldom do."""
    if switches <= _FEW_SWITCHES:
        yield from ranked[:_TRIES_IF_FEW]
        return
    tried = Counter[int]()
    for pattern, fits in ranked[:_TRIES]:
        tried[pattern.stack] += 1
        if tried[pattern.stack] <= _TRIES_OF_A_STACK:
            yield pattern, fits


def _prices(moves: Moves, alike: Sequence[_Batch], racks: Ints, wanted: Flags) -> Floats:
    """By rack and lowest unit, where `wanted`: what the links of one of these switches would cost, over a sample."""
    total, (which, unit) = np.where(wanted, 0.0, np.inf), np.nonzero(wanted)
    for nth in _sample(len(alike)):
        for at in _sample(len(alike[nth].devices)):
            total[which, unit] += moves.prices(alike[nth].devices[at], racks[nth], which, unit)
    return total


def _sample(size: int) -> list[int]:
    return sorted({round(each) for each in np.linspace(0, size - 1, _SAMPLE).tolist()})


def _patterns(
    size: int, height: int, most_racks: int, prices: Floats, free: Flags, room: Ints
) -> Iterator[tuple[_Pattern, Flags]]:
    """For each set of racks, the pattern at the units that most batches can take and that cost least; and who can.

    `free` is by batch, rack and unit. `room` is by batch and rack: how many more such switches its limits allow.
    """
    width, units = prices.shape
    for stack in (each for each in range(1, size + 1) if size % each == 0 and size // each <= most_racks):
        if (starts := units - stack * height + 1) < 1 or stack > room.max():
            return
        costs = sum(prices[:, step * height : step * height + starts] for step in range(stack))
        runs = np.lib.stride_tricks.sliding_window_view(free, stack * height, axis=2).all(axis=3)
        open_to = runs & (room >= stack)[:, :, None]
        for stride in _STRIDES if size > stack else (1,):
            steps = np.arange(size // stack) * stride
            if steps[-1] >= width:
                break
            racks = np.arange(width - steps[-1])[:, None] + steps
            cost = np.asarray(costs)[racks].sum(axis=1).round(2)
            fits = open_to[:, racks].all(axis=2) & np.isfinite(cost)
            takers = fits.sum(axis=0)
            best = np.where(takers == takers.max(axis=1, keepdims=True), cost, np.inf).argmin(axis=1)
            for first, unit in enumerate(best.tolist()):
                if takers[first, unit]:
                    yield _Pattern(float(cost[first, unit]), racks[first], unit, stack), fits[:, first, unit]

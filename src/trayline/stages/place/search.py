"""A seeded search for cheaper places for the devices that a design lists one by one.

Each move takes one to its best free slot among a few racks, under noise that dies away. Its effort is a count of moves.
"""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from trayline.stages.place.estimate import Layout
from trayline.stages.place.floor import Ints
from trayline.stages.place.moves import Moves

_SEED = 0
_LEAST_MOVES = 24
"""In a sweep, however few the switches are."""
_FEW = 32
"""With so few switches, more seeds go on."""
_NOISE = (0.15, 0.05, 0.0)
"""For each sweep of a finalist: as a share of what its place can save a switch."""
_SMALL_STAKE = 0.004
"""A switch that can save no more than this share of its links' cost is left alone until the last sweep."""
_RACKS, _SLOTS = 14, 160
_SMALL_HALL = 24
_TRIES = 3


def search(seeds: Sequence[Moves], movable: Sequence[int]) -> Layout:
    """The cheapest layout found. A few moves are made from each seed, and only the best seeds are searched further."""
    movable = [device for device in movable if len(seeds[0].wirings.of(device).links)]
    walks = [_Walk(seed, movable, nth) for nth, seed in enumerate(seeds)]
    sample = movable if len(movable) <= 2 * _FEW else movable[:: len(movable) // _FEW * 2 + 1]
    likely = {walk: walk.likely_merit(sample) for walk in walks}
    finalists = sorted(walks, key=likely.__getitem__)[: 3 if len(movable) <= _FEW else 2 if sample is movable else 1]
    for walk in finalists:
        for noise in _NOISE:
            walk.sweep(noise)
    best = min(finalists, key=lambda walk: walk.moves.merit)
    best.sweep(0.0, nearby=True)
    return best.moves.layout


def ease(moves: Moves, movable: Sequence[int]) -> None:
    """Move each switch whose rack is still too full to its cheapest slot in the nearest racks that have no servers."""
    walk, floor = _Walk(moves, movable, 0), moves.estimate.floor
    for device in reversed(movable):
        if (here := int(moves.layout.rack[device])) in moves.over and not moves.spaces[here].has_servers:
            allowed = moves.devices[device].tier_position.racks
            others = (at for at in np.argsort(floor.from_rack(here)).tolist() if not moves.spaces[at].has_servers)
            others = (at for at in others if not allowed or floor.racks[at].name in allowed)
            while moves.layout.rack[device] == here and (nearest := list(islice(others, _TRIES))):
                walk.move(device, np.unique([here, *nearest]))


class _Walk:
    def __init__(self, moves: Moves, movable: Sequence[int], nth: int) -> None:
        self.moves, self._movable = moves, movable
        self._random = np.random.RandomState(_SEED + nth)  # unlike a Generator's, its stream is fixed for all versions
        self._settled: set[int] = set()
        self._floor = moves.estimate.floor

    def likely_merit(self, sample: Sequence[int]) -> tuple[bool, float]:
        """Its merit if every device saved as much as these do. Each of the sample is moved once."""
        before = self.moves.cost
        for device in sample:
            self.move(device, self._racks(device, nearby=False))
        saved = (before - self.moves.cost) * len(self._movable) / max(1, len(sample))
        return bool(self.moves.over) and len(sample) == len(self._movable), round(before - saved, 2)

    def sweep(self, noise: float, nearby: bool = False) -> None:
        rounds = min(8, math.ceil(_LEAST_MOVES / max(1, len(self._movable))))
        for nth in range(rounds):
            for device in self._movable:
                if not noise or device not in self._settled:
                    self.move(device, self._racks(device, nearby), noise * (1 - nth / rounds))

    def move(self, device: int, racks: Ints, noise: float = 0.0) -> None:
        """Move a device to its best slot in these racks, which include its own."""
        moves, now = self.moves, (int(self.moves.layout.rack[device]), int(self.moves.layout.unit[device]))
        which, units = self._free(device, racks)
        if len(which) > _SLOTS and len(self._floor.racks) > 4:
            kept = self._random.random_sample(len(which)) < _SLOTS / len(which)
            which, units = which[kept], units[kept]
        which, units = np.append(which, np.searchsorted(racks, now[0])), np.append(units, now[1])
        prices = moves.prices(device, racks, which, units).astype(float)
        if now[0] in moves.over:
            prices[racks[which] == now[0]] += moves.estimate.unserved
        least = prices.min()
        stake = (
            float(prices[prices <= least + moves.estimate.unpriced / 2].mean() - least) if math.isfinite(least) else 0.0
        )
        if stake < _SMALL_STAKE * least:
            self._settled.add(device)
        elif noise:
            prices -= noise * stake * self._random.gumbel(size=len(prices))
        for _ in range(_TRIES):
            if not prices[best := int(prices.argmin())] < prices[-1] - 0.01:
                return
            if moves.move([device], racks[which[[best]]], units[[best]]):
                return
            prices[:-1][which[:-1] == which[best]] = np.inf

    def _free(self, device: int, racks: Ints) -> tuple[Ints, Ints]:
        """Where in these racks a device would fit: as indices into `racks`, and units."""
        (free, room), units = self.moves.free([device], racks), self.moves.needs[device].units
        runs = np.lib.stride_tricks.sliding_window_view(free, max(1, units), axis=1).all(axis=2)
        which, unit = np.nonzero(runs & (room > 0)[:, None])
        fixed_u = self.moves.devices[device].u
        return (which[unit == fixed_u], unit[unit == fixed_u]) if fixed_u else (which, unit)

    def _racks(self, device: int, nearby: bool) -> Ints:
        """Its own rack and neighbours; and those of some of its peers, and theirs."""
        size, layout = len(self._floor.racks), self.moves.layout
        here = layout.rack[device]
        if self.moves.devices[device].rack:
            return np.array([here])
        if size <= _SMALL_HALL and not nearby:
            return np.arange(size)
        peers = layout.rack[self.moves.wirings.of(device).far.device[:, 0]]
        far = self._random.choice(peers, 0 if nearby else _RACKS - 5)
        found = np.concatenate(
            [here + np.arange(-2, 3), far + self._random.randint(-3, 4, len(far)) * (np.arange(len(far)) % 2)]
        )
        return np.unique(np.clip(found, 0, size - 1))

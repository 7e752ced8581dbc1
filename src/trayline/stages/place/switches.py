"""Switches go, a pod or a tier at a time, to the racks from which their links are shortest."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from trayline.measure.racks.constraints import capacity
from trayline.model.design import Device, Position, Role, Strategy
from trayline.model.errors import InputError, Problem
from trayline.model.floorplan import Use
from trayline.model.netlist import Netlist
from trayline.stages.place.floor import CUT_OFF_M, Floats, Floor, Ints
from trayline.stages.place.hall import LEAVES, TOP, Hall, Owner, TooFewRacks
from trayline.stages.place.needs import NOTHING, RackDemand
from trayline.stages.place.schemes import Scheme
from trayline.stages.place.space import Space
from trayline.stages.place.unmet import unmet_rule
from trayline.words import listing, number

# How many metres a link may grow to keep a switch out of a rack that is meant for something else.
_NOT_A_NETWORK_RACK_M = 10.0
_AMONG_SERVERS_M = 15.0
_AMONG_OTHER_SWITCHES_M = 5.0
_MID_ROW_M = 8.0
_NEVER_M = 1000.0
_LARGE_FLOOR, _SAMPLE = 2000, 16
_LOOKED_AT = 3
"""For each rack that a batch takes, how many of the best are looked at for empty ones."""


class Peers:
    """Whom each device has links to."""

    def __init__(self, netlist: Netlist) -> None:
        self.of: dict[str, Counter[str]] = defaultdict(Counter)
        fabric_of = {device.name: device.fabric for device in netlist.others}
        for (a, b, fabric), links in Counter((net.a.device, net.b.device, net.fabric) for net in netlist.nets).items():
            if fabric_of.get(a) in (None, "", fabric) or not fabric_of.get(b):
                self.of[a][b] += links  # a switch does not move to be near the leaf that manages it
            self.of[b][a] += links
        self.trunked = {net.b.device for net in netlist.nets if net.request.structured}
        self.servers = {device.name for device in netlist.devices if device.role is Role.SERVER}
        self._patched_at: dict[str, Counter[str]] = defaultdict(Counter)
        """By device, its links to each rack that is the nearest of their `via`."""
        for net in (net for net in netlist.nets if net.request.via):
            self._patched_at[net.a.device][net.via[0]] += 1
            self._patched_at[net.b.device][net.via[-1]] += 1
        self._racks: dict[tuple[str, ...], Counter[str]] = {}

    def racks(self, batch: Sequence[Device], rack_of: dict[str, str]) -> Counter[str]:
        """The links of some switches by rack: those to servers, if they have any; or else to their cross-connects."""
        if (key := tuple(device.name for device in batch)) not in self._racks:
            self._racks[key] = Counter()
            for name in key:
                self._racks[key].update(self.of[name])
        links = self._racks[key]
        placed = [peer for peer in links if peer in rack_of]
        servers, found = [peer for peer in placed if peer in self.servers], dict[str, int]()
        if not servers and (patched := [self._patched_at[name] for name in key if name in self._patched_at]):
            return sum(patched, Counter())
        for peer in servers or placed:
            found[rack_of[peer]] = found.get(rack_of[peer], 0) + links[peer]
        return Counter(found)


def place_switches(hall: Hall, devices: Sequence[Device], peers: Peers, scheme: Scheme) -> None:
    batches: dict[object, list[Device]] = defaultdict(list)
    for device in devices:
        if device.name not in hall.rack_of:
            alone = not device.fabric or device.u or _goes_among_its_servers(device, scheme)
            together = device.fabric, device.role, device.pod, device.block, hall.floor.is_phased and device.future
            batches[device.name if alone else together].append(device)
    left: list[Device] = []
    penalties = _Penalties(hall)
    for batch in batches.values():
        first, racks = batch[0], peers.racks(batch, hall.rack_of)
        if _goes_among_its_servers(first, scheme) and racks:
            _among_its_servers(hall, first, racks)
            continue
        strategy = scheme.strategy_for(first)
        costs = _mean_lengths(hall.floor, racks) + penalties.of(first, racks, strategy)
        if first.name in peers.trunked and first.role is not Role.LEAF:  # a link within a rack would take no trunk
            costs[[hall.floor.index[rack] for rack in racks]] += 2 * _NEVER_M
        ranked = hall.usable[np.argsort(costs[hall.usable].round(3), kind="stable")]
        if allowed := first.tier_position.racks:
            ranked = np.array([hall.floor.index[name] for name in allowed])
        if unplaced := _spread(hall, batch, ranked, costs):
            if not left and (unmet := unmet_rule(hall, unplaced[0], devices)):
                raise unmet
            left += unplaced
    if left:
        raise _too_few_racks(hall, left)


def even_racks(switches: int, least: int) -> int:
    """The racks for so many switches: a few more than the least, if that gives each the same number."""
    return next((racks for racks in range(least, least + least // 2 + 1) if switches % racks == 0), least)


def _goes_among_its_servers(switch: Device, scheme: Scheme) -> bool:
    return bool(switch.pod) and scheme.strategy_for(switch) is Strategy.TOP_OF_RACK and not switch.tier_position.racks


def _mean_lengths(floor: Floor, racks: Counter[str]) -> Floats:
    """By rack, the mean length of links from these racks. On a large floor, a few of them stand for the rest."""
    if len(floor.racks) > _LARGE_FLOOR and racks:
        names = sorted(racks, key=floor.index.__getitem__)
        many = min(_SAMPLE, math.ceil(len(names) / _SAMPLE))
        racks = Counter(names[(2 * nth + 1) * len(names) // (2 * many)] for nth in range(many))
    found, total = np.zeros(len(floor.racks), dtype=np.float32), racks.total()
    for rack, links in racks.items():
        found += floor.from_rack(floor.index[rack]) * np.float32(links / total)
    return found


def _among_its_servers(hall: Hall, leaf: Device, racks: Counter[str]) -> None:
    lengths, limit = _mean_lengths(hall.floor, racks), None
    if len(racks) == 1:  # a pair may share the rack of all its servers, which would be lost with it
        leaf = replace(leaf, side=None)
    for rack in sorted(racks, key=lambda rack: round(float(lengths[hall.floor.index[rack]]), 3)):
        if not (limit := hall.spaces[rack].limit_broken(leaf, hall.needs[leaf.name]._replace(ports=0))):
            return hall.add(hall.spaces[rack], leaf)
    message = f"top-of-rack does not fit: with {leaf.name}, each rack of its servers runs out of {limit}"
    fix = "lower the servers' `per_rack`, raise the racks' limit"
    if leaf.tier_position != Position():
        fix = "relax this leaf's `per_rack`, `u` or `reserve`"
    raise InputError(Problem(leaf.where, message, f"{fix}, or choose another `placement`"))


def _standing_penalties(floor: Floor, strategy: Strategy) -> tuple[Floats, Floats]:
    """By rack, the penalties that do not depend on what it holds: for any switch, and more for a leaf."""
    lengths = Counter(rack.row for rack in floor.racks)
    inner = [rack.row is not None and 1 <= 4 * rack.position / lengths[rack.row] < 3 for rack in floor.racks]
    others = [rack.use is not Use.NETWORK for rack in floor.racks]
    leaves = np.array(inner, dtype=np.float32) * _MID_ROW_M * (strategy is Strategy.END_OF_ROW)
    return np.array(others, dtype=np.float32) * _NOT_A_NETWORK_RACK_M, leaves


class _Penalties:
    """By rack: the metres that count against putting a switch there. The servers have their places."""

    def __init__(self, hall: Hall) -> None:
        self._hall, floor = hall, hall.floor
        self._standing = cache(partial(_standing_penalties, floor))
        self._kept_for: dict[Owner, list[int]] = defaultdict(list)
        for rack, owner in hall.kept_for.items():
            self._kept_for[owner].append(floor.index[rack])
        self._has_network_racks = any(rack.use is Use.NETWORK for rack in floor.racks)
        self._kept = np.array([floor.index[rack] for rack in hall.kept_for], dtype=np.intp)

    def of(self, switch: Device, peers: Counter[str], strategy: Strategy) -> Floats:
        hall, floor, kept = self._hall, self._hall.floor, self._kept
        pod, leaf = (switch.fabric, switch.pod), switch.role is Role.LEAF
        if strategy is Strategy.AUTO and leaf:
            return np.zeros(len(floor.racks), dtype=np.float32)
        any_switch, a_leaf = self._standing(strategy)
        compute = hall.with_servers | floor.compute
        found: Floats = (any_switch + a_leaf * leaf + _AMONG_SERVERS_M * compute).astype(np.float32)
        others = hall.owners.copy()
        others[list(hall.racks_of.get(pod, ()))] -= 1
        others[kept] += leaf
        found[others > 0] += _AMONG_OTHER_SWITCHES_M
        own = [*self._kept_for[pod], *self._kept_for[LEAVES if leaf else TOP]] if switch.fabric else []
        if strategy is Strategy.CENTRAL and switch.fabric and len(kept):
            found += _NEVER_M + 100 * np.hypot(floor.x - floor.x[kept].mean(), floor.y - floor.y[kept].mean())
            found[kept] = _NEVER_M
        elif len(peers) == 1 and not (switch.pod and self._has_network_racks):
            own += [floor.index[rack] for rack in peers]
        found[own] = 0
        return found


def _spread(hall: Hall, batch: list[Device], ranked: Ints, costs: Floats) -> list[Device]:
    """Use as few of the best racks as hold the batch, evenly and in floorplan order. Returns what does not fit.

    To keep to `max_ports` it takes more racks, but none with servers. If those are too few, it fills them to one level.
    """
    largest = max(batch, key=lambda device: (hall.needs[device.name].watts, hall.needs[device.name].cords))
    need, many = RackDemand._make(map(max, NOTHING, *(hall.needs[device.name] for device in batch))), len(batch)
    packed, is_listed = need._replace(ports=0), bool(largest.tier_position.racks)
    densest = hall.room_for(largest, packed, ranked, many, many)
    is_open = ((costs < CUT_OFF_M) | is_listed) & ~hall.with_servers
    is_open[list(densest)] = True
    room = hall.room_for(largest, need, ranked[is_open[ranked]], many, many)
    if is_crowded := sum(room.values()) < min(sum(densest.values()), many):
        room = hall.room_for(largest, packed, ranked[is_open[ranked]], many, math.inf)
    elif len(room) > 1 and not is_listed:  # like racks, equally filled, if such are to be had nearby
        nearest = ranked[: _LOOKED_AT * len(room)]
        empty = nearest[is_open[nearest] & ~hall.with_servers[nearest] & (hall.owners[nearest] == 0)]
        if sum((alike := hall.room_for(largest, need, empty, many, many)).values()) >= many:
            even = hall.room_for(largest, need, empty, math.ceil(many / even_racks(many, len(alike))), many)
            room = even if sum(even.values()) >= many else alike

    def level(turn: tuple[int, int]) -> float:
        space = hall.space(turn[0])
        return space.crowding + turn[1] * need.ports / capacity(space.rack).ports if is_crowded else turn[1]

    turns = sorted(((rack, nth) for rack, most in room.items() for nth in range(most)), key=level)[:many]
    for device, (rack, _) in zip(batch, sorted(turns), strict=False):
        hall.add(hall.space(rack), device)
    return batch[len(turns) :]


def _too_few_racks(hall: Hall, left: list[Device]) -> InputError:
    first = left[0]
    if first.u:
        tallest = max((space.rack.height_u for space in hall.spaces.values()), default=0)
        message = f"no rack has room for {first.name} at U{first.u}; the tallest has {tallest} units"
        return InputError(Problem(first.where, message, "change or remove its `u`"))
    wanted = [hall.needs[device.name] for device in left]
    message = (
        f"there is no room for {listing(device.name for device in left)}; with transceivers and panels that is "
        f"{math.ceil(sum(need.units + need.panel_units for need in wanted))}U, "
        f"{number(sum(need.watts for need in wanted) / 1000, 1)} kW and "
        f"{sum(need.weight_kg for need in wanted):,.0f} kg"
    )
    trials = [(*Space(space.rack, hall.cache).trial(left, hall.needs), space.rack) for space in hall.spaces.values()]
    most, limit, rack = max(trials, key=lambda trial: trial[0], default=(0, "space", None))
    if not most or rack is None:
        return InputError(Problem(first.where, message, f"raise a rack's limit: even empty, it runs out of {limit}"))
    return TooFewRacks(first.where, message, "switches", math.ceil(len(left) / most), rack)

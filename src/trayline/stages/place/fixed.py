"""One scheme's layout of a hall."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from trayline.model.design import Device, Role, Strategy
from trayline.model.errors import InputError, Problem
from trayline.model.floorplan import Use
from trayline.model.netlist import Netlist
from trayline.stages.place.estimate import Layout
from trayline.stages.place.floor import Floor
from trayline.stages.place.hall import LEAVES, TOP, Hall, TooFewRacks
from trayline.stages.place.needs import Allowance, Needs
from trayline.stages.place.patterns import in_name_order
from trayline.stages.place.schemes import Packing, Scheme
from trayline.stages.place.servers import place_servers
from trayline.stages.place.space import RackCache, Space
from trayline.stages.place.switches import Peers, even_racks, place_switches
from trayline.stages.place.unmet import UnmetRule
from trayline.words import count, listing

_MOST_ADDITIONS = 12
_FEWER = (0, 1, 2, 4, 8)


class FixedStrategies:
    def __init__(self, netlist: Netlist, floor: Floor, needs: Callable[[Allowance], Needs]) -> None:
        self._netlist, self._floor, self._needs, self._peers = netlist, floor, needs, Peers(netlist)
        self._devices = netlist.devices
        self._cache = RackCache()
        self._trials: dict[object, Hall] = {}
        self._loose = [device for device in netlist.others if device.rack is None]

    def layout(self, scheme: Scheme, allowance: Allowance) -> Layout:
        """The roomiest layout that fits. A tier's rules are refused as they fail in the roomiest packing."""
        open_ended = bool(self._top_of_rack(scheme)) and not all(group.per_rack for group in self._netlist.groups)
        refusals: list[InputError] = []
        for fewer in _FEWER if open_ended else (0,):
            for packing in Packing:
                try:
                    hall = self._fill(self._floor, replace(scheme, packing=packing, fewer=fewer), allowance)
                    return in_name_order(hall.settle(self._devices), self._devices, self._floor.is_phased)
                except InputError as error:
                    refusals.append(error.with_traceback(None))  # which would keep the whole hall in memory
        raise next((each for each in refusals if isinstance(each, UnmetRule)), refusals[-1])

    def with_all_racks_needed(self, refusal: InputError, allowance: Allowance) -> InputError:
        """The refusal, with a fix that counts every rack that must be added for everything to fit."""
        if not isinstance(refusal, TooFewRacks):
            return refusal
        short, added, racks = refusal, Counter[str](), list(self._floor.racks)
        for _ in range(_MOST_ADDITIONS):
            added[short.kind] += short.more
            racks += [
                replace(refusal.like, name=f"\n{len(racks) + n}", use=Use.ANY, row=None, future=False)
                for n in range(short.more)
            ]
            try:
                floor = Floor(racks, partial(_no_distance, len(racks)), [False] * len(racks), False)
                self._fill(floor, Scheme(Strategy.MIDDLE_OF_ROW, packing=Packing.SHARED), allowance)
                break
            except TooFewRacks as error:
                short = error
            except InputError:
                break
        shares = listing(f"{many} for {kind}" if len(added) > 1 else f"for {kind}" for kind, many in added.items())
        first: Problem = refusal.problems[0]
        return InputError(replace(first, fix=f"add {count(added.total(), 'rack')} like {refusal.like.name}, {shares}"))

    def _top_of_rack(self, scheme: Scheme) -> list[Device]:
        return [device for device in self._loose if device.pod and scheme.strategy_for(device) is Strategy.TOP_OF_RACK]

    def _fill(self, floor: Floor, scheme: Scheme, allowance: Allowance) -> Hall:
        hall = Hall(floor, self._needs(allowance).with_plant, self._cache if floor is self._floor else RackCache())
        hall.keep_units_for(self._top_of_rack(scheme))
        hall.add_fixed(self._devices)
        if scheme.hub or any(device.placement is Strategy.CENTRAL for device in self._loose):
            self._keep_the_middle(hall, scheme, allowance)
        place_servers(hall, self._netlist.groups, self._loose, scheme)
        in_turn = sorted(self._loose, key=lambda device: (floor.is_phased and device.future, _is_placed_late(device)))
        place_switches(hall, in_turn, self._peers, scheme)
        return hall

    def _keep_the_middle(self, hall: Hall, scheme: Scheme, allowance: Allowance) -> None:
        """Keep the racks that are nearest to the middle: of the servers' rooms under `central`, else of the servers."""
        floor, switches = hall.floor, [each for each in self._loose if each.fabric and not each.tier_position.racks]
        central = {device.fabric for device in switches if scheme.strategy_for(device) is Strategy.CENTRAL}
        if (key := (allowance, bool(central) or scheme.packing)) not in self._trials:
            trial = Hall(floor, hall.needs, hall.cache)
            trial.add_fixed(self._devices)
            packing = Packing.SHARED if central else scheme.packing
            place_servers(trial, self._netlist.groups, self._loose, Scheme(scheme.strategy, packing=packing))
            self._trials[key] = trial
        trial = self._trials[key]
        rooms = {floor.racks[at].room for at in np.flatnonzero(trial.with_servers).tolist()}
        around = np.array([rack.room in rooms for rack in floor.racks]) if central else trial.with_servers
        if not around.any():
            return
        away = np.hypot(floor.x - floor.x[around].mean(), floor.y - floor.y[around].mean())
        claimed = {rack for group in self._netlist.groups for rack in group.racks}
        claimed |= {rack for device in self._loose for rack in device.tier_position.racks}
        free = [each for each in hall.spaces.values() if not each.has_servers and each.rack.name not in claimed]
        free = [
            each
            for each in free
            if each.rack.use in (Use.ANY, Use.NETWORK) and not (each.rack.whole or each.rack.future)
        ]
        free.sort(key=lambda each: (each.rack.use is not Use.NETWORK, round(away[floor.index[each.rack.name]], 3)))
        cores = {device.fabric for device in switches if device.role is Role.CORE} - central
        top = [d for d in switches if d.role is Role.CORE or (d.role is Role.SPINE and d.fabric not in cores)]
        leaves = [device for device in switches if device.role is Role.LEAF and device.fabric in central]
        counts = [_racks_for(each, free[0], hall) if free else 0 for each in (top, leaves)]
        if scheme.packing in (Packing.CLOSE, Packing.SHARED):
            spare = sum(not trial.spaces[each.rack.name].has_servers for each in free)
            counts = [min(counts[0], spare), min(counts[1], max(0, spare - counts[0]))]
        for at, space in enumerate(free[: sum(counts)]):
            hall.kept_for[space.rack.name] = TOP if at < counts[0] else LEAVES


def _no_distance(racks: int, *_: object) -> NDArray[np.float64]:
    return np.zeros((3, racks))


def _racks_for(switches: Sequence[Device], like: Space, hall: Hall) -> int:
    batches: dict[tuple[str, Role], list[Device]] = {}
    for switch in switches:
        batches.setdefault((switch.fabric, switch.role), []).append(switch)
    holds = [Space(like.rack, hall.cache).trial(batch[:1] * 100, hall.needs)[0] for batch in batches.values()]
    shares = [len(batch) / most for batch, most in zip(batches.values(), holds, strict=True) if most]
    sizes = [len(batch) for batch, most in zip(batches.values(), holds, strict=True) if most]
    return math.ceil(
        sum(even_racks(size, math.ceil(s)) if s > 1 else s for size, s in zip(sizes, shares, strict=True)) - 1e-9
    )


def _is_placed_late(device: Device) -> bool:
    """Leaves go first, but for those that serve only attached devices, which must have their places before them."""
    return device.role is not Role.LEAF or bool(device.fabric and not device.pod)

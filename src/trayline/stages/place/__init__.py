"""Which rack and unit each device gets: by a fixed strategy, or by a search that starts from them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from trayline.measure.racks.constraints import Spot, capacity, refusal
from trayline.model.design import Design, Device, Mount, Position, Role, Strategy
from trayline.model.errors import InputError
from trayline.model.netlist import Netlist
from trayline.model.plan import Placed
from trayline.model.prices import LinkPrices
from trayline.stages.place.estimate import Estimate, Layout, Total
from trayline.stages.place.fixed import FixedStrategies
from trayline.stages.place.floor import Floor, racks_worth_trying
from trayline.stages.place.moves import Moves, Wirings
from trayline.stages.place.needs import PACKED, Allowance, RackDemand, needs
from trayline.stages.place.patterns import batches, stamp
from trayline.stages.place.schemes import VARIANTS, Elevation, Scheme
from trayline.stages.place.search import ease, search

FIXED = (Strategy.MIDDLE_OF_ROW, Strategy.TOP_OF_RACK, Strategy.END_OF_ROW, Strategy.CENTRAL)
MOST_MENDS = 3
_FEW_LINKS = 2000
"""A hall with no more gets a wider search: it is quick, and where its few pods stand matters most."""
_MORE_LINKS = 120_000
"""A larger hall gets further starts for so many links in all."""
_SPARE = 1.1
"""The estimate of a rack's cables leaves out the slack of rounding their lengths."""
__all__ = [
    "FIXED",
    "MOST_MENDS",
    "PACKED",
    "Allowance",
    "Floor",
    "Placement",
    "Placer",
    "RackDemand",
    "movable",
    "racks_worth_trying",
]


@dataclass(frozen=True)
class Placement:
    devices: tuple[Placed, ...]
    estimate: Total
    overfull: bool
    """The cables of some rack are estimated not to fit its managers."""
    crowding: int
    """1 if a rack is past `max_ports`; 2 if another that could take its switches stands empty."""
    layout: Layout


def movable(netlist: Netlist) -> list[int]:
    """The indices of the devices whose places there is a choice about."""
    fixed = (device.rack and (device.u or device.mount is Mount.ZERO_U) for device in netlist.devices)
    return [
        at
        for at, (device, has_a_place) in enumerate(zip(netlist.devices, fixed, strict=True))
        if device.role is not Role.SERVER and not has_a_place
    ]


@dataclass(frozen=True)
class _Estimated:
    scheme: Scheme
    layout: Layout
    allowance: Allowance
    total: Total
    full_racks: dict[int, float]
    """By rack whose cables would not fit its managers: their cross-section, in cords."""
    crowding: int

    @property
    def rank(self) -> tuple[bool, int, int, int, int]:
        return bool(self.full_racks), self.total.unserved, self.total.unpriced, self.crowding, round(self.total.cost)


class _Seed(NamedTuple):
    start: _Estimated
    moves: Moves
    kinds_of_pod: int

    def merit(self) -> tuple[bool, float]:
        return self.moves.merit


class Placer:
    """Places one netlist. The search starts from the layouts of the fixed strategies, so each is made once."""

    def __init__(self, netlist: Netlist, floor: Floor, design: Design, prices: LinkPrices) -> None:
        self._devices, self._movable, self._floor = netlist.devices, movable(netlist), floor
        self._models, self._needs = design.catalog.models, needs(netlist, design.catalog)
        self._strategies = FixedStrategies(netlist, floor, self._needs)
        self._wirings = Wirings(Estimate(floor, self._devices, design, prices), self._devices)
        self._most_ports = [capacity(rack).ports for rack in floor.racks]
        self._variants, self._links = cache(self._variants_of), len(netlist.nets)

    def place(self, strategy: Strategy, allowance: Allowance) -> Placement:
        """Raises InputError if there is no room."""
        best = self._searched(allowance) if strategy is Strategy.AUTO else self._fixed(strategy, allowance)
        return self._placement(best)

    def eased(self, placement: Placement, allowance: Allowance, full: Collection[str]) -> Placement | None:
        """The placement with switches moved from these racks to others nearby. None if that does not mend them all.

        `allowance` has what every rack proved to hold.
        """
        racks = {self._floor.index[name] for name in full}
        moves = Moves(self._wirings, self._needs(allowance), placement.layout)
        ease(moves, [at for at in self._movable if placement.layout.rack[at] in racks and not self._devices[at].rack])
        if not racks.isdisjoint(moves.over):
            return None
        return self._placement(self._estimated(Scheme(Strategy.AUTO), moves.layout, allowance))

    def _placement(self, best: _Estimated) -> Placement:
        places = zip(self._devices, best.layout.rack.tolist(), best.layout.unit.tolist(), strict=True)
        return Placement(
            tuple(self._placed(*each) for each in places), best.total, bool(best.full_racks), best.crowding, best.layout
        )

    def _placed(self, device: Device, rack: int, unit: int) -> Placed:
        unit, raised = unit * (device.mount is not Mount.ZERO_U), device.mount is Mount.RAISED
        return Placed(
            device.name,
            device.model,
            device.role,
            self._floor.racks[rack].name,
            unit,
            self._models[device.model].units_at(unit, raised),
            device.fabric,
            turned=device.turned,
            arm_m=device.arm_m,
            installed=device.installed,
            side=device.side,
            raised=raised,
        )

    def _searched(self, allowance: Allowance) -> _Estimated:
        """The layout that the search finds. It moves no server and only improves on a start, so it takes several.

        The main starts are servers with no gaps, and the best fixed strategy. The other layouts count only if they
        give no more kinds of pod. A larger hall tries fewer of them, and splits only the best.
        """
        fixed = [each for strategy in FIXED for each in self._variants(strategy, allowance)[0]]
        main = [*self._variants(Strategy.AUTO, allowance)[0], *sorted(fixed, key=lambda each: each.rank)[:1]]
        main, tried = main or [self._fixed(Strategy.MIDDLE_OF_ROW, allowance)], set[bytes]()
        stamped = partial(self._stamped, allowance, tried)
        seeds = [*stamped(main, Elevation.LOW), *stamped(main, Elevation.SPLIT)]
        is_small = self._links <= _FEW_LINKS
        further = fixed if is_small else self._with_other_server_places(fixed, main)[: _MORE_LINKS // self._links]
        others = sorted(stamped(further, Elevation.LOW), key=_Seed.merit)
        others += stamped(further if is_small else [each.start for each in others[:1]], Elevation.SPLIT)
        most = min(seeds, key=_Seed.merit).kinds_of_pod
        seeds += [each for each in others if each.kinds_of_pod <= most]
        listed = [at for at in self._movable if not self._devices[at].fabric and _is_searched(self._devices[at])]
        return self._estimated(Scheme(Strategy.AUTO), search([each.moves for each in seeds], listed), allowance)

    def _with_other_server_places(self, layouts: list[_Estimated], known: list[_Estimated]) -> list[_Estimated]:
        """The cheapest layout for each way that the servers stand, unless a known one has it. The cheapest is first."""
        servers = np.flatnonzero([device.role is Role.SERVER for device in self._devices])
        dearest_first = sorted(layouts, key=lambda each: each.rank[1:], reverse=True)
        cheapest = {each.layout.places(servers): each for each in dearest_first}
        for each in known:
            cheapest.pop(each.layout.places(servers), None)
        return sorted(cheapest.values(), key=lambda each: each.rank[1:])

    def _stamped(
        self, allowance: Allowance, tried: set[bytes], starts: Iterable[_Estimated], elevation: Elevation
    ) -> Iterator[_Seed]:
        """The starts that are new, with their switches in patterns. Servers are split only if switches go between."""
        devices = self._devices
        patterned = [each for each in batches(devices, self._floor.is_phased) if _is_searched(devices[each[0]])]
        patterned = [each for each in patterned if not devices[each[0]].tier_position.racks]
        for start in starts:
            with suppress(InputError):
                layout = start.layout
                if elevation is Elevation.SPLIT:
                    layout = self._strategies.layout(replace(start.scheme, elevation=elevation), start.allowance)
                if layout.places() not in tried:
                    tried.add(layout.places())
                    kinds = stamp(moves := Moves(self._wirings, self._needs(allowance), layout), patterned)
                    if elevation is Elevation.LOW or moves.has_a_switch_under_a_server:
                        yield _Seed(start, moves, kinds)

    def _fixed(self, strategy: Strategy, allowance: Allowance) -> _Estimated:
        """The cheapest of a strategy's variants that fits."""
        found, refusals = self._variants(strategy, allowance)
        if not found:
            raise self._strategies.with_all_racks_needed(refusals[0], allowance)
        return min(found, key=lambda estimated: estimated.rank)

    def _variants_of(self, strategy: Strategy, allowance: Allowance) -> tuple[list[_Estimated], list[InputError]]:
        found, refusals = [], []
        for gap, hub in VARIANTS[strategy][: None if self._movable else 1]:
            try:
                found += self._with_room_for_cables(Scheme(strategy, gap, hub), allowance)
            except InputError as error:
                refusals.append(error.with_traceback(None))
        return found, refusals

    def _with_room_for_cables(self, scheme: Scheme, allowance: Allowance) -> list[_Estimated]:
        """A scheme's densest layout; and if its cables overfill the managers by the estimate, the densest that do not.

        Copper is thicker than the cords that are allowed for. All like devices get more room, so like pods stay alike.
        """
        found = densest = self._estimated(scheme, self._strategies.layout(scheme, allowance), allowance)
        with suppress(InputError):
            for _ in range(MOST_MENDS):
                if not found.full_racks:
                    break
                allowance = self._with_true_cords(found)
                found = self._estimated(scheme, self._strategies.layout(scheme, allowance), allowance)
        return [densest] if found.full_racks or found is densest else [densest, found]

    def _with_true_cords(self, found: _Estimated) -> Allowance:
        needs, allowed = self._needs(found.allowance).with_plant, defaultdict[int, float](float)
        places = [
            each for each in zip(self._devices, found.layout.rack.tolist(), strict=True) if each[1] in found.full_racks
        ]
        for device, rack in places:
            allowed[rack] += needs[device.name].cords
        cords = dict(found.allowance.cords)
        for device, rack in (each for each in places if allowed[each[1]]):
            own = needs[device.name].cords * found.full_racks[rack] / allowed[rack] * _SPARE
            kind = device.fabric, device.role, device.model
            cords[kind] = max(own, cords.get(kind, 0))
        return replace(found.allowance, cords=tuple(cords.items()))

    def _estimated(self, scheme: Scheme, layout: Layout, allowance: Allowance) -> _Estimated:
        estimate, racks = self._wirings.estimate, self._floor.racks
        cells = estimate.priced(layout, estimate.all)
        loads = estimate.loads(*estimate.all.racks(layout), cells)
        bare = self._needs(allowance).bare
        later = np.bincount(layout.rack, [bare[device.name].cords for device in self._devices], len(racks)).tolist()
        held = {at: cords + later[at] for at, (cords, _) in loads.items()}
        full = {at: cords for at, cords in held.items() if cords > racks[at].max_cables}
        return _Estimated(scheme, layout, allowance, estimate.total(cells), full, self._crowding(layout))

    def _crowding(self, layout: Layout) -> int:
        racks, bare = self._floor.racks, self._needs(Allowance()).bare
        ports = np.bincount(layout.rack, [bare[device.name].ports for device in self._devices], len(racks))
        crowded = [
            self._devices[at] for at in self._movable if ports[layout.rack[at]] > self._most_ports[layout.rack[at]]
        ]
        if not crowded:
            return 0
        empty = [racks[at] for at in np.setdiff1d(np.arange(len(racks)), layout.rack).tolist()]
        kinds = {(device.role, device.position, device.future) for device in crowded}
        spots = (
            Spot(rack, range(0), role, Position(at.racks), future=later) for role, at, later in kinds for rack in empty
        )
        return 1 + any(refusal(spot) is None for spot in spots)


def _is_searched(device: Device) -> bool:
    return device.placement in (None, Strategy.AUTO)

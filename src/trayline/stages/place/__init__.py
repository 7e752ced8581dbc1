"""Which rack and unit each device gets: by a fixed strategy, or by a search that starts from them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from trayline.model.catalog import Catalog
from trayline.model.design import Role, Strategy
from trayline.model.errors import InputError
from trayline.model.netlist import Netlist
from trayline.model.plan import Placed
from trayline.model.prices import LinkPrices
from trayline.stages.place.board import RackSlots, Rules
from trayline.stages.place.estimate import Estimate, Layout
from trayline.stages.place.fixed import Fixed
from trayline.stages.place.floor import Floor
from trayline.stages.place.needs import Allowance, needs
from trayline.stages.place.schemes import VARIANTS, Elevation, Scheme
from trayline.stages.place.search import search

__all__ = ["Allowance", "Floor", "Placement", "Placer"]

_MOST_RETRIES = 3


@dataclass(frozen=True)
class Placement:
    strategy: Strategy
    """AUTO if the search found it."""
    devices: tuple[Placed, ...]
    estimate: float
    allowance: Allowance


@dataclass(frozen=True)
class _Tried:
    scheme: Scheme
    layout: Layout
    allowance: Allowance
    overfull: bool = False
    cost: float = 0.0


class Placer:
    def __init__(self, netlist: Netlist, floor: Floor, catalog: Catalog, tariffs: Callable[[], LinkPrices]) -> None:
        self._devices, self._floor, self._catalog, self._tariffs = netlist.devices, floor, catalog, tariffs
        self._fixed, self._needs = Fixed(netlist, floor), needs(netlist, catalog)
        self._movable = [
            at for at, each in enumerate(self._devices) if each.role is not Role.SERVER and not (each.rack and each.u)
        ]
        self._tried: dict[tuple[Scheme, Allowance], _Tried] = {}
        self._rules: dict[tuple[Allowance, float], Rules] = {}

    @property
    def has_choice(self) -> bool:
        return bool(self._movable)

    def fixed(self, strategy: Strategy, allowance: Allowance) -> Placement:
        """The cheapest of a strategy's variants that fits."""
        best = self._best(strategy, allowance)
        return self._placement(strategy, best.layout, best.cost, best.allowance)

    def searched(self, allowance: Allowance, share: float = 1.0) -> Placement:
        """It starts from servers with no gaps and from the best fixed strategy, each in every elevation."""
        found: dict[Strategy, _Tried] = {}
        for strategy in Strategy:
            with suppress(InputError):
                found[strategy] = self._best(strategy, allowance)
        dense = [found.pop(Strategy.AUTO)] if Strategy.AUTO in found else []
        starts = dense + sorted(found.values(), key=lambda each: (each.overfull, each.cost))[:1]
        seeds = [each.layout for each in starts or [self._best(Strategy.MIDDLE_OF_ROW, allowance)]]
        for start in starts:
            for elevation in (Elevation.SPLIT, Elevation.RAISED):
                with suppress(InputError):
                    scheme = replace(start.scheme, elevation=elevation)
                    seeds.append(self._fixed.layout(scheme, self._needs(start.allowance)))
        distinct = {(seed.rack.tobytes(), seed.unit.tobytes()): seed for seed in seeds}
        best = search(self._rules_for(allowance, share), list(distinct.values()), self._movable)
        return self._placement(Strategy.AUTO, best, self._estimate.total(best), allowance)

    @cached_property
    def _estimate(self) -> Estimate:
        return Estimate(self._floor, self._devices, self._catalog.models, self._tariffs())

    def _rules_for(self, allowance: Allowance, share: float = 1.0) -> Rules:
        if (key := (Allowance(panels=allowance.panels), share)) not in self._rules:
            self._rules[key] = Rules(self._estimate, self._devices, self._catalog.models, self._needs(key[0]), share)
        return self._rules[key]

    def _best(self, strategy: Strategy, allowance: Allowance) -> _Tried:
        tried, refusals = [], []
        for gap, hub in VARIANTS[strategy][: None if self.has_choice else 1]:
            try:
                tried.append(self._try(Scheme(strategy, gap, hub), allowance))
            except InputError as error:
                refusals.append(error)
        if not tried:
            raise self._fixed.whole_refusal(refusals[0], self._needs(allowance))
        return min(tried, key=lambda each: (each.overfull, round(each.cost)))

    def _try(self, scheme: Scheme, allowance: Allowance) -> _Tried:
        """Thick copper takes more of a rack's managers than is allowed for. If it overfills one, more is allowed."""
        if (scheme, allowance) not in self._tried:
            first = result = self._judged(scheme, allowance)
            with suppress(InputError):
                for _ in range(_MOST_RETRIES):
                    result = (
                        self._judged(scheme, result.allowance.grown({"rack-cables"})) if result.overfull else result
                    )
            self._tried[scheme, allowance] = first if result.overfull else result
        return self._tried[scheme, allowance]

    def _judged(self, scheme: Scheme, allowance: Allowance) -> _Tried:
        layout = self._fixed.layout(scheme, self._needs(allowance))
        if not self.has_choice or not self._estimate.links:
            return _Tried(scheme, layout, allowance)
        board = RackSlots(self._rules_for(allowance), layout)
        return _Tried(scheme, layout, allowance, bool(board.over[0].any()), board.cost)

    def _placement(self, strategy: Strategy, layout: Layout, cost: float, allowance: Allowance) -> Placement:
        racks, models = self._floor.racks, self._catalog.models
        devices = tuple(
            Placed(each.name, each.model, each.role, racks[rack].name, unit, models[each.model].height_u, each.fabric)
            for each, rack, unit in zip(self._devices, layout.rack.tolist(), layout.unit.tolist(), strict=True)
        )
        return Placement(strategy, devices, cost, allowance)

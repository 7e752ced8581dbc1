"""Place, route, plant and check: once for a placement, and again for each that has a chance."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from trayline.check import checked
from trayline.measure.lengths import Sites
from trayline.model.design import Design, Strategy
from trayline.model.errors import InputError
from trayline.model.findings import Severity
from trayline.model.netlist import Netlist
from trayline.model.plan import Detours, Plan
from trayline.revision.issued import IssuedPlan
from trayline.stages.place import Allowance, Floor, Placement, Placer
from trayline.stages.place.revised import racks_left
from trayline.stages.plant import Plant
from trayline.stages.route import Network, route
from trayline.stages.route.relief import relieve

Starting = Callable[[str], None]
"""It is told the name of each stage as that begins."""

FIXED = (Strategy.MIDDLE_OF_ROW, Strategy.TOP_OF_RACK, Strategy.END_OF_ROW, Strategy.CENTRAL)
_MOST_RETRIES = 3
_PRICE_ALL_LINKS = 4096
"""In a larger plan, a placement is priced in full only if its estimate gives it a chance."""
_WORTH_SEARCHING = 0.001
"""The share of the cost that the search must save, to be preferred to a pattern that crews know."""


class Planner:
    def __init__(
        self, design: Design, netlist: Netlist, network: Network, starting: Starting, kept: IssuedPlan | None = None
    ) -> None:
        self._design, self._netlist, self._network, self._starting = design, netlist, network, starting
        self._plant, self._kept = Plant(design, netlist, kept), kept
        floor = Floor(
            racks_left(network.racks, kept.plan) if kept else network.racks,
            network.distances,
            network.fed_from_below(),
            network.barred,
        )
        self._placer = Placer(netlist, floor, design.catalog, lambda: self._plant.tariffs)

    def once(self, placement: Placement) -> Plan:
        """Route, cable and check a placement. Cables are sent round full trays for as long as that helps."""
        design, detours = self._design, Detours()
        self._starting("route")
        sites = Sites(
            design.floorplan.racks, placement.devices, (self._kept.plan if self._kept else design).catalog.models
        )
        ways = route(self._netlist.nets, sites, self._network, design.hub)

        def cabled() -> Plan:
            self._starting("plant")
            result = self._plant.cabled(placement.devices, sites, ways, detours)
            self._starting("check")
            return checked(replace(result, fabrics=self._netlist.fabrics, placement=self._name(placement)))

        result = cabled()
        for _ in range(_MOST_RETRIES):
            if not _overfill(result) or not (
                more := relieve(result, self._network, frozenset(self._kept.plan.cable if self._kept else ()))
            ):
                break
            detours |= more
            if _harm(relieved := cabled()) >= _harm(result):
                break
            result = relieved
        return result

    def best(self) -> Plan:
        """The cheapest without errors; failing that, the one with the fewest."""
        plans: list[tuple[Placement, Plan]] = []
        for placement in sorted(self._placements(), key=lambda each: each.estimate):
            if not any(
                each.devices == placement.devices or self._outclasses(each, made, placement) for each, made in plans
            ):
                plans.append((placement, self._fitted(placement)))

        def merit(pair: tuple[Placement, Plan]) -> tuple[float, ...]:
            return (
                _faults(pair[1]),
                pair[1].totals.unpriced,
                pair[1].totals.cost * (1 + _WORTH_SEARCHING * (pair[0].strategy is Strategy.AUTO)),
            )

        return min(plans, key=merit)[1]

    def _placements(self) -> Iterator[Placement]:
        """Placement allows for the worst that the plant could need. A hall that refuses that may yet do."""
        self._starting("place")
        asked = self._design.placement
        strategies = (
            [asked] if asked is not Strategy.AUTO else [*FIXED, asked] if self._placer.has_choice else FIXED[:1]
        )
        refusals = []
        for strategy in strategies:
            for share in (1.0, 0.5, 0.0):
                try:
                    placement = self._place(strategy, Allowance(share, share, share))
                except InputError as error:
                    refusals.append(error)
                else:
                    if share == 1 or not _overfull(self.once(placement)):
                        yield placement
                        strategies = []
                        break
        if strategies:
            raise refusals[0]

    def _place(self, strategy: Strategy, allowance: Allowance, retry: int = 0) -> Placement:
        if strategy is Strategy.AUTO:
            return self._placer.searched(allowance, 0.98 * 0.9**retry)
        return self._placer.fixed(strategy, allowance)

    def _fitted(self, placement: Placement) -> Plan:
        """Small trunks take more of a rack than placement allows for. Failing a cure, the first plan stands."""
        first = result = self.once(placement)
        with suppress(InputError):
            for retry in range(1, _MOST_RETRIES + 1 if self._placer.has_choice else 0):
                if not (broken := _overfull(result)):
                    break
                before, placement = placement, self._place(placement.strategy, placement.allowance.grown(broken), retry)
                result = result if placement.devices == before.devices else self.once(placement)
        return first if _overfull(result) else result

    def _outclasses(self, placement: Placement, result: Plan, other: Placement) -> bool:
        doubt = max(0.002 * placement.estimate, 2 * abs(result.totals.cost - placement.estimate))
        return (
            len(result.links) > _PRICE_ALL_LINKS and not result.errors and other.estimate > placement.estimate + doubt
        )

    def _name(self, placement: Placement) -> str:
        if not self._placer.has_choice:
            return self._kept.issued.placement if self._kept else ""
        if self._design.placement is not Strategy.AUTO:
            return str(placement.strategy)
        return "auto, by search" if placement.strategy is Strategy.AUTO else f"auto, which chose {placement.strategy}"


def _overfull(plan: Plan) -> set[str]:
    return {each.rule for each in plan.findings if each.rule.startswith("rack-") and each.severity is Severity.ERROR}


def _overfill(plan: Plan) -> float:
    """How far past their limits the trays are, all told."""
    fills = (tray.fill - max(tray.filled, tray.fill_limit(plan.rules.tray_fill)) for tray in plan.trays)
    weights = (tray.kg_m - tray.max_kg_m for tray in plan.trays if tray.max_kg_m is not None)
    return sum(max(0.0, each) for each in (*fills, *weights))


def _harm(plan: Plan) -> tuple[int, float]:
    return sum(not link.cables for link in plan.links), _overfill(plan)


def _faults(plan: Plan) -> int:
    """A proposed tray that is too full will be made wider."""
    errors = (each for each in plan.findings if each.severity is Severity.ERROR)
    return sum(len(each.subjects) for each in errors if each.rule != "tray-fill" or not plan.trays[0].proposed)

"""The one loop: it takes the placements cheapest first, cables those that have a chance, and keeps the best plan.

A shortfall becomes a constraint, and its placement joins the queue again.

| shortfall                      | constraint                                                           |
|--------------------------------|----------------------------------------------------------------------|
| no room for some devices       | less is set aside for managers and the plant; then none for growth   |
| a rack is too full, by so much | its devices need what they proved to, and its zone holds its panels  |
| its managers stay too full     | its links take optics in place of copper                             |

A small hall is then placed again, so that its like racks stay alike. In a larger one, switches leave that rack alone.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from trayline.check.waivers import Waivers
from trayline.measure.optics.headroom import short_of_margin
from trayline.measure.racks.constraints import Limit
from trayline.measure.racks.overfull import RackOverfull, overfull_racks
from trayline.model.assumptions import Doubt
from trayline.model.design import Strategy
from trayline.model.errors import InputError
from trayline.model.findings import Severity
from trayline.model.floorplan import Cargo
from trayline.model.netlist import Netlist
from trayline.model.plan import Plan
from trayline.pipeline.job import Constraints, Job
from trayline.pipeline.run import cabled, placed, routed
from trayline.stages.demands.zones import Zone
from trayline.stages.place import FIXED, MOST_MENDS, PACKED, Allowance, Placement, RackDemand, movable
from trayline.stages.route import Routing
from trayline.words import listing

_SMALL_LINKS = 10_000
"""With so few links, every placement that has a chance is cabled."""
_TINY_LINKS, _USUAL_ERROR, _DOUBT = 1024, 0.01, 0.03
"""A placement has a chance if its estimate is under the best plan's cost. In a tiny hall, or where that plan's estimate
erred by more than is usual, it also has one within `_DOUBT` of that estimate.
"""
_HUGE_LINKS = 50_000
"""With more links, another placement is cabled only to mend a rack."""
_HOPELESS_OVERFILL = 2.0
"""In a hall that is not small, no other placement is tried for a tray that is this far past its limit."""
_TRAY_FILL, _IN_NO_PLACEMENT = "tray-fill", (Doubt.UNSETTLED, "tray-clash")
"""An open question, or a tray that runs through a rack, is mended in the input and not by any placement."""
_WORTH_WIDENING = 0.02
_WORTH_SEARCHING = 0.001
"""The share of the cost that the search must save, to be preferred to a pattern that crews know."""


class _Merit(NamedTuple):
    """How good a plan is. Least is best, and the fields count in this order."""

    future_devices_unplaced: int
    errors: int
    short_of_margin: int
    unpriced: int
    cramped: int
    cost: float


class _Attempt(NamedTuple):
    constraints: Constraints
    placement: Placement

    @property
    def cramped(self) -> int:
        """How far it falls short of room for hands."""
        return 2 * self.placement.crowding + (not self.constraints.allowance.managers)

    @property
    def rank(self) -> tuple[int, bool, int, int, int, float]:
        unserved, unpriced, cost = self.placement.estimate
        return (
            self.constraints.growth_dropped,
            self.placement.overfull,
            unserved,
            unpriced,
            self.cramped,
            _handicapped(cost, self.constraints),
        )


class _Result(NamedTuple):
    attempt: _Attempt
    plan: Plan
    merit: _Merit
    full: list[RackOverfull]
    is_curable: bool
    """It has a fault that another placement might not have."""
    overfill: float

    @property
    def wants_less_room(self) -> bool:
        has_other_faults = _faulty(self.plan, but=(*_IN_NO_PLACEMENT, *Limit)) or self.merit.short_of_margin
        return bool(self.merit.unpriced or (self.is_curable and (has_other_faults or self.plan.growth.homeless)))


def best_plan(job: Job) -> Plan:
    """The best plan of any strategy, at its full size. If none has room, the first one's refusal is raised."""
    search = _Search(job)
    best = min(results := search.results(), key=lambda result: result.merit, default=None)
    if best is None:
        raise search.refusals[0]
    words = _strategy_words(job, best.attempt.constraints.strategy) + _what_trays_cost(best, results)
    return best.plan.changed(placement=words)


def _what_trays_cost(best: _Result, results: list[_Result]) -> str:
    """Words for a much cheaper plan that lost only because trays are too small for it."""
    if best.merit.errors:
        return ""
    for other in sorted(results, key=lambda result: result.merit.cost):
        errors = [finding for finding in other.plan.findings if finding.severity is Severity.ERROR]
        saving = 1 - other.merit.cost / best.merit.cost if best.merit.cost else 0
        if saving > _WORTH_WIDENING and errors and all(finding.rule == _TRAY_FILL for finding in errors):
            return f"; another costs {saving:.0%} less, but overfills {listing(e.subjects[0] for e in errors)}"
    return ""


class _Search:
    def __init__(self, job: Job) -> None:
        self._job, self._links = job, len(job.netlist.nets)
        self._queue, self._without_room = list[_Attempt](), list[Constraints]()
        self._found, self._tried = list[_Result](), list[tuple[object, ...]]()
        self._too_tight: list[_Result] = []
        """The best of those that had less set aside, and whose racks then proved too full."""
        self._routes_fall_short = False
        self.refusals: list[InputError] = []

    def results(self) -> list[_Result]:
        """Room for hands gives way where it leaves links out of reach; in a small hall, any fault but a full rack."""
        self._start(Allowance())
        if self._links > _SMALL_LINKS and self._queue and all(e.placement.estimate.unserved for e in self._queue):
            self._start(Allowance(spread=False))
        self._work()
        if self._links <= _SMALL_LINKS:
            for denser in (Allowance(spread=False), PACKED):
                if self._found and all(result.wants_less_room for result in self._found):
                    self._start(denser)
                    self._work()
        if best := min(self._found or self._too_tight, key=lambda result: result.merit, default=None):
            self._thin_out(best)
        return self._found

    def _thin_out(self, best: _Result) -> None:
        """As a last resort, the racks whose managers are too full get optics in place of copper."""
        racks = frozenset(full.rack for full in best.full if full.limit is Limit.CABLE_SPACE)
        if racks and any(cable.kind.cargo is Cargo.COPPER for cable in best.plan.new_cables):
            self._try(best.attempt._replace(constraints=replace(best.attempt.constraints, without_copper=racks)))

    def _start(self, allowance: Allowance) -> None:
        for strategy in _strategies(self._job):
            self._place(Constraints(strategy, allowance=allowance))

    def _work(self) -> None:
        while (tighter := next(filter(self._is_wanted, self._without_room), None)) or self._queue:
            if tighter:
                self._without_room.remove(tighter)
                self._place(tighter)
                continue
            self._queue.sort(key=lambda each: each.rank)
            attempt = self._queue.pop(0)
            if all(self._has_a_chance(attempt, known) for known in self._found):
                self._try(attempt)

    def _is_wanted(self, tighter: Constraints) -> bool:
        """Whether to place again, with less set aside, a strategy that found no room."""
        others = (*self._queue, *(result.attempt for result in self._found))
        return all(
            self._links <= _SMALL_LINKS and tighter.growth_dropped <= e.constraints.growth_dropped for e in others
        )

    def _place(self, constraints: Constraints) -> None:
        try:
            self._queue.append(_Attempt(constraints, placed(self._job, constraints)))
        except InputError as error:
            if constraints.allowance.managers:
                self._place(replace(constraints, allowance=replace(constraints.allowance, managers=False)))
                return
            if constraints.mends or not (constraints.allowance.spread or constraints.allowance.is_relaxed):
                return
            if not constraints.allowance.is_relaxed:
                is_first = constraints.strategy is _strategies(self._job)[0]
                self.refusals.insert(0 if is_first else len(self.refusals), error.with_traceback(None))
            self._relax(constraints)

    def _relax(self, now: Constraints) -> None:
        if relaxed := now.allowance.relaxed():
            self._without_room.append(replace(now, allowance=relaxed))
        elif now.growth_dropped + 1 < len(self._job.netlists):
            self._without_room.append(Constraints(now.strategy, now.growth_dropped + 1))

    def _has_a_chance(self, attempt: _Attempt, known: _Result) -> bool:
        """Whether an attempt could do better than a plan that has been made."""
        if not known.is_curable:
            unserved, unpriced, cost = known.attempt.placement.estimate
            is_doubted = self._links <= _TINY_LINKS or cost > known.plan.totals.cost * (1 + _USUAL_ERROR)
            cost = max(cost * (1 + _DOUBT * is_doubted), known.plan.totals.cost)
            to_beat = 0, unserved * bool(known.merit.errors), unpriced * bool(known.merit.unpriced), known.merit.cramped
            growth_dropped, _, *rest = attempt.rank  # a rack's estimate errs on the full side
            return self._links <= _SMALL_LINKS and (growth_dropped, *rest) <= (*to_beat, cost)
        if self._links <= _SMALL_LINKS or attempt.constraints.mends:
            return True
        return self._links <= _HUGE_LINKS and not self._routes_fall_short and any(known.merit[1:3])

    def _best_routed(self, first: _Attempt) -> tuple[_Attempt, Routing]:
        """In a hall that is not small: the cheapest placement whose routes do not fall short, or else the nearest."""
        best = first, routed(self._job, *first)
        while self._links > _SMALL_LINKS and self._queue and not self._found:
            (attempt, routing), other = best, self._queue[0]
            if routing.unserved:
                is_promising = other.placement.estimate.unserved < max(1, attempt.placement.estimate.unserved)
            elif self._links > _HUGE_LINKS and routing.is_full_across_the_hall:
                is_promising = False
            else:
                is_promising = 0 < routing.overfill < _HOPELESS_OVERFILL
            if not is_promising:
                break
            del self._queue[0]
            best = min(best, (other, routed(self._job, *other)), key=lambda each: (each[1].unserved, each[1].overfill))
        self._routes_fall_short = bool(best[1].unserved or best[1].overfill)
        return best

    def _try(self, attempt: _Attempt) -> None:
        constraints = attempt.constraints
        key = attempt.placement.devices, constraints.zones, constraints.held_back, constraints.without_copper
        if key in self._tried:
            if constraints.allowance.is_relaxed:
                self._relax(constraints)
            return
        self._tried.append(key)
        attempt, routing = self._best_routed(attempt)
        if any(_overfills_less(known, routing) for known in self._found):
            return
        constraints, plan = attempt.constraints, cabled(self._job, routing)
        waivers = Waivers(plan)
        full = [e for e in overfull_racks(plan) if not waivers.covering(e.limit, (e.rack, *e.devices))]
        result = _Result(
            attempt, plan, _merit(plan, attempt), full, _is_curable(plan, self._job.netlist), routing.overfill
        )
        if full and constraints.allowance.is_relaxed:  # it counts only if its racks then hold the plant
            self._too_tight = [min([*self._too_tight, result], key=lambda each: each.merit)]
            self._relax(constraints)
            return
        self._found.append(result)
        zones = dict(_outgrown_zones(plan, routing)) if result.merit.errors or result.merit.short_of_margin else {}
        if (full or zones) and constraints.mends < MOST_MENDS:
            constraints = _mended(constraints, plan, full, zones, any(served.reason for served in routing.served))
            if self._links > _SMALL_LINKS and (eased := self._eased(attempt, plan, full)):
                self._queue.append(_Attempt(constraints, eased))
            else:
                self._place(constraints)

    def _eased(self, attempt: _Attempt, plan: Plan, full: list[RackOverfull]) -> Placement | None:
        """The placement with a few switches moved out of the full racks, if that is enough."""
        placer, allowance = self._job.placer(attempt.constraints.growth_dropped), attempt.constraints.allowance
        return placer.eased(attempt.placement, _with_true_loads(allowance, plan, plan.rack), {e.rack for e in full})


def _overfills_less(known: _Result, routing: Routing) -> bool:
    """Whether a plan whose only errors are full trays is nearer to fitting them than these routes are."""
    return 0 < known.overfill <= routing.overfill and not _faulty(known.plan, but=(*_IN_NO_PLACEMENT, _TRAY_FILL))


def _mended(now: Constraints, plan: Plan, full: list[RackOverfull], zones: dict[str, Zone], auto: bool) -> Constraints:
    """With `auto`, some trunks were the router's choice, and so it can give up those whose panels do not fit."""
    units = Counter[str]()
    for overfull in (each for each in full if auto and each.limit is Limit.SPACE):
        units[overfull.rack] += math.ceil(overfull.by)
    allowance = _with_true_loads(now.allowance, plan, dict.fromkeys(each.rack for each in full))
    return replace(
        now, allowance=allowance, zones={**now.zones, **zones}, held_back=now.held_back + units, mends=now.mends + 1
    )


def _with_true_loads(allowance: Allowance, plan: Plan, racks: Iterable[str]) -> Allowance:
    """With what each of these racks proved to hold."""
    more = []
    for rack in racks:
        load, devices = plan.loads[rack], plan.devices_in[rack]
        panels = sum(device.height_u for device in devices if device.is_new_panel)
        names = tuple(device.name for device in devices if not device.is_new_panel)
        more.append((names, RackDemand(0, load.watts, load.weight_kg, load.cords, panels)))
    return replace(allowance, full_racks=(*allowance.full_racks, *more))


def _outgrown_zones(plan: Plan, routing: Routing) -> Iterator[tuple[str, Zone]]:
    """The racks with a panel outside its zone, each with a zone that holds them all."""
    for rack, zone in routing.zones.items():
        units = [unit for device in plan.devices_in[rack] if device.is_new_panel for unit in device.units]
        if units and not zone.lowest <= min(units) <= max(units) <= zone.highest:
            yield rack, Zone(min(units), max(units))


def _strategies(job: Job) -> list[Strategy]:
    """The strategies to try. They apply to each switch whose fabric has no fixed strategy of its own."""
    devices = job.netlist.devices
    asked = [devices[at].placement or job.design.placement for at in movable(job.netlist)]
    if Strategy.AUTO in asked:
        return [*FIXED, Strategy.AUTO]
    return asked[:1] or [FIXED[0] if job.design.placement is Strategy.AUTO else job.design.placement]


def _handicapped(cost: float, constraints: Constraints) -> float:
    return cost * (1 + _WORTH_SEARCHING * (constraints.strategy is Strategy.AUTO))


def _faulty(made: Plan, but: Collection[str] = _IN_NO_PLACEMENT) -> list[str]:
    """The subjects of its errors, but for those of some rules."""
    errors = (each for each in made.findings if each.severity is Severity.ERROR and each.rule not in but)
    return [subject for finding in errors for subject in finding.subjects]


def _is_curable(made: Plan, netlist: Netlist) -> bool:
    """No placement changes a link or a cable whose devices all have fixed places."""
    fixed = {device.name for device in netlist.devices if device.rack and device.u}

    def is_fixed(name: str) -> bool:
        if link := made.link.get(name):
            return fixed.issuperset((link.a.device, link.b.device))
        return name in made.cable and fixed.issuperset(end.device for end in made.cable[name].ends)

    return bool(made.growth.homeless) or not all(map(is_fixed, (*_faulty(made), *short_of_margin(made))))


def _merit(made: Plan, attempt: _Attempt) -> _Merit:
    faults = len(_faulty(made))
    cost = _handicapped(made.totals.cost, attempt.constraints)
    return _Merit(
        len(made.growth.homeless), faults, len(short_of_margin(made)), made.totals.unpriced, attempt.cramped, cost
    )


def _strategy_words(job: Job, strategy: Strategy) -> str:
    if not movable(job.netlist):
        return job.issued.whole.placement if job.issued else ""
    own = [
        f"{each.name}: {each.placement}" for each in job.design.fabrics if each.placement not in (None, Strategy.AUTO)
    ]
    words = "auto, by search" if strategy is Strategy.AUTO else f"auto, which chose {strategy}"
    words += ", for the cost at full size" * bool(job.netlist.asked.future)
    return "; ".join([words if _strategies(job)[1:] else str(job.design.placement), *own])

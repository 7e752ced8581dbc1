"""The one repair loop. It turns an attempt's shortfalls into constraints, and runs again the stages that those touch.

| shortfall    | constraint                                                        | stages that run again |
|--------------|-------------------------------------------------------------------|-----------------------|
| NoRoom       | less is set aside for the plant; then no room is kept for growth  | all                   |
| OutOfReach   | those links are chosen for at their true lengths                  | route, plant          |
| TrayOverfull | just enough cables take another way                               | route, plant          |
| RackOverfull | more is set aside against that limit                              | all                   |
"""

from collections import Counter
from dataclasses import replace
from typing import TypeVar

from trayline.measure.shortfalls import NoRoom, OutOfReach, RackOverfull, Shortfall, TrayOverfull
from trayline.model.design import Strategy
from trayline.pipeline.job import Attempt, Constraints, Job
from trayline.stages.place import Allowance, Placement, movable
from trayline.stages.route.relief import relieve

_MOST_ROUNDS = 64
_MOST_TRIES = 3
"""Of placing again for full racks; and for each placement, of going round full trays."""

_Kind = TypeVar("_Kind", bound=Shortfall)


def repaired(job: Job, strategy: Strategy, placement: Placement | NoRoom) -> Attempt | NoRoom:
    """The attempt under one strategy that falls least short, starting from this placement."""
    attempts, tries = [job.attempt(placement, Constraints())], Counter[type]()
    for _ in range(_MOST_ROUNDS):
        if (remedy := _remedy(job, attempts[-1], tries)) is None:
            break
        kind, constraints = remedy
        attempts.append(_run_again(job, strategy, attempts[-1], constraints))
        tries[kind] += 1
        if attempts[-1].plan is not attempts[-2].plan and kind in (NoRoom, RackOverfull):
            tries[TrayOverfull] = 0
    if fitting := [attempt for attempt in attempts if _fits(attempt)]:
        return _least_short(fitting)
    usual = [attempt for attempt in attempts if not attempt.constraints.allowance.is_relaxed]
    return _of_kind(usual[-1], NoRoom)[0]


def _remedy(job: Job, attempt: Attempt, tries: Counter[type]) -> tuple[type, Constraints] | None:
    """The first kind of shortfall that something can be done about, and the constraints that do it."""
    now, plan = attempt.constraints, attempt.plan
    for short in _of_kind(attempt, OutOfReach):
        needs = {link: tuple(map(max, run, now.needs.get(link, run))) for link, run in short.needed_m.items()}
        if (needs := {**now.needs, **needs}) != now.needs:
            return OutOfReach, replace(now, needs=needs)
    if not _fits(attempt):
        if tries[RackOverfull]:
            return None
        if relaxed := now.allowance.relaxed():
            return NoRoom, replace(now, allowance=relaxed)
        if now.growth_dropped + 1 < len(job.netlists):
            return NoRoom, replace(now, growth_dropped=now.growth_dropped + 1, allowance=Allowance())
        return None
    assert plan and attempt.placement
    if _of_kind(attempt, TrayOverfull) and tries[TrayOverfull] < _MOST_TRIES:
        detours = now.detours | relieve(plan, job.network, job.issued.staying.cable if job.issued else ())
        if detours != now.detours:
            return TrayOverfull, replace(now, detours=detours, needs={})
    if (racks := _of_kind(attempt, RackOverfull)) and tries[RackOverfull] < _MOST_TRIES and movable(job.netlist):
        grown = attempt.placement.allowance.grown({each.limit for each in racks})
        return RackOverfull, replace(now, allowance=grown)
    return None


def _run_again(job: Job, strategy: Strategy, last: Attempt, constraints: Constraints) -> Attempt:
    placing = Constraints(constraints.growth_dropped, constraints.allowance)
    if last.placement and placing == Constraints(last.constraints.growth_dropped, last.constraints.allowance):
        return job.attempt(last.placement, constraints)
    (placement,) = job.placements([strategy], placing)
    if isinstance(placement, Placement) and last.placement and placement.devices == last.placement.devices:
        return replace(last, constraints=constraints, placement=placement)
    return job.attempt(placement, placing)


def _fits(attempt: Attempt) -> bool:
    """A placement that set less aside than usual counts only if its racks then hold the plant."""
    relaxed = attempt.constraints.allowance.is_relaxed
    return attempt.plan is not None and not (relaxed and _of_kind(attempt, RackOverfull))


def _least_short(attempts: list[Attempt]) -> Attempt:
    """If no placement cures the racks, the first one stands."""
    cured = [attempt for attempt in attempts if not _of_kind(attempt, RackOverfull)]
    first = [attempt for attempt in attempts if attempt.placement is attempts[0].placement]

    def shortness(attempt: Attempt) -> tuple[bool, int, float]:
        unserved = sum(not link.cables for link in attempt.plan.links) if attempt.plan else 0
        overfill = sum(each.by for each in _of_kind(attempt, TrayOverfull))
        return bool(_of_kind(attempt, OutOfReach)), unserved, overfill

    return min(cured or first, key=shortness)


def _of_kind(attempt: Attempt, kind: type[_Kind]) -> list[_Kind]:
    return [each for each in attempt.shortfalls if isinstance(each, kind)]

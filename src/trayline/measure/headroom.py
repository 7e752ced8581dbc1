"""How near a plan's links are to failing."""

import heapq
import math

from trayline.model.cables import Assembly
from trayline.model.figures import Headroom, IfLonger, Margin
from trayline.model.geometry import exceeds, mm
from trayline.model.plan import Plan
from trayline.model.standards import Kind

_LISTED = 10
_LONGER_BY_M = (0.3, 1.0)


def headroom(plan: Plan) -> Headroom:
    """Copper and AOC are measured by what they need, since one that is ordered at its reach may have room to spare."""
    reach, loss = [], []
    for link in plan.links:
        if link.length_m is None or link.reach_m is None or not link.cables or math.isinf(link.reach_m):
            continue
        first = plan.cable[link.cables[0]]
        taken = first.needed_m if first.part in plan.catalog.assemblies else link.length_m
        reach.append((link.reach_m - taken, link.id, link.reach_m))
        if link.loss_db is not None and link.budget_db is not None:
            loss.append((link.budget_db - plan.rules.loss_margin_db - link.loss_db, link.id, link.budget_db))
    nearest = (
        tuple(Margin(name, mm(left), limit) for left, name, limit in heapq.nsmallest(_LISTED, each))
        for each in (reach, loss)
    )
    return Headroom(next(nearest), next(nearest), tuple(_if_longer(plan, by) for by in _LONGER_BY_M))


def _if_longer(plan: Plan, by_m: float) -> IfLonger:
    """Slack and loops are kept whole. A cord from a device to its panel has no route that could grow."""
    more: dict[str, float] = {}
    extra = by_m * (1 + plan.rules.slack)
    for cable in plan.cables:
        if exceeds(cable.needed_m + extra, cable.length_m):
            part = plan.catalog.cables[cable.part]
            if (
                isinstance(part, Assembly)
                or part.kind is Kind.TRUNK
                or plan.device[cable.ends[-1].device].role != "panel"
            ):
                more[cable.id] = (part.length_for(cable.needed_m + extra) or math.inf) - cable.length_m
    short, beyond = [], []
    for link in plan.links:
        if growths := [more[name] for name in link.cables if name in more]:
            short.append(link.id)
            grown = sum(growths) if plan.cable[link.cables[0]].kind is Kind.PATCH and link.cables[2:] else max(growths)
            if exceeds((link.length_m or 0) + grown, link.reach_m or 0):
                beyond.append(link.id)
    return IfLonger(by_m, tuple(short), tuple(beyond))

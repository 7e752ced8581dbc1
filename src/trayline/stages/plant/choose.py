"""For one group of cages, the cheapest medium that reaches at its ordered length, and why each other one lost."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from trayline.measure.optics.budget import Budget, judge
from trayline.model.catalog import Assembly, CablePart, Catalog, Fiber, Module, Plate
from trayline.model.design import Rules
from trayline.model.geometry import HALF_MM
from trayline.model.plan import Outcome, Verdict
from trayline.model.standards import Kind, Media
from trayline.stages.plant.groups import Shape
from trayline.stages.plant.kits import Kits
from trayline.stages.plant.options import OnePieceCable, OpticsWithCords, Option, options
from trayline.words import metres, number

Run = tuple[float, ...] | None
"""The needed length of each fibre cable of a link: a cord; or cords and trunks in turn. None if fibre has no route."""

Lengths = tuple[float | None, ...]
"""What a whole cable needs, or each splitter cord of a group. None if it has no route."""

Budgets = dict[tuple[object, str], Budget]
"""By a kit with its lengths, and a module."""

Ruler = Callable[[Option, float], Lengths]
"""Measures an option that has no run to each link. It may give infinity for what is well past the second argument."""


@dataclass(frozen=True)
class Offer:
    option: Option
    modules: tuple[Module, ...]
    """One for each cage, if the option is optical."""
    verdict: Verdict
    longest_cord: float = 0.0


@dataclass(frozen=True, eq=False)
class Decision:
    offer: Offer | None
    verdicts: tuple[Verdict, ...]


class _Sold:
    """The lengths in which some parts are sold. Rounding up to one changes no order, and makes groups alike."""

    def __init__(self, parts: Iterable[CablePart]) -> None:
        parts = list(parts)
        self._by_metre = min(
            (part.stock[-1].length_m if part.stock else 0 for part in parts if part.made_to_order), default=math.inf
        )
        self._stock = sorted({stock.length_m for part in parts for stock in part.stock})
        self.longest = math.inf if self._by_metre < math.inf else max(self._stock, default=0.0)

    def up(self, needed: float) -> float:
        index = bisect_left(self._stock, needed - HALF_MM)
        stocked = self._stock[index] if index < len(self._stock) else math.inf
        if needed > self._by_metre:
            return min(stocked, float(math.ceil(needed - HALF_MM)))
        return needed if math.isinf(stocked) else stocked


@dataclass(frozen=True)
class _Menu:
    """What could serve one shape."""

    by_media: dict[Media, list[Option] | str]
    alike: list[tuple[list[Option], _Sold]]
    """Those that have no run to each link, in sets that need the same lengths."""


class Chooser:
    """Remembers its answers: groups of one shape and the same lengths are judged once."""

    def __init__(self, catalog: Catalog, rules: Rules) -> None:
        self._catalog, self._rules, self._kits = catalog, rules, Kits(catalog)
        fibers = catalog.fibers.values()
        self._sold = [_Sold(each for each in fibers if each.kind is kind) for kind in (Kind.PATCH, Kind.TRUNK)]
        self._menus: dict[Shape, _Menu] = {}
        self._decisions: dict[object, Decision] = {}
        self._budgets: Budgets = {}

    def decide(
        self, shape: Shape, runs: Sequence[Run], ruler: Ruler, unfit: tuple[Verdict, ...] = (), exact: bool = False
    ) -> Decision:
        """`unfit` holds media that are ruled out for a larger group. `exact` says by how much each medium misses."""
        menu = self.menu(shape)
        measured = [ruler(found[0], math.inf if exact else sold.longest) for found, sold in menu.alike]
        if not exact:
            runs = [run and tuple([self._sold[nth % 2].up(each) for nth, each in enumerate(run)]) for run in runs]
            measured = [
                tuple([each and sold.up(each) for each in lengths])
                for lengths, (_, sold) in zip(measured, menu.alike, strict=True)
            ]
        if (key := (shape, unfit, exact, *runs, *measured)) not in self._decisions:
            wholes = {id(each): at for at, (found, _) in zip(measured, menu.alike, strict=True) for each in found}
            left = menu.by_media | {verdict.media: verdict.reason for verdict in unfit}
            self._decisions[key] = _best([self._medium(shape, *each, runs, wholes, exact) for each in left.items()])
        return self._decisions[key]

    def menu(self, shape: Shape) -> _Menu:
        if shape not in self._menus:
            by_media = {media: options(shape, media, self._catalog, self._kits) for media in Media}
            alike: dict[object, list[Option]] = {}
            for option in (each for found in by_media.values() if not isinstance(found, str) for each in found):
                if (way := _laid_like(option)) is not None:
                    alike.setdefault(way, []).append(option)
            sets = [
                (each, _Sold(o.part if isinstance(o, OnePieceCable) else o.kit.cord for o in each))
                for each in alike.values()
            ]
            self._menus[shape] = _Menu(by_media, sets)
        return self._menus[shape]

    def serves(self, shape: Shape, runs: Sequence[Run], made: Decision) -> bool:
        """Whether the very parts of a decision still work at other lengths."""
        if made.offer is None or isinstance(made.offer.option, OnePieceCable):
            return True
        same = replace(made.offer.option, modules=tuple((module,) for module in made.offer.modules))
        return isinstance(_optical(shape, same, runs, (), self._rules, True, self._budgets), Offer)

    def _medium(
        self,
        shape: Shape,
        media: Media,
        found: list[Option] | str,
        runs: Sequence[Run],
        wholes: dict[int, Lengths],
        exact: bool,
    ) -> Offer | Verdict:
        """The best offer in one medium, or else its nearest miss."""
        results: list[Offer | Verdict] = []
        for option in [] if isinstance(found, str) else found:
            if isinstance(option, OnePieceCable):
                pull = self._rules.pull_price * any(link.apart for link in shape.links)
                results.append(_whole(option, wholes[id(option)][0], pull, exact))
            else:
                results.append(
                    _optical(shape, option, runs, wholes.get(id(option), ()), self._rules, exact, self._budgets)
                )
        offers = [result for result in results if isinstance(result, Offer)]
        misses = [result for result in results if isinstance(result, Verdict)]
        if not all(media in link.request.media for link in shape.links):
            cost = (min(offers, key=_price).verdict.cost or 0.0) if offers else None
            reason = "it would serve, but `media` does not allow it" if offers else "`media` does not allow it"
            return Verdict(media, Outcome.NOT_ALLOWED, reason, cost)
        if isinstance(found, str):
            return Verdict(media, Outcome.COMPATIBILITY, found)
        return min(offers, key=_price) if offers else max(misses, key=lambda miss: miss.limit or 0)


def _laid_like(option: Option) -> object:
    """Equal for options whose cables need the same lengths; None for one that has a run to each link."""
    if isinstance(option, OnePieceCable):
        return option.head, option.part.legs, option.part.kind.cargo, option.part.breakout_m
    return (option.joins, option.kit.cord.breakout_m) if option.kit.cord.splits else None


def _price(offer: Offer) -> float:
    """An unknown price loses to every known one."""
    return math.inf if offer.verdict.cost is None else offer.verdict.cost


def _best(results: list[Offer | Verdict]) -> Decision:
    best = min((result for result in results if isinstance(result, Offer)), key=_price, default=None)
    verdicts = [
        result
        if isinstance(result, Verdict)
        else replace(result.verdict, outcome=Outcome.CHOSEN if result is best else Outcome.DEARER)
        for result in results
    ]
    return Decision(best, tuple(verdicts))


def _no_route(media: Media, cargo: str) -> Verdict:
    return Verdict(media, Outcome.NO_ROUTE, f"no tray that carries {cargo} joins the racks")


def _not_made(media: Media, part: Assembly | Fiber, needed: float, exact: bool) -> Verdict:
    longest = part.stock[-1].length_m
    if not exact:
        return Verdict(
            media, Outcome.REACH, f"the run needs more than the longest {part.id}, {metres(longest)}", limit=longest
        )
    reason = f"{metres(needed)} is needed, and the longest {part.id} is {metres(longest)}"
    return Verdict(media, Outcome.REACH, reason, actual=needed, limit=longest)


def _whole(option: OnePieceCable, needed: float | None, pull: float, exact: bool) -> Offer | Verdict:
    part = option.part
    if needed is None:
        return _no_route(part.media, part.kind.cargo)
    if (length := part.length_for(needed)) is None:
        return _not_made(part.media, part, needed, exact)
    reason, price = f"{part.mpn_at(length)}, {metres(length)}", part.price_at(length)
    return Offer(option, (), Verdict(part.media, Outcome.CHOSEN, reason, None if price is None else price + pull))


def _optical(
    shape: Shape,
    option: OpticsWithCords,
    runs: Sequence[Run],
    split: Lengths,
    rules: Rules,
    exact: bool,
    judged: Budgets,
) -> Offer | Verdict:
    sample, kit = option.modules[0][0], option.kit
    channels: list[list[tuple[Fiber, float, Plate | None]]] = []
    prices: list[float | None] = []
    for index, join in enumerate(option.joins):
        run = runs[join.links[0]]
        if split:
            run = None if (whole := split[index]) is None else (whole,)
        if run is None:
            return _no_route(sample.media, "fiber")
        channels.append([])
        plate = kit.trunking.plate if kit.trunking and run[1:] else None
        for part, needed in zip(kit.parts(len(run)), run, strict=True):
            if (length := part.length_for(needed)) is None:
                return _not_made(sample.media, part, needed, exact)
            channels[-1].append((part, length, plate))
            if kit.trunking and part.kind is Kind.TRUNK:
                share = kit.trunking.price_per_channel(length, rules.pull_price)
                prices.append(share and share * (1 + rules.spare_fibers))
            else:
                prices.append(part.price_at(length))
        prices.append(rules.pull_price * (not plate and any(shape.links[link].apart for link in join.links)))
    chosen = []
    sorts = [(id(kit), *[length for _, length, _ in channel]) for channel in channels]
    for cage, modules in enumerate(option.modules):
        own, misses = [nth for nth, join in enumerate(option.joins) if cage in join.cages], []
        for module in modules:
            for nth in own:
                if (sorts[nth], module.id) not in judged:
                    judged[sorts[nth], module.id] = judge(channels[nth], module.optic)
            if not (miss := _miss(module, [judged[sorts[nth], module.id] for nth in own], rules)):
                chosen.append(module)
                break
            misses.append(miss)
        else:
            return max(misses, key=lambda miss: (miss.outcome is Outcome.LOSS, miss.limit))
    prices += [module.price for module in chosen]
    cost = None if None in prices else round(math.fsum(filter(None, prices)), 2)
    reason = " with ".join(dict.fromkeys(module.id for module in chosen))
    longest = max(channel[0][1] for channel in channels)
    return Offer(option, tuple(chosen), Verdict(sample.media, Outcome.CHOSEN, reason, cost), longest)


def _miss(module: Module, budgets: list[Budget], rules: Rules) -> Verdict | None:
    worst = max(budgets, key=lambda budget: budget.length_m - budget.reach_m)
    if worst.too_long:
        limit = f"{module.id} reaches {metres(worst.reach_m)} on {worst.grade}"
        reason = f"the fibre would be {metres(worst.length_m)} as ordered, and {limit}"
        return Verdict(module.media, Outcome.REACH, reason, actual=worst.length_m, limit=worst.reach_m)
    worst = max(budgets, key=lambda budget: budget.loss_db - budget.budget_db)
    if worst.too_lossy(rules.loss_margin_db):
        loss = round(worst.loss_db + rules.loss_margin_db, 4)
        reason = f"loss and margin come to {number(loss)} dB, and {module.id} allows {number(worst.budget_db)} dB"
        return Verdict(module.media, Outcome.LOSS, reason, actual=loss, limit=worst.budget_db)
    return None

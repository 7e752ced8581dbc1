"""Price-by-length tables, from the same choice of media that a plan makes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from trayline.model.design import Design, Rules, Style
from trayline.model.floorplan import CORD_MM, Cargo
from trayline.model.prices import TRUNK_CORDS, LinkPrices, PriceByLength, PricedLinks, Rate
from trayline.stages.plant.choose import Chooser, Lengths, Offer
from trayline.stages.plant.groups import Group, Grouping, Shape
from trayline.stages.plant.options import OnePieceCable, Option

_TO_PANEL_M = 2.0
_SMALL_TRUNK_CORDS = {1: 5.5, 2: 3.3, 3: 2.7, 4: 2.0, 5: 1.7}
"""TRUNK_CORDS where only its length gives it a trunk, by the links between its two devices: no others may share it."""
_MOST_BONDED = 8
"""Links that share cages share modules and trunks, so the longest prices them all. A longer chain is priced singly."""
_STEP = 1.08
"""Past the stock lengths, each rate is for so many times the length of the last."""


def tariffs(design: Design, groups: Sequence[Group], grouping: Grouping, chooser: Chooser) -> LinkPrices:
    known: dict[tuple[Shape, float], tuple[PriceByLength, bool]] = {}
    between = Counter((net.a.device, net.b.device) for group in groups for net in group.nets)
    bonds = []
    for group in groups:
        cords = _SMALL_TRUNK_CORDS.get(between[group.nets[0].a.device, group.nets[0].b.device], TRUNK_CORDS)
        if (group.shape, cords) not in known:
            known[group.shape, cords] = _tariff(design, group, grouping, chooser, cords)
        tariff, together = known[group.shape, cords]
        bonds += [PricedLinks(group.nets, tariff)] if together else [PricedLinks((net,), tariff) for net in group.nets]
    return bonds


def _tariff(
    design: Design, group: Group, grouping: Grouping, chooser: Chooser, cords: float
) -> tuple[PriceByLength, bool]:
    links, rules = len(group.nets), design.rules
    apart, within, trunked = (
        grouping.laid(group, (trunks,) * links, structured).shape
        for trunks, structured in ((1, False), (0, False), (1, True))
    )
    sets = chooser.menu(within).alike
    wholes = [each.part for found, _ in sets for each in found if isinstance(each, OnePieceCable)]
    wholes = [part for part in wholes if all(part.media in link.request.media for link in within.links)]
    laid = sorted(
        {_laid(stock.length_m, part.kind.cargo, rules) for part in wholes for stock in part.stock}
        | {_laid(length, Cargo.FIBER, rules) for length in _fiber_lengths(design)}
    )
    together = bool(wholes) or links <= _MOST_BONDED
    bonds = 1 if together else links
    automatic = trunked is not apart and any(link.request.style is Style.AUTO for link in apart.links)

    def rate(shape: Shape, length: float, copper: bool) -> Rate:
        offer = offer_at(chooser, shape, length, copper, rules)
        if automatic and shape is apart and (other := offer_at(chooser, trunked, length, copper, rules)):
            too_long = not offer or offer.longest_cord > (rules.max_cord or math.inf)
            if too_long or (other.verdict.cost or 0) < ((offer and offer.verdict.cost) or 0):
                return _rate(trunked, other, length, bonds, cords)
        return _rate(shape, offer, length, bonds, TRUNK_CORDS)

    def rates(shape: Shape, copper: bool, most: float = math.inf) -> tuple[Rate, ...]:
        return tuple(rate(shape, length, copper) for length in laid if 0 < length <= most)

    usual = fibre = rates(apart, True)
    if wholes and any(Cargo.COPPER not in tray.carries for tray in design.floorplan.trays):
        fibre = rates(apart, False)
        fibre = fibre if any(each.price is not None for each in fibre) else usual
    return PriceByLength(usual, rates(within, True, 12), fibre, apart.structured), together


def _fiber_lengths(design: Design) -> Iterator[float]:
    xs, ys = ([getattr(rack, axis) for rack in design.floorplan.racks] for axis in "xy")
    farthest = 2 * (max(xs) - min(xs) + max(ys) - min(ys)) + 25
    stock = {each.length_m for part in design.catalog.fibers.values() for each in part.stock}
    stock |= {reach for module in design.catalog.modules.values() for reach in module.optic.reach_m.values()}
    yield from (length for length in stock if length <= farthest)
    length = min(50.0, farthest)
    while length < farthest * _STEP:
        yield float(math.ceil(length))
        length *= _STEP


def _laid(ordered_m: float, cargo: Cargo, rules: Rules) -> float:
    return math.floor((ordered_m - 2 * rules.loop(cargo)) / (1 + rules.slack) * 1000) / 1000


def offer_at(chooser: Chooser, shape: Shape, laid_m: float, copper: bool, rules: Rules) -> Offer | None:
    """The best for a shape whose links are all of one length."""

    def needed(cargo: Cargo) -> float:
        return laid_m * (1 + rules.slack) + 2 * rules.loop(cargo)

    def ruler(option: Option, _: float) -> Lengths:
        if not isinstance(option, OnePieceCable):
            return (needed(Cargo.FIBER),) * len(option.joins)
        return (needed(option.part.kind.cargo) if copper or option.part.kind.cargo is Cargo.FIBER else None,)

    through = _TO_PANEL_M, needed(Cargo.FIBER), _TO_PANEL_M
    return chooser.decide(shape, [through if link.trunks else through[1:2] for link in shape.links], ruler).offer


def _rate(shape: Shape, offer: Offer | None, laid_m: float, bonds: int, in_a_trunk: float) -> Rate:
    links, first = len(shape.links), shape.links[0]
    if offer is None:
        return Rate(laid_m, None, 0, 0, 0)
    if isinstance(whole := offer.option, OnePieceCable):
        cords = (whole.part.diameter_mm / CORD_MM) ** 2 / links
        watts = [whole.part.head_watts if end[0] == whole.head else whole.part.leg_watts for end in (first.a, first.b)]
    else:
        cords = (
            ((whole.kit.cord.diameter_mm / CORD_MM) ** 2 + in_a_trunk * bool(first.trunks)) * len(whole.joins) / links
        )
        watts = [offer.modules[end[0]].watts for end in (first.a, first.b)]
    a_watts, b_watts = (each / len(shape.at(end[0])) for each, end in zip(watts, (first.a, first.b), strict=True))
    return Rate(laid_m, (offer.verdict.cost or 0.0) / bonds, cords, a_watts, b_watts)

"""Price-by-length tables, from the same choice of media that a plan makes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from trayline.measure.lengths import longest_laid, needed_for
from trayline.measure.racks.loads import cords_of
from trayline.model.cables import Assembly
from trayline.model.design import Design, Rules, Shuffle, Style
from trayline.model.floorplan import Cargo
from trayline.model.geometry import mm
from trayline.model.plan import Outcome, Verdict
from trayline.model.prices import TRUNK_CORDS, LinkPrices, PriceByLength, PricedLinks, Rate
from trayline.model.standards import Media
from trayline.stages.demands.groups import CageGroupKind, Group, Grouping
from trayline.stages.demands.offers.choose import Chooser, Measurer
from trayline.stages.demands.offers.offer import NeededLengths, Offer
from trayline.stages.demands.offers.options import Channel

_TO_PANEL_M = 2.0
_WITHIN_A_RACK_M = 12.0
_COILED = 1.1
"""Copper hangs in the managers with the slack that it gains by taking the length of its bundle."""
_SMALL_TRUNK_CORDS = {1: 5.5, 2: 3.3, 3: 2.7, 4: 2.0, 5: 1.7}
"""TRUNK_CORDS where only its length gives it a trunk, by the links between its two devices: no others may share it."""
_HANGING_CORDS = 0.85
"""`max_lengths` rounds a cord to a panel up by most of a rack's height, and that slack hangs in the managers."""
_NO_AOC = (Verdict(Media.AOC, Outcome.NOT_ALLOWED, ""),)
_MOST_TOGETHER = 8
"""Links that share cages share modules and trunks, so the longest prices them all. A longer chain is priced singly."""
_STEP = 1.08
"""Past the stock lengths, each rate is for so many times the length of the last."""


def link_prices(design: Design, groups: Sequence[Group], grouping: Grouping, chooser: Chooser) -> LinkPrices:
    known: dict[tuple[CageGroupKind, float], tuple[PriceByLength, bool]] = {}
    between = Counter((net.a.device, net.b.device) for group in groups for net in group.nets)
    found = []
    for group in groups:
        cords = _SMALL_TRUNK_CORDS.get(between[group.nets[0].a.device, group.nets[0].b.device], TRUNK_CORDS)
        if (group.shape, cords) not in known:
            known[group.shape, cords] = _price_by_length(design, group, grouping, chooser, cords)
        prices, together = known[group.shape, cords]
        found += [PricedLinks(group.nets, prices)] if together else [PricedLinks((net,), prices) for net in group.nets]
    return found


def _price_by_length(
    design: Design, group: Group, grouping: Grouping, chooser: Chooser, cords: float
) -> tuple[PriceByLength, bool]:
    """The table for groups of this shape, and whether it prices all their links together or each alone."""
    links, rules = len(group.nets), design.rules
    within = grouping.laid([group], (0,) * links)[0].shape
    apart = grouping.laid([group], (1,) * links)[0].shape
    trunked = grouping.laid([group], (1,) * links, structured=True)[0].shape
    trunks = _trunks_if_patched(design, group)
    one_piece = [option.channels[0].hops[0].part for option in chooser.options(within) if not option.modules]
    laid = sorted(
        {longest_laid(stock.length_m, part.kind.cargo, rules) for part in one_piece for stock in part.stock}
        | {longest_laid(length, Cargo.FIBER, rules) for length in _fiber_lengths(design, max(trunks))}
    )
    limits = [(part.longest_within(math.inf), part.kind.cargo) for part in one_piece]
    limits += [(reach, Cargo.FIBER) for reach in _reaches(design) if reach <= laid[-1]]
    short = ((need, part.kind.cargo) for part in one_piece for need in part.needs_with_excess(rules.max_excess))
    laid += [longest_laid(need, cargo, rules) for need, cargo in short]
    laid = sorted({*laid, *(longest_laid(length - rules.margin_needed, cargo, rules) for length, cargo in limits)})
    together = bool(one_piece) or links <= _MOST_TOGETHER
    shares, hanging = 1 if together else links, _HANGING_CORDS * bool(rules.max_lengths)
    automatic = trunked is not apart and any(link.request.style is Style.AUTO for link in apart.links)

    def rate(shape: CageGroupKind, length: float, copper: bool, unfit: tuple[Verdict, ...] = ()) -> Rate:
        measurer = all_as_long(length, rules, copper)
        offer = chooser.decide(shape, measurer, unfit).offer
        if automatic and shape is apart and (other := chooser.decide(trunked, measurer).offer):
            too_long = not offer or offer.longest_cord > (rules.max_cord or math.inf)
            if too_long or (offer and other.price < offer.price < math.inf):
                return _rate(trunked, other, length, shares, cords + hanging)
        found = _rate(shape, offer, length, shares, TRUNK_CORDS + hanging)
        if offer and offer.option.media is Media.AOC and rules.max_media:  # which may leave AOC out, for more cables
            return found._replace(cords=max(found.cords, rate(shape, length, copper, _NO_AOC).cords))
        return found

    def rates(shape: CageGroupKind, copper: bool, most: float = math.inf) -> tuple[Rate, ...]:
        return tuple(rate(shape, length, copper) for length in laid if 0 < length <= most)

    usual = fiber = rates(apart, True)
    if one_piece and any(Cargo.COPPER not in tray.carries for tray in design.floorplan.trays):
        fiber = rates(apart, False)
    round_about = fiber if any(each.price is not None for each in fiber) else usual
    is_patched = max(trunks) > 1 or any(net.via for net in group.nets)
    patched = rates(grouping.laid([group], trunks, structured=True)[0].shape, False) if is_patched else ()
    in_one_rack = rates(within, True, _WITHIN_A_RACK_M)
    return PriceByLength(usual, in_one_rack, round_about, fiber, patched, apart.structured), together


def _trunks_if_patched(design: Design, group: Group) -> tuple[int, ...]:
    """By link, its trunks if it passes its cross-connects. None follows the last, if that holds its shuffle box."""
    between_rooms = 2 if design.cross_connect else 1
    return tuple(
        len(net.via) + (net.request.shuffle is not Shuffle.BOX)
        if net.via
        else (1 if net.request.style is Style.DIRECT else between_rooms)
        for net in group.nets
    )


def _reaches(design: Design) -> set[float]:
    return {reach for module in design.catalog.modules.values() for reach in module.optic.reach_m.values()}


def _fiber_lengths(design: Design, trunks: int) -> Iterator[float]:
    racks = design.floorplan.racks
    xs, ys = zip(*(racks[0].offset_of((rack.x, rack.y)) for rack in racks), strict=True)
    farthest = mm((1 + trunks) * (max(xs) - min(xs) + max(ys) - min(ys)) + 25 * trunks)
    stock = {each.length_m for part in design.catalog.fibers.values() for each in part.stock}
    stock |= _reaches(design)
    yield from (length for length in stock if length <= farthest)
    length = min(50.0, farthest)
    while length < farthest * _STEP:
        yield float(math.ceil(length))
        length *= _STEP


def all_as_long(laid_m: float, rules: Rules, copper: bool = True) -> Measurer:
    """A measurer for a group whose links are all of one length as laid. Without `copper`, only fibre has a route."""
    needed = {cargo: needed_for(laid_m, cargo, rules) for cargo in Cargo if copper or cargo is Cargo.FIBER}

    def run(channel: Channel, _: float) -> NeededLengths:
        if (length := needed.get(channel.hops[0].part.kind.cargo)) is None:
            return None
        return tuple(length if nth == bool(channel.trunks) else _TO_PANEL_M for nth in range(len(channel.hops)))

    return run


def _rate(shape: CageGroupKind, offer: Offer | None, laid_m: float, shares: int, in_a_trunk: float) -> Rate:
    if offer is None:
        return Rate(laid_m, None, 0, 0, 0)
    channels, first = offer.option.channels, shape.links[0]
    cable, head = channels[0].hops[0].part, channels[0].join.head[0]

    def watts(cage: int) -> float:
        """For each link in a cage."""
        if isinstance(cable, Assembly):
            return (cable.head_watts if cage == head else cable.leg_watts) / len(shape.at(cage))
        return offer.modules[cage].watts / len(shape.at(cage))

    coiled = _COILED if cable.kind.cargo is Cargo.COPPER else 1
    cords = (cords_of(cable) * coiled + in_a_trunk * bool(first.trunks)) * len(channels) / len(shape.links)
    return Rate(laid_m, offer.price / shares, cords, watts(first.a[0]), watts(first.b[0]))

"""Media that are paid for already go first: cables in stock, and what was bought for an issued plan."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from trayline.model.issued import IssuedPlan
from trayline.model.shelf import Shelf, length_on
from trayline.stages.demands import UncabledLinks
from trayline.stages.demands.offers.offer import Offer
from trayline.stages.demands.offers.options import Channel, Option
from trayline.stages.route.media import MediaChoice, Served


def prefer_stock(served: Sequence[Served], stock: Shelf, media: MediaChoice) -> list[Served]:
    """Give DAC, ACC, AEC and AOC from stock to the groups that they can serve, the dearest group first."""
    if not (left := +stock):
        return list(served)

    def from_stock(one: Served) -> Served:
        for option in media.chooser.options(one.groups[0].shape):
            name = option.channels[0].hops[0].part.id
            offer = not option.modules and any(part == name for part, _ in +left) and media.offer(one, option)
            if offer and (length := _length_for(one, option.channels[0], left, media)):
                left[name, length] -= 1
                return media.for_nothing(one, offer, f"{name}: it is in stock")
        return one

    dearest_first = sorted(served, key=lambda e: -((e.decision.offer and e.decision.offer.verdict.cost) or 0.0))
    return [from_stock(one) for each in dearest_first for one in each.singly()]


def _length_for(one: Served, channel: Channel, shelf: Shelf, media: MediaChoice) -> float | None:
    """The length on a shelf that would serve a channel of one cable."""
    (needed,) = media.reserved(one.groups, one.detours).needed(one.groups[0], channel, math.inf) or (0,)
    return length_on(shelf, channel.hops[0].part.id, needed, needed + media.lengths.rules.max_excess)


def use_up_withdrawn(served: Sequence[Served], shelf: Shelf, links: UncabledLinks, media: MediaChoice) -> list[Served]:
    """Parts that cannot be had go to groups for which the shelf has all that they need of them, unserved ones first."""
    if not (chooser := links.chooser_with(left := +shelf)):
        return list(served)

    def taken(one: Served, offer: Offer) -> Shelf | None:
        """What an offer takes from the shelf, if that has it."""
        fitted = one.groups[0].shape.fitted
        modules = (module.id for module, there in zip(offer.modules, fitted, strict=False) if not there)
        wanted = Shelf((name, 0.0) for name in modules if links.is_withdrawn(name))
        for channel in offer.option.channels:
            if any(links.is_withdrawn(hop.part.id) for hop in channel.hops):
                if not (channel.is_direct and (length := _length_for(one, channel, left - wanted, media))):
                    return None
                wanted[channel.hops[0].part.id, length] += 1
        return wanted if wanted and wanted <= left else None

    def from_shelf(one: Served) -> Served:
        group, now = one.groups[0], one.decision.offer
        for option in chooser.options(group.shape):
            offer = chooser.offer(group.shape, option, partial(media.reserved(one.groups, one.detours).needed, group))
            if isinstance(offer, Offer) and (wanted := taken(one, offer)):
                paid = sum(module.price or 0 for module in offer.modules if (module.id, 0.0) in wanted)
                if not now or offer.price - paid <= now.price or any(length for _, length in wanted):
                    left.subtract(wanted)
                    return media.for_nothing(one, offer, f"{offer.verdict.reason}: it is in the store")
        return one

    return [from_shelf(one) for each in sorted(served, key=lambda e: bool(e.decision.offer)) for one in each.singly()]


def prefer_bought(served: Sequence[Served], issued: IssuedPlan, store: Shelf, media: MediaChoice) -> Iterator[Served]:
    """Links that are cabled again keep their transceivers and their make of cord, if the store has cords of it."""
    old, in_store = issued.whole, {part for part, _ in store}
    for one in (one for each in served for one in each.singly()):
        group, offer = one.groups[0], None
        parts = {old.cable[name].part for net in group.nets if net.id in old.link for name in old.link[net.id].cables}
        if parts & in_store:
            modules = [e.id for cage in group.cages if cage in old.links_in_cage and (e := old.optics_at(*cage))]
            offer = _offer_of(one, modules, parts, media) if len(modules) == len(group.cages) else None
        yield media.for_nothing(one, offer, f"{offer.verdict.reason}: it has been bought") if offer else one


def _offer_of(one: Served, modules: Sequence[str], cables: Collection[str], media: MediaChoice) -> Offer | None:
    """What would serve a group with these modules, one to a cage, and no other cables; unless that is chosen."""

    def is_of_them(option: Option) -> bool:
        hops = (hop for channel in option.channels for hop in channel.hops)
        sizes = (hop.trunking.sizes if hop.trunking else (hop.part,) for hop in hops)
        named = [[module.id for module in own] for own in option.modules]
        return named == [[each] for each in modules] and all(any(e.id in cables for e in own) for own in sizes)

    if one.decision.offer and is_of_them(one.decision.offer.only_its_modules):
        return None
    for option in (each for each in media.chooser.options(one.groups[0].shape) if each.modules):
        own = (tuple(e for e in fit if e.id == name) for fit, name in zip(option.modules, modules, strict=True))
        if is_of_them(option := replace(option, modules=tuple(own))) and (offer := media.offer(one, option)):
            return offer
    return None

"""What links cost at each length: all that placement needs to know of the plant."""

from dataclasses import dataclass
from typing import NamedTuple

from trayline.model.netlist import Net

TRUNK_CORDS = 1.2
"""A link's share of a trunk's cross-section, in 3 mm cords."""


class Rate(NamedTuple):
    """The price and load of a group of links whose longest is at most `laid_m` as laid.

    The price is for the whole group, and the other figures are for each link.
    """

    laid_m: float
    price: float | None
    """None if nothing reaches, and infinite if a part has no price."""
    cords: float
    a_watts: float
    b_watts: float


@dataclass(frozen=True, eq=False)
class PriceByLength:
    """Rates by rising length."""

    apart: tuple[Rate, ...]
    within_a_rack: tuple[Rate, ...]
    copper_goes_round: tuple[Rate, ...]
    """Where copper has only a longer route: those of fibre, unless none serves."""
    without_copper: tuple[Rate, ...]
    patched: tuple[Rate, ...]
    """Through the links' `via`, or else through the cross-connect between rooms. Empty if they pass neither."""
    structured: bool


class PricedLinks(NamedTuple):
    """Links that share cages, and so a cable or modules, priced by the longest; or one link alone."""

    nets: tuple[Net, ...]
    prices: PriceByLength


LinkPrices = list[PricedLinks]

"""The ways in which a fixed strategy can lay out a hall."""

from dataclasses import dataclass
from enum import Enum, auto

from trayline.model.design import Device, Strategy


class Packing(Enum):
    """From the roomiest to the tightest."""

    ROWS = auto()
    """As GAPS, and a pod that fits in one row is not split between two."""
    GAPS = auto()
    """Racks are left free for switches."""
    CLOSE = auto()
    """No rack is skipped."""
    SHARED = auto()
    """Server groups share racks."""


class Gap(Enum):
    """Where a pod's leaves get racks of their own."""

    NONE = auto()
    MIDDLE = auto()
    WIDE = auto()
    """In the middle, with the row's spare racks beside them for spines."""
    FIRST = auto()
    LAST = auto()


class Elevation(Enum):
    """How the servers of a rack stand."""

    LOW = auto()
    """From the floor up."""
    SPLIT = auto()
    """In two halves, with units for switches between them."""

    def slots(self, units: list[int], servers: int, height: int, gap: int) -> list[int]:
        """The lowest unit of each server, in a rack that has these `units`. None if the rack is too full to differ."""
        spare = len(units) - servers * height
        if self is Elevation.LOW or spare < gap or units != list(range(units[0], units[-1] + 1)):
            return []
        return [units[0] + nth * height + gap * (2 * nth >= servers) for nth in range(servers)]


@dataclass(frozen=True)
class Scheme:
    strategy: Strategy
    """AUTO is a seed for the search: leaves go wherever their links are shortest."""
    gap: Gap = Gap.NONE
    hub: bool = False
    """Racks in the middle of the servers are kept for the top tier."""
    packing: Packing = Packing.ROWS
    elevation: Elevation = Elevation.LOW
    fewer: int = 0
    """So many servers fewer than fit go in each rack, to leave room for its leaves."""

    def strategy_for(self, switch: Device) -> Strategy:
        """A fabric's own fixed strategy overrides the scheme's."""
        return self.strategy if switch.placement in (None, Strategy.AUTO) else switch.placement or self.strategy

    def gap_for(self, leaf: Device) -> Gap:
        if leaf.tier_position.racks:
            return Gap.NONE
        return self.gap if self.strategy_for(leaf) is self.strategy else VARIANTS[self.strategy_for(leaf)][0][0]


VARIANTS = {
    Strategy.MIDDLE_OF_ROW: ((Gap.MIDDLE, False), (Gap.WIDE, False), (Gap.MIDDLE, True)),
    Strategy.END_OF_ROW: ((Gap.LAST, False), (Gap.FIRST, False), (Gap.LAST, True)),
    Strategy.TOP_OF_RACK: ((Gap.NONE, False), (Gap.NONE, True)),
    Strategy.CENTRAL: ((Gap.NONE, True),),
    Strategy.AUTO: ((Gap.NONE, False), (Gap.NONE, True)),
}
"""Each strategy tries these gaps, with or without a hub, and keeps the cheapest."""

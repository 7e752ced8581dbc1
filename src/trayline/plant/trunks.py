"""Sharing trunks among the links between two racks."""

import math
from collections.abc import Sequence

from trayline.model.catalog import Fiber
from trayline.plant.kits import Trunking


def share_out(strands: int, spare: float, trunking: Trunking) -> list[tuple[Fiber, int]]:
    """Trunks for so many channels, each with the number that it carries. Every trunk gets its share of spare legs.

    The main size is the largest that fills a panel without waste; the last trunk is the smallest that holds the rest.
    """
    legs = strands + math.ceil(round(strands * spare, 6))
    sizes: Sequence[Fiber] = trunking.sizes
    main = next((size for size in reversed(sizes) if trunking.ports_per_panel % size.legs == 0), sizes[-1])
    trunks = []
    while legs > sizes[-1].legs:
        trunks.append(main)
        legs -= main.legs
    trunks.append(next(size for size in sizes if size.legs >= legs))
    total, before, shares = sum(trunk.legs for trunk in trunks), 0, []
    for trunk in trunks:
        shares.append((trunk, strands * (before + trunk.legs) // total - strands * before // total))
        before += trunk.legs
    return shares

"""Sharing trunks among the links between two racks."""

import math
from itertools import accumulate, pairwise

from trayline.model.catalog import Fiber
from trayline.plant.kits import Trunking


def share_out(strands: int, width: int, spare: float, trunking: Trunking) -> list[tuple[Fiber, int]]:
    """Trunks for so many channels, each with the number that it carries. Every trunk gets its share of spare legs.

    The main size is the largest that fills a panel without waste; the last trunk is the smallest that holds the rest.
    A link's `width` channels stay in one trunk, so that they are equally long.
    """
    sizes = trunking.sizes
    width = min(width, sizes[-1].legs)
    links = math.ceil(strands / width)
    wanted = links + math.ceil(round(links * spare, 6))
    even = [size for size in sizes if trunking.ports_per_panel % size.legs == 0 and size.legs >= width]
    main, trunks = (even or sizes)[-1], []
    while wanted > sizes[-1].legs // width:
        trunks.append(main)
        wanted -= main.legs // width
    trunks.append(next(size for size in sizes if size.legs // width >= wanted))
    room = list(accumulate((trunk.legs // width for trunk in trunks), initial=0))
    carried = [links * places // room[-1] * width for places in room]
    return [(trunk, after - before) for trunk, (before, after) in zip(trunks, pairwise(carried), strict=True)]

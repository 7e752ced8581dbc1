"""The route stage: a route and a medium for each demand, within the trays' room."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from trayline.model.design import Redundancy
from trayline.model.shelf import Shelf
from trayline.stages.demands import Demands
from trayline.stages.demands.dark_fibers import DarkFibers
from trayline.stages.demands.in_hall import in_hall, in_the_store, stock_left
from trayline.stages.demands.lengths import CableLengths, Routes
from trayline.stages.demands.zones import Zone
from trayline.stages.route.diverse import diverse_routes
from trayline.stages.route.few_media import with_few_media
from trayline.stages.route.installed import InstalledTrunks
from trayline.stages.route.media import MediaChoice, Served
from trayline.stages.route.network import Network
from trayline.stages.route.relief import within_room
from trayline.stages.route.room import Allowances, TrayRoom
from trayline.stages.route.shortest import ShortestRoutes
from trayline.stages.route.stock import prefer_bought, prefer_stock, use_up_withdrawn
from trayline.stages.route.styles import Styles

__all__ = ["Network", "Routing", "route"]


@dataclass(frozen=True)
class Routing:
    demands: Demands
    zones: Mapping[str, Zone]
    served: tuple[Served, ...]
    routes: Routes
    """For every way that has no detour. They have no ids yet."""
    allowances: Allowances
    passed_over: dict[str, str]
    """By installed trunk: why some links between its racks did not take it."""
    overfill: float
    """How far the fullest tray is past its limit, as a share of that limit, where its cables have no other route."""
    is_full_across_the_hall: bool

    @property
    def unserved(self) -> int:
        return sum(len(each.groups) * len(each.groups[0].nets) for each in self.served if not each.decision.offer)


def route(
    demands: Demands,
    zones: Mapping[str, Zone],
    network: Network,
    held_back: Counter[str],
    without_copper: frozenset[str],
    closed: frozenset[int] = frozenset(),
) -> Routing:
    """Give each demand its shortest routes and its medium; then, where a tray is full, the longest reach gives way.

    `held_back` is by rack: units that the panels of `cabling: auto` must leave free.

    The two sides of `redundancy: paths` can leave each other no detour. They then share out the trays again, without
    the edges that overfilled, which are `closed`.
    """
    links, design, issued = demands.links, demands.links.design, demands.links.issued
    routes = ShortestRoutes(demands, network, diverse_routes(demands, network, closed))
    media = MediaChoice(links, lengths := CableLengths(demands, zones, routes), without_copper)
    hall, styles = in_hall(links, lengths), Styles(demands, media, held_back)
    installed = InstalledTrunks(design, DarkFibers(hall, design.installed, lengths.sites), media)
    store = in_the_store(issued, issued.staying.cable) if issued else Shelf()

    served = [each for demand in demands.all for each in media.serve(demand)]
    if design.rules.max_media:
        served = with_few_media(served, media, design.rules.max_media)
    served = styles.chosen(list(installed.offered_to(served)))
    served = [part for each in served for part in media.without_the_longest(each)]
    if issued:
        served = list(prefer_bought(served, issued, store, media))
    served = prefer_stock(served, shelf := stock_left(links) + store, media)
    served = use_up_withdrawn(served, shelf, links, media)

    room_for = partial(TrayRoom, network, design.rules, hall.cables, served)
    served, room = within_room(served, room_for, media, styles, design)
    if room.overfill and not closed and any(each.redundancy is Redundancy.PATHS for each in design.fabrics):
        again = route(demands, zones, network, held_back, without_copper, room.overfull_edges)
        if not (again.overfill or again.unserved):
            return again
    return Routing(
        demands,
        zones,
        tuple(served),
        dict(routes),
        room.allowances(),
        installed.passed_over,
        room.overfill,
        room.is_full_across_the_hall,
    )

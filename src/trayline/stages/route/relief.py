"""Sending just enough cables by another route, each with the medium for that route, to keep trays within limits."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from trayline.model.design import Design, Redundancy
from trayline.model.floorplan import Cargo, FabricSide
from trayline.model.geometry import HALF_MM, mm
from trayline.model.plan import Route
from trayline.model.standards import Media
from trayline.stages.demands.lengths import Way
from trayline.stages.demands.reserved import Pull
from trayline.stages.route.graph import Flags, Paths
from trayline.stages.route.media import COPPER, MediaChoice, Served, too_thick_for
from trayline.stages.route.network import Network
from trayline.stages.route.room import Load, TrayRoom
from trayline.stages.route.styles import Styles

_ALIKE_M = 2.0
"""Detours that differ by less are taken rack by rack."""
_MOST_TRIES, _LINKS_TRIED = 6, 20_000
"""It starts again at most so many times, and for so many links in all."""


def within_room(
    served: Sequence[Served],
    room_for: Callable[[bool], TrayRoom],
    media: MediaChoice,
    styles: Styles,
    design: Design,
) -> tuple[list[Served], TrayRoom]:
    """The demands on routes that have room, and the room that they leave. `room_for` is told whether to round lengths.

    If a tray stays too full, it starts again with no room kept for rounding, and each time first moves what found none.
    Last of all, just enough copper, and then AOC, gives way to optics, if that mends every tray.
    """
    on_own_trays = {fabric.name for fabric in design.fabrics if fabric.redundancy is Redundancy.PATHS}
    links, stuck = sum(len(each.groups) * len(each.groups[0].nets) for each in served), Counter[object]()
    found, _ = _relieved(served, _Relief(room := room_for(True), media, styles.copy(), on_own_trays), stuck)
    if not room.overfill or links > _LINKS_TRIED:
        return found, room
    for _ in range(min(_MOST_TRIES, _LINKS_TRIED // max(1, links))):
        again, left = _relieved(served, _Relief(bare := room_for(False), media, styles.copy(), on_own_trays), stuck)
        if not bare.overfill or bare.is_full_across_the_hall:
            break
        stuck.update(left)
    is_proposed = any(tray.proposed for tray in design.floorplan.trays)  # and so is made as wide as it needs to be
    if not (is_proposed or any(waiver.rule in ("tray-fill", "tray-weight") for waiver in design.waivers)):
        for thick in (COPPER, (*COPPER, Media.AOC)):
            again = list(_thinned(again, thick, bare, media))
    return (found, room) if bare.overfill else (again, bare)


def _thinned(served: Sequence[Served], thick: Sequence[Media], room: TrayRoom, media: MediaChoice) -> Iterator[Served]:
    """With something thinner, one group at a time, for these media in trays that are still too full."""
    unfit = too_thick_for("the trays of its route", thick)

    def is_in_the_way(some: Served) -> bool:
        offer = some.decision.offer
        return bool(offer and offer.option.media in thick) and any(room.is_full(pull.route) for pull in some.pulls)

    def section(some: Served) -> float:
        return sum(pull.hop.part.section * pull.cables for pull in some.pulls)

    for one in (one for each in served for one in (each.singly() if is_in_the_way(each) else [each])):
        if is_in_the_way(one):
            (other,) = media.serve(one.groups, one.detours, one.reason, unfit)
            if other.decision.offer and section(other) < section(one):
                room.charge([one], -1)
                room.charge([one := other])
        yield one


def _relieved(served: Sequence[Served], relief: "_Relief", stuck: Counter[object]) -> tuple[list[Served], list[object]]:
    """The shortest reach keeps its route. Of like reach, those with the shortest detour give way first.

    No group changes its medium until all that can keep theirs have moved, and none is left with no medium.
    It also gives each way and make of cable that is still on a full tray.
    """
    if not relief.room.overfull().any():
        return list(served), []
    found, crowded = list[Served](), defaultdict[object, list[Served]](list)
    for each in served:
        pull = relief.crowded(each)
        (crowded[pull.way, pull.hop.part.make] if pull else found).append(each)
    relief.note_sides(served)
    lots = dict(sorted(crowded.items(), key=lambda lot: (-stuck[lot[0]], relief.rank(lot[1][0]))))
    for keep_medium in (True, False):
        lots = {key: relief.relieved(lot, keep_medium) for key, lot in lots.items()}
    left = [key for key, lot in lots.items() if any(map(relief.crowded, lot))]
    return found + [each for lot in lots.values() for each in lot], left


class _Relief:
    def __init__(self, room: TrayRoom, media: MediaChoice, styles: Styles, on_own_trays: set[str]) -> None:
        self.room, self._media, self._styles, self._network = room, media, styles, room.network
        self._on_own_trays, self._paths = on_own_trays, lru_cache(maxsize=8)(partial(_paths_over, room.network))
        self._taken: dict[tuple[str, FabricSide], Flags] = defaultdict(lambda: np.zeros_like(room.network.clear))
        """By fabric and side, the edges that it lies on."""
        self._last: dict[object, Paths] = {}
        self._cut: dict[object, Paths] = {}
        """By size of load, the trays with room for it when a detour was last found, and when one was last lacking."""

    def rank(self, served: Served) -> tuple[float, float, str]:
        crowded = self.crowded(served)
        assert served.decision.offer and crowded
        detour = self._detour(crowded, 1)
        extra = (detour.length_m - crowded.route.length_m + HALF_MM) // _ALIKE_M if detour else math.inf
        return -served.decision.offer.reach_m, extra, crowded.route.racks[0]

    def relieved(self, lot: list[Served], keep_medium: bool) -> list[Served]:
        """Cables of one make on one way. Trunks move all together if they can, since their channels share them."""
        done, waiting, most = list[Served](), sorted(lot, key=lambda each: -each.pulls[0].length_m), math.inf
        while waiting:
            if (crowded := self.crowded(waiting[-1])) is None:
                done.append(waiting.pop())
                continue
            many = int(min(most, self._to_move(waiting[-1], crowded), sum(len(served.groups) for served in waiting)))
            staying, going = _split(waiting, many)
            if moved := self._moved(going, crowded, keep_medium):
                done, waiting = done + moved, staying
            elif many > 1 and self._detour(crowded, 1):
                most = many // 2
            else:
                break
        return done + waiting

    def crowded(self, served: Served) -> Pull | None:
        return next((pull for pull in served.pulls if self.room.is_full(pull.route)), None)

    def _to_move(self, served: Served, pull: Pull) -> float:
        """How many groups would have to leave a route to mend it."""
        if pull.hop.trunking:
            return math.inf
        load = self.room.load_alone(pull, sum(each.way == pull.way for each in served.pulls))
        loads = zip(self.room.excess(self.room.edges(pull.route)), load, strict=False)
        return max(1, *(math.ceil(max(0.0, over.max()) / each - 1e-6) for over, each in loads if each))

    def _moved(self, going: list[Served], crowded: Pull, keep_medium: bool) -> list[Served] | None:
        """The groups on a route that has room for them, and charged to it. None if there is none that serves."""
        room = self.room
        room.charge(going, -1)
        channels = sum(len(each.groups) for each in going for pull in each.pulls if pull.way == crowded.way)
        if detour := self._detour(crowded, channels):
            pairs = [
                (served, before)
                for before in going
                for direct in self._by(detour, crowded.way, before)
                for served in ([direct] if keep_medium else self._styles.as_needed(direct))
            ]
            if all(self._is_served(served, before, keep_medium) for served, before in pairs):
                room.charge(moved := [served for served, _ in pairs])
                if not room.is_full(detour):
                    self.note_sides(moved)
                    return moved
                room.charge(moved, -1)
        room.charge(going)
        return None

    def _by(self, detour: Route, way: Way, served: Served) -> list[Served]:
        """A detour that is as long, between the same drops, changes no decision."""
        detours, routes = {**served.detours, way: detour}, (each.route for each in served.pulls if each.way == way)
        if len({(e.points[0], e.points[-1], mm(e.length_m), e.measured_m) for e in (detour, *routes)}) > 1:
            return self._media.serve(served.groups, detours, served.reason)
        pulls = tuple(each._replace(route=detour) if each.way == way else each for each in served.pulls)
        return [served._replace(pulls=pulls, detours=detours)]

    def _is_served(self, now: Served, before: Served, keep_medium: bool) -> bool:
        new, old = now.decision.offer, before.decision.offer
        if not (new and old and keep_medium):
            return bool(new)
        longest = max(old.longest_cord, self._media.lengths.rules.max_cord or math.inf)
        return new.option.media is old.option.media and new.longest_cord <= longest

    def _detour(self, pull: Pull, many: int) -> Route | None:
        """The shortest route with room for so many, unless it is the one that they have."""
        route = self._with_room(pull, self.room.load_alone(pull, many))
        return route if route and route.points != pull.route.points else None

    def _with_room(self, pull: Pull, load: Load) -> Route | None:
        """A side keeps off the trays of the other."""
        way, room, network = pull.way, self.room, self._network
        a, b = network.rack[way.a.rack], network.rack[way.b.rack]
        over = partial(network.over, a=a, a_face=way.a.face, b=b, b_face=way.b.face, measured=False)
        side, future = way.side if way.fabric in self._on_own_trays else None, network.is_future(a, b)
        like = way.cargo, future, math.frexp(load[0])[1]
        if not side and like in self._cut and not over(self._cut[like]):
            return None
        if not side and like in self._last:  # the trees of a like load are kept until an edge of theirs fills
            route = over(self._last[like])
            if route and not room.overfull(room.edges(route), load).any():
                return route
        usable = ~room.overfull(more=load) & network.clear
        if side:
            others = self._taken[way.fabric, next(each for each in FabricSide if each is not side)].copy()
            others[room.edges(pull.route)] = False
            usable &= ~others
        route = over(paths := self._paths(way.cargo, side, future, np.packbits(usable).tobytes()))
        if not side:
            (self._last if route else self._cut)[like] = paths
        return route

    def note_sides(self, served: Iterable[Served]) -> None:
        for pull in (pull for each in served for pull in each.pulls) if self._on_own_trays else ():
            if pull.way.side:
                self._taken[pull.way.fabric, pull.way.side][self.room.edges(pull.route)] = True


def _paths_over(network: Network, cargo: Cargo, side: FabricSide | None, future: bool, edges: bytes) -> Paths:
    usable = np.unpackbits(np.frombuffer(edges, dtype=np.uint8), count=len(network.clear)).astype(bool)
    return Paths(network.graph, network.open_to(side, cargo, future), usable)


def _split(served: list[Served], many: int) -> tuple[list[Served], list[Served]]:
    """All but the last so many groups, and those."""
    staying, going = list(served), []
    while many:
        last = staying.pop()
        going.append(last._replace(groups=last.groups[-many:]))
        if rest := last.groups[:-many]:
            staying.append(last._replace(groups=rest))
        many -= len(going[-1].groups)
    return staying, going

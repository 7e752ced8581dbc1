"""The one array of tray room, and what each demand takes from it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from trayline.measure.trays.fill import spread_over, with_slack
from trayline.model.cables import CablePart
from trayline.model.design import Rules
from trayline.model.plan import Route
from trayline.stages.demands.few_lengths import OfOneLength, cheapest_lengths
from trayline.stages.demands.hops import Trunking
from trayline.stages.demands.in_hall import UnnumberedCable
from trayline.stages.demands.offers.choose import Decision
from trayline.stages.demands.reserved import Pull
from trayline.stages.demands.trunks import share_out
from trayline.stages.route.graph import Flags, Floats
from trayline.stages.route.media import Served
from trayline.stages.route.network import Network

_NOISE = 1e-12
_DETOUR = 1.5
"""A cable on a detour may be rounded up to so many times the longest that has none."""
Load = tuple[float, float, float, float]
"""Cross-section, kilograms a metre, cables, and the part of that cross-section which is slack."""


@dataclass(frozen=True)
class Allowances:
    """How far `max_lengths` may round cables up, with every tray still holding their slack."""

    on_route: dict[tuple[int, str], tuple[float, float]]
    """By the identity of a route, and make: the greatest length, and the most slack."""

    def longest(self, part: CablePart, routes: Sequence[Route], needed_m: float) -> float:
        most = math.inf
        for route in routes:
            length, slack = self.on_route.get((id(route), part.make), (math.inf, math.inf))
            most = min(most, length, (part.length_for(needed_m) or needed_m) + slack)
        return most


class TrayRoom:
    """By edge of the tray graph: the cross-section, the kilograms a metre and the number of the cables on it.

    Trunks are charged in whole sizes with their spare legs, and every cable with the slack that `max_lengths` gives it.
    """

    def __init__(
        self,
        network: Network,
        rules: Rules,
        in_hall: Iterable[UnnumberedCable],
        served: Sequence[Served],
        with_rounding: bool,
    ) -> None:
        """Without `with_rounding`, lengths are rounded up only as far as the room that is left allows."""
        self._with_rounding = with_rounding
        self.network, self._rules = network, rules
        self._limits = np.full((4, len(network.graph.lengths)), np.inf)
        """The cross-section allowed to one, two and more cables; and the kilograms a metre."""
        for edge, tray in enumerate(network.graph.tray_under):
            if tray:
                shares = [max(0.0, tray.fill_limit(self._rules.tray_fill, many) - tray.filled) for many in (1, 2, 3)]
                self._limits[:, edge] = *(each * tray.section for each in shares), tray.max_kg_m or math.inf
        self._has_conduits = bool((self._limits[0] != self._limits[1]).any())
        self._held: Floats = np.zeros((4, len(network.graph.lengths)))
        self._full, self._stale = self.overfull(), False
        self._edges: dict[int, tuple[NDArray[np.intp], Route]] = {}
        self._channels, self._trunks = Counter[object](), cache(partial(_trunks_for, self._rules))
        self._rounded: dict[tuple[int, str], tuple[float, float]] = {}
        """As in Allowances: what has been charged for."""
        self._few = self._few_lengths(served)
        self._longest: dict[tuple[int, str], float] = defaultdict(float)
        for pull in (pull for each in served for pull in each.pulls):
            key = id(pull.route), pull.hop.part.make
            self._longest[key] = max(self._longest[key], pull.length_m)
        for cable in in_hall:
            slack = cable.length_m - (cable.part.length_for(cable.measure.needed_m) or cable.length_m)
            slack *= bool(self._rules.max_lengths) and not (cable.stocked or cable.installed)
            for route in cable.routes:
                self._hold(self.edges(route), (*with_slack(cable.part, max(0.0, slack), cable.routes), 1, 0))
        self.charge(served)

    def charge(self, served: Iterable[Served], sign: int = 1) -> None:
        """Add their load; or with a `sign` of -1, take it off."""
        on_route: dict[int, tuple[Route, list[Load]]] = {}
        for each in served:
            for pull in each.pulls:
                on_route.setdefault(id(pull.route), (pull.route, []))[1].append(
                    self._load(pull, sign * len(each.groups))
                )
        for route, loads in on_route.values():
            self._hold(self.edges(route), [*map(sum, zip(*loads, strict=True))])

    def _hold(self, edges: NDArray[np.intp], load: Sequence[float]) -> None:
        for held, more in zip(self._held, load, strict=True):
            held[edges] += more
        self._stale = True

    def is_full(self, route: Route) -> bool:
        """Whether any part of it is past a limit."""
        if self._stale:
            self._full, self._stale = self.overfull(), False
        return bool(self._full[self.edges(route)].any())

    def load_alone(self, pull: Pull, groups: int) -> Load:
        """The load of so many groups on a route that has none like them."""
        return self._load(pull, groups, alone=True)

    def edges(self, route: Route) -> NDArray[np.intp]:
        if id(route) not in self._edges:
            self._edges[id(route)] = self.network.graph.edges_of(route), route
        return self._edges[id(route)][0]

    def excess(self, edges: NDArray[np.intp] | slice = slice(None), more: Load = (0, 0, 0, 0)) -> tuple[Floats, Floats]:
        """By edge, how far the cross-section and the weight are past their limits, with `more` added."""
        (area, weight, cables, _), allowed = self._held, self._limits[2][edges]
        if self._has_conduits:
            allowed = np.choose(
                np.clip(np.rint(cables[edges] + more[2]), 1, 3).astype(int) - 1, self._limits[:3, edges]
            )
        return area[edges] + more[0] - allowed, weight[edges] + more[1] - self._limits[3][edges]

    def overfull(self, edges: NDArray[np.intp] | slice = slice(None), more: Load = (0, 0, 0, 0)) -> Flags:
        return np.asarray(np.maximum(*self.excess(edges, more)) > _NOISE)

    @property
    def overfull_edges(self) -> frozenset[int]:
        return frozenset(np.flatnonzero(self.overfull()).tolist())

    @property
    def overfill(self) -> float:
        """How far the fullest edge is past its limit even with no slack in it, as a share of that limit."""
        excess = np.array(self.excess())
        limits = np.maximum(self._held[:2] - excess, _NOISE)
        excess[0] -= self._held[3]
        return float((excess[full] / limits[full]).max()) if (full := excess > _NOISE).any() else 0.0

    @property
    def is_full_across_the_hall(self) -> bool:
        """Whether the fullest tray and all that run beside it are, taken together, past their limits."""
        if not ((excess := self.excess()[0]) > _NOISE).any():
            return False
        return bool(excess[self.network.graph.across_the_hall(int(excess.argmax()))].sum() > 0)

    def allowances(self) -> Allowances:
        """What was charged for, with a share of the room that is left; or less, where only slack overfills a tray."""
        excess = np.array(self.excess())
        spare = np.maximum((-excess / np.maximum(self._held[:2], _NOISE)).min(axis=0), 0)
        given_up = np.maximum(excess[0], 0) / np.maximum(self._held[3], _NOISE)
        given_up[given_up > 1] = 0
        found = {}
        for key, (most, slack) in self._rounded.items():
            edges, route = self._edges.get(key[0], (None, None))
            if route:
                more = (
                    spare[edges].min(initial=math.inf) * spread_over([route]) - given_up[edges].max(initial=0) * slack
                )
                found[key] = most + more, slack + more
        return Allowances(found)

    def _load(self, pull: Pull, groups: int, alone: bool = False) -> Load:
        part, slack = pull.hop.part, 0.0
        if self._rules.max_lengths:
            longest = max(pull.length_m, self._longest.get(key := (id(pull.route), part.make), 0.0))
            rounded = next((each for each in self._few.get(part.make, ()) if each >= longest), longest)
            longest = min(rounded, longest + self._rules.max_excess)
            longest, slack = (longest, longest - pull.least_m) if self._with_rounding else (pull.length_m, 0.0)
            most, most_slack = self._rounded.get(key, (0.0, 0.0))
            self._rounded[key] = max(most, longest), max(most_slack, slack)
        area, weight = with_slack(part, slack, [pull.route])
        if not (trunking := pull.hop.trunking):
            many = pull.cables * groups
            return area * many, weight * many, many, (area - part.section) * many
        run = id(pull.route), pull.fabric, pull.way.side, trunking, pull.width
        before = 0 if alone else self._channels[run]
        self._channels[run] += 0 if alone else groups
        was, now = (self._trunks(trunking, pull.width, pull.length_m, each) for each in (before, before + groups))
        grown = area / part.section
        return (now[0] - was[0]) * grown, (now[1] - was[1]) * grown, now[2] - was[2], (now[0] - was[0]) * (grown - 1)

    def _few_lengths(self, served: Sequence[Served]) -> dict[str, list[float]]:
        """By make, the lengths to which `max_lengths` would round these cables."""
        decided, parts = Counter[Decision](), dict[str, CablePart]()
        by_make: dict[str, dict[float, OfOneLength]] = defaultdict(dict)
        for each in served:
            decided[each.decision] += len(each.groups)
        for offer, groups in ((decision.offer, groups) for decision, groups in decided.items() if decision.offer):
            for channel, ordered in zip(offer.option.channels, offer.ordered, strict=True):
                for hop, length in zip(channel.hops, ordered, strict=True):
                    part = parts[hop.part.id] = hop.part
                    own = by_make[part.make].setdefault(length, OfOneLength(length))
                    own.parts[part.id] += math.ceil(groups / (part.legs if hop.trunking else 1))
                    sharing = sum(each.part.make == part.make for each in channel.hops)
                    more = min(self._rules.max_excess, (offer.reach_m - sum(ordered)) / sharing)
                    own.longest_m = min(own.longest_m, length + more)
        most, found = self._rules.max_lengths or 0, {}
        for make, lengths in by_make.items():
            if len(lengths) >= most > 0:  # one length is kept back for cables that a detour makes longer than any
                kept = cheapest_lengths([lengths[each] for each in sorted(lengths)], parts, max(1, most - 1))
                found[make] = [*kept, kept[-1] * _DETOUR]
        return found


def _trunks_for(rules: Rules, trunking: Trunking, width: int, length: float, channels: int) -> tuple[float, float, int]:
    """The cross-section, the kilograms a metre and the number of the trunks for so many channels."""
    trunks = [part for part, _ in share_out(channels, width, length, trunking, rules)]
    return sum(part.section for part in trunks), sum(part.weight_g_m for part in trunks) / 1000, len(trunks)

"""The passive parts of a channel. A method names the trunk and the plate; the tracer then finds cords that work.

Method B takes type B trunks. Flat ferrules meet in type B adapters; angled ones can meet only in type A. Its duplex
channels take straight cassettes, from which the light leaves by the mirrored port. Method A takes type A throughout,
and one straight cord. Universal cassettes ride type B trunks and keep their port numbers.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from trayline.measure.optics.trace import Adapter, Element, Span, Tap, faults
from trayline.model.cables import Assembly, Fiber
from trayline.model.catalog import Catalog, Model, Optic, Plate
from trayline.model.design import Method
from trayline.model.standards import Connector, Grade, Keys, Kind, Polish
from trayline.stages.plant.sockets import CordNeeded


@dataclass(frozen=True, eq=False)
class Trunking:
    sizes: tuple[Fiber, ...]
    """One make of trunk, smallest first."""
    plate: Plate
    panel: Model
    mirrored: bool = False
    """A cassette's first port comes out at the far one's last."""

    @property
    def legs_per_panel(self) -> int:
        return self.panel.slots * self.plate.ports // self.plate.per_leg

    def far_tap(self, tap: int) -> int:
        """Both from 0."""
        return self.plate.per_leg - 1 - tap if self.mirrored else tap

    def price_per_channel(self, length_m: float, pull_price: float) -> float | None:
        """In a full trunk, with its share of the pull, and of a plate and a panel at each end."""
        trunk, housing = self.sizes[-1].price_at(length_m), _price_per_port(self.plate, self.panel)
        if trunk is None or math.isinf(housing):
            return None
        return (trunk + pull_price) / self.sizes[-1].legs / self.plate.per_leg + 2 * housing


class Hop(NamedTuple):
    """One cable of a channel. Direct cabling is one hop; structured cabling is cords and trunks in turn."""

    part: Assembly | Fiber
    trunking: Trunking | None = None
    """If it is a trunk. `part` is then the largest size."""


@dataclass(frozen=True)
class ChannelParts:
    """Cords and trunks of one make, with the right polarity from port to port."""

    cord: Fiber
    """For a link that takes no trunk."""
    trunked: tuple[Hop, ...] = ()
    """For the link that takes the most trunks."""

    def hops(self, trunks: int) -> tuple[Hop, ...]:
        return (*self.trunked[: 2 * trunks], self.trunked[-1]) if trunks else (Hop(self.cord),)


class PassiveParts:
    """Finds ChannelParts in a catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._trunkings: dict[tuple[object, ...], Trunking] = {}
        self._known: dict[tuple[CordNeeded, Grade, Method, int], list[ChannelParts] | str] = {}

    def serving(self, need: CordNeeded, least: Grade, method: Method, trunks: int) -> list[ChannelParts] | str:
        """Every set of parts that makes a sort of join through so many trunks, or what the catalog lacks."""
        if (key := (need, least, method, trunks)) not in self._known:
            self._known[key] = self._serving(*key)
        return self._known[key]

    def _serving(self, need: CordNeeded, least: Grade, method: Method, trunks: int) -> list[ChannelParts] | str:
        optic, legs = need.head, f" to {need.legs} x" * (need.legs > 1) or " to"
        wanted = f"{optic.connector} {optic.polish}" + f"{legs} {need.leg.connector} {need.leg.polish}" * (
            need.legs > 1 or need.leg != optic
        )
        wanted += f", {least} or better" if need.multimode else ", OS2"
        fibers = [
            each
            for each in self._catalog.fibers.values()
            if each.grade.multimode == need.multimode
            and each.grade >= least
            and each.fibers // each.legs >= 2 * need.pairs
        ]
        cords = [each for each in fibers if each.kind is Kind.PATCH and each.legs == need.legs and each.a == need.head]
        crossed = [each for each in cords if each.type in ("B", "A-to-B")]
        if not trunks:
            lacking = f"the catalog has no type B {'splitter' if need.legs > 1 else 'cord'} in {wanted}"
            return [ChannelParts(cord) for cord in crossed if cord.b == need.leg] or lacking
        if need.legs > 1 or need.leg != optic:
            return "a splitter or hybrid cord runs from port to port, never through panels; write `cabling: direct`"
        found = [
            parts
            for trunking in self._for_method(need, least, method, fibers)
            for cord in crossed
            if (parts := _completed(need, cord, trunking, cords, trunks))
        ]
        plates = "cassettes" if optic.connector is Connector.LC else "adapter plates"
        return found or f"the catalog has no cords, trunk, {plates} and panel that make method {method} in {wanted}"

    def _for_method(self, need: CordNeeded, least: Grade, method: Method, fibers: list[Fiber]) -> Iterator[Trunking]:
        trunks = [
            each for each in fibers if each.kind is Kind.TRUNK and each.type == ("A" if method is Method.A else "B")
        ]
        for plate, panel in self._housings(need, least, method):
            fitting = [
                each
                for each in trunks
                if each.legs <= panel.slots * plate.ports // plate.per_leg
                and (not plate.cassette or each.fibers // each.legs == 2 * plate.per_leg)
            ]
            mirrored = bool(plate.cassette) and method is Method.B
            for _, make in groupby(fitting, key=lambda trunk: trunk.make):
                sizes = tuple(make)
                key = (sizes[0].id, plate.id, mirrored)
                yield self._trunkings.setdefault(key, Trunking(sizes, plate, panel, mirrored))

    def _housings(self, need: CordNeeded, least: Grade, method: Method) -> list[tuple[Plate, Model]]:
        """Each cassette that suits, or the cheapest plate of adapters, in the cheapest panel that takes it."""
        keys = Keys.ALIGNED if need.head.polish is Polish.UPC and method is not Method.A else Keys.OPPOSED
        duplex, found = need.head.connector is Connector.LC, []
        for plate in self._catalog.plates.values():
            if inside := plate.cassette:
                suits = duplex and inside.grade >= least and inside.type == ("U" if method is Method.U else "A")
            else:
                suits = (plate.connector, plate.keys) == (need.head.connector, keys) and not duplex
            if suits and (
                panels := [m for m in self._catalog.models.values() if m.slots and plate.ports <= m.slot_size]
            ):
                found.append((plate, min(panels, key=lambda panel: _price_per_port(plate, panel))))
        return found if duplex else sorted(found, key=lambda pair: _price_per_port(*pair))[:1]


def _completed(
    need: CordNeeded, cord: Fiber, trunking: Trunking, cords: list[Fiber], trunks: int
) -> ChannelParts | None:
    """With the far cord, and the jumper, that make the channel work. They are as like the first cord as can be."""
    grade = {cord.grade: 1.0}
    optic = Optic(need.head.connector, need.head.polish, need.pairs, 1, grade, grade)
    alike = sorted(
        (each for each in cords if each.grade == cord.grade),
        key=lambda each: (each is not cord, each.loss_db != cord.loss_db, each.price is None, each.price),
    )

    def works(far: Fiber, *jumpers: Fiber) -> bool:
        for tap in {0, trunking.plate.per_leg - 1}:
            path: list[Element] = [Span(cord), *_through(trunking, tap)]
            path += [part for jumper in jumpers for part in (Span(jumper), *_through(trunking, tap))]
            if faults(optic, [*path, Span(far, backwards=True)], optic):
                return False
        return True

    if (far := next((each for each in alike if works(each)), None)) is None:
        return None
    direct = next((each for each in alike if each.b == need.leg and each.type == cord.type), cord)
    trunk = Hop(trunking.sizes[-1], trunking)
    hops = [Hop(cord), trunk]
    if trunks > 1:
        if (jumper := next((each for each in alike if each.a == each.b and works(far, each)), None)) is None:
            return None
        hops += [Hop(jumper), trunk] * (trunks - 1)
    return ChannelParts(direct, (*hops, Hop(far)))


def _through(trunking: Trunking, tap: int) -> list[Element]:
    plate, trunk = trunking.plate, Span(trunking.sizes[0])
    if plate.cassette:
        return [Tap(plate.cassette, tap + 1), trunk, Tap(plate.cassette, trunking.far_tap(tap) + 1, backwards=True)]
    return [Adapter(plate.connector, plate.keys), trunk, Adapter(plate.connector, plate.keys)]


def _price_per_port(plate: Plate, panel: Model) -> float:
    """An unknown price loses to every known one."""
    if plate.price is None or panel.price is None:
        return math.inf
    return (plate.price + panel.price / panel.slots) / plate.ports

"""For rows of racks and speeds: the length needed, and the media that reach. It never invents a length."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trayline.measure.lengths import Site, allow, lay, site_at
from trayline.model.catalog import Assembly, Catalog, Fiber
from trayline.model.design import Rules
from trayline.model.floorplan import FIRST_UNIT_M, UNIT_M, Cargo, Face, Floorplan, Rack
from trayline.model.geometry import exceeds
from trayline.model.runs import Run
from trayline.model.standards import Grade, Kind, Media, Protocol
from trayline.stages.route import Network
from trayline.words import metres


@dataclass(frozen=True)
class Answer:
    line: int
    from_rack: str
    to_rack: str
    qty: int
    speed_gbps: int
    needed_m: float | None
    media: Media | None
    """The cheapest that reaches."""
    part: str | None
    order_m: float | None
    ok: bool | None
    """Whether the row's own medium and length would do; if it has neither, whether anything would."""
    note: str


@dataclass(frozen=True)
class _Way:
    """One part's way of making a link."""

    media: Media
    lanes: int | None
    part: str
    cargo: Cargo
    reach_m: float
    cable: Assembly | Fiber
    modules: float
    """Their price, for one link."""
    share: float

    def order(self, needed: float | None) -> float | None:
        length = None if needed is None else self.cable.length_for(needed)
        return None if length is None or exceeds(length, self.reach_m) else length

    def price(self, length: float) -> float:
        price = self.cable.price_at(length)
        return math.inf if price is None else self.modules + price * self.share


def answers(runs: Sequence[Run], floorplan: Floorplan | None, catalog: Catalog) -> list[Answer]:
    tape = _Tape(floorplan) if floorplan else None
    ways = {key: list(_ways(catalog, *key)) for key in {(run.gbps, run.protocol) for run in runs}}
    return [_answer(run, ways[run.gbps, run.protocol], tape) for run in runs]


def _answer(run: Run, ways: list[_Way], tape: "_Tape | None") -> Answer:
    needed = {cargo: tape.needed(run, cargo) if tape else run.length_m for cargo in Cargo}
    row = run.where.line, run.from_rack, run.to_rack, run.qty, run.gbps
    if not any(needed.values()):
        note = "no tray joins these racks" if tape else "no length is given, and there is no floorplan"
        return Answer(*row, None, None, None, None, None, note)
    offers = [(way, length) for way in ways if (length := way.order(needed[way.cargo]))]
    best, order = min(offers, key=lambda offer: offer[0].price(offer[1]), default=(None, None))
    own = [way for way in ways if run.media and way.media is run.media[0] and run.media[1] in (None, way.lanes)]
    judged = own if run.media else [best] if best else []
    length = needed[judged[0].cargo if judged else Cargo.FIBER] or needed[Cargo.FIBER] or needed[Cargo.COPPER]
    ok, note = _verdict(run, own if run.media else ways, needed)
    if (
        ok
        and tape
        and None in run.units
        and not any(way.order(tape.needed(run, way.cargo, worst=True)) for way in judged)
    ):
        note = f"{judged[0].media} would not reach with the ports at the worst heights; add from_u and to_u"
    return Answer(*row, length, best.media if best else None, best.part if best else None, order, ok, note)


def _verdict(run: Run, ways: list[_Way], needed: dict[Cargo, float | None]) -> tuple[bool, str]:
    name = f"{run.media[0]}{run.media[1] or ''}" if run.media else "medium"
    if not ways:
        return False, f"the catalog has no {name} at {run.gbps}G" + f" for {run.protocol}" * bool(run.protocol)
    if not (routed := [(way, length) for way in ways if (length := needed[way.cargo])]):
        return False, f"no tray that carries {ways[0].cargo} joins these racks"
    least = min(length for _, length in routed)
    if run.length_m and exceeds(least, run.length_m):
        return False, f"its {metres(run.length_m)} is {metres(least - run.length_m)} short"
    able = [
        way
        for way, length in routed
        if not exceeds(length, run.length_m or math.inf) and way.order(run.length_m or length)
    ]
    if not able:
        farthest = max(ways, key=lambda way: way.reach_m)
        return False, f"{farthest.media} reaches {metres(farthest.reach_m)} at most ({farthest.part})"
    cheapest = min(able, key=lambda way: way.price(way.order(run.length_m or needed[way.cargo]) or 0))
    short = [way for way in ways if way.media is cheapest.media and way not in able]
    return True, f"{cheapest.part} reaches, but {short[0].part} stops at {metres(short[0].reach_m)}" if short else ""


def _ways(catalog: Catalog, gbps: int, protocol: Protocol | None) -> Iterator[_Way]:
    """Cage to cage, with the same part at both ends. Half of a twin-port OSFP part counts as half its price."""
    for part in catalog.assemblies.values():
        twin = part.head.name == "OSFP" and part.head.gbps == 2 * gbps
        if part.legs == 1 and (part.head.gbps == gbps or twin) and protocol in (None, *part.protocols):
            yield _Way(part.media, None, part.id, part.kind.cargo, part.reach_m, part, 0.0, gbps / part.head.gbps)
    for module in catalog.modules.values():
        optic, grade = module.optic, Grade.OM4 if module.optic.multimode else Grade.OS2
        cords = (
            each
            for each in catalog.fibers.values()
            if each.kind is Kind.PATCH and each.legs == 1 and each.made_to_order
        )
        cord = next(
            (
                each
                for each in cords
                if (each.a.connector, each.a.polish, each.grade) == (optic.connector, optic.polish, grade)
            ),
            None,
        )
        if cord and module.form.gbps in (gbps, gbps * module.sockets) and protocol in (None, *module.protocols):
            share, reach = gbps / module.form.gbps, optic.reach_m.get(grade) or min(optic.reach_m.values())
            price = math.inf if module.price is None else 2 * module.price * share
            yield _Way(module.media, optic.lanes, module.id, Cargo.FIBER, reach, cord, price, share * module.sockets)


class _Tape:
    """Ports are at the rear, on the midline. Without a unit they are halfway up, or a metre apart within one rack."""

    def __init__(self, floorplan: Floorplan) -> None:
        self._network, self._racks = Network(floorplan), {rack.name: rack for rack in floorplan.racks}

    def needed(self, run: Run, cargo: Cargo, worst: bool = False) -> float | None:
        a, b = self._racks[run.from_rack], self._racks[run.to_rack]
        inside = self._network.bays.between(a, b)
        way = None if inside else self._network.shortest(a, Face.REAR, b, Face.REAR, cargo)
        if not inside and way is None:
            return None
        first, second = (
            self._sites(*each, worst, step)
            for each, step in zip(zip((a, b), run.units, strict=True), (-0.5, 0.5) if a is b else (0, 0), strict=True)
        )
        return max(allow(lay(here, there, way), cargo, Rules()).needed_m for here in first for there in second)

    @staticmethod
    def _sites(rack: Rack, unit: int | None, worst: bool, step: float) -> list[Site]:
        units = [unit] if unit else [1, rack.height_u] if worst else [(rack.height_u + 1) / 2 + step / UNIT_M]
        return [site_at(rack, Face.REAR, 0.0, FIRST_UNIT_M + (each - 0.5) * UNIT_M) for each in units]

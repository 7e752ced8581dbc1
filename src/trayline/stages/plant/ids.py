"""Ids for cables, routes and bundles. Those of an issued plan are kept, and none is ever given twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from trayline.model.catalog import Assembly
from trayline.model.design import Design
from trayline.model.geometry import exceeds
from trayline.model.plan import Bundle, Cable, Placed, Plan, Route
from trayline.model.standards import Kind
from trayline.stages.plant.cabling import Draft


def numbered(
    design: Design, devices: Sequence[Placed], drafts: Sequence[Draft], old: Plan | None
) -> tuple[dict[Draft, Cable], tuple[Route, ...], tuple[Bundle, ...]]:
    """Ids run bundle by bundle, so a bundle's cables and labels are one run of numbers."""
    racks = [rack.name for rack in design.floorplan.racks]
    rack_order = {name: index for index, name in enumerate(racks)}
    order = {device.name: (rack_order[device.rack], index) for index, device in enumerate(devices)}

    def place(draft: Draft) -> tuple[int, int, bool, int, int, str, int]:
        first = draft.ends[0]
        near, index = order[first.device]
        far = next((rack for end in draft.ends[1:] if (rack := order[end.device][0]) != near), near)
        return (
            min(near, far),
            max(near, far),
            draft.part.kind is not Kind.TRUNK,
            index,
            len(first.cage),
            first.cage,
            first.socket,
        )

    issued = {*old.cable, *old.retired} if old else set()
    fresh = (name for n in count(1) if (name := design.labels.ids.format(n=n)) not in issued)
    route_ids = _Ids("R{}", {replace(e, id="", measured_m=None): e.id for e in old.routes} if old else {})
    bundle_ids = _Ids("B{:04}", {frozenset(each.racks): each.id for each in old.bundles} if old else {})
    cables: dict[Draft, Cable] = {}
    routes: dict[str, Route] = {}
    named: dict[int, str] = {}  # by identity, since hashing a route's points is slow
    bundles: dict[tuple[int, int], Bundle] = {}
    for (first, last, *_), draft in sorted(((place(draft), draft) for draft in drafts), key=lambda pair: pair[0]):
        for route in draft.routes:
            if id(route) not in named:
                name = named[id(route)] = route_ids.of(replace(route, id="", measured_m=None) if old else route)
                routes[name] = replace(route, id=name)
        if (first, last) not in bundles:
            pair = racks[first], racks[last]
            bundles[first, last] = Bundle(bundle_ids.of(frozenset(pair)), pair)
        cables[draft] = Cable(
            id=draft.id or next(fresh),
            kind=draft.part.kind,
            part=draft.part.id,
            fabric=draft.fabric,
            bundle=bundles[first, last].id,
            routes=tuple([named[id(route)] for route in draft.routes]),
            route_m=draft.measure.route_m,
            needed_m=draft.measure.needed_m,
            length_m=draft.length_m,
            terms=draft.measure.terms,
            ends=draft.ends,
            measured_m=draft.measure.route_m if "a_across" not in draft.measure.terms else None,
            stocked=draft.stocked,
        )
    return cables, tuple(routes.values()), tuple(bundles.values())


class _Ids:
    def __init__(self, pattern: str, known: dict[object, str]) -> None:
        self._known, taken = known, set(known.values())
        self._fresh: Iterator[str] = (name for n in count(1) if (name := pattern.format(n)) not in taken)

    def of(self, key: object) -> str:
        return self._known.get(key) or self._known.setdefault(key, next(self._fresh))


def use_again(drafts: Sequence[Draft], devices: Sequence[Placed], old: Plan) -> None:
    """An old cable that would be pulled out serves as a new one of its part between the same racks. It keeps its id."""
    rack_of, used = {device.name: device.rack for device in devices}, {draft.id for draft in drafts}
    idle: dict[object, list[Cable]] = defaultdict(list)
    for cable in (each for each in old.cables if each.id not in used):
        idle[cable.part, frozenset(old.device[end.device].rack for end in cable.ends)].append(cable)
    for shared in (2, 1):  # first those whose plugs stay where they are
        for draft in (each for each in drafts if not each.id):
            own = idle[draft.part.id, frozenset(rack_of[end.device] for end in draft.ends)]
            sockets = {(end.device, end.cage, end.socket, end.back) for end in draft.ends}
            for cable in own:
                serves = isinstance(draft.part, Assembly) and not exceeds(draft.measure.needed_m, cable.length_m)
                if (serves or cable.length_m == draft.length_m) and sum(
                    (e.device, e.cage, e.socket, e.back) in sockets for e in cable.ends
                ) >= shared:
                    draft.id, draft.length_m, draft.stocked = cable.id, cable.length_m, cable.stocked
                    own.remove(cable)
                    break

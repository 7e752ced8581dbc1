"""A rack's elevation, for the drawing set and the crew's sheets alike. Lengths are millimetres of paper."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trayline.model.design import Role
from trayline.model.floorplan import FIRST_UNIT_M, UNIT_M, Face, Rack
from trayline.model.geometry import Point
from trayline.model.plan import Placed, Plan
from trayline.words import listing
from trayline.write.drawings.lettering import TEXT, Lettering
from trayline.write.drawings.pages import Detail
from trayline.write.drawings.shapes import Line, Text, box, model_words, shade_of

PANEL_M = 0.4826
_CAGE_M = 0.014, 0.008
_STRIP, _MOST_STRIPS = 4.5, 4
_PITCH = 1.4
"""The least room for a line of text, in its own heights."""


@dataclass(frozen=True)
class Mounted:
    """Something that is in a rack, or that room is kept for."""

    lowest: float
    """Its lowest unit, which may be a half; or 0 if it hangs beside the rails."""
    units: float
    words: str
    shade: float = 1.0
    cages: tuple[Point, ...] = ()
    """Those to draw instead of the words: each in metres from the middle of its bottom edge."""


@dataclass(frozen=True)
class Sizes:
    unit: float
    panel: float
    """The width between the rails."""
    frame: float
    """The rack's width. If it is no more than `panel`, the units are drawn without the cabinet."""
    text: float = TEXT
    most: float = 0.0
    """The width that it may take with the words that stand beside it."""


def mounted(plan: Plan, rack: Rack, names: bool, models: bool, face: Face | None = None) -> list[Mounted]:
    """All that a rack holds. With a `face`, each device has the cages that are seen from there."""
    found = []
    for device in plan.devices_in[rack.name]:
        model, role = plan.catalog.models[device.model], "" if device.role in (Role.OTHER, Role.PANEL) else device.role
        words = ": ".join(filter(None, (device.name if names else role, model_words(model) if models else "")))
        thing = Mounted(device.lowest, model.height_u - model.half_u / 2, words, shade_of(device.role))
        found.append(_seen_from(face, thing, device, plan) if face else thing)
    for device in (each for each in plan.growth.devices if each.rack == rack.name):
        found.append(Mounted(device.u, device.height_u, f"keep free: {device.model if models else device.name}"))
    for manager in (each for each in plan.managers_in[rack.name] if each.u):
        found.append(Mounted(manager.u, 1, f"manager, {manager.face}"))
    return found + [Mounted(u, 1, "reserved") for u in rack.reserved_u]


def _seen_from(face: Face, thing: Mounted, device: Placed, plan: Plan) -> Mounted:
    every = plan.catalog.models[device.model].cages
    places = [(cage.offset, cage.height) for cage in every if device.face(cage.face) is face]
    if len(set(places)) > max(1, len(places) / 2):
        return replace(thing, cages=tuple(dict.fromkeys(places)))
    return replace(thing, words=f"ports at the {face.opposite}") if every and not places else thing


def elevation(rack: Rack, things: Sequence[Mounted], units: range, sizes: Sizes, lettering: Lettering) -> Detail:
    """The `units` of a rack, with their numbers on the left; and further left, a strip for each thing of 0U."""
    strips = _strips(things)
    edge = margin(rack, things, sizes, lettering)
    has_cabinet = sizes.frame > sizes.panel
    roof = max(0, (rack.height - FIRST_UNIT_M) / UNIT_M - rack.height_u) * (has_cabinet and rack.height_u in units)
    height = (roof + len(units) + FIRST_UNIT_M / UNIT_M * (has_cabinet and 1 in units)) * sizes.unit
    left, has_room = edge + (sizes.frame - sizes.panel) / 2, sizes.unit >= _PITCH * sizes.text

    def level(unit: float) -> float:
        return (unit - units.stop - roof) * sizes.unit

    comb = [(edge + out, level(u)) for u in range(units.start, units.stop + 1) for out in (0, 1.5, 0)]
    shapes: list[Line | Text] = [box("details", edge, -height, sizes.frame, height), Line("elevations", tuple(comb))]
    middle = (edge + _STRIP * len(strips)) / 2 - 0.3
    shapes += [Text("notes", (middle, level(u + 0.5)), str(u), sizes.text) for u in units[:: 1 if has_room else 5]]
    for nth, strip in enumerate(strips):
        at, words = (_STRIP * (nth + 0.5), -height / 2), lettering.cut(f"0U: {strip.words}", height - 2, sizes.text)
        shapes += [box("elevations", _STRIP * nth, -height, _STRIP, height, strip.shade)]
        shapes += [Text("notes", at, words, sizes.text, 90)]
    beside = defaultdict[int, list[str]](list)
    for each in _clear_of_each_other(things):
        low, high = max(each.lowest, units.start), min(each.lowest + each.units, units.stop)
        if low >= high:
            continue
        shapes.append(box("elevations", left, level(low), sizes.panel, (high - low) * sizes.unit, each.shade))
        lines, centre = lettering.wrap(each.words, sizes.panel - 1.5, sizes.text), left + sizes.panel / 2
        if each.cages and high - low == each.units:
            shapes += _cages(each, (centre, level(low)), sizes)
        elif len(lines) * _PITCH * sizes.text <= (high - low) * sizes.unit:
            pitch = min(1.64 * sizes.text, (high - low) * sizes.unit / len(lines))
            top = level((low + high) / 2) + (len(lines) - 1) * pitch / 2
            shapes += [Text("notes", (centre, top - pitch * n), line, sizes.text) for n, line in enumerate(lines)]
        elif has_room:
            beside[int((low + high) / 2)].insert(0, each.words)
    x, width = edge + sizes.frame + 2, edge + sizes.frame
    for unit, own in beside.items():
        words, y = lettering.cut(" above ".join(own), sizes.most - x, sizes.text), level(unit + 0.5)
        shapes += [Line("notes", ((left + sizes.panel, y), (x - 0.5, y)))]
        shapes += [Text("notes", (x, y), words, sizes.text, centred=False)]
        width = max(width, x + lettering.width(words, sizes.text))
    return Detail(width, height, shapes)


def margin(rack: Rack, things: Sequence[Mounted], sizes: Sizes, lettering: Lettering) -> float:
    """The paper that is taken to the left of the rack."""
    return _STRIP * len(_strips(things)) + lettering.width(str(max(10, rack.height_u)), sizes.text) + 2


def _strips(every: Sequence[Mounted]) -> list[Mounted]:
    things = [each for each in every if not each.lowest]
    if len(things) <= _MOST_STRIPS:
        return things
    rest = things[_MOST_STRIPS - 1 :]
    return [*things[: _MOST_STRIPS - 1], replace(rest[0], words=listing(each.words for each in rest))]


def _clear_of_each_other(things: Sequence[Mounted]) -> list[Mounted]:
    """Those between the rails, from the bottom up. One that overlaps another is left out: a finding tells of it."""
    kept, taken = [], set[int]()
    for each in (each for each in things if each.lowest):
        if taken.isdisjoint(halves := range(round(2 * each.lowest), round(2 * (each.lowest + each.units)))):
            kept.append(each)
            taken.update(halves)
    return sorted(kept, key=lambda each: each.lowest)


def _cages(thing: Mounted, bottom: Point, sizes: Sizes) -> Iterator[Line]:
    across, up = sizes.panel / PANEL_M, sizes.unit / UNIT_M
    wide, high = _CAGE_M[0] * across, _CAGE_M[1] * up
    for x, y in thing.cages:
        yield box("elevations", bottom[0] + x * across - wide / 2, bottom[1] + y * up - high / 2, wide, high)

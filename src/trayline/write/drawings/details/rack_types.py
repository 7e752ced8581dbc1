"""An elevation, to scale, of each different rack."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from trayline.model.design import Role
from trayline.model.floorplan import FIRST_UNIT_M, UNIT_M, Face, Rack, Use
from trayline.model.parts import Manages
from trayline.model.plan import Manager, Plan
from trayline.words import count, listing, number
from trayline.write.drawings.details.elevation import PANEL_M, Sizes, elevation, margin, mounted
from trayline.write.drawings.lettering import HEADING, PITCH
from trayline.write.drawings.pages import Detail, Pages, lines_of_text
from trayline.write.drawings.shapes import Line, Text, shifted

_MOST_AMONG_SERVERS = 3
"""With more switches and panels than this, a rack of servers is a network rack too."""
_CAPTION, _GAP = 6 + 4 * PITCH, 2.0


@dataclass(frozen=True)
class RackType:
    name: str
    racks: list[Rack]


def rack_types(plan: Plan) -> list[RackType]:
    """The plan's types. Racks of one type that differ in size, panels or reserved units are RT1.1, RT1.2 and so on.

    Racks that hold no server or switch are of type RT0.
    """
    alike: dict[str, dict[object, list[Rack]]] = {name: defaultdict(list) for name in plan.regularity.rack_types}
    future = {device.rack for device in plan.growth.devices if not plan.rack[device.rack].future}
    for rack in (each for each in plan.racks if plan.devices_in[each.name] or each.name in future):
        sort = (
            rack.width,
            rack.depth,
            rack.height,
            rack.height_u,
            rack.max_cables,
            _beside_the_rails(plan, rack),
            _face_of_managers(plan, rack),
            *mounted(plan, rack, names=False, models=True),
        )
        alike.setdefault(plan.regularity.type_of.get(rack.name, "RT0"), defaultdict(list))[sort].append(rack)
    return [
        RackType(f"{name}.{nth}" if len(sorts) > 1 else name, racks)
        for name, sorts in alike.items()
        for nth, racks in enumerate(sorts.values(), 1)
    ]


def elevation_scale(plan: Plan) -> int:
    """The smallest scale at which a line of text fits in one rack unit."""
    return 12 if plan.drawing.imperial else 10


def rack_elevations(plan: Plan, types: list[RackType], pages: Pages) -> Iterator[Detail]:
    """An elevation of each type. A rack that is taller than the sheet is drawn in parts."""
    for rack_type in types:
        rack, mm = rack_type.racks[0], 1000 / elevation_scale(plan)
        frame = max(FIRST_UNIT_M, rack.height - rack.height_u * UNIT_M) * mm
        parts = math.ceil(rack.height_u / max(1, int((pages.height - _CAPTION - frame) / (UNIT_M * mm))))
        step = math.ceil(rack.height_u / parts)
        for low in range(1, rack.height_u + 1, step):
            yield from _views(plan, rack_type, range(low, min(low + step, rack.height_u + 1)), pages)


def _is_for_the_network(plan: Plan, rack: Rack) -> bool:
    roles = [device.role for device in plan.devices_in[rack.name] if device.u]
    switches_and_panels = sum(role not in (Role.SERVER, Role.OTHER) for role in roles)
    return rack.use is Use.NETWORK or switches_and_panels > _MOST_AMONG_SERVERS or Role.SERVER not in roles


def _views(plan: Plan, sort: RackType, units: range, pages: Pages) -> Iterator[Detail]:
    """A rack from the front; and a network rack from the rear as well, beside that if the sheet is wide enough."""
    front = _view(plan, sort, units, Face.FRONT, pages)
    if not _is_for_the_network(plan, sort.racks[0]):
        yield front
        return
    rear = _view(plan, sort, units, Face.REAR, pages)
    if (width := front.width + _GAP + rear.width) <= pages.width:
        yield Detail(width, front.height, [*front.shapes, *shifted(rear.shapes, front.width + _GAP, 0)])
    else:
        yield from (front, rear)


def _view(plan: Plan, sort: RackType, units: range, face: Face, pages: Pages) -> Detail:
    rack, mm, lettering, is_rear = sort.racks[0], 1000 / elevation_scale(plan), pages.lettering, face is Face.REAR
    sizes = Sizes(UNIT_M * mm, PANEL_M * mm, max(rack.width, PANEL_M) * mm, most=pages.width)
    things = mounted(plan, rack, names=len(sort.racks) == 1, models=True, face=face if is_rear else None)
    body = elevation(rack, things, units, sizes, lettering)
    left, shapes = margin(rack, things, sizes, lettering), shifted(body.shapes, 0, -_CAPTION)
    name = (
        sort.name
        + (", rear" if is_rear else "")
        + (f", U{units.start} to U{units[-1]}" if len(units) < rack.height_u else "")
    )
    shapes.append(Text("notes", (left, -2), lettering.cut(name, sizes.frame, HEADING), HEADING, centred=False))
    if face is _face_of_managers(plan, rack) and _is_for_the_network(plan, rack):
        shapes += shifted(_managers(sizes, len(units), body.height), left, -_CAPTION)
    if is_rear:
        sized = _beside_the_rails(plan, rack) or f"for {rack.max_cables:,} cords"
        words = f"Zigzags are the {_face_of_managers(plan, rack)} vertical managers, {sized}. Small boxes are cages."
        lines = lettering.wrap(words, sizes.frame)[:4]
    else:
        size = f"{rack.height_u}U, {plan.drawing.size(rack.width, rack.depth, rack.height)}"
        lines = [lettering.cut(size, sizes.frame), *_members(sort, sizes.frame, pages)]
    return Detail(body.width, _CAPTION + body.height, shapes + lines_of_text(lines, left, -4.5))


def _vertical_managers(plan: Plan, rack: Rack) -> Iterator[Manager]:
    own = plan.managers_in[rack.name]
    return (manager for manager in own if plan.catalog.consumables[manager.part].manager is Manages.VERTICAL)


def _beside_the_rails(plan: Plan, rack: Rack) -> str:
    return listing(f"{e.qty} x {plan.catalog.consumables[e.part].mpn}" for e in _vertical_managers(plan, rack))


def _face_of_managers(plan: Plan, rack: Rack) -> Face:
    return next((manager.face for manager in _vertical_managers(plan, rack)), Face.REAR)


def _managers(sizes: Sizes, units: int, height: float) -> Iterator[Line]:
    """A zigzag down the space on each side of the rails."""
    if (space := (sizes.frame - sizes.panel) / 2) > 3:
        for sides in ((2, space - 0.5), (sizes.frame - 0.5, sizes.frame - space + 0.5)):
            yield Line("elevations", tuple((sides[n % 2], -height * n / units) for n in range(units + 1)))


def _members(sort: RackType, room: float, pages: Pages) -> list[str]:
    """As many names as three lines hold."""
    names = [rack.name for rack in sort.racks]
    for most in range(min(len(names), 24), min(len(names) - 1, 1), -1):
        if len(lines := pages.lettering.wrap(f"{count(len(names), 'rack')}: {listing(names, most)}", room)) <= 3:
            return lines
    return [f"{number(len(names))} in the rack schedule"]

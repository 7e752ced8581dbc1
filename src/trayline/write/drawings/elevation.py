"""A rack's elevation."""

from trayline.model.design import Role
from trayline.model.floorplan import FIRST_UNIT_M, UNIT_M, Face, Rack
from trayline.model.geometry import Point
from trayline.model.plan import Placed, Plan
from trayline.write.drawings.shapes import Line, Shape, Text, box, span

_SHADES = {Role.SERVER: 0.93, Role.PANEL: 1.0}
_WIDE_UNITS = 13.0
_PANEL_M = 0.4826


def _contents(plan: Plan, rack: Rack, face: Face | None) -> list[tuple[Placed, str, float]]:
    """Each device with its words and its grey. Seen from a face that has none of its data ports, it is white."""
    found = []
    for device in plan.devices_in[rack.name]:
        cages = plan.catalog.models[device.model].cages
        faces = face is None or not cages or device.face(cages[0].face) is face
        found.append(
            (device, device.name if faces else f"({device.name})", _SHADES.get(device.role, 0.8) if faces else 1.0)
        )
    return found + [(each, f"keep free: {each.name}", 1.0) for each in plan.growth.devices if each.rack == rack.name]


def elevations(plan: Plan, rack: Rack) -> list[Shape]:
    """Front and rear, wider than life so that names fit, with the units between them. A rack unit measures 1."""
    shapes: list[Shape] = [
        Text("notes", (_WIDE_UNITS + 1, unit - 0.5), str(unit), 0.5) for unit in range(1, rack.height_u + 1)
    ]
    shapes += [box("elevations", _WIDE_UNITS, unit, 2, 1) for unit in range(0, rack.height_u, 2)]
    for left, face in ((0, Face.FRONT), (_WIDE_UNITS + 2, Face.REAR)):
        middle = left + _WIDE_UNITS / 2
        shapes += [
            box("racks", left, 0, _WIDE_UNITS, rack.height_u),
            Text("notes", (middle, rack.height_u + 0.9), face.title(), 0.75),
        ]
        shapes += [Text("notes", (middle, unit - 0.5), "reserved", 0.5) for unit in rack.reserved_u]
        for device, words, shade in _contents(plan, rack, face):
            shapes.append(box("racks", left, device.u - 1, _WIDE_UNITS, device.height_u, shade))
            height = min(0.56, (_WIDE_UNITS - 0.5) / span(words))
            shapes.append(Text("notes", (middle, device.u - 1 + device.height_u / 2), words, height))
    return shapes


def true_elevation(plan: Plan, rack: Rack, foot: Point) -> list[Shape]:
    """At full size, standing on `foot`, which is under its middle."""
    (x, floor), left = foot, foot[0] - _PANEL_M / 2

    def level(unit: float) -> float:
        return floor + FIRST_UNIT_M + (unit - 1) * UNIT_M

    comb = [(left - 0.02 * out, level(unit)) for unit in range(1, rack.height_u + 2) for out in (0, 1, 0)]
    shapes: list[Shape] = [
        box("elevations", x - rack.width / 2, floor, rack.width, rack.height),
        Line("elevations", tuple(comb)),
    ]
    shapes.append(Text("elevations", (x, floor - 0.08), rack.name, min(0.06, 0.8 / span(rack.name))))
    shapes += [
        Text("elevations", (x - rack.width / 2 - 0.05, level(u + 0.5)), str(u), 0.03)
        for u in range(5, rack.height_u + 1, 5)
    ]
    for device, words, shade in _contents(plan, rack, None):
        words = f"U{device.u} {words}"
        shapes.append(box("elevations", left, level(device.u), _PANEL_M, device.height_u * UNIT_M, shade))
        shapes.append(
            Text("elevations", (x, level(device.u + device.height_u / 2)), words, min(0.028, 0.46 / span(words)))
        )
    return shapes

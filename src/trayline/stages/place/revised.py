"""The racks of a hall that is already in service, as placement should see them."""

from collections.abc import Sequence
from dataclasses import replace

from trayline.model.design import Role
from trayline.model.floorplan import Rack
from trayline.model.plan import Plan


def racks_left(racks: Sequence[Rack], kept: Plan) -> list[Rack]:
    """Panels that stay hold their units."""
    held: dict[str, list[int]] = {}
    for panel in (device for device in kept.devices if device.role is Role.PANEL):
        held.setdefault(panel.rack, []).extend(panel.units)
    return [replace(rack, reserved_u=tuple(sorted({*rack.reserved_u, *held.get(rack.name, ())}))) for rack in racks]

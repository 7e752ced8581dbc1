"""The racks while they are being filled."""

import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy

from trayline.model.design import Device, Role
from trayline.model.errors import InputError, Problem, Where, stop_on
from trayline.model.floorplan import Rack, Use
from trayline.model.plan import Placed
from trayline.model.words import count, number
from trayline.place.needs import Need

Distance = Callable[[str, str], float]
"""Roughly how long a cable between two racks is."""

_NOISE = 1e-6


class TooFewRacks(InputError):
    """So many `more` racks `like` one of the hall's would hold the devices of this `kind` that are left over."""

    def __init__(self, where: Where, message: str, kind: str, more: int, like: Rack) -> None:
        super().__init__(Problem(where, f"too few racks: {message}", f"add {count(more, 'rack')}"))
        self.kind, self.more, self.like = kind, more, like


class Space:
    """What one rack holds so far. Servers stack from the floor up, everything else from the roof down."""

    def __init__(self, rack: Rack) -> None:
        self.rack = rack
        self.devices: tuple[tuple[Device, int], ...] = ()
        self.free = frozenset(range(1, rack.height_u + 1)) - set(rack.reserved_u)
        self._used = Need(0, 0.0, 0.0, 0.0, 0.0)

    @property
    def has_servers(self) -> bool:
        return any(device.role is Role.SERVER for device, _ in self.devices)

    @property
    def panel_units(self) -> int:
        return math.ceil(self._used.panel_units - _NOISE)

    def unit_for(self, device: Device, need: Need) -> int | None:
        return _find(self.free, need.units, device.role is Role.SERVER, device.u)

    def lacks(self, device: Device, need: Need) -> str | None:
        """The limit that one more device would break, or None."""
        rack, used = self.rack, self._with(need)
        if self.unit_for(device, need) is None or used.panel_units > len(self.free) - need.units + _NOISE:
            return (
                f"space ({count(len(self.free), 'unit')} left, panels still to come)" if used.panel_units else "space"
            )
        if rack.power_kw is not None and used.watts > rack.power_kw * 1000 + _NOISE:
            return f"power ({number(used.watts / 1000, 2)} kW against a feed of {number(rack.power_kw)} kW)"
        if rack.weight_kg is not None and used.weight_kg > rack.weight_kg + _NOISE:
            return f"weight ({number(used.weight_kg, 1)} kg against a limit of {number(rack.weight_kg)} kg)"
        if used.cords > rack.max_cables + _NOISE:
            return f"cable space ({used.cords:,.0f} cords against a limit of {rack.max_cables:,})"
        return None

    def add(self, device: Device, need: Need, unit: int | None = None) -> None:
        unit = unit or self.unit_for(device, need)
        assert unit is not None
        self.devices += ((device, unit),)
        self.free -= set(range(unit, unit + need.units))
        self._used = self._with(need)

    def trial(self, devices: Iterable[Device], wanted: dict[str, Need]) -> tuple[int, str | None]:
        """How many of `devices` it could take, in order, and the limit that stops the next."""
        space, taken = copy(self), 0
        for device in devices:
            if limit := space.lacks(device, wanted[device.name]):
                return taken, limit
            space.add(device, wanted[device.name])
            taken += 1
        return taken, None

    def _with(self, need: Need) -> Need:
        used = self._used
        return Need(
            used.units + need.units,
            used.watts + need.watts,
            used.weight_kg + need.weight_kg,
            used.cords + need.cords,
            used.panel_units + need.panel_units,
        )


class Hall:
    def __init__(self, racks: Sequence[Rack], wanted: dict[str, Need], distance: Distance) -> None:
        self.spaces = {rack.name: Space(rack) for rack in racks if rack.use is not Use.BLOCKED}
        self.wanted, self.distance = wanted, distance
        self.rack_of: dict[str, str] = {}
        self.kept_for: dict[str, tuple[str, int]] = {}
        """Racks left empty among a pod's servers, with that fabric and pod."""

    def add(self, space: Space, device: Device, unit: int | None = None) -> None:
        space.add(device, self.wanted[device.name], unit)
        self.rack_of[device.name] = space.rack.name

    def pin(self, devices: Iterable[Device]) -> None:
        """A pin is honoured whatever the rack's limits; the check reports any that it breaks."""
        homeless: dict[str, list[Device]] = {}
        pinned = [(device, self.spaces[device.rack]) for device in devices if device.rack]
        for device, space in sorted(pinned, key=lambda pair: pair[0].u is None):
            if unit := device.u or space.unit_for(device, self.wanted[device.name]):
                self.add(space, device, unit)
            else:
                homeless.setdefault(space.rack.name, []).append(device)
        stop_on(
            Problem(
                left[0].where,
                f"rack {rack} has no room for {left[0].name}"
                + (f" and {len(left) - 1} more" if left[1:] else "")
                + f": {sum(self.wanted[device.name].units for device in left)}U are wanted, "
                f"and {len(self.spaces[rack].free)}U are free",
                "pin fewer devices there",
            )
            for rack, left in homeless.items()
        )

    def settle(self, order: Iterable[Device]) -> tuple[Placed, ...]:
        """Fix the units. Switches that are free to move go down far enough to leave the top to the panels."""
        units: dict[str, int] = {}
        for space in self.spaces.values():
            units |= {device.name: unit for device, unit in space.devices}
            units |= self._lowered(space) if space.panel_units else {}
        return tuple(
            Placed(
                name=device.name,
                model=device.model,
                role=device.role,
                rack=self.rack_of[device.name],
                u=units[device.name],
                height_u=self.wanted[device.name].units,
                fabric=device.fabric,
            )
            for device in order
        )

    def _lowered(self, space: Space) -> dict[str, int]:
        movable = [(device, unit) for device, unit in space.devices if device.role is not Role.SERVER and not device.u]
        free = set(space.free).union(*(range(unit, unit + self.wanted[each.name].units) for each, unit in movable))
        free = set(sorted(free)[: -space.panel_units])
        units = {}
        for device, _ in movable:
            height = self.wanted[device.name].units
            if (unit := _find(frozenset(free), height, False, None)) is None:
                return {}
            units[device.name] = unit
            free -= set(range(unit, unit + height))
        return units


def _find(free: frozenset[int], height: int, lowest: bool, pinned: int | None) -> int | None:
    starts = [pinned] if pinned else sorted(free, reverse=not lowest)
    return next((unit for unit in starts if all(unit + step in free for step in range(height))), None)

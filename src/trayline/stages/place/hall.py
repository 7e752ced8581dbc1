"""The racks while they are being filled."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from trayline.measure.bill.regularity import MOST_EMPTY_UNITS
from trayline.model.design import Device, Role
from trayline.model.errors import InputError, Problem, Where, stop_on
from trayline.model.floorplan import Rack, Use
from trayline.stages.place.estimate import Layout
from trayline.stages.place.floor import Flags, Floor, Ints
from trayline.stages.place.needs import RackDemand
from trayline.stages.place.space import RackCache, Space
from trayline.words import count

Owner = tuple[str, int]
"""A fabric and a pod; pod 0 is its upper tiers."""
TOP, LEAVES = ("", -1), ("", -2)
"""The owners of the racks that are kept in the middle of the hall."""


class TooFewRacks(InputError):
    """Some devices of this `kind` are left over. They need so many `more` racks `like` one of the hall's."""

    def __init__(self, where: Where, message: str, kind: str, more: int, like: Rack) -> None:
        super().__init__(Problem(where, f"too few racks: {message}", f"add {count(more, 'rack')}"))
        self.kind, self.more, self.like = kind, more, like


class Hall:
    def __init__(self, floor: Floor, needs: dict[str, RackDemand], cache: RackCache) -> None:
        self.floor, self.needs, self.cache = floor, needs, cache
        self.spaces = {rack.name: Space(rack, cache) for rack in floor.racks if rack.use is not Use.BLOCKED}
        self.rack_of: dict[str, str] = {}
        self.kept_for: dict[str, Owner] = {}
        """Racks that servers leave empty."""
        self.owners = np.zeros(len(floor.racks), dtype=np.intp)
        """By rack, how many owners have switches in it."""
        self.racks_of: dict[Owner, set[int]] = {}
        self.with_servers = np.zeros(len(floor.racks), dtype=bool)
        self.usable = np.array([floor.index[name] for name in self.spaces], dtype=np.intp)
        self._refusing = defaultdict[object, Flags](lambda: np.zeros(len(floor.racks), dtype=bool))
        """By kind of switch, the racks that have refused one. Racks only fill, so they would again."""

    def space(self, rack: int) -> Space:
        return self.spaces[self.floor.racks[rack].name]

    def room_for(self, like: Device, need: RackDemand, racks: Ints, at_most: int, enough: float) -> dict[int, int]:
        """How many such switches each of these racks would take, up to the rack that makes `enough`."""
        found, places = dict[int, int](), 0
        refusing = self._refusing[need, like.fabric, like.role, like.side, like.future, like.u, like.tier_position]
        for rack in map(int, racks[~refusing[racks]]):
            if many := self.space(rack).trial([like] * at_most, {like.name: need})[0]:
                found[rack], places = many, places + many
            refusing[rack] = not many
            if places >= enough:
                break
        return found

    def add(self, space: Space, device: Device, unit: int | None = None) -> None:
        space.add(device, self.needs[device.name], unit)
        self.rack_of[device.name], at = space.rack.name, self.floor.index[space.rack.name]
        if device.role is Role.SERVER:
            self.with_servers[at] = True
        elif at not in (own := self.racks_of.setdefault((device.fabric, device.pod), set())):
            own.add(at)
            self.owners[at] += 1

    def keep_units_for(self, switches: Iterable[Device]) -> None:
        """Keep servers out of the few units that a tier of switches must have."""
        for position in {switch.tier_position for switch in switches}:
            if 0 < len(position.units) <= MOST_EMPTY_UNITS:
                for name in position.racks or self.spaces:
                    self.spaces[name].for_switches |= sum(1 << unit for unit in position.units)

    def add_fixed(self, devices: Iterable[Device]) -> None:
        """Add the devices that have a fixed rack, whatever its limits. The check reports any that they break."""
        homeless: dict[str, list[Device]] = {}
        fixed = [(device, self.spaces[device.rack]) for device in devices if device.rack]
        for device, space in sorted(fixed, key=lambda pair: pair[0].u is None):
            if unit := device.u or space.unit_for(device, self.needs[device.name]):
                self.add(space, device, unit)
            else:
                homeless.setdefault(space.rack.name, []).append(device)
        stop_on(
            Problem(
                left[0].where,
                f"rack {rack} has no room for {left[0].name}"
                + (f" and {len(left) - 1} more" if left[1:] else "")
                + f": {sum(self.needs[device.name].units for device in left)}U are wanted, "
                f"and {self.spaces[rack].free.bit_count()}U are free",
                "give fewer devices a fixed position in that rack",
            )
            for rack, left in homeless.items()
        )

    def settle(self, order: Sequence[Device]) -> Layout:
        """Fix the units."""
        units: dict[str, int] = {}
        for space in self.spaces.values():
            units |= {device.name: unit for device, unit in space.devices}
            units |= space.lowered(self.needs) if space.panel_units else {}
        racks = [self.floor.index[self.rack_of[device.name]] for device in order]
        return Layout(np.array(racks, dtype=np.intp), np.array([units[device.name] for device in order], dtype=np.intp))

"""Servers fill racks in floorplan order, leaving a gap in the middle of each pod for its leaves."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from itertools import groupby

from trayline.model.design import Device, Role, ServerGroup
from trayline.model.errors import InputError, Problem
from trayline.model.floorplan import Use
from trayline.model.words import count
from trayline.place.hall import Hall, Space, TooFewRacks

_NEAR_M = 30.0


class Packing(Enum):
    """From the roomiest to the tightest."""

    ROWS = auto()
    """As GAPS, and a pod that fits in one row is not split between two."""
    GAPS = auto()
    """Racks are left free for leaves."""
    CLOSE = auto()
    """No rack is skipped."""
    SHARED = auto()
    """Server groups share racks."""


def place_servers(hall: Hall, groups: Sequence[ServerGroup], loose: Sequence[Device], packing: Packing) -> None:
    """`loose` holds the unpinned devices outside the groups: the leaves to leave gaps for, and single servers."""
    singles = tuple(device for device in loose if device.role is Role.SERVER)
    extra = [ServerGroup("devices", singles, None, (), singles[0].where)] if singles else []
    claimed = {rack for group in groups for rack in group.racks}
    for group in sorted([*groups, *extra], key=lambda group: not group.racks):
        names = {server.name for server in group.servers}
        spaces = [hall.spaces[name] for name in group.racks] or [
            space
            for space in hall.spaces.values()
            if space.rack.use is not Use.NETWORK
            and (packing is Packing.SHARED or not (space.rack.name in claimed or _is_taken(hall, space, names)))
        ]
        _Filler(hall, group, spaces, packing).fill(loose)


def _is_taken(hall: Hall, space: Space, own: set[str]) -> bool:
    others = any(device.role is Role.SERVER and device.name not in own for device, _ in space.devices)
    return others or space.rack.name in hall.kept_for


class _Filler:
    """Walks one group's racks once, from first to last."""

    def __init__(self, hall: Hall, group: ServerGroup, spaces: list[Space], packing: Packing) -> None:
        self._hall, self._group, self._spaces, self._packing = hall, group, spaces, packing
        self._names = {server.name for server in group.servers}
        self._at = 0

    def fill(self, loose: Sequence[Device]) -> None:
        servers = [server for server in self._group.servers if server.rack is None]
        if not servers:
            return
        per_rack = self._per_rack(servers)
        for pod, grouped in groupby(servers, key=lambda server: (server.fabric, server.pod)):
            members = list(grouped)
            racks = math.ceil(len(members) / per_rack)
            gaps = self._gaps(
                [each for each in loose if each.role is Role.LEAF and (each.fabric, each.pod) == pod], racks
            )
            if self._packing is Packing.ROWS and pod[1]:
                self._keep_to_a_row(racks + gaps)
            for placed, server in enumerate(members):
                while self._at < len(self._spaces):
                    space = self._spaces[self._at]
                    if gaps and placed >= racks // 2 * per_rack and space.rack.use is Use.ANY and not space.has_servers:
                        self._hall.kept_for[space.rack.name] = pod
                        gaps -= 1
                    elif self._takes(space, server):
                        self._hall.add(space, server)
                        break
                    self._at += 1
                else:
                    raise self._too_few_racks(servers, per_rack)

    def _takes(self, space: Space, server: Device) -> bool:
        own = sum(device.name in self._names for device, _ in space.devices)
        full = self._group.per_rack is not None and own >= self._group.per_rack
        return not full and space.lacks(server, self._hall.wanted[server.name]) is None

    def _per_rack(self, servers: list[Device]) -> int:
        """How many the best rack takes. `per_rack` must be possible somewhere; a lesser rack takes fewer."""
        group, wanted = self._group, min(self._group.per_rack or len(servers), len(servers))
        if not self._spaces:
            fix = "add racks, or change some to `use: any` or `use: compute`"
            raise InputError(Problem(group.where, f"no rack is left for its {count(len(servers), 'server')}", fix))
        most, limit = -1, None
        for space in self._spaces:
            taken, stop = Space(space.rack).trial(servers[:wanted], self._hall.wanted)
            most, limit = (taken, stop) if taken > most else (most, limit)
            if most == wanted:
                break
        if most == 0 or (group.per_rack and most < wanted and not servers[0].u):
            message = f"no rack holds {most + 1} x {servers[0].model}: the best runs out of {limit}"
            fix = f"write `per_rack: {most}`, or raise the racks' limit" if most else "raise the racks' limit"
            raise InputError(Problem(group.where, message, fix))
        return most

    def _gaps(self, leaves: list[Device], racks: int) -> int:
        """None for a pod that fills one rack, or that has network racks near it in its room."""
        if self._packing not in (Packing.ROWS, Packing.GAPS) or not leaves or racks < 2 or self._group.racks:
            return 0
        rack = self._spaces[min(self._at, len(self._spaces) - 1)].rack
        network = [each.rack for each in self._hall.spaces.values() if each.rack.use is Use.NETWORK]
        if any(each.room == rack.room and self._hall.distance(rack.name, each.name) < _NEAR_M for each in network):
            return 0
        taken, _ = Space(rack).trial(leaves, self._hall.wanted)
        return math.ceil(len(leaves) / taken) if taken else 0

    def _keep_to_a_row(self, racks: int) -> None:
        start = self._at + (self._at < len(self._spaces) and self._spaces[self._at].has_servers)
        rows = [len(list(row)) for _, row in groupby(self._spaces[start:], key=lambda space: space.rack.row)]
        if len(rows) > 1 and rows[0] < racks <= rows[1] and start and self._row(start - 1) == self._row(start):
            self._at = start + rows[0]
        elif rows and racks <= rows[0]:
            self._at = start if start and self._row(start - 1) != self._row(start) else self._at

    def _row(self, index: int) -> str | None:
        return self._spaces[index].rack.row

    def _too_few_racks(self, servers: list[Device], per_rack: int) -> InputError:
        left = sum(server.name not in self._hall.rack_of for server in servers)
        total, more = len(self._group.servers), math.ceil(left / per_rack)
        message = (
            f"the {count(len(self._spaces), 'rack')} open to this group hold {total - left:,} of its "
            f"{count(total, 'server')}, at up to {per_rack} each; {left:,} are left over"
        )
        if self._group.racks:
            fix = f"list {count(more, 'more rack')} under `racks`"
            return InputError(Problem(self._group.where, f"too few racks: {message}", fix))
        best = max(self._spaces, key=lambda space: Space(space.rack).trial(servers[:per_rack], self._hall.wanted)[0])
        return TooFewRacks(self._group.where, message, "servers", more, best.rack)

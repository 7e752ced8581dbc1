"""Panels in rack units, plates in their slots, and the ports that each trunk lands on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from trayline.measure.constraints import Spot, refusal
from trayline.model.design import Role
from trayline.model.floorplan import Face, Feed, Rack
from trayline.model.netlist import Net
from trayline.model.plan import Placed, Plan, Slotted
from trayline.stages.plant.parts import Trunking

Landed = tuple[str, list[tuple[str, list[str]]]]
"""A panel; and for each leg, its socket at the back and the ports that it serves at the front."""


@dataclass
class _Open:
    """The panel that is being filled."""

    panel: Placed
    trunking: Trunking | None
    slot: int = 0
    """The slot being filled, from 0."""
    used: int = 0
    """Ports taken in that slot."""


class Panels:
    """Panels take the highest free units, and face the same way as the ports that they serve."""

    def __init__(self, racks: Iterable[Rack], devices: Iterable[Placed]) -> None:
        self.panels: list[Placed] = []
        self.plates: list[Slotted] = []
        self._racks = {rack.name: rack for rack in racks}
        self._taken: dict[str, dict[int, str]] = defaultdict(dict)
        self._names: set[str] = set()
        for device in devices:
            self._hold(device)
        self._open: dict[tuple[str, Face, str, Feed | None, str], _Open] = {}

    def adopt(self, plan: Plan) -> None:
        """An issued plan's panels stay, and new plates go after their last."""
        self.plates += plan.plates
        last = {plate.device: plate.slot for plate in sorted(plan.plates, key=lambda plate: plate.slot)}
        for panel in (device for device in plan.devices if device.role is Role.PANEL):
            self.panels.append(panel)
            self._hold(panel)
            face = panel.face(plan.catalog.models[panel.model].cages[0].face)
            self._open[panel.rack, face, panel.fabric, panel.side, panel.model] = _Open(panel, None, last[panel.name])

    def land(self, rack: str, face: Face, like: Net, trunking: Trunking, legs: int) -> Landed:
        """Consecutive ports of one panel, of the link's own fabric and side. A plate holds one make of trunk."""
        key, model, plate = (rack, face, like.fabric, like.side, trunking.panel.id), trunking.panel, trunking.plate
        if (now := self._open.get(key)) and now.trunking is not trunking:
            now.trunking, now.slot, now.used = trunking, now.slot + bool(now.used), 0
        if now is None or (model.slots - now.slot) * plate.ports - now.used < legs * plate.per_leg:
            now = self._open[key] = _Open(self._mount(rack, face, like, trunking), trunking)
        sockets = []
        for _ in range(legs):
            if not now.used:
                self.plates.append(Slotted(now.panel.name, now.slot + 1, plate.id))
            fronts = [cage.name for cage in model.slot(now.slot + 1)[now.used : now.used + plate.per_leg]]
            sockets.append((plate.back_name(now.slot + 1, now.used, fronts[0]), fronts))
            filled, now.used = divmod(now.used + plate.per_leg, plate.ports)
            now.slot += filled
        return now.panel.name, sockets

    def _hold(self, device: Placed) -> None:
        self._taken[device.rack] |= dict.fromkeys(device.units, device.name)
        self._names.add(device.name)

    def _mount(self, rack: str, face: Face, like: Net, trunking: Trunking) -> Placed:
        """A panel with no room is put above the top unit, where the check finds it."""
        model, top, taken = trunking.panel, self._racks[rack].height_u, self._taken[rack]
        for unit in range(top, 0, -1):
            if not refusal(Spot(self._racks[rack], range(unit, unit + model.height_u), Role.PANEL, taken=taken)):
                break
        else:
            unit = max([top, *taken]) + 1
        name = next(name for n in count(1) if (name := f"{rack}-P{n:02}") not in self._names)
        turned = face is not model.cages[0].face
        panel = Placed(name, model.id, Role.PANEL, rack, unit, model.height_u, like.fabric, turned, side=like.side)
        self._hold(panel)
        self.panels.append(panel)
        return panel

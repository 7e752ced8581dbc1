"""The dark fibres of trunks that are in the hall already."""

from collections import defaultdict
from collections.abc import Iterator

from trayline.model.netlist import Net
from trayline.model.plan import Cable, End, Plan
from trayline.model.standards import Kind
from trayline.stages.plant.parts import Trunking


class DarkFibers:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._patched = {(end.device, end.cage) for cable in plan.cables for end in cable.ends if not end.back}
        self._plates = {(plate.device, plate.slot): plate.part for plate in plan.plates}
        self._between: dict[frozenset[str], list[Cable]] = defaultdict(list)
        for trunk in (cable for cable in plan.cables if cable.kind is Kind.TRUNK):
            self._between[frozenset(plan.device[end.device].rack for end in trunk.ends)].append(trunk)

    def take(
        self, racks: tuple[str, str], like: Net, trunking: Trunking, width: int, most: int
    ) -> Iterator[tuple[str, End, End]]:
        """Up to `most` channels, `width` at a time from one trunk: each as the trunk, and its two front ports."""
        for trunk in self._between[frozenset(racks)]:
            if (trunk.fabric, trunk.side) == (like.fabric, like.side) and any(
                trunk.part == size.id for size in trunking.sizes
            ):
                free = list(self._free(trunk, trunking))
                for ports in free[: min(most, len(free) // width * width)]:
                    self._patched |= {(port.device, port.cage) for port in ports}
                    most -= 1
                    near, far = ports if self._plan.device[ports[0].device].rack == racks[0] else ports[::-1]
                    yield trunk.id, near, far

    def _free(self, trunk: Cable, trunking: Trunking) -> Iterator[tuple[End, End]]:
        for a, b in zip(trunk.ends_at("a"), trunk.ends_at("b"), strict=True):
            for tap in range(trunking.plate.per_leg):
                near, far = self._front(a, tap, trunking), self._front(b, trunking.far_tap(tap), trunking)
                if near and far:
                    yield near, far

    def _front(self, back: End, tap: int, trunking: Trunking) -> End | None:
        panel = self._plan.catalog.models[self._plan.device[back.device].model]
        index = panel.cages.index(panel.cage[back.cage])
        if self._plates.get((back.device, index // panel.slot_size + 1)) != trunking.plate.id:
            return None
        name = panel.cages[index + tap].name
        return None if (back.device, name) in self._patched else End("b", 1, back.device, name, name)

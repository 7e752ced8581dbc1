"""Cables as the crew reads them. The cut sheets, labels and tables all print these same words."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from trayline.analysis.summary import summary
from trayline.model.cables import Assembly, Fiber
from trayline.model.design import Role
from trayline.model.floorplan import Cargo, Face
from trayline.model.plan import Bundle, Cable, End, Plan
from trayline.model.standards import Kind

STAMP = "NOT FOR ORDER"
ESTIMATED = "LENGTHS ARE ESTIMATES"
PHASES = ("Copper on trays", "Trunks", "Fibre on trays", "Through bayed racks", "Within racks")
"""The order of work. Copper is heavy and goes in first, so that it never lies on fibre."""


class Landing(NamedTuple):
    """Where one end of a cable goes. For a trunk, `port` is the range that its legs take in order."""

    rack: str
    u: int
    face: Face
    device: str
    port: str
    cage: str
    module: str
    hint: str
    """For a server, whose port names are not printed on it: the cage, and the half of it."""

    @property
    def address(self) -> str:
        """In the manner of TIA-606: rack, unit, port."""
        return f"{self.rack}-{self.u:02}:{self.port}{self.hint}"


class Pull(NamedTuple):
    """A cable from end to end, or one leg of a splitter. `b` is None for a leg that is spare."""

    cable: Cable
    leg: int | None
    a: Landing
    b: Landing | None
    type: str
    trays: tuple[str, ...]
    links: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.cable.id}.{self.leg}" if self.leg else self.cable.id


def side_words(cable: Cable) -> list[str]:
    """The mark of a cable in a redundant fabric; none for any other."""
    return [f"SIDE {cable.side}"] if cable.side else []


def title(plan: Plan) -> str:
    revision = plan.issue.revision and f"revision {plan.issue.revision}"
    return ", ".join(filter(None, (plan.name, revision, plan.issue.date)))


@dataclass(frozen=True)
class Job:
    """What a writer is given: the plan, and its cables put into words once for all writers."""

    plan: Plan
    racks: frozenset[str] = frozenset()
    """Those to print; none means all."""
    font: Path | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def pulls(self) -> dict[str, list[Pull]]:
        """For each cable in order, itself or its legs."""
        builder = _PullBuilder(self.plan)
        return {cable.id: builder.pulls(cable) for cable in self.plan.cables}

    @cached_property
    def summary(self) -> list[tuple[str, str]]:
        return summary(self.plan)

    @cached_property
    def stamps(self) -> list[str]:
        return [STAMP] * bool(self.plan.errors) + [ESTIMATED] * self.plan.estimated

    @cached_property
    def touched(self) -> frozenset[str] | None:
        """In a revision, the cables and devices that are new or moved."""
        change = self.plan.change
        return frozenset(task.subject for task in change.tasks if task.action != "remove") if change else None

    @cached_property
    def bundles(self) -> list[tuple[int, Bundle, list[Cable]]]:
        """The work to be done, in order: each bundle after its phase, with its cables."""
        cables: dict[str, list[Cable]] = {bundle.id: [] for bundle in self.plan.bundles}
        for cable in self.plan.cables:
            wanted = not self.racks or any(self.plan.device[end.device].rack in self.racks for end in cable.ends)
            if wanted and (self.touched is None or cable.id in self.touched):
                cables[cable.bundle].append(cable)
        found = [
            (min(_phase(each, bundle) for each in own), bundle, own)
            for bundle in self.plan.bundles
            if (own := cables[bundle.id])
        ]
        return sorted(found, key=lambda each: each[0])

    def prepare(self) -> None:
        """Work out now what several writers share."""
        _ = self.pulls, self.bundles


def _phase(cable: Cable, bundle: Bundle) -> int:
    if cable.routes:
        return 0 if cable.kind.cargo is Cargo.COPPER else 1 if cable.kind is Kind.TRUNK else 2
    return 3 if bundle.racks[0] != bundle.racks[1] else 4


def type_of(part: Assembly | Fiber) -> str:
    if isinstance(part, Assembly):
        return part.label
    return f"{part.label} {'/'.join(dict.fromkeys((part.a.polish, part.b.polish)))}"


class _PullBuilder:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._types = {name: type_of(part) for name, part in plan.catalog.cables.items()}
        self._shares = {(end.device, end.cage): end.shares for link in plan.links for end in (link.a, link.b)}

    @cached_property
    def _links_at(self) -> dict[tuple[str, str], str]:
        return {(end.device, end.cage): link.id for link in self._plan.links for end in (link.a, link.b)}

    def pulls(self, cable: Cable) -> list[Pull]:
        plan, a = self._plan, self._landing(cable.ends_at("a"))

        def pull(leg: int | None, ends: list[End], links: list[str]) -> Pull:
            b = self._landing(ends) if ends else None
            route = b and plan.route_of(cable, a.rack, b.rack)
            trays = tuple(route.trays_from(a.rack)) if route else ()
            return Pull(cable, leg, a, b, self._types[cable.part], trays, tuple(links))

        legs = plan.catalog.cables[cable.part].legs
        if not plan.catalog.cables[cable.part].splits:
            return [pull(None, cable.ends_at("b"), plan.links_on[cable.id])]
        far = [[end for end in cable.ends_at("b") if end.leg == leg] for leg in range(1, legs + 1)]
        return [pull(leg, ends, [self._links_at[e.device, e.cage] for e in ends]) for leg, ends in enumerate(far, 1)]

    def _landing(self, ends: list[End]) -> Landing:
        plan, end = self._plan, ends[0]
        device = plan.device[end.device]
        port, mpn = end.port if len(ends) == 1 else f"{end.port}-{ends[-1].port}", ""
        if fitted := plan.module.get((end.device, end.cage)):
            module = plan.catalog.modules[fitted.part]
            mpn = module.mpn
            port += f" #{end.socket}" if module.sockets > self._shares.get((end.device, end.cage), 1) else ""
        face = device.face(plan.catalog.models[device.model].cage[end.cage].face)
        hint = ""
        if device.role is Role.SERVER and end.port != end.cage and not end.port.startswith(f"{end.cage}/"):
            hint = f" [{end.cage}/{end.socket}]" if fitted and module.sockets > 1 else f" [{end.cage}]"
        return Landing(device.rack, device.u, face, end.device, port + " back" * end.back, end.cage, mpn, hint)

"""An issued plan, as the input to the next one."""

from collections.abc import Collection
from dataclasses import dataclass

from trayline.model.plan import Plan
from trayline.model.standards import Kind


@dataclass(frozen=True)
class IssuedPlan:
    whole: Plan
    staying: Plan
    """The part of it that is still valid, in the new floorplan."""
    measured: dict[object, float]
    """Lengths from site, by `measured_key`."""


def measured_key(kind: Kind, cages: Collection[tuple[str, str]], racks: Collection[str]) -> object:
    """A trunk's measure holds for any trunk between its racks; another cable's, for any between its cages."""
    return frozenset(racks) if kind is Kind.TRUNK else frozenset(cages)

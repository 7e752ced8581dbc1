"""A row of an estimator's sheet."""

from dataclasses import dataclass

from trayline.model.errors import Where
from trayline.model.standards import Media, Protocol


@dataclass(frozen=True)
class Run:
    from_rack: str
    to_rack: str
    qty: int
    gbps: int
    protocol: Protocol | None
    media: tuple[Media, int | None] | None
    """With its lanes, if it is written as SR8."""
    length_m: float | None
    units: tuple[int | None, int | None]
    where: Where

"""Links as somebody else's file gives them: a list of what is wanted, or a dump of what a network sees."""

from dataclasses import dataclass, field
from typing import NamedTuple

from trayline.model.design import Role
from trayline.model.errors import Where
from trayline.model.standards import Media, Protocol


class Endpoint(NamedTuple):
    """One end, as it is written."""

    device: str
    port: str
    rack: str | None = None
    u: int | None = None
    model: str | None = None
    role: Role | None = None
    numbered: int = 0
    """If `port` is InfiniBand's own number for a switch's port: how many that switch has."""
    nameless: bool = False
    """`device` is an address that stands in for a name."""
    hints: tuple[str, ...] = ()
    """Other words that may hold the device's name, or the port's."""


class Edge(NamedTuple):
    a: Endpoint
    b: Endpoint
    where: Where
    gbps: int | None = None
    protocol: Protocol | None = None
    media: Media | None = None
    fabric: str | None = None


@dataclass(frozen=True)
class Skipped:
    where: Where
    reason: str


@dataclass
class Wiring:
    file: str
    format: str
    edges: list[Edge] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    live: Protocol | None = None
    """Of a dump: the protocol whose links it shows."""
    reporters: list[Endpoint] = field(default_factory=list)
    """Of a dump: the devices whose every link it lists. An endpoint with no device is the host that it came from."""

    unlinked: list[str] = field(default_factory=list)
    """Devices that a dump found with no link."""

    @property
    def devices(self) -> list[str]:
        names: dict[str, str] = {}
        for name in (*(endpoint.device for edge in self.edges for endpoint in edge[:2]), *self.unlinked):
            names.setdefault(name.casefold(), name)
        return list(names.values())

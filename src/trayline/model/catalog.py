"""Hardware: device models and the parts that join them."""

import math
from dataclasses import dataclass
from functools import cached_property

from trayline.model.floorplan import Face
from trayline.model.geometry import HALF_MM, exceeds
from trayline.model.standards import (
    Connector,
    Grade,
    Keys,
    Kind,
    Media,
    Polish,
    Protocol,
    fiber_maps,
)
from trayline.words import number, port_key

MANAGEMENT = "mgmt"
"""The group of a switch's ports that no fabric uses for its leaves and spines."""


@dataclass(frozen=True)
class Form:
    """The electrical side of a cage, or of what plugs into one."""

    name: str
    top: str | None
    lanes: int
    lane_gbps: int

    @property
    def gbps(self) -> int:
        return self.lanes * self.lane_gbps

    def __str__(self) -> str:
        return f"{self.top + ' ' if self.top else ''}{self.name} ({self.lanes} x {self.lane_gbps}G)"


@dataclass(frozen=True)
class Cage:
    name: str
    form: Form
    protocols: tuple[Protocol, ...]
    max_watts: float | None
    face: Face
    offset: float
    """From the rack's midline, to the right of someone who looks at the cage."""
    height: float
    """Above the bottom of the device."""
    also: tuple[Form, ...] = ()
    """Slower plugs that it takes."""
    unlisted: tuple[Form, ...] = ()
    """Plugs that fit, though the device's maker does not list them."""

    @cached_property
    def fit(self) -> "Fit":
        return Fit((self.form, *self.also), self.unlisted, self.max_watts)


@dataclass(frozen=True)
class Fit:
    """What may go into a cage. Its own form comes first."""

    forms: tuple[Form, ...]
    unlisted: tuple[Form, ...]
    max_watts: float | None

    def takes(self, form: Form) -> bool:
        return form in self.forms or form in self.unlisted

    def refuses(self, form: Form, watts: float) -> str | None:
        """Why a plug does not work in this cage, or None."""
        if not self.takes(form):
            return f"a {form} plug does not suit a {self.forms[0]} cage"
        if self.max_watts is not None and watts > self.max_watts:
            return f"it draws {number(watts)} W and the cage allows {number(self.max_watts)} W"
        return None


@dataclass(frozen=True)
class Port:
    """Share number `share` of a cage whose lanes are split `shares` ways."""

    name: str
    cage: str
    share: int
    shares: int
    gbps: int
    group: str
    aliases: tuple[str, ...] = ()
    disables: str | None = None
    """The cage whose lanes the switch gives up to split this one so far."""
    interfaces: tuple[str, ...] = ()
    """What a server's operating system calls it. They are among its aliases too."""


@dataclass(frozen=True, kw_only=True)
class Part:
    id: str
    manufacturer: str
    mpn: str
    description: str
    source: str
    price: float | None
    """None is unknown, never zero."""
    pack: int = 1
    """It is sold so many at a time."""
    min_order: int = 1


@dataclass(frozen=True, kw_only=True)
class Model(Part):
    """Something that takes rack units: a server, a switch or a panel."""

    height_u: int
    weight_kg: float
    watts: float
    """Without modules."""
    cages: tuple[Cage, ...]
    ports: tuple[Port, ...]
    slots: int = 0
    """A panel's slots for plates, which share its cages equally."""
    gpus: int = 0

    @cached_property
    def cage(self) -> dict[str, Cage]:
        return {cage.name: cage for cage in self.cages}

    @cached_property
    def spellings(self) -> dict[str, list[Port]]:
        """Its ports by each name that they go by. A port's own name comes before another's alias or number."""
        own: dict[str, list[Port]] = {}
        others: dict[str, list[Port]] = {}
        for port in self.ports:
            own.setdefault(port_key(port.name), []).append(port)
            names = (*port.aliases, f"{port.cage}/{port.share}" if port.shares > 1 else port.cage)
            for key in dict.fromkeys(map(port_key, names)):
                others.setdefault(key, []).append(port)
        return others | own

    @property
    def slot_size(self) -> int:
        return len(self.cages) // self.slots

    def slot(self, number: int) -> tuple[Cage, ...]:
        return self.cages[(number - 1) * self.slot_size : number * self.slot_size]


@dataclass(frozen=True)
class Optic:
    """One optical socket of a module. Its lanes are wavelengths on one fibre pair if the connector is duplex."""

    connector: Connector
    polish: Polish
    lanes: int
    lane_gbps: int
    reach_m: dict[Grade, float]
    budget_db: dict[Grade, float]

    @cached_property
    def multimode(self) -> bool:
        return Grade.OS2 not in self.reach_m

    @property
    def pairs(self) -> int:
        return 1 if self.connector is Connector.LC else self.lanes


@dataclass(frozen=True, kw_only=True)
class Module(Part):
    media: Media
    form: Form
    protocols: tuple[Protocol, ...]
    watts: float
    sockets: int
    optic: Optic
    slower: tuple[int, ...] = ()
    """Speeds at which it serves one port with only its first lanes lit."""

    def signal(self, lit: "Lit") -> str:
        """Equal for two modules that understand each other's light."""
        lanes = "wavelengths" if self.optic.pairs < self.optic.lanes else "lanes"
        return f"{self.media} {lit.lanes} x {self.optic.lane_gbps}G {lanes}"

    def lit(self, share: int, shares: int, gbps: int) -> tuple["Lit", ...]:
        """The lanes that carry one share of the cage, socket by socket; none if the module cannot carry it."""
        optic = self.optic
        lanes, odd = divmod(gbps, optic.lane_gbps)
        if odd or not (gbps * shares == self.form.gbps or (shares == 1 and gbps in self.slower)):
            return ()
        if lanes % optic.lanes and (optic.lanes % lanes or optic.pairs < optic.lanes):  # wavelengths cannot be parted
            return ()
        first, each = (share - 1) * lanes, min(lanes, optic.lanes)
        return tuple(Lit(at // optic.lanes + 1, at % optic.lanes + 1, each) for at in range(first, first + lanes, each))


@dataclass(frozen=True)
class Lit:
    """So many `lanes` of one socket of a module, from lane `first`."""

    socket: int
    first: int
    lanes: int


@dataclass(frozen=True)
class Stock:
    length_m: float
    mpn: str
    price: float | None = None
    """Of this length, in place of the part's own."""


@dataclass(frozen=True, kw_only=True)
class CablePart(Part):
    """One make of cable, in all its lengths. Lengths are tip to tip."""

    kind: Kind
    stock: tuple[Stock, ...]
    made_to_order: bool
    """Whether any whole number of metres past the longest stock length can be had."""
    price_per_m: float
    diameter_mm: float
    weight_g_m: float
    legs: int
    breakout_m: float = 0.0
    """From the head's tip to where a splitter's legs part."""
    bend_mm: float | None = None

    @property
    def bend_m(self) -> float:
        """Its least bend radius at rest: ten diameters (TIA-568), unless its maker says otherwise."""
        return (self.bend_mm or 10 * self.diameter_mm) / 1000

    @property
    def section(self) -> float:
        return math.pi / 4 * (self.diameter_mm / 1000) ** 2

    @property
    def splits(self) -> bool:
        """Whether it has one head for all its legs."""
        return self.legs > 1 and self.kind is not Kind.TRUNK

    def length_for(self, needed_m: float) -> float | None:
        """The shortest length that can be bought and is long enough."""
        for stock in self.stock:
            if not exceeds(needed_m, stock.length_m):
                return stock.length_m
        return float(math.ceil(needed_m - HALF_MM)) if self.made_to_order else None

    def price_at(self, length_m: float) -> float | None:
        for stock in self.stock:
            if stock.price is not None and stock.length_m == length_m:
                return stock.price
        return None if self.price is None else round(self.price + self.price_per_m * length_m, 2)

    def mpn_at(self, length_m: float) -> str:
        for stock in self.stock:
            if stock.length_m == length_m:
                return stock.mpn
        return self.mpn.replace("{m}", number(length_m))


@dataclass(frozen=True, kw_only=True)
class Assembly(CablePart):
    """A cable that plugs straight into cages: one head, and `legs` far ends that share its lanes."""

    protocols: tuple[Protocol, ...]
    head: Form
    leg: Form
    head_watts: float
    leg_watts: float

    @property
    def media(self) -> Media:
        return Media(self.kind.upper())

    @property
    def reach_m(self) -> float:
        return math.inf if self.made_to_order else self.stock[-1].length_m

    @property
    def label(self) -> str:
        return f"{self.media} 1:{self.legs}" if self.legs > 1 else str(self.media)


@dataclass(frozen=True)
class Plug:
    connector: Connector
    polish: Polish
    pinned: bool


@dataclass(frozen=True, kw_only=True)
class Fiber(CablePart):
    """A cord or a trunk. Each leg has a plug at each end, and `map` joins their positions.

    A splitter has one head, at its a end, whose lanes are dealt to its legs. Its `map` is the one that it would have
    if they were not.
    """

    grade: Grade
    fibers: int
    a: Plug
    b: Plug
    map: tuple[int, ...]
    loss_db: float
    """The most that one of its plugs loses in an adapter."""
    taps: tuple[tuple[int, ...], ...] = ()
    """Of a splitter: for each leg, the position in that leg of each position of the head, or 0."""
    max_channel_m: float | None = None
    """No channel that holds this part may be longer."""

    def carry(self, position: int, leg: int, backwards: bool) -> int | None:
        """None where there is no fibre: a ferrule with fewer fibres than positions fills the outer ones."""
        if self.taps:
            joins = self.taps[leg - 1]
        else:
            size, half = len(self.map), self.fibers // self.legs // 2
            joins = tuple(0 if half < near <= size - half else far for near, far in enumerate(self.map, 1))
        if backwards:
            return joins.index(position) + 1 if position in joins else None
        return (joins[position - 1] or None) if position <= len(joins) else None

    @cached_property
    def type(self) -> str:
        return next((name for name, known in fiber_maps(self.a.connector).items() if known == self.map), "custom")

    @cached_property
    def label(self) -> str:
        if self.splits:
            return f"{self.grade} {self.a.connector} to {self.legs} x {self.b.connector}"
        size = f"{self.fibers}F " if self.kind is Kind.TRUNK else ""
        return f"{size}{self.grade} {self.a.connector} {self.type}"

    @cached_property
    def specification(self) -> str:
        """All that a maker must be told, but for the length."""

        def ends(a: str, b: str) -> str:
            return f"{a} both ends" if a == b else f"{a} to {b}"

        noun = f"trunk with {self.legs} x {self.fibers // self.legs}-fibre legs" if self.legs > 1 else self.kind
        noun = f"to {self.legs} x {self.b.connector} splitter" if self.splits else noun
        words = [f"{self.a.connector} {noun}".replace("patch", "cord"), f"{self.fibers} fibres", str(self.grade)]
        words += [f"type {self.type}", ends(self.a.polish, self.b.polish)]
        pins = ["pinned (male)" if plug.pinned else "unpinned (female)" for plug in (self.a, self.b)]
        if self.a.connector is not Connector.LC:
            words.append(pins[0] if self.b.connector is Connector.LC else ends(*pins))
        for leg, joins in enumerate(self.taps, 1):
            pairs = [f"{near}>{self.b.connector.name_of(far)}" for near, far in enumerate(joins, 1) if far]
            words.append(f"head to leg {leg}: {' '.join(pairs)}")
        return ", ".join([*words, f"at most {number(self.loss_db)} dB a mated pair"])


@dataclass(frozen=True)
class Cassette:
    """What makes a plate a cassette: each MPO at its back serves several duplex ports at its front."""

    type: str
    back: Plug
    polish: Polish
    """Of its duplex ports."""
    grade: Grade
    loss_db: float
    """Front to back, both mated pairs included."""
    taps: tuple[tuple[int, int], ...]
    """For each duplex port of one MPO: the trunk's positions that a cord's A and B are joined to."""


@dataclass(frozen=True, kw_only=True)
class Plate(Part):
    """Adapters, or a cassette, that fill one slot of a panel."""

    ports: int
    connector: Connector
    keys: Keys
    cassette: Cassette | None = None

    @property
    def per_leg(self) -> int:
        """Front ports to one leg of a trunk."""
        return len(self.cassette.taps) if self.cassette else 1

    def back_name(self, slot: int, index: int, front: str) -> str:
        """Of the socket behind the front port at `index` of a slot. A cassette's are `2M1`: slot 2, first MPO."""
        return f"{slot}M{index // self.per_leg + 1}" if self.cassette else front


@dataclass(frozen=True)
class Catalog:
    """Entries by id. Between parts that cost the same, the earlier is ordered."""

    models: dict[str, Model]
    modules: dict[str, Module]
    assemblies: dict[str, Assembly]
    fibers: dict[str, Fiber]
    plates: dict[str, Plate]
    currency: str = "USD"
    dollar: float | None = 1.0
    """What one US dollar costs in that currency, if it is known."""

    @cached_property
    def cables(self) -> dict[str, Assembly | Fiber]:
        return {**self.assemblies, **self.fibers}

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {**self.models, **self.plates, **self.modules, **self.cables}

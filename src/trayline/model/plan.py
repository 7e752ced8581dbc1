"""The finished plan: one frozen value, of which plan.json is the form on disk."""

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from trayline.model.assumptions import Assumption
from trayline.model.catalog import Adapter, Catalog, Model, Module
from trayline.model.cut_sheet import SheetRow
from trayline.model.design import Crew, Issue, Role, Rules, Spares, Waiver
from trayline.model.figures import BomLine, Change, Headroom, RackLoad, Regularity, Totals
from trayline.model.findings import Finding, Severity
from trayline.model.floorplan import Area, FabricSide, Face, Origin, Rack, Stroke, Tray
from trayline.model.geometry import Point3
from trayline.model.intent import Intent, Terminal
from trayline.model.netlist import FabricSize
from trayline.model.output import Drawing, Labels
from trayline.model.parts import Form
from trayline.model.standards import Kind, Media, Protocol

FORMAT = 2
Side = Literal["a", "b"]
JOINED = " + "
NOT_THROUGH_PANELS = "structured cabling runs through panels, which take only fibre"
"""The reason in the verdict on a one-piece cable that would otherwise serve."""


@dataclass(frozen=True, slots=True)
class Placed:
    """A device in its rack. `u` is its lowest unit, or 0 if it takes none."""

    name: str
    model: str
    role: Role
    rack: str
    u: int
    height_u: int
    fabric: str = ""
    turned: bool = False
    """Mounted back to front, so that each cage is on the face opposite to its model's."""
    arm_m: float = 0.0
    """The length of each cable that its cable management arm takes up."""
    side: FabricSide | None = None
    """The side of a switch or panel in a redundant fabric."""
    installed: bool = False
    """It is in the hall already, or ships in its whole rack. Neither it nor its plates are ordered."""
    raised: bool = False
    """It starts halfway up unit `u`."""

    @property
    def lowest(self) -> float:
        """Its unit as people give it: 10.5 if it is raised."""
        return self.u + 0.5 if self.raised else self.u

    @property
    def units(self) -> range:
        return range(self.u, self.u + self.height_u)

    @property
    def address(self) -> str:
        """Its rack and unit as labels give them: `A01-07`."""
        return f"{self.rack}-{self.lowest:02}"

    @property
    def is_new_panel(self) -> bool:
        """Whether it is a panel that the planner added, and not one that is installed already."""
        return self.role is Role.PANEL and not self.installed

    def face(self, of_model: Face) -> Face:
        return of_model.opposite if self.turned else of_model


@dataclass(frozen=True, slots=True)
class Fitted:
    """A transceiver in a cage."""

    device: str
    cage: str
    part: str
    fabric: str


@dataclass(frozen=True)
class Slotted:
    """A plate in a slot of a panel."""

    device: str
    slot: int
    part: str


@dataclass(frozen=True)
class Manager:
    """Cable managers of one part in a rack. A horizontal one takes unit `u`; the others hang beside the rails."""

    rack: str
    part: str
    serves: str
    """The device, or for a spool the cable, that it is fitted with."""
    u: int = 0
    face: Face = Face.REAR
    qty: int = 1


@dataclass(frozen=True)
class Route:
    """The stretch on trays between two racks. `trays` names the tray under each step from point to point."""

    id: str
    racks: tuple[str, str]
    points: tuple[Point3, ...]
    trays: tuple[str, ...]
    measured_m: float | None = None
    """On site, from where a cable leaves one rack to where it enters the other."""

    @cached_property
    def length_m(self) -> float:
        return sum(math.dist(start, end) for start, end in pairwise(self.points))

    def ends_from(self, rack: str) -> tuple[Point3, Point3]:
        """The points at which a cable from `rack` meets the trays and leaves them."""
        return (self.points[0], self.points[-1]) if rack == self.racks[0] else (self.points[-1], self.points[0])

    def trays_from(self, rack: str) -> list[str]:
        """The trays in the order in which a cable from `rack` meets them."""
        names = [name for index, name in enumerate(self.trays) if index == 0 or name != self.trays[index - 1]]
        return names if rack == self.racks[0] else names[::-1]


@dataclass(frozen=True, slots=True)
class End:
    """One plug of a cable, and where it goes."""

    side: Side
    leg: int
    device: str
    port: str
    cage: str
    socket: int = 1
    """Which of a module's optical sockets."""
    back: bool = False
    """Behind a panel, where trunks and a shuffle's second cords land."""

    def as_end(self, side: Side, leg: int | None = None) -> "End":
        """A plug in the same socket, at this end of its cable."""
        return End(side, leg or self.leg, self.device, self.port, self.cage, self.socket, self.back)

    def serves(self, port: str) -> bool:
        """Whether it carries a port. A plug that carries several links is marked with all their ports."""
        return port == self.port or port in self.port.split(JOINED)


@dataclass(frozen=True, slots=True)
class Cable:
    id: str
    kind: Kind
    part: str
    fabric: str
    bundle: str
    routes: tuple[str, ...]
    route_m: float
    needed_m: float
    length_m: float
    terms: dict[str, float]
    """The terms whose sum is `needed_m`, for its longest leg."""
    ends: tuple[End, ...]
    measured_m: float | None = None
    """Port to port, on site. It stands in for the length as laid."""
    stocked: bool = False
    """It is in stock already, and so is not bought."""
    side: FabricSide | None = None
    """Its side of a redundant fabric. It keeps to that side's managers."""
    installed: bool = False
    """It is a trunk that was in the hall already, and so is neither bought nor pulled."""
    leg_ids: dict[int, str] = field(default_factory=dict)
    """By leg of a splitter, the id that a link list gives it."""

    def leg_id(self, leg: int) -> str:
        return self.leg_ids.get(leg) or f"{self.id}.{leg}"

    def id_for(self, link: "Link") -> str:
        """Its id; or that of its leg that serves a link, if a cut sheet names its legs."""
        cages = {(end.device, end.cage) for end in (link.a, link.b)}
        legs = [end.leg for end in self.ends_at("b") if (end.device, end.cage) in cages]
        return self.leg_id(legs[0]) if legs and self.leg_ids else self.id

    def ends_at(self, side: Side) -> list[End]:
        return [end for end in self.ends if end.side == side]


@dataclass(frozen=True, slots=True)
class Bundle:
    """The cables between one pair of racks, which are pulled together."""

    id: str
    racks: tuple[str, str]
    hours: float = 0.0
    """For one person: a rough estimate."""


class Outcome(StrEnum):
    CHOSEN = "chosen"
    DEARER = "dearer"
    NOT_ALLOWED = "not-allowed"
    REACH = "reach"
    LOSS = "loss"
    NO_ROUTE = "no-route"
    COMPATIBILITY = "compatibility"


@dataclass(frozen=True)
class Verdict:
    """How one medium fared with a group of links that share cages."""

    media: Media
    outcome: Outcome
    reason: str
    cost: float | None = None
    actual: float | None = None
    """With `limit`: the metres or decibels that ruled it out."""
    limit: float | None = None


@dataclass(frozen=True)
class Choice:
    """The verdict on each medium for a group of `links` links. Groups with the same verdicts share one Choice."""

    id: str
    links: int
    verdicts: tuple[Verdict, ...]
    cabling: str = ""
    """Why `cabling: auto` came out as it did."""


@dataclass(frozen=True, slots=True)
class Link:
    id: str
    fabric: str
    speed_gbps: int
    protocol: Protocol
    a: Terminal
    b: Terminal
    media: Media | None
    cables: tuple[str, ...]
    length_m: float | None
    """This and the next three are None if its cables do not lead from one end to the other."""
    reach_m: float | None
    loss_db: float | None
    budget_db: float | None
    choice: str
    source: str = ""
    plane: int = 1

    def with_figures(self, media: Media | None, *figures: float | None) -> "Link":
        """With this medium, length, reach, loss and budget."""
        length_m, reach_m, loss_db, budget_db = figures
        ends = self.id, self.fabric, self.speed_gbps, self.protocol, self.a, self.b
        return Link(
            *ends, media, self.cables, length_m, reach_m, loss_db, budget_db, self.choice, self.source, self.plane
        )

    def __str__(self) -> str:
        return f"{self.id} ({self.a} to {self.b})"


@dataclass(frozen=True)
class FutureCabling:
    """What the plan gains at its full size. A splitter with legs still to be plugged in is here too, with them all."""

    modules: tuple[Fitted, ...] = ()
    plates: tuple[Slotted, ...] = ()
    routes: tuple[Route, ...] = ()
    cables: tuple[Cable, ...] = ()
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Growth:
    """What `size_for` keeps for later."""

    devices: tuple[Placed, ...] = ()
    """Future servers, switches and panels, in the units that wait for them."""
    links: int = 0
    homeless: tuple[str, ...] = ()
    """Future devices that have ports and names, but no room in this hall."""
    faults: tuple[Finding, ...] = ()
    """The errors that the plan would have at its full size, and does not have yet. The check works them out."""
    cabling: FutureCabling = field(default_factory=FutureCabling)


_INDEXES = {
    "device": {"devices"},
    "module": {"modules"},
    "cable": {"cables"},
    "new_cables": {"cables"},
    "link": {"links"},
    "links_in_cage": {"links"},
    "links_on": {"cables", "links"},
}
"""The large cached indexes of a Plan, each with the fields that it is made from."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    format: int = FORMAT
    name: str
    issue: Issue
    rules: Rules
    spares: Spares
    labels: Labels
    drawing: Drawing
    origin: Origin
    rooms: tuple[Area, ...]
    obstacles: tuple[Area, ...]
    racks: tuple[Rack, ...]
    trays: tuple[Tray, ...]
    catalog: Catalog
    """The models and parts that this plan uses."""
    devices: tuple[Placed, ...]
    modules: tuple[Fitted, ...]
    plates: tuple[Slotted, ...]
    routes: tuple[Route, ...]
    bundles: tuple[Bundle, ...]
    cables: tuple[Cable, ...]
    links: tuple[Link, ...]
    choices: tuple[Choice, ...]
    managers: tuple[Manager, ...] = ()
    fabrics: tuple[FabricSize, ...] = ()
    asked: Intent | None = None
    """None if the plan was made in format 1."""
    growth: Growth = field(default_factory=Growth)
    estimated: bool = False
    """The floorplan was invented, so every length is an estimate."""
    background: tuple[Stroke, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    cut_sheet: tuple[SheetRow, ...] = ()
    retired: tuple[str, ...] = ()
    """Ids that were once issued and must not be used again."""
    renamed: tuple[tuple[str, str], ...] = ()
    """The entries of the design's `renamed`, which a later plan does not apply again."""
    left_in_place: tuple[Placed, ...] = ()
    """Panels of installed trunks that the design once listed. Their units are reserved."""
    passed_over: dict[str, str] = field(default_factory=dict)
    """By installed trunk: why links between its racks did not take it."""
    placement: str = ""
    """The strategy that gave the devices their places."""
    waivers: tuple[Waiver, ...] = ()
    crew: Crew | None = None
    change: Change | None = None
    regularity: Regularity = field(default_factory=Regularity)
    headroom: Headroom = field(default_factory=Headroom)
    loads: dict[str, RackLoad] = field(default_factory=dict)
    bom: tuple[BomLine, ...] = ()
    findings: tuple[Finding, ...] = ()
    totals: Totals = field(default_factory=Totals)

    def changed(self, **fields: Any) -> "Plan":
        """A copy with other values, as by `dataclasses.replace`, which keeps the cached indexes that are still true."""
        new = replace(self, **fields)
        vars(new).update({k: v for k, v in vars(self).items() if k in _INDEXES and _INDEXES[k].isdisjoint(fields)})
        return new

    @cached_property
    def rack(self) -> dict[str, Rack]:
        return {rack.name: rack for rack in self.racks}

    @cached_property
    def device(self) -> dict[str, Placed]:
        return {device.name: device for device in self.devices}

    @cached_property
    def cable(self) -> dict[str, Cable]:
        return {cable.id: cable for cable in self.cables}

    @cached_property
    def network_links(self) -> tuple[Link, ...]:
        """All but those of console cables."""
        return tuple(link for link in self.links if link.protocol is not Protocol.SERIAL)

    @cached_property
    def new_cables(self) -> tuple[Cable, ...]:
        """All but the trunks that were installed already."""
        return tuple(cable for cable in self.cables if not cable.installed)

    @cached_property
    def route(self) -> dict[str, Route]:
        return {route.id: route for route in self.routes}

    @cached_property
    def choice(self) -> dict[str, Choice]:
        return {choice.id: choice for choice in self.choices}

    @cached_property
    def module(self) -> dict[tuple[str, str], Fitted]:
        return {(module.device, module.cage): module for module in self.modules}

    @cached_property
    def devices_in(self) -> dict[str, list[Placed]]:
        """By rack, from the top down."""
        found: dict[str, list[Placed]] = {rack.name: [] for rack in self.racks}
        for device in sorted(self.devices, key=lambda device: -device.u):
            found[device.rack].append(device)
        return found

    @cached_property
    def managers_in(self) -> dict[str, list[Manager]]:
        """By rack."""
        found: dict[str, list[Manager]] = {rack.name: [] for rack in self.racks}
        for manager in self.managers:
            found[manager.rack].append(manager)
        return found

    @cached_property
    def links_on(self) -> dict[str, list[str]]:
        """By cable, the ids of the links that it carries."""
        found: dict[str, list[str]] = {cable.id: [] for cable in self.cables}
        for link in self.links:
            for cable in dict.fromkeys(link.cables):
                found[cable].append(link.id)
        return found

    @cached_property
    def links_in_cage(self) -> dict[tuple[str, str], list[tuple[Link, Terminal]]]:
        """By device and cage, each link that ends there, with that end."""
        found: dict[tuple[str, str], list[tuple[Link, Terminal]]] = {}
        for link in self.links:
            for end in (link.a, link.b):
                found.setdefault((end.device, end.cage), []).append((link, end))
        return found

    @cached_property
    def link(self) -> dict[str, Link]:
        return {link.id: link for link in self.links}

    @property
    def errors(self) -> int:
        return sum(finding.severity is Severity.ERROR for finding in self.findings)

    @cached_property
    def adapters(self) -> dict[tuple[str, str], Adapter]:
        """By device and cage, the adapter that its plug needs."""
        catalog, plugs = self.catalog, dict[tuple[str, str], tuple[Form, float]]()
        if not catalog.adapters:
            return {}
        for fitted in self.modules:
            plugs[fitted.device, fitted.cage] = catalog.modules[fitted.part].form, 0.0
        for cable in self.cables:
            if part := catalog.assemblies.get(cable.part):
                for end in cable.ends:
                    plugs[end.device, end.cage] = part.head if end.side == "a" else part.leg, cable.length_m
        fits = {at: catalog.models[self.device[at[0]].model].cage[at[1]].fit for at in plugs}
        return {at: found for at, plug in plugs.items() if (found := catalog.adapter(fits[at], *plug))}

    def link_name(self, name: str) -> str:
        """What to call a link on paper: for a cut sheet's, the id of its cable or its leg."""
        link = self.link[name]
        return self.cable[link.cables[0]].id_for(link) if self.cut_sheet and link.cables else name

    def is_ordered(self, device: Placed) -> bool:
        """Whether a device is on the bill: a switch or a panel, unless it is there already or is the user's own."""
        return not self.is_supplied(device) and device.role not in (Role.SERVER, Role.OTHER)

    def is_supplied(self, device: Placed) -> bool:
        """Whether a device is there already, is of a link list, or is someone else's."""
        asked = self.asked and self.asked.device.get(device.name)
        return bool(device.installed or (asked and (asked.supplied or asked.external)))

    def model_of(self, device: Placed) -> Model:
        return self.catalog.models[device.model]

    def optics_at(self, device: str, cage: str) -> Module | None:
        """The transceiver in a cage, or the optics behind a co-packaged switch's fibre port.

        The optics beyond a panel, or in someone else's device, are taken to match those at our end.
        """
        if self.asked and device in self.asked.external:
            return self._far_optics(device, cage)
        if fitted := self.module.get((device, cage)):
            return self.catalog.modules[fitted.part]
        return self.catalog.built_in.get(self.catalog.models[self.device[device].model].cage[cage].form)

    def _far_optics(self, device: str, cage: str) -> Module | None:
        for link, theirs in self.links_in_cage.get((device, cage), ()):
            near = link.b if theirs == link.a else link.a
            if (
                self.asked
                and near.device not in self.asked.external
                and (ours := self.optics_at(near.device, near.cage))
            ):
                gbps = link.speed_gbps * theirs.shares
                plugs = (
                    cord.a if end.side == "a" else cord.b
                    for cable in map(self.cable.__getitem__, link.cables)
                    for end in cable.ends
                    if (end.device, end.cage) == (device, cage) and (cord := self.catalog.fibers.get(cable.part))
                )
                plug = next(plugs, None)
                return ours.narrowed(gbps, plug) if plug and near.shares > theirs.shares else ours
        return None

    def route_of(self, cable: Cable, rack: str, far_rack: str) -> Route | None:
        """The one of a cable's routes that joins two racks."""
        for name in cable.routes:
            if self.route[name].racks in ((rack, far_rack), (far_rack, rack)):
                return self.route[name]
        return None

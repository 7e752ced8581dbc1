"""A design, with its floorplan and catalog, from YAML."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from trayline.model.catalog import Catalog, Grade, Kind, LabelStock
from trayline.model.design import (
    LAYERS,
    Design,
    Device,
    DeviceEntry,
    Drawing,
    Fabric,
    Issue,
    Labels,
    LinkEntry,
    Role,
    Rules,
    ServerGroup,
    Spares,
    Switches,
    Wish,
)
from trayline.model.errors import InputError, Problem, Where, resolve, stop_on, suggest
from trayline.model.floorplan import Floorplan, Use
from trayline.model.words import count
from trayline.read import design_schema as keys
from trayline.read.catalog import read_catalog
from trayline.read.document import Document, load, plain
from trayline.read.floorplan import read_floorplan
from trayline.read.schema import validate

T = TypeVar("T")


def read_design(path: Path) -> Design:
    """Read and validate everything that a plan is made from. One InputError holds the faults of all the files."""
    document = load(path)
    problems: list[Problem] = []

    def attempt(step: Callable[[], T]) -> T | None:
        try:
            return step()
        except InputError as error:
            problems.extend(error.problems)
            return None

    given = attempt(lambda: validate(keys.DesignKeys, document))
    hall = next((value for key, value in document.data.items() if plain(key) == "floorplan"), None)
    floorplan = attempt(lambda: _floorplan(hall, document, path)) if hall is not None else None
    hardware = attempt(lambda: _catalog(given, document, path)) if given else None
    stop_on(problems)
    assert given and floorplan and hardware
    return _Resolver(document, floorplan, *hardware).design(given, path.stem)


def _beside(design: Path, typed: str, where: Where) -> Document:
    path = Path(os.path.normpath(design.parent / typed.replace("\\", "/")))
    if path.suffix.casefold() in (".dxf", ".dwg", ".csv", ".xlsx"):
        raise InputError(Problem(where, f"this version of Trayline cannot read {path.name}", "write it in YAML"))
    return load(path, where)


def _floorplan(given: Any, document: Document, path: Path) -> Floorplan:
    where = document.where("floorplan")
    if isinstance(given, str):
        return read_floorplan(_beside(path, given, where))
    if not isinstance(given, dict):
        raise InputError(Problem(where, "expected a path or a set of keys", "name the floorplan's file"))
    return read_floorplan(document.within("floorplan", given))


def _catalog(given: keys.DesignKeys, document: Document, path: Path) -> tuple[Catalog, dict[str, LabelStock]]:
    only = given.parts.only if given.parts else []
    return read_catalog(
        [_beside(path, file, document.where("catalog", index)) for index, file in enumerate(given.catalog)],
        [_beside(path, file, document.where("parts", "only", index)) for index, file in enumerate(only)],
    )


class _Resolver:
    """Turns a design's keys into a Design, gathering each name that refers to nothing."""

    def __init__(self, document: Document, floorplan: Floorplan, catalog: Catalog, stocks: dict[str, LabelStock]):
        self._where = document.where
        self._floorplan, self._catalog, self._stocks = floorplan, catalog, stocks
        self._racks = {rack.name: rack for rack in floorplan.racks}
        self._problems: list[Problem] = []

    def design(self, given: keys.DesignKeys, default_name: str) -> Design:
        if not given.fabrics and not given.links:
            self._problems.append(Problem(self._where(), "there is nothing to cable", "add `fabrics`, `links` or both"))
        groups = tuple(self._group(name, group) for name, group in given.servers.items())
        fabrics = tuple(self._fabric(name, fabric, given.servers) for name, fabric in given.fabrics.items())
        devices = tuple(self._device(index, device) for index, device in enumerate(given.devices))
        links = tuple(self._link(index, link) for index, link in enumerate(given.links))
        labels, drawing = given.labels or keys.LabelKeys(), given.drawing or keys.DrawingKeys()
        stock = self._find(labels.stock, self._stocks, "the catalog has no label stock", self._where("labels", "stock"))
        stop_on(self._problems)
        return Design(
            name=given.name or default_name,
            issue=Issue(**dict(given.issue or {})),
            floorplan=self._floorplan,
            catalog=self._catalog,
            groups=groups,
            fabrics=fabrics,
            devices=devices,
            links=links,
            rules=Rules(**dict(given.rules or {})),
            spares=Spares(**dict(given.spares or {})),
            labels=Labels(self._stocks[stock], labels.order, labels.ids),
            drawing=Drawing(drawing.units, LAYERS | drawing.layers),
        )

    def _find(self, typed: str, known: Iterable[str], missing: str, where: Where, other_fix: str = "") -> str:
        names = list(known)
        if (name := resolve(typed, names)) in names:
            return name
        self._problems.append(Problem(where, f'{missing} "{typed}"', suggest(typed, names) + other_fix))
        return typed

    def _model(self, typed: str, where: Where) -> str:
        models = (name for name, model in self._catalog.models.items() if not model.slots)
        return self._find(typed, models, "the catalog has no model", where, " (or add it in a file under `catalog:`)")

    def _rack(self, typed: str, where: Where) -> str:
        name = self._find(typed, self._racks, "the floorplan has no rack", where)
        if name in self._racks and self._racks[name].use is Use.BLOCKED:
            self._problems.append(Problem(where, f"rack {name} is blocked", "choose another, or change its `use`"))
        return name

    def _rack_range(self, typed: str, where: Where) -> list[str]:
        """`B01-B04` is those two racks and the ones between them that take servers, in floorplan order."""
        order = list(self._racks)
        for cut in (index for index, character in enumerate(typed) if character == "-"):
            first, last = resolve(typed[:cut].strip(), order), resolve(typed[cut + 1 :].strip(), order)
            if resolve(typed, order) not in self._racks and first in self._racks and last in self._racks:
                start, end = order.index(first), order.index(last)
                between = order[start : end + 1] if start <= end else order[end : start + 1][::-1]
                racks = [name for name in between if self._racks[name].use in (Use.ANY, Use.COMPUTE)]
                if not racks:
                    self._problems.append(Problem(where, f"no rack of {typed} takes servers", "choose other racks"))
                return racks
        name = self._rack(typed, where)
        if name in self._racks and self._racks[name].use is Use.NETWORK:
            self._problems.append(
                Problem(where, f"rack {name} takes no servers", "choose another, or change its `use`")
            )
        return [name]

    def _group(self, name: str, given: keys.ServerKeys) -> ServerGroup:
        where = self._where("servers", name)
        model = self._model(given.model, self._where("servers", name, "model"))
        spans = (self._rack_range(typed, self._where("servers", name, "racks")) for typed in given.racks)
        racks = tuple(dict.fromkeys(rack for span in spans for rack in span))
        height = self._catalog.models[model].height_u if model in self._catalog.models else 1
        slots = _slots(given.u, height)[: given.per_rack]
        per_rack = len(slots) or given.per_rack
        names = given.names or name.replace("{", "{{").replace("}", "}}") + "{n:03}"
        by_rack = names.format(n=1, rack="A") != names.format(n=1, rack="B")
        fault = None
        if given.u and len(slots) < (given.per_rack or 1):
            fault = f"`u` has room for {count(len(slots), 'server')} of {height}U", "list all their units, as in 1-32"
        elif by_rack and not (racks and per_rack):
            fault = "names with {rack} need each server's rack to be known", "add `racks`, and `per_rack` or `u`"
        elif racks and per_rack and given.count > len(racks) * per_rack:
            fault = (
                f"{count(len(racks), 'rack')} of {per_rack} hold {len(racks) * per_rack} of the {given.count} servers",
                f"list {count(-(-given.count // per_rack) - len(racks), 'more rack')}, or put more in each",
            )
        if fault:
            self._problems.append(Problem(where, *fault))
        servers = []
        for index in range(0 if fault else given.count):
            rack = racks[index // per_rack] if racks and per_rack else None
            n = index % per_rack if by_rack and per_rack else index
            unit = slots[index % len(slots)] if slots else None
            servers.append(Device(names.format(n=n + 1, rack=rack), model, Role.SERVER, where, rack, unit))
        return ServerGroup(name, tuple(servers), per_rack, racks, where)

    def _fabric(self, name: str, given: keys.FabricKeys, groups: Iterable[str]) -> Fabric:
        def switches(role: str, typed: keys.SwitchKeys) -> Switches:
            where = self._where("fabrics", name, role)
            default = name.replace("{", "{{").replace("}", "}}") + f"-{role}{{n:02}}"
            return Switches(self._model(typed.model, where), typed.names or default, where)

        def wish(tier: keys.TierKeys | None) -> Wish:
            tier = tier or keys.TierKeys()
            style = tier.cabling or given.cabling
            media = tuple(tier.media or given.media)
            return Wish(tier.speed or given.speed, given.protocol, media, given.fiber, style)

        self._grade(given, self._where("fabrics", name, "fiber"))
        where = self._where("fabrics", name, "servers")
        return Fabric(
            name=name,
            groups=tuple(
                dict.fromkeys(self._find(each, groups, "no server group is", where) for each in given.servers)
            ),
            ports=tuple(given.ports),
            leaf=switches("leaf", given.leaf),
            spine=switches("spine", given.spine) if given.spine else None,
            tiers=given.tiers,
            rails=given.rails,
            oversubscription=given.oversubscription,
            servers_per_leaf=given.servers_per_leaf,
            downlinks=wish(given.downlinks),
            uplinks=wish(given.uplinks),
            where=self._where("fabrics", name),
        )

    def _grade(self, given: keys.FabricKeys | keys.LinkKeys, where: Where) -> None:
        grades: set[Grade] = {cord.grade for cord in self._catalog.fibers.values() if cord.kind is Kind.PATCH}
        if "fiber" in given.model_fields_set and not any(grade.multimode and grade >= given.fiber for grade in grades):
            fix = "ask for a lower grade, or add such cords in a file under `catalog:`"
            self._problems.append(Problem(where, f"the catalog has no cord of {given.fiber} or better", fix))

    def _device(self, index: int, given: keys.DeviceKeys) -> DeviceEntry:
        model = given.model and self._model(given.model, self._where("devices", index, "model"))
        rack = given.rack and self._rack(given.rack, self._where("devices", index, "rack"))
        return DeviceEntry(given.name, model, given.role, rack, given.u, self._where("devices", index))

    def _link(self, index: int, given: keys.LinkKeys) -> LinkEntry:
        self._grade(given, self._where("links", index, "fiber"))
        return LinkEntry(
            a=given.a,
            b=given.b,
            gbps=given.speed,
            protocol=given.protocol,
            media=tuple(given.media),
            fiber=given.fiber,
            style=given.cabling,
            fabric=given.fabric,
            where=self._where("links", index),
        )


def _slots(units: tuple[int, ...], height: int) -> list[int]:
    """The lowest unit of each device that fits among `units`, from the bottom up."""
    slots: list[int] = []
    for unit in sorted(units):
        if (not slots or unit >= slots[-1] + height) and all(unit + step in units for step in range(height)):
            slots.append(unit)
    return slots

"""Point-to-point sheets in CSV, TSV or Excel: hand-made ones, SONiC's links files, NetBox's cables, and our own."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from trayline.model.assumptions import Doubt, assumption, place_of
from trayline.model.cut_sheet import SheetRow
from trayline.model.errors import InputError, Problem, stop_on
from trayline.model.standards import NETWORKS, Protocol
from trayline.model.wiring import Edge, Endpoint, Wiring
from trayline.read import limits
from trayline.read import values as v
from trayline.read.endpoints import NOT_DATA, add, role_in, why_skipped
from trayline.read.links import blanks, identity, several
from trayline.read.links.cable_words import COLORS, cable_words, not_data
from trayline.read.links.columns import LINK_LIST
from trayline.read.links.panels import OTHER_SIDE, through_panels
from trayline.read.links.places import Place, place_in
from trayline.read.tables.cells import NumberCell
from trayline.read.tables.find import NoHeader, missing_columns, read_table
from trayline.read.tables.source import Source
from trayline.read.tables.table import Row, Table
from trayline.words import count, listing

T = TypeVar("T")
_PROTOCOLS = {
    "ib": Protocol.INFINIBAND,
    "eth": Protocol.ETHERNET,
    "roce": Protocol.ETHERNET,
    **{protocol.value: protocol for protocol in NETWORKS},
}
_BAUD_RATE = re.compile(r"(?:9600|19200|38400|57600|115200)(?: ?(?:baud|bps|8n1))*", re.I)
_ON_ONE_PAIR_CABLE = re.compile(r"(?:10|100) ?m\w*|0\.0?1 ?g|2\.5 ?g\w*|fe|fast ?ethernet", re.I)
"""Speeds that take the same cord as 1G."""
_NETBOX_COLORS = {
    **{"f44336": "red", "e91e63": "pink", "9c27b0": "purple", "2196f3": "blue", "00ffff": "aqua", "4caf50": "green"},
    **{"ffeb3b": "yellow", "ff9800": "orange", "795548": "brown", "9e9e9e": "gray", "111111": "black"},
    **{"ffffff": "white", "cddc39": "lime"},
}
_NOT_YET = re.compile(r"tb[acd]|\?+|auto|unknown", re.I)


def read(source: Source) -> Wiring:
    try:
        table = read_table(source, LINK_LIST)
    except NoHeader as error:
        if not re.search(r"termination|side_[ab]_id", error.problems[0].message, re.I):
            raise
        fix = "export Device A, Termination A, Device B and Termination B; or side_a_device, side_a_name and so on"
        message = "this NetBox export has database ids, not names"
        raise InputError(Problem(error.problems[0].where, message, fix)) from None
    stop_on(missing_columns(table))
    identity.drop_idle_columns(table)
    wiring, links = Wiring(str(source.path), "table", skipped=table.skipped), list[tuple[Edge, Row]]()
    reader, problems = _RowReader(table), list(table.problems)
    for row in table.rows:
        try:
            if edge := reader.edge(row):
                links.append((edge, row))
        except InputError as error:
            problems += error.problems
    problems += identity.merged_by_mistake(links)
    _add_each(wiring, table, blanks.filled_in(links, table), problems)
    stop_on(problems)
    if reader.slow:
        message = (
            f"{count(len(reader.slow), 'link')} of under 10G, but not 1G, are planned as 1G. The cord is the same."
        )
        fix = "Write 1G to agree."
        table.assumed.append(assumption(Doubt.ASSUMED, source.where, tuple(reader.slow), message, fix=fix))
    if reader.lettered:
        message = (
            f"the L or R of {count(len(reader.lettered), 'unit')} is not read, so no port moves to a side or face."
        )
        fix = "If it means the rear, give those devices a model whose cages have that `face`. Then remove the letters."
        table.assumed.append(assumption(Doubt.UNREAD, source.where, tuple(reader.lettered), message, fix=fix))
    wiring.assumptions += [*through_panels(wiring), *table.assumptions()]
    wiring.rows += _as_written(table)
    return wiring


def _as_written(table: Table) -> Iterator[SheetRow]:
    """A number stays a number, unless it is shown with leading zeros."""
    headers = {(block.sheet.name, block.line) for block in table.blocks}
    for name, sheet in {block.sheet.name: block.sheet for block in table.blocks}.items():
        for line, cells in sheet.lines.items():
            own = (float(e) if isinstance(e, NumberCell) and not re.match(r"0\d", e) else str(e) for e in cells)
            yield SheetRow(name, line, tuple(own), place_of(sheet.where(line)), (name, line) in headers)


class _RowReader:
    def __init__(self, table: Table) -> None:
        self._table, self._problems = table, list[Problem]()
        self._cells = lru_cache(maxsize=4096)(place_in)
        self._rooms_matter = identity.rooms_tell_racks_apart(table)
        self.slow, self.lettered = list[str](), list[str]()

    def edge(self, row: Row) -> Edge | None:
        """The row's link; or None if it is skipped, which comes before any fault in its other cells."""
        kind, self._problems = _not_data(row), []
        named = Edge(self._named(row, "a"), self._named(row, "b"), row.where(), console=kind == "serial")
        reason = why_skipped(blanks.as_if_filled_in(named))
        if kind not in (None, "serial") or reason not in (None, NOT_DATA["serial"]):
            self._table.skip(row, NOT_DATA.get(kind or "") or reason or "NVLink is not planned")
            return None
        stop_on(filter(None, map(row.damage, row.block.columns)))
        edge = named._replace(
            a=self._with_its_cells(named.a, row, "a"),
            b=self._with_its_cells(named.b, row, "b"),
            fabric=row["fabric"][:100] or None,
            id=self._parsed(row, "id", v.name) or "",
            cable=str(row.filled("media")),
            more=tuple(str(text) for key in ("fiber", "connector") if (text := row.filled(key))),
            length_m=self._length(row),
            color=self._color(row),
            console=named.console or bool(reason),
        )
        edge = edge if edge.console else self._with_speed(edge, row)
        stop_on(self._problems)
        return edge

    def _parsed(self, row: Row, key: str, parse: Callable[[str], T]) -> T | None:
        """A cell's value; None if it is blank or still to be decided, or if it is a problem."""
        if not (text := row.filled(key)) or _NOT_YET.fullmatch(text):
            return None
        try:
            return parse(text)
        except v.Invalid as error:
            self._problems.append(Problem(row.where(key), str(error), error.fix))
            return None

    def _with_speed(self, edge: Edge, row: Row) -> Edge:
        said = {key: self._parsed(row, key, partial(self._speed, row, key)) for key in ("speed", "a_speed", "b_speed")}
        speeds = [gbps for gbps in ([said["speed"]] if said["speed"] else said.values()) if gbps]
        protocol = self._parsed(row, "protocol", _protocol)
        if not protocol and any(word in row["speed"].casefold() for word in v.GENERATIONS):
            protocol = Protocol.INFINIBAND
        words = [cable_words(text) for text in (edge.cable, edge.a.optic, edge.b.optic) if text]
        gbps = min(speeds or [each.gbps for each in words if each.gbps], default=None)
        return edge._replace(gbps=gbps, protocol=protocol, gbps_is_the_cables=bool(gbps and not speeds))

    def _speed(self, row: Row, key: str, _: str) -> int:
        if _ON_ONE_PAIR_CABLE.fullmatch(text := self._table.speed(row, key)):
            self.slow.append(place_of(row.where()))
            return 1
        return _gigabits(text)

    def _length(self, row: Row) -> float | None:
        def parse(text: str) -> float:
            if not 0 <= (length := self._table.amount(row, "length", "m")) < 1e5:
                raise v.Invalid(f'"{text[:30]}" is not the length of a cable', "write one such as 3 m, or nothing")
            return length

        return self._parsed(row, "length", parse) or None

    def _color(self, row: Row) -> str:
        color = row.filled("color").casefold().replace("grey", "gray")
        color = _NETBOX_COLORS.get(color.removeprefix("#"), color)
        if color and not set(color.removeprefix("light ").removeprefix("dark ").split()) <= set(COLORS.split()):
            self._table.pass_over(row, row.block.columns["color"], "not the name of a colour")
            return ""
        return color

    def _named(self, row: Row, side: str) -> Endpoint:
        device, port = str(row[f"{side}_device"]), str(row.filled(f"{side}_port"))
        if f"{side}_port" not in row.block.columns and ":" in device:
            device, _, port = (part.strip() for part in device.rpartition(":"))
        return Endpoint(device, identity.port_name(row, side, port))

    def _with_its_cells(self, end: Endpoint, row: Row, side: str) -> Endpoint:
        place = self._parsed(row, f"{side}_u", lambda text: self._place(row, f"{side}_u", text))
        rack = "" if _NOT_YET.fullmatch(rack := row.filled(f"{side}_rack")) else rack
        if place and place.rack and not rack:
            rack = f"{place.room}-{place.rack}" if place.room and self._rooms_matter else place.rack
        kind, model, maker = (str(row.filled(f"{side}_{key}")) for key in ("type", "model", "maker"))
        return end._replace(
            rack=identity.rack_name(row, side, rack)[: v.MAX_NAME] or None,
            u=place.u if place else None,
            height_u=place.height_u if place else None,
            model=(model if model.casefold().startswith(maker.casefold()) else f"{maker} {model}".strip()) or None,
            role=role_in(kind),
            kind=kind,
            panel_side=next((each for each in OTHER_SIDE if f"{each}port" in kind.casefold().replace(" ", "")), ""),
            optic=str(row.filled(f"{side}_optic")),
            is_lane=bool(row.filled(f"{side}_subport")),
        )

    def _place(self, row: Row, key: str, text: str) -> Place | None:
        if place := self._cells(text):
            if place.has_a_letter:
                self.lettered.append(place_of(row.where(key)))
            return place
        if "location" not in LINK_LIST.words(row.block.heading(key)):
            raise v.Invalid(
                f'"{text[:30]}" is not a rack unit', "write its lowest, from 1 to 100, or 0 if it takes none"
            )
        self._table.pass_over(row, row.block.columns[key], "not a rack and unit")
        return None


@lru_cache(maxsize=256)
def _gigabits(text: str) -> int:
    return v.speed(text)


def _protocol(text: str) -> Protocol:
    if text.casefold() not in _PROTOCOLS:
        raise v.Invalid(f'"{text[:30]}" is not a protocol', "write infiniband or ethernet")
    return _PROTOCOLS[text.casefold()]


def _not_data(row: Row) -> str | None:
    """`power`, `serial` or `nvlink`, if the row says that it is such a cable."""
    if row["protocol"].casefold() == "nvlink":
        return "nvlink"
    if row.filled("baud") or _BAUD_RATE.fullmatch(row["speed"]):
        return "serial"
    said = [row["media"], row["protocol"], row["speed"]]
    said += [row[key] for key in ("a_type", "b_type") if re.search("port|outlet|feed", row[key], re.I)]
    if not row["speed"]:  # the network of the console servers is Ethernet, and would have a speed
        said += [row[key] for key in ("purpose", "fabric") if " " not in row[key]]
    return next(filter(None, map(not_data, filter(None, said))), None)


def _add_each(wiring: Wiring, table: Table, rows: Sequence[Edge], problems: list[Problem]) -> None:
    """Adds the links of each row, which may stand for several."""
    dashes, expanded = several.dashes_are_ranges(end for edge in rows for end in (edge.a, edge.b)), Counter[str]()
    for edge in rows:
        try:
            pairs = several.paired(edge.a, edge.b, dashes)
        except v.Invalid as error:
            problems.append(Problem(edge.where, str(error), error.fix))
            continue
        for a, b in pairs:
            add(wiring, edge._replace(a=a, b=b), problems)
        if pairs[1:]:
            expanded[place_of(edge.where)] = len(pairs)
        if len(wiring.edges) > 2 * limits.LINKS:  # the caller refuses it
            break
    if expanded:
        words = listing((f"{place.partition(' ')[2]} as {count(many, 'link')}" for place, many in expanded.items()), 4)
        message, fix = f"rows that name several ports are paired in order: {words}.", "Give each link a row of its own."
        table.assumed.append(assumption(Doubt.ASSUMED, table.source.where, tuple(expanded), message, fix=fix))

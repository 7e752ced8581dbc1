"""Point-to-point sheets in CSV, TSV or Excel: hand-made ones, SONiC's links files, NetBox's cables, and our own."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from trayline.model.errors import InputError, Problem, stop_on
from trayline.model.standards import Media, Protocol
from trayline.model.wiring import Edge, Endpoint, Skipped, Wiring
from trayline.read import values as v
from trayline.read.endpoints import add, role_in
from trayline.read.links.columns import SIDES, recognise
from trayline.read.tables import Row, find_table

_MEDIA = {"dac-passive": Media.DAC, "cat5e": Media.CAT6, "cat6a": Media.CAT6}
_PROTOCOLS = {
    "ib": Protocol.INFINIBAND,
    "eth": Protocol.ETHERNET,
    "roce": Protocol.ETHERNET,
    **{e.value: e for e in Protocol},
}
_MEGABITS_FROM = 2000
"""SONiC gives a bare speed in Mb/s."""


def read(raw: bytes, path: Path, columns: Mapping[str, str]) -> Wiring:
    fix = "head the columns a_device, a_port, b_device and b_port, or name yours under `links: {columns: ...}`"
    try:
        table = find_table(raw, path, partial(recognise, columns), ("a_device", "b_device"), fix)
    except InputError as error:
        if not re.search(r"termination|side_[ab]_id", error.problems[0].message, re.I):
            raise
        fix = "export Device A, Termination A, Device B and Termination B; or side_a_device, side_a_name and so on"
        raise InputError(
            Problem(error.problems[0].where, "this NetBox export has database ids, not names", fix)
        ) from None
    wiring, problems = Wiring(str(path), "table", skipped=table.skipped), list(table.problems)
    for row in table.rows:
        try:
            if damaged := [each for key in row.block.columns if (each := row.damage(key))]:
                problems += damaged
            elif row["protocol"].casefold() == "nvlink":
                wiring.skipped.append(Skipped(row.where(), "NVLink is not planned"))
            else:
                add(wiring, _edge(row), problems)
        except InputError as error:
            problems += error.problems
    stop_on(problems)
    if unused := table.unused:
        wiring.notes.append(f"{path}: these columns are not used: {', '.join(each[:30] for each in unused[:20])}.")
    _through_panels(wiring)
    return wiring


def _edge(row: Row) -> Edge:
    key, problems = "speed", []
    try:
        gbps = _speed(row["speed"], "mb" in row.block.heading("speed").casefold()) if row["speed"] else None
        key, protocol = "protocol", _PROTOCOLS.get(row["protocol"].casefold())
        if row["protocol"] and not protocol:
            raise v.Invalid(f'"{row["protocol"]}" is not a protocol', "write infiniband or ethernet")
    except v.Invalid as error:
        problems.append(Problem(row.where(key), str(error), error.fix))
    endpoints = [_endpoint(row, side, problems) for side in SIDES]
    stop_on(problems)
    media = _MEDIA.get(row["media"].casefold())
    with suppress(ValueError):
        media = media or (row["media"] and v.medium(row["media"])[0]) or None
    if not protocol and any(word in row["speed"].casefold() for word in v.GENERATIONS):
        protocol = Protocol.INFINIBAND
    return Edge(endpoints[0], endpoints[1], row.where(), gbps, protocol, media, row["fabric"][:100] or None)


@lru_cache(maxsize=256)
def _speed(text: str, megabits: bool) -> int:
    bare = (
        text.isascii()
        and text.isdigit()
        and len(text) < 9
        and (megabits or int(text) >= _MEGABITS_FROM or text == "1000")
    )
    return v.speed(f"{text}M" if bare else text)


def _endpoint(row: Row, side: str, problems: list[Problem]) -> Endpoint:
    device, port, slot, unit = (str(row[f"{side}_{field}"]) for field in ("device", "port", "slot", "u"))
    if f"{side}_port" not in row.block.columns and ":" in device:
        device, _, port = (part.strip() for part in device.rpartition(":"))
    found = re.fullmatch(r"r?u? ?(\d{1,3})(?:\.0)?[lr]?", unit, re.I)
    if found and not 1 <= int(found[1]) <= 100:
        problems.append(Problem(row.where(f"{side}_u"), f'"{unit}" is not a rack unit', "write 1 to 100"))
    elif not found and unit.strip("-") and "location" not in row.block.heading(f"{side}_u").casefold():
        problems.append(
            Problem(row.where(f"{side}_u"), f'"{unit[:30]}" is not a rack unit', "write its lowest, such as 40")
        )
    kind, rack = row[f"{side}_type"].casefold(), str(row[f"{side}_rack"]).strip("-")[: v.MAX_NAME] or None
    hints = tuple(each for each in ("frontport", "rearport") if each in kind.replace(" ", ""))
    port = f"{slot}:{port}" if slot.strip("-") and port else port
    return Endpoint(
        device, port, rack, found and int(found[1]), row[f"{side}_model"] or None, role_in(kind), hints=hints
    )


def _through_panels(wiring: Wiring) -> None:
    """Cables that meet at a panel's front and rear ports of one name are one link."""
    if not any(endpoint.hints == ("rearport",) for edge in wiring.edges for endpoint in edge[:2]):
        return
    far = {
        (near.device, near.port, near.hints): other for e in wiring.edges for near, other in ((e.a, e.b), (e.b, e.a))
    }
    turned: dict[tuple[str, ...], tuple[str, ...]] = {("frontport",): ("rearport",), ("rearport",): ("frontport",)}
    links, cables = [], len(wiring.edges)
    for edge in wiring.edges:
        start, end = (edge.a, edge.b) if not edge.a.hints else (edge.b, edge.a)
        for _ in range(32 if not start.hints else 0):
            end = far.get((end.device, end.port, turned.get(end.hints, ("",))), end)
        if not start.hints:
            links.append(edge._replace(a=start, b=end, media=None) if edge.a.hints or edge.b.hints else edge)
    wiring.edges[:] = links
    wiring.notes.append(
        f"{wiring.file}: its {cables:,} cables were followed through panels; spare trunk legs are no links."
    )

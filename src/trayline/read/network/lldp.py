"""LLDP neighbours: lldpd's JSON and text, and the tables of SONiC, Arista and Cisco."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from trayline.model.errors import InputError, Problem, Where, stop_on
from trayline.model.standards import Protocol
from trayline.model.wiring import Edge, Endpoint, Skipped, Wiring
from trayline.read.endpoints import at_line

TABLE_HEAD = r"^[ \t]*(?:LocalPort +RemoteDevice|Port +Neighbor Device ID|Device ID +Local Intf)"
_MAC = re.compile(
    r"(?:[0-9a-f]{2}[:-]){5}[0-9a-f]{2}|(?:[0-9a-f]{4}\.){2}[0-9a-f]{4}|localhost(?:\..*)?|not advertised|", re.I
)
_PROMPT = re.compile(r"\s*(?:\w+@)?([\w.-]+)(?::\S*|\([\w-]+\))?\s?[#>$] ?(?:sudo )?(?:sh\w* lldp|lldpc)")


class _Neighbour(NamedTuple):
    host: str
    port: str
    name: str
    far_port: str
    hints: tuple[str, ...]
    where: Where


def from_json(text: str, path: Path) -> Wiring:
    """lldpd writes one thing as itself and several as a list, and `json0` wraps every value in both."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        where = at_line(path, getattr(error, "lineno", 1))
        raise InputError(Problem(where, "not valid JSON", "save the output of `lldpctl -f json` whole")) from error
    found = []
    for port, entry in (pair for top in _each(_get(data, "lldp")) for pair in _named(_get(top, "interface"), "via")):
        name, chassis = next(_named(_get(entry, "chassis"), "id"), ("", {}))
        far: Any = next(_each(_get(entry, "port")), {})
        hints = _text(_get(far, "descr")), _text(_get(chassis, "descr"))
        where = Where(str(path), key=port)
        found.append(_Neighbour("", port, name or _text(_get(chassis, "id")), _text(_get(far, "id")), hints, where))
    return _wiring(Wiring(str(path), "lldpd JSON"), found)


def _get(entry: Any, key: str) -> Any:
    return entry.get(key) if isinstance(entry, dict) else None


def _each(value: Any) -> Iterator[Any]:
    return iter(value if isinstance(value, list) else [] if value is None else [value])


def _text(value: Any) -> str:
    first = next(_each(value), "")
    first = first.get("value", "") if isinstance(first, dict) else first
    return first if isinstance(first, str) else ""


def _named(value: Any, own_key: str) -> Iterator[tuple[str, Any]]:
    for entry in (each for each in _each(value) if isinstance(each, dict)):
        yield from [(_text(entry.get("name")), entry)] if own_key in entry else entry.items()


def from_text(text: str, path: Path) -> Wiring:
    blocks: list[tuple[str, str, int, dict[str, str]]] = []
    host = ""
    for line, words in enumerate(text.split("\n"), 1):
        if prompt := _PROMPT.match(words):
            host = prompt[1]
        elif start := re.match(r"Interface:\s+([^,\s]+)", words):
            blocks.append((host, start[1], line, {}))
        elif blocks and (field := re.match(r"\s+(\w+):\s+(?:(?:mac|ifname|local|ifalias|ip) )?(.*)", words)):
            blocks[-1][3].setdefault(field[1].casefold(), field[2].strip())
    found = [
        _Neighbour(
            *(own, port, fields.get("sysname") or fields.get("chassisid", ""), fields.get("portid", "")),
            *((fields.get("portdescr", ""), fields.get("sysdescr", "")), at_line(path, line)),
        )
        for own, port, line, fields in blocks
    ]
    return _wiring(Wiring(str(path), "lldpd text"), found)


def from_table(text: str, path: Path) -> Wiring:
    """Several hosts' tables may follow one another, each after its prompt."""
    found, problems, host, head, wrapped = [], [], "", "", ""
    for line, words in enumerate(text.split("\n"), 1):
        cells, where = words.split(), at_line(path, line)
        if prompt := _PROMPT.match(words):
            host, head = prompt[1], ""
        elif re.match(TABLE_HEAD, words, re.I):
            head = cells[0].casefold()
        elif not head or not words.strip("- \t"):
            continue
        elif words.lstrip().casefold().startswith("total entries") or re.fullmatch(r"\S+[#>$]", words.strip()):
            head = ""
        elif head == "device" and len(cells) == 1:
            wrapped = cells[0]
        elif row := _row(head, f"{wrapped} {words}" if wrapped else words):
            found.append(_Neighbour(host, *row, where))
            wrapped = ""
        else:
            problems.append(Problem(where, "this row of the table cannot be read", "save the command's output whole"))
    stop_on(problems)
    return _wiring(Wiring(str(path), "LLDP table"), found)


def _row(head: str, words: str) -> tuple[str, str, str, tuple[str, ...]] | None:
    """The local port, the neighbour, its port and any description."""
    cells = words.split()
    if head == "device":  # Cisco. IOS cuts a long name off, and runs it into the next column
        found = re.fullmatch(r"\s*(\S+\s+|\S{20})(\S+)\s+\d+\s+(?:[A-Z,]+\s+)?(\S.*?)\s*", words)
        return (found[2], found[1].strip(), found[3], ()) if found else None
    if head == "port":  # Arista
        return (cells[0], " ".join(cells[1:-2]), cells[-2], ()) if len(cells) >= 3 and cells[-1].isdigit() else None
    if (
        len(cells) > 1
        and _MAC.fullmatch(cells[1])
        and not (cells[2:] and (_MAC.fullmatch(cells[2]) or cells[2][-1].isdigit()))
    ):
        cells.insert(1, "")
    rest = cells[3 + (bool(cells[3:]) and cells[3].isalpha() and cells[3].isupper()) :]
    return (cells[0], cells[1], cells[2], (" ".join(rest),)) if len(cells) >= 3 else None


def _wiring(wiring: Wiring, found: list[_Neighbour]) -> Wiring:
    """Its own host is called "" where a dump does not say."""
    wiring.live = Protocol.ETHERNET
    sees = {(each.host, each.port): each for each in found}
    for each in found:
        back = sees.get((each.host, each.far_port))
        if (
            back
            and back is not each
            and (back.name, back.far_port) == (each.name, each.port)
            and "vf" in each.port.casefold()
        ):
            wiring.skipped.append(Skipped(each.where, "it is a virtual function that sees its own host"))
        else:
            far = Endpoint(
                each.name[:100] or "?", each.far_port[:100], nameless=bool(_MAC.fullmatch(each.name)), hints=each.hints
            )
            wiring.edges.append(Edge(Endpoint(each.host, each.port[:100]), far, each.where, None, Protocol.ETHERNET))
    wiring.reporters = [Endpoint(host, "") for host in dict.fromkeys(each.host for each in found) or [""]]
    return wiring

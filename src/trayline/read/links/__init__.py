"""Link lists and network dumps, in whichever format a file turns out to be."""

import re
from collections.abc import Mapping
from pathlib import Path

from trayline.model.errors import InputError, Problem, Where
from trayline.model.wiring import Edge, Endpoint, Wiring
from trayline.read import limits
from trayline.read.cells import is_workbook
from trayline.read.links import clab, dot, tables
from trayline.read.network import infiniband, lldp
from trayline.read.tables import skipped_lines
from trayline.read.yaml import decoded, read_bytes
from trayline.words import count, port_key

_SNIFFED = 200_000
_LINK_MARKS = (" -- ", '"--"', "->", '"[', "==(")
_READERS = (
    (r'^[ \t]*(?:Switch|Ca|Hca|Rt)\s+\d+\s+"|^vendid=', infiniband.netdiscover),
    (r"\] *==\(.*\)==>", infiniband.linkinfo),
    (r'\A\s*\{\s*"lldp"', lldp.from_json),
    (r"^LLDP neighbors:|^Interface:\s+\S+, via:", lldp.from_text),
    (lldp.TABLE_HEAD, lldp.from_table),
    (r'(?:^|\*/)[ \t]*(?:strict\s+)?(?:di)?graph\b(?:"[^"]*"|[^,;{"]){0,200}\{', dot.read),
    (r"^topology\s*:", clab.read),
)


def read_wiring(path: Path, named_at: Where | None = None, columns: Mapping[str, str] = {}) -> Wiring:
    """Each link once, however often it is listed. `columns` gives headings that are not the usual ones."""
    raw = read_bytes(path, named_at, limits.TEXT_BYTES)
    text = "" if is_workbook(raw) else _as_shown(decoded(raw, path))
    reader = next((each for sign, each in _READERS if re.search(sign, text[:_SNIFFED], re.M | re.I)), None)
    too_many = Problem(Where(str(path)), f"it has over {limits.LINKS:,} links", "split it by fabric or hall")
    if reader and max(map(text.count, _LINK_MARKS)) > 2 * limits.LINKS:  # each may be listed from both ends
        raise InputError(too_many)
    if reader and text.count("\n") > limits.LINES:
        raise InputError(Problem(too_many.where, f"it has over {limits.LINES:,} lines", too_many.fix))
    wiring = reader(text, path) if reader else tables.read(raw, path, columns)
    if len(wiring.edges) > 2 * limits.LINKS or _once(wiring) > limits.LINKS:
        raise InputError(too_many)
    wiring.notes[:0] = skipped_lines(wiring.skipped)
    return wiring


def _as_shown(text: str) -> str:
    """Without the colours that a terminal's log keeps."""
    return re.sub(r"\x1b\[[\d;?]{0,20}[A-Za-z]", "", re.sub(r"\r\n?", "\n", text)).replace("\xa0", " ")


def _once(wiring: Wiring) -> int:
    def key(endpoint: Endpoint) -> tuple[str, str]:
        return endpoint.device.casefold(), port_key(endpoint.port)

    found: dict[frozenset[tuple[str, str]], Edge] = {}
    for edge in wiring.edges:
        found.setdefault(frozenset((key(edge.a), key(edge.b))), edge)
    if (repeats := len(wiring.edges) - len(found)) and not wiring.live:
        wiring.notes.append(f"{wiring.file}: {count(repeats, 'link')} listed again, or from both ends, counted once.")
    wiring.edges[:] = found.values()
    return len(found)

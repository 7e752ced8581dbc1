"""An estimator's sheet of from-rack and to-rack rows, for `trayline reach`."""

from collections.abc import Collection
from pathlib import Path

from trayline.model.errors import Problem, stop_on
from trayline.model.runs import Run
from trayline.model.standards import Protocol
from trayline.read import values as v
from trayline.read.schema import Schema
from trayline.read.tables import read_table, skipped_lines
from trayline.words import resolve, suggest

_COLUMNS = {
    "from_rack": ["from", "source rack", "src rack", "a rack", "rack a", "source"],
    "to_rack": ["to", "destination rack", "dest rack", "dst rack", "b rack", "z rack", "rack b", "destination"],
    "qty": ["quantity", "count", "links", "cables"],
    "speed": ["rate", "bandwidth", "gbps"],
    "media": ["medium", "optic", "cable type", "type"],
    "length": ["len", "cable length"],
    "protocol": [],
    "from_u": ["a u", "source u"],
    "to_u": ["b u", "z u", "destination u"],
}


class _Row(Schema):
    from_rack: v.Name
    to_rack: v.Name
    qty: v.Count = 1
    speed: v.Speed
    media: v.MediaWord | None = None
    length: v.Size | None = None
    protocol: v.ProtocolWord | None = None
    from_u: v.Unit | None = None
    to_u: v.Unit | None = None


def read_runs(path: Path, racks: Collection[str] | None) -> tuple[list[Run], list[str]]:
    """The rows, and a sentence on any that were skipped. `racks` are the floorplan's, if there is one."""
    table = read_table(path, _COLUMNS, ["from_rack", "to_rack", "speed"])
    runs, problems = [], []
    for given, row in table.records(_Row, lengths=["length"], numbers=["qty"]):
        ends = [resolve(typed, racks or ()) for typed in (given.from_rack, given.to_rack)]
        for key, rack in zip(("from_rack", "to_rack"), ends, strict=True):
            if racks is not None and rack not in racks:
                problems.append(Problem(row.where(key), f'the floorplan has no rack "{rack}"', suggest(rack, racks)))
        named = any(word in row["speed"].casefold() for word in v.GENERATIONS)
        protocol = given.protocol or (Protocol.INFINIBAND if named else None)
        units = given.from_u, given.to_u
        runs.append(
            Run(ends[0], ends[1], given.qty, given.speed, protocol, given.media, given.length, units, row.where())
        )
    stop_on(problems)
    return runs, skipped_lines(table.skipped)

"""Graphviz topology.dot, as Cumulus PTM and NVIDIA Air write it."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from trayline.model.errors import InputError, Problem, Where, stop_on
from trayline.model.wiring import Edge, Endpoint, Skipped, Wiring
from trayline.read import limits
from trayline.read.endpoints import add, role_in

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_EDGE_FIX = 'write each link as "a":"port" -- "b":"port"'


def read(text: str, path: Path) -> Wiring:
    graphs = [each for graph in _parsed(text, path) for each in _with_subgraphs(graph)]
    functions = {
        _ids(node.get_name())[0].casefold(): _ids(value)[0]
        for graph in graphs
        for node in graph.get_nodes()
        for key, value in node.get_attributes().items()
        if value and _ids(key)[0].casefold() == "function"
    }
    wiring, problems = Wiring(str(path), "Graphviz"), list[Problem]()
    for edge in (each for graph in graphs for each in sorted(graph.get_edges(), key=lambda e: e.get_sequence())):
        written = edge.get_source(), edge.get_destination()
        where = Where(str(path), key=" -- ".join(each if isinstance(each, str) else "{...}" for each in written))
        if not all(isinstance(each, str) for each in written):
            problems.append(Problem(where, "this edge ends at a group of nodes, and a cable has one end", _EDGE_FIX))
            continue
        ends = [Endpoint(device, port) for device, port, *_ in ([*_ids(each), ""] for each in written)]
        own = [functions.get(end.device.casefold(), "") for end in ends]
        if "fake" in map(str.casefold, own):
            wiring.skipped.append(Skipped(where, 'it ends at a node whose function is "fake"'))
        else:
            a, b = (end._replace(role=role_in(function)) for end, function in zip(ends, own, strict=True))
            add(wiring, Edge(a, b, where), problems)
    stop_on(problems)
    return wiring


def _parsed(text: str, path: Path) -> list[Any]:
    """pydot's graphs. Its grammar is called directly, since `graph_from_dot_data` ignores a faulty tail."""
    _within_limits(text, path)
    from pydot.dot_parser import graphparser
    from pyparsing import ParseBaseException

    try:
        return list(graphparser.parse_string(text, parse_all=True))
    except ParseBaseException as error:
        where = Where(str(path), error.lineno, error.column)
        if not text[error.loc :].strip():
            raise InputError(Problem(where, "the graph does not end", "it may be cut off; it ends with }")) from error
        message = f"this is not valid Graphviz: {error.line.strip()[:80]}"
        raise InputError(Problem(where, message, f"{_EDGE_FIX}, with straight quotation marks")) from error


def _within_limits(text: str, path: Path) -> None:
    marks = re.findall(rf"{_QUOTED}|//[^\n]*|#[^\n]*|(--|->|[{{}}])", text[: limits.DOT_BYTES], re.S)
    sizes = (
        (len(text), limits.DOT_BYTES, "bytes"),
        (marks.count("--") + marks.count("->"), limits.DOT_EDGES, "edges"),
        (max(accumulate((each == "{") - (each == "}") for each in marks), default=0), limits.DOT_DEPTH, "levels"),
    )
    for size, most, noun in sizes:
        if size > most:
            message = f"the graph has over {most:,} {noun}, the most that Trayline reads as Graphviz"
            raise InputError(Problem(Where(str(path)), message, "split it, or give its links as a CSV file"))


def _with_subgraphs(graph: Any) -> Iterator[Any]:
    yield graph
    for each in graph.get_subgraphs():
        yield from _with_subgraphs(each)


def _ids(written: str) -> list[str]:
    """The parts of `node:port`, which pydot leaves joined and quoted."""
    parts = re.findall(rf"{_QUOTED}|[^:]+", written, re.S)
    return [(re.sub(r'\\(["\\])', r"\1", part[1:-1]) if part[0] == '"' else part).strip() for part in parts]

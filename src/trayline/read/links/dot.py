"""Graphviz topology.dot, as Cumulus PTM and NVIDIA Air write it.

It is tokenised here because the parsers on offer need Graphviz itself, or take minutes over 16,000 edges.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from trayline.model.errors import InputError, Problem, stop_on
from trayline.model.wiring import Edge, Skipped, Tip, Wiring
from trayline.read.links.tips import add, at_line, role_in

_TOKEN = re.compile(
    r'(?P<blank>\s+|//[^\n]*|#[^\n]*|/\*.*?(?:\*/|\Z))|"(?P<quoted>(?:[^"\\]++|\\.)*+)"'
    r"|(?P<mark>--|->|[{}\[\]:;,=])|(?P<word>(?:[\w./]|-(?![->]))+|<[^<>]*>)|(?P<stray>.)",
    re.M | re.S,
)
_DEFAULTS = ("graph", "node", "edge", "digraph", "strict", "subgraph")


class _Token(NamedTuple):
    text: str
    mark: bool
    line: int


def read(text: str, path: Path) -> Wiring:
    wiring, problems = Wiring(str(path), "Graphviz"), list[Problem]()
    nodes: dict[str, dict[str, str]] = {}
    chains: list[tuple[list[Tip], int]] = []
    tokens, at = [*_tokens(text, path), *[_Token("", True, 0)] * 3], 0

    def follows(*marks: str) -> bool:
        return tokens[at].mark and tokens[at].text in marks

    while at < len(tokens) - 3:
        line, tips = tokens[at].line, list[Tip]()
        while not tokens[at].mark:
            has_port = tokens[at + 1][:2] == (":", True) and not tokens[at + 2].mark
            tips.append(Tip(tokens[at].text.strip(), tokens[at + 2].text.strip() if has_port else ""))
            at += 3 if has_port else 1
            if not follows("--", "->"):
                break
            at += 1
            if tokens[at].mark:
                problems.append(
                    Problem(at_line(path, line), "this edge has no far end", 'write "a":"port" -- "b":"port"')
                )
        attributes = {}
        while follows("["):
            while not follows("]", ""):
                if follows("="):
                    attributes[tokens[at - 1].text.casefold()] = tokens[at + 1].text
                at += 1
            at += follows("]")
        if len(tips) > 1:
            chains.append((tips, line))
        elif tips and tips[0].device.casefold() not in _DEFAULTS:
            nodes.setdefault(tips[0].device.casefold(), {}).update(attributes)
        elif not tips:
            at += 1
    for tips, line in chains:
        for a, b in pairwise(tips):
            functions = [nodes.get(tip.device.casefold(), {}).get("function", "") for tip in (a, b)]
            if "fake" in map(str.casefold, functions):
                wiring.skipped.append(Skipped(at_line(path, line), 'it ends at a node whose function is "fake"'))
            else:
                ends = a._replace(role=role_in(functions[0])), b._replace(role=role_in(functions[1]))
                add(wiring, Edge(*ends, at_line(path, line)), problems)
    stop_on(problems)
    return wiring


def _tokens(text: str, path: Path) -> Iterator[_Token]:
    line, depth = 1, 0
    for found in _TOKEN.finditer(text):
        if found["stray"]:
            fix = "put names between straight double quotation marks, and close each"
            raise InputError(Problem(at_line(path, line), f"{found[0]!r} is not Graphviz here", fix))
        if found["quoted"] is not None:
            yield _Token(re.sub(r'\\(["\\])', r"\1", found["quoted"]), False, line)
        elif not found["blank"]:
            depth += {"{": 1, "}": -1}.get(found[0], 0)
            yield _Token(found[0], bool(found["mark"]), line)
        line += found[0].count("\n")
    if depth:
        raise InputError(
            Problem(at_line(path, line), "the graph does not end", "the file may be cut off; it ends with }")
        )

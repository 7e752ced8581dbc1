"""What every reader of link lists does with a name."""

import re

from trayline.model.design import Role
from trayline.model.errors import Problem, Where
from trayline.model.wiring import Edge, Skipped, Tip, Wiring
from trayline.read import values as v

_PLACEHOLDER = re.compile(r"site|tb[acd]|n/?a|none|null|spare|reserved|future|unused|empty|open|unknown|[-?.x]+", re.I)
_ROLES = (
    (r"super-?spine|(?<![a-z])core", Role.CORE),
    (r"spine", Role.SPINE),
    (r"leaf|(?<![a-z])(?:tor|sw|switch)(?![a-z])", Role.LEAF),
    (r"server|host|compute|node|client", Role.SERVER),
)


def role_in(words: str) -> Role | None:
    return next((role for sign, role in _ROLES if re.search(sign, words, re.I)), None)


def add(wiring: Wiring, edge: Edge, problems: list[Problem]) -> None:
    """Take in a link, unless an end is a placeholder or cannot be a name."""
    for tip in (edge.a, edge.b):
        if not tip.device or _PLACEHOLDER.fullmatch(tip.device):
            reason = f'it ends at the placeholder "{tip.device}"' if tip.device else "it has only one end"
            return wiring.skipped.append(Skipped(edge.where, reason))
    try:
        wiring.edges.append(edge._replace(a=_named(edge.a), b=_named(edge.b)))
    except v.Invalid as error:
        problems.append(Problem(edge.where, str(error), error.fix))


def _named(tip: Tip) -> Tip:
    if not tip.port:
        raise v.Invalid(f"no port is given for {tip.device[:100]}", "give the port at both ends, or remove the link")
    plain = all(text.isascii() and text.isprintable() and len(text) <= v.MAX_NAME for text in (tip.device, tip.port))
    return tip if plain else tip._replace(device=v.name(tip.device), port=v.name(tip.port))


def at_line(file: object, line: int) -> Where:
    return Where(str(file), line, 1)

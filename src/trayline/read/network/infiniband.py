"""What `ibnetdiscover` and `iblinkinfo` print."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from trayline.model.design import Role
from trayline.model.errors import Problem, stop_on
from trayline.model.standards import Protocol
from trayline.model.wiring import Edge, Endpoint, Skipped, Wiring
from trayline.read.endpoints import add, at_line, role_in
from trayline.read.scalars import GENERATIONS

_NODE = re.compile(r'\s*(Switch|Ca|Hca|Rt)\s+(\d{1,3})\s+"([^"]*)"(?:\s*#\s*"([^"]*)")?', re.I)
_LINK = re.compile(r'\s*\[(\d{1,3})\][^"#]*"([^"]*)"\s*\[(\d{1,3})\][^#]*(?:#[^"]*"([^"]*)")?(.*)')
_RATE = re.compile(rf"(\d\d?)x({'|'.join(GENERATIONS)})\b", re.I)
_INFO = re.compile(
    r'\s*(?:(?P<guid>0x\w+)\s+)?(?:"(?P<own>[^"]*)"\s+)?(?P<lid>\d{1,6})\s+(?P<port>\d{1,3})\[[^]]*\]\s*==\((?P<state>[^)]*)\)==>'
    r'\s*(?:0x\w+\s+)?(?:(?P<far_lid>\d{1,6})\s+(?P<far_port>\d{1,3}))?\s*\[[^]]*\]\s*"(?P<far>[^"]*)"'
)
_LANE_GBPS = {2.5: 2.5, 5: 5, 10: 10, 14: 14, 25: 25, 26: 25, 53: 50, 106: 100, 212: 200}
_NAMELESS = re.compile(r"(?:localhost|ubuntu|\(none\))(?:\.localdomain)?(?: |$)|.*Mellanox Tech|MT\d{4}|$", re.I)


@dataclass
class _Node:
    id: str
    description: str
    ports: int = 0
    """Of a switch."""


def netdiscover(text: str, path: Path) -> Wiring:
    nodes: dict[str, _Node] = {}
    links, problems, node = [], [], None
    for line, words in enumerate(text.split("\n"), 1):
        if found := _NODE.match(words):
            node = nodes[found[3]] = _Node(found[3], found[4] or "", int(found[2]) * (found[1].casefold() == "switch"))
        elif node and (found := _LINK.match(words)):
            far = nodes.setdefault(found[2], _Node(found[2], found[4] or "", -found[2].startswith("S-")))
            rate = _RATE.search(found[5])
            gbps = GENERATIONS[rate[2].casefold()] * int(rate[1]) // 4 if rate else None
            links.append((node.id, int(found[1]), far.id, int(found[3]), gbps, line))
        elif words.lstrip().startswith("["):
            problems.append(
                Problem(at_line(path, line), "this link cannot be read", "save the output of ibnetdiscover whole")
            )
    return _wiring(Wiring(str(path), "ibnetdiscover"), nodes, links, problems)


def linkinfo(text: str, path: Path) -> Wiring:
    """Nodes are told apart by their LIDs. Until a subnet manager has run those are all 0, and names must do."""

    def identity(lid: str, description: str, peer: str, port: str | None) -> str:
        if int(lid):
            return f"lid {lid}"
        return f"on {peer} port {port}" if _NAMELESS.match(description) and not _is_switch(description) else description

    nodes: dict[str, _Node] = {}
    links, problems, heading, is_switch = [], [], "", False
    for line, words in enumerate(text.split("\n"), 1):
        if found := re.match(r"\s*(Switch|CA):?\s+(?:0x\w+\s+)?(.*):\s*$", words, re.I):
            is_switch, heading = found[1].casefold() == "switch", found[2]
        elif found := _INFO.match(words):
            own, other = (found["own"] or heading).strip(), found["far"].strip()
            near = identity(found["lid"], own, other, found["far_port"])
            node = nodes.setdefault(near, _Node(near, own))
            node.description = own
            if is_switch if found["own"] is None else int(found["port"]) > 2 or node.ports:
                node.ports = max(node.ports, int(found["port"]))
            if found["far_lid"] and "down" not in found["state"].casefold():
                far = identity(found["far_lid"], other, own, found["port"])
                nodes.setdefault(far, _Node(far, other, -(_is_switch(other) or int(found["far_port"]) > 2)))
                rate = re.search(r"(\d\d?)X\s+(\d{1,3}(?:\.\d+)?)", found["state"], re.I)
                lane = rate and (_LANE_GBPS.get(float(rate[2])) or _LANE_GBPS.get(int(float(rate[2]))))
                gbps = int(int(rate[1]) * lane) if rate and lane else None
                links.append((node.id, int(found["port"]), far, int(found["far_port"]), gbps, line))
        elif "==(" in words:
            problems.append(
                Problem(at_line(path, line), "this link cannot be read", "save the output of iblinkinfo whole")
            )
    return _wiring(Wiring(str(path), "iblinkinfo"), nodes, links, problems)


def _wiring(
    wiring: Wiring,
    nodes: dict[str, _Node],
    links: list[tuple[str, int, str, int, int | None, int]],
    problems: list[Problem],
) -> Wiring:
    """A switch whose own ports are not listed has a negative count of them."""
    wiring.live, inside = Protocol.INFINIBAND, set()
    alike = Counter(_name(node) if node.ports else node.description for node in nodes.values())

    def endpoint(node: _Node, port: int) -> Endpoint:
        name = _name(node)
        if nameless := bool(_NAMELESS.match(name)) or alike[name if node.ports else node.description] > 1:
            name = node.id.replace(" ", "-")
        if node.ports:
            model = re.search(r":M?([A-Z]{1,2}\d{3})\d", node.description)
            role = role_in(name) or Role.LEAF
            return Endpoint(
                name, str(port), None, None, model and f"{model[1]}0", role, max(1, node.ports), nameless, (node.id,)
            )
        host, _, adapter = name.partition(" ")
        adapter = adapter.strip() + f"/{port}" * (port > 1) if adapter else str(port)
        return Endpoint(host, adapter, role=Role.SERVER, nameless=nameless, hints=(node.id,))

    for near, here, far, there, gbps, line in links:
        where = at_line(wiring.file, line)
        if any("aggregation node" in nodes[each].description.casefold() for each in (near, far)):
            if (pair := frozenset((near, far))) not in inside:
                wiring.skipped.append(Skipped(where, "it leads to an aggregation node, inside its switch"))
            inside.add(pair)
        else:
            add(
                wiring,
                Edge(endpoint(nodes[near], here), endpoint(nodes[far], there), where, gbps, Protocol.INFINIBAND),
                problems,
            )
    linked = {node for link in links for node in (link[0], link[2])}
    wiring.unlinked = [endpoint(node, 1).device for node in nodes.values() if node.id not in linked]
    wiring.reporters = [endpoint(node, 1) for node in nodes.values() if node.ports > 0]
    stop_on(problems)
    return wiring


def _is_switch(description: str) -> bool:
    return description.startswith(("MF0;", "Quantum", "SwitchIB"))


def _name(node: _Node) -> str:
    """A managed switch calls itself `MF0;name:model/U1`."""
    found = re.match(r"MF\d;([^:]*):", node.description)
    return found[1] if found else node.description.strip()

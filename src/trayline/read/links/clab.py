"""containerlab topologies."""

from pathlib import Path
from typing import Any

from trayline.model.errors import InputError, Problem, stop_on
from trayline.model.wiring import Edge, Endpoint, Skipped, Wiring
from trayline.read.endpoints import add
from trayline.read.yaml import parse, plain

_NOT_NODES = ("host", "mgmt-net", "macvlan", "vxlan", "vxlan-stitch", "dummy")


def read(text: str, path: Path) -> Wiring:
    document, wiring, problems = parse(text, path), Wiring(str(path), "containerlab"), list[Problem]()
    links = _get(_get(document.data, "topology"), "links") or []
    if not isinstance(links, list):
        raise InputError(Problem(document.where("topology", "links"), "expected a list", "write `- endpoints: [...]`"))
    for index, link in enumerate(links):
        where, ends = document.where("topology", "links", index), _get(link, "endpoints")
        endpoints = [_endpoint(end) for end in ends] if isinstance(ends, list) else []
        if _get(link, "type") in _NOT_NODES or any(endpoint.device in _NOT_NODES for endpoint in endpoints):
            wiring.skipped.append(Skipped(where, "it ends in the lab's host, and is not a cable"))
        elif len(endpoints) != 2:
            problems.append(Problem(where, "a link needs two endpoints", 'write endpoints: ["a:port", "b:port"]'))
        else:
            add(wiring, Edge(endpoints[0], endpoints[1], where), problems)
    stop_on([*document.problems, *problems])
    return wiring


def _get(mapping: Any, key: str) -> Any:
    return (
        next((value for name, value in mapping.items() if plain(name) == key), None)
        if isinstance(mapping, dict)
        else None
    )


def _endpoint(end: Any) -> Endpoint:
    parts = end.partition(":")[::2] if isinstance(end, str) else (_get(end, "node"), _get(end, "interface"))
    device, port = (part.strip() if isinstance(part, str) else "" for part in parts)
    return Endpoint(device, port)

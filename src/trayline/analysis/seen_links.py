"""Which of a plan's ports a dump is speaking of."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from trayline.measure.port_names import Ports
from trayline.model.design import Role
from trayline.model.plan import Link, Plan
from trayline.model.wiring import Edge, Endpoint, Wiring


class SeenPort(NamedTuple):
    """A port of a device. `key` is empty if the device has none of that name."""

    device: str | None
    key: tuple[str, int] | tuple[()]
    """Its cage, and its first lane in eighths."""
    port: str
    written: str


class SeenLink(NamedTuple):
    a: SeenPort
    b: SeenPort
    edge: Edge


def lane_key(cage: str, share: int, shares: int) -> tuple[str, int]:
    return cage, (share - 1) * 8 // shares


class PortFinder:
    def __init__(self, plan: Plan, names: Mapping[str, str]) -> None:
        self._plan = plan
        self._exact = {each.name.casefold(): each.name for each in plan.devices if each.role is not Role.PANEL}
        self._exact |= {seen.casefold(): name for seen, name in names.items()}
        short: dict[str, list[str]] = defaultdict(list)
        for folded, name in self._exact.items():
            short[folded.partition(".")[0]].append(name)
        self._short = {stem: own[0] for stem, own in short.items() if len(set(own)) == 1}
        self.link_at: dict[tuple[str | None, object], Link] = {
            (end.device, lane_key(end.cage, end.share, end.shares)): link
            for link in plan.links
            for end in (link.a, link.b)
        }
        self._planned = {
            (end.device, end.cage, end.share, end.shares) for link in plan.links for end in (link.a, link.b)
        }

    def device(self, endpoint: Endpoint) -> str | None:
        """By its name in any case, with or without a domain; or else by the one name among its other words."""
        for text in (endpoint.device, *endpoint.hints[:1]):
            if found := self._exact.get(text.casefold()):
                return found
        if not endpoint.nameless and (found := self._short.get(endpoint.device.casefold().partition(".")[0])):
            return found
        words = [word.strip(".") for hint in endpoint.hints for word in re.findall(r"[\w.-]+", hint.casefold())]
        named = {name for word in words if (name := self._exact.get(word) or self._short.get(word.partition(".")[0]))}
        return named.pop() if len(named) == 1 and endpoint.nameless else None

    def seen_links(self, wiring: Wiring) -> Iterator[SeenLink]:
        found = [[(endpoint, self.device(endpoint)) for endpoint in edge[:2]] for edge in wiring.edges]
        written: dict[str, set[str]] = defaultdict(set)
        for endpoint, device in (each for pair in found for each in pair):
            written[device or ""].add(endpoint.port)
        models = self._plan.catalog.models
        ports = {name: Ports(models[self._plan.device[name].model], own) for name, own in written.items() if name}
        for edge, pair in zip(wiring.edges, found, strict=True):
            a, b = (self._seen_port(endpoint, device, ports.get(device or "")) for endpoint, device in pair)
            yield SeenLink(a, b, edge)

    def _seen_port(self, endpoint: Endpoint, device: str | None, ports: Ports | None) -> SeenPort:
        written = f"{endpoint.device}:{endpoint.port}"
        if ports is None:
            return SeenPort(None, (), endpoint.port, written)
        others = (
            endpoint._replace(port=word)
            for hint in endpoint.hints[:1]
            if not endpoint.numbered
            for word in reversed(re.findall(r"[\w/-]+", hint))
        )
        found = next(filter(None, (ports.find(each, None) for each in (endpoint, *others))), [])
        port = min(
            found, key=lambda each: (device, each.cage, each.share, each.shares) not in self._planned, default=None
        )
        return (
            SeenPort(device, lane_key(port.cage, port.share, port.shares), port.name, written)
            if port
            else SeenPort(device, (), endpoint.port, written)
        )

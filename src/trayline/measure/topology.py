"""A fabric as an engineer draws it: switches in tiers, and hosts under the group of leaves that they hang from."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import networkx as nx

from trayline.model.catalog import MANAGEMENT
from trayline.model.design import Role
from trayline.model.intent import Terminal
from trayline.model.plan import Link, Placed, Plan
from trayline.words import natural

SWITCHES = (Role.CORE, Role.SPINE, Role.LEAF)
_MOST_MODELS = 3


@dataclass(frozen=True)
class Group:
    """Leaves that share their hosts, such as a scalable unit or a pair."""

    pod: int
    leaves: list[Placed]
    hosts: list[list[Placed]]
    """By model, or by the other fabric whose switches they are."""


class Topology:
    def __init__(self, plan: Plan, fabric: str) -> None:
        self.plan, self._fabric = plan, fabric
        self._is_generated = any(size.fabric == fabric for size in plan.fabrics)
        self.graph: nx.Graph[str] = nx.Graph()
        self.planes = defaultdict[str, set[int]](set)
        self.other_fabrics = defaultdict[str, set[str]](set)
        """By device, those that it also has links in."""
        self._host_ports = defaultdict[str, set[tuple[str, str]]](set)
        self.above = defaultdict[str, dict[str, Placed]](dict)
        """By fabric, the other fabrics' switches that this one's uplinks go to."""
        for link in plan.links:
            for end, far in ((link.a, link.b), (link.b, link.a)):
                if link.fabric == fabric:
                    self._add(link, end, far)
                else:
                    self.other_fabrics[end.device].add(link.fabric)
        devices = sorted(map(plan.device.__getitem__, self.graph), key=lambda device: natural(device.name))
        self.tiers = {role: [e for e in devices if self._is_own(e) and self._tier(e) is role] for role in SWITCHES}
        self.pods = self._pods()
        """The number of each spine's and leaf's pod. It is empty unless cores join several."""
        uplinked = {name for own in self.above.values() for name in own}
        self.groups = self._groups([e for e in devices if not self._is_own(e) and e.name not in uplinked])

    def rails(self, group: Group) -> dict[str, int]:
        """The rail of each leaf, if the leaves take different ports of the same servers."""
        model = group.hosts[0][0].model if group.hosts else ""
        ports = {e.name: frozenset(port for of, port in self._host_ports[e.name] if of == model) for e in group.leaves}
        order = [port.name for port in self.plan.catalog.models[model].ports] if model else []
        kinds = set(filter(None, ports.values()))
        if (
            not self._is_generated
            or any(device.side for device in group.leaves)
            or sum(map(len, kinds)) > len(frozenset().union(*kinds))
        ):
            return {}
        rails: dict[str, int] = {}
        for plane in {frozenset(self.planes[name]) for name in ports}:
            own = {name: each for name, each in ports.items() if each and self.planes[name] == plane}
            ordered = sorted(set(own.values()), key=lambda each: [port not in each for port in order])
            rails |= {name: ordered.index(each) + 1 for name, each in own.items() if ordered[1:]}
        return rails

    def _tier(self, switch: Placed) -> Role:
        """Its role; but a link list's leaf is drawn as a spine if it joins more servers' switches than servers."""
        below = sum(bool(self._host_ports.get(far)) for far in self.graph[switch.name])
        servers = sum(self.plan.device[far].role is Role.SERVER for far in self.graph[switch.name])
        is_above = switch.role is Role.LEAF and not self._is_generated and below > max(1, servers)
        return Role.SPINE if is_above else switch.role

    def _is_own(self, device: Placed) -> bool:
        """Whether it is one of this fabric's switches."""
        return device.role in SWITCHES and (not self._fabric or device.fabric in ("", self._fabric))

    def _add(self, link: Link, end: Terminal, far: Terminal) -> None:
        device = self.plan.device[end.device]
        self.graph.add_edge(end.device, far.device)
        self.planes[end.device].add(link.plane)
        if device.role is Role.SERVER:
            self._host_ports[far.device].add((device.model, end.port))
        elif device.role in SWITCHES and not self._is_own(device):
            ports = self.plan.catalog.models[device.model].ports
            if not any(port.name == end.port and port.group == MANAGEMENT for port in ports):
                self.above[device.fabric][device.name] = device

    def _pods(self) -> dict[str, int]:
        cores = {device.name for device in self.tiers[Role.CORE]}
        below = self.graph.subgraph(e for e in self.graph if e not in cores and not self._is_attached(e))
        parts = sorted(nx.connected_components(below), key=lambda part: min(map(natural, part)))
        return {name: nth for nth, part in enumerate(parts, 1) for name in part} if cores and parts[1:] else {}

    def _is_attached(self, name: str) -> bool:
        device = self.plan.device[name]
        return device.role is not Role.SERVER and not self._is_own(device)

    def _groups(self, hosts: list[Placed]) -> list[Group]:
        leaves, names = {device.name for device in self.tiers[Role.LEAF]}, {device.name for device in hosts}
        joined: nx.Graph[str] = nx.Graph()
        joined.add_nodes_from([*leaves, *names])
        joined.add_edges_from((leaf, far) for leaf in leaves for far in self.graph[leaf] if far in names)
        parts = [part for part in nx.connected_components(joined) if part & leaves]
        parts.sort(key=lambda part: min((self.pods.get(name, 0), natural(name)) for name in part & leaves))
        parts += filter(None, [names.difference(*parts)])
        return [self._group(sorted(part, key=natural), leaves) for part in parts]

    def _group(self, names: list[str], leaves: set[str]) -> Group:
        devices = [self.plan.device[name] for name in names]
        kinds = {e: e.fabric if e.role in SWITCHES else e.model for e in devices if e.name not in leaves}
        most = [kind for kind, _ in Counter(kinds.values()).most_common(_MOST_MODELS)]
        hosts = [[device for device in kinds if kinds[device] == kind] for kind in most]
        hosts += filter(None, [[device for device in kinds if kinds[device] not in most]])
        own = sorted((each for each in devices if each.name in leaves), key=lambda each: min(self.planes[each.name]))
        return Group(self.pods.get(own[0].name, 0) if own else 0, own, hosts)

"""What is left of a fabric when some of its links are lost. Servers forward nothing: only switches join its parts."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from trayline.model.design import Role
from trayline.model.plan import Plan

Flags = NDArray[np.bool_]
_RANK = {Role.SERVER: 0, Role.LEAF: 2, Role.SPINE: 3, Role.CORE: 4}


class FabricGraph:
    """The cabled links of one fabric, as arrays."""

    def __init__(self, plan: Plan, fabric: str) -> None:
        links = [link for link in plan.links if link.fabric == fabric and link.cables]
        self._nth = {link.id: nth for nth, link in enumerate(links)}
        self._devices = [
            plan.device[name] for name in dict.fromkeys(e.device for link in links for e in (link.a, link.b))
        ]
        index = {device.name: nth for nth, device in enumerate(self._devices)}
        rank = np.array([_RANK.get(device.role, 1) for device in self._devices], dtype=np.intp)
        ends = np.array([(index[link.a.device], index[link.b.device]) for link in links], dtype=np.intp).reshape(-1, 2)
        swapped = rank[ends[:, 0]] > rank[ends[:, 1]]
        self._lower, self._upper = np.where(swapped[:, None], ends[:, ::-1], ends).T
        self._to_a_server = (rank[self._lower] == 0) & (rank[self._upper] > 0)
        self._between_switches = rank[self._lower] > 0
        uplink = (rank[self._lower] == _RANK[Role.LEAF]) & (rank[self._upper] > _RANK[Role.LEAF])
        self._uplink_gbps = np.array([link.speed_gbps for link in links]) * uplink
        self._all_uplinks = np.bincount(self._lower, self._uplink_gbps, len(rank))
        self._served = self._in_largest_part(np.ones(len(links), dtype=bool))

    def own(self, links: Collection[str]) -> list[int]:
        """The indices of those of some links that are this fabric's."""
        return [self._nth[name] for name in links if name in self._nth]

    def cut(self, lost: list[int], lost_racks: Collection[str]) -> tuple[str, ...]:
        """The servers that were in its largest part, and are then outside it. Those of a lost rack are not counted."""
        alive = np.ones(len(self._nth), dtype=bool)
        alive[lost] = False
        outside = np.flatnonzero(self._served & ~self._in_largest_part(alive)).tolist()
        return tuple(self._devices[nth].name for nth in outside if self._devices[nth].rack not in lost_racks)

    def uplinks_left(self, lost: list[int]) -> dict[str, float]:
        """For each leaf that loses any, the share of its uplinks' bandwidth that remains."""
        gone = np.bincount(self._lower[lost], self._uplink_gbps[lost], len(self._devices))
        leaves = np.flatnonzero(gone).tolist()
        return {self._devices[nth].name: round(float(1 - gone[nth] / self._all_uplinks[nth]), 4) for nth in leaves}

    def _in_largest_part(self, alive: Flags) -> Flags:
        """By device: whether it is a server with a link to the part that has the most servers."""
        size, joining, serving = len(self._devices), alive & self._between_switches, alive & self._to_a_server
        inside = np.zeros(size, dtype=bool)
        if serving.any():
            joins = np.ones(joining.sum()), (self._lower[joining], self._upper[joining])
            part = connected_components(coo_matrix(joins, shape=(size, size)), directed=False)[1].astype(np.intp)
            parts, servers = np.divmod(np.unique(part[self._upper[serving]] * size + self._lower[serving]), size)
            inside[servers[parts == np.bincount(parts).argmax()]] = True
        return inside

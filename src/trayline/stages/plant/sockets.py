"""Which optical socket of a group's modules must be joined to which."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from trayline.model.cables import Plug
from trayline.model.catalog import Module
from trayline.stages.plant.groups import Shape

Socket = tuple[int, int]
"""The index of a cage in its shape, and a socket of its module."""


@dataclass(frozen=True)
class CordNeeded:
    """The cord that could join sockets directly."""

    head: Plug
    leg: Plug
    legs: int
    pairs: int
    """Fibre pairs in each leg."""
    multimode: bool


@dataclass(frozen=True)
class Join:
    """What one cable joins: a socket, and for each link in it the far socket and the leg that leads there."""

    head: Socket
    tails: tuple[tuple[int, int, Socket], ...]
    """Each as the link's index, the leg and the socket."""

    @cached_property
    def links(self) -> list[int]:
        return [link for link, _, _ in self.tails]

    @cached_property
    def cages(self) -> list[int]:
        return [self.head[0], *(socket[0] for _, _, socket in self.tails)]


def joins(shape: Shape, modules: Sequence[Module]) -> tuple[CordNeeded, tuple[Join, ...]] | str:
    """With one module to each cage: the joins and the one sort of cord that they all take, or why there is none."""
    tails: dict[Socket, list[tuple[int, int, Socket]]] = {}
    needs, met = set(), dict[Socket, Socket]()
    for index, link in enumerate(shape.links):
        lits = [modules[cage].lit(share, shares, link.request.gbps) for cage, share, shares in (link.a, link.b)]
        if len(lits[0]) != len(lits[1]):
            return "the two modules spread the link over different numbers of sockets"
        for pair in zip(*lits, strict=True):
            ends = []
            for (cage, _, shares), lit in zip((link.a, link.b), pair, strict=True):
                optic = modules[cage].optic
                ways = optic.lanes // lit.lanes if shares > 1 else 1
                ends.append((ways, (lit.first - 1) // lit.lanes + 1, (cage, lit.socket), optic))
            (ways, leg, head, near), (far_ways, far_leg, tail, far) = sorted(ends, key=lambda end: -end[0])
            if far_ways > 1:  # one cord carries all that is in the two sockets, lane for lane
                faithful = met.setdefault(head, tail) == tail and met.setdefault(tail, head) == head
                if (ways, leg) != (far_ways, far_leg) or not faithful:
                    return "links that share an optical socket at both ends must go to the same one, lane for lane"
                head, tail, ways, leg = min(head, tail), max(head, tail), 1, 1
            plugs = (Plug(optic.connector, optic.polish, pinned=False) for optic in (near, far))
            needs.add(CordNeeded(next(plugs), next(plugs), ways, near.pairs // ways, near.multimode))
            tails.setdefault(head, []).append((index, leg, tail))
    if len(needs) > 1:
        return "the links that share these cages would need different sorts of cord"
    return needs.pop(), tuple(Join(head, tuple(sorted(each, key=lambda t: t[1]))) for head, each in tails.items())

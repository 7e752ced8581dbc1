"""Trying a design in an invented hall: whether it fits, and what the trays must hold."""

import math
import random
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trayline.measure.racks.constraints import Limit
from trayline.measure.racks.overfull import overfull_racks
from trayline.model.design import Design, Strategy
from trayline.model.floorplan import CORD_MM, Cargo, Face
from trayline.model.netlist import Netlist
from trayline.pipeline import plan
from trayline.pipeline.job import Starting
from trayline.stages.place import Allowance, Floor
from trayline.stages.place.fixed import FixedStrategies
from trayline.stages.place.needs import needs
from trayline.stages.place.schemes import Gap, Scheme
from trayline.stages.route import Network

_MOST_PLANNED, _SAMPLE = 50_000, 2000
"""A design with more links is only placed, and so many of them are routed."""
_CORD_M2 = 1.2 * math.pi / 4 * (CORD_MM / 1000) ** 2
"""With the slack that lies in the trays."""


class Trial(NamedTuple):
    fits: bool
    """No rack is short of units, or of room for its cables."""
    held: dict[str, float]
    """By tray: the cross-section of its cables at its fullest point."""


def try_design(design: Design, netlist: Netlist, starting: Starting) -> Trial:
    """Try a design in its hall. Raises InputError if the hall has too few racks."""
    if len(netlist.nets) > _MOST_PLANNED:
        return _sampled(design, netlist, starting)
    made = plan(design, starting)
    fits = not any(overfull.limit in (Limit.SPACE, Limit.CABLE_SPACE) for overfull in overfull_racks(made))
    return Trial(fits, {tray.name: tray.fill * tray.section for tray in made.trays})


def _sampled(design: Design, netlist: Netlist, starting: Starting) -> Trial:
    """A trial that routes only a sample of the links, each as one cord."""
    starting("place")
    racks, network = design.floorplan.racks, Network(design.floorplan)
    centres = np.array([(rack.x, rack.y) for rack in racks]).T
    floor = Floor(racks, partial(_along_the_grid, centres), [False] * len(racks), barred=False)
    strategies = FixedStrategies(netlist, floor, needs(netlist, design.catalog))
    layout = strategies.layout(Scheme(Strategy.MIDDLE_OF_ROW, Gap.MIDDLE, hub=True), Allowance())
    rack_of = {device.name: racks[at] for device, at in zip(netlist.devices, layout.rack.tolist(), strict=True)}
    starting("route")
    on_edge, draw = Counter[int](), random.Random(0).random  # the one method whose stream no version may change
    for net in (netlist.nets[int(draw() * len(netlist.nets))] for _ in range(_SAMPLE)):
        a, b = rack_of[net.a.device], rack_of[net.b.device]
        if not network.bays.between(a, b) and (route := network.shortest(a, Face.REAR, b, Face.REAR, Cargo.FIBER)):
            on_edge.update(network.graph.edges_of(route).tolist())
    held = {}
    for edge, links in reversed(on_edge.most_common()):
        if tray := network.graph.tray_under[edge]:
            held[tray.name] = links / _SAMPLE * len(netlist.nets) * _CORD_M2
    return Trial(True, held)


def _along_the_grid(centres: NDArray[np.float64], nth: int, _: Cargo) -> NDArray[np.float64]:
    return np.vstack([abs(centres - centres[:, [nth]]).sum(axis=0), np.zeros_like(centres)])

"""The hall's trays, as fibre and as copper may use them."""

from trayline.model.floorplan import Bays, Cargo, Face, Floorplan, Rack
from trayline.model.plan import Route
from trayline.route.graph import TrayGraph

_CUT_OFF_M = 10_000.0


class Network:
    def __init__(self, floorplan: Floorplan) -> None:
        self.bays = Bays(floorplan.racks)
        self._racks = {rack.name: rack for rack in floorplan.racks}
        self._order = {name: index for index, name in enumerate(self._racks)}
        open_to = {cargo: tuple(tray for tray in floorplan.trays if cargo in tray.carries) for cargo in Cargo}
        graphs = {trays: TrayGraph(trays, floorplan.racks) for trays in dict.fromkeys(open_to.values())}
        self._graphs = {cargo: graphs[trays] for cargo, trays in open_to.items()}

    def shortest(self, a: Rack, a_face: Face, b: Rack, b_face: Face, cargo: Cargo) -> Route | None:
        """Always from the earlier rack to the later, so that both directions share one route."""
        if self._order[a.name] > self._order[b.name]:
            a, a_face, b, b_face = b, b_face, a, a_face
        return self._graphs[cargo].shortest(a, a_face, b, b_face)

    def distance(self, first: str, second: str) -> float:
        """Roughly how long a fibre between the rears of two racks is; very long if there is no way."""
        a, b = self._racks[first], self._racks[second]
        apart = abs(a.x - b.x) + abs(a.y - b.y)
        if self.bays.between(a, b):
            return apart + a.height / 2
        return self._graphs[Cargo.FIBER].length(a, Face.REAR, b, Face.REAR) or _CUT_OFF_M + apart

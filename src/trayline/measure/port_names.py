"""Ports as other tools name them."""

import math
import re
from collections.abc import Collection

from trayline.model.catalog import MANAGEMENT, Model, Port
from trayline.model.wiring import Endpoint
from trayline.words import port_key

_LINEAR = re.compile(
    r"(ethernet|eth|[a-z]+gig[a-z]*|port|etp|swp|p|(?:et|xe|ge)-0/0/)?(\d{1,4})(?:[-/:.](\d{1,3}))?(?:[-/:](\d{1,2})|([a-h]))?"
)
_MOST_HOST_CAGES = 16


class Ports:
    """One device's ports, for the names that one file gives them. Those tell which way the file counts."""

    def __init__(self, model: Model, written: Collection[str]) -> None:
        self._model, self._named = model, model.spellings
        found = [each for typed in written if (each := _LINEAR.fullmatch(port_key(typed)))]
        plain = [int(each[2]) for each in found if each[1] == "ethernet" and not each[3]]
        self._by_lanes = 0 in plain or (len(plain) > 1 and math.gcd(*plain) >= 4)
        pairs = {(int(each[2]), int(each[3])) for each in found if each[3]}
        arista = all(re.match(r"et\d|ethernet\d", typed.casefold()) for typed in written) and len(pairs) <= 4
        lanes_only = arista and all(second in (1, 3, 5, 7) for _, second in pairs)
        self._by_slot = all(first == 1 for first, _ in pairs) and not lanes_only
        data = {port.cage for port in model.ports if port.group != MANAGEMENT}
        self._cages = [cage for cage in model.cages if cage.name in data]

    def find(self, endpoint: Endpoint, gbps: int | None) -> list[Port]:
        """Those that it may be: one for each way of splitting its cage, or none."""
        key = port_key(endpoint.port)
        if endpoint.numbered:
            return self._numbered(int(key), endpoint.numbered)
        if key not in self._named and (adapter := re.fullmatch(r"hca-(\d+)", key)):
            key = f"mlx5_{int(adapter[1]) - 1}"
        found = self._named.get(key) or self._linear(key)
        return [port for port in found if port.gbps == gbps] or found

    def _at(self, cage: int, lane: int | None, share: int | None = None) -> list[Port]:
        if not 0 <= cage < len(self._cages):
            return []
        lanes, ports = (
            self._cages[cage].form.lanes,
            [each for each in self._model.ports if each.cage == self._cages[cage].name],
        )
        if lane is not None:
            return [each for each in ports if (each.share - 1) * lanes == lane * each.shares]
        return [each for each in ports if (each.shares > 1 and each.share == share) or (not share and each.shares == 1)]

    def _linear(self, key: str) -> list[Port]:
        if not (found := _LINEAR.fullmatch(key)) or not self._cages or not found[1]:
            return []
        word, first, second, third, letter = found[1], int(found[2]), found[3], found[4], found[5]
        if word == "eth" and len(self._cages) <= _MOST_HOST_CAGES:  # on a host, Linux numbers them as it finds them
            return []
        if word.endswith("-0/0/"):  # Junos counts cages and shares from 0
            return self._at(first, None, int(second) + 1 if second else None)
        if second is None and word == "ethernet" and self._by_lanes:  # SONiC
            return self._at(*divmod(first, max(cage.form.lanes for cage in self._cages)))
        if second is None:
            return self._at(first - 1, None, ord(letter) - 96 if letter else None)
        if self._by_slot:
            return self._at(int(second) - 1, None, int(third) if third else None)
        return self._at(first - 1, int(second) - 1)  # Arista: the cage, and the first lane

    def _numbered(self, number: int, of: int) -> list[Port]:
        """InfiniBand numbers every port in turn, so a QM9700's port 7 is the first half of cage 4."""
        least = min((port.shares for port in self._model.ports if port.group != MANAGEMENT), default=1)
        shares = max(least, of // max(1, len(self._cages)))
        cage, share = divmod(number - 1, shares)
        name = self._cages[cage].name if 0 <= cage < len(self._cages) else None
        ports = [
            port for port in self._model.ports if port.cage == name and share * port.shares == (port.share - 1) * shares
        ]
        return (
            sorted(ports, key=lambda port: -port.shares) if shares > least else [e for e in ports if e.shares == shares]
        )

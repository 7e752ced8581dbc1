"""Which column of a point-to-point sheet holds what."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from trayline.read.tables import squashed

SIDES = {
    "a": ("a", "from", "source", "src", "start", "local", "near", "1"),
    "b": ("b", "z", "to", "destination", "dest", "dst", "end", "remote", "peer", "far", "target", "neighbor", "2"),
}
_FIELDS = {
    "device": ("device", "devicename", "node", "nodename", "host", "hostname", "switch", "switchname", "system", ""),
    "name": ("name",),
    "port": ("port", "portname", "interface", "intf", "if", "iface", "hcaport", "termination"),
    "slot": ("slot", "card"),
    "rack": ("rack", "cabinet", "rackname"),
    "u": ("u", "ru", "unit", "rackunit", "location", "position", "elevation", "loc"),
    "model": ("model", "devicetype", "nodemodel", "hwsku", "platform"),
    "type": ("type", "role", "nodetype"),
}
_SHARED = {
    "speed": ("speed", "speedgbps", "bandwidth", "rate", "linkspeed", "speedmbps"),
    "protocol": ("protocol",),
    "media": ("media", "medium", "cabletype", "type"),
    "fabric": ("fabric", "network"),
}
COLUMNS = (*(f"{side}_{field}" for side in SIDES for field in _FIELDS if field != "name"), *_SHARED)


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> tuple[str, str] | None:
    """A heading's side, which may be empty, and its field."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", re.sub(r"[(\[].*?[)\]]", "", heading[:80]))
    words = [word for word in re.findall(r"[^\W_]+", spaced.casefold()) if word != "side"]
    if len(words) > 1 and words[1] == "end" and words[0] in "abz":
        del words[1]
    readings = [(side, words[1:]) for side, signs in SIDES.items() if words and words[0] in signs]
    readings += [(side, words[:-1]) for side, signs in SIDES.items() if words[1:] and words[-1] in signs]
    for side, rest in (*readings, ("", words)):
        for field, names in _FIELDS.items():
            if "".join(rest) in names and (rest or (side and not words[0].isdigit())):
                return side, field
    return None


def recognise(own: Mapping[str, str], headings: Sequence[str]) -> dict[str, int]:
    """A heading that names no side is the a end's the first time, and the b end's the second."""
    plain = [squashed(each) for each in headings]
    found = {key: plain.index(squashed(each)) for key, each in own.items() if squashed(each) in plain}
    meanings = [
        (at, *meaning) for at, each in enumerate(headings) if at not in found.values() and (meaning := _meaning(each))
    ]
    for at, side, field in meanings:
        if side:
            found.setdefault(f"{side}_{field}", at)
    for field in _FIELDS:
        bare = [at for at, side, each in meanings if not side and each == field]
        if len(bare) > 1:
            found = {f"a_{field}": bare[0], f"b_{field}": bare[-1]} | found
        elif bare and field != "type":
            other = f"b_{field}" in found or ("a_" + field not in found and bare[0] < found.get("b_device", 1 << 30))
            found.setdefault(f"{'a' if other else 'b'}_{field}", bare[0])
    for side in SIDES:  # NetBox's name is a port's
        if (at_name := found.pop(f"{side}_name", None)) is not None:
            found.setdefault(f"{side}_port" if f"{side}_device" in found else f"{side}_device", at_name)
    for key, names in _SHARED.items():
        free = [at for name in names for at, each in enumerate(plain) if each == name and at not in found.values()]
        found = {key: free[0]} | found if free else found
    ports = sum(f"{side}_port" in found for side in SIDES)
    joined = not ports and all(len(plain[found.get(f"{side}_device", 0)]) < 12 for side in SIDES if plain)
    return found if {"a_device", "b_device"} <= found.keys() and (ports == 2 or joined) else {}

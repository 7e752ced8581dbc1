"""exports/netbox-NN-*.csv: bulk-import files for NetBox 4.6.6 to 4.6.8, numbered in the order of import.

There a cable has one termination a side. So a splitter, a twin-port cable or a trunk is several rows with one label.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from trayline.measure.optics.channels import Broken, Hop, Patching
from trayline.model.cables import Assembly, Fiber
from trayline.model.catalog import Plate
from trayline.model.design import Role
from trayline.model.intent import Terminal
from trayline.model.parts import Form
from trayline.model.plan import Cable, End, Link, Plan
from trayline.model.standards import Connector, Kind, Protocol
from trayline.write.schedule import Job
from trayline.write.tables.csv_files import Cell, Rows, csv_bytes

_INFINIBAND = {10: "sdr", 20: "ddr", 40: "qdr", 56: "fdr", 100: "edr", 200: "hdr", 400: "ndr", 800: "xdr"}
_CAGES = {
    ("RJ45", 1): "1000base-t",
    ("RJ45", 10): "10gbase-t",
    ("SFP+", 10): "10gbase-x-sfpp",
    ("SFP28", 25): "25gbase-x-sfp28",
    ("SFP56", 50): "50gbase-x-sfp56",
    ("QSFP+", 40): "40gbase-x-qsfpp",
    ("QSFP28", 100): "100gbase-x-qsfp28",
    ("QSFP56", 200): "200gbase-x-qsfp56",
    ("QSFP112", 400): "400gbase-x-qsfp112",
    ("QSFP-DD", 400): "400gbase-x-qsfpdd",
    ("QSFP-DD", 800): "800gbase-x-qsfpdd",
    ("OSFP", 400): "400gbase-x-osfp",
    ("OSFP", 800): "800gbase-x-osfp",
    ("OSFP", 1600): "1.6tbase-x-osfp1600",
}
_CABLES = {Kind.DAC: "dac-passive", Kind.ACC: "dac-active", Kind.AEC: "dac-active", Kind.AOC: "aoc", Kind.CAT6: "cat6"}
_Termination = tuple[str, str, str]


def files(job: Job) -> dict[str, bytes]:
    plan, site = job.plan, job.plan.name
    models = {device.model: plan.catalog.models[device.model] for device in plan.devices}
    names = Counter((model.manufacturer, model.mpn) for model in models.values())
    kind = {name: each.mpn if names[each.manufacturer, each.mpn] == 1 else name for name, each in models.items()}
    makers, roles = (
        dict.fromkeys(each) for each in ([m.manufacturer for m in models.values()], [d.role for d in plan.devices])
    )
    ports = [
        (panel, name, "mpo" if plate.connector is not Connector.LC else "lc") for panel, name, plate in _fronts(plan)
    ]
    tables: dict[str, list[tuple[Cell, ...]]] = {
        "sites": [("name", "slug", "status", "description"), (site, _slug(site), "planned", "; ".join(job.stamps))],
        "manufacturers": [("name", "slug"), *((each, _slug(each)) for each in makers)],
        "device-roles": [("name", "slug", "color"), *((each, each, "607d8b") for each in roles)],
        "racks": [
            ("site", "name", "status", "width", "u_height", "outer_width", "outer_depth", "outer_unit"),
            *(
                (site, e.name, "planned", 19, e.height_u, round(e.width * 1000), round(e.depth * 1000), "mm")
                for e in plan.racks
                if e.use != "blocked"
            ),
        ],
        "device-types": [
            ("manufacturer", "model", "slug", "u_height"),
            *((each.manufacturer, kind[name], _slug(name), each.height_u) for name, each in models.items()),
        ],
        "devices": [
            ("name", "role", "manufacturer", "device_type", "status", "site", "rack", "position", "face"),
            *(
                (e.name, e.role, models[e.model].manufacturer, kind[e.model], "planned", site, e.rack, e.u, "front")
                for e in plan.devices
            ),
        ],
        "interfaces": [
            ("device", "name", "type", "speed"),
            *{
                (e.device, e.port): (e.device, e.port, _interface(plan, link, e), link.speed_gbps * 1_000_000)
                for link in plan.links
                for e in (link.a, link.b)
            }.values(),
        ],
        "rear-ports": [("device", "name", "type", "positions"), *((panel, name, "mpo", 1) for panel, name, _ in ports)],
        "front-ports": [
            ("device", "name", "type", "rear_port", "rear_port_position"),
            *((*each, each[1], 1) for each in ports),
        ],
        "cables": list(map(tuple, _cables(plan))),
    }
    return {
        f"exports/netbox-{nth:02}-{name}.csv": csv_bytes(rows)
        for nth, (name, rows) in enumerate(tables.items(), 1)
        if rows[1:]
    }


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.casefold()).strip("-")[:100] or name.encode().hex()[:100]


def _fronts(plan: Plan) -> Iterator[tuple[str, str, Plate]]:
    for slotted in plan.plates:
        plate, panel = plan.catalog.plates[slotted.part], plan.catalog.models[plan.device[slotted.device].model]
        yield from ((slotted.device, cage.name, plate) for cage in panel.slot(slotted.slot)[: plate.ports])


def _interface(plan: Plan, link: Link, end: Terminal) -> str:
    if link.protocol is Protocol.INFINIBAND:
        return f"infiniband-{_INFINIBAND[link.speed_gbps]}" if link.speed_gbps in _INFINIBAND else "other"
    form: Form = plan.catalog.models[plan.device[end.device].model].cage[end.cage].form
    slug = _CAGES.get((form.name, link.speed_gbps)) or _CAGES.get((form.name, form.gbps), "other")
    return slug + "-rhs" * (form.top == "flat" and not slug.startswith("800g"))


def _cables(plan: Plan) -> Rows:
    sides = [f"side_{side}_{column}" for side in "ab" for column in ("device", "type", "name")]
    yield *sides, "type", "status", "label", "length", "length_unit", "description"

    def row(
        a: _Termination, b: _Termination, cable: Cable, length: float | None = None, note: str = ""
    ) -> tuple[Cell, ...]:
        part = plan.catalog.cables[cable.part]
        kind = (
            _CABLES[part.kind]
            if isinstance(part, Assembly)
            else f"{'mmf' if part.grade.multimode else 'smf'}-{part.grade.lower()}"
        )
        return (
            *a,
            *b,
            kind,
            "planned",
            cable.id[:100],
            length or cable.length_m,
            "m",
            (note or part.mpn_at(cable.length_m))[:200],
        )

    def termination(end: End, link: Link) -> _Termination:
        if plan.device[end.device].role is Role.PANEL:
            return end.device, "dcim.frontport", end.port
        own = link.a if (link.a.device, link.a.cage) == (end.device, end.cage) else link.b
        return own.device, "dcim.interface", own.port

    patching = Patching(plan)
    for link in (each for each in plan.links if each.cables):
        cables = [plan.cable[name] for name in link.cables]
        hops: tuple[Hop, ...] = ()
        with suppress(Broken):
            if cables[1:] and len(found := patching.channels(link)) == 1 and len(plan.links_on[cables[0].id]) == 1:
                hops = found[0].hops[::2]
        yield from (row(termination(hop.near, link), termination(hop.far, link), hop.cable) for hop in hops)
        if not hops:  # a port that takes two cords, or shares one, cannot be traced through NetBox's panels
            a, b = ((end.device, "dcim.interface", end.port) for end in (link.a, link.b))
            yield row(a, b, cables[0], link.length_m, f"by {' '.join(link.cables)}" * bool(cables[1:]))
    fronts = {(panel, name): plate for panel, name, plate in _fronts(plan)}
    for trunk in (cable for cable in plan.cables if cable.kind is Kind.TRUNK):
        for near, far in zip(trunk.ends_at("a"), trunk.ends_at("b"), strict=True):
            for first, second in _joined(plan, plan.catalog.fibers[trunk.part], near, far, fronts):
                yield row((near.device, "dcim.rearport", first), (far.device, "dcim.rearport", second), trunk)


def _joined(
    plan: Plan, trunk: Fiber, near: End, far: End, fronts: dict[tuple[str, str], Plate]
) -> Iterator[tuple[str, str]]:
    """The front ports that one leg of a trunk joins."""
    here, there = (plate.cassette if (plate := fronts.get((end.device, end.cage))) else None for end in (near, far))
    if not (here and there):
        yield near.cage, far.cage
        return
    a, b = ([cage.name for cage in plan.catalog.models[plan.device[end.device].model].cages] for end in (near, far))
    for tap, (position, _) in enumerate(here.taps):
        out = trunk.carry(position, near.leg, backwards=False)
        yield from (
            (a[a.index(near.cage) + tap], b[b.index(far.cage) + n]) for n, pair in enumerate(there.taps) if out in pair
        )

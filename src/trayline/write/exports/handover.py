"""exports/topology.dot for Cumulus PTM, and exports/p2p.xlsx for NVIDIA's Cable Validation Tool (1.7.1)."""

from trayline.model.design import Role
from trayline.model.plan import Plan
from trayline.model.standards import Protocol
from trayline.write.backends.xlsx import Workbook
from trayline.write.schedule import Job, title
from trayline.write.tables.csv_files import Rows


def files(job: Job) -> dict[str, bytes]:
    plan, book = job.plan, Workbook(title(job.plan), job.stamps)
    for name, rows in {
        "Links": _links,
        "Nodes": _nodes,
        "DC Floor Layout": _layout,
        "Server Profile": _profiles,
    }.items():
        book.sheet(name, rows(plan))
    edges = [f"  {_id(e.a.device)}:{_id(e.a.port)} -- {_id(e.b.device)}:{_id(e.b.port)};" for e in plan.links]
    dot = "\n".join([*(f"// {stamp}" for stamp in job.stamps), "graph G {", *edges, "}\n"])
    return {"exports/topology.dot": dot.encode(), "exports/p2p.xlsx": book.finish()}


def _id(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _links(plan: Plan) -> Rows:
    connectors = "A-Connector", "A-MPO-Connector", "Z-Connector", "Z-MPO-Connector"
    yield (
        "A-Node",
        "A-Port",
        "Z-Node",
        "Z-Port",
        "Protocol",
        "Shuffle-ID",
        *connectors,
        "A-Module-PN",
        "Z-Module-PN",
        "Source-Ref",
    )
    for link in plan.links:
        fitted = (plan.module.get((end.device, end.cage)) for end in (link.a, link.b))
        modules = [plan.catalog.modules[each.part].mpn if each else None for each in fitted]
        protocol = "ib" if link.protocol is Protocol.INFINIBAND else "ethernet"
        yield link.a.device, link.a.port, link.b.device, link.b.port, protocol, *[None] * 5, *modules, link.id


def _nodes(plan: Plan) -> Rows:
    heads = "FabricId, Rack, Unit, TrayIndex, NodeName, NodeType, NodeOs, NodeModel, ServerProfile, Managed"
    yield *heads.split(", "), "CredentialProfile", "IP"
    for each in (device for device in plan.devices if device.role is not Role.PANEL):
        host = each.role in (Role.SERVER, Role.OTHER)
        node = (
            each.name,
            "host" if host else "switch",
            None,
            plan.catalog.models[each.model].mpn,
            each.model if host else None,
        )
        yield plan.name, each.rack, each.u, None, *node, None, None, None


def _layout(plan: Plan) -> Rows:
    yield "FabricId", "DataHall", "ScalableUnit", "Rack", "RackType", "RackGroup"
    yield from (
        (plan.name, rack.room, None, rack.name, None, rack.row) for rack in plan.racks if plan.devices_in[rack.name]
    )


def _profiles(plan: Plan) -> Rows:
    yield "ServerProfile", "PhysicalPort", "RDMAName", "CustomNICName", "NICOSName", "PCIAddress"
    hosts = {each.name: each.model for each in plan.devices if each.role in (Role.SERVER, Role.OTHER)}
    ends = (end for link in plan.links for end in (link.a, link.b) if end.device in hosts)
    for model, port, cage in sorted({(hosts[e.device], e.port, e.cage + f"/{e.share}" * (e.shares > 1)) for e in ends}):
        yield model, cage, port if port.startswith("mlx") else None, port, None, None

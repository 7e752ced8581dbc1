"""An issued plan whose ports the catalog or the design now calls otherwise. Nothing in the hall has moved."""

from dataclasses import replace

from trayline.model.catalog import Catalog
from trayline.model.intent import Terminal
from trayline.model.plan import JOINED, End, Plan


def with_new_port_names(old: Plan, catalog: Catalog) -> Plan:
    """A port is the same one if it has the same share of the same cage."""
    names: dict[tuple[str, str, str], str] = {}
    models = dict(old.catalog.models)
    for model in (each for each in old.catalog.models.values() if each.id in catalog.models):
        now = {(e.cage, e.share, e.shares, e.gbps): e.name for e in catalog.models[model.id].ports}
        ports = [replace(e, name=now.get((e.cage, e.share, e.shares, e.gbps), e.name)) for e in model.ports]
        for before, after in zip(model.ports, ports, strict=True):
            if before.name != after.name:
                names[model.id, before.cage, before.name] = after.name
        models[model.id] = replace(model, ports=tuple(ports))
    if not names:
        return old

    def port(end: Terminal | End) -> str:
        model = old.device[end.device].model
        return JOINED.join(names.get((model, end.cage, each), each) for each in end.port.split(JOINED))

    links = (replace(e, a=replace(e.a, port=port(e.a)), b=replace(e.b, port=port(e.b))) for e in old.links)
    cables = (replace(e, ends=tuple(replace(end, port=port(end)) for end in e.ends)) for e in old.cables)
    return replace(old, links=tuple(links), cables=tuple(cables), catalog=replace(old.catalog, models=models))

"""What in the catalog could join a group of cages, lengths aside."""

from collections.abc import Iterator
from dataclasses import dataclass

from trayline.model.catalog import Assembly, Catalog, Media, Module
from trayline.model.words import listing, number
from trayline.plant.groups import Shape
from trayline.plant.kits import Kit, Kits


@dataclass(frozen=True)
class Whole:
    """One cable that plugs into every cage of the group."""

    part: Assembly
    head: int
    """The index of the cage that takes its head."""


@dataclass(frozen=True)
class Optical:
    modules: tuple[tuple[Module, ...], ...]
    """For each cage, those that fit it, cheapest first. They all speak one signal."""
    kit: Kit


Option = Whole | Optical


def options(shape: Shape, media: Media, catalog: Catalog, kits: Kits) -> list[Option] | str:
    """The options in one medium, or why there is none."""
    if media in (Media.SR, Media.DR, Media.FR, Media.LR):
        return _optical(shape, media, catalog, kits)
    parts = [part for part in catalog.assemblies.values() if part.media is media]
    protocols = {link.wish.protocol for link in shape.links}
    found: list[Option] = [
        Whole(part, head) for part in parts if protocols <= set(part.protocols) for head in _heads(shape, part)
    ]
    if found and any(link.trunked for link in shape.links):
        return "structured cabling runs through panels, which take only fibre; write `cabling: direct` to allow it"
    if found:
        return found
    if not parts:
        return f"the catalog has no {media}"
    if not any(all(head in (link.a[0], link.b[0]) for link in shape.links) for head in range(len(shape.cages))):
        return f"the links that share these {len(shape.cages)} cages go to different ones, so no one cable serves them"
    forms = listing(dict.fromkeys(str(form) for form, _ in shape.cages))
    return f"the catalog has no {listing(sorted(protocols))} {media} that joins these {forms} cages lane for lane"


def _heads(shape: Shape, part: Assembly) -> Iterator[int]:
    """The first cage that could take a part's head while its legs serve every link."""

    def takes(cage: int, is_head: bool) -> bool:
        form, max_watts = shape.cages[cage]
        plug, watts = (part.head, part.head_watts) if is_head else (part.leg, part.leg_watts)
        return form == plug and (max_watts is None or watts <= max_watts)

    for head in range(len(shape.cages)):
        ends = [(link.a, link.b) if link.a[0] == head else (link.b, link.a) for link in shape.links]
        if not all(near[0] == head and takes(head, True) and takes(far[0], False) for near, far in ends):
            continue
        if part.legs == 1:
            wired = len(shape.cages) == 2 and all(near[1:] == far[1:] for near, far in ends)
        else:
            apart = len({near[1] for near, _ in ends}) == len(ends) == len(shape.cages) - 1
            wired = apart and all(near[2] == part.legs and far[2] == 1 for near, far in ends)
        if wired:
            yield head
            return


def _optical(shape: Shape, media: Media, catalog: Catalog, kits: Kits) -> list[Option] | str:
    fitting = []
    for cage, (form, max_watts) in enumerate(shape.cages):
        links = [(link, end) for link in shape.links for end in (link.a, link.b) if end[0] == cage]
        protocols = {link.wish.protocol for link, _ in links}
        modules = [
            module
            for module in catalog.modules.values()
            if module.media is media and module.form == form and protocols <= set(module.protocols)
        ]
        if not modules:
            return f"the catalog has no {listing(sorted(protocols))} {media} module for a {form} cage"
        if not (cool := [module for module in modules if max_watts is None or module.watts <= max_watts]):
            return f"{modules[0].id} draws {number(modules[0].watts)} W and the cage allows {number(max_watts or 0)} W"
        if not (whole := [each for each in cool if all(each.sockets_for(*end[1:]) for _, end in links)]):
            return f"{cool[0].id} would need a splitter cord, and this version of Trayline plans none"
        fitting.append(sorted(whole, key=lambda module: (module.price is None, module.price or 0)))

    def interface(module: Module) -> str:
        return f"{module.signal} on {module.optic.connector} {module.optic.polish}"

    offered = [dict.fromkeys(map(interface, modules)) for modules in fitting]
    common = [name for name in offered[0] if all(name in others for others in offered)]
    reason = f"the ends have no signal in common: {listing(dict.fromkeys(' or '.join(names) for names in offered))}"
    least = max(link.wish.fiber for link in shape.links)
    found: list[Option] = []
    for name in common:
        matching = tuple(tuple(module for module in modules if interface(module) == name) for modules in fitting)
        served = kits.serving(matching[0][0].optic, least, any(link.trunked for link in shape.links))
        if isinstance(served, str):
            reason = served
        else:
            found += [Optical(matching, kit) for kit in served]
    return found or reason

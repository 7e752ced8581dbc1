"""Whether a link is made of what was asked for."""

from trayline.model.design import RequestedLink, Style
from trayline.model.plan import Link, Plan
from trayline.model.standards import Kind
from trayline.words import listing


def unmet(plan: Plan, link: Link, request: RequestedLink) -> str | None:
    """How a link differs from its request, as words that follow its name; or None. The plan has been remeasured."""
    if (link.speed_gbps, link.protocol) != (request.gbps, request.protocol):
        return f"is {link.speed_gbps}G {link.protocol}, and the design asks for {request.gbps}G {request.protocol}"
    if not link.cables:
        return None
    if link.media not in request.media:
        return f"is {link.media}, and `media` allows {listing(request.media, most=9, last='or')}"
    if lanes := {count for media, count in request.lanes if media is link.media}:
        modules = filter(None, (plan.module.get((end.device, end.cage)) for end in (link.a, link.b)))
        if lanes.isdisjoint({0, *(plan.catalog.modules[module.part].optic.lanes for module in modules)}):
            return f"is not {listing((f'{link.media}{count}' for count in sorted(lanes)), last='or')}, as `media` asks"
    trunked = False
    for name in link.cables:
        if fiber := plan.catalog.fibers.get(plan.cable[name].part):
            trunked |= fiber.kind is Kind.TRUNK
            if fiber.grade < request.fiber:
                return f"has {fiber.grade} fibre, and the design asks for {request.fiber} or better"
    if trunked and request.style is Style.DIRECT:
        return "takes a trunk, and its `cabling` is direct"
    if not trunked and request.structured and plan.device[link.a.device].rack != plan.device[link.b.device].rack:
        return "takes no trunk, and its `cabling` is structured"
    return None

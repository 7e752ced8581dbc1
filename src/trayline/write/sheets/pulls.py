"""Pull sheets: a card for each bundle, in the order of work."""

from collections.abc import Sequence
from itertools import groupby

from shapely import MultiPoint

from trayline.model.floorplan import Feed, Rack
from trayline.model.geometry import Point
from trayline.model.plan import Bundle, Cable, Plan
from trayline.words import count, number
from trayline.write.backends.pdf import Page, Pdf
from trayline.write.schedule import PHASES, Job
from trayline.write.sheets.flow import MARGIN, Flow

_MAP = 64.0, 50.0
_GUTTER = 12.0
_SIZE, _LEADING = 8.0, 10.5
_Line = tuple[str, bool, bool]
"""Words, whether they are bold, and whether a tick box stands before them."""


def pull_sheets(pdf: Pdf, job: Job) -> list[Page]:
    maps, pages = _RouteMaps(pdf, job.plan), []
    for nth, (phase, bundles) in enumerate(groupby(job.bundles, key=lambda each: each[0]), 1):
        flow, column = Flow(pdf, f"Pulls {nth}: {PHASES[phase]}", "Pull sheets"), 0
        wide = (flow.right - flow.left - _GUTTER) / 2
        starts: dict[int, list[str]] = {}
        for _, bundle, cables in bundles:
            mapped = bundle.racks[0] != bundle.racks[1]
            lines = _lines(flow, job, bundle, cables, (wide - 22 - _MAP[0] * mapped) / _SIZE)
            most = int((flow.top - flow.bottom - 8) / _LEADING)
            for start in range(0, len(lines), most):
                part = lines[start : start + most]
                height = max(_MAP[1] * mapped, len(part) * _LEADING) + 6
                if flow.y - height < flow.bottom:
                    column, flow.y = 1 - column, flow.top
                    if not column:
                        flow.new_page()
                left = MARGIN + column * (wide + _GUTTER)
                _card(flow.page, part, left, flow.y, wide, height)
                if mapped:
                    maps.draw(flow.page, bundle, cables, (left + wide - _MAP[0] - 3, flow.y - _MAP[1] - 3))
                starts.setdefault(len(flow.pages) - 1, []).append(bundle.racks[0])
                flow.y -= height + 3
        for index, racks in starts.items():
            flow.pages[index].heading += f", from {' to '.join(dict.fromkeys((racks[0], racks[-1])))}"
        pages += flow.pages
    return pages


def _card(page: Page, lines: Sequence[_Line], left: float, top: float, wide: float, height: float) -> None:
    page.box(left, top - height, wide, height)
    for nth, (words, bold, tick) in enumerate(lines, 1):
        y = top - nth * _LEADING
        if tick:
            page.box(left + 4, y - 1, 7.5, 7.5)
        page.text(left + (4 if bold else 15), y, words, _SIZE, bold)


def _lines(flow: Flow, job: Job, bundle: Bundle, cables: Sequence[Cable], room: float) -> list[_Line]:
    plan, (near, far) = job.plan, bundle.racks
    where = f"within {near}" if near == far else f"{near} to {far}"
    sort = plan.regularity.type_of_bundle.get(bundle.id)
    hours = f", about {number(max(0.1, bundle.hours), 1)} h" * (not plan.change)
    found: list[_Line] = [
        (f"{bundle.id}{f' ({sort})' if sort else ''}  {where}: {count(len(cables), 'cable')}{hours}", True, False)
    ]
    by_way: dict[tuple[tuple[str, ...], Feed | None], dict[tuple[str, float], list[str]]] = {}
    for cable in cables:
        by_way.setdefault((cable.routes, cable.side), {}).setdefault((cable.part, cable.length_m), []).append(cable.id)
    for (routes, side), items in by_way.items():
        if side:
            found.append(
                (f"SIDE {side}: {'left' if side is Feed.A else 'right'} managers, seen from the front", True, False)
            )
        ways = "; ".join(" > ".join(plan.route[name].trays_from(near)) for name in routes)
        found += [(f"by {ways}" if ways else "through the open sides", False, False)] * (near != far)
        for (part, length), ids in sorted(items.items(), key=lambda item: -item[0][1]):
            mpn = plan.catalog.cables[part].mpn_at(length)
            found.append((f"{len(ids)} x {plan.drawing.length(length)}  {mpn}: {' '.join(ids)}", False, True))
    wrap = flow.fonts.wrap
    return [
        (line, bold, tick and not nth)
        for words, bold, tick in found
        for nth, line in enumerate(wrap(words, room, bold))
    ]


class _RouteMaps:
    """A room's rows, or the whole floor's, stored once; and over them one bundle's way."""

    def __init__(self, pdf: Pdf, plan: Plan) -> None:
        self._pdf, self._plan = pdf, plan
        self._known: dict[object, tuple[str, Point, float]] = {}

    def draw(self, page: Page, bundle: Bundle, cables: Sequence[Cable], corner: Point) -> None:
        ends = [self._plan.rack[name] for name in bundle.racks]
        if (rooms := frozenset(rack.room for rack in ends)) not in self._known:
            self._known[rooms] = self._floor([rack for rack in self._plan.racks if rack.room in rooms])
        form, (least_x, least_y), scale = self._known[rooms]

        def at(x: float, y: float, *_: float) -> Point:
            across, up = (x - least_x) * scale, (y - least_y) * scale
            return corner[0] + min(max(across, 0), _MAP[0]), corner[1] + min(max(up, 0), _MAP[1])

        page.place(form, *corner)
        routes = dict.fromkeys(name for cable in cables for name in cable.routes)
        if routes:
            page.lines([[at(*point) for point in self._plan.route[name].points] for name in routes], "1.1 w")
        (x, y), (far_x, far_y) = (at(rack.x, rack.y) for rack in ends)
        page.band(x - 1.8, y - 1.8, 3.6, 3.6, 0)
        page.line(
            [(far_x - 2, far_y - 2), (far_x + 2, far_y - 2), (far_x + 2, far_y + 2), (far_x - 2, far_y + 2)],
            0.6,
            True,
            1.0,
        )

    def _floor(self, racks: Sequence[Rack]) -> tuple[str, Point, float]:
        rows: dict[object, list[Point]] = {}
        for rack in racks:
            rows.setdefault(rack.row or (rack.name,), []).extend(rack.footprint)
        left, bottom, right, top = MultiPoint([point for row in rows.values() for point in row]).bounds
        scale = min(_MAP[0] / (right - left + 4), _MAP[1] / (top - bottom + 2))
        origin = (left + right - _MAP[0] / scale) / 2, (bottom + top - _MAP[1] / scale) / 2
        form = Page(self._pdf)
        for corners in rows.values():
            outline = MultiPoint(corners).convex_hull.boundary.simplify(0.01).coords
            form.fill([((x - origin[0]) * scale, (y - origin[1]) * scale) for x, y in outline], 0.75)
        return self._pdf.form(form), origin, scale

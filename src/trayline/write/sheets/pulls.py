"""Pull cards: one for each step of each work package, in order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from shapely import MultiPoint

from trayline.measure.bill.hours import Phase
from trayline.measure.bill.work import WorkStep
from trayline.model.design import Role
from trayline.model.floorplan import FabricSide, Face, Rack
from trayline.model.geometry import Point
from trayline.model.plan import Cable, Placed, Plan
from trayline.words import count, listing, number
from trayline.write.backends.painter import Stroke
from trayline.write.backends.pdf import Page, Pdf
from trayline.write.job import Job
from trayline.write.sheets.flow import MARGIN, Flow, runs

_MAP = 64.0, 50.0
_GUTTER, _BAND = 12.0, 16.0
_SIZE, _LEADING = 9.0, 11.5
_Line = tuple[str, bool, bool]
"""Words, whether they are bold, and whether a tick box stands before them."""


def pull_sheets(pdf: Pdf, job: Job) -> list[Page]:
    maps, flow, column = _RouteMaps(pdf, job.plan), Flow(pdf, "Pull cards"), 0
    wide = (flow.right - flow.left - _GUTTER) / 2
    most = int((flow.top - flow.bottom - _BAND - 8) / _LEADING)
    shown: dict[int, list[int]] = {}
    for package in job.work:
        words = f"Package {package.number}: {package.title}, about {number(package.hours, 1)} h"
        headed = False
        for step in package.steps:
            cables = [job.plan.cable[name] for name in step.items] if step.bundle else []
            mapped = len(step.racks) > 1
            lines = _wrapped(flow, _lines(job, step, cables), (wide - 22 - _MAP[0] * mapped) / _SIZE)
            for start in range(0, len(lines), most):
                part = lines[start : start + most]
                height = max(_MAP[1] * mapped, len(part) * _LEADING) + 6
                if flow.y - height - _BAND * (not headed) < flow.bottom:
                    column, flow.y, headed = 1 - column, flow.top, False
                    if not column:
                        flow.new_page()
                left = MARGIN + column * (wide + _GUTTER)
                if not headed:
                    flow.page.band(left, flow.y - _BAND + 2, wide, _BAND - 2, 0.8)
                    size = min(_SIZE, (wide - 8) / flow.fonts.width(words, True))
                    flow.page.text(left + 4, flow.y - 10, words, size, bold=True)
                    flow.y, headed, words = flow.y - _BAND, True, f"Package {package.number}, continued"
                _card(flow.page, part, left, flow.y, wide, height)
                if mapped:
                    maps.draw(flow.page, step.racks, cables, (left + wide - _MAP[0] - 3, flow.y - _MAP[1] - 3))
                shown.setdefault(len(flow.pages) - 1, []).append(package.number)
                flow.y -= height + 3
    for index, (first, *_, last) in ((index, (own[0], *own)) for index, own in shown.items()):
        flow.pages[index].heading += f", package {first}" if first == last else f", packages {first} to {last}"
    return flow.pages if shown else []


def _card(page: Page, lines: Sequence[_Line], left: float, top: float, wide: float, height: float) -> None:
    page.box(left, top - height, wide, height)
    for nth, (words, bold, tick) in enumerate(lines, 1):
        y = top - nth * _LEADING
        if tick:
            page.box(left + 4, y - 1, 7.5, 7.5)
        page.text(left + (4 if bold else 15), y, words, _SIZE, bold)


def _wrapped(flow: Flow, lines: Iterable[_Line], room: float) -> list[_Line]:
    wrap = flow.fonts.wrap
    return [
        (line, bold, tick and not nth)
        for words, bold, tick in lines
        for nth, line in enumerate(wrap(words, room, bold))
    ]


def _lines(job: Job, step: WorkStep, cables: Sequence[Cable]) -> Iterator[_Line]:
    plan, near, hours = job.plan, step.racks[0], f"about {number(max(0.1, step.minutes / 60), 1)} h"
    if step.phase is Phase.MOUNT:
        what = f"Set {near} in place, and label" if plan.rack[near].whole else f"Mount and label in {near}"
        yield f"{what}: {count(len(step.items), 'device')}, {hours}", True, False
        for facing, names in groupby(step.items, key=lambda name: _facing(plan, plan.device[name])):
            yield facing + ", ".join(f"U{plan.device[name].u}:{name}" for name in names), False, True
        if units := sorted((e.u for e in plan.managers_in[near] if e.u and e.serves in step.items), reverse=True):
            yield f"Cable managers: {', '.join(f'U{unit}' for unit in units)}", False, True
        return
    where = f"{near} to {step.racks[1]}" if step.racks[1:] else f"within {near}"
    sort = plan.regularity.type_of_bundle.get(step.bundle) if job.has_types else None
    many = count(len(cables), "trunk" if step.phase is Phase.TRUNKS else "cable")
    yield f"{step.bundle}{f' ({sort})' if sort else ''}  {where}: {many}, {hours}", True, False
    for (routes, side), on_route in groupby(cables, key=lambda cable: (cable.routes, cable.side)):
        if side:
            yield f"SIDE {side}: {_managers(plan, side, cables)}", True, False
        if step.racks[1:]:
            yield _by_trays(plan, near, routes), False, False
        for (part, length, ends), alike in groupby(on_route, key=lambda e: (e.part, e.length_m, _way_round(job, e))):
            ids, mpn = [cable.id for cable in alike], plan.catalog.cables[part].mpn_at(length)
            yield f"{len(ids)} x {plan.drawing.sold(length)}  {mpn}{ends}: {', '.join(runs(ids))}", False, True
    if step.phase is Phase.TRUNKS:
        yield "Test every leg, before any cord goes in", False, True


def _by_trays(plan: Plan, near: str, routes: Sequence[str]) -> str:
    words = []
    for route in (plan.route[name] for name in routes):
        start, end = route.racks[::-1] if route.racks[1] == near else route.racks
        named = f"{start} to {end} " if len(routes) > 1 or start != near else ""
        words.append(f"{named}by {' > '.join(route.trays_from(start))}")
    return "; ".join(words) or "through the open sides"


def _facing(plan: Plan, device: Placed) -> str:
    """Which way round a device is mounted, by its first data ports. A server faces the front unless it is turned."""
    cages = plan.catalog.models[device.model].cages
    if device.installed or not cages:
        return ""
    if device.role is Role.SERVER:
        return "Back to front: " if device.turned else ""
    return f"Ports to the {device.face(cages[0].face)}: "


def _managers(plan: Plan, side: FabricSide, cables: Sequence[Cable]) -> str:
    """A side's managers, as seen from where the plugs are. Side A is on the left from the front."""
    ends = ((plan.device[end.device], end.cage) for cable in cables for end in cable.ends)
    faces = {device.face(plan.catalog.models[device.model].cage[cage].face) for device, cage in ends}
    hands = {
        face: "left" if (side is FabricSide.A) == (face is Face.FRONT) else "right" for face in Face if face in faces
    }
    return "managers on your " + "; ".join(f"{hand} at the {face}" for face, hand in hands.items())


def _way_round(job: Job, cable: Cable) -> str:
    """Which way round a splitter or a trunk goes. Nothing for any other cable."""
    legs = job.pulls[cable.id]
    if legs[0].eye:
        eye = legs[0].b if legs[0].eye == "b" else legs[0].a
        return f", PULLING EYE to {eye.rack}" if eye else ""
    if legs[0].leg is None:
        return ""
    heads = dict.fromkeys(landing.rack for _, landing in legs[0].heads or [(1, legs[0].a)])
    tails = dict.fromkeys(leg.b.rack for leg in legs if leg.b)
    return f", HEAD{'S' if legs[0].heads else ''} in {listing(heads)}, legs to {listing(tails, 8)}"


class _RouteMaps:
    """A room's rows, or the whole floor's, stored once; and over them one bundle's route."""

    def __init__(self, pdf: Pdf, plan: Plan) -> None:
        self._pdf, self._plan = pdf, plan
        self._known: dict[object, tuple[Page, Point, float]] = {}

    def draw(self, page: Page, racks: Sequence[str], cables: Sequence[Cable], corner: Point) -> None:
        ends = [self._plan.rack[name] for name in racks[:2]]
        if (rooms := frozenset(rack.room for rack in ends)) not in self._known:
            self._known[rooms] = self._floor([rack for rack in self._plan.racks if rack.room in rooms])
        form, (least_x, least_y), scale = self._known[rooms]

        def at(x: float, y: float, *_: float) -> Point:
            across, up = (x - least_x) * scale, (y - least_y) * scale
            return corner[0] + min(max(across, 0), _MAP[0]), corner[1] + min(max(up, 0), _MAP[1])

        page.place(form, *corner)
        routes = dict.fromkeys(name for cable in cables for name in cable.routes)
        if routes:
            page.lines([[at(*point) for point in self._plan.route[name].points] for name in routes], Stroke(1.1))
        (x, y), (far_x, far_y) = (at(rack.x, rack.y) for rack in ends)
        page.band(x - 1.8, y - 1.8, 3.6, 3.6, 0)
        page.line(
            [(far_x - 2, far_y - 2), (far_x + 2, far_y - 2), (far_x + 2, far_y + 2), (far_x - 2, far_y + 2)],
            0.6,
            True,
            1.0,
        )

    def _floor(self, racks: Sequence[Rack]) -> tuple[Page, Point, float]:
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
        return form, origin, scale

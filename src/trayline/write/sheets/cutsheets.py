"""cutsheets.pdf: a cover, the floor, the pulls in order, each rack, and what to test."""

from collections.abc import Sequence
from itertools import accumulate

from trayline.analysis.impact import HEADS, impact, row, worst_of_each
from trayline.measure import bill
from trayline.model.design import Role
from trayline.model.floorplan import Rack
from trayline.model.plan import Plan
from trayline.words import count, listing, number, span
from trayline.write.backends.pdf import VOLUME_PAGES, Page, Pdf, volume_name
from trayline.write.backends.plot import plot
from trayline.write.drawings.floor import floor_plan, windows
from trayline.write.drawings.shapes import extent
from trayline.write.schedule import Job, title
from trayline.write.sheets.flow import MARGIN, TICK, Flow, crew_pdf, framed
from trayline.write.sheets.pulls import pull_sheets
from trayline.write.sheets.racks import rack_sheets
from trayline.write.sheets.testing import polarity_sheets, test_sheets
from trayline.write.sheets.types import type_sheets

_FAILURES_LISTED, _MOST_LINKS_FOR_FAILURES = 25, 50_000
_LEAST_FLOOR_SCALE = 28.0
"""In points to the metre."""
_READING = (
    "Work through the pull sheets in order; the labels come in the same order. Label both ends before you pull. Then "
    "take each rack's sheets to plug in: they list every cable that ends there, from the top of the rack down.",
    "U is a device's lowest unit, counted from the floor; F and R say whether its ports face the rack's front or rear. "
    "The module goes into the cage first. The two ports of a twin-port cage share one module. After a server's "
    "port, [4/2] means cage 4, second socket. #1 and #2 are the two sockets of a port that takes two cords.",
    "A trunk lands on the back of its panels: leg 1 on the first port of the range at both ends, and so on in order. "
    "2M1 is the first MPO behind the cassette in slot 2. A leg's number follows the point: C00001.2.",
    "Way lists the trays in order from this rack. Bayed means straight through the open sides of the racks. Keep to "
    "the face that the port is on. For a tray, take the nearer side manager; for a bayed rack, the one towards it; "
    "within a rack, one manager for both ends. The lengths assume it.",
    f"Hours are a rough estimate for one person: {number(bill.MINUTES_A_PLUG)} minutes a plug, "
    f"{number(bill.MINUTES_A_METRE)} a metre, and {number(bill.MINUTES_TO_SET_UP)} to reach each bundle's trays.",
)


def files(job: Job) -> dict[str, bytes]:
    plan, pdf = job.plan, crew_pdf(job, "cut sheets")
    racks = [rack for rack in plan.racks if plan.devices_in[rack.name] and (not job.racks or rack.name in job.racks)]
    by_rack = rack_sheets(pdf, job, racks)
    sections = {
        "Change order": _change_order(pdf, plan),
        "Floor plan": _floor(pdf, plan, racks),
        "Types": type_sheets(pdf, job),
        "Pull sheets": pull_sheets(pdf, job),
        "Racks": [page for pages in by_rack.values() for page in pages],
        "Polarity": polarity_sheets(pdf, job),
        "Single failures": _failures(pdf, job),
        "Test sheet": test_sheets(pdf, job),
    }
    sections = {name: pages for name, pages in sections.items() if pages}
    length = 1
    while len(cover := _cover(pdf, job, sections, by_rack, length)) > length:  # it moves the pages that it lists
        length = len(cover)
    made = pdf.finish("cutsheets", framed(pdf, job, [*cover, *(page for pages in sections.values() for page in pages)]))
    if plan.change:
        alone = crew_pdf(job, "change order")
        made |= alone.finish("change-order", framed(alone, job, _change_order(alone, plan)))
    return made


def _cover(
    pdf: Pdf, job: Job, sections: dict[str, list[Page]], racks: dict[str, list[Page]], length: int
) -> list[Page]:
    plan, flow = job.plan, Flow(pdf, "Cut sheets")
    flow.paragraph(title(plan), 14, bold=True)
    if job.racks:
        flow.paragraph(
            f"A reprint for {listing(racks, most=30)} alone. The totals are those of the whole plan.", 10, True
        )
    hours = sum(bundle.hours for _, bundle, _ in job.bundles)
    work = [("Work", f"{count(len(job.bundles), 'bundle')}, about {hours:,.0f} hours")] * (not plan.change)
    flow.table(("", "Totals"), [*((key, words) for key, words in job.summary if key != "Cost"), *work], bold=0)
    starts = dict(zip(sections, accumulate(map(len, sections.values()), initial=length + 1), strict=False))
    flow.heading("Contents")
    rows = [
        (name, span(start, len(sections[name])), _volumes(start, len(sections[name]))) for name, start in starts.items()
    ]
    flow.table(("Section", "Pages", "File"), rows, bold=0)
    if plan.findings:
        flow.heading("Findings and accepted exceptions")
        found = [(e.severity, e.rule, listing(e.subjects), e.message, e.reason or e.fix) for e in plan.findings]
        flow.table(("Severity", "Rule", "Subjects", "What is wrong", "Fix, or why it is waived"), found, bold=0)
    flow.heading("How to read the sheets")
    for paragraph in _READING:
        flow.paragraph(paragraph)
    if racks:
        flow.heading("Racks")
        firsts = accumulate(map(len, racks.values()), initial=starts["Racks"])
        cells = [(rack, span(start, len(racks[rack]))) for rack, start in zip(racks, firsts, strict=False)]
        across = min(len(cells), 8 if max(map(len, racks)) <= 8 else 3)
        down = -(-len(cells) // across)
        cells += [("", "")] * (across * down - len(cells))
        flow.table(("Rack", "Pages") * across, [sum(cells[line::down], ()) for line in range(down)])
    return flow.pages


def _volumes(start: int, pages: int) -> str:
    numbers = (*range(start - 1, start + pages - 1, VOLUME_PAGES), start + pages - 2)
    return ", ".join(dict.fromkeys(volume_name("cutsheets", page) for page in numbers))


def _change_order(pdf: Pdf, plan: Plan) -> list[Page]:
    if plan.change is None:
        return []
    flow, since = Flow(pdf, "Change order"), plan.change.since
    earlier = (
        ", ".join(filter(None, (since.revision and f"revision {since.revision}", since.date))) or "the earlier plan"
    )
    flow.paragraph(
        f"Since {earlier}. " + ("Whatever is not listed stays as it is." if plan.change.tasks else "Nothing changes.")
    )
    for action, heading in (("remove", "1. Remove"), ("move", "2. Move"), ("pull", "3. Fit and pull")):
        if rows := [
            ("", each.subject, each.what, each.was, each.now, "") for each in plan.change.tasks if each.action == action
        ]:
            flow.heading(f"{heading}: {len(rows):,}")
            flow.table((TICK, "Id", "What", "Was", "Now", "Initials"), rows, bold=1)
    return flow.pages


def _failures(pdf: Pdf, job: Job) -> list[Page]:
    """Those of the whole plan, so a reprint for some racks has none. A very large plan leaves them to the command."""
    has_servers = any(device.role is Role.SERVER for device in job.plan.devices)
    if job.racks or not has_servers or len(job.plan.links) > _MOST_LINKS_FOR_FAILURES:
        return []
    found, flow = worst_of_each(impact(job.plan)), Flow(pdf, "The worst single failures", "Single failures")
    cutting = count(sum(bool(each.cut) for each in found), "loss")
    flow.paragraph(f"Of one switch, rack, trunk, panel or stretch of tray, {cutting} would cut servers off.")
    flow.table(HEADS, [row(each) for each in found[:_FAILURES_LISTED]], bold=0)
    return flow.pages if found else []


def _floor(pdf: Pdf, plan: Plan, racks: Sequence[Rack]) -> list[Page]:
    """On one page if its names can be read there, and otherwise in parts that show every rack in use."""
    flow, shapes, units = Flow(pdf, "Floor plan"), floor_plan(plan), plan.drawing
    room = flow.right - flow.left, flow.top - flow.bottom - 20
    parts = windows(extent(shapes), racks, (room[0] / _LEAST_FLOOR_SCALE, room[1] / _LEAST_FLOOR_SCALE)) or [
        extent(shapes)
    ]
    for index, window in enumerate(parts):
        if index:
            flow.new_page()
        if len(parts) > 1:
            x, y = ((units.figure(window[axis], 0), units.figure(window[axis + 2], 0)) for axis in (0, 1))
            flow.page.heading += (
                f", part {index + 1} of {len(parts)}: x {' to '.join(x)}, y {' to '.join(y)} {units.unit}"
            )
        scale = plot(flow.page, shapes, (flow.left, flow.top), room, window)
        bars = (step * 10.0**power * (0.3048 if units.imperial else 1) for power in range(-2, 3) for step in (1, 2, 5))
        bar = max((each for each in bars if each * scale <= 100), default=0.01)
        flow.page.band(MARGIN, flow.bottom + 3, bar * scale, 3, 0)
        note = "A double line marks a rack's front. Heavy is copper, dashed is trunks, dotted is through bayed racks."
        flow.page.text(MARGIN + bar * scale + 6, flow.bottom + 1, f"{units.length(bar)}.  {note}", 9)
    return flow.pages

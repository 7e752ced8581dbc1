"""report.html: one file that needs no network."""

import base64
import hashlib
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

from trayline.model.geometry import Point, mm
from trayline.model.plan import Plan
from trayline.words import count, listing, number
from trayline.write.backends.svg import elements
from trayline.write.drawings.floor import background, floor_plan
from trayline.write.drawings.shapes import extent
from trayline.write.schedule import Job, title

_FOLDER = Path(__file__).parent.parent / "data" / "report"
_BINS = 50


def files(job: Job) -> dict[str, bytes]:
    plan, shapes = job.plan, floor_plan(job.plan)
    page, style, script = ((_FOLDER / f"report.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js"))
    left, bottom, right, top = extent(shapes)
    corner = left, bottom  # a browser draws in single precision, which survey coordinates would exhaust
    data = json.dumps(_data(job, corner), separators=(",", ":"))
    findings = [(e.severity, e.rule, e.message, e.reason or e.fix, listing(e.subjects)) for e in plan.findings]
    margins = [
        (e.link, f"{plan.drawing.length(e.left)} of {plan.drawing.length(e.limit)}") for e in plan.headroom.reach
    ]
    margins += [(e.link, f"{number(e.left, 2)} dB of {number(e.limit)} dB") for e in plan.headroom.loss]
    text = Template(page).substitute(
        title=escape(title(plan)),
        stamps="".join(f'<strong class="stamp">{stamp}</strong>' for stamp in job.stamps),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        view=f"-1 {bottom - top - 1:.2f} {right - left + 2:.2f} {top - bottom + 2:.2f}",
        floor="\n".join(elements([*background(plan), *shapes], plan.rules.tray_fill, corner)),
        summary=_table((), job.summary),
        findings=_table(("Severity", "Rule", "What is wrong", "Fix, or why it is waived", "Subjects"), findings),
        headroom=_table(("Link", "Left"), margins),
        chart="\n".join(_chart(plan)),
        data=data.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"),
    )
    return {"report.html": text.encode()}


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>\n" for row in rows)
    head = f"<tr>{''.join(f'<th>{each}</th>' for each in heads)}</tr>" * bool(heads)
    return f"<table>{head}{body}</table>" if body else "<p>None.</p>"


def _data(job: Job, corner: Point) -> dict[str, object]:
    """Records are lists, and refer to each other by index, which keeps the file small."""
    plan = job.plan
    devices, routes, cables = (
        {key: at for at, key in enumerate(each)} for each in (plan.device, plan.route, plan.cable)
    )
    parts = {each: at for at, each in enumerate(dict.fromkeys((cable.part, cable.length_m) for cable in plan.cables))}

    def moved(point: Sequence[float]) -> Point:
        return mm(point[0] - corner[0]), mm(point[1] - corner[1])

    def finite(value: float | None) -> float | None:
        return value if value is None or math.isfinite(value) else None

    loads = {name: (round(load.watts / 1000, 1), round(load.weight_kg)) for name, load in plan.loads.items()}
    return {
        "feet": plan.drawing.imperial,
        "racks": [
            (e.name, *moved((e.x, e.y)), e.height_u, e.reserved_u, *loads.get(e.name, (0, 0)), e.power_kw)
            for e in plan.racks
        ],
        "trays": [(e.name, plan.drawing.size(e.width, e.depth), e.fill, e.kg_m) for e in plan.trays],
        "devices": [(e.name, e.rack, e.u, e.height_u, e.role, e.model) for e in plan.devices],
        "routes": [
            (e.id, [value for point in e.points for value in moved(point)], e.trays_from(e.racks[0]))
            for e in plan.routes
        ],
        "parts": [plan.catalog.cables[part].mpn_at(length) for part, length in parts],
        "cables": [
            (
                *(
                    e.id,
                    e.bundle,
                    parts[e.part, e.length_m],
                    e.length_m,
                    e.needed_m,
                    [routes[name] for name in e.routes],
                ),
                [value for pull in job.pulls[e.id][:1] for value in (devices[pull.a.device], pull.a.port)]
                + [value for pull in job.pulls[e.id] if pull.b for value in (devices[pull.b.device], pull.b.port)],
            )
            for e in plan.cables
        ],
        "links": [
            (
                *(e.id, e.speed_gbps, e.media, devices[e.a.device], e.a.port, devices[e.b.device], e.b.port),
                *([cables[name] for name in e.cables], e.length_m, finite(e.reach_m), e.loss_db, e.budget_db),
            )
            for e in plan.links
        ],
    }


def _chart(plan: Plan) -> Iterator[str]:
    """For each medium and reach, how many links have each length. The right edge is the reach."""
    lengths: dict[tuple[float, str], list[float]] = defaultdict(list)
    for link in plan.links:
        if link.media and link.length_m and link.reach_m and math.isfinite(link.reach_m):
            first = plan.cable[link.cables[0]]
            lengths[link.reach_m, link.media].append(
                first.needed_m if first.part in plan.catalog.assemblies else link.length_m
            )
    yield f'<svg class="chart" viewBox="0 0 760 {56 * len(lengths) + 4}" role="img" aria-label="Lengths against reach">'
    for row, ((reach, media), found) in enumerate(sorted(lengths.items())):
        base, bins = 56 * row + 40, Counter(min(_BINS, math.ceil(each / reach * _BINS - 1e-9) - 1) for each in found)
        yield f'<text x="0" y="{base - 16}" class="name">{media}</text>'
        yield f'<text x="0" y="{base}">{count(len(found), "link")}</text>'
        for at, many in sorted(bins.items()):
            high, span = max(2, 34 * many / max(bins.values())), plan.drawing.length(reach * (at + 1) / _BINS, 2)
            bar = f'x="{110 + at * 11}" y="{base - high:.1f}" width="10" height="{high:.1f}"'
            kind = "over" if at >= _BINS else "bar"
            yield f'<rect {bar} class="{kind}"><title>{many:,} up to {span}</title></rect>'
        yield f'<path d="M110 {base}H660" class="axis"/><path d="M660 {base + 3}v-39" class="limit"/>'
        yield f'<text x="110" y="{base + 13}">0</text><text x="676" y="{base - 16}">reach</text>'
        yield f'<text x="385" y="{base + 13}" text-anchor="middle">longest {plan.drawing.length(max(found), 2)}</text>'
        yield f'<text x="676" y="{base}" class="name">{plan.drawing.length(reach)}</text>'
    yield "</svg>"

"""cables.csv, links.csv and bom.csv; and for a revision, what changes."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from trayline.model.figures import BomLine, Change
from trayline.model.intent import Terminal
from trayline.model.plan import Plan
from trayline.words import number
from trayline.write.schedule import Job, Landing

Cell = str | int | float | None
Rows = Iterator[Sequence[Cell]]


def files(job: Job) -> dict[str, bytes]:
    plan, status = job.plan, "; ".join(job.stamps)
    tables = {"cables.csv": cables(job), "links.csv": links(plan), "bom.csv": bom(plan, plan.bom)}
    if plan.change:
        tables |= {"bom-change.csv": bom(plan, plan.change.bom), "change-order.csv": tasks(plan.change)}
    return {
        name: csv_bytes([[*next(rows), "status"], *([*row, status] for row in rows)]) for name, rows in tables.items()
    }


def tasks(change: Change) -> Rows:
    yield "action", "id", "what", "was", "now"
    yield from ((task.action, task.subject, task.what, task.was, task.now) for task in change.tasks)


def _both(*columns: str) -> list[str]:
    return [f"{side}_{column}" for side in "ab" for column in columns]


def cables(job: Job) -> Rows:
    """One row to a cable. The legs of a splitter stand in order in the b columns, with ` | ` between them."""

    def end(landing: Landing | None) -> list[Cell]:
        if landing is None:
            return ["spare"] * 7
        return [landing.rack, landing.u, landing.face, landing.device, landing.port, landing.cage, landing.module]

    head = ["id", "bundle", "fabric", "kind", "type", "part", "mpn", "length_m", "needed_m", "route_m"]
    yield [*head, *_both("rack", "u", "face", "device", "port", "cage", "module"), "trays", "links"]
    for cable, legs in zip(job.plan.cables, job.pulls.values(), strict=True):
        far = [[*end(leg.b), " > ".join(leg.trays)] for leg in legs]
        joined = (
            [" | ".join(map(str, cells)) if any(cells) else "" for cells in zip(*far, strict=True)]
            if far[1:]
            else far[0]
        )
        mpn = job.plan.catalog.cables[cable.part].mpn_at(cable.length_m)
        yield [
            *(cable.id, cable.bundle, cable.fabric, cable.kind, legs[0].type, cable.part, mpn),
            *(cable.length_m, cable.needed_m, cable.route_m, *end(legs[0].a), *joined),
            " ".join(job.plan.links_on[cable.id]),
        ]


def links(plan: Plan) -> Rows:
    def end(terminal: Terminal) -> list[Cell]:
        device, fitted = plan.device[terminal.device], plan.module.get((terminal.device, terminal.cage))
        return [
            device.rack,
            device.u,
            device.name,
            terminal.port,
            plan.catalog.modules[fitted.part].mpn if fitted else None,
        ]

    head = ["id", "fabric", "speed_gbps", "protocol", *_both("rack", "u", "device", "port", "module")]
    yield [*head, "media", "length_m", "reach_m", "loss_db", "budget_db", "cables"]
    for link in plan.links:
        yield [
            *(link.id, link.fabric, link.speed_gbps, link.protocol, *end(link.a), *end(link.b), link.media),
            *(link.length_m, link.reach_m, link.loss_db, link.budget_db, " ".join(link.cables)),
        ]


def bom(plan: Plan, lines: Sequence[BomLine]) -> Rows:
    columns = ["manufacturer", "mpn", "description", "fabric", "qty", "spares", "unit_price", "category", "part"]
    yield [*columns, "length_m", "price_note", "currency", "pack", "in_stock", "order"]
    for line in lines:
        buy = line.pack, line.in_stock, max(0, line.qty - line.in_stock + line.spares + line.surplus)
        yield [
            *(getattr(line, column) for column in columns),
            line.length_m,
            line.price_note,
            plan.totals.currency,
            *buy,
        ]


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark, which trips simpler readers; so it is there only if needed."""
    out, cell = io.StringIO(), lru_cache(maxsize=1 << 16, typed=True)(_cell)
    csv.writer(out).writerows(map(cell, row) for row in rows)
    text = out.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _cell(value: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    if isinstance(value, str):
        return "'" + value if value.startswith(("=", "+", "-", "@")) else value
    return number(value, 4) if isinstance(value, float) else value

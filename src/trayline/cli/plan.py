"""`trayline plan` and `trayline print`: the commands that write a package."""

import argparse
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from trayline.cli.shared import CLEAN, ERRORS_FOUND, Commands, designed, progress, report
from trayline.model.errors import InputError, Problem, Where, stop_on
from trayline.words import count, listing, resolve, suggest
from trayline.write import KINDS, Package, render

if TYPE_CHECKING:
    from trayline.model.design import Strategy
    from trayline.model.plan import Plan
    from trayline.write.folder import Published


def add(commands: Commands) -> None:
    plan = commands.add_parser("plan", help="plan a design and write its package")
    plan.add_argument("design", type=Path, metavar="DESIGN", help="a design in YAML")
    strategies = "auto, top-of-rack, middle-of-row, end-of-row or central, in place of the design's"
    plan.add_argument("--placement", type=_strategy, metavar="STRATEGY", help=strategies)
    keep = "keep all of this plan that is still valid"
    plan.add_argument("--from", dest="issued", type=Path, metavar="OLD/plan.json", help=keep)
    plan.set_defaults(command=_plan)

    again = commands.add_parser("print", help="write the package of a stored plan, without planning again")
    again.add_argument("plan", type=Path, metavar="PLAN.json")
    again.add_argument("--first", type=int, metavar="N", help="the first label that is left on a part-used sheet")
    again.add_argument("--font", type=Path, metavar="FILE", help="a TrueType font, for scripts that Trayline's lacks")
    again.set_defaults(command=_print)

    for each in (plan, again):
        each.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the package's folder")
        each.add_argument("--only", type=_kinds, default=KINDS, metavar="KIND,...", help=f"some of {', '.join(KINDS)}")
        each.add_argument("--racks", default="", metavar="A01,...", help="cut sheets and labels for these racks alone")
        each.add_argument("--force", action="store_true", help="replace files that were edited, or are not Trayline's")


def _kinds(typed: str) -> list[str]:
    kinds = [kind.strip().casefold() for kind in typed.split(",")]
    for kind in kinds:
        if kind not in KINDS:
            raise argparse.ArgumentTypeError(f'there is no kind "{kind}"; {suggest(kind, KINDS)}')
    return kinds


def _strategy(typed: str) -> "Strategy":
    from trayline.model.design import Strategy

    if typed.casefold() not in list(Strategy):
        raise argparse.ArgumentTypeError(f'there is no strategy "{typed}"; {suggest(typed, Strategy)}')
    return Strategy(typed.casefold())


def _plan(args: argparse.Namespace) -> int:
    with progress(*_steps(args)) as starting:
        starting("read")
        from trayline.pipeline import plan as planned
        from trayline.read.plan import read_plan

        design = designed(args.design, args.placement)
        racks = _racks(args.racks, [rack.name for rack in design.floorplan.racks])
        issued = read_plan(args.issued) if args.issued else None
        plan = planned(design, starting, issued)
        written = _write(args, plan, issued, racks, design.font, starting)
    return _told(args, plan, *written)


def _print(args: argparse.Namespace) -> int:
    with progress(*_steps(args)) as starting:
        starting("read")
        from dataclasses import replace

        from trayline.check import checked
        from trayline.read.plan import read_plan

        plan = checked(read_plan(args.plan))
        if args.output.resolve() == args.plan.resolve().parent and (args.racks or args.first or args.only != KINDS):
            fix = "name another folder with -o"
            raise InputError(Problem(Where(str(args.output)), "a part of the package would replace all of it", fix))
        if args.first is not None:
            if not 1 <= args.first <= (most := math.prod(plan.labels.stock.grid)):
                raise InputError(Problem(Where("--first"), f"a sheet has {count(most, 'label')}", f"write 1 to {most}"))
            plan = replace(plan, labels=replace(plan.labels, first=args.first))
        written = _write(args, plan, plan, _racks(args.racks, list(plan.rack)), args.font, starting)
    return _told(args, plan, *written)


def _steps(args: argparse.Namespace) -> list[str]:
    return [*(kind for kind in KINDS if kind == "plan" or kind in args.only), "save"]


def _write(
    args: argparse.Namespace,
    plan: "Plan",
    issued: "Plan | None",
    racks: list[str],
    font: Path | None,
    starting: Callable[[str], None],
) -> tuple[Package, "Published", list[str]]:
    from trayline.write.folder import publish

    package = render(plan, args.only, starting, racks, font)
    starting("save")
    published = publish(args.output, package.files, args.force)
    return (
        package,
        published,
        [_of_earlier_plan(published.earlier_plan, plan, issued)] if published.earlier_plan else [],
    )


def _told(args: argparse.Namespace, plan: "Plan", package: Package, published: "Published", warning: list[str]) -> int:
    names = dict.fromkeys(name.partition("/")[0] + "/" * ("/" in name) for name in package.files)
    report(plan, [("Files", f"{args.output}: {', '.join(names)}")])
    notes = package.notes + warning
    if plan.change:
        notes.append(
            "Order from bom-change.csv: bom.csv is the whole plant. The labels and pull sheets are the new ones."
        )
    if plan.change and any(task.action != "pull" for task in plan.change.tasks):
        notes.append("The change order moves or removes what is in service, so some links will be down meanwhile.")
    if published.removed:
        notes.append(f"Removed from the earlier package: {listing(published.removed, 12)}.")
    if published.kept:
        notes.append(f"Left in place, since edited, but not part of this package: {', '.join(published.kept)}.")
    if plan.errors:
        notes.append("The plan has errors, so the package is stamped NOT FOR ORDER.")
    print("".join(f"{note}\n" for note in notes), end="", file=sys.stderr)
    return ERRORS_FOUND if plan.errors else CLEAN


def _of_earlier_plan(copy: Path, plan: "Plan", issued: "Plan | None") -> str:
    """What to say of the different plan that the folder held."""
    from trayline.read.plan import read_plan
    from trayline.revision.change import difference

    said = f"The folder held a different plan, which is kept as {copy.name}."
    try:
        old = read_plan(copy)
    except InputError:
        return said
    if issued is None or issued.cables != old.cables:
        found = difference(old, plan)
        said += (
            f" {len(found.changed) + len(found.removed):,} of its {len(old.cables):,} cable ids have changed or gone."
        )
        said += f" To keep them, plan again with --from {copy}."
    return said


def _racks(typed: str, known: list[str]) -> list[str]:
    names = [resolve(name.strip(), known) for name in typed.split(",") if name.strip()]
    stop_on(
        Problem(Where("--racks"), f'the floorplan has no rack "{e}"', suggest(e, known))
        for e in names
        if e not in known
    )
    return names

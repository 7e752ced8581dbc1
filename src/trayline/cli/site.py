"""`trayline diff` and `trayline verify`: after the first order."""

import argparse
import sys
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from trayline.cli.shared import CLEAN, ERRORS_FOUND, Commands, print_json, with_json
from trayline.model.errors import InputError, Problem, Where
from trayline.words import count, listing


def add(commands: Commands) -> None:
    diff = commands.add_parser("diff", help="say what to pull, move and remove to get from one plan to another")
    diff.add_argument("old", type=Path, metavar="OLD.json")
    diff.add_argument("new", type=Path, metavar="NEW.json")
    with_json(diff)
    diff.set_defaults(command=_diff)

    verify = commands.add_parser("verify", help="hold a plan against what the network reports")
    verify.add_argument("plan", type=Path, metavar="PLAN.json")
    dumps = "the output of ibnetdiscover, iblinkinfo or LLDP, or a link list; HOST=FILE if it does not name its host"
    verify.add_argument("files", nargs="+", metavar="FILE", help=dumps)
    verify.add_argument("--names", type=Path, metavar="FILE", help="a table with the columns seen and name")
    verify.add_argument("--pdf", type=Path, metavar="FILE", help="write a punch list to this new file")
    with_json(verify)
    verify.set_defaults(command=_verify)


def _diff(args: argparse.Namespace) -> int:
    from trayline.measure.remeasure import remeasured
    from trayline.read.plan import read_plan
    from trayline.revision.change import change, difference

    old, new = remeasured(read_plan(args.old)), remeasured(read_plan(args.new))
    found, tasks = difference(old, new), change(old, new).tasks
    if args.json:
        print_json(asdict(found) | {"tasks": tasks})
        return CLEAN
    for task in tasks:
        print(f"{task.action:<7}{task.subject}  {task.what}: {'  ->  '.join(filter(None, (task.was, task.now)))}")
    print(
        f"{count(len(found.added), 'cable')} added, {len(found.changed):,} changed and {len(found.removed):,} removed."
    )
    return CLEAN


def _verify(args: argparse.Namespace) -> int:
    from trayline.analysis.verify import verify
    from trayline.read.dumps import read_dumps, read_names
    from trayline.read.plan import read_plan

    plan = read_plan(args.plan)
    dumps = read_dumps(args.files, plan.device)
    found = verify(plan, dumps, read_names(args.names, plan.device) if args.names else {})
    if args.pdf:
        from trayline.write.sheets.punch_list import punch_list

        _write_new(args.pdf, punch_list(plan, found))
    notes = [note for dump in dumps for note in dump.notes]
    if found.strangers:
        notes.append(
            f"The plan has no device named {listing(found.strangers)}. If it knows them otherwise, use --names."
        )
    if not found.matched:
        notes.append("No link of this plan is confirmed by these files.")
    print("".join(f"{note}\n" for note in notes), end="", file=sys.stderr)
    if args.json:
        print_json(found)
    else:
        for rack, items in groupby(found.findings, key=lambda item: item.rack):
            print(f"Rack {rack}", *(f"  [{item.rule}] {item.message}" for item in items), sep="\n")
        found_count = count(len(found.findings), "finding")
        print(f"{count(found.matched, 'link')} as planned, {found_count}, {found.not_seen:,} not seen.")
    faults = any(item.rule != "unconfirmed" for item in found.findings)
    return ERRORS_FOUND if faults or not found.matched else CLEAN


def _write_new(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        problem = Problem(
            Where(str(path)), f"cannot write it: {error.strerror}", "name a new file in a folder that exists"
        )
        raise InputError(problem) from error

"""The `trayline` command: arguments, exit status, stdout and stderr. Commands import what they need when they run."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from trayline import __version__
from trayline.model.errors import InputError, suggest
from trayline.model.plan import Plan
from trayline.model.summary import summary
from trayline.model.words import listing
from trayline.write import KINDS

CLEAN, ERRORS_FOUND, UNUSABLE, INTERRUPTED = 0, 1, 2, 130
_MOST_FINDINGS = 30


def run() -> NoReturn:
    """The entry point of the process."""
    gc.disable()  # a run makes many small objects and little garbage; collecting only costs time
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy otherwise starts threads that nothing here uses
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        status = 141
    sys.stderr.flush()
    os._exit(status)  # every file is closed, and taking the libraries apart object by object is slow


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    try:
        return int(args.command(args))
    except InputError as error:
        print(error, file=sys.stderr)
        return UNUSABLE
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="trayline",
        description="Place-and-route for a data hall.",
        epilog="Exit status: 0, no error finding; 1, at least one; 2, the input is unusable and nothing was written.",
    )
    parser.add_argument("--version", action="version", version=f"trayline {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    plan = commands.add_parser("plan", help="plan a design and write its package")
    plan.add_argument("design", type=Path, metavar="DESIGN", help="a design in YAML")
    plan.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the package's folder")
    plan.add_argument("--only", type=_kinds, default=KINDS, metavar="KIND,...", help=f"some of {', '.join(KINDS)}")
    plan.add_argument("--force", action="store_true", help="replace files that were edited, or are not Trayline's")
    plan.set_defaults(command=_plan)

    check = commands.add_parser("check", help="give findings and totals, and write nothing")
    check.add_argument("file", type=Path, metavar="DESIGN|PLAN.json", help="a plan is checked from its own contents")
    check.add_argument("--json", action="store_true", help="print one JSON value")
    check.set_defaults(command=_check)

    explain = commands.add_parser("explain", help="show one link's or cable's length, medium, fibres and loss")
    explain.add_argument("plan", type=Path, metavar="PLAN.json")
    explain.add_argument("id", metavar="ID", help="a link, such as L00001, or a cable, such as C00001")
    explain.set_defaults(command=_explain)
    return parser


def _kinds(typed: str) -> list[str]:
    kinds = [kind.strip().casefold() for kind in typed.split(",")]
    for kind in kinds:
        if kind not in KINDS:
            raise argparse.ArgumentTypeError(f'this version writes no "{kind}"; {suggest(kind, KINDS)}')
    return kinds


def _plan(args: argparse.Namespace) -> int:
    from trayline.write import render
    from trayline.write.folder import publish

    with _progress(*(kind for kind in KINDS if kind == "plan" or kind in args.only), "save") as starting:
        plan = _planned(args.design, starting)
        files = render(plan, args.only, starting)
        starting("save")
        published = publish(args.output, files, args.force)
    _report(plan, [("Files", f"{args.output}: {', '.join(files)}")])
    if published.removed:
        print(f"Removed from the earlier package: {', '.join(published.removed)}.", file=sys.stderr)
    if published.kept:
        stale = f"Left in place, since edited, but not part of this package: {', '.join(published.kept)}."
        print(stale, file=sys.stderr)
    if any(name.endswith(".pdf") for name in files) and not files["plan.json"].isascii():
        from trayline.write.fonts import can_print

        if odd := sorted(each for each in set(files["plan.json"].decode()) if not (each.isascii() or can_print(each))):
            print(f"The PDFs' font cannot set {listing(odd)}; they print as codes, like <U+4E2D>.", file=sys.stderr)
    if plan.errors:
        print("The plan has errors, so the package is stamped NOT FOR ORDER.", file=sys.stderr)
    return ERRORS_FOUND if plan.errors else CLEAN


def _check(args: argparse.Namespace) -> int:
    from pydantic_core import to_json

    from trayline.check import rechecked
    from trayline.read.plan import is_plan, read_plan

    with _progress() as starting:
        plan = rechecked(read_plan(args.file)) if is_plan(args.file) else _planned(args.file, starting)
    if args.json:
        import json

        print(json.dumps(json.loads(to_json({"findings": plan.findings, "totals": plan.totals})), indent=1))
    else:
        _report(plan, [])
    return ERRORS_FOUND if plan.errors else CLEAN


def _explain(args: argparse.Namespace) -> int:
    from trayline.check import rechecked
    from trayline.read.plan import read_plan
    from trayline.review.explain import explain

    print(explain(rechecked(read_plan(args.plan)), args.id, str(args.plan)))
    return CLEAN


def _planned(design: Path, starting: Callable[[str], None]) -> Plan:
    starting("read")
    from trayline.pipeline import plan
    from trayline.read.design import read_design

    return plan(read_design(design), starting)


def _report(plan: Plan, more: list[tuple[str, str]]) -> None:
    for finding in plan.findings[:_MOST_FINDINGS]:
        print(f"{finding.severity} [{finding.rule}] {finding.message}")
        print(f"  subjects: {listing(finding.subjects)}\n  fix: {finding.fix}\n")
    if len(plan.findings) > _MOST_FINDINGS:
        print(f"... and {len(plan.findings) - _MOST_FINDINGS} more; `trayline check --json` gives them all.\n")
    print(plan.name)
    for subject, words in [*summary(plan), *more]:
        print(f"  {subject:<10} {words}")


@contextmanager
def _progress(*after_check: str) -> Iterator[Callable[[str], None]]:
    """Yields a function to call as each step starts. It draws a bar, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from tqdm import tqdm

    steps = ["read", "fabric", "place", "route", "plant", "check", *after_check]
    with tqdm(total=len(steps), leave=False, bar_format="{desc:<10} {bar} {n}/{total}") as bar:

        def starting(step: str) -> None:
            bar.n = steps.index(step)
            bar.set_description_str(step)

        yield starting

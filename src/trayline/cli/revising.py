"""What the commands that plan a design have in common: which earlier plan they revise, and how much of it is built."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from trayline.cli.shared import add_table_flags, print_notes, table_source
from trayline.model.errors import InputError, Problem, Where
from trayline.words import listing

if TYPE_CHECKING:
    from trayline.project.basis import Basis


def add_basis_flags(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(unbuilt=False, progress=[])
    which = parser.add_mutually_exclusive_group()
    keep = "revise this plan, and not the design's latest issue"
    which.add_argument("--from", dest="issued", type=Path, metavar="OLD/plan.json", help=keep)
    which.add_argument("--fresh", action="store_true", help="revise nothing: any position or id may change")


def add_progress_flags(parser: argparse.ArgumentParser) -> None:
    how_far = parser.add_mutually_exclusive_group()
    how_far.add_argument(
        "--unbuilt", action="store_true", help="the earlier plan is bought, but nothing is installed yet"
    )
    words = "scans or test results that show what is installed of the earlier plan; the rest counts as stock"
    how_far.add_argument("--progress", type=Path, action="append", default=[], metavar="FILE", help=words)
    add_table_flags(parser, "the --progress files")


def basis_from(args: argparse.Namespace, design: Path, output: Path | None = None) -> "Basis":
    from trayline.check import checked
    from trayline.model.issued import Built
    from trayline.project.basis import basis_of

    basis = basis_of(design, args.issued, args.fresh, output)
    if not (args.unbuilt or args.progress):
        return basis
    if (earlier := basis.earlier) is None:
        flag, fix = "--unbuilt" if args.unbuilt else "--progress", "issue the design first, or add --from OLD/plan.json"
        raise InputError(Problem(Where(flag), "this option describes an earlier plan, and none is given", fix))
    basis = replace(basis, bought=earlier, quoted=None, to_do=(), words=basis.words.partition(", which is")[0])
    if args.unbuilt:
        return replace(basis, built=Built())
    from trayline.read.progress import read_progress  # its readers are slow to import

    found = read_progress(checked(earlier), [table_source(args, path) for path in args.progress])
    unknown = [f"The plan has no {listing(found.unknown)}, which those files name."] if found.unknown else []
    theirs = [test.test for test in found.failures if any(earlier.cable[name].installed for name in test.cables)]
    words = "A trunk that was installed already is not replaced: put its bad legs under `used`, and plan again."
    print_notes(
        (*found.assumptions, *found.notes, *unknown, *([f"{listing(theirs)} failed. {words}"] if theirs else []))
    )
    return replace(basis, built=Built(found.installed, found.failed))


def revises(basis: "Basis") -> list[tuple[str, str]]:
    """The summary's line, if anything is revised."""
    return [("Revises", basis.words)] if basis.words else []

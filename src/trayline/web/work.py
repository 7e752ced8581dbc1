"""What a process of the editor does: it reads the design from the disk, and reports as it goes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from trayline import pipeline
from trayline.model.catalog import Catalog
from trayline.model.design import Design, Strategy
from trayline.model.errors import InputError
from trayline.model.floorplan import Tray
from trayline.model.plan import Plan
from trayline.project.basis import Basis, basis_of, next_revision, planned
from trayline.project.issuing import Wanted, issue
from trayline.project.notices import folder_notices, notices
from trayline.read.catalog.built_in import built_in, catalog_of
from trayline.read.design import read_design
from trayline.web.bill import bill_files, bills
from trayline.web.hall import Hall, read_for_editing
from trayline.web.remedies import is_question, remedies
from trayline.words import count
from trayline.write import KINDS, render
from trayline.write.folder import publish
from trayline.write.job import Job
from trayline.write.report import contents
from trayline.write.report.document import as_json
from trayline.write.report.overview import Figure, findings, headline

Tell = Callable[[object], None]
_SLOW_LINKS = 3000
"""With more links than this, trying every placement takes long enough for a provisional plan to be worth making."""


class Project(NamedTuple):
    design: Path
    output: Path
    given: Basis | None = None
    """What --from or --fresh says is to be revised."""
    force: bool = False

    def basis(self) -> Basis:
        return self.given or basis_of(self.design)


class Stage(NamedTuple):
    name: str


class Models(NamedTuple):
    servers: list[str]
    switches: list[str]


class Planned(NamedTuple):
    contents: str
    """For the page, as JSON."""
    figures: list[Figure]
    rules: list[str]
    """That of each finding."""
    proposed: tuple[Tray, ...]
    strategy: Strategy | None
    """The placement for the next change's provisional plan, if it should have one."""
    downloads: dict[str, bytes]


class Written(NamedTuple):
    notes: list[str]
    is_refused: bool = False


def plan_for_page(project: Project, tell: Tell) -> Planned:
    hall = Hall()
    with suppress(InputError):  # reading the design meets the same error, with all the others
        tell(hall := read_for_editing(project.design))
    try:
        basis = project.basis()
        design = read_design(project.design, basis.bought)
    except InputError:
        tell(_models(catalog_of(built_in())))
        raise
    tell(_models(design.catalog))
    plan = _planned(basis, design, tell)
    tell(Stage("report"))
    is_slow = design.placement is Strategy.AUTO and len(plan.links) > _SLOW_LINKS and not basis.earlier
    chosen = (strategy for strategy in pipeline.FIXED if is_slow and strategy in plan.placement.partition(";")[0])
    return _for_page(plan, hall, basis, next(chosen, None))


def provisional_plan(strategy: Strategy, project: Project, tell: Tell) -> Planned | None:
    """With only the placement that won last time. None if the design now names its own."""
    design = read_design(project.design)
    if design.placement is not Strategy.AUTO:
        return None
    plan = pipeline.plan(replace(design, placement=strategy))
    return _for_page(plan, read_for_editing(project.design), Basis(), strategy)


def _for_page(plan: Plan, hall: Hall, basis: Basis, strategy: Strategy | None) -> Planned:
    job, named = Job(plan), [(finding.name, each) for finding, each in zip(findings(plan), plan.findings, strict=True)]
    shown = contents(job) | {
        "remedies": [(name, remedies(finding, plan, hall)) for name, finding in named],
        "questions": [name for name, finding in named if is_question(finding)],
        "bills": list(bills(job)),
        "notices": ([f"This revises {basis.words}."] if basis.words else []) + notices(plan),
        "revision": plan.issue.revision or next_revision([]),
        "issues": [asdict(e.issue) | {"status": e.status, "folder": str(e.folder)} for e in basis.issues],
    }
    found = [finding.rule for finding in plan.findings]
    proposed = tuple(tray for tray in plan.trays if tray.proposed)
    return Planned(as_json(shown), list(headline(plan)), found, proposed, strategy, bill_files(job))


def issue_package(wanted: Wanted, project: Project, tell: Tell) -> Written:
    basis = project.basis()
    design = read_design(project.design, basis.bought)
    _, kept, notes = issue(project.design, design, basis, wanted, lambda name: tell(Stage(name)), workers=1)
    if not kept:
        return Written(notes, is_refused=True)
    return Written([f"Issue {kept.issue.revision} is kept in {kept.folder}.", *notes])


def write_package(project: Project, tell: Tell) -> Written:
    basis = project.basis()
    design = read_design(project.design, basis.bought)
    plan = _planned(basis, design, tell)
    package = render(plan, KINDS, lambda kind: tell(Stage(kind)), font=design.font, workers=1)
    published = publish(project.output, package.files, project.force)
    notes = [f"Wrote {count(len(package.files), 'file')} to {project.output}.", *package.notes]
    return Written([*notes, *folder_notices(published, plan, basis.earlier), *notices(plan)])


def _planned(basis: Basis, design: Design, tell: Tell) -> Plan:
    return planned(design, basis, lambda name: tell(Stage(name)))


def _models(catalog: Catalog) -> Models:
    """A switch has more cages than any server."""
    models = sorted((model for model in catalog.models.values() if model.cages and not model.slots), key=lambda e: e.id)
    is_switch = {model.id: not model.gpus and len(model.cages) > 16 for model in models}
    servers = [name for name in is_switch if not is_switch[name]]
    return Models([*servers, *sorted(catalog.racks)], [name for name in is_switch if is_switch[name]])

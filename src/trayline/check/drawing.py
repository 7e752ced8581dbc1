"""What was guessed or left out in reading the hall's drawing."""

from collections.abc import Iterator

from trayline.model.findings import Finding, Severity
from trayline.model.plan import Plan


def assumptions(plan: Plan) -> Iterator[Finding]:
    for each in plan.assumptions:
        yield Finding("drawing", Severity.WARNING, each.subjects, each.message, each.fix)

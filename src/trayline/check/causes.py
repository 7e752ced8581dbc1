"""One cause is one finding with many subjects."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from trayline.model.plan import Finding, Severity
from trayline.model.words import count


@dataclass
class _Cause:
    message: str
    fix: str
    by: float
    cases: int = 0
    subjects: dict[str, None] = field(default_factory=dict)


class Causes:
    """Gathers cases by rule and cause. Each finding is worded for its worst case, and counts the rest."""

    def __init__(self, noun: str, severity: Severity = Severity.ERROR) -> None:
        self._noun, self._severity = noun, severity
        self._causes: dict[tuple[str, Hashable], _Cause] = {}

    def add(self, rule: str, cause: Hashable, subjects: Iterable[str], message: str, fix: str, by: float = 0) -> None:
        known = self._causes.setdefault((rule, cause), _Cause(message, fix, by))
        if by > known.by:
            known.message, known.fix, known.by = message, fix, by
        known.cases += 1
        known.subjects |= dict.fromkeys(subjects)

    def __iter__(self) -> Iterator[Finding]:
        for (rule, _), cause in self._causes.items():
            message = cause.message
            if cause.cases > 1:
                message += f" This is {'the worst' if cause.by else 'one'} of {count(cause.cases, self._noun)}."
            yield Finding(rule, self._severity, tuple(cause.subjects), message, cause.fix)

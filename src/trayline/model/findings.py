"""What a rule reports."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    WAIVED = "waived"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    subjects: tuple[str, ...]
    message: str
    fix: str
    reason: str = ""
    """Why it was waived."""

"""One located finding."""

from enum import Enum
from typing import NamedTuple

from lakelint.documents import Span


class Severity(Enum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @property
    def rank(self) -> int:
        """Lower is worse."""
        return ("error", "warning", "note").index(self.value)


class Related(NamedTuple):
    span: Span
    message: str


class Edit(NamedTuple):
    """Replaces `text[start:end]` of the finding's own file, as `Document.text` has it."""

    start: int
    end: int
    replacement: str


class Finding(NamedTuple):
    rule: str
    severity: Severity
    # Names the field and values, but no line number or list index: it feeds the fingerprint.
    message: str
    help: str
    span: Span
    source: str | None  # The line's text; None where it may hold a protected value.
    subject: str  # The key path without list indexes, which survives moved lines.
    related: tuple[Related, ...] = ()
    fix: tuple[Edit, ...] = ()
    fingerprint: str = ""
    former_rule: str = ""  # The code that it had in an earlier release, which still silences it.

"""One located finding."""

from collections.abc import Iterable
from typing import NamedTuple

from lakelint.documents import Correction, Span
from lakelint.model.severity import Severity

CAUSED_HERE = "this edit causes it"  # The message of the related place that is a cause.
FLOOD = 5  # This many findings with one cause fold into one. A macro's findings always fold.


class Related(NamedTuple):
    span: Span
    message: str


class Edit(NamedTuple):
    """Replaces `text[start:end]` of the finding's own file, as `Document.text` has it."""

    start: int
    end: int
    replacement: str


class Offer(NamedTuple):
    """A fix for a reviewer to accept, with the whole lines that it edits."""

    title: str
    line: int  # The number of the first line.
    before: str
    edits: tuple[Edit, ...]  # In order, with offsets in `before`.

    @property
    def after(self) -> str:
        return applied(self.before, self.edits)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column in the file of an offset in `before`."""
        line = self.line + self.before.count("\n", 0, offset)
        return line, offset - self.before.rfind("\n", 0, offset)


def in_text_order(edits: Iterable[Edit]) -> list[Edit]:
    """Several insertions at one offset keep the order that they have."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def applied(text: str, edits: Iterable[Edit]) -> str:
    """The text after edits that are in order and do not overlap."""
    pieces = []
    position = 0
    for start, end, replacement in edits:
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]


class RemovedLine(NamedTuple):
    span: Span  # At the base.
    source: str | None  # The line's text, if a report should show it in place of the finding's.


class Cause(NamedTuple):
    """The edit behind a finding that is not on an edited line, or that is about a removal."""

    span: Span | None  # An edited line, or one next to a deletion. None for a deleted file.
    removed: RemovedLine | None = None


class Shared(NamedTuple):
    """What a fault may share with the faults of other jobs, so that a run can fold them."""

    job: str
    is_test: bool
    likeness: str = ""  # The same for faults that are about one thing, such as a missing macro.
    macro: str = ""  # The macro that is at fault.
    on_macro: "Finding | None" = None  # The finding, as it stands on that macro's line.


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
    fix: tuple[Edit, ...] = ()  # What `--fix` applies.
    fingerprint: str = ""
    former_rule: str = ""  # The rule's name in an earlier release, which still silences it.
    suggestion: Correction | None = None  # A guess, so `--fix` never applies it.
    offer: Offer | None = None  # The fix or the suggestion. A run adds it last.
    # Used to find the edit behind a compile fault: the name at fault, and the job's file. The
    # span is in another file if the fault is reported on a contract or a test.
    about: str = ""
    job_path: str = ""
    shared: Shared | None = None  # Cleared once findings are folded.
    cause: Cause | None = None
    marks_gap: bool = False  # The span only says where something was, so nothing is underlined.
    position: int = 0  # Orders the findings of one rule at one span, and so their fixes.

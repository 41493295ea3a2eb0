"""Inputs that a change has probably mistyped.

A name that matches no table may be a table outside the repository, so it is no fault by itself.
But `table:tidse`, where the base had `table:tides`, also drops the job out of every lineage check.
"""

from collections.abc import Iterator

from lakelint.checks.compile.spelling import wrong_letters
from lakelint.documents import Correction
from lakelint.graph.comparison import Comparison
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.names import ANY, TableName
from lakelint.model.severity import Severity
from lakelint.model.steps import Lookup

_MOST_WRONG_LETTERS = 2
_LETTERS_FOR_EACH_WRONG_ONE = 3
_LONGEST_PART = 200


def mistyped_inputs(job: Job, comparison: Comparison) -> Iterator[Diagnostic]:
    """The new inputs of a job that name no table, and nearly name one that it read at the base."""
    base, head = comparison.base, comparison.head
    unknown = [
        read
        for read in head.compiled(job).sources
        if not (read.dependency.if_missing or read.doubt or read.table.pattern)
        if not head.catalog.find(read._replace(presumed=()), job.path).tables
        if read.lookup is not Lookup.BUILT  # A contract's own name, which no job has to build.
    ]
    if not unknown:
        return
    reads = [(old, read) for old in comparison.earlier(job) for read in base.reads(old)]
    written_before = {read.table for _, read in reads}
    unknown = [read for read in unknown if read.table not in written_before]
    resolved = {
        name: None
        for old, read in (reads if unknown else ())
        for table in base.find(read, old).tables
        for name in (read.table, *table.names)
        if head.catalog.written_as(name)
    }
    for read in unknown:
        slips = (_slip(name, meant) for name in read.names for meant in resolved)
        if slip := next(filter(None, slips), None):
            wrong, right = slip
            message = (
                f"{job.name} now names `{wrong}`, and nothing in this repository writes that "
                f"table; did you mean `{right}`?"
            )
            fault = Diagnostic(
                Code.UNKNOWN_TABLE, read.at, message, wrong, severity=Severity.WARNING
            )
            yield fault._replace(node=read.node, suggestion=Correction(wrong, right))


def _slip(written: TableName, meant: TableName) -> tuple[str, str] | None:
    """The one part in which two names differ, if it differs as a typing mistake would."""
    may_be_shorter = written.space == "table"
    if written.space != meant.space or not (
        may_be_shorter or len(written.parts) == len(meant.parts)
    ):
        return None
    pairs = zip(reversed(written.parts), reversed(meant.parts), strict=False)
    differing = [pair for pair in pairs if pair[0] != pair[1] and ANY not in pair]
    return differing[0] if len(differing) == 1 and _is_near(*differing[0]) else None


def _is_near(written: str, meant: str) -> bool:
    longest = max(len(written), len(meant))
    if longest > _LONGEST_PART:
        return False
    allowed = min(_MOST_WRONG_LETTERS, longest // _LETTERS_FOR_EACH_WRONG_ONE)
    return wrong_letters(written, meant) <= allowed

"""Finds the schema change behind a consumer's new fault, so that one fault is one finding."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lakelint.graph.comparison import Comparison, Diagnosed
from lakelint.graph.graph import names_table
from lakelint.graph.walk import Hit, Visit, Walk
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.diagnostics import Cause, Code, Proof
from lakelint.model.jobs import Job
from lakelint.model.severity import Severity
from lakelint.model.sql_text import place_of
from lakelint.model.tables import Table

_OF_TYPES = (Code.TYPE_MISMATCH, Code.UNION_MISMATCH, Code.CONTRACT_MISMATCH)
# The faults that each kind of change can cause.
_CAUSED_BY = {
    ChangeKind.COLUMN_REMOVED: (Code.UNKNOWN_COLUMN, Code.UNKNOWN_TABLE, Code.CONTRACT_MISMATCH),
    ChangeKind.COLUMN_ADDED: (Code.AMBIGUOUS_COLUMN, Code.DUPLICATE_COLUMN, Code.CONTRACT_MISMATCH),
    ChangeKind.COLUMNS_REORDERED: (*_OF_TYPES, Code.UNION_MISALIGNED),
    **dict.fromkeys(
        (
            ChangeKind.TYPE_CHANGED,
            ChangeKind.TYPE_NARROWED,
            ChangeKind.TYPE_WIDENED,
            ChangeKind.MASKING_CHANGED,
        ),
        _OF_TYPES,
    ),
}
_CHANGE_THE_WIDTH = (ChangeKind.COLUMN_REMOVED, ChangeKind.COLUMN_ADDED)
_WARNINGS = (Code.UNION_MISALIGNED,)


class Failure(NamedTuple):
    """A consumer that a change gives a fault."""

    hit: Hit
    is_error: bool  # False if the fault is a warning, or is not proven.


class Failures:
    """The new faults of a change, and which of them a schema change has explained."""

    def __init__(self, comparison: Comparison) -> None:
        self._graph = graph = comparison.head
        self._all = list(comparison.new_diagnostics())
        self._explained: set[int] = set()
        self._by_column: dict[tuple[Table, tuple[str, ...]], list[int]] = defaultdict(list)
        self._by_job: dict[Job, list[int]] = defaultdict(list)
        for number, (job, each) in enumerate(self._all):
            # An unproven type fault counts too, since a schema change may turn out to cause it.
            is_of_types = each.code in (Code.TYPE_MISMATCH, Code.UNION_MISMATCH)
            if each.proven or (is_of_types and each.proof is not Proof.AVOIDABLE):
                self._by_job[job].append(number)
                for source, path in each.causes:
                    for table in graph.find(graph.compiled(job).sources[source], job).tables:
                        self._by_column[table, path[:1]].append(number)
        self._tables = {table for table, _ in self._by_column}
        self._place = cache(lambda number: place_of(self._all[number][1].at))

    def __bool__(self) -> bool:
        return bool(self._by_column)

    @property
    def unexplained(self) -> list[Diagnosed]:
        return [found for number, found in enumerate(self._all) if number not in self._explained]

    def lacking(self, job: Job) -> set[Cause]:
        """The columns that a job names, and that are proven to be missing."""
        found = (self._all[number][1] for number in self._by_job.get(job, ()))
        return {
            cause for each in found if each.code is Code.UNKNOWN_COLUMN for cause in each.causes
        }

    def caused_by(self, kind: ChangeKind, walk: Walk) -> Iterator[Failure]:
        """Each consumer that fails where the changed column arrives."""
        for (table, path), visit in walk.visits.items():
            if table not in self._tables:
                continue
            numbers = [
                number
                for number in self._by_column.get((table, path[:1]), ())
                if self._all[number][1].code in _CAUSED_BY.get(kind, ())
            ]
            if kind in _CHANGE_THE_WIDTH and self._is_carried(visit):
                wide = self._by_column.get((table, ()), ())
                numbers += [n for n in wide if self._all[n][1].code is Code.UNION_MISMATCH]
            for number in numbers:
                job, each = self._all[number]
                self._explained.add(number)
                reference = ".".join(path)
                hit = Hit(
                    job, each.node, self._place(number), reference, "", visit, fault=each.message
                )
                yield Failure(
                    hit, each.code not in _WARNINGS and each.severity is not Severity.WARNING
                )

    def explain_removal(self, table: Table, walk: Walk) -> None:
        for hit in walk.hits:
            sources = self._graph.compiled(hit.job).sources
            for number in self._by_job.get(hit.job, ()):
                each = self._all[number][1]
                if each.code is Code.UNKNOWN_TABLE and any(
                    not path and names_table(sources[source], table) for source, path in each.causes
                ):
                    self._explained.add(number)

    def _is_carried(self, visit: Visit) -> bool:
        """Whether the column is the changed one itself, or only a star brought it here."""
        field = self._graph.output(visit.table).fields.get(visit.path[0])
        return len(visit.path) == 1 and (not visit.depth or field is None or field.starred)

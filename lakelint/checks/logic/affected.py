"""The tables to rebuild. One is left out only if its data is known to stay the same."""

from collections.abc import Iterable, Iterator, Sequence

from lakelint.checks.compile.findings import new_faults
from lakelint.checks.context import Context
from lakelint.checks.logic.differences import (
    LogicDifference,
    changed_keys,
    differences,
    predecessor,
)
from lakelint.checks.logic.edited_tests import edited_tests, upgraded_tests
from lakelint.checks.logic.edits import LogicEdits
from lakelint.checks.logic.reach import Aspect, Part, reach
from lakelint.checks.logic.reached import label_of
from lakelint.checks.logic.upgrades import upgraded_packages
from lakelint.errors import CannotRun
from lakelint.findings.change import some_names
from lakelint.findings.logic import Affected, AffectedTable
from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.model.diagnostics import Code
from lakelint.model.jobs import Definition, Job
from lakelint.model.steps import Opaque, Read
from lakelint.model.tables import DatabaseTable, IntermediateTable, Table, kept_rows_of
from lakelint.tree import Unreadable
from lakelint.tree.external import is_external

MOST_NAMED = 3
NEW_TEST = "it is a new or changed test"

_NONE = Definition()

# Why a table differs, and which of its parts its readers then see differently.
_Reason = tuple[str, list[Part]]


def affected(context: Context) -> Affected:
    if context.base is None:
        raise CannotRun("`affected` needs a revision to compare with: pass --base REV or --staged")
    if not context.changed:
        return Affected(context.base.commit, [])
    comparison = context.comparison
    graph, changed = comparison.head, set(context.changed)
    reasons: dict[Table, str] = {}
    starts: list[Part] = []
    for each in with_edited_files(comparison, changed):
        for reason, parts in _reasons(each, comparison, changed):
            reasons.setdefault(each.after, reason)
            starts += parts
    for part, found in reach(graph, [starts]).items():
        if isinstance(part.table, Table) and found.via:
            reasons.setdefault(part.table, f"it reads {_described(found.via)}")
    alone = []  # The tests that no selected table brings with it.
    for test in (*edited_tests(comparison), *upgraded_tests(comparison)):
        if tested := _tested(graph, test):
            for table in tested:
                reasons.setdefault(table, f"the {_called(test)} is new or changed")
        elif selector := (test.definition or _NONE).selector:
            alone.append(AffectedTable(test.name, test.path, NEW_TEST, selector))
    tables = [
        AffectedTable(table.label, table.at.path, reason, (job.definition or _NONE).selector)
        for table, reason in reasons.items()
        if _is_built(table, job := graph.catalog.writer[table]) and not is_external(job.path)
    ]
    faults = dict.fromkeys(new_faults(comparison, changed))
    unread = [(context.documents.locate(at), why) for at, why in faults]
    return Affected(context.base.commit, [*tables, *alone], tuple(unread))


def _tested(graph: Graph, test: Job) -> list[Table]:
    """The table that a test reads first, if dbt builds it. Selecting that runs the test too."""
    first = next((step for step in test.steps if isinstance(step, Read)), None)
    found = graph.find(first, test).tables if first else ()
    return [t for t in found if (graph.catalog.writer[t].definition or _NONE).selector]


def _called(test: Job) -> str:
    return test.name if " " in test.name else f"test {test.name}"


def _is_built(table: Table, job: Job) -> bool:
    is_listed = not isinstance(table, (IntermediateTable, DatabaseTable))
    is_written = is_listed and table.relation is not None
    return is_written or (job.definition or _NONE).rows_in_file


def with_edited_files(comparison: Comparison, changed: set[str]) -> Iterator[LogicDifference]:
    """The comparison's differences, and an empty one for each other table of an edited file.

    An edit to a seed's rows, or to code that is not followed, may leave the job as it was.
    """
    base, head = comparison.base.catalog, comparison.head.catalog
    compared = set(comparison.after)
    yield from differences(comparison)
    for path in sorted(changed):
        for job in head.in_file(path):
            if job not in compared:
                # Two projects may build the file. The job's own project comes first.
                unit = head.unit_of(job)
                jobs = sorted(base.in_file(path), key=lambda old: base.unit_of(old) != unit)
                earlier = [table for old in jobs for table in old.tables]
                yield from (
                    LogicDifference(predecessor(table, earlier), table) for table in job.tables
                )


def _reasons(
    found: LogicDifference, comparison: Comparison, changed: set[str]
) -> Iterator[_Reason]:
    base, head = comparison.base, comparison.head
    table = found.after
    rows = [Part(table, Aspect.ROWS)]
    if found.before is None:
        yield "it is new", rows
        return
    old, new = base.catalog.writer[found.before], head.catalog.writer[found.after]
    was, now = old.definition or _NONE, new.definition or _NONE
    if has_edited_rows(comparison, old, new, changed):
        yield "its rows were edited", rows
    if found.rows:
        yield "its filters, joins, grouping or inputs changed", rows
    if found.values:
        yield f"the logic of {_some(found.values)} changed", _values(table, found.values)
    if found.columns or found.reordered:
        what = f"columns changed: {_some(found.columns)}" if found.columns else "columns moved"
        yield f"its {what}", [*_values(table, found.columns), Part(table, Aspect.LAYOUT)]
    if found.renamed:
        pairs = [f"{former} to {key}" for key, former in found.renamed.items()]
        # The rows that a table keeps between runs have no values under the new name.
        aspect = (
            Aspect.VALUES if kept_rows_of(table).on_addition or table.keeps_history else Aspect.NAME
        )
        parts = [Part(table, aspect, key) for key in found.renamed]
        yield f"it renames {_some(pairs)}", [*parts, *_values(table, found.renamed.values())]
    if settings := changed_keys(was.settings, now.settings):
        yield f"its {_some(settings)} changed", rows
    if settings := changed_keys(was.storage, now.storage):
        yield f"its {_some(settings)} changed", []
    if packages := upgraded_packages(old, new, head):
        yield f"the version of {_some(packages)} changed", rows
    if _inputs(base, old) != _inputs(head, new):
        yield "it reads another table", rows
    if has_unseen_edit(comparison, old, new, changed):
        yield "its code changed, and not all of it can be analysed", rows


def _values(table: Table, keys: Iterable[str]) -> list[Part]:
    return [Part(table, Aspect.VALUES, key) for key in keys]


def has_unseen_edit(comparison: Comparison, old: Job, new: Job, changed: set[str]) -> bool:
    was, now = old.definition or _NONE, new.definition or _NONE
    if was.unresolved or now.unresolved:
        return was.unresolved != now.unresolved
    if any(isinstance(step, Opaque) and step.into for job in (old, new) for step in job.steps):
        return new.path in changed or old.path != new.path
    found = (*comparison.base.compiled(old).diagnostics, *comparison.head.compiled(new).diagnostics)
    is_unseen = any(each.code in (Code.NOT_ANALYSED, Code.SYNTAX) for each in found)
    return is_unseen and LogicEdits(comparison.base, old, comparison.head, new).is_reworded


def _inputs(graph: Graph, job: Job) -> set[object]:
    """The tables that a job reads. A fingerprint has only their labels, which need not differ."""
    names: set[object] = set()
    for read in graph.compiled(job).sources:
        if read.loads and not read.table.pattern:
            tables = graph.find(read, job).tables
            names.update(table.names[0] for table in tables if table not in job.tables)
            if not tables:
                names.add(read.table)
    return names


def has_edited_rows(comparison: Comparison, old: Job, new: Job, changed: set[str]) -> bool:
    """Whether a job's file holds its data, as a seed does, and that data changed."""
    if not ((new.definition or _NONE).rows_in_file and new.path in changed):
        return False
    base, head = comparison.base.revision.tree, comparison.head.revision.tree
    try:
        return base.read(old.path) != head.read(new.path)
    except Unreadable:
        return True


def _described(part: Part) -> str:
    return f"{label_of(part.table)}.{part.key}" if part.key else label_of(part.table)


def _some(names: Sequence[str]) -> str:
    return some_names(names, MOST_NAMED)

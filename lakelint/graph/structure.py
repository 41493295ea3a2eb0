"""The faults of a job that show only among the other jobs: missing tables, clashes and cycles.

`select id from {{ ref('ordrs') }}` compiles alone. Only the catalog knows that it names nothing.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.graph.graph import Graph
from lakelint.graph.rivals import rivals_of
from lakelint.model.access import EVERY_GROUP
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.severity import Severity
from lakelint.model.steps import NO_DEPENDENCY, Read
from lakelint.model.tables import Table, access_of
from lakelint.tree.external import is_external

_MOST_NAMED = 6


def diagnostics_of(graph: Graph, job: Job) -> list[Diagnostic]:
    """All diagnostics of a job, proven or not: from its reader, its compiling and the graph."""
    if job.database and not (job.diagnostics and graph.is_database_read(job.database.folder)):
        return []
    compiled = graph.compiled(job)
    found = [*job.diagnostics, *compiled.diagnostics, *_defined_twice(graph, job)]
    for number, read in enumerate(compiled.sources):
        if read.dependency != NO_DEPENDENCY:
            found += _unreachable(graph, job, read, number)
    found += _cycle(graph, job)
    found = [each for each in found if not (each.proven and is_of_own_function(graph, each))]
    return [_while_not_run(each, job.why_not_run) for each in found] if job.why_not_run else found


def is_of_own_function(graph: Graph, fault: Diagnostic) -> bool:
    """Whether a fault is in a call of a function that the repository creates."""
    if not fault.function:
        return False
    from lakelint.graph.own_functions import created_functions

    return fault.function in created_functions(graph.revision)


def _while_not_run(fault: Diagnostic, reason: str) -> Diagnostic:
    """A job that is not run breaks nothing yet. Once it is run again, its faults count as new."""
    if fault.code is Code.NOT_ANALYSED:
        return fault
    before, after = (f"not run {word}" for word in fault.between)
    message = f"{fault.message} ({reason})"
    return fault._replace(message=message, severity=Severity.WARNING, between=(before, after))


def _unreachable(graph: Graph, job: Job, read: Read, number: int) -> Iterator[Diagnostic]:
    """Reports a table that a job must have, if it is missing or its access forbids the read."""
    if read.table.pattern:
        return
    tables = graph.find(read, job).tables
    causes = ((number, ()),)
    if not tables and read.dependency.if_missing and not _may_be_unread(graph, read):
        message = f"unknown table: {read.written} names nothing that is enabled"
        alike = list(islice(_alike(graph, read), 2))
        message += did_you_mean(alike[0] if alike else None)
        found = Diagnostic(
            Code.UNKNOWN_TABLE, read.at, message, read.written, causes, read.dependency.if_missing
        )
        yield found._replace(node=read.node, suggestion=correction(read.table.last, alike))
    elif tables and all(reasons := [_why_forbidden(graph, job, read, each) for each in tables]):
        message = f"{tables[0].label} is {reasons[0]}"
        yield Diagnostic(
            Code.UNKNOWN_TABLE, read.at, message, f"private {read.written}", node=read.node
        )


def _why_forbidden(graph: Graph, job: Job, read: Read, table: Table) -> str:
    """Empty if the table's access lets the job read it."""
    access = access_of(table)
    if job.group == EVERY_GROUP:
        return ""
    if access.is_private and not access.group:
        return "private, and in no group"
    if access.is_private and access.group != job.group:
        return f"private to the group `{access.group}`"
    if access.is_protected and read.dependency.needs_public:
        return "not public, so no other project can read it"
    if access.is_restricted and job.project:
        owner = graph.catalog.writer[table].project
        if owner and owner.file != job.project.file:
            return "not public, and its package sets `restrict-access`"
    return ""


def _may_be_unread(graph: Graph, read: Read) -> bool:
    """Whether a file that cannot be read may define the table."""
    catalog = graph.catalog
    if not catalog.faults:
        return False
    return any(catalog.outlines[unit].has_faults for unit in catalog.may_read(read.names))


def _alike(graph: Graph, read: Read) -> Iterator[str]:
    """The tables that the step could read if it wrote another last part, the closest first."""
    catalog = graph.catalog
    candidates = set(catalog.last_parts()) - {read.table.last}
    for _ in range(_MOST_NAMED):
        alike = closest(read.table.last, sorted(candidates))
        if alike is None:
            break
        names = (name._replace(parts=(*name.parts[:-1], alike)) for name in read.names)
        if any(map(catalog.written_as, names)):
            yield alike
        candidates.discard(alike)


def _defined_twice(graph: Graph, job: Job) -> Iterator[Diagnostic]:
    for table in job.tables:
        if table.sole_name and not is_external(job.path):
            rivals = rivals_of(graph.catalog, table)
            first = min(
                rivals, key=lambda rival: (rival.at.path, str(rival.at.keys), rival.at.offset)
            )
            if first.at == table.at:
                continue
            message = f"{table.label} is defined twice: here and in {first.at.path}"
            if first.sole_name != table.sole_name:
                message = f"{table.label} would be built in the same table as {first.at.path}"
            yield Diagnostic(Code.DEFINED_TWICE, table.at, message, table.label)


def _cycle(graph: Graph, job: Job) -> Iterator[Diagnostic]:
    """Reports a cycle of jobs that each run after the next, on the cycle's first job by path."""
    cycle = graph.cycles.get(job, ())
    members = {member for member in cycle if (member.path, member.name) >= (job.path, job.name)}
    pending: deque[tuple[Job, list[Job], Read | None]] = deque([(job, [job], None)])
    seen = set()
    while pending:
        current, route, first = pending.popleft()
        for read in graph.reads(current):
            for table in graph.find(read, current).tables if read.dependency.runs_after else ():
                other = graph.catalog.writer[table]
                if other is job:
                    names = [each.name for each in route]
                    if len(names) > _MOST_NAMED:
                        names[_MOST_NAMED:] = ["..."]
                    shown = [*names, job.name]
                    yield Diagnostic(
                        Code.CYCLE, (first or read).at, f"cycle: {' -> '.join(shown)}", ""
                    )
                    return
                if other in members and other not in seen:
                    seen.add(other)
                    pending.append((other, [*route[:_MOST_NAMED], other], first or read))

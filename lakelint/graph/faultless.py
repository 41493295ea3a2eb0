"""Tells which jobs can have no diagnostic, so that a search for faults need not compile them.

Most of a dashboard's jobs are fields such as `sql: ${TABLE}.amount * 2`. All that can be wrong with
one is that its table lacks `amount`. Any job that this module is unsure of is compiled.
"""

from lakelint.graph.graph import Graph, identity_of
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Name
from lakelint.model.steps import NO_DEPENDENCY, Combine, CombineBy, Query, Read, Step, Transform
from lakelint.model.tables import IntermediateTable
from lakelint.sql.schemas import Presence, Schema

_Needs = list[tuple[Read, str]]  # The key of a column, with the read that must give it.


def needs_of(job: Job) -> _Needs | None:
    """The columns whose absence is the only fault that a job can have; None if it can have more."""
    if not job.is_dashboard or job.diagnostics:
        return None
    for table in job.tables:
        is_described = table.columns is not None or table.docs.described or table.sole_name
        if is_described or not isinstance(table, IntermediateTable):
            return None
    reads: dict[str, Read] = {}
    needs: _Needs = []
    for step in job.steps:
        if isinstance(step, Read) and step.dependency == NO_DEPENDENCY:
            reads[step.into] = step
            continue
        if isinstance(step, Transform) and step.proves_faults:
            named = [*step.uses, *step.drops, *(n for each in step.assigns for n in each.reads)]
            if step.source not in reads or not all(isinstance(each, Name) for each in named):
                return None
            needs += [(reads[step.source], each.text.lower()) for each in named]
        elif not _reports_nothing(step):
            return None
        reads.pop(step.into, None)
    return needs


def _reports_nothing(step: Step) -> bool:
    if isinstance(step, Combine):
        return not step.keys and step.by is not CombineBy.POSITION
    return isinstance(step, (Query, Transform)) and not step.proves_faults


class Supplies:
    """Looks up what jobs need. The fields of a file mostly read the same few tables."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._schemas: dict[object, Schema] = {}

    def meet(self, job: Job, needs: _Needs) -> bool:
        """Whether a job gets all the columns that it needs, or may."""
        graph = self._graph
        for read, key in needs:
            asked = job.path, identity_of(read)
            if (schema := self._schemas.get(asked)) is None:
                schema = graph.schema_given(read, job)
            if graph.is_compiled(job):  # As by its own input, in a cycle, which changes the schema.
                return False
            self._schemas[asked] = schema
            is_open = schema.others is Presence.UNKNOWN
            may_be_there = is_open and key.partition(".")[0] not in schema.excluded
            if not (may_be_there or key in schema.columns):
                return False
        return True

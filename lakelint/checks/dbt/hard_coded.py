"""Finds the names in SQL that spell out the place of a model or a source.

If `orders` is built in the schema `marts`, `select id from marts.orders` is one.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lakelint.checks.rules import check_contained
from lakelint.findings import Finding
from lakelint.graph.graph import Graph
from lakelint.graph.units import Unit
from lakelint.model.jobs import Job
from lakelint.model.names import ANY
from lakelint.model.steps import Read

if TYPE_CHECKING:
    from lakelint.checks.dbt.spelled_out import SpelledOut

# Nothing builds the engine's own tables, even if a source declares them.
_NO_SCHEMAS = (ANY, "information_schema", "pg_catalog")


def hard_coded_tables(graph: Graph, units: Sequence[Unit]) -> list[Finding]:
    """Most projects name no table by its schema, and for those this loads nothing more."""
    judge: SpelledOut | None = None
    findings: dict[object, Finding] = {}
    for unit in units:
        for job in graph.catalog.reading(unit).jobs:
            if job.path == unit[1] and (reads := list(_qualified_names(graph, job))):
                if judge is None:
                    from lakelint.checks.dbt import spelled_out

                    judge = spelled_out.SpelledOut(graph)
                for found in check_contained(job.path, judge.check_of(unit, job, reads)):
                    findings.setdefault((found.span, found.about), found)
    return list(findings.values())


def _qualified_names(graph: Graph, job: Job) -> Iterator[Read]:
    is_built_or_tested = job.tables or (job.is_test and job.has_sql)
    if job.stopped or not (job.steps and is_built_or_tested):
        return
    for read in graph.compiled(job).sources:
        parts = read.table.parts
        is_in_sql = read.table.space == "table" and not read.otherwise and read.loads
        if is_in_sql and len(parts) > 1 and parts[-2] not in _NO_SCHEMAS and not read.table.pattern:
            yield read

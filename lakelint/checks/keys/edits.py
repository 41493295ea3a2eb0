"""The tables whose keys an edit puts at stake: the edited one, or else the nearest downstream."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lakelint.checks.context import Context
from lakelint.checks.keys.declared import declared_keys
from lakelint.graph.walk import follow
from lakelint.model.tables import Table

_MOST_TABLES = 12  # Each one's SQL is read at both revisions, and a hook must stay quick.


class KeyedEdit(NamedTuple):
    before: Table
    after: Table
    keyed: Sequence[tuple[Table, Table]]  # Each at the base and at the head.
    keyless: Sequence[Table] = ()  # The tables between the edit and those.


def edit_of(context: Context, before: Table, after: Table) -> KeyedEdit:
    graph = context.graph
    if declared_keys(graph, after):
        return KeyedEdit(before, after, [(before, after)])

    def readers(table: Table) -> Iterator[Table]:
        """Those that the change left alone, and so the base has too."""
        reads = () if declared_keys(graph, table) else graph.reads_of(table, tests=False)
        jobs = [job for job, _ in reads if context.comparison.earlier(job) == [job]]
        context.base_graph.catalog.share(graph.catalog, jobs)
        return (each for job in jobs for each in job.tables if each.relation is not None)

    near = list(islice(follow([after], readers), _MOST_TABLES))
    keyless = [table for table in near if not declared_keys(graph, table)]
    return KeyedEdit(before, after, [(each, each) for each in near if each not in keyless], keyless)

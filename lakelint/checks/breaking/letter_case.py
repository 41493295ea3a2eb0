"""Finds the jobs that fail when only the case of a column's name changes.

Everywhere else, names are compared without regard to case.
"""

from collections.abc import Iterator

from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.graph.walk import Hit, Walk, follow
from lakelint.model.jobs import Basis, Job
from lakelint.model.tables import Authority, Table, copy_setting_of, is_case_sensitive

BOTH_SPELLINGS = "it writes the column's name in its new case, but in another one too"
MAY_IGNORE_CASE = "it reads a copy of the table, in which the name's case may not change"


def misspelt(walk: Walk, comparison: Comparison) -> Walk:
    """Keeps the jobs that do not write the name in its new case, and those downstream of them."""
    head = comparison.head
    doubts: dict[Job, str] = {}
    for hit in walk.hits:
        table, key = hit.read_from.table, "".join(hit.read_from.path[:1])
        name = _exact_name(head, table, key)
        earlier = comparison.earlier(head.catalog.writer[table])
        was = {_exact_name(comparison.base, t, key) for job in earlier for t in job.tables}
        # A view of the same database follows the rename.
        if hit.job.database or (hit.read_from.depth and (not name or name in was)):
            continue
        written = _spellings(hit, key, head)
        if written != {name}:
            doubts[hit.job] = BOTH_SPELLINGS if name in written else _doubt(hit, head)
    hits = []
    for hit in walk.hits:
        route = [hit.job, *(head.catalog.writer[visit.table] for visit in hit.route())]
        if found := [doubts[job] for job in route if job in doubts]:
            hits.append(hit._replace(doubt=hit.doubt or min(found)))
    return Walk(hits, walk.visits)


def _exact_name(graph: Graph, table: Table, key: str) -> str:
    if table not in graph.catalog.writer or not (column := graph.schema(table).columns.get(key)):
        return ""
    return column.name if column.quoted or is_case_sensitive(table) else key


def _spellings(hit: Hit, key: str, graph: Graph) -> set[str]:
    """What PostgreSQL makes of each place where a job names the column that it reads."""
    index = graph.index(hit.job)
    sources = {number for number, _ in graph.sources_for(hit.job, hit.read_from.table)}
    read = (s.id for s in index.symbols if s.source in sources and s.name.lower() == key)

    def namesakes(symbol: int) -> Iterator[int]:
        """The columns, such as a CTE's, that pass a column on and take its name."""
        targets = (edge.target for edge in index.flows_to(symbol) if edge.target is not None)
        return (target for target in targets if symbol in index.symbols[target].named_after)

    return {
        reference.name if reference.is_quoted else key
        for symbol in (*follow(read, namesakes), None)
        for reference in index.references_to(symbol)
        if reference.name.lower() == key
    }


def _doubt(hit: Hit, graph: Graph) -> str:
    *_, start = hit.route()
    dialect = graph.dialect(hit.job)
    is_elsewhere = dialect.basis is not Basis.GUESSED and dialect.name not in ("", "postgres")
    keeps_case = copy_setting_of(start.table) or start.table.authority is Authority.LISTING
    return MAY_IGNORE_CASE if is_elsewhere or not keeps_case else ""

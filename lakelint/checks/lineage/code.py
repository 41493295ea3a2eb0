"""The expressions of all the columns of a job.

    with paid as (select cents / 100 as amount from orders) select sum(amount) as total from paid

The compiled job says that the last select item declares `total`. Only the semantic index says that
`amount` lies behind it, and building that takes twice as long as compiling. So it is built only for
a job whose own text has such an inner expression.
"""

from bisect import bisect_right

from lakelint.checks.breaking.expressions import ColumnExpressions, is_plain_item
from lakelint.checks.written import as_written
from lakelint.findings.change import Expression
from lakelint.graph.graph import Graph
from lakelint.masking import is_secret_name, masked_value
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Excerpt, Spot, Sql, has_stand_in, is_printed
from lakelint.model.steps import Transform
from lakelint.sql.clauses import QueryPart, parts_of

ByKey = dict[str, tuple[Expression, ...]]


def expressions_of(graph: Graph, job: Job) -> list[ByKey]:
    """For each of a job's tables, the expressions of its columns by key."""
    dialect, documents = graph.dialect(job).name, graph.revision.documents
    outputs = graph.compiled(job).outputs
    items = _ComputedItems(job.queries, dialect)
    own = [{key: items.around(field.at) for key, field in each.fields.items()} for each in outputs]
    last = {(item.start, item.end) for found in own for item in found.values() if item}
    has_inner = any((i.start, i.end) not in last and not _is_all_printed(i) for i in items.all())
    has_steps = any(isinstance(step, Transform) and step.assigns for step in job.steps)
    is_secret = any(is_secret_name(part.column) for parts in items.parts.values() for part in parts)
    indexed = ColumnExpressions(graph, job) if has_inner or has_steps else None

    def of_item(item: Excerpt) -> Expression:
        text = as_written(item, documents, dialect)
        span = documents.locate(item.sql.place_of(item.start, item.end)._replace(word=""))
        return Expression(masked_value(text) if is_secret else text, span)

    def of_column(number: int, key: str, item: Excerpt | None) -> tuple[Expression, ...]:
        found = indexed.of(job.tables[number], key) if indexed else ()
        found = found or ((of_item(item),) if item else ())
        return tuple(each for each in found if each.text != key and not has_stand_in(each.text))

    return [
        {key: of_column(number, key, item) for key, item in found.items()}
        for number, found in enumerate(own)
    ]


class _ComputedItems:
    """The select items that do more than pass a column on."""

    def __init__(self, queries: list[Sql], dialect: str) -> None:
        self._queries = queries
        self.parts: dict[str, list[QueryPart]] = {
            sql.text: [
                part
                for part in parts_of(sql.text, dialect)
                if part.column not in (None, "*") and not is_plain_item(part)
            ]
            for sql in queries
        }

    def all(self) -> list[Excerpt]:
        return [Excerpt(sql, p.start, p.end) for sql in self._queries for p in self.parts[sql.text]]

    def around(self, at: Spot) -> Excerpt | None:
        if not isinstance(at, Excerpt):
            return None
        parts = self.parts.get(at.sql.text, [])
        for number in reversed(range(bisect_right(parts, at.start, key=lambda part: part.start))):
            if at.end <= parts[number].end:
                return Excerpt(at.sql, parts[number].start, parts[number].end)
        return None


def _is_all_printed(item: Excerpt) -> bool:
    """Whether a macro wrote an item together with what follows it, and so a whole list or query."""
    sql = item.sql
    return is_printed(item) and sql.piece_at(item.start).tag == sql.piece_at(item.end + 1).tag

"""Says what a rename at a cursor would rename, in the form that `Workspace.rename` takes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lakelint.checks.breaking.targets import find_table
from lakelint.checks.context import Context
from lakelint.documents import Span
from lakelint.errors import CannotRun
from lakelint.graph.edges import Path
from lakelint.graph.graph import Graph
from lakelint.graph.walk import follow
from lakelint.model.tables import IntermediateTable, Table
from lakelint.navigation.cursor import TextCursor
from lakelint.navigation.finding import name_at
from lakelint.navigation.links import NameLinks
from lakelint.navigation.subjects import (
    ColumnSubject,
    JobSymbol,
    NameAtCursor,
    TableColumn,
    Unresolved,
)
from lakelint.renaming.planning import require_ours
from lakelint.sql.relations import SymbolKind

ONLY_TABLES = "only a table or a table's column can be renamed"
ONLY_IN_QUERY = "`{}` is no column of a table, since its query does not pass it on"
NOT_CERTAIN = "it is not certain which table's column `{}` is; put the table's alias before it"


class RenameTarget(NamedTuple):
    span: Span
    target: str  # TABLE or TABLE.COLUMN


def rename_target(context: Context, path: str, line: int, column: int) -> RenameTarget:
    """Raises `CannotRun` with the reason, if there is nothing that can be renamed."""
    links, cursor = NameLinks(context), TextCursor(context.documents[path], line, column)
    if (named := name_at(links, cursor, callers=0)) is None:
        raise CannotRun(ONLY_TABLES)
    span, name = named.span, context.documents.text_at(named.span)
    refusals = []
    for table, key in _candidates(links, named, name):
        try:
            require_ours(table)
            if isinstance(table, IntermediateTable):
                raise CannotRun(f"`{name}` is a dashboard's own name; {ONLY_TABLES}")
            return RenameTarget(span, _spelled(links.graph, table, name if key else ""))
        except CannotRun as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else CannotRun(ONLY_IN_QUERY.format(name))


def _candidates(links: NameLinks, named: NameAtCursor, name: str) -> Iterator[tuple[Table, str]]:
    """The tables, or columns, that the name may stand for. The first that is ours is renamed."""
    first = named.subjects[0]
    if isinstance(first, Unresolved):
        raise CannotRun(f"`{name}` cannot be renamed: {first.reason}")
    if isinstance(first, Table):
        yield from ((each, "") for each in named.subjects if isinstance(each, Table))
        return
    columns = [each for each in named.subjects if isinstance(each, ColumnSubject)]
    symbols = [each for each in columns if isinstance(each, JobSymbol)]
    if not columns or any(links.symbol(each).kind is not SymbolKind.COLUMN for each in symbols):
        raise CannotRun(ONLY_TABLES)
    reads = (r for s in symbols for r in links.index(s.job).references_to(s.id))
    is_doubted = any(each.doubt for each in reads if each.at == named.span)
    if not is_doubted:
        yield from reversed(_inputs(links, columns))
    if is_doubted and not named.declares:
        raise CannotRun(NOT_CERTAIN.format(name))
    # If no table of ours gives the name, as for a source's column, the job's own table does.
    starts: list[ColumnSubject] = [s for s in symbols if not is_doubted or s in named.declares]
    passed = follow(starts, lambda c: links.onward(c) if isinstance(c, JobSymbol) else ())
    yield from (each for each in passed if isinstance(each, TableColumn))


def _inputs(links: NameLinks, columns: list[ColumnSubject]) -> list[TableColumn]:
    """The columns of tables that a name is read from. Those behind a star come later."""
    own_jobs = {each.job for each in columns if isinstance(each, JobSymbol)}

    def step(column: ColumnSubject) -> list[ColumnSubject]:
        if isinstance(column, JobSymbol) and column.job in own_jobs:
            return links.behind(column)[:1]
        behind = [] if links.named_at(column) else links.behind(column)
        return behind if len(behind) == 1 else []

    return [each for each in follow(columns[:1], step) if isinstance(each, TableColumn)]


def _spelled(graph: Graph, table: Table, column: str) -> str:
    """A target that finds this very table, though others may have its name."""
    path: Path = (column.lower(),) if column else ()
    short = () if column else (table.names[0].last,)  # A model is renamed with all its versions.
    for name in (*short, table.label, table.at.path):
        with suppress(CannotRun):
            found = find_table(target := ".".join(filter(None, (name, column))), graph)
            is_version = not column and _model_of(found.variants[0]) == _model_of(table)
            if found.path == path and (table in found.variants or is_version):
                return target
    raise CannotRun(f"no name tells {table.label} in {table.at.path} from every other table")


def _model_of(table: Table) -> object:
    """What all versions of a model share: its project and its name."""
    return (table.names[0].parts[0], table.names[0].last) if table.outlives_job else table

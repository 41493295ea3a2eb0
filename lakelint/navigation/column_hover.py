"""Describes a column: its type, description, origin and readers."""

from collections import Counter
from collections.abc import Iterator

from lakelint.documents import Span
from lakelint.findings.hover import ColumnHover, HoverOrigin, ReaderCounts, UnknownHover
from lakelint.graph.edges import kind_of, origins_of
from lakelint.graph.graph import Graph
from lakelint.graph.walk import Ancestor, Visit, follow, upstream
from lakelint.model.descriptions import Description
from lakelint.model.jobs import Job
from lakelint.model.tables import IntermediateTable, schema_givers
from lakelint.navigation.links import NameLinks
from lakelint.navigation.subjects import ColumnSubject, JobSymbol, TableColumn
from lakelint.sql.relations import Origin, Origins
from lakelint.sql.usage import EdgeKind

NOT_LISTED = "the table's columns are not all known, and this one is not among those that are"
OUTSIDE = "no file here defines a table that has this column"
LACKING = "{} has no such column"


def column_hover(links: NameLinks, column: ColumnSubject, at: Span) -> ColumnHover | UnknownHover:
    if isinstance(column, TableColumn):
        return _of_table(links, column)
    symbol, index = links.symbol(column), links.index(column.job)
    doubt = next((r.doubt for r in index.references_to(symbol.id) if r.at == at and r.doubt), "")
    if symbol.source is not None:
        read = {each.table: each for each in links.behind(column) if isinstance(each, TableColumn)}
        if not read:
            return UnknownHover(symbol.name, doubt or OUTSIDE)
        return _of_table(links, read[schema_givers(list(read))[0]], doubt)
    starts: list[ColumnSubject] = [column]
    same = list(follow(starts, lambda each: _same_value(links, each)))
    if written := next((each for each in same if isinstance(each, TableColumn)), None):
        return _of_table(links, written, doubt)
    origins = tuple(_origins(links, column))
    labels, is_copy = _firsts(links.graph, column.job, origins)
    described = _described(links, column.job, origins, None)
    uses = sum(len(index.references_to(each.id)) for each in same if isinstance(each, JobSymbol))
    type = str(symbol.type)
    is_documented = not type and bool(described.type)
    labels = labels if labels or _reads_only_known(links, column) else None
    return ColumnHover(
        symbol.name,
        type or described.type,
        is_documented,
        described.text,
        labels,
        is_copy,
        uses,
        doubt,
    )


def _same_value(links: NameLinks, column: ColumnSubject) -> Iterator[ColumnSubject]:
    """The columns of the same job that pass one on unchanged, and not as one arm of a union."""
    for each in links.onward(column) if isinstance(column, JobSymbol) else ():
        if isinstance(each, TableColumn) or len(links.named_after(each)) == 1:
            yield each


def _of_table(links: NameLinks, column: TableColumn, doubt: str = "") -> ColumnHover | UnknownHover:
    graph, (table, key) = links.graph, column
    if not links.may_have(column):
        return UnknownHover(key, LACKING.format(table.label))
    known, job = graph.schema(table).columns.get(key), graph.catalog.writer[table]
    origins = origins_of(graph, table, (key,))
    labels, is_copy = _firsts(graph, job, origins)
    if not labels and table.relation is None:
        labels, is_copy = [HoverOrigin(table.label, True)], True
    elif not labels and (not known or graph.output(table).opaque):
        labels = None
    described = _described(links, job, origins, links.descriptions(table).get(key))
    type = str(known.type) if known else ""
    owner = (
        table.label.removeprefix("view ") if isinstance(table, IntermediateTable) else table.label
    )
    return ColumnHover(
        f"{owner}.{known.name if known else key}",
        type or described.type,
        not type and bool(described.type),
        described.text,
        labels,
        is_copy,
        _readers(links, column),
        doubt or ("" if known else NOT_LISTED),
    )


def _origins(links: NameLinks, column: JobSymbol) -> Iterator[Origin]:
    """The columns of its job's sources that a column of a CTE or a subquery is made from."""
    index = links.index(column.job)
    edges = list(index.made_from(column.id))
    is_copy = all(edge.kind is EdgeKind.COPY for edge in edges)
    for edge in edges:
        if (symbol := index.symbols[edge.source]).source is not None:
            yield Origin(symbol.source, (symbol.name.lower(),), is_copy, edge.doubt)


def _reads_only_known(links: NameLinks, column: JobSymbol) -> bool:
    """Whether every name of a column's job has a meaning, so that no origin can be missed."""
    return not links.index(column.job).references_to(None)


def _are_copies(origins: Origins) -> bool:
    return bool(origins) and all(kind_of(o) is EdgeKind.COPY and not o.doubt for o in origins)


def _firsts(graph: Graph, job: Job, origins: Origins) -> tuple[list[HoverOrigin] | None, bool]:
    """The columns that a value is computed from, or the first that it is a copy of, and which."""
    is_copy = _are_copies(origins)

    def goes_on(each: Ancestor) -> bool:
        table = each.table if is_copy and each.is_proven_copy else None
        return table is not None and _are_copies(origins_of(graph, table, each.path))

    firsts = (each for each in upstream(graph, job, origins, goes_on) if not goes_on(each))
    found = (
        HoverOrigin(each.label if each.path else f"{each.label}.*", not each.doubt)
        for each in firsts
    )
    return list(dict.fromkeys(found)), is_copy


def _described(
    links: NameLinks, job: Job, origins: Origins, own: Description | None
) -> Description:
    """A column's own description, or else that of the nearest column that it is a copy of."""
    own = own or Description("", "")
    graph = links.graph

    def goes_on(each: Ancestor) -> bool:
        return each.table is not None and len(origins_of(graph, each.table, each.path)) == 1

    is_sole = len(origins) == 1 and not own.text
    for each in upstream(graph, job, origins, goes_on, copies_only=True) if is_sole else ():
        found = each.table and links.descriptions(each.table).get(".".join(each.path))
        if found and found.text:  # A copy may be cast, so the type is not taken.
            return own._replace(text=found.text)
    return own


def _readers(links: NameLinks, column: TableColumn) -> ReaderCounts:
    writer = links.graph.catalog.writer
    is_proven: dict[Job, bool] = {}
    for hit, onward in links.walker.steps(Visit(column.table, (column.key,))):
        found = [(hit.job, hit.doubt)] if hit else []
        for job, doubt in found + [(writer[each.table], each.doubt) for each in onward]:
            is_proven[job] = is_proven.get(job, False) or not doubt
    is_proven.pop(writer[column.table], None)
    counts = Counter((proven, job.is_test and proven) for job, proven in is_proven.items())
    return ReaderCounts(counts[True, False], counts[True, True], counts[False, False])

"""Who reads a table or a column, before anyone changes it."""

from lakelint.checks.breaking.columns import columns_of
from lakelint.checks.breaking.consumers import sort_consumers
from lakelint.checks.compile.findings import coverage_of
from lakelint.checks.context import Context
from lakelint.documents.schema import closest, did_you_mean
from lakelint.errors import CannotRun
from lakelint.findings.change import Impact
from lakelint.graph.graph import Graph
from lakelint.graph.walk import Visit, Walker
from lakelint.model.jobs import Table
from lakelint.sql.schemas import Presence
from lakelint.tree.beside import is_beside, on_disk

MAX_LISTED = 5


def impact(context: Context, target: str) -> Impact:
    """`target` is TABLE or TABLE.COLUMN, where TABLE is a name, a storage path or a file."""
    documents, graph = context.documents, context.graph
    table, path = _find(target, graph)
    variants = [each for each in _own_tables(graph) if each.names[0] == table.names[0]]
    walk = Walker(graph).downstream([Visit(each, path) for each in variants], by_name=True)
    consumers = sort_consumers(walk.hits, documents)
    faults = dict.fromkeys(fault for found in graph.catalog.faults.values() for fault in found)
    unread = tuple((documents.locate(place), message) for place, message in faults)
    column = columns_of(graph, table).by_key.get(path[0]) if path else None
    span = documents.locate(column.at if column else table.at)
    coverage = coverage_of([graph.catalog.writer[table], *(hit.job for hit in walk.hits)], context)
    return Impact(table.label, ".".join(path) or None, span, *consumers, unread, coverage)


def _own_tables(graph: Graph) -> list[Table]:
    catalog = graph.catalog
    jobs = catalog.jobs(unit for unit in catalog.outlines if not is_beside(unit[1]))
    return [table for job in jobs for table in job.tables if not table.is_intermediate]


def _find(target: str, graph: Graph) -> tuple[Table, tuple[str, ...]]:
    tables = _own_tables(graph)
    parts = target.lower().replace("\\", "/").split(".")
    for split in range(len(parts), 0, -1):
        name, path = ".".join(parts[:split]), tuple(parts[split:])
        called = [table for table in tables if _is_called(table, name)]
        # Migrations and prints often describe a table that has a contract or a model too.
        ranks = {table: bool(table.database) + table.is_measured for table in called}
        best = min(ranks.values(), default=0)
        found = {table.names[0]: table for table in called if ranks[table] == best}
        exact = [table for table in found.values() if table.label.lower() == name]
        if len(exact or found) > 1:
            files = ", ".join(sorted(table.at.path for table in found.values())[:MAX_LISTED])
            raise CannotRun(f"{name} fits several tables; qualify it or name its file: {files}")
        for table in exact or found.values():
            _require_column(table, path, graph)
            return table, path

    labels = [table.label.lower() for table in tables]
    labels += [label.rpartition(".")[2] for label in labels]
    alike = closest(".".join(parts), labels) or closest(".".join(parts[:-1]), labels)
    unread = "".join(f"\n{on_disk(p)}: {f[0].message}" for p, f in graph.catalog.faults.items())
    raise CannotRun(f"no table is called {target}{did_you_mean(alike)}{unread}")


def _is_called(table: Table, name: str) -> bool:
    spellings = [table.label, table.at.path, *(str(n) for n in table.names if n.space == "table")]
    return any(
        spelling == name or spelling.endswith((f".{name}", f"/{name}"))
        for spelling in map(str.lower, spellings)
    )


def _require_column(table: Table, path: tuple[str, ...], graph: Graph) -> None:
    schema = graph.schema(table)
    if path and path[0] not in schema.columns and schema.others is not Presence.UNKNOWN:
        alike = closest(path[0], schema.columns)
        raise CannotRun(f"{table.label} has no column `{path[0]}`{did_you_mean(alike)}")

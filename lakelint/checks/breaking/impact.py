"""Who reads a table or a column, before anyone changes it."""

from lakelint.checks.breaking.consumers import sort_consumers
from lakelint.checks.context import Context
from lakelint.documents.schema import closest, did_you_mean
from lakelint.errors import CannotRun
from lakelint.findings.change import Impact
from lakelint.formats.readers import open_readers
from lakelint.graph.catalog import Catalog
from lakelint.graph.graph import Lineage
from lakelint.graph.trace import Tracer
from lakelint.model.jobs import Table
from lakelint.sql.relations import Presence

MAX_LISTED = 5


def impact(context: Context, target: str) -> Impact:
    """`target` is TABLE or TABLE.COLUMN, where TABLE is a name, a storage path or a file."""
    documents = context.documents
    lineage = Lineage(Catalog(open_readers(documents)), context.options.dialect)
    table, path = _find(target, lineage)
    identity = table.names[0]
    variants = [each for each in lineage.catalog.writer if each.names[0] == identity]
    consumers = sort_consumers(Tracer(lineage).trace(variants, path).reaches, documents)
    faults = dict.fromkeys(lineage.catalog.faults.values())
    unread = tuple((documents.locate(place), message) for place, message in faults)
    column = lineage.schema(table).columns.get(path[0]) if path else None
    span = documents.locate(column.at if column else table.at)
    return Impact(table.label, ".".join(path) or None, span, *consumers, unread)


def _find(target: str, lineage: Lineage) -> tuple[Table, tuple[str, ...]]:
    tables = lineage.catalog.all_tables()
    parts = target.lower().replace("\\", "/").split(".")
    for split in range(len(parts), 0, -1):
        name, path = ".".join(parts[:split]), tuple(parts[split:])
        found = {table.names[0]: table for table in tables if _is_called(table, name)}
        exact = [table for table in found.values() if table.label.lower() == name]
        if len(exact or found) > 1:
            files = ", ".join(sorted(table.at.path for table in found.values())[:MAX_LISTED])
            raise CannotRun(f"{name} fits several tables; qualify it or name its file: {files}")
        for table in exact or found.values():
            _require_column(table, path, lineage)
            return table, path

    labels = [table.label.lower() for table in tables]
    labels += [label.rpartition(".")[2] for label in labels]
    alike = closest(".".join(parts), labels) or closest(".".join(parts[:-1]), labels)
    unread = "".join(f"\n{path}: {f.message}" for path, f in lineage.catalog.faults.items())
    raise CannotRun(f"no table is called {target}{did_you_mean(alike)}{unread}")


def _is_called(table: Table, name: str) -> bool:
    spellings = [table.label, table.at.path, *(str(n) for n in table.names if n.space == "table")]
    return any(
        spelling == name or spelling.endswith((f".{name}", f"/{name}"))
        for spelling in map(str.lower, spellings)
    )


def _require_column(table: Table, path: tuple[str, ...], lineage: Lineage) -> None:
    if path and lineage.presence(table, path[0]) < Presence.UNKNOWN:
        alike = closest(path[0], lineage.schema(table).columns)
        raise CannotRun(f"{table.label} has no column `{path[0]}`{did_you_mean(alike)}")

"""Looks up the descriptions of a table and its columns, in the files of its format."""

from collections.abc import Iterable, Iterator

from lakelint.cache.revision import Revision
from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.descriptions import dbt_descriptions
from lakelint.formats.lookml.descriptions import lookml_descriptions
from lakelint.model.descriptions import Description
from lakelint.model.jobs import Job
from lakelint.model.tables import IntermediateTable, Table
from lakelint.tree.external import is_external, is_installed


def descriptions(
    revision: Revision, unit: tuple[str, ...], job: Job, table: Table | None
) -> Iterable[Description]:
    """`unit` is what the job was read from. `table` is None for a job that has none."""
    format, path = unit[:2]
    if is_external(path) and not is_installed(path):
        return ()
    if format == "dbt":
        return dbt_descriptions(revision, unit[-1], job, table)
    if table is None or table.authority.describes_database:
        return ()
    if format == "lookml":
        return lookml_descriptions(revision, table)
    return _beside_names(revision, table)


def _beside_names(revision: Revision, table: Table) -> Iterator[Description]:
    """In a contract or a cube, `description` stands in the same mapping as the name."""

    def beside(at: Place) -> str:
        if not at.keys:
            return ""
        holder = Node.of(revision.document(at.path)).below(at.keys[:-1])
        return holder["description"].text

    is_field = isinstance(table, IntermediateTable)
    yield Description(table.names[0].last.partition(".")[2] if is_field else "", beside(table.at))
    yield from (Description(column.name, beside(column.at)) for column in table.columns or ())

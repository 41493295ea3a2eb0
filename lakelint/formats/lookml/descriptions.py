"""The descriptions of a view's fields."""

from collections.abc import Iterator

from lakelint.cache.revision import Revision, per_run
from lakelint.formats.lookml.project import parsed
from lakelint.model.descriptions import Description
from lakelint.model.tables import Table


def lookml_descriptions(revision: Revision, table: Table) -> Iterator[Description]:
    """A field is a table of its own, with a name for each column, as a group of dates has."""
    if text := _by_offset(revision, table.at.path).get(table.at.offset):
        yield from (Description(name.last.partition(".")[2], text) for name in table.names)


@per_run
def _by_offset(revision: Revision, path: str) -> dict[int, str]:
    blocks = parsed(revision, path).root.nested()
    return {block.name.at.offset: block.text("description") for block in blocks}

"""Runs the binder on SQL until it meets the cursor's mark, and takes the scope as it is then.

    select id from orders o join items i on | join refunds r on true

At the mark the scope has `o` and `i`. Once the query is bound, it would have `r` too.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from lakelint.completion.cursor import MARK
from lakelint.documents import Place
from lakelint.formats.dbt.package import WAREHOUSE, Package
from lakelint.formats.dbt.templates.references import Expansion, TableCall
from lakelint.graph.compiled import Input
from lakelint.graph.compiler import bind_job
from lakelint.graph.graph import Graph
from lakelint.graph.outputs import declared_type
from lakelint.model.doubts import Doubt
from lakelint.model.holes import has_hole
from lakelint.model.jobs import Job
from lakelint.model.names import TableName
from lakelint.model.sql_text import Spot, generated
from lakelint.model.steps import Query, Read
from lakelint.model.tables import schema_givers
from lakelint.sql.relations import Declaration, Origins
from lakelint.sql.schemas import OPEN, Presence, Schema, SchemaColumn
from lakelint.sql.scope import Match, Scope
from lakelint.sql.usage import How, Usage, Word


class Sighting(NamedTuple):
    """How the binder met the mark."""

    scope: Scope
    qualifiers: tuple[str, ...]  # The lower-cased parts of the name before it.
    is_table: bool


class _Met(Exception):
    """Stops the binder."""


class _Probe(Usage):
    def __init__(self, wanted: int) -> None:
        super().__init__()
        self._wanted = wanted
        self.sightings: list[Sighting] = []

    def use(
        self,
        origins: Origins,
        at: Spot,
        written: str,
        how: How = How.NAMED,
        meaning: Match | Declaration | None = None,
        scope: Scope | None = None,
        parts: Sequence[Word] = (),
    ) -> Origins:
        if written.lower() == MARK and scope:
            qualifiers = tuple(part.text.lower() for part in parts[:-1])
            self.sightings.append(Sighting(scope, qualifiers, isinstance(meaning, Declaration)))
            if len(self.sightings) == self._wanted:
                raise _Met
        return super().use(origins, at, written, how, meaning, scope, parts)


def sightings(
    graph: Graph, package: Package, path: str, sql: str, expansion: Expansion, wanted: int
) -> list[Sighting]:
    """The first `wanted` times that the mark is bound. USING binds a name once for each side."""
    at = Place(path)
    own = TableCall("ref", (package.project.stem_of(path),))
    reads = [Read("", at, MARK, TableName((MARK,)), doubt=MARK)]
    # Without its place, a read is the same at each keystroke, so the catalog keeps it once.
    reads += (
        read._replace(at=at)
        for read in package.reads(expansion, at, own, None)
        if read.into and read.into in sql
    )
    relations = {read.into: read.into for read in reads}
    query = Query("", at, "", generated(sql, at), relations, WAREHOUSE)

    def input_for(read: Read) -> Input:
        schema = schema_for(graph, read._replace(at=at), path)
        return Input(schema, is_found=schema is not OPEN)

    probe = _Probe(wanted)
    with suppress(_Met):
        bind_job(Job(path, path, [*reads, query]), package.dialect, input_for, probe)
    return probe.sightings


def schema_for(graph: Graph, read: Read, path: str) -> Schema:
    """The columns of the table that a file reads. If not all are known, the described ones too."""
    if read.doubt or read.table.pattern:
        return OPEN
    found = graph.catalog.find(read, path)
    if not found.tables or found.doubt is Doubt.PRESUMED:
        return OPEN
    schema = graph.schema(schema_givers(found.tables)[0])
    if schema.others is not Presence.UNKNOWN:
        return schema
    described = {
        column.name.lower(): SchemaColumn(column.name, declared_type(column), certain=False)
        for table in found.tables
        for column in table.docs.described
        if not has_hole(column.name) and "." not in column.name
    }
    known = schema.columns.keys() | schema.excluded
    others = {key: column for key, column in described.items() if key not in known}
    return schema._replace(columns={**schema.columns, **others})

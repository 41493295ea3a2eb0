"""The jobs of an explore: one for its own conditions, each join, and each aggregate table."""

import re
from collections.abc import Iterator

from lakelint.formats.fields.steps import Names, ReferenceTarget, Steps
from lakelint.formats.fields.tables import Rows, rows_named
from lakelint.formats.lookml.blocks import LookmlBlock
from lakelint.formats.lookml.definitions import Definitions, LookmlDefinition
from lakelint.formats.lookml.references import (
    REFERENCE,
    FindField,
    fields_of_query,
    target_of,
    use_field,
)
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Name

OTHER_TABLE = "it runs the fields of a view on this table"

_FILTERS = ("always_filter", "conditionally_filter", "access_filter")
_CALLS_A_FUNCTION = re.compile(r"\s*\w[\w. ]*\(").match  # As `UNNEST(items)` does.


def fields_in(definitions: Definitions, explore: str) -> FindField:
    """Finds fields by the aliases of an explore. If that is not known, by those of any."""
    if found := definitions.named("explore", explore):
        return Explore(definitions, found).field
    return lambda view, name: definitions.field(view or explore.lower(), name, may_be_alias=True)


class Explore:
    def __init__(self, definitions: Definitions, explore: LookmlDefinition) -> None:
        self._definitions = definitions
        self._explore = explore
        block = explore.block
        self._first = (block.text("view_name") or explore.name).lower()
        self._joins = {join.name.text.lower(): join for join in block.blocks("join")}
        self._by_alias = {self._first: block, **self._joins}

    def jobs(self) -> Iterator[Job]:
        name, block = self._explore.name, self._explore.block
        yield self._job(f"explore {name}", block, self._first)
        for alias, join in self._joins.items():
            yield self._job(f"join {name}.{alias}", join, alias)
        for kind in ("aggregate_table", "query"):
            yield from (self._query_job(kind, query) for query in block.blocks(kind))

    def _view(self, alias: str) -> str:
        block = self._by_alias.get(alias)
        return block.text("from").lower() or alias if block else alias

    def _own_table(self, block: LookmlBlock) -> Rows | None:
        definitions = self._definitions
        for sql in map(definitions.in_production, block.values("sql_table_name")):
            return rows_named(Name(sql.text, sql.at), definitions.namespace)
        return None

    def _rows(self, alias: str) -> Rows | None:
        if alias not in self._by_alias:
            return None
        own = self._own_table(self._by_alias[alias])
        return own or self._definitions.table(self._view(alias)).rows

    def field(self, qualifier: str, name: str) -> ReferenceTarget:
        view = self._view(qualifier or self._first)
        return self._definitions.field(view, name, may_be_alias=False)

    def _steps(self, block: LookmlBlock, alias: str) -> Steps:
        definitions = self._definitions
        own = [(each, self._rows(each) or []) for each in dict.fromkeys((self._first, alias))]
        target = target_of(definitions, own[0][1], self.field)
        names = Names(REFERENCE, target, self._rows, own, knows_aliases=not self._explore.unknown)
        return Steps(names._replace(namespace=definitions.namespace), block.name.at, "sql")

    def _job(self, name: str, block: LookmlBlock, alias: str) -> Job:
        steps = self._steps(block, alias)
        for key, value in block.without("sql_table_name").sql():
            steps.node, sql = key, self._definitions.with_constants(value)
            if key == "sql":
                steps.join(sql)
            elif key == "sql_preamble":
                steps.query(sql, into="")
            else:
                steps.expression(sql)
        for key in ("foreign_key", *_FILTERS):
            steps.node = key
            fields = [field for each in block.blocks(key) for field in fields_of_query(each)]
            for field in (*block.values(key), *fields):
                use_field(steps, self.field, field)
        steps.node = "sql_table_name"
        if rows := self._own_table(block):
            steps.unknown(rows, rows[0].at, OTHER_TABLE)
        else:
            self._table_expression(steps, block, alias)
        return steps.job(name, self._explore.path)

    def _table_expression(self, steps: Steps, block: LookmlBlock, alias: str) -> None:
        """Reads a `sql_table_name` that is no name. Looker pastes it into the join."""
        definitions = self._definitions
        own = [definitions.in_production(each) for each in block.values("sql_table_name")]
        view = None if own or alias == self._first else definitions.named("view", self._view(alias))
        of_view = definitions.table_name(view) if view else None
        for sql in [of_view] if of_view else own:
            if _CALLS_A_FUNCTION(sql.text):
                steps.join(sql, before="cross join ")
            elif own:
                steps.query(sql, "table", before="select * from ", is_whole=False)
                steps.unknown_of("table", sql.at, OTHER_TABLE)

    def _query_job(self, kind: str, query: LookmlBlock) -> Job:
        steps = self._steps(query, self._first)
        steps.node = "query"
        for field in fields_of_query(query):
            use_field(steps, self.field, field)
        for each in query.blocks("materialization"):
            for steps.node, sql in each.sql():
                steps.query(self._definitions.with_constants(sql), into="")
        return steps.job(f"{kind} {self._explore.name}.{query.name.text}", self._explore.path)

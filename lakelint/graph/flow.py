"""Runs a job's steps on column names instead of rows."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.model.jobs import (
    UNRESOLVED,
    Combine,
    Job,
    Name,
    Opaque,
    Query,
    Read,
    Sql,
    Step,
    Table,
    Transform,
)
from lakelint.sql.plain import plain_columns
from lakelint.sql.relations import (
    ANYTHING,
    Excerpt,
    Field,
    Origins,
    Passage,
    Presence,
    Relation,
    Source,
    derived,
    doubted,
    joined,
    member_of,
    together,
    unioned,
)
from lakelint.sql.uses import Ledger

UNKNOWN_TABLE = "its SQL reads a table that a template names"

_BARE_COLUMN = re.compile(r"(?!(?i:null|true|false|current_\w+)$)[A-Za-z_]\w*", re.ASCII).fullmatch


class Rows(NamedTuple):
    """A relation, with what decides its rows."""

    relation: Relation
    sources: tuple[Source, ...] = ()
    opaque: Origins = ()  # What code that cannot be followed was given, on the way here.


class Flow:
    """What one job uses of the tables it reads, and what it writes from them."""

    def __init__(self, job: Job, dialect: str | None, open_source: Callable[[Read], Source]):
        self.job = job
        self.ledger = Ledger()
        self.sources: list[Source] = []
        self.outputs: dict[Table, Rows] = {}
        self.given: dict[Table, Relation] = {}  # What a declared schema takes its columns from.
        self._dialect = dialect
        self._open_source = open_source
        self._named: dict[str, Rows] = {}
        self._inputs: list[Rows] = []  # Of the step being read.
        self._opaque: list[Origins] = []
        for step in job.steps:
            self._take(step)
        for table in job.tables:
            if table.relation is not None:
                self._write(table, self._named.get(table.relation, Rows(ANYTHING)))

    def _take(self, step: Step) -> None:
        self.ledger.node = step.node
        self._inputs, self._opaque = [], []
        match step:
            case Read():
                relation = self._read(step)
            case Transform():
                relation = self._project(step)
            case Query():
                relation = self._query(step)
            case Combine():
                relation = self._combine(step)
            case Opaque():
                relation = self._unfollowed(step, map(self._input, step.sources), step.reason)
        sources = tuple({source: None for rows in self._inputs for source in rows.sources})
        opaque = together([*(rows.opaque for rows in self._inputs), *self._opaque])
        self._named[step.into] = Rows(relation, sources, opaque)

    def _input(self, name: str) -> Relation:
        self._inputs.append(self._named.get(name, Rows(ANYTHING)))
        return self._inputs[-1].relation

    def _read(self, step: Read) -> Relation:
        source = self._open_source(step)
        self.sources.append(source)
        self._inputs.append(Rows(Relation({}, (Passage(source),)), (source,)))
        return self._inputs[-1].relation

    def _project(self, step: Transform) -> Relation:
        rows = self._input(step.source)
        read = [self._value(item, rows, step) for item in (*step.uses, *step.drops)]
        fields = {}
        for assign in step.assigns:
            origins = together([self._value(i, rows, step, assign.copy) for i in assign.reads])
            # A lone SQL expression knows whether it is a copy.
            if not assign.copy and [type(item) for item in assign.reads] != [Sql]:
                origins = derived(origins)
            fields[assign.name.text.lower()] = Field(assign.name.text, assign.name.at, origins)
        if step.keep_others:
            relation = rows.without([name.text.lower() for name in step.drops]).overwritten(fields)
        else:
            relation = Relation(fields)
        if step.adds_unknown:
            return relation._replace(
                unknown=together([relation.unknown or (), *map(derived, read)])
            )
        return relation

    def _value(self, item: Name | Sql, rows: Relation, step: Step, copy: bool = False) -> Origins:
        if isinstance(item, Name):
            return self._column(*item, rows, passed_on=copy)
        if _BARE_COLUMN(item.text) and item.text != UNRESOLVED and item.place_of is None:
            return self._column(item.text, item.at, rows, passed_on=True)
        if (columns := plain_columns(item.text)) is not None:
            named = [(column["name"], Excerpt(item, *column.span("name"))) for column in columns]
            return derived(together([self._column(*name, rows) for name in named]))

        from lakelint.sql.parse import Unparsable
        from lakelint.sql.queries import bind_expression

        def find_table(parts: tuple[str, ...]) -> Relation:
            return self._input(parts[-1]) if parts[-1] in self._named else ANYTHING

        try:
            return bind_expression(item, self._dialect, self.ledger, find_table, rows)
        except Unparsable as error:
            return self._unparsed(item, step, [rows], str(error)).unknown or ()

    def _column(
        self, name: str, at: Place | Excerpt, rows: Relation, *, passed_on: bool = False
    ) -> Origins:
        key = name.lower()
        origins = rows.origins(key)
        if "." in key and rows.presence(key) < Presence.GONE:
            key, *members = key.split(".")
            origins = member_of(rows.origins(key), tuple(members))
        if not origins and not rows.presence(key):
            self.ledger.miss(name, at)
        return self.ledger.use(origins, at, name, passed_on=passed_on)

    def _combine(self, step: Combine) -> Relation:
        relations = [self._input(name) for name in step.sources]
        for pair in step.keys:
            left, right = (self._column(*name, self._input(side)) for side, name in pair)
            self.ledger.compare(pair[0][1].at, pair[0][1].text, left, right)
        return unioned(relations) if step.union else joined(relations)

    def _query(self, step: Query) -> Relation:
        from lakelint.sql.parse import Unparsable
        from lakelint.sql.queries import bind_query

        def find_table(parts: tuple[str, ...]) -> Relation:
            if any(UNRESOLVED in part for part in parts):
                return self._unfollowed(step, self._visible_to(step), UNKNOWN_TABLE)
            if (name := step.relations.get(".".join(parts))) is not None:
                return self._input(name)
            if step.other_table and (table := step.other_table(parts)):
                return self._read(Read(step.node, step.at, "", table))
            name = step.relations.get(parts[-1])
            return ANYTHING if name is None else self._input(name)

        try:
            return bind_query(step.sql, self._dialect, self.ledger, find_table)
        except Unparsable as error:
            return self._unparsed(step.sql, step, self._visible_to(step), str(error))

    def _visible_to(self, step: Query) -> list[Relation]:
        mentioned = self.job.mentions if step.other_table else ()
        return [
            *map(self._input, dict.fromkeys(step.relations.values())),
            *(self._read(Read(step.node, step.at, "", t, loads=False)) for t in mentioned),
        ]

    def _unparsed(self, sql: Sql, step: Step, given: list[Relation], reason: str) -> Relation:
        """The names among its tokens still show where to look."""
        from lakelint.sql.mentions import mentions

        for name, start, end in mentions(sql.text):
            origins = together(relation.origins(name.lower()) for relation in given)
            self.ledger.use(doubted(origins, reason), Excerpt(sql, start, end), name)
        return self._unfollowed(step, given, reason)

    def _unfollowed(self, step: Step, given: Iterable[Relation], reason: str) -> Relation:
        origins = together(relation.everything(reason) for relation in given)
        self._opaque.append(self.ledger.use(origins, step.at, "*"))
        return Relation({}, unknown=origins)

    def _write(self, table: Table, rows: Rows) -> None:
        relation = rows.relation
        if table.columns is not None:
            self.ledger.node = "schema"
            fields = {}
            for column in table.columns:
                key = column.name.lower()
                origins = () if column.generated else relation.origins(key)
                self.ledger.use(origins, column.at, column.name, passed_on=True)
                fields[key] = Field(column.name, column.at, origins)
            self.given[table] = relation
            relation = relation.overwritten(fields) if table.keeps_undeclared else Relation(fields)
        self.outputs[table] = rows._replace(relation=relation)

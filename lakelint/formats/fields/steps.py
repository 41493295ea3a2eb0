"""Turns the SQL of a field, a join or a derived table into the steps of a job.

A reference such as `${TABLE}.a` or `{other.b}` becomes a step of its own, so it is a proven use in
any dialect, even if the rest cannot be parsed. Only SQL with other names in it is bound.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.formats.fields.branches import variants
from lakelint.formats.fields.splicing import Splice, as_sql, between, spliced
from lakelint.formats.fields.tables import RESULT, WAREHOUSE, Rows
from lakelint.model.holes import HOLE, has_hole
from lakelint.model.jobs import OF_ITS_INPUT, Job, Role
from lakelint.model.names import Namespace
from lakelint.model.sql_text import Name, Sql
from lakelint.model.steps import (
    Assign,
    Combine,
    CombineBy,
    Opaque,
    Purpose,
    Query,
    Read,
    Step,
    Transform,
)
from lakelint.model.tables import Table
from lakelint.sql.columns import BUILT_IN
from lakelint.sql.lexer import TokenKind, blanked
from lakelint.sql.mentions import mentions

VALUE = "lakelint_value()"  # In place of a reference, which has its own step.

_COLUMN = r"""(?:"[^"]+"|`[^`]+`|\[[^\]]+\]|\w[\w$]*)"""
_JSON_PATH = r"""(?::(?:"[^"]*"|[A-Za-z_]\w*)(?:\.(?:"[^"]*"|\w+)|\[[^\]]*\])*)*"""
_ENDS_IN_FROM = re.compile(r"(?i)(?:\bfrom|\bjoin|,)\s*\Z").search
# What engines call a column that its query gives no name, such as Snowflake's "COUNT(ID)".
_IS_MADE_UP = re.compile(r".*[(?].*|f\d+_|_c(?:ol)?\d+|count|sum|avg|min|max").fullmatch
_AFTER_PURPOSE = slice(Read._fields.index("purpose") + 1, None)
_QUOTES = dict.fromkeys(map(ord, '"`[]'))
_LAST_WORD = re.compile(r"\w+(?=(?:::\w+)?\W*$)").search
_HAS_SUBQUERY = re.compile(r"(?i)\bselect\b").search


class ReferenceTarget(NamedTuple):
    """What a reference stands for."""

    rows: Rows
    field: str = ""  # Empty for the table itself.
    name: str = "rows"  # What SQL may call the table where it has no alias.
    is_query: bool = False  # It stands for a SELECT of the table, unless it is in a FROM clause.


class Names(NamedTuple):
    """What the names in some SQL mean."""

    syntax: str  # A pattern for a reference.
    target: Callable[[str], ReferenceTarget | str]  # Text is put in the reference's place.
    aliased: Callable[[str], Rows | None]  # For the `a` of a plain `a.column`.
    own: Sequence[tuple[str, Rows]] = ()  # The tables that a bare name may be of, by alias.
    knows_aliases: bool = False  # A plain `a.column` can mean nothing else.
    knows_bare_names: bool = False  # Nor can a bare name, unless other tables are referred to.
    namespace: Namespace = WAREHOUSE  # Completes the name of any other table.
    proves_faults: bool = True  # False where the SQL may never run.


NO_NAMES = Names("", str, lambda alias: None)  # For a job that has no SQL of its own.


@cache
def _tokens(syntax: str) -> re.Pattern[str]:
    start = rf"""(?P<reference>{syntax})|(?<![\w.:])(?P<alias>\w+|"\w+"|`\w+`)(?=\.)"""
    column = rf"(?:\s*\.\s*(?P<column>{_COLUMN})(?P<members>(?:\.{_COLUMN})*))?{_JSON_PATH}"
    return re.compile(rf"""(?:{start}){column}|"[^"$]*["]""", re.DOTALL)


def _unquoted(name: str) -> str:
    return name.translate(_QUOTES)


@lru_cache(maxsize=1024)
def _has_names(text: str) -> bool:
    """Whether SQL may name a column. With stand-ins for their references, most fields are alike."""
    return has_hole(text) or any(mentions(text))


class Steps:
    """Gathers one job."""

    def __init__(self, names: Names, at: Place, node: str) -> None:
        self._names = names
        self._at = at
        self.node = node
        self._steps: list[Step] = []
        self._relations: dict[object, str] = {}
        self._values: dict[object, str] = {}  # Each is a relation with one column of its own name.
        self._logic: list[str] = []
        self._assigns: list[Assign] = []
        self._assigned = 0

    def rows(self, rows: Rows, at: Place | None = None) -> str:
        """The relation that has them. Without `at`, a view's own job stands for this one."""
        key = (at is None, *[read.table for read in rows])
        if key not in self._relations:
            name = self._relations[key] = f"rows {len(self._relations)}"
            made = [f"{name}.{n}" for n in range(len(rows))] if len(rows) > 1 else [name]
            purpose = Purpose.FIELD if at is None else Purpose.LOAD
            self._steps += [
                Read(self.node, at or self._at, into, read.table, purpose, *read[_AFTER_PURPOSE])
                for read, into in zip(rows, made, strict=False)
            ]
            if len(rows) > 1:
                self._steps.append(Combine(self.node, self._at, name, made, by=CombineBy.EITHER))
        return self._relations[key]

    def only_rows(self, rows: Rows) -> None:
        """For a view, which needs its table to be there. Its fields use the columns."""
        source = self.rows(rows, self._at)
        self._steps.append(Transform(self.node, self._at, RESULT, source, keep_others=False))

    def column(self, rows: Rows, name: Name, *, is_certain: bool = True) -> None:
        """Each place that names a column has a step, so that the index has them all."""
        key = name.text.lower()
        may_exist = BUILT_IN(key.partition(".")[0]) or (
            _IS_MADE_UP(key) and any(read.table.space == "field" for read in rows)
        )
        proves_faults = is_certain and self._names.proves_faults and not may_exist
        self._value(self.rows(rows), name, key=name, proves_faults=proves_faults)

    def result_column(self, name: Name) -> None:
        """A use of a column of the job's own query, as by an index."""
        step = Transform(self.node, name.at, "", RESULT, uses=[name], proves_faults=False)
        self._steps.append(step._replace(decides_rows=False))

    def _value(self, source: str, name: Name, key: object, *, proves_faults: bool) -> str:
        if (source, key) not in self._values:
            value = self._new_value((source, key))
            assigns = [Assign(Name(value, name.at), [name])]
            self._select(name.at, value, source, assigns, proves_faults=proves_faults)
        return self._values[source, key]

    def _select(
        self,
        at: Place,
        into: str,
        source: str,
        assigns: list[Assign],
        *,
        proves_faults: bool,
        logic: str = "",
    ) -> None:
        self._steps.append(
            Transform(
                self.node,
                at,
                into,
                source,
                assigns,
                keep_others=False,
                proves_faults=proves_faults,
                logic=logic,
            )
        )

    def field(self, target: ReferenceTarget, at: Place) -> str:
        """Adds a use of a field, and gives the relation that holds its value."""
        name = Name(target.field, at)
        return self._value(self.rows(target.rows), name, key=name.text, proves_faults=False)

    def unknown(self, rows: Rows, at: Place, reason: str, words: Sequence[Name] = ()) -> None:
        self.unknown_of(self.rows(rows, at), at, reason, words)

    def unknown_of(self, relation: str, at: Place, reason: str, words: Sequence[Name] = ()) -> None:
        self._steps.append(Opaque(self.node, at, "", [relation], reason, words))

    def references(self, source: Name | Sql) -> None:
        """For SQL that is neither an expression nor a query."""
        self._rewritten(as_sql(source), {}, is_expression=True)

    def expression(self, source: Name | Sql) -> None:
        self._over_own_tables(as_sql(source), is_join=False)

    def join(self, source: Sql, before: str = "") -> None:
        """A whole JOIN clause, which follows the first of the job's own tables."""
        self._over_own_tables(spliced(source, [(0, 0, before)]), is_join=True)

    def _over_own_tables(self, source: Sql, *, is_join: bool) -> None:
        names, relations = self._names, dict[str, str]()
        before = set(self._relations.values())
        found = self._rewritten(source, relations, is_expression=True)
        self._logic += [" ".join(sql.text.split()) for sql in found]
        if not any(_has_names(sql.text) for sql in found):
            return
        tables = []
        for number, (alias, rows) in enumerate(names.own[:1] if is_join else names.own):
            relations[f"lakelint.own_{number}"] = self.rows(rows)
            is_used = any(f"{alias.lower()}." in _unquoted(sql.text).lower() for sql in found)
            tables.append(f"lakelint.own_{number}" + (f" as {alias}" if is_used else ""))
        is_alone = set(self._relations.values()) <= {*before, *relations.values()}
        value = self._new_value((source.text, source.at))
        own = f" from {', '.join(tables)}" if tables else ""
        start, end = "select (", f"\n) as {value}{own}"
        if is_join:
            start, end = f"select 1 as {value}{own} ", ""
        first, *others = (between(start, sql, end) for sql in found)
        step = Query(self.node, source.at, value, first, relations, names.namespace, others)
        # A plain `a.column` that is left may be of any table that the user's query joins.
        is_alone = is_alone and not any(_names_other_table(sql.text) for sql in found)
        self._steps.append(step._replace(proves_faults=names.knows_bare_names and is_alone))

    def query(
        self, source: Name | Sql, into: str = RESULT, before: str = "", *, is_whole: bool = True
    ) -> None:
        """Without `is_whole`, the SQL is pasted into a query whose other tables it may name."""
        relations: dict[str, str] = {}
        sql = as_sql(source)
        found = self._rewritten(sql, relations, is_expression=False) or [sql._replace(text=HOLE)]
        first, *others = (between(before, each, "") for each in found)
        step = Query(self.node, sql.at, into, first, relations, self._names.namespace, others)
        self._steps.append(
            step._replace(proves_faults=bool(into) and is_whole, is_exact="{%" not in sql.text)
        )

    def assign(self, columns: Iterable[Name]) -> None:
        """Each is made from the values that were gathered since the last call."""
        values = list(self._values.values())[self._assigned :]
        self._assigns += [Assign(name, [Name(v, name.at) for v in values]) for name in columns]
        self._assigned = len(self._values)

    def assign_from(self, column: Name, fields: Iterable[tuple[ReferenceTarget, Place]]) -> None:
        values = [Name(self.field(*each), column.at) for each in fields]
        self._assigns.append(Assign(column, values))

    def job(self, name: str, path: str, table: Table | None = None) -> Job:
        steps, values = self._steps, list(self._values.values())
        if self._assigns:
            if len(values) > 1:
                steps.append(Combine(self.node, self._at, "values", values))
            source = values[0] if len(values) == 1 else "values"
            logic = " ".join(self._logic)
            self._select(self._at, RESULT, source, self._assigns, proves_faults=False, logic=logic)
        return Job(name, path, steps, [table] if table else [], OF_ITS_INPUT, Role.DASHBOARD)

    def _new_value(self, key: object) -> str:
        return self._values.setdefault(key, f"lakelint_{len(self._values)}")

    def _rewritten(
        self, source: Sql, relations: dict[str, str], *, is_expression: bool
    ) -> list[Sql]:
        """Each branch of the SQL, with a stand-in for each reference."""
        branches = [Sql(t, source.at, source.pieces) for t in variants(source.text) if t.strip()]
        is_plain = "{%" not in source.text
        return [
            spliced(sql, self._standins(sql, relations, is_expression, is_plain))
            for sql in branches
        ]

    def _standins(
        self, whole: Sql, relations: dict[str, str], is_expression: bool, is_plain: bool
    ) -> Iterator[Splice]:
        text = whole.text
        # In a subquery, an alias may be its own.
        takes_aliases = is_expression and not _HAS_SUBQUERY(text)
        syntax = self._names.syntax
        if not (takes_aliases or re.search(syntax, text)):
            return
        code = blanked(text, TokenKind.COMMENT, TokenKind.STRING, placeholder=syntax)
        for token in _tokens(syntax).finditer(code):
            target: ReferenceTarget | str
            if token["reference"]:
                target = self._names.target(token["reference"])
            elif token["alias"] and takes_aliases and text[token.end() : token.end() + 1] != "(":
                if (rows := self._names.aliased(_unquoted(token["alias"]).lower())) is None:
                    continue
                target = ReferenceTarget(rows)
            else:
                continue
            is_certain = is_plain and bool(token["reference"] or self._names.knows_aliases)
            column = token["column"]
            end = token.end("reference" if token["reference"] else "alias")
            if isinstance(target, str):
                standin = target
            elif target.field:
                written = _LAST_WORD(text[token.start() : end])
                span = written.span() if written else (0, 1)
                self.field(target, whole.place_of(*(token.start() + n for n in span)))
                standin, end = VALUE, token.end()
            elif column and is_expression and not has_hole(column):
                quotes = int(_unquoted(column) != column)
                at = whole.place_of(token.start("column") + quotes, token.end("column") - quotes)
                name = Name(_unquoted(column + token["members"]), at)
                self.column(target.rows, name, is_certain=is_certain)
                standin, end = VALUE, token.end()
            else:
                standin = self._table(target, relations, whole.place_of(token.start(), end))
                lead = text[max(token.start() - 200, 0) : token.start()]
                if target.is_query and not _ENDS_IN_FROM(lead):
                    standin = f"select * from {standin}"
            yield token.start(), end, standin

    def _table(self, target: ReferenceTarget, relations: dict[str, str], at: Place) -> str:
        for number, (_, rows) in enumerate(self._names.own):
            if rows is target.rows and not target.name:
                return f"own_{number}"
        relation = self.rows(target.rows, at)
        last = re.sub(r"\W|^(?=\d)|^$", "_", target.name.lower())
        name = f"lakelint_{relation.partition(' ')[2]}.{last}"
        relations[name] = relation
        return name


def _names_other_table(text: str) -> bool:
    code = blanked(text, TokenKind.COMMENT, TokenKind.STRING)
    return bool(re.search(r"""(?<![\w.])[A-Za-z_]\w*["`]?\.""", code)) and not _HAS_SUBQUERY(code)

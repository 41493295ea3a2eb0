"""Reads a whole query into a grain: its CTEs, unions and the tables of each FROM.

In `with a as (select id from t) select id from a, unnest(tags)`, the FROM has the grain of the CTE
`a`, and then the elements of `tags`.
"""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import partial

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from lakelint.model.holes import has_hole
from lakelint.model.jobs import Dialect
from lakelint.model.sql_text import Excerpt, Spot, Sql
from lakelint.sql.binding import parsed_in
from lakelint.sql.dialects import rules_of
from lakelint.sql.holes import fill_holes
from lakelint.sql.keys.grains import (
    Elements,
    Grain,
    LiteralRows,
    Renamed,
    Repeater,
    RepeatKind,
    Stacked,
)
from lakelint.sql.keys.parts import FromItem
from lakelint.sql.keys.select_reader import SelectReader
from lakelint.sql.sources import table_parts
from lakelint.sql.statement import Statement, TableParts
from lakelint.sql.usage import Usage

_Ctes = Mapping[str, Grain]
_KEYWORDS = {
    RepeatKind.JOIN: (TokenType.JOIN,),
    RepeatKind.UNNEST: (TokenType.JOIN, TokenType.UNNEST),
    RepeatKind.UNION: (TokenType.UNION,),
}
_NEARBY = 6  # In tokens, as between JOIN and the first name in `join (select distinct a`.
_POSITIONS = ("index", "key", "pos", "offset", "ordinality")  # As FLATTEN and the like name them.
_SERIES = (exp.GenerateSeries, exp.GenerateDateArray, exp.GenerateTimestampArray)


class QueryReader:
    def __init__(
        self, sql: Sql, dialect: Dialect, find_table: Callable[[TableParts], Grain]
    ) -> None:
        filled = fill_holes(sql.text, dialect.known_name, is_query=True)
        self._parsed = parsed = parsed_in(filled.text, dialect)
        self._statement = Statement(
            sql, filled, parsed.dialect, rules_of(dialect), Usage(), lambda parts, at: None
        )
        self._find_table = find_table
        self.repeaters: list[Repeater] = []  # Each part of the query that could repeat rows.
        is_whole = parsed.statements and self._statement.has_all_clauses
        self.grain = self._query(parsed.statements[-1], {}, frozenset()) if is_whole else Grain()

    def _query(self, node: exp.Expr, ctes: _Ctes, outer: frozenset[str]) -> Grain:
        if node.args.get("pivots") or node.args.get("match"):
            return Grain()
        if clause := node.args.get("with_"):
            ctes = dict(ctes)
            for cte in clause.expressions:
                if clause.args.get("recursive"):
                    ctes[cte.alias.lower()] = Grain()
                ctes[cte.alias.lower()] = _renamed(self._query(cte.this, ctes, outer), cte)
        if isinstance(node, exp.Select):
            return self._select(node, ctes, outer)
        if node.args.get("joins"):  # Joins in brackets.
            return Grain()
        if isinstance(node, exp.Subquery):
            return self._query(node.this, ctes, outer)
        if isinstance(node, exp.Union):
            return self._union(node, ctes, outer)
        if isinstance(node, exp.SetOperation):  # EXCEPT and INTERSECT keep some of the first arm.
            first = self._query(node.this, ctes, outer)
            return Stacked([first], [], is_all=not node.args.get("distinct"))
        if isinstance(node, exp.Values):
            rows = [[cell.sql() for cell in row.expressions or [row]] for row in node.expressions]
            return LiteralRows([f"column{n + 1}" for n in range(len(rows[0]))], rows)
        return self._table(node, ctes) if isinstance(node, exp.Table) else Grain()

    def _union(self, node: exp.Union, ctes: _Ctes, outer: frozenset[str]) -> Grain:
        chain = [node]
        while isinstance(left := chain[-1].this, exp.Union) and not _differ(left, node):
            chain.append(left)
        if node.args.get("kind") or node.args.get("side"):  # As the stand-in of a macro writes it.
            return Grain()
        arms, unions = [first := self._query(chain[-1].this, ctes, outer)], []
        for union in reversed(chain):
            arm = self._query(union.expression, ctes, outer)
            is_by_name = union.args.get("by_name") or first.is_open or arm.is_open
            arms.append(arm if is_by_name else Renamed(arm, first.names))
            unions.append(self._note(RepeatKind.UNION, union.expression, union.expression))
        return Stacked(arms, unions, is_all=not node.args.get("distinct"))

    def _select(self, select: exp.Select, ctes: _Ctes, outer: frozenset[str]) -> Grain:
        first = select.args.get("from_")
        tables: list[tuple[exp.Expr, exp.Join | None]] = [(first.this, None)] if first else []
        tables += [(lateral, None) for lateral in select.args.get("laterals") or ()]
        joins = select.args.get("joins") or ()
        filtering = [join for join in joins if join.kind in ("SEMI", "ANTI")]
        if any(join.side == "RIGHT" for join in filtering):
            return Grain()
        tables += [(join.this, join) for join in joins if join not in filtering]
        sources: list[tuple[FromItem, exp.Join | None]] = []
        for node, join in tables:
            aliases = outer.union(item.alias for item, _ in sources)
            sources.append((self._from_item(node, join, ctes, aliases), join))
        table = partial(self._table, ctes=ctes)
        return SelectReader(select, sources, self._statement, self._note, outer, table).grain()

    def _from_item(
        self, node: exp.Expr, join: exp.Join | None, ctes: _Ctes, earlier: frozenset[str]
    ) -> FromItem:
        alias, is_lateral = node.alias_or_name.lower(), isinstance(node, exp.Lateral)
        inner = node.this if isinstance(node, exp.Lateral) else node
        is_named = isinstance(node, exp.Table) and isinstance(node.this, (exp.Identifier, exp.Dot))
        is_array = (join and join.kind == "ARRAY") or (is_named and _is_member(node, earlier))
        if is_array or not (is_named or isinstance(inner, (exp.Query, exp.Values))):
            grain, kind, is_lateral = _elements(node), RepeatKind.UNNEST, bool(earlier)
        else:
            grain = _renamed(self._query(inner, ctes, earlier), node)
            alias = alias or inner.alias.lower()
            is_lateral |= _reads_any(inner, earlier)
            kind = RepeatKind.JOIN if join else RepeatKind.TABLE
        repeater = self._note(kind, join or node, node)._replace(label=grain.label or alias)
        if is_named and not grain.label:
            repeater = repeater._replace(label=node.name)
        return FromItem(alias, grain, repeater, is_lateral=is_lateral)

    def _table(self, node: exp.Table, ctes: _Ctes) -> Grain:
        parts = table_parts(node)
        if has_hole(parts[-1]):
            return Grain()
        return ctes[parts[0]] if parts[0] in ctes and not parts[1:] else self._find_table(parts)

    def _note(self, kind: RepeatKind, node: exp.Expr, pointed: exp.Expr) -> Repeater:
        self.repeaters.append(Repeater(kind, node, self._spot(kind, pointed)))
        return self.repeaters[-1]

    def _spot(self, kind: RepeatKind, node: exp.Expr) -> Spot:
        """The keyword that starts a join or a union, or else the node's first name."""
        statement, tokens = self._statement, self._parsed.tokens
        spot = statement.spot(node)
        if kind not in _KEYWORDS or not isinstance(spot, Excerpt):
            return spot
        end = bisect_left(tokens, spot.start, key=lambda t: statement.filled.original(t.start))
        nearby = reversed(tokens[max(end - _NEARBY, 0) : end])
        word = next((token for token in nearby if token.token_type in _KEYWORDS[kind]), None)
        return statement.excerpt(word.start, word.end + 1) if word else spot


def _is_member(table: exp.Expr, aliases: frozenset[str]) -> bool:
    """Whether a table's name is an array of an earlier table, as in `from orders o, o.lines`."""
    return isinstance(table, exp.Table) and table.db.lower() in aliases - {""} and not table.catalog


def _reads_any(query: exp.Expr, aliases: frozenset[str]) -> bool:
    """Whether a subquery names one of the tables before it, as DuckDB allows without LATERAL."""
    others = aliases - {"", *(each.name.lower() for each in query.find_all(exp.TableAlias))}
    others -= {each.alias_or_name.lower() for each in query.find_all(exp.Table)}
    return any(each.table.lower() in others for each in query.find_all(exp.Column))


def _differ(inner: exp.Union, outer: exp.Union) -> bool:
    return inner.args.get("distinct") != outer.args.get("distinct") or bool(inner.ctes)


def _renamed(grain: Grain, node: exp.Expr) -> Grain:
    names = [name.lower() for name in node.alias_column_names]
    return Renamed(grain, names) if names else grain


def _elements(node: exp.Expr) -> Grain:
    names = [name.lower() for name in node.alias_column_names]
    if node.find(*_SERIES):  # No value of a series comes twice.
        return Elements(names, [*names, node.alias.lower()])
    offset = node.args.get("offset")
    counters = [offset.name.lower()] if isinstance(offset, exp.Expr) else []
    counters += names[:1] if node.find(exp.Posexplode) else []
    is_unnest = node.find(exp.Unnest) is not None  # Its first name is that of the element.
    positions = [each for each in _POSITIONS if not (is_unnest and each in names[:1])]
    return Elements([*names, *counters], [*counters, *positions])

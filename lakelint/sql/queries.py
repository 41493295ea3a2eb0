"""Binds whole queries: CTEs, SELECTs and set operations."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlglot import exp

from lakelint.model.jobs import Sql
from lakelint.sql.expressions import BY_PATTERN, Expressions
from lakelint.sql.parse import TOO_DEEP, Unparsable, parse
from lakelint.sql.relations import Origins, Relation, doubted, joined, together, unioned
from lakelint.sql.scope import Scope
from lakelint.sql.select_list import renamed_by_position, select_list
from lakelint.sql.sources import FindTable, FromClause, alias_columns
from lakelint.sql.uses import Ledger

BY_POSITION = "a set operation matches the columns of a star by position"
RECURSIVE = "a recursive query may move it between columns"

_BOUND_FIRST = ("with_", "from_", "joins", "laterals", "expressions", "hint", "into", "pivots")
_SEE_OUTPUT_NAMES = ("order", "sort", "distribute", "cluster", "distinct")


def bind_query(sql: Sql, dialect: str | None, ledger: Ledger, find_table: FindTable) -> Relation:
    """Record what a query uses and give its result, or raise `Unparsable`."""
    with _bounded_depth():
        return _Binder(sql, dialect, ledger, find_table).query(
            parse(sql.text, dialect), Scope(None, {})
        )


def bind_expression(
    sql: Sql, dialect: str | None, ledger: Ledger, find_table: FindTable, rows: Relation
) -> Origins:
    """The same for an expression over some rows."""
    scope = Scope(None, {})
    scope.add("", rows)
    scope.any_qualifier = True
    with _bounded_depth():
        return _Binder(sql, dialect, ledger, find_table).expressions.value(
            parse(sql.text, dialect), scope
        )


@contextmanager
def _bounded_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:  # Some nesting needs no brackets.
        raise Unparsable(TOO_DEEP) from None


class _Binder:
    def __init__(
        self, sql: Sql, dialect: str | None, ledger: Ledger, find_table: FindTable
    ) -> None:
        self.expressions = Expressions(sql, dialect, ledger, self.query)
        self._find_table = find_table

    def query(self, node: exp.Expr, around: Scope) -> Relation:
        outer = around if around.relations else around.outer
        scope = Scope(outer, around.ctes)
        if clause := node.args.get("with_"):
            ctes = dict(scope.ctes)
            scope.ctes = ctes
            for cte in clause.expressions:
                ctes[cte.alias.lower()] = self._cte(cte, scope, ctes)

        if isinstance(node, exp.Select):
            return self._select(node, scope)
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, scope)
        if isinstance(node, exp.Subquery) and not node.args.get("joins"):
            return self._ordered(node, self.query(node.this, scope), scope)
        if isinstance(node, (exp.Table, exp.Subquery, exp.Values, exp.Unnest)):
            self._from(scope).add(node)
            return joined(scope.relations)
        raise Unparsable("its SQL is not a query that lineage can follow")

    def _from(self, scope: Scope) -> FromClause:
        return FromClause(scope, self.expressions, self.query, self._find_table)

    def _cte(self, cte: exp.CTE, scope: Scope, ctes: dict[str, Relation]) -> Relation:
        def bind(body: exp.Expr) -> Relation:
            relation = self.query(body, scope)
            return renamed_by_position(relation, alias_columns(cte), self.expressions)

        name, body = cte.alias.lower(), cte.this
        if not (cte.parent and cte.parent.args.get("recursive") and isinstance(body, exp.Union)):
            return bind(body)
        ctes[name] = first = bind(_arms(body)[0])
        second = bind(body)
        if second == first:
            return second
        # What the recursive arm adds to one column, a later round can pass to any other.
        moved = together(
            (o for o in field.origins if o not in first.origins(key))
            for key, field in second.fields.items()
        )
        unsure = doubted(moved, RECURSIVE)
        fields = {k: f._replace(origins=f.origins + unsure) for k, f in second.fields.items()}
        return second._replace(fields=fields)

    def _select(self, node: exp.Select, scope: Scope) -> Relation:
        clause = self._from(scope)
        if source := node.args.get("from_"):
            clause.add(source.this)
        for join in node.args.get("joins") or []:
            clause.join(join)
        for lateral in node.args.get("laterals") or []:
            clause.add(lateral)
        relation = select_list(node.expressions, scope, self.expressions)

        for key, value in node.args.items():
            if value and key not in _BOUND_FIRST:
                scope.prefers_aliases = key in _SEE_OUTPUT_NAMES
                for part in value if isinstance(value, list) else [value]:
                    if isinstance(part, exp.Expr):
                        self._clause(part, relation, scope)
        return relation

    def _clause(self, clause: exp.Expr, output: Relation, scope: Scope) -> None:
        self.expressions.read(clause, scope)
        if output.is_closed or not isinstance(clause, (exp.Group, exp.Order)):
            return
        terms = [t.this if isinstance(t, exp.Ordered) else t for t in clause.expressions]
        if any(term.is_int for term in terms):
            at = self.expressions.spot(terms[0])
            self.expressions.ledger.use(output.unlisted(BY_PATTERN), at, "*")

    def _set_operation(self, node: exp.SetOperation, scope: Scope) -> Relation:
        arms = [self.query(arm, scope) for arm in _arms(node)]
        by_name = node.args.get("by_name")
        return self._ordered(node, unioned(arms) if by_name else self._stack(node, arms), scope)

    def _stack(self, node: exp.Expr, arms: list[Relation]) -> Relation:
        """Match columns by position; the first arm names them."""
        first = arms[0]
        starred = [arm for arm in arms if not arm.is_closed]
        if len({(tuple(arm.fields), arm.passages) for arm in arms}) == 1:
            return unioned(arms)
        unlisted = together(arm.unlisted(BY_POSITION) for arm in starred)
        self.expressions.ledger.use(unlisted, self.expressions.spot(node), "*")
        if len(starred) == len(arms) and len({tuple(arm.fields) for arm in arms}) == 1:
            return unioned(arms)

        if not first.is_closed:
            unsure = together(arm.everything(BY_POSITION) for arm in arms[1:])
            fields = {k: f._replace(origins=f.origins + unsure) for k, f in first.fields.items()}
            passages = tuple(p._replace(mixed=together([p.mixed, unsure])) for p in first.passages)
            unknown = first.unknown if first.unknown is None else first.unknown + unsure
            return Relation(fields, passages, unknown)
        unsure = together(arm.everything(BY_POSITION) for arm in starred)
        listed = [list(arm.fields.values()) for arm in arms if arm.is_closed]
        fields = {}
        for index, (key, field) in enumerate(first.fields.items()):
            stacked = [arm[index].origins for arm in listed if index < len(arm)]
            fields[key] = field._replace(origins=together([*stacked, unsure]))
        return Relation(fields)

    def _ordered(self, node: exp.Expr, relation: Relation, scope: Scope) -> Relation:
        if order := node.args.get("order"):
            scope.add("", relation)
            self._clause(order, relation, scope)
        return relation


def _arms(node: exp.SetOperation) -> list[exp.Expr]:
    """The operands of a chain of set operations, which may be thousands long."""
    arms = [node.expression]
    left = node.this
    while isinstance(left, exp.SetOperation) and left.args.get("by_name") == node.args.get(
        "by_name"
    ):
        arms.append(left.expression)
        left = left.this
    return [left, *arms[::-1]]

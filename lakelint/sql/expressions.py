"""Binds the names in SQL expressions."""

from collections.abc import Callable

from sqlglot import exp

from lakelint.documents import Place
from lakelint.model.jobs import UNRESOLVED, Sql
from lakelint.sql.relations import Excerpt, Origins, Relation, derived, joined, together
from lakelint.sql.scope import WHOLE_ROW, Scope
from lakelint.sql.uses import Ledger

NOT_RESOLVED = "part of its SQL is a template that cannot be resolved"
BY_PATTERN = "its SQL picks columns by pattern or position"

_KEEP_THE_VALUE = (exp.Cast, exp.Trim, exp.Lower, exp.Upper, exp.Min, exp.Max, exp.AnyValue)


class Expressions:
    """Records each column that an expression names, and tells what its value comes from."""

    def __init__(
        self,
        sql: Sql,
        dialect: str | None,
        ledger: Ledger,
        bind_query: Callable[[exp.Expr, Scope], Relation],
    ) -> None:
        self.sql = sql
        self.dialect = dialect
        self.ledger = ledger
        self.bind_query = bind_query

    def value(self, node: exp.Expr, scope: Scope) -> Origins:
        """For an expression whose value is kept: a column that is at most tidied stays a copy."""
        while isinstance(node, (exp.Alias, exp.Paren)):
            node = node.this
        inner = node
        while isinstance(inner, _KEEP_THE_VALUE) and not (inner.expression or inner.expressions):
            inner = inner.this
        if (names := dotted_name(inner)) and not _subscripts(inner):
            return self.column(names, scope, passed_on=inner is node)
        return self.read(node, scope)

    def read(self, node: exp.Expr, scope: Scope) -> Origins:
        found: list[Origins] = []
        pending = [node]  # Not recursive: a long chain of operators is a deep tree.
        while pending:
            node = pending.pop()
            if names := dotted_name(node):
                found.append(self.column(names, scope))
                pending += _subscripts(node)
            elif isinstance(node, exp.Query):
                found.append(self._subquery(node, scope))
            elif is_star(node):
                if not isinstance(node.parent, exp.Count):
                    row = self.starred(node, scope).everything(WHOLE_ROW)
                    found.append(self.ledger.use(row, self.spot(node), "*"))
            else:
                if doubt := _doubt_about(node):
                    found.append(self.ledger.use(scope.everything(doubt), self.spot(node), "*"))
                if isinstance(node, exp.EQ):
                    self._note_comparison(node, scope)
                pending += node.iter_expressions(reverse=True)
        return derived(together(found))

    def column(self, names: list[exp.Expr], scope: Scope, *, passed_on: bool = False) -> Origins:
        parts = tuple([name.name.lower() for name in names])
        at = self.spot(names[-1])
        if UNRESOLVED in parts:
            return self.ledger.use(scope.everything(NOT_RESOLVED), at, "*")
        origins = scope.resolve(parts)
        if origins is None:
            self.ledger.miss(names[-1].name, at)
            return ()
        return self.ledger.use(origins, at, names[-1].name, passed_on=passed_on)

    def starred(self, node: exp.Expr, scope: Scope) -> Relation:
        """The columns of `*`, `table.*` or `struct.*`, before any EXCLUDE."""
        if isinstance(node, exp.Star):
            return joined(scope.relations)
        if isinstance(node, exp.Column):
            if (relation := scope.qualified(node.table.lower())) is not None:
                return relation
            return Relation({}, unknown=derived(self.column(list(node.parts[:-1]), scope)))
        return Relation({}, unknown=self.read(node.this, scope))

    def spot(self, node: exp.Expr) -> Place | Excerpt:
        meta = node.meta
        if "start" not in meta:
            named = node.find(exp.Identifier)
            return self.spot(named) if named and named is not node else self.sql.at
        quotes = int(bool(node.args.get("quoted")))
        return Excerpt(self.sql, meta["start"] + quotes, meta["end"] + 1 - quotes)

    def _subquery(self, node: exp.Query, scope: Scope) -> Origins:
        relation = self.bind_query(node, scope)
        if isinstance(node.parent, exp.Exists):
            return ()
        unlisted = self.ledger.use(relation.unlisted(BY_PATTERN), self.spot(node), "*")
        return together([*(field.origins for field in relation.fields.values()), unlisted])

    def _note_comparison(self, node: exp.EQ, scope: Scope) -> None:
        sides = [dotted_name(node.this), dotted_name(node.expression)]
        if all(sides) and len(scope.relations) > 1:
            left, right = (self.column(side, scope) for side in sides)
            self.ledger.compare(self.spot(sides[0][-1]), sides[0][-1].name, left, right)


def is_star(node: exp.Expr) -> bool:
    return isinstance(node, exp.Star) or (
        isinstance(node, (exp.Column, exp.Dot)) and bool(node.is_star)
    )


def dotted_name(node: exp.Expr) -> list[exp.Expr]:
    """The identifiers of a column and its struct members; empty if this is anything else."""
    members: list[exp.Expr] = []
    while not isinstance(node, exp.Column):
        if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Identifier):
            members.append(node.expression)
        elif not (members and isinstance(node, (exp.Paren, exp.Bracket))):
            return []
        node = node.this
    if not isinstance(node.this, exp.Identifier):
        return []
    return [*node.parts, *members[::-1]]


def _subscripts(node: exp.Expr) -> list[exp.Expr]:
    found: list[exp.Expr] = []
    while not isinstance(node, exp.Column):
        found += node.expressions
        node = node.this
    return found


def _doubt_about(node: exp.Expr) -> str:
    if isinstance(node, (exp.Columns, exp.PositionalColumn)):
        return BY_PATTERN
    if isinstance(node, exp.Anonymous) and node.name.lower() in (UNRESOLVED, "identifier"):
        return NOT_RESOLVED
    return ""

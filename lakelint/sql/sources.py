"""The relations that a FROM clause puts in scope."""

from collections.abc import Callable

from sqlglot import exp

from lakelint.model.jobs import UNRESOLVED
from lakelint.sql.expressions import NOT_RESOLVED, Expressions
from lakelint.sql.relations import Field, Relation, derived, doubted, joined, together
from lakelint.sql.scope import Scope
from lakelint.sql.select_list import renamed_by_position

NATURAL_JOIN = "a NATURAL JOIN compares whichever columns share a name"
TABLE_FUNCTION = "its SQL passes the column to a table function"

# Gives the relation for the parts of a table's name.
FindTable = Callable[[tuple[str, ...]], Relation]


class FromClause:
    def __init__(
        self,
        scope: Scope,
        expressions: Expressions,
        bind_query: Callable[[exp.Expr, Scope], Relation],
        find_table: FindTable,
    ) -> None:
        self._scope = scope
        self._expressions = expressions
        self._bind_query = bind_query
        self._find_table = find_table

    def add(self, node: exp.Expr) -> None:
        """Put a table, subquery or table function in scope, with the joins written on it."""
        if isinstance(node, exp.Subquery) and _is_bracketed_join(node.this) and not node.alias:
            self.add(node.this)
        else:
            alias = node.alias or (node.name if isinstance(node, exp.Table) else "")
            self._scope.add(alias, self._relation(node))
        self._pivot(node)
        for join in node.args.get("joins") or []:
            self.join(join)

    def join(self, join: exp.Join) -> None:
        scope, expressions = self._scope, self._expressions
        count = len(scope.relations)
        self.add(join.this)
        left, right = scope.relations[:count], joined(scope.relations[count:])
        shared = [self._using(name, left, right) for name in join.args.get("using") or []]
        if join.method == "NATURAL":
            self._natural(join, joined(left), right)
        for clause in ("on", "match_condition"):
            if condition := join.args.get(clause):
                expressions.read(condition, scope)
        if join.kind in ("SEMI", "ANTI"):
            del scope.relations[count:]
        elif shared:
            # A star gives a USING column once; a qualified name still reaches either side.
            scope.relations[count:] = [right.without(shared)]
        self._pivot(join)

    def _using(self, column: exp.Expr, left: list[Relation], right: Relation) -> str:
        name, at = column.name.lower(), self._expressions.spot(column)
        ledger = self._expressions.ledger
        if name == UNRESOLVED:
            ledger.use(self._scope.everything(NOT_RESOLVED), at, "*")
            return name
        sides = [ledger.use(side.origins(name), at, column.name) for side in (joined(left), right)]
        ledger.compare(at, column.name, *sides)
        return name

    def _natural(self, join: exp.Join, left: Relation, right: Relation) -> None:
        origins = together(side.everything(NATURAL_JOIN) for side in (left, right))
        self._expressions.ledger.use(origins, self._expressions.spot(join), "*")

    def _relation(self, node: exp.Expr) -> Relation:
        columns = alias_columns(node)
        if isinstance(node, exp.Table) and isinstance(node.this, (exp.Identifier, exp.Dot)):
            relation = self._table(node)
        elif isinstance(node, (exp.Subquery, exp.Lateral)) and isinstance(node.this, exp.Query):
            # DuckDB lets any subquery see the tables before it, with or without LATERAL.
            scope = self._scope
            outer = scope if scope.relations else Scope(scope.outer, scope.ctes)
            relation = self._bind_query(node.this, outer)
        elif isinstance(node, exp.Subquery):
            relation = self._bind_query(node.this, Scope(self._scope.outer, self._scope.ctes))
        else:
            return self._function(node, columns)
        return renamed_by_position(relation, columns, self._expressions)

    def _table(self, node: exp.Table) -> Relation:
        names = list(node.parts)
        parts = tuple(name.name.lower() for name in names)
        if len(parts) == 1 and parts[0] in self._scope.ctes:
            return self._scope.ctes[parts[0]]
        if len(parts) > 1 and parts[0] in self._scope.by_alias:  # FROM t, t.items
            origins = self._expressions.column(names, self._scope)
            return Relation({}, unknown=derived(origins))
        return self._find_table(parts)

    def _function(self, node: exp.Expr, columns: list[exp.Expr]) -> Relation:
        """UNNEST, LATERAL VIEW, VALUES and the like: rows made from their arguments."""
        expressions = self._expressions
        call = node.this if isinstance(node, (exp.Table, exp.Lateral)) else node
        if isinstance(call, exp.Unnest) and len(call.expressions) == 1:
            origins = expressions.value(call.expressions[0], self._scope)
        elif type(call) is exp.Explode and len(columns) == 1:
            origins = expressions.value(call.this, self._scope)
        else:
            origins = expressions.read(call, self._scope)
            if any(part.name.lower() == UNRESOLVED for part in call.find_all(exp.Anonymous)):
                return self._find_table((UNRESOLVED,))

        # BigQuery's UNNEST also gives the members of an array of structs by their bare names.
        open_ended = not columns or (not node.alias and not _gives_scalars(call))
        if not columns and node.alias and isinstance(call, exp.Unnest):
            columns = [node.args["alias"].this]
        if isinstance(offset := call.args.get("offset"), exp.Identifier):
            columns = [*columns, offset]
        fields = {c.name.lower(): Field(c.name, expressions.spot(c), origins) for c in columns}
        unknown = derived(doubted(origins, TABLE_FUNCTION)) if open_ended else None
        return Relation(fields, unknown=unknown)

    def _pivot(self, node: exp.Expr) -> None:
        """PIVOT and UNPIVOT replace what is in scope with one relation."""
        for pivot in node.args.get("pivots") or []:
            scope = self._scope
            whole = isinstance(node, exp.Join)
            inputs = scope.relations if whole else scope.relations[-1:]
            inner = Scope(None, scope.ctes)
            inner.relations, inner.by_alias = inputs, scope.by_alias
            relation = self._pivoted(pivot, inner)
            scope.relations = [] if whole else scope.relations[:-1]
            scope.add(pivot.alias or node.alias_or_name, relation)

    def _pivoted(self, pivot: exp.Pivot, scope: Scope) -> Relation:
        expressions = self._expressions
        lists = [field for field in pivot.fields if isinstance(field, exp.In)]
        names = [field.this for field in lists]
        values = [value for field in lists for value in field.expressions]
        if pivot.args.get("unpivot"):
            read = values
            made = [
                n for part in (*pivot.expressions, *names) for n in part.find_all(exp.Identifier)
            ]
        else:
            read = [*pivot.expressions, *names]
            made = pivot.args.get("columns") or []
        origins = together(expressions.read(part, scope) for part in read)
        consumed = [column.name.lower() for part in read for column in part.find_all(exp.Column)]
        fields = {n.name.lower(): Field(n.name, expressions.spot(pivot), origins) for n in made}
        relation = joined(scope.relations).without(consumed).overwritten(fields)
        listed = all(UNRESOLVED not in value.sql().lower() for value in values)
        # BigQuery names a column total_q1 where others name it q1_total.
        named = expressions.dialect or pivot.unpivot or not any(a.alias for a in pivot.expressions)
        if values and made and listed and named and not pivot.find(exp.PivotAny, exp.Query):
            return renamed_by_position(relation, alias_columns(pivot), expressions)
        return relation._replace(unknown=together([relation.unknown or (), origins]))


def alias_columns(node: exp.Expr) -> list[exp.Expr]:
    alias = node.args.get("alias")
    return list(alias.columns) if isinstance(alias, exp.TableAlias) else []


def _gives_scalars(call: exp.Expr) -> bool:
    if not isinstance(call, exp.Unnest):
        return True
    return all(isinstance(a, exp.Func) and not a.find(exp.Struct) for a in call.expressions)


def _is_bracketed_join(node: exp.Expr) -> bool:
    return isinstance(node, exp.Table) or (
        isinstance(node, exp.Subquery) and bool(node.args.get("joins") or node.alias)
    )

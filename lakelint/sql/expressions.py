"""Binds an expression: the columns that it names, and a fingerprint of its logic.

    select round(cents / 100, 2) as amount from orders

The value reads `orders.cents`. Once its names are bound, `inference.py` works out its type.
"""

from collections.abc import Callable
from typing import Any

from sqlglot import exp

from lakelint.model.holes import has_hole
from lakelint.sql.cast_types import cast_type
from lakelint.sql.columns import (
    DATE_UNIT,
    NOT_RESOLVED,
    bind_column,
    dotted_name,
    is_star,
    subscripts,
)
from lakelint.sql.inference import SEVERAL_COLUMNS, Inference, Leaf, leaf_key, member_names
from lakelint.sql.relations import (
    Field,
    Origin,
    Origins,
    Relation,
    derived,
    fingerprint_of,
    side_by_side,
)
from lakelint.sql.schemas import NO_TYPE
from lakelint.sql.scope import WHOLE_ROW, Match, Scope
from lakelint.sql.statement import Statement
from lakelint.sql.usage import ANY_COLUMN, EdgeKind, How

BY_PATTERN = "its SQL picks columns by pattern or position"

_KEEP_THE_VALUE = (exp.Cast, exp.Trim, exp.Lower, exp.Upper)
_CASE_MATTERS = (exp.RawString, exp.ByteString, exp.National, exp.UnicodeString, exp.JSONPathKey)


class Expressions:
    def __init__(
        self, statement: Statement, bind_query: Callable[[exp.Expr, Scope], Relation]
    ) -> None:
        self.statement = statement
        self.bind_query = bind_query
        self.matches: dict[int, Match] = {}  # By the id of each column's node.
        # Of the expression being bound: what it reads, its nodes in order, and its leaves.
        self._origins: list[Origin] = []
        self._shape: list[str] = []
        self._leaves: dict[int, Leaf] = {}

    def value(self, node: exp.Expr, scope: Scope) -> Field:
        """Bind an expression. A column that is at most tidied stays a copy of what it reads."""
        while isinstance(node, (exp.Alias, exp.Paren)):
            node = node.this
        if isinstance(node, (exp.Column, exp.Dot)):
            names = dotted_name(node)
            if names and not subscripts(node):
                field, match = bind_column(self.statement, names, scope, How.COPIED)
                self.matches[id(node)] = match
                if match.part + 1 == len(names):
                    return field
                leaves = {leaf_key(names[0]): _leaf(field, match, scope)}
                return field._replace(type=Inference(self.statement, scope, leaves).type_of(node))
        around = self._origins, self._shape, self._leaves
        self._origins, self._shape, self._leaves = [], [], {}
        self._visit(node, scope)
        origins, shape, leaves = self._origins, self._shape, self._leaves
        self._origins, self._shape, self._leaves = around
        type = Inference(self.statement, scope, leaves).type_of(node)
        read = tuple(origins) if _is_tidied_column(node) else derived(origins)
        return Field("", self.statement.sql.at, read, type, fingerprint_of(shape))

    def declare(self, field: Field, node: exp.Expr, since: int) -> Field:
        """Makes a column of the value of `node`, whose binding began at a mark of the usage."""
        while isinstance(node, (exp.Alias, exp.Paren)):
            node = node.this
        is_copy = isinstance(node, exp.Column) or _is_tidied_column(node)
        return self.statement.usage.declare(field, since, is_copy=is_copy)

    def condition(self, node: exp.Expr, scope: Scope, kind: EdgeKind = EdgeKind.FILTER) -> str:
        """Binds an expression that decides which rows there are, and gives its fingerprint."""
        with self.statement.usage.deciding_rows(kind):
            value = self.value(node, scope)
            self.statement.usage.filter_on(value.origins)
        if node.arg_key == "on":
            leaves = {id(node): Leaf(value.type, value.origins)}
            Inference(self.statement, scope, leaves).check_condition(node, value.type, "on")
        return value.fingerprint

    def starred(self, node: exp.Expr, scope: Scope) -> Relation:
        """The columns of `*`, `table.*` or `struct.*`, before any EXCLUDE."""
        if isinstance(node, exp.Star):
            return side_by_side(scope.relations)
        if not isinstance(node, exp.Column):
            return _members(self.value(node.this, scope))
        names: list[exp.Expr] = list(node.parts[:-1])
        self.statement.accounted.update(name.name.lower() for name in names)
        if (relation := scope.qualified(node.table.lower())) is not None:
            if table := scope.declaration(node.table.lower()):
                self.statement.refer(names[-1], table, scope)
            return relation.without(scope.shared) if self.statement.rules.using_hides else relation
        return _members(bind_column(self.statement, names, scope)[0])

    def _visit(self, node: exp.Expr, scope: Scope) -> None:
        if special := _SPECIAL.get(type(node)):
            special(self, node, scope)
        elif isinstance(node, exp.Query):
            self._subquery(node, scope)
        else:
            # Not recursive on the left, since a long chain of operators is a deep tree.
            chain = []
            while isinstance(node, exp.Binary) and _is_operator(node.this):
                chain.append(node)
                node = node.this
            self._operation(node, scope)
            for node in reversed(chain):
                self._operation(node, scope, has_left=True)

    def _operation(self, node: exp.Expr, scope: Scope, *, has_left: bool = False) -> None:
        """Bind the parts of a node. With `has_left`, its left operand is bound already."""
        shape = self._shape
        for key, value in node.args.items():
            if isinstance(value, exp.Expr):
                if not (has_left and key == "this"):
                    shape.append(key)
                    self._visit(value, scope)
            elif isinstance(value, list):
                shape.append(key)
                for item in value:
                    self._item(item, scope)
            elif value is not None and value is not False:
                option = f"{key}={value}"
                shape.append(option if isinstance(node, _CASE_MATTERS) else option.lower())
        shape.append(f"){node.key}")

    def _item(self, item: Any, scope: Scope) -> None:
        if isinstance(item, exp.Expr):
            self._visit(item, scope)
        else:
            self._shape.append(str(item))

    def _name(self, names: list[exp.Expr], scope: Scope, node: exp.Expr) -> None:
        field, match = bind_column(self.statement, names, scope)
        self.matches[id(node)] = match
        self._origins += field.origins
        self._shape.append(field.fingerprint)
        is_whole = match.part + 1 == len(names)
        leaf = Leaf(field.type, field.origins, match.part) if is_whole else None
        self._leaves[leaf_key(names[0])] = leaf or _leaf(field, match, scope)

    def _column(self, node: exp.Expr, scope: Scope) -> None:
        if names := dotted_name(node):
            self._name(names, scope, node)
            for subscript in subscripts(node):
                self._visit(subscript, scope)
            return
        if is_star(node):
            self._star(node, scope)
            return
        owner = node.this
        if isinstance(node, exp.Dot) and isinstance(owner, (exp.Identifier, exp.Dot)):
            # `a.f()` calls a function of the schema `a`, or in DuckDB a method of the column `a`.
            names = [part for part in owner.dfs() if isinstance(part, exp.Identifier)]
            if names and self.statement.rules.calls_methods:
                self._maybe_name(names, scope, node)
        self._operation(node, scope)

    def _maybe_name(self, names: list[exp.Expr], scope: Scope, node: exp.Expr) -> None:
        """A name that is a column if there is one, and otherwise something else."""
        with self.statement.usage.ignoring_faults():
            self._name(names, scope, node)

    def _star(self, node: exp.Expr, scope: Scope) -> None:
        if isinstance(node.parent, exp.Count):
            self._shape.append("*")
            return
        relation = self.starred(node, scope)
        self.statement.usage.hold(relation)
        self._shape += [
            *relation.fingerprints(),
            relation.rows,
            node.sql().partition("*")[2].lower(),
        ]
        self._use_all(relation.everything(WHOLE_ROW), node)

    def _use_all(self, origins: Origins, node: exp.Expr) -> None:
        self._origins += self.statement.usage.use(origins, self.statement.spot(node), ANY_COLUMN)

    def _by_pattern(self, node: exp.Expr, scope: Scope) -> None:
        self._shape.append(node.sql())
        if isinstance(node, exp.Parameter) and not node.name.isdigit():
            return
        self._shape += [
            fingerprint for r in scope.relations for fingerprint in (*r.fingerprints(), *r.fields)
        ]
        self._use_all(scope.everything(BY_PATTERN), node)

    def _subquery(self, node: exp.Expr, scope: Scope) -> None:
        relation = self.bind_query(node, scope)
        self._shape.append(relation.rows)
        if isinstance(node.parent, exp.Exists):
            return
        self.statement.usage.hold(relation)
        fields = relation.columns()
        self._shape += relation.fingerprints()
        origins = tuple(origin for field in fields for origin in field.origins)
        self._origins += origins
        self._use_all(relation.unlisted(BY_PATTERN), node)
        if fields and relation.has_positions and not selects_one_value(node):
            several = SEVERAL_COLUMNS if node.arg_key == "query" else NO_TYPE
            self._leaves[id(node)] = Leaf(several if fields[1:] else fields[0].type, origins)

    def _call(self, node: exp.Expr, scope: Scope) -> None:
        if has_hole(node.name):
            self._use_all(scope.everything(NOT_RESOLVED), node)
        self._operation(node, scope)

    def _dynamic_name(self, node: exp.Expr, scope: Scope) -> None:
        """Snowflake's IDENTIFIER('name'), which names a function if brackets follow it."""
        if node.args.get("expressions") is not None:
            self._call(node, scope)
            return
        if not node.this.is_string:
            self._use_all(scope.everything(NOT_RESOLVED), node)
            self._operation(node, scope)
            return
        names: list[exp.Expr] = [exp.to_identifier(p.strip('"')) for p in node.name.split(".")]
        names[-1].meta.update(node.this.meta)
        self._name(names, scope, node)

    def _next_value(self, node: exp.Expr, scope: Scope) -> None:
        """T-SQL's NEXT VALUE FOR, which names a sequence."""
        self._shape.append(node.this.sql().lower())
        if order := node.args.get("order"):
            self._visit(order, scope)

    def _literal(self, node: exp.Expr, scope: Scope) -> None:
        is_string = node.args.get("is_string")
        self._shape.append(f"'{node.this}" if is_string else str(node.this).lower())

    def _word(self, node: exp.Expr, scope: Scope) -> None:
        """A struct's key, a window's name or a date unit. The parser may take a column for one."""
        word = node.name.lower()
        self._shape.append(word)
        if node.arg_key != "unit" or DATE_UNIT(word) or not word.isidentifier():
            self.statement.accounted.add(word)
        else:
            self._maybe_name([exp.to_identifier(word)], scope, node)

    def _bracketed(self, node: exp.Expr, scope: Scope) -> None:
        self._visit(node.this, scope)

    def _equality(self, node: exp.Expr, scope: Scope) -> None:
        self._operation(node, scope)
        if len(scope.relations) > 1:
            left, right = (self.matches.get(id(side)) for side in (node.this, node.expression))
            if left and right and (names := dotted_name(node.this)):
                other = (dotted_name(node.expression) or names)[-1]
                at, right_at = map(self.statement.spot, (names[-1], other))
                usage = self.statement.usage
                usage.equate(at, names[-1].name, left.origins, right.origins, right_at)

    def _cast(self, node: exp.Expr, scope: Scope) -> None:
        self._visit(node.this, scope)
        written = cast_type(node.args["to"], self.statement.dialect).text
        self._shape += [f"{node.key}:{written}", str(node.args.get("safe") or "")]
        for key in ("format", "default"):
            if extra := node.args.get(key):
                self._item(extra, scope)

    def _struct(self, node: exp.Expr, scope: Scope) -> None:
        self._operation(node, scope)
        self._shape += member_names(node)

    def _lambda(self, node: exp.Expr, scope: Scope) -> None:
        """The parser has already told the parameters from the columns in its body."""
        body = node.this
        is_json_key = isinstance(body, exp.Literal) or (
            isinstance(body, (exp.JSONExtract, exp.JSONExtractScalar)) and body.this.is_string
        )
        if len(node.expressions) == 1 and not self.statement.rules.lambdas:
            self._name([node.expressions[0]], scope, node)
        elif len(node.expressions) == 1 and is_json_key:
            self._maybe_name([node.expressions[0]], scope, node)
        self._operation(node, scope)

    def _comprehension(self, node: exp.Expr, scope: Scope) -> None:
        since = self.statement.usage.mark()
        self._visit(node.args["iterator"], scope)
        variables = filter(None, (node.expression, node.args.get("position")))
        fields = (Field(each.name, self.statement.spot(each), ()) for each in variables)
        inner = scope.inner(Relation([self.statement.usage.declare(f, since) for f in fields]))
        for part in filter(None, (node.this, node.args.get("condition"))):
            self._visit(part, inner)


def selects_one_value(query: exp.Expr) -> bool:
    """Whether a query, or its first arm, is BigQuery's SELECT AS STRUCT or SELECT AS VALUE."""
    while isinstance(query, (exp.Subquery, exp.SetOperation)):
        query = query.this
    return bool(query.args.get("kind"))


def _is_tidied_column(node: exp.Expr) -> bool:
    """Whether an expression only trims, re-cases or casts one column, as `lower(trim(a))` does."""
    inner = node
    while isinstance(inner, _KEEP_THE_VALUE) and not (inner.expression or inner.expressions):
        inner = inner.this
    return inner is not node and bool(dotted_name(inner)) and not subscripts(inner)


def _leaf(field: Field, match: Match, scope: Scope) -> Leaf:
    """The column of a dotted name that goes on to its members."""
    # If an alias has no such member, Spark tries the column that the alias hides.
    type = match.field.type if match.field and not match.is_alias else NO_TYPE
    return Leaf(type, field.origins, match.part, bool(scope.called_anything()))


def _members(struct: Field) -> Relation:
    return Relation(unknown=derived(struct.origins), rows=struct.fingerprint)


def _is_operator(node: Any) -> bool:
    return isinstance(node, exp.Binary) and type(node) not in _SPECIAL


_SPECIAL: dict[type[exp.Expr], Callable[[Expressions, exp.Expr, Scope], None]] = {
    exp.Anonymous: Expressions._call,
    exp.Boolean: Expressions._literal,
    exp.Cast: Expressions._cast,
    exp.Column: Expressions._column,
    exp.Columns: Expressions._by_pattern,
    exp.Comprehension: Expressions._comprehension,
    exp.Dot: Expressions._column,
    exp.DynamicIdentifier: Expressions._dynamic_name,
    exp.EQ: Expressions._equality,
    exp.Identifier: Expressions._word,
    exp.Lambda: Expressions._lambda,
    exp.Literal: Expressions._literal,
    exp.NextValueFor: Expressions._next_value,
    exp.Null: Expressions._literal,
    exp.Parameter: Expressions._by_pattern,
    exp.Paren: Expressions._bracketed,
    exp.PositionalColumn: Expressions._by_pattern,
    exp.Star: Expressions._star,
    exp.Struct: Expressions._struct,
    exp.TryCast: Expressions._cast,
    exp.Var: Expressions._word,
}

"""Reads an expression for which values it determines, and which determine it.

In `select md5(a || '-' || b) as id, a + b as total`, `a` and `b` together determine both values.
`id` also determines `a` and `b`, since a surrogate key loses nothing, but `total` does not.
"""

from collections.abc import Callable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from sqlglot import exp

from lakelint.sql.contents import called, contents_of
from lakelint.sql.statement import Statement

# Hashes can collide, and `a || b` can too, but a key that is built this way is meant not to.
_KEEP_THEIR_INPUTS = (
    *(exp.Concat, exp.ConcatWs, exp.DPipe, exp.MD5, exp.MD5Digest, exp.SHA, exp.SHA2),
    *(exp.SHA1Digest, exp.SHA2Digest, exp.FarmFingerprint, exp.Hex, exp.LowerHex, exp.ToBase64),
    *(exp.Array, exp.ArrayToString, exp.Tuple, exp.Struct, exp.Encode, exp.Neg, exp.JSONFormat),
)
_KEEPING_NAMES = ("hash", "hashbytes", "xxhash64", "cityhash64", "to_varchar", "tostring")
_SURROGATE_KEY = "generate_surrogate_key"  # As the stand-in for that macro names itself.
_LOSSY_CAST_TYPES = (exp.DType.DATE, exp.DType.DATE32, exp.DType.TIME, exp.DType.BOOLEAN)
_DIFFER_BY_ROW = (exp.Rand, exp.Randn, exp.Uuid)


class ValueForm(Enum):
    COLUMN = auto()
    DERIVED = auto()  # Its inputs determine it. With none, it is a constant.
    REVERSIBLE = auto()  # Its inputs determine it, and it determines them.
    FIRST_OF = auto()  # A `coalesce` of several columns.
    ROW_NUMBER = auto()  # Its inputs are its partition. With them, it determines the row.
    RANK = auto()  # Its inputs are its partition. With them, it determines `order`.
    OPAQUE = auto()  # Only the row determines it, as with an aggregate.


class KeyValue(NamedTuple):
    """A value in one SELECT. Two spellings of one expression give equal values."""

    form: ValueForm
    text: str  # A column's name, or what an expression does with its inputs.
    inputs: tuple["KeyValue", ...] = ()
    sources: tuple[int, ...] = ()  # The tables of the FROM that a column may be of.
    order: tuple["KeyValue", ...] = ()

    def columns(self) -> Iterator["KeyValue"]:
        if self.form is ValueForm.COLUMN:
            yield self
        for each in self.inputs:
            yield from each.columns()

    @property
    def has_opaque_part(self) -> bool:
        return self.form is ValueForm.OPAQUE or any(each.has_opaque_part for each in self.inputs)


CONSTANT = KeyValue(ValueForm.DERIVED, "")


class ValueReader(NamedTuple):
    statement: Statement
    column: Callable[[exp.Column], KeyValue]
    aliases: frozenset[str]  # Of the FROM's tables, which a subquery may name.
    windows: Mapping[str, exp.Window]  # Those of the WINDOW clause.

    def value(self, node: exp.Expr) -> KeyValue:
        while isinstance(node, (exp.Paren, exp.Alias, exp.Ordered)):
            node = node.this
        if isinstance(node, exp.Column):
            return self.column(node)
        if isinstance(node, exp.Window):
            return self._window(node)
        if isinstance(node, exp.Coalesce):
            inputs = tuple(map(self.value, (node.this, *node.expressions)))
            has_one = sum(any(each.columns()) for each in inputs) < 2
            return KeyValue(ValueForm.REVERSIBLE if has_one else ValueForm.FIRST_OF, "or", inputs)
        if (kept := _kept_inputs(node)) is not None:
            return KeyValue(ValueForm.REVERSIBLE, node.key, tuple(map(self.value, kept)))
        return self._derived(node)

    def partition(self, window: exp.Window) -> list[exp.Expr]:
        return self._clause(window, "partition_by") or []

    def _clause(self, window: exp.Window, key: str) -> Any:
        named = self.windows.get(window.alias.lower(), window)
        return window.args.get(key) or named.args.get(key)

    def _window(self, window: exp.Window) -> KeyValue:
        call, order = called(window), self._clause(window, "order")
        partition = tuple(map(self.value, self.partition(window)))
        if isinstance(call, exp.RowNumber):
            return KeyValue(ValueForm.ROW_NUMBER, _shape(window), partition)
        if order and isinstance(call, (exp.Rank, exp.DenseRank)):
            ordered = tuple(map(self.value, order.expressions))
            return KeyValue(ValueForm.RANK, _shape(window), partition, order=ordered)
        frame = self._clause(window, "spec")
        is_whole = frame and str(frame.args.get("end")).lower() == "unbounded"
        if is_whole or isinstance(call, exp.FirstValue) or not (order or frame):
            return KeyValue(ValueForm.DERIVED, window.sql(), partition)
        return KeyValue(ValueForm.OPAQUE, window.sql())

    def _derived(self, node: exp.Expr) -> KeyValue:
        contents = contents_of(node, self.statement)
        inputs = []
        for each in node.dfs(prune=lambda n: isinstance(n, (exp.Column, exp.Window, exp.Query))):
            if isinstance(each, (exp.Column, exp.Window)):
                inputs.append(self.value(each))
            elif isinstance(each, exp.Query):
                inputs += map(self.column, self._correlated(each))
        is_opaque = contents.aggregates or contents.gives_rows or node.find(*_DIFFER_BY_ROW)
        form = ValueForm.OPAQUE if is_opaque else ValueForm.DERIVED
        return KeyValue(form, _shape(node), tuple(inputs))

    def _correlated(self, query: exp.Expr) -> list[exp.Column]:
        outer = self.aliases - {each.alias_or_name.lower() for each in query.find_all(exp.Table)}
        return [each for each in query.find_all(exp.Column) if each.table.lower() in outer]


def _kept_inputs(node: exp.Expr) -> list[exp.Expr] | None:
    """The arguments that can be told from an expression's value; None for most expressions."""
    if isinstance(node, exp.Cast):
        return None if node.to.is_type(*_LOSSY_CAST_TYPES) else [node.this]
    if isinstance(node, exp.DPipe):
        return list(node.flatten())
    if isinstance(node, _KEEP_THEIR_INPUTS):
        return list(node.iter_expressions())
    if isinstance(node, exp.Anonymous):
        is_surrogate = node.expressions and node.expressions[0].name == _SURROGATE_KEY
        return node.expressions if is_surrogate or node.name.lower() in _KEEPING_NAMES else None
    # A flag such as `if(position = 1, true, false)` is there to pick the first row.
    if isinstance(node, exp.Case) and len(node.args["ifs"]) == 1 and not node.this:
        node = node.args["ifs"][0]
    if isinstance(node, exp.If) and isinstance(node.args["true"], (exp.Literal, exp.Boolean)):
        node = node.this.unnest()
    return [node.this] if isinstance(node, exp.EQ) and is_one(node.expression) else None


def is_one(node: exp.Expr | None) -> bool:
    return isinstance(node, exp.Literal) and node.name == "1"


def _shape(node: exp.Expr) -> str:
    """What an expression does, whichever way its columns are qualified."""
    parts = []
    for each in node.dfs(prune=lambda n: isinstance(n, exp.Column)):
        plain = [v for v in each.args.values() if v and not isinstance(v, (exp.Expr, list))]
        parts.append(f"{each.key}{plain}")
    return " ".join(parts)


def equal_pairs(condition: exp.Expr | None) -> Iterator[tuple[exp.Expr, exp.Expr | None]]:
    """The expressions that are equal wherever a condition holds. None stands for a constant."""
    condition = condition and condition.unnest()
    if isinstance(condition, exp.And):
        for part in condition.flatten():
            yield from equal_pairs(part)
    elif isinstance(condition, (exp.EQ, exp.NullSafeEQ)):
        sides = condition.this, condition.expression
        if all(isinstance(side, exp.Tuple) for side in sides):
            yield from zip(sides[0].expressions, sides[1].expressions, strict=False)
        elif not isinstance(sides[1], (exp.Any, exp.All)):
            yield sides
    elif isinstance(condition, exp.In) and len(condition.expressions) == 1:
        yield condition.this, condition.expressions[0]
    elif isinstance(condition, exp.Or):
        yield from _equal_or_null(condition)
    elif isinstance(condition, exp.Not) and isinstance(condition.this, exp.Column):
        yield condition.this, None
    elif isinstance(condition, exp.Column):
        yield condition, None
    elif condition and _leaves_one_value(condition):
        yield condition.this, None


def _equal_or_null(condition: exp.Or) -> Iterator[tuple[exp.Expr, exp.Expr | None]]:
    """Reads `a = b or (a is null and b is null)`."""
    equality, nulls = condition.this.unnest(), condition.expression.unnest()
    is_both = isinstance(nulls, exp.And) and all(isinstance(n, exp.Is) for n in nulls.flatten())
    if isinstance(equality, exp.EQ) and is_both:
        yield equality.this, equality.expression


def _leaves_one_value(condition: exp.Expr) -> bool:
    """True of `a is null`, and of `position <= 1`, since positions start at 1."""
    limit = condition.args.get("expression")
    if isinstance(condition, exp.LT):
        return isinstance(limit, exp.Literal) and limit.name == "2"
    if isinstance(condition, exp.Is):
        return not condition.args.get("negate")
    return isinstance(condition, exp.LTE) and is_one(limit)

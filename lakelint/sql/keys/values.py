"""Reads an expression for which values it determines, and which determine it.

In `select md5(a || '-' || b) as id, a + b as total`, `a` and `b` together determine both values.
`id` also determines `a` and `b`, since a surrogate key loses nothing, but `total` does not.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from sqlglot import exp

from lakelint.sql.contents import called, contents_of
from lakelint.sql.keys.facts import NO_FACT, NULL, ONE, TRUE, Fact, fact_of
from lakelint.sql.keys.grains import Grain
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
_PASS_ON_NULL = ("cast", "neg", "md5")
_NEED_AN_ORDER = (exp.Lag, exp.Lead, exp.Ntile)  # With none, they take the rows as they come.
_PICK_A_VALUE = (exp.FirstValue, exp.LastValue, exp.NthValue)
FIRST_FILLED = "coalesce"


class ValueForm(Enum):
    COLUMN = auto()
    LITERAL = auto()  # Its text is the fact of being equal to it.
    DERIVED = auto()  # Its inputs determine it. With none, it is a constant.
    REVERSIBLE = auto()  # Its inputs determine it, and it determines them.
    FIRST_OF = auto()  # A `coalesce` of several columns.
    FLAG = auto()  # Where it has the fact in its text, its input is 1.
    ROW_NUMBER = auto()  # Its inputs are its partition. With them, it determines the row.
    OF_PARTITION = auto()  # Its inputs are its partition, which determines it.
    COUNT = auto()  # The same, and it counts the partition's rows.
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
    def tables(self) -> set[int]:
        return {number for column in self.columns() for number in column.sources}

    @property
    def literal(self) -> Fact:
        return self.text if self.form is ValueForm.LITERAL else NO_FACT

    @property
    def is_constant(self) -> bool:
        """True only of what is made of literals."""
        is_computed = self.form in (ValueForm.LITERAL, ValueForm.DERIVED, ValueForm.REVERSIBLE)
        return is_computed and all(each.is_constant for each in self.inputs)

    @property
    def passes_on_null(self) -> bool:
        return self.form is ValueForm.REVERSIBLE and self.text in _PASS_ON_NULL

    def has_part(self, form: ValueForm) -> bool:
        return self.form is form or any(each.has_part(form) for each in self.inputs)


CONSTANT = KeyValue(ValueForm.DERIVED, "")


def first_of(values: Iterable[KeyValue]) -> KeyValue:
    """A `coalesce`. Its default is taken not to be in the data."""
    inputs = tuple(
        each for v in values for each in (v.inputs if v.form is ValueForm.FIRST_OF else [v])
    )
    is_reversible = all(each.is_constant for each in inputs[1:])
    form = ValueForm.REVERSIBLE if is_reversible else ValueForm.FIRST_OF
    return KeyValue(form, FIRST_FILLED, inputs)


class ValueReader(NamedTuple):
    statement: Statement
    column: Callable[[exp.Column], KeyValue]
    table: Callable[[exp.Table], Grain]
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
            return first_of(map(self.value, (node.this, *node.expressions)))
        if literal := fact_of(node):
            return KeyValue(ValueForm.LITERAL, literal)
        if flag := _flag(node):
            position, fact = flag
            # The order only tells two flags apart.
            return KeyValue(
                ValueForm.FLAG, fact, (self.value(position),), order=(self._derived(node),)
            )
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
        ordered = tuple(map(self.value, order.expressions)) if order else ()
        if isinstance(call, exp.RowNumber):
            return KeyValue(ValueForm.ROW_NUMBER, _shape(window), partition, order=ordered)
        if order and isinstance(call, (exp.Rank, exp.DenseRank)):
            return KeyValue(ValueForm.RANK, _shape(window), partition, order=ordered)
        if self._is_same_in_partition(window):
            form = ValueForm.COUNT if isinstance(call, exp.Count) else ValueForm.OF_PARTITION
            return KeyValue(form, window.sql(), partition)
        return KeyValue(ValueForm.OPAQUE, window.sql())

    def _is_same_in_partition(self, window: exp.Window) -> bool:
        call, frame = called(window), self._clause(window, "spec")
        if isinstance(call, _NEED_AN_ORDER) or (frame and frame.args.get("exclude")):
            return False
        if frame:
            start, end = (frame.text(side).lower() == "unbounded" for side in ("start", "end"))
        else:
            is_snowflake = self.statement.rules.name == "snowflake"  # Its default frame differs.
            start = True
            end = not self._clause(window, "order")
            end = end or (is_snowflake and isinstance(call, _PICK_A_VALUE))
        is_first = isinstance(call, exp.FirstValue) and not window.find(exp.IgnoreNulls, exp.Filter)
        return start and (end or is_first)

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
        """The columns of a subquery that belong to the query around it."""
        tables = list(query.find_all(exp.Table))
        outer = self.aliases - {each.alias_or_name.lower() for each in tables}

        def is_outer(column: exp.Column) -> bool:
            if column.table:
                return column.table.lower() in outer
            name = column.name.lower()
            aliases = (each.alias.lower() for each in query.find_all(exp.Alias))
            if name in aliases or query.find(exp.Unnest, exp.Lateral, exp.Values, exp.With):
                return False
            return not any(self.table(each).may_have(name) for each in tables)

        return list(filter(is_outer, query.find_all(exp.Column)))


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
    return None


def _flag(node: exp.Expr) -> tuple[exp.Expr, Fact] | None:
    """Reads `if(position = 1, 'y', 'n')`, which is there to pick the first row."""
    fact, other = TRUE, NULL
    if isinstance(node, exp.Case) and len(node.args["ifs"]) == 1 and not node.this:
        node, otherwise = node.args["ifs"][0], node.args.get("default")
    else:
        otherwise = node.args.get("false")
    if isinstance(node, exp.If):
        fact, other = fact_of(node.args.get("true")), fact_of(otherwise or exp.Null())
        node = node.this.unnest()
    is_flag = fact and other and fact != other and isinstance(node, exp.EQ)
    return (node.this, fact) if is_flag and fact_of(node.expression) == ONE else None


def _shape(node: exp.Expr) -> str:
    """What an expression does, whichever way its columns are qualified."""
    parts = []
    for each in node.dfs(prune=lambda n: isinstance(n, exp.Column)):
        plain = [v for v in each.args.values() if v and not isinstance(v, (exp.Expr, list))]
        parts.append(f"{each.key}{plain}")
    return " ".join(parts)

"""Reads the clauses of one SELECT into the parts that decide its grain.

In `select distinct a from t where b = 1`, those are the output `a`, the equality of `b` with a
constant, and a DISTINCT over `a`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from sqlglot import exp

from lakelint.model.sql_text import COLUMNS_OF
from lakelint.sql.contents import contents_of
from lakelint.sql.grouping import group_terms
from lakelint.sql.keys.grains import Grain, Repeater, RepeatKind
from lakelint.sql.keys.selects import (
    Distinguishing,
    Equality,
    FromItem,
    Selected,
    SelectParts,
    StarItem,
)
from lakelint.sql.keys.values import CONSTANT, KeyValue, ValueForm, ValueReader, equal_pairs, is_one
from lakelint.sql.statement import Statement

# Notes a part of the query. The second node is the one to point at.
NoteRepeater = Callable[[RepeatKind, exp.Expr, exp.Expr], Repeater]

_UNKNOWN = KeyValue(ValueForm.OPAQUE, "")
_DECIDE_ROWS = ("where", "group", "qualify", "distinct")


class SelectReader:
    def __init__(
        self,
        select: exp.Expr,
        sources: Sequence[tuple[FromItem, exp.Join | None]],
        statement: Statement,
        note: NoteRepeater,
        outer: frozenset[str],
    ) -> None:
        """`outer` has the aliases of the query around a lateral one."""
        self._select, self._statement, self._note, self._outer = select, statement, note, outer
        self._joins = [join for _, join in sources]
        self._parts = SelectParts([item for item, _ in sources])
        self._all = range(len(sources))
        self._numbers = {item.alias: n for n, (item, _) in enumerate(sources)}
        self._items: list[tuple[str, KeyValue, exp.Expr]] = []  # The result's known columns.
        windows = {each.name.lower(): each for each in select.args.get("windows") or ()}
        self._values = ValueReader(statement, self._column, frozenset(self._numbers), windows)
        # GROUP BY and the clauses after it look at the select list's aliases first.
        self._late_values = self._values._replace(column=partial(self._column, is_late=True))

    def grain(self) -> Grain:
        select, parts = self._select, self._parts
        for number, join in enumerate(self._joins):
            if join:
                self._join(number, join)
        for item in select.expressions:
            self._item(item)
        if where := select.args.get("where"):
            self._filter(where.this)
        parts.groups = self._groups()
        for clause in filter(None, map(select.args.get, ("having", "qualify"))):
            parts.equalities += self._equalities(clause.this, self._late_values)
            self._note_partitions(clause.this, self._late_values)
        self._distinct_and_limit()
        deciding = filter(None, (*map(select.args.get, _DECIDE_ROWS), *self._joins))
        if any(map(self._statement.has_holes, deciding)) or select.args.get("connect"):
            parts.is_understood = False
        return Selected(parts, [name for name, _, _ in self._items])

    def _column(self, node: exp.Column, *, is_late: bool = False) -> KeyValue:
        parts, names = self._parts, [part.name.lower() for part in node.parts]
        start = next((n for n, name in enumerate(names[:-1]) if name in self._numbers), None)
        if start is not None:
            name, *members = names[start + 1 :]
            found = KeyValue(ValueForm.COLUMN, name, sources=(self._numbers[names[start]],))
        elif names[0] in self._outer and names[1:]:
            return CONSTANT
        else:
            name, *members = names
            is_certain = any(name in item.grain.names for item in parts.sources)
            alias = parts.outputs.get(name) if is_late or not is_certain else None
            found = alias or parts.column(name, self._all) or _UNKNOWN
        return KeyValue(ValueForm.DERIVED, ".".join(members), (found,)) if members else found

    def _equalities(self, condition: exp.Expr | None, reader: ValueReader) -> list[Equality]:
        pairs = equal_pairs(condition)
        return [(reader.value(a), reader.value(b) if b else CONSTANT) for a, b in pairs]

    def _join(self, number: int, join: exp.Join) -> None:
        parts, condition = self._parts, join.args.get("on")
        item, earlier = parts.sources[number], range(number)
        equalities = self._equalities(condition, self._values)
        shared = [each.name.lower() for each in join.args.get("using") or ()]
        if join.method == "NATURAL":
            shared = [n for n in item.grain.names if parts.column(n, earlier)]
            parts.is_understood &= not item.grain.is_open
        for name in shared:
            own = KeyValue(ValueForm.COLUMN, name, sources=(number,))
            equalities.append((parts.column(name, earlier) or _UNKNOWN, own))
        item.matches_once = join.method == "ASOF" or join.kind in ("SEMI", "ANTI", "ANY")
        if join.side == "LEFT" or item.matches_once:
            named = map(self._column, condition.find_all(exp.Column) if condition else ())
            values = (*named, *(value for pair in equalities for value in pair))
            columns = (column for value in values for column in value.columns())
            item.decided_by = [column for column in columns if max(column.sources) < number]
            item.equalities = equalities
            return
        # An outer join keeps rows that fail its condition, so a constant there filters nothing.
        kept = {"RIGHT": [number], "FULL": self._all}.get(join.side, ())
        item.keeps_unmatched = bool(kept)
        for pair in equalities:
            first, second = ({n for c in side.columns() for n in c.sources} for side in pair)
            if (first and second) or (first | second).isdisjoint(kept):
                parts.equalities.append(pair)

    def _filter(self, condition: exp.Expr) -> None:
        parts = self._parts
        for left, right in equal_pairs(condition):
            value = self._values.value(left)
            item = parts.sources[value.sources[0]] if value.sources else None
            test = left.parent
            is_null = isinstance(test, exp.Is) and isinstance(test.expression, exp.Null)
            if is_null and item and item.decided_by is not None:  # It holds with no match too.
                item.matches_once |= any(value in pair for pair in item.equalities)
                item.equalities.append((value, CONSTANT))
                continue
            other = self._values.value(right) if right else CONSTANT
            parts.equalities.append((value, other))
            if isinstance(right, exp.Literal):
                parts.literals[value] = other.text

    def _item(self, item: exp.Expr) -> None:
        if item.is_star and isinstance(item, (exp.Star, exp.Column)):
            self._star(item)
        elif isinstance(item, exp.Anonymous) and item.name == COLUMNS_OF:
            _, alias, prefix, suffix, *options = item.expressions
            is_plain = all(isinstance(each, exp.Literal) for each in options)
            self._parts.is_understood &= is_plain and not (prefix.name or suffix.name)
            self._add_star(alias.name, {each.name.lower() for each in options}, item)
        else:
            contents = contents_of(item, self._statement)
            is_any = contents.picks_columns or (not item.alias and self._statement.has_holes(item))
            self._parts.is_understood &= not is_any
            if contents.gives_rows:
                self._parts.exploding.append(self._note(RepeatKind.UNNEST, item, item))
            self._output(item.alias_or_name, item)
            self._note_partitions(item, self._values)

    def _output(self, name: str, node: exp.Expr) -> None:
        name, value = name.lower() or f"#{len(self._items)}", self._values.value(node)
        self._parts.outputs[name] = value
        self._items.append((name, value, node))

    def _star(self, item: exp.Expr) -> None:
        star = item if isinstance(item, exp.Star) else item.this
        left_out = {each.name.lower() for each in star.args.get("except_") or ()}
        renamed = star.args.get("rename") or ()
        left_out.update(each.this.name.lower() for each in renamed)
        self._add_star(item.text("table"), left_out, item)
        for each in star.args.get("replace") or ():
            self._parts.outputs[each.alias.lower()] = self._values.value(each)
        for each in renamed:
            self._output(each.alias, each)

    def _add_star(self, alias: str, left_out: set[str], node: exp.Expr) -> None:
        parts, number = self._parts, self._numbers.get(alias.lower())
        if alias and number is None:  # The members of a struct.
            parts.is_understood = False
            return
        sources = self._all if number is None else [number]
        parts.stars.append(StarItem(sources, frozenset(left_out)))
        names = {name: None for n in sources for name in parts.sources[n].grain.names}
        for name in (name for name in names if name not in left_out):
            self._items.append((name, parts.column(name, sources) or _UNKNOWN, node))

    def _note_partitions(self, node: exp.Expr, reader: ValueReader) -> None:
        for window in (each.node for each in contents_of(node, self._statement).windows):
            if isinstance(window, exp.Window):
                listed = self._listed(RepeatKind.PARTITION, reader.partition(window), reader)
                self._parts.partitions[reader.value(window)] = listed

    def _groups(self) -> Distinguishing | None:
        group = self._select.args.get("group")
        if group is None:
            items = (contents_of(node, self._statement) for _, _, node in self._items)
            return [] if any(each.aggregates for each in items) else None
        if group.args.get("all") and not group.expressions:
            # An item may also reach an aggregate through the alias of another.
            plain = (item for item in self._items if not item[1].has_opaque_part)
            return self._of_items(RepeatKind.GROUPING, [i for i in plain if _may_be_grouped(i[2])])
        return self._listed(RepeatKind.GROUPING, group_terms(group), self._late_values)

    def _listed(
        self, kind: RepeatKind, nodes: Iterable[exp.Expr], reader: ValueReader
    ) -> Distinguishing:
        found = []
        for node in nodes:
            is_position = isinstance(node, exp.Literal) and node.is_int
            if not is_position or kind is RepeatKind.PARTITION:
                found.append((reader.value(node), self._note(kind, node, node)))
            elif 0 < int(node.name) <= len(self._items) and not self._parts.open_stars():
                _, value, item = self._items[int(node.name) - 1]
                found.append((value, self._note(kind, item, node)))
            else:
                self._parts.is_understood = False
                found.append((_UNKNOWN, self._note(kind, node, node)))
        return found

    def _of_items(
        self, kind: RepeatKind, items: Iterable[tuple[str, KeyValue, exp.Expr]]
    ) -> Distinguishing:
        """The result's columns as GROUP BY ALL or DISTINCT takes them, the unknown ones too."""
        found = [(value, self._note(kind, node, node)) for _, value, node in items]
        for number in self._parts.open_stars():
            others = KeyValue(ValueForm.COLUMN, "*", sources=(number,))
            found.append((others, self._parts.sources[number].repeater))
        return found

    def _distinct_and_limit(self) -> None:
        parts, distinct = self._parts, self._select.args.get("distinct")
        limit = self._select.args.get("limit")
        count = limit and (limit.args.get("expression") or limit.args.get("count"))
        listed = distinct and distinct.args.get("on") and distinct.args["on"].expressions
        if limit and is_one(count):
            listed = limit.expressions or listed  # ClickHouse's `limit 1 by a`.
            parts.is_one_row = not limit.expressions
        if listed:
            parts.distinct = self._listed(RepeatKind.DISTINCT, listed, self._late_values)
        elif distinct:
            parts.distinct = self._of_items(RepeatKind.DISTINCT, self._items)


def _may_be_grouped(item: exp.Expr) -> bool:
    """False for a window, and for a macro's stand-in, which may well be an aggregate."""
    calls = item.find_all(exp.Anonymous)
    return not (item.find(exp.Window) or any(call.name == "computed" for call in calls))

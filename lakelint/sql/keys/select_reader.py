"""Reads the clauses of one SELECT into the parts that decide its grain.

In `select distinct a from t where b = 1`, those are the output `a`, the equality of `b` with a
constant, and a DISTINCT over `a`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from sqlglot import exp

from lakelint.model.sql_text import COLUMNS_OF
from lakelint.sql.contents import contents_of
from lakelint.sql.dialects import Sight
from lakelint.sql.grouping import group_terms
from lakelint.sql.keys.conditions import predicates
from lakelint.sql.keys.facts import NULL, ONE, fact_of, rules_out_null
from lakelint.sql.keys.grains import Grain, Repeater, RepeatKind
from lakelint.sql.keys.joins import read_join
from lakelint.sql.keys.parts import Distinguishing, FromItem, SelectParts, StarItem
from lakelint.sql.keys.selects import Selected
from lakelint.sql.keys.values import CONSTANT, KeyValue, ValueForm, ValueReader
from lakelint.sql.statement import Statement

# Notes a part of the query. The second node is the one to point at.
NoteRepeater = Callable[[RepeatKind, exp.Expr, exp.Expr], Repeater]

_GROUPING_SETS = (exp.Rollup, exp.Cube, exp.GroupingSets)
_DECIDE_ROWS = ("where", "group", "qualify", "distinct")


class SelectReader:
    def __init__(
        self,
        select: exp.Expr,
        sources: Sequence[tuple[FromItem, exp.Join | None]],
        statement: Statement,
        note: NoteRepeater,
        outer: frozenset[str],
        table: Callable[[exp.Table], Grain],
    ) -> None:
        """`outer` has the aliases of the query around a lateral one."""
        self._select, self._statement, self._note, self._outer = select, statement, note, outer
        self._joins = [join for _, join in sources]
        self._parts = SelectParts([item for item, _ in sources])
        self._all = range(len(sources))
        self._numbers = {item.alias: n for n, (item, _) in enumerate(sources)}
        self._items: list[tuple[str, KeyValue, exp.Expr]] = []  # The result's known columns.
        self._names: set[str] = set()
        windows = {each.name.lower(): each for each in select.args.get("windows") or ()}
        self._values = ValueReader(
            statement, self._column, table, frozenset(self._numbers), windows
        )

    def grain(self) -> Grain:
        select, parts = self._select, self._parts
        for number, join in enumerate(self._joins):
            if join:
                read_join(parts, number, join, self._values)
        # A comma binds less tightly than a join, so a right join after it keeps other rows.
        commas = [n for n, join in enumerate(self._joins) if join and _is_comma(join)]
        parts.adds_nulls = any(item.keeps_own for n in commas for item in parts.sources[n:])
        for item in select.expressions:
            self._item(item)
        if where := select.args.get("where"):
            self._filter(where.this)
        parts.groups = self._groups()
        for key in ("having", "qualify"):
            if clause := select.args.get(key):
                parts.predicates += predicates(clause.this, self._values_in(key))
                self._note_partitions(clause.this, self._values_in(key))
        self._distinct_and_limit()
        deciding = filter(None, (*map(select.args.get, _DECIDE_ROWS), *self._joins))
        if any(map(self._statement.has_holes, deciding)) or select.args.get("connect"):
            parts.is_understood = False
        return Selected(parts, [name for name, _, _ in self._items])

    def _values_in(self, clause: str) -> ValueReader:
        """After WHERE an alias hides a column, unless the engine is known to prefer the column."""
        reading = self._statement.rules.aliases.of(clause)
        hides = not reading.is_exact or reading.term is Sight.FIRST
        return self._values._replace(column=partial(self._column, hides=hides))

    def _column(self, node: exp.Column, *, hides: bool = False) -> KeyValue:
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
            alias = parts.outputs.get(name) if hides or not is_certain else None
            found = alias or parts.column(name, self._all) or KeyValue(ValueForm.OPAQUE, name)
        return KeyValue(ValueForm.DERIVED, ".".join(members), (found,)) if members else found

    def _filter(self, condition: exp.Expr) -> None:
        self._parts.predicates += (found := predicates(condition, self._values))
        nulls = {each.value for each in found if each.fact == NULL}
        for number, item in enumerate(self._parts.sources):
            filled = {each.value for each in item.predicates if rules_out_null(each.fact)}
            is_anti_join = any(value.sources == (number,) for value in nulls & filled)
            item.never_matches = is_anti_join and not item.keeps_own

    def _item(self, item: exp.Expr) -> None:
        if item.is_star and isinstance(item, (exp.Star, exp.Column)):
            self._star(item)
        elif isinstance(item, exp.Anonymous) and item.name == COLUMNS_OF:
            _, alias, prefix, suffix, *options = item.expressions
            is_plain = all(isinstance(each, exp.Literal) for each in options)
            self._parts.is_understood &= is_plain and not (prefix.name or suffix.name)
            self._add_star(alias.name, {each.name.lower() for each in options}, item, {})
        else:
            contents = contents_of(item, self._statement)
            is_any = contents.picks_columns or (not item.alias and self._statement.has_holes(item))
            self._parts.is_understood &= not is_any
            if contents.gives_rows:
                self._parts.exploding.append(self._note(RepeatKind.UNNEST, item, item))
            self._output(item.alias_or_name, item)
            self._note_partitions(item, self._values)

    def _output(self, name: str, node: exp.Expr) -> None:
        self._add_item(name.lower(), self._values.value(node), node)

    def _add_item(self, name: str, value: KeyValue, node: exp.Expr) -> None:
        """A name that is there twice means its first column."""
        if not name or name in self._names:
            name = f"#{len(self._items)}"
        self._names.add(name)
        self._parts.outputs[name] = value
        self._items.append((name, value, node))

    def _star(self, item: exp.Expr) -> None:
        star = item if isinstance(item, exp.Star) else item.this
        left_out = {each.name.lower() for each in star.args.get("except_") or ()}
        renamed = star.args.get("rename") or ()
        left_out.update(each.this.name.lower() for each in renamed)
        replaced = {e.alias.lower(): self._values.value(e) for e in star.args.get("replace") or ()}
        self._add_star(item.text("table"), left_out, item, replaced)
        self._parts.outputs.update(replaced)
        for each in renamed:
            self._output(each.alias, each)

    def _add_star(
        self, alias: str, left_out: set[str], node: exp.Expr, replaced: dict[str, KeyValue]
    ) -> None:
        parts, number = self._parts, self._numbers.get(alias.lower())
        if alias and number is None:  # The members of a struct.
            parts.is_understood = False
            return
        sources = self._all if number is None else [number]
        parts.stars.append(StarItem(sources, frozenset(left_out)))
        merged, listed = parts.merged if number is None else {}, set()
        named = [(n, name) for n in sources for name in parts.sources[n].grain.names]
        for n, name in named:
            if name not in left_out and not (name in merged and name in listed):
                listed.add(name)
                own = KeyValue(ValueForm.COLUMN, name, sources=(n,))
                self._add_item(name, replaced.get(name) or merged.get(name, own), node)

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
            plain = (item for item in self._items if not item[1].has_part(ValueForm.OPAQUE))
            return self._of_items(RepeatKind.GROUPING, [i for i in plain if _may_be_grouped(i[2])])
        self._parts.adds_nulls |= bool(group.find(*_GROUPING_SETS) or group.args.get("totals"))
        return self._listed(RepeatKind.GROUPING, group_terms(group), self._values_in("group"))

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
                found.append((KeyValue(ValueForm.OPAQUE, node.name), self._note(kind, node, node)))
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
        options = limit and limit.args.get("limit_options")
        is_exact = not (options and any(map(options.args.get, ("percent", "with_ties"))))
        if limit and is_exact and fact_of(count) == ONE:
            listed = limit.expressions or listed  # ClickHouse's `limit 1 by a`.
            parts.is_one_row = not limit.expressions
        if listed:
            parts.distinct = self._listed(RepeatKind.DISTINCT, listed, self._values_in("distinct"))
        elif distinct:
            parts.distinct = self._of_items(RepeatKind.DISTINCT, self._items)


def _is_comma(join: exp.Join) -> bool:
    return not any(map(join.args.get, ("on", "using", "side", "kind", "method")))


def _may_be_grouped(item: exp.Expr) -> bool:
    """False for a window, and for a macro's stand-in, which may well be an aggregate."""
    calls = item.find_all(exp.Anonymous)
    return not (item.find(exp.Window) or any(call.name == "computed" for call in calls))

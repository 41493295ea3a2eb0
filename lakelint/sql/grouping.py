"""Checks that a query which groups its rows reads only what it groups or aggregates.

    select lower(state), city, sum(amount) from orders group by lower(state) order by day

`city` and `day` are neither grouped nor aggregated. SELECT DISTINCT groups by its select list, so
its ORDER BY is checked in the same way.
"""

from collections.abc import Iterable, Iterator, Sequence

from sqlglot import exp

from lakelint.model.diagnostics import BY_POSITION, Code
from lakelint.model.holes import has_hole
from lakelint.sql.aliases import SelectAliases, is_plain
from lakelint.sql.cast_types import cast_type
from lakelint.sql.columns import BUILT_IN, DATE_UNIT, dotted_name, first_part, is_star, subscripts
from lakelint.sql.contents import contents_of, name_of
from lakelint.sql.dialects import AfterDistinct, Sight, Ungrouped
from lakelint.sql.expressions import Expressions
from lakelint.sql.generated import is_generated_list
from lakelint.sql.relations import Field, Origins, causes
from lakelint.sql.schemas import NO_TYPE
from lakelint.sql.scope import Scope

_MOST_DIGITS = 18
_AFTER_GROUPING = ("having", "windows", "qualify", "order")
_OTHER_POSITIONS = (exp.PositionalColumn, exp.Parameter, exp.Neg, exp.HexString)
_MIRRORED = {"gt": "lt", "gte": "lte"}

# A column of the result: its select item, or the field that a star gives.
_Selected = exp.Expr | Field


def position_in(term: exp.Expr) -> int | None:
    """The number in `group by 2` or `order by 2`; None for any other term, such as `-2`."""
    is_number = isinstance(term, exp.Literal) and not term.is_string and term.name.isdecimal()
    return int(term.name) if is_number and len(term.name) <= _MOST_DIGITS else None


class _Keys:
    """The columns and expressions that rows are grouped by."""

    def __init__(self, scope: Scope, expressions: Expressions, aliases: SelectAliases) -> None:
        self._scope = scope
        self._expressions = expressions
        self._aliases = aliases
        # For each column, with any members, the qualifiers that it has as a key.
        self._columns: dict[tuple[str, ...], set[str]] = {}
        self._computed: set[int] = set()
        self._rows: set[str] = set()  # The tables whose whole row is a key.
        self._digests: dict[int, int] = {}

    def add(self, key: _Selected) -> None:
        if isinstance(key, Field):
            self._columns.setdefault((key.name.lower(),), set()).add("")
            return
        key = _unwrapped(key)
        if is_plain(key):
            qualifier, path = self._split(key)
            if not qualifier and self._scope.qualified(path[0]) is not None:
                match = self._expressions.matches.get(id(key))
                self._rows.update(() if match and match.field else path[:1])
            self._columns.setdefault(path[:1] if subscripts(key) else path, set()).add(qualifier)
        else:
            self._computed.add(self.digest(key))

    def has_column(self, qualifier: str, path: tuple[str, ...]) -> bool:
        if self._rows and qualifier in (*self._rows, ""):
            return True
        for length in range(1, len(path) + 1):
            if tables := self._columns.get(path[:length]):
                if not qualifier or {"", qualifier} & tables or path[0] in self._scope.shared:
                    return True
                own = self._scope.qualified(qualifier)  # A table may have two names.
                if any(self._scope.qualified(table) in (own, None) for table in tables):
                    return True
        return False

    def is_key(self, node: exp.Expr) -> bool:
        node = _unwrapped(node)
        if is_plain(node):
            return self.has_column(*self._split(node))
        return bool(self._computed) and self.digest(node) in self._computed

    def cover(self, node: exp.Expr | None, root: exp.Expr) -> bool:
        """Whether a node is a key, or lies in one, within the expression `root`."""
        while node is not None and not self.is_key(node):
            node = None if node is root or not self._computed else node.parent
        return node is not None

    def digest(self, root: exp.Expr) -> int:
        """A number that two spellings of one expression share.

        It ignores brackets, qualifiers, case and the order of operands, since some engines do.
        """
        digests = self._digests
        if id(root) not in digests:
            for node in reversed(list(root.dfs(prune=lambda n: id(n) in digests or is_plain(n)))):
                if id(node) not in digests:
                    digests[id(node)] = 0  # An alias may lead back here.
                    digests[id(node)] = self._own_digest(node)
        return digests[id(root)]

    def _own_digest(self, node: exp.Expr) -> int:
        if is_plain(node):
            alias = self._aliases.read_by(node)
            return (
                self.digest(self._aliases.items[alias].this)
                if alias
                else hash(self._split(node)[1])
            )
        inner = sum(self._digests.get(id(child), 0) for child in node.iter_expressions())
        if isinstance(node, exp.Paren):
            return inner
        if isinstance(node, (exp.Literal, exp.Var, exp.Identifier)):
            return hash(node.name.lower())
        if isinstance(node, exp.DataType):  # A type has many names.
            return 0
        name = node.this.lower() if isinstance(node.this, str) else ""
        return inner + hash((_MIRRORED.get(node.key, node.key), name))

    def _split(self, name: exp.Expr) -> tuple[str, tuple[str, ...]]:
        """A name's qualifier, and its column with any members."""
        parts = tuple(part.name.lower() for part in dotted_name(name))
        match = self._expressions.matches.get(id(name))
        column = match.part if match else 0
        return parts[column - 1] if column else "", parts[column:]


class Grouping:
    """The checks of one SELECT, after all its clauses are bound."""

    def __init__(
        self, select: exp.Select, scope: Scope, expressions: Expressions, aliases: SelectAliases
    ) -> None:
        self._select = select
        self._scope = scope
        self._expressions = expressions
        self._statement = expressions.statement
        self._aliases = aliases
        self._reported: set[str] = set()

    def check(self) -> None:
        statement = self._statement
        if statement.rules.ungrouped is Ungrouped.ANYTHING or not statement.has_all_clauses:
            return
        if group := self._select.args.get("group"):
            self._check_groups(group)
        elif self._is_one_group():
            self._check_reads(self._keys(()), self._select.expressions, _AFTER_GROUPING)
        distinct, order = self._select.args.get("distinct"), self._select.args.get("order")
        if distinct and order and statement.is_complete(order):
            terms = [
                term.this if isinstance(term, exp.Ordered) else term for term in order.expressions
            ]
            if on := distinct.args.get("on"):
                self._check_distinct_on(on.expressions or [on], terms)
            else:
                self._check_distinct(terms)

    def _keys(self, keys: Iterable[_Selected]) -> _Keys:
        found = _Keys(self._scope, self._expressions, self._aliases)
        for key in keys:
            found.add(key)
        return found

    def _is_one_group(self) -> bool:
        """Whether a query with no GROUP BY aggregates all its rows into one."""
        if self._select.args.get("having") and self._statement.rules.having_groups:
            return True
        parts = [*self._select.expressions, *self._clauses(_AFTER_GROUPING)]
        found = (each.node for p in parts for each in contents_of(p, self._statement).aggregates)
        return any(is_own_aggregate(each, self._scope, self._expressions) for each in found)

    def _clauses(self, keys: Iterable[str]) -> Iterator[exp.Expr]:
        for key in keys:
            if clause := self._select.args.get(key):
                yield from clause if isinstance(clause, list) else [clause]

    def _selected(self) -> list[_Selected] | None:
        """The columns of the result; None if their number is not known."""
        selected: list[_Selected] = []
        for item in self._select.expressions:
            if (star := self._scope.stars.get(id(item))) is not None:
                if not star.has_positions or not _is_plain_star(item):
                    return None
                selected += star.columns()
            elif has_hole(item.name) or contents_of(item, self._statement).picks_columns:
                return None
            else:
                selected.append(item)
        return selected

    def _check_groups(self, group: exp.Expr) -> None:
        statement, items = self._statement, self._select.expressions
        terms = list(group_terms(group))
        if group.args.get("all") or any(map(_is_all, terms)):
            self._check_group_by_all()
            return
        selected = self._selected() if any(position_in(t) is not None for t in terms) else []
        if selected is None or not all(map(self._is_written_out, terms)):
            return
        keys: list[_Selected] = []
        for term in terms:
            position = position_in(term)
            if position is not None and not 0 < position <= len(selected):
                message = f"GROUP BY {term.name}, but the select list has {len(selected)} items"
                statement.report(Code.UNGROUPED_COLUMN, statement.spot(term), message, BY_POSITION)
                return
            key = selected[position - 1] if position else term
            if isinstance(key, exp.Expr) and any(computed := self._aliases.computed(key)):
                if position:  # Any other term is reported as misplaced.
                    self._report_key(
                        term, key, "window function" if computed.has_window else "aggregate"
                    )
                return
            keys.append(key)
        by_position = set(map(id, keys))
        items = [item for item in items if id(item) not in by_position]
        if not any(map(self._may_read_rows, [*items, *self._clauses(_AFTER_GROUPING)])):
            return  # As in most queries, all else is aggregated.
        keys += [m for key in keys if isinstance(key, exp.Expr) for m in self._other_meanings(key)]
        # A grouped primary key stands for the rest of its table, and no file says which that is.
        if not (
            keys and statement.rules.ungrouped is Ungrouped.DEPENDENT and self._scope.may_have_key
        ):
            self._check_reads(self._keys(keys), items, _AFTER_GROUPING)

    def _may_read_rows(self, part: exp.Expr) -> bool:
        contents = contents_of(part, self._statement)
        is_read = any(each.is_per_row for each in (*contents.names, *contents.subqueries))
        return is_read or id(part) in self._scope.stars

    def _is_written_out(self, term: exp.Expr) -> bool:
        """Whether a term of GROUP BY is one key, and not a list, a mistake or template text."""
        if isinstance(term, exp.Literal):
            return not has_hole(term.name)
        contents = contents_of(term, self._statement)
        match = self._expressions.matches.get(id(term))
        lacking = match.lacking if match else ()
        is_unknown = lacking and not any(each.presence(term.name.lower()) for each in lacking)
        is_list = is_star(term) or is_generated_list(term) or contents.picks_columns
        is_position = isinstance(term, _OTHER_POSITIONS)
        return not (is_unknown or is_list or is_position or self._statement.has_holes(term))

    def _other_meanings(self, key: exp.Expr) -> Iterator[exp.Expr]:
        """What else a key may group by: an alias's item, or the column under a needless cast."""
        key, rules = _unwrapped(key), self._statement.rules
        match = self._expressions.matches.get(id(key))
        is_column = match and match.field and match.owner and rules.aliases.group.is_exact
        item = self._aliases.items.get(key.name.lower()) if isinstance(key, exp.Column) else None
        if isinstance(key, exp.Column) and not item and not is_column and not key.table:
            # With no alias, a struct's member goes by its own name, as `b` for `a.b`.
            name = key.name.lower()
            members = (each for each in self._select.expressions if is_plain(each))
            yield from (each for each in members if each.name.lower() == name)
        if item and not is_column and not is_plain(key.parent or key) and key.parent is not item:
            yield item
            key = _unwrapped(item)
        yield from self._under_needless_cast(key)

    def _under_needless_cast(self, node: exp.Expr) -> Iterator[exp.Expr]:
        """The operand of a cast, if it may have that type already and the engine then drops it."""
        if not (isinstance(node, exp.Cast) and self._statement.rules.drops_needless_casts):
            return
        inner = self._expressions.matches.get(id(node.this))
        given = inner.field.type if inner and inner.field else NO_TYPE
        wanted = cast_type(node.to, self._statement.dialect).type
        is_cut = given.exact.startswith("timestamp") and node.to.is_type("date")
        if not (is_cut or (given.family and wanted.family and given.family != wanted.family)):
            yield node.this

    def _report_key(self, term: exp.Expr, item: exp.Expr, what: str) -> None:
        statement = self._statement
        contents = contents_of(item, statement)
        calls = (
            name_of(each.node, statement) for each in (*contents.windows, *contents.aggregates)
        )
        name = item.alias or next(calls, item.name)
        message = f"GROUP BY cannot hold the {what} `{name}`"
        subject = BY_POSITION if position_in(term) else name.lower()
        statement.report(Code.UNGROUPED_COLUMN, statement.spot(term), message, subject)

    def _check_group_by_all(self) -> None:
        selected = self._selected()
        if selected is None or self._statement.rules.groups_by_parts:
            return
        items = [i for i in self._select.expressions if self._aliases.computed(i) == (True, False)]
        totals = set(map(id, items))
        keys = self._keys(each for each in selected if id(each) not in totals)
        self._check_reads(keys, items, ["order"])

    def _check_reads(self, keys: _Keys, items: Sequence[exp.Expr], clauses: Iterable[str]) -> None:
        for item in items:
            if (star := self._scope.stars.get(id(item))) is None:
                self._check_names(item, "select", keys)
            elif star.is_closed and _is_plain_star(item):
                loose = (f for f in star.columns() if not keys.has_column("", (f.name.lower(),)))
                if field := next((each for each in loose if each.certain and each.name), None):
                    message = f"the star's `{field.name}` is neither grouped nor aggregated"
                    self._report(item.find(exp.Star) or item, field.name, message, field.origins)
        for key in clauses:
            for clause in self._clauses([key]):
                self._check_names(clause, key, keys)

    def _check_names(self, part: exp.Expr, key: str, keys: _Keys) -> None:
        group = self._select.args.get("group")
        is_strict = not self._statement.rules.finds_keys_inside and key != "order"
        is_strict &= bool(group and not group.args.get("all"))
        for name, origins in self._columns_read(part, key):
            if is_strict and not name.find_ancestor(exp.Grouping, exp.Dot):
                is_grouped = keys.is_key(name) or keys.is_key(part)
            else:
                is_grouped = keys.cover(name, part)
            if not is_grouped:
                word = dotted_name(name)[-1]
                self._report(
                    word, word.name, f"`{word.name}` is neither grouped nor aggregated", origins
                )

    def _columns_read(self, part: exp.Expr, key: str) -> Iterator[tuple[exp.Expr, Origins]]:
        """The names outside aggregates that are certainly columns of this query's FROM clause."""
        contents = contents_of(part, self._statement)
        reading = self._statement.rules.aliases.of(key)
        names = [name.node for name in contents.names if name.is_per_row]
        for subquery in (each.node for each in contents.subqueries if each.is_per_row):
            # Elsewhere in a subquery, the name may be in an aggregate of the outer query.
            names += [c for c in subquery.find_all(exp.Column) if _is_compared_in_where(c)]
        for name in names:
            match = self._expressions.matches.get(id(name))
            word = first_part(name).name.lower()
            if not match or match.owner is not self._scope or has_hole(word, name.name):
                continue
            item = None if match.part else self._aliases.items.get(word)
            is_column = reading.is_exact and (match.field or reading.term is Sight.NEVER)
            if item and item is not part and not is_column:
                continue
            is_unit = DATE_UNIT(word) and isinstance(name.parent, (exp.Func, exp.Interval))
            is_keyword = (DATE_UNIT(word) or BUILT_IN(word)) and (is_unit or not match.field)
            # A name that closed tables lack is an unknown column, or one that the engine gives.
            is_possible = match.origins and any(
                r.presence(name.name.lower()) for r in match.lacking
            )
            if (match.field or is_possible) and not is_keyword:
                yield name, match.origins

    def _check_distinct(self, terms: list[exp.Expr]) -> None:
        allowed = self._statement.rules.after_distinct
        selected = None if allowed is AfterDistinct.ANYTHING else self._selected()
        if selected is None:
            return
        items = [_unwrapped(each) for each in selected if not isinstance(each, Field)]
        selected += [inner for item in items for inner in self._under_needless_cast(item)]
        if allowed is AfterDistinct.COLUMNS:
            selected = [s for s in selected if isinstance(s, Field) or is_plain(_unwrapped(s))]
        keys = self._keys(selected)
        for term in terms:
            read = list(self._columns_read(term, "order"))
            aggregates = contents_of(term, self._statement).aggregates
            for node, origins in (*read, *((each.node, ()) for each in aggregates)):
                is_whole = allowed is AfterDistinct.ITEMS
                if not (keys.is_key(term) if is_whole else keys.cover(node, term)):
                    name = node.name if is_plain(node) else name_of(node, self._statement)
                    message = (
                        f"SELECT DISTINCT can be ordered only by what it selects, not `{name}`"
                    )
                    self._report(node, name, message, origins)

    def _check_distinct_on(self, on: list[exp.Expr], terms: list[exp.Expr]) -> None:
        selected = self._selected()
        if self._statement.rules.after_distinct is not AfterDistinct.ITEMS or selected is None:
            return
        keys = self._keys(())

        def digest(term: exp.Expr) -> int:
            position = position_in(term) or 0
            key = selected[position - 1] if 0 < position <= len(selected) else term
            return (
                hash((key.name.lower(),))
                if isinstance(key, Field)
                else keys.digest(_unwrapped(key))
            )

        wanted = set(map(digest, on))
        waiting = set(wanted)
        for term in terms if not any(map(self._statement.has_holes, on)) else ():
            if waiting and digest(term) not in wanted:
                message = "ORDER BY must start with the expressions of DISTINCT ON"
                self._report(term, "distinct on", message, ())
            waiting.discard(digest(term))

    def _report(self, node: exp.Expr, subject: str, message: str, origins: Origins) -> None:
        if (key := subject.lower()) not in self._reported:
            self._reported.add(key)
            at = self._statement.spot(node)
            self._statement.report(Code.UNGROUPED_COLUMN, at, message, key, causes(origins))


def is_own_aggregate(call: exp.Expr, scope: Scope, expressions: Expressions) -> bool:
    """False if an aggregate may read only an outer query's rows, and so belong to that query."""
    if not scope.outer:
        return True
    contents = contents_of(call, expressions.statement)
    matches = [expressions.matches.get(id(name.node)) for name in contents.names]
    is_constant = not matches and not contents.subqueries
    return is_constant or any(match and match.owner is scope for match in matches)


def _is_compared_in_where(column: exp.Expr) -> bool:
    around = column.parent
    while isinstance(around, (exp.Predicate, exp.Connector, exp.Paren)):
        around = around.parent
    return isinstance(around, exp.Where) and isinstance(around.parent, exp.Select)


def _is_plain_star(item: exp.Expr) -> bool:
    """Whether a star passes columns on under their own names and values."""
    star = item.find(exp.Star) if is_star(item) else None
    return star is not None and not (star.args.get("replace") or star.args.get("rename"))


def _is_all(term: exp.Expr) -> bool:
    return term.name.lower() == "all" and term.sql().lower() == "all"


def _unwrapped(key: exp.Expr) -> exp.Expr:
    while isinstance(key, (exp.Alias, exp.Paren)):
        key = key.this
    return key


def group_terms(node: exp.Expr) -> Iterator[exp.Expr]:
    """The terms of a GROUP BY, with those inside brackets, ROLLUP and the like."""
    for term in node.iter_expressions():
        if isinstance(term, (exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple, exp.Paren)):
            yield from group_terms(term)
        else:
            yield term

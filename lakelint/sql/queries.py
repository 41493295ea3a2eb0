"""Binds whole queries: CTEs, SELECTs and set operations.

    with paid as (select id from orders where paid) select id from paid union all select 0

The CTE is bound first, then each arm. A SELECT binds its FROM, its select list, then its clauses.
"""

import weakref
from contextlib import nullcontext
from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from lakelint.model.diagnostics import BY_POSITION, Code, FactKind
from lakelint.model.sql_text import Spot
from lakelint.sql.aliases import SelectAliases
from lakelint.sql.columns import is_star
from lakelint.sql.contents import contents_of
from lakelint.sql.dialects import Rules
from lakelint.sql.expressions import BY_PATTERN, Expressions
from lakelint.sql.generated import is_generated_list
from lakelint.sql.grouping import Grouping, position_in
from lakelint.sql.misplaced import PlacementCheck, check_column_list, check_ctes
from lakelint.sql.relations import (
    ANYTHING,
    Declaration,
    Field,
    Relation,
    Star,
    SymbolKind,
    causes,
    doubted,
    fingerprint_of,
    side_by_side,
    together,
)
from lakelint.sql.schemas import NO_TYPE, NULL, STRING_LITERAL
from lakelint.sql.scope import WHOLE_ROW, Cte, Scope
from lakelint.sql.select_list import renamed_by_position, select_list
from lakelint.sql.sources import FromClause, alias_columns
from lakelint.sql.statement import PIPED, Statement, Unsupported
from lakelint.sql.type_checks import as_column
from lakelint.sql.unions import by_name, by_position, check_types_by_name, limited_to
from lakelint.sql.usage import ANY_COLUMN

RECURSIVE = "a recursive query may move it between columns"
NOT_A_QUERY = "its SQL is not a query that lineage can follow"

_BOUND_FIRST = frozenset(
    {
        "with_",
        "from_",
        "joins",
        "laterals",
        "match",
        "expressions",
        "hint",
        "into",
        "pivots",
        "kind",
        "settings",
    }
)
_TAKE_POSITIONS = (exp.Group, exp.Order, exp.Distinct, exp.Cluster, exp.Distribute)
_LISTS = (exp.Ordered, exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple, exp.Paren)
_HOW_ARMS_MATCH = ("by_name", "side", "kind", "on")
_SEE_OUTPUT_NAMES = ("order", "sort", "distribute", "cluster", "distinct")


class Binder:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        # With no cycle between the two, all that they note is freed as soon as the job is done.
        binder = weakref.proxy(self)
        self.expressions = Expressions(statement, lambda node, scope: binder.query(node, scope))

    def query(self, node: exp.Expr, around: Scope) -> Relation:
        self._statement.subqueries[id(node)] = relation = self._arm(node, around)
        if not any(
            isinstance(p, Field) and p.type.family in (NULL, STRING_LITERAL) for p in relation.parts
        ):
            return relation
        return relation.with_parts(
            [
                p if isinstance(p, Star) else p._replace(type=as_column(p.type))
                for p in relation.parts
            ]
        )

    def _arm(self, node: exp.Expr, around: Scope) -> Relation:
        """Like `query`, but a literal can still take the type of another arm of a union."""
        outer = around if around.relations or around.aliases else around.outer
        scope = Scope(outer, around.ctes)
        scalars = self._ctes(node, scope)
        if isinstance(node, exp.Select):
            return self._select(node, scope, scalars)
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, scope)
        if isinstance(node, exp.Subquery) and not node.args.get("joins"):
            return self._limited(node, self._arm(node.this, scope), scope)
        if isinstance(node, exp.Pivot):
            from lakelint.sql.pivots import pivoted

            FromClause(scope, self.expressions).add(node.this)
            return pivoted(node, scope, self.expressions)
        if isinstance(node, (exp.Table, exp.Subquery, exp.Values, exp.Unnest)):
            clause = FromClause(scope, self.expressions)
            clause.add(node)
            return side_by_side(scope.relations).with_rows(*clause.fingerprints)
        raise Unsupported(NOT_A_QUERY)

    def _ctes(self, node: exp.Expr, scope: Scope) -> list[exp.Expr]:
        """Puts a query's CTEs in scope, and returns ClickHouse's scalar `WITH x AS name` ones."""
        clause = node.args.get("with_")
        if not clause:
            return []
        check_ctes(clause.expressions, self._statement)
        ctes = dict(scope.ctes)
        scope.ctes = ctes
        scalars = [cte for cte in clause.expressions if cte.args.get("scalar")]
        if scalars:  # Every query inside can read them.
            scope.outer = Scope(scope.outer, ctes)
            scope.outer.later_aliases = frozenset(cte.alias.lower() for cte in scalars)
        sees_later = clause.args.get("recursive") or self._statement.rules.reads_later_ctes
        for cte in _in_reading_order(clause.expressions) if sees_later else clause.expressions:
            name = cte.alias.lower()
            self._statement.accounted.add(name)
            if not cte.args.get("scalar"):
                declared = self._statement.declare(SymbolKind.CTE, cte.args["alias"].this)
                relation = self._cte(cte, declared, scope, ctes)
                if clause.args.get("search"):  # SEARCH and CYCLE add columns.
                    relation = relation.with_unknown(relation.everything(RECURSIVE))
                declared.relation = relation
                ctes[name] = Cte(relation, declared)
                if not self._statement.is_piped:  # There the parser adds CTEs of its own.
                    self._statement.unread_ctes[name] = None
                self._statement.usage.establish(FactKind.CTE, name)
        return scalars

    def _cte(
        self, cte: exp.Expr, declared: Declaration, scope: Scope, ctes: dict[str, Cte]
    ) -> Relation:
        def bind(body: exp.Expr, scope: Scope) -> Relation:
            relation, names = self.query(body, scope), alias_columns(cte)
            check_column_list(cte, names, relation, self._statement)
            return renamed_by_position(relation, names, self.expressions)

        name, body = cte.alias.lower(), cte.this
        is_marked = cte.parent is not None and bool(cte.parent.args.get("recursive"))
        union = body.unnest()
        if not isinstance(union, exp.Union):
            if is_marked and name not in ctes and _reads(body, name):  # As a pipe may.
                ctes[name] = Cte(ANYTHING, declared)
                relation = bind(body, scope)
                return relation.with_unknown(relation.everything(RECURSIVE))
            return bind(body, scope)
        # Some dialects need no RECURSIVE.
        if (name in ctes and not is_marked) or not _reads(
            union if is_marked else union.expression, name
        ):
            return bind(body, scope)
        if self._statement.rules.needs_recursive and not is_marked:
            self._statement.self_reading_ctes.add(name)
            return bind(body, scope)
        with self._statement.usage.ignoring_faults():
            inside = Scope(scope.outer, ctes)
            self._ctes(union, inside)
            first = bind(_arms(union)[0], inside)
        untyped = [field._replace(type=NO_TYPE) for field in first.columns()]
        ctes[name] = Cte(first.with_parts([*untyped, *first.remainders()]), declared)
        second = bind(body, scope)
        # What the recursive arm adds to one column, a later round can pass to any other.
        moved = together(
            (o for o in field.origins if o not in first.origins(key))
            for key, field in second.fields.items()
        )
        unsure = doubted(moved, RECURSIVE)
        fingerprints = [field.fingerprint for field in second.fields.values()]
        parts = [
            p if isinstance(p, Star) else p._replace(origins=p.origins + unsure)
            for p in second.parts
        ]
        return second.with_parts(parts).with_rows(*fingerprints)

    def _select(self, node: exp.Select, scope: Scope, scalars: list[exp.Expr]) -> Relation:
        expressions, rules = self.expressions, self._statement.rules
        if self._statement.is_piped and _loses_keys(node.args.get("group")):
            raise Unsupported(PIPED)
        if "aliases_in_arguments" in rules.typing.engine.settings and (
            nested := _nested_aliases(node)
        ):
            scope.outer = Scope(scope.outer, scope.ctes)
            scope.outer.later_aliases = nested
        if rules.aliases.anywhere:
            scope.later_aliases |= {item.alias.lower() for item in node.expressions if item.alias}
        fingerprints = self._from(node, scope)
        # A scalar CTE may name the columns of a query further inside.
        with self._statement.usage.ignoring_faults():
            for cte in scalars:
                scope.aliases[cte.alias.lower()] = expressions.value(cte.this, scope)
        output = select_list(node.expressions, scope, expressions)
        fingerprints += filter(None, [output.rows])
        aliases = SelectAliases(node, expressions)
        if not node.args.get("group") and any(map(self._aggregates, node.expressions)):
            fingerprints.append("one row")
            self._hold_an_aggregate(node, output)
        if kind := node.args.get("kind"):
            fingerprints += [kind, *output.fields]
            if kind == "VALUE":  # BigQuery makes a table of the members of a struct.
                fingerprints += output.fingerprints()
                self._statement.usage.hold(output)
                output = Relation(unknown=output.everything(WHOLE_ROW))

        named = {key: field for key, field in output.fields.items() if not field.starred}
        written = scope.aliases
        for key, value in node.args.items():
            if value and key not in _BOUND_FIRST:
                is_early = key in ("where", "prewhere", "connect", "windows")
                scope.aliases = written if is_early else named | written
                # A star's column is an output name too, so two tables may have it.
                scope.allows_ambiguity |= key in _SEE_OUTPUT_NAMES and bool(output.stars)
                parts = value if isinstance(value, list) else [value]
                found = []
                for part in (part for part in parts if isinstance(part, exp.Expr)):
                    aliases.show_to(key, part, scope)
                    is_unread = key == "windows" and not rules.binds_unused_windows
                    is_unread = is_unread and _is_unused_window(part, node)
                    with self._statement.usage.ignoring_faults() if is_unread else nullcontext():
                        found.append(self._clause(part, output, scope))
                if key != "order" or _order_matters(node):
                    fingerprints += [key, *found]
        PlacementCheck(node, scope, expressions, aliases).check()
        Grouping(node, scope, expressions, aliases).check()
        rows = fingerprints[0] if len(fingerprints) == 1 else fingerprint_of(fingerprints)
        return Relation(output.parts, output.unknown, rows, output.ordered)

    def _aggregates(self, item: exp.Expr) -> bool:
        return any(not each.window for each in contents_of(item, self._statement).aggregates)

    def _hold_an_aggregate(self, node: exp.Select, output: Relation) -> None:
        """Without its `count`, `select 'all', count(*) from t` gives a row for each row of `t`."""
        if not all(map(self._aggregates, node.expressions)):
            key = next(filter(self._aggregates, node.expressions)).alias.lower()
            if key in output.fields:
                self._statement.usage.hold(Relation([output.fields[key]]))

    def _from(self, node: exp.Select, scope: Scope) -> list[str]:
        clause = FromClause(scope, self.expressions)
        if source := node.args.get("from_"):
            clause.add(source.this)
            # The parser makes CTEs of pipe syntax, whose stages keep the tables' aliases.
            scope.any_qualifier = source.this.name.startswith("__tmp")
        joins, match = node.args.get("joins") or [], node.args.get("match")
        # MATCH_RECOGNIZE takes the rows of all that stands before it.
        later = [join for join in joins if _start(join) > _start(match)] if match else []
        for join in joins[: len(joins) - len(later)]:
            clause.join(join)
        for lateral in node.args.get("laterals") or []:
            clause.add(lateral)
        if match:
            from lakelint.sql.pivots import recognized

            relation = recognized(match, scope, self.expressions)
            scope.relations = []
            scope.add(match.alias, relation)
            clause.fingerprints.append(relation.rows)
        for join in later:
            clause.join(join)
        return clause.fingerprints

    def _clause(self, clause: exp.Expr, output: Relation, scope: Scope) -> str:
        """Binds a clause such as WHERE or GROUP BY, and returns its logic."""
        usage = self._statement.usage
        decides_rows = not isinstance(clause, exp.Order) or _order_matters(clause.parent)
        is_list = isinstance(clause, exp.Group) and sum(map(bool, clause.args.values())) == 1
        parts = clause.expressions if is_list and clause.expressions else [clause]
        # A position stands for its item, so the order and spelling of keys do not count.
        named = [part for part in parts if position_in(part) is None or not output.is_closed]
        with usage.deciding_rows() if decides_rows else nullcontext():
            values = [self.expressions.value(part, scope) for part in named]
        if last := _last_position(clause):  # Without an earlier column, it would be another one.
            usage.hold(Relation(output.columns()[:last]) if output.has_positions else output)
        chosen: list[Field] = []
        if _takes_all_columns(clause):
            # GROUP BY ALL groups by each item that is no aggregate.
            items = (
                clause.parent.expressions if isinstance(clause, exp.Group) and clause.parent else ()
            )
            totals = {item.alias for item in items if item.alias and self._aggregates(item)}
            chosen = [field for field in output.columns() if field.name not in totals]
            usage.filter_on(output.unlisted(BY_PATTERN))
            usage.hold(Relation(chosen))
        elif isinstance(clause, (exp.Group, exp.Order)):
            terms = [t.this if isinstance(t, exp.Ordered) else t for t in clause.expressions]
            if positions := [n for n in map(position_in, terms) if n is not None]:
                at = self._statement.spot(terms[0])
                usage.take_by_position(output, at)
                fields = output.columns()
                chosen = [fields[n - 1] for n in positions if 0 < n <= len(fields)]
                if type(clause) is exp.Order and self._statement.rules.name:
                    self._check_positions(positions, output, at)
                if not output.is_closed:
                    usage.filter_on(usage.use(output.unlisted(BY_PATTERN), at, ANY_COLUMN))
        if decides_rows:
            usage.filter_on(together(field.origins for field in (*values, *chosen)))
        fingerprints = [field.fingerprint for field in (*values, *chosen)]
        if _takes_all_columns(clause):
            fingerprints += Relation(
                [star for star in output.stars if star.schema.others]
            ).fingerprints()
        return fingerprint_of(
            fingerprints if isinstance(clause, exp.Order) else sorted(fingerprints)
        )

    def _check_positions(self, positions: list[int], output: Relation, at: Spot) -> None:
        count = len(output.columns())
        if wrong := [n for n in positions if n < 1 or (n > count and output.has_positions)]:
            reason = f"there are {count} columns" if max(wrong) else "positions start at 1"
            message = f"ORDER BY {max(wrong)}, but {reason}"
            self._statement.report(Code.UNKNOWN_COLUMN, at, message, BY_POSITION)

    def _set_operation(self, node: exp.SetOperation, scope: Scope) -> Relation:
        statement = self._statement
        nodes = _arms(node)
        arms = [self._arm(arm, scope) for arm in nodes]
        spots = [statement.spot(_first_item(arm)) for arm in nodes]
        if node.args.get("by_name"):
            # The OUTER form stands in for dbt's `union_relations`, which casts each column.
            rules = Rules() if node.kind == "OUTER" else statement.rules
            relation = by_name(arms, typing=rules.typing)
            # BigQuery's INNER keeps the columns that all arms have, and LEFT those of the first.
            deciding = arms if node.kind == "INNER" else arms[:1] if node.side == "LEFT" else []
            if listed := node.args.get("on"):  # CORRESPONDING BY (a, b)
                deciding = [Relation([Field(each.name, spots[0], ()) for each in listed])]
            relation = limited_to(relation, deciding)
            kept = [limited_to(arm, [relation]) for arm in arms] if deciding else arms
            check_types_by_name(kept, spots, statement.usage, rules)
            if rules.unions_same_names and not any(map(node.args.get, ("kind", "side", "on"))):
                self._check_same_names(arms, spots)
        else:
            if len({arm.unnest().args.get("kind") == "STRUCT" for arm in nodes}) > 1:
                # SELECT AS STRUCT gives one value, however many columns it lists.
                arms = [Relation(arm.parts, arm.unknown, arm.rows, ordered=False) for arm in arms]
            relation = by_position(arms, spots, statement.usage, statement.rules)
            if not all(map(_lists_its_columns, nodes)):
                statement.usage.hold(relation, *arms)
        kinds = [(o.key, o.args.get("distinct")) for arm in nodes[1:] if (o := arm.parent)]
        if any(kind != ("union", False) for kind in kinds):  # It compares whole rows.
            statement.usage.filter_on(relation.everything(BY_PATTERN))
            statement.usage.hold(relation)
            relation = relation.with_rows(str(kinds), *(f.fingerprint for f in relation.columns()))
        return self._limited(node, relation, scope)

    def _check_same_names(self, arms: list[Relation], spots: list[Spot]) -> None:
        """Reports a column that one arm of a strict BY NAME has, and another lacks."""
        fields = {f.name.lower(): f for arm in arms for f in arm.columns() if f.name and f.certain}
        for arm, at in zip(arms, spots, strict=True):
            lacked = (key for key in fields if not (arm.find(key) or arm.presence(key)))
            if key := next(lacked, None):
                message = f"union mismatch: this arm lacks `{fields[key].name}`, which another has"
                found = causes(arm.guess(key), fields[key].origins)
                self._statement.report(Code.UNION_MISMATCH, at, message, key, found)
                return

    def _limited(self, node: exp.Expr, relation: Relation, scope: Scope) -> Relation:
        """Binds the ORDER BY and LIMIT after a set operation or brackets."""
        clauses = [clause for key in ("order", "limit", "offset") if (clause := node.args.get(key))]
        if not clauses:
            return relation
        scope.add("", relation)
        scope.any_qualifier = True
        scope.allows_ambiguity = True
        rules, diagnostics = self._statement.rules, self._statement.usage.diagnostics
        count = len(diagnostics)
        fingerprints = [self._clause(clause, relation, scope) for clause in clauses]
        if diagnostics[count:]:
            # Some engines also take what a later arm calls a column, or what an arm selects.
            arms = () if rules.orders_by_first_arm else (node.this, node.expression)
            taken = {n.name.lower() for arm in arms if arm for n in arm.find_all(exp.Identifier)}
            has_star = any(arm.find(exp.Star) for arm in arms if arm)
            is_judged = isinstance(node, exp.SetOperation) and self._statement.has_all_clauses
            is_judged &= not has_star
            diagnostics[count:] = [
                each
                for each in diagnostics[count:]
                if is_judged and each.code is Code.UNKNOWN_COLUMN and each.subject not in taken
            ]
        return relation.with_rows(*fingerprints) if _order_matters(node) else relation


def _start(node: exp.Expr) -> int:
    """The offset of the first name in a clause."""
    return min((name.meta.get("start", 0) for name in node.find_all(exp.Identifier)), default=0)


def _is_unused_window(window: exp.Expr, select: exp.Select) -> bool:
    return all(each.alias.lower() != window.name.lower() for each in select.find_all(exp.Window))


def _loses_keys(group: exp.Expr | None) -> bool:
    """Whether the parser misreads a pipe's GROUP BY, as it does ROLLUP and positions."""
    keys = group.expressions if group else ()
    return any(position_in(key) or isinstance(key, exp.Aliases) for key in keys)


def _order_matters(query: exp.Expr | None) -> bool:
    """Whether a query's order picks its rows, or may be kept by an outer query."""
    picks = query and any(query.args.get(key) for key in ("limit", "offset", "distinct"))
    return bool(picks or (query and query.parent))


def _takes_all_columns(clause: exp.Expr) -> bool:
    if isinstance(clause, exp.Order):
        return any(term.name.lower() == "all" for term in clause.expressions)
    is_distinct = isinstance(clause, exp.Distinct) and not clause.args.get("on")
    return is_distinct or (isinstance(clause, exp.Group) and bool(clause.args.get("all")))


def _last_position(clause: exp.Expr) -> int:
    """The highest position in a clause, as the 2 of `group by rollup (1, 2)`; 0 if it has none."""
    if not isinstance(clause, _TAKE_POSITIONS):
        return 0
    terms = clause.walk(prune=lambda node: node is not clause and not isinstance(node, _LISTS))
    return max((position_in(term) or 0 for term in terms), default=0)


def _lists_its_columns(arm: exp.Expr) -> bool:
    """Whether each column of a union's arm is an item of its own, and no part of a star."""
    query = arm.unnest()
    return isinstance(query, exp.Select) and not any(
        is_star(item) or is_generated_list(item) or isinstance(item, exp.Columns)
        for item in query.expressions
    )


def _first_item(arm: exp.Expr) -> exp.Expr:
    while isinstance(arm, (exp.Subquery, exp.SetOperation)):
        arm = arm.this
    return arm.expressions[0] if arm.expressions else arm


def _in_reading_order(ctes: list[exp.Expr]) -> list[exp.Expr]:
    """Orders CTEs that may read later ones, so that each comes after those that it reads."""
    places = {cte.alias.lower(): place for place, cte in enumerate(ctes)}
    reads = {}
    for place, cte in enumerate(ctes):
        names = {table.name.lower() for table in cte.find_all(exp.Table) if not table.db}
        names -= {own.alias.lower() for own in cte.find_all(exp.CTE)}
        reads[place] = {places[name] for name in names if name in places}
    if all(other < place for place, others in reads.items() for other in others):
        return ctes
    try:
        return [ctes[place] for place in TopologicalSorter(reads).static_order()]
    except CycleError:
        return ctes


def _reads(query: exp.Expr, name: str) -> bool:
    return any(table.name.lower() == name and not table.db for table in query.find_all(exp.Table))


def _nested_aliases(select: exp.Select) -> frozenset[str]:
    """The names that a query gives inside expressions, as ClickHouse's `sum(a as b)` does."""
    nodes = select.walk(prune=lambda node: node is not select and isinstance(node, exp.Query))
    return frozenset(
        node.alias.lower()
        for node in nodes
        if isinstance(node, exp.Alias) and node.parent is not select
    )


def _arms(node: exp.SetOperation) -> list[exp.Expr]:
    """The operands of a chain of set operations, which may be thousands long."""
    arms = [node.expression]
    left = node.this
    while (
        isinstance(left, exp.SetOperation)
        and all(left.args.get(key) == node.args.get(key) for key in _HOW_ARMS_MATCH)
        and not left.args.get("with_")
    ):
        arms.append(left.expression)
        left = left.this
    return [left, *arms[::-1]]

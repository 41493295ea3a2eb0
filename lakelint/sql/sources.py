"""Binds a FROM clause: puts its relations in scope, and binds the conditions of its joins.

    from orders o left join unnest(o.lines) as line on true

This adds the source `orders` as `o`, and a relation of the elements of `o.lines`.
"""

from sqlglot import exp

from lakelint.model.diagnostics import Code, FactKind
from lakelint.model.holes import HOLE, Hole, has_hole
from lakelint.model.sql_text import is_printed
from lakelint.sql.columns import bind_column
from lakelint.sql.expressions import Expressions
from lakelint.sql.inference import unnested
from lakelint.sql.misplaced import check_alias, check_column_list, check_join, check_rows
from lakelint.sql.operations import resolve_operator
from lakelint.sql.relations import (
    ANYTHING,
    Declaration,
    Field,
    Relation,
    SymbolKind,
    causes,
    derived,
    doubted,
    fingerprint_of,
    side_by_side,
    together,
)
from lakelint.sql.scope import Scope
from lakelint.sql.select_list import renamed_by_position
from lakelint.sql.statement import PIPED, Statement, Unsupported
from lakelint.sql.usage import ANY_COLUMN, EdgeKind

NATURAL_JOIN = "a NATURAL JOIN compares whichever columns share a name"
TABLE_FUNCTION = "its SQL passes the column to a table function"

_TEMPLATE_CALLS = ("ref", "source")
# What else may be written on a table, and change its rows.
_OPTIONS = ("sample", "when", "version", "changes", "only", "outer", "cross_apply", "partition")


class FromClause:
    def __init__(self, scope: Scope, expressions: Expressions) -> None:
        self._scope = scope
        self._expressions = expressions
        self._statement = expressions.statement
        self.fingerprints: list[str] = []  # The logic of its tables, joins and conditions.
        self._names: set[str] = set()  # The names that its tables go by.

    def add(self, node: exp.Expr) -> None:
        """Put a table, subquery or table function in scope, with the joins written on it."""
        rules, first = self._statement.rules, len(self._scope.relations)
        if isinstance(node, exp.Final):
            self.fingerprints.append("final")
            node = node.this
        if isinstance(node, exp.Subquery) and _is_bracketed_join(node.this) and not node.alias:
            self.add(node.this)
        else:
            alias = node.alias or (node.name if isinstance(node, exp.Table) else "")
            earlier = [other for scope in self._scope.outwards() for other in scope.relations]
            relation = self._relation(node).joined_to(earlier)
            if _is_called_otherwise(node, relation, self._statement):
                alias = ""
            check_alias(node, self._names, self._statement)
            self._statement.accounted.add(alias.lower())
            if isinstance(node, (exp.Table, exp.Subquery)) and node.alias:
                self._statement.usage.establish(FactKind.ALIAS, alias.lower())
            if isinstance(name := node.args.get("alias"), exp.TableAlias) and name.this:
                declared = self._statement.declare(SymbolKind.ALIAS, name.this)
                declared.relation = relation
                self._scope.declarations[alias.lower()] = declared
            # BigQuery's `project.dataset.table` in one pair of quotes goes by its last part.
            self._scope.add(alias if node.alias else alias.rpartition(".")[2], relation)
            if isinstance(node, exp.Table) and (not node.alias or rules.keeps_table_names):
                self._add_own_name(node, relation)
            named = self._scope.by_alias.get(alias.lower(), relation)
            shares_alias = named is not relation and rules.name and not rules.unique_aliases
            if (rules.refuses_repeated_columns or shares_alias) and self._statement.has_all_clauses:
                self._scope.note_repeated(named)
            if isinstance(node, exp.Unnest) and self._statement.dialect == "bigquery":
                self._scope.range_variables.update(relation.fields)
            self.fingerprints.append(relation.rows)
        self.fingerprints += [
            f"{key} {value}".lower() for key in _OPTIONS if (value := node.args.get(key))
        ]
        self._pivot(node)
        for join in node.args.get("joins") or []:
            self.join(join, first)

    def _add_own_name(self, node: exp.Table, relation: Relation) -> None:
        """Lets a table's own name qualify its columns, though a template writes that name."""
        name = _sql_name(node, relation)
        if node.alias:
            name = name or node.name
            if isinstance(name, str) and self._scope.qualified(name.lower()) is not None:
                return
        self._scope.add_alias(name, relation)

    def join(self, join: exp.Join, first: int = 0) -> None:
        """Binds a join. Its left side is the relations from `first` on, as brackets may say."""
        scope = self._scope
        if join.kind == "ARRAY":
            self._array_join(join)
            return
        count = len(scope.relations)
        check_join(join, self._is_table(join.this), self._statement)
        self.add(join.this)
        left, right = scope.relations[first:count], side_by_side(scope.relations[count:])
        with self._statement.usage.deciding_rows(EdgeKind.JOIN):
            shared = [self._using(name, left, right) for name in join.args.get("using") or []]
            if join.method == "NATURAL":
                shared = self._natural(join, side_by_side(left), right)
        kind = "" if join.kind in ("INNER", "OUTER", "CROSS") else join.kind
        # The columns of USING are fingerprinted already, whatever they are called.
        self.fingerprints += [join.side, kind, join.method, *(shared if join.method else ())]
        for clause in ("on", "match_condition", "nearest"):
            if condition := join.args.get(clause):
                self.fingerprints.append(
                    self._expressions.condition(condition, scope, EdgeKind.JOIN)
                )
        if join.kind in ("SEMI", "ANTI"):
            del scope.relations[count:]
        elif shared:
            # A star gives a USING column once; a qualified name still reaches either side.
            scope.relations[count:] = [right.without(shared)]
            scope.shared = [*shared, *scope.shared]
            scope.allows_ambiguity |= self._statement.rules.using_allows_ambiguity
        self._pivot(join)

    def _is_table(self, node: exp.Expr) -> bool:
        """Whether a joined item is certainly rows of its own, and not made from an array."""
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Select):
            sources = node.this.find_all(exp.Table, exp.Unnest)
            return node.args.get("joins") is None and all(map(self._is_table, sources))
        if not (isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier)):
            return False
        first, *others = table_parts(node)
        return not self._starts_path(first) if others else first in self._scope.ctes

    def _starts_path(self, first: str) -> bool:
        """Whether a dotted name in FROM starts with a row in scope, as `line.tags` may."""
        is_variable = any(first in scope.range_variables for scope in self._scope.outwards())
        return is_variable or self._scope.qualified(first) is not None

    def _using(self, column: exp.Expr, left: list[Relation], right: Relation) -> str:
        statement = self._statement
        name = column.this if isinstance(column, exp.Column) else column
        sides = []
        for relations in (left, [right]):
            side = Scope(None, {})
            side.relations, side.shared = relations, self._scope.shared
            side.allows_ambiguity = not statement.rules.keys_are_inputs
            sides.append(bind_column(statement, [name], side)[0])
        origins = together(side.origins for side in sides)
        statement.usage.filter_on(origins)
        statement.usage.equate(
            sides[0].at, name.name, sides[0].origins, sides[1].origins, sides[1].at
        )
        self.fingerprints += [side.fingerprint for side in sides]
        types = tuple(side.type for side in sides)
        if refusal := resolve_operator(statement.rules.typing, "=", types).refusal:
            message = f"type mismatch: `using` {refusal}"
            subject, proven = f"using {name.name.lower()}", statement.rules.proves_types
            statement.report(
                Code.TYPE_MISMATCH, sides[0].at, message, subject, causes(origins), proven=proven
            )
        if has_hole(name.name):
            self._merge_unknown_columns()
        return str(name.name.lower())

    def _natural(self, join: exp.Join, left: Relation, right: Relation) -> list[str]:
        origins = together(side.everything(NATURAL_JOIN) for side in (left, right))
        usage = self._statement.usage
        usage.hold(left, right)
        usage.filter_on(usage.use(origins, self._statement.spot(join), ANY_COLUMN))
        return [key for field in right.columns() if left.find(key := field.name.lower())]

    def _merge_unknown_columns(self) -> None:
        self._scope.allows_ambiguity = True
        self._scope.add("", ANYTHING)

    def _array_join(self, join: exp.Join) -> None:
        """Binds ClickHouse's ARRAY JOIN, in which each array becomes a column of its elements."""
        fields = []
        for item in (join.this, *join.expressions):
            since = self._statement.usage.mark()
            value = self._expressions.value(item, self._scope)
            self._statement.usage.filter_on(value.origins)
            self._statement.accounted.add(item.alias.lower())
            self.fingerprints.append(value.fingerprint)
            if item.alias:
                at = self._statement.spot(item.args["alias"])
                field = Field(item.alias, at, derived(value.origins), fingerprint=value.fingerprint)
                fields.append(self._statement.usage.declare(field, since))
            else:
                self._scope.unrolled.add(item.name.lower())
        self._statement.usage.hold(Relation(fields))
        self._scope.add("", Relation(fields, ordered=False))

    def _relation(self, node: exp.Expr) -> Relation:
        scope, bind_query = self._scope, self._expressions.bind_query
        columns = alias_columns(node)
        if isinstance(node, exp.Table) and isinstance(node.this, (exp.Identifier, exp.Dot)):
            relation = self._table(node)
        elif named := table_in_string(node):
            relation = self._table(named)
        elif isinstance(node, (exp.Subquery, exp.Lateral)) and isinstance(node.this, exp.Query):
            sees_them = self._statement.rules.lateral_subqueries or isinstance(node, exp.Lateral)
            outer = scope if scope.relations and sees_them else Scope(scope.outer, scope.ctes)
            relation = bind_query(node.this, outer)
        elif isinstance(node, exp.Subquery):
            relation = bind_query(node.this, Scope(scope.outer, scope.ctes))
        else:
            return self._function(node, columns)
        check_column_list(node, columns, relation, self._statement)
        return renamed_by_position(relation, columns, self._expressions)

    def _table(self, node: exp.Table) -> Relation:
        scope, statement = self._scope, self._statement
        names: list[exp.Expr] = list(node.parts)
        parts = table_parts(node)
        statement.accounted.update(parts)
        if len(parts) == 1 and parts[0] in scope.ctes:
            statement.unread_ctes.pop(parts[0], None)
            self._refer(node, scope.ctes[parts[0]].declared)
            return scope.ctes[parts[0]].relation
        if len(names) > 1 and statement.rules.dotted_members and self._starts_path(parts[0]):
            return self._elements(names)  # FROM t, t.items
        relation = statement.find_table(parts, statement.spot(names[-1]))
        stars = relation.stars if relation else []
        scope.may_have_key |= not (stars and all(star.schema.keyless for star in stars))
        if relation is not None:
            statement.tables.append(relation)
            if len(stars) == len(relation.parts) == 1:
                label, at = stars[0].schema.label, stars[0].at
                self._refer(node, Declaration(SymbolKind.TABLE, label, at, source=stars[0].source))
            statement.bare_tables += [node] if len(parts) == 1 and not has_hole(*parts) else []
            return relation
        if len(parts) == 1 and not scope.relations and not scope.outer:
            statement.bare_tables.append(node)
        elif len(parts) == 1:  # BigQuery and Redshift take an array's bare name here.
            if scope.resolve(parts).field:
                return self._elements(names)
            statement.bare_tables.append(node)
        return Relation(unknown=(), rows=".".join(parts))

    def _refer(self, node: exp.Table, table: Declaration) -> None:
        """Notes a table's name. With no alias, that name also qualifies the table's columns."""
        self._statement.refer(node.parts[-1], table, self._scope)
        if not node.alias:
            self._scope.declarations[table_parts(node)[-1]] = table

    def _elements(self, names: list[exp.Expr]) -> Relation:
        # It may be a table after all, in a schema named like an alias.
        with self._statement.usage.ignoring_faults():
            array = bind_column(self._statement, names, self._scope)[0]
        self._statement.usage.filter_on(array.origins)
        return Relation(unknown=derived(array.origins), rows=array.fingerprint)

    def _function(self, node: exp.Expr, columns: list[exp.Expr]) -> Relation:
        """Binds UNNEST, LATERAL VIEW, VALUES and the like, whose arguments make the rows."""
        expressions, statement = self._expressions, self._statement
        call = node.this if isinstance(node, (exp.Table, exp.Lateral)) else node
        if isinstance(call, exp.Anonymous) and call.name in _TEMPLATE_CALLS:
            message = f"unknown table: `{call.name}(...)` must stand between `{{{{` and `}}}}`"
            statement.report(Code.UNKNOWN_TABLE, statement.spot(call), message, call.sql())
        diagnostics = statement.usage.diagnostics
        count, since = len(diagnostics), statement.usage.mark()
        if isinstance(call, exp.Values):
            check_rows(call, statement)
        if isinstance(call, (exp.Unnest, exp.Values)):
            values = [expressions.value(item, self._scope) for item in call.expressions]
        else:
            is_single = type(call) is exp.Explode and len(columns) == 1
            values = [expressions.value(call.this if is_single else call, self._scope)]
            if not isinstance(call, exp.Explode):  # Its arguments may name tables or options.
                del diagnostics[count:]
        origins = together(value.origins for value in values)
        fingerprint = fingerprint_of(value.fingerprint for value in values)
        statement.usage.filter_on(origins)
        if has_hole(call.name):
            return statement.find_table((HOLE,), statement.spot(node)) or ANYTHING

        # BigQuery's UNNEST also gives the members of an array of structs by their bare names.
        is_open = not columns or (not node.alias and not _gives_scalars(call))
        is_open |= not isinstance(call, (exp.Unnest, exp.Values, exp.Explode))
        is_open |= (
            any(has_hole(column.name) for column in columns) or statement.dialect == "snowflake"
        )
        if not columns and node.alias and not isinstance(call, exp.Values):
            columns = [node.args["alias"].this]
        if isinstance(offset := call.args.get("offset"), exp.Identifier):
            columns = [*columns, offset]
        statement.accounted.update(column.name.lower() for column in columns)
        certain = bool(alias_columns(node)) and not is_open
        fields = [
            Field(
                c.name, statement.spot(c), origins, fingerprint=f"{fingerprint}{n}", certain=certain
            )
            for n, c in enumerate(columns)
        ]
        is_of_array = isinstance(call, exp.Unnest) or (type(call) is exp.Explode and is_single)
        if is_of_array and len(values) == 1:
            element = unnested(statement, call, values[0])
            if alias_columns(node):
                fields[0] = fields[0]._replace(type=element)
        fields = [statement.usage.declare(field, since) for field in fields]
        statement.usage.hold(Relation(fields))
        unknown = derived(doubted(origins, TABLE_FUNCTION)) if is_open else None
        # A column list may name only the first columns.
        is_whole = isinstance(call, exp.Values) and len(call.expressions[0].expressions) == len(
            fields
        )
        return Relation(fields, unknown, fingerprint, ordered=is_whole)

    def _pivot(self, node: exp.Expr) -> None:
        """PIVOT and UNPIVOT replace what is in scope with one relation."""
        for pivot in node.args.get("pivots") or []:
            from lakelint.sql.pivots import pivoted

            scope = self._scope
            # The parser hangs a pipe's PIVOT on the first table, though it follows the joins.
            if (
                self._statement.is_piped
                and node.parent_select
                and node.parent_select.args.get("joins")
            ):
                raise Unsupported(PIPED)
            whole = isinstance(node, exp.Join)
            inner = Scope(scope.outer, scope.ctes)
            inner.relations = scope.relations if whole else scope.relations[-1:]
            inner.by_alias, inner.other_aliases = scope.by_alias, scope.other_aliases
            relation = pivoted(pivot, inner, self._expressions)
            relation = renamed_by_position(relation, alias_columns(pivot), self._expressions)
            scope.relations = [] if whole else scope.relations[:-1]
            scope.by_alias.pop((alias := pivot.alias or node.alias_or_name).lower(), None)
            scope.add(alias, relation)
            self.fingerprints.append(relation.rows)


def table_parts(table: exp.Table) -> tuple[str, ...]:
    return tuple(".".join(part.name for part in table.parts).lower().split("."))


def table_in_string(node: exp.Expr) -> exp.Table | None:
    """The table that `identifier('sales.orders')` or `table('sales.orders')` names."""
    text = node.this if isinstance(node, (exp.Table, exp.TableFromRows)) else None
    if isinstance(text, exp.DynamicIdentifier):
        text = text.this
    elif isinstance(text, exp.Anonymous) and text.name.lower() == "identifier":
        text = text.expressions[0] if len(text.expressions) == 1 else None
    elif not isinstance(node, exp.TableFromRows):
        return None
    if not (isinstance(text, exp.Literal) and text.is_string and text.name.count(".") < 3):
        return None
    names = [exp.Identifier(this=part.strip('"` ')) for part in reversed(text.name.split("."))]
    names[0].meta.update(text.meta)
    parts = dict(zip(("this", "db", "catalog"), names, strict=False))
    return exp.Table(**parts, alias=exp.TableAlias(this=exp.to_identifier(node.alias or None)))


def alias_columns(node: exp.Expr) -> list[exp.Expr]:
    alias = node.args.get("alias")
    return list(alias.columns) if isinstance(alias, exp.TableAlias) else []


def _gives_scalars(call: exp.Expr) -> bool:
    if not isinstance(call, exp.Unnest):
        return True
    scalar = (exp.Split, exp.GenerateSeries, exp.GenerateDateArray)
    return all(
        isinstance(a, scalar)
        or (isinstance(a, exp.Array) and all(isinstance(i, exp.Literal) for i in a.expressions))
        for a in call.expressions
    )


def _is_bracketed_join(node: exp.Expr) -> bool:
    while isinstance(node, exp.Subquery) and not (node.args.get("joins") or node.alias):
        node = node.this
    return isinstance(node, (exp.Table, exp.Subquery))


def _sql_name(node: exp.Table, relation: Relation) -> str | Hole:
    return relation.stars[0].schema.sql_name if node.db and relation.stars else ""


def _is_called_otherwise(node: exp.Expr, relation: Relation, statement: Statement) -> bool:
    """Whether the author qualifies columns by a model's name, which its table does not have.

    `select orders.id from {{ ref('orders') }}` fails if the model has an alias or is ephemeral.
    """
    if not isinstance(node, exp.Table) or node.alias or not node.db.startswith("lakelint_"):
        return False
    name, query = _sql_name(node, relation), node.parent_select
    if name is Hole.NAME or name.lower() in ("", node.name) or query is None:
        return False
    uses = [each for each in query.find_all(exp.Column) if each.table.lower() == node.name]
    return bool(uses) and not any(is_printed(statement.spot(each.args["table"])) for each in uses)

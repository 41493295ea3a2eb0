"""Binds a select list, and gives the columns of its result.

    select * exclude (cents), cents / 100 as amount from orders

This gives a star over `orders` that hides `cents`, and then the field `amount`.
"""

import re

from sqlglot import exp

from lakelint.model.diagnostics import Code
from lakelint.model.holes import has_hole
from lakelint.sql.aliases import show
from lakelint.sql.columns import bind_column, dotted_name, is_star
from lakelint.sql.contents import Contents, contents_of, kinds_of
from lakelint.sql.dialects import Sight
from lakelint.sql.engines import Kind
from lakelint.sql.expressions import BY_PATTERN, Expressions
from lakelint.sql.generated import generated_list, is_generated_list
from lakelint.sql.naming import made_up_name
from lakelint.sql.relations import (
    Field,
    Origins,
    Relation,
    Star,
    causes,
    fingerprint_of,
    side_by_side,
    together,
)
from lakelint.sql.scope import Scope
from lakelint.sql.statement import Statement, Unsupported
from lakelint.sql.usage import ANY_COLUMN, BoundStar, How

# A star over a table that is joined to itself doubles the columns, and a chain of them explodes.
MOST_COLUMNS = 32_768
TOO_WIDE = f"a star in its SQL gives more than {MOST_COLUMNS:,} columns"

# A regular expression that Python reads as DuckDB does, and that cannot take long.
_IS_SIMPLE = re.compile(r"[\w^$|]*(?:\.\*[\w^$|]*){0,2}").fullmatch


def select_list(items: list[exp.Expr], scope: Scope, expressions: Expressions) -> Relation:
    """Binds a select list. The result's `rows` is the logic that no named column holds, if any."""
    statement = expressions.statement
    rules = statement.rules
    parts: list[Field | Star] = []
    fingerprints: list[str] = []
    unknown: list[Origins] = []
    ordered = True
    later = scope.later_aliases
    for item in items:
        show(rules.aliases.select, item, scope, statement)
        if is_star(item) or is_generated_list(item):
            star = (_star if is_star(item) else generated_list)(item, scope, expressions)
            scope.stars[id(item)] = star
            parts += star.parts
            if star.unknown is not None:
                unknown.append(star.unknown)
                fingerprints += [star.rows, *(n.name.lower() for n in _star_options(item))]
            ordered = ordered and star.ordered
            continue
        # An item cannot read its own alias.
        own = item.alias_or_name.lower() if later else ""
        scope.later_aliases = later - {own} if own in later else later
        since = statement.usage.mark()
        value = expressions.value(item, scope)
        contents = contents_of(item, statement)
        if contents.gives_rows:
            statement.usage.filter_on(value.origins)
            fingerprints.append(value.fingerprint)
        if (matched := _matched_columns(item, scope, expressions)) is not None:
            statement.usage.hold(Relation(matched))
            parts += matched
            continue
        if _is_several_columns(item, contents) or _gives_table(item, statement):
            unknown.append(value.origins)
            fingerprints += (
                [] if has_hole(item.alias_or_name) else [value.fingerprint, item.alias.lower()]
            )
            continue
        for named in _named(item, value, expressions):
            parts.append(field := expressions.declare(named, item, since) if named.name else named)
            if contents.gives_rows:
                statement.usage.hold(Relation([field]))
            if isinstance(item, exp.Alias):
                _report_if_redefined(field, scope, statement)
                scope.aliases[field.name.lower()] = field
    scope.later_aliases = frozenset()
    if scope.stars and len(parts) > 1 and sum(map(_width, parts)) > MOST_COLUMNS:
        raise Unsupported(TOO_WIDE)
    rows = fingerprint_of(fingerprints) if fingerprints else ""
    output = Relation(parts, together(unknown) if unknown else None, rows, ordered)
    if len(scope.stars) == len(items) > 0 and not rules.allows_empty_star:
        _report_if_empty(items[0], output, scope, statement)
    return output


def _width(part: Field | Star) -> int:
    """A star counts for one column at least, since its table may have unknown ones."""
    return max(part.known_columns, 1) if isinstance(part, Star) else 1


def _report_if_redefined(alias: Field, scope: Scope, statement: Statement) -> None:
    """Where an alias holds throughout its query, as in ClickHouse, it can have only one value."""
    earlier = scope.aliases.get(key := alias.name.lower())
    is_redefined = (
        earlier and earlier.name == alias.name and earlier.fingerprint != alias.fingerprint
    )
    if is_redefined and statement.rules.aliases.select.inside is Sight.FIRST:
        message = f"the alias `{alias.name}` is given two different values"
        statement.report(Code.SYNTAX, alias.at, f"syntax error: {message}", key)


def _report_if_empty(star: exp.Expr, output: Relation, scope: Scope, statement: Statement) -> None:
    """Reports a select list of stars that leave out every column, or that have no table."""
    modified = star.find(exp.Star)
    is_emptied = not scope.relations or (modified and modified.args.get("except_"))
    if is_emptied and output.has_positions and statement.has_all_clauses and not output.columns():
        tables = tuple((each.source, ()) for each in output.stars)
        message = "the star gives no columns"
        statement.report(Code.UNKNOWN_COLUMN, statement.spot(star), message, "star", tables)


def _star_options(item: exp.Expr) -> list[exp.Expr]:
    """The names and patterns that say which columns a star leaves out."""
    star = item.find(exp.Star) if is_star(item) else item
    return list(star.find_all(exp.Identifier, exp.Literal)) if star else []


def renamed_by_position(
    relation: Relation, names: list[exp.Expr], expressions: Expressions
) -> Relation:
    """Apply the column list of `AS alias(a, b)`."""
    if not names:
        return relation
    statement = expressions.statement
    statement.accounted.update(name.name.lower() for name in names)
    at = statement.spot(names[0])
    statement.usage.take_by_position(relation, at)
    statement.usage.hold(relation)
    old = relation.columns()
    if not relation.has_positions:
        since = statement.usage.mark()
        unsure = statement.usage.use(relation.everything(BY_PATTERN), at, ANY_COLUMN)
        fingerprint = fingerprint_of(relation.fingerprints())
        new = [
            statement.usage.declare(
                Field(name.name, statement.spot(name), unsure, fingerprint=f"{fingerprint}{n}"),
                since,
            )
            for n, name in enumerate(names)
        ]
        kept = [field._replace(certain=False) for field in old]
        rest = relation.with_parts([*kept, *relation.remainders()])
        return rest.overwritten({field.name.lower(): field for field in new}).with_unknown(())
    old += [Field("", at, ())] * (len(names) - len(old))
    new = [
        statement.usage.declare_copy(field, name.name, statement.spot(name))._replace(
            certain=True, starred=False, quoted=statement.is_quoted(name)
        )
        for name, field in zip(names, old, strict=False)
    ]
    parts = [*new, *old[len(names) :]]
    if any(has_hole(name.name) for name in names):
        return relation.with_parts(parts).with_unknown(relation.everything(BY_PATTERN))
    return relation.with_parts(parts)


def _star(item: exp.Expr, scope: Scope, expressions: Expressions) -> Relation:
    statement = expressions.statement
    star = item if isinstance(item, exp.Star) else item.find(exp.Star)
    assert star is not None
    at = statement.spot(star)
    whole = expressions.starred(item, scope)
    if star is item and scope.shared:
        whole = _shared_first(whole, scope.shared, statement.rules.using_first)
        whole = whole.without_repeated_stars()
    relation = whole.with_parts(
        [p._replace(at=at) if isinstance(p, Star) or p.starred else p for p in whole.parts]
    )

    def named(column: exp.Expr, how: How = How.NAMED) -> Field:
        # An unqualified name is one of the starred columns, not of any other table in scope.
        own = Scope(None, {})
        own.add("", whole)
        names = dotted_name(column) or [column]
        is_own = not names[1:] or _is_member(column, whole, scope)
        return bind_column(statement, names, own if is_own else scope, how)[0]

    removed: list[str] = []
    for column in star.args.get("except_") or []:
        named(column)
        key = column.name.lower()
        if _is_member(column, whole, scope):
            continue
        if (
            key in removed
            and not has_hole(key)
            and not column.args.get("table")
            and statement.rules.excludes_once
        ):
            message = f"`{column.name}` is excluded twice"
            statement.report(
                Code.DUPLICATE_COLUMN, statement.spot(column), message, f"excluded {key}"
            )
        if len(scope.relations) < 2 or not column.args.get("table") or star is not item:
            removed.append(column.name.lower())
        else:  # It leaves out one table's column of that name.
            relation = _unsure_of(relation, column.name.lower())
    options = (each for key in ("replace", "rename") for each in star.args.get(key) or [])
    if not all(isinstance(each, exp.Alias) for each in options):
        raise Unsupported("an option of a star in its SQL lacks its `as`")
    written: dict[str, Field] = {}
    for alias in star.args.get("replace") or []:
        new = alias.args["alias"]
        named(new)
        since = statement.usage.mark()
        value = expressions.value(alias, scope)._replace(name=new.name, at=statement.spot(new))
        written[new.name.lower()] = expressions.declare(value, alias, since)
    for alias in star.args.get("rename") or []:
        new, key = alias.args["alias"], alias.this.name.lower()
        statement.accounted.update((key, new.name.lower()))
        if statement.rules.renames_absent and not (whole.find(key) or whole.presence(key)):
            continue
        since = statement.usage.mark()
        value = named(alias.this, How.COPIED)._replace(name=new.name, at=statement.spot(new))
        written[key] = statement.usage.declare(value, since, is_copy=True)
    if pattern := star.args.get("ilike"):
        relation = _matching(relation, pattern.name)
    if has_hole(*removed, *written):
        relation = Relation(relation.remainders(), relation.everything(BY_PATTERN), ordered=False)
    else:
        relation = relation.without(removed).overwritten(written)
    count = sum(len(each) if isinstance(each, list) else 1 for each in star.args.values() if each)
    statement.usage.note_star(
        BoundStar(at, relation, scope, star is not item, count, statement.has_all_clauses)
    )
    return relation


def _is_member(column: exp.Expr, starred: Relation, scope: Scope) -> bool:
    """Whether a star's option names a member of a struct, as Spark's `* except (a.b)` may."""
    first, *members = (name.name.lower() for name in dotted_name(column) or [column])
    is_column = starred.find(first) or starred.unknown is not None
    return bool(members and is_column) and scope.qualified(first) is None


def _shared_first(relation: Relation, shared: list[str], is_first: bool | None) -> Relation:
    if is_first is False or not relation.is_closed:
        return relation
    fields = relation.columns()
    moved = sorted(
        fields, key=lambda f: shared.index(k) if (k := f.name.lower()) in shared else 1e9
    )
    if moved == fields:
        return relation
    return Relation([*moved, *relation.remainders()], None, relation.rows, bool(is_first))


def _unsure_of(relation: Relation, key: str) -> Relation:
    fields = [f._replace(certain=False) if f.name.lower() == key else f for f in relation.columns()]
    return Relation([*fields, *relation.remainders()], relation.unknown, relation.rows, False)


def _matching(relation: Relation, like: str) -> Relation:
    if has_hole(like) or "\\" in like or like.count("%") > 3 or not relation.is_closed:
        return Relation(unknown=relation.everything(BY_PATTERN))
    pattern = re.compile(re.escape(like).replace("%", ".*").replace("_", "."), re.IGNORECASE)
    fields = [field for field in relation.columns() if pattern.fullmatch(field.name)]
    return relation.with_parts([*fields, *relation.remainders()])


def _matched_columns(item: exp.Expr, scope: Scope, expressions: Expressions) -> list[Field] | None:
    """The columns that DuckDB's `COLUMNS('pattern')` gives; None if they are not certain."""
    statement = expressions.statement
    if not statement.rules.matches_columns or not isinstance(item, exp.Columns):
        return None
    pattern, rows = item.name, side_by_side(scope.relations)
    if not (item.this.is_string and _IS_SIMPLE(pattern)) or has_hole(pattern):
        return None
    fields, at = rows.columns(), statement.spot(item)
    if not (rows.has_positions and all(field.certain for field in fields)):
        return None
    matched = [f._replace(at=at, starred=True) for f in fields if re.search(pattern, f.name)]
    if not matched:
        message = f"unknown column: none matches `{pattern}`"
        statement.report(
            Code.UNKNOWN_COLUMN, at, message, pattern, causes(rows.guess(pattern.lower()))
        )
    return matched or None


def _is_several_columns(item: exp.Expr, contents: Contents) -> bool:
    if isinstance(item, exp.Alias):
        is_pattern = contents.picks_columns and ("\\" in item.alias or item.this.key == "columns")
        return has_hole(item.alias) or is_pattern or _unnests(item.this)
    if isinstance(item, exp.Column):
        return has_hole(item.name) or contents.picks_columns
    if isinstance(item, (exp.Explode, exp.Inline, exp.Apply)) or has_hole(item.name):
        return True
    return not isinstance(item, exp.Aliases) and contents.picks_columns


def _gives_table(item: exp.Expr, statement: Statement) -> bool:
    """Whether an item calls a function of several columns, as Spark's `json_tuple` is."""
    is_call = isinstance(item, exp.Func) and not statement.rules.names_calls
    return is_call and kinds_of(item, statement) == {Kind.TABLE}


def _unnests(node: exp.Expr) -> bool:
    """DuckDB's UNNEST of a struct gives its members, whatever the alias."""
    return type(node) is exp.Explode and (
        bool(node.expressions) or isinstance(node.this, exp.Struct)
    )


def _named(item: exp.Expr, value: Field, expressions: Expressions) -> list[Field]:
    statement = expressions.statement
    alias = item.args.get("alias") if isinstance(item, (exp.Alias, exp.Subquery)) else None
    if alias or isinstance(item, exp.Aliases):  # A subquery holds its own in T-SQL's `a = (...)`.
        names = [alias] if alias else item.expressions
        statement.accounted.update(name.name.lower() for name in names)
        origins, type, fingerprint = value.origins, value.type, value.fingerprint
        is_string = isinstance(item.this, exp.Column) and statement.starts_literal(item.this.this)
        return [
            Field(
                n.name,
                statement.spot(n),
                origins,
                type,
                fingerprint,
                not is_string,
                statement.is_quoted(n),
            )
            for n in names
        ]
    if value.name:
        return [value]
    name, node, certain = made_up_name(item, statement)
    return [value._replace(name=name, at=statement.spot(node), certain=certain, quoted=None)]

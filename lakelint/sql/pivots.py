"""Binds PIVOT, UNPIVOT and MATCH_RECOGNIZE, which each make one relation out of those in scope.

    from sales pivot (sum(amount) for quarter in ('q1', 'q2'))

This takes away `amount` and `quarter`, and adds `q1` and `q2`, which are made from both.
"""

from sqlglot import exp

from lakelint.model.holes import has_hole
from lakelint.sql.expressions import BY_PATTERN, Expressions
from lakelint.sql.relations import Field, Relation, derived, fingerprint_of, side_by_side, together
from lakelint.sql.scope import Scope


def pivoted(pivot: exp.Expr, scope: Scope, expressions: Expressions) -> Relation:
    """Binds a PIVOT or UNPIVOT clause, or DuckDB's statement of that name."""
    statement = expressions.statement
    is_statement = pivot.this is not None
    lists = [field for field in pivot.args.get("fields") or [] if isinstance(field, exp.In)]
    values = [value for field in lists for value in field.expressions]
    names = [field.this for field in lists]
    group = pivot.args.get("group")
    kept = list(group.expressions) if group else []
    if not pivot.args.get("unpivot"):
        read = [*pivot.expressions, *names, *(pivot.args.get("using") or [])]
        made = _pivot_names(pivot) if is_statement else pivot.args.get("columns") or []
    elif is_statement:
        read, into = pivot.expressions, pivot.args.get("into")
        default = [exp.to_identifier("name"), exp.to_identifier("value")]
        made = list(into.find_all(exp.Identifier)) if into else default
    else:
        read = values
        made = [n for part in (*names, *pivot.expressions) for n in part.find_all(exp.Identifier)]

    since = statement.usage.mark()
    bound = [expressions.value(part, scope) for part in read]
    origins = derived(together(value.origins for value in bound))
    written = [node.name for node in pivot.find_all(exp.Literal, exp.Identifier) if node.name]
    options = [str(pivot.args.get(key)) for key in ("include_nulls", "default_on_null")]
    if pivot.args.get("unpivot"):  # The names of the columns become values.
        options += [column.name for part in read for column in part.find_all(exp.Column)]
    fingerprint = fingerprint_of(
        [*(v.fingerprint for v in bound), *(v.sql() for v in values), *options]
    )
    statement.accounted.update(map(str.lower, written))
    at = statement.spot(pivot)
    columns = (
        Field(name.name, at, origins, fingerprint=f"{fingerprint}{n}")
        for n, name in enumerate(made)
    )
    fields = {field.name.lower(): statement.usage.declare(field, since) for field in columns}
    rows = side_by_side(scope.relations)
    consumed = [column.name.lower() for part in read for column in part.find_all(exp.Column)]
    if group:
        rows = Relation([expressions.value(key, scope) for key in kept], rows=rows.rows)
    rest = rows.without(consumed)
    # The columns that are left group a pivot's rows.
    statement.usage.filter_on((*origins, *rest.everything(BY_PATTERN)))
    statement.usage.hold(rest, Relation(list(fields.values())))
    result = rest.overwritten(fields).with_rows(
        fingerprint, *(f.fingerprint for f in rest.columns())
    )
    is_listed = made and not has_hole(*written) and _has_certain_names(pivot, expressions)
    if is_listed and not any(
        part.find(exp.Columns, exp.Star) for part in read if pivot.args.get("unpivot")
    ):
        return Relation(result.parts, result.unknown, result.rows, ordered=False)
    unsure = [field._replace(certain=False) for field in result.columns()]
    return result.with_parts([*unsure, *result.remainders()]).with_unknown(origins)


def _pivot_names(pivot: exp.Expr) -> list[exp.Expr]:
    """The names from `PIVOT t ON c IN ('a', 'b') USING sum(x)`; empty for any other form."""
    using, (on, *more) = pivot.args.get("using") or [], pivot.expressions or [None]
    if more or not isinstance(on, exp.In) or len(using) > 1 or any(each.alias for each in using):
        return []
    names = [value.alias_or_name for value in on.expressions]
    return [exp.to_identifier(name) for name in names] if all(names) else []


def _has_certain_names(pivot: exp.Expr, expressions: Expressions) -> bool:
    if pivot.args.get("unpivot"):
        return True
    lists = pivot.args.get("fields") or []
    if any(field.find(exp.PivotAny, exp.Query) or not field.expressions for field in lists):
        return False
    values = [value for field in lists for value in field.expressions]
    # Engines differ in how they name a value that is no name, and in where an alias goes.
    is_plain = all(value.alias_or_name.isidentifier() for value in values) and len(lists) < 2
    has_aliases = any(aggregate.alias for aggregate in pivot.expressions)
    rules = expressions.statement.rules
    return is_plain and rules.plain_pivot_names and (rules.pivot_alias_first or not has_aliases)


def recognized(match: exp.Expr, scope: Scope, expressions: Expressions) -> Relation:
    """Binds MATCH_RECOGNIZE, in which a pattern variable is another name for the table."""
    rows = side_by_side(scope.relations)
    inner = Scope(scope.outer, scope.ctes)
    inner.add("", rows)
    inner.any_qualifier = True
    fingerprints = [
        expressions.condition(part, inner)
        for key in ("partition_by", "order", "define")
        for part in _as_list(match.args.get(key))
    ]
    measures = [measure.this for measure in match.args.get("measures") or []]
    statement, fields = expressions.statement, {}
    for measure in measures:
        since, at = statement.usage.mark(), statement.spot(measure.args.get("alias") or measure)
        field = expressions.value(measure, inner)._replace(name=measure.alias, at=at)
        fields[measure.alias.lower()] = expressions.declare(field, measure, since)
    statement.accounted.update(fields)
    statement.usage.hold(Relation(list(fields.values())))
    unsure = [field._replace(certain=False) for field in rows.columns()]
    result = Relation([*unsure, *rows.remainders()], rows.unknown, rows.rows, ordered=False)
    return result.overwritten(fields).with_rows(*fingerprints, match.sql())


def _as_list(value: exp.Expr | list[exp.Expr] | None) -> list[exp.Expr]:
    return value if isinstance(value, list) else [value] if value else []

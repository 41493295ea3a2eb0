"""Binds a list of columns that a template writes out from a table's, as `dbt_utils.star` does.

    select lakelint_columns((select * from orders), '', '', '', 'email') from orders

The reader writes this call in the list's place (see `COLUMNS_OF`). It gives all but `email`.
"""

from collections.abc import Iterator

from sqlglot import exp

from lakelint.model.holes import has_hole
from lakelint.model.sql_text import COLUMNS_OF
from lakelint.sql.columns import NOT_RESOLVED
from lakelint.sql.expressions import Expressions
from lakelint.sql.relations import Field, Relation, fingerprint_of, side_by_side
from lakelint.sql.schemas import Presence
from lakelint.sql.scope import Scope
from lakelint.sql.usage import ANY_COLUMN


def is_generated_list(item: exp.Expr) -> bool:
    return (
        isinstance(item, exp.Anonymous) and item.name == COLUMNS_OF and len(item.expressions) >= 4
    )


class _Options:
    """The arguments after the query. Columns are named by their keys."""

    def __init__(self, arguments: list[exp.Expr]) -> None:
        texts = [each.name for each in arguments if not isinstance(each, exp.Tuple)]
        self.alias, self.prefix, self.suffix, *left_out = texts
        self.hidden = [_key(name) for name in left_out]
        self.only: dict[str, str] = {}
        self.renamed: dict[str, str] = {}
        self.cast: dict[str, exp.Expr] = {}
        for kind, column, *value in (a.expressions for a in arguments if isinstance(a, exp.Tuple)):
            if kind.name == "only":
                self.only[_key(column.name)] = column.name
            elif kind.name == "rename":
                self.renamed[_key(column.name)] = value[0].name.strip('`"')
            else:
                self.cast[_key(column.name)] = value[0]
        self.is_known = not has_hole(*texts, *self.only, *self.renamed, *self.renamed.values())


def _key(name: str) -> str:
    return name.lower().strip('`"')


def generated_list(item: exp.Expr, scope: Scope, expressions: Expressions) -> Relation:
    statement = expressions.statement
    query, options = item.expressions[0], _Options(item.expressions[1:])
    at, hidden = statement.spot(item), options.hidden
    rows = scope.qualified(options.alias.lower()) or side_by_side(scope.relations)
    is_of_rows = isinstance(query, exp.Null)
    if is_of_rows and options.is_known:
        return Relation(rows.parts, rows.unknown, ordered=rows.ordered).without(hidden)
    listed = rows if is_of_rows else expressions.bind_query(query, Scope(None, {})).without(hidden)
    keeps_names = not (options.prefix or options.suffix)

    if listed.stars and options.is_known:
        star = listed.stars[0]
        # If the query reads the listed table itself, the list behaves as a star over it.
        own = next((each for each in rows.stars if each.source == star.source), None)
        is_plain = keeps_names and not (options.only or options.renamed or options.cast)
        if own and not own.hidden and is_plain:
            return Relation([own._replace(at=at)]).without(hidden)
        fields = []
        for name, is_certain in _names(listed, options):
            key = name.lower()
            found = rows.find(key)
            may_be_elsewhere = key in scope.aliases or not statement.has_all_clauses
            if not found and is_certain and listed.is_closed and not may_be_elsewhere:
                statement.usage.report_missing(name, at, [rows])
            field = found or Field(name, at, rows.guess(key), fingerprint=key)
            others = tuple(origin for origin in field.origins if origin.source != star.source)
            statement.usage.use(others, at, name)
            if key in options.cast:
                cast = expressions.value(options.cast[key], scope)
                fingerprint = fingerprint_of([field.fingerprint, cast.fingerprint])
                field = field._replace(type=cast.type, fingerprint=fingerprint)
            field = field._replace(certain=field.certain and is_certain)
            given = options.renamed.get(key) or options.prefix + name + options.suffix
            fields.append(statement.usage.declare_copy(field, given, at)._replace(starred=True))
        if own and keeps_names and (listed.is_closed or not options.only):
            rest = own.hiding([*star.schema.columns, *hidden, *(f.name.lower() for f in fields)])
            return Relation([*fields, rest], ordered=False)
        if listed.is_closed or options.only:
            return Relation(fields, ordered=listed.is_closed)
    unsure = rows.without(hidden).everything(NOT_RESOLVED)
    return Relation(
        unknown=statement.usage.use(unsure, at, ANY_COLUMN),
        rows=fingerprint_of(rows.fingerprints()),
    )


def _names(listed: Relation, options: _Options) -> Iterator[tuple[str, bool]]:
    """The columns to write out, each with whether the table certainly has it.

    An option that names a column does nothing if the table lacks it.
    """
    for column in listed.columns():
        if not options.only or column.name.lower() in options.only:
            yield column.name, column.certain
    for key in options.only or (*options.renamed, *options.cast):
        if not listed.find(key) and listed.presence(key) is not Presence.ABSENT:
            yield options.only.get(key, key), False

"""A list of columns that a template writes out from those of a table: see `COLUMNS_OF`."""

from sqlglot import exp

from lakelint.model.jobs import COLUMNS_OF, UNRESOLVED
from lakelint.sql.expressions import NOT_RESOLVED, Expressions
from lakelint.sql.relations import Field, Relation, joined
from lakelint.sql.scope import Scope


def is_generated_list(item: exp.Expr) -> bool:
    return (
        isinstance(item, exp.Anonymous) and item.name == COLUMNS_OF and len(item.expressions) >= 4
    )


def generated_list(item: exp.Expr, scope: Scope, expressions: Expressions) -> Relation:
    query, *arguments = item.expressions
    alias, prefix, suffix, *left_out = texts = [argument.name for argument in arguments]
    at = expressions.spot(item)
    hidden = [name.lower().strip('`"') for name in left_out]
    listed = expressions.bind_query(query, Scope(None, {}))
    rows = scope.qualified(alias.lower()) or joined(scope.relations)
    source = listed.passages[0].source if listed.passages else None

    if source and UNRESOLVED not in "".join(texts):
        # Taken from that very table, the list follows it as a star does.
        own = [passage for passage in rows.passages if passage.source is source]
        if own and not (prefix or suffix):
            kept = [name for name in own[0].hidden if name not in hidden]
            fields = {name: rows.fields[name] for name in kept if name in rows.fields}
            return Relation(fields, (own[0],)).without(hidden)
        if (names := source.column_names()) is not None:
            fields = {}
            for name in (name for name in names if name.lower() not in hidden):
                origins = rows.origins(name.lower())
                expressions.ledger.use(
                    tuple(o for o in origins if o.source is not source), at, name
                )
                fields[f"{prefix}{name}{suffix}".lower()] = Field(
                    prefix + name + suffix, at, origins
                )
            return Relation(fields)
    unsure = rows.without(hidden).everything(NOT_RESOLVED)
    return Relation({}, unknown=expressions.ledger.use(unsure, at, "*"))

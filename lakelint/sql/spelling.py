"""Finds a column that is named in the wrong case.

    select total from (select amount as "Total" from orders) sums

lakelint compares names in lower case, so it finds the column. PostgreSQL does not: it folds
`total` to lower case, and keeps `"Total"` as it is.
"""

from sqlglot import exp

from lakelint.model.diagnostics import Code
from lakelint.sql.relations import Field, causes
from lakelint.sql.scope import Match, Scope
from lakelint.sql.statement import Statement


def check_case(statement: Statement, names: list[exp.Expr], match: Match, scope: Scope) -> None:
    """Reports a name that differs by case from the only column that it can mean."""
    name, field = names[match.part], match.field
    meant = name.name if name.args.get("quoted") else statement.rules.fold(name.name)
    if field is None or not field.certain or (stored := _stored(field, statement)) in ("", meant):
        return
    if statement.is_quoted(name) is None:
        return
    key = meant.lower()
    if match.part:
        relations = [scope.qualified(names[match.part - 1].name.lower())]
    elif any(key in each.aliases or key in each.later_aliases for each in scope.outwards()):
        return
    else:
        relations = [relation for each in scope.outwards() for relation in each.relations]
    if not all(relation and relation.has_positions for relation in relations):
        return
    # Of two columns of a table that differ only by case, the second has no name here.
    keys = [each.name.lower() for relation in relations if relation for each in relation.columns()]
    if keys.count(key) == 1 and "" not in keys:
        message = f'unknown column `{name.name}`: the column is `"{stored}"`, and its case counts'
        at, found = statement.spot(name), causes(match.origins)
        statement.report(Code.UNKNOWN_COLUMN, at, message, key, found)


def _stored(field: Field, statement: Statement) -> str:
    """The name that the engine has for a column; empty if that is not known."""
    if field.quoted is None:
        return ""
    return field.name if field.quoted else statement.rules.fold(field.name)

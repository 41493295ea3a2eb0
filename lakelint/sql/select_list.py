"""The columns that a SELECT gives."""

from sqlglot import exp

from lakelint.model.jobs import UNRESOLVED
from lakelint.sql.expressions import BY_PATTERN, Expressions, dotted_name, is_star
from lakelint.sql.generated import generated_list, is_generated_list
from lakelint.sql.relations import UNNAMED, Field, Origins, Relation, joined, together
from lakelint.sql.scope import Scope


def select_list(items: list[exp.Expr], scope: Scope, expressions: Expressions) -> Relation:
    fields: dict[str, Field] = {}
    stars: list[Relation] = []
    for item in items:
        if is_star(item) or is_generated_list(item):
            star = (_star if is_star(item) else generated_list)(item, scope, expressions)
            for key, field in star.fields.items():
                fields[_free_key(key, fields)] = field
            stars.append(star._replace(fields={}))
            continue
        origins = expressions.value(item, scope)
        if _is_several_columns(item):
            stars.append(Relation({}, unknown=origins))
            continue
        for name in _output_names(item):
            text = name.name if name else ""
            at = expressions.spot(name or item)
            fields[_free_key(text.lower(), fields)] = Field(text, at, origins)
            if isinstance(item, exp.Alias):
                scope.select_aliases[text.lower()] = origins
    rest = joined(stars)
    return Relation(fields, rest.passages, rest.unknown)


def renamed_by_position(
    relation: Relation, names: list[exp.Expr], expressions: Expressions
) -> Relation:
    """Apply the column list of `AS alias(a, b)`."""
    if not names:
        return relation
    old = list(relation.fields.items())
    origins = [field.origins for _, field in old]
    if not relation.is_closed:
        unsure = relation.everything(BY_PATTERN)
        origins = [expressions.ledger.use(unsure, expressions.spot(names[0]), "*")] * len(names)
    origins += [()] * (len(names) - len(origins))
    fields = {
        name.name.lower(): Field(name.name, expressions.spot(name), given)
        for name, given in zip(names, origins, strict=False)
    }
    for key, field in old[len(names) :]:
        fields[_free_key(key, fields)] = field
    return Relation(fields, relation.passages, relation.unknown)


def _star(item: exp.Expr, scope: Scope, expressions: Expressions) -> Relation:
    relation = expressions.starred(item, scope)
    star = item if isinstance(item, exp.Star) else item.find(exp.Star)
    assert star is not None
    if star.args.get("ilike"):
        return Relation({}, unknown=relation.everything(BY_PATTERN))

    def named(column: exp.Expr, *, passed_on: bool = False) -> Origins:
        # An unqualified name is one of the starred columns, not of any other table in scope.
        own = Scope(None, {})
        own.add("", relation)
        names = dotted_name(column) or [column]
        return expressions.column(names, scope if names[1:] else own, passed_on=passed_on)

    removed: list[str] = []
    written: dict[str, Field] = {}
    for column in star.args.get("except_") or []:
        named(column)
        if len(scope.relations) < 2 or not column.args.get("table") or star is not item:
            removed.append(column.name.lower())
    for alias in star.args.get("replace") or []:
        new = alias.args["alias"]
        origins = expressions.value(alias, scope)
        named(new)
        written[new.name.lower()] = Field(new.name, expressions.spot(new), origins)
    for alias in star.args.get("rename") or []:
        new = alias.args["alias"]
        origins = named(alias.this, passed_on=True)
        removed.append(alias.this.name.lower())
        written[new.name.lower()] = Field(new.name, expressions.spot(new), origins)
    if UNRESOLVED in removed:
        return Relation({}, relation.passages, together([relation.everything(BY_PATTERN)]))
    return relation.without(removed).overwritten(written)


def _is_several_columns(item: exp.Expr) -> bool:
    if isinstance(item, exp.Alias):
        return UNRESOLVED in item.alias.lower()
    if isinstance(item, (exp.Column, exp.Anonymous)) and UNRESOLVED in item.name.lower():
        return True
    return isinstance(item, (exp.Explode, exp.Inline)) or item.find(exp.Columns) is not None


def _output_names(item: exp.Expr) -> list[exp.Expr | None]:
    if isinstance(item, exp.Alias):
        return [item.args["alias"]]
    if isinstance(item, exp.Aliases):
        return list(item.aliases)
    while isinstance(item, (exp.Paren, exp.Cast)):
        item = item.this
    return [names[-1] if (names := dotted_name(item)) else None]


def _free_key(key: str, fields: dict[str, Field]) -> str:
    """A column with no name, or a repeated one, still takes up a position."""
    taken = not key or key in fields or key.startswith(UNNAMED)
    return f"{UNNAMED}{len(fields)}" if taken else key

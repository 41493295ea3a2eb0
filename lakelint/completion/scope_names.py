"""The names that a scope has, each written as it must be there.

    select | from orders o join customers c on o.customer_id = c.id

If both tables have `id`, it is offered twice: as `o.id` and as `c.id`.
"""

from collections.abc import Iterator

from lakelint.completion.cursor import MARK
from lakelint.completion.offers import Completion, CompletionKind
from lakelint.model.holes import has_hole
from lakelint.model.jobs import Dialect
from lakelint.sql.dialects import Sight, rules_of
from lakelint.sql.quoting import Quoting
from lakelint.sql.relations import UNNAMED, Field, Relation, SymbolKind
from lakelint.sql.schemas import NO_TYPE, ValueType
from lakelint.sql.scope import Scope


class ScopeNames:
    def __init__(self, scope: Scope, dialect: Dialect, opener: str) -> None:
        """`opener` is the quote that has been typed, if one has."""
        self._scope = scope
        self._rules = rules_of(dialect)
        self._quoting = Quoting(dialect)
        self._opener = opener

    def columns(self, term_of: str) -> list[Completion]:
        """What a bare name can mean. `term_of` is the clause of which it is a whole term."""
        scope = self._scope
        sight = self._rules.aliases.of(term_of).term if term_of else scope.sight
        aliases = {} if sight is Sight.NEVER else scope.aliases
        found: list[Completion] = []
        taken: set[str] = set()
        for each in scope.outwards():
            tables = dict(self._tables(each))
            owners: dict[str, list[tuple[Field, str]]] = {}
            for relation in each.relations:
                for field in _named(relation):
                    key = field.name.lower()
                    # After USING, the scope has a copy of the relation that lacks those columns.
                    names = (n for n, table in tables.items() if _gives(table, relation, field))
                    owners.setdefault(key, []).append((field, next(names, "")))
            for key, fields in owners.items():
                is_hidden = key in taken or (sight is Sight.FIRST and key in aliases)
                is_ambiguous = len({table for _, table in fields}) > 1
                if is_hidden and (key not in taken or not fields[0][1]):
                    continue
                for field, table in fields if is_ambiguous else fields[:1]:
                    found.append(self._column(field, table, qualifies=is_hidden or is_ambiguous))
            taken.update(owners)
        offered = {item.name.lower() for item in found}
        fields_ = (f for key, f in aliases.items() if key not in offered and _is_written(key))
        return found + [self._column(field, "") for field in fields_]

    def after(self, qualifiers: tuple[str, ...]) -> list[Completion]:
        """The columns of the table that the qualifiers name, or the members of that struct."""
        scope = self._scope
        if (relation := scope.qualified(qualifiers[-1])) is not None:
            return [
                self._column(field, _label(relation) or qualifiers[-1])
                for field in _named(relation)
            ]
        match = scope.resolve(qualifiers, scope.sight)
        type = match.field.type if match.field else NO_TYPE
        for member in qualifiers[match.part + 1 :]:
            type = dict(type.members).get(member, NO_TYPE)
        return [self._item(name, of, qualifiers[-1]) for name, of in type.members]

    def shared_with(self, right: Scope) -> list[Completion]:
        """The columns that USING can name: each side of the join has them, or may have."""
        sides = [self._scope.relations, right.relations]
        fields = {f.name.lower(): f for side in sides for each in side for f in _named(each)}
        return [
            self._column(field, "")
            for key, field in fields.items()
            if all(any(each.find(key) or each.presence(key) for each in side) for side in sides)
        ]

    def aliases(self) -> list[Completion]:
        """The names that can qualify a column."""
        tables = {n: t for each in [*self._scope.outwards()][::-1] for n, t in self._tables(each)}
        return [
            Completion(name, CompletionKind.ALIAS, self._written(name), "", _label(table))
            for name, table in tables.items()
        ]

    def ctes(self) -> list[Completion]:
        """The nearest first, since a CTE most often reads the one before it."""
        names = (cte.declared.name for cte in reversed([*self._scope.ctes.values()]))
        return [
            Completion(n, CompletionKind.CTE, self._written(n)) for n in names if _is_written(n)
        ]

    def _tables(self, scope: Scope) -> Iterator[tuple[str, Relation]]:
        """Each table of one FROM clause, under the name that qualifies its columns."""
        for key, relation in scope.by_alias.items():
            declared = scope.declarations.get(key)
            if declared and declared.kind is not SymbolKind.TABLE:
                name = declared.name
            else:  # A model's table may have another name than the model.
                name = next((n for n, r in scope.other_aliases.items() if r is relation), key)
            if _is_written(name):
                yield name, relation

    def _column(self, field: Field, table: str, *, qualifies: bool = False) -> Completion:
        item = self._item(field.name, field.type, table, keeps_case=bool(field.quoted))
        if not (qualifies and table):
            return item
        return item._replace(text=f"{self._quoting.reference(table)}.{item.text}")

    def _item(self, name: str, type: ValueType, table: str, keeps_case: bool = False) -> Completion:
        text = self._quoting.reference(name, keeps_case=keeps_case, opener=self._opener)
        return Completion(name, CompletionKind.COLUMN, text, str(type), table)

    def _written(self, name: str) -> str:
        return self._quoting.reference(name, opener=self._opener)


def _named(relation: Relation) -> list[Field]:
    fields = {field.name.lower(): field for field in relation.columns() if _is_written(field.name)}
    return list(fields.values())


def _gives(table: Relation, relation: Relation, field: Field) -> bool:
    """Whether a field of a relation in scope is this table's."""
    if table is relation:
        return True
    own = table.find(field.name.lower())
    return own is not None and own.fingerprint == field.fingerprint and own.origins == field.origins


def _label(relation: Relation) -> str:
    """The table whose columns a relation has, if it is just one table."""
    return relation.stars[0].schema.label if len(relation.stars) == len(relation.parts) == 1 else ""


def _is_written(name: str) -> bool:
    """False for a name that lakelint made up, or that is known only at run time."""
    is_made_up = name.startswith((UNNAMED, "lakelint_")) or MARK in name
    return bool(name) and not is_made_up and not has_hole(name)

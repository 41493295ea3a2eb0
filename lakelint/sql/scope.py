"""Which relation a name in SQL belongs to."""

from collections.abc import Iterator, Mapping

from lakelint.sql.relations import (
    AMBIGUOUS,
    Origins,
    Presence,
    Relation,
    doubted,
    member_of,
    together,
)

WHOLE_ROW = "its SQL reads whole rows"


class Scope:
    """The FROM clause of one SELECT, inside the scopes that it may be correlated with."""

    def __init__(self, outer: "Scope | None", ctes: Mapping[str, Relation]) -> None:
        self.outer = outer
        self.ctes = ctes
        self.relations: list[Relation] = []
        self.by_alias: dict[str, Relation] = {}
        self.select_aliases: dict[str, Origins] = {}
        self.prefers_aliases = False  # As ORDER BY does.
        self.any_qualifier = False  # A lone expression may call its rows anything.

    def add(self, alias: str, relation: Relation) -> None:
        self.relations.append(relation)
        if alias:
            self.by_alias[alias.lower()] = relation

    def qualified(self, alias: str) -> Relation | None:
        return next((s.by_alias[alias] for s in self._outwards() if alias in s.by_alias), None)

    def everything(self, doubt: str) -> Origins:
        return together(r.everything(doubt) for scope in self._outwards() for r in scope.relations)

    def resolve(self, parts: tuple[str, ...]) -> Origins | None:
        """The origins of a dotted name, or None if no relation can have it."""
        # The alias may follow a schema and a catalog; what follows the column is its members.
        for index in range(min(len(parts) - 1, 3)):
            relation = self.qualified(parts[index])
            if relation is None or (index and self._is_column(parts[0])):
                continue
            name = parts[index + 1]
            if origins := relation.origins(name):
                return member_of(origins, parts[index + 2 :])
            if relation.presence(name):
                return ()
        if self.any_qualifier and len(parts) > 1 and not self._is_column(parts[0]):
            parts = parts[1:]
        row = self.qualified(parts[0])
        if row is not None and not self._is_column(parts[0]):
            if len(parts) > 1:
                return None
            if parts[0] not in self.select_aliases:
                return row.everything(WHOLE_ROW)
        found = self._unqualified(parts[0])
        return found and member_of(found, parts[1:])

    def _unqualified(self, name: str) -> Origins | None:
        if name in self.select_aliases:
            if self.prefers_aliases:
                return self.select_aliases[name]
        elif len(self.relations) == 1 and self.outer is None:
            relation = self.relations[0]
            return relation.origins(name) or (() if relation.presence(name) else None)

        possible: list[tuple[Presence, Relation]] = []
        for scope in self._outwards():
            ranked = [(relation.presence(name), relation) for relation in scope.relations]
            best = min(max((rank for rank, _ in ranked), default=0), Presence.NEW)
            if best >= Presence.GONE:
                found = together(r.origins(name) for rank, r in ranked if rank >= best)
                nearer = [r.origins(name) for rank, r in possible if rank is Presence.UNKNOWN]
                return doubted(together([found, *nearer]), AMBIGUOUS) if nearer else found
            possible += [(rank, relation) for rank, relation in ranked if rank]
            if name in scope.select_aliases:
                others = [r.origins(name) for rank, r in possible if rank is Presence.UNKNOWN]
                return scope.select_aliases[name] + doubted(together(others), AMBIGUOUS)
        if not possible:
            return None
        found = together(relation.origins(name) for _, relation in possible)
        return doubted(found, AMBIGUOUS) if len(possible) > 1 else found

    def _is_column(self, name: str) -> bool:
        return any(r.presence(name) >= Presence.GONE for s in self._outwards() for r in s.relations)

    def _outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

"""Reads a job's index for what each place means, as exactly as a rename needs it.

    select cast(amt as int) as amt from {{ source('shop', 'orders') }} where amt > 0

The index takes the last `amt` for the alias, since the source's columns are not known. But the
first `amt` shows that the source has the column, and in WHERE a column wins.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property

from lakelint.documents import Documents, Span
from lakelint.renaming.draft import stretch_of
from lakelint.sql.index import Index, Reference, Symbol
from lakelint.sql.relations import Star, SymbolKind
from lakelint.sql.schemas import Presence
from lakelint.sql.scope import Scope
from lakelint.sql.usage import EdgeKind

_CLAUSE = re.compile(
    r"(?i)[()]|\b(?:select|from|where|group\s+by|having|qualify|order\s+by|partition\s+by)\b"
)
_NEARBY = 20_000  # In characters.


class Meanings:
    def __init__(self, index: Index, documents: Documents) -> None:
        self.index = index
        self.symbols = index.symbols
        self._documents = documents
        self._by_span: dict[Span, list[Reference]] = defaultdict(list)
        for each in index.references:
            if each.symbol is None or self.symbols[each.symbol].kind is SymbolKind.COLUMN:
                self._by_span[each.at].append(each)

    def places(self, *keys: str) -> Iterator[tuple[Span, list[Reference]]]:
        """Each place that names a column by one of the keys, with its references."""
        for span, references in self._by_span.items():
            if named := [each for each in references if each.name.lower() in keys]:
                yield span, named

    def columns(self, key: str) -> list[Symbol]:
        return [s for s in self.symbols if s.kind is SymbolKind.COLUMN and s.name.lower() == key]

    def at(self, symbol: Symbol) -> list[Reference]:
        """The references that are written by the very word that names a symbol."""
        found = self._by_span.get(symbol.defined_at, ()) if symbol.defined_at else ()
        return [each for each in found if each.name.lower() == symbol.name.lower()]

    def meant(self, references: Sequence[Reference]) -> list[int]:
        """The symbols that one place may mean."""
        found = [s for each in references for s in self._meant(each)]
        if any(each.yields_to_column for each in references):
            aliases = [s for s in found if self.symbols[s].source is None]
            if aliases and self._follows_grouping(references[0]):
                return aliases
        return list(dict.fromkeys(found))

    def _meant(self, reference: Reference) -> Sequence[int]:
        if reference.symbol is None:
            return ()
        symbol, scope = self.symbols[reference.symbol], reference.scope
        if scope is None or not self._is_own_item(symbol, reference):
            return [symbol.id]
        # `select amt from t order by amt` may as well mean the table's column.
        if symbol.is_plain and self.at(symbol) and len(scope.relations) == 1:
            return symbol.copy_of
        if reference.yields_to_column:
            namesakes = [s for s in self._read_by[symbol.id] if self._is_source(s, symbol.name)]
            return namesakes or [symbol.id]
        return [symbol.id]

    def _is_own_item(self, symbol: Symbol, reference: Reference) -> bool:
        """Whether a name means an item of the select list of its own query."""
        key, scope = symbol.name.lower(), reference.scope
        if symbol.source is not None or scope is None:
            return False
        items = (each.aliases.get(key) for each in scope.outwards())
        is_item = (each.scope is scope and each.at != reference.at for each in self.at(symbol))
        is_column = any(relation.find(key) for relation in scope.relations)
        return any(is_item) or (reference.yields_to_column and any(items) and not is_column)

    def _is_source(self, symbol: int, name: str) -> bool:
        found = self.symbols[symbol]
        return found.source is not None and found.name.lower() == name.lower()

    @cached_property
    def _read_by(self) -> dict[int | None, list[int]]:
        found = defaultdict(list)
        for edge in self.index.edges:
            found[edge.target].append(edge.source)
        return found

    def _follows_grouping(self, reference: Reference) -> bool:
        """Whether a name is in GROUP BY or later, where only an alias of that name can be meant."""
        if not reference.editable:
            return False
        at = stretch_of(self._documents, reference.at)
        text, depth = self._documents[at.path].text, 0
        for word in map(str, reversed(_CLAUSE.findall(text, max(at.start - _NEARBY, 0), at.start))):
            depth += (word == ")") - (word == "(")
            if word not in "()" and depth <= 0:
                return depth == 0 and word.lower().startswith(("group", "having", "order"))
        return False

    def is_later_arm(self, symbol: Symbol) -> bool:
        """Whether a column is only put below another by a union, so that its name is never used."""
        targets = [self.symbols[e.target] for e in self.index.flows_to(symbol.id) if e.target]
        is_used = (symbol.id in (*each.named_after, *each.copy_of) for each in targets)
        is_stacked = any(e.kind is EdgeKind.COPY for e in self.index.flows_to(symbol.id))
        is_given = any(symbol.id in each for r in self.index.results for each in r.columns.values())
        return is_stacked and not (any(is_used) or is_given or self.index.references_to(symbol.id))

    def values(self, key_of: Callable[[int, str], str]) -> Callable[[int], frozenset[Hashable]]:
        """Gives a function that says which value a symbol holds, whatever it is called on the way.

        `key_of` gives the key under which a column of a source is to be compared.
        """
        made = (s.id for s in self.symbols if s.kind is SymbolKind.COLUMN and s.source is None)
        numbers = {s: n for n, s in enumerate(s for s in made if not self.symbols[s].is_plain)}

        def value(start: int) -> frozenset[Hashable]:
            found: set[Hashable] = set()
            pending, seen = [start], {start}
            for symbol in map(self.symbols.__getitem__, pending):
                if symbol.source is not None:
                    found.add((symbol.source, key_of(symbol.source, symbol.name.lower())))
                elif symbol.id in numbers:
                    found.add(numbers[symbol.id])
                else:
                    pending += set(self._read_by[symbol.id]) - seen
                    seen.update(pending)
            return frozenset(found)

        return value


def qualifier_for(reference: Reference, key: str) -> str:
    """The name of the table that a bare name is a column of; empty if that is not certain."""
    for scope in reference.scope.outwards() if reference.scope else ():
        named = scope.by_alias.items()
        having = [alias for alias, relation in named if relation.find(key)]
        may_have = [alias for alias, each in named if each.presence(key) is Presence.UNKNOWN]
        if found := having or may_have:
            if not having and len(scope.relations) > 1 and len(found) > 1:
                return ""
            return spelled_alias(scope, found[0])
    return ""


def spelled_alias(scope: Scope, alias: str) -> str:
    """How to write a table's name as a qualifier; empty if its name in the warehouse may differ."""
    declared = scope.declarations.get(alias)
    if declared and declared.kind is not SymbolKind.TABLE:
        return declared.name if declared.name.isidentifier() else ""
    is_so_called = all(star.schema.sql_name in ("", alias) for star in scope.by_alias[alias].stars)
    return alias if is_so_called and alias.isidentifier() else ""


def has_open_neighbour(reference: Reference, key: str) -> bool:
    """Whether a bare name is in a join with another table, of which not all columns are known."""
    relations = reference.scope.relations if reference.scope else ()
    others = [each for each in relations if not each.find(key)]
    is_open = (
        any(isinstance(p, Star) and p.schema.others is Presence.UNKNOWN for p in each.parts)
        or each.unknown is not None
        for each in others
    )
    return len(others) < len(relations) and any(is_open)

"""Chooses which of a job's columns take the new name.

    with paid as (select amt from orders) select * from paid union all by name select amt from fees

Some columns must share a name, such as the two arms here. They form a *group*, which is renamed as
a whole or not at all. A group that has a column of a source goes the way of that source.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from lakelint.graph.walk import follow
from lakelint.renaming.draft import RenameDraft
from lakelint.renaming.meanings import Meanings
from lakelint.sql.index import Reference, Symbol


class Choice:
    """The symbols under the old name, and which of them are `renamed`."""

    def __init__(self, meanings: Meanings, key: str, draft: RenameDraft) -> None:
        self._meanings = meanings
        self._key = key
        self._draft = draft
        self.named = {symbol.id: symbol for symbol in meanings.columns(key)}
        self._ties: dict[int, set[int]] = defaultdict(set)
        self.renamed: set[int] = set()
        self.clashes: list[set[int]] = []  # The groups that would have to have both names.
        self.refused: set[int] = (
            set()
        )  # The wanted symbols that a source or a macro keeps to the old name.
        for symbol in self.named.values():
            self.tie([symbol.id, *self._sharing_a_name(symbol)])

    def is_item(self, symbol: Symbol) -> bool:
        """Whether a symbol is a select item with no alias, so that it can be given one."""
        words = self._meanings.at(symbol)
        return (
            bool(words)
            and all(
                each.editable
                and each.scope
                and (each.symbol is None or each.symbol in (*symbol.named_after, *symbol.copy_of))
                for each in words
            )
            and (bool(symbol.named_after) or not symbol.copy_of or self._is_cast(symbol))
        )

    def _is_cast(self, symbol: Symbol) -> bool:
        """Whether a symbol is like `amt::int`, which some engines name after the column."""
        assert symbol.defined_at
        at = self._draft.stretch(symbol.defined_at)
        after = self._draft.text(at.path)[at.end : at.end + 20].lstrip('"` ').lower()
        return after.startswith(("::", "as "))

    def is_written(self, symbol: Symbol) -> bool:
        """Whether the file has the symbol's name where it is defined."""
        at = symbol.defined_at
        return at is not None and self._draft.written(self._draft.stretch(at)) == symbol.name

    def _sharing_a_name(self, symbol: Symbol) -> list[int]:
        read = self._meanings.meant(self._meanings.at(symbol))
        if self.is_item(symbol):
            own = [each.symbol for each in self._meanings.at(symbol)]
            return [other for other in symbol.named_after if other not in (*read, *own)]
        passed = symbol.copy_of if not self.is_written(symbol) and symbol.is_plain else ()
        return [*symbol.named_after, *read, *passed]

    def tie(self, symbols: Iterable[int]) -> None:
        first, *others = [each for each in symbols if each in self.named] or [0]
        for other in others:
            self._ties[first].add(other)
            self._ties[other].add(first)

    def copies(self, of_sources: Mapping[int, Collection[str]]) -> set[int]:
        """The symbols of any name that hold the values of some columns of the sources."""
        symbols, copied_by = self._meanings.symbols, defaultdict(list)
        for symbol in symbols:
            for other in symbol.copy_of if len(symbol.copy_of) == 1 else ():
                copied_by[other].append(symbol.id)
        starts = [
            symbol.id
            for symbol in symbols
            if symbol.source is not None
            and symbol.name.lower() in of_sources.get(symbol.source, ())
        ]
        return set(follow(starts, lambda symbol: copied_by[symbol]))

    def choose(
        self,
        sources: Collection[int],
        wanted: Collection[int],
        preferred: Collection[int],
        *,
        has_last_star: bool,
    ) -> None:
        """Renames what the `sources` force, what is `wanted`, and what is `preferred` if it can.

        With `has_last_star`, a wanted column that a macro names is left for that star to rename.
        """
        self.renamed, self.clashes, self.refused = set(), [], set()
        fixed = self._named_by_macros()
        seen: set[int] = set()
        for start in self.named:
            if start in seen:
                continue
            group = set(follow([start], lambda symbol: self._ties[symbol]))
            seen |= group
            given = (self.named[each].source for each in group)
            forced = {source in sources for source in given if source is not None}
            is_wanted = not group.isdisjoint(wanted)
            if len(forced) > 1:
                self.clashes.append(group)
            elif forced == {False} or (has_last_star and not forced and group & fixed):
                self.refused |= group.intersection(wanted)
            elif forced or is_wanted or (group.intersection(preferred) and not group & fixed):
                self.renamed |= group
        for symbol in self.named.values():
            is_free = self.is_item(symbol) and not self._ties[symbol.id]
            if is_free and self._meanings.is_later_arm(symbol):
                self.renamed.discard(symbol.id)
                if self.is_renamed(self._meanings.at(symbol)):
                    self.renamed.add(symbol.id)

    def is_renamed(self, references: Sequence[Reference]) -> bool:
        meant = self._meanings.meant(references)
        return bool(meant) and self.renamed.issuperset(meant)

    def _named_by_macros(self) -> set[int]:
        places = (each for _, each in self._meanings.places(self._key))
        read = (self._meanings.meant(each) for each in places if not each[0].editable)
        unwritten = (s.id for s in self.named.values() if not self.is_written(s))
        return {*unwritten, *(symbol for each in read for symbol in each)}

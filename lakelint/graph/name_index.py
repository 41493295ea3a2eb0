"""Finds the few names that may match another, so that not every pair has to be compared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from lakelint.model.names import ANY, TableName

Item = TypeVar("Item")


class NameIndex(Generic[Item]):
    def __init__(self, entries: Iterable[tuple[Item, Iterable[TableName]]]) -> None:
        self._items: list[Item] = []
        self._patterns: list[int] = []
        # By space and last part, then by first part.
        self._groups: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(dict)
        for number, (item, names) in enumerate(entries):
            self._items.append(item)
            for name in names:
                if name.pattern:
                    self._patterns.append(number)
                elif name.parts:
                    self._groups[name.space, name.last].setdefault(_first(name), []).append(number)

    def like(self, names: Iterable[TableName]) -> Sequence[Item]:
        """At least the items with a name that matches one of these, in their first order."""
        found = set(self._patterns)
        for name in names:
            if name.pattern:
                return self._items
            if group := self._groups.get((name.space, name.parts[-1])):
                first = _first(name)
                for key in group if first == ANY else (first, ANY):
                    found.update(group.get(key, ()))
        return [self._items[number] for number in sorted(found)]


def _first(name: TableName) -> str:
    """A name in SQL may leave out its first parts, so they rule nothing out."""
    return ANY if name.space == "table" else name.parts[0]

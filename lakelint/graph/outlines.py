"""The outlines of a tree's units, and the indexes that find units by what their outlines say."""

from bisect import bisect_left, insort
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from lakelint.cache.revision import Revision
from lakelint.graph.units import Outline, Unit, list_units, outdated_units, outlines_of, sources_of

Progress = Callable[[int, int], None]
Words = Callable[[Outline], Collection[str]]

_MOST_SEARCHES = 50  # For a word in every outline. Indexing all words costs as much as these.


def words_written(outline: Outline) -> Collection[str]:
    return outline.writes


def words_read(outline: Outline) -> Collection[str]:
    return outline.reads.split("\0")


def own_digest(outline: Outline) -> Collection[str]:
    return (outline.digest,)


def other_files(outline: Outline) -> Collection[str]:
    return outline.other_files


def marks(outline: Outline) -> Collection[str]:
    return ("faults",) * outline.has_faults + ("personal",) * outline.has_personal


class Outlines(dict[Unit, Outline]):
    """By unit, in the readers' order. A file that is not of its unit's format is left out."""

    def __init__(self, revision: Revision, progress: Progress) -> None:
        self._revision, self._external = revision, revision.external
        self._listed = list_units(revision)
        self.sources = sources_of(revision)
        self._indexes: dict[Words, dict[str, list[Unit]]] = {}
        self._searched: dict[str, list[Unit]] = {}
        self._searches = 0
        found = outlines_of(self.sources, progress)
        super().__init__({unit: outline for unit, outline in found if outline})
        outdated_units(revision).clear()

    def index(self, words: Words) -> dict[str, list[Unit]]:
        """The units by each of their words, in order."""
        if words not in self._indexes:
            index: dict[str, list[Unit]] = {}
            for unit, outline in self.items():
                for word in words(outline):
                    index.setdefault(word, []).append(unit)
            self._indexes[words] = index
        return self._indexes[words]

    def reading(self, word: str) -> Sequence[Unit]:
        """The units that have a word among their `words_read`, in order."""
        if word not in self._searched:
            if words_read in self._indexes or self._searches == _MOST_SEARCHES:
                return self.index(words_read).get(word, ())
            self._searches += 1
            first = word[:1]  # One character is far quicker to look for, and may be rare.
            likely = [u for u, each in self.items() if first in each.reads and word in each.reads]
            self._searched[word] = [u for u in likely if f"\0{word}\0" in f"\0{self[u].reads}\0"]
        return self._searched[word]

    def in_order(self, units: Iterable[Unit]) -> list[Unit]:
        return sorted(units, key=self._positions.__getitem__)

    def catch_up(self, progress: Progress) -> dict[Unit, Outline] | None:
        """Follows an update of the revision, and gives the outlines that it replaced.

        None if units have come or gone. These outlines are then of no further use.
        """
        revision, listed = self._revision, list_units(self._revision)
        is_listed_alike = listed is self._listed or listed == self._listed
        if not is_listed_alike or revision.external is not self._external:
            return None
        self._listed, outdated = listed, outdated_units(revision)
        sources = dict.fromkeys(sorted(self.sources.keys() & outdated), revision)
        found = dict(outlines_of(sources, progress))
        if any(bool(new) != (unit in self) for unit, new in found.items()):
            return None
        outdated.clear()
        return {u: self._replace(u, new) for u, new in found.items() if new and new != self[u]}

    def _replace(self, unit: Unit, new: Outline) -> Outline:
        old, self[unit], position = self[unit], new, self._positions.__getitem__
        self._searched = {}
        for words, index in self._indexes.items():
            before, after = set(words(old)), set(words(new))
            for word in before - after:
                units = index[word]
                del units[bisect_left(units, position(unit), key=position)]
                if not units:
                    del index[word]
            for word in after - before:
                insort(index.setdefault(word, []), unit, key=position)
        return old

    @cached_property
    def _positions(self) -> dict[Unit, int]:
        return {unit: position for position, unit in enumerate(self)}

"""Searches the code and configuration that no reader claims, such as scripts and BI exports.

A file that names a table and a column may use them. That proves nothing, but it rules out saying
that nothing does.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lakelint.checks.breaking.consumers import hop_of
from lakelint.checks.context import Context
from lakelint.documents import Place, Span
from lakelint.documents.places import whole_word
from lakelint.findings.change import Consumer, Hop
from lakelint.graph.walk import Visit
from lakelint.model.names import ANY, IN_DATABASE, TableName
from lakelint.model.tables import IntermediateTable, Table
from lakelint.sql.relations import UNNAMED
from lakelint.tree import Unreadable
from lakelint.tree.base import MissingObject
from lakelint.tree.external import on_disk

NODE = "text"
NAMES_TABLE = "it names the table, in a format that lakelint does not analyse"
NAMES_COLUMN = "it names the table and the column, in a format that lakelint does not analyse"
SELECTS_ALL = "it selects all of the table's columns, in a format that lakelint does not analyse"

# Splitting bytes is many times faster than a regular expression.
_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))
_ESCAPED_BLANK = re.compile(r"\\[nrt]")


class _File(NamedTuple):
    path: str
    text: str
    words: set[bytes]


class ForeignFiles:
    """Finds the unclaimed files that name a table or column. It reads them once, on demand."""

    def __init__(self, context: Context, removed: Iterable[Table] = ()) -> None:
        """Searches for the head's tables, and for the `removed` ones that only the base has."""
        self._context = context
        self._removed = set(removed)
        self._is_claimed: dict[str, bool] = {}
        self.has_unreadable = False  # A file that was to be searched could not be read.

    def consumers(
        self, visits: Iterable[Visit], listed: Iterable[Consumer], hops: dict[Visit, Hop]
    ) -> tuple[Consumer, ...]:
        """The files that name a visited table or column, less those that are `listed` already."""
        seen = {consumer.span.path for consumer in listed}
        found = []
        for visit in filter(_can_be_named, visits):
            for file, word, reason in self._naming(visit):
                if (name := on_disk(file.path)) not in seen:
                    seen.add(name)
                    via = Hop(name, hop_of(visit, hops))
                    found.append(Consumer(name, self._span(file, word), NODE, word, via, reason))
        return tuple(found)

    def texts(self) -> Iterator[tuple[str, str]]:
        """The path and the searched text of every such file."""
        return ((path, text) for path, text in self._texts() if self._is_foreign(path))

    def _naming(self, visit: Visit) -> Iterator[tuple[_File, str, str]]:
        """Each file that may use a visit's column, with the word to point at and the reason."""
        for spelling in self._spellings(visit):
            for file in self._by_word.get(_key(spelling[-1]), ()):
                if not _has_all(file, spelling):
                    continue
                if _has_all(file, visit.path):
                    found = (
                        (visit.path or spelling)[-1],
                        NAMES_COLUMN if visit.path else NAMES_TABLE,
                    )
                elif _selects_all(file, spelling[-1]):
                    found = spelling[-1], SELECTS_ALL
                else:
                    continue
                if self._is_foreign(file.path):
                    yield file, *found

    def _spellings(self, visit: Visit) -> list[tuple[str, ...]]:
        """The ways to name a table. A file names it if it has every part of one spelling."""
        names = _written_names(visit.table)
        catalog = self._context.graph.catalog
        # Where a table has only moved, its bare name is still right.
        kept = {
            name.last
            for name in (names if visit.table in self._removed else ())
            if any(map(is_in_warehouse, catalog.namesakes(name)))
        }
        qualified = [n.parts[-2:] for n in names if n.last in kept and n.space in ("table", "path")]
        spellings: list[tuple[str, ...]]
        spellings = [(name.last,) for name in names if name.last not in kept]
        spellings += [parts for parts in qualified if len(parts) == 2 and ANY not in parts]
        return list(dict.fromkeys(spellings))

    def _is_foreign(self, path: str) -> bool:
        if path not in self._is_claimed:
            from lakelint.checks.unclaimed import is_claimed

            self._is_claimed[path] = is_claimed(self._context, path)
        return not self._is_claimed[path]

    def _span(self, file: _File, word: str) -> Span:
        document = self._context.documents[file.path]
        match = _whole(word).search(document.text)
        if not match:
            return document.locate(Place(file.path))
        return document.locate(Place(file.path, word=match[0], offset=match.start()))

    @cached_property
    def _by_word(self) -> dict[bytes, list[_File]]:
        """The files that have each table's name. A file that names no table is not kept."""
        names = [name.last for table in self._removed for name in table.names]
        wanted = set(map(_key, [*names, *self._context.graph.catalog.last_parts()]))
        index = defaultdict(list)
        for file in self._files():
            for word in wanted & file.words:
                index[word].append(file)
        return index

    def _files(self) -> Iterator[_File]:
        for path, text in self._texts():
            yield _File(path, text, set(_words(_ESCAPED_BLANK.sub(" ", text))))

    def _texts(self) -> Iterator[tuple[str, str]]:
        from lakelint.checks.breaking.searched_text import searched_paths, searched_text

        documents = self._context.documents
        claimed = self._context.graph.catalog.units_by_path
        for tree in (documents.tree, *documents.external.values()):
            for path in searched_paths(tree):
                try:
                    text = "" if path in claimed else searched_text(tree, path)
                except (Unreadable, MissingObject):
                    self.has_unreadable = True
                    continue
                if text:
                    yield path, text


def _can_be_named(visit: Visit) -> bool:
    table = visit.table
    if isinstance(table, IntermediateTable) or not table.is_stored:
        return False
    if visit.path:
        return not visit.path[0].startswith(UNNAMED)
    return visit.previous is None


def is_in_warehouse(table: Table) -> bool:
    """False for a table that is merely declared as a source."""
    return bool(table.outlives_job or table.authority.describes_database or not table.internal)


def _written_names(table: Table) -> list[TableName]:
    """A table's names in a warehouse or on disk, if it has any; else its format's own."""
    names = [name for name in table.names if not name.pattern and name.space != IN_DATABASE]
    return [name for name in names if name.space in ("table", "path")] or names


def _words(text: str) -> list[bytes]:
    return text.lower().encode(errors="replace").translate(_SEPARATORS).split()


def _key(name: str) -> bytes:
    """The word that a name is indexed by: its longest, as `orders` for `orders.csv`."""
    return max(_words(name), key=len, default=b"")


def _has_all(file: _File, names: Iterable[str]) -> bool:
    return all(
        _key(name) in file.words and (name.isidentifier() or _whole(name).search(file.text))
        for name in names
    )


def _selects_all(file: _File, table: str) -> bool:
    from lakelint.checks.breaking.loose_stars import under_stars

    return _key(table) in _words(under_stars(_ESCAPED_BLANK.sub(" ", file.text)))


def _whole(word: str) -> re.Pattern[str]:
    return re.compile(whole_word(word).pattern, re.IGNORECASE)

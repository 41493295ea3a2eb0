"""Finds the table that a contract reads, without parsing the rest of the repository."""

import posixpath
import re
from collections import defaultdict

from lakelint.documents import Document
from lakelint.formats.olc.reader import OlcReader
from lakelint.graph.catalog import Catalog, fit
from lakelint.model.jobs import Table
from lakelint.model.names import TableName

# The end of a table's name or path, as far as a placeholder leaves it to be seen in the text.
_NAMING_KEY = re.compile(
    r"""(?:table_name|target_path|location)["']?:\s*["']?((?:\{\w+\}|[^\s"',}])*)"""
)
_PLACEHOLDER = re.compile(r"\$?\{\w+\}|^[*&|>].*")
_LAST_PART = re.compile(r"[./:]")


class NearestCatalog(Catalog):
    """Takes the nearest contract whose table fits, so that a copy of a mesh reads only itself."""

    def __init__(self, reader: OlcReader) -> None:
        super().__init__([reader])
        self._finder = reader.finder
        self._indexes: dict[str, _NameIndex] = {}
        self._known_globs: dict[str, set[str]] = {}

    def find(self, name: TableName, asked_from: str) -> list[Table]:
        if name.space not in ("table", "path") or name.pattern:
            return []
        folder = asked_from
        while folder:
            folder = posixpath.dirname(folder)
            tables = self.defined_in(self.index(folder).may_write(name.last.lower()))
            scores = {table: fit(name, table) for table in tables}
            if best := max(scores.values(), default=0):
                return [table for table, score in scores.items() if score == best]
        return []

    def index(self, folder: str) -> "_NameIndex":
        if folder not in self._indexes:
            paths = self._finder.reach([folder])
            self._indexes[folder] = _NameIndex({path: self._globs(path) for path in paths})
        return self._indexes[folder]

    def _globs(self, path: str) -> set[str]:
        if path not in self._known_globs:
            documents = self._finder.documents
            text = (documents.get(path) or Document(documents.tree, path)).text
            written = _NAMING_KEY.findall(text) if "model" in text or "source" in text else []
            self._known_globs[path] = {
                _LAST_PART.split(_PLACEHOLDER.sub("*", name.lower()).rstrip("/"))[-1].strip("`")
                for name in written
            }
        return self._known_globs[path]


class _NameIndex:
    """Files by the text that their table's name is known to end with."""

    def __init__(self, globs: dict[str, set[str]]) -> None:
        self._by_ending: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, patterns in globs.items():
            for glob in patterns:
                self._by_ending[glob.rpartition("*")[2]].append((glob, path))

    def may_write(self, name: str) -> list[str]:
        endings = (name[start:] for start in range(len(name) + 1))
        found = (pair for ending in endings for pair in self._by_ending.get(ending, ()))
        return [path for glob, path in found if name.startswith(glob.partition("*")[0])]

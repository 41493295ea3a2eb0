"""The entries of a project's properties files. A file is parsed only if it has the name sought."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt import shapes
from lakelint.formats.dbt.project import Project
from lakelint.formats.dbt.words import Words

_MOST_TRIED_IN_TURN = 20


class Entry(NamedTuple):
    """A model, seed, snapshot, source table, exposure, unit test or semantic model."""

    section: str
    node: Node
    part_of: Node = NOTHING  # The source of a table; the model of a version.

    @property
    def version(self) -> str:
        return self.node["v"].text if self.section == "models" and self.part_of else ""

    @property
    def name(self) -> str:
        return (self.part_of if self.version else self.node)["name"].text

    @property
    def is_latest(self) -> bool:
        versions = [each["v"].text for each in self.part_of["versions"].items()]
        latest = self.part_of["latest_version"].text or max(versions, key=_version_order)
        return self.version == latest

    @property
    def stems(self) -> list[str]:
        """The names that its own file may have, best first."""
        if not self.version:
            return [self.name]
        if given := self.node["defined_in"].text:
            return [given]
        return [f"{self.name}_v{self.version}", *([self.name] if self.is_latest else [])]

    def setting(self, *keys: str) -> Node:
        """A version inherits what it does not set."""
        for node in (self.node, self.part_of) if self.version else (self.node,):
            for key in keys:
                node = node[key]
            if node.value is not None:
                break
        return node

    def columns(self) -> list[Node]:
        listed = self.node["columns"].items()
        if not self.version:
            return listed
        choice = next((c for c in listed if c["include"] or c["exclude"]), NOTHING)
        included = choice["include"].texts()
        everything = not choice or included in ([], ["all"], ["*"])
        inherited = [
            column
            for column in self.part_of["columns"].items()
            if (everything or column["name"].text in included)
            and column["name"].text not in choice["exclude"].texts()
        ]
        return list({c["name"].text: c for c in (*inherited, *listed) if c["name"]}.values())


NO_ENTRY = Entry("", NOTHING)


class _File:
    def __init__(self, data: Node) -> None:
        self.entries = list(entries_of(data))
        self.by_name: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            qualified = [f"{entry.part_of['name'].text}.{entry.name}"]
            for name in qualified if entry.section == "sources" else {entry.name, *entry.stems}:
                self.by_name[name].append(entry)

    @cached_property
    def words(self) -> Words[int]:
        # A version's tests and columns are partly its model's.
        shown = [(e.part_of if e.version else e.node).value for e in self.entries]
        return Words({number: str(value).replace("\\n", " ") for number, value in enumerate(shown)})


class Properties:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._files: dict[str, _File] = {}
        self._met: dict[str, list[Entry]] = defaultdict(list)

    def in_file(self, path: str) -> list[Entry]:
        return self._file(path).entries

    def named(self, name: str, beside: str = "", written: str = "") -> Iterator[Entry]:
        """The entries with this name or file; a source's table is `source.table`, of which only a
        part is `written`. The likeliest files come first, so stopping early spares the rest."""
        yield from list(self._met[name])
        names = dict.fromkeys([written] if written else [name, re.sub(r"_v[^_]+$", "", name)])
        for path in self._candidates(names, beside):
            if path in self._files or any(_declares(self._project.text(path), n) for n in names):
                yield from self._file(path).by_name.get(name, ())

    def mentioning(self, name: str, fits: Callable[[str], object] = bool) -> Iterator[Entry]:
        """The entries that hold a name, in the files whose lower-cased text `fits`."""
        for path in self._words.holding(name):
            if path in self._files or fits(self._words.texts[path]):
                file = self._file(path)
                yield from (file.entries[number] for number in file.words.holding(name))

    def in_files_with(self, word: str) -> Iterator[Entry]:
        for path in self._words.holding(word):
            yield from self.in_file(path)

    def _candidates(self, names: Collection[str], beside: str) -> Iterator[str]:
        project = self._project
        for name in names:
            yield from (p for p in project.files_named(name) if project.kind_of(p) == "properties")
        if len(near := project.files_beside(beside)) <= _MOST_TRIED_IN_TURN:
            yield from near
        for name in names:
            yield from self._words.holding(name)

    def _file(self, path: str) -> _File:
        if path not in self._files:
            file = self._files[path] = _File(self._project.read_yaml(path, shapes.PROPERTIES))
            for name, entries in file.by_name.items():
                self._met[name] += entries
        return self._files[path]

    @cached_property
    def _words(self) -> Words[str]:
        return Words({path: self._project.text(path) for path in self._project.files("properties")})


def _declares(text: str, name: str) -> bool:
    """Whether the name is a whole value somewhere, as opposed to part of a sentence or a call."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        before = text[max(start - 80, 0) : start].rstrip("\"'").rstrip()
        if before.endswith(":") and not text[end : end + 1].replace("_", "a").isalnum():
            return True
        start = text.find(name, end + 1)
    return False


def entries_of(data: Node) -> Iterator[Entry]:
    for section in shapes.PROPERTIES:
        for node in data[section].items():
            parts = node["tables" if section == "sources" else "versions"].items()
            if section == "sources" or (section == "models" and parts):
                yield from (Entry(section, part, node) for part in parts)
            else:
                yield Entry(section, node)


def _version_order(version: str) -> tuple[float, str]:
    return (float(version) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", version) else 0, version)

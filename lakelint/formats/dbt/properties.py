"""The entries of a project's properties files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.cache.revision import Revision, paths_by_name, per_run, stored
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt import shapes
from lakelint.formats.dbt.project import files_of, project_folders
from lakelint.formats.dbt.roots import root_in
from lakelint.tree.base import is_within

BUILT_KINDS = ("models", "seeds", "snapshots")
_IS_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?").fullmatch
# The section that describes each kind of file that builds nothing.
_UNBUILT_SECTIONS = {"tests": "data_tests", "analyses": "analyses"}


class Entry(NamedTuple):
    """A model, seed, snapshot, source table, exposure, unit test or semantic model."""

    section: str
    node: Node
    part_of: Node = NOTHING  # The source of a table; the model of a version.

    @property
    def version(self) -> str:
        return self.node["v"].text if self.part_of.value and self.section == "models" else ""

    @property
    def name(self) -> str:
        return (self.part_of if self.version else self.node)["name"].text

    @property
    def is_latest(self) -> bool:
        versions = [each["v"].text for each in self.part_of["versions"].items()]
        latest = self.part_of["latest_version"].text or _highest(versions)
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

    def tests(self) -> list[Node]:
        """Those on the table itself. A version that lists any, or none, inherits none."""
        holders = (self.node, self.part_of) if self.version else (self.node,)
        listed = (holder[key] for holder in holders for key in ("data_tests", "tests"))
        return next((each for each in listed if each.value is not None), NOTHING).items()

    def columns(self) -> list[Node]:
        listed = self.node["columns"].items()
        if not self.version:
            return listed
        choice = next((c for c in listed if {"include", "exclude"} & c.mapping.keys()), NOTHING)
        included = choice["include"].texts()
        everything = choice["include"].value is None or included in (["all"], ["*"])
        inherited = [
            column
            for column in self.part_of["columns"].items()
            if (everything or column["name"].text in included)
            and column["name"].text not in choice["exclude"].texts()
        ]
        return list({c["name"].text: c for c in (*inherited, *listed) if c["name"]}.values())


NO_ENTRY = Entry("", NOTHING)


@per_run
def entries_in(revision: Revision, path: str) -> list[Entry]:
    data = Node.of(revision.document(path).stripped)
    entries = list(entries_of(data))
    if any("{" in entry.name for entry in entries if entry.section in BUILT_KINDS):
        return list(entries_of(_with_names_rendered(revision, data)))
    return entries


def _with_names_rendered(revision: Revision, data: Node) -> Node:
    """dbt renders an entry's name before it looks for the file. One that is not known stays."""
    folder = max((f for f in project_folders(revision) if is_within(data.path, f)), default=None)
    if folder is None:
        return data
    root = root_in(revision, folder)

    def rendered(entry: Node) -> object:
        name = root.rendered(entry["name"].text, root.project)
        return entry.mapping | {"name": name} if name else entry.value

    sections = {key: list(map(rendered, data[key].items())) for key in BUILT_KINDS if data[key]}
    return Node(data.mapping | sections, data.path)


def describing(revision: Revision, folder: str, stem: str, kind: str = "models") -> list[Entry]:
    """The entries that may be of the resource in a file of this name and kind."""
    # dbt runs the tests of a seed or a snapshot that is listed under `models`, too.
    sections = BUILT_KINDS if kind in BUILT_KINDS else (_UNBUILT_SECTIONS.get(kind),)
    paths = _files_describing(revision, folder, stem)
    entries = (entry for path in paths for entry in _by_stem(revision, path)[stem])
    return [entry for entry in entries if entry.section in sections]


@per_run
def _by_stem(revision: Revision, path: str) -> dict[str, list[Entry]]:
    found = defaultdict(list)
    for entry in entries_in(revision, path):
        for stem in entry.stems if entry.section in BUILT_KINDS else ():
            found[stem].append(entry)
    for section in _UNBUILT_SECTIONS.values():
        for node in Node.of(revision.document(path).stripped)[section].items():
            found[node["name"].text].append(Entry(section, node))
    return dict(found)


@stored
def _stems_in(revision: Revision, path: str) -> list[str]:
    return sorted(_by_stem(revision, path))


@stored
def properties_files(revision: Revision, folder: str) -> list[str]:
    return files_of(revision, folder).get("properties", [])


@per_run
def _files_by_stem(revision: Revision, folder: str) -> dict[str, list[str]]:
    return paths_by_name(revision, properties_files(revision, folder), _stems_in)


@stored
def _files_describing(revision: Revision, folder: str, stem: str) -> list[str]:
    return _files_by_stem(revision, folder).get(stem, [])


def entries_of(data: Node) -> Iterator[Entry]:
    for section in shapes.SECTIONS:
        for node in data[section].items():
            parts = node["tables" if section == "sources" else "versions"].items()
            if section == "sources" or (section == "models" and parts):
                yield from (Entry(section, part, node) for part in parts)
            else:
                yield Entry(section, node)


def _highest(versions: list[str]) -> str:
    """dbt compares two versions as numbers if both are, and otherwise as text."""
    highest = versions[0]
    for each in versions:
        are_numbers = _IS_NUMBER(each) and _IS_NUMBER(highest)
        highest = max(highest, each, key=float if are_numbers else str)
    return highest

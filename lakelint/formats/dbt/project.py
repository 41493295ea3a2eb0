"""One dbt project: its settings, and which of its files are what."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from lakelint.documents import YAML_SUFFIXES, Documents, Fault, Place
from lakelint.documents.node import NOTHING, Node
from lakelint.documents.places import Malformed
from lakelint.formats.dbt import shapes
from lakelint.formats.dbt.reader import PROJECT_FILE

# For each kind of file: the settings that list its folders, and the default folder.
_FOLDERS = {
    "models": (("model-paths", "source-paths"), "models"),
    "seeds": (("seed-paths", "data-paths"), "seeds"),
    "snapshots": (("snapshot-paths",), "snapshots"),
    "macros": (("macro-paths",), "macros"),
    "tests": (("test-paths",), "tests"),
    "analyses": (("analysis-paths",), "analyses"),
}
_SUFFIXES = {"models": (".sql", ".py"), "seeds": (".csv",)}
_NOT_SINGULAR_TESTS = ("generic/", "fixtures/")


class Project:
    def __init__(self, folder: str, documents: Documents, faults: dict[str, Fault]) -> None:
        self.folder = folder
        self.documents = documents
        self.faults = faults
        self.path = posixpath.join(folder, PROJECT_FILE)
        self.settings = Node.of(documents[self.path])
        self.name = self.settings["name"].text
        # These are set once all the projects of the tree are known.
        self.key = self.name  # Unique in the tree.
        self.packages: list[Project] = []  # The local ones that it installs, at any depth.
        self.installers: list[Project] = []
        self._checked: dict[str, Node] = {}

    @cached_property
    def family(self) -> list["Project"]:
        """The projects that run together with this one, nearest first."""
        siblings = (package for root in self.installers for package in root.packages)
        return list(dict.fromkeys([self, *self.packages, *self.installers, *siblings]))

    def check_settings(self) -> None:
        """Report what is wrong with its settings, now that they matter."""
        self.read_yaml(self.path, shapes.PROJECT)
        for path in self.package_files:
            self.read_yaml(path, shapes.PACKAGES)

    def read_yaml(self, path: str, shape: dict[str, Any]) -> Node:
        """A file's data, with any fault in it reported."""
        if path not in self._checked:
            document = self.documents[path]
            node = self._checked[path] = Node.of(document)
            given = node if node.value is not None else Node({}, path)
            if fault := document.fault or next(shapes.misshapen(given, shape), None):
                self.faults[path] = fault
        return self._checked[path]

    def report_template(self, at: Place, error: Malformed) -> None:
        self.faults.setdefault(at.path, Fault(at, f"cannot read the template: {error.message}"))

    def text(self, path: str) -> str:
        document = self.documents[path]
        if document.read_fault:
            self.faults[path] = document.read_fault
        elif marker := document.conflict_marker:
            message = "cannot read the file: it holds merge conflict markers"
            self.faults.setdefault(path, Fault(marker, message))
        return document.text

    @cached_property
    def package_files(self) -> list[str]:
        return self._existing("packages.yml", "dependencies.yml")

    @cached_property
    def roots(self) -> list["Project"]:
        """The projects in which dbt is run with it. If only its installers have a profile, a
        package is not run on its own; those inside it only test it."""
        inside = posixpath.join(self.folder, "")
        outside = (each for each in self.installers if not each.folder.startswith(inside))
        is_only_installed = any(each.target for each in outside) and not self.target
        return self.installers if is_only_installed else [self, *self.installers]

    @cached_property
    def target(self) -> Node:
        """The production target, or else the default one, if the repository has the profile."""
        for path in self._existing("profiles.yml", ".dbt/profiles.yml"):
            profile = Node.of(self.documents[path])[self.settings["profile"].text]
            outputs = profile["outputs"]
            named = outputs.first("prod", "production", profile["target"].text)
            return named or next(iter(outputs.members()), NOTHING)
        return NOTHING

    def variable(self, name: str) -> Node:
        for project in (self, *self.installers):
            declared = project.settings["vars"]
            for scope in (declared[self.name], declared[project.name], declared):
                if isinstance(scope.value, dict) and name in scope.value:
                    return scope[name]
        return NOTHING

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """By kind, each ending in a slash unless it is the root."""
        return {
            kind: [
                posixpath.join(_inside(self.folder, folder), "")
                for folder in self.settings.first(*keys).texts() or [default]
            ]
            for kind, (keys, default) in _FOLDERS.items()
        }

    def has(self, path: str) -> bool:
        """Its folders may be outside its own, and shared with other projects."""
        return path in (self.path, *self.package_files) or self.kind_of(path) is not None

    def kind_of(self, path: str) -> str | None:
        """Which of dbt's kinds a file is, going by its path: a folder's kind, or "properties"."""
        lowered = path.lower()
        for kind, folders in self.folders.items():
            for folder in folders:
                if not path.startswith(folder) or self._is_ignored(path):
                    continue
                if lowered.endswith(YAML_SUFFIXES):
                    return "properties"
                if kind == "tests" and path.startswith(_NOT_SINGULAR_TESTS, len(folder)):
                    return None
                if lowered.endswith(_SUFFIXES.get(kind, ".sql")):
                    return kind
        return None

    def files(self, kind: str) -> list[str]:
        if kind == "macros":  # They are wanted often, and should not cost a listing of the models.
            return sorted(p for p in self._walk("macros") if self.kind_of(p) == "macros")
        return self._files[kind]

    def files_named(self, stem: str) -> list[str]:
        """The models, seeds and properties files of this name."""
        return self._by_stem.get(stem, [])

    def files_beside(self, path: str) -> list[str]:
        """The properties files in the same folder."""
        return self._properties_by_folder.get(posixpath.dirname(path), [])

    def route(self, kind: str, path: str) -> list[str]:
        """The folders between that of its kind and a file, by which settings are nested."""
        start = next((len(f) for f in self.folders[kind] if path.startswith(f)), len(path))
        return path[start:].split("/")[:-1]

    @cached_property
    def _files(self) -> dict[str | None, list[str]]:
        found = defaultdict(list)
        for path in sorted(set(self._walk(*_FOLDERS))):
            found[self.kind_of(path)].append(path)
        return found

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in (*self.files("models"), *self.files("seeds"), *self.files("properties")):
            found[stem_of(path)].append(path)
        return found

    @cached_property
    def _properties_by_folder(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.files("properties"):
            found[path.rpartition("/")[0]].append(path)
        return found

    def _walk(self, *kinds: str) -> Iterator[str]:
        for folder in {folder for kind in kinds for folder in self.folders[kind]}:
            yield from self.documents.tree.walk(folder.rstrip("/"))

    def _is_ignored(self, path: str) -> bool:
        # dbt passes over editors' backups and hidden files.
        return path.rpartition("/")[2].startswith((".", "#", "~")) or self._dbtignore(path)

    @cached_property
    def _dbtignore(self) -> Callable[[str], bool]:
        lines = [line for p in self._existing(".dbtignore") for line in self.text(p).splitlines()]
        patterns = [line.strip().encode() for line in lines if re.match(r"\s*[^#\s]", line)]
        if not patterns:
            return lambda path: False
        from dulwich.ignore import IgnoreFilter

        ignored = IgnoreFilter(patterns).is_ignored
        return lambda path: bool(ignored(path[len(self.folder) :].lstrip("/")))

    def _existing(self, *names: str) -> list[str]:
        paths = [posixpath.join(self.folder, name) for name in names]
        return [path for path in paths if self.documents.tree.kind(path)]


def local_packages(listed: Node, folder: str) -> list[str]:
    """The folders of the packages that a project installs from the same tree."""
    paths = (package["local"].text for package in listed["packages"].items())
    return [_inside(folder, path) for path in paths if path]


def _inside(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]

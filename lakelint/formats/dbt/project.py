"""One dbt project: its settings, and which of its files are what."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from lakelint.cache.revision import Revision, all_files, exists, files_below, per_run, stored
from lakelint.documents import YAML_SUFFIXES, Document, Fault, Place
from lakelint.documents.node import NOTHING, Node
from lakelint.documents.schema import JsonSchema
from lakelint.formats.dbt import shapes

PROJECT_FILE = "dbt_project.yml"

# For each kind of file: the settings that list its folders, and the default folder.
_FOLDERS = {
    "models": (("model-paths", "source-paths"), "models"),
    "seeds": (("seed-paths", "data-paths"), "seeds"),
    "snapshots": (("snapshot-paths",), "snapshots"),
    "macros": (("macro-paths",), "macros"),
    "tests": (("test-paths",), "tests"),
    "analyses": (("analysis-paths",), "analyses"),
    "functions": (("function-paths",), "functions"),
}
_SUFFIXES = {"models": (".sql", ".py"), "seeds": (".csv",)}
_JINJA_SUFFIX = re.compile(r"\.(?:j2|jinja2?)$", re.IGNORECASE)
# These hold installed packages, not projects of the repository's own.
_INSTALLED = {
    "dbt_packages",
    "dbt_modules",
    "dbt_internal_packages",
    "site-packages",
    "node_modules",
}


class Project:
    def __init__(self, revision: Revision, folder: str) -> None:
        self.folder = folder
        self.path = posixpath.join(folder, PROJECT_FILE)
        document = revision.document(self.path).stripped
        self.settings = Node.of(document)
        self.name = self.settings["name"].text
        is_valid = _is_valid_project(revision, self.path)
        self.fault = None if is_valid else shape_fault(document, shapes.PROJECT)
        install_path = self.settings["packages-install-path"].text or "dbt_packages"
        self.install_folder = inside(folder, install_path)
        self.package_files = self._existing(revision, "packages.yml", "dependencies.yml")
        listings = [Node.of(revision.document(path).stripped) for path in self.package_files]
        self.packages = [entry for listing in listings for entry in listing["packages"].items()]
        # Other projects, which it reaches through dbt's own service.
        self.upstream = [p["name"].text for each in listings for p in each["projects"].items()]
        # The plugin dbt-loom does the same from manifests, which do not say the project's name.
        self.upstream += ["" for _ in self._existing(revision, "dbt_loom.config.yml")]
        variables = self._existing(revision, "vars.yml")
        self.own_files = [self.path, *self.package_files, *variables]
        self.own_files += self._existing(
            revision, "profiles.yml", ".dbt/profiles.yml", ".dbtignore"
        )
        self.variables = [Node.of(revision.document(path).stripped)["vars"] for path in variables]
        self.variables.append(self.settings["vars"])
        # By kind, each ending in a slash unless it is the root.
        self.folders = {
            kind: [
                posixpath.join(inside(folder, _rendered(each)), "")
                for each in self.settings.first(*keys).texts() or [default]
            ]
            for kind, (keys, default) in _FOLDERS.items()
        }
        listed = [inside(folder, _rendered(each)) for each in self.settings["docs-paths"].texts()]
        usual = [each for folders in self.folders.values() for each in folders]
        self.docs_folders = tuple([posixpath.join(each, "") for each in listed] or usual)
        self._takes_jinja_suffixes = self.settings["flags"]["allow_jinja_file_extensions"].flag
        self._is_ignored = self._dbtignore(revision)

    def kind_of(self, path: str) -> str | None:
        """Going by its path: the kind of its folder, or "properties", "fixtures" or "docs"."""
        lowered = self._plain(path).lower()
        # dbt passes over editors' backups and hidden files.
        if path.rpartition("/")[2].startswith((".", "#", "~")) or self._is_ignored(path):
            return None
        if lowered.endswith(".md"):
            return "docs" if path.startswith(self.docs_folders) else None
        for kind, folders in self.folders.items():
            for folder in folders:
                if not path.startswith(folder):
                    continue
                if lowered.endswith(YAML_SUFFIXES):
                    return "properties"
                if kind == "tests" and path.startswith("fixtures/", len(folder)):
                    return "fixtures"
                if lowered.endswith(_SUFFIXES.get(kind, ".sql")):
                    is_generic = kind == "tests" and path.startswith("generic/", len(folder))
                    return "macros" if is_generic else kind
        return None

    def stem_of(self, path: str) -> str:
        return self._plain(path).rpartition("/")[2].rpartition(".")[0]

    def route(self, path: str) -> list[str]:
        """The folders between that of its kind and a file, by which settings are nested."""
        starts = (
            len(f) for folders in self.folders.values() for f in folders if path.startswith(f)
        )
        return path[next(starts, len(path)) :].split("/")[:-1]

    def _plain(self, path: str) -> str:
        return _JINJA_SUFFIX.sub("", path) if self._takes_jinja_suffixes else path

    def _dbtignore(self, revision: Revision) -> Callable[[str], bool]:
        texts = [revision.document(path).text for path in self._existing(revision, ".dbtignore")]
        lines = [line for text in texts for line in text.splitlines()]
        patterns = [line.strip().encode() for line in lines if re.match(r"\s*[^#\s]", line)]
        if not patterns:
            return lambda path: False
        from dulwich.ignore import Pattern

        last_first = [Pattern(each) for each in reversed(patterns)]

        def is_ignored(path: str) -> bool:
            """The last line to match the file or a folder decides. So, unlike git, dbt can take
            back a file of an ignored folder."""
            own = posixpath.relpath(path, self.folder or ".").encode()
            paths = [own, *(own[: slash.end()] for slash in re.finditer(b"/", own))]
            return next(
                (each.is_exclude for each in last_first if any(map(each.match, paths))), False
            )

        return is_ignored

    def _existing(self, revision: Revision, *names: str) -> list[str]:
        paths = [posixpath.join(self.folder, name) for name in names]
        return [path for path in paths if exists(revision, path)]


@stored
def _is_valid_project(revision: Revision, path: str) -> bool:
    """The cache spares most runs the validator. It keeps no message, which may quote a secret."""
    return shape_fault(revision.document(path), shapes.PROJECT) is None


@per_run
def project_in(revision: Revision, folder: str) -> Project:
    return Project(revision, folder)


@stored
def project_folders(revision: Revision) -> list[str]:
    parts = (path.split("/") for path in all_files(revision) if path.endswith(PROJECT_FILE))
    found = [
        "/".join(folders)
        for *folders, name in parts
        if name == PROJECT_FILE and _INSTALLED.isdisjoint(folders) and "{{" not in "".join(folders)
    ]
    if len(found) < 2:
        return found
    # A project may install its packages elsewhere, in a folder that git does not ignore.
    installs = {project_in(revision, folder).install_folder for folder in found}
    return [folder for folder in found if not folder or posixpath.dirname(folder) not in installs]


@stored
def files_of(revision: Revision, folder: str) -> dict[str, list[str]]:
    """A project's files by kind. Its folders may be outside its own, and shared with others."""
    project = project_in(revision, folder)
    starts = {start.rstrip("/") for starts in project.folders.values() for start in starts}
    found = defaultdict(list)
    paths = {path for start in sorted(starts) for path in files_below(revision, start)}
    for start in sorted({each.rstrip("/") for each in project.docs_folders} - starts):
        paths.update(p for p in files_below(revision, start) if p.lower().endswith(".md"))
    for path in sorted(paths):
        found[project.kind_of(path) or "other"].append(path)
    return dict(found)


@stored
def file_named(revision: Revision, folder: str, kind: str, stem: str) -> str:
    """Empty if the project has none."""
    return files_by_stem(revision, folder, kind).get(stem, "")


@per_run
def files_by_stem(revision: Revision, folder: str, kind: str) -> dict[str, str]:
    project = project_in(revision, folder)
    return {project.stem_of(path): path for path in files_of(revision, folder).get(kind, ())}


def shape_fault(document: Document, schema: JsonSchema) -> Fault | None:
    document = document.stripped
    if document.fault:
        return document.fault
    violations = schema.violations({} if document.data is None else document.data)
    return next((Fault(Place(document.path, v.keys), v.message) for v in violations), None)


def text_fault(document: Document) -> Fault | None:
    if marker := document.conflict_marker:
        return Fault(marker, "cannot read the file: it holds merge conflict markers")
    return document.read_fault


def inside(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


class NoSurroundings:
    """For a YAML value, which can call no macro."""

    root_name = guessed_adapter = ""
    traced = None

    def __init__(self, adapter: str = "", variable: Callable[[str], Node] | None = None) -> None:
        self.adapter = adapter
        self._variable = variable

    def variable(self, name: str, default: Any) -> Any:
        declared = self._variable(name) if self._variable else NOTHING
        return default if declared is NOTHING else declared.value

    def macro(self, name: str, nearest: str) -> tuple[str, str] | None:
        return None

    def start_of(self, package: str, name: str) -> None:
        return None

    def dispatch_order(self, namespace: str) -> list[str]:
        return []

    def may_define(self, name: str) -> bool:
        return True


def _rendered(text: str) -> str:
    if "{" not in text:
        return text
    from lakelint.formats.dbt.templates.expansion import expand_setting

    return expand_setting(text, NoSurroundings(), "", {"target.name": "prod"}) or text

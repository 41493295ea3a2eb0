"""The macros and variables that a template can use. Macros are found without parsing them."""

import os
import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from typing import Any

from lakelint.cache.revision import Revision, exists, files_below, paths_by_name, per_run, stored
from lakelint.documents import Fault, Place
from lakelint.documents.node import NOTHING
from lakelint.documents.places import Malformed
from lakelint.formats.dbt.installed import LOCK_FILE
from lakelint.formats.dbt.project import Project, files_of, inside, shape_fault, text_fault
from lakelint.formats.dbt.releases import removed_from
from lakelint.formats.dbt.roots import Root, root_in
from lakelint.formats.dbt.shapes import PACKAGES
from lakelint.formats.dbt.standins import standin
from lakelint.formats.dbt.templates.references import Expansion
from lakelint.masking import holds_secret
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jinja_blocks import BLOCK_TAG, JinjaBlock, blocks, materializations
from lakelint.model.jobs import Job, Role
from lakelint.model.sql_text import Name
from lakelint.tree.external import is_installed

_DBTS_OBJECTS = frozenset(
    """adapter api builtins config context dbt exceptions flags graph invocation_args_dict model
    modules run_started_at target this validation var dbt_metadata_envs selected_resources
    dbt_version invocation_id schema database column compiled_code context_macro_stack
    database_schemas defer_relation post_hooks pre_hooks results schemas sql sql_now
    thread_id env""".split()  # noqa: SIM905
)
_STRATEGY = re.compile(r"ref|source|get_incremental_\w+_sql|snapshot_\w+_strategy").fullmatch


@per_run
def blocks_in(revision: Revision, path: str) -> list[JinjaBlock]:
    return list(blocks(revision.document(path).text))


@stored
def _names_in(revision: Revision, path: str) -> list[str]:
    return [block.name for block in blocks_in(revision, path)]


@per_run
def macro_files(revision: Revision, folder: str) -> dict[str, list[str]]:
    """A project's files that define each macro."""
    return paths_by_name(revision, _macro_paths(revision, folder), _names_in)


@stored
def _macro_paths(revision: Revision, folder: str) -> list[str]:
    return files_of(revision, folder).get("macros", [])


def _macro_source(revision: Revision, folder: str, name: str) -> str:
    """Empty if the project has no such macro."""
    source = _cacheable_source(revision, folder, name)
    return _read_source(revision, folder, name) if source is None else source


@stored
def _cacheable_source(revision: Revision, folder: str, name: str) -> str | None:
    """None for a macro that holds a secret."""
    source = _read_source(revision, folder, name)
    return None if holds_secret(source) else source


def _read_source(revision: Revision, folder: str, name: str) -> str:
    return next((block.text for _, block in _definitions(revision, folder, name)), "")


def _definitions(revision: Revision, folder: str, name: str) -> Iterator[tuple[str, JinjaBlock]]:
    """Each block of a project that defines a macro, with its file. The first one counts."""
    for path in macro_files(revision, folder).get(name, ()):
        yield from ((path, block) for block in blocks_in(revision, path) if block.name == name)


@stored
def macro_faults(revision: Revision, path: str) -> list[Fault]:
    from lakelint.formats.dbt.templates.syntax import parse_template

    if fault := text_fault(revision.document(path)):
        return [fault]
    for block in (*blocks_in(revision, path), *materializations(revision.document(path).text)):
        try:
            parse_template(block.text)
        except Malformed as error:
            return [template_fault(Place(path, offset=block.start + error.offset), error)]
    return []


@stored
def _unread_macros(revision: Revision, folder: str) -> frozenset[str]:
    """The macros in files that cannot be read. The file's own fault is the one to report."""
    paths = (path for path in _macro_paths(revision, folder) if macro_faults(revision, path))
    tags = (tag for path in paths for tag in BLOCK_TAG.finditer(revision.document(path).text))
    return frozenset(tag[2] for tag in tags if tag[1])


def defined_twice(
    kind: str, path: str, starts: Iterable[tuple[str, int]], files: dict[str, list[str]]
) -> list[Job]:
    """A job that reports each block of a file whose name an earlier block has; or none."""
    seen, twice = set(), []
    for name, start in starts:
        if files[name][0] != path or name in seen:
            message = f"the {kind} {name} is defined twice: here and in {files[name][0]}"
            twice.append(Diagnostic(Code.DEFINED_TWICE, Place(path, offset=start), message, name))
        seen.add(name)
    return [Job(path, path, role=Role.SUPPORT, diagnostics=twice)] if twice else []


def template_fault(at: Place, error: Malformed) -> Fault:
    return Fault(at, f"cannot read the template: {error.message}")


class Macros:
    """What the templates of one package see, in one root's run."""

    def __init__(
        self,
        revision: Revision,
        root: Root,
        package: Project,
        traced: list[Expansion] | None = None,
        dialect: str = "",
    ) -> None:
        self.traced = traced
        self.adapter = root.adapter
        self.guessed_adapter = "sqlserver" if dialect == "tsql" else dialect
        self.root_name = root.project.name
        self._revision = revision
        self._root = root
        self._package = package
        self._hidden: frozenset[str] = frozenset()  # Packages whose macros are not read.
        self._prefers_real = False
        # Whether a stand-in has taken the place of an installed macro that may differ from it.
        self.has_stood_in = False

    def without_standins(self) -> "Macros":
        """What the templates see if each installed macro is taken as it is."""
        other = copy(self)
        other._prefers_real = True
        return other

    def without_installed(self) -> "Macros":
        """What the templates would see if no package were installed."""
        other = copy(self)
        other._hidden = frozenset(self._root.installed)
        return other

    @property
    def has_installed(self) -> bool:
        return bool(self._root.installed)

    def is_installed(self, package: str) -> bool:
        return package in self._root.installed and package not in self._hidden

    def variable(self, name: str, default: Any) -> Any:
        declared = self._root.variable(name, self._package)
        return default if declared is NOTHING else declared.value

    def macro(self, name: str, nearest: str) -> tuple[str, str] | None:
        package, _, name = name.rpartition(".")
        if nearest and self.is_removed(package, name):
            return None
        root = self._root
        named = None if package in self._hidden else root.by_name.get(package or nearest)
        for owner in filter(None, [named] if package else [self._package, root.project, named]):
            if source := _macro_source(self._revision, owner.folder, name):
                # The real macro may ask the warehouse for what its stand-in knows from the graph.
                instead = standin(owner.name, name) if is_installed(owner.folder) else ""
                if instead and not _is_released_utils(self._revision, owner.folder):
                    self.has_stood_in = True
                    instead = "" if self._prefers_real else instead
                return (instead, "") if instead else (source, owner.name)
        if nearest and self.is_installed(package):
            return None
        # Only in a stand-in does a name with no package before it reach a package's macro.
        if nearest and package in ("", "dbt") and not self.may_define(name):
            return None
        source = standin(package, name)
        return (source, "") if source else None

    def override_of(self, name: str) -> str:
        """The project's macro that takes the place of one of dbt's; empty if it has none."""
        for each in (name, f"{self.adapter}__{name}", f"default__{name}"):
            _, owner = self.macro(each, self.root_name) or ("", "")
            if owner:  # A stand-in has none.
                return each
        return ""

    def start_of(self, package: str, name: str) -> Name | None:
        owners = (self._package, self._root.project, self._root.by_name.get(package))
        for owner in owners:
            if owner and package and owner.name == package and not is_installed(owner.folder):
                for path, block in _definitions(self._revision, owner.folder, name):
                    return Name(f"{package}.{name}", Place(path, offset=block.start))
        return None

    def dispatch_order(self, namespace: str) -> list[str]:
        root = self._root.project
        for entry in root.settings["dispatch"].items():
            if entry["macro_namespace"].text == namespace:
                return entry["search_order"].texts()
        return [root.name, namespace] if namespace else [self._package.name, root.name]

    def may_define(self, name: str) -> bool:
        package, _, macro = name.rpartition(".")
        root = self._root
        if not package:
            is_dbts = macro in _builtin_names() or macro in _DBTS_OBJECTS or "__" in macro
            owners = (self._package, root.project)
            return is_dbts or root.is_installed or any(self._is_unread(macro, p) for p in owners)
        if self.is_removed(package, macro):
            return False
        if self.is_installed(package) and standin(package, macro):
            return True
        if package in root.by_name:
            return package in self._hidden or self._is_unread(macro, root.by_name[package])
        if package == "dbt":
            return self.may_define(macro)
        is_dbts = package in _DBTS_OBJECTS
        return is_dbts or root.is_installed or may_have_packages(self._revision, root.folder)

    def is_removed(self, package: str, macro: str) -> bool:
        """Whether a package has dropped a macro, and no project in the tree gives its own."""
        return removed_from(self._root.project, package, macro) and not any(
            name.endswith(f"__{macro}") or member.name == package
            for member in self._root.members
            for name in macro_files(self._revision, member.folder)
        )

    def _is_unread(self, macro: str, owner: Project) -> bool:
        return macro in _unread_macros(self._revision, owner.folder)

    def names(self, package: str = "") -> list[str]:
        """For suggestions."""
        named = self._root.by_name.get(package)
        owners = [named] if named else list(dict.fromkeys((self._package, self._root.project)))
        return [name for owner in owners for name in macro_files(self._revision, owner.folder)]


@stored
def _is_released_utils(revision: Revision, folder: str) -> bool:
    """Whether a package is dbt_utils as its makers gave it out, whose stand-ins are known good."""
    from lakelint.formats.dbt.utils_releases import digest_of_macros, utils_releases

    digest = digest_of_macros(revision.document(p).text for p in _macro_paths(revision, folder))
    return any(digest == each.digest for each in utils_releases().values())


@stored
def may_have_packages(revision: Revision, folder: str) -> bool:
    """Whether a project may get a package from outside: it lists one, or has one installed."""
    root = root_in(revision, folder)
    installed = root.project.install_folder
    return bool(
        root.outside_packages
        or "{" in installed
        or exists(revision, inside(folder, LOCK_FILE))
        or any(shape_fault(revision.document(p), PACKAGES) for p in root.project.package_files)
        or files_below(revision, installed)
    )


def is_run_by_dbt(name: str) -> bool:
    """Whether a project's macro of this name takes the place of one that dbt calls itself."""
    name = name.partition("__")[2] or name
    if name == "generate_schema_name":  # dbt calls it, though it has a stand-in.
        return True
    return (name in _builtin_names() and not standin("dbt", name)) or bool(_STRATEGY(name))


def _packaged(name: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return file.read()


@cache
def _builtin_names() -> frozenset[str]:
    return frozenset(_packaged("builtin_macros.txt").partition("\n")[2].split())

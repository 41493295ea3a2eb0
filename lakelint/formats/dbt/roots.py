"""The projects in which dbt is run, each with the packages that it installs."""

import re
from collections import Counter
from functools import cache, cached_property

from lakelint.cache.revision import Revision, dialect_setting, per_run, stored
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.installed import installed_packages, package_name
from lakelint.formats.dbt.profiles import DIALECTS, other_targets, target_of
from lakelint.formats.dbt.project import (
    NoSurroundings,
    Project,
    inside,
    project_folders,
    project_in,
)
from lakelint.tree.base import is_within

# Common packages that give macros and tests, and no models that a project would `ref`.
_WITHOUT_MODELS = frozenset(
    """dbt_utils dbt_expectations dbt_date codegen audit_helper dbt_external_tables spark_utils
    trino_utils tsql_utils athena_utils fivetran_utils dbt_constraints dbt_snowflake_query_tags
    dbt_profiler dbt_unit_testing automate_dv datavault4dbt""".split()  # noqa: SIM905
)
_TARGET_ATTRIBUTES = re.compile(r"\btarget\b\W*(\w*)").findall
_WITHOUT_DEFAULT = re.compile(r"\bvar\(\s*.(\w+).\s*\)").findall
_SYNONYMS = {"database": ("database", "dbname", "project"), "schema": ("schema", "dataset")}


@stored
def installed_by(revision: Revision, folder: str) -> list[str]:
    """The folders of the packages that a project installs from the same tree, at any depth."""
    known = project_folders(revision)
    reached = [folder]
    for member in reached:
        for package in project_in(revision, member).packages:
            local = inside(member, package["local"].text)
            if local in known and local not in reached:
                reached.append(local)
    return reached[1:]


@stored
def root_folders(revision: Revision) -> list[str]:
    """A package is not run on its own if it names no profile, or only its installers have one."""
    folders = project_folders(revision)
    installers: dict[str, list[str]] = {folder: [] for folder in folders}
    for folder in folders:
        for package in installed_by(revision, folder):
            installers[package].append(folder)

    def is_root(folder: str) -> bool:
        # Two projects that install each other are both run.
        others = [each for each in installers[folder] if folder not in installers[each]]
        if not others or target_of(revision, folder).get("beside"):
            return True
        if not project_in(revision, folder).settings["profile"]:
            return False
        # An installer inside the package is there to test it.
        return not any(is_within(o, folder) or target_of(revision, o).get("beside") for o in others)

    return [folder for folder in folders if is_root(folder)]


@stored
def project_keys(revision: Revision) -> dict[str, str]:
    """By folder, a name that no other project of the tree has. Waiver hashes cover it."""
    names = {folder: project_in(revision, folder).name for folder in project_folders(revision)}
    counts = Counter(names.values())
    return {f: name if counts[name] == 1 else f"{name} in {f or '.'}" for f, name in names.items()}


@stored
def _is_installed(revision: Revision, folder: str) -> bool:
    return any(folder in installed_by(revision, other) for other in project_folders(revision))


class Root:
    def __init__(self, revision: Revision, folder: str, other_target: str = "") -> None:
        """It is run on its production target, unless `other_target` names one."""
        self.folder = folder
        self.is_main = not other_target
        self.project = project_in(revision, folder)
        packages = [project_in(revision, each) for each in installed_by(revision, folder)]
        self.members = [self.project, *packages]
        own = {member.name: member for member in reversed(self.members)}
        locked = installed_packages(revision, folder)
        on_disk = (project_in(revision, each) for each in locked.values() if each)
        # The packages that are read from where `dbt deps` put them. They are no members.
        self.installed = {each.name: each for each in on_disk if each.name not in own}
        self.by_name = own | self.installed
        self.keys = project_keys(revision) | {
            each.folder: f"{name} as installed" for name, each in self.installed.items()
        }
        self.has_other_roots = len(root_folders(revision)) > 1
        others = other_targets(revision, folder)
        self.target = others[other_target] if other_target else target_of(revision, folder)
        # The same project on each of its other committed targets.
        self.elsewhere = [Root(revision, folder, name) for name in others if self.is_main]
        setting = dialect_setting(revision) if self.is_main else None
        self.adapter = self.target["adapter"]
        if setting and DIALECTS.get(self.adapter) != DIALECTS.get(setting, setting):
            self.adapter = setting
        local = {member.folder for member in self.members}
        self.outside_packages = sorted(
            package.first("package", "git", "private", "tarball", "local").text
            for member in self.members
            for package in member.packages
            if not (package["local"] and inside(member.folder, package["local"].text) in local)
        )
        with_models = [p for p in self.outside_packages if supplies_models(package_name(p))]
        # An installer may give a package the models and sources that it lacks.
        self.is_installed = _is_installed(revision, folder)
        unread = (
            name for name in (*map(package_name, with_models), *locked) if not locked.get(name)
        )
        self.is_open = any(map(supplies_models, unread)) or self.is_installed
        models = self.project.settings["models"].mapping
        enabled = {str(key): each for key, each in models.items() if key not in own}
        self.packages_with_models = repr([with_models, enabled]) if with_models else ""
        self.rendered = cache(self._rendered)
        self.layers: dict[tuple[str, ...], dict[str, Node]] = {}  # Kept for `config`.

    def variable(self, name: str, package: Project) -> Node:
        """What the root says comes first."""
        for project in dict.fromkeys((self.project, package)):
            for declared in project.variables:
                for scope in (declared[package.name], declared):
                    if isinstance(scope.value, dict) and name in scope.value:
                        return scope[name]
        return NOTHING

    def of_target(self, key: str) -> str:
        """Empty if it is not known."""
        return self.rendered(self.target.get(key, ""), self.project, True)

    def knows_target_in(self, text: str) -> bool:
        """Whether each attribute of the target that a setting asks for is known."""
        return all(f"target.{name}" in self._target_facts for name in _TARGET_ATTRIBUTES(text))

    @cached_property
    def _target_facts(self) -> dict[str, str]:
        """Those that the profile spells out. A name is none: a run may use any other profile."""
        facts = {"type": self.adapter} | {
            name: self.target.get(key, "") for key, names in _SYNONYMS.items() for name in names
        }
        return {f"target.{name}": text for name, text in facts.items() if text and "{" not in text}

    def _rendered(self, text: str, package: Project, before_project: bool = False) -> str:
        """A setting with any Jinja in it worked out; empty if it cannot be.

        dbt renders profiles and project files `before_project`, when it knows only `vars.yml`.
        """
        if "{" not in text:
            return text
        from lakelint.formats.dbt.templates.expansion import expand_setting

        def variable(name: str) -> Node:
            # With no default, a run must pass the variable, and likeliest gives the same value.
            if not before_project or name in _WITHOUT_DEFAULT(text):
                return self.variable(name, package)
            return next(
                (f[name] for f in self.project.variables[:-1] if name in f.mapping), NOTHING
            )

        surroundings = NoSurroundings(self.adapter, variable)
        target = self._target_facts | {"target.name": self.target.get("name") or "prod"}
        return (expand_setting(text, surroundings, self.project.name, target) or "").strip()


@per_run
def root_in(revision: Revision, folder: str) -> Root:
    return Root(revision, folder)


def supplies_models(name: str) -> bool:
    return name not in _WITHOUT_MODELS

"""The models, sources, variables and macros that the files of a dbt package can name."""

import re
from functools import lru_cache

from lakelint.completion.offers import Completion, CompletionKind, NameList
from lakelint.formats.dbt.installed import package_name
from lakelint.formats.dbt.macros import blocks_in, macro_files
from lakelint.formats.dbt.naming import stored_sources
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.project import Project, files_by_stem, files_of, project_in
from lakelint.formats.dbt.properties import describing, entries_in
from lakelint.formats.dbt.reader import dialect_of
from lakelint.formats.dbt.roots import installed_by, root_folders
from lakelint.formats.dbt.standins import standin_names
from lakelint.formats.dbt.templates.syntax import parameters_of
from lakelint.graph.graph import Graph
from lakelint.model.jinja import JINJA_TAG
from lakelint.model.jobs import Basis

# What dbt itself gives to every template, with the parameters of each.
_OF_DBT = {
    "ref": "(model)",
    "source": "(source, table)",
    "var": "(name, default)",
    "env_var": "(name, default)",
    "config": "(...)",
    "is_incremental": "()",
    "this": "",
    "target": "",
}
_VERSIONED = re.compile(r"_v[\d.]+$").search


def package_of(graph: Graph, path: str) -> Package | None:
    """A file's package, in the first run that builds the file, or else in any run."""
    catalog, revision = graph.catalog, graph.revision
    units = [unit for unit in catalog.units_by_path.get(path, ()) if unit[0] == "dbt"]
    if not units:
        return None
    _, _, root, folder = max(units, key=lambda unit: bool(catalog.outlines[unit].writes))
    if root not in (roots := root_folders(revision)):  # A macro's file is read for no one run.
        installers = (each for each in roots if folder in installed_by(revision, each))
        root = folder if folder in roots else next(installers, folder)
    dialect = dialect_of(revision, root)
    if setting := revision.dialect_setting:
        dialect = dialect._replace(name=setting, basis=Basis.STATED)
    return Package(revision, root, folder, dialect)


def models(package: Package, path: str, project: str = "", form: str = "{}") -> NameList:
    """What `ref` takes in the file at `path`, or after a `project`. `form` is how to write one."""
    revision, root = package.revision, package.root
    owners = list(root.by_name.values())
    if project:
        others = (project_in(revision, folder) for folder, k in root.keys.items() if k == project)
        owners = [root.by_name[project]] if project in root.by_name else list(others)
    found: dict[str, str] = {}
    for owner in reversed(owners):
        found |= dict.fromkeys(_built_by(package, owner), owner.name)
    if not project and package.project.kind_of(path) == "models":
        found.pop(package.project.stem_of(path), None)
    return NameList(
        found,
        lambda name: Completion(name, CompletionKind.MODEL, form.format(name), "", found[name]),
    )


def _built_by(package: Package, owner: Project) -> list[str]:
    revision, folder = package.revision, owner.folder
    names = [*files_by_stem(revision, folder, "models")]
    for stem in list(filter(_VERSIONED, names)):
        for entry in describing(revision, folder, stem)[:1]:
            names[names.index(stem)] = entry.name
    names += files_by_stem(revision, folder, "seeds")
    files, snapshots = files_of(revision, folder), tuple(owner.folders["snapshots"])
    names += (b.name for path in files.get("snapshots", ()) for b in blocks_in(revision, path))
    for path in files.get("properties", ()):
        if path.startswith(snapshots):
            names += (each.name for each in entries_in(revision, path) if each.node["relation"])
    return names


def sources(package: Package, source: str | None = None) -> NameList:
    """The names of the sources, or of one source's tables."""
    pairs = stored_sources(package.revision, package.root.folder)
    names = {s for s, _ in pairs} if source is None else {t for s, t in pairs if s == source}
    return NameList(
        names - {""}, lambda name: Completion(name, CompletionKind.SOURCE, name, "", source or "")
    )


def variables(package: Package) -> NameList:
    """The declared variables. Their values are not shown, since one may be a secret."""
    own, root = package.project, package.root
    declared = [*root.project.variables, *own.variables]
    names = {str(name) for each in declared for name in (*each.mapping, *each[own.name].mapping)}
    return NameList(
        names - root.by_name.keys(), lambda name: Completion(name, CompletionKind.VARIABLE, name)
    )


def globals_of(package: Package) -> list[Completion]:
    """What dbt gives to a template, and the packages that have macros."""
    root = package.root
    outside = filter(standin_names, map(package_name, root.outside_packages))
    with_macros = (
        n for n, each in root.by_name.items() if macro_files(package.revision, each.folder)
    )
    return [
        *(
            Completion(name, CompletionKind.MACRO, name, how, "dbt")
            for name, how in _OF_DBT.items()
        ),
        *(
            Completion(name, CompletionKind.PACKAGE, name)
            for name in sorted({"dbt", *outside, *with_macros})
        ),
    ]


def macros(package: Package, owner: str = "") -> NameList:
    """The macros that can be called after `owner.`, or with no package."""
    is_read = not owner or owner in package.root.by_name
    names = package.macros.names(owner) if is_read else standin_names(owner)

    def describe(name: str) -> Completion:
        found = package.macros.macro(f"{owner}.{name}" if owner else name, package.project.name)
        source, home = found or ("", "")
        header = JINJA_TAG.match(source)
        parameters = _parameters(header[0]) if header else ""
        return Completion(name, CompletionKind.MACRO, name, parameters, home or owner)

    # A name with `__` is one adapter's version of a macro, which `adapter.dispatch` picks.
    return NameList({name for name in names if "__" not in name and name[0] != "_"}, describe)


@lru_cache(maxsize=4096)
def _parameters(header: str) -> str:
    """The parameters in the first tag of a macro or a generic test."""
    end = "endtest" if header.lstrip("{%-+ \t\r\n").startswith("test") else "endmacro"
    names = parameters_of(f"{header}{{% {end} %}}")
    return "(...)" if names is None else f"({', '.join(names)})"

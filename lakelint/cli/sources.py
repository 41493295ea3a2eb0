"""`lakelint sources import`."""

import json
import os
import sys
from collections.abc import Iterator

from lakelint.cache.revision import Revision
from lakelint.cli.console import show, tell
from lakelint.errors import CannotRun
from lakelint.findings.change import some_names
from lakelint.formats.dbt.importing.catalog_json import DbtCatalog
from lakelint.formats.dbt.importing.columns_export import ColumnsExport
from lakelint.formats.dbt.importing.updating import Update, update_for
from lakelint.formats.dbt.project import PROJECT_FILE, project_folders
from lakelint.formats.dbt.roots import root_folders, root_in
from lakelint.report.terminal import printable
from lakelint.tree.base import is_within
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace
from lakelint.writing import write_atomically

_MOST_NAMED = 5
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx and .xls files start.

_Inputs = dict[str, DbtCatalog | ColumnsExport]  # By the folder of the project that each is for.


def import_sources(path: str | None) -> None:
    """Every input is read and checked before any file is written."""
    checkout = open_checkout([])
    context = Workspace(checkout, use_cache=False).context()
    options = context.options
    revision = Revision(
        context.documents, context.cache.records(), options.dialect, options.formats
    )
    folders = _projects(revision, checkout.scope[0])
    included = [f for f in folders if not options.excludes(root_in(revision, f).project.path)]
    folders = included or folders
    if path is None:
        inputs = _default_catalogs(revision, checkout.root, folders)
    else:
        inputs = _for_projects(revision, checkout.root, folders, path)
    updates = [update_for(revision, folder, given) for folder, given in inputs.items()]
    if any(isinstance(given, DbtCatalog) and given.has_errors for given in inputs.values()):
        tell("dbt met errors while it wrote the catalog, so that may lack tables")
    for key, reason in (each for update in updates for each in update.unclear.items()):
        tell(f"{key} was not imported: {reason}")
    if not any(update.imported for update in updates):
        raise CannotRun(_nothing_found(path or "the catalog", updates))
    for update in updates:
        target = os.path.join(checkout.root, update.path)
        if update.added or update.changed:
            write_atomically(target, update.content)
        if update.imported or update.lacking:
            lines = _summary(update, os.path.relpath(target))
            show("".join(f"{printable(line)}\n" for line in lines))


def _projects(revision: Revision, here: str) -> list[str]:
    """The dbt project that the current folder is in, and those below that folder."""
    around = [folder for folder in project_folders(revision) if is_within(here, folder)]
    below = [folder for folder in root_folders(revision) if is_within(folder, here)]
    if folders := list(dict.fromkeys([*sorted(around, key=len)[-1:], *below])):
        return folders
    raise CannotRun(f"there is no {PROJECT_FILE} in this folder, above it or below it")


def _default_catalogs(revision: Revision, top: str, folders: list[str]) -> _Inputs:
    paths = {}
    for folder in folders:
        root = root_in(revision, folder)
        stated = root.rendered(root.project.settings["target-path"].text, root.project)
        target = os.environ.get("DBT_TARGET_PATH") or stated or "target"
        paths[folder] = os.path.relpath(os.path.join(top, folder, target, "catalog.json"))
    if found := {f: DbtCatalog(p, _text(p)) for f, p in paths.items() if os.path.exists(p)}:
        return dict(found)
    raise CannotRun(
        f"there is no {paths[folders[0]]}; run `dbt docs generate`, or name a catalog or a CSV "
        "export of information_schema.columns"
    )


def _for_projects(revision: Revision, top: str, folders: list[str], path: str) -> _Inputs:
    """An export is of a warehouse, so any project may use it. A catalog is of one project."""
    text = _text(path)
    if not text.lstrip().startswith(("{", "[")):
        return dict.fromkeys(folders, ColumnsExport(path, text))
    catalog = DbtCatalog(path, text)
    named = [f for f in folders if root_in(revision, f).project.name in catalog.packages] or folders
    inside = os.path.relpath(os.path.realpath(path), top).replace(os.sep, "/")
    around = [folder for folder in named if is_within(inside, folder)]
    return dict.fromkeys(sorted(around, key=len)[-1:] or named, catalog)


def _text(path: str) -> str:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb") as file:
            content = file.read()
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {str(error.strerror).lower()}") from error
    if content.startswith(_WORKBOOKS):
        raise CannotRun(f"{path} is a workbook or an archive; save the sheet as CSV")
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        problem = f"the file is not valid {error.encoding.upper()}; save it as UTF-8"
        raise CannotRun(f"{path}:{line}: {problem}") from None


def _nothing_found(name: str, updates: list[Update]) -> str:
    wanted = [key for update in updates for key in (*update.lacking, *update.unclear)]
    if not wanted:
        return "the project declares no sources, so there is nothing to import"
    return f"{name} gives the columns of none of the sources ({some_names(wanted, _MOST_NAMED)})"


def _summary(update: Update, path: str) -> Iterator[str]:
    added, changed = update.added, update.changed
    same = len(update.imported) - len(added) - len(changed)
    yield f"{path}: tables: {len(added)} added, {len(changed)} changed, {same} unchanged"
    kept = [key for key in update.lacking if key in update.before]
    unlisted = [key for key in update.lacking if key not in update.before]
    for label, keys in [
        ("Changed", changed),
        ("Not in the input, and kept as listed", kept),
        ("Not in the input, so their columns are not known", unlisted),
    ]:
        if keys:
            yield f"  {label}: {some_names(keys, _MOST_NAMED)}"

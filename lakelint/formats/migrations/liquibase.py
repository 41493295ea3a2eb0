"""Follows Liquibase's changelogs, in XML, YAML or JSON, to the SQL files that they include."""

from collections.abc import Iterator, Mapping
from posixpath import dirname, join, normpath
from typing import Any
from xml.etree import ElementTree

from lakelint.cache.revision import Revision, all_files, stored
from lakelint.formats.migrations.manifests import is_present
from lakelint.formats.migrations.tools import LIQUIBASE, MigrationHistory
from lakelint.tree.base import with_folders

_ROOT_KEY = "databaseChangeLog"
_SUFFIXES = (".sql", ".xml", ".yaml", ".yml", ".json")
_INCLUDES = ("include", "includeAll", "sqlFile")
_UNREAD = "unread"
# The changes that can take a table or a column away, or make one.
_SCHEMA_CHANGES = frozenset(
    (
        *("createTable", "dropTable", "renameTable", "addColumn", "dropColumn", "renameColumn"),
        *("modifyDataType", "mergeColumns", "createView", "dropView", "renameView", "sql"),
        *("addNotNullConstraint", "dropNotNullConstraint", "customChange"),
    )
)

# One of `_INCLUDES` or `_UNREAD`; the path; whether that is relative; whether it runs again.
_Entry = tuple[str, str, bool, bool]
_Element = tuple[str, Mapping[str, Any], Mapping[str, Any]]  # A tag, its keys, its changeset's.


def liquibase_histories(revision: Revision, candidates: list[str]) -> dict[str, MigrationHistory]:
    """A history for each changelog that no other includes, by its folder."""
    walks = {path: _follow(revision, path) for path in candidates if _entries(revision, path)}
    found: dict[str, MigrationHistory] = {}
    included: set[str] = set()
    for path in sorted(walks, key=lambda path: -len(walks[path][1])):
        history, visited = walks[path]
        if path not in included and (not history.paths or not included >= {*history.paths}):
            found[path if dirname(path) in found else dirname(path)] = history
        included |= visited
    return found


def _follow(revision: Revision, changelog: str) -> tuple[MigrationHistory, set[str]]:
    """A changelog's history, and every file that it leads to."""
    scripts, repeatable, unread = [], [], []
    visited: set[str] = set()
    pending = [(changelog, False)]
    while pending:
        path, runs_again = pending.pop()
        if path in visited:
            continue
        visited.add(path)
        if path.lower().endswith(".sql"):
            scripts.append(path)
            repeatable += [path] if runs_again else []
            continue
        entries = _entries(revision, path)
        unread += [path] if any(kind == _UNREAD for kind, *_ in entries) else []
        targets = [(each, e[3]) for e in entries for each in _targets(revision, path, e)]
        pending += reversed(targets)
    return MigrationHistory(LIQUIBASE, scripts, tuple(repeatable), unread=tuple(unread)), visited


def _targets(revision: Revision, changelog: str, entry: _Entry) -> list[str]:
    """A path that is not relative starts on the class path, which is a folder further up."""
    kind, written, is_relative, _ = entry
    if kind == _UNREAD:
        return []
    written = written.removeprefix("classpath:").removeprefix("classpath*:").lstrip("/")
    folder = dirname(changelog)
    starts = [folder] if is_relative else sorted({"", *with_folders([folder])}, reverse=True)
    for target in (normpath(join(start, written)) for start in starts):
        if kind != "includeAll":
            found = [target] if is_present(revision, target) else []
        else:
            below = "" if target == "." else f"{target}/"
            found = [path for path in all_files(revision) if path.startswith(below)]
        if found:
            return [path for path in found if path.lower().endswith(_SUFFIXES)]
    return []


@stored
def _entries(revision: Revision, path: str) -> list[_Entry]:
    """What a changelog does, in order. Nothing, if the file is no changelog."""
    document = revision.document(path)
    if _ROOT_KEY not in document.text:
        return []
    try:
        is_xml = path.lower().endswith(".xml")
        elements = list(_of_xml(document.text) if is_xml else _of_data(document.data))
    except (ElementTree.ParseError, ValueError):
        return [(_UNREAD, "", False, False)]
    if not is_xml and document.fault:
        return [(_UNREAD, "", False, False)]
    entries = []
    for tag, keys, changeset in elements:
        dbms = str(keys.get("dbms") or changeset.get("dbms") or "postgresql")
        if "postgresql" not in dbms and "!" not in dbms and "postgresql" in document.text:
            continue  # The changelog serves several engines, and only one can be replayed.
        if tag in _SCHEMA_CHANGES:
            entries.append((_UNREAD, "", False, False))
        elif tag in _INCLUDES and (target := keys.get("file") or keys.get("path")):
            runs_again = _is_set(changeset, "runOnChange") or _is_set(changeset, "runAlways")
            entries.append((tag, str(target), _is_set(keys, "relativeToChangelogFile"), runs_again))
    return entries


def _is_set(keys: Mapping[str, Any], key: str) -> bool:
    return str(keys.get(key)).lower() == "true"


def _of_xml(text: str) -> Iterator[_Element]:
    root = ElementTree.fromstring(text.lstrip())
    for outer in root if root.tag.endswith(_ROOT_KEY) else ():
        yield outer.tag.rpartition("}")[2], outer.attrib, {}
        yield from ((inner.tag.rpartition("}")[2], inner.attrib, outer.attrib) for inner in outer)


def _of_data(data: Any) -> Iterator[_Element]:
    for tag, keys in _tagged(data.get(_ROOT_KEY) if isinstance(data, dict) else None):
        yield tag, keys, {}
        yield from ((inner, own, keys) for inner, own in _tagged(keys.get("changes")))


def _tagged(items: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for item in items if isinstance(items, list) else [items]:
        for tag, keys in item.items() if isinstance(item, dict) else ():
            yield tag, keys if isinstance(keys, dict) else {}

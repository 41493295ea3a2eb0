"""Reads `.lakelint-sources.yaml`, which lists the columns that a project's sources really have.

version: 1
sources:
  shop.orders:
    order_id: bigint
"""

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from lakelint.cache.revision import Revision, exists, per_run, stored
from lakelint.documents import Document, Fault, Place
from lakelint.documents.yaml_scalars import Scalars
from lakelint.registry import SOURCES_FILE

VERSION = 1

# Each column's type by its name, in the warehouse's order. A type is empty if it is not known.
ColumnTypes = dict[str, str]

_NULLS = ("", "~", "null")


class SourcesFile(NamedTuple):
    tables: dict[str, ColumnTypes]  # By `source.table`. Empty if the file has a fault.
    fault: Fault | None = None


class _AsText(Scalars):
    """Keeps each scalar as it is written, since a column may be called `true`, `null` or `010`."""

    def __missing__(self, text: str) -> Any:
        return text


def sources_path(folder: str) -> str:
    return posixpath.join(folder, SOURCES_FILE)


@per_run
def sources_file(revision: Revision, folder: str) -> SourcesFile:
    """The file of the project in `folder`. If there is none, it lists no table."""
    path = sources_path(folder)
    if not exists(revision, path):
        return SourcesFile({})
    document = Document(revision.tree, path, _AsText(), expect_findings=False)
    revision.depend_on(path, document)
    if fault := next(_faults(document), None):
        return SourcesFile({}, fault)
    tables = document.data.get("sources")
    return SourcesFile(
        {
            key: {name: "" if type in _NULLS else type for name, type in columns.items()}
            for key, columns in ({} if _is_null(tables) else tables).items()
        }
    )


@stored
def listed_columns(revision: Revision, folder: str, key: str) -> ColumnTypes | None:
    """One table's entry. An edit to another entry does not make its readers run again."""
    return sources_file(revision, folder).tables.get(key)


@stored
def _has_fault(revision: Revision, folder: str) -> bool:
    return sources_file(revision, folder).fault is not None


def sources_fault(revision: Revision, folder: str) -> Fault | None:
    """Why a project's file cannot be read. The cache keeps no message, which may quote a secret."""
    return sources_file(revision, folder).fault if _has_fault(revision, folder) else None


def _is_null(value: object) -> bool:
    return value is None or value in _NULLS


def _faults(document: Document) -> Iterator[Fault]:
    """What is wrong with the file. Only the first fault is meaningful."""
    data, top = document.data, document.place
    if document.fault:
        yield document.fault
    if not isinstance(data, dict) or _is_null(data.get("version")):
        yield Fault(top, f"the file must have `version: {VERSION}` and `sources`")
    if (version := str(data["version"])) != str(VERSION):
        message = f"`version` must be {VERSION}"
        if version.isdecimal() and float(version) > VERSION:
            message = f"this is version {version} of the format; upgrade lakelint to read it"
        yield Fault(top / "version", message)
    for repeat in document.repeated_keys:
        yield Fault(Place(top.path, offset=repeat.offset), f"the key `{repeat.key}` is repeated")
    for key in data:
        if key not in ("version", "sources"):
            yield Fault(top / key, f"unknown key `{key}`; the tables go under `sources`")
    if _is_null(tables := data.get("sources")):
        return
    if not isinstance(tables, dict):
        yield Fault(top / "sources", "`sources` must map each SOURCE.TABLE to its columns")
    for key, columns in tables.items():
        yield from _table_faults(top / "sources" / key, key, columns)


def _table_faults(at: Place, key: object, columns: object) -> Iterator[Fault]:
    if not isinstance(key, str) or "." not in key.strip("."):
        yield Fault(at, f"`{key}` must be SOURCE.TABLE, as in source('SOURCE', 'TABLE')")
    if not isinstance(columns, dict) or not columns:
        yield Fault(at, f"`{key}` must list its columns, each as `NAME: TYPE`")
        return
    for name, type in columns.items():
        if not (isinstance(name, str) and name and isinstance(type, str)):
            yield Fault(at / name, f"a column of `{key}` must be written as `NAME: TYPE`")

"""What a contract says of tables: relationships, sources and the SQL of quality rules."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lakelint.datasets.model import UNRESOLVED, Name, Opaque, Project, Query, Read, Sql, Step
from lakelint.datasets.names import TableName
from lakelint.datasets.odcs.contract import all_properties, physical_name, properties_of
from lakelint.datasets.odcs.tables import name_in_file, table_name
from lakelint.documents import Place
from lakelint.documents.node import Node

# The revisions of the contract at a path, the current one first.
Revisions = Callable[[str], Iterator[Node]]

_OWN_TABLE = "lakelint_own"
_PLACEHOLDERS = {
    r"(?:\$?\{\w+\}\.)*\$?\{(?:object|table|model)\}": _OWN_TABLE,
    # The rule is part of that property, so it cannot outlive it.
    r"\$?\{(?:property|column|field)\}": "NULL",
    r"\$?\{[A-Za-z_]\w*\}": UNRESOLVED,
}


class _Target(NamedTuple):
    table: TableName
    column: Sequence[str]  # With any struct members; empty if it is not known.


def steps_of(contract: Node, revisions: Revisions) -> Iterator[Step]:
    tables = contract["schema"].items()
    for table in tables:
        for element in (table, *(path[-1] for path in all_properties(table))):
            for relationship in element["relationships"].items():
                yield from _relationship(relationship, revisions)
            for source in element["transformSourceObjects"].items():
                yield from _opaque_use(source, table_name(source.text), "its logic is free text")
            for rule in element["quality"].items():
                if rule["query"].text:
                    yield from _quality_query(rule["query"], table, tables)


def _relationship(relationship: Node, revisions: Revisions) -> Iterator[Step]:
    for reference in (*relationship["to"].items(), *relationship["from"].items()):
        target = _resolve(reference, revisions)
        if target is None:
            continue
        if not target.column:
            yield from _opaque_use(reference, target.table, "it names a property that is not there")
            continue
        node, at = reference.label, reference.at
        yield Read(node, at, node, target.table, loads=False)
        yield Project(node, at, node, node, uses=[_use(target.column, at)])


def _use(column: Sequence[str], at: Place) -> Name | Sql:
    if len(column) == 1:
        return Name(column[0], at)
    path = ".".join('"{}"'.format(name.replace('"', '""')) for name in column)
    return Sql(path, at, lambda start, end: at)


def _opaque_use(reference: Node, table: TableName, reason: str) -> Iterator[Step]:
    node = reference.label
    yield Read(node, reference.at, node, table, loads=False)
    yield Opaque(node, reference.at, node, [node], reason)


def _resolve(reference: Node, revisions: Revisions) -> _Target | None:
    """Reads `file#/schema/ID/properties/ID` and `NAME.NAME`; the file is optional in both."""
    file, _, inside = reference.text.strip().rpartition("#")
    inside = inside.strip("/")
    by_id = inside.startswith("schema/")
    steps = inside.split("/")[1::2] if by_id else inside.split(".")
    path = reference.path
    if file:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), file))
    if len(steps) < 2:
        return None
    partial = None
    for contract in revisions(path):
        if table := _find(contract["schema"].items(), steps[0]):
            if column := _column_of(table, steps[1:]):
                return _Target(name_in_file(table), column)
            partial = partial or _Target(name_in_file(table), () if by_id else steps[1:])
    # No contract at hand has the table, but another format may.
    return partial or (None if by_id else _Target(table_name(steps[0]), steps[1:]))


def _column_of(element: Node, steps: Sequence[str]) -> list[str]:
    column = []
    for step in steps:
        found = _find(properties_of(element), step)
        if found is None:
            return []
        element = found
        column.append(physical_name(element).text)
    return column


def _find(elements: Sequence[Node], wanted: str) -> Node | None:
    keys, wanted = ("id", "name", "physicalName"), wanted.lower()
    return next((each for key in keys for each in elements if each[key].word == wanted), None)


def _quality_query(query: Node, own: Node, tables: Sequence[Node]) -> Iterator[Step]:
    text = query.text
    for placeholder, meaning in _PLACEHOLDERS.items():
        text = re.sub(placeholder, meaning, text)

    def table(parts: tuple[str, ...]) -> TableName | None:
        found = own if parts[-1] == _OWN_TABLE else _find(tables, parts[-1])
        return name_in_file(found) if found else table_name(".".join(parts))

    yield Query(query.label, query.at, query.label, Sql(text, query.at), {}, table)


def mentions_of(steps: Sequence[Step], contract: Node) -> list[TableName]:
    """Any word of a query may be a table."""
    queries = [step.sql.text.lower() for step in steps if isinstance(step, Query)]
    words = {word: None for text in queries for word in re.findall(r"[\w$]+", text)}
    own = [name_in_file(table) for table in contract["schema"].items()] if queries else []
    return [*own, *(TableName((word,)) for word in words)]

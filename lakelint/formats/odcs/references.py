"""What a contract says of tables: relationships, sources and the SQL of quality rules."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.formats.odcs.contract import all_properties, physical_name, properties_of
from lakelint.formats.odcs.tables import name_in_file, table_name
from lakelint.model.jobs import UNRESOLVED, Name, Opaque, Query, Read, Sql, Step, Transform
from lakelint.model.names import TableName

# The revisions of the contract at a path, the current one first.
Revisions = Callable[[str], Iterator[Node]]

_OWN_TABLE = "lakelint_own"
_PLACEHOLDERS = {
    r"(?:\$?\{\w+\}\.){0,2}\$?\{(?:object|table|model)\}": _OWN_TABLE,
    # The rule is part of that property, so it cannot outlive it.
    r"\$?\{(?:property|column|field)\}": "NULL",
    r"\$?\{[A-Za-z_]\w*\}": UNRESOLVED,
}


class _Target(NamedTuple):
    table: TableName
    column: Sequence[str]  # With any struct members; empty if it is not known.


class _Elements:
    """Finds a table or property by any of its names, indexing each list once."""

    def __init__(self) -> None:
        self._indexes: dict[int, dict[str, Node]] = {}

    def table(self, contract: Node, wanted: str) -> Node | None:
        return self._find(contract, wanted, lambda: contract["schema"].items())

    def column(self, element: Node, steps: Sequence[str]) -> list[str]:
        """The physical names along a path of properties; empty if one is missing."""
        column = []
        for step in steps:
            found = self._find(element, step, partial(properties_of, element))
            if found is None:
                return []
            element = found
            column.append(physical_name(element).text)
        return column

    def _find(self, parent: Node, wanted: str, children: Callable[[], list[Node]]) -> Node | None:
        if id(parent.value) not in self._indexes:
            self._indexes[id(parent.value)] = {
                child[key].word: child
                for key in ("physicalName", "name", "id")
                for child in children()
            }
        return self._indexes[id(parent.value)].get(wanted.lower()) if wanted else None


def steps_of(contract: Node, revisions: Revisions) -> Iterator[Step]:
    elements = _Elements()
    for table in contract["schema"].items():
        for element in (table, *(path[-1] for path in all_properties(table))):
            for relationship in element["relationships"].items():
                for reference in (*relationship["to"].items(), *relationship["from"].items()):
                    if target := _resolve(reference, revisions, elements):
                        yield from _relationship(reference, target)
            for source in element["transformSourceObjects"].items():
                yield from _opaque_use(source, table_name(source.text), "its logic is free text")
            for rule in element["quality"].items():
                if rule["query"].text:
                    yield _quality_query(rule["query"], table, partial(elements.table, contract))


def _relationship(reference: Node, target: _Target) -> Iterator[Step]:
    if not target.column:
        yield from _opaque_use(reference, target.table, "it names a property that is not there")
        return
    node, at = reference.label, reference.at
    yield Read(node, at, node, target.table, loads=False)
    yield Transform(node, at, node, node, uses=[_use(target.column, at)])


def _use(column: Sequence[str], at: Place) -> Name | Sql:
    if len(column) == 1:
        return Name(column[0], at)
    path = ".".join('"{}"'.format(name.replace('"', '""')) for name in column)
    return Sql(path, at, lambda start, end: at)


def _opaque_use(reference: Node, table: TableName, reason: str) -> Iterator[Step]:
    node = reference.label
    yield Read(node, reference.at, node, table, loads=False)
    yield Opaque(node, reference.at, node, [node], reason)


def _resolve(reference: Node, revisions: Revisions, elements: _Elements) -> _Target | None:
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
    dangling = None
    for contract in revisions(path):
        if table := elements.table(contract, steps[0]):
            if column := elements.column(table, steps[1:]):
                return _Target(name_in_file(table), column)
            dangling = dangling or _Target(name_in_file(table), () if by_id else steps[1:])
    # No contract at hand has the table, but another format may.
    return dangling or (None if by_id else _Target(table_name(steps[0]), steps[1:]))


def _quality_query(query: Node, own: Node, sibling: Callable[[str], Node | None]) -> Query:
    text = query.text
    for placeholder, meaning in _PLACEHOLDERS.items():
        text = re.sub(placeholder, meaning, text)

    def table(parts: tuple[str, ...]) -> TableName | None:
        found = own if parts[-1] == _OWN_TABLE else sibling(parts[-1])
        return name_in_file(found) if found else table_name(".".join(parts))

    return Query(query.label, query.at, query.label, Sql(text, query.at), {}, table)


def mentions_of(steps: Sequence[Step], contract: Node) -> list[TableName]:
    """Any word of a query may be a table."""
    queries = [step.sql.text.lower() for step in steps if isinstance(step, Query)]
    words = {word: None for text in queries for word in re.findall(r"[\w$]+", text)}
    own = [name_in_file(table) for table in contract["schema"].items()] if queries else []
    return [*own, *(TableName((word,)) for word in words)]

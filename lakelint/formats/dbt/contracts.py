"""The columns that a model's contract or a seed's header declares."""

import csv
import io
import re
from collections import defaultdict

from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.properties import Entry
from lakelint.model.jobs import Column, Name
from lakelint.model.types import canonical

_MAX_NESTING = 15  # BigQuery's own.


def contract_columns(entry: Entry, dialect: str | None) -> list[Column]:
    columns = [(column["name"].text, column) for column in entry.columns() if column["name"]]
    required = {name.text.lower() for name in constrained(entry, "not_null")}
    return [
        _typed(name, column["name"].at, kind, dialect)._replace(required=name.lower() in required)
        for name, column, kind in _nested(columns, 0)
    ]


def constrained(entry: Entry, kind: str) -> list[Name]:
    """The columns under a kind of constraint, whether it is written on them or on the model."""
    names = [
        column["name"]
        for column in entry.columns()
        if any(constraint["type"].word == kind for constraint in column["constraints"].items())
    ]
    for constraint in entry.setting("constraints").items():
        if constraint["type"].word == kind:
            names += constraint["columns"].items()
    return [Name(name.text, name.at) for name in names]


def seed_columns(
    text: str, path: str, delimiter: str, types: Node, dialect: str | None
) -> list[Column]:
    """Raises `csv.Error` if there is no header."""
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter[:1] or ",")
    header = next(filter(None, rows), None)
    if header is None:
        raise csv.Error("the file is empty")
    declared = {member.key.lower(): member.text for member in types.members()}
    names = [name.strip() for name in header if name.strip()]
    return [
        _typed(n, Place(path, word=n, offset=0), declared.get(n.lower()), dialect) for n in names
    ]


def _typed(name: str, at: Place, written: str | None, dialect: str | None) -> Column:
    if not written or "{" in written:  # A template's type depends on the target.
        return Column(name, at)
    return Column(name, at, canonical(written, dialect), spelling=canonical(written))


def _nested(columns: list[tuple[str, Node]], depth: int) -> list[tuple[str, Node, str | None]]:
    """BigQuery's contracts list a struct's members as `struct.member`: fold them into its type."""
    own: dict[str, Node] = {}
    members = defaultdict(list)
    for name, column in columns:
        head, _, rest = name.partition(".") if depth < _MAX_NESTING else (name, "", "")
        head = head.strip('`"')
        if rest:
            members[head].append((rest, column))
            own.setdefault(head, Node({"name": name}, column.path, column.keys))
        else:
            own[head] = column
    return [(name, c, _type(c, members[name], depth)) for name, c in own.items()]


def _type(column: Node, members: list[tuple[str, Node]], depth: int) -> str | None:
    written = column["data_type"].text
    if not members or "<" in written:
        return written or None
    listed = ", ".join(f"`{n}` {kind or 'unknown'}" for n, _, kind in _nested(members, depth + 1))
    return f"array<struct<{listed}>>" if re.match("(?i)array", written) else f"struct<{listed}>"

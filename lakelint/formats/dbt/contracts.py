"""The columns that a model's contract declares."""

import re
from collections import defaultdict

from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.properties import Entry
from lakelint.model.jobs import Column
from lakelint.model.sql_text import Name
from lakelint.model.types import canonical

_MAX_NESTING = 15  # BigQuery's own.

# That of a profile beside the project, which waiver hashes depend on; and that of the SQL.
Dialects = tuple[str | None, str | None]


def contract_columns(entry: Entry, dialects: Dialects) -> list[Column]:
    columns = [(column["name"].text, column) for column in entry.columns() if column["name"]]
    required = {name.text.lower() for name in constrained(entry, "not_null")}
    return [
        typed_column(name, column["name"].at, kind, dialects)._replace(
            required=name.lower() in required
        )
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


def typed_column(name: str, at: Place, written: str | None, dialects: Dialects) -> Column:
    if not written or "{" in written:  # A template's type depends on the target.
        return Column(name, at)
    type, stored_as = (canonical(written, dialect) for dialect in dialects)
    return Column(name, at, type, spelling=canonical(written), stored_as=stored_as)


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

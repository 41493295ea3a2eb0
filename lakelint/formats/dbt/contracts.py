"""The columns that a model's contract declares."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.properties import Entry
from lakelint.model import guarantees as g
from lakelint.model.guarantees import Guarantee
from lakelint.model.sql_text import Name
from lakelint.model.tables import Column
from lakelint.model.types import canonical
from lakelint.model.types.hashed import first_dialect

_MAX_NESTING = 15  # BigQuery's own.

# That of a profile beside the project, which waiver hashes depend on; and that of the SQL.
Dialects = tuple[str | None, str | None]


def contract_columns(entry: Entry, dialects: Dialects) -> list[Column]:
    columns = [(column["name"].text, column) for column in entry.columns() if column["name"]]
    required = {name.text.lower() for name in constrained(entry, "not_null")}
    unique = {
        names[0].word
        for constraint, names in _constraints(entry)
        if constraint["type"].word == "unique" and len(names) == 1
    }
    return [
        typed_column(name, column["name"].at, kind, dialects)._replace(
            required=name.lower() in required, unique=name.lower() in unique
        )
        for name, column, kind in _nested(columns, 0)
    ]


def constrained(entry: Entry, kind: str) -> list[Name]:
    """The columns under a kind of constraint, whether it is written on them or on the model."""
    chosen = (names for constraint, names in _constraints(entry) if constraint["type"].word == kind)
    return [Name(name.text, name.at) for names in chosen for name in names]


def contract_guarantees(entry: Entry) -> list[Guarantee]:
    """Those of an enforced contract, but for what its columns and its key already say."""
    found = [Guarantee(g.IN_FORCE, entry.node.at, text="an enforced contract")]
    for constraint, names in _constraints(entry):
        kind, expression, at = constraint["type"].word, constraint["expression"].text, constraint.at
        columns = [name.text for name in names]
        if kind == "unique" and len(columns) > 1:
            found.append(g.unique(at, columns))
        elif kind == "check" and expression:
            found.append(Guarantee(g.CONDITION, at, text=expression))
        elif kind in ("foreign_key", "custom"):
            text = "a foreign key" if kind == "foreign_key" else f"`{' '.join(expression.split())}`"
            found += [g.statement(at, column, text) for column in columns or [""]]
    return found


def _constraints(entry: Entry) -> Iterator[tuple[Node, list[Node]]]:
    """Each constraint, with the names of its columns."""
    for column in entry.columns():
        if "constraints" in column.mapping:
            yield from ((each, [column["name"]]) for each in column["constraints"].items())
    yield from ((each, each["columns"].items()) for each in entry.setting("constraints").items())


def typed_column(name: str, at: Place, written: str | None, dialects: Dialects) -> Column:
    if not written or "{" in written:  # A template's type depends on the target.
        return Column(name, at)
    beside, stated = dialects
    type, hashed_as = canonical(written, stated), canonical(written, first_dialect(beside))
    return Column(name, at, type, spelling=canonical(written), hashed_as=hashed_as)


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

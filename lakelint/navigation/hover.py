"""Describes the name or the star under a cursor."""

import re
from collections.abc import Iterator, Sequence

from lakelint.checks.context import Context
from lakelint.documents.node import Node
from lakelint.findings.hover import (
    ColumnsHover,
    Hover,
    HoverPart,
    HoverRow,
    MacroHover,
    UnknownHover,
    VariableHover,
)
from lakelint.model.jinja import JINJA_STRING
from lakelint.model.tables import Table, schema_givers
from lakelint.navigation.column_hover import column_hover
from lakelint.navigation.cursor import TextCursor
from lakelint.navigation.finding import name_at
from lakelint.navigation.links import NameLinks
from lakelint.navigation.stars import stars_at
from lakelint.navigation.subjects import (
    JobSymbol,
    MacroName,
    NameAtCursor,
    Subject,
    Unresolved,
    VariableName,
)
from lakelint.sql.relations import Relation, SymbolKind
from lakelint.sql.schemas import Presence

_MOST_PARTS = 5
_SIGNATURE = re.compile(
    rf"""\W*\w+\s+\w+\s*\(((?:{JINJA_STRING}|[^'"])*?)\)\s*[-+]?%\}}""", re.DOTALL
).match


def hover(context: Context, path: str, line: int, column: int) -> Hover | None:
    links, cursor = NameLinks(context), TextCursor(context.documents[path], line, column)
    if stars := stars_at(links, cursor):
        return Hover(stars[0][1], [_of_relations("*", [star.relation for _, _, star in stars])])
    if (named := name_at(links, cursor)) is None:
        return None
    # `select amount` is shown as the column that it makes, whose origin is the one that it reads.
    subjects = named.declares or named.reads
    if tables := schema_givers([each for each in subjects if isinstance(each, Table)]):
        subjects = [*tables]
    parts = [_part(links, named, subject) for subject in subjects[:_MOST_PARTS]]
    return Hover(named.span, [part for n, part in enumerate(parts) if part not in parts[:n]])


def _part(links: NameLinks, named: NameAtCursor, subject: Subject) -> HoverPart:
    if isinstance(subject, Unresolved):
        return UnknownHover(subject.name, subject.reason)
    if isinstance(subject, MacroName):
        signature = _SIGNATURE(subject.source)
        return MacroHover(subject.name, signature and " ".join(signature[1].split()))
    if isinstance(subject, VariableName):
        if (at := subject.at) is None:
            return VariableHover(subject.name, "")
        declared = Node.of(links.documents[at.path].stripped).below(at.keys)
        return VariableHover(subject.name, repr(declared.value))
    if isinstance(subject, Table):
        return _of_table(links, subject)
    if isinstance(subject, JobSymbol) and links.symbol(subject).kind is not SymbolKind.COLUMN:
        relations = [each for id, each in links.index(subject.job).relations if id == subject.id]
        return _of_relations(links.symbol(subject).name, relations)
    return column_hover(links, subject, named.span)


def _of_table(links: NameLinks, table: Table) -> ColumnsHover:
    schema, described = links.graph.schema(table), links.descriptions(table)
    known = schema.columns.values()
    rows = [HoverRow(each.name, str(each.type), each.certain) for each in known if each.name]
    if schema.others is Presence.UNKNOWN:  # Documentation may be stale, so it adds only to these.
        others = (each for key, each in described.items() if key and key not in schema.columns)
        rows += [HoverRow(each.column, each.type, False) for each in others]
    text = described[""].text if "" in described else ""
    return ColumnsHover(table.label, text, rows, schema.others is not Presence.ABSENT)


def _of_relations(name: str, branches: Sequence[Relation]) -> ColumnsHover:
    """The rows that a name or a star stands for, on each branch of its template."""
    is_open = not (branches and all(each.is_closed for each in branches))
    return ColumnsHover(name, "", list(_rows(branches)), is_open)


def _rows(branches: Sequence[Relation]) -> Iterator[HoverRow]:
    for number, relation in enumerate(branches):
        for field in relation.columns():
            found = [each.find(field.name.lower()) for each in branches]
            if field.name and not any(found[:number]):
                is_agreed = all(each.type == field.type for each in found[1:] if each)
                type = str(field.type) if is_agreed else ""
                yield HoverRow(field.name, type, field.certain and all(found))

"""A hover as Markdown. What users wrote stays text, and secrets are masked."""

from collections.abc import Iterator

from lakelint.findings.hover import (
    ColumnHover,
    ColumnsHover,
    Hover,
    HoverPart,
    MacroHover,
    ReaderCounts,
    VariableHover,
)
from lakelint.masking import is_secret_name, masked, masked_line
from lakelint.model.sql_text import without_stand_ins
from lakelint.report.markdown_text import code, code_block, prose, row
from lakelint.report.wording import counted

NOT_KNOWN = "not known"

_MOST_COLUMNS = 100
_MOST_ORIGINS = 8


def hover_markdown(hover: Hover) -> str:
    return "\n\n---\n\n".join("\n\n".join(_paragraphs(part)) for part in hover.parts)


def _paragraphs(part: HoverPart) -> Iterator[str]:
    if isinstance(part, ColumnHover):
        yield from _column(part)
    elif isinstance(part, ColumnsHover):
        yield from _columns(part)
    elif isinstance(part, MacroHover) and part.parameters is None:
        yield f"{_name(part.name)}: its parameters are {NOT_KNOWN}."
    elif isinstance(part, MacroHover):
        yield code_block([masked_line(f"{part.name}({part.parameters})")], "text")
    elif isinstance(part, VariableHover) and not part.value:
        yield f"{_name(part.name)}: its value is {NOT_KNOWN}, since no file of the project sets it."
    elif isinstance(part, VariableHover):
        value = "***" if is_secret_name(part.name) else masked_line(part.value)
        yield f"{_name(part.name)} = {code(value)}"
    else:
        yield f"{_name(part.name)}: {NOT_KNOWN}, since {_text(part.reason)}."


def _column(column: ColumnHover) -> Iterator[str]:
    type = _name(column.type) or f"type {NOT_KNOWN}"
    yield f"{_name(column.name)}: {type}{' (as documented)' if column.is_type_documented else ''}"
    if column.description:
        yield f"Description: {_text(column.description)}"
    yield _origin(column)
    yield _readers(column.readers)
    if column.doubt:
        yield f"Not certain: {_text(column.doubt)}."


def _origin(column: ColumnHover) -> str:
    if column.origins is None:
        return f"Origin: {NOT_KNOWN}"
    shown = [
        _name(each.label) if each.is_proven else f"perhaps {_name(each.label)}"
        for each in column.origins[:_MOST_ORIGINS]
    ]
    if rest := column.origins[_MOST_ORIGINS:]:
        shown.append(f"and {len(rest)} more")
    return f"Origin: {'' if column.is_copy else 'computed from '}{', '.join(shown) or 'no column'}"


def _readers(readers: ReaderCounts | int) -> str:
    if isinstance(readers, int):
        return f"Named in {counted(readers, 'place')} of its query"
    tests = f", and {counted(readers.tests, 'test')}" if readers.tests else ""
    possible = f"; {readers.possible} more may read it" if readers.possible else ""
    return f"Readers: {readers.proven}{tests}{possible}"


def _columns(table: ColumnsHover) -> Iterator[str]:
    name, columns = _name(table.name), table.columns
    if not columns and table.is_open:
        yield f"{name}: its columns are {NOT_KNOWN}."
    else:
        more = ", and perhaps more" if table.is_open else ""
        yield f"{name}: {counted(len(columns), 'column')}{more}"
    if table.description:
        yield f"Description: {_text(table.description)}"
    rows = [
        row(f"{_name(c.name)}{'' if c.is_certain else ' (not proven)'}", _name(c.type) or NOT_KNOWN)
        for c in columns[:_MOST_COLUMNS]
    ]
    if rows:
        yield "\n".join([row("Column", "Type"), "|---|---|", *rows])
    if rest := columns[_MOST_COLUMNS:]:
        yield f"And {len(rest)} more."


def _name(text: str) -> str:
    return code(masked(without_stand_ins(text)))


def _text(text: str) -> str:
    return prose(" ".join(masked(text).split()))

"""Reads the rows of `information_schema.columns`, as a console or a spreadsheet saves them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lakelint.errors import CannotRun

_DELIMITERS = ",;\t|"
_MOST_LINES_ABOVE_HEADER = 50
_REQUIRED = ("table_name", "column_name", "data_type")
_NULLS = ("", "null", "\\n", "<null>", "[null]", "(null)")
_SIZES = {
    "character": ("character_maximum_length",),
    "character varying": ("character_maximum_length",),
    "numeric": ("numeric_precision", "numeric_scale"),
}
_POSITION = re.compile(r"(\d{1,9}|\d{1,3}[,. \xa0]\d{3})(?:[.,]0+)?").fullmatch
_EXPONENT = re.compile(r"(?i)\d(?:\.\d+)?e\+?0?\d").fullmatch
_RULE = re.compile(r"[-+=|: ]*").fullmatch  # A line of a table that a terminal draws.


class ColumnRow(NamedTuple):
    line: int
    database: str  # Empty if the export does not say, and so is `schema`.
    schema: str
    table: str
    name: str
    type: str
    position: int  # 0 if the export does not say.


def column_rows(path: str, text: str) -> Iterator[ColumnRow]:
    """The columns that a star gives. A row that is damaged stops the import."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # A struct's type may be long.
    if "\0" in text:
        raise CannotRun(f"{path}: this is not a text file")
    lines = io.StringIO(text, newline="").readlines()
    above, delimiter, header = _header(path, lines)
    for line, cells in _records(path, lines, above, delimiter):
        if _RULE("".join(cells)) or _is_remark(cells) or _is_header(cells, header):
            continue
        if len(cells) < len(header) - _unnamed_at_end(header) or any(cells[len(header) :]):
            counts = f"{len(cells)} values, and the header has {len(header)}"
            raise CannotRun(f"{path}:{line}: the row has {counts}; is it cut off, or badly quoted?")
        if row := _row(path, line, dict(zip(header, cells, strict=False))):
            yield row


def _records(
    path: str, lines: list[str], above: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row below the header, with the number of its first line."""
    rows = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in rows:
            yield line, [cell.strip() for cell in cells]
            line = above + rows.line_num + 1
    except csv.Error as error:
        raise CannotRun(f"{path}:{line}: the row is badly quoted: {error}") from None


def _header(path: str, lines: list[str]) -> tuple[int, str, list[str]]:
    """How many lines come before the rows, the delimiter, and the header's names."""
    nearest: list[str] = []
    for number, line in enumerate(islice(lines, _MOST_LINES_ABOVE_HEADER), 1):
        for delimiter in _DELIMITERS:
            header = _headings(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            present = [name for name in _REQUIRED if name in header]
            if len(present) == len(_REQUIRED):
                return number, delimiter, header
            nearest = max(nearest, present, key=len)
    lacking = ", ".join(name for name in _REQUIRED if name not in nearest)
    raise CannotRun(
        f"{path}:1: no header names {lacking}; give dbt's catalog.json, or a CSV export of "
        "information_schema.columns with its header"
    )


def _headings(cells: list[str]) -> list[str]:
    """`Table Name` and `c.TABLE_NAME` both become `table_name`."""
    return ["_".join(re.findall(r"[^\W_]+", cell.rpartition(".")[2].lower())) for cell in cells]


def _unnamed_at_end(header: list[str]) -> int:
    return next(number for number, name in enumerate(reversed(header)) if name)


def _is_remark(cells: list[str]) -> bool:
    """Whether a row is only some words, such as `(12 rows)`."""
    first, *others = cells
    return " " in first and not any(others)


def _is_header(cells: list[str], header: list[str]) -> bool:
    """Whether a row repeats the header, as where two exports were joined."""
    return _headings(cells[:1]) == header[:1] and _headings(cells) == header


def _row(path: str, line: int, cells: dict[str, str]) -> ColumnRow | None:
    """None for a pseudo-column, or for a member of a struct."""
    for name in _REQUIRED:
        if not cells[name]:
            raise CannotRun(f"{path}:{line}: the row has no {name}")
    column = cells["column_name"]
    is_member = cells.get("field_path", column) != column
    if is_member or cells.get("is_hidden", "").lower() in ("yes", "true"):
        return None
    written = cells.get("ordinal_position", "0")
    if written.lower() in _NULLS and column.startswith("_"):
        return None  # BigQuery gives _PARTITIONTIME no position.
    if _EXPONENT(written):
        written = f"{float(written):.2f}"
    if not (position := _POSITION(written)):
        raise CannotRun(f"{path}:{line}: ordinal_position must be a whole number")
    database, schema = (cells.get(name, "") for name in ("table_catalog", "table_schema"))
    number = int(re.sub(r"\D", "", position[1]))
    return ColumnRow(line, database, schema, cells["table_name"], column, _type(cells), number)


def _type(cells: dict[str, str]) -> str:
    """The type as dbt's catalog has it. In Databricks and PostgreSQL, `data_type` says less."""
    type, own = cells["data_type"], cells.get("udt_name", "")
    if own and type == "USER-DEFINED":
        return own
    if own.startswith("_") and type == "ARRAY":
        return f"{own[1:]}[]"
    sizes = (cells.get(heading, "") for heading in _SIZES.get(type, ()))
    if size := ",".join(filter(str.isdecimal, sizes)):
        return f"{type}({size})"
    full = cells.get("full_data_type", "")
    return type if full.lower() in _NULLS else full

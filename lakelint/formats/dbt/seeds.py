"""The columns of a CSV file, from its start alone."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from lakelint.cache.revision import Revision, start_of
from lakelint.documents import Fault, Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.contracts import Dialects, typed_column
from lakelint.model.tables import Column
from lakelint.sql.schemas import DATETIME, NUMBER, TEXT

LFS_POINTER = "version https://git-lfs."

# What dbt certainly makes of a column whose every value is like this.
_FAMILIES = {
    NUMBER: re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?").fullmatch,
    DATETIME: re.compile(r"[12]\d{3}-(?:0[1-9]|1[0-2])-[0-3]\d(?:[ T]\d\d:\d\d:\d\d)?").fullmatch,
}
_WORDS = re.compile(r"(?!(?i:true|false|null|nan|inf|infinity)$)[A-Za-z][A-Za-z _]*").fullmatch


def lfs_pointer(revision: Revision, path: str) -> str:
    """The file's text, if it only points to content that Git LFS keeps."""
    text = start_of(revision, path)[0]
    return text if text.startswith(LFS_POINTER) else ""


def csv_columns(
    revision: Revision, path: str, delimiter: str, types: Node, dialects: Dialects
) -> list[Column] | Fault | None:
    """None if they cannot be known."""
    text, is_whole, problem = start_of(revision, path)
    if lfs_pointer(revision, path):
        return None
    if problem:
        return Fault(Place(path), problem)
    if text.startswith("<" * 7):
        return Fault(Place(path), "cannot read the file: it holds merge conflict markers")
    rows = filter(None, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter[:1] or ","))
    try:
        header = next(rows, None)
        if header is None or not (is_whole or "\n" in text or "\r" in text):
            raise csv.Error("the file is empty" if is_whole else "it is too long")
        if len(header) == 1 and (other := re.search(r"[;\t|]", header[0])):
            raise csv.Error(f"its columns are split by {other[0]!r}; set the seed's `delimiter`")
    except (csv.Error, ValueError) as error:
        return Fault(Place(path), f"cannot read the header: {error}")
    try:
        values = list(rows) if is_whole else []
    except csv.Error:
        values = []
    if wide := next((n for n, row in enumerate(values, 1) if len(row) > len(header)), 0):
        counts = f"{len(values[wide - 1])} values, and the header has {len(header)}"
        return Fault(Place(path), f"cannot load the seed: row {wide} has {counts}")
    declared = {member.key: member.text for member in types.members()}
    columns = []
    for index, name in enumerate(_names(header)):
        at = Place(path, word=header[index].strip(), offset=0)
        column = typed_column(name, at, declared.get(name), dialects)
        if name not in declared:
            column = column._replace(
                stored_as=_family([row[index] for row in values if row[index:]])
            )
        columns += [column] if name else []
    return columns


def _names(header: list[str]) -> list[str]:
    """dbt calls a column with no name by its letter, and numbers a name that comes again."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for index, cell in enumerate(header):
        name = first = cell or ascii_lowercase[index % 26] * (index // 26 + 1)
        while name in names:
            repeats[first] += 1
            name = f"{first}_{repeats[first] + 1}"
        names[name] = None
    return [name.strip() for name in names]


def _family(cells: Sequence[str]) -> str | None:
    filled = [cell for cell in cells if cell and cell != "null"]
    if any(map(_WORDS, filled)):
        return TEXT
    return next(
        (name for name, fits in _FAMILIES.items() if filled and all(map(fits, filled))), None
    )

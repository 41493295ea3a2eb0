"""Finds the files that DuckDB SQL reads, from its tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.sql.lexer import code_tokens

ENGINE = "duckdb"
VARIABLE = r"\$\{[^{}]*\}"  # Duckle fills it in before the SQL runs.

_READERS = (
    r"read_(?:parquet|csv|json|ndjson|xlsx|avro)(?:_auto)?|(?:parquet|delta|iceberg)_scan|st_read"
)
_SUFFIXES = r"\.(?:parquet|[ct]sv|json|jsonl|ndjson|xlsx|avro)(?:\.gz|\.zst)?"
_READER = re.compile(_READERS).fullmatch
_DATA_FILE = re.compile(rf"""(['"]).+{_SUFFIXES}\1""").fullmatch
_MAY_NAME_A_FILE = re.compile(f"{_READERS}|{_SUFFIXES}").search
_BEFORE_A_TABLE = ("from", "join", "pivot", "unpivot", "describe", "summarize")
_AFTER_TABLES = ("select", "where", "group", "having", "qualify", "window", "order", "limit", ";")
# With these, the columns are named by their positions.
_RENAMING = ("names", "column_names", "columns", "normalize_names")


class FileRead(NamedTuple):
    start: int
    end: int
    paths: list[str]
    is_table: bool = True  # False for a file that is named in any other way.
    by_name: bool = False  # A column need be in only one of the files.
    renames: bool = False


class _Tokens:
    def __init__(self, text: str) -> None:
        self.found = code_tokens(text, ENGINE, VARIABLE)
        self.words = [each.text.lower() for each in self.found] + ["", ""]

    def closer(self, index: int) -> int:
        """The bracket that closes the one at `index`, or the last token."""
        depth = 0
        for at in range(index, len(self.found)):
            depth += (self.words[at] == "(") - (self.words[at] == ")")
            if not depth:
                return at
        return len(self.found) - 1

    def paths(self, first: int, last: int) -> list[str]:
        """Those of a first argument that is made of strings, `||` and a list. Otherwise none."""
        paths, depth = [""], 0
        for at in range(first, last):
            word = self.words[at]
            depth += (word in "([") - (word in ")]")
            if word == "," and not depth:
                break
            if word == ",":
                paths.append("")
            elif word[0] in "'\"":
                paths[-1] += self.found[at].unquoted
            elif word not in ("(", ")", "[", "]", "||", "list_value", "array"):
                return []
        return list(filter(None, paths))


def files_read(text: str) -> Iterator[FileRead]:
    if not _MAY_NAME_A_FILE(text.lower()):
        return
    tokens = _Tokens(text)
    words, done = tokens.words, 0
    in_from = [False]  # For each open bracket.
    for index, token in enumerate(tokens.found):
        if index < done:
            continue
        word, previous = words[index], words[index - 1]
        if _READER(word) and words[index + 1] == "(":
            last = tokens.closer(index + 1)
            if paths := tokens.paths(index + 2, last):
                options = dict(zip(words[index:last], words[index + 1 : last + 1], strict=True))
                renames = any(options.get(name) in ("=", ":") for name in _RENAMING)
                end, done = tokens.found[last].end, last + 1
                yield FileRead(token.start, end, paths, True, "union_by_name" in options, renames)
        elif _DATA_FILE(word):
            is_table = previous in _BEFORE_A_TABLE or (previous == "," and in_from[-1])
            is_table = is_table and words[index - 2] != "distinct"
            if is_table or (word[0] == "'" and (in_from[-1] or any(in_from[:-1]))):
                yield FileRead(token.start, token.end, [token.unquoted], is_table)
        elif word in "([":
            in_from.append(False)
        elif word in ")]" and len(in_from) > 1:
            in_from.pop()
        elif word == "from" or word in _AFTER_TABLES:
            in_from[-1] = word == "from"

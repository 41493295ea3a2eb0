"""Splits a file into statements, and a statement into tokens.

sqlglot is not used: it leaves much DDL unparsed, reads `RENAME a TO b` as a table's rename, and
takes longer to import than a whole history takes to replay.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

POSTGRES, MYSQL, SQLITE = "postgres", "mysql", "sqlite"
WORD, QUOTED, STRING, SYMBOL, UNCLOSED = "word", "quoted", "string", "symbol", "unclosed"
DOLLAR_QUOTE = r"\$\w*\$"

_PLAIN_STRING = r"'[^']*(?:''[^']*)*'"
_ESCAPED_STRING = r"'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'"
_DOUBLE_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_BACKTICKED = r"`[^`]*(?:``[^`]*)*`"
_BLOCK_COMMENT = r"/\*.*?\*/"
# Each engine's comments, strings and quoted names.
_SYNTAX = {
    POSTGRES: (
        # A comment may hold another, and a line that starts with a backslash is for psql.
        r"--[^\n]*|/\*(?:[^*/]|\*(?!/)|/(?!\*)|/\*(?:[^*]|\*(?!/))*\*/)*\*/|\\[^\n]*",
        rf"[Ee]{_ESCAPED_STRING}|{_PLAIN_STRING}|(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)",
        f"{_DOUBLE_QUOTED}|{_BACKTICKED}",
    ),
    MYSQL: (
        # What stands between /*!50001 and */ is run.
        rf"(?:--|\#)[^\n]*|/\*M?!\d*|\*/|{_BLOCK_COMMENT}",
        _ESCAPED_STRING,
        r'"[^"\\]*(?:(?:\\.|"")[^"\\]*)*"|' + _BACKTICKED,
    ),
    SQLITE: (
        rf"--[^\n]*|{_BLOCK_COMMENT}",
        _PLAIN_STRING,
        rf"{_DOUBLE_QUOTED}|{_BACKTICKED}|\[[^\]\[]*\]",
    ),
}
_WORD = r"(?:\w|\$\{[\w:.-]{1,200}\})(?:\w|\$\{[\w:.-]{1,200}\}|\$(?!\$))*"  # Flyway fills ${x}.
_DELIMITER = re.compile(r"[ \t]+(\S+)")
# The comments by which Drizzle, goose, sql-migrate and Migratus end a statement.
_BREAK = re.compile(r"--> statement-breakpoint|-- *\+(?:goose|migrate) +StatementEnd|--;;")
_END_OF_COPY = re.compile(r"^\\\.$|\Z", re.M)
_ROUTINES = frozenset(("TRIGGER", "PROCEDURE", "FUNCTION", "EVENT"))
_NOT_BLOCKS = frozenset(("IF", "LOOP", "WHILE", "REPEAT"))
_ONLY_DATA = frozenset(("INSERT", "REPLACE", "UPDATE", "DELETE"))
_HEAD = 16  # Enough tokens for CREATE DEFINER = a@b and the like to reach the kind of object.


class MigrationToken(NamedTuple):
    kind: str
    text: str  # As written, with any quotes.
    start: int
    upper: str  # A word in upper case, or a symbol; empty for what is quoted.


def statements(text: str, dialect: str, start: int, end: int) -> Iterator[list[MigrationToken]]:
    """Those that only change rows are left out, since they can be very long."""
    delimiter = ";"
    while start < end:
        tokens, start = _statement(text, dialect, start, end, delimiter)
        first = tokens[0].upper if tokens else ""
        if first == "DELIMITER" and (new := _DELIMITER.match(text, start, end)):
            delimiter, start = new[1], new.end()
        elif first == "COPY" and any(token.upper == "STDIN" for token in tokens):
            data = _END_OF_COPY.search(text, start, end)
            start = data.end() if data else end
        elif tokens and (first not in _ONLY_DATA or tokens[-1].kind == UNCLOSED):
            yield tokens


def significant_tokens(text: str, dialect: str, start: int, end: int) -> Iterator[MigrationToken]:
    """Every token but the comments and semicolons, those of statements about rows too."""
    for match in _pattern(dialect, ";").finditer(text, start, end):
        if (kind := match.lastgroup or "") not in ("comment", "delimiter"):
            yield _token(kind, match)


def _token(kind: str, match: re.Match[str]) -> MigrationToken:
    upper = match[0].upper() if kind in (WORD, SYMBOL) else ""
    return MigrationToken(kind, match[0], match.start(), upper)


def inside(token: MigrationToken) -> tuple[int, int]:
    """The offsets of a string's contents."""
    opener = token.text.index("$", 1) + 1 if token.text[0] == "$" else 1
    prefix = token.text[0] in "Ee"
    return token.start + opener + prefix, token.start + len(token.text) - opener


def is_literal(token: MigrationToken) -> bool:
    """Whether it is a string whose contents are written as they are, with nothing escaped."""
    text = token.text
    return token.kind == STRING and (text[0] == "$" or (text[0] == "'" and "'" not in text[1:-1]))


def _statement(
    text: str, dialect: str, start: int, end: int, delimiter: str
) -> tuple[list[MigrationToken], int]:
    tokens: list[MigrationToken] = []
    open_blocks, counted = 0, 0
    for match in _pattern(dialect, delimiter).finditer(text, start, end):
        kind = match.lastgroup or ""
        if kind == "comment":
            if tokens and _BREAK.match(match[0]):
                return tokens, match.end()
            continue
        if kind == "delimiter":
            if delimiter == ";" and _is_routine(tokens):
                open_blocks += _blocks_opened(tokens[counted:])
                counted = len(tokens)
            if open_blocks <= 0:
                return tokens, match.end()
            kind = SYMBOL
        if tokens and tokens[0].upper in _ONLY_DATA and kind != UNCLOSED:
            continue
        tokens.append(_token(kind, match))
        if kind == UNCLOSED:
            break
        if tokens[-1].upper == "DELIMITER" and len(tokens) == 1:
            return tokens, match.end()
    if open_blocks + _blocks_opened(tokens[counted:]) > 0 and counted:
        tokens.append(MigrationToken(UNCLOSED, "BEGIN", tokens[0].start, ""))
    return tokens, end


def _is_routine(tokens: list[MigrationToken]) -> bool:
    """Its body may hold semicolons, between BEGIN and END."""
    for token in tokens[1:_HEAD] if tokens and tokens[0].upper == "CREATE" else ():
        if token.upper in (*_ROUTINES, "TABLE", "VIEW", "INDEX", "TYPE"):
            return token.upper in _ROUTINES
    return False


def _blocks_opened(tokens: list[MigrationToken]) -> int:
    words = ["", *(token.upper for token in tokens), ""]
    return sum(
        (word in ("BEGIN", "CASE") and before != "END")
        - (word == "END" and after not in _NOT_BLOCKS)
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if before != "."
    )


@cache
def _pattern(dialect: str, delimiter: str) -> re.Pattern[str]:
    comment, string, quoted = _SYNTAX[dialect]
    parts = {
        "delimiter": re.escape(delimiter),
        "comment": comment,
        STRING: string,
        QUOTED: quoted,
        UNCLOSED: r"""['"`]|/\*""" + (r"|\$(?:[^\W\d]\w*)?\$" if dialect == POSTGRES else ""),
        WORD: _WORD,
        SYMBOL: r"\S",
    }
    return re.compile("|".join(f"(?P<{kind}>{part})" for kind, part in parts.items()), re.S)

r"""Splits SQL into tokens, whether or not it parses. It does not load the parser.

Engines disagree on where strings and comments end. In DuckDB, `'\'` is a whole string:

    select replace(path, '\', '/') from files  -- a comment

In BigQuery the backslash escapes the quote, so that string runs on to the next one.
"""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cache
from itertools import pairwise
from typing import NamedTuple


class TokenKind(Enum):
    COMMENT = "comment"
    STRING = "string"
    QUOTED = "quoted"  # A name in quotes. In some engines, "x" is a string instead.
    NUMBER = "number"
    WORD = "word"  # A name or a keyword.
    PLACEHOLDER = "placeholder"  # Syntax of the format around the SQL, such as `${table}`.
    SYMBOL = "symbol"


class Token(NamedTuple):
    kind: TokenKind
    text: str
    start: int
    end: int

    @property
    def unquoted(self) -> str:
        """The text of a quoted name or a plain string, without its quotes."""
        if self.kind not in (TokenKind.QUOTED, TokenKind.STRING):
            return self.text
        closer = "]" if self.text[0] == "[" else self.text[0]
        return self.text[1:].removesuffix(closer).replace(closer * 2, closer)


class Syntax(NamedTuple):
    """How an engine writes strings and comments. The defaults are standard SQL's."""

    backslash_escapes: bool = False
    double_quotes_strings: bool = False
    triple_quotes: bool = False
    raw_strings: bool = False  # r'\d', in which a backslash is itself.
    escape_strings: bool = False  # e'\n', in which a backslash escapes.
    dollar_quotes: bool = False
    bracketed_names: bool = False
    nests_comments: bool = False
    line_comments: tuple[str, ...] = ("--",)


_POSTGRES = Syntax(escape_strings=True, dollar_quotes=True, nests_comments=True)
_MYSQL = Syntax(backslash_escapes=True, double_quotes_strings=True, line_comments=("--", "#"))
_HIVE = Syntax(backslash_escapes=True, double_quotes_strings=True, nests_comments=True)
_SYNTAXES = {
    **dict.fromkeys(("duckdb", "materialize", "postgres", "risingwave"), _POSTGRES),
    **dict.fromkeys(("doris", "mysql", "singlestore", "starrocks"), _MYSQL),
    **dict.fromkeys(("databricks", "spark"), _HIVE._replace(raw_strings=True)),
    **dict.fromkeys(("hive", "spark2"), _HIVE),
    **dict.fromkeys(("fabric", "tsql"), Syntax(bracketed_names=True, nests_comments=True)),
    **dict.fromkeys(("dune", "oracle", "presto", "teradata", "trino"), Syntax()),
    "bigquery": _MYSQL._replace(triple_quotes=True, raw_strings=True),
    "clickhouse": Syntax(
        backslash_escapes=True, dollar_quotes=True, nests_comments=True, line_comments=("--", "#")
    ),
    "redshift": _POSTGRES._replace(backslash_escapes=True),
    "snowflake": Syntax(backslash_escapes=True, dollar_quotes=True, line_comments=("--", "//")),
    "sqlite": Syntax(bracketed_names=True),
}
# For any other dialect, the text is read both ways, and the reading with fewer slips is taken.
_UNKNOWN = Syntax(escape_strings=True, dollar_quotes=True)
_UNKNOWN_WITH_ESCAPES = _UNKNOWN._replace(backslash_escapes=True, raw_strings=True)

_KINDS = {kind.value: kind for kind in TokenKind}
_ENCLOSED = frozenset(
    (TokenKind.COMMENT, TokenKind.STRING, TokenKind.QUOTED, TokenKind.PLACEHOLDER)
)
_STARTS_ENCLOSED = r"""[-/#'"`$\[rRbBeE]"""
_COMMENT_MARK = re.compile(r"/\*|\*/")


def tokens(text: str, dialect: str = "", placeholder: str = "") -> list[Token]:
    """Every token, comments too. A quote or comment that is never closed runs to the end.

    `placeholder` is a regular expression for the format's own syntax, which is kept whole.
    """
    if syntax := _SYNTAXES.get(dialect):
        return list(_scan(text, syntax, placeholder))
    syntaxes = (_UNKNOWN_WITH_ESCAPES, _UNKNOWN) if "\\" in text else (_UNKNOWN,)
    readings = [list(_scan(text, syntax, placeholder)) for syntax in syntaxes]
    return min(readings, key=_slips) if len(readings) > 1 else readings[0]


def nests_comments(dialect: str) -> bool:
    return _SYNTAXES.get(dialect, _UNKNOWN).nests_comments


def code_tokens(text: str, dialect: str = "", placeholder: str = "") -> list[Token]:
    """The tokens that are not comments."""
    return [
        token for token in tokens(text, dialect, placeholder) if token.kind is not TokenKind.COMMENT
    ]


def enclosed(text: str, dialect: str = "", placeholder: str = "") -> list[Token]:
    """Only the comments, strings, quoted names and placeholders, which is much quicker."""
    if dialect not in _SYNTAXES and "\\" in text:
        return [token for token in tokens(text, dialect, placeholder) if token.kind in _ENCLOSED]
    return list(_scan(text, _SYNTAXES.get(dialect, _UNKNOWN), placeholder, _ENCLOSED))


def blanked(text: str, *kinds: TokenKind, dialect: str = "", placeholder: str = "") -> str:
    """The text with spaces in place of the tokens of these kinds, so that offsets still hold."""
    parts, done = [], 0
    scan = enclosed if _ENCLOSED.issuperset(kinds) else tokens
    for token in scan(text, dialect, placeholder):
        if token.kind in kinds:
            parts += [text[done : token.start], " " * len(token.text)]
            done = token.end
    return "".join([*parts, text[done:]])


def double_quotes_strings(dialect: str) -> bool:
    """Whether an engine takes "x" for a string, and so quotes a name as `x`."""
    return _SYNTAXES.get(dialect, _UNKNOWN).double_quotes_strings


def _scan(
    text: str, syntax: Syntax, placeholder: str, kinds: frozenset[TokenKind] = frozenset(TokenKind)
) -> Iterator[Token]:
    search, end = _pattern(syntax, placeholder, kinds).search, 0
    while match := search(text, end):
        kind = _KINDS[match.lastgroup or ""]
        start, end = match.span()
        if kind is TokenKind.COMMENT and match[0] == "/*":
            end = _comment_end(text, end, syntax)
        yield Token(kind, text[start:end], start, end)


def _comment_end(text: str, start: int, syntax: Syntax) -> int:
    if not syntax.nests_comments:
        end = text.find("*/", start)
        return end + 2 if end >= 0 else len(text)
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)


def _slips(found: list[Token]) -> int:
    """Counts the signs that strings were cut in the wrong places."""
    is_open = found[-1].kind is TokenKind.STRING and not re.search(
        r".['\"$]\Z", found[-1].text, re.S
    )
    return is_open + sum(
        second.text == "\\"
        or (
            first.kind is TokenKind.STRING
            and second.kind is TokenKind.WORD
            and first.end == second.start
        )
        for first, second in pairwise(found)
    )


@cache
def _pattern(syntax: Syntax, placeholder: str, kinds: frozenset[TokenKind]) -> re.Pattern[str]:
    escapes = syntax.backslash_escapes
    quotes = ["'", '"'] if syntax.double_quotes_strings else ["'"]
    strings = [_quoted("'", escapes)]
    apart = r"(?<![\w$])"  # A string's prefix is not the end of a word.
    if syntax.triple_quotes:
        strings[:0] = (
            rf"(?:{apart}[rRbB]{{1,2}})?{q * 3}(?:\\.|[^\\])*?(?:{q * 3}|\\?\Z)" for q in quotes
        )
    if syntax.raw_strings:
        # BigQuery keeps the backslash of r'\'', and does not end the string there.
        strings += (f"{apart}[rR]{_quoted(quote, syntax.triple_quotes)}" for quote in quotes)
    if syntax.escape_strings:
        strings.append(apart + "[eE]" + _quoted("'", True))
    if syntax.dollar_quotes:
        strings.append(apart + r"(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?:(?P=tag)|\Z)")
    names = [_quoted('"', escapes and syntax.double_quotes_strings), _quoted("`", False)]
    if syntax.bracketed_names:
        names.append(r"\[[^\]]*(?:\]\][^\]]*)*\]?")
    groups = {
        TokenKind.COMMENT: rf"(?:{'|'.join(syntax.line_comments)})[^\r\n]*|/\*",
        TokenKind.STRING: "|".join(strings),
        TokenKind.QUOTED: "|".join(names),
        TokenKind.NUMBER: r"\d+(?:[eE]\d+)?(?![\w$])",
        TokenKind.WORD: r"(?:\w|\$(?!\{))+",
        TokenKind.SYMBOL: r"::|\|\||\S",
    }
    wanted = (f"(?P<{kind.value}>{each})" for kind, each in groups.items() if kind in kinds)
    # Most characters start no token, and one test of each is quicker than trying every kind.
    start = _STARTS_ENCLOSED if kinds <= _ENCLOSED else r"\S"
    own = f"(?P<{TokenKind.PLACEHOLDER.value}>{placeholder})|" if placeholder else ""
    return re.compile(f"{own}(?={start})(?:{'|'.join(wanted)})", re.DOTALL)


def _quoted(quote: str, backslash_escapes: bool) -> str:
    """A pattern for text between quotes, in which a doubled quote stands for one."""
    if backslash_escapes:
        return rf"{quote}[^{quote}\\]*(?:(?:\\.?|{quote * 2})[^{quote}\\]*)*{quote}?"
    return f"{quote}[^{quote}]*(?:{quote * 2}[^{quote}]*)*{quote}?"

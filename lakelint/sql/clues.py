"""Finds what in some SQL tells which engine it was written for.

    select iff(paid, amount::number, 0) from orders

Each clue comes with the dialects that it fits: `iff` and `number` those whose facts list them, and
`::` those that have that operator. The SQL need not parse.
"""

import re
from functools import lru_cache

from lakelint.sql.engines import engine_of
from lakelint.sql.lexer import TokenKind, enclosed

Clues = dict[str, frozenset[str]]  # The dialects that each clue fits.

# Those that can be guessed, the most used with dbt first.
USUAL_DIALECTS = (
    *("snowflake", "bigquery", "postgres", "databricks", "redshift"),
    *("duckdb", "trino", "tsql", "clickhouse"),
)
# Words before a bracket that an engine's facts may list or not, whether or not it takes them.
_GRAMMAR = frozenset(
    """all and any array case cast char cube decimal exists extract filter grouping interval like
    not numeric over position rollup row safe_cast substring table trim try_cast unnest values
    varchar""".split()  # noqa: SIM905
)
_CALLS = re.compile(r"(?<![\w.:$])(?<!\bas )([a-z]\w{2,})\(").findall
_TYPES = re.compile(r"(?:::|\bas (?=\w+ ?(?:\([\d, ]+\) ?)?\)))([a-z]\w+)").findall
_UNIT = r"(?:year|quarter|month|week|day|hour|minute|second)"
# Patterns for lower-cased SQL with single spaces, in which every string is `''`.
_SYNTAX = {
    r"::": "snowflake postgres databricks redshift duckdb clickhouse",
    r"`": "bigquery databricks clickhouse",
    r'(?:\bas |\.)"': "snowflake postgres redshift duckdb trino tsql clickhouse",
    r"(?:\bas |\.)\[[a-z_]": "tsql redshift",
    r"\w:[a-z_]": "snowflake databricks",
    r"->> ?''": "postgres duckdb",
    r"\bqualify\b": "snowflake bigquery databricks redshift duckdb clickhouse",
    r"\bilike\b": "snowflake postgres databricks redshift duckdb clickhouse",
    r"\bdistinct on\b": "postgres duckdb clickhouse",
    r"\bgroup by all\b": "snowflake bigquery databricks redshift duckdb clickhouse",
    r"\* except ?\(": "bigquery databricks clickhouse",
    r"\* exclude\b": "snowflake redshift duckdb",
    r"\) filter ?\( ?where\b": "postgres databricks duckdb trino clickhouse",
    r"\blateral view\b": "databricks",
    r"\b(?:cross|outer) apply\b|\(nolock\)": "tsql",
    r"\barray join\b|\bprewhere\b": "clickhouse",
    r"\bselect top\b": "snowflake redshift tsql clickhouse",
    r"\bsafe_cast\(": "bigquery",
    r"\btry_cast\(": "snowflake databricks redshift duckdb trino tsql",
    r"\bconvert\( ?(?:date|int|n?varchar|decimal|float|bit)": "tsql redshift",
    r"\b(?:date|timestamp|datetime)_(?:diff|trunc)\((?! ?')": "bigquery",
    rf"\bdate(?:add|diff)\( ?{_UNIT} ?,": "snowflake databricks redshift tsql clickhouse",
    rf"\binterval -?\d+ {_UNIT}": "bigquery databricks duckdb clickhouse",
    r"\bcurrent_(?:date|timestamp)\(\)": "snowflake bigquery databricks duckdb clickhouse",
    r"\bsysdate\b(?!\()": "redshift",
}


def clues_in(text: str, placeholder: str = "") -> Clues:
    """`placeholder` is a regular expression for the syntax of the format around the SQL."""
    code = _plain(text, placeholder)
    found = {
        pattern: frozenset(dialects.split())
        for pattern, dialects in _SYNTAX.items()
        if re.search(pattern, code)
    }
    found |= {f"{name}(": _with_function(name) for name in _CALLS(code)}
    found |= {f"type {name}": _with_type(name) for name in _TYPES(code)}
    return {
        clue: dialects
        for clue, dialects in found.items()
        if 0 < len(dialects) < len(USUAL_DIALECTS)
    }


def has_foreign_syntax(text: str, dialect: str) -> bool:
    """Whether SQL seems to have syntax that a dialect lacks."""
    code = _plain(text, "")
    foreign = (pattern for pattern, dialects in _SYNTAX.items() if dialect not in dialects.split())
    return any(re.search(pattern, code) for pattern in foreign)


def _plain(text: str, placeholder: str) -> str:
    parts, done = [], 0
    for token in enclosed(text, placeholder=placeholder):
        shown = {TokenKind.STRING: "''", TokenKind.QUOTED: token.text[0]}.get(token.kind, " ")
        parts += [text[done : token.start], shown]
        done = token.end
    return " ".join("".join([*parts, text[done:]]).lower().split())


@lru_cache(maxsize=4096)
def _with_function(name: str) -> frozenset[str]:
    if name in _GRAMMAR:
        return frozenset()
    return frozenset(each for each in USUAL_DIALECTS if name in engine_of(each).function_names)


@lru_cache(maxsize=1024)
def _with_type(name: str) -> frozenset[str]:
    return frozenset(each for each in USUAL_DIALECTS if name in engine_of(each).types)

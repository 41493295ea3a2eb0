"""Makes SQL parse around the parts that could not be resolved, going by what is next to each."""

import re
from typing import NamedTuple

from lakelint.formats.dbt.templates.text import Text, joined, written
from lakelint.model.jobs import UNRESOLVED

_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)|('(?:[^'\\]|\\.)*'?|"[^"]*"?|`[^`]*`?|[\w$]+|\S)""", re.DOTALL
)
_ANY_QUERY = f"select {UNRESOLVED} from {UNRESOLVED}"
_ANY_CTE = f"{UNRESOLVED} as ({_ANY_QUERY})"

_SET_OPERATIONS = {"union", "intersect"}
_CLAUSES = {"with", "select", "from", "where", "by", "having", "qualify", "limit"}
_BEFORE_A_SUBQUERY = {"as", "from", "join", "exists", "all", "materialized", *_SET_OPERATIONS}
_OPERATORS = {"and", "or", "not", "in", "is", "like", "ilike", "between", "as", "over"}
_BEFORE_A_VALUE = {"distinct", "on", "join", "case", "when", "then", "else", "interval", "top"}
_WANTS_A_VALUE = _CLAUSES | _OPERATORS | _BEFORE_A_VALUE
_START, _END = "", ""


class Patched(NamedTuple):
    sql: Text
    left_out: list[int]  # The offsets, in the file, of parts that may be any clause.


class _Position(NamedTuple):
    clause: str  # Empty where a query has yet to begin; "(" in brackets that hold a value.
    before: str
    after: str
    ends_line: bool


def patch_holes(sql: Text) -> Patched:
    if UNRESOLVED not in sql.lower():
        return Patched(sql, [])
    tokens = [match for match in _TOKEN.finditer(sql) if match[1]]
    words = [_word(match[0]) for match in tokens]
    parts: list[str] = []
    left_out = []
    clauses = [_START]
    before, done = _START, 0
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if word == UNRESOLVED:
            after = words[index + 1] if index + 1 < len(words) else _END
            gap = sql[token.end() : tokens[index + 1].start()] if after else ""
            filling = _filling(_Position(clauses[-1], before, after, "\n" in gap))
            offset = sql.piece_at(token.start()).offset
            parts += [sql.part(done, token.start()), written(filling, offset, verbatim=False)]
            done = token.end()
            if not filling and clauses[-1]:
                left_out.append(offset)
            for match in _TOKEN.finditer(filling):
                before = _advance(clauses, before, match[0])
        else:
            before = _advance(clauses, before, word)
    return Patched(joined([*parts, sql.part(done, len(sql))], 0), left_out)


def _word(token: str) -> str:
    word = token.lower()
    return UNRESOLVED if UNRESOLVED in word and word[0] != "'" else word


def _advance(clauses: list[str], before: str, word: str) -> str:
    if word == "(":
        holds_a_query = before in _BEFORE_A_SUBQUERY or not clauses[-1]
        clauses.append(_START if holds_a_query else "(")
    elif word == ")" and len(clauses) > 1:
        clauses.pop()
    elif word in _SET_OPERATIONS:
        clauses[-1] = _START
    elif word in _CLAUSES and (before, word) not in (("distinct", "from"), ("all", "by")):
        clauses[-1] = word
    elif not clauses[-1] and word not in ("all", "distinct", "by", "name"):
        clauses[-1] = "("
    return word


def _filling(position: _Position) -> str:
    clause, before, after, ends_line = position
    if not clause or (clause, before) == ("with", ")"):
        if after in ("with", "select", "(", UNRESOLVED):
            return ""
        if after == ",":
            return f", {_ANY_CTE}" if clause else f"with {_ANY_CTE}"
        return UNRESOLVED if after in (".", "as") else _ANY_QUERY
    if clause == "with" and after != "as":
        return _ANY_CTE if after in (",", "select") else f"{_ANY_CTE},"
    follows_a_value = _ends_a_value(before)
    if clause != "select":
        return "" if follows_a_value else UNRESOLVED
    if not follows_a_value and before not in ("select", "distinct", ","):
        return UNRESOLVED
    another_follows = ends_line and _starts_a_value(after)
    return ", " * follows_a_value + UNRESOLVED + "," * another_follows


def _ends_a_value(word: str) -> bool:
    return word not in _WANTS_A_VALUE and (word[-1].isalnum() or word[-1] in "_)]'\"`")


def _starts_a_value(word: str) -> bool:
    return word not in _CLAUSES | _OPERATORS | {_END} and (word[0].isalnum() or word[0] in "_'\"`*")

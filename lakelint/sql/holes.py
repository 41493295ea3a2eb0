"""Makes SQL parse around its holes, going by what is next to each.

    select id, {{ unknown() }} from orders {{ unknown() }} where id > 0

The first hole stays, as a select item. The second follows a table, so it becomes a cross join.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from lakelint.model.holes import HOLE, has_hole
from lakelint.sql.lexer import Token, TokenKind, code_tokens

# A keyword may touch the hole before it, as in `{{ macro() }}as name`.
_HOLE_BEFORE_KEYWORD = rf"{HOLE}(?=(?i:as|from|and|or|end|then|else|when|where)\b)"
_NEXT_LINE_END = re.compile(r"\s*[^\n]*").match
_ANY_QUERY = f"select {HOLE} from {HOLE}"
_ANY_CTE = f"{HOLE} as ({_ANY_QUERY})"
_ANY_JOIN = f"cross join {HOLE}"

_SET_OPERATIONS = {"union", "intersect"}
_CLAUSES = {"with", "select", "from", "where", "by", "having", "qualify", "limit"}
_BEFORE_A_SUBQUERY = {"as", "from", "join", "exists", "all", "materialized", *_SET_OPERATIONS}
_OPERATORS = {"and", "or", "not", "in", "is", "like", "ilike", "between", "as", "over"}
_BEFORE_A_VALUE = {"distinct", "on", "join", "case", "when", "then", "else", "interval", "top"}
_WANTS_A_VALUE = _CLAUSES | _OPERATORS | _BEFORE_A_VALUE
_AFTER_A_JOIN = {"", ")", "where", "group", "order", "join", "left", "inner", "full", "cross"}
_START, _END = "", ""


class Filled(NamedTuple):
    """SQL with its holes filled, and the way back to the original's offsets."""

    text: str
    # From each start on, an offset in `text` is the original's plus the matching shift.
    starts: tuple[int, ...] = (0,)
    shifts: tuple[int, ...] = (0,)
    left_out: tuple[int, ...] = ()  # The original offsets of holes that may be any clause.

    def original(self, offset: int) -> int:
        return offset - self.shifts[bisect_right(self.starts, offset) - 1]

    def is_far_from_holes(self, offset: int) -> bool:
        """Whether no hole was filled on the line of `offset`, or on a line of code next to it."""
        start = end = offset
        for _ in range(2):
            start = self.text.rfind("\n", 0, len(self.text[:start].rstrip())) + 1
            end = _NEXT_LINE_END(self.text, end).end()  # type: ignore[union-attr]
        return not any(start - 1 <= filled <= end for filled in self.starts[1:])


class _Position(NamedTuple):
    clause: str  # Empty where a query has yet to begin; "(" in brackets that hold a value.
    before: str
    after: str
    ends_line: bool


def fill_holes(text: str, dialect: str = "", *, is_query: bool) -> Filled:
    return _filled(text, dialect, is_query) if has_hole(text) else Filled(text)


@lru_cache(maxsize=512)  # A query is filled to find its tables, and again to bind it.
def _filled(text: str, dialect: str, is_query: bool) -> Filled:
    tokens = code_tokens(text, dialect, _HOLE_BEFORE_KEYWORD)
    if is_query and not tokens:  # A macro that is called in a line comment may print more lines.
        added = len(_ANY_QUERY) + 1
        return Filled(f"{_ANY_QUERY}\n{text}", (0, added), (0, added))
    words = [_word(token) for token in tokens]
    parts: list[str] = []
    starts, shifts, left_out = [0], [0], []
    clauses = [_START if is_query else "("]
    before, done = "" if is_query else "(", 0
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if word != HOLE:
            before = _advance(clauses, before, word)
            continue
        after = words[index + 1] if index + 1 < len(words) else _END
        gap = text[token.end : tokens[index + 1].start] if after else ""
        filling = _filling(_Position(clauses[-1], before, after, "\n" in gap))
        if filling in ("", _ANY_JOIN) and clauses[-1]:
            left_out.append(token.start)
        for filler in code_tokens(filling):
            before = _advance(clauses, before, filler.text)
        if filling == HOLE:
            filling = f"{token.text} " if not gap and after.isalpha() else token.text
        parts += [text[done : token.start], filling]
        done = token.end
        shifts.append(shifts[-1] + len(filling) - len(token.text))
        starts.append(done + shifts[-1])
    return Filled("".join([*parts, text[done:]]), tuple(starts), tuple(shifts), tuple(left_out))


def _word(token: Token) -> str:
    if token.kind is TokenKind.STRING:
        return "'"
    return HOLE if has_hole(token.text) else token.text.lower()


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
        if after in ("with", "(", HOLE):
            return ""
        if after in (",", "select"):
            return f", {_ANY_CTE} " if clause else f"with {_ANY_CTE} "
        return HOLE if after in (".", "as") else _ANY_QUERY
    if clause == "with" and after != "as":
        return _ANY_CTE if after in (",", "select") else f"{_ANY_CTE},"
    follows_a_value = ends_a_value(before)
    if clause == "from" and follows_a_value and after in _AFTER_A_JOIN:
        return _ANY_JOIN
    if clause != "select":
        return "" if follows_a_value else HOLE
    if not follows_a_value and before not in ("select", "distinct", ","):
        return HOLE
    another_follows = ends_line and _starts_a_value(after)
    item = f", {HOLE}" if follows_a_value else HOLE
    return f"{item}," if another_follows else item


def ends_a_value(word: str) -> bool:
    """Whether a lower-cased token may be the last of a value, so that no other can follow it."""
    return word not in _WANTS_A_VALUE and (word[-1].isalnum() or word[-1] in "_)]'\"`")


def _starts_a_value(word: str) -> bool:
    return word not in _CLAUSES | _OPERATORS | {_END} and (word[0].isalnum() or word[0] in "_'\"`*")

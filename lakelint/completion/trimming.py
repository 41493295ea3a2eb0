"""Cuts half-typed SQL down to what decides the names at the cursor, so that it parses.

    select id, case when o.| > from orders o join items i on o.id = where paid

becomes `select id, o.| from orders o join items i on true`. What is kept comes in parts. Where the
parser still stops in one, that part gives way to a simpler text. Only the binder says what any
name means.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from lakelint.completion.brackets import (
    CLOSERS,
    JOIN_WORDS,
    SET_OPERATIONS,
    STARTS_A_QUERY,
    closed,
    words_of,
)
from lakelint.completion.cursor import MARK
from lakelint.model.holes import has_hole
from lakelint.model.jobs import Dialect
from lakelint.sql.binding import parsed_in
from lakelint.sql.holes import ends_a_value, fill_holes
from lakelint.sql.lexer import TokenKind
from lakelint.sql.parse import MAX_DEPTH

_MOST_SLIPS = 6
_ANY_TABLE = "lakelint_any"
_CLAUSES = ("select", "from", "where", "prewhere", "having", "qualify", "limit", *SET_OPERATIONS)
_BEFORE_NO_NAME = ("", "as", "::", "is", "over", "interval", "with", "limit", "top", ";")
_BEFORE_A_NAME = ("lateral", "for", "rlike", "regexp", "zone", "prewhere", "div")
_WORD = re.compile(r"\w+")


@dataclass
class _Part:
    texts: list[str]  # What is written, then the simpler texts to try in its place.
    cte: str = ""  # For the body of a CTE, its name.
    reads_ctes: bool = True  # False for the text between two bodies, which only names one.


class _Clause(NamedTuple):
    keyword: str
    start: int  # The position of its keyword among the tokens.
    end: int


class Trimming:
    """One statement with the cursor's mark in it. Positions are those of its tokens."""

    def __init__(self, sql: str, dialect: Dialect) -> None:
        self._dialect = dialect
        self._sql, self._tokens = closed(sql, dialect.known_name)
        self._words = words = words_of(self._tokens)
        self._ends: dict[int, int] = {}  # The position of each opening bracket's partner.
        opened: list[int] = []
        self._around: list[int] = []  # The brackets around the cursor, outermost first.
        self._cursor = -1
        for index, word in enumerate(words):
            if word in CLOSERS:
                opened.append(index)
            elif word in (")", "]", "}") and opened:
                self._ends[opened.pop()] = index
            elif self._cursor < 0 and word.lstrip(".") == MARK:
                self._cursor, self._around = index, [*opened]
        self._name = self._cursor  # Where the dotted name at the cursor starts.
        while self._name > 1 and words[self._name - 1] == "." and self._is_name(self._name - 2):
            self._name -= 2
        # `group` or `order`, if the name is a whole term of that clause.
        self.term_of = ""

    @property
    def is_name_due(self) -> bool:
        """False where a keyword, a type or a new alias is due, as after a value or after AS."""
        if self._cursor < 0 or self._word(self._name - 1) == ".":
            return False
        earlier, before = self._word(self._name - 2), self._word(self._name - 1)
        if self._name < self._cursor or before in _BEFORE_A_NAME or has_hole(before):
            return before not in ("as", "::")
        if before == ":":  # As in the path `payload:name`.
            return self._tokens[self._name - 1].end < self._tokens[self._name].start
        is_star = before == "*" and earlier in ("select", "distinct", ",", ".")
        is_test = (earlier, before) == ("is", "not")
        return not (before in _BEFORE_NO_NAME or is_star or is_test or ends_a_value(before))

    @property
    def is_called(self) -> bool:
        return self._word(self._cursor + 1) == "("

    @property
    def bracket_follows(self) -> str:
        """The word before the nearest bracket around the cursor, unless that holds a query."""
        if not self._around or self._word(self._around[-1] + 1) in STARTS_A_QUERY:
            return ""
        return self._word(self._around[-1] - 1)

    def parsable(self) -> str:
        """SQL that parses, and gives the cursor the same scope; empty if none is found."""
        if len(self._around) > MAX_DEPTH:
            return ""
        ends = [n for n in self._level(0, len(self._words)) if self._words[n] == ";"]
        start = max((n + 1 for n in ends if n < self._cursor), default=0)
        end = min((n for n in ends if n > self._cursor), default=len(self._words))
        if "|>" in self._sql and ("|", ">") in pairwise(self._words):
            parts = [_Part([self._up_to_cursor(start)])]  # A pipe reads only what is before it.
        else:
            parts = list(self._query(start, end))
        _skip_unread_ctes(parts)
        for _ in range(_MOST_SLIPS):
            sql = " ".join(part.texts[0] for part in parts)
            filled = fill_holes(sql, self._dialect.known_name, is_query=True)
            parsed = parsed_in(filled.text, self._dialect)
            if parsed.statements:
                return sql
            if not _simplify(parts, filled.original(parsed.offset) if parsed.offset else len(sql)):
                break
        return ""

    def _query(self, start: int, end: int) -> Iterator[_Part]:
        clauses = self._clauses(start, end)
        body = clauses[0].start if clauses else end
        for bracket in self._level(start, body):
            if self._words[bracket] != "(" or self._word(bracket - 1) not in ("as", "materialized"):
                continue
            head = self._text(start, bracket + 1)
            yield _Part([head], reads_ctes=False)
            start = self._ends[bracket]
            if bracket in self._around:
                yield from self._query(bracket + 1, start)
                yield _Part([") select 1"])
                return
            name = self._word(bracket - 2) if self._words[bracket - 1] == "as" else ""
            yield _Part([self._text(bracket + 1, start), f"select * from {_ANY_TABLE}"], name)
        own = next((each for each in clauses if each.start < self._cursor < each.end), None)
        if own is None or own.keyword in SET_OPERATIONS:  # It is an arm in brackets.
            yield _Part([")" if self._word(start) == ")" else ""])
            yield from self._value(max(start, own.start if own else 0))
            return
        yield _Part([self._text(start, body), ")" if self._word(start) == ")" else ""])
        cuts = [each for each in clauses if each.keyword in SET_OPERATIONS]
        first = max((each.start for each in cuts if each.start < own.start), default=-1)
        last = min((each.start for each in cuts if each.start > own.start), default=end)
        if first >= 0:  # The first arm names the columns for ORDER BY, and for a recursive arm.
            yield _Part([f"{self._text(body, cuts[0].start)} union all", ""])
        yield from self._select([each for each in clauses if first < each.start < last], own)

    def _select(self, clauses: Sequence[_Clause], own: _Clause) -> Iterator[_Part]:
        by_keyword = {clause.keyword: clause for clause in reversed(clauses)} | {own.keyword: own}
        yield _Part(["select"])
        items = by_keyword.get("select") if own.keyword != "from" else None
        for start, end in self._split(items.start + 1, items.end) if items else ():
            if start <= self._cursor < end:
                is_excluded = self.bracket_follows in ("except", "exclude")
                yield from (
                    [_Part([self._up_to_cursor(start)])] if is_excluded else self._value(start)
                )
                break
            yield _Part([f"{self._text(start, end)},", ""] if start < end else [""])
        else:
            yield _Part(["1"])
        if tables := by_keyword.get("from"):
            yield from self._from(tables)
        if own.keyword in ("group", "order"):
            is_inner = any(bracket > own.start for bracket in self._around)
            if not is_inner and self._word(self._name - 1) in ("by", ","):
                self.term_of = own.keyword
            yield _Part([f"{own.keyword} by"])
        elif own.keyword not in ("select", "from"):
            yield _Part([own.keyword if own.keyword in ("having", "qualify") else "where"])
        if own.keyword not in ("select", "from"):
            yield from self._value(own.start)

    def _from(self, clause: _Clause) -> Iterator[_Part]:
        """Each table with its join. No condition adds a name, so only the cursor's is kept."""
        level = list(self._level(clause.start, clause.end))
        starts = [clause.start]
        for index in level:
            if self._words[index] in (",", "join"):
                while self._words[index] != "," and self._word(index - 1) in JOIN_WORDS:
                    index -= 1
                starts.append(index)
        for start, end in pairwise([*starts, clause.end]):
            on = next((n for n in level if start < n < end and self._words[n] == "on"), end)
            if not start <= self._cursor < end:
                table = self._text(start, on) + (" on true" if on < end else "")
                yield _Part([table, *self._simpler_tables(start, on)])
                continue
            if on < self._cursor:
                yield self._part(start, on + 1)
                yield from self._value(on)
            elif (inner := self._subquery(start)) is not None:
                closers = [")" for bracket in self._around if start < bracket < inner]
                yield self._part(start, inner)
                yield from self._value(start)
                yield _Part(["".join(closers)])
            else:
                yield _Part([self._up_to_cursor(start), self._text(start, end)])
            return

    def _simpler_tables(self, start: int, end: int) -> list[str]:
        """A table with only its alias, and then an unknown table under that alias."""
        level = [n for n in self._level(start + 1, end) if self._words[n] not in JOIN_WORDS]
        size = 1
        while size < len(level) and self._words[level[size]].startswith("."):
            size += 1
        joiner = "from" if self._words[start] == "from" else "cross join"
        rest = [n for n in level[size:] if self._words[n] != "as"][:1]
        alias = self._tokens[rest[0]].text if rest and self._is_name(rest[0]) else ""
        table = self._text(level[0], level[size] if level[size:] else end) if level else _ANY_TABLE
        return [f"{joiner} {name} {alias}" for name in (table, _ANY_TABLE)] + [""]

    def _value(self, start: int) -> Iterator[_Part]:
        """The name at the cursor, or the subquery that has it, without the expression around."""
        if (bracket := self._subquery(start)) is None:
            yield self._part(self._name, self._cursor + 1)
            return
        yield _Part(["("])
        yield from self._query(bracket + 1, self._ends[bracket])
        yield _Part([")"])

    def _subquery(self, start: int) -> int | None:
        """The outermost bracket from `start` on that holds a query with the cursor."""
        inside = (bracket for bracket in self._around if bracket >= start)
        return next((each for each in inside if self._word(each + 1) in STARTS_A_QUERY), None)

    def _clauses(self, start: int, end: int) -> list[_Clause]:
        starts = [index for index in self._level(start, end) if self._starts_clause(index)]
        return [_Clause(self._words[a], a, b) for a, b in pairwise([*starts, end])]

    def _starts_clause(self, index: int) -> bool:
        before, word = self._word(index - 1), self._words[index]
        if word in ("group", "order"):
            return self._word(index + 1) == "by"
        if word == "window":
            return self._word(index + 2) == "as"
        is_operator = before == "distinct" and self._word(index - 2) in ("is", "not")
        is_option = word == "except" and before == "*"
        return word in _CLAUSES and before != "as" and not is_operator and not is_option

    def _level(self, start: int, end: int) -> Iterator[int]:
        """The positions that are in no further bracket. A bracket counts as its first token."""
        while start < end:
            yield start
            start = self._ends.get(start, start) + 1

    def _split(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        commas = [index for index in self._level(start, end) if self._words[index] == ","]
        return ((a + 1, b) for a, b in pairwise([start - 1, *commas, end]))

    def _up_to_cursor(self, start: int) -> str:
        opened = (self._words[bracket] for bracket in reversed(self._around) if bracket >= start)
        return self._text(start, self._cursor + 1) + "".join(map(CLOSERS.__getitem__, opened))

    def _part(self, start: int, end: int) -> _Part:
        return _Part([self._text(start, end)])

    def _text(self, start: int, end: int) -> str:
        return (
            self._sql[self._tokens[start].start : self._tokens[end - 1].end] if start < end else ""
        )

    def _word(self, index: int) -> str:
        return self._words[index] if 0 <= index < len(self._words) else ""

    def _is_name(self, index: int) -> bool:
        return self._tokens[index].kind in (TokenKind.WORD, TokenKind.QUOTED)


def _skip_unread_ctes(parts: list[_Part]) -> None:
    """Empties each CTE that the cursor's query does not read, which saves binding it."""
    skippable = [part for part in parts if _WORD.fullmatch(part.cte)]
    kept = (part.texts[0] for part in parts if part.reads_ctes and not _WORD.fullmatch(part.cte))
    words = set(_WORD.findall(" ".join(kept).lower()))
    for part in reversed(skippable):
        if part.cte in words:
            words.update(_WORD.findall(part.texts[0].lower()))
        else:
            del part.texts[0]


def _simplify(parts: list[_Part], offset: int) -> bool:
    """Simplifies the last part that can be, of those that start by an offset. False if none can."""
    last = None
    for part in parts:
        if offset >= 0 and part.texts[1:]:
            last = part
        offset -= len(part.texts[0]) + 1
    if last:
        del last.texts[0]
    return last is not None

"""Finds what is certainly not SQL. The parser cannot say: it accepts some of this, and rejects
some SQL that engines run."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple

from sqlglot.tokenizer_core import Token
from sqlglot.tokenizer_core import TokenType as T

from lakelint.documents.schema import closest, did_you_mean
from lakelint.model.doubts import Doubt
from lakelint.sql import lexer
from lakelint.sql.clause_order import BEFORE_ANY_NAME, out_of_order
from lakelint.sql.dialects import Rules, SqlList
from lakelint.sql.parse import DIALECTS, Parsed, parse_as

_CLOSERS = {T.L_PAREN: T.R_PAREN, T.L_BRACKET: T.R_BRACKET, T.L_BRACE: T.R_BRACE}
_LATER_CLAUSES = frozenset({T.WHERE, T.GROUP_BY, T.HAVING, T.ORDER_BY, T.UNION})
_CLAUSES = _LATER_CLAUSES | {T.WITH, T.SELECT, T.FROM, T.VALUES}
_ENDS = _LATER_CLAUSES | {T.FROM, T.R_PAREN, T.SEMICOLON, None}
_NEEDS_MORE = frozenset(
    {T.WHERE, T.AND, T.OR, T.ON, T.JOIN, T.HAVING, T.GROUP_BY, T.ORDER_BY, T.FROM}
    | {T.WHEN, T.THEN, T.ELSE, T.EQ, T.NEQ, T.PLUS, T.DPIPE, T.SLASH, T.IS, T.DCOLON}
)
_NEVER_STARTS_A_VALUE = _ENDS | {T.COMMA, T.AND, T.OR, T.ON, T.JOIN, T.THEN, T.ELSE, T.WHEN}
_CHECKED = _CLAUSES | _NEEDS_MORE | {*_CLOSERS, *_CLOSERS.values(), T.COMMA, T.SEMICOLON, T.ALIAS}
_STATEMENTS = (T.CREATE, T.INSERT, T.UPDATE, T.DELETE, T.DROP, T.ALTER, T.MERGE)
_NAMES = (T.VAR, T.IDENTIFIER)
_JOIN_SIDES = (T.LEFT, T.RIGHT, T.FULL, T.INNER, T.CROSS)
_PHRASES = (("struct", T.NEQ), ("group", T.AND))
_MOST_TOKENS_BACK = 4
_MOST_COMMAS = 12
_DIGITS_FIRST = re.compile(r"\d+(?!e\d)[a-z_]", re.IGNORECASE).match
_TEMPLATE_CALLS = ("config", "ref", "source", "var")


class Mistake(NamedTuple):
    message: str
    start: int
    end: int


def find_mistake(text: str, parsed: Parsed, rules: Rules, *, wrapped: bool) -> Mistake | None:
    if not parsed.tokens:
        return _without_tokens(text, parsed)
    # Another dialect may parse it only because its comments do not nest.
    is_foreign = lexer.nests_comments(rules.name) and parsed.dialect != rules.name
    if is_foreign and "/*" in text and not parse_as(text, rules.name).tokens:
        return _never_closed(text, rules.name)
    if parsed.reason not in ("", Doubt.CANNOT_PARSE):
        return None
    mistake = _Scan(text, parsed.tokens, rules, wrapped).first_mistake()
    if mistake and not parsed.statements and not rules.name and _is_tokenized_otherwise(text):
        return None
    if mistake or parsed.statements:
        return mistake
    first = parsed.tokens[0]
    if first.token_type is T.VAR and (meant := closest(first.text, ("select", "with"))):
        return _at(first, f"`{first.text[:40]}` starts no query{did_you_mean(meant)}")
    is_query = any(token.token_type is T.SELECT for token in parsed.tokens)
    if any(token.token_type is T.PIPE_GT for token in parsed.tokens):
        return None  # The parser lacks much of pipe syntax.
    return _missing_comma(text, parsed) or (_unexpected_token(text, parsed) if is_query else None)


def _unexpected_token(text: str, parsed: Parsed) -> Mistake | None:
    from lakelint.sql.everyday import stops_in_everyday_sql

    if not stops_in_everyday_sql(text, parsed):
        return None
    token = next(token for token in parsed.tokens if token.start == parsed.offset)
    shown = "this value" if token.token_type in (T.STRING, T.NUMBER) else f"`{token.text[:40]}`"
    return _at(token, f"something is missing or out of place at {shown}")


def _without_tokens(text: str, parsed: Parsed) -> Mistake | None:
    if any(parse_as(text, name).tokens for name in DIALECTS):
        return None
    if parse_as(f"{text}\nselect 1", parsed.dialect).tokens:
        return Mistake("there is no query", 0, 0)
    return _never_closed(text, parsed.dialect)


def _never_closed(text: str, dialect: str) -> Mistake:
    """A quote or comment that is never closed is the last token, since it runs to the end."""
    start = lexer.tokens(text, dialect)[-1].start
    return Mistake("a quote or comment is never closed", start, start + 1)


def _is_tokenized_otherwise(text: str) -> bool:
    """Whether dialects may disagree on where its strings and comments end."""
    return any(mark in text for mark in ("\\", "#", "//", '"""', "$$"))


def _at(token: Token, message: str) -> Mistake:
    return Mistake(message, token.start, token.end + 1)


class _Scan:
    def __init__(self, text: str, tokens: Sequence[Token], rules: Rules, wrapped: bool) -> None:
        self._text = text
        self._tokens = tokens
        self._kinds: list[T | None] = [*(token.token_type for token in tokens), None, None, None]
        self._rules = rules
        self._wrapped = wrapped
        self._open: list[Token] = []
        self._clauses: list[T | None] = [None]  # The current one, at each depth of brackets.

    @cached_property
    def _has_pipes(self) -> bool:
        return T.PIPE_GT in self._kinds

    def first_mistake(self) -> Mistake | None:
        kinds = self._kinds
        if self._wrapped and kinds[0] in _STATEMENTS:
            return _at(self._tokens[0], "a query must stand here, since it is run inside brackets")
        for index in compress(count(), map(_CHECKED.__contains__, kinds)):
            token = self._tokens[index]
            if kinds[index - 1] in BEFORE_ANY_NAME and token.text.isalpha():
                continue
            if token.text == "," and kinds[index + 1] in _NAMES:  # The commonest by far.
                continue
            if message := self._check(index, token):
                return _at(token, message)
        if self._open:
            return _at(self._open[-1], f"this `{self._open[-1].text}` is never closed")
        misplaced = out_of_order(self._tokens, self._rules)
        return _at(*misplaced) if misplaced else None

    def _check(self, index: int, token: Token) -> str:
        kind, after = self._kinds[index : index + 2]
        if kind is T.COMMA:
            return self._comma(index)
        if kind in _CLOSERS:
            self._open.append(token)
            self._clauses.append(None)
            if kind is T.L_BRACE and self._kinds[index + 2] is T.L_PAREN:
                is_tag = self._tokens[index + 1].text in _TEMPLATE_CALLS
                return "a template needs two braces, as in `{{ ref(...) }}`" if is_tag else ""
            return self._bracket(index) if kind is T.L_PAREN else ""
        if kind in (T.R_PAREN, T.R_BRACKET, T.R_BRACE):
            return self._closing(index, token)
        if kind is T.SEMICOLON:
            self._clauses[-1] = None
            return "a `;` ends the query, which is run inside brackets" if self._wrapped else ""
        if kind is after and token.text[0].isalpha():
            return f"`{token.text.lower()}` stands twice"
        if kind is T.ALIAS:
            return self._alias(index)
        if kind in _CLAUSES and self._starts_clause(index):
            is_repeated = kind is self._clauses[-1] is T.WHERE
            self._clauses[-1] = kind
            if is_repeated and not self._has_pipes:
                return "the query has a second `where`"
        if (
            kind is T.SELECT
            and self._selects_nothing(index)
            and not self._rules.allows_empty_select
        ):
            return "the select list is empty"
        if kind is T.SELECT and after is T.COMMA:
            return "the select list starts with a comma"
        if kind in _NEEDS_MORE and after in _NEVER_STARTS_A_VALUE and not self._is_exempt(index):
            return f"`{token.text.lower()}` has nothing after it"
        return ""

    def _selects_nothing(self, index: int) -> bool:
        """After other words, a last `select` may be a column's name, as Spark allows."""
        before, after = self._kinds[index - 1], self._kinds[index + 1]
        is_last = after in (None, T.SEMICOLON) and before in (None, T.R_PAREN, T.UNION, T.ALL)
        return is_last or after is T.FROM

    def _alias(self, index: int) -> str:
        if self._kinds[index + 1] in (T.COMMA, T.R_PAREN, None):
            return "`as` has no name after it"
        start = self._tokens[index + 1].start
        is_refused = not self._rules.digits_start_names and _DIGITS_FIRST(self._text, start)
        return "a name that starts with a digit must be quoted" if is_refused else ""

    def _bracket(self, index: int) -> str:
        kinds = self._kinds
        if kinds[index + 1] is T.COMMA:
            return "a comma follows `(`"
        follows_cte_name = self._clauses[-2] is T.WITH and kinds[index - 2] in (T.WITH, T.COMMA)
        if follows_cte_name and kinds[index + 1] in (T.SELECT, T.WITH) and self._rules.cte_needs_as:
            return "`as` is missing before this CTE's query"
        return ""

    def _starts_clause(self, index: int) -> bool:
        kind, before = self._kinds[index], self._kinds[index - 1]
        if kind is T.WITH:  # Not `with offset` or `with time zone`.
            return self._clauses[-1] is None and before in (None, T.L_PAREN)
        if kind is T.VALUES:
            return self._clauses[-1] is None or before is T.FROM
        return (before, kind) != (T.DISTINCT, T.FROM)

    def _is_exempt(self, index: int) -> bool:
        kind, after, next_after = self._kinds[index : index + 3]
        is_function = after in (T.AND, T.OR) and next_after is T.L_PAREN
        # A regular pattern's `a+)`, Oracle's outer join `(+)`, and PostgreSQL's `operator(s.=)`.
        is_suffix = after is T.R_PAREN and (kind is T.PLUS or self._kinds[index - 1] is T.DOT)
        is_suffix |= (kind, after) == (T.PLUS, T.COMMA) and T.MATCH_RECOGNIZE in self._kinds
        is_type = (kind, after, next_after) == (T.DCOLON, T.UNION, T.L_PAREN)
        # `struct<>`, and the pipe operator `aggregate ... group and order by`.
        is_one_phrase = (self._tokens[index - 1].text.lower(), kind) in _PHRASES
        return (is_function and self._rules.lambdas) or is_suffix or is_type or is_one_phrase

    def _comma(self, index: int) -> str:
        after, clause = self._kinds[index + 1], self._clauses[-1]
        if after is T.COMMA:
            return "two commas stand together"
        if after is T.ALIAS and self._kinds[index + 2] in _NAMES:
            return "a comma stands before `as`"
        is_side = after in _JOIN_SIDES and self._kinds[index + 2] in (T.JOIN, T.OUTER)
        if clause is T.FROM and (after is T.JOIN or is_side):
            return "a comma stands before `join`"
        allowed = self._rules.trailing_commas
        if clause is T.WITH and after is T.SELECT and SqlList.CTES not in allowed:
            return "a comma follows the last CTE"
        if clause is T.WITH and after is T.WITH:
            return "a second `with` follows this comma"
        if after not in _ENDS or self._has_pipes:
            return ""
        if clause in (T.WHERE, T.HAVING):
            return "a comma follows the condition"
        other = SqlList.CLAUSE if clause else SqlList.ARGUMENTS
        where = SqlList.SELECT if clause is T.SELECT else other
        return "" if where in allowed else "the list ends in a comma"

    def _closing(self, index: int, token: Token) -> str:
        if not self._open or _CLOSERS[self._open[-1].token_type] is not token.token_type:
            return f"this `{token.text}` closes nothing"
        self._open.pop()
        self._clauses.pop()
        clause, following = self._clauses[-1], self._kinds[index + 1 : index + 4]
        if clause is T.WITH and following[0] in _NAMES and following[1:] == [T.ALIAS, T.L_PAREN]:
            return "a comma is missing after this CTE"
        is_depth = following[1] is T.VAR and self._tokens[index + 2].text.lower() == "depth"
        if clause is following[0] is T.WITH and self._rules.cte_needs_as and not is_depth:
            return "a second `with` follows this CTE, where a comma must"
        is_row = following[0] is T.L_PAREN and following[1] in (T.STRING, T.NUMBER, T.HEX_STRING)
        return "a comma is missing after this row" if clause is T.VALUES and is_row else ""


def _missing_comma(text: str, parsed: Parsed) -> Mistake | None:
    """The first of some commas that make it parse, where the layout shows that two items meet."""
    first = None
    for _ in range(_MOST_COMMAS):
        if (repair := _with_a_comma(text, parsed)) is None:
            return None
        token, text, parsed = repair
        first = first or _at(token, f"a comma is missing before `{token.text}`")
        if parsed.statements:
            return first
    return None


def _with_a_comma(text: str, parsed: Parsed) -> tuple[Token, str, Parsed] | None:
    """Where a comma gets the parser further: the token after it, the new text and its parse."""
    tokens, further = parsed.tokens, None
    stop = next((n for n, token in enumerate(tokens) if token.start >= parsed.offset), 0)
    for index in range(stop, max(stop - _MOST_TOKENS_BACK, 1), -1):
        token, before = tokens[index], tokens[index - 1]
        follows_alias = tokens[index - 2].token_type is T.ALIAS and before.token_type in _NAMES
        if token.token_type in _JOIN_SIDES and not text.startswith("(", token.end + 1):
            continue  # It starts a kind of join that the parser lacks.
        if follows_alias or token.line > before.line:
            repaired = f"{text[: token.start]}, {text[token.start :]}"
            result = parse_as(repaired, parsed.dialect)
            if result.statements:
                return token, repaired, result
            if further is None and result.offset > parsed.offset + len(", "):
                further = token, repaired, result
    return further

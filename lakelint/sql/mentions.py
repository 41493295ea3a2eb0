"""The names in a piece of SQL, from its tokens alone: in any dialect, valid or not."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# Only words that cannot be columns. sqlparse also calls `year`, `type` and `user` keywords.
RESERVED = frozenset(
    """all and any as asc between by case cross desc distinct else end except exists false from
    full group having ilike in inner intersect interval is join left like limit not null on or
    order outer over partition qualify right rlike select then true union using when where
    with""".split()  # noqa: SIM905
)
_ENDS_A_VALUE = frozenset({")", "]", "end", "null", "true", "false"})
_BEFORE_AN_ITEM = frozenset({"select", "distinct", ",", "."})
_SET_OPERATIONS = frozenset({"union", "intersect", "except"})
# In these clauses a name may stand for an alias of the same select.
_SEES_ALIASES = frozenset({"select", "group", "having", "qualify", "order"})
_CLAUSES = _SEES_ALIASES | {"from", "join", "on", "using", "where", "limit"}
_TAKES_A_UNIT = frozenset(
    {"extract", "datediff", "dateadd", "datepart", "timestampdiff", "timestampadd"}
)
_UNITS = frozenset({"year", "quarter", "month", "week", "day", "hour", "minute", "second", "epoch"})
_WORD = re.compile(r"[^\W\d][\w$]*")
_WORD_OR_CALL = re.compile(r"'[^'\\\n]*'|([^\W\d]\w*|[\"`]|--|/\*)(\()?")

_NAME, _KEYWORD, _LITERAL, _SYMBOL = range(4)


class _Token(NamedTuple):
    kind: int
    text: str  # A name without its quotes; a keyword in lower case.
    start: int
    end: int


_EDGE = _Token(_SYMBOL, "", 0, 0)


def mentions(text: str) -> Iterator[tuple[str, int, int]]:
    """Each name that may be a column, with its offsets. Comments, literals, functions, types
    and aliases after AS are left out; the parts of a dotted name come one by one."""
    tokens = _tokens(text)
    for index, token in enumerate(tokens):
        if _is_read(tokens, index):
            yield token.text, token.start, token.end


def dotted_names(text: str) -> Iterator[tuple[str, ...]]:
    """The lower-cased parts of each name that stands where a table's may."""
    tokens = _tokens(text)
    for index, token in enumerate(tokens):
        if token.kind == _NAME and tokens[index - 1].text in ("from", "join", ","):
            last = index
            while tokens[last + 1].text == "." and tokens[last + 2].kind == _NAME:
                last += 2
            yield tuple("".join(each.text for each in tokens[index : last + 1]).lower().split("."))


def may_mention_more(text: str, names: set[str]) -> bool:
    """Whether SQL may mention anything but these lower-cased names. It does not load the lexer."""
    words = {word for word, call in _WORD_OR_CALL.findall(text.lower()) if word and not call}
    return not words - names <= RESERVED


def new_columns(text: str) -> set[str]:
    """The lower-cased names that a query outputs under an alias and does not read from a table."""
    tokens = _tokens(text)
    made: set[str] = set()
    given: set[str] = set()
    selects = [_Select(depth=0)]
    depth = 0

    def close() -> _Select:
        select = selects.pop()
        given.update(select.reads - made)
        made.update(select.aliases - given)
        return select

    for index, token in enumerate(tokens):
        if token[:2] == (_SYMBOL, "("):
            depth += 1
            if tokens[index + 1][:2] in ((_KEYWORD, "select"), (_KEYWORD, "with")):
                selects.append(_Select(depth))
        elif token[:2] == (_SYMBOL, ")"):
            if len(selects) > 1 and selects[-1].depth == depth:
                close()
            depth -= 1
        else:
            selects[-1].take(tokens, index, depth)
    while selects:
        outer = close()
    return made if outer.has_star else made & (outer.aliases | outer.passed)


class _Select:
    """What one SELECT reads and names."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.clause = ""
        self.names_outputs = True  # Only the first branch of a union does.
        self.has_star = False
        self.reads: set[str] = set()
        self.aliases: set[str] = set()
        self.passed: set[str] = set()  # Selected under their own names.

    def take(self, tokens: list[_Token], index: int, depth: int) -> None:
        token, before = tokens[index], tokens[index - 1]
        at_top = depth == self.depth
        if token.kind == _KEYWORD and at_top:
            if token.text in _SET_OPERATIONS and before.text != "*":
                self.names_outputs = False
            elif token.text in _CLAUSES and (before.text, token.text) != ("distinct", "from"):
                self.clause = token.text
        elif token[:2] == (_SYMBOL, "*"):
            self.has_star |= at_top and before.text in _BEFORE_AN_ITEM
        elif token.kind == _NAME:
            name = token.text.lower()
            if at_top and self.clause == "select" and _is_alias(tokens, index):
                if self.names_outputs:
                    self.aliases.add(name)
            elif self._reads_columns(name) and _is_column(tokens, index):
                self.reads.add(name)
                if before.text in _BEFORE_AN_ITEM and tokens[index + 1].text in (",", "from"):
                    self.passed.add(name)

    def _reads_columns(self, name: str) -> bool:
        if self.clause in ("", "from", "join"):
            return False
        return not (self.clause in _SEES_ALIASES and name in self.aliases)


def _is_alias(tokens: list[_Token], index: int) -> bool:
    before, after = tokens[index - 1], tokens[index + 1]
    if after.kind == _NAME or after.text not in (",", "from", ")", ";", "", *_SET_OPERATIONS):
        return False
    if before[:2] == (_KEYWORD, "as"):
        return True
    ends_a_value = before.kind in (_NAME, _LITERAL) or before.text in _ENDS_A_VALUE
    return ends_a_value and not _is_interval_unit(tokens, index)


def _is_column(tokens: list[_Token], index: int) -> bool:
    return _is_read(tokens, index) and tokens[index + 1][:2] != (_SYMBOL, ".")


def _is_read(tokens: list[_Token], index: int) -> bool:
    if tokens[index].kind != _NAME:
        return False
    before, after = tokens[index - 1], tokens[index + 1]
    return not (
        after[:2] == (_SYMBOL, "(")
        or after.kind == _LITERAL  # Such as DATE '2030-01-01'.
        or before[:2] in ((_KEYWORD, "as"), (_SYMBOL, "::"))
        or (
            before.text == "("
            and tokens[index - 2].text.lower() in _TAKES_A_UNIT
            and tokens[index].text.lower() in _UNITS
        )
        or _is_interval_unit(tokens, index)
    )


def _is_interval_unit(tokens: list[_Token], index: int) -> bool:
    return (
        tokens[index - 2][:2] == (_KEYWORD, "interval")
        and tokens[index].text.lower().removesuffix("s") in _UNITS
    )


@lru_cache(maxsize=4)
def _tokens(text: str) -> list[_Token]:
    """The tokens that carry meaning, between blank ones so that each has neighbours."""
    from sqlparse import lexer
    from sqlparse import tokens as kinds

    found = [_EDGE, _EDGE]
    end = 0
    for kind, value in lexer.tokenize(text):  # type: ignore[no-untyped-call]
        start, end = end, end + len(value)
        if kind in kinds.Whitespace or kind in kinds.Comment:
            continue
        if value[0] in '"`' and len(value) > 2:
            name = value[1:-1].replace(value[0] * 2, value[0])
            found.append(_Token(_NAME, name, start + 1, end - 1))
        elif kind in kinds.Literal or kind is kinds.Name.Placeholder or value.endswith("'"):
            found.append(_Token(_LITERAL, value, start, end))
        elif words := list(_WORD.finditer(text, start, end)):  # ORDER BY is one token.
            for word in words:
                is_keyword = word[0].lower() in RESERVED and found[-1].text != "."
                kept = (_KEYWORD, word[0].lower()) if is_keyword else (_NAME, word[0])
                found.append(_Token(*kept, *word.span()))
        else:
            found.append(_Token(_SYMBOL, value, start, end))
    return [*found, _EDGE]

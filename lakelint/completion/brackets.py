"""Closes the brackets and quotes of half-typed SQL, where they were likeliest meant to end.

    select coalesce(o.| from orders o

A call cannot hold this FROM, so its bracket is closed before it.
"""

from dataclasses import dataclass

from lakelint.completion.cursor import MARK
from lakelint.sql.lexer import Token, TokenKind, code_tokens

CLOSERS = {"(": ")", "[": "]", "{": "}"}
STARTS_A_QUERY = ("select", "with", "from")
SET_OPERATIONS = ("union", "intersect", "except", "minus")
JOIN_WORDS = frozenset(
    "join inner left right full cross outer natural semi anti asof any array global".split()  # noqa: SIM905
)

_TAKE_FROM = ("extract", "substring", "substr", "trim", "overlay")
_BEFORE_AN_ARM = ("(", ")", "all", "distinct", "name", *SET_OPERATIONS)
_END = "\n;"


@dataclass
class _Bracket:
    closer: str
    after: str  # The word before it.
    is_query: bool
    clause: str = ""  # `select` or `from`, whichever came last.
    has_cursor: bool = False


def words_of(tokens: list[Token]) -> list[str]:
    """Each token in lower case. A word after a dot keeps the dot, since it is no keyword."""
    words = [token.text.lower() for token in tokens]
    for index, word in enumerate(words[:-1]):
        if word == "." and tokens[index + 1].kind is TokenKind.WORD:
            words[index + 1] = f".{words[index + 1]}"
    return words


def closed(sql: str, dialect: str) -> tuple[str, list[Token]]:
    """The SQL with a partner for every bracket, and its tokens."""
    sql, tokens = _without_open_quote(sql, dialect)
    words = words_of(tokens)
    missing = sum(map(words.count, CLOSERS)) - sum(map(words.count, CLOSERS.values()))
    cursor = sql.find(MARK)
    opened = [_Bracket("", "", is_query=True)]
    edits: list[tuple[int, int, str]] = []
    for index, word in enumerate(words):
        _, _, start, end = tokens[index]
        while missing > 0 and opened[1:] and (closer := _closer(opened[-1], words, index)):
            edits.append((start, start, closer))
            opened.pop()
            missing -= 1
        top = opened[-1]
        if word in CLOSERS:
            is_query = "".join(words[index + 1 : index + 2]) in STARTS_A_QUERY
            opened.append(_Bracket(CLOSERS[word], words[index - 1] if index else "", is_query))
        elif word in (")", "]", "}"):
            is_early = missing < 0 and top.has_cursor and top.clause == "select"
            if word != top.closer or is_early:
                edits.append((start, end, " "))
                missing += 1
            else:
                opened.pop()
        elif word in ("select", "from"):
            top.clause = word
        elif start == cursor:
            for bracket in opened:
                bracket.has_cursor = True
    if not (edits or opened[1:]):
        return sql, tokens
    sql += "\n" + "".join(bracket.closer for bracket in reversed(opened))
    for start, end, text in reversed(edits):
        sql = sql[:start] + text + sql[end:]
    return sql, code_tokens(sql, dialect)


def _without_open_quote(sql: str, dialect: str) -> tuple[str, list[Token]]:
    """Drops a quote that is never closed, up to the end of its line."""
    *tokens, last = code_tokens(sql + _END, dialect) or [Token(TokenKind.COMMENT, "", 0, 0)]
    if last.start > len(sql):
        return sql, tokens
    quoted = (t for t in (*tokens, last) if t.kind in (TokenKind.STRING, TokenKind.QUOTED))
    if first := next((token for token in quoted if "\n" in token.text), None):
        sql = sql[: first.start] + "''" + sql[first.start + first.text.index("\n") :]
    return sql, code_tokens(sql, dialect)


def _closer(bracket: _Bracket, words: list[str], index: int) -> str:
    """What to write before a word that cannot be inside this bracket; empty if it can."""
    before, word, following = words[index - 1], words[index], words[index + 1 : index + 4]
    if following[:2] == ["as", "("] and following[2:] in (["select"], ["with"]):
        is_first = before in ("with", "recursive") or (before == "," and not bracket.clause)
        return "" if is_first and bracket.is_query else f"{bracket.closer},"
    if bracket.is_query:
        return ")" if word == "select" and bracket.clause and before not in _BEFORE_AN_ARM else ""
    if word == "from":
        ends = before != "distinct" and bracket.after not in _TAKE_FROM
    elif word in JOIN_WORDS:
        ends = "join" in (word, *following[:2]) and bracket.after not in ("from", "join")
    else:
        ends = word in ("select", "having", "qualify")
        ends |= word == "where" and bracket.after != "filter"
        ends |= word == "group" and following[:1] == ["by"]
    return bracket.closer if ends else ""

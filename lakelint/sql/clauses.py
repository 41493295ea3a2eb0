"""Cuts SQL into its select items and clauses, as they were written, to show what an edit did.

    select id, cents / 100 as amount from orders where paid and cents > 0

The parts are the items `id` and `amount`, then `from orders`, `where paid` and `and cents > 0`.
This goes by tokens alone. It decides nothing: fingerprints say whether logic changed.
"""

from typing import NamedTuple

from lakelint.sql.lexer import Token, TokenKind, blanked, code_tokens

_JOIN_WORDS = frozenset({"left", "right", "full", "inner", "cross", "outer", "natural", "join"})
_SET_OPERATIONS = frozenset({"union", "intersect", "except"})
_CLAUSES = frozenset({"from", "where", "group", "having", "qualify", "order", "limit", "window"})
_CONDITIONS = ("where", "having", "qualify")
_ITEM = "item"
_QUOTES = '"`'


class QueryPart(NamedTuple):
    column: str | None  # The lower-cased name of a select item; None for a clause.
    words: tuple[str, ...]
    start: int
    end: int


class PartPlace(NamedTuple):
    """Where in its query a part is."""

    clause: str  # Such as `join` or `where`. It is `item` for a select item.
    cte: str  # The CTE that holds the part; empty in the main query.
    select: int  # The same for all parts of one SELECT.
    is_nested: bool  # The part belongs to a subquery of a select item or a condition.


def words_of(text: str, dialect: str = "") -> list[str]:
    """The words of some SQL, without regard to layout, comments and the case of names."""
    return [_folded(token) for token in code_tokens(text, dialect)]


def written_text(text: str, dialect: str = "") -> str:
    """Some SQL on one line, without comments."""
    uncommented = blanked(text, TokenKind.COMMENT, dialect=dialect)
    return " ".join(uncommented.split()).replace("( ", "(").replace(" )", ")")


def parts_of(text: str, dialect: str = "") -> list[QueryPart]:
    """The select items and clauses of a query and its subqueries, in the order of the text."""
    return [part for part, _ in placed_parts_of(text, dialect)]


def placed_parts_of(text: str, dialect: str = "") -> list[tuple[QueryPart, PartPlace]]:
    return _Splitter(code_tokens(text, dialect)).parts()


def _folded(token: Token) -> str:
    keeps_case = token.kind is TokenKind.STRING or token.text[0] == '"'
    return token.text if keeps_case else token.text.lower()


class _Query:
    """One SELECT, or a chain of them, while it is being read."""

    def __init__(self, cte: str = "", *, is_nested: bool = False) -> None:
        self.cte = cte
        self.is_nested = is_nested
        self.select = 0  # The token that starts the SELECT being read.
        self.clause = ""
        self.start = 0  # The first token of the part being read.
        self.depth = 0  # Of brackets and CASE within that part.
        self.names: list[str] = []  # The first arm's columns, which later arms take by position.
        self.position: int | None = None  # The next item's position, in a later arm of a union.
        self.inner: list[range] = []  # The subqueries of the part being read.


class _Splitter:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._words = [*(_folded(token) for token in tokens), "", ""]
        self._parts: list[tuple[QueryPart, PartPlace]] = []

    def parts(self) -> list[tuple[QueryPart, PartPlace]]:
        words, queries, opened = self._words, [_Query()], []
        for index, word in enumerate(words[:-2]):
            query = queries[-1]
            if words[index - 1] in (".", "as") and word.isidentifier():
                continue  # A name, even if it is spelled like a keyword.
            if word == "(" and words[index + 1] in ("select", "with"):
                is_cte = not query.clause and words[index - 1] == "as"
                cte = words[index - 2].strip(_QUOTES) if is_cte else query.cte
                is_nested = query.is_nested or query.clause in (_ITEM, *_CONDITIONS)
                queries.append(_Query(cte, is_nested=is_nested))
                opened.append(index + 1)
            elif word == ")" and not query.depth and opened:
                self._close(queries.pop(), index)
                queries[-1].inner.append(range(opened.pop(), index))
            elif word in ("(", "[", "{", "case"):
                query.depth += 1
            elif word in (")", "]", "}", "end"):
                query.depth = max(query.depth - 1, 0)
            elif not query.depth:
                self._take(query, index)
        for query in reversed(queries):
            self._close(query, len(self._tokens))
        return sorted(self._parts, key=lambda placed: placed[0].start)

    def _take(self, query: _Query, index: int) -> None:
        before, word, after = (self._words[index + n] for n in (-1, 0, 1))
        if word == "select":
            self._begin(query, _ITEM, index, index + 1)
            query.select = index
        elif word == "distinct" and before == "select" and after != "on":
            self._add(query, word, None, index - 1, index + 1)
            query.start = index + 1
        elif word == "," and query.clause == _ITEM:
            self._begin(query, _ITEM, index, index + 1)
        elif word in _SET_OPERATIONS and before != "*":
            self._begin(query, word, index, index)
            query.position = None if "name" in self._words[index : index + 4] else 0
        elif word in _CLAUSES and before not in ("distinct", "within"):
            self._begin(query, word, index, index)
        elif word in _JOIN_WORDS and before not in _JOIN_WORDS and (word == "join" or after != "("):
            self._begin(query, "join", index, index)
        elif word == "and" and query.clause in _CONDITIONS:
            written = self._words[query.start : index]
            if written.count("between") <= written.count("and") - (written[0] == "and"):
                self._begin(query, query.clause, index, index)

    def _begin(self, query: _Query, clause: str, end: int, start: int) -> None:
        self._close(query, end)
        query.clause, query.start, query.inner = clause, start, []

    def _close(self, query: _Query, end: int) -> None:
        if not query.clause or end <= query.start:
            return
        if query.clause != _ITEM:
            self._add(query, query.clause, None, query.start, end)
            return
        name = self._words[end - 1].strip(_QUOTES).lower()
        if "*" in self._words[query.start : query.start + 3] and name in (")", "*"):
            name = "*"
        if query.position is None:
            query.names.append(name)
        else:
            name = next(iter(query.names[query.position :]), name)
            query.position += 1
        self._add(query, _ITEM, name, query.start, end)

    def _add(self, query: _Query, clause: str, column: str | None, start: int, end: int) -> None:
        """Adds a part of some tokens. The words of a FROM or a JOIN leave out its subqueries."""
        inner = [] if clause in (_ITEM, *_CONDITIONS) else query.inner
        words = (self._words[n] for n in range(start, end) if not any(n in r for r in inner))
        offsets = self._tokens[start].start, self._tokens[end - 1].end
        place = PartPlace(clause, query.cte, query.select, query.is_nested)
        self._parts.append((QueryPart(column, tuple(words), *offsets), place))

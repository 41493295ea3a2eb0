"""Mends tokens where an engine takes SQL that the parser would misread.

    select case when from = dest then 1 end from legs      -- Spark reserves no `from`.
    select name from ports where 'harbor' <% name          -- An operator of PostgreSQL's pg_trgm.

The first `from` becomes a name, and `<%` becomes `operator(<%)`.
"""

from sqlglot.tokenizer_core import Token
from sqlglot.tokenizer_core import TokenType as T

from lakelint.sql.engines import Engine, engine_of

_CASTS = ("cast", "try_cast")
# The keywords that the parser never takes for a column, and that a column may well be called.
_NAMES_OF_COLUMNS = frozenset(
    {T.FROM, T.IN, T.ON, T.WHEN, T.WHERE, T.END, T.VALUES, T.BETWEEN, T.FOR, T.INTO, T.UNION}
    | {T.CREATE, T.DROP, T.INSERT, T.ALTER, T.REVOKE, T.FETCH, T.RLIKE, T.XOR, T.PARTITION_BY}
    | {T.JOIN, T.INNER, T.OUTER, T.CROSS}
)
_BEFORE_A_VALUE = frozenset(
    {T.SELECT, T.DISTINCT, T.COMMA, T.L_PAREN, T.WHERE, T.ON, T.AND, T.OR, T.NOT, T.WHEN, T.THEN}
    | {T.ELSE, T.EQ, T.NEQ, T.GROUP_BY, T.ORDER_BY, T.PARTITION_BY, T.HAVING}
)
_AFTER_A_VALUE = frozenset(
    {T.COMMA, T.R_PAREN, T.ALIAS, T.FROM, T.IS, T.IN, T.LIKE, T.ILIKE, T.BETWEEN, T.DPIPE}
    | {T.EQ, T.NEQ, T.LT, T.LTE, T.GT, T.GTE, T.AND, T.OR, T.THEN, T.ELSE, T.END}
)


def mended(text: str, tokens: list[Token], dialect: str) -> list[Token]:
    """The tokens of a text that does not parse as it is. The same list if nothing can be mended."""
    engine = engine_of(dialect)
    result = _with_keywords_as_names(tokens, engine)
    if "aliases_in_arguments" in engine.settings:
        result = _with_aliases_bracketed(result)
    return _with_operators_joined(text, result, engine.settings.get("rare_operators", "").split())


def _with_keywords_as_names(tokens: list[Token], engine: Engine) -> list[Token]:
    result = tokens
    for index in range(1, len(tokens) - 1) if engine.reserved else ():
        token = tokens[index]
        if (
            token.token_type in _NAMES_OF_COLUMNS
            and token.text.isidentifier()
            and result[index - 1].token_type in _BEFORE_A_VALUE
            and tokens[index + 1].token_type in _AFTER_A_VALUE
            and "column" not in engine.roles_refused(token.text.lower())
        ):
            result = list(tokens) if result is tokens else result
            result[index] = _like(token, T.VAR, token.text)
    return result


def _with_aliases_bracketed(tokens: list[Token]) -> list[Token]:
    """The parser takes ClickHouse's `sum(a as b)` only as `sum((a as b))`."""
    firsts, lasts = set(), set()  # The ends of each argument that has an alias.
    starts: list[int | None] = [None]  # At each depth, where a call's current argument starts.
    for index, token in enumerate(tokens):
        kind, start = token.token_type, starts[-1]
        if kind in (T.L_PAREN, T.L_BRACKET):
            is_call = kind is T.L_PAREN and tokens[index - 1].text.lower() not in _CASTS
            starts.append(index + 1 if is_call else None)
        elif kind in (T.SELECT, T.WITH):
            starts[-1] = None
        elif start is not None and kind is T.DISTINCT and start == index:
            starts[-1] = index + 1
        elif start is not None and kind in (T.COMMA, T.R_PAREN):
            if index - 2 > start and tokens[index - 2].token_type is T.ALIAS:
                firsts.add(start)
                lasts.add(index - 1)
            starts[-1] = index + 1
        if kind in (T.R_PAREN, T.R_BRACKET) and starts[1:]:
            starts.pop()
    result = []
    for index, token in enumerate(tokens):
        result += [_like(token, T.L_PAREN, "("), token] if index in firsts else [token]
        result += [_like(token, T.R_PAREN, ")")] if index in lasts else []
    return result if firsts else tokens


def _with_operators_joined(text: str, tokens: list[Token], signs: list[str]) -> list[Token]:
    result: list[Token] = []
    end = 0
    for token in tokens:
        if token.start < end:
            continue
        if sign := max((s for s in signs if text.startswith(s, token.start)), key=len, default=""):
            parts = (T.OPERATOR, "operator"), (T.L_PAREN, "("), (T.LT, sign), (T.R_PAREN, ")")
            result += [_like(token, *part) for part in parts]
            end = token.start + len(sign)
        else:
            result.append(token)
    return result if end else tokens


def with_lambdas_bracketed(tokens: list[Token], dialect: str) -> list[Token]:
    """ClickHouse's `arrayMap(x, y -> x + y, a, b)` needs no brackets around `x, y`."""
    arrows = [index for index, token in enumerate(tokens) if token.token_type is T.ARROW]
    if not arrows or "bare_lambdas" not in engine_of(dialect).settings:
        return tokens
    result: list[Token] = []
    done = 0
    for arrow in arrows:
        first = arrow - 1
        while first > done + 1 and tokens[first - 1].token_type is T.COMMA:
            first -= 2
        names = tokens[first:arrow:2]
        is_first_argument = first > done and tokens[first - 1].token_type is T.L_PAREN
        if is_first_argument and names[1:] and all(name.text.isidentifier() for name in names):
            opening, closing = _like(names[0], T.L_PAREN, "("), _like(names[-1], T.R_PAREN, ")")
            result += [*tokens[done:first], opening, *tokens[first:arrow], closing]
            done = arrow
    return result + tokens[done:]


def _like(token: Token, kind: T, text: str) -> Token:
    """Another token in the same place."""
    return Token(kind, text, token.line, token.col, token.start, token.end, token.comments)

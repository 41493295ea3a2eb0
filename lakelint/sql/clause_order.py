"""Finds clauses and keywords that are out of order. The parser accepts them in any order."""

from collections.abc import Sequence
from itertools import compress, count

from sqlglot.tokenizer_core import Token
from sqlglot.tokenizer_core import TokenType as T

from lakelint.sql.dialects import Rules

BEFORE_ANY_NAME = (T.DOT, T.ALIAS, T.COLON)  # After these, even a keyword may be a name.

# The order of clauses. HAVING ties with GROUP BY, since some engines take either first.
_RANKS = {T.WHERE: 1, T.GROUP_BY: 2, T.HAVING: 2, T.QUALIFY: 3, T.ORDER_BY: 4, T.LIMIT: 5}
_ENDS_A_VALUE = (T.VAR, T.IDENTIFIER, T.R_PAREN, T.NUMBER, T.STRING, T.ASC, T.DESC)
_AFTER_AN_ALIAS = (T.COMMA, T.FROM, T.WHERE, T.ON, T.JOIN, T.R_PAREN, None)
_CHECKED = frozenset({*_RANKS, T.SELECT, T.UNION, T.WHEN, T.THEN, T.L_PAREN, T.R_PAREN})


def out_of_order(tokens: Sequence[Token], rules: Rules) -> tuple[Token, str] | None:
    """The first misplaced keyword and a message, or None. The brackets must be balanced."""
    kinds = [*(token.token_type for token in tokens), None]
    # Pipe syntax and scripts of several statements have no single order.
    if T.PIPE_GT in kinds or T.SEMICOLON in kinds[:-2]:
        return None
    clauses: list[Token | None] = [None]  # At each depth, the query's last clause so far.
    whens: list[Token] = []  # Those that still lack their THEN.
    for index in compress(count(), map(_CHECKED.__contains__, kinds)):
        token, kind, last = tokens[index], kinds[index], clauses[-1]
        if token.text == "(":
            clauses.append(None)
        elif token.text == ")":
            clauses.pop()
        elif kinds[index - 1] in BEFORE_ANY_NAME:
            continue
        elif kind is T.WHEN:
            whens.append(token)
        elif kind is T.THEN:
            del whens[-1:]
        elif kind is T.SELECT:
            clauses[-1] = token
        elif kind is T.UNION:
            if rules.arms_need_brackets and last and last.token_type in (T.ORDER_BY, T.LIMIT):
                return last, f"an arm of a union needs brackets to have `{last.text.lower()}`"
            if rules.union_needs_quantifier and kinds[index + 1] in (T.SELECT, T.L_PAREN):
                return token, "`union` needs `all` or `distinct`"
            start = index + 1 + (kinds[index + 1] in (T.ALL, T.DISTINCT))
            if rules.arms_need_brackets and kinds[start] is T.WITH:
                return tokens[start], "an arm of a union needs brackets to have `with`"
        elif last and not _is_name(*kinds[index - 1 : index + 2]):
            if _RANKS[token.token_type] < _RANKS.get(last.token_type, 0):
                return token, f"`{token.text.lower()}` must come before `{last.text.lower()}`"
            clauses[-1] = token
    return (whens[0], "this `when` has no `then`") if whens else None


def _is_name(before: T | None, kind: T | None, after: T | None) -> bool:
    """Some engines let a column or an alias be called `limit` or `qualify`."""
    is_clause = before in _ENDS_A_VALUE and after not in _AFTER_AN_ALIAS
    return kind in (T.QUALIFY, T.LIMIT) and not is_clause

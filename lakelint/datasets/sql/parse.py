"""Parses SQL of a dialect that may not be known."""

import logging
from functools import cache, lru_cache

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.tokenizer_core import Token, TokenType

MAX_DEPTH = 60
# DuckDB is first because it reads "x" as a column: a use is then never mistaken for a string.
DIALECTS = ("duckdb", "databricks", "bigquery", "snowflake", "postgres", "tsql")

_OPENING = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
_CLOSING = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END}
_PREFIXES = {TokenType.NOT, TokenType.DASH, TokenType.PLUS, TokenType.TILDE}

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)


class Unparsable(Exception):
    """The message completes "nothing can be proven because ..."."""


@lru_cache(maxsize=64)
def parse(text: str, dialect: str | None) -> exp.Expr:
    """The tree of one statement or expression, in the first dialect that accepts it."""
    for name in dict.fromkeys((dialect or DIALECTS[0], *DIALECTS)):
        try:
            tokens = _dialect(name).tokenize(text)
            _check_depth(tokens)
            trees = _dialect(name).parser().parse(tokens, text)
        except Unparsable:
            raise
        except Exception:  # Besides its own errors, sqlglot raises built-in ones on odd input.
            continue
        statements = [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]
        if len(statements) == 1 and not isinstance(statements[0], exp.Command):
            return statements[0]
    raise Unparsable("its SQL cannot be parsed")


@cache
def _dialect(name: str) -> Dialect:
    return Dialect.get_or_raise(name)


def _check_depth(tokens: list[Token]) -> None:
    """The compiled parser recurses on the C stack, where running out is a crash."""
    depth = prefixes = 0
    for token in tokens:
        kind = token.token_type
        prefixes = prefixes + 1 if kind in _PREFIXES else 0
        if kind in _OPENING:
            depth += 1
        elif kind in _CLOSING:
            depth = max(depth - 1, 0)
        if depth + prefixes > MAX_DEPTH:
            raise Unparsable(f"its SQL is nested deeper than the limit of {MAX_DEPTH} levels")

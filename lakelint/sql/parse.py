"""Parses SQL of a dialect that may not be known, with bounded time and stack."""

import logging
import threading
from functools import cache, lru_cache

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType

from lakelint.sql.tokens import even_out

MAX_DEPTH = 60
MAX_TOKENS = 250_000
TOO_DEEP = f"its SQL is nested deeper than the limit of {MAX_DEPTH} levels"
# Those that read "x" as a column come first: a use is then never mistaken for a string.
DIALECTS = ("duckdb", "snowflake", "postgres", "databricks", "bigquery", "tsql")

# sqlglot backtracks, exponentially on some nestings, and counts the nodes that it throws away.
_NODES_PER_TOKEN = 30
# It reads struct(...) or date(...) twice, first as a type, so each counts as several levels.
_TYPE_CALL_LEVELS = 5
# Its compiled parser recurses on the C stack, where running out is a crash.
_TOKENS_FOR_USUAL_STACK = 500
_STACK_PER_TOKEN = 4096
_OPENING = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
_CLOSING = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END}

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)


class Unparsable(Exception):
    """The message completes "nothing can be proven because ..."."""


@lru_cache(maxsize=64)
def parse(text: str, dialect: str | None) -> exp.Expr:
    """The tree of one statement or expression, in the first dialect that accepts it."""
    for name in dict.fromkeys((dialect or DIALECTS[0], *DIALECTS)):
        try:
            statements = _statements(text, _dialect(name))
        except Unparsable:
            raise
        except Exception:  # Besides its own errors, sqlglot raises built-in ones on odd input.
            continue
        if len(statements) == 1 and not isinstance(statements[0], exp.Command):
            return statements[0]
    raise Unparsable("its SQL cannot be parsed")


@cache
def _dialect(name: str) -> Dialect:
    return Dialect.get_or_raise(name)


def _statements(text: str, dialect: Dialect) -> list[exp.Expr]:
    tokens = dialect.tokenize(text)
    _check_limits(tokens)
    even_out(tokens, unit_is_last=dialect == "bigquery")
    parser = dialect.parser(max_nodes=_NODES_PER_TOKEN * len(tokens) + 10_000)
    if len(tokens) <= _TOKENS_FOR_USUAL_STACK:
        trees = parser.parse(tokens, text)
    else:
        from concurrent.futures import ThreadPoolExecutor

        usual = threading.stack_size(2**23 + _STACK_PER_TOKEN * len(tokens))
        with ThreadPoolExecutor(1) as thread:
            parsing = thread.submit(parser.parse, tokens, text)
            threading.stack_size(usual)
        trees = parsing.result()
    return [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]


def _check_limits(tokens: list[Token]) -> None:
    if len(tokens) > MAX_TOKENS:
        raise Unparsable(f"its SQL is longer than the limit of {MAX_TOKENS:,} tokens")
    depths = [0]
    previous = None
    for token in tokens:
        if token.token_type in _OPENING:
            depths.append(depths[-1] + (_TYPE_CALL_LEVELS if previous in Parser.TYPE_TOKENS else 1))
            if depths[-1] > MAX_DEPTH:
                raise Unparsable(TOO_DEEP)
        elif token.token_type in _CLOSING and len(depths) > 1:
            depths.pop()
        previous = token.token_type

"""Parses SQL with bounded time and stack.

`select top 1 id from orders` is no DuckDB, so `parse` goes on to a dialect that accepts it.
"""

import gc
import logging
import re
import sys
import threading
import warnings
from collections.abc import Iterable, Sequence
from contextvars import Context
from functools import cache, lru_cache
from typing import NamedTuple

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import ParseError
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType

from lakelint.model.doubts import Doubt
from lakelint.sql.retokenize import mended, with_lambdas_bracketed
from lakelint.sql.written_calls import TAKES_ANY_ARGUMENTS, note_calls

MAX_DEPTH = 150
MAX_TOKENS = 250_000
MAX_TOKENS_ON_WINDOWS = 60_000  # The parser's stack must stay under 256 MiB there.
TOO_DEEP = f"its SQL is nested deeper than the limit of {MAX_DEPTH} levels"
# Those that read "x" as a column come first: a use is then never mistaken for a string.
DIALECTS = (
    "duckdb",
    "snowflake",
    "postgres",
    "databricks",
    "bigquery",
    "trino",
    "tsql",
    "clickhouse",
)

# Other dialects parse these too, but take a column for a type or a date unit.
# A pattern that starts with letters is found many times faster than one that starts with \b.
_HINTS = {
    "tsql": r"convert(?<!\w.{7})\s*\(\s*(?:date|int|n?varchar|decimal|float|bit)",
    "bigquery": r"_(?:(?<=\bdate_)|(?<=\btimestamp_)|(?<=\bdatetime_))(?:diff|trunc)\s*\((?!\s*')",
    "snowflake": r"date(?<!\w.{4})(?:add|diff)\s*\(\s*[a-z]",
}
_ABOUT_GRAMMAR = re.compile(
    r"Invalid expression|Expect|CTE must|\w+ does not support CTE|Failed to parse|Found multiple"
    r"|Required keyword.*\.(?:And|Or|N?EQ|[LG]TE?|Add|Sub|Mul|Div|Not|If|Case|Where|Between)'"
).match
# The parser reads `select from from legs` as a query inside a query, even where `from` is a name.
_SELECTS_FROM = re.compile(r"\s(?:from|FROM)\s+(?:from|FROM)\b").search
# sqlglot backtracks, exponentially on some nestings, and counts the nodes that it throws away.
_NODES_PER_TOKEN = 30
# It reads struct(...) or date(...) twice, first as a type, so each counts as several levels.
_TYPE_CALL_LEVELS = 12
# Its compiled parser recurses on the C stack, where running out is a crash.
_TOKENS_FOR_USUAL_STACK = 500
_STACK_PER_TOKEN = 4096
_OPENING = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
_CLOSING = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END}
_MOST_CHARACTERS_KEPT = 600_000  # Their trees take about 60 MB.

_characters_parsed = 0  # Since the trees were last freed.

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
# It compiles a query's regular expressions, of which Python may warn.
warnings.filterwarnings("ignore", category=FutureWarning, module="sqlglot")


class Parsed(NamedTuple):
    dialect: str
    tokens: list[Token]  # Empty if a quote or comment is never closed.
    statements: list[exp.Expr]  # Empty if it does not parse.
    reason: str = ""  # Why it does not.
    offset: int = 0  # Where the parser stopped.
    is_about_grammar: bool = False  # It stopped at a token, and not over a function's arguments.


@lru_cache(maxsize=128)
def parse(text: str, dialect: str, *, checks_calls: bool = False) -> Parsed:
    """Parse in this dialect or, if that fails, in the first other one that accepts the text.

    With `checks_calls`, the binder judges the arguments of calls, so the parser takes any.
    """
    global _characters_parsed
    _characters_parsed += len(text)
    own = _tried(text, dialect)
    if own.reason is not Doubt.CANNOT_PARSE and not _SELECTS_FROM(text):
        return own
    tokens = mended(text, own.tokens, dialect)
    if tokens is not own.tokens:
        again = _parse_tokens(text, tokens, dialect, takes_any_arguments=checks_calls)
        if again.statements:
            return again
    if own.reason is not Doubt.CANNOT_PARSE:
        return own
    if checks_calls and (lenient := parse_as(text, dialect, takes_any_arguments=True)).statements:
        return lenient
    others = (_tried(text, name) for name in DIALECTS if name != dialect)
    return next((parsed for parsed in others if parsed.statements), own)


def free_trees_if_many() -> None:
    """Call between jobs. A tree is a cycle, and the collector seldom looks at old ones."""
    global _characters_parsed
    if _characters_parsed > _MOST_CHARACTERS_KEPT:
        _characters_parsed = 0
        forget_trees()
        gc.collect(1)


def forget_trees() -> None:
    parse.cache_clear()
    _tried.cache_clear()


@lru_cache(maxsize=len(DIALECTS) + 1)
def _tried(text: str, dialect: str) -> Parsed:
    """Each dialect that refuses a text tries all the others, so their results are kept."""
    return parse_as(text, dialect)


def parse_as(text: str, dialect: str, *, takes_any_arguments: bool = False) -> Parsed:
    try:
        tokens = _dialect(dialect).tokenize(text)
    except MemoryError:
        raise
    except Exception:  # A quote or a comment is never closed.
        return Parsed(dialect, [], [], Doubt.CANNOT_PARSE)
    return _parse_tokens(text, tokens, dialect, takes_any_arguments)


def _parse_tokens(
    text: str, tokens: list[Token], dialect: str, takes_any_arguments: bool = False
) -> Parsed:
    try:
        if reason := _limit_passed(tokens):
            return Parsed(dialect, tokens, [], reason)
        kept = with_lambdas_bracketed(_without_last_cte_commas(tokens), dialect)
        trees = _trees(kept, text, _dialect(dialect), takes_any_arguments)
    except MemoryError:
        raise
    except RecursionError:  # The parser that is not compiled gives up before the limit.
        return Parsed(dialect, tokens, [], TOO_DEEP)
    except Exception as error:  # Besides its own errors, sqlglot raises built-in ones on odd input.
        is_grammar = isinstance(error, ParseError) and bool(_ABOUT_GRAMMAR(str(error)))
        return Parsed(
            dialect, tokens, [], Doubt.CANNOT_PARSE, _offset_of(error, tokens), is_grammar
        )
    statements = [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]
    if not statements or any(isinstance(statement, exp.Command) for statement in statements):
        return Parsed(dialect, tokens, [], Doubt.CANNOT_PARSE)
    return Parsed(dialect, tokens, statements)


def likeliest_dialect(texts: Iterable[str], among: Sequence[str] = DIALECTS) -> str:
    """The first of some dialects that parses most of some SQL."""
    texts = list(texts)
    hinted = _hinted("\n".join(texts))
    failures = {}
    for name in dict.fromkeys((*(each for each in hinted if each in among), *among)):
        results = (parse(text, name) for text in texts)
        failures[name] = sum(bool(each.statements) and each.dialect != name for each in results)
        if not failures[name]:
            break
    return min(failures, key=failures.__getitem__)


@lru_cache(maxsize=128)
def _hinted(text: str) -> list[str]:
    lowered = text.lower()
    return [name for name, hint in _HINTS.items() if re.search(hint, lowered)]


@cache
def _dialect(name: str) -> Dialect:
    dialect = Dialect.get_or_raise(name)
    note_calls(dialect.parser_class)
    return dialect


def _without_last_cte_commas(tokens: list[Token]) -> list[Token]:
    """DuckDB takes a comma after the last CTE, and sqlglot does not. `syntax` judges it."""
    kinds = [token.token_type for token in tokens]
    select, before = TokenType.SELECT, [TokenType.R_PAREN, TokenType.COMMA]
    commas = {n - 1 for n, k in enumerate(kinds) if k is select and kinds[n - 2 : n] == before}
    return [t for index, t in enumerate(tokens) if index not in commas] if commas else tokens


def _trees(
    tokens: list[Token], text: str, dialect: Dialect, takes_any_arguments: bool
) -> list[exp.Expr | None]:
    parser = dialect.parser(max_nodes=_NODES_PER_TOKEN * len(tokens) + 10_000)
    context = Context()
    context.run(TAKES_ANY_ARGUMENTS.set, takes_any_arguments)
    if len(tokens) <= _TOKENS_FOR_USUAL_STACK:
        return context.run(parser.parse, tokens, text)
    from concurrent.futures import ThreadPoolExecutor

    usual = threading.stack_size(2**23 + _STACK_PER_TOKEN * len(tokens))
    with ThreadPoolExecutor(1) as thread:
        try:
            parsing = thread.submit(context.run, parser.parse, tokens, text)
        except RuntimeError as error:
            raise MemoryError("there is no room for the SQL parser's stack") from error
        finally:
            threading.stack_size(usual)
    return parsing.result()


def _offset_of(error: Exception, tokens: list[Token]) -> int:
    details = error.errors[0] if isinstance(error, ParseError) and error.errors else {}
    position = (details.get("line"), details.get("col"))
    return next((token.start for token in tokens if (token.line, token.col) == position), 0)


def _limit_passed(tokens: list[Token]) -> str:
    most = MAX_TOKENS_ON_WINDOWS if sys.platform == "win32" else MAX_TOKENS
    if len(tokens) > most:
        return f"its SQL is longer than the limit of {most:,} tokens"
    depths = [0]
    previous = None
    for token in tokens:
        kind = token.token_type
        if kind in _OPENING:
            depths.append(depths[-1] + (_TYPE_CALL_LEVELS if previous in Parser.TYPE_TOKENS else 1))
            if depths[-1] > MAX_DEPTH:
                return TOO_DEEP
        elif kind in _CLOSING and len(depths) > 1:
            depths.pop()
        previous = kind
    return ""

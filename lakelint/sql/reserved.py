"""Finds reserved words that are used as names without quotes.

    select status, count(*) as rows from orders group by 1

BigQuery refuses this. PostgreSQL takes any word after AS, but not `user` as the name of a CTE. So
an engine's facts list, for each word, the roles in which it is refused.
"""

import re
from collections.abc import Iterator

from sqlglot import exp

from lakelint.sql.engines import Engine
from lakelint.sql.parse import Parsed, parse_as

_AFTER_AS = re.compile(r"\bas\s*$", re.IGNORECASE).search
_BEFORE_JOIN = re.compile(r"\s*join\b", re.IGNORECASE).match
_IS_CALLED = re.compile(r"\(|<>").match  # As in `rollup(a, b)` or `struct<>()`.


def reserved_names(text: str, parsed: Parsed, engine: Engine) -> Iterator[int]:
    """The offset of each name that the engine would take for a keyword."""
    if not engine.reserved:
        return
    # Another dialect's parser may take one of this engine's keywords for an alias with no AS.
    trusts_bare = parsed.dialect == engine.name and bool(parsed.statements)
    for tree in parsed.statements or _with_a_keyword_renamed(text, parsed, engine):
        for name in tree.find_all(exp.Identifier):
            if parsed.statements and name.name.lower() not in engine.reserved:
                continue
            meta = name._meta
            if not meta or None in (meta.get("start"), meta.get("end")):
                continue
            start, end = meta["start"], meta["end"] + 1
            roles = engine.roles_refused(text[start:end].lower())
            if not roles or _IS_CALLED(text, end):
                continue
            if name.name not in (text[start:end], "x" * (end - start)):  # The parser made it up.
                continue
            role = _role(name, bool(_AFTER_AS(text, max(start - 80, 0), start)))
            is_sure = not role.startswith("bare") or (trusts_bare and not _BEFORE_JOIN(text, end))
            if is_sure and role in roles:
                yield start


def _role(name: exp.Identifier, follows_as: bool) -> str:
    parent = name.parent
    if isinstance(parent, exp.Alias) and isinstance(parent.parent, exp.Select):
        return "alias" if follows_as else "bare_alias"
    if isinstance(parent, exp.Column) and name.arg_key == "table" and not parent.db:
        return "column"  # It starts a value, as a column does.
    if parent is None or name.arg_key != "this":
        return ""
    if isinstance(parent, exp.Column):
        return "member" if parent.table else "column"
    if isinstance(parent, exp.TableAlias) and isinstance(parent.parent, exp.CTE):
        return "cte"
    if isinstance(parent, exp.TableAlias):
        return "table" if follows_as else "bare_table"
    return ""


def _with_a_keyword_renamed(text: str, parsed: Parsed, engine: Engine) -> list[exp.Expr]:
    """Parse again, with a plain name of the same length for a keyword where the parser stopped."""
    tokens = parsed.tokens
    stop = next((n for n, token in enumerate(tokens) if token.start == parsed.offset), 0)
    for token in tokens[max(stop - 2, 0) : stop + 2] if parsed.is_about_grammar else ():
        word = token.text.lower()
        if word not in engine.reserved or word in ("distinct", "all"):
            continue
        alone = text[: token.start] + "x" * len(word) + text[token.end + 1 :]
        everywhere = re.sub(rf"(?i)\b{word}\b(?!\s+by\b)", "x" * len(word), text)
        for renamed in (alone, everywhere):
            if statements := parse_as(renamed, parsed.dialect).statements:
                return statements
    return []

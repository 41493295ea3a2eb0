"""Finds the CTEs that no branch of their query names.

    with spare as (select 1), paid as (select * from orders) select * from paid

The name `spare` stands only where it is defined: in the SQL of every branch, and in the file.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from lakelint.checks.unused.within_job import is_followed
from lakelint.documents import Place
from lakelint.graph.graph import Graph
from lakelint.model.diagnostics import Code, FactKind
from lakelint.model.holes import has_hole
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Excerpt, is_printed
from lakelint.sql.lexer import Token, TokenKind, blanked, code_tokens

_TAG = r"\{\#.*?(?:\#\}|\Z)|\{\{.*?(?:\}\}|\Z)|\{%.*?(?:%\}|\Z)"
_NO_CTE = re.compile(r"\{\#.*?(?:\#\}|\Z)|\b(?:ref|source)\s*\([^()]*\)", re.DOTALL)
# After a dot or AS, a word is no CTE's name.
_BARE_WORDS = re.compile(r"""(?:\.|\bas\s+)["`\[]?\w+|(\w+)""").findall


def unused_ctes(graph: Graph, jobs: Sequence[Job]) -> Iterator[tuple[Job, str, Place]]:
    """The unused CTEs in the jobs of one file, each with its job."""
    defining = [(job, names) for job in jobs if not job.stopped and (names := _ctes(graph, job))]
    if not defining or not all(_is_known(graph, job) for job in jobs if job.queries):
        return
    dialect = defining[0][0].dialect.known_name
    written = _NO_CTE.sub(" ", graph.revision.document(jobs[0].path).text)
    written = blanked(written, TokenKind.COMMENT, dialect=dialect, placeholder=_TAG)
    counts = _counts(written)
    if not any(counts[name] == 1 for _, names in defining for name in names):
        return
    queries = {sql.text: code_tokens(sql.text, dialect) for job in jobs for sql in job.queries}
    for tokens in queries.values():
        # Text that is known only at run time may name any CTE.
        if any(has_hole(token.text) and token.kind is not TokenKind.STRING for token in tokens):
            return
        counts |= _counts(" ".join(token.text for token in tokens).replace(" . ", "."))
    for job, names in defining:
        for sql in job.queries:
            for token in _definitions(queries[sql.text]):
                name, quotes = token.unquoted, int(token.kind is TokenKind.QUOTED)
                at = Excerpt(sql, token.start + quotes, token.end - quotes)
                if name.lower() in names and counts[name.lower()] == 1 and not is_printed(at):
                    yield job, name, sql.place_of(at.start, at.end)


def _ctes(graph: Graph, job: Job) -> set[str]:
    return {fact.name for fact in graph.compiled(job).facts if fact.kind is FactKind.CTE}


def _is_known(graph: Graph, job: Job) -> bool:
    """A table that is not found may be a CTE whose name is mistyped."""
    faults = graph.compiled(job).diagnostics
    is_mistyped = any(each.code is Code.UNKNOWN_TABLE and each.suggestion for each in faults)
    return is_followed(graph, job) and not (is_mistyped or job.database)


def _counts(code: str) -> Counter[str]:
    return Counter(_BARE_WORDS(code.lower()))


def _definitions(tokens: Sequence[Token]) -> Iterator[Token]:
    """Each name that stands where a CTE is defined."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if before.text.lower() in ("with", "recursive", ",") and after.text.lower() in ("as", "("):
            yield token

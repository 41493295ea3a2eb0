"""Finds the tables of which some text selects every column. The SQL may lie inside any language."""

import re
from collections.abc import Iterator
from functools import lru_cache

_LONGEST_QUERY = 4000  # Characters that are read after a star.
_COMMENT = re.compile(r"--[ \t][^\n]*|/\*[^*]{0,500}\*/")
# What follows tells it from a product and from `count(*)`.
_STAR = re.compile(
    r"(?i)\*(?=\s*(?:,|(?:from|into|except|exclude|replace|rename|ilike)\b))|(?<=\w\.)\*"
)
_TOKEN = re.compile(r"""\w+|[();]|"{3}|'{3}""")
_ENDS_QUERY = ("select", ";", '"""', "'''")
_ENDS_FROM = ("where", "group", "order", "having", "qualify", "limit", "union", "intersect")


@lru_cache(maxsize=16)
def under_stars(text: str) -> str:
    """The words of each FROM clause whose select list has a star."""
    # In a script, `--` may also start an option, so the comments are read too.
    texts = {text, _COMMENT.sub(" ", text)} if "select" in text.lower() else ()
    return " ".join(
        word for each in texts for star in _STAR.finditer(each) for word in _from(each, star.end())
    )


def _from(text: str, start: int) -> Iterator[str]:
    """The words of the FROM clause after `start`. A subquery has a select list of its own."""
    depth, subquery_depth, is_in_from = 0, 0, False
    for token in _TOKEN.finditer(text, start, start + _LONGEST_QUERY):
        word = token[0].lower()
        depth += (word == "(") - (word == ")")
        if depth < 0 or (
            not depth and (word in _ENDS_QUERY or (is_in_from and word in _ENDS_FROM))
        ):
            return
        if depth < subquery_depth:
            subquery_depth = 0
        elif word == "select" and not subquery_depth:
            subquery_depth = depth
        elif is_in_from and not subquery_depth:
            yield word
        is_in_from |= word == "from" and not depth

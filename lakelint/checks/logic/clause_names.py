"""The tables and columns that a clause names, quoted for a sentence about it.

In `left join {{ ref('payments') }} p on p.order_id = o.id`, the table is `payments`. A name is
given only if the job's file spells it, so nothing that a variable holds is shown.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from lakelint.checks.logic.code import CodePiece, JobCode
from lakelint.findings.change import some_names

_MOST_NAMED = 4
_KEYWORDS = frozenset(
    """all and any as asc between by case current_date current_timestamp date day days desc
    distinct else end exists false from having hour ilike in int interval is like month not null
    on or over qualify rlike select string then timestamp true using varchar week when where
    year""".split()  # noqa: SIM905
)
_OF_A_TABLE = re.compile(r"""(?:ref|source)\((.*)\)""")


def listed(names: Iterable[str]) -> str:
    return some_names([f"`{name}`" for name in dict.fromkeys(names)], _MOST_NAMED)


def table_in(piece: CodePiece, code: JobCode) -> str:
    """The table of a FROM or a JOIN. Empty for a subquery, or if a template chooses the table."""
    words = piece.words
    start = next((n + 1 for n, word in enumerate(words) if word in ("from", "join")), len(words))
    name, *rest = [word for word in words[start:] if word != "lateral"] or [""]
    if call := _OF_A_TABLE.fullmatch(name):
        name = ".".join(re.findall(r"'([^']+)'", call[1]))
    while rest[:1] == ["."] and rest[1:]:
        name, rest = f"{name}.{rest[1]}", rest[2:]
    name = re.sub(r'["`]', "", name)
    return name if _is_spelled(name, code) else ""


def columns_in(words: Sequence[str], code: JobCode) -> list[str]:
    """The columns that some words name, up to the first subquery."""
    words = words[: words.index("select")] if "select" in words else words
    found = (
        word.strip('`"')
        for (previous, word), following in zip(
            pairwise(("", *words)), (*words[1:], ""), strict=False
        )
        if following not in ("(", ".") and previous != "::" and word not in _KEYWORDS
        if word[:1] != '"' or previous == "." or word == words[0]
    )
    return [name for name in found if name.isidentifier() and _is_spelled(name, code)]


def partition_of(piece: CodePiece, code: JobCode) -> list[str]:
    """The columns of a window's PARTITION BY, or of a DISTINCT ON."""
    words = piece.words
    if words[:2] == ("distinct", "on"):
        return columns_in(words[3 : words.index(")")] if ")" in words else (), code)
    words = words[words.index("partition") :][2:] if "partition" in words else ()
    end = next((n for n, word in enumerate(words) if word in ("order", "as")), len(words))
    return columns_in(words[:end], code)


def grouping_of(piece: CodePiece, code: JobCode) -> list[str]:
    """The columns of a GROUP BY, with a name in place of each position."""
    beside = code.by_cte.get(piece.cte, ())
    items = [each.column for each in beside if each.column and each.select == piece.select]
    by_position = {str(position): name for position, name in enumerate(items, 1)}
    words = [
        by_position.get(word, word) if previous in ("by", ",") else word
        for previous, word in pairwise(piece.words)
    ]
    return columns_in(words, code)


def _is_spelled(name: str, code: JobCode) -> bool:
    parts = re.findall(r"\w+", name.lower())
    return bool(parts) and name[0] != "'" and code.spelled.issuperset(parts)

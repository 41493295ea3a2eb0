"""Which columns are null on the same rows."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from lakelint.checks.prints.arithmetic import NEARLY_ALL, decimal, differs, ratio
from lakelint.checks.prints.invariants import WARNING, Block, Problems, show
from lakelint.checks.prints.stats.subjects import Statistics, table_rule

BLOCK = "null_patterns"


def _patterns(table: Statistics) -> list[Block]:
    patterns: list[Block] = table[BLOCK]["patterns"]
    return patterns


def _total(table: Statistics) -> int:
    return sum(pattern["count"] for pattern in _patterns(table))


@table_rule(
    "stats.null-patterns-absent-with-nulls", "null_patterns and nulls disagree", section="2.2.10"
)
def block_follows_the_nulls(table: Statistics) -> Problems:
    """The block is there exactly when some column has nulls, unless unmeasured or disabled names
    it. Its absence tells a reader that there are none."""
    if "catalog_only" in table:
        return
    with_nulls = next((n for n in table["columns"] if table.column(n)["null_count"]), None)
    if BLOCK in table:
        if with_nulls is None:
            yield table.problem("null_patterns is present, but no column has nulls", BLOCK)
    elif with_nulls and BLOCK not in [*table.get("unmeasured", ()), *table.get("disabled", ())]:
        text = f"{with_nulls} has nulls, but the file has no null_patterns"
        yield table.problem(text, "columns", with_nulls, "null_count")


@table_rule(
    "stats.null-patterns-unknown-column", "A pattern names no column", section="2.2.10", on=BLOCK
)
def patterns_name_columns(table: Statistics) -> Problems:
    """A pattern is made of columns of this file."""
    return table.unknown_columns(
        ((BLOCK, "patterns", index, "columns", position), name)
        for index, pattern in enumerate(_patterns(table))
        for position, name in enumerate(pattern["columns"])
    )


@table_rule(
    "stats.null-patterns-duplicate-combination",
    "A pattern is listed twice",
    section="2.2.10",
    on=BLOCK,
)
def patterns_differ(table: Statistics) -> Problems:
    """Patterns divide the rows between them, so a set of columns is listed once."""
    seen: dict[frozenset[str], int] = {}
    for index, pattern in enumerate(_patterns(table)):
        first = seen.setdefault(frozenset(pattern["columns"]), index)
        if first != index:
            related = [(table.at(BLOCK, "patterns", first), "first listed here")]
            text = f"the null pattern {show(pattern['columns'])} is listed twice"
            yield table.problem(text, BLOCK, "patterns", index, related=related)


@table_rule(
    "stats.null-patterns-not-ordered", "Patterns are out of order", section="2.2.10", on=BLOCK
)
def patterns_are_ordered(table: Statistics) -> Problems:
    """The commonest pattern comes first, and equal counts go by their lists of columns."""
    for index, (earlier, pattern) in enumerate(pairwise(_patterns(table)), 1):
        if (-earlier["count"], earlier["columns"]) > (-pattern["count"], pattern["columns"]):
            text = (
                f"the null pattern {show(pattern['columns'])} with {pattern['count']} rows "
                f"must come before {show(earlier['columns'])} with {earlier['count']}"
            )
            yield table.problem(text, BLOCK, "patterns", index)
            return


@table_rule(
    "stats.null-patterns-coverage-mismatch",
    "The patterns' coverage is wrong",
    section="2.2.10",
    on=BLOCK,
)
def coverage_is_recomputable(table: Statistics) -> Problems:
    """Below 1.0, coverage is the listed counts over the rows scanned."""
    stated, total, rows = table[BLOCK]["coverage"], _total(table), table.rows
    expected = min(ratio(total, rows), NEARLY_ALL) if rows else 1.0
    if stated != 1 and differs(stated, expected):
        text = f"coverage is {show(stated)}, but {total} of {rows} rows is {decimal(expected)}"
        yield table.problem(f"the null patterns' {text}", BLOCK, "coverage")


def _overrun(table: Statistics) -> Problems:
    if _total(table) > table.rows:
        text = f"the null patterns sum to {_total(table)}, above the {table.rows} rows scanned"
        yield table.problem(text, BLOCK, "patterns")


def _unreconciled(table: Statistics) -> Problems:
    counted: Counter[str] = Counter()
    for pattern in _patterns(table):
        for name in pattern["columns"]:
            counted[name] += pattern["count"]
    # A misspelt name leaves its column short, and has a code of its own.
    is_complete = table[BLOCK]["coverage"] == 1 and counted.keys() <= table["columns"].keys()
    for name in table["columns"]:
        nulls = table.column(name)["null_count"]
        if counted[name] > nulls or (is_complete and counted[name] < nulls):
            yield table.problem(
                f"the null patterns count {counted[name]} nulls in {name}, "
                f"but its null_count is {nulls}",
                BLOCK,
                "patterns",
                related=[(table.at("columns", name, "null_count"), "the column's own count")],
            )


def _may_have_drifted(table: Statistics) -> bool:
    method = table[BLOCK].get("coverage_method")
    return bool(method == "bounded" or (method is None and table[BLOCK]["coverage"] < 1))


def _strict_and_bounded(
    code: str, title: str, explanation: str, check: Callable[[Statistics], Problems]
) -> None:
    excuse = """ The list is truncated or says coverage_method: bounded, so writes between the
    producer's reads can have caused it."""

    @table_rule(code, title, section="2.2.10", on=BLOCK, explanation=explanation)
    def strict(table: Statistics) -> Problems:
        if not _may_have_drifted(table):
            yield from check(table)

    title += ", after concurrent writes"

    @table_rule(
        f"{code}-bounded",
        title,
        WARNING,
        section="2.2.10",
        on=BLOCK,
        explanation=explanation + excuse,
    )
    def bounded(table: Statistics) -> Problems:
        if _may_have_drifted(table):
            yield from check(table)


_strict_and_bounded(
    "stats.null-patterns-sum-exceeds-rows-scanned",
    "Patterns hold more rows than were read",
    "A row has one pattern, so the counts sum to the rows scanned at most.",
    _overrun,
)
_strict_and_bounded(
    "stats.null-patterns-reconciliation-mismatch",
    "Patterns disagree with null_count",
    "The patterns that name a column sum to its null_count, or to less if the list is truncated.",
    _unreconciled,
)

"""The invariants of statistics.yaml, a module for each block that they read."""

from lakelint.checks.prints.stats import (  # noqa: F401
    counts,
    fields,
    geometry,
    grain,
    inferred,
    markers,
    null_patterns,
    parts,
    physical,
    ranges,
    redaction,
    scope,
    sketch,
    timeline,
    values,
)
from lakelint.checks.prints.stats.subjects import Statistics, catalog_rule, column_rule, table_rule
from lakelint.checks.rules import RuleProblems


def judge_statistics(table: Statistics) -> RuleProblems:
    yield from table_rule.problems(table)
    is_measured = "catalog_only" not in table
    for column in table.walk_columns():
        if column.part is None:
            yield from catalog_rule.problems(column)
        if is_measured:
            yield from column_rule.problems(column)

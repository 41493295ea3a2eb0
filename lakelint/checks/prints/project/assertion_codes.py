"""The `assertion.*` codes that need no database."""

from lakelint.checks.rules import Rule, declare
from lakelint.findings import Severity


def _code(name: str, title: str, text: str, help: str, is_error: bool = True) -> Rule:
    severity = Severity.ERROR if is_error else Severity.WARNING
    return declare(f"assertion.{name}", title, severity, text, help)


MALFORMED_BLOCK = _code(
    "malformed-block",
    "The assertions block has the wrong shape",
    """`assertions` takes `tables` and `queries`, a table takes `row_count` and `columns`, and a
    query needs `name`, `sql` and an `expect` of 0 or `empty`. The entries beside the faulty one
    are still evaluated.""",
    "correct the entry",
)
MALFORMED_PREDICATE = _code(
    "malformed-predicate",
    "A predicate has the wrong form or type",
    """A predicate is one value, a range of `min` and `max`, or for `accepted_values` a list. Its
    type must be that of the statistic: 0 is not false, and '1' is not 1.""",
    "correct the predicate",
)
UNKNOWN_STAT = _code(
    "unknown-stat",
    "An assertion names no statistic",
    "The key is none of the statistics that can be asserted of a column, so it protects nothing.",
    "correct the name",
)
DUPLICATE_QUERY = _code(
    "duplicate-query-name",
    "Two queries have one name",
    "dbprint runs only the first query of a name.",
    "rename one of them",
)
UNKNOWN_TABLE = _code(
    "unknown-table",
    "An assertion names no table of the print",
    """The manifest has no table of exactly this name, or its statistics cannot be read. Its
    predicates were skipped.""",
    "write the full name in lower case, as the manifest has it",
    is_error=False,
)
UNKNOWN_COLUMN = _code(
    "unknown-column",
    "An assertion names no column of its table",
    "The table's statistics have no column of exactly this name. Its predicates were skipped.",
    "write the name as statistics.yaml has it, or remove the assertion",
    is_error=False,
)
INAPPLICABLE = _code(
    "inapplicable-stat",
    "An asserted statistic was not measured",
    """The print has no such statistic for this table or column, or its list of values is not
    complete. The predicate was skipped.""",
    "assert a statistic that the print has, or remove the assertion",
    is_error=False,
)
REDACTED = _code(
    "redacted-stat",
    "An assertion is on redacted values",
    """The values, bounds, percentiles and age of a redacted column are placeholders. The predicate
    was skipped.""",
    "assert a count instead, or use a SQL assertion",
    is_error=False,
)


def _mismatch(name: str, stat: str) -> Rule:
    return _code(
        name,
        f"An assertion on {stat} fails",
        f"What the print records as {stat} is not what .dbprint.yaml asserts.",
        "find out why the data changed, or update the assertion",
    )


_RANGE = _mismatch("range-out-of-bounds", "range.min or range.max")
_PERCENTILE = _mismatch("percentile-mismatch", "a percentile")
_BY_STAT = {
    "range.min": _RANGE,
    "range.max": _RANGE,
    "accepted_values": _mismatch("accepted-values-violated", "accepted_values"),
    "freshness.classification": _mismatch("freshness-mismatch", "freshness.classification"),
    "freshness.max_age_days": _mismatch("freshness-age-mismatch", "freshness.max_age_days"),
} | {
    stat: _mismatch(f"{stat.replace('_', '-')}-mismatch", stat)
    for stat in (
        *("row_count", "null_count", "null_rate", "cardinality", "cardinality_ratio"),
        *("sql_type", "nullable", "classification", "distribution", "looks_like", "candidate_key"),
    )
}


def mismatch_of(stat: str) -> Rule:
    return _PERCENTILE if stat.startswith("percentiles.") else _BY_STAT[stat]

"""Which arguments of a generic test hold SQL, and on which table that SQL runs.

These are the names that dbt's own tests and those of the common packages use.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lakelint.documents.node import NOTHING, Node

KNOWN_PACKAGES = ("dbt_utils", "dbt_expectations", "dbt_constraints", "elementary")
# These look for their column in a list of the table's columns, and pass if it is not there.
PASS_WITHOUT_COLUMN = (
    "dbt_expectations.expect_column_values_to_be_of_type",
    "dbt_expectations.expect_column_values_to_be_in_type_list",
)

_COLUMNS = frozenset(
    """column_name column_names columns combination_of_columns column_list compare_columns field
    group_by group_by_columns partition_by column_A column_B lower_bound_column upper_bound_column
    sort_column timestamp_column date_col date_column_name expression row_condition from_condition
    where fk_column_name fk_column_names where_expression dimensions event_timestamp_column
    update_timestamp_column""".split()  # noqa: SIM905
)
# Mostly constants, but the known packages paste them into their SQL as they are.
VALUES = frozenset(("min_value", "max_value", "value", "sum_total", "values", "value_set"))
_QUOTING = {"values": "quote", "value_set": "quote_values"}
_OTHER_TABLE = ("to", "compare_model", "pk_table_name")
_OF_OTHER_TABLE = ("field", "to_condition", "compare_columns", "pk_column_name", "pk_column_names")
# An argument for the other table, and the one for the tested table that it defaults to.
_COUNTERPARTS = {
    "compare_expression": "expression",
    "compare_group_by": "group_by",
    "compare_row_condition": "row_condition",
    "compare_column_name": "column_name",
}
_NAME_NO_COLUMN = ("rowcount", "row_count", "fewer_rows", "not_contain_set", "column_count")
_TEST_NAME = re.compile(r"(?:[A-Za-z_]\w*\.)?[A-Za-z_]\w*", re.ASCII).match  # dbt ignores the rest.


class SqlArguments(NamedTuple):
    own: list[Node]  # Those that run on the tested table.
    other_table: Node  # NOTHING if there is none.
    theirs: list[Node]  # Those that run on the other table.
    needs_no_column: bool  # If it names no column, it reads none.


def kind_and_arguments(test: Node) -> tuple[str, Node, dict[str, Node]]:
    """A listed test's name, the mapping under that, and its arguments and settings by key."""
    body = test if test["test_name"] else next(iter(test.members()), NOTHING)
    written = test.text or test["test_name"].text or (body.key if body.keys else "")
    kind = start[0] if (start := _TEST_NAME(written)) and "{" not in written else written
    parts = (body, body["arguments"], body["config"])
    return kind, body, {member.key: member for part in parts for member in part.members()}


def is_of_known_package(kind: str) -> bool:
    return kind.partition(".")[0] in KNOWN_PACKAGES


def sql_arguments(kind: str, given: Mapping[str, Node], column: Node) -> SqlArguments:
    """`column` is the name of the column that the test is listed under, if any."""
    other = next((given[key] for key in _OTHER_TABLE if key in given), NOTHING)
    names_none = any(word in kind for word in _NAME_NO_COLUMN)
    skipped = "field" if other else "column_list" if names_none else ""
    own = [each for key, each in given.items() if key in _COLUMNS and key != skipped]
    theirs = [given[key] for key in (*_OF_OTHER_TABLE, *_COUNTERPARTS) if key in given]
    if is_of_known_package(kind) or kind == "accepted_values":
        own += [each for key, each in given.items() if _is_pasted_value(kind, key, given)]
    if kind.startswith("dbt_expectations."):
        defaults = {"column_name": column, **given}
        unset = (default for key, default in _COUNTERPARTS.items() if not given.get(key))
        own += [] if other else [given[key] for key in _COUNTERPARTS if key in given]
        theirs += [defaults[key] for key in unset if defaults.get(key)]
    elif kind.startswith("dbt_utils.") and "group_by_columns" in given:
        theirs.append(given["group_by_columns"])
    return SqlArguments(own, other, theirs, names_none)


def _is_pasted_value(kind: str, key: str, given: Mapping[str, Node]) -> bool:
    if key in _QUOTING:
        return given.get(_QUOTING[key], NOTHING).value is False
    # A column count is compared in the template, and a constant needs no binding.
    is_text = isinstance(given[key].value, str)
    return key in VALUES and is_text and "column_count" not in kind

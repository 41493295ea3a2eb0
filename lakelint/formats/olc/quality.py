"""The columns that quality rules read, and when."""

import re
from collections.abc import Iterable

from lakelint.documents.node import Node
from lakelint.formats.olc.operations import late_columns
from lakelint.formats.olc.steps import StepList
from lakelint.model.sql_text import Name
from lakelint.sql.mentions import may_mention_more, mentions

_SHORTHANDS = (
    "not_null",
    "accepted_values",
    "regex_match",
    "range",
    "referential_integrity",
    "lifecycle_window",
    "unique",
    "null_ratio",
)
_COLUMN_KEYS = ("field", "fields", "column", "columns")
_QUERY = re.compile(r"(?:\s|--.*\n)*(?:select|with)\b", re.IGNORECASE)


def split_by_phase(steps: StepList) -> tuple[list[Node], list[Node]]:
    """The row rules that run before the post steps, and those that run after them."""
    contract = steps.contract
    if not contract.post_steps or not contract.row_rules:
        return contract.row_rules, []
    declared = {field["name"].word for field in contract.fields}
    late: dict[str, Node] | None = None
    before: list[Node] = []
    after: list[Node] = []
    for rule in contract.row_rules:
        phase = rule["phase"].word
        if not phase:  # It runs where its columns exist, and declared ones exist at the end.
            columns = {name.text.lower() for name in _shorthand_columns(steps, rule)}
            sql = rule["sql"].text
            if may_mention_more(sql, declared):
                columns.update(name.lower() for name, _, _ in mentions(sql))
            if not columns <= declared:
                late = late_columns(contract) if late is None else late
                phase = "pre" if columns.isdisjoint(late) else "post"
        (before if phase == "pre" else after).append(rule)
    return before, after


def check(steps: StepList, rules: Iterable[Node]) -> None:
    for rule in rules:
        sql = rule["sql"]
        if _QUERY.match(sql.text):
            steps.query(rule, steps.sql(sql))
        else:
            steps.test(rule, sql)
        steps.use(rule, _shorthand_columns(steps, rule))
        if (integrity := rule["referential_integrity"])["reference"].text:
            link = steps.link(integrity["reference"])
            steps.match(rule, integrity["field"], link, integrity["key"])


def _shorthand_columns(steps: StepList, rule: Node) -> list[Name]:
    """Each shorthand takes a name, a mapping that holds names, or a list of either."""
    items = [item for key in rule.members() if key.key in _SHORTHANDS for item in key.items()]
    inside = [member for item in items for member in item.members() if member.key in _COLUMN_KEYS]
    return steps.names(*items, *inside)

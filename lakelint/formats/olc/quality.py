"""The columns that quality rules read, and when."""

from collections.abc import Iterable

from lakelint.documents.node import Node
from lakelint.formats.olc.operations import late_columns
from lakelint.formats.olc.steps import StepList
from lakelint.model.sql_text import Name
from lakelint.sql.lexer import code_tokens
from lakelint.sql.mentions import mentions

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


def split_by_phase(steps: StepList) -> tuple[list[Node], list[Node]]:
    """The row rules that run before the post steps, and those that run after them."""
    contract = steps.contract
    if not contract.post_steps or not contract.row_rules:
        return contract.row_rules, []
    declared = {heading.name.strip().lower() for heading in contract.headings}
    late: dict[str, Node] | None = None
    before: list[Node] = []
    after: list[Node] = []
    for rule in contract.row_rules:
        phase = rule["phase"].word
        if not phase:  # It runs where its columns exist, and declared ones exist at the end.
            columns = {name.text.lower() for name in _shorthand_columns(steps, rule)}
            columns.update(name.lower() for name, _, _ in mentions(rule["sql"].text))
            if not columns <= declared:
                late = late_columns(contract) if late is None else late
                phase = "pre" if columns.isdisjoint(late) else "post"
        (before if phase == "pre" else after).append(rule)
    return before, after


def check(steps: StepList, rules: Iterable[Node]) -> None:
    for rule in rules:
        sql = rule["sql"]
        if any(token.text.lower() in ("select", "with") for token in code_tokens(sql.text)[:1]):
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

"""What in a tree cannot be built. With a base, only what the change brings."""

from lakelint.checks.context import Context, Outcome
from lakelint.checks.dbt import dbt_findings


def run(context: Context) -> Outcome:
    from lakelint.checks.compile.findings import in_change, in_tree

    return in_change(context) if context.base else with_dbt_rules(in_tree(context), context)


def with_dbt_rules(outcome: Outcome, context: Context) -> Outcome:
    """Adds the findings of the `dbt.*` rules on the files that were compiled."""
    found = dbt_findings(context, context.graph, outcome.files)
    return outcome._replace(findings=[*outcome.findings, *found])

"""Conformance of dbprint prints: a database's schema and statistics, committed as YAML."""

from lakelint.checks.context import Context, Outcome
from lakelint.checks.prints.discovery import find_prints


def run(context: Context) -> Outcome:
    prints = find_prints(context.documents.tree, context.scope)
    if not prints:
        return Outcome([], [])
    from lakelint.checks.prints.connection import check_prints

    return check_prints(context, prints)

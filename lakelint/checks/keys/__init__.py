"""Warns when a change can give a table several rows for one of its declared keys."""

from lakelint.checks.breaking.catalogue import DUPLICATE_ROWS
from lakelint.checks.context import Context
from lakelint.checks.keys.declared import declared_keys
from lakelint.checks.logic.differences import edited_differences
from lakelint.findings import Finding


def review_keys(context: Context) -> list[Finding]:
    """Reads the SQL only of edited tables that declare a key and whose rows' logic changed."""
    edited = [
        (each.before, each.after)
        for each in edited_differences(context.comparison)
        if each.before and each.rows and context.wants(DUPLICATE_ROWS.code, each.after.at.path)
        if declared_keys(context.graph, each.after)
    ]
    if not edited:
        return []
    from lakelint.checks.keys.lost import lost_keys

    return lost_keys(context, edited)

"""Warns when a change can give a table several rows for one of its declared keys."""

from lakelint.checks.breaking.catalogue import DUPLICATE_ROWS
from lakelint.checks.context import Context
from lakelint.checks.keys.edits import edit_of
from lakelint.checks.logic.differences import edited_differences
from lakelint.findings import Finding


def review_keys(context: Context) -> list[Finding]:
    """Reads SQL only for edited tables whose rows' logic changed, and only if a key is at stake."""
    edited = [
        edit
        for each in edited_differences(context.comparison)
        if each.before and each.rows and context.wants(DUPLICATE_ROWS.code, each.after.at.path)
        if (edit := edit_of(context, each.before, each.after)).keyed
    ]
    if not edited:
        return []
    from lakelint.checks.keys.lost import lost_keys

    return lost_keys(context, edited)

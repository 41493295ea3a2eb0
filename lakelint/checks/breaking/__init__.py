"""Producer schema changes, judged by the consumers they reach."""

from lakelint.checks.context import Context, Outcome
from lakelint.formats.readers import SUFFIXES


def run(context: Context) -> Outcome:
    assert context.base is not None
    changed = context.base.changed(SUFFIXES)
    if not changed:
        return Outcome([], [])

    from lakelint.checks.breaking.review import review

    return review(context, context.base.tree, changed)

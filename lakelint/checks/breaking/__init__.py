"""Schema changes, judged by the consumers they reach, and whatever else a change stops building."""

from lakelint.checks.context import Context, Outcome


def run(context: Context) -> Outcome:
    if not context.changed:
        return Outcome([], [])

    from lakelint.checks.breaking.review import review

    return review(context)

"""What in a tree cannot be built. With a base, only what the change brings."""

from lakelint.checks.context import Context, Outcome


def run(context: Context) -> Outcome:
    from lakelint.checks.compile.findings import in_change, in_tree

    return in_change(context) if context.base else in_tree(context)

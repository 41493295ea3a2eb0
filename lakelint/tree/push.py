"""What a push is compared with, so that it answers for its own commits."""

from collections.abc import Callable


def push_base(
    before: str, tip: str, default: str | None, merge_base: Callable[[str, str], str | None]
) -> str:
    """`before`, unless the push merges or rebases onto newer commits of the default branch.

    Those were accepted already, so the base is then the last of them. An automatic merge of the
    two would be no better: it would hide a break that only the two sides together make.
    """
    accepted = default and merge_base(default, tip)
    return accepted if accepted and merge_base(accepted, before) != accepted else before

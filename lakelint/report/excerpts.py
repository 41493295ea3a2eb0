"""Edited code as the lines of a diff, cut down to what differs. The text is raw."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate
from textwrap import wrap

from lakelint.findings.logic import Rewrite

WIDTH = 116
MOST_LINES = 4  # For one side of one edit.
CONTEXT = 8  # The words that are kept on either side of a difference.
MOST_COMPARED = 1_000  # Words. Comparing takes time with their square.
GAP = " ... "


def diff_lines(rewrites: Iterable[Rewrite]) -> list[str]:
    """Code has no sign where only a macro, a variable or a secret in it changed."""
    lines = []
    for rewrite in rewrites:
        before, after = _abridged(rewrite)
        is_same = rewrite.before == rewrite.after
        for sign, text in [(" ", after)] if is_same else [("-", before), ("+", after)]:
            wrapped = wrap(
                text[: 2 * WIDTH * MOST_LINES],
                WIDTH,
                subsequent_indent="    ",
                break_on_hyphens=False,
                max_lines=MOST_LINES,
                placeholder=" ...",
            )
            lines += [f"{sign} {line}" for line in wrapped]
    return lines


def _abridged(rewrite: Rewrite) -> Rewrite:
    """Leaves out the long stretches that both sides of a long edit have."""
    if not all(rewrite) or rewrite.before == rewrite.after or max(map(len, rewrite)) <= 2 * WIDTH:
        return rewrite
    old, new = (re.findall(r"[^\s,=]*[,=]\s*|[^\s,=]+\s*", text) for text in rewrite)
    shared = (
        n for n, (was, now) in enumerate(zip(old, new, strict=False)) if was.strip() != now.strip()
    )
    start = max(next(shared, min(len(old), len(new))) - 3 * CONTEXT, 0)
    old, new = old[start : start + MOST_COMPARED], new[start : start + MOST_COMPARED]
    before = after = GAP if start else ""
    matcher = SequenceMatcher(None, [*map(str.strip, old)], [*map(str.strip, new)], False)
    for kind, begin, end, new_begin, new_end in matcher.get_opcodes():
        was, now = old[begin:end], new[new_begin:new_end]
        lead, tail = _context(was), _context(was[::-1])[::-1]
        if kind == "equal" and len(was) > len(lead) + len(tail) + 2:
            lead = lead if begin or not start else []
            # Each side keeps its own last word, which a space may follow on one side only.
            was, now = ([*lead, GAP if lead else "", *tail[:-1], own[-1]] for own in (was, now))
        before, after = before + "".join(was), after + "".join(now)
    return Rewrite(" ".join(before.split()), " ".join(after.split()))


def _context(words: list[str]) -> list[str]:
    """The first few words, and fewer if they are long."""
    ends = accumulate(map(len, words[:CONTEXT]))
    return words[: max(sum(end <= WIDTH * 3 // 4 for end in ends), 1)]

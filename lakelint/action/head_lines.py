"""Moves annotations from the test merge that was checked to the commit that reviewers see."""

from difflib import SequenceMatcher
from functools import cache

from lakelint.documents import Document
from lakelint.report.annotations import Annotation
from lakelint.tree import Tree

# Matching is quadratic in lines that repeat, so past this many the commonest are not matched on.
MOST_LINES_MATCHED_EXACTLY = 2000


def on_head_lines(annotations: list[Annotation], merged: Tree, head: Tree) -> list[Annotation]:
    """The lines differ where the base branch has since edited the same file."""

    @cache
    def line_numbers(path: str) -> dict[int, int]:
        texts = [Document(tree, path).text for tree in (merged, head)]
        if texts[0] == texts[1] or not all(texts):
            return {}
        return _matched(texts[0].split("\n"), texts[1].split("\n"))

    def moved(annotation: Annotation) -> Annotation:
        span = annotation.span
        line = line_numbers(span.path).get(span.line, span.line)
        return annotation._replace(span=span._replace(line=line))

    return [moved(annotation) for annotation in annotations]


def _matched(merged: list[str], head: list[str]) -> dict[int, int]:
    """A line that the head lacks goes to the nearest one that it has."""
    matcher = SequenceMatcher(None, merged, head, autojunk=len(head) > MOST_LINES_MATCHED_EXACTLY)
    return {
        index + 1: max(1, min(head_start + index - start + 1, head_end))
        for _, start, end, head_start, head_end in matcher.get_opcodes()
        for index in range(start, end)
    }

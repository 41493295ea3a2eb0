"""Turns the fixes of reported findings into new file contents."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from lakelint.documents import YAML_1_2, YAML_SUFFIXES, Documents
from lakelint.documents.places import Malformed
from lakelint.documents.yaml_parser import parse_yaml
from lakelint.findings import Edit, Finding
from lakelint.selection.rewriting import FileRewrite, edited, rewrite
from lakelint.tree import Tree

_EXTENT = attrgetter("start", "end")


class FileFix(NamedTuple):
    rewrite: FileRewrite
    findings: int  # How many it clears.


def plan_fixes(tree: Tree, findings: Iterable[Finding]) -> Iterator[FileFix]:
    by_path = defaultdict(list)
    for finding in findings:
        if finding.fix:
            by_path[finding.span.path].append(finding.fix)
    seen = set()
    for path, fixes in by_path.items():
        documents = Documents(tree)
        edits, count = _compatible(fixes)
        if documents[path].read_fault or not _parses(path, edited(documents[path], edits)):
            continue
        planned = rewrite(documents, path, edits)
        if planned.path != path and not tree.is_walked(planned.path):
            continue  # It is a link into an installed package or another checkout.
        if planned.after != planned.before and planned.path not in seen:  # Links share a file.
            seen.add(planned.path)
            yield FileFix(planned, count)


def _compatible(fixes: Iterable[Sequence[Edit]]) -> tuple[list[Edit], int]:
    """The edits of the fixes that fit together, and their number. A fix goes in whole or not."""
    taken: list[Edit] = []
    seen: set[Edit] = set()  # Aliases lead several findings to one edit.
    count = 0
    for fix in fixes:
        edits = [edit for edit in fix if edit not in seen]
        if all(_fits(edit, taken) for edit in edits):
            count += 1
            seen.update(edits)
            for edit in edits:
                insort(taken, edit, key=_EXTENT)
    return taken, count


def _fits(edit: Edit, taken: list[Edit]) -> bool:
    index = bisect_left(taken, _EXTENT(edit), key=_EXTENT)
    near = taken[max(0, index - 1) : index + 1]
    return all(other.end <= edit.start or edit.end <= other.start for other in near)


def _parses(path: str, text: str) -> bool:
    if path.lower().endswith(YAML_SUFFIXES):
        try:
            parse_yaml(text, YAML_1_2, with_starts=False)
        except Malformed:
            return False
    return True

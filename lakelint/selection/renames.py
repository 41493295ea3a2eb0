"""Pairs the files that a change adds with those that it removes, by their content."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from lakelint.documents import Document
from lakelint.tree import Tree

LEAST_SIMILARITY = 0.5  # As git's default.
# A line that more files share is boilerplate, and does not suggest a pair.
MAX_FILES_PER_LINE = 20
MAX_CANDIDATES = 5

Lines = frozenset[int]


def find_renames(head: Tree, base: Tree, changed: Iterable[str]) -> dict[str, str]:
    """The former path of each file that was moved, by its present path."""
    changed = list(changed)
    removed = {path: _lines(base, path) for path in changed if head.kind(path) is None}
    if not removed:
        return {}
    added = {path: _lines(head, path) for path in changed if base.kind(path) is None}
    renames = _pair_equal(added, removed)
    taken = set(renames.values())
    rest = {path: lines for path, lines in removed.items() if path not in taken}
    edited = {path: lines for path, lines in added.items() if path not in renames}
    return renames | _pair_similar(edited, rest)


def _lines(tree: Tree, path: str) -> Lines:
    return frozenset(hash(line.strip()) for line in Document(tree, path).text.splitlines())


def _pair_equal(added: dict[str, Lines], removed: dict[str, Lines]) -> dict[str, str]:
    by_content = defaultdict(list)
    for path in sorted(removed, reverse=True):
        by_content[removed[path]].append(path)
    return {path: twins.pop() for path in sorted(added) if (twins := by_content[added[path]])}


def _pair_similar(added: dict[str, Lines], removed: dict[str, Lines]) -> dict[str, str]:
    holders = defaultdict(list)
    for path, lines in removed.items():
        for line in lines:
            holders[line].append(path)
    pairs = []
    for path, lines in added.items():
        telling = [holders[line] for line in lines if len(holders[line]) <= MAX_FILES_PER_LINE]
        votes = Counter(old for olds in telling for old in olds)
        for old in sorted(votes, key=lambda old: (-votes[old], old))[:MAX_CANDIDATES]:
            similarity = len(lines & removed[old]) / max(len(lines), len(removed[old]))
            if similarity >= LEAST_SIMILARITY:
                pairs.append((-similarity, path, old))
    renames: dict[str, str] = {}
    taken = set()
    for _, path, old in sorted(pairs):
        if path not in renames and old not in taken:
            renames[path] = old
            taken.add(old)
    return renames

"""Pairs each deleted file with the new file that took its place."""

from collections.abc import Sequence
from posixpath import basename, splitext

from lakelint.checks.logic.pairing import best_matches
from lakelint.documents import YAML_SUFFIXES, Documents


def moved_files(paths: Sequence[str], base: Documents, head: Documents) -> dict[str, str]:
    """The former path of each moved file: one with most of its lines, or of the same name.

    The name of a YAML file, such as schema.yml, says nothing.
    """
    gone = [path for path in paths if not head.tree.kind(path)]
    come = [path for path in paths if not base.tree.kind(path)]
    by_name = {basename(path): path for path in gone if not path.endswith(YAML_SUFFIXES)}
    found = {path: old for path in come if (old := by_name.pop(basename(path), None))}
    gone, come = (
        [path for path in gone if path not in found.values()],
        [path for path in come if path not in found],
    )
    lines = {
        path: {"".join(line.split()) for line in documents[path].text.splitlines()} - {""}
        for documents, own in ((base, gone), (head, come))
        for path in (own if gone and come else ())
    }

    def likeness(old: str, new: str) -> float:
        """One half where four lines in five are shared, which is the least that counts."""
        shared = 2 * len(lines[old] & lines[new]) / (len(lines[old]) + len(lines[new]) or 1)
        return shared - 0.3 if splitext(old)[1] == splitext(new)[1] else 0

    return found | {come[now]: gone[was] for was, now in best_matches(gone, come, likeness).items()}

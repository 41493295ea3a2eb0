"""What a check is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from lakelint.documents import Documents
from lakelint.findings import Finding
from lakelint.findings.change import Change
from lakelint.tree.checkout import Base


class Options(NamedTuple):
    """The settings that checks read."""

    dialect: str | None = None
    extra_pii_words: frozenset[str] = frozenset()
    exempt_pii_words: frozenset[str] = frozenset()
    max_age: timedelta | None = None  # Of a print.


def _no_progress(done: int, total: int) -> None:
    pass


class Context(NamedTuple):
    documents: Documents  # Of the head.
    # Files and folders whose findings are wanted. A path that is gone was just deleted.
    scope: tuple[str, ...] = ("",)
    options: Options = Options()
    base: Base | None = None
    progress: Callable[[int, int], None] = _no_progress
    # Whether a rule's findings in a file would be reported, so that a costly one can be skipped.
    wants: Callable[[str, str], bool] = lambda code, path: True

    def files(self, suffixes: tuple[str, ...]) -> list[str]:
        """The files in scope with one of these suffixes, each once, sorted."""
        tree = self.documents.tree
        return sorted({path for start in self.scope for path in tree.walk(start, suffixes)})

    def in_scope(self, paths: Iterable[str]) -> list[str]:
        named, folders = set(self.scope), tuple(f"{start}/" for start in self.scope)
        return [path for path in paths if "" in named or path in named or path.startswith(folders)]


class Outcome(NamedTuple):
    findings: list[Finding]
    files: Sequence[str]  # Those that were checked.
    changes: Sequence[Change] = ()  # Their findings are not in `findings`.

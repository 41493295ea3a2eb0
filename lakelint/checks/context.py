"""What a check is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from lakelint.cache import Cache
from lakelint.checks.graphs import Graphs
from lakelint.documents import Documents
from lakelint.findings import Finding
from lakelint.tree.base import with_folders
from lakelint.tree.checkout import Base
from lakelint.tree.external import is_external

if TYPE_CHECKING:  # A check that needs no lineage does not load it.
    from lakelint.findings.change import Change, Coverage
    from lakelint.findings.logic import LogicChange
    from lakelint.graph.comparison import Comparison
    from lakelint.graph.graph import Graph


class Options(NamedTuple):
    """The settings that checks read."""

    dialect: str | None = None
    extra_pii_words: frozenset[str] = frozenset()
    exempt_pii_words: frozenset[str] = frozenset()
    max_age: timedelta | None = None  # Of a print.
    excludes: Callable[[str], bool] = lambda path: False
    formats: Mapping[str, Any] = {}  # The sections that are named after a format, for its reader.
    turned_on: frozenset[str] = frozenset()  # The rules that are off by default, and on somewhere.


def no_progress(done: int, total: int) -> None:
    pass


class Context:
    """One question's view of a checkout. A `Workspace` gives its questions the same `graphs`."""

    def __init__(
        self,
        documents: Documents,
        scope: tuple[str, ...] = ("",),
        options: Options | None = None,
        base: Base | None = None,
        progress: Callable[[int, int], None] = no_progress,
        wants: Callable[[str, str], bool] = lambda code, path: True,
        cache: Cache | None = None,
        graphs: Graphs | None = None,
    ) -> None:
        self.documents = documents  # Of the head.
        # Files and folders whose findings are wanted. A path that is gone was just deleted.
        self.scope = scope
        self.options = options or Options()
        self.base = base
        self.progress = progress
        # Whether a rule's findings in a file are reported, so that a costly one can be skipped.
        self.wants = wants
        self.cache = cache or Cache()
        dialect, formats = self.options.dialect, self.options.formats
        self.graphs = graphs or Graphs(documents, base, dialect, formats, self.cache, progress)

    def files(self, suffixes: tuple[str, ...]) -> list[str]:
        """The files in scope with one of these suffixes, each once, sorted."""
        tree = self.documents.tree
        return sorted({path for start in self.scope for path in tree.walk(start, suffixes)})

    def in_scope(self, paths: Iterable[str]) -> list[str]:
        named = set(self.scope)
        own = (path for path in paths if not is_external(path))
        return [path for path in own if "" in named or not named.isdisjoint(with_folders([path]))]

    @property
    def changed(self) -> list[str]:
        """The files that differ from the base, of those that a format may read."""
        return self.graphs.changed if self.base else []

    @property
    def graph(self) -> "Graph":
        return self.graphs.head

    @property
    def base_graph(self) -> "Graph":
        return self.graphs.base

    @property
    def comparison(self) -> "Comparison":
        return self.graphs.comparison


class Outcome(NamedTuple):
    findings: list[Finding]
    files: Sequence[str]  # The files that were checked.
    changes: Sequence["Change"] = ()  # Their findings are not in `findings`.
    coverage: "Coverage | None" = None
    logic: Sequence["LogicChange"] = ()

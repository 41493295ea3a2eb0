"""The graphs of a head and its base, which all questions about those two trees share."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lakelint.cache import Cache
from lakelint.documents import Documents
from lakelint.errors import CannotRun
from lakelint.registry import READ_SUFFIXES
from lakelint.tree.checkout import Base
from lakelint.tree.external import INSTALLED

if TYPE_CHECKING:  # A check that needs no lineage does not load it.
    from lakelint.cache.revision import Revision
    from lakelint.graph.catalog import Catalog
    from lakelint.graph.comparison import Comparison
    from lakelint.graph.graph import Graph


class Graphs:
    """Each graph is built, or brought up to date, when a question first needs it."""

    def __init__(
        self,
        documents: Documents,
        base: Base | None,
        dialect: str | None,
        formats: Mapping[str, Any],
        cache: Cache,
        progress: Callable[[int, int], None],
    ) -> None:
        self._documents = documents
        self._base = base
        self._settings = dialect, formats
        self._cache = cache
        self._progress = progress
        self._earlier: dict[str, Graph] = {}  # The head's and the base's, before some edits.
        self._is_edited = False

    @cached_property
    def changed(self) -> list[str]:
        """The files that differ from the base, of those that a format may read."""
        return self._base.changed(READ_SUFFIXES) if self._base else []

    @cached_property
    def head(self) -> "Graph":
        return self._graph("head", self._head_revision, None)

    @cached_property
    def base(self) -> "Graph":
        return self._graph("base", self._base_revision, self.head.catalog)

    def _graph(self, side: str, revision: "Revision", head: "Catalog | None") -> "Graph":
        from lakelint.graph.graph import Graph

        # `progress` may stop the work, but only before the earlier graph is touched.
        if graph := self._earlier.get(side):
            graph.catalog.head = head
            is_current = graph.catch_up(self._progress)
            del self._earlier[side]
            if is_current:
                return graph
        graph = Graph(revision, self._progress)
        graph.catalog.head = head
        return graph

    @cached_property
    def comparison(self) -> "Comparison":
        from lakelint.graph.comparison import Comparison

        return Comparison(self.base, self.head)

    @property
    def lacking(self) -> dict[str, CannotRun]:
        """The files that were asked for so far, and that a partial clone does not have."""
        of_base = self._base.tree.lacking if self._base else {}
        kept = {path: each.lacking for path, each in self._documents.items() if each.lacking}
        return {**of_base, **kept, **self._documents.tree.lacking}

    @property
    def has_head(self) -> bool:
        """Whether the head's graph was built, so that asking it costs little."""
        return "head" in self._built()

    def read_ahead(self, paths: Iterable[str]) -> None:
        """Reads some of the head's files for its graph, while another check has them parsed."""
        from lakelint.graph.units import outline_files

        if not self.has_head:
            outline_files(self._head_revision, paths)

    def digest_of_head(self) -> str:
        """A digest of all that the head's graph is made from. The graph need not be built."""
        return self._digest_of_head

    @cached_property
    def _digest_of_head(self) -> str:
        from lakelint.graph.units import outlines_of, sources_of

        if self._is_edited:  # No other run is likely to see these files, and a digest takes long.
            return os.urandom(12).hex()
        revision = self._head_revision
        if "head" not in vars(self):
            for _ in outlines_of(sources_of(revision), self._progress):
                pass
        return revision.digest_of_inputs()

    def paths_read(self) -> set[str]:
        """The head's files that an answer so far depends on, absent ones too."""
        in_graph = self._head_revision.paths_read() if "_head_revision" in vars(self) else ()
        return {*self._documents, *in_graph}

    def stored_keys(self) -> Iterator[str]:
        """The keys of the values in the store that the graphs hold."""
        return (key for graph in self._built().values() for key in graph.stored_keys())

    def take_over(self, earlier: "Graphs", stale: Collection[str], relisted: str | None) -> None:
        """Reuse what `earlier` worked out, which is then of no further use.

        The two heads differ at most in the `stale` files. Files may also have come or gone, if
        their paths start with `relisted`.
        """
        made = vars(earlier)
        if "_head_revision" not in made or earlier._settings != self._settings:
            return
        revision = self._head_revision = earlier._head_revision
        if self._documents.external != earlier._documents.external:
            revision.external = self._external_revisions()
        revision.update(self._documents, stale, relisted)
        self._earlier, self._is_edited = earlier._built(), True
        if "_base_revision" in made and self._base and self._base.is_like(earlier._base):
            self._base_revision = earlier._base_revision
            # A commit's own files neither come nor go.
            self._base_revision.follow(
                set(self.changed), stale, None if relisted is None else INSTALLED
            )
        else:
            self._earlier.pop("base", None)

    def _built(self) -> dict[str, "Graph"]:
        made = vars(self)
        return self._earlier | {side: made[side] for side in ("head", "base") if side in made}

    @cached_property
    def _head_revision(self) -> "Revision":
        from lakelint.cache.revision import Revision

        records = self._cache.records()
        return Revision(self._documents, records, *self._settings, self._external_revisions())

    @cached_property
    def _base_revision(self) -> "Revision":
        assert self._base
        return self._head_revision.other(self._base.tree, set(self.changed))

    def _external_revisions(self) -> list["Revision"]:
        from lakelint.cache.revision import Revision

        dialect, formats = self._settings
        # The other sections of the settings are about this checkout's own projects.
        shared = {name: formats[name] for name in ("lookml", "cube", "superset") if name in formats}
        return [
            Revision(Documents(tree), self._cache.records(tree.folder), dialect, shared)
            for tree in self._documents.external.values()
        ]

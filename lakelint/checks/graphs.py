"""The graphs of a head and its base, which all questions about those two trees share."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lakelint.cache import Cache
from lakelint.documents import YAML_SUFFIXES, Documents
from lakelint.registry import READ_SUFFIXES
from lakelint.tree.checkout import Base

if TYPE_CHECKING:  # A check that needs no lineage does not load it.
    from lakelint.cache.revision import Revision
    from lakelint.graph.comparison import Comparison
    from lakelint.graph.graph import Graph


class Graphs:
    """Each graph is built when a question first needs it."""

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

    @cached_property
    def changed(self) -> list[str]:
        """The files that differ from the base, of those that a format may read."""
        return self._base.changed(READ_SUFFIXES) if self._base else []

    @cached_property
    def head(self) -> "Graph":
        from lakelint.graph.graph import Graph

        return Graph(self._head_revision, self._progress)

    @cached_property
    def base(self) -> "Graph":
        from lakelint.graph.graph import Graph

        graph = Graph(self._base_revision, self._progress)
        graph.catalog.head = self.head.catalog
        return graph

    @cached_property
    def comparison(self) -> "Comparison":
        from lakelint.graph.comparison import Comparison

        return Comparison(self.base, self.head)

    def digest_of_head(self) -> str:
        """A digest of all that the head's graph is made from. The graph need not be built."""
        from lakelint.graph.units import outlines_of

        if "head" not in vars(self):
            for _ in outlines_of(self._head_revision, self._progress):
                pass
        return self._head_revision.digest_of_inputs()

    def paths_read(self) -> set[str]:
        """The head's files that an answer so far depends on, absent ones too."""
        in_graph = self._head_revision.paths_read() if "_head_revision" in vars(self) else ()
        return {*self._documents, *in_graph}

    def take_over(self, earlier: "Graphs", stale: Collection[str], *, is_relisted: bool) -> None:
        """Reuse what `earlier` worked out, which is then of no further use.

        The two heads differ at most in the `stale` files. With `is_relisted`, files may also have
        come or gone.
        """
        made = vars(earlier)
        if "_head_revision" not in made or earlier._settings != self._settings:
            return
        revision = self._head_revision = earlier._head_revision
        if self._documents.external != earlier._documents.external:
            revision.external = self._external_revisions()
        revision.update(self._documents, stale, is_relisted=is_relisted)
        # The base graph reads the head's copy of each unchanged file. So it stays valid while the
        # same files are the changed ones, as when someone goes on typing in one.
        is_same_base = self._base and earlier._base and self._base.tree is earlier._base.tree
        # It also takes the lists of the sources' columns from the head's YAML files.
        has_same_lists = not any(path.lower().endswith(YAML_SUFFIXES) for path in stale)
        is_kept = is_same_base and has_same_lists and "base" in made
        if is_kept and {*earlier.changed} == {*self.changed} >= {*stale}:
            self.base = earlier.base
            self.base.catalog.head = self.head.catalog

    @cached_property
    def _head_revision(self) -> "Revision":
        from lakelint.cache.revision import Revision

        records = self._cache.records()
        return Revision(self._documents, records, *self._settings, self._external_revisions())

    @property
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

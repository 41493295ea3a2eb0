"""The one place to ask about a checkout. It lives for one command, or for a day in an editor.

    with Workspace.open("shop", base="HEAD") as workspace:
        workspace.edit("models/orders.sql", "select id from raw")  # Not saved.
        findings = workspace.check().findings

Paths are relative to the root. A workspace is for one thread at a time.
"""

import gc
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from lakelint.cache import Cache
from lakelint.checks.context import Context, no_progress
from lakelint.checks.graphs import Graphs
from lakelint.documents import Document, Documents
from lakelint.findings.result import Result
from lakelint.run import checks_to_run, compare_with_base, read_policy, run
from lakelint.selection.policy import Policy
from lakelint.tree.base import Tree, with_folders
from lakelint.tree.checkout import Checkout
from lakelint.tree.external import INSTALLED, InstalledTree, is_external, is_installed
from lakelint.tree.opening import open_checkout
from lakelint.tree.working import WorkingTree

if TYPE_CHECKING:
    from lakelint.findings.change import Change, Impact, Upstream
    from lakelint.findings.lineage import Lineage
    from lakelint.findings.logic import Affected
    from lakelint.findings.renaming import RenamePlan
    from lakelint.findings.unused import UnusedAnswer
    from lakelint.model.jobs import Job
    from lakelint.sql.index import Index


Answer = TypeVar("Answer")

_ALLOCATIONS_PER_COLLECTION = 5000


class _Snapshot(NamedTuple):
    """The files at one moment, and what has been worked out from them."""

    saved: Checkout
    checkout: Checkout  # With the unsaved texts.
    documents: Documents
    policy: Policy
    graphs: Graphs


class Workspace:
    """Owns the trees, the cache and the graphs. Every answer is the one that a fresh run gives."""

    def __init__(
        self,
        checkout: Checkout,
        unsaved: Mapping[str, str | None] | None = None,
        *,
        reopen: Callable[[], Checkout] | None = None,
        use_cache: bool = True,
        progress: Callable[[int, int], None] = no_progress,
    ) -> None:
        """`reopen` reads the trees again. Only `refresh` needs it."""
        self.root = checkout.root
        self._saved = checkout
        self._refreshed: set[str] = set()  # On disk, since `_saved` was opened. "" is any file.
        self._is_git_doubted = False
        self._unsaved = dict(unsaved or {})
        self._reopen = reopen
        self._cache = Cache(checkout.root, persistent=use_cache)
        self._progress = progress
        self._snapshot: _Snapshot | None = None
        self._touched: set[str] = set()  # The files and folders changed since the snapshot.
        # The files read so far that have no symbolic link in their path. Only these are kept
        # between edits, since a link's target can change under another name.
        self._plain_files: set[str] = set()

    @classmethod
    def open(
        cls,
        folder: str,
        *,
        base: str | None = None,
        others: Sequence[str] = (),
        use_cache: bool = True,
        progress: Callable[[int, int], None] = no_progress,
    ) -> "Workspace":
        """A workspace that can follow the files on disk. `others` are the checkouts of `--with`."""

        def reopen() -> Checkout:
            return open_checkout([folder], base=base).with_others(others)

        return cls(reopen(), reopen=reopen, use_cache=use_cache, progress=progress)

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, error: object, *details: object) -> None:
        if error is None:
            self.save()

    def save(self) -> None:
        """Write the cache, for later runs."""
        self._cache.save()

    def edit(self, path: str, text: str | None) -> None:
        """Answer as if a file had this text, until `revert`. None is as if it were deleted."""
        self._unsaved[path] = text
        self._touched.add(path)

    def revert(self, path: str) -> None:
        """Go back to the file on disk."""
        self._unsaved.pop(path, None)
        self._touched.add(path)

    def refresh(self, paths: Iterable[str] | None = None) -> None:
        """Look at git again, and at the files and folders that changed on disk.

        Pass no paths, `()`, if only HEAD or the index moved, and None if any file may have changed.
        """
        assert self._reopen, "this workspace was given no way to reopen its trees"
        named = {""} if paths is None else set(paths)
        self._refreshed |= named
        self._touched |= named
        self._is_git_doubted |= not named

    def check(
        self,
        checks: Sequence[str] | None = None,
        *,
        paths: Sequence[str] | None = None,
        with_base: bool = True,
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        new_only: bool = False,
        strict: bool = False,
        max_age: timedelta | None = None,
        whole_record: bool = False,
        overview: bool = False,
    ) -> Result:
        """Run the named checks, or all that apply, on `paths` or on the checkout's own scope.

        With a base, only what the change reaches is compiled. `whole_record` compiles the rest too,
        and puts the faults that the base has among the result's `existing` findings.
        `overview` adds what the Markdown summary tells besides findings and logic changes.
        """
        snapshot = self._current()
        checkout = snapshot.checkout if with_base else snapshot.checkout._replace(base=None)
        if paths is not None:
            checkout = checkout._replace(scope=tuple(paths), named=tuple(paths))
        checks = checks_to_run(checks, checkout.base, new_only)
        policy = snapshot.policy.narrowed(select, ignore)
        context = Context(
            snapshot.documents,
            checkout.scope,
            policy.options._replace(max_age=max_age),
            checkout.base,
            self._progress,
            policy.wants,
            self._cache,
            snapshot.graphs,
        )
        result = run(
            checkout,
            context,
            policy,
            checks,
            select=select,
            ignore=ignore,
            new_only=new_only,
            strict=strict,
            whole_record=whole_record,
        )
        if overview and result.logic is not None:
            from lakelint.checks.logic.overview import with_overview

            return with_overview(result, self.context(), checkout.scope)
        return result

    def changes(self) -> Sequence["Change"]:
        """Every schema change since the base, before settings and waivers apply."""
        return self._whole(compare_with_base(self.context()).changes)

    def affected(self) -> "Affected":
        """The tables to rebuild and retest since the base."""
        from lakelint.checks.logic.affected import affected

        return self._whole(affected(self.context()))

    def impact(self, target: str, *, tests: bool = True) -> "Impact":
        """Who reads a table or a column, however far downstream."""
        from lakelint.checks.breaking.impact import impact

        return self._whole(impact(self.context(), target, tests=tests))

    def upstream(self, target: str, *, sql: bool = False) -> "Upstream":
        """What a table or a column is made from; with `sql`, by which expressions."""
        from lakelint.checks.breaking.impact import sources

        return self._whole(sources(self.context(), target, sql=sql))

    def rename(self, target: str, new: str, *, through: bool = False) -> "RenamePlan":
        """The edits that give a column or a table a new name, proven in memory. Nothing is written.

        With `through`, each copy of a column under the old name takes the new one too.
        """
        from lakelint.renaming.planning import plan_rename

        return self._whole(plan_rename(self.context(), target, new, through=through))

    def unused(self) -> "UnusedAnswer":
        """What nothing reads, in the checkout's own scope."""
        from lakelint.selection.unused import unused

        snapshot, context = self._current(), self.context()
        context.scope = snapshot.checkout.scope
        return self._whole(unused(context, snapshot.policy, self.root))

    def lineage(self) -> "Lineage":
        """Every table and column with their links, and with a base, what the change does."""
        from lakelint.checks.lineage.query import lineage

        compared = self.check(["breaking"]) if self._current().checkout.base else None
        return self._whole(lineage(self.context(), compared))

    def index(self, path: str) -> dict["Job", "Index"]:
        """The semantic index of each job that is read from a file."""
        graph = self._current().graphs.head
        return {job: graph.index(job) for job in graph.catalog.in_file(path)}

    def context(self) -> Context:
        """The whole checkout, with no rule or path left out. It is valid until the next change."""
        snapshot = self._current()
        return Context(
            snapshot.documents,
            options=snapshot.policy.options,
            base=snapshot.checkout.base,
            progress=self._progress,
            cache=self._cache,
            graphs=snapshot.graphs,
        )

    def _whole(self, answer: Answer) -> Answer:
        """Only a check can warn of a file that a partial clone lacks. Other questions stop."""
        for error in self._current().graphs.lacking.values():
            raise error
        return answer

    def _current(self) -> _Snapshot:
        """If the settings or git cannot be read, this raises, and the next question tries again."""
        earlier = self._snapshot
        if self._refreshed or self._is_git_doubted:
            self._saved = self._reopened()
            self._refreshed, self._is_git_doubted = set(), False
        if earlier and self._saved is earlier.saved and not self._touched:
            return earlier
        saved = checkout = self._saved
        if self._unsaved:
            from lakelint.tree.unsaved import with_unsaved

            checkout = with_unsaved(saved, self._unsaved)
        installed = InstalledTree(checkout.root, checkout.base.changed if checkout.base else None)
        documents = Documents(checkout.head, checkout.external, installed)
        documents.keeps_peeked = bool(earlier or self._reopen)
        stale = self._stale(earlier, documents) if earlier else set()
        if earlier:
            documents.update(earlier.documents)
            for path in stale:
                documents.pop(path, None)
        policy = read_policy(documents)
        dialect, formats = policy.options.dialect, policy.options.formats
        graphs = Graphs(documents, checkout.base, dialect, formats, self._cache, self._progress)
        self._snapshot = None  # Should taking over fail halfway, nothing of it is used.
        if earlier and self._cache.forget_unused_records():
            for path in [path for path in documents if not checkout.head.kind(path)]:
                del documents[path]
            self._plain_files.intersection_update(documents)
        elif earlier:
            old, new = earlier.checkout.head, checkout.head
            is_relisted = saved.head is not earlier.saved.head or any(
                old.kind(path) is not new.kind(path) for path in _with_targets(self._touched, new)
            )
            # Git does not hold installed packages, so nobody may have said that they changed.
            packages = None if saved is earlier.saved else INSTALLED
            graphs.take_over(earlier.graphs, stale, "" if is_relisted else packages)
            self._cache.forget_unused_values(graphs.stored_keys)
        self._touched = set()
        self._snapshot = _Snapshot(saved, checkout, documents, policy, graphs)
        return self._snapshot

    def _reopened(self) -> Checkout:
        from lakelint.tree.saving import after_saving

        assert self._reopen
        now = self._reopen()
        return now if self._is_git_doubted else after_saving(self._saved, now, self._refreshed)

    def _stale(self, earlier: _Snapshot, documents: Documents) -> set[str]:
        """The files that were read for a snapshot, and may be different now."""
        read, old, head = earlier.graphs.paths_read(), earlier.checkout.head, documents.tree
        unseen = read - self._plain_files
        self._plain_files.update(p for p in unseen if not is_external(p) and old.resolve(p) == p)
        if self._saved is earlier.saved:  # Installed files are kept until a refresh.
            unseen = {path for path in unseen if not is_installed(path)}
        if self._saved.head is earlier.saved.head:
            touched = read & _with_targets(self._touched, head)
        elif "" in self._touched or not isinstance(earlier.saved.head, WorkingTree):
            touched = read  # A head that comes from git changes with no file on disk.
        else:  # An unsaved path may be a symbolic link, whose old and new targets both change.
            named = _with_targets({*self._touched, *self._unsaved}, old, head)
            touched = {path for path in read if not named.isdisjoint(with_folders([path]))}
        self._plain_files -= touched
        doubted = touched | (unseen - self._plain_files)
        return {
            path for path in doubted if not _is_installed_alike(path, earlier.documents, documents)
        }


def shorten_pauses() -> None:
    """For a process that stays, once it has loaded a project.

    The garbage collector then works in short steps, and passes over all that is loaded by now.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, 10, 10)


def _is_installed_alike(path: str, before: Documents, now: Documents) -> bool:
    """Whether a package's file is as it was. Reading it is much quicker than parsing it again."""
    if not is_installed(path) or (old := before.get(path)) is None:
        return False
    new = Document(now.tree_of(path), path)
    return (old.text, old.read_fault) == (new.text, new.read_fault)


def _with_targets(paths: set[str], *trees: Tree) -> set[str]:
    """The paths, and where those that are links lead."""
    return paths.union(filter(None, (tree.resolve(path) for tree in trees for path in paths)))

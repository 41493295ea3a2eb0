"""Revisions and merge bases with dulwich, mending what it gets wrong or leaves out."""

import os
import re
from collections.abc import Sequence

from dulwich.graph import find_merge_base
from dulwich.object_store import BaseObjectStore
from dulwich.objects import Commit, ObjectID
from dulwich.objectspec import AmbiguousShortId, parse_commit, parse_object, parse_ref
from dulwich.refs import HEADREF
from dulwich.repo import ParentsProvider, Repo, UnsupportedExtension, UnsupportedVersion

from lakelint.errors import CannotRun
from lakelint.tree.location import Location

_STEP = re.compile(r"\^\{(?:commit)?\}|([~^])([0-9]{0,9})")
_UPSTREAM = re.compile(r"(.*)@\{(?:u|upstream)\}", re.IGNORECASE)
OBJECT_ID = re.compile(r"[0-9a-fA-F]{4,64}")
# dulwich reads only the first block of a reftable, and misses the other refs without a word.
_REFTABLE_BLOCK_BYTES = 4096

Step = tuple[int, int]  # Which parent, counted from 1, and how many times.


def needs_git(what: str) -> CannotRun:
    return CannotRun(
        f"reading {what} takes the git program; install git and, if another user owns the "
        "repository, add it to git's safe.directory"
    )


def split_revision(revision: str) -> tuple[str, list[Step]] | None:
    """`main~2^2` as its name and the steps back from it; None if it is no such thing."""
    name = revision.partition("~")[0].partition("^")[0]
    suffix = revision[len(name) :]
    if not name or _STEP.sub("", suffix):
        return None
    counts = [(sign, int(digits or 1)) for sign, digits in _STEP.findall(suffix) if sign]
    return name, [(1, count) if sign == "~" else (count, 1) for sign, count in counts if count]


class History(Repo):
    """Follows a commit's true parents as far as they are present, whatever `shallow` says."""

    def __init__(self, location: Location) -> None:
        try:
            super().__init__(controldir=location.git_dir, worktree=location.root)
        except (UnsupportedExtension, UnsupportedVersion) as error:
            raise needs_git(f"a repository of this format ({error})") from error
        except (OSError, ValueError) as error:
            raise CannotRun(f"cannot read the git settings in {location.git_dir}") from error
        tables = os.path.join(location.common_dir, "reftable")
        if os.path.isdir(tables):
            sizes = [os.path.getsize(os.path.join(tables, name)) for name in os.listdir(tables)]
            is_linked = location.common_dir != location.git_dir
            if is_linked or max(sizes, default=0) > _REFTABLE_BLOCK_BYTES:
                raise needs_git("these reftable refs")
        # The commits at which the last search for a merge base ran out of history, with times.
        self.cut_off: dict[str, int] = {}

    def parents_provider(self) -> ParentsProvider:
        return _PresentParents(self.object_store, self.cut_off)

    def checked_out(self) -> str:
        try:
            return self.head().decode()
        except KeyError:
            return ""

    def find_commit(self, revision: str) -> str | None:
        if not (parts := split_revision(revision)):
            return None
        name, steps = parts
        try:
            return self._ancestor(self._named(name), steps)
        except (KeyError, ValueError, AmbiguousShortId):
            return None

    def _ancestor(self, commit: ObjectID, steps: Sequence[Step]) -> str | None:
        found = parse_commit(self, commit)
        for parent, times in steps:
            for _ in range(times):
                if (
                    parent > len(found.parents)
                    or found.parents[parent - 1] not in self.object_store
                ):
                    return None
                found = parse_commit(self, found.parents[parent - 1])
        return found.id.decode()

    def merge_base(self, *commits: str) -> str | None:
        self.cut_off.clear()
        found = find_merge_base(self, [ObjectID(commit.encode()) for commit in commits])
        return found[-1].decode() if found else None

    def _named(self, name: str) -> ObjectID:
        if upstream := _UPSTREAM.fullmatch(name):
            name = self._upstream(upstream[1])
        elif "@{" in name:
            branch, _, when = name.partition("@{")
            ref = parse_ref(self.refs, branch or "HEAD").decode()
            return parse_object(self, f"{ref}@{{{when}").id
        try:
            return self.refs[parse_ref(self.refs, "HEAD" if name == "@" else name)]
        except KeyError:
            if not OBJECT_ID.fullmatch(name):
                raise
        (found,) = set(self.object_store.iter_prefix(name.lower().encode()))
        return found

    def _upstream(self, branch: str) -> str:
        if branch in ("", "HEAD"):
            branch = self.refs.follow(HEADREF)[0][-1].decode().removeprefix("refs/heads/")
        config = self.get_config()
        remote, merge = (
            config.get(("branch", branch), key).decode() for key in ("remote", "merge")
        )
        return merge if remote == "." else f"{remote}/{merge.removeprefix('refs/heads/')}"


class _PresentParents(ParentsProvider):
    def __init__(self, store: BaseObjectStore, cut_off: dict[str, int]) -> None:
        self.store = store
        self.shallows = set()
        self._cut_off = cut_off

    def get_parents(self, commit_id: ObjectID, commit: Commit | None = None) -> list[ObjectID]:
        found = commit or self.store[commit_id]
        assert isinstance(found, Commit)
        present = [parent for parent in found.parents if parent in self.store]
        if present != found.parents:
            self._cut_off[commit_id.decode()] = found.commit_time
        return present

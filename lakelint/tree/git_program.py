"""Every call to the git program, which reads refs and indexes exactly, and fastest.

Only commands that write nothing are used. Hooks, filters, file monitors and downloads are off.
"""

import os
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from lakelint.errors import CannotRun
from lakelint.tree.base import PathKind, Tree
from lakelint.tree.location import Location
from lakelint.tree.objects import PARTIAL_CLONE_HELP, EntryEdit, GitEntry, entry_of
from lakelint.tree.repository import IgnoreRules, Repository, unmerged

_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}
# These describe the repository that git last worked in, or change what a path means.
_DROPPED_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"),
    *(f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
)
_MOST_PATHSPECS = 20


class Git:
    def __init__(self, program: str, location: Location) -> None:
        self._command = [program, "-C", location.root, "-c", "core.fsmonitor="]
        self._environment = {k: v for k, v in os.environ.items() if k not in _DROPPED_VARIABLES}
        self._environment.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="none", LC_ALL="C")
        if location.index_file:
            self._environment["GIT_INDEX_FILE"] = location.index_file
        # Otherwise git finds the repository itself, and so applies its check of the owner.
        if location.is_named and location.git_dir:
            self._environment.update(GIT_DIR=location.git_dir, GIT_WORK_TREE=location.root)

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [*self._command, *arguments],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )

    def output(self, *arguments: str) -> str:
        """What a command prints. Exit status 1 is how git says that it found nothing."""
        done = self.attempt(*arguments)
        if done.returncode == 0 or (done.returncode == 1 and not done.stderr):
            return os.fsdecode(done.stdout)
        reason = os.fsdecode(done.stderr).strip().rpartition("\n")[2]
        if self.attempt("config", "--get-regexp", r"^remote\..*\.promisor$").stdout:
            reason += f"; {PARTIAL_CLONE_HELP}"
        raise CannotRun(f"git cannot read the repository: {reason}")

    def records(self, *arguments: str) -> list[str]:
        return self.output(*arguments).split("\0")[:-1]


def open_with_git(location: Location) -> "GitRepository | None":
    """None if git is not installed, or will not read this repository."""
    name = "git.exe" if os.name == "nt" else "git"
    # A relative folder on the PATH could be one of the repository's own.
    programs = (os.path.join(path, name) for path in os.get_exec_path() if os.path.isabs(path))
    program = next((p for p in programs if os.path.isfile(p) and os.access(p, os.X_OK)), None)
    if program is None:
        return None
    git = Git(program, location)
    answer = git.attempt("rev-parse", "--show-object-format", "-q", "--verify", "HEAD")
    algorithm, _, head = answer.stdout.decode().partition("\n")
    if algorithm not in _EMPTY_TREES or answer.returncode > 1:
        return None
    return GitRepository(git, location, algorithm, head.strip())


class GitRepository(Repository):
    def __init__(self, git: Git, location: Location, algorithm: str, head: str) -> None:
        super().__init__(location, algorithm, head)
        self._git = git

    def find_commit(self, revision: str) -> str | None:
        if revision.startswith(("-", "^")) or "\0" in revision:
            return None
        if revision.startswith(":/"):  # A search of messages, which takes no suffix.
            found = self._git.attempt("rev-parse", "-q", "--verify", revision)
        else:
            found = self._git.attempt("rev-parse", "-q", "--verify", f"{revision}^{{commit}}")
        return None if found.returncode else found.stdout.decode().strip()

    def merge_base(self, one: str, *others: str) -> str | None:
        return self._git.output("merge-base", one, *others).strip() or None

    def tracked(self, folder: str = "") -> Iterable[str]:
        return self._git.records("ls-files", "-z", "--", *_literally([folder]))

    def skipped(self) -> dict[str, GitEntry]:
        files = {}
        for record in self._git.records("ls-files", "-z", "-t", "--stage"):
            if record.startswith("S"):
                fields, _, path = record.partition("\t")
                _, mode, object_id, _ = fields.split()
                files[path] = entry_of(int(mode, 8), object_id)
        return files

    def staged_since(self, commit: str) -> dict[str, EntryEdit]:
        return self._diff_index(commit, ["--cached", "--ita-invisible-in-index"])

    def maybe_changed_since(self, commit: str, disk: Tree) -> dict[str, GitEntry | None]:
        untracked = self._git.records("ls-files", "-zo", "--exclude-standard")
        edits = self._diff_index(commit, ["--ignore-submodules"])
        return dict.fromkeys(untracked) | {path: old for path, (old, _) in edits.items()}

    def ignore_rules(self, disk: Tree, scope: tuple[str, ...]) -> IgnoreRules:
        # Git stumbles on a pathspec inside an ignored folder, so only top folders narrow it.
        tops = frozenset(path.partition("/")[0] for path in scope)
        if len(tops) > _MOST_PATHSPECS or "" in tops:
            tops = frozenset()

        @cache
        def ignored(narrow: bool) -> set[str]:
            listing = ("ls-files", "-zo", "--ignored", "--exclude-standard", "--directory")
            return set(self._git.records(*listing, "--", *_literally(tops if narrow else ())))

        def is_ignored(path: str, kind: PathKind) -> bool:
            name = f"{path}/" if kind is PathKind.FOLDER else path
            return name in ignored(path.partition("/")[0] in tops)

        return is_ignored

    def merge_text(self, ours: bytes, ancestor: bytes, theirs: bytes) -> bytes:
        import tempfile

        with tempfile.TemporaryDirectory(prefix="lakelint-") as folder:
            paths = [os.path.join(folder, side) for side in ("ours", "ancestor", "theirs")]
            for path, content in zip(paths, (ours, ancestor, theirs), strict=True):
                with open(path, "wb") as file:
                    file.write(content)
            merged = self._git.attempt("merge-file", "--stdout", "--ours", *paths)
        return ours if merged.returncode else merged.stdout

    def _diff_index(self, commit: str, options: Sequence[str]) -> dict[str, EntryEdit]:
        is_staged = "--cached" in options
        tree = commit or _EMPTY_TREES[self.objects.algorithm]
        command = ["diff-index", "-z", "--no-renames", *options, tree, "--"]
        records = self._git.records(*(() if is_staged else self._without_filters), *command)
        edits = {}
        for fields, path in zip(records[::2], records[1::2], strict=True):
            old_mode, new_mode, old_id, new_id, status = fields[1:].split()
            if status == "U" and is_staged:
                raise unmerged(path)
            edits[path] = EntryEdit(_side(old_mode, old_id), _side(new_mode, new_id))
        return edits

    @cached_property
    def _without_filters(self) -> list[str]:
        """Git pipes a file that was just edited through the filter its attributes name."""
        keys = self._git.records("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        return [word for key in keys for word in ("-c", f"{key}=")]


def _side(mode: str, object_id: str) -> GitEntry | None:
    return entry_of(int(mode, 8), object_id) if int(mode, 8) else None


def _literally(paths: Iterable[str]) -> list[str]:
    return [f":(literal){path}" for path in paths if path]

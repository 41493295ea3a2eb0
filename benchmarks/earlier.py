"""The same input through this lakelint and through an earlier release of it."""

import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.make_pipelines import git
from benchmarks.rivals import Cases, Rows, one_model_commits
from benchmarks.timing import Command, Timing, median, once, side_by_side

HEADING = ["Input", "Run", "CPU (wall), memory", "Earlier", "Wall ratio", "Memory ratio"]
COMMITS = 7

_ROOT = Path(__file__).parents[1]
_COMPILE = ["compile", "--fail-on", "never"]
_REVIEW = ["breaking", "--base", "HEAD^", "--fail-on", "never"]
_AUTHOR = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]


def cases(release: str, dbt: Path | None, lookml: Path | None) -> Cases:
    found: Cases = {}
    if dbt:
        found[f"{dbt.name}, whole"] = partial(_whole, release, dbt.resolve())
        found[f"{dbt.name}, commits"] = partial(_commits, release, dbt.resolve())
    if lookml:
        found[lookml.name] = partial(_folder, release, lookml.resolve())
    return found


def _whole(release: str, source: Path, scratch: Path) -> Rows:
    """The parent of the latest commit that edits only one model, and then that commit."""
    clone = _clone(source, scratch / "project")
    parent, commit = _with_files_at_hand(clone, one_model_commits(clone)[-1])
    pair, caches = _pair(release, scratch, clone), [scratch / "cache", scratch / "earlier cache"]
    git(clone, "checkout", "--quiet", "--force", parent)
    yield _row("`compile`, cold", *map(once, _running(pair, _COMPILE), caches))
    git(clone, "checkout", "--quiet", commit)
    warm = [each._replace(cache=cache) for each, cache in zip(pair, caches, strict=True)]
    yield _row("`breaking`, a one-model commit, warm", *side_by_side(_running(warm, _REVIEW)))


def _commits(release: str, source: Path, scratch: Path) -> Rows:
    """The latest commits of the main line that edit a model, whatever else they do."""
    clone = _clone(source, scratch / "project")
    reviews, runs = _running(_pair(release, scratch, clone), _REVIEW), []
    log = ["log", "--first-parent", f"-{COMMITS}", "--format=%H", "--", "*models/*.sql"]
    for commit in _asked(clone, *log).split():
        git(clone, "checkout", "--quiet", "--force", _with_files_at_hand(clone, commit)[1])
        runs.append(side_by_side(reviews, most_runs=1))
    yield _row(f"`breaking`, cold, median of {len(runs)}", *map(median, zip(*runs, strict=True)))


def _folder(release: str, folder: Path, scratch: Path) -> Rows:
    yield _row(
        "`compile`, cold", *side_by_side(_running(_pair(release, scratch, folder), _COMPILE))
    )


def _pair(release: str, scratch: Path, folder: Path) -> list[Command]:
    """One command for this checkout, and one for the release. Both use the installed libraries."""
    earlier = _clone(_ROOT, scratch / "earlier")
    git(earlier, "checkout", "--quiet", _asked(_ROOT, "rev-parse", release))
    subprocess.run([sys.executable, "-m", "compileall", "-q", earlier / "lakelint"], check=True)
    lakelint = [sys.executable, "-m", "lakelint"]
    return [Command(lakelint, folder, [0], {"PYTHONPATH": str(code)}) for code in (_ROOT, earlier)]


def _running(commands: Sequence[Command], arguments: Sequence[str]) -> list[Command]:
    return [each._replace(arguments=[*each.arguments, *arguments]) for each in commands]


def _clone(source: Path, target: Path) -> Path:
    git(source, "clone", "--quiet", "--shared", "--no-checkout", ".", str(target))
    return target


def _with_files_at_hand(clone: Path, commit: str) -> list[str]:
    """Copies of a commit's parent and of the commit, without the files that the clone lacks."""
    copies: list[str] = []
    for each in (f"{commit}^", commit):
        listing = _asked(clone, "rev-list", "--objects", "--missing=print", f"{each}^{{tree}}")
        missing = {line[1:] for line in listing.splitlines() if line.startswith("?")}
        entries = _asked(clone, "ls-tree", "-r", each).splitlines()
        git(clone, "read-tree", "--empty")
        kept = "".join(f"{entry}\n" for entry in entries if entry.split()[2] not in missing)
        git(clone, "update-index", "--index-info", input=kept)
        parents = ["-p", *copies] if copies else []
        tree = _asked(clone, "write-tree")
        copies.append(_asked(clone, *_AUTHOR, "commit-tree", *parents, "-m", each, tree))
    return copies


def _asked(clone: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=clone, text=True).strip()


def _row(run: str, ours: Timing, earlier: Timing) -> list[str]:
    ratios = (earlier.wall / ours.wall, earlier.megabytes / ours.megabytes)
    return [run, str(ours), str(earlier), *(f"{ratio:.1f}x" for ratio in ratios)]

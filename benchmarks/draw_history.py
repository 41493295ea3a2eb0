"""Draws the commits of history/random.tsv again: python -m benchmarks.draw_history CLONES"""

import random
import re
import sys
from pathlib import Path

from benchmarks.replay_history import LABELS, git, read_labels

SEED = 13
COMMITS_EACH = 60
# The commits are drawn from the history of these.
TIPS = {
    "data-infra": "f20856f3f4cfe37f9e36f42bfe3ea22f6d4a2cfa",
    "mattermost-data-warehouse": "61af2424d790a8f83267f2b9ee12589fd32bcfa9",
    "spellbook": "91dac121414fe46afdb47690ea5906871373dba5",
    "teamster": "0cdc7eefe76f6355f77bb1dba128078f856fe201",
    "tuva": "6be34c7add402a897dd020fa51c6be586847eb41",
}
HEADER = f"""\
# {COMMITS_EACH} commits of each repository, drawn by draw_history.py from those that have one \
parent, change
# a .sql or .yml file of a dbt project and are not in the model-labelled breaks.tsv.
# They were not read, so some may be broken too.
repository\tcommit
"""
# A project at the root of a repository does not own every file below it.
PROJECT_FILE = re.compile(
    r"(?:(?:models|macros|tests|seeds|data|snapshots|analys[ei]s|sources)/.*|dbt_project|packages)"
    r"\.(?:sql|yml)"
)


def changes_a_project(clone: Path, commit: str) -> bool:
    paths = git(clone, "ls-tree", "-r", "-z", "--name-only", commit).split("\0")
    roots = [p.removesuffix("dbt_project.yml") for p in paths if p.endswith("dbt_project.yml")]
    changed = git(clone, "diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit).split("\0")
    return any(
        path.startswith(root) and PROJECT_FILE.fullmatch(path.removeprefix(root))
        for path in changed
        for root in roots
    )


def main() -> None:
    broken = {row["commit"] for row in read_labels("breaks")}
    lines = []
    for name, tip in TIPS.items():
        clone = Path(sys.argv[1], name)
        commits = sorted(git(clone, "rev-list", "--no-merges", "--min-parents=1", tip).split())
        random.Random(SEED).shuffle(commits)
        fitting = (c for c in commits if c not in broken and changes_a_project(clone, c))
        lines += [f"{name}\t{next(fitting)}\n" for _ in range(COMMITS_EACH)]
    (LABELS / "random.tsv").write_text(HEADER + "".join(lines))


if __name__ == "__main__":
    main()

"""Lists the releases of dbt_utils in which each macro changed, from a clone with its tags.

    python -m benchmarks.learn_utils_releases CLONE > lakelint/formats/dbt/utils_releases.txt

A macro also changes when one that it calls does, for any adapter.
"""

import re
import subprocess
import sys
from collections import defaultdict

from lakelint.model.jinja_blocks import blocks, materializations


def git(clone: str, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", clone, *arguments], text=True)


def code_in(clone: str, release: str) -> dict[str, list[str]]:
    """For each macro, its own text and that of all that it may call."""
    paths = git(clone, "ls-tree", "-r", "--name-only", release).splitlines()
    # lakelint takes it that only a call of one of its macros runs any of this package.
    assert "packages.yml" not in paths and not any(p.startswith("models/") for p in paths)
    assert "on-run-" not in git(clone, "show", f"{release}:dbt_project.yml")
    texts = defaultdict(list)
    for path in (p for p in paths if p.startswith("macros/") and p.endswith(".sql")):
        text = git(clone, "show", f"{release}:{path}")
        assert not materializations(text)
        for block in blocks(text):
            texts[block.name.partition("__")[2] or block.name].append(block.text)

    def behind(name: str) -> list[str]:
        reached = [name]
        for each in reached:
            words = re.findall(r"\w+", " ".join(texts[each]))
            called = {word.partition("__")[2] or word for word in words}
            reached += sorted(called.intersection(texts).difference(reached))
        return sorted(text for each in reached for text in texts[each])

    return {name: behind(name) for name in texts}


def main(clone: str) -> None:
    tags = git(clone, "tag", "--sort=version:refname").split()
    releases = [tag for tag in tags if re.fullmatch(r"[1-9]\d*\.\d+\.\d+", tag)]
    print("# Each release of dbt_utils, and its macros that differ from the release before.")
    before: dict[str, list[str]] = {}
    for release in releases:
        now = code_in(clone, release)
        print(release, *sorted(name for name in now | before if now.get(name) != before.get(name)))
        before = now


if __name__ == "__main__":
    main(*sys.argv[1:])

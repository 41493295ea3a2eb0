"""Lists the releases of dbt_utils in which each macro changed, from a clone with its tags.

    python -m benchmarks.learn_utils_releases CLONE > lakelint/formats/dbt/utils_releases.txt

A macro also changes when one that it calls does, for any adapter.
"""

import re
import subprocess
import sys
from collections import defaultdict

from lakelint.formats.dbt.utils_releases import digest_of_macros
from lakelint.model.jinja_blocks import blocks, materializations


def git(clone: str, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", clone, *arguments], text=True)


def macro_files(clone: str, release: str) -> list[str]:
    paths = git(clone, "ls-tree", "-r", "--name-only", release).splitlines()
    # lakelint takes it that only a call of one of its macros runs any of this package.
    assert "packages.yml" not in paths and not any(p.startswith("models/") for p in paths)
    assert "on-run-" not in git(clone, "show", f"{release}:dbt_project.yml")
    of_macros = (path for path in paths if path.startswith("macros/") and path.endswith(".sql"))
    return [git(clone, "show", f"{release}:{path}") for path in of_macros]


def code_in(files: list[str]) -> dict[str, list[str]]:
    """For each macro, its own text and that of all that it may call."""
    texts = defaultdict(list)
    for text in files:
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
    print("# Each release of dbt_utils, its digest, and the macros that it changed.")
    before: dict[str, list[str]] = {}
    for release in releases:
        files = macro_files(clone, release)
        now = code_in(files)
        changed = sorted(name for name in now | before if now.get(name) != before.get(name))
        print(release, digest_of_macros(files), *changed)
        before = now


if __name__ == "__main__":
    main(*sys.argv[1:])

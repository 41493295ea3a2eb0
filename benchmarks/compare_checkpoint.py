"""Compares the `dbt.*` rules with dbt-checkpoint's hooks, and lists each disagreement.

python -m benchmarks.compare_checkpoint PROJECT...

Each project needs `target/manifest.json`. Its columns are compared if it has a catalog too.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peers
from benchmarks.timing import LAKELINT

NO_TRACKING = "version: 1\ndisable-tracking: true\n"
# The hooks that need only a manifest, by the question that they answer.
HOOKS = {
    "hard-coded tables": "check-script-has-no-table-name",
    "models' descriptions": "check-model-has-description",
    "columns' descriptions": "check-model-columns-have-desc",
    "sources' descriptions": "check-source-table-has-description",
    "key tests": "check-model-has-tests-by-group --tests unique unique_combination_of_columns "
    "expect_compound_columns_to_be_unique expect_column_values_to_be_unique --test-cnt 1",
}
_WITH_CATALOG = {"unlisted columns": "check-model-has-all-columns"}
_YAML = (".yml", ".yaml")
_COLOUR = re.compile(r"\x1b\[\d+m")
_HEADING = re.compile(r"Columns in Database \((\S+)\), but|(\S+): |Columns in ")
_ITEM = re.compile(r" ?- (?:name: )?(.*)")


def hook_command(hook: str, files: list[str], config: Path) -> list[str]:
    """As pre-commit runs a hook: on the files of its types. Empty if there are none."""
    program, *options = hook.split()
    types = {"script": (".sql",), "source": _YAML, "model": (".sql", *_YAML)}
    chosen = [path for path in files if path.endswith(types[program.split("-")[1]])]
    executable = Path(peers.command("dbt-checkpoint")).with_name(program)
    return [str(executable), *chosen, *options, "--config", str(config)] if chosen else []


def _theirs(project: Path, hooks: dict[str, str], files: list[str]) -> Iterator[tuple[str, ...]]:
    """Each finding's question, its model or source, and its column or table if it has one."""
    with tempfile.TemporaryDirectory() as scratch:
        (config := Path(scratch, "config.yaml")).write_text(NO_TRACKING)
        for question, hook in hooks.items():
            command = [*peers.OFFLINE, *(hook_command(hook, files, config) or ["true"])]
            done = subprocess.run(command, cwd=project, capture_output=True, text=True)
            if done.stderr:
                print(f"{project.name}: {hook} fails: {done.stderr.splitlines()[-1]}")
            subject = ""
            for line in _COLOUR.sub("", done.stdout).splitlines():
                if (item := _ITEM.fullmatch(line)) and subject:
                    yield question, subject, item[1].lower().replace("`", "").replace('"', "")
                elif heading := _HEADING.match(line):
                    subject = Path(heading[1] or heading[2] or "").name.removesuffix(".sql")
                    if subject and not line.endswith(":"):
                        yield question, subject, ""


def _ours(project: Path) -> Iterator[tuple[str, ...]]:
    command = [LAKELINT, "compile", "--select", "dbt", "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=project, capture_output=True).stdout)
    for finding in report["findings"]:
        rule, message = finding["rule"], finding["message"]
        name = re.sub(r"^`([^`]*)`.*|.*", r"\1", message).lower()
        owner = re.search(r"(?:^|` of |row of )(source )?(\S+)( has no| is not|$)", message)
        if rule == "dbt.hard-coded-table":
            yield "hard-coded tables", Path(finding["path"]).stem, name
        elif not owner:
            continue
        elif rule == "dbt.no-key-test":
            yield "key tests", owner[2], ""
        elif rule == "dbt.undocumented-column":
            yield "unlisted columns", owner[2], name
        elif rule == "dbt.no-description" and not (owner[1] and name):
            kind = "sources" if owner[1] else "columns" if name else "models"
            yield f"{kind}' descriptions", owner[2], name


def main() -> None:
    totals: Counter[tuple[str, str]] = Counter()
    for project in map(Path, sys.argv[1:]):
        hooks = HOOKS | (_WITH_CATALOG if (project / "target/catalog.json").exists() else {})
        files = [str(path.relative_to(project)) for path in project.glob("models/**/*.*")]
        theirs = set(_theirs(project, hooks, files))
        ours = {each for each in _ours(project) if each[0] in hooks}
        sides = {"both": ours & theirs, "lakelint": ours - theirs, "dbt-checkpoint": theirs - ours}
        for side, said in sides.items():
            totals.update((question, side) for question, *_ in said)
            for each in sorted(said) if side != "both" else ():
                print(project.name, f"only {side}", *each, sep="\t")
    for (question, side), count in sorted(totals.items()):
        print(f"{question}, {side}: {count:,}")


if __name__ == "__main__":
    main()

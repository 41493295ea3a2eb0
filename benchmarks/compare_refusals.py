"""Compares what dbt and lakelint refuse, on seeded edits to YAML, config, hooks and macros.

dbt's verdicts stay in build/, so it is asked about each project once. See docs/accuracy.md.
"""

import argparse
import difflib
import hashlib
import json
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import yaml

from benchmarks.setting_edits import Edit, Files, edits
from lakelint.findings import Severity
from lakelint.workspace import Workspace
from tests.oracle.project import read_project
from tests.oracle.trials import changed, checkout_of

VERDICTS = Path("build/dbt-verdicts")
COLUMNS = ("dbt refuses", "Blocked", "Warned of", "Silent", "dbt builds", "Blocked anyway")


def refusals_of_dbt(python: str, projects: list[Files]) -> Iterator[str]:
    """What dbt refuses in each project; empty if it builds."""
    VERDICTS.mkdir(parents=True, exist_ok=True)
    command = [python, Path(__file__).with_name("dbt_verdicts.py")]
    lines = [json.dumps(files, sort_keys=True) + "\n" for files in projects]
    paths = [VERDICTS / hashlib.sha256(line.encode()).hexdigest() for line in lines]
    if asked := {path: line for path, line in zip(paths, lines, strict=True) if not path.exists()}:
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as dbt:
            for path, line in asked.items():
                dbt.stdin.write(line)
                path.write_text(json.loads(dbt.stdout.readline()))
    return (path.read_text() for path in paths)


def judged(base: Files, edit: Edit, refusal: str) -> list[str]:
    """The columns that an edit counts in. It prints the edit if the two tools disagree."""
    result = Workspace(checkout_of(base, edit.files), use_cache=False).check(["breaking"])
    is_blocked = result.fails(Severity.ERROR)
    if is_blocked != bool(refusal):
        lines = [f"{edit.area}: {edit.kind}", f"dbt: {' '.join(refusal.split())[:300] or 'builds'}"]
        lines += _differences(base, edit.files)
        lines += [f"{each.severity.value} {each.rule}: {each.message}" for each in result.findings]
        print("\n  ".join(lines))
    if not refusal:
        return ["dbt builds", "Blocked anyway"] if is_blocked else ["dbt builds"]
    if is_blocked:
        return ["dbt refuses", "Blocked"]
    return ["dbt refuses", "Warned of" if result.fails(Severity.WARNING) else "Silent"]


def _differences(base: Files, head: Files) -> Iterator[str]:
    for path in changed(base, head):
        if path not in base or path not in head:
            yield f"{path} is {'new' if path in head else 'gone'}"
            continue
        texts = [base[path], head[path]]
        if path.endswith(".yml"):
            texts = [yaml.safe_dump(yaml.safe_load(text)) for text in texts]
        lines = difflib.ndiff(*(text.splitlines() for text in texts))
        yield from islice((f"{path} {line}" for line in lines if line[0] in "+-"), 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="that of an environment with dbt-core and dbt-duckdb")
    parser.add_argument("--edits", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    base = read_project("mill")
    made = list(islice(edits(base, options.seed), options.edits))
    of_base, *refusals = refusals_of_dbt(options.python, [base, *(edit.files for edit in made)])
    if of_base:
        raise SystemExit(f"dbt refuses the project before any edit: {of_base}")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for edit, refusal in zip(made, refusals, strict=True):
        counts[edit.area].update(judged(base, edit, refusal))
    print("\n| Edit in |", " | ".join(COLUMNS), "|\n|---|" + "--:|" * len(COLUMNS))
    for area, count in [*sorted(counts.items()), ("All", sum(counts.values(), Counter()))]:
        print("|", " | ".join([area, *(str(count[column]) for column in COLUMNS)]), "|")


if __name__ == "__main__":
    main()

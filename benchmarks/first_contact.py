"""Runs `lakelint compile` on a draw of public dbt projects, and prints its errors to be read.

CLONES is a folder with a clone of each project of the draw, under the repository's own name in
lower case. Nothing is checked out. With no CLONES, this only sums up what each draw gave on first
contact, as recorded in history/first-contact.tsv.
"""

import argparse
import json
import subprocess
from itertools import groupby
from pathlib import Path

from benchmarks.replay_history import read_labels


def print_record(projects: list[dict[str, str]]) -> None:
    print("| Draw | Projects | Adapters | Tables | Analysed | Errors | False | In projects |")
    print("|---" + "|--:" * 7 + "|")
    for draw, group in groupby(projects, key=lambda project: project["draw"]):
        drawn = list(group)
        adapters = {project["adapter"] for project in drawn}
        counted = ("tables", "analysed", "errors", "false")
        sums = [sum(int(project[column]) for project in drawn) for column in counted]
        wronged = sum(project["false"] != "0" for project in drawn)
        print("|", " | ".join(map(str, (draw, len(drawn), len(adapters), *sums, wronged))), "|")


def compile_project(project: dict[str, str], clone: Path) -> None:
    command = ["lakelint", "compile", "--head", project["commit"], "--no-cache", "--format", "json"]
    run = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    if run.returncode not in (0, 1) or not run.stdout:
        print(f"\n{project['repository']}: exit {run.returncode}: {run.stderr.strip()}")
        return
    report = json.loads(run.stdout)
    coverage, errors = report["coverage"], report["summary"]["errors"]
    print(
        f"\n{project['repository']}: {coverage['analysed']} of {coverage['tables']} tables "
        f"analysed, {errors} errors (on first contact {project['errors']}, "
        f"{project['false']} of them false)"
    )
    for finding in report["findings"]:
        if finding["severity"] == "error":
            print(f"  {finding['path']}:{finding['line']}: {finding['message']}")


def main() -> None:
    projects = read_labels("first-contact")
    draws = list(dict.fromkeys(project["draw"] for project in projects))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES", nargs="?")
    parser.add_argument("--draw", choices=draws, default=draws[-1], help="by default the last")
    options = parser.parse_args()

    print_record(projects)
    for project in projects:
        if options.clones and project["draw"] == options.draw:
            clone = options.clones / project["repository"].partition("/")[2].lower()
            if not clone.is_dir():
                parser.error(f"{clone} is no clone of {project['repository']}")
            compile_project(project, clone)


if __name__ == "__main__":
    main()

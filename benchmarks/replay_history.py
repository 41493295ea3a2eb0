"""Runs `lakelint breaking` on commits that broke a dbt build, and on commits drawn at random.

CLONES is a folder with full clones of TEAMSchools/teamster, cal-itp/data-infra,
mattermost/mattermost-data-warehouse, tuva-health/tuva and duneanalytics/spellbook, each under
the repository's own name. Nothing is checked out.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

LABELS = Path(__file__).parent / "history"
SETS = ("breaks", "random")


class Outcome(NamedTuple):
    label: dict[str, str]
    blocked: bool = False
    error_rules: tuple[str, ...] = ()
    warnings: int = 0
    no_verdict: str = ""  # Why the run says nothing about the commit.

    def __str__(self) -> str:
        return f"{self.label['repository']} {self.label['commit'][:10]}"


def read_labels(name: str) -> list[dict[str, str]]:
    lines = (LABELS / f"{name}.tsv").read_text().splitlines()
    rows = (line for line in lines if not line.startswith("#"))
    return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


def git(clone: Path, *args: str) -> str:
    return subprocess.check_output(["git", *args], cwd=clone, text=True)


def date_of(label: dict[str, str], clones: Path) -> str:
    return git(clones / label["repository"], "log", "-1", "--format=%cI", label["commit"])


def is_missing(clone: Path, commit: str, path: str) -> bool:
    """Whether the commit or its parent lists a file whose content the clone lacks."""
    entries = "".join(git(clone, "ls-tree", rev, "--", path) for rev in (commit, f"{commit}^"))
    return any(
        subprocess.run(["git", "cat-file", "-e", entry.split()[2]], cwd=clone).returncode
        for entry in entries.splitlines()
    )


def replay(label: dict[str, str], clones: Path, reports: Path | None) -> Outcome:
    clone, commit = clones / label["repository"], label["commit"]
    revisions = ["--base", f"{commit}^", "--head", commit, "--exact"]
    command = ["lakelint", "breaking", *revisions, "--format", "json"]
    run = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    if reports and run.stdout:
        (reports / f"{label['repository']}-{commit}.json").write_text(run.stdout)
    if run.returncode not in (0, 1) or not run.stdout:
        last_line = run.stderr.strip().rpartition("\n")[2]
        return Outcome(label, no_verdict=f"exit {run.returncode}: {last_line}")
    report = json.loads(run.stdout)
    findings = report["findings"]
    for finding in findings:
        if finding["rule"] == "file.unreadable" and is_missing(clone, commit, finding["path"]):
            return Outcome(label, no_verdict=f"the clone lacks {finding['path']}")
    rules = sorted({finding["rule"] for finding in findings if finding["severity"] == "error"})
    return Outcome(label, run.returncode == 1, tuple(rules), report["summary"]["warnings"])


def print_table(outcomes: list[Outcome], columns: list[str]) -> None:
    """Shares and means are of the commits that have a verdict."""
    groups = defaultdict(list)
    for column in columns:
        for outcome in sorted(outcomes, key=lambda outcome: outcome.label[column]):
            groups[f"{column}: {outcome.label[column]}"].append(outcome)
    print("| | Commits | No verdict | Blocked | Share | Warnings a commit |\n" + "|---" * 6 + "|")
    for name, group in {**groups, "all": outcomes}.items():
        judged = [outcome for outcome in group if not outcome.no_verdict]
        blocked = sum(outcome.blocked for outcome in judged)
        warnings = sum(outcome.warnings for outcome in judged)
        rates = f"{blocked / len(judged):.1%} | {warnings / len(judged):.2f}" if judged else "- | -"
        print(f"| {name} | {len(group)} | {len(group) - len(judged)} | {blocked} | {rates} |")


def print_set(name: str, outcomes: list[Outcome]) -> None:
    print(f"\n## {name}\n")
    print_table(outcomes, ["repository", "kind", "visible"] if name == "breaks" else ["repository"])
    print()
    broken = {label["commit"]: label["note"] for label in read_labels("random-broken")}
    for outcome in outcomes:
        if outcome.no_verdict:
            print(f"- No verdict: {outcome}: {outcome.no_verdict}")
        elif name == "breaks" and not outcome.blocked:
            print(f"- Missed: {outcome}: {outcome.label['kind']}: {outcome.label['note']}")
        elif name == "random" and outcome.blocked:
            note = broken.get(outcome.label["commit"][:10], "not known to be broken")
            print(f"- Blocked: {outcome}: {', '.join(outcome.error_rules)}: {note}")


def main() -> None:
    repositories = sorted({label["repository"] for label in read_labels("random")})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--set", choices=SETS, help="replay only this set")
    parser.add_argument("--repository", choices=repositories, help="replay only this repository")
    parser.add_argument("--limit", type=int, metavar="N", help="the first N commits of each set")
    parser.add_argument("--reports", type=Path, metavar="FOLDER", help="save the JSON reports here")
    options = parser.parse_args()

    wanted = [options.repository] if options.repository else repositories
    if absent := [name for name in wanted if not (options.clones / name).is_dir()]:
        parser.error(f"{options.clones} has no clone of {', '.join(absent)}")
    if options.reports:
        options.reports.mkdir(parents=True, exist_ok=True)
    for name in [options.set] if options.set else SETS:
        labels = [label for label in read_labels(name) if label["repository"] in wanted]
        labels = labels[: options.limit]
        # By date, so that the cache of one commit serves the next.
        labels.sort(key=lambda label: (label["repository"], date_of(label, options.clones)))
        outcomes = []
        for number, label in enumerate(labels, 1):
            outcomes.append(replay(label, options.clones, options.reports))
            print(f"{name} {number}/{len(labels)} {outcomes[-1]}", file=sys.stderr)
        print_set(name, outcomes)


if __name__ == "__main__":
    main()

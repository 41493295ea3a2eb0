"""Judges seeded edits with lakelint and with a real engine. See docs/accuracy.md."""

import argparse
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import duckdb

from tests.oracle.edits import COSMETIC, FAMILIES
from tests.oracle.engine import Engine, load_csv
from tests.oracle.operations import QUERIES, disagreements, runner
from tests.oracle.project import CHAINS, WRITTEN, builds, read_project
from tests.oracle.trials import Trial, in_duckdb, trials

PROJECTS = [*WRITTEN, CHAINS]
COLUMNS = ("Breaks", "Blocked", "Only reported", "Silent", "Harmless", "Wrongly blocked")


def duckdb_trials(names: list[str], edits: int, seed: int) -> Iterator[Trial]:
    for name in names:
        yield from islice(in_duckdb(name, seed), edits // len(names))


def postgres_trials(server: str, edits: int, seed: int) -> Iterator[Trial]:
    import psycopg

    files = read_project("shop")
    files["profiles.yml"] = files["profiles.yml"].replace("type: duckdb", "type: postgres")
    with psycopg.connect(server, autocommit=True, prepare_threshold=None) as connection:
        connection.execute("set search_path = pg_temp")  # Nothing outlives the connection.
        yield from islice(
            trials(files, Engine(connection, psycopg.Error, builds(files)), seed), edits
        )


def check_type_rules(server: str) -> None:
    import psycopg

    with psycopg.connect(server, autocommit=True) as connection:
        run = runner(connection, psycopg.Error)
        found = {query: disagreements(query, "postgres", run) for query in QUERIES}
    for query, (wrong, missed) in found.items():
        if wrong or missed:
            print(f"{query}\n  wrong: {wrong}\n  refused, but not by lakelint: {missed}")
    print(sum(len(wrong) for wrong, _ in found.values()), f"wrong in {len(found)} operations")


def check_with_dbt(dbt: str, found: Iterable[Trial]) -> None:
    """Whether dbt itself agrees with the verdict that jinja2 and DuckDB gave."""
    agreed: Counter[bool] = Counter()
    for trial in found:
        with tempfile.TemporaryDirectory() as folder:
            builds_in_dbt = _builds_in_dbt(dbt, trial.head, Path(folder))
        agreed[builds_in_dbt != bool(trial.refusal)] += 1
        if builds_in_dbt == bool(trial.refusal):
            print(f"dbt disagrees on {trial}", flush=True)
    print(f"dbt agrees on {agreed[True]} of {agreed.total()} edits")


def _builds_in_dbt(dbt: str, files: dict[str, str], folder: Path) -> bool:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    for path in folder.glob("landing/*.csv"):
        with duckdb.connect(folder / "events.duckdb") as database:
            database.execute(";".join(load_csv(path.stem, path.read_text())))
    # A test that finds rows has still compiled.
    with (folder / "dbt_project.yml").open("a") as project:
        project.write("data_tests: {+severity: warn}\nflags: {send_anonymous_usage_stats: false}\n")
    commands = [["build"], *[["run", "-s", "order_log"]] * ("models/marts/order_log.sql" in files)]
    runs = (subprocess.run([dbt, *each], cwd=folder, capture_output=True) for each in commands)
    return all(run.returncode == 0 for run in runs)


def report(found: Iterable[Trial]) -> None:
    """Print each wrong verdict as it is found, then a table."""
    counts: dict[str, Counter[str]] = {family: Counter() for family in FAMILIES}
    data: Counter[str] = Counter()
    for trial in found:
        data["tables differ"] += len(trial.differing)
        data["of them are left out of `affected`"] += len(trial.differing - trial.affected)
        data["tables are in `affected`"] += len(trial.affected)
        data["cosmetic edits"] += trial.family in COSMETIC
        data["of them give a logic change"] += trial.family in COSMETIC and bool(trial.logic)
        if trial.refusal:
            said = "Blocked" if trial.blocked else "Only reported" if trial.findings else "Silent"
            counts[trial.family].update(["Breaks", said])
        else:
            counts[trial.family].update(["Harmless", *["Wrongly blocked"] * trial.blocked])
        if trial.fault:
            print(trial, flush=True)
    print("\n| Edit |", " | ".join(COLUMNS), "|\n|---|" + "--:|" * len(COLUMNS))
    for family, count in [*counts.items(), ("All", sum(counts.values(), Counter()))]:
        if count:
            print("|", " | ".join([family, *(str(count[column]) for column in COLUMNS)]), "|")
    print("", *(f"{count} {what}" for what, count in data.items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=3500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--project", action="append", choices=PROJECTS)
    parser.add_argument("--postgres", metavar="CONNECTION", help="use this server, not DuckDB")
    parser.add_argument("--dbt", metavar="PROGRAM", help="check the oracle against dbt-duckdb")
    options = parser.parse_args()
    if options.dbt:
        check_with_dbt(options.dbt, duckdb_trials(["shop", "events"], options.edits, options.seed))
    elif options.postgres:
        check_type_rules(options.postgres)
        report(postgres_trials(options.postgres, options.edits, options.seed))
    else:
        report(duckdb_trials(options.project or PROJECTS, options.edits, options.seed))


if __name__ == "__main__":
    main()

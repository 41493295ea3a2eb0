"""Judges seeded edits with lakelint and with a real engine. See docs/accuracy.md."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from tests.oracle.edits import COSMETIC, FAMILIES
from tests.oracle.engine import Engine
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
    options = parser.parse_args()
    if options.postgres:
        report(postgres_trials(options.postgres, options.edits, options.seed))
    else:
        report(duckdb_trials(options.project or PROJECTS, options.edits, options.seed))


if __name__ == "__main__":
    main()

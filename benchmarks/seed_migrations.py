"""Compares the migrations that lakelint says cannot be deployed with those that PostgreSQL refuses.

Each trial is one to three random statements, run on the same small schema and then rolled back.
It starts a server of its own, as compare_postgres.py does.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from benchmarks.compare_postgres import Server, server
from lakelint.formats.migrations.database import Database
from lakelint.formats.migrations.replay import replay

SCHEMA = """
create type mood as enum ('calm');
create table t (a int, b int, c int, d int, g int generated always as (d * 2) stored, m mood);
create table u (a int, b int, e int);
create table child (z int) inherits (u);
create view plain as select a, b from t;
create view joined as select t.a, e from t join u using (a) where u.b > 0;
create materialized view stacked as select count(b) as n from plain;
create view starred as select * from child;
"""
_STATEMENTS = (
    "alter table {table} alter {column} type bigint",
    "alter table {table} alter {column} type bigint",
    "alter table {table} drop {column} {cascade}",
    "alter table {table} add {unless} {column} int",
    "alter table {table} rename {column} to {other}",
    "alter table t alter g drop expression",
    "create table {unless} {table} (a int, b int)",
    "drop table {table} {cascade}",
    "drop view {view} {cascade}",
    "drop view if exists plain, joined, starred cascade",
    "drop materialized view stacked",
    "create view {view} as select a, b from {table}",
    "create or replace view {view} as select {select} from {table}",
    "drop type mood {cascade}",
    "alter type mood add value {unless} 'calm'",
)
_CHOICES = {
    "table": ("t", "t", "u", "child"),
    "column": "abcdegz",
    "other": "abxy",
    "view": ("plain", "joined", "starred", "fresh"),
    "select": ("a", "a, b", "b, a", "a, b as e", "*", "a, b, 1 as x"),
    "cascade": ("", "cascade"),
    "unless": ("", "if not exists"),
}


def migration(chance: random.Random) -> str:
    return "".join(
        f"{form};\n".format(**{key: chance.choice(each) for key, each in _CHOICES.items()})
        for form in chance.choices(_STATEMENTS, k=chance.randint(1, 3))
    )


def verdict(sql: str) -> str:
    database = Database("postgres")
    replay(database, "1.sql", SCHEMA)
    replay(database, "2.sql", sql)
    if any(each.is_proven for each in database.refusals):
        return "error"
    return "warning" if database.refusals or database.doubts else "nothing"


def refusal(postgres: Server, sql: str) -> str:
    try:
        postgres.sql(f"begin;\n{sql}rollback;")
    except RuntimeError as error:
        return str(error).partition("ERROR:")[2].splitlines()[0]
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="the folder with initdb")
    parser.add_argument("--user", help="who runs the server")
    parser.add_argument("--trials", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    counts: Counter[tuple[str, str]] = Counter()
    with server(arguments.programs, arguments.user) as postgres:
        postgres.sql(SCHEMA)
        for sql in (migration(chance) for _ in range(arguments.trials)):
            reason, ours = refusal(postgres, sql), verdict(sql)
            counts["refuses" if reason else "accepts", ours] += 1
            if bool(reason) == (ours == "nothing"):
                print(f"{ours}: {' '.join(sql.split())} --{reason or ' accepted'}")
    for (theirs, ours), count in sorted(counts.items()):
        print(f"PostgreSQL {theirs}, and lakelint gives {ours}: {count}")
    return int(bool(counts["accepts", "error"]))


if __name__ == "__main__":
    sys.exit(main())

"""Compares the replay of a folder of migrations with what PostgreSQL makes of them.

It starts a server of its own, in a temporary folder and on a unix socket, and RUNS the migrations
there, so give it only files that you trust. After each file it compares every table's columns,
their order, types and nullability with the catalog; at the end, a replay of pg_dump's output too.
PostgreSQL does not run as root: pass --user then.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lakelint.formats.migrations.database import Database
from lakelint.formats.migrations.layouts import histories
from lakelint.formats.migrations.replay import replay
from lakelint.formats.migrations.sections import up_sections
from lakelint.model.types import canonical
from lakelint.workspace import Workspace

# A table's columns, each with its type and whether it is required. A view's are only names.
Tables = dict[str, list[tuple[str, str | None, bool | None]]]

_CATALOG = """
select coalesce(json_object_agg(name, columns), '{}') from (
  select n.nspname || '.' || c.relname as name, (
    select coalesce(json_agg(json_build_array(a.attname, case
      when c.relkind in ('v', 'm') then null
      when e.typtype = 'e' then (
        select 'enum(' || string_agg(quote_literal(enumlabel), ',' order by enumsortorder) || ')'
        from pg_enum where enumtypid = e.oid) || case when e.oid = t.oid then '' else '[]' end
      when t.typtype = 'd' then format_type(t.typbasetype, t.typtypmod)
      else format_type(a.atttypid, a.atttypmod) end, a.attnotnull) order by a.attnum), '[]')
    from pg_attribute a join pg_type t on t.oid = a.atttypid
    join pg_type e on e.oid = case when t.typcategory = 'A' then t.typelem else t.oid end
    where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped) as columns
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'f', 'v', 'm') and n.nspname !~ '^(pg_|information_schema$)'
  and not exists (select from pg_depend where objid = c.oid and deptype = 'e')) tables
"""


class Server(NamedTuple):
    programs: Path
    socket: Path

    def run(self, program: str, *arguments: str, text: str = "") -> str:
        command = [self.programs / program, "-h", self.socket, "-p", "5432", "-U", "replay"]
        done = subprocess.run(
            [*command, "-d", "postgres", *arguments], input=text, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    def sql(self, text: str) -> str:
        return self.run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", text=text)

    def migrate(self, text: str) -> None:
        is_atomic = not re.search("concurrently|no transaction|add value", text, re.I)
        self.sql(f"begin;\n{text}\n;commit" if is_atomic else text)

    def tables(self) -> Tables:
        return {
            name: [
                (c, type and canonical(type, "postgres"), required if type else None)
                for c, type, required in columns
            ]
            for name, columns in json.loads(self.sql(_CATALOG)).items()
        }


@contextmanager
def server(programs: Path, user: str | None) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        control("initdb", "-U", "replay", "-A", "trust", "-E", "UTF8", "--no-sync")
        options = f"-F -k {folder} -p 5432 -c listen_addresses="
        control("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield Server(programs, Path(folder))
        finally:
            control("pg_ctl", "-m", "immediate", "stop")


def differences(database: Database, real: Tables) -> Iterator[str]:
    """Where the replay says that it does not know, only the rest is compared."""
    replayed = {".".join(key): table for key, table in database.tables.items()}
    for name in sorted(replayed.keys() ^ real.keys()):
        yield f"{name} is only in {'PostgreSQL' if name in real else 'the replay'}"
    for name in sorted(replayed.keys() & real.keys()):
        table, theirs = replayed[name], real[name]
        types = [(column, column.spelling("postgres")) for column in table.columns.values()]
        ours = [(c.name, type, c.required if type else None) for c, type in types]
        untyped = {column for column, type, _ in ours if type is None}
        theirs = [(each[0], None, None) if each[0] in untyped else each for each in theirs]
        if table.is_known and ours != theirs:
            only = [c for c in ours if c not in theirs], [c for c in theirs if c not in ours]
            yield f"{name}: only in the replay {only[0]}, only in PostgreSQL {only[1]}"


def scripts_of(folder: Path) -> dict[str, str]:
    """The text of each file of the longest history in a folder, in run order."""
    with Workspace.open(str(folder.parent)) as workspace:
        revision = workspace.context().graph.revision
        root = Path(workspace.root)
        below = [
            h.paths for at, h in histories(revision).items() if (root / at).is_relative_to(folder)
        ]
        return {path: revision.document(path).text for path in max(below, key=len)}


def compare(folder: Path, postgres: Server) -> int:
    texts = scripts_of(folder)
    paths = list(texts)
    database, agreeing, real = Database("postgres"), 0, {}
    found: list[str] = []
    for done, path in enumerate(paths):
        try:
            sections = up_sections(path, texts[path], "postgres")
            postgres.migrate("\n;".join(texts[path][each.start : each.end] for each in sections))
        except RuntimeError as error:
            print(f"PostgreSQL refuses {path}, so {len(paths) - done} are left out: {error}")
            del paths[done:]
            break
        replay(database, path, texts[path])
        real = postgres.tables()
        known, found = found, list(differences(database, real))
        agreeing += not found
        print(*(f"{path}: {each}\n" for each in found if each not in known), sep="", end="")
    dump = Database("postgres")
    replay(dump, "schema.sql", postgres.run("pg_dump", "--schema-only"))
    in_dump = list(differences(dump, real))
    print(*(f"pg_dump: {each}\n" for each in in_dump), sep="", end="")
    for doubt in (*database.doubts, *dump.doubts):
        print(f"{doubt.at.path}: not analysed: {doubt.reason}")
    for refusal in database.refusals:
        print(f"{refusal.at.path}: wrongly refused: {refusal.reason}")
    unknown = sum(not table.is_known for table in database.tables.values())
    version = postgres.sql("show server_version").split()[0]
    print(
        f"PostgreSQL {version}: the same after {agreeing} of "
        f"{len(paths)} migrations; {len(real)} tables ({unknown} of unknown columns) and "
        f"{sum(map(len, real.values()))} columns at the end; {len(database.doubts)} statements "
        f"not analysed; {len(in_dump)} differences in the dump"
    )
    return int(agreeing < len(paths) or bool(in_dump or database.refusals))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of migrations")
    parser.add_argument("--programs", type=Path, required=True, help="the folder with initdb")
    parser.add_argument("--user", help="who runs the server")
    arguments = parser.parse_args()
    with server(arguments.programs, arguments.user) as postgres:
        return compare(arguments.folder.resolve(), postgres)


if __name__ == "__main__":
    sys.exit(main())

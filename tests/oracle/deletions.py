"""Deletes all that `lakelint unused` lists, and lets DuckDB say whether anything needed it."""

import re
from pathlib import PurePath

import duckdb
import sqlglot
import yaml
from sqlglot import exp

from lakelint.tree.checkout import Checkout
from lakelint.workspace import Workspace
from tests.memory_tree import MemoryTree
from tests.oracle.engine import Engine
from tests.oracle.project import builds, committed


def listed(files):
    workspace = Workspace(
        Checkout("/project", MemoryTree(committed(files)), ("",)), use_cache=False
    )
    return workspace.unused().entries


def judge(files, entries):
    """Fails unless the tables that remain hold the same data in the columns that remain."""
    columns = {}
    for entry in entries:
        if entry.kind.value == "column":
            columns.setdefault(entry.asset, set()).add(entry.part.lower())
    head = without_definitions(files, entries)
    for name in columns:
        if (path := f"seeds/{name}.csv") in head:
            rows = [row.split(",") for row in head[path].splitlines()]
            kept = [n for n, column in enumerate(rows[0]) if column not in columns[name]]
            head[path] = "".join(",".join(row[n] for n in kept) + "\n" for row in rows)
    ctes = {(entry.asset, entry.part) for entry in entries if entry.kind.value == "cte"}
    edited = {name: _edited(name, each, columns, ctes) for name, each in _tables(head).items()}
    with duckdb.connect(config={"threads": 1}) as old, duckdb.connect(config={"threads": 1}) as new:
        before = Engine(old, duckdb.Error, _tables(files)).contents
        after = Engine(new, duckdb.Error, edited).contents
        for name in after:
            kept = [column for column in before[name].types if column not in columns.get(name, ())]
            assert sorted(after[name].types) == sorted(kept), name
            query = f"select {', '.join(f'{name}.{column}' for column in kept)} from {name}"
            rows = [sorted(map(repr, each.execute(query).fetchall())) for each in (old, new)]
            assert rows[0] == rows[1], name


def without_definitions(files, entries):
    """The files without the listed tables, sources and macros, and without any test."""
    files = {path: text for path, text in files.items() if not path.startswith("tests/")}
    if schema := files.get("models/schema.yml"):
        data = yaml.safe_load(schema)
        for column in (column for model in data["models"] for column in model["columns"]):
            column.pop("data_tests", None)
        files["models/schema.yml"] = yaml.safe_dump(data)
    for entry in entries:
        kind, path = entry.kind.value, entry.span.path
        if kind == "table":
            del files[path]
        elif kind == "macro":
            macro = rf"\{{% macro {entry.asset}\(.*?endmacro %\}}"
            files[path] = re.sub(macro, "", files[path], flags=re.DOTALL)
        elif kind == "source":
            data = yaml.safe_load(files[path])
            for source in data["sources"]:
                tables = source["tables"]
                tables[:] = [t for t in tables if not entry.asset.endswith(f".{t['name']}")]
            files[path] = yaml.safe_dump(data)
    return files


def _tables(files):
    return {name: build for name, build in builds(files).items() if build.makes_table}


def _edited(name, build, columns, ctes):
    own, inputs = columns.get(name, set()), set().union(*(columns.get(r, ()) for r in build.reads))
    idle = {cte for table, cte in ctes if table == name}
    if PurePath(build.path).suffix != ".sql" or not (own or inputs or idle):
        return build
    statements = list(build.statements)
    for number, statement in enumerate(statements[:2]):  # An incremental model has a second query.
        start, sql, end = re.fullmatch(r"(.*?\(\n)(.*)(\n\).*)", statement, re.DOTALL).groups()
        query = sqlglot.parse_one(sql, "duckdb")
        for cte in [cte for cte in query.find_all(exp.CTE) if cte.alias in idle]:
            (cte if len(cte.parent.expressions) > 1 else cte.parent).pop()
        for column in own:
            _delete(query, column)
        _delete_feeders(query, inputs)
        # What a star still brings is left out here.
        kept = f"columns(lambda c: lower(c) not in {(*own, 'nothing', '')})"
        statements[number] = f"{start}select {kept} from ({query.sql('duckdb')}){end}"
    return build._replace(statements=tuple(statements))


def _delete(query, name):
    """Deletes the item that gives a column, in each arm of a union and behind any star."""
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        arms = [query.this, query.expression]
        if not query.args.get("by_name"):
            position = query.named_selects.index(name)
            for arm in arms:
                arm.selects[position].replace(
                    exp.alias_(arm.selects[position].unalias().copy(), name)
                )
        for arm in arms:
            _delete(arm, name)
    elif items := [item for item in query.selects if item.alias_or_name.lower() == name]:
        _remove(items[0])
    elif query.is_star:
        for star in query.selects:
            for key in ("replace", "rename"):
                for option in list(star.args.get(key) or ()):
                    if option.alias == name and key == "replace":
                        option.pop()
        ctes = {cte.alias: cte.this for cte in query.root().find_all(exp.CTE)}
        for source in (query.args["from_"], *query.args.get("joins", ())):
            table = source.this
            if (
                inner := table
                if isinstance(table, exp.Subquery)
                else not table.args.get("db") and ctes.get(table.name)
            ):
                _delete(inner, name)


def _delete_feeders(query, gone):
    """Deletes the items of inner queries that name a deleted column, and that nothing names."""
    gone = set(gone)
    for _ in range(5):
        tables = (each.this for each in query.find_all(exp.CTE, exp.From, exp.Join))
        inner = [each.unnest() for each in tables if isinstance(each.unnest(), exp.Select)]
        for item in [item for select in inner for item in select.selects]:
            own = list(item.find_all(exp.Column))
            others = (c for c in query.find_all(exp.Column) if all(c is not each for each in own))
            is_named = any(each.name == item.alias_or_name for each in others)
            if gone.intersection(each.name for each in own) and not is_named:
                gone.add(item.alias_or_name)
                _remove(item)


def _remove(item):
    if len(item.parent.expressions) > 1:
        item.pop()
    else:
        item.replace(exp.alias_("count(*)" if item.find(exp.AggFunc) else "1", "nothing"))

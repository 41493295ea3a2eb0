"""Seeded edits to joins and groupings, each with whether DuckDB then finds a key twice."""

import ast
import difflib
import random
import re
from itertools import product
from typing import NamedTuple

import duckdb

from lakelint.workspace import Workspace
from tests.oracle.dbt_builds import read_yaml
from tests.oracle.editor import Editor, NoPlace
from tests.oracle.engine import Engine, Refused
from tests.oracle.project import builds, read_project
from tests.oracle.trials import changed, checkout_of

_TABLE = r"^ *from .* as \w+$"
_NAMED = r"(?:from|join) \{\{ (?:ref|source)\(.*?'(\w+)'\) \}\} as (\w+)"


class KeyTrial(NamedTuple):
    family: str
    edit: str
    breaks_own_key: bool
    breaks_any_key: bool  # That of a model downstream, perhaps.
    is_warned: bool
    is_on_edit: bool  # The warning is on a line that the edit wrote.


def _data(rng):
    """Each table's rows. The declared keys hold, and nothing else is unique."""

    def table(header, keys, *sizes):
        rows = ([*key, *(rng.randint(1, size) for size in sizes)] for key in keys)
        return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"

    def ids(*counts):
        return product(*(range(1, count + 1) for count in counts))

    tables = {
        "buyers": table("id,segment,region", ids(8), 3, 3),
        "sales": table("order_id,version,customer_id,status,day", ids(20, 3), 8, 3, 4),
        "items": table("order_id,line,product_id,quantity", ids(20, 3), 6, 3),
        "charges": table("id,order_id,method,cents", ids(50), 20, 3, 4),
        "places": table("customer_id,kind,region", [()] * 40, 8, 3, 3),
        "goods": table("product_id,category", ids(6), 2),
        "hits": table("customer_id,day,page", [()] * 50, 8, 4, 3),
    }
    return {f"landing/{name}.csv": text for name, text in tables.items()}


def _query_around(editor, span):
    """The lines of the SELECT that holds a span."""
    text = editor.files[span.path]
    start = text.rfind("select", 0, span.start + len("select"))
    end = re.compile(r"^\)|^union|\Z", re.MULTILINE).search(text, span.end).start()
    return text[start:end]


def _columns_around(editor, span):
    named = re.findall(_NAMED, _query_around(editor, span))
    return [(alias, c) for table, alias in named for c in editor.tables[table] if c != "tags"]


def _other_table(editor):
    table = editor.pick(editor.tables)
    is_source = f"landing/{table}.csv" in editor.files
    return (
        table,
        f"{{{{ source('app', '{table}') }}}}" if is_source else f"{{{{ ref('{table}') }}}}",
    )


def _add_join(editor, wrappings=("{table}",)):
    span, (table, call) = editor.pick(editor.find(_TABLE)), _other_table(editor)
    theirs = editor.tables[table]
    shared = [(alias, c) for alias, c in _columns_around(editor, span) if c in theirs]
    alias, column = editor.pick(shared)
    other = editor.pick(c for c in theirs if c not in (column, "tags"))
    joined = editor.pick(wrappings).format(table=call, key=column, other=other)
    more = ["", "", f" and x.{other} = 1", f" and x.{other} > 1", f" or x.{other} = 1"]
    more += [f" and x.{c} = {a}.{c}" for a, c in shared if c != column]
    condition = f"x.{column} = {alias}.{column}{editor.pick(more)}"
    kind = editor.pick(["left join", "left join", "inner join", "full join", "right join"])
    editor.replace(span, f"{span.text}\n{kind} {joined} as x on {condition}")


def _join_subquery(editor):
    numbered = "row_number() over (partition by {key} order by {other})"
    wrappings = (
        "(select {key}, max({other}) as {other} from {table} group by {key})",
        "(select {key}, {other} from {table} group by 1, 2)",
        "(select distinct {key} from {table})",
        "(select distinct {key}, {other} from {table})",
        "(select distinct on ({key}) {key}, {other} from {table})",
        f"(select {{key}}, {{other}} from {{table}} qualify {numbered} = 1)",
        f"(select {{key}}, {{other}} from {{table}} qualify {numbered} <= 2)",
        "(select {key}, {other} from {table} union all select {key}, {other} from {table})",
    )
    _add_join(editor, wrappings)


def _loosen_join(editor):
    pattern, text = editor.pick(
        [
            (r"join .* on .*( and .*)", ""),
            (r"join .* on \S+ (=)", ">="),
            (r"join .* on .* and \S+ (=)", "<>"),
            (r"(inner|left) join", editor.pick(["inner", "left", "full"])),
        ]
    )
    editor.swap(pattern, text)


def _change_join_column(editor):
    span = editor.pick(editor.find(r"join .* on (\w+\.\w+)"))
    own = span.text.partition(".")[0]
    column = editor.pick(c for alias, c in _columns_around(editor, span) if alias == own)
    editor.replace(span, f"{own}.{column}")


def _swap_joined_table(editor):
    editor.swap(r"join (\{\{ .*? \}\})", _other_table(editor)[1])


def _add_to(pattern):
    def edit(editor):
        span = editor.pick(editor.find(pattern))
        alias, column = editor.pick(_columns_around(editor, span))
        editor.replace(span, f"{span.text}, {alias}.{column}")

    return edit


def _drop_deduplication(editor):
    editor.swap(r"distinct on \(.*?\) |distinct |^qualify .*\n|^where n.position = 1\n", "")


def _unnest(editor):
    array = editor.pick(["[1, 2]", "g.tags"])
    editor.swap(_TABLE, f"{{}}\ncross join unnest({array}) as u (element)")


def _add_union(editor):
    span = editor.pick(editor.find(r"^select (?:.*\n)+?from .*\n(?=\Z|union)"))
    arm = span.text.replace("'order'", editor.pick(["'order'", "'quote'"]))
    editor.replace(span, f"{span.text}union all\n{arm}")


FAMILIES = {
    "add a join": _add_join,
    "join a subquery": _join_subquery,
    "loosen a join": _loosen_join,
    "change a join's column": _change_join_column,
    "join another table": _swap_joined_table,
    "add a grouping column": _add_to(r"group by (?!all).*|select o.day, o.segment"),
    "widen a partition or DISTINCT": _add_to(r"partition by \S+|distinct on \([^)]*|distinct a.*"),
    "drop a deduplication": _drop_deduplication,
    "unnest an array": _unnest,
    "add a union": _add_union,
}


def _tested_keys(files):
    for model in read_yaml(files["models/schema.yml"])["models"]:
        yield from ((model["name"], [column["name"]]) for column in model["columns"])
        for test in model.get("data_tests", ()):
            yield model["name"], next(iter(test.values()))["combination_of_columns"]


def _failing(files, contents):
    """The models whose test fails. As in dbt, `unique` passes over nulls."""
    found = set()
    for name, key in _tested_keys(files):
        rows = (dict(ast.literal_eval(row)) for row in contents[name].rows)
        values = [each for row in rows if (each := tuple(row[c] for c in key)) != ("None",)]
        found.update([f"models/{name}.sql"] if len(set(values)) < len(values) else [])
    return found


def key_trials(seed):
    """Distinct edits that build, taking the families in turn until none has a new one."""
    rng = random.Random(seed)
    files = read_project("market") | _data(rng)
    with duckdb.connect(config={"threads": 1}) as connection:
        engine = Engine(connection, duckdb.Error, builds(files))
        assert not _failing(files, engine.contents)
        tables = {name: list(contents.types) for name, contents in engine.contents.items()}
        families, seen = list(FAMILIES), [files]
        for family in families:
            for _ in range(40):
                editor = Editor(rng, files, tables)
                try:
                    FAMILIES[family](editor)
                    if editor.files in seen:
                        continue
                    seen.append(editor.files)
                    contents = engine.try_out(builds(editor.files))
                except (NoPlace, Refused):
                    continue
                families.append(family)
                yield _trial(family, files, editor.files, _failing(files, contents))
                break


def _trial(family, base, head, failing):
    (path,) = changed(base, head)
    findings = Workspace(checkout_of(base, head), use_cache=False).check(["breaking"]).findings
    warnings = [each for each in findings if each.rule == "change.duplicate-rows"]
    old, new = base[path].splitlines(), head[path].splitlines()
    edit = [line for line in difflib.ndiff(old, new) if line[0] in "+-"]
    is_on_edit = all(f"+ {new[each.span.line - 1]}" in edit for each in warnings)
    text = "\n  ".join([path, *edit, *(each.message for each in warnings)])
    return KeyTrial(family, text, path in failing, bool(failing), bool(warnings), is_on_edit)

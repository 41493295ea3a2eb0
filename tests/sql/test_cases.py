"""Runs the SQL in `cases/`, each as a dbt model that may read the models in `tables/`.

Blank lines separate the cases. `-- on: ADAPTER...` says where those after it run. A comment with
carets says what is expected of the line above, and any finding that no comment expects fails:

    select amout, id from {{ ref('orders') }}
    --     ^^^^^ compile.unknown-column
    --            ^^ names orders.id
    --            ^^ made from copy orders.id

With `-- judged by duckdb`, the engine too must refuse each case that expects an error, and run the
others. `names` gives the symbols of a reference; one that the case defines is `name@line`.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import duckdb
import pytest
import sqlglot

from lakelint.checks.context import Context
from lakelint.documents import Documents
from lakelint.formats.dbt.profiles import DIALECTS
from lakelint.sql.index import Resolution
from lakelint.sql.inference import _RULES
from tests.breaking.scenario import compiled
from tests.formats.dbt.projects import on
from tests.memory_tree import MemoryTree

HERE = Path(__file__).parent
READER = "models/reader.sql"
TABLES = {f"models/{path.name}": path.read_text() for path in sorted(HERE.glob("tables/*.sql"))}
EXPECTATION = re.compile(r"(\s*--\s*)(\^+) (.*)")


class Case(NamedTuple):
    adapter: str
    sql: str
    expected: list[tuple[int, int, int, str]]  # A line, the range of columns, and the words.
    is_judged: bool


def cases_in(path):
    adapters, is_judged = [], False
    for block in re.finditer(r"(?:.+\n)+", text := path.read_text()):
        lines, expected = [], []
        for line in block[0].splitlines():
            if line.startswith("-- on: "):
                adapters = line.split()[2:]
            elif line == "-- judged by duckdb":
                is_judged = True
            elif marked := EXPECTATION.fullmatch(line):
                expected.append((len(lines), marked.start(2) + 1, marked.end(2) + 1, marked[3]))
            elif lines or not line.startswith("-- "):
                lines.append(line)
        number = text.count("\n", 0, block.start()) + 1
        for adapter in adapters if lines else ():
            case = Case(adapter, "\n".join(lines), expected, is_judged and adapter == "duckdb")
            yield pytest.param(case, id=f"{path.name}:{number}-{adapter}")


def described(index, compiled_job, number):
    symbol = index.symbols[number]
    if symbol.source is None:
        return f"{symbol.name}@{symbol.defined_at.line}"
    table = compiled_job.sources[symbol.source].table.last
    return f"{table}.{symbol.name}" if symbol.kind.value == "column" else table


def from_index(files, place, words):
    """What the index says of one place, in the form of an expectation that starts with `words`."""
    graph = Context(Documents(MemoryTree(files))).graph
    (job,) = graph.catalog.in_file(READER)
    index, compiled_job = graph.index(job), graph.compiled(job)
    if words.startswith("made from"):
        targets = {s.id for s in index.symbols if s.defined_at and s.defined_at[1:] == place}
        edges = (edge for edge in index.edges if edge.target in targets)
        found = {f"{e.kind.value} {described(index, compiled_job, e.source)}" for e in edges}
        return f"made from {', '.join(sorted(found)) or 'nothing'}"
    references = [each for each in index.references if each.at[1:] == place]
    if words.startswith("decides"):
        symbols = {each.symbol for each in references}
        kinds = {e.kind.value for e in index.edges if e.source in symbols and e.target is None}
        return f"decides {', '.join(sorted(kinds)) or 'nothing'}"
    if words.startswith("sees"):
        return f"sees {', '.join(a for s in references[0].scope.outwards() for a in s.by_alias)}"
    found = {
        ("?" if each.symbol is None else described(index, compiled_job, each.symbol))
        + ("" if each.resolution is Resolution.RESOLVED else f" ({each.resolution.value})")
        + ("" if each.editable else " (not editable)")
        for each in references
    }
    return f"names {', '.join(sorted(found))}"


def runs_in_duckdb(sql):
    def plain(text):
        text = text.replace("{{ dbt.type_string() }}", "varchar")
        return re.sub(r"\{\{ (?:ref\(|source\('raw', )'(\w+)'\) \}\}", r"main.\1", text)

    with duckdb.connect(config={"threads": 1}) as database:
        for name in ("things", "customers"):
            database.execute(f"create table {name} as {plain(TABLES[f'models/{name}.sql'])}")
        database.execute("create table orders as select 1 id, 2 amount, 'a' city")
        try:
            database.execute(plain(sql)).fetchall()
        except duckdb.Error:
            return False
    return True


@pytest.mark.parametrize("case", [c for p in sorted(HERE.glob("cases/*.sql")) for c in cases_in(p)])
def test_case(case):
    files = on(case.adapter, case.sql) | TABLES
    if "dbt_utils." in case.sql:
        files["packages.yml"] = "packages: [{package: dbt-labs/dbt_utils, version: 1}]"
    findings = compiled(files).findings
    found = {(*each.span[1:], each.rule) for each in findings if each.span.path == READER}
    assert len(found) == len(findings)
    for *place, words in case.expected:
        if not words.startswith("compile."):
            found.add((*place, from_index(files, tuple(place), words)))
    assert sorted(found) == sorted(case.expected)
    if case.is_judged:
        assert runs_in_duckdb(case.sql) != any(f.severity.value == "error" for f in findings)


def test_every_type_rule_is_tried():
    """A rule that no case reaches could be deleted, or be wrong, with no test failing."""
    tried = set()
    for path in HERE.glob("cases/*.sql"):
        for case in (param.values[0] for param in cases_in(path)):
            sql = re.sub(r"\{\{.*?\}\}", "t", case.sql)
            with suppress(sqlglot.errors.SqlglotError):
                tried.update(map(type, sqlglot.parse_one(sql, DIALECTS[case.adapter]).walk()))
    assert _RULES.keys() - tried == set()

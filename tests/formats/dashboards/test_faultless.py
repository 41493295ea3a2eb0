"""`compile` passes over the jobs that can have no fault, and over no others."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lakelint.checks import compile
from lakelint.checks.context import Context
from lakelint.documents import Documents
from lakelint.graph.faultless import Supplies, needs_of
from lakelint.graph.structure import diagnostics_of
from tests.formats.dashboards.warehouse import warehouse
from tests.memory_tree import MemoryTree

SOURCES = [
    "sql_table_name: analytics.orders ;;",
    "sql_table_name: elsewhere.refunds ;;",
    "sql_table_name: {% if a %} analytics.orders {% else %} analytics.stores {% endif %} ;;",
    "derived_table: { sql: select id, city from analytics.orders ;; }",
    "derived_table: { sql: select * exclude (amount) from elsewhere.refunds ;; }",
    "derived_table: { sql: select nope from analytics.orders ;; }",
    "derived_table: { explore_source: o { column: id { field: o.f0 } } }",
]
FIELDS = [
    *("${TABLE}.id", "${TABLE}.amount * 2", "${TABLE}.nope", "${TABLE}.city.name", "nope + 1"),
    *("${f0} + ${TABLE}.amount", "${nope}", "(select nope from analytics.stores)", "1 +* ("),
]


def context_of(source, fields):
    body = "".join(f"dimension: f{n} {{ sql: {sql} ;; }}\n" for n, sql in enumerate(fields))
    files = {"o.view.lkml": f"view: o {{\n{source}\n{body}}}\nexplore: o {{}}\n"}
    return Context(Documents(MemoryTree(warehouse("duckdb") | files)))


@settings(max_examples=60)
@given(st.sampled_from(SOURCES), st.lists(st.sampled_from(FIELDS), min_size=1, max_size=4))
def test_a_job_that_is_passed_over_has_no_diagnostic(source, fields):
    graph = context_of(source, fields).graph
    supplies = Supplies(graph)
    needs = {job: needs_of(job) for job in graph.catalog.jobs()}
    passed = [job for job, each in needs.items() if each is not None and supplies.meet(job, each)]
    assert [each for job in passed for each in diagnostics_of(graph, job)] == []


@pytest.mark.parametrize(
    ("source", "faulty"),
    [
        (SOURCES[0], ["o.f1"]),
        (SOURCES[1], []),
        (SOURCES[3], ["o.f1", "o.f2"]),
        (SOURCES[4], ["o.f2"]),
    ],
)
def test_only_the_fields_that_lack_a_column_are_compiled(source, faulty):
    context = context_of(source, ["${TABLE}.id", "${TABLE}.nope", "${TABLE}.amount", "${f0} + 1"])
    assert len(compile.run(context).findings) == len(faulty)
    graph = context.graph
    fields = (job for job in graph.catalog.jobs() if job.name.startswith("dimension"))
    assert [job.name.split()[1] for job in fields if graph.is_compiled(job)] == faulty

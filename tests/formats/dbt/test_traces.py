"""Text that a macro wrote knows where, though no position in a macro is in a digest."""

import pytest

from lakelint.checks.context import Context
from lakelint.documents import Documents
from lakelint.sql.relations import SymbolKind
from tests.breaking.scenario import catalog_of
from tests.formats.dashboards.warehouse import underlined
from tests.formats.dbt.projects import on
from tests.memory_tree import MemoryTree

READER = "models/reader.sql"
MACROS = """{# Units. #}
{% macro net(x) %}
    {{ x }} - {{ fee() }}
{% endmacro %}

{% macro fee() %}
    amount / 10
{% endmacro %}
{% macro wrapped() %}coalesce({{ caller() }}, id){% endmacro %}
{% macro town() %}{{ return(adapter.dispatch('town')()) }}{% endmacro %}
{% macro duckdb__town() %}{{ 'city' | trim }}{% endmacro %}
{% macro shouted() %}{{ 'city' | upper }}{% endmacro %}
{% macro each(names) %}{{ names.split(',') | join(' + ') | lower | trim }}{% endmacro %}
{% test positive(model) %}
    select * from {{ model }} where amount < 0
{% endtest %}
{% macro tail() %}{{ 'orders__city'.split('__')[1] }}
    -- city
{% endmacro %}
"""
PACKAGE = {
    "packages.yml": "packages: [{local: kit}]",
    "kit/dbt_project.yml": "name: kit",
    "kit/macros/key.sql": "\n{% macro key() %} id {% endmacro %}",
}


def shop(selected, macros=MACROS, **files):
    sql = f"select {selected} as v from {{{{ ref('orders') }}}}"
    return on("duckdb", sql, macros__m_dot_sql=macros, **files) | PACKAGE


def index_of(files, path=READER):
    graph = Context(Documents(MemoryTree(files))).graph
    (job,) = [job for job in graph.catalog.jobs() if job.path == path and job.queries]
    return graph.index(job)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("selected", "name", "path", "line", "text"),
    [
        ("{{ net('id') }}", "amount", "macros/m.sql", 7, "amount"),
        ("{{ net('id') }}", "id", READER, 1, "id"),
        ("{% call wrapped() %}amount{% endcall %}", "id", "macros/m.sql", 9, "id"),
        ("{% call wrapped() %}amount{% endcall %}", "amount", READER, 1, "amount"),
        ("{{ town() }}", "city", "macros/m.sql", 11, "city"),
        ("{{ tail() }}", "city", "macros/m.sql", 17, "city"),
        ("{{ shouted() }}", "CITY", "macros/m.sql", 12, "'city'"),
        ("{{ each(' id,amount ') }}", "amount", READER, 1, "amount"),
        ("{{ kit.key() }}", "id", "kit/macros/key.sql", 2, "id"),
        ("{{ dbt.safe_cast('amount', 'int') }}", "amount", READER, 1, "amount"),
    ],
)
def test_a_name_knows_where_it_was_written(selected, name, path, line, text, line_end):
    files = shop(selected, MACROS.replace("\n", line_end))
    (reference,) = [each for each in index_of(files).references if each.name == name]
    assert reference.written_at[:2] == (path, line)
    assert underlined(files, reference.written_at) == text
    assert (reference.at.path, reference.editable) == (READER, path == READER)


def test_a_generic_test_is_traced():
    tests = "models: [{name: orders, tests: [positive]}]"
    index = index_of(shop("id", models__t_dot_yml=tests), "models/t.yml")
    written = {each.name: each.written_at[:2] for each in index.references}
    assert written["amount"] == ("macros/m.sql", 15)
    assert "test_positive" in written


def test_a_macro_is_a_symbol_with_a_reference_at_each_call():
    files = shop("{{ net('id') }} + {{ shop.fee() }} + {{ town() }} + {{ dbt.type_int() }}")
    index = index_of(files)
    macros = {each.name: each for each in index.symbols if each.kind is SymbolKind.MACRO}
    assert {name: underlined(files, each.defined_at) for name, each in macros.items()} == {
        f"shop.{name}": name for name in ("net", "fee", "town", "duckdb__town")
    }
    calls = index.references_to(macros["shop.fee"].id)
    assert [(underlined(files, c.at)[:3], c.written_at[:2], c.editable) for c in calls] == [
        ("net", ("macros/m.sql", 3), False),
        ("fee", (READER, 1), True),
    ]
    assert {underlined(files, each.written_at) for each in calls} == {"fee"}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("{# Units. #}", "{# More\nunits. #}\n-- and words", True),
        ("\n{% macro fee", "\n{# A tenth. #}\n\n{% macro fee", True),
        ("amount / 10", "{# A tenth. #}amount / 10", True),
        ("amount / 10", "amount / 20", False),
    ],
)
def test_a_comment_among_macros_recompiles_no_model(old, new, is_same):
    def outlines(macros):
        return catalog_of(shop("{{ net('id') }}", macros)).outlines

    assert (outlines(MACROS) == outlines(MACROS.replace(old, new))) is is_same

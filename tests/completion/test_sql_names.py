import pytest

from lakelint.completion import Completion, CompletionKind, complete
from lakelint.completion.offers import MOST_NAMES

ORDERS, CUSTOMERS = "id customer_id cents", "id city"
BOTH = "o.id c.id customer_id cents city"
JOINED = "from O o join C c on o.customer_id = c.id"

COLUMNS = {
    "select | from O": ORDERS,
    "select |from O": ORDERS,
    "select ce| from O": "customer_id cents",
    "select o.| from O o": ORDERS,
    "select orders.| from O": ORDERS,
    "select id, | from O": ORDERS,
    "select id,\n |\n o.cents as c from O o": ORDERS,
    "select distinct | from O": ORDERS,
    "select o.| from": "",
    "select x.| from O o": "",
    f"select | {JOINED}": BOTH,
    f"select c.| {JOINED}": CUSTOMERS,
    f"select 1 {JOINED} where |": BOTH,
    "select 1 from O o join C c on c.|": CUSTOMERS,
    "select 1 from O o join C c on o.id = | join {{ ref('rates') }} r on true": BOTH,
    "select 1 from O o join C c using (|": "id",
    "select | from O o join C c using (id)": "id customer_id cents city",
    "select * exclude (|) from C": CUSTOMERS,
    "select c.* exclude (id, | from O o, C c": CUSTOMERS,
    "select 1 from C, unnest(|": CUSTOMERS,
    "select * from C pivot (count(|) for city in ('a'))": CUSTOMERS,
    "from C select |": CUSTOMERS,
    "select 1 from C group by id having count(|": CUSTOMERS,
    "select sum(id) over (partition by | from C": CUSTOMERS,
    "select extract(day from |) from C": CUSTOMERS,
    "select id is distinct from | from C": CUSTOMERS,
    "select 1; select | from C; select": CUSTOMERS,
    # Nested queries.
    "select 1 from O o where exists (select 1 from C c where |": "id city o.id customer_id cents",
    "select (select max(o.|) from C) from O o": ORDERS,
    "select 1 from (select | from C) x": CUSTOMERS,
    "select x.| from (select city as town from C) x": "town",
    "select id from O union all select | from C": CUSTOMERS,
    "select id from O except (select | from C)": CUSTOMERS,
    "(select | from C) union all (select id from O)": CUSTOMERS,
    "select id as a from O union all select id from C order by |": "a",
    "with a as (select id as n from O), b as (select * from a) select | from b": "n",
    "with a as (select 1 as n) (select | from a)": "n",
    "with recursive a as (select 1 as n union all select | from a) select 1": "n",
    # Unclosed.
    "select coalesce(c.| from C c": CUSTOMERS,
    "select case when (c.| from C c where": CUSTOMERS,
    "select cast(| from C": CUSTOMERS,
    "with a as (select | from C": CUSTOMERS,
    "with a as (select f(| from C), b as (select 1) select 1": CUSTOMERS,
    "with a as (select | from C, b as (select 1) select 1": CUSTOMERS,
    "with a as (select city from C select | from a": "city",
    "with a as (select |\n 1) as b from C) select 1": CUSTOMERS,
    "select | from C c left join": CUSTOMERS,
    "select | from C c join {{ ref('": CUSTOMERS,
    "{% if is_incremental() %} select 1 from C where | > (select max(id) from {{ this": CUSTOMERS,
    # Another slip.
    "select | from C wher id >": CUSTOMERS,
    "select c.| from C c wher id > 1 and": CUSTOMERS,
    "select id +, | from C": CUSTOMERS,
    "select |, 'open\n from C where city = 'a'": CUSTOMERS,
    "select | from C where {{ f(1 2) }} {% endif %} {% for %}": CUSTOMERS,
    "with a as (select from where), b as (select city from C) select | from a, b": "city",
    "select c.| from (select + from) x join C c on": CUSTOMERS,
    "select " + "(select " * 2000 + "| from C": "",
    # Templates.
    "{{ config(a={'b': {'c': 1}}, d=2) }} with a as (select 1) select | from C": CUSTOMERS,
    "{{ config(enabled=false) }} select | from C": CUSTOMERS,
    "select 1 {% if var('has_fees') %}, | {% endif %} from C": CUSTOMERS,
    "select 1 {% if true %}, 2 {% else %}, | {% endif %} from C": CUSTOMERS,
    "select {% for n in [1, 2] %} c.| as a{{ n }}, {% endfor %} 1 from C c": CUSTOMERS,
    "select {% for n in [] %} |, {% endfor %} 1 from C": CUSTOMERS,
    "with a as (select {{ dollars('cents') }} as usd from O) select | from a": "usd",
    "select 1 as own {% if is_incremental() %} from {{ this }} where | {% endif %}": "own",
    "select | from {{ source('app', 'users') }}": "email",
    "select | from {{ ref('rates') }}": "code rate",
    # No name is due.
    "select id as | from C": "",
    "select id f| from C": "",
    "select * f| from C": "",
    "select id::| from C": "",
    "select 1| from C": "",
    "select 1.| from C": "",
    "select 1 from C |": "",
    "select id -- c|\n from C": "",
    "select /* | */ id from C": "",
    "select 'c|' from C": "",
    "select id, {# | #} from C": "",
    "select {{ dollars('|') }} from C": "",
    "select {# it's #} | from C -- it's": CUSTOMERS,
}


def test_columns(editor):
    assert {text: editor.texts(text) for text in COLUMNS} == COLUMNS


def test_nothing_at_all_in_comments_and_strings(editor):
    for text in ("select -- |", "select 'a|", "select {# {{ | #}", "select {{ f('| }}"):
        assert editor.complete(text).items == []


def test_a_column_has_its_type_and_table(editor):
    assert editor.complete(f"select cent| {JOINED}").items[0] == Completion(
        "cents", CompletionKind.COLUMN, "cents", "bigint", "o"
    )


@pytest.mark.parametrize(
    ("adapter", "clause", "is_offered"),
    [
        ("duckdb", "where", True),
        ("postgres", "where", False),
        ("postgres", "order by", True),
        ("postgres", "order by 1 +", False),
        ("bigquery", "where", False),
        ("bigquery", "group by id,", True),
    ],
)
def test_aliases_are_offered_where_the_engine_reads_them(editor, adapter, clause, is_offered):
    editor.open(adapter)
    offered = editor.texts(f"select city as town from C {clause} |").split()
    assert offered == ["id", "city", *(["town"] if is_offered else [])]


def test_a_later_alias_is_not_offered(editor):
    assert editor.texts("select 1 as a, |, 2 as b from C") == "id city a"


@pytest.mark.parametrize(
    ("adapter", "quote", "expected"),
    [
        ("postgres", '"', '"order" "Net price" "Total" plain'),
        ("snowflake", '"', '"order" "Net price" "Total" plain'),
        ("bigquery", "`", "`order` `Net price` Total plain"),
    ],
)
def test_names_are_quoted_as_the_engine_needs(editor, adapter, quote, expected):
    sql = 'select 1 as "order", 2 as "Net price", 3 as "Total", 4 as plain'.replace('"', quote)
    editor.open(adapter, {"models/orders.sql": sql})
    assert editor.texts("select | from O") == expected


def test_a_typed_quote_is_kept(editor):
    editor.open("snowflake")
    found = editor.complete('select "ci|" from C')
    assert [item.text for item in found.items] == ['"CITY"']
    assert found.replaces[1:] == (1, 8, 12)
    editor.open("bigquery")
    assert editor.complete('select "ci|" from C').items == []


def test_members_of_a_struct(editor):
    sql = "select cast(null as struct(zip int, geo struct(lat double))) as home"
    editor.open("duckdb", {"models/orders.sql": sql})
    assert editor.texts("select home.| from O") == "geo zip"
    assert editor.texts("select o.home.geo.| from O o") == "lat"


def test_where_a_table_is_due(editor):
    text = "with a as (select 1), b as (select 1), c as (select 1 from |), d as (select 1) select 1"
    assert editor.texts(text, "cte") == "b a"
    assert editor.texts("with a as (select 1) select 1 from O o join |", "cte") == "a"
    assert editor.texts("with a as (select 1) select | from a", "cte") == ""
    assert editor.texts("select 1 from O o join |") == ""
    assert editor.texts("select 1 from cust|", "model") == "{{ ref('customers') }}"
    assert "read_csv" in editor.texts("select 1 from read_|", "function").split()
    assert editor.complete("select 1 from sales.|").items == []


def test_aliases_of_tables(editor):
    assert editor.texts(f"select | {JOINED}", "alias") == "o c"
    assert editor.texts("select | from O", "alias") == "orders"
    assert editor.texts(f"select o.| {JOINED}", "alias") == ""


def test_functions_are_the_engines(editor):
    assert editor.texts("select list_agg|", "function").startswith("list_aggr")
    assert "read_csv" not in editor.texts("select read_|", "function").split()
    assert editor.texts("select LOWE|(city) from C", "function").startswith("LOWER")
    assert editor.texts("select c|(city) from C") == ""
    editor.open("bigquery")
    assert editor.texts("select list_agg|", "function") == ""
    assert editor.texts("select safe_div|", "function") == "safe_divide"


def test_a_long_list_is_cut_and_says_so(editor):
    found = editor.complete("select | from C")
    assert not found.is_complete
    assert len(found.items) == 3 + MOST_NAMES
    assert editor.complete("select city| from C").is_complete


@pytest.mark.parametrize(
    ("text", "replaced"),
    [
        ("select c.ci|ty from C c", (1, 10, 14)),
        ("select\rci| from C", (1, 8, 10)),
        ("select |from C", (1, 8, 8)),
        ("select '😀',\r\n  '😀', ci|\r\nfrom C", (2, 8, 10)),
        ("select 1 from {{ ref('ord|ers') }}", (1, 23, 29)),
    ],
)
def test_the_replaced_range(editor, text, replaced):
    found = editor.complete(text)
    assert found.items
    assert found.replaces[1:] == replaced


def test_in_a_macro_and_a_snapshot(editor):
    macro = "{% macro a() %}select 1{% endmacro %}{% macro b(x) %}select {{ x }}, | from C"
    assert editor.texts(macro, path="macros/money.sql") == CUSTOMERS
    snapshot = "{% snapshot s %}select | from C{% endsnapshot %}"
    assert editor.texts(snapshot, path="snapshots/history.sql") == CUSTOMERS


def test_other_files_and_places_give_nothing(editor):
    context = editor.workspace.context()
    assert complete(context, "absent.sql", 1, 1).items == []
    assert complete(context, "seeds/rates.csv", 1, 1).items == []
    assert complete(context, "models/orders.sql", 99, 99).items == []


def test_completing_changes_no_answer(editor):
    editor.workspace.edit("models/draft.sql", "select cent from {{ ref('orders') }}")
    before, context = editor.workspace.check().findings, editor.workspace.context()
    jobs = context.graph.catalog.jobs()
    assert complete(context, "models/draft.sql", 1, 12).items[0].name == "cents"
    assert editor.workspace.context().graph is context.graph
    assert context.graph.catalog.jobs() == jobs
    assert editor.workspace.check().findings == before != []

# ruff: noqa: E501
import pytest

from lakelint.navigation.hover import hover
from lakelint.report.hover import hover_markdown
from tests.navigation.asking import OTHERS, SHOP, ask, shown

FILES = SHOP | OTHERS


def said(path, marked, files=FILES):
    """The paragraphs and rows, between bars."""
    found = ask(hover, path, marked, files)
    return found and " / ".join(filter(None, hover_markdown(found).splitlines()))


def in_model(marked, files=FILES):
    return said("models/a.sql", marked, files | {"models/a.sql": marked.replace("‸", "")})


@pytest.mark.parametrize(
    ("path", "marked", "expected"),
    [
        ("models/orders.sql", "as ‸amount", "`orders.amount`: `double` / Description: In dollars. / Origin: computed from `source app.raw.cents` / Readers: 1, and 2 tests"),
        ("models/later.sql", "‸amount", "`report.amount`: `double` / Description: In dollars. / Origin: `orders.amount` / Readers: 1"),
        ("models/orders.sql", "‸cents", "`source app.raw.cents`: `bigint` (as documented) / Description: The price. / Origin: `source app.raw` / Readers: 1 / Not certain: the table's columns are not all known, and this one is not among those that are."),
        ("models/report.sql", "where ‸number", "`number`: type not known / Origin: `source app.raw.id` / Named in 1 place of its query"),
        ("models/recent.sql", "‸*", "`*`: 3 columns / | Column | Type | / |---|---| / | `id` | not known | / | `amount` | `double` | / | `note` | not known |"),
        ("models/report.sql", "with ‸paid", "`paid`: 2 columns / | Column | Type | / |---|---| / | `amount` | `double` | / | `number` | not known |"),
        ("models/recent.sql", "‸orders", "`orders`: 3 columns / Description: One row for each order. / | Column | Type | / |---|---| / | `id` | not known | / | `amount` | `double` | / | `note` | not known |"),
        ("models/orders.sql", "‸raw", "`source app.raw`: 2 columns, and perhaps more / | Column | Type | / |---|---| / | `cents` (not proven) | `bigint` | / | `note` (not proven) | not known |"),
        ("macros/m.sql", "{{ ‸twice", "```text / shop.twice(c, factor=2) / ```"),
        ("models/report.sql", "‸rate", "`rate` = `3`"),
        ("looker/v.view.lkml", "${‸far}", "`v.far`: type not known / Description: A long way. / Origin: computed from `trips.km` / Readers: 1"),
        ("contracts/sums.yaml", "‸total", "`ledger.total`: `bigint` / Description: In cents. / Origin: `its source.total` / Readers: 1"),
        ("models/report.sql", "‸where", None),
    ],
)  # fmt: skip
def test_a_name_is_described(path, marked, expected):
    assert said(path, marked) == expected


def test_the_span_is_that_of_the_name():
    assert shown([ask(hover, "models/report.sql", "p.am‸ount").span]) == ["report.sql:5 amount"]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("select ‸* from {{ source('app', 'app') }}", "`*`: its columns are not known."),
        ("select 1 from {{ ref('‸gone') }}", "`ref('gone')`: not known, since no file here defines this table."),
        ("select {{ var('‸other', 1) }}", "`other`: its value is not known, since no file of the project sets it."),
        ("select {{ dbt_utils.‸star(ref('fees')) }}", "`dbt_utils.star`: not known, since the macro is dbt's own, or its package is not installed."),
        ("select 1 from {{ ref('fees') }} where ‸nope", "`nope`: not known, since nothing in scope has this name, or several things do."),
    ],
)  # fmt: skip
def test_what_is_not_known_is_said_to_be(marked, expected):
    assert in_model(marked) == expected


def test_a_column_of_only_one_branch_is_not_proven():
    sql = "with c as (select 1 as a {% if is_incremental() %}, 2 as b{% endif %}) select * from ‸c"
    text = in_model("{{ config(materialized='incremental') }}" + sql)
    assert "| `a` |" in text
    assert "| `b` (not proven) |" in text


def test_a_name_that_two_open_tables_may_have_is_in_doubt():
    text = in_model(
        "select ‸v + 1 as n from {{ source('app', 'raw') }}, {{ source('app', 'app') }}"
    )
    assert text.count("Not certain: the name may be a column of several tables.") == 2


def test_a_description_stays_text():
    words = "![x](https://example.com) <b>@you</b> \\e[2J"
    files = FILES | {
        "models/models.yml": SHOP["models/models.yml"].replace("In dollars.", f'"{words}"')
    }
    text = said("models/orders.sql", "as ‸amount", files)
    assert "Description: `![x](https://example.com)` `<b>@you</b>` " in text
    assert "\x1b" not in text


def test_secrets_are_masked():
    secret = "hunter2hunter2"
    files = FILES | {
        "dbt_project.yml": SHOP["dbt_project.yml"] + f"  db: {{host: here, password: {secret}}}\n",
        "macros/s.sql": f"{{% macro login(user, password='{secret}') %}}1{{% endmacro %}}",
        "models/models.yml": SHOP["models/models.yml"].replace("In dollars.", f"From postgres://me:{secret}@db/x"),
    }  # fmt: skip
    texts = [
        in_model("select {{ var('‸api_key') }}", files),
        in_model("select {{ var('‸db') }}", files),
        in_model("select {{ ‸login('me') }}", files),
        said("models/orders.sql", "as ‸amount", files),
    ]
    assert all("***" in text and secret not in text for text in texts), texts
    assert "'here'" in texts[1]

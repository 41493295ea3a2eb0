"""The warning for a near miss of a column, in a source that nothing lists."""

import pytest

from lakelint.checks.compile.spelling import is_typo_of
from tests.breaking.scenario import judge
from tests.formats.dbt.projects import ORDERS, SOURCES, WHOLE, on

RAW = "{{ source('raw', 'orders') }}"
READER = "models/reader.sql"
DOCUMENTED = SOURCES + "        columns: [{name: Vessel}]\n      - name: ports\n"
STAR = {"models/all.sql": f"select * from {RAW}"}
BASE = on("duckdb", None, models__sources_dot_yml=DOCUMENTED) | STAR
JOINED = f"from {RAW} o, {{{{ source('raw', 'ports') }}}} p"


def warnings(edits, base=BASE):
    found = judge(base, edits).findings
    assert {(f.rule, f.severity.value) for f in found} <= {("compile.unknown-column", "warning")}
    return [finding.message.partition("have ")[2] for finding in found]


@pytest.mark.parametrize(
    "edits",
    [
        {ORDERS: WHOLE.replace("amount", "amuont as amount")},
        {ORDERS: WHOLE + "where amuont > 0 and amuont < 9"},
        {READER: f"with s as (select * from {RAW}) select amuont from s"},
        {READER: "select amuont from {{ ref('all') }}"},
        {READER: f"select amuont {JOINED}"},
    ],
)
def test_a_near_miss_of_what_the_base_read(edits):
    assert warnings(edits) == ["`amuont`; did you mean `amount`, which the base reads?"]


def test_a_near_miss_of_a_documented_column():
    assert warnings({READER: f"select VESEL from {RAW}"}) == [
        "`VESEL`; did you mean `VESSEL`, which it documents?"
    ]


@pytest.mark.parametrize(
    "sql",
    [
        f"select pilot, vessel, amount, amounts, amount2 from {RAW}",
        f"select p.amuont {JOINED}",
        f"select amount as amont from {RAW} where amont > 0 order by amont",
    ],
)
def test_other_names_pass(sql):
    assert warnings({READER: sql}) == []


def test_a_name_that_the_base_reads_or_that_is_documented_is_not_new():
    typo = {READER: f"select amuont from {RAW}"}
    assert warnings({READER: typo[READER] + " where id > 0"}, BASE | typo) == []
    assert warnings({"models/new.sql": typo[READER]}, BASE | typo) == []
    assert warnings(typo | {"models/sources.yml": DOCUMENTED.replace("Vessel", "amuont")}) == []


def test_many_names_that_change_in_one_way_are_no_typos():
    base = BASE | {READER: f"select net_b2b, net_b2c, tax_b2b from {RAW}"}
    assert warnings({READER: f"select net_b2_b, net_b2_c, tax_b2_b from {RAW}"}, base) == []
    assert len(warnings({READER: f"select nte_b2b, net_b2_c, taxx_b2b from {RAW}"}, base)) == 3


def test_mending_a_typo_is_no_typo():
    for wrong, right in [("vesel", "vessel"), ("amuont", "amount"), ("wieght", "weight")]:
        base = BASE | {READER: f"select {wrong} as {right} from {RAW}"}
        assert warnings({READER: f"select {right} from {RAW}"}, base) == []


@pytest.mark.parametrize(
    ("written", "meant", "beside", "replacing"),
    [
        ("di", "id", True, True),
        ("orderid", "order_id", True, True),
        ("order_idd", "order_id", True, True),
        ("stetus", "status", True, True),
        ("user_ids", "user_id", False, True),
        ("pos_x", "pos_y", False, True),
        ("custmr_id", "customer_id", False, True),
        ("line_2", "line_1", False, False),
        ("created_by", "created_at", False, False),
        ("max_amount", "min_amount", False, False),
    ],
)
def test_what_counts_as_a_typo(written, meant, beside, replacing):
    assert is_typo_of(written, meant) is beside
    assert is_typo_of(written, meant, replaces=True) is replacing

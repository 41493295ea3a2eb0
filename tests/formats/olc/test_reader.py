import pytest

from benchmarks.make_mesh import write_mesh
from lakelint.documents import Documents
from lakelint.formats.olc.reader import OlcReader
from lakelint.formats.reader import Reader
from lakelint.graph.catalog import fit
from lakelint.model.jobs import Read
from lakelint.model.names import TableName
from lakelint.tree.working import WorkingTree
from tests.formats.olc.samples import SYSTEM
from tests.memory_tree import MemoryTree

ORDERS = "contracts/gold/orders.yaml"


def contract(name, body="", fields="{name: id, type: long}"):
    return f"version: 1.0.0\ninfo: {{{name}}}\nmodel: {{fields: [{fields}]}}\n{body}"


def reader(files):
    return OlcReader(Documents(MemoryTree(files)))


def table_in(files, path):
    return next(iter(reader(files).defined_in([path]))).tables[0]


def connects(files, body):
    """Whether a contract with this body, beside orders, reads orders."""
    files = files | {"contracts/gold/use.yaml": contract("table_name: use", body)}
    olc = reader(files)
    table = next(iter(olc.defined_in([ORDERS]))).tables[0]
    return any(
        fit(step.table, table) and table in [t for j in olc.writing(step.table) for t in j.tables]
        for name in table.names
        for job in olc.reading(name)
        for step in job.steps
        if isinstance(step, Read) and job.name.endswith("use")
    )


IN_A_SYSTEM = {
    "_system.yaml": SYSTEM,
    ORDERS: contract("table_name: '{gold_layer}_{system}_orders'"),
}
ALONE = {ORDERS: contract("table_name: Orders, domain: shop, system: till")}


def test_a_table_is_named_by_its_registry():
    table = table_in(IN_A_SYSTEM, ORDERS)
    assert table.names[0] == TableName(("?", "shop", "mart_till_orders"))
    assert table.label == "shop.mart_till_orders"
    assert not table.keeps_undeclared


def test_the_domain_has_the_last_word_on_layer_names():
    files = IN_A_SYSTEM | {"_domain.yaml": "gold_layer: top"}
    assert table_in(files, ORDERS).names[0].last == "top_till_orders"


@pytest.mark.parametrize(
    ("files", "body", "expected"),
    [
        (IN_A_SYSTEM, "source: {type: table, path: 'table:{domain_catalog}.mart_till_orders'}", 1),
        (IN_A_SYSTEM, "source: {type: table, path: '`main`.`Shop`.{gold_layer}_till_orders'}", 1),
        (IN_A_SYSTEM, "source: {type: table, path: 'main.hr.mart_till_orders'}", 0),
        (IN_A_SYSTEM, "source: {type: delta, path: 's3://lake/gold/mart_till_orders/'}", 1),
        (IN_A_SYSTEM, "source: {type: delta, path: '{gold_path}/mart_{system}_orders'}", 1),
        (IN_A_SYSTEM, "source: {type: landing, path: 'lake/gold/mart_till_orders/*.parquet'}", 1),
        (IN_A_SYSTEM, "source: {type: landing, path: inbox/mart_till_orders}", 0),
        (IN_A_SYSTEM, "upstream: [sold]", 1),
        (IN_A_SYSTEM, "upstream_contracts: [{contract: mart_till_orders, system: till}]", 1),
        (IN_A_SYSTEM, "upstream_contracts: [{contract: mart_till_orders, domain: hr}]", 0),
        (ALONE, "links: [{name: o, table: lake.shop.orders}]", 1),
        (ALONE, 'links: [{name: o, table: "till.ord\\x65rs"}]', 1),
        (ALONE, "links: [{name: o, path: 'table:${CATALOG}.orders'}]", 1),
        (ALONE, "links: [{name: o, table: hr.orders}]", 0),
        (ALONE, "source: {type: database, path: orders}\ndataset: orders", 0),
        (ALONE, "upstream: [./orders.yaml]", 1),
    ],
)
def test_ways_to_name_an_input(files, body, expected):
    assert connects(files, body) == expected


def test_columns_carry_tags_and_what_the_runtime_fills():
    fields = (
        "{name: mail, type: text, required: yes, pii: true, masking: HASH},"
        "{name: b, type: text, pii: false, masking: none}, {name: is_current, type: bool},"
        "{name: gone, type: bool}, {name: _lakelogic_run_id, type: text}"
    )
    body = "materialization: {strategy: scd2, soft_delete_column: gone}"
    columns = table_in({"a.yaml": contract("title: a", body, fields)}, "a.yaml").columns
    assert [column[3:7] for column in columns] == [
        (True, False, True, "hash"),
        (False, False, False, None),
        *[(False, True, None, None)] * 3,
    ]


def test_a_registry_defines_the_contracts_it_governs():
    olc = reader({f"shop/{path}": text for path, text in IN_A_SYSTEM.items()} | ALONE)
    assert [job.path for job in olc.defined_in(["shop/_domain.yaml", "a.py"])] == [f"shop/{ORDERS}"]


def test_a_contract_under_a_broken_registry_is_unreadable():
    olc = reader(IN_A_SYSTEM | {"_system.yaml": "storage: ["})
    assert list(olc.defined_in([ORDERS])) == []
    assert olc.faults[ORDERS].place.path == "_system.yaml"


def test_a_broken_contract_is_a_fault_when_it_may_read_the_table():
    olc = reader({"a.yaml": contract("table_name: a", "source: [orders")})
    assert list(olc.reading(TableName(("orders",)))) == []
    assert list(olc.faults) == ["a.yaml"]


def test_searching_the_text_finds_what_reading_everything_does(tmp_path):
    write_mesh(tmp_path, 40)
    whole, narrow = (OlcReader(Documents(WorkingTree(str(tmp_path)))) for _ in range(2))
    names = [name for job in whole.jobs() for name in job.tables[0].names]
    for name in names:
        for look_up in ("reading", "writing"):
            expected = {job.path for job in getattr(Reader, look_up)(whole, name)}
            assert expected <= {job.path for job in getattr(narrow, look_up)(name)}


def test_a_search_parses_no_contract_that_cannot_name_the_table():
    olc = reader(ALONE | {"a.yaml": contract("table_name: a", "source: [")})
    assert [job.path for job in olc.writing(TableName(("orders",)))] == [ORDERS]
    assert not olc.faults

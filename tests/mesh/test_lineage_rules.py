import pytest

from lakelint.checks.context import Context
from lakelint.checks.contracts import run
from lakelint.documents import Documents
from tests.breaking.scenario import contract, faults
from tests.memory_tree import MemoryTree

TAGGED = {"type": "string", "pii": True}
HASHED = {**TAGGED, "masking": "hash"}
CODE = {"type": "python", "path": "score.py"}


def found(files, scope=""):
    findings = run(Context(Documents(MemoryTree(files)), (scope,))).findings
    return [finding for finding in findings if finding.rule.startswith("mesh.")]


def codes(files):
    return [finding.rule.removeprefix("mesh.") for finding in found(files)]


@pytest.mark.parametrize(
    ("upstream", "sql", "own", "lost"),
    [
        (TAGGED, None, "string", True),
        (TAGGED, "SELECT lower(trim(memo)) AS memo FROM source", "string", True),
        (HASHED, None, "string", True),
        ({**TAGGED, "masking": "redact"}, None, "string", False),
        (TAGGED, None, TAGGED, False),
        (TAGGED, None, {"type": "string", "pii": False}, False),
        (TAGGED, "SELECT length(memo) AS memo FROM source", "int", False),
        (TAGGED, "SELECT memo FROM source WHERE ((", "string", False),
    ],
)
def test_a_lost_tag(upstream, sql, own, lost):
    files = contract("raw", {"memo": upstream}) | contract("clean", {"memo": own}, "raw", sql=sql)
    assert codes(files) == ["pii-tag-lost"] * lost


def test_a_tag_is_followed_through_a_table_that_does_not_declare_it():
    files = contract("raw", {"id": "int", "memo": TAGGED}) | contract("mid", "id", "raw")
    files |= contract("end", "said", "mid", sql="SELECT memo AS said FROM source")
    (finding,) = found(files, scope="end.yaml")
    assert "copy of the personal column shop.raw.memo" in finding.message
    assert finding.related[0].span.path == "raw.yaml"


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, ["column-not-produced"]),
        ({"sql": "SELECT id FROM source"}, []),  # That is certain, so it is for `compile`.
        ({"sql": "SELECT id, extra FROM source"}, ["column-not-produced"]),
        ({"sql": "SELECT id, 1 AS extra FROM source"}, []),
        ({"external_logic": CODE}, []),
        ({"materialization": {"soft_delete_column": "extra"}}, []),
    ],
)
def test_a_column_that_nothing_produces(more, expected):
    assert codes(contract("raw", "id") | contract("clean", "id, extra", "raw", **more)) == expected


def test_a_source_outside_the_repository_may_give_anything():
    assert codes(contract("clean", "id", "elsewhere", sql="SELECT id, b FROM source")) == []


@pytest.mark.parametrize(
    "more",
    [
        {"sql": "SELECT id FROM source WHERE amont > 0"},
        {"transformations": [{"deduplicate": {"on": ["id"], "sort_by": ["amont"]}}]},
        {"quality": {"row_rules": [{"name": "positive", "sql": "amont > 0"}]}},
        {"primary_key": ["amont"]},
    ],
)
def test_a_name_that_is_no_column(more):
    (finding,) = found(contract("raw", "id, amount") | contract("clean", "id", "raw", **more))
    assert finding.rule == "mesh.unknown-column"
    assert finding.message.endswith("shop.raw does not declare; did you mean `amount`?")
    assert "amont" in finding.source


def test_a_key_that_the_last_step_does_not_give_is_for_compile():
    files = contract("t", "id", "outside", sql="SELECT id FROM source", primary_key=["day"])
    assert codes(files) == []
    assert faults(files) == [("unknown-column", "t.yaml")]


def test_words_of_another_dialect_are_not_taken_for_columns():
    sql = 'SELECT id FROM source WHERE timestampadd(hour, 1, id) > "noon"'
    assert codes(contract("raw", "id") | contract("clean", "id", "raw", sql=sql)) == []


@pytest.mark.parametrize(
    ("left", "right", "on", "expected"),
    [
        (HASHED, "string", "a.who = b.who", ["hashed-join"]),
        ("string", HASHED, "a.who = b.who", ["hashed-join"]),
        (HASHED, HASHED, "a.who = b.who", []),
        (HASHED, "string", "a.who = sha256(b.who)", []),
    ],
)
def test_a_join_of_hashed_and_plain(left, right, on, expected):
    sql = f"SELECT 1 AS n FROM source a JOIN people b ON {on}"
    files = contract("visits", {"who": left}) | contract("people", {"who": right})
    assert codes(files | contract("both", "n", "visits", ["people"], sql)) == expected


@pytest.mark.parametrize(
    ("origin", "sql", "expected"),
    [
        ("string", None, ["hashed-join"]),
        (HASHED, None, []),
        ("string", "SELECT md5(who) AS who FROM source", []),
        ("string", "SELECT who FROM source UNION ALL SELECT who FROM visits", []),
    ],
)
def test_a_side_is_plain_only_if_one_line_of_copies_shows_it(origin, sql, expected):
    files = contract("visits", {"who": HASHED}) | contract("raw", {"who": origin})
    files |= contract("mid", {"who": TAGGED}, "raw", ["visits"], sql)
    files |= contract("people", {"who": TAGGED}, "mid")
    join = "SELECT 1 AS n FROM source a JOIN people b ON a.who = b.who"
    assert codes(files | contract("both", "n", "visits", ["people"], join)) == expected


def test_a_foreign_key_counts_the_tables_own_masking():
    key = {"foreign_key": {"contract": "people", "column": "who"}}
    visits = contract("visits", {"who": HASHED | key})
    assert codes(visits | contract("people", {"who": "string"})) == ["hashed-join"]
    assert codes(visits | contract("people", {"who": HASHED})) == []


SYSTEM = """\
system: web
contracts:
  - {entity: first, path: raw.yaml}
  - {entity: second, path: clean.yaml, depends_on: [%s]}
"""


def system(depends_on, **files):
    files = contract("raw", "id") | contract("clean", "id") | files
    return {
        f"web/{path}": text for path, text in {**files, "_system.yaml": SYSTEM % depends_on}.items()
    }


def test_depends_on_names_an_entity_or_a_table_of_another_system():
    assert codes(system("first")) == []
    assert codes(system("far") | contract("far", "id")) == []
    for name in ("raw", "frist"):
        (finding,) = found(system(name))
        assert finding.message.endswith("is no entity of its system; did you mean `first`?")


def test_a_registry_and_its_folder_agree():
    assert codes(system("first", **contract("stray", "id"))) == ["unlisted-contract"]
    files = system("first")
    del files["web/raw.yaml"]
    (finding,) = found(files)
    assert (finding.rule, finding.span.line) == ("mesh.missing-contract", 3)

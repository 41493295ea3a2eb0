"""What users stored with a release. Add to this file, and never edit what is here."""

from pathlib import Path

import pytest
import yaml

from tests.breaking.scenario import contract, judge
from tests.formats.dbt import projects as dbt
from tests.formats.duckle import pipelines as duckle
from tests.formats.odcs.contracts import odcs, prop, table

SETTINGS_1 = """\
version: 1
select: [ALL]
ignore: [VOL-001, OWN]
severity: {PII-001: error, change.made-nullable: note}
exclude: ["*.draft.yaml"]
overrides:
  - {paths: [old], select: [ALL], ignore: [PII], severity: {KEY: note}}
pii: {extra: [badge], exempt: [support_email]}
dialect: snowflake
"""
WAIVERS_1 = """\
version: 1
waivers:
  - hash: '4587742428a745f0'
    change: column_removed shop.orders.amt
    reason: The ledger moves
    owner: '@finance'
    expires: '2999-01-31'
    consumers:
    - shop.ledger
"""
COMMENTS_1 = """\
# lakelint: ignore-file[QLT-001] checked elsewhere
version: 1.0.0
info: {title: People, table_name: people, target_layer: silver}
model:
  fields:
    - {name: email, type: string}  # lakelint: ignore[PII-001] the shop's own
    # lakelint: ignore[PII-002]
    - {name: phone, type: string, pii: true}
    - {name: support_email, type: string}
    - {name: badge, type: string}
"""


def test_settings_waivers_and_comments_of_version_1(project):
    ledger = contract("ledger", "total", "orders", sql="SELECT amt AS total FROM source")
    project.commit(contract("orders", "id, amt") | ledger)
    project.write(contract("orders", "id") | {"people.yaml": COMMENTS_1})
    project.write({".lakelint.yaml": SETTINGS_1, ".lakelint-waivers.yaml": WAIVERS_1})
    report = project.report("check", "--base", "main", "--ignore", "mesh")
    assert [(f["rule"], f["severity"], f["line"]) for f in report["findings"]] == [
        ("PII-001", "error", 10)
    ]
    assert (report["summary"]["suppressed"], report["summary"]["waived"]) == (3, 1)


def olc(amt="int", **more):
    return contract("orders", {"id": "int", "amt": amt}, **more)


def pipeline(columns):
    return {"load.json": duckle.load(duckle.write("orders", columns))}


def standard(*properties):
    return {"shop.yaml": odcs(table("orders", prop("id"), *properties))}


REQUIRED = {"type": "int", "required": True}


@pytest.mark.parametrize(
    ("base", "edits", "stored"),
    [
        (olc(), contract("orders", "id"), "4587742428a745f0"),
        (olc("decimal(10,2)"), olc("decimal(8,2)"), "53d109fa1e82751c"),
        (olc("struct<zip:string>"), olc("struct<zip:date>"), "0e6ab0784ccdc584"),
        (olc(REQUIRED), olc(), "a5731aa0f8052095"),
        (olc(), olc(REQUIRED), "54fa3bc148fd20bf"),
        (olc(primary_key=["id"]), olc(primary_key=["amt", "id"]), "d4886f432662be3a"),
        (olc(), {"orders.yaml": None}, "d1860d12174531c5"),
        (pipeline(duckle.COLUMNS), pipeline(duckle.without("amt")), "49a1404a0efae1c8"),
        (standard(prop("amt", "number")), standard(), "0e1a3673ddcebc77"),
        (dbt.project(), dbt.WITHOUT_AMOUNT, "4443d81c267adc9b"),
    ],
)
def test_change_hashes_of_version_1(base, edits, stored):
    assert [change.hash for change in judge(base, edits).changes] == [stored]


SOURCES_1 = """\
version: 1
sources:
  raw.orders:
    id: bigint
    amount: numeric(10,2)
    'on': boolean
    city: character varying
"""


def test_the_sources_file_of_version_1(project):
    project.commit(dbt.project() | {".lakelint-sources.yaml": SOURCES_1})
    assert project.report("compile")["findings"] == []
    project.write({".lakelint-sources.yaml": SOURCES_1.replace("    amount: numeric(10,2)\n", "")})
    (change,) = project.report("breaking", "--base", "main")["changes"]
    assert (change["column"], change["hash"]) == ("amount", "8ca319dcc2a8611b")


BY_RELEASES = yaml.safe_load(Path(__file__).with_name("stored_by_releases.yaml").read_text())


@pytest.mark.parametrize("case", BY_RELEASES.values(), ids=list(BY_RELEASES))
def test_what_earlier_releases_wrote_and_accepted_has_the_same_effect(project, case):
    project.commit(case["base"])
    project.write(case["head"])
    report = project.report("check", "--base", "main", "--strict")
    found = sorted(
        f"{f['path']}:{f['line']} {f['severity']} {f['rule']}" for f in report["findings"]
    )
    counts = {key: report["summary"][key] for key in ("suppressed", "waived")}
    assert {"findings": found, **counts} == case["report"]

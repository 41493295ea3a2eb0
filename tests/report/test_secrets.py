"""No report prints a secret or a cell that happens to lie near a finding."""

import json
import subprocess
import sys
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import closing
from random import Random

import pytest

from lakelint.documents.schema import JsonSchema
from lakelint.masking import masked, masked_line, shown_line
from lakelint.report import FORMATS
from tests.action.job import Job
from tests.formats.dbt import projects
from tests.formats.duckle.pipelines import COLUMNS, load, node, pipeline, read, without, write
from tests.hooks.lakehouse import PRINT
from tests.selection.lakehouse import contract

SECRET = "hunter2"
URL = f"https://hooks.test/services/{SECRET}/post"
STATISTICS = "prints/seeds/seeds/main/growers/statistics.yaml"


def one_line(columns):
    sink = node("snk.s3", columns, secretKey=SECRET, odd=SECRET, bucket="lake", key="a.csv")
    sink["properties"] = sink.pop("properties")  # Right after the columns.
    return {"load.json": json.dumps(json.loads(load(sink)), separators=(",", ":"))}


def posted(columns):
    reader = pipeline(node("src.rest", url=URL), node("xf.project", columns=["amt"]), write("b"))
    return {"post.json": load(node("snk.rest", columns, url=URL)), "read.json": reader}


def posting(columns):
    poster = pipeline(read("a"), node("xf.project", columns=["amt"]), node("snk.rest", url=URL))
    return {"load.json": load(write("a", columns)), "post.json": poster}


def seed(content):
    reader = "select id, amount from {{ ref('people') }}"
    return projects.project(reader) | {"seeds/people.csv": content}


def options(text):
    return {"a.yaml": contract("a", more=f"source: {{type: landing, {text}}}\n")}


def statistics(first, last=""):
    columns = "".join(
        f"{first}{name}:\n    null_count: 0\n    values: [{{value: {SECRET}, count: 1}}{last}\n"
        for name in ("model", "fields", "info", "table_name")
    )
    return {STATISTICS: columns}


CHANGES = {
    "a one-line pipeline": (one_line(COLUMNS), one_line(without("note"))),
    "a producer's URL": (posted(COLUMNS), posted(without("amt"))),
    "a consumer's URL": (posting(COLUMNS), posting(without("amt"))),
    "a seed's bad byte": (seed("id,amount\n"), seed(f"id,amount\n{SECRET},".encode() + b"\xff\n")),
    "a seed's CR line ends": (seed(f"id,amount\r{SECRET},1\r"), seed(f"id\r{SECRET}\r")),
    "statistics that do not parse": (PRINT, statistics("  ", "}")),
    "statistics that lost their indent": (PRINT, statistics("", "]")),
    "a neighbour in flow style": ({}, options(f"typo: 1, password: {SECRET}")),
    "a mistyped value": ({}, options(f"empty_behavior: 'postgres://me:{SECRET}@{'a' * 60}/db'")),
    "a token under an ordinary key": ({}, options(f"note: sk-{SECRET}A9fK3mZq7Lx0Pw5Rt8")),
    "a contract that does not parse": ({}, options(f"odd: {SECRET}]")),
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", CHANGES)
def test_a_finding_is_reported_without_the_secret_beside_it(project, name, format):
    before, after = CHANGES[name]
    project.commit(before)
    project.write(after)
    done = project.run("check", "--base", "HEAD", "--fail-on", "warning", "--format", format)
    assert done.returncode == 1 and SECRET not in done.stdout + done.stderr


@pytest.mark.parametrize("format", ["text", "json", "mermaid"])
def test_impact_shows_a_urls_host_and_not_its_path(project, format):
    project.commit(posting(COLUMNS))
    shown = project.run("impact", "lake/a.parquet", "--format", format).stdout
    assert "hooks.test" in shown and SECRET not in shown


def test_a_waiver_still_covers_a_consumer_whose_name_is_masked(project):
    project.commit(posting(COLUMNS))
    project.write(posting(without("amt")))
    (change,) = project.report("breaking", "--base", "HEAD")["changes"]
    terms = ["--reason", "r", "--owner", "o", "--expires", "2099-01-01"]
    assert SECRET not in project.run("waive", change["hash"], *terms).stdout
    for format in FORMATS:
        done = project.run("breaking", "--base", "HEAD", "--format", format)
        assert done.returncode == 0 and SECRET not in done.stdout


def test_the_action_shows_no_secret(tmp_path):
    job = Job(tmp_path)
    with closing(job.github):
        job.pull_request(*CHANGES["a producer's URL"])
        step = job.run()
    shown = step.log + step.summary + job.sarif.read_text() + json.dumps(job.github.annotations)
    assert step.code == 1 and "hooks.test" in shown and SECRET not in shown


@pytest.mark.parametrize(
    "line",
    [
        "password: correct hunter2 horse",
        "- {name: a, client_secret: 'it''s hunter2', type: b}",
        '"apiKey": "a\\"hunter2"',
        '"headers": [{"key": "X-Odd", "value": "hunter2"}]',
        "AWS_SECRET_ACCESS_KEY=hunter2",
        "path: Server=db;Uid=me;Pwd=hunter2;",
        "path: postgres://me:hunter2@db/shop",
        "path: postgres://me:a/b@hunter2@db/shop",
        "path: jdbc:oracle:thin:me/hunter2@db",
        "path: abfss://lake@acme.test/a?sv=1&sig=hunter2",
        "url: https://hunter2@git.test",
        "url: https://files.test/hunter2/orders.csv",
        '"url": "https:\\/\\/files.test\\/hunter2"',
        "create secret (type s3, key_id 'a', secret 'hunter2'); select amt",
        "create user me identified by 'hunter2'",
        "sql: \"attach 'host=db password=hunter2'\"",
        "odd: Bearer hunter2hunter2",
        "odd: ghp_hunter2A9fK3mZq7Lx0Pw5Rt8",
        "amt: 1  # token: hunter2",
        "note: sk-proj-hunter2A9fK3mZq7Lx0Pw5Rt8",
        "note: hf_hunter2abcdefghijklmnopqrstu",
        "note: dbtc_hunter2abcdefghijklmnopqrstu",
        "note: postgres://me:a?hunter2@db/shop",
        "note: me:hunter2@tcp(db:3306)/shop",
        "note: Server=db; Password = correct hunter2 horse;Encrypt=yes",
        "note: -----BEGIN RSA PRIVATE KEY-----\\nhunter2\\n-----END RSA PRIVATE KEY-----",
        "note: '-----BEGIN PRIVATE KEY----- hunter2",
        "hook: load --password hunter2 --fast",
        "hook: curl -s -u me:hunter2 db.test",
        "select decrypt(amt, 'wJ4lrXUtnF/K7MDhunter2ENG/bPxR9iCY')",
    ],
)
def test_a_secret_is_starred_in_place(line):
    shown = masked_line(line)
    assert SECRET not in shown and len(shown) == len(line)


@pytest.mark.parametrize(
    "text",
    [
        "primary_key: [order_id]",
        "- {name: password, type: string, pii: true}",
        "- {name: access_token_hash, masking: hash}",
        "select password, token, author from users where token = other.token",
        "path: s3://lake/orders/2024/part-0.parquet",
        "path: abfss://lake@acme.test/orders",
        "source: {path: 'table:shop.orders'}",
        "`password` was removed from shop.users: ledger reads it",
        "name: DimCustomerAddressHistory2024Q1",
        "author: Ada",
        "select sk_customer, hf_account_balance_total_2024, npm_downloads_per_package",
        "path: s3://Lake/Sales/EMEA/FY2024/Q1/OrdersByDay_v2.parquet",
        "select NPS_Q1_2024_AvgScoreByRegionID, SUM_OF_REVENUE_USD_2023_Q4",
        "path: fct_orders_2024_01_01_2024_12_31",
    ],
)
def test_what_is_no_secret_stays(text):
    assert masked_line(text) == masked(text) == text


@pytest.mark.parametrize("spell", [bytes.hex, b64encode, urlsafe_b64encode])
def test_nearly_every_random_key_is_starred_under_any_name(spell):
    keys = [spell(Random(seed).randbytes(30)) for seed in range(300)]
    keys = [key if isinstance(key, str) else key.decode() for key in keys]
    assert sum(key[10:30] in masked_line(f"note: {key}") for key in keys) <= 6


def test_a_run_with_nothing_to_show_does_not_load_the_masking_of_reports(project):
    project.commit({"a.lkml": "view: a {}"})
    command = [sys.executable, "-X", "importtime", "-m", "lakelint", "check", "--no-cache"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    assert "lakelint.report" in done.stderr and "report.secrets" not in done.stderr


def test_a_line_of_json_shows_its_structure_and_the_findings_own_value():
    line = '{"name":"a","odd":"hunter2","sql":"select amt","token":"hunter2"}'
    on_sql, on_token = (
        shown_line(line, 1, line.index(word) + 1, is_json=True) for word in ("amt", '"token')
    )
    assert on_sql == '{"name":"a","odd":"*******","sql":"select amt","token":"*******"}'
    assert SECRET not in on_token


def test_a_schema_fault_does_not_quote_a_secrets_value():
    schema = JsonSchema({"additionalProperties": {"type": "string"}})
    assert {found.message for found in schema.violations({"password": 1234, "host": 1234})} == {
        "`password` must be text, but is ***",
        "`host` must be text, but is 1234",
    }


def test_damaged_statistics_are_no_contract(project):
    project.write(PRINT | statistics("  ", "}"))
    assert project.report("contracts")["findings"] == []
    assert project.report("prints")["findings"]


def test_a_parsers_message_about_a_token_stays():
    message = "expected token ',', got 'x', in struct<token: string>"
    assert masked(message) == message


def test_a_url_keeps_its_host_and_its_files_name():
    assert masked("`https://a.test/x/orders.csv` and http://b.test/x?k=1, too") == (
        "`https://a.test/***/orders.csv` and http://b.test/***?k=***, too"
    )


@pytest.mark.parametrize(
    "piece", ["a", "a://", "token", "token:[", "http://a/", "'", "aB3", "a/", "a:", "sk-", "curl "]
)
def test_a_long_line_takes_linear_time(piece):
    started = time.process_time()
    masked_line(piece * 100_000)
    assert time.process_time() - started < 3


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("aes_encrypt({{ column }}, '{{ key }}')", "own('id', key='****')"),
        ("aes_encrypt({{ column }}, {{ key }})", "own('id', key='****')"),
        ("{{ adapter.dispatch('own')(column, key) }}", "own('id', key='****')"),
        ("max({{ column }}) over (partition by {{ key }})", "own('id', key='code')"),
    ],
)
def test_an_argument_is_hidden_only_if_the_macro_takes_it_as_a_secret(project, body, shown):
    macros = f"{{% macro own(column, key) %}}{body}{{% endmacro %}}"
    if "dispatch" in body:
        macros += "{% macro default__own(column, key) %}hmac(x, '{{ key }}'){% endmacro %}"
    model = "select {{ own('id', key='code') }} as a, typo from (select 1 as id, 2 as code) t"
    project.write({"dbt_project.yml": "name: a", "macros/m.sql": macros, "models/m.sql": model})
    assert shown in project.run("compile").stdout


def test_a_patch_leaves_out_a_secret_that_is_passed_to_a_macro(project):
    macro = "{% macro own(column, key) %}hmac({{ column }}, '{{ key }}'){% endmacro %}"
    model = "select\n  {{ own('id', 'hunter2') }} as a\nfrom {{ ref('orders') }}\n"
    files = {"dbt_project.yml": "name: a", "macros/m.sql": macro, "models/m.sql": model}
    project.commit(files | {"models/orders.sql": "select 1 as id"})
    patch = project.run("rename", "orders", "sales", "--diff").stdout
    assert "+from {{ ref('sales') }}" in patch and "hunter2" not in patch

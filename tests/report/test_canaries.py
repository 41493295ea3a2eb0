"""Secrets are planted in every format. None may reach any output, or the cache's bytes."""

import json
import os
import re
from contextlib import closing
from itertools import count
from random import Random

import pytest

import lakelint
from lakelint.report import FORMATS
from tests.action.job import Job
from tests.formats.duckle.pipelines import COLUMNS, load, node, pairs, pipeline, read, write
from tests.logic.edits import shop
from tests.report.test_secret_forms import EXPRESSIONS, planted
from tests.selection.lakehouse import contract

CANARY = re.compile(r"canary\d+", re.IGNORECASE)
INTERNAL = re.compile("lakelint[_.](?:\\d|own|value|file|columns)|\ua66e|\\\\ua66e|\\?\\.\\w")
SETTINGS = """name: shop
profile: shop
on-run-start: ["create secret (type s3, secret '%')"]
vars:
  encryption_key: %
  plain: %
  login: {user: me, password: % }
models:
  shop:
    hooked: {+post-hook: "update {{ this }} set v = decrypt(v, '%')"}
"""
MACROS = """{% macro hashed(column) %}
md5({{ column }} || '{{ env_var("DBT_ENV_SECRET_SALT", "%") }}')
{% endmacro %}
{% macro opened(column) %}decrypt({{ column }}, '%'){% endmacro %}
{% macro sealed(column, key) %}aes_encrypt({{ column }}, '{{ key }}'){% endmacro %}
{% macro relayed(column, other) %}{{ sealed(column, other) }}{% endmacro %}
{% macro seasoned(column, salt) %}md5({{ column }} || '{{ salt }}'){% endmacro %}
{% macro wrapped() %}f({{ caller() }}, '{{ var("encryption_key") }}'){% endmacro %}"""
DESCRIBED = """models:
  - name: t
    description: Loaded from postgres://me:%@db/shop
    columns:
      - name: password
        data_tests: [{accepted_values: {values: ['%']}}]
"""
TEMPLATED = [
    "md5(x || '{{ var('encryption_key') }}')",
    "md5(x || '{{ var('login').password | upper }}')",
    "decrypt(x, '{{ var('plain') }}')",
    "{{ hashed('x') }}",
    "{{ opened('x') }}",
    "{{ sealed('x', '%') }}",
    "{{ sealed(key='%', column='x') }}",
    "{{ relayed('x',\n'%') }}",
    "{{ seasoned('x', '%') }}",
    "{% call wrapped() %}x{% endcall %}",
    "{% set api_key = '%' %}md5(x || '{{ api_key }}')",
    "{% set salt %}\n%\n{% endset %}md5(x || '{{ salt | trim }}')",
]


def dbt(is_head):
    expressions = [*EXPRESSIONS, *TEMPLATED]
    Random(1).shuffle(expressions)
    # At the head, each model has another meaning and an error on the lines of its secret.
    models = {
        f"m{n}": f"select {'typo || ' * is_head}{each} || {'typo' if is_head else 'x'} as v from @t"
        for n, each in enumerate(expressions)
    }
    models["t"] = "select 'a' as x, 'b' as y, 'c' as password, 'd' as client_secret, 'e' as api_key"
    models["hooked"] = "select 1 as v"
    models["arms"] = "select '%' as password union all select '%'"
    models["bare"] = (
        "select {{ var('encryption_key') }} as v from @t" if is_head else "select 1 as v"
    )
    models["no_comma"] = "select x from @t" + " y z {{ var('encryption_key') }}" * is_head
    python = "def model(dbt, session):\n    password = '%'\n    return dbt.ref('t')\n"
    files = shop(models, "snowflake", **{"macros/all.sql": MACROS, "models/code.py": python})
    profile = files["profiles.yml"].replace("snowflake", "snowflake, password: %, host: db")
    files["models/t.yml"] = DESCRIBED
    return files | {"dbt_project.yml": SETTINGS, "profiles.yml": profile.replace("%,", "% ,")}


def contracts(is_head):
    source = "source: {type: database, " + "typo: 1, " * is_head + "password: % }\n"
    old = "source:\n  type: landing\n  password: %\n  options:\n    header: true\n"
    step = "transformations:\n  - derive:\n      field: id\n      sql: |\n        decrypt(id,\n"
    step += "          '%') || " + ("typo" if is_head else "id") + "\n"
    return {
        "lake/a.yaml": contract("a", more=source + step),
        "lake/b.yaml": contract("b", more=old),
        "lake/broken.yaml": contract("c", more="source: {password: % " + ("]" if is_head else "}")),
    }


def odcs(is_head):
    server = {"server": "a", "type": "postgres", "host": "db", "odd": "%", "password": "%"}
    column = {"name": "id", "logicalType": "typo" if is_head else "string"}
    document = {"apiVersion": "v3.0.2", "kind": "DataContract", "id": "a", "version": "1.0.0"}
    document |= {"status": "active", "servers": [server]}
    return {
        "a.odcs.json": json.dumps(document | {"schema": [{"name": "o", "properties": [column]}]})
    }


def duckle(is_head):
    columns = {"id": "int64"} if is_head else COLUMNS
    login = {"host": "db", "username": "me", "password": "%", "tableName": "t"}
    web = "https://hooks.test/services/%"
    code = node("code.python", code="token = '%'\nrow['amt']", apiKey="%")
    sql = f"select decrypt(note, '%') as note, {is_head + 1} * id as id from input"
    return {
        "pipelines/load.json": pipeline(node("src.postgres", **login), write("a", columns)),
        "pipelines/post.json": pipeline(
            read("a"), node("xf.project", columns=["amt"]), node("snk.rest", url=web)
        ),
        "pipelines/code.json": pipeline(read("a"), code, write("b")),
        "pipelines/sql.json": pipeline(read("a"), node("code.sql", sql=sql), write("c")),
        "pipelines/inline.json": pipeline(
            node("src.inline", columns=pairs(password="%")), write("d")
        ),
        "pipelines/signed.json": load(node("snk.csv", columns, path="az://lake/a.csv?sig=%")),
    }


def dashboards(is_head):
    column = "typo" if is_head else "x"
    view = f"""view: v {{
  derived_table: {{ sql: select decrypt({column}, '%') as a from ${{w.SQL_TABLE_NAME}} ;; }}
  dimension: a {{ sql: hmac(${{TABLE}}.{"b" if is_head else "a"}, '%') ;; }}
}}
view: w {{ derived_table: {{ sql: select 1 as x ;; }} }}"""
    cube = "cubes:\n  - name: c\n    sql: select decrypt(x, '%') as a from (select 1 as x) t\n"
    cube += f"    dimensions: [{{name: a, type: string, sql: \"hmac({column}, '%')\"}}]\n"
    return {"looker/v.view.lkml": view, "model/cubes/c.yml": cube}


def migrations(is_head):
    first = "create user me password '%';\ncreate table app.t (id int, x text);\n"
    first += "create view app.v as select pgp_sym_decrypt(x, '%') as x from app.t;\n"
    second = "alter user me password '%'; alter table app.t drop column id;\n"
    reader = {"dbt_project.yml": "name: r", "models/r.sql": "select id from app.t"}
    return reader | {"db/V1__a.sql": first} | ({"db/V2__b.sql": second} if is_head else {})


PROJECTS = [dbt, contracts, odcs, duckle, dashboards, migrations]


def revisions(files_of):
    """The base and the head. Each secret has its own number, and the head rotates most."""
    numbers = count(1000)

    def filled(path, text):
        if "post.json" in path or "signed.json" in path or "V1" in path:  # These stay as they are.
            return planted(text, "canary1")
        return re.sub("\2", lambda _: f"canary{next(numbers)}", planted(text, "\2"))

    return [{p: filled(p, text) for p, text in files_of(side).items()} for side in (False, True)]


def assert_clean(text):
    text = re.sub(r'(?s)<script type="module">.*?</script>', "", text)  # JavaScript has `?.` too.
    for pattern in (CANARY, INTERNAL):
        found = pattern.search(text)
        assert not found, text[max(found.start() - 200, 0) : found.end() + 80]


@pytest.mark.parametrize("files_of", PROJECTS)
def test_no_command_and_no_cache_holds_a_secret(project, files_of, tmp_path, monkeypatch):
    monkeypatch.setenv("LAKELINT_CACHE_DIR", str(tmp_path / "cache"))
    base, head = revisions(files_of)
    project.commit(base)
    project.write(head)
    project.git("add", "-A")
    first = project.report("check", "--base", "HEAD")
    assert "dbt_project.yml" not in {each["path"] for each in first["findings"]}
    assert first["findings"] and project.report("check", "--base", "HEAD") == first
    assets = {each["asset"] for each in (*first["changes"], *first["logic"])}
    commands = [
        ["check"],
        ["hook", "all"],
        ["check", "--diff"],
        ["affected", "--base", "HEAD"],
        ["explore", "--base", "HEAD", "--output", "-"],
        *(
            ["impact", asset, *more]
            for asset in sorted(assets)[:1]
            for more in ([], ["--upstream", "--sql"])
        ),
    ]
    for command in commands:
        done = project.run(*command)
        assert done.returncode in (0, 1), (command, done.stderr)
        assert_clean(done.stdout + done.stderr)
    result = lakelint.check(project.root, base="HEAD")
    for format in FORMATS:
        assert_clean(lakelint.render(result, format))
    stored = b"".join(path.read_bytes() for path in (tmp_path / "cache").iterdir())
    found = CANARY.search(text := stored.decode("latin-1"))
    assert stored and not found, ascii(text[max(found.start() - 200, 0) : found.end() + 80])


def test_the_action_publishes_no_secret(tmp_path):
    sides = [revisions(each) for each in (dbt, contracts, duckle)]
    base, head = ({p: t for side in sides for p, t in side[n].items()} for n in (0, 1))
    job = Job(tmp_path)
    with closing(job.github):
        job.pull_request(base, head)
        step = job.run(comment="true", explore_file="lineage.html")
    assert step.code == 1 and "Logic changes" in step.summary
    assert_clean(step.log + step.summary + job.sarif.read_text() + repr(vars(job.github)))
    assert_clean((job.workspace.root / "lineage.html").read_text())


def test_a_run_that_cannot_start_quotes_no_secret(project, tmp_path):
    settings = {".lakelint.yaml": "dialect: postgres://me:canary1@db/shop\n"}
    project.commit(settings)
    done = project.run("check", "--base", "postgres://me:canary2@db", env=os.environ)
    unread = project.run("check", env=os.environ)
    assert unread.returncode == 2 and ".lakelint.yaml" in unread.stderr
    job = Job(tmp_path / "job")
    with closing(job.github):
        job.pull_request({}, settings)
        step = job.run(**{"fail-on": "postgres://me:canary3@db"})
    assert (done.returncode, step.code) == (2, 2)
    assert_clean(done.stderr + unread.stderr + step.log + step.summary)


OLD_OPTION = "source:\n  type: landing\n  format: csv\n{}  options:\n    header: true\n{}"


@pytest.mark.parametrize(
    ("before", "after", "options"),
    [
        ("  password: canary1\n", "  path: a\n", []),
        ("", "    password: canary1\n", ["--unidiff-zero"]),
    ],
)
def test_a_patch_leaves_out_a_secret_and_still_applies(project, before, after, options):
    project.commit({"a.yaml": contract("a", more=OLD_OPTION.format(before, after))})
    done = project.run("contracts", "--diff")
    assert_clean(done.stdout + done.stderr)
    assert all(option in done.stderr for option in options)
    project.write({"fix.patch": done.stdout})
    project.git("apply", *options, "fix.patch")
    assert project.run("contracts", "--diff").stdout == ""


def test_a_patch_of_a_secrets_own_line_is_starred_and_says_so(project):
    source = OLD_OPTION.format("", "").replace("true", "true  # password: canary1")
    project.commit({"a.yaml": contract("a", more=source)})
    done = project.run("contracts", "--diff")
    assert "password: *******" in done.stdout and "use --fix" in done.stderr

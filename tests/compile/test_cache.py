"""The cache changes no answer, whatever was edited and whatever happened to it."""

import os
import pickle
import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

import lakelint
from benchmarks.cache_agreement import run_trial
from lakelint.cache import store
from lakelint.cache.encoding import Damaged, decode
from lakelint.cli.boundary import guarded
from lakelint.graph import compiler
from lakelint.sql import parse
from lakelint.tree import Tree
from tests.conftest import LAKELINT


def model(columns, table, more=""):
    return f"select {columns} from {{{{ ref('{table}') }}}} {more}\n"


def settings(extra="city", enabled="true", paths="models"):
    return (
        f"name: shop\nprofile: shop\nmodel-paths: [{paths}]\nvars: {{extra: {extra}}}\n"
        f"models: {{shop: {{towns: {{+enabled: {enabled}}}}}}}\n"
    )


def macro(body):
    return f"{{% macro money() %}}{body}{{% endmacro %}}\n"


def documented(column):
    return f"models:\n  - name: orders\n    columns:\n      - {{name: {column}, tests: [unique]}}\n"


def profile(adapter):
    return f"shop: {{target: a, outputs: {{a: {{type: {adapter}}}}}}}\n"


class Link(str):
    pass


# What each file may be, starting with the first. None is no file.
VERSIONS = {
    "dbt_project.yml": [
        *(settings(), settings("id"), settings("nope")),
        *(settings(enabled="false"), settings(paths="models, more")),
    ],
    "profiles.yml": [profile("duckdb"), profile("postgres"), None],
    "seeds/raw.csv": ["id,amount,city\n1,2,a\n", "id,city\n1,a\n", "city,id,amount\n", None],
    "macros/money.sql": [macro("amount"), macro("cents"), macro("amount * 2"), None],
    "models/orders.sql": [
        *(model(columns, "raw") for columns in ("*", "id, city", "id, amount, city", "id,, city")),
        None,
    ],
    "models/old/orders.sql": [None, model("*", "raw")],
    "models/sales.sql": [
        model("id, {{ money() }} as paid, {{ var('extra') }} as extra", "orders"),
        model("id", "orders"),
        model("*", "report"),
    ],
    "models/towns.sql": [model("city", "orders"), model("city, id", "orders"), None],
    "models/report.sql": [
        model("paid, city", "sales", "cross join {{ ref('towns') }}"),
        model("id", "sales", "cross join {{ ref('towns') }}"),
        model("a", "extra"),
    ],
    "models/linked.sql": [Link("../kept/one.sql"), Link("../kept/two.sql"), None],
    "kept/one.sql": [model("amount", "orders"), model("tax", "orders")],
    "kept/two.sql": [model("city", "towns"), model("paid", "sales")],
    "more/extra.sql": ["select 1 as a\n", "select 1 as b\n"],
    "models/orders.yml": [documented("id"), documented("amount"), "models: [", None],
    ".dbtignore": [None, "towns.sql\n", "old/\n"],
    ".gitignore": [None, "more/\n"],
}
MOVES = [("models/sales.sql", "models/marts/sales.sql"), ("macros/money.sql", "macros/all.sql")]


def put(project, path, version):
    (project.root / path).unlink(missing_ok=True)
    if isinstance(version, Link):
        (project.root / path).symlink_to(version)
    elif version is not None:
        project.write({path: version})


def edit(project, draw):
    if draw.random() < 0.15:
        old, new = sorted(draw.choice(MOVES), key=lambda p: not (project.root / p).exists())
        if (project.root / old).exists():
            project.write({new: (project.root / old).read_text(), old: None})
    else:
        path = draw.choice(list(VERSIONS))
        put(project, path, draw.choice([VERSIONS[path][0], *VERSIONS[path]]))


def answer(**options):
    return lakelint.render(lakelint.check(**options), "json")


def errors(result):
    return {
        (f.rule, f.span.path, f.message) for f in result.findings if f.severity.value == "error"
    }


@pytest.fixture
def shop(project, monkeypatch, tmp_path):
    monkeypatch.setenv("LAKELINT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(project.root)
    for path, versions in VERSIONS.items():
        put(project, path, versions[0])
    project.commit()
    return project


@pytest.mark.parametrize("seed", range(int(os.environ.get("EDIT_SEQUENCES", "4"))))
def test_cached_uncached_hook_and_full_compile_agree(shop, seed, tmp_path):
    draw = random.Random(seed)
    start = shop.git("rev-parse", "HEAD")
    for _ in range(8):
        before = errors(lakelint.check(checks=["compile"], use_cache=False))
        for _ in range(draw.randint(1, 2)):
            edit(shop, draw)
        shop.git("add", "-A")

        whole = lakelint.check(checks=["compile"], use_cache=False)
        assert answer(checks=["compile"]) == lakelint.render(whole, "json")
        change = lakelint.check(checks=["breaking"], base="HEAD", use_cache=False)
        assert answer(checks=["breaking"], base="HEAD") == lakelint.render(change, "json")
        assert errors(lakelint.check(checks=["breaking"], staged=True)) == errors(change)
        hook = subprocess.run([LAKELINT, "hook", "breaking"], capture_output=True)
        assert hook.returncode == bool(errors(change))

        after, brought = errors(whole), errors(lakelint.check(checks=["compile"], base="HEAD"))
        assert brought <= after
        if not before:
            assert brought == after
            assert errors(change) or not after
        shop.commit()
        if after and draw.random() < 0.6:  # Most changes start from a tree that builds.
            shop.git("reset", "-q", "--hard", start)


def test_runs_in_new_processes_agree_over_every_format(tmp_path):
    trial, problems = run_trial(tmp_path, edits=8, seed=0)
    assert problems == []
    assert len(trial.raised) >= 10


def test_a_cached_finding_may_name_a_rule_that_the_run_has_not_loaded(shop):
    tagged = "{name: orders, columns: [{name: city, meta: {pii: true}}]}"
    shop.write({"models/orders.yml": f"models: [{tagged}, {{name: towns, access: public}}]\n"})
    first, second = (shop.report("contracts") for _ in range(2))
    assert "mesh.pii-tag-lost" in {finding["rule"] for finding in first["findings"]}
    assert second == first


def test_a_second_run_compiles_only_what_an_edit_reaches(shop, monkeypatch):
    compiled, compile_job = [], compiler.compile_job
    monkeypatch.setattr(
        compiler,
        "compile_job",
        lambda job, *rest: compiled.append(job.name) or compile_job(job, *rest),
    )
    answer()
    assert {"orders", "sales", "report"} <= set(compiled)
    compiled.clear()
    put(shop, "models/towns.sql", model("city, amount", "orders"))
    answer()
    assert sorted(compiled) == ["report", "towns", "unique test of orders.id"]  # It has no SQL.
    compiled.clear()
    put(shop, "dbt_project.yml", settings() + "on-run-start: [select 1]\n")
    answer()
    assert compiled == ["unique test of orders.id"]


def test_a_second_run_on_the_index_reads_no_unchanged_model(shop, monkeypatch):
    answer()  # The disk and the index share their records.
    put(shop, "models/towns.sql", model("city, amount", "orders"))
    shop.git("add", "-A")
    paths, content = set(), Tree.read
    monkeypatch.setattr(
        Tree, "read", lambda tree, path, **more: paths.add(path) or content(tree, path, **more)
    )
    answer(checks=["breaking"], staged=True)
    assert "models/towns.sql" in paths
    assert "models/orders.sql" not in paths


def test_a_model_has_the_same_key_in_every_process(shop, monkeypatch, tmp_path):
    storage = "cluster_by='id', dist='id', labels={'a': 'b'}, query_tag='a', sort='id'"
    shop.write({"models/stored.sql": f"{{{{ config({storage}) }}}} select 1 as id\n"})
    keys = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        monkeypatch.setenv("LAKELINT_CACHE_DIR", str(tmp_path / seed))
        subprocess.run([LAKELINT, "compile"], capture_output=True, check=True)
        with closing(sqlite3.connect(tmp_path / seed / store.FILE_NAME)) as connection:
            keys.append(set(connection.execute("select key from entries")))
    assert keys[0] == keys[1]


@pytest.mark.parametrize("damage", ["file", "half", "values", "folder"])
def test_damage_changes_nothing(shop, tmp_path, damage):
    put(shop, "macros/money.sql", macro("cents"))
    expected, file = answer(), tmp_path / "cache" / store.FILE_NAME
    assert "compile.unknown-column" in expected
    if damage == "values":
        with sqlite3.connect(file) as connection:
            connection.execute("update entries set value = substr(value, 1, 20)")
        connection.close()
    elif damage == "folder":
        file.unlink()
        file.parent.rmdir()
        file.parent.write_text("A file, so nothing can be written below it.")
    else:
        content = file.read_bytes()
        file.write_bytes(b"x" * 5000 if damage == "file" else content[: len(content) // 2])
    assert answer() == answer() == expected


def test_runs_at_once_agree(shop):
    put(shop, "macros/money.sql", macro("cents"))
    command = [LAKELINT, "compile", "--format", "json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    reports = {run.communicate()[0] for run in runs}
    assert reports == {shop.run(*command[1:], "--no-cache").stdout}


def test_no_cache_writes_nothing_and_the_cache_is_outside_the_checkout(shop, tmp_path):
    answer(use_cache=False)
    assert not (tmp_path / "cache").exists()
    answer()
    assert (tmp_path / "cache" / store.FILE_NAME).exists()
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 100_000)
    draw = random.Random(0)
    for number in range(40):
        values = store.Store(str(tmp_path))
        values.put(str(number), draw.randbytes(20_000).hex())
        values.save()
    assert (tmp_path / store.FILE_NAME).stat().st_size < 300_000
    values = store.Store(str(tmp_path))
    assert (values.get("0"), bool(values.get("39"))) == (None, True)
    values.save()


def test_a_stored_value_cannot_name_code():
    with pytest.raises(Damaged):
        decode(pickle.dumps(os.getcwd))


def test_running_out_of_memory_is_not_a_verdict(shop, monkeypatch, capsys):
    def exhausted(*arguments):
        raise MemoryError

    parse.forget_trees()
    monkeypatch.setattr(parse, "_trees", exhausted)
    assert guarded(lambda: len(lakelint.check(use_cache=False).findings)) == 2
    assert "MemoryError" in capsys.readouterr().err

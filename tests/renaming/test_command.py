"""`lakelint rename` as its users run it."""

import codecs
import errno
import os
import re
import shlex
import signal

import pytest

from lakelint import writing
from lakelint.errors import CannotRun
from lakelint.workspace import Workspace

FILES = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "profiles.yml": "shop: {target: t, outputs: {t: {type: duckdb, schema: marts}}}\n",
    "models/orders.sql": "select 1 as id, 2 as amt\n",
    "models/big.sql": "select id, amt\nfrom {{ ref('orders') }}\n",
}
SCRIPT = {"export.py": "run('select amt from marts.orders')\n"}


def contents(project):
    files = (p for p in project.root.rglob("*") if p.is_file() and ".git" not in p.parts)
    return {path.relative_to(project.root).as_posix(): path.read_bytes() for path in files}


def test_files_keep_their_encoding_line_ends_mode_and_links(project):
    def files(text):
        return {
            "models/bom.sql": codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
            "models/wide.sql": codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
            "kept/real.sql": text.encode(),
        }

    text = "-- é 🙂\nselect '🙂' as a, amt\nfrom {{ ref('orders') }}"
    project.write(FILES | files(text))
    (project.root / "models/link.sql").symlink_to("../kept/real.sql")
    (project.root / "models/big.sql").chmod(0o751)
    project.commit()
    done = project.run("rename", "orders.amt", "amount", cwd="models")
    assert done.returncode == 0, done.stdout
    assert done.stdout.endswith("renamed orders.amt to amount in 5 files\n")
    assert files(text.replace("amt", "amount as amt")).items() <= contents(project).items()
    assert (project.root / "models/link.sql").is_symlink()
    assert (project.root / "models/big.sql").stat().st_mode & 0o777 == 0o751
    assert project.run("rename", "orders.amount", "amt", "--through").returncode == 0
    assert project.git("status", "--porcelain") == ""


def test_nothing_is_written_past_an_obstacle_but_with_partial(project):
    project.commit(FILES | SCRIPT)
    done = project.run("rename", "orders.amt", "amount")
    assert (done.returncode, project.git("status", "--porcelain")) == (1, "")
    assert done.stdout.startswith("export.py:1:13: cannot edit: ")
    report = project.report("rename", "orders.amt", "amount", "--partial")
    assert report["version"] == 1
    assert report["written"] and [each["path"] for each in report["not_edited"]] == ["export.py"]
    assert b"amount as amt" in contents(project)["models/big.sql"]
    assert project.run("rename", "orders.amt", "amount", "--partial").returncode == 1
    assert project.run("rename", "orders.nothing", "other").returncode == 2


@pytest.mark.parametrize("arguments", [("orders.amt", "amount"), ("orders", "sales"), ("big", "b")])
def test_the_diff_applies_and_is_what_would_be_written(project, arguments):
    project.commit(FILES | {"models/a.sql": "select 1 as a from {{ ref('big') }}"})
    done = project.run("rename", *arguments, "--diff")
    assert (done.returncode, project.git("status", "--porcelain")) == (0, "")
    (patch := project.root.parent / "patch").write_text(done.stdout)
    project.git("apply", "--index", str(patch))
    patched = contents(project)
    project.git("reset", "-q", "--hard")
    assert project.run("rename", *arguments).returncode == 0
    assert contents(project) == patched


@pytest.mark.parametrize(
    "change",
    [
        {"models/orders.sql": "select 1 as id, 2 as amount\n"},
        {"models/orders.sql": None, "models/sales.sql": FILES["models/orders.sql"]},
    ],
)
def test_the_help_of_breaking_finishes_the_job(project, change):
    listed = "models: [{name: orders, columns: [{name: amt, tests: [unique]}]}]\n"
    project.commit(FILES | {"models/p.yml": listed})
    project.write(change)
    done = project.run("breaking", "--base", "HEAD")
    assert done.returncode == 1
    command = shlex.split(re.search(r"`lakelint (rename [^`]+)`", done.stdout)[1])
    assert project.run(*command).returncode == 0
    assert project.run("check", "--base", "HEAD", "--fail-on", "warning").returncode == 0


@pytest.mark.parametrize(
    "other",
    [
        {"models/old.sql": "{{ config(enabled=false) }} select 1 as id"},
        {"models/p.yml": "sources: [{name: raw, schema: marts, tables: [{name: old}]}]"},
    ],
)
def test_a_disabled_model_or_a_source_is_not_taken_for_a_moved_model(project, other):
    call = "source('raw', 'old')" if "models/p.yml" in other else "ref('old')"
    project.commit(FILES | other | {"models/r.sql": f"select old.id from {{{{ {call} }}}}"})
    assert project.run("rename", "old", "orders").returncode == 2
    assert project.git("status", "--porcelain") == ""


def test_a_moved_model_leaves_the_readers_of_a_source_of_its_name(project):
    of_source = b"select old.id from {{ source('raw', 'old') }}"
    project.commit(
        FILES
        | {
            "models/p.yml": "sources: [{name: raw, schema: marts, tables: [{name: old}]}]",
            "models/a.sql": of_source,
            "models/b.sql": "select id from {{ ref('old') }}",
        }
    )
    assert project.run("rename", "old", "orders").returncode == 0
    assert contents(project)["models/a.sql"] == of_source
    assert b"ref('orders')" in contents(project)["models/b.sql"]


@pytest.mark.parametrize(("folder", "is_ours"), [("dbt_packages", False), ("kept", True)])
@pytest.mark.parametrize(
    ("link", "target", "arguments"),
    [
        ("x.sql", "kit/x.sql", ("rename", "orders.amt", "amount", "--partial")),
        ("x.sql", "kit/x.sql", ("compile", "--fix")),
        ("kit", "kit", ("rename", "x", "y")),
    ],
)
def test_no_link_leads_an_edit_into_a_package(project, folder, is_ours, link, target, arguments):
    path, sql = f"{folder}/kit/x.sql", b"select amt from marts.orders"
    project.write(FILES | {".gitignore": "dbt_packages\n", path: sql})
    (project.root / "models" / link).symlink_to(f"../{folder}/{target}")
    project.commit()
    project.run(*arguments)
    assert (contents(project).get(path) != sql) == is_ours


@pytest.mark.parametrize("arguments", [("orders", "sales"), ("orders.amt", "amount")])
@pytest.mark.parametrize(
    ("table", "status"), [("marts.orders", 1), ("{{ target.schema }}.orders", 1), ("raw.orders", 0)]
)
def test_a_macro_that_spells_the_table_out_is_an_obstacle(project, arguments, table, status):
    macro = f"{{% macro purge() %}}delete from {table} where amt < 0{{% endmacro %}}"
    project.commit(FILES | {"macros/m.sql": macro})
    done = project.run("rename", *arguments)
    assert (done.returncode, done.stdout.count("macros/m.sql:1:")) == (status, status)


def test_a_plain_removal_gets_no_such_help(project):
    project.commit(FILES)
    project.write({"models/orders.sql": "select 1 as id\n"})
    assert "lakelint rename" not in project.run("breaking", "--base", "HEAD").stdout


def test_a_plan_is_made_from_unsaved_text_and_changes_nothing(project):
    project.commit(FILES)
    workspace = Workspace.open(str(project.root))
    workspace.edit("models/big.sql", "select amt + 1 as a from {{ ref('orders') }}")
    plan = workspace.rename("orders.amt", "amount")
    assert plan.edits["models/big.sql"] == [(7, 10, "amount")]
    assert workspace.rename("orders.amt", "amount") == plan
    assert (workspace.check().findings, project.git("status", "--porcelain")) == ([], "")


@pytest.fixture
def interruptible():
    """A shell starts its background jobs with interrupts ignored."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("call", ["fsync", "replace", "rename"])
@pytest.mark.parametrize("is_interrupt", [False, True])
def test_all_files_are_written_or_none(project, monkeypatch, call, is_interrupt):
    project.write(dict.fromkeys("abc", "old"))
    before, real, calls = contents(project), getattr(os, call), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == 2 and not is_interrupt:
            raise OSError(errno.ENOSPC, "No space left on device")
        if len(calls) == 2:
            signal.raise_signal(signal.SIGINT)
        return real(*arguments)

    monkeypatch.setattr(os, call, failing)
    path = {name: str(project.root / name) for name in "abcde"}
    with pytest.raises(KeyboardInterrupt if is_interrupt else CannotRun):
        moves = {path["a"]: path["d"], path["b"]: path["e"]}
        writing.write_together({path[name]: b"new" for name in "abc"}, moves)
    is_too_late = is_interrupt and call != "fsync"
    assert contents(project) == (dict.fromkeys("cde", b"new") if is_too_late else before)


def test_a_signal_that_does_not_end_the_process_is_still_a_failure(project, monkeypatch):
    project.write({"a": "old"})
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGTERM))
    earlier = signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        with pytest.raises(CannotRun, match="no file was changed"):
            writing.write_together({str(project.root / "a"): b"new"}, {})
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert (project.root / "a").read_text() == "old"

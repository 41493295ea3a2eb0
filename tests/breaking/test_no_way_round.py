"""Edits that reach a consumer by an indirect route are still stopped, by command and by hook."""

import os

import pytest

from tests.breaking.scenario import contract
from tests.formats.dbt.projects import ORDERS, WITHOUT_AMOUNT
from tests.formats.dbt.projects import project as dbt

READS_AMOUNT = "select amount from {{ ref('orders') }}\n"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12\n".format


def stopped(project, edits, *paths):
    """The severity of each reported rule. With no paths, the hook must agree with the command."""
    project.write(edits)
    project.git("add", "-A")
    findings = project.report("breaking", "--base", "HEAD", *paths)["findings"]
    hook = project.report("hook", "breaking", env=committing(project))["findings"]
    assert paths or hook == findings
    return {finding["rule"]: finding["severity"] for finding in findings}


def committing(project):

    return {**os.environ, "GIT_INDEX_FILE": str(project.root / ".git/index")}


REMOVED = {"change.column-removed": "error"}


def test_renaming_the_project_or_adding_a_copy(project):
    files = dbt(READS_AMOUNT)
    project.commit({f"a/{path}": text for path, text in files.items()})
    edit = {f"a/{ORDERS}": WITHOUT_AMOUNT[ORDERS]}
    assert REMOVED.items() <= stopped(project, edit | {"a/dbt_project.yml": "name: new\n"}).items()
    project.git("reset", "-q", "--hard")
    copy = {f"b/{path}": text for path, text in files.items()}
    assert REMOVED.items() <= stopped(project, edit | copy).items()


def test_a_macro_outside_the_named_path(project):
    macro = "{{% macro columns() %}}id{}{{% endmacro %}}".format
    files = {ORDERS: "select {{ columns() }} from t", "macros/m.sql": macro(", amount")}
    project.commit(dbt(READS_AMOUNT) | files)
    assert stopped(project, {"macros/m.sql": macro("")}, "models") == REMOVED


@pytest.mark.parametrize(
    ("link", "target"), [(ORDERS, "../kept/orders.sql"), ("models/linked", "../kept")]
)
def test_the_target_of_a_link(project, link, target):
    files = dbt(READS_AMOUNT)
    project.write({"kept/orders.sql": files.pop(ORDERS), **files})
    (project.root / link).symlink_to(target)
    project.commit()
    assert stopped(project, {"kept/orders.sql": WITHOUT_AMOUNT[ORDERS]}) == REMOVED


def test_a_seed_outside_the_project(project):
    files = {"shop/dbt_project.yml": "name: shop\nseed-paths: [../data]\n"}
    project.commit(files | {"shop/models/m.sql": READS_AMOUNT, "data/orders.csv": "id,amount\n"})
    assert stopped(project, {"data/orders.csv": "id\n"}) == REMOVED


def test_a_seed_in_git_lfs_proves_nothing_and_says_so(project):
    files = {"dbt_project.yml": "name: shop\n", "models/m.sql": READS_AMOUNT}
    project.commit(files | {"seeds/orders.csv": POINTER("a" * 64)})
    assert project.run("compile").returncode == 0
    assert stopped(project, {"seeds/orders.csv": POINTER("b" * 64)}) == {
        "compile.not-analysed": "warning"
    }


def test_deleting_the_project_file(project):
    project.commit(dbt(READS_AMOUNT))
    assert stopped(project, {"dbt_project.yml": None})["change.not-compared"] == "error"


def test_mistyping_the_fields_of_a_contract(project):
    orders = contract("orders", "id, amount")
    project.commit(orders | contract("sums", "n", "orders", sql="select amount as n from source"))
    mistyped = {"orders.yaml": orders["orders.yaml"].replace('"fields"', '"feilds"')}
    assert "error" in stopped(project, mistyped).values()


@pytest.mark.parametrize("other", ["{}", "[unclosed"])
def test_an_excluded_file_that_writes_the_same_table_or_does_not_parse(project, other):
    orders = contract("orders", "id, amount")
    files = {
        "fixtures/orders.yaml": other.format(orders["orders.yaml"]),
        ".lakelint.yaml": "version: 1\nexclude: [fixtures]\n",
    }
    project.commit(orders | files | contract("sums", "amount", "orders"))
    assert stopped(project, contract("orders", "id")) == REMOVED


@pytest.mark.parametrize(
    ("files", "expected"),
    [(dbt(READS_AMOUNT), {"change.not-compared": "warning"}), ({"main.go": ""}, {})],
)
def test_a_submodule_that_moves(project, files, expected):
    first = project.commit(files | {".gitmodules": '[submodule "kit"]\n\tpath = kit\n'})
    (project.root / "kit").mkdir()
    project.git("update-index", "--add", "--cacheinfo", f"160000,{first},kit")
    second = project.commit()
    assert stopped(project, {}) == {}
    project.git("update-index", "--cacheinfo", f"160000,{second},kit")
    assert stopped(project, {}) == expected

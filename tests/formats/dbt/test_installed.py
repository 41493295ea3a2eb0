"""Packages that `dbt deps` has installed, through the installed command and real git."""

import pytest

from lakelint.workspace import Workspace

PACKAGE = "dbt_packages/crm"
MACROS = f"{PACKAGE}/macros/all.sql"
CONTACTS = f"{PACKAGE}/models/contacts.sql"
READER = "models/reader.sql"
LOCK = "packages:\n- {name: crm, package: acme/crm, version: 1.2.0}\nsha1_hash: abc\n"
TYPO = {READER: "select emial from {{ ref('contacts') }}"}
FILES = {
    ".gitignore": "dbt_packages\nvendor\n",
    "dbt_project.yml": "name: shop\n",
    "packages.yml": "packages:\n- {package: acme/crm, version: ['>=1.0.0', '<1.10.0']}\n",
    "package-lock.yml": LOCK,
    "models/orders.sql": "select 1 as id, 2 as amount",
    READER: "select email from {{ ref('contacts') }}",
    f"{PACKAGE}/dbt_project.yml": "name: crm\nversion: 1.2.0\n",
    CONTACTS: "select 1 as id, 'a' as email",
    MACROS: "{% macro total(table) %}select sum(amount) as total from {{ table }}{% endmacro %}",
}


@pytest.fixture
def shop(project):
    project.commit(FILES)
    return project


def rules(project, *arguments):
    findings = project.report(*arguments or ["compile"])["findings"]
    return [each["rule"] for each in findings if each["rule"].startswith("compile.")]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select email from {{ ref('crm', 'contacts') }}", []),
        (TYPO[READER], ["compile.unknown-column"]),
        ("select 1 as a from {{ ref('contcts') }}", ["compile.unknown-table"]),
        ("select total from ({{ crm.total(ref('orders')) }}) t", []),
        ("select totl from ({{ crm.total(ref('orders')) }}) t", ["compile.unknown-column"]),
        ("select {{ crm.totl() }} as a", ["compile.unknown-macro"]),
    ],
)
def test_models_and_macros_are_read(shop, sql, expected):
    shop.write({READER: sql})
    assert rules(shop) == expected


def test_the_report_names_the_package_and_counts_only_own_tables(shop):
    output = shop.run("compile").stdout
    assert "Analysed 2 of 2 tables" in output
    assert "Read the installed crm." in output


def test_the_index_and_commits_see_what_is_on_disk(shop):
    shop.write(TYPO)
    shop.git("add", "-A")
    assert rules(shop, "breaking", "--staged") == ["compile.unknown-column"]
    shop.commit({})
    assert rules(shop, "breaking", "--base", "HEAD^", "--head", "HEAD") == [
        "compile.unknown-column"
    ]


def test_installing_makes_no_difference_between_base_and_head(shop):
    shop.commit(TYPO)
    shop.write({"models/orders.sql": "select 1 as id, 2 as amount -- A comment."})
    assert rules(shop, "breaking", "--base", "HEAD") == []


@pytest.mark.parametrize(
    "edits",
    [
        {f"{PACKAGE}/dbt_project.yml": "name: crm\nversion: 1.1.0\n"},
        {"packages.yml": "packages:\n- {package: acme/crm, version: 2.0.0}\n"},
        {"packages.yml": FILES["packages.yml"] + "- {package: acme/erp, version: 1.0.0}\n"},
        {"package-lock.yml": None},
        {"package-lock.yml": "packages: ["},
    ],
)
def test_a_stale_install_is_not_read(shop, edits):
    shop.write(TYPO | edits)
    found = shop.report("compile")
    assert "compile.unknown-column" not in [each["rule"] for each in found["findings"]]
    assert not found["coverage"]["packages"]


@pytest.mark.parametrize(("cloned", "expected"), [("a", ["compile.unknown-column"]), ("b", [])])
def test_a_cloned_package_must_be_at_the_locked_commit(shop, cloned, expected):
    source = "git: 'https://example.com/dbt-crm.git'"
    shop.write(
        TYPO
        | {
            "packages.yml": f"packages: [{{{source}, revision: main}}]",
            "package-lock.yml": f"packages: [{{{source}, revision: {'a' * 40}}}]",
            f"{PACKAGE}/.git/HEAD": "ref: refs/heads/main\n",
            f"{PACKAGE}/.git/refs/heads/main": cloned * 40,
        }
    )
    assert rules(shop) == expected


def test_neither_side_is_read_when_the_base_locks_another_version(shop):
    shop.commit({"package-lock.yml": LOCK.replace("1.2.0", "1.1.0")})
    shop.write(TYPO | {"package-lock.yml": LOCK})
    assert rules(shop, "breaking", "--base", "HEAD") == []
    assert rules(shop) == ["compile.unknown-column"]


@pytest.mark.parametrize("ignored", ["vendor", ""])
def test_the_install_path_is_followed(shop, ignored):
    shop.write({".gitignore": ignored, f"{PACKAGE}/models/faulty.sql": "select from where"})
    (shop.root / "dbt_packages").rename(shop.root / "vendor")
    shop.write(TYPO | {"dbt_project.yml": "name: shop\npackages-install-path: vendor\n"})
    assert rules(shop) == ["compile.unknown-column"]


def test_a_link_out_of_the_repository_is_not_followed(shop, tmp_path):
    (shop.root / "dbt_packages").rename(tmp_path / "outside")
    (shop.root / "dbt_packages").symlink_to(tmp_path / "outside")
    shop.write(TYPO)
    assert rules(shop) == []


def test_a_local_package_is_read_from_the_tree_and_not_through_its_link(shop):
    listing = "packages: [{local: crm}]"
    (shop.root / PACKAGE).rename(shop.root / "crm")
    (shop.root / PACKAGE).symlink_to("../crm")
    shop.write(TYPO | {"packages.yml": listing, "package-lock.yml": listing})
    found = shop.report("compile")
    assert [each["rule"] for each in found["findings"]] == ["compile.unknown-column"]
    assert found["coverage"]["tables"] == 3


def test_the_cache_follows_the_installed_files(shop):
    assert rules(shop) == []
    shop.write({CONTACTS: "select 1 as id"})
    assert rules(shop) == ["compile.unknown-column"]
    shop.write({f"{PACKAGE}/dbt_project.yml": None})
    assert rules(shop) == []


def test_faults_of_the_package_are_not_reported(shop):
    macros = """
        {% macro odd() %}{{ nowhere() }}{% endmacro %}
        {% macro stops() %}{{ exceptions.raise_compiler_error('no') }}{% endmacro %}
        {% macro endless() %}{% for i in range(9999) %}
        {% for j in range(9999) %}a{% endfor %}{% endfor %}{% endmacro %}"""
    shop.write(
        {
            MACROS: macros,
            f"{PACKAGE}/models/a.sql": "select nope from {{ ref('orders') }}, {{ ref('absent') }}",
            f"{PACKAGE}/models/b.sql": "{% if %}",
            f"{PACKAGE}/models/c.yml": "models: [",
            **{
                f"models/{name}.sql": f"select {{{{ crm.{name}() }}}} as a"
                for name in ("odd", "stops", "endless")
            },
        }
    )
    assert rules(shop) == []


def test_a_stand_in_takes_the_place_of_a_macro_that_asks_the_warehouse(shop):
    star = "{% macro star(from) %}{{ adapter.get_columns_in_relation(from) }}{% endmacro %}"
    listing = "packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]"
    shop.write(
        {
            "packages.yml": listing,
            "package-lock.yml": listing,
            "dbt_packages/dbt_utils/dbt_project.yml": "name: dbt_utils\nversion: 0.1.0\n",
            "dbt_packages/dbt_utils/macros/star.sql": star,
            "models/all.sql": "select {{ dbt_utils.star(ref('orders')) }} from {{ ref('orders') }}",
            READER: "select amont, {{ dbt_utils.stra() }} as a from {{ ref('all') }}",
        }
    )
    assert sorted(rules(shop)) == ["compile.unknown-column", "compile.unknown-macro"]


def test_an_installed_macro_that_can_be_followed_wins_over_its_stand_in(shop):
    listing = "packages: [{package: fork/dbt_utils, version: 1.3.0}]"
    divide = "{% macro safe_divide(a, b) %}coalesce({{ a }} / {{ b }}, fallback){% endmacro %}"
    reader = "select {{ dbt_utils.safe_divide('id', 'amount') }} as v from {{ ref('orders') }}"
    shop.write({"packages.yml": listing, "package-lock.yml": listing, READER: reader})
    assert rules(shop) == []
    package = {"dbt_project.yml": "name: dbt_utils\n", "macros/divide.sql": divide}
    shop.write({f"dbt_packages/dbt_utils/{path}": text for path, text in package.items()})
    assert rules(shop) == ["compile.unknown-column"]


def test_a_workspace_follows_edits_and_a_new_install(shop):
    with Workspace.open(str(shop.root), base="HEAD") as workspace:
        workspace.edit(READER, TYPO[READER])
        assert len(workspace.check(["compile"]).findings) == 1
        workspace.edit("packages.yml", FILES["packages.yml"] + "# Edited.\n")
        assert not workspace.check(["compile"]).findings
        workspace.revert("packages.yml")
        assert len(workspace.check(["compile"]).findings) == 1
        shop.write({CONTACTS: "select 1 as emial, 2 as email"})
        workspace.refresh([CONTACTS])
        assert not workspace.check(["compile"]).findings

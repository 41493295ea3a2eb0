"""A small dbt project, and quick ways to check and fix it."""

from lakelint.findings.finding import applied, in_text_order
from lakelint.selection.fixes import plan_fixes
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace

ORDERS = "select id, amount from {{ source('raw', 'orders') }}\n"
SOURCES = "sources:\n  - name: raw\n    tables:\n      - name: orders\n"


def profile(adapter="duckdb", outputs="prod: {type: TYPE, database: lake, schema: marts}"):
    return f"shop:\n  outputs:\n    {outputs}\n".replace("TYPE", adapter)


SHOP = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "profiles.yml": profile(),
    "models/sources.yml": SOURCES,
    "models/orders.sql": ORDERS,
}


def findings(project, rule):
    with Workspace(open_checkout([str(project.root)]), use_cache=False) as workspace:
        return workspace.check(["compile"], select=[rule]).findings


def fix(project, rule):
    """Writes one round of fixes."""
    tree = open_checkout([str(project.root)]).head
    for planned in plan_fixes(tree, findings(project, rule)):
        assert planned.rewrite.write(str(project.root))


def with_fix(text, finding):
    return applied(text, in_text_order(finding.fix))


def read(project, path):
    return (project.root / path).read_bytes().decode()

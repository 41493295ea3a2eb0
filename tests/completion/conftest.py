import pytest

from lakelint.completion import complete
from lakelint.workspace import Workspace

FILES = {
    "dbt_project.yml": """\
name: shop
profile: shop
vars: {first_day: "2024-01-01", has_fees: false, shop: {region: eu}}
""",
    "packages.yml": "packages: [{local: kit}, {package: dbt-labs/dbt_utils, version: 1.3.0}]\n",
    "kit/dbt_project.yml": "name: kit\n",
    "kit/macros/kit.sql": "{% macro trimmed(text, side='both') %}trim({{ text }}){% endmacro %}\n",
    "kit/models/days.sql": "select 1 as day_id\n",
    "macros/money.sql": """\
{% macro dollars(cents, places=2) %}round({{ cents }} / 100, {{ places }}){% endmacro %}
{% macro default__dollars(cents) %}{{ cents }}{% endmacro %}
""",
    "models/orders.sql": "select 1 as id, 2 as customer_id, cast(3 as bigint) as cents\n",
    "models/customers.sql": "select 1 as id, 'a' as city\n",
    "models/fees_v2.sql": "select 1 as fee\n",
    "models/draft.sql": "select 1 as own\n",
    "models/properties.yml": """\
sources:
  - name: app
    tables: [{name: users, columns: [{name: email, data_type: text}]}, {name: visits}]
  - name: ads
    tables: [{name: clicks}]
models:
  - {name: fees, versions: [{v: 2}]}
""",
    "seeds/rates.csv": "code,rate\nEUR,1\n",
    "snapshots/history.sql": "{% snapshot past_orders %}select 1 as id{% endsnapshot %}\n",
}


class Editor:
    """Completes at the `|` of a text. `O` and `C` stand for the refs of orders and customers."""

    def __init__(self, project):
        self.project = project
        self.open("duckdb")

    def open(self, adapter, files=None):
        profile = f"shop: {{target: dev, outputs: {{dev: {{type: {adapter}}}}}}}\n"
        self.project.write(FILES | {"profiles.yml": profile} | (files or {}))
        self.workspace = Workspace.open(str(self.project.root), use_cache=False)

    def complete(self, text, path="models/draft.sql"):
        text = text.replace(" O", " {{ ref('orders') }}").replace(" C", " {{ ref('customers') }}")
        before, _, after = text.rpartition("|")
        self.workspace.edit(path, before + after)
        *above, lead = before.split("\n")
        return complete(self.workspace.context(), path, len(above) + 1, len(lead) + 1)

    def texts(self, text, kind="column", path="models/draft.sql"):
        items = self.complete(text, path).items
        return " ".join(item.text for item in items if item.kind.value == kind)


@pytest.fixture
def editor(project):
    project.git("init", "-q")
    return Editor(project)

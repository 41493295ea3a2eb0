import pytest

from benchmarks.editor import editing

SHOP = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "profiles.yml": "shop:\n  target: dev\n  outputs:\n    dev: {type: duckdb}\n",
    "seeds/raw_orders.csv": "id,cents,status\n1,250,paid\n",
    "models/orders.sql": (
        "select\n    id,\n    cents / 100 as amount,\n    status\nfrom {{ ref('raw_orders') }}\n"
    ),
    "models/revenue.sql": (
        "select sum(amount) as total\nfrom {{ ref('orders') }}\nwhere amount > 0\n"
    ),
}


@pytest.fixture
def shop(project):
    """A committed dbt project."""
    project.commit(SHOP)
    return project


@pytest.fixture
async def editor(shop):
    """An editor on the shop. The server must log no failure, and must end cleanly."""
    async with editing(shop.root) as editor:
        yield editor
    assert [each.message for each in editor.client.log_messages] == []
    assert editor.client._server.returncode == 0

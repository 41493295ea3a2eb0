"""Projects for the page's tests, and a real Chromium to open them in."""

import os
import shutil

from tests.logic.edits import shop

MARKUP = '</script><img src=x onerror="document.title=1"><!-- <b>&amp;$data'

PROPERTIES = f"""
models:
  - name: stg_orders
    description: One row for each order.
    columns:
      - name: id
        data_tests: [unique, not_null]
      - name: amount
        description: "{{{{ doc('amount') }}}}"
        data_tests: [not_null]
      - name: email
        meta: {{contains_pii: true}}
  - name: odd
    description: '{MARKUP}'
exposures:
  - name: board
    type: dashboard
    description: For the board.
    owner: {{name: finance}}
    depends_on: ["ref('revenue')"]
"""
SHOP = shop(
    {
        "stg_orders": "select id, email, status, cast(cents / 100 as int) as amount from $a",
        "paid": "select * from @stg_orders where status = 'paid'",
        "revenue": "with t as (select amount * 2 as twice from @paid)\n"
        "select sum(twice) as total from t",
        "odd": 'select id as "</script><i>&x" from @stg_orders',
    },
    **{
        "models/properties.yml": PROPERTIES,
        "models/docs.md": "{% docs amount %}\nIn euros.\n{% enddocs %}\n",
    },
)


def hub(readers):
    """A table with many readers."""
    models = {f"reader_{n:03}": "select id from @hub" for n in range(readers)}
    return shop({"hub": "select 1 as id", **models})


def browser_path():
    """Chromium or Chrome, from the PATH or the variable CHROMIUM; None if there is none."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launched(playwright):
    return playwright.chromium.launch(
        executable_path=browser_path(), args=["--disable-background-networking"]
    )

"""The rules for dbt projects."""

from lakelint.checks.rules import declare
from lakelint.findings import Severity

HARD_CODED_TABLE = declare(
    "dbt.hard-coded-table",
    "SQL spells out the place of a model or a source",
    Severity.WARNING,
    """A model, snapshot or singular test names a table of its own project by schema and name. dbt
    does not see the dependency, so it may build the two in the wrong order, and a developer's run
    reads the production table. A table that the project neither builds nor declares is not
    reported. The fix writes `ref` or `source`, if that is proven to read the same table in
    production and to make no cycle.""",
    "use `ref` or `source`",
)
UNDOCUMENTED_COLUMN = declare(
    "dbt.undocumented-column",
    "A model has a column that its properties do not list",
    Severity.WARNING,
    """The columns come from the model's SQL, with stars expanded as far as their tables are known.
    If the model has an entry in a properties file, the fix adds the column there, with the
    description of the column that it copies.""",
    "list the column under the model's `columns`",
)
NO_DESCRIPTION = declare(
    "dbt.no-description",
    "A model, a source table or a listed column has no description",
    Severity.WARNING,
    """People choose tables and columns by their descriptions. A blank one counts as none.""",
    "add a `description`",
)
NO_KEY_TEST = declare(
    "dbt.no-key-test",
    "Nothing says which columns identify a model's row",
    Severity.WARNING,
    """A join that repeats rows goes unnoticed unless a key is tested. These count: `unique`, any
    other test for unique values or keys, such as `dbt_utils.unique_combination_of_columns`, a test
    whose SQL has `having count(*) > 1`, and a `primary_key` or `unique` constraint.""",
    "add a `unique` test, or `dbt_utils.unique_combination_of_columns` for several columns",
)

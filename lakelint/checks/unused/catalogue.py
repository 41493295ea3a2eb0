"""The rules of `lakelint unused`. No other command raises them."""

from lakelint.checks.rules import declare
from lakelint.findings import Severity

_HELP = "delete it; if something outside the repository uses it, suppress this note"

TABLE = declare(
    "unused.table",
    "Nothing reads a model or a seed",
    Severity.NOTE,
    """No model, snapshot, analysis, exposure, metric, dashboard or script of the repository reads
    the table, and it is neither public nor under a contract. Tests and docs are no readers. Only
    `lakelint unused` reports this.""",
    "delete it; if something outside the repository reads it, declare an exposure",
)

SOURCE = declare(
    "unused.source",
    "Nothing reads a source table",
    Severity.NOTE,
    """The table is declared as a source, and at most tested. Only `lakelint unused` reports
    this.""",
    "delete its entry",
)

COLUMN = declare(
    "unused.column",
    "Nothing reads a column",
    Severity.NOTE,
    """The table has readers, and none of them needs this column, except to make other unused
    columns. Deleting it changes no row. Only `lakelint unused` reports this.""",
    _HELP,
)

CTE = declare(
    "unused.cte",
    "Nothing reads a CTE",
    Severity.NOTE,
    """The query does not name the CTE, on any branch of its template. Only `lakelint unused`
    reports this.""",
    "delete it",
)

MACRO = declare(
    "unused.macro",
    "Nothing calls a macro",
    Severity.NOTE,
    """No template, setting, test or script names the macro or generic test, except other unused
    macros, and dbt does not call it by itself. Only `lakelint unused` reports this.""",
    _HELP,
)

BY_KIND = {rule.code.partition(".")[2]: rule for rule in (TABLE, SOURCE, COLUMN, CTE, MACRO)}

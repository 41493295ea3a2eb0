"""The faults that compiling finds."""

from lakelint.checks.rules import Rule, declare
from lakelint.findings import Severity
from lakelint.model.diagnostics import Code

RULES: dict[Code, Rule] = {}


def _rule(
    code: Code, title: str, explanation: str, help: str, severity: Severity = Severity.ERROR
) -> None:
    RULES[code] = declare(f"compile.{code}", title, severity, explanation, help)


_rule(
    Code.UNKNOWN_TABLE,
    "A name that is no table",
    """A `ref`, `source`, CTE or qualifier names nothing, or names a model that is disabled or
    whose access forbids it; or a condition hides a `ref` from dbt's parser. In a dbt test it is a
    warning, since dbt then skips the test. A bare name may be a table of the warehouse, so it is
    reported only if the base had a CTE of that name, the query has a CTE that nothing reads, or the
    dialect needs a qualified name. In a change, an input that named a table of the repository, and
    is now a letter or two away from it and names none, is a warning.""",
    "correct the name, or define the table",
)
_rule(
    Code.UNKNOWN_COLUMN,
    "A name that is no column",
    """SQL, a step, a test, a key or a setting names a column that its input certainly lacks. A
    source may have columns that no file lists, so a name that it may supply is no error until
    `lakelint sources import` lists them. In a change, a near miss of a column that the source
    documents, or that the base read from it, is a warning.""",
    "correct the name, or select the column where it is produced",
)
_rule(
    Code.AMBIGUOUS_COLUMN,
    "A bare name that two tables have",
    """Two of the joined tables certainly have a column of this name, and no `USING` merges them.
    The engine refuses to choose.""",
    "put the table's alias before the name",
)
_rule(
    Code.DUPLICATE_COLUMN,
    "A table gets one name twice",
    """The select list, with its stars expanded, gives two columns of the same name. Most engines
    refuse to store that. DuckDB renames the second, so there it is a warning.""",
    "rename one of them, or leave it out of the star",
)
_rule(
    Code.UNION_MISMATCH,
    "The arms of a union do not fit",
    """A set operation matches columns by position. Its arms have different numbers of columns, or
    types at one position that the dialect cannot combine. The rows of `VALUES` must agree in width
    too.""",
    "list the same columns, in the same order, in each arm",
)
_rule(
    Code.UNION_MISALIGNED,
    "The arms of a union are in different orders",
    """The arms have the same column names in another order. The query runs, but values land in the
    wrong columns.""",
    "list the columns in the same order in each arm",
    Severity.WARNING,
)
_rule(
    Code.TYPE_MISMATCH,
    "An operation on the wrong type",
    """The types are certain, and the engine refuses them: no signature of a function or an
    operator takes them in this order, the branches of `CASE` or `COALESCE` have no common type, a
    cast does not exist, or a condition is no boolean. A type that is not known proves nothing. The
    dialect must be stated.""",
    "cast one of the values, or correct the order of the arguments",
)
_rule(
    Code.ARGUMENT_COUNT,
    "A call with the wrong number of arguments",
    """No signature of the built-in function takes this many arguments in the stated dialect. A
    function that the project also creates is not judged.""",
    "correct the arguments",
)
_rule(
    Code.UNKNOWN_FUNCTION,
    "A function that the engine does not have",
    """The stated dialect has no built-in function of this name, and the project creates none. In
    BigQuery a stored function needs its dataset, so a bare name is an error there if it is nearly
    a built-in one, or another engine's. Any other may be stored in the warehouse, or be new to the
    engine, so it is only a warning, and only in a change that brings the first call of it.""",
    "correct the name, or put the function's schema before it",
)
_rule(
    Code.UNKNOWN_TYPE,
    "A type that the engine does not have",
    """A cast or a typed literal names a type that is mistyped or is another engine's, such as
    `varchar` in BigQuery. Where users can define types, as in PostgreSQL and DuckDB, it is only a
    warning, and only in a change that brings it.""",
    "use the engine's own name for the type",
)
_rule(
    Code.UNGROUPED_COLUMN,
    "A column that is neither grouped nor aggregated",
    """The query groups its rows, and reads a column that is not among the groups; or `GROUP BY`
    holds a position past the end of the select list. PostgreSQL allows the first where a table's
    key is grouped, so there it is reported only for CTEs and subqueries. It also covers a `SELECT
    DISTINCT` that is ordered by what it does not select, and an aggregate or a window function
    where none can stand: inside another, or in `WHERE`, `ON` or `GROUP BY`.""",
    "add the column to GROUP BY, or aggregate it",
)
_rule(
    Code.INVALID_WINDOW,
    "A window function that the engine refuses",
    """A window function has no `OVER`, or lacks the `ORDER BY` that the dialect needs; `OVER`
    follows a function that takes none, or names a window that is not defined; a frame is not
    allowed there; or `QUALIFY` has no window function to filter on.""",
    "complete the window, or move OVER to the aggregate that it is meant for",
)
_rule(
    Code.CONTRACT_MISMATCH,
    "A table does not give what its contract promises",
    """The SQL or steps certainly lack a column that an enforced dbt contract, an ODCS contract or
    a declared schema lists. An enforced dbt contract also fails on a column that it does not list,
    and on another type. An optional OLC field is a warning, since LakeLogic fills it with nulls,
    unless `evolution` is `strict` or the change takes away the values that the field had.""",
    "change the SQL and the contract together",
)
_rule(
    Code.SYNTAX,
    "A syntax error",
    """The text is certainly not SQL: a bracket is unbalanced, a comma is doubled, missing or left
    over, a clause is empty or out of order, two CTEs share a name, or a `;` ends a query that dbt
    puts in brackets. In a change, SQL that parsed at the base and now parses in no dialect is one
    too. So is syntax that the stated dialect lacks, such as `::` in BigQuery, a reserved word as a
    name with no quotes, a dbt test that is wrongly indented, or a description whose Jinja does not
    parse.""",
    "correct the text",
)
_rule(
    Code.UNKNOWN_MACRO,
    "A macro, test or docs block that nothing defines",
    """No file of the repository defines the macro, filter, generic test or docs block, and neither
    dbt, its adapters nor a package that the project installs can. Or it is defined, but not with
    the arguments that it is given.""",
    "correct the name or the arguments, or define it",
)
_rule(
    Code.UNKNOWN_RESOURCE,
    "A metric, group or other dbt resource that nothing defines",
    """A setting or a template names a metric, measure, group, function, fixture or materialization
    that the project lacks, or there are metrics and no time spine. dbt refuses it. If a package
    from outside the repository may define it, it is a warning, and only in a change.""",
    "correct the name, or define it",
)
_rule(
    Code.UNSET_VARIABLE,
    "A dbt variable with no value",
    """A template calls `var` with no default, and no file gives the variable a value, so dbt fails
    unless it is run with `--vars`. It is reported only in a change, and only if nothing at the base
    needed `--vars` for that variable.""",
    "set it in dbt_project.yml, or give `var` a default",
    Severity.WARNING,
)
_rule(
    Code.INVALID_SETTING,
    "A property or setting that dbt refuses",
    """A key is mistyped or missing, a value is of the wrong type or is none of those allowed, or
    settings do not fit together: a snapshot has no strategy, or a unit test does not give an input
    of its model. An unknown key that resembles no known one is a warning, since a newer dbt may
    take it.""",
    "correct the key or its value",
)
_rule(
    Code.UNUSED_PROPERTIES,
    "Properties of a model that does not exist",
    """A properties file describes a model, seed or snapshot that has no file, as after a rename.
    dbt only warns, and then runs none of the entry's tests and applies none of its settings. An
    entry with neither is a note.""",
    "rename or remove the entry",
    Severity.WARNING,
)
_rule(
    Code.DEFINED_TWICE,
    "A resource that is defined twice",
    """Two files of one dbt project define a model, macro, metric or other resource of the same
    name, or describe the same model; or a test is listed twice. dbt refuses the whole project.""",
    "remove or rename one of them",
)
_rule(
    Code.CYCLE,
    "Tables that wait for each other",
    """Through `ref` or `depends_on`, each of these tables has to be built before the next, and the
    last before the first. Reading `this` is no cycle.""",
    "remove one of the dependencies",
)
_rule(
    Code.STALE_DOCS,
    "A documented column that does not exist",
    """A properties file describes a column that the model certainly does not have. dbt builds the
    model, but its documentation misleads. In a change, it is a note if the base's model did not
    have the column either.""",
    "remove or rename the entry",
    Severity.WARNING,
)
_rule(
    Code.NOT_ANALYSED,
    "Something that lakelint could not analyse",
    """The SQL does not parse, comes from a macro that is not in the repository, or is other code.
    No fault in it can be found, and its columns are not known. In a file that a change edits it is
    a warning, since the edit was not checked.""",
    "review it by hand",
    Severity.NOTE,
)

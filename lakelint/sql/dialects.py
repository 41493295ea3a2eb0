"""Where engines differ in how a query is built. `engines` has their functions and types.

    select amount / 100 as dollars from orders where dollars > 5

DuckDB runs this and PostgreSQL does not, which `Rules.aliases.where` records. The defaults prove no
fault, and hold for a dialect that is not stated.
"""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from lakelint.model.jobs import Basis, Dialect
from lakelint.sql.type_checks import CONVERTS_ALL, Typing, typing_of


class Ungrouped(Enum):
    """What a query with GROUP BY may select without grouping or aggregating it."""

    ANYTHING = auto()
    DEPENDENT = auto()  # The columns of a table whose primary key is grouped.
    NOTHING = auto()


class SqlList(Enum):
    """A kind of comma-separated list."""

    SELECT = auto()
    CTES = auto()
    CLAUSE = auto()  # That of any other clause, such as GROUP BY.
    ARGUMENTS = auto()


class AfterDistinct(Enum):
    """What the ORDER BY of a SELECT DISTINCT may hold."""

    ANYTHING = auto()
    EXPRESSIONS = auto()  # Anything that is made of select items.
    COLUMNS = auto()  # Anything that is made of selected columns and of aliases.
    ITEMS = auto()  # Only whole select items.


class Sight(Enum):
    """Whether a name can mean an alias of its own query's select list."""

    NEVER = auto()
    LAST = auto()  # Only if no column has the name.
    UNLESS_GROUPED = auto()  # The alias hides a column that the rows are not grouped by.
    FIRST = auto()  # The alias hides any column.


class AliasReading(NamedTuple):
    """How one clause reads the aliases of the select list."""

    term: Sight = Sight.LAST  # For a name that is a whole term of GROUP BY or ORDER BY.
    inside: Sight = Sight.LAST  # For a name within an expression.
    in_aggregate: Sight = Sight.LAST
    reaches_windows: bool = True  # Otherwise a name inside a window is never an alias.
    sees_plain_columns: bool = True  # `select a.id` gives the alias `id`.
    is_exact: bool = False  # Where this says that a column wins, the engine is known to agree.

    @property
    def is_uniform(self) -> bool:
        return self.term is self.inside is self.in_aggregate and self.reaches_windows


_NEVER = AliasReading(Sight.NEVER, Sight.NEVER, Sight.NEVER, is_exact=True)
_FIRST = AliasReading(Sight.FIRST, Sight.FIRST, Sight.FIRST)
_LAST = AliasReading(is_exact=True)
_TERM_FIRST = _NEVER._replace(term=Sight.FIRST)
_TERM_LAST = _NEVER._replace(term=Sight.LAST, sees_plain_columns=False)


class Aliases(NamedTuple):
    """How each clause reads the aliases of the select list. That list sees only earlier ones."""

    select: AliasReading = AliasReading()
    where: AliasReading = AliasReading()
    group: AliasReading = AliasReading()
    having: AliasReading = AliasReading(Sight.UNLESS_GROUPED, Sight.UNLESS_GROUPED)
    qualify: AliasReading = AliasReading()
    order: AliasReading = AliasReading(Sight.FIRST, Sight.FIRST)
    anywhere: bool = True  # A join's condition can read one, and so can an item before it.

    def of(self, key: str) -> AliasReading:
        """The reading of a clause, by the parser's key for it."""
        if key in ("order", "sort", "distribute", "cluster", "distinct"):
            return self.order
        if key in ("where", "prewhere", "connect"):
            return self.where
        if key in ("select", "windows"):
            return self.select
        return {"group": self.group, "having": self.having}.get(key, self.qualify)


class Windows(NamedTuple):
    """What an engine allows of window functions."""

    nest: bool = True  # One may stand inside another.
    nesting_calls: tuple[str, ...] = ()  # Otherwise, the functions that may still hold one.
    inherits_names: bool = True  # A subquery may see the named windows of a query around it.
    qualify_needs_one: bool = False
    takes_distinct: bool = True  # As in `count(distinct a) over ()`.
    orders_distinct: bool = True  # The window of such a call may have ORDER BY.
    frames_offsets: bool = True  # `lag` and `lead` may have a frame.
    frames_numbering: bool = True  # So may `row_number`, `rank` and the like.
    takes_own_frame: bool = True  # If they may not, they may still spell out the one they use.
    refuses_empty_frames: bool = False  # As `between current row and 1 preceding` is.
    checks_range_keys: bool = False  # A RANGE with an offset cannot be ordered by text.
    counts_dates: bool = True  # Its offset may be a plain number, if it is ordered by a date.
    takes_intervals: bool = True  # Its offset may be an interval.
    range_needs_order: bool = False
    partitions_by_floats: bool = True


class Rules(NamedTuple):
    name: str = ""
    aliases: Aliases = Aliases()
    windows: Windows = Windows()
    dotted_members: bool = True  # `a.b` can be a member of the column `a`.
    lambdas: bool = True  # Otherwise `->` is only JSON access.
    names_calls: bool = True  # A call with no alias is named after its function.
    names_strings: bool = False  # A string with no alias is named after its text.
    assigns_names: bool = False  # The select item `'a' = b` gives `b` the name `a`.
    longest_name: int = 0  # Longer names are cut to so many bytes. 0 if they are not.
    folds_names: bool = True  # Otherwise case tells apart even names that are not quoted.
    quotes_patterns: bool = False  # A quoted name may be a regular expression.
    alias_qualifier: str = ""  # Before a dot, this word says that a select alias follows.
    rows_win: bool = False  # A table's alias hides a column of the same name.
    keeps_table_names: bool = False  # A table with an alias still goes by its own name too.
    allows_ambiguity: bool = False
    refuses_repeated_columns: bool = False  # A name that one subquery gives twice cannot be read.
    merges_copies: bool = True  # Unless both are the same column, as in `select id, id`.
    unique_aliases: bool = False  # Two tables of one FROM cannot share a name.
    lists_all_columns: bool = False  # `t(a, b)` must name every column.
    ignores_spare_cte_names: bool = False  # `with t(a, b)` may have more names than columns.
    needs_recursive: bool = False  # Without RECURSIVE, a CTE cannot read itself.
    reads_later_ctes: bool = False  # Even without RECURSIVE, a CTE can read a later one.
    subquery_is_one_value: bool = False  # Otherwise one of several columns is a row.
    orders_by_first_arm: bool = False  # A union's ORDER BY knows only the first arm's names.
    binds_unused_windows: bool = False  # It checks a named window that nothing uses.
    orders_by_strings: bool = True  # `order by 'a'` is allowed, and does nothing.
    unions_same_names: bool = False  # The arms of BY NAME must all have the same columns.
    counts_distinct_rows: bool = True  # `count(distinct *)` is allowed.
    orders_by_arguments: bool = False  # An aggregate with DISTINCT has no other ORDER BY.
    allows_empty_star: bool = True  # A star may give no columns at all.
    using_wins: bool = True  # A bare name of USING is not ambiguous with a table joined later.
    keys_are_inputs: bool = False  # A name in USING must fit one column of the tables before it.
    using_allows_ambiguity: bool = True  # After USING, any shared name means the left table's.
    case_sensitive: bool = True  # Quoted names that differ by case are two columns.
    proves_case: bool = False  # No setting makes the engine ignore the case of a quoted name.
    renames_duplicates: bool = False
    qualifies_duplicates: bool = False  # `select a.id, b.id` gives `id` and `b.id`.
    using_first: bool | None = None  # A star gives the columns of USING first. None if not known.
    using_hides: bool = False  # `table.*` leaves out the columns of USING.
    ungrouped: Ungrouped = Ungrouped.DEPENDENT
    having_groups: bool = False  # With no GROUP BY, HAVING makes one group of all the rows.
    groups_by_parts: bool = True  # GROUP BY ALL may take `a` from the item `a + sum(b)`.
    # An expression of GROUP BY may be part of a select item or of HAVING, not only a whole item.
    finds_keys_inside: bool = True
    drops_needless_casts: bool = True  # A column cast to its own type is still that column.
    after_distinct: AfterDistinct = AfterDistinct.ANYTHING
    trailing_commas: tuple[SqlList, ...] = tuple(SqlList)  # The lists that may end in a comma.
    cte_needs_as: bool = False
    unique_ctes: bool = False  # Two CTEs of one WITH cannot share a name.
    joins_need_conditions: bool = False
    arms_need_brackets: bool = False  # In a union, to have ORDER BY, LIMIT or WITH.
    union_needs_quantifier: bool = False  # ALL or DISTINCT.
    digits_start_names: bool = True
    needs_qualified_tables: bool = False
    upper_cases_names: bool = False  # A name that is not quoted is folded to capitals.
    calls_methods: bool = True  # `a.f()` may mean `f(a)`.
    lateral_subqueries: bool = True  # A subquery in FROM sees the tables before it.
    # An aggregate of only an outer query's columns belongs to that query.
    lifts_aggregates: bool = False
    allows_empty_select: bool = True
    excludes_once: bool = False  # `* EXCLUDE` cannot list a name twice.
    renames_absent: bool = False  # `* RENAME` passes over a name that is not there.
    matches_columns: bool = False  # `COLUMNS('pattern')` gives the columns whose names match.
    plain_pivot_names: bool = False  # PIVOT names each column after its value.
    pivot_alias_first: bool = False  # The alias of its aggregate comes before that value.
    typing: Typing = CONVERTS_ALL
    proves_types: bool = False  # False where another engine may run the SQL.

    def fold(self, name: str) -> str:
        """What the engine makes of a name that is not quoted."""
        return name.upper() if self.upper_cases_names else name.lower()

    def known_as(self, key: str, keys: Iterable[str]) -> str:
        """The one of `keys` that is the same as `key` once the engine cuts both, or else `key`."""
        size, start = self.longest_name, key.encode(errors="replace")[: self.longest_name]
        if not size or len(start) < size:
            return key
        return next((each for each in keys if each.encode(errors="replace")[:size] == start), key)


# What holds for any engine that is stated, unless its own rules say otherwise.
_ANY_ENGINE = Rules(
    calls_methods=False, lateral_subqueries=False, allows_empty_select=False, plain_pivot_names=True
)
_FLAT_WINDOWS = Windows(
    nest=False, inherits_names=False, refuses_empty_frames=True, checks_range_keys=True
)
_ONLY_IN_ORDER = Aliases(_NEVER, _NEVER, _NEVER, _NEVER, anywhere=False)
_STANDARD = _ANY_ENGINE._replace(
    aliases=_ONLY_IN_ORDER,
    windows=_FLAT_WINDOWS,
    refuses_repeated_columns=True,
    subquery_is_one_value=True,
    orders_by_first_arm=True,
    binds_unused_windows=True,
    having_groups=True,
    groups_by_parts=False,
    after_distinct=AfterDistinct.EXPRESSIONS,
    lambdas=False,
    names_calls=False,
    case_sensitive=False,
    using_allows_ambiguity=False,
    using_first=True,
    using_wins=False,
    ungrouped=Ungrouped.NOTHING,
    trailing_commas=(),
    cte_needs_as=True,
    unique_ctes=True,
    joins_need_conditions=True,
    arms_need_brackets=True,
    digits_start_names=False,
    proves_types=True,
)
_SPARK = _STANDARD._replace(
    aliases=Aliases(
        select=_LAST._replace(in_aggregate=Sight.NEVER, reaches_windows=False),
        where=_NEVER,
        group=_LAST._replace(sees_plain_columns=False),
        order=_FIRST,
        anywhere=False,
    ),
    windows=Windows(
        qualify_needs_one=True,
        checks_range_keys=True,
        takes_distinct=False,
        frames_offsets=False,
        frames_numbering=False,
        range_needs_order=True,
    ),
    after_distinct=AfterDistinct.COLUMNS,
    drops_needless_casts=False,
    names_strings=True,
    lifts_aggregates=True,
    excludes_once=True,
    quotes_patterns=True,
    lists_all_columns=True,
    needs_recursive=True,
    lambdas=True,
    cte_needs_as=False,
    joins_need_conditions=False,
    digits_start_names=True,
)
_TRINO = _STANDARD._replace(
    subquery_is_one_value=False,
    lists_all_columns=True,
    lambdas=True,
    using_hides=True,
)
_RULES = {
    "athena": _TRINO,
    "bigquery": _STANDARD._replace(
        aliases=Aliases(_NEVER, _NEVER, _TERM_FIRST, _FIRST, _FIRST, _FIRST, anywhere=False),
        windows=_FLAT_WINDOWS._replace(
            qualify_needs_one=True,
            orders_distinct=False,
            frames_offsets=False,
            frames_numbering=False,
            takes_own_frame=False,
            counts_dates=False,
            range_needs_order=True,
            takes_intervals=False,
            partitions_by_floats=False,
        ),
        unique_aliases=True,
        needs_recursive=True,
        unions_same_names=True,
        rows_win=True,
        keys_are_inputs=True,
        merges_copies=False,
        orders_by_strings=False,
        finds_keys_inside=False,
        excludes_once=True,
        lambdas=True,
        counts_distinct_rows=False,
        orders_by_arguments=True,
        allows_empty_star=False,
        after_distinct=AfterDistinct.COLUMNS,
        trailing_commas=(SqlList.SELECT,),
        needs_qualified_tables=True,
        pivot_alias_first=True,
        union_needs_quantifier=True,
    ),
    "clickhouse": _ANY_ENGINE._replace(
        aliases=Aliases(_FIRST, _FIRST, _FIRST, _FIRST, _FIRST, _FIRST),
        trailing_commas=(SqlList.SELECT, SqlList.CTES, SqlList.ARGUMENTS),
        windows=_FLAT_WINDOWS._replace(checks_range_keys=False),
        allows_ambiguity=True,
        proves_types=True,
        folds_names=False,
        keeps_table_names=True,
        unique_aliases=True,
        lists_all_columns=True,
        needs_recursive=True,
        reads_later_ctes=True,
        qualifies_duplicates=True,
        renames_duplicates=True,
        joins_need_conditions=True,
        names_calls=False,
        ungrouped=Ungrouped.NOTHING,
        drops_needless_casts=False,
        unique_ctes=True,
    ),
    "databricks": _SPARK,
    "duckdb": _ANY_ENGINE._replace(
        aliases=Aliases(
            select=_LAST,
            group=_TERM_LAST,
            having=Aliases().having._replace(sees_plain_columns=False),
            qualify=_LAST._replace(sees_plain_columns=False),
            order=_LAST._replace(term=Sight.FIRST),
            anywhere=False,
        ),
        windows=_FLAT_WINDOWS._replace(inherits_names=True, qualify_needs_one=True),
        having_groups=True,
        groups_by_parts=False,
        drops_needless_casts=False,
        alias_qualifier="alias",
        orders_by_strings=False,
        ignores_spare_cte_names=True,
        needs_recursive=True,
        subquery_is_one_value=True,
        counts_distinct_rows=False,
        orders_by_arguments=True,
        allows_empty_star=False,
        names_calls=False,
        case_sensitive=False,
        renames_duplicates=True,
        using_allows_ambiguity=False,
        using_first=False,
        keys_are_inputs=True,
        ungrouped=Ungrouped.NOTHING,
        cte_needs_as=True,
        unique_ctes=True,
        joins_need_conditions=True,
        arms_need_brackets=True,
        digits_start_names=False,
        calls_methods=True,
        lateral_subqueries=True,
        lifts_aggregates=True,
        excludes_once=True,
        renames_absent=True,
        matches_columns=True,
        proves_types=True,
    ),
    "mysql": _ANY_ENGINE._replace(ungrouped=Ungrouped.ANYTHING),
    "postgres": _STANDARD._replace(
        aliases=_ONLY_IN_ORDER._replace(group=_TERM_LAST, order=_TERM_FIRST),
        windows=_FLAT_WINDOWS._replace(takes_distinct=False, counts_dates=False),
        after_distinct=AfterDistinct.ITEMS,
        longest_name=63,
        merges_copies=False,
        orders_by_strings=False,
        unique_aliases=True,
        needs_recursive=True,
        counts_distinct_rows=False,
        orders_by_arguments=True,
        allows_empty_star=False,
        dotted_members=False,
        names_calls=True,
        case_sensitive=True,
        proves_case=True,
        keys_are_inputs=True,
        ungrouped=Ungrouped.DEPENDENT,
        lifts_aggregates=True,
        allows_empty_select=True,
    ),
    "presto": _TRINO,
    "redshift": _STANDARD._replace(
        aliases=Aliases(anywhere=False), names_calls=True, trailing_commas=(SqlList.SELECT,)
    ),
    "snowflake": _ANY_ENGINE._replace(
        windows=Windows(
            nest=False,
            nesting_calls=("conditional_true_event", "conditional_change_event"),
            qualify_needs_one=True,
        ),
        refuses_repeated_columns=True,
        dotted_members=False,
        names_calls=False,
        using_first=True,
        ungrouped=Ungrouped.NOTHING,
        digits_start_names=False,
        trailing_commas=(SqlList.SELECT, SqlList.CTES, SqlList.CLAUSE),
        upper_cases_names=True,
        plain_pivot_names=False,
        proves_types=True,
    ),
    "spark": _SPARK,
    "sqlite": _ANY_ENGINE._replace(ungrouped=Ungrouped.ANYTHING, renames_duplicates=True),
    "trino": _TRINO,
    "tsql": _STANDARD._replace(
        assigns_names=True, unique_aliases=True, dotted_members=False, arms_need_brackets=False
    ),
}


@cache
def rules_of(dialect: Dialect) -> Rules:
    known = _RULES.get(dialect.name, _ANY_ENGINE)
    if dialect.prefers_columns:
        known = known._replace(aliases=Aliases())
    if dialect.basis is Basis.STATED:
        return known._replace(name=dialect.name, typing=typing_of(dialect.name))
    if dialect.basis is Basis.USUAL:
        return Rules(
            renames_duplicates=known.renames_duplicates,
            using_allows_ambiguity=known.using_allows_ambiguity,
            ungrouped=known.ungrouped,
            typing=typing_of(dialect.name),
        )
    return Rules()

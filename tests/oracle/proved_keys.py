"""Seeded queries, each with the keys that lakelint proves and those in which DuckDB finds a repeat.

The queries keep to what the proof assumes: a hash or a concatenation loses nothing, the default of
a `coalesce` is not in the data, and a column that is declared unique has no nulls.
"""

import random
from itertools import combinations, count, product
from typing import NamedTuple

import duckdb

from lakelint.documents import Place
from lakelint.model.jobs import Basis, Dialect
from lakelint.model.sql_text import Sql
from lakelint.sql.keys.grains import ONE_ROW, Closure, Grain
from lakelint.sql.keys.query_reader import QueryReader

COLUMNS = ("a", "b", "c")  # Of every table and query.
KEYS = {"p": {"a"}, "q": {"a"}, "r": {"a", "b"}, "s": None}
_VALUES = (None, 0, 1, 2)
_DATABASES = 4
_JOINS = (*("inner", "left", "full") * 2, "left", "right", "semi", "anti", "asof")


class ProofTrial(NamedTuple):
    sql: str
    proved: list[tuple[str, ...]]
    wrong: list[tuple[str, ...]]


class _Table(Grain):
    def __init__(self, key):
        super().__init__(COLUMNS, is_open=False)
        self._key = key

    def is_filled(self, name):
        return self._key == {name}

    def _closure(self, names, facts):
        return ONE_ROW if self._key and self._key <= names else Closure(False, names.__contains__)


def query_grain(sql):
    dialect = Dialect("duckdb", Basis.STATED)
    return QueryReader(Sql(sql, Place("m.sql")), dialect, lambda t: _Table(KEYS[t[-1]])).grain


def _proved_keys(sql):
    """The smallest sets of a query's columns that are proved to identify its rows."""
    grain = query_grain(sql)
    found = []
    for key in (key for size in range(4) for key in combinations(grain.names, size)):
        # A single column says less than a combination does, since its test passes over nulls.
        is_implied = any(len(each) != 1 and set(each) < set(key) for each in found)
        if not is_implied and grain.of_key(frozenset(key)).is_one_row:
            found.append(key)
    return found


class _Writer:
    """Writes queries whose columns are `a`, `b` and `c`, all of them numbers."""

    def __init__(self, rng):
        self._rng, self._numbers = rng, count()

    def pick(self, *choices):
        return self._rng.choice(choices)

    def chance(self, share):
        return self._rng.random() < share

    def some(self, values, most=2):
        return self._rng.sample(values, self._rng.randint(1, min(most, len(values))))

    def query(self, depth, outer=()):
        if self.chance(0.15):
            operator = self.pick("union", "union all", "union all", "except all", "intersect")
            arms = (self._select(depth - 1, outer, is_tagged=self.chance(0.6)) for _ in "12")
            return f" {operator} ".join(f"({arm})" for arm in arms)
        if depth > 0 and self.chance(0.1):
            name = f"w{next(self._numbers)}"
            rest = f"select * from {name} where {self._filter(COLUMNS)}"
            return f"with {name} as ({self.query(depth - 1)}) {rest}"
        return self._select(depth, outer)

    def _table(self, depth):
        return f"({self.query(depth - 1)})" if depth > 0 and self.chance(0.5) else self.pick(*KEYS)

    def _from(self, depth):
        """A FROM clause, its columns, and the expressions that merge the two sides of a join."""
        first = f"t{next(self._numbers)}"
        sql, columns = f"{self._table(depth)} {first}", [f"{first}.{c}" for c in COLUMNS]
        merged = []
        for number in range(self.pick(0, 0, 1, 1, 1, 2)):
            alias = f"t{next(self._numbers)}"
            own = [f"{alias}.{c}" for c in COLUMNS]
            kind = self.pick(*_JOINS)
            if self.chance(0.08):
                array = self.pick("[1, 1, 2]", f"[{self.pick(*columns)}, 1]")
                name = self.pick("e", "pos")
                sql, own = f"{sql} cross join unnest({array}) {alias}({name})", [f"{alias}.{name}"]
            elif self.chance(0.1):
                inner = f"{self.pick('lateral ', '')}({self.query(depth - 1, columns)}) {alias}"
                sql += self.pick(f" cross join {inner}", f" left join {inner} on true")
            elif self.chance(0.06):
                sql += f"{self.pick(',', ' positional join')} {self._table(depth)} {alias}"
            elif number == 0 and kind != "asof" and self.chance(0.25):
                shared = self.some(COLUMNS)
                sql += f" {kind} join {self._table(depth)} {alias} using ({', '.join(shared)})"
                merged += shared
            else:
                names = self.pick("a", "a", "ab", "ab", "b")
                lefts = (self.pick(f"{first}.{c}", self.pick(*columns, *merged)) for c in names)
                pairs = [(left, f"{alias}.{c}") for left, c in zip(lefts, names, strict=True)]
                terms = [self._match(*pair) for pair in pairs]
                terms += [self._filter([*columns, *own])] * self.chance(0.25)
                terms += [f"{first}.c >= {alias}.c"] * (kind == "asof")
                sql += f" {kind} join {self._table(depth)} {alias} on {' and '.join(terms)}"
                if kind not in ("semi", "anti"):
                    merged += [f"coalesce({left}, {right})" for left, right in pairs]
            columns += [] if kind in ("semi", "anti") else own
        return sql, columns, merged

    def _match(self, left, right):
        other = self.pick("true", "not null")
        return self.pick(
            *[f"{left} = {right}"] * 8,
            f"{left} is not distinct from {right}",
            f"({left} = {right} or ({left} is null and {right} is null))",
            f"({left} = {right} or ({left} is null and {right} is {other}))",
            f"coalesce({left}, -1) = coalesce({right}, -1)",
            f"{left} = {right} % 2",
        )

    def _filter(self, columns):
        one, other = self.pick(*columns), self.pick(*columns)
        tests = ("= 1", "= 1", "= 0", "<= 1", "< 2", "is null", "is not null", "in (1)", "<> 1")
        return self.pick(*(f"{one} {test}" for test in tests), self._match(one, other))

    def _window(self, columns):
        partition = f"partition by {', '.join(self.some(columns))}" * self.chance(0.85)
        order, one = f"order by {self.pick(*columns)}", self.pick(*columns)
        start = self.pick("unbounded preceding", "current row", "1 preceding")
        end = self.pick("unbounded following", "unbounded following", "current row")
        frame = f"rows between {start} and {end}{' exclude current row' * self.chance(0.2)}"
        call = self.pick(f"sum({one})", f"first_value({one})", f"last_value({one})", "count(*)")
        call = self.pick(call, call, f"first_value({one} ignore nulls)", f"lag({one})", "ntile(2)")
        return self.pick(
            *[f"row_number() over ({partition} {order})"] * 2,
            f"{self.pick('rank', 'dense_rank')}() over ({partition} {order})",
            f"{call} over ({partition} {self.pick('', order, f'{order} {frame}')})",
            f"{call} over ({partition} {order} {frame})",
        )

    def _value(self, columns):
        one, other = self.pick(*columns), self.pick(*columns)
        if self.chance(0.65):
            return one
        return self.pick(
            *(f"{one} + {other}", f"{one} % 2", f"cast({one} as bigint)", self._or_default(one)),
            *(f"coalesce({one}, {other})", f"hash({one}, {other})", "1", "null::int"),
            f"case when {one} = 1 then 1 else {self.pick(0, 0, 1)} end",
            f"(select max(z.c) from s z where z.b = {one})",
            *[self._window(columns)] * 3,
        )

    def _or_default(self, column):
        return f"coalesce({column}, -{next(self._numbers) + 2})"

    def _grouping(self, terms):
        listed, one = ", ".join(terms), terms[0]
        return self.pick(
            *[listed] * 8,
            *("all", f"rollup({listed})", f"cube({listed})", f"rollup({listed}), ()"),
            f"grouping sets (({listed}), ({self.pick(one, '')}))",
            f"{one}, rollup({terms[-1]})",
        )

    def _select(self, depth, outer, *, is_tagged=False):
        source, columns, merged = self._from(depth)
        columns += merged * 3
        filters = [self._filter(columns)] * self.chance(0.3)
        filters += [self._match(self.pick(*outer), self.pick(*columns))] if outer else []
        rest = f" where {' and '.join(filters)}" if filters else ""
        items = [self._value(columns) for _ in COLUMNS]
        if self.chance(0.25):
            columns = self.some(columns)
            total = self.pick("count(*)", f"coalesce({columns[0]}, count(*))")
            items = [self._value(columns), self.pick(*columns), self.pick(total, *columns)]
            bare = [each.partition(".")[2] if each[0] == "t" else each for each in columns]
            rest += f" group by {self._grouping(self.pick(columns, columns, columns, bare))}"
            rest += f" having {self._filter([*columns, 'count(*)'])}" * self.chance(0.15)
        elif self.chance(0.04):
            items[2] = f"unnest([{self.pick(*columns)}, 1])"
        if is_tagged:
            items[2] = self.pick("1", "2", "2", "1.0", "1 + 1", self._or_default(columns[0]))
        if self.chance(0.15):
            rest += f" qualify {self._window(columns)} {self.pick('= 1', '= 1', '<= 1', '<= 2')}"
        limit = self.pick("limit 1", "limit 2", "limit 1 percent", "fetch first 1 rows only")
        rest += f" {limit}" * self.chance(0.06)
        on = f"distinct on ({', '.join(self.some(columns))}) "
        listed = ", ".join(f"{item} as {name}" for item, name in zip(items, COLUMNS, strict=True))
        return f"select {self.pick(*[''] * 6, 'distinct ', on)}{listed} from {source}{rest}"


def _database(rng):
    connection = duckdb.connect(config={"threads": 1})
    for table, key in KEYS.items():
        keys = {
            1: [(a, rng.choice(_VALUES)) for a in rng.sample(range(5), 4)],
            2: rng.sample(list(product(_VALUES, repeat=2)), 11),
            0: [(rng.choice(_VALUES), rng.choice(_VALUES)) for _ in range(9)] * 2,
        }[len(key or ())]
        rows = (str((*each, rng.choice(_VALUES))).replace("None", "null") for each in keys)
        connection.execute(f"create table {table} (a int, b int, c int)")
        connection.execute(f"insert into {table} values {', '.join(rows)}")
    return connection


def _repeats(rows, key):
    """As in dbt, the test of a single column passes over nulls."""
    values = [tuple(row[COLUMNS.index(name)] for name in key) for row in rows]
    values = [each for each in values if each != (None,)]
    return len(set(values)) < len(values)


def proof_trials(seed):
    """The queries that have a proved key, and that DuckDB takes."""
    rng = random.Random(seed)
    databases, writer = [_database(rng) for _ in range(_DATABASES)], _Writer(rng)
    while True:
        sql = writer.query(rng.choice((0, 1, 1, 2)))
        if not (proved := _proved_keys(sql)):
            continue
        try:
            results = [each.execute(sql).fetchall() for each in databases]
        except duckdb.Error:
            continue
        wrong = [key for key in proved if any(_repeats(rows, key) for rows in results)]
        yield ProofTrial(sql, proved, wrong)

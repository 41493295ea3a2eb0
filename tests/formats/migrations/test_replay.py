"""What each engine's statements come to."""

import pytest

from lakelint.formats.migrations.database import Database
from lakelint.formats.migrations.replay import replay
from tests.breaking.scenario import catalog_of

T = "create table t (a int not null, b text);\n"
AS_IT_WAS = {"public.t": "a int!, b string"}


def replayed(sql, dialect="postgres"):
    """Each table's columns, with ! if required; and the reasons for doubt."""
    database = Database(dialect)
    replay(database, "1.up.sql", sql)
    tables = {
        ".".join(filter(None, key)): ", ".join(
            f"{c.name} {c.spelling(dialect) or ''}".strip() + "!" * bool(c.required)
            for c in table.columns.values()
        )
        if table.is_known
        else None
        for key, table in database.tables.items()
    }
    return tables, [doubt.reason for doubt in database.doubts]


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        ("alter table t rename a to c", {"public.t": "c int!, b string"}),
        ('alter table t rename to "T"', {"public.T": "a int!, b string"}),
        ("alter table t set schema s", {"s.t": "a int!, b string"}),
        ("alter schema public rename to s", {"s.t": "a int!, b string"}),
        ("drop schema public cascade", {}),
        ("-- gone\rdrop table t", {}),
        ("drop table if exists u, t cascade", {}),
        (
            "alter table only t alter a drop not null, alter b type varchar(3) using b::varchar(3)",
            {"public.t": "a int, b varchar(3)"},
        ),
        ("alter table t add constraint k primary key (b)", {"public.t": "a int!, b string!"}),
        (
            "alter table t add key serial, add if not exists a text, drop if exists z",
            {"public.t": "a int!, b string, key int!"},
        ),
        (
            "alter table t add primary key (c), add c date, add a date, drop a",
            {"public.t": "b string, c date!, a date"},
        ),
        ("set search_path = s, public; create table u (); drop table t", {"s.u": ""}),
        ("create temp table t (z int); alter table t drop z", AS_IT_WAS),
        (
            "create table u (like t, c date) ; alter table t drop a",
            {"public.t": "b string", "public.u": "a int!, b string, c date"},
        ),
        (
            "create table u (b text) inherits (t); alter table t drop a, drop b, add c date",
            {"public.t": "c date", "public.u": "b string, c date"},
        ),
        ("create table u partition of t default; drop table t", {}),
        (
            "create type e as enum ('x'); alter table t add c e[]; alter type e rename to f;"
            "alter type f add value 'w' before 'x'",
            {"public.t": "a int!, b string, c array<enum('w','x')>"},
        ),
        ("create domain d as int; alter table t add c d; drop domain d cascade", AS_IT_WAS),
        (
            "create view v as select lower(b) as c, x.a as d, x.* from t x",
            {**AS_IT_WAS, "public.v": "c, d, a, b"},
        ),
        ("create view v as select a + 1 from t", {**AS_IT_WAS, "public.v": None}),
        ("create table u as select a, a from t", {**AS_IT_WAS, "public.u": None}),
        ("select a into u from t", {**AS_IT_WAS, "public.u": "a"}),
        (
            "do $$ begin if true then alter table t add c date; end if; end $$",
            {"public.t": "a int!, b string, c date"},
        ),
    ],
)
def test_postgres(sql, tables):
    assert replayed(T + sql) == (tables, [])


@pytest.mark.parametrize(
    "sql",
    [
        "/* a /* b */ drop table t; */ insert into t select E'\\'; drop table t;'",
        "\\restrict abc\ncomment on table t is 'we drop column a later'",
        "copy t (a, b) from stdin;\n1\tit's; drop table t;\n\\.\n",
        "create function f() returns int as $x$ drop table t; $x$ language sql",
        "create function f() returns int begin atomic select 1; delete from t; end",
        "do $$ begin alter table t add constraint c check (a > 0); "
        "exception when others then null; end $$",
        "create unique index on t (a); alter table t owner to me, enable row level security",
        "alter table t alter a set default 1; grant select on t to me; select count(*) from t",
        "-- +goose Up\n-- +goose Down\ndrop table t",
    ],
)
def test_these_change_no_column(sql):
    first = "-- +goose Up\n" * ("goose" in sql)
    assert replayed(first + T + sql) == (AS_IT_WAS, [])


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("do $$ begin if x then alter table t drop a; end if; end $$", "may not run"),
        ("do $$ begin execute format('alter table %I drop column a', 't'); end $$", "a string"),
        ("create procedure p() as $$ alter table t drop a $$ language sql; call p()", "calls p"),
        ("exec sp_rename 't.a', 'c'", "`exec` is not understood"),
        ("alter table t swap with u", "`swap` is not understood"),
        ("alter table t drop z", "a column `z`"),
        ("alter table u drop z", "creates u"),
        ("drop table u", "creates u"),
        ("create index i on t (a)\nalter table t drop column a", "semicolon"),
        ("rollback", "rollback"),
    ],
)
def test_what_is_not_understood_says_so_and_hides_nothing(sql, reason):
    tables, (doubt,) = replayed(f"{T}{sql}; alter table t drop b")
    assert (tables, reason in doubt) == ({"public.t": "a int!"}, True)


@pytest.mark.parametrize(
    "sql", ["insert into t values ('a); drop table t", "/* drop table t", "do $$ drop table t"]
)
def test_an_unclosed_quote_says_that_the_rest_was_not_read(sql):
    tables, (doubt,) = replayed(T + sql)
    assert (tables, "never closed" in doubt) == (AS_IT_WAS, True)


def test_a_table_that_cannot_be_read_exists_with_unknown_columns():
    tables, doubts = replayed("create table t (\n<<<<<<< a\n a int\n=======\n b int)")
    assert (tables, len(doubts)) == ({"public.t": None}, 1)


def test_cascade_casts_doubt_on_a_view_until_it_is_made_again():
    sql = f"{T}create view v as select f(b) as b from t; drop function f cascade;"
    assert replayed(sql)[1] == ["CASCADE may also drop the view v"]
    assert replayed(f"{sql} create view v as select a from t")[1] == []


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        ("alter table t change `A` c bigint(20) unsigned after b", {"t": "b string, c ubigint"}),
        ("alter table t modify b char(2) character set utf8 not null", {"t": "a int!, b char(2)!"}),
        ("alter table t add c date, modify c bool, drop a", {"t": "b string, c tinyint"}),
        ("alter table t change a b int, rename column b to a", {"t": "b int, a string"}),
        ("alter table t add a date, change a c int", {"t": "c int, b string, a date"}),
        ("alter table t add c date first, drop index i, drop a", {"t": "c date, b string"}),
        (
            "alter table t add (c date, d date), add key (a), drop b",
            {"t": "a int!, c date, d date"},
        ),
        ("create table u like t; rename table t to v, u to t; drop table v, t", {}),
        ("alter table t rename u; # it's gone\n/*!50001 drop table u */", {}),
        (
            "delimiter $$\ncreate procedure p() begin select '\\''; drop table t; end$$\n"
            "delimiter ;\nalter table t drop a",
            {"t": "b string"},
        ),
        (
            "create procedure p() begin if x then drop table t; end if; end; alter table t drop a",
            {"t": "b string"},
        ),
        (
            "drop table t; use s; create table u (a int, primary key (a(3)), key k (a)) engine=x",
            {"s.u": "a int!"},
        ),
    ],
)
def test_mysql(sql, tables):
    assert replayed(T + sql, "mysql") == (tables, [])


@pytest.mark.parametrize(
    ("files", "label"),
    [
        ({"m/1.up.sql": "create table t (a int)"}, "public.t"),
        ({"m/1.up.sql": "-- `pragma`\ncreate table t (a int, charset text)"}, "public.t"),
        ({"m/1.up.sql": "create table `t` (a int)"}, "t"),
        ({"m/1.up.sql": "create table `t` (a integer primary key autoincrement)"}, "main.t"),
        ({"m/1/migration.sql": T, "m/migration_lock.toml": 'provider = "mysql"'}, "t"),
    ],
)
def test_the_engine_decides_the_schema_of_a_bare_name(files, label):
    assert [table.label for table in catalog_of(files).tables()] == [label]

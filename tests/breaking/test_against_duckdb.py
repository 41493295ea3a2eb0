"""Random chains of SQL models lose a column, and DuckDB says which of them stop binding."""

import os
import random

import duckdb
import pytest

from tests.breaking.scenario import contract, judge, standing

NAMES = list("abcdefgh")
CHAINS = int(os.environ.get("LINEAGE_CHAINS", "60"))

# {x}, {y} and {z} are columns of `source`; {u} and {v} of `other`; {p} and {q} are any names.
SHAPES = [
    "SELECT * FROM source",
    "SELECT {x}, {y} FROM source",
    "SELECT {x} AS {p}, {y} + {z} AS {q} FROM source",
    "SELECT *, {x} * 2 AS {p} FROM source WHERE {y} > 0",
    "SELECT * EXCLUDE ({x}) FROM source",
    "SELECT * REPLACE ({y} + 1 AS {x}) FROM source",
    "SELECT * RENAME ({x} AS {p}) FROM source",
    "SELECT {x}, max({y}) AS {p} FROM source GROUP BY 1 HAVING min({z}) > 0",
    "SELECT {x} AS {p} FROM source ORDER BY {q}",
    "SELECT {x} + 1 AS {p}, {p} + 1 AS {q} FROM source",
    "SELECT {x}, sum({y}) OVER w AS {p} FROM source WINDOW w AS (ORDER BY {z})",
    "SELECT * FROM source QUALIFY row_number() OVER (PARTITION BY {x} ORDER BY {y}) = 1",
    "SELECT DISTINCT ON ({x}) {y} FROM source",
    "WITH w AS (SELECT * FROM source) SELECT {x}, {y} FROM w",
    "WITH w({p}, {q}) AS (SELECT {x}, {y} FROM source) SELECT {p} FROM w",
    "WITH other AS (SELECT {x} FROM source) SELECT * FROM other",
    "SELECT * FROM (SELECT {x}, {y} AS {p} FROM source) s WHERE s.{p} > 0",
    "SELECT {p} FROM source AS s({p}, {q})",
    "SELECT s.*, o.{u} AS {p} FROM source s JOIN other o ON s.{x} = o.{v}",
    "SELECT {x}, {u} FROM source s LEFT JOIN other o ON s.{y} = o.{v}",
    "SELECT * FROM source JOIN other USING ({x})",
    "SELECT {x}, {u} FROM source JOIN other USING ({y})",
    "SELECT {x} FROM source NATURAL JOIN other",
    "SELECT * FROM source s SEMI JOIN other o ON s.{x} = o.{u}",
    "SELECT s.{x}, l.{p} FROM source s, LATERAL (SELECT {u} + s.{y} AS {p} FROM other) l",
    "SELECT {x} FROM source WHERE {y} IN (SELECT {u} FROM other)",
    "SELECT {x} FROM source s WHERE EXISTS (SELECT * FROM other WHERE {u} = {y})",
    "SELECT {x}, (SELECT max({u}) FROM other o WHERE o.{v} = s.{y}) AS {p} FROM source s",
    "SELECT {x}, {y} FROM source UNION ALL SELECT {u}, {v} FROM other",
    "SELECT {x} FROM source EXCEPT SELECT {u} FROM other ORDER BY {x}",
    "SELECT * FROM source UNION ALL SELECT * FROM other",
    "SELECT * FROM source UNION ALL BY NAME SELECT * FROM other",
    "SELECT {x} FROM source UNION ALL BY NAME SELECT * FROM other",
    "SELECT * FROM source ORDER BY 3",
    "SELECT COLUMNS('{x}') FROM source",
    "SELECT t.{p} FROM source, unnest([{x}, {y}]) AS t({p})",
    "SELECT list_sum(list_transform([{x}], lambda {y}: {y} + 1)) AS {p} FROM source",
    "SELECT * EXCLUDE (k) FROM source UNPIVOT ({p} FOR k IN ({x}, {y}))",
    "SELECT * FROM source PIVOT (sum({x}) FOR {y} IN (1 AS {p}, 2 AS {q}))",
    "WITH RECURSIVE r AS (SELECT {x} AS n FROM source UNION ALL SELECT n + {u} FROM r, other)"
    " SELECT n AS {p} FROM r",
]


def bind(database, sql, source, other):
    """The columns that the SQL gives on tables with these columns; None if it does not bind."""
    for name, columns in (("source", source), ("other", other)):
        nulls = ", ".join(f'NULL::INT AS "{column}"' for column in columns)
        database.execute(f"CREATE OR REPLACE TEMP VIEW {name} AS SELECT {nulls}")
    try:
        return database.sql(sql).columns
    except duckdb.Error:
        return None


def random_chain(rng, database):
    columns = {"t0": rng.sample(NAMES, 4), "t1": rng.sample(NAMES, 4)}
    models = {}
    while len(models) < 6:
        source, other = list(columns)[-rng.randint(1, 2)], rng.choice(list(columns))
        picks = {key: rng.choice(columns[source]) for key in "xyz"}
        picks |= {key: rng.choice(columns[other]) for key in "uv"}
        sql = rng.choice(SHAPES).format(**picks, p=rng.choice(NAMES), q=rng.choice(NAMES))
        given = bind(database, sql, columns[source], columns[other])
        if given and len(set(given)) == len(given) and set(given) <= set(NAMES):
            name = f"m{len(models)}"
            columns[name], models[name] = given, (sql, source, other)
    return columns, models


@pytest.fixture(scope="module")
def database():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


@pytest.mark.parametrize("seed", range(CHAINS))
def test_whatever_stops_binding_is_listed(seed, database):
    rng = random.Random(seed)
    columns, models = random_chain(rng, database)
    base = contract("t0", ",".join(columns["t0"])) | contract("t1", ",".join(columns["t1"]))
    for name, (sql, source, other) in models.items():
        base |= contract(name, source=source, sql=sql)
        link = f'"links": [{{"name": "other", "path": "table:shop.{other}"}}], "source"'
        base[f"{name}.yaml"] = base[f"{name}.yaml"].replace('"source"', link, 1)

    producer = rng.choice(["t0", "t1"])
    for dropped in columns[producer]:
        kept = [column for column in columns[producer] if column != dropped]
        (change,) = judge(base, contract(producer, ",".join(kept))).changes
        now = {**columns, producer: kept}
        for name, (sql, source, other) in models.items():
            given = bind(database, sql, now[source], now[other])
            # A model that fails keeps its table, so those after it are judged on their own SQL.
            now[name] = given or columns[name]
            if given is None:
                assert name in standing(change), (dropped, producer, name, columns, models)

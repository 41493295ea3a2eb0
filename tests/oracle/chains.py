"""Random dbt projects, in which each model is one awkward query on those before it."""

import random
import re

import duckdb

_NAMES = "ant bee cod doe eel fox gnu hen".split()  # noqa: SIM905
_SETTINGS = {
    "dbt_project.yml": "name: chain\nprofile: chain\nvars: {}\nmodels:\n  chain: {}\n",
    "profiles.yml": "chain: {target: dev, outputs: {dev: {type: duckdb}}}\n",
}
# {x}, {y} and {z} are columns of `source`; {u} and {v} of `other`; {p} and {q} are any names.
_SHAPES = [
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
    "WITH t1 AS (SELECT {x} FROM source) SELECT * FROM t1",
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
    "WITH RECURSIVE r AS (SELECT {x} AS n FROM source UNION SELECT (n + 3) % 7 FROM r)"
    " SELECT n AS {p} FROM r",
]


def random_chain(seed):
    rng, files, columns = random.Random(seed), dict(_SETTINGS), {}
    for name in ("t0", "t1"):
        columns[name] = rng.sample(_NAMES, 4)
        rows = [[str(rng.randint(1, 4)) for _ in range(4)] for _ in range(5)]
        files[f"seeds/{name}.csv"] = "".join(",".join(r) + "\n" for r in [columns[name], *rows])
    with duckdb.connect(config={"threads": 1}) as database:
        while len(columns) < 8:
            source = list(columns)[-rng.randint(1, 2)]
            other = rng.choice([name for name in columns if name != source])
            picks = {key: rng.choice(columns[source]) for key in "xyz"}
            picks |= {key: rng.choice(columns[other]) for key in "uv"}
            sql = rng.choice(_SHAPES).format(**picks, p=rng.choice(_NAMES), q=rng.choice(_NAMES))
            given = _columns_of(database, sql, source=columns[source], other=columns[other])
            if given and len(set(given)) == len(given) and set(given) <= set(_NAMES):
                name = f"m{len(columns)}"
                columns[name] = given
                sql = re.sub(r"\bother\b", f"{{{{ ref('{other}') }}}}", sql)
                sql = re.sub(r"\bsource\b", f"{{{{ ref('{source}') }}}}", sql)
                files[f"models/{name}.sql"] = f"{sql}\n"
    return files


def _columns_of(database, sql, **tables):
    for name, columns in tables.items():
        nulls = ", ".join(f"NULL::INT AS {column}" for column in columns)
        database.execute(f"CREATE OR REPLACE VIEW {name} AS SELECT {nulls}")
    try:
        return database.sql(sql).columns
    except duckdb.Error:
        return None

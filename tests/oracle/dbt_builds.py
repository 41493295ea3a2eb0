"""What `dbt build --full-refresh` and then `dbt build` would run, rendered by jinja2."""

from functools import lru_cache
from pathlib import PurePath

import jinja2
import yaml

from tests.oracle.engine import Build, Refused, load_csv

_compile = lru_cache(maxsize=512)(jinja2.Environment().from_string)
read_yaml = lru_cache(maxsize=512)(lambda text: yaml.load(text, yaml.CSafeLoader))


def builds(files):
    try:
        return _Project(files).builds()
    except (jinja2.TemplateError, TypeError, yaml.YAMLError) as error:
        raise Refused(f"dbt cannot read the project: {error}") from None


class _Project:
    def __init__(self, files):
        self._files = files
        self._vars = read_yaml(files["dbt_project.yml"])["vars"]
        self._schema = "pg_temp" if "postgres" in files["profiles.yml"] else "main"
        properties = [read_yaml(files[path]) for path in self._paths("models", ".yml")]
        self._described = {m["name"]: m for each in properties for m in each.get("models", ())}
        self._sources = {
            (source["name"], table["name"])
            for each in properties
            for source in each.get("sources", ())
            for table in source["tables"]
        }

    def builds(self):
        found = {}
        for path in [
            *self._paths("landing"),
            *self._paths("seeds"),
            *self._paths("models", ".sql"),
        ]:
            name = PurePath(path).stem
            if name in found:
                raise Refused(f"two files define {name}")
            if path.endswith(".csv"):
                found[name] = Build(path, load_csv(name, self._files[path]))
            elif model := self._model(name, path):
                found[name] = model
        for number, (path, text) in enumerate(self._tests()):
            sql, reads, _ = self._render(text)
            if path.endswith(".yml") and reads & found.keys() and reads - found.keys():
                raise Refused("a test that dbt has parsed before refers to a missing model")
            if reads <= found.keys():  # dbt only warns of any other test on a missing model.
                query = f"select count(*) from (\n{sql}\n) as failures"
                found[f"test_{number}"] = Build(path, (query,), reads, makes_table=False)
        return found

    def _paths(self, folder, suffix=".csv"):
        return [p for p in self._files if p.startswith(f"{folder}/") and p.endswith(suffix)]

    def _model(self, name, path):
        sql, reads, config = self._render(self._files[path], name)
        if not config.get("enabled", True):
            return None
        statements = [f"create table {name} as (\n{sql}\n)"]
        if config.get("materialized") == "incremental":
            later, _, _ = self._render(self._files[path], name, incremental=True)
            statements += [f"select * from (\n{later}\n) as new_rows"]
            statements += [f"select {config.get('unique_key', 1)} from {name}"]
        described, contract = self._described.get(name, {}), ""
        if "contract" in described.get("config", {}):
            nulls = (f"cast(null as {c['data_type']}) as {c['name']}" for c in described["columns"])
            contract = f"select {', '.join(nulls)}"
        return Build(path, tuple(statements), reads, contract=contract)

    def _tests(self):
        yield from ((path, self._files[path]) for path in self._paths("tests", ".sql"))
        for name, model in self._described.items():
            for column in model["columns"]:
                for test in column.get("data_tests", ()):
                    sql = f"select {column['name']} as tested from {{{{ ref('{name}') }}}}"
                    if isinstance(test, dict):
                        to = test["relationships"]["arguments"]
                        parents = f"select {to['field']} as parent from {{{{ {to['to']} }}}}"
                        sql = f"select 1 from ({sql}) a left join ({parents}) b on tested = parent"
                    yield "models/schema.yml", sql

    def _render(self, text, this="", incremental=False):
        reads, config = set(), {}

        def source(schema, table):
            if (schema, table) not in self._sources:
                raise Refused(f"there is no source {schema}.{table}")
            return ref(table)

        def ref(name):
            reads.add(name)
            return f'{self._schema}."{name}"'

        def var(name):
            if name not in self._vars:
                raise Refused(f"there is no var {name}")
            return self._vars[name]

        names = {"ref": ref, "source": source, "var": var, "this": this}
        names["is_incremental"] = lambda: incremental
        names["config"] = lambda **settings: config.update(settings) or ""
        for path in self._paths("macros", ".sql"):
            names |= vars(_compile(self._files[path]).make_module(names))
        return _compile(text).render(names), frozenset(reads), config

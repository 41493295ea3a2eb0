"""Compares lakelint's stand-ins for packages with the real packages, under dbt on DuckDB.

    python -m benchmarks.compare_standins DBT PACKAGE_FOLDER...

DBT is the `dbt` program of an environment with dbt-duckdb. Each probe of `standin_probes.yaml` is
built on each variant of its inputs: whole, less one column, with one more, or ephemeral. So the
outcomes tell which columns a macro gives, which it reads, and what it refuses. dbt's outcomes are
kept in `build/standins.json`, so only new probes are built.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from lakelint.model.severity import Severity
from lakelint.workspace import Workspace

KEPT = Path("build/standins.json")
FAILS = "fails"
NOT_KNOWN = "not known"

T = {"id": "1", "qty": "2", "kind": "'3'", "seen_at": "timestamp '2024-01-02'"}
U = T | {"note": "'n'"}
PROFILE = {"target": "prod", "outputs": {"prod": {"type": "duckdb", "path": "probes.duckdb"}}}
PROJECT = {
    "name": "probes",
    "profile": "probes",
    "vars": {
        "dbt_date:time_zone": "UTC",
        "dbt_constraints_enabled": False,
        "passed": [{"name": "qty", "transform_sql": "qty + id"}],
    },
    # automate_dv writes Snowflake's SQL for an adapter that it does not know.
    "on-run-start": [
        "create or replace macro md5_binary(x) as md5(x)",
        "create or replace macro to_binary(x) as x",
    ],
}
LIST_COLUMNS = """import duckdb, json
query = "select table_name, list(lower(column_name)) from information_schema.columns group by 1"
print(json.dumps(dict(duckdb.connect("probes.duckdb").sql(query).fetchall())))"""

Outcome = str | list[str]  # FAILS, NOT_KNOWN, or the sorted columns. A test that runs has none.


def select(columns: dict[str, str], without: str = "") -> str:
    return "select " + ", ".join(f"{v} as {name}" for name, v in columns.items() if name != without)


VARIANTS = {
    "whole": (select(T), select(U)),
    **{f"T less {name}": (select(T, name), select(U)) for name in T},
    **{f"U less {name}": (select(T), select(U, name)) for name in ("qty", "kind")},
    "T with more": (select(T | {"more": "5"}), select(U)),
    "T ephemeral": ("{{ config(materialized='ephemeral') }}" + select(T), select(U)),
}


def read_probes() -> list[str]:
    """A model's template, or a test as JSON."""
    listed = yaml.safe_load(Path(__file__).with_name("standin_probes.yaml").read_text())
    models = [
        *(f"select {{{{ {each} }}}} from {{{{ T }}}}" for each in listed["items"]),
        *(f"select {{{{ {each} }}}} as x from {{{{ T }}}}" for each in listed["values"]),
        *(f"{{{{ {each} }}}}" for each in listed["queries"]),
    ]
    tests = [json.dumps(each).replace('"U"', "\"ref('copy_u')\"") for each in listed["tests"]]
    return [re.sub(r"\b[TU]\b", lambda m: f"ref('{m[0].lower()}')", m) for m in models] + tests


def is_test(probe: str) -> bool:
    return probe.startswith('{"')


def write_project(folder: Path, probes: list[str], variant: str) -> None:
    """Tests are put on copies of the inputs, since dbt skips whatever follows a failed test."""
    first, second = VARIANTS[variant]
    files = {"t.sql": first, "u.sql": second, "copy_t.sql": first, "copy_u.sql": second}
    tests = ["models:", "- name: copy_t", "  data_tests:"]
    for number, probe in enumerate(probes):
        if is_test(probe):
            ((kind, given),) = json.loads(probe).items()
            tests.append(f"  - {json.dumps({kind: {'name': f'p{number}', 'arguments': given}})}")
        else:  # A refusal while dbt parses the project would stop every probe.
            inputs = "-- {{ ref('t') }}\n" if "'t'" in probe else ""
            inputs += "-- {{ ref('u') }}\n" if "'u'" in probe else ""
            files[f"p{number}.sql"] = f"{inputs}{{% if execute %}}{probe}{{% endif %}}"
    files["tests.yml"] = "\n".join(tests) if any(map(is_test, probes)) else ""
    (folder / "models").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "models" / name).write_text(text)
    (folder / "dbt_project.yml").write_text(yaml.safe_dump(PROJECT))
    (folder / "profiles.yml").write_text(yaml.safe_dump({"probes": PROFILE}))


def macros_for_duckdb(packages: list[Path]) -> Iterator[str]:
    """dbt does not load a package that dispatches to a macro with no version for its adapter."""
    yield "{% macro duckdb__type_binary(for_dbt_compare) %}varchar{% endmacro %}"
    for package in packages:
        owner = yaml.safe_load((package / "dbt_project.yml").read_text())["name"]
        text = " ".join(path.read_text() for path in package.glob("macros/**/*.sql"))
        for name in set(re.findall(r"macro\s+snowflake__(\w+)", text)):
            if not re.search(rf"macro\s+(default|duckdb)__{name}\b", text):
                call = f"{owner}.snowflake__{name}(*varargs, **kwargs)"
                yield f"{{% macro duckdb__{name}() %}}{{{{ return({call}) }}}}{{% endmacro %}}"


def by_dbt(dbt: Path, packages: list[Path], probes: list[str]) -> dict[str, dict[str, Outcome]]:
    found: dict[str, dict[str, Outcome]] = {probe: {} for probe in probes}
    passing: set[str] = set()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "dbt_packages").mkdir()
        for package in packages:
            (folder / "dbt_packages" / package.name).symlink_to(package.resolve())
        (folder / "macros").mkdir()
        (folder / "macros/duckdb.sql").write_text("\n".join(macros_for_duckdb(packages)))

        def run(*command: Any) -> str:
            environment = os.environ | {"DO_NOT_TRACK": "1"}
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
            return done.stdout.decode()

        for variant in VARIANTS:
            write_project(folder, probes, variant)
            results = folder / "target/run_results.json"
            for old in (results, folder / "probes.duckdb"):
                old.unlink(missing_ok=True)
            log = run(dbt, "build", "--quiet", "--log-level-file", "none", "--no-populate-cache")
            if not results.exists():
                raise SystemExit(log)
            if variant == "whole":
                KEPT.with_suffix(".log").write_text(log)
            listed = json.loads(results.read_text())["results"]
            statuses = {each["unique_id"].split(".")[2]: each["status"] for each in listed}
            columns = json.loads(run(dbt.with_name("python"), "-c", LIST_COLUMNS))
            for number, probe in enumerate(probes):
                status = statuses[f"p{number}"]
                if variant == "whole" and status == "pass":
                    passing.add(probe)
                fails = status == "error" or (status == "fail" and probe in passing)
                found[probe][variant] = FAILS if fails else sorted(columns.get(f"p{number}", []))
    return found


def by_lakelint(probes: list[str], variant: str) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as name:
        write_project(Path(name), probes, variant)
        Path(name, "packages.yml").write_text(
            "packages: [{package: dbt-labs/dbt_utils, version: 1.4.1}]"
        )
        workspace = Workspace.open(name, use_cache=False)
        errors = [
            f.span for f in workspace.check(["compile"]).findings if f.severity is Severity.ERROR
        ]
        lines = Path(name, "models/tests.yml").read_text().splitlines()
        failed = " ".join(lines[s.line - 1] if s.path.endswith(".yml") else s.path for s in errors)
        graph = workspace.context().graph
        outcomes: list[Outcome] = []
        for number, probe in enumerate(probes):
            if re.search(rf"\bp{number}\b", failed):
                outcomes.append(FAILS)
            elif is_test(probe):
                outcomes.append([])
            else:
                schema = graph.schema(graph.catalog.in_file(f"models/p{number}.sql")[0].tables[0])
                outcomes.append(NOT_KNOWN if schema.others else sorted(schema.columns))
        return outcomes


def verdict(real: Outcome, ours: Outcome) -> str:
    if real == ours:
        return "same"
    if ours == FAILS:
        return "false error"
    if real == FAILS:
        return "missed failure"
    return "columns not known" if ours == NOT_KNOWN else "wrong columns"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dbt", type=Path)
    parser.add_argument("packages", type=Path, nargs="+")
    arguments = parser.parse_args()
    probes = read_probes()
    KEPT.parent.mkdir(exist_ok=True)
    real = json.loads(KEPT.read_text()) if KEPT.exists() else {}
    if new := [probe for probe in probes if probe not in real]:
        real |= by_dbt(arguments.dbt, arguments.packages, new)
        KEPT.write_text(json.dumps(real))
    ours = {variant: by_lakelint(probes, variant) for variant in VARIANTS}
    worst_first = ("false error", "wrong columns", "missed failure", "columns not known", "same")
    totals: Counter[str] = Counter()
    for number, probe in enumerate(probes):
        verdicts = {v: verdict(real[probe][v], ours[v][number]) for v in VARIANTS}
        variant = min(verdicts, key=lambda v: worst_first.index(verdicts[v]))
        totals[verdicts[variant]] += 1
        if verdicts[variant] != "same":
            print(f"{verdicts[variant]} ({variant}): {probe}")
            print(f"    dbt: {real[probe][variant]}; lakelint: {ours[variant][number]}")
    print(f"{len(probes)} probes:", ", ".join(f"{totals[each]} {each}" for each in worst_first))


if __name__ == "__main__":
    main()

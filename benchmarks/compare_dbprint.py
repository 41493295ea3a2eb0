"""Makes seeded edits to dbprint projects, and checks each with dbprint and with lakelint."""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from random import Random
from typing import Any

import yaml

import lakelint
from benchmarks import peers
from benchmarks.agreement import Trial, report
from tests.prints.mutations import Mutator, dump

Block = dict[str, Any]

CONFIG = ".dbprint.yaml"
STALE = "manifest.stale"
SHARED_CODES = ("assertion.", "privacy.redaction-not-applied")
STATS = (
    "sql_type nullable null_count null_rate cardinality cardinality_ratio classification "
    "distribution accepted_values looks_like candidate_key range.min range.max percentiles.p50 "
    "freshness.classification freshness.max_age_days nulls"
)
VALUES = [None, True, False, 0, 1, 0.5, 100, "email", "uniform", "live", date(2026, 1, 1), [1]]
# Valid, and with no effect on a print, so that every kind of setting is there to be edited.
DEFAULTS = yaml.safe_load("""
output: prints
tables: {include: ['*'], exclude: ['*.tmp_*']}
run: {parallelism: 1, statement_timeout: 30s}
diff: {stat_change_threshold: {default: 0.1}}
profile:
  read: {tables: {mode: sample, max_rows: 1000, materialize: true}, views: {mode: catalog}}
  parts: {enabled: true, max: 20, max_depth: 3}
  sketches: {enabled: true, columns: required}
  redact: [{columns: [none], with: drop}]
rules:
  - match: {tables: ['*.log'], exclude: [x], min_rows: 1000}
    profile: {read: {tables: {mode: filter, filter: id > 0}}, timeline: {enabled: false}}
  - match: {tables: ['*.big']}
    profile: {read: {tables: {fraction: 0.1}, views: {mode: filter, filter: id > 0}}}
""")
QUERIES = [
    {"name": "orphans", "sql": "select 0", "expect": 0},
    {"name": "copies", "sql": "select 1 where false", "expect": "empty", "severity": "warning"},
]


class Project:
    """A copy of a project with one connection, profiled an hour ago. Each edit describes itself."""

    def __init__(self, source: Path, folder: Path, chance: Random) -> None:
        shutil.copytree(source, folder, copy_function=shutil.copyfile)
        self.folder, self.chance = folder, chance
        self.config = _load(folder / CONFIG)
        ((name, self.connection),) = self.config["connections"].items()
        self.root = folder / "prints" / name
        self.manifest = _load(self.root / "manifest.yaml")
        for entry in self.manifest["tables"].values():
            entry["profiled_at"] = _ago(timedelta(hours=1))
        self.table, self.entry = chance.choice(list(self.manifest["tables"].items()))
        columns = _load(self.root / self.entry["path"] / "statistics.yaml")["columns"]
        self.name, self.column = chance.choice(list(columns.items()) or [("absent", {})])
        self.max_age: timedelta | None = None

    def save(self) -> None:
        (self.folder / CONFIG).write_text(dump(self.config))
        (self.root / "manifest.yaml").write_text(dump(self.manifest))

    def predicate(self) -> str:
        pick = self.chance.choice
        stat = pick(STATS.split())
        actual: Any = self.column | self.column.get("inferred", {})
        for key in stat.split("."):
            actual = (actual or {}).get(key)
        values = [entry.get("value") for entry in self.column.get("values", ())]
        value = pick([pick(VALUES), pick(VALUES) if actual is None else actual])
        forms = [value, value, {"min": value}, {"max": value}]
        predicate = pick([values, values[1:], value] if stat == "accepted_values" else forms)
        table = {"columns": {self.name: {stat: predicate}}}
        self.connection["assertions"] = {"tables": {self.table: table}}
        return f"{self.table}: {table}"

    def assertions_block(self) -> str:
        table = {"row_count": {"min": 0}, "columns": {self.name: {"null_rate": {"max": 1}}}}
        block = {"tables": {self.table: table}, "queries": QUERIES}
        self.connection["assertions"], description = self._mutated(block)
        return description

    def redaction_rule(self) -> str:
        pick, inferred = self.chance.choice, self.column.get("inferred", {})
        rules = self.connection.setdefault("profile", {}).setdefault("redact", [])
        if rules and self.chance.random() < 0.2:
            return f"removed {rules.pop(self.chance.randrange(len(rules)))}"
        globs = [f"*.{self.name}", f"{self.table}.*".upper(), self.name, f"*.{self.name[:2]}*"]
        rule: Block = pick(
            [
                {"columns": [pick(globs)]},
                {"columns": [pick(globs)]},
                {"sensitivity": [inferred.get("sensitivity", "contact")]},
                {"looks_like": [inferred.get("looks_like", "email")]},
            ]
        )
        rule |= pick([{}, {"with": "hash"}, {"with": "drop"}])
        rules.insert(pick([0, len(rules)]), rule)
        return f"added {rule}"

    def setting(self) -> str:
        self.connection.setdefault("profile", {}).setdefault("redact", [])
        self.config, description = self._mutated(self.config | {"defaults": DEFAULTS})
        return description

    def connection_or_manifest(self) -> str:
        pick = self.chance.choice
        if pick([True, False]):
            self.manifest["failed_tables"] = [pick([self.table, "a.b.c"])]
            return f"failed_tables: {self.manifest['failed_tables']}"
        self.connection["auto"] = pick([True, False])
        self.config["connections"]["other"] = {"adapter": "mysql", "auto": pick([True, False])}
        return f"auto: {[each['auto'] for each in self.config['connections'].values()]}"

    def age(self) -> str:
        pick = self.chance.choice
        self.entry["profiled_at"] = _ago(timedelta(days=pick([0.5, 3, 10, 40])))
        self.entry.pop("max_age_days", None)
        self.entry |= pick([{}, {}, {"max_age_days": pick([0, 1, 30, -1, 1.5])}])
        match = pick([{"tables": [self.table]}, {"exclude": [self.table]}, {"min_rows": 1}])
        rule = {"match": match, "profile": {"freshness": {"max_age_days": pick([1, 30])}}}
        self.connection.setdefault("rules", []).append(rule)
        self.max_age = pick([None, None, timedelta(days=pick([1, 20]))])
        return f"{self.entry['profiled_at']}, {self.entry.get('max_age_days')}, {rule}"

    def _mutated(self, block: Block) -> tuple[Block, str]:
        mutation = Mutator({CONFIG: dump(block)}).mutate(self.chance.random())
        return yaml.safe_load(mutation.text), f"{mutation.keys} {mutation.description}"


EDITS = [
    *[Project.predicate] * 3,
    *[Project.assertions_block] * 2,
    *[Project.redaction_rule] * 2,
    *[Project.setting] * 3,
    Project.connection_or_manifest,
    Project.age,
]


def trials(sources: list[Path], seeds: range) -> Iterator[Trial]:
    for seed in seeds:
        chance, edit = Random(seed), EDITS[seed % len(EDITS)]
        with tempfile.TemporaryDirectory() as scratch:
            project = Project(chance.choice(sources), Path(scratch, "project"), chance)
            description = f"seed {seed}, {edit(project)}"
            project.save()
            yield _trial(project, edit.__name__.replace("_", " ").capitalize(), description)


def _trial(project: Project, kind: str, description: str) -> Trial:
    limit = ["--max-age", f"{project.max_age.days}d"] if project.max_age else []
    command = [peers.command("dbprint"), "check", "--format", "json", *limit]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    checked = json.loads(done.stdout or "[]")
    theirs = {i["code"] for each in checked for i in each["issues"] + each["assertion_issues"]}
    findings = lakelint.check(project.folder, checks=["prints"], max_age=project.max_age).findings
    ours = {found.rule for found in findings}
    # Without --max-age, lakelint reports age as a warning.
    fails = STALE in ours or any(found.severity is lakelint.Severity.ERROR for found in findings)
    differ = bool(checked) and any(code.startswith(SHARED_CODES) for code in ours ^ theirs)
    said = sorted(theirs) if checked else done.stderr.strip()[-200:]
    detail = f"dbprint exits {done.returncode}: {said}; lakelint: {sorted(ours)}"
    return Trial(kind, description, done.returncode != 0, fails, detail, differ)


def _load(path: Path) -> Any:
    return yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)


def _ago(age: timedelta) -> str:
    return f"{datetime.now(timezone.utc) - age:%Y-%m-%dT%H:%M:%SZ}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compare_dbprint")
    parser.add_argument("projects", nargs="*", type=Path, default=[Path("examples/lakehouse")])
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--edits", type=int, default=480)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.edits)
    report(trials(options.projects, seeds))

"""Removes random columns from the dbt models that LookML views or cubes read, and checks each
verdict against a plain text search of the dashboards' files.

    python -m benchmarks.dashboards REPOSITORY [--with FOLDER] [--removals 100] [--seed 1]

Nothing is written to the repository.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lkml
import yaml

from benchmarks.removals import by_tier, open_removals
from lakelint.graph.graph import Graph
from lakelint.model.steps import Read
from lakelint.model.tables import Table

Fields = dict[str, tuple[str, str]]  # By `view.field`: the last two parts of its table, its SQL.


def matches(graph: Graph) -> tuple[Counter[str], dict[Table, set[str]]]:
    """How each view is matched, and the names by which views certainly read each table."""
    counts, names = Counter[str](), dict[Table, set[str]]()
    for job in graph.catalog.jobs():
        if job.name.startswith(("view ", "cube ")) and job.tables:
            read = job.steps[0] if job.steps else None
            if not isinstance(read, Read) or "derived" in read.node or read.node.endswith(".sql"):
                counts["derived"] += 1
            elif read.lookup.needs_schema:
                found = graph.find(read, job)
                is_doubted = found.doubt or read.doubt
                counts["none" if not found.tables else "by name" if is_doubted else "proven"] += 1
                for table in () if is_doubted else found.tables:
                    names.setdefault(table, set()).add(".".join(read.table.parts[-2:]))
    return counts, names


def searched_fields(paths: list[Path]) -> Fields:
    """Without lakelint's readers: `extends` copies whole fields, and there are no refinements."""
    views: dict[str, Any] = {}
    for path in paths:
        if path.suffix == ".lkml":
            views |= {view["name"]: view for view in lkml.load(path.read_text()).get("views", ())}
        elif path.suffix in (".yml", ".yaml"):
            views |= {c["name"]: c for c in yaml.safe_load(path.read_text()).get("cubes", ())}
    found: Fields = {}
    for name, view in views.items():
        layers = [view]
        for layer in layers:
            parents = [p for each in layer.get("extends__all", ()) for p in each]
            layers += [views[p] for p in (*parents, layer.get("extends")) if p in views]
        tables = (each.get("sql_table_name") or each.get("sql_table") for each in layers)
        table = re.sub(r'["`\s]', "", next(filter(None, tables), "")).lower().split(".")[-2:]
        kinds = ("dimensions", "dimension_groups", "measures", "filters", "segments", "joins")
        for layer in reversed(layers if view.get("extension") != "required" else []):
            for field in (field for kind in kinds for field in layer.get(kind, ())):
                key, sql = f"{name}.{field['name']}".lower(), " ".join(_sql_in(field))
                default = "" if field.get("type") == "count" else field["name"]
                found[key] = ".".join(table), sql or found.get(key, ("", default))[1]
    return found


def _sql_in(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (sql for name, each in value.items() for sql in _sql_in(each, name))
    elif isinstance(value, list):
        yield from (sql for each in value for sql in _sql_in(each))
    elif key.startswith("sql"):
        yield str(value)


def searched_users(fields: Fields, tables: set[str], column: str) -> set[str]:
    word = re.compile(rf"(?i)(?<!\w){re.escape(column)}(?!\w)")
    no_column = re.compile(r"--.*|'[^']*'|\{[^{}]*\}")
    own = {key: sql for key, (table, sql) in fields.items() if table in tables}
    return {key for key, sql in own.items() if word.search(no_column.sub(" ", sql))}


def main() -> None:
    with open_removals(__doc__, 100) as removals:
        counts, names = matches(removals.graph)
        print("views and cubes:", dict(counts), flush=True)
        paths = removals.paths_of("lookml", "cube")
        fields = searched_fields([removals.root / path for path in paths])
        totals = Counter[str]()
        for table, column, changes in removals.drawn_from(names):
            own = [change for change in changes if change.kind == "column_removed"]
            tiers = by_tier(own, paths)
            broken = {consumer.name.partition(" ")[2].lower() for consumer in tiers["broken"]}
            expected = searched_users(fields, names[table], column)
            totals["reported"] += bool(own)
            totals["agree"] += broken == expected
            totals["break a dashboard"] += bool(broken)
            totals.update({tier: len(consumers) for tier, consumers in tiers.items()})
            sizes = " ".join(f"{tier} {len(consumers)}" for tier, consumers in tiers.items())
            print(
                f"{table.label}.{column}: {own[0].verdict.value if own else 'no change'}; {sizes}"
            )
            for consumer in (*tiers["broken"], *tiers["revalidate"][:3]):
                path, line = consumer.span[:2]
                text = (removals.root / path).read_text().split("\n")[line - 1].strip()
                print(f"    {consumer.name}: {text[:110]} {consumer.reason}")
            for label, keys in (("NOT FOUND", expected - broken), ("EXTRA", broken - expected)):
                if keys:
                    print(f"    {label}: {sorted(keys)}")
        print(dict(totals))


if __name__ == "__main__":
    main()

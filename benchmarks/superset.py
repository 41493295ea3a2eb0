"""Removes random columns from the dbt models that Superset datasets read, and checks each verdict
against a plain text search of the exported files.

    python -m benchmarks.superset REPOSITORY [--with FOLDER] [--removals 50] [--seed 1]

It prints each `broken` line, and each file that the search finds and lakelint does not list.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from benchmarks.dashboards import without
from lakelint.sql.schemas import Presence
from lakelint.tree.checkout import Base
from lakelint.tree.external import on_disk
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace

Exports = dict[str, Any]  # The data of each file, by its path.
_ONLY_SHOWN = ("column_config", "temporal_columns_lookup", "conditional_formatting")


def has_word(value: object, word: str) -> bool:
    text = str(value).replace("\\n", " ")
    return bool(re.search(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", text))


def datasets_of(exports: Exports, table: str) -> Exports:
    return {
        path: data
        for path, data in exports.items()
        if "table_name" in data
        if has_word(data.get("sql") or data["table_name"], table)
    }


def searched_users(exports: Exports, table: str, column: str) -> set[str]:
    """The files that name the column, and the table or a dataset that does."""
    found = {}
    for path, data in datasets_of(exports, table).items():
        fields = (*(data.get("columns") or ()), *(data.get("metrics") or ()))
        texts = [data.get("sql"), *(f.get("expression") or f.get("column_name") for f in fields)]
        if has_word(texts, column):
            found[data["uuid"]] = path
    return {*found.values()} | {
        path
        for path, data in exports.items()
        if data.get("dataset_uuid") in found
        if has_word([v for k, v in data["params"].items() if k not in _ONLY_SHOWN], column)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--with", dest="others", action="append", default=[])
    parser.add_argument("--removals", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    checkout = open_checkout([options.repository]).with_others(options.others)
    unchanged = Base(checkout.head, "base", lambda suffixes: [])
    with Workspace(checkout._replace(base=unchanged)) as workspace:
        graph = Workspace(checkout).context().graph  # It stays as it is through the edits.
        paths = [on_disk(unit[1]) for unit in graph.catalog.outlines if unit[0] == "superset"]
        texts = {path: Path(checkout.root, path).read_text() for path in paths}
        exports = {path: yaml.load(text, yaml.CSafeLoader) for path, text in texts.items()}
        columns = [
            (table, key)
            for table in graph.catalog.tables()
            if table.at.path.endswith(".sql") and datasets_of(exports, table.label)
            if graph.schema(table).others is Presence.ABSENT
            for key, column in graph.schema(table).columns.items()
            if column.certain and key.isidentifier()
        ]
        totals = Counter[str]()
        for table, column in random.Random(options.seed).sample(columns, options.removals):
            edits = without(graph, table, column)
            for path, text in edits.items():
                workspace.edit(path, text)
            changes = [c for c in workspace.changes() if c.asset == table.label]
            for path in edits:
                workspace.revert(path)
            own = [change for change in changes if (change.column or "").lower() == column]
            tiers = {
                tier: [c for each in own for c in getattr(each, tier) if c.span.path in texts]
                for tier in ("broken", "impacted", "revalidate")
            }
            expected = searched_users(exports, table.label, column)
            missed = expected - {c.span.path for listed in tiers.values() for c in listed}
            extra = {c.span.path for c in tiers["broken"]} - expected
            totals.update({tier: len(listed) for tier, listed in tiers.items()})
            totals.update(reported=bool(own), blocked=bool(tiers["broken"]), found=len(expected))
            totals.update(missed=len(missed), extra=len(extra))
            print(f"{table.label}.{column}:", *(f"{t} {len(c)}" for t, c in tiers.items()))
            for consumer in tiers["broken"]:
                line = texts[consumer.span.path].split("\n")[consumer.span.line - 1]
                print(f"    {consumer.name}: {line.strip()[:100]} {consumer.reason}")
            for label, found in (("NOT FOUND", missed), ("EXTRA", extra)):
                for path in sorted(found):
                    print(f"    {label}: {path}")
        print(dict(totals))


if __name__ == "__main__":
    main()

"""Removes random columns from the dbt models that Superset datasets read, and checks each verdict
against a plain text search of the exported files.

    python -m benchmarks.superset REPOSITORY [--with FOLDER] [--removals 50] [--seed 1]

It prints each `broken` line, and each file that the search finds and lakelint does not list.
"""

import re
from collections import Counter
from typing import Any

import yaml

from benchmarks.removals import by_tier, open_removals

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
    with open_removals(__doc__, 50) as removals:
        texts = {path: (removals.root / path).read_text() for path in removals.paths_of("superset")}
        exports = {path: yaml.load(text, yaml.CSafeLoader) for path, text in texts.items()}
        tables = (t for t in removals.graph.catalog.tables() if datasets_of(exports, t.label))
        totals = Counter[str]()
        for table, column, own in removals.drawn_from(tables):
            tiers = by_tier(own, texts)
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

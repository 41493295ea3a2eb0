"""Writes a conforming print of any size: python benchmarks/make_print.py FOLDER TABLES

Each table has rows of its own, drawn from a seeded generator and then measured.
"""

import base64
import hashlib
import random
import sys
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from itertools import cycle
from pathlib import Path
from typing import Any

import yaml

Block = dict[str, Any]

CONNECTION = "warehouse"
# The tables of one schema. Each refers to the one before it.
TABLES = ("depots", "routes", "batches", "parcels", "scans")
COLUMNS = 20
LISTED = 4  # Of the values of a column that has more than ENUMERATED.
ENUMERATED = 8
PERCENTILES = (5, 50, 95)
SELECTORS = {"include": ["*"], "exclude": []}
STATES = ("open", "packed", "shipped", "returned", "lost")
NOW = datetime.now(timezone.utc).replace(microsecond=0, tzinfo=None)
PROFILED_AT = f"{NOW.isoformat()}Z"

KINDS: dict[str, tuple[str, Callable[[random.Random], Any]]] = {
    "seen_at": ("TIMESTAMP", lambda chance: NOW - timedelta(minutes=chance.randrange(15_000))),
    "state": ("VARCHAR", lambda chance: chance.choice(STATES[: chance.randint(1, 5)])),
    "weight": ("INTEGER", lambda chance: chance.randrange(1, 60)),
    "label": ("VARCHAR", lambda chance: f"L-{chance.randrange(40) * 7919}"),
    "cost": ("DOUBLE", lambda chance: chance.randrange(100, 90_000) / 100),
    "is_late": ("BOOLEAN", lambda chance: chance.random() < 0.3),
}
PROFILE = {
    "read": {"tables": {"mode": "full"}, "views": {"mode": "catalog"}},
    "statistics": {
        "enumeration_threshold": ENUMERATED,
        "top_n_values": LISTED,
        "percentiles": list(PERCENTILES),
    },
    "looks_like": {"enabled": True, "sample_size": 1000},
    "null_patterns": {"enabled": True, "top_n": 20},
    "parts": {"enabled": True, "max": 20, "max_depth": 3},
    "timeline": {"enabled": True},
    "sketches": {"enabled": True, "columns": "all"},
    "relationships": {"infer": True},
}
COUNTERS = """tables_added tables_removed tables_modified columns_added columns_removed
columns_type_changed columns_nullable_changed columns_default_changed statistics_drifted
relationships_changed indexes_changed comments_changed unevaluated_tables"""


def write_print(folder: Path, tables: int) -> None:
    """Write a dbprint project, profiled just now so that `dbprint check` finds it fresh."""
    root = folder / "prints" / CONNECTION
    entries: Block = {}
    for start in range(0, tables, len(TABLES)):
        names = [f"lake.site_{start // len(TABLES)}.{name}" for name in TABLES[: tables - start]]
        entries |= _write_schema(root, names)
    header = {"generated_at": PROFILED_AT, "connection": CONNECTION, "adapter": "duckdb"}
    _write_yaml(
        root / "manifest.yaml",
        **header,
        dbprint_version="0.15.0",
        profile=PROFILE,
        selectors=SELECTORS,
        redaction_rules_configured=0,
        default_collation="binary",
        tables=entries,
    )
    baseline = {"source": "committed_prints", "path": f"prints/{CONNECTION}"}
    target = {"source": "live_database", "scanned_at": PROFILED_AT, "selectors": SELECTORS}
    _write_yaml(
        root / "diff.yaml",
        **header,
        baseline=baseline | {"generated_at": PROFILED_AT, "dbprint_version": "0.15.0"},
        target=target | {"tables_scanned": tables},
        summary=dict.fromkeys(COUNTERS.split(), 0) | {"unchanged_tables": tables},
        changes=[],
    )
    (root / "reading.md").write_text("Start at manifest.yaml.\n")
    (folder / ".dbprint.yaml").write_text(f"connections:\n  {CONNECTION}:\n    adapter: duckdb\n")


def _write_schema(root: Path, names: list[str]) -> Block:
    entries: Block = {}
    links: dict[str, Block] = {name: {"refers_to": [], "referenced_by": []} for name in names}
    parent, parent_keys = "", [0]
    for name in names:
        rows = _draw(random.Random(name), parent_keys)
        count, path = len(rows["id"][1]), name.replace(".", "/")
        if parent:
            edge = _edge(rows["parent_id"][1], parent_keys)
            links[name]["refers_to"].append(
                {"column": ["parent_id"], "target_table": parent, "target_column": ["id"]} | edge
            )
            links[parent]["referenced_by"].append(
                {"column": ["id"], "referencer_table": name, "referencer_column": ["parent_id"]}
                | edge
            )
        _write_yaml(root / path / "statistics.yaml", table=name, **_measure_table(rows))
        columns = ", ".join(f"{column} {sql_type}" for column, (sql_type, _) in rows.items())
        (root / path / "ddl.sql").write_text(f"CREATE TABLE {name}({columns});\n")
        artifacts = {kind: f"{kind}.yaml" for kind in ("statistics", "relationships")}
        entries[name] = {
            "type": "table",
            "path": path,
            "artifacts": {"ddl": "ddl.sql"} | artifacts,
            "columns": COLUMNS,
            "profiled_at": PROFILED_AT,
            "row_count": count,
            "max_age_days": 7,
        }
        parent, parent_keys = name, rows["id"][1]
    for name, edges in links.items():
        file = root / entries[name]["path"] / "relationships.yaml"
        _write_yaml(file, table=name, profiled_at=PROFILED_AT, eligible_target=True, **edges)
    return entries


def _draw(chance: random.Random, parent_keys: list[int]) -> dict[str, tuple[str, list[Any]]]:
    """Each column's type and cells. Only the last column has nulls."""
    count, first = chance.randrange(40, 160), chance.randrange(10**6)
    rows: dict[str, tuple[str, list[Any]]] = {
        "id": ("BIGINT", list(range(first, first + count))),
        "parent_id": ("BIGINT", chance.choices(parent_keys, k=count)),
    }
    for number, (stem, (sql_type, draw)) in zip(range(COLUMNS - 2), cycle(KINDS.items())):
        cells = [draw(chance) for _ in range(count)]
        rows[f"{stem}_{number}"] = sql_type, cells
    cells[::7] = [None] * len(cells[::7])
    return rows


def _edge(child: list[int], parent: list[int]) -> Block:
    counts = Counter(child)
    observed = {
        "fanout_avg": round(len(child) / len(counts), 6),
        "target_coverage": round(len(counts) / len(parent), 6),
        "scope_compatible": True,
        "fanout_max": max(counts.values()),
        "coherent": True,
        "containment": 1.0,
        "answerable_count": len(counts),
    }
    actions = {"on_delete": "NO ACTION", "on_update": "NO ACTION"}
    return actions | {"detection": "declared", "observed": observed}


def _measure_table(rows: dict[str, tuple[str, list[Any]]]) -> Block:
    columns = {name: _measure_column(*column) for name, column in rows.items()}
    records = list(zip(*(cells for _, cells in rows.values()), strict=True))
    patterns = Counter(
        tuple(name for name, cell in zip(rows, record, strict=True) if cell is None)
        for record in records
    )
    days = Counter(f"{moment.date()}T00:00:00" for moment in rows["seen_at_0"][1])
    return {
        "type": "table",
        "profiled_at": PROFILED_AT,
        "row_count": len(records),
        "row_count_method": "exact",
        "null_patterns": {
            "coverage": 1.0,
            "patterns": [{"columns": list(key), "count": n} for key, n in patterns.most_common()],
        },
        "grain": {"keys": [{"columns": ["id"], "detection": "declared"}]},
        "dependencies": [],
        "timeline": {
            "column": "seen_at_0",
            "unit": "day",
            "buckets": [{"start": day, "count": count} for day, count in sorted(days.items())],
            "coverage": 1.0,
        },
        "columns": columns,
    }


def _measure_column(sql_type: str, cells: list[Any]) -> Block:
    present = sorted(cell for cell in cells if cell is not None)
    counts = Counter(map(_published, present))
    ranked = sorted(counts.items(), key=lambda item: (-item[1], _text(item[0])))
    is_complete = len(ranked) <= ENUMERATED
    listed = ranked if is_complete else ranked[:LISTED]
    top, bottom, total = listed[0][1], listed[-1][1], sum(count for _, count in listed)
    column: Block = {
        "sql_type": sql_type,
        "nullable": len(present) < len(cells),
        "null_count": len(cells) - len(present),
        "null_rate": round(1 - len(present) / len(cells), 6),
        "classification": _classification(sql_type, is_complete),
        "cardinality": len(counts),
        "cardinality_ratio": round(len(counts) / len(cells), 6),
        "cardinality_method": "exact",
        **({"inferred": {"candidate_key": True}} if len(counts) == len(cells) else {}),
        "values": [{"value": value, "count": count} for value, count in listed],
    }
    if sql_type != "BOOLEAN":
        column["distribution"] = _distribution(top, bottom, total, len(present))
    if column["classification"] in ("numeric", "temporal"):
        column["frequencies"] = {"top": top, "bottom": bottom, "listed": LISTED, "total": total}
        column |= _measure_order(present)
    else:
        column["values_coverage"] = round(total / len(present), 6)
    if sql_type == "VARCHAR":
        lengths = sorted(map(len, present))
        average, p95 = round(sum(lengths) / len(lengths), 6), lengths[len(lengths) * 95 // 100]
        column["length"] = {"min": lengths[0], "max": lengths[-1], "avg": average, "p95": p95}
    if column["classification"] == "text":
        column["empty_count"] = 0
    if sql_type != "DOUBLE":
        hashes = sorted(hashlib.md5(_text(value).encode()).digest()[8:] for value in counts)
        encoded = base64.b64encode(b"".join(hashes)).decode()
        column["sketch"] = {"method": "kmv_md5_lo64", "values": encoded}
    return column


def _measure_order(cells: list[Any]) -> Block:
    """What is measured of ascending numbers or times."""
    low, high = cells[0], cells[-1]
    found: Block = {
        "range": {"min": _published(low), "max": _published(high)},
        "percentiles": {f"p{p:02}": _published(cells[len(cells) * p // 100]) for p in PERCENTILES},
    }
    if isinstance(low, datetime):
        found["range"]["span_days"] = (high - low).days
        freshness = {"max_age_days": (NOW - high).days, "classification": "live"}
        return found | {"quantized_count": 0, "freshness": freshness}
    return found | {
        "mean": round(sum(cells) / len(cells), 6),
        "sum": round(sum(cells), 6),
        "zero_count": 0,
        "negative_count": 0,
        "quantized_count": sum(cell % 1 == 0 for cell in cells),
    }


def _classification(sql_type: str, is_complete: bool) -> str:
    if sql_type == "BOOLEAN":
        return "boolean"
    open_ended = {"VARCHAR": "text", "TIMESTAMP": "temporal"}.get(sql_type, "numeric")
    return "categorical" if is_complete else open_ended


def _distribution(top: int, bottom: int, listed: int, rows: int) -> str:
    if top / rows >= 0.95:
        return "dominant_value"
    if listed / rows < 0.3:
        return "long_tail"
    return "imbalanced" if top > 2 * bottom else "uniform"


def _published(cell: Any) -> Any:
    return cell.isoformat() if isinstance(cell, datetime) else cell


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _write_yaml(path: Path, **content: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = yaml.dump({"format_version": 1} | content, Dumper=_Dumper, sort_keys=False)
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_print(Path(sys.argv[1]), int(sys.argv[2]))

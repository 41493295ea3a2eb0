"""Which places of a print may hold a cell value of a redacted or sensitive column.

Each test reads the file as parsed, and takes whatever is misshapen to be protected.
"""

import re
from collections.abc import Callable
from typing import Any

from lakelint.documents import KeyPath
from lakelint.findings import Finding

Guard = Callable[[KeyPath], bool]

# The blocks of statistics.yaml that describe a table without quoting a cell.
_FREE_OF_CELLS = frozenset(
    {"format_version", "table", "type", "profiled_at", "catalog_only", "external", "row_count"}
    | {"row_count_method", "null_patterns", "physical_layout", "merging", "grain", "dependencies"}
    | {"depends_on", "unmeasured", "disabled"}
)
# The keys of .dbprint.yaml that may quote a cell.
_QUOTES_CELLS = re.compile(r"accepted_values|range\.|percentiles\.|filter|\bsql\b")


def guard_config_line(finding: Finding) -> Finding:
    """The finding without its source line, if that is at or under such a key."""
    may_quote = _QUOTES_CELLS.search(f"{finding.subject} {finding.source}")
    return finding._replace(source=None) if may_quote else finding


def guard_nothing(keys: KeyPath) -> bool:
    return False


def guard_manifest(keys: KeyPath) -> bool:
    """A read's filter is SQL, and may compare a protected column with a literal."""
    return "filter" in keys


def guard_changes(keys: KeyPath) -> bool:
    """An event may come from a table that is gone, so none is known to be harmless."""
    return keys[:1] == ("changes",) and keys[2:3] not in [("kind",), ("stat",)]


def guard_columns(statistics: Any) -> Guard:
    """Guards a table's statistics.yaml, and the annotations that are keyed like it."""

    def covers(keys: KeyPath) -> bool:
        if not keys or keys[0] in _FREE_OF_CELLS:
            return False
        columns = statistics.get("columns") if isinstance(statistics, dict) else None
        if not isinstance(columns, dict):
            return True
        if keys[0] == "columns" and len(keys) > 1 and keys[1] in columns:
            # A populated window is dated by the cells of the timeline's column.
            is_dated = keys[2:3] == ("populated",)
            return _is_protected(columns[keys[1]]) or (is_dated and covers(("timeline",)))
        timeline = statistics.get("timeline")
        if keys[0] == "timeline" and isinstance(timeline, dict):
            anchor = timeline.get("column")
            if isinstance(anchor, str) and anchor in columns:
                return _is_protected(columns[anchor])
        return any(map(_is_protected, columns.values()))

    return covers


def _is_protected(block: Any) -> bool:
    """A protected part protects its whole column, since the paths of parts can spell cells."""
    if not isinstance(block, dict) or "redacted" in block or "sensitivity" in block:
        return True
    inferred, parts = block.get("inferred", {}), block.get("parts", {})
    if not isinstance(inferred, dict) or not isinstance(parts, dict):
        return True
    return "sensitivity" in inferred or any(map(_is_protected, parts.values()))


def holds_one_key(line: str, column: int) -> bool:
    """Whether a line has nothing but the key at this column, unlike flow style or a comment."""
    is_first = not line[: column - 1].strip(" -")
    return is_first and line.count(": ") <= 1 and not any(mark in line for mark in "{}#")

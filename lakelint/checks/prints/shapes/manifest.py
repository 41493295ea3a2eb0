"""The shape of manifest.yaml."""

import re
from typing import Any

from lakelint.checks.prints.shapes.common import (
    COUNT,
    FLAG,
    INSTANT,
    NAME,
    OBJECT_TYPE,
    POSITIVE,
    SELECTORS,
    is_count,
    is_number,
    one_of,
)
from lakelint.checks.prints.shapes.forms import (
    ANYTHING,
    Absent,
    Conditional,
    ListOf,
    MapOf,
    Record,
    Scalar,
    Shape,
    switch,
)

MANIFEST_ANNOTATIONS = "manifest.annotations.yaml"
ARTIFACT_FILES = {
    "ddl": "ddl.sql",
    "statistics": "statistics.yaml",
    "relationships": "relationships.yaml",
    "description": "description.md",
    "statistics_annotations": "statistics.annotations.yaml",
    "relationships_annotations": "relationships.annotations.yaml",
}

is_segment = re.compile(r"[a-z0-9_][a-z0-9_-]*").fullmatch


def leaves_print(path: str) -> bool:
    is_absolute = path.startswith(("/", "\\")) or (path[1:2] == ":" and path[0].isalpha())
    return is_absolute or ".." in path.replace("\\", "/").split("/")


def is_inner_path(value: Any) -> bool:
    return type(value) is str and all(map(is_segment, value.split("/")))


def _is_path(value: Any) -> bool:
    # A path that leaves the print has a code of its own.
    return is_inner_path(value) or (type(value) is str and leaves_print(value))


_MODE: dict[str, Shape] = {"mode": one_of("full", "sample", "filter", "catalog")}
_FRACTION = Scalar("a number above 0, at most 1", lambda value: is_number(value) and 0 < value <= 1)
_SAMPLE = _MODE | {"materialize": FLAG}
_BY_FRACTION = Record(_SAMPLE | {"fraction": _FRACTION}, {"max_rows": Absent("beside fraction")})
_BY_ROWS = Record(_SAMPLE | {"max_rows": POSITIVE})
_READ = switch(
    "mode",
    {
        "sample": Conditional(
            lambda read: _BY_ROWS if "max_rows" in read and "fraction" not in read else _BY_FRACTION
        ),
        "filter": Record(_MODE | {"filter": NAME}),
    },
    Record(_MODE),
)
_PERCENT = Scalar("a whole number from 1 to 99", lambda value: is_count(value) and 0 < value < 100)


def _feature(**parameters: Shape) -> Shape:
    enabled = Record({"enabled": FLAG, **parameters})
    return switch("enabled", {True: enabled}, Record({"enabled": FLAG}, parameters))


_PROFILE_BLOCKS = {
    "statistics": Record(
        {"enumeration_threshold": COUNT, "top_n_values": POSITIVE, "percentiles": ListOf(_PERCENT)}
    ),
    "looks_like": _feature(sample_size=COUNT),
    "null_patterns": _feature(top_n=POSITIVE),
    "parts": _feature(max=COUNT, max_depth=COUNT),
    "timeline": _feature(),
    "sketches": _feature(columns=one_of("required", "all")),
    "relationships": Record({"infer": FLAG}),
}
_READS = {"tables": _READ, "views": _READ}

TABLE_ENTRY = Record(
    {
        "type": OBJECT_TYPE,
        "path": Scalar("folders of lower-case letters, digits, _ and -, joined by /", _is_path),
        "artifacts": Record(
            {"ddl": one_of("ddl.sql")},
            {kind: one_of(name) for kind, name in ARTIFACT_FILES.items()},
        ),
        "columns": COUNT,
        "profiled_at": INSTANT,
    },
    {
        "row_count": COUNT,
        "max_age_days": COUNT,
        "max_rows_scanned": POSITIVE,
        "profile": Record({}, {"read": Record({}, _READS), **_PROFILE_BLOCKS}),
    },
)

# Each entry is fitted with its table, so that checking one table does not pay for the others.
MANIFEST_FILE = Record(
    {
        "generated_at": INSTANT,
        "connection": NAME,
        "adapter": NAME,
        "dbprint_version": NAME,
        "profile": Record({"read": Record(_READS), **_PROFILE_BLOCKS}),
        "selectors": SELECTORS,
        "redaction_rules_configured": COUNT,
        "default_collation": NAME,
        "tables": MapOf(ANYTHING),
    },
    {
        "failed_tables": ListOf(NAME, non_empty=True, unique=True),
        "manifest_annotations": one_of(MANIFEST_ANNOTATIONS),
    },
)

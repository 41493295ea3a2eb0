"""The shape of statistics.yaml. What a `stats.*` code judges is left to it."""

from typing import Any

from lakelint.checks.prints.shapes import codes
from lakelint.checks.prints.shapes.common import (
    AMOUNT,
    CELL,
    COUNT,
    FLAG,
    GRAIN,
    INSTANT,
    MERGING,
    METHOD,
    NAME,
    NUMBER,
    OBJECT_TYPE,
    PHYSICAL_LAYOUT,
    SHARE,
    SOURCE,
    TRUE,
    is_count,
    is_number,
    one_of,
)
from lakelint.checks.prints.shapes.forms import (
    ANYTHING,
    TEXT,
    Absent,
    Conditional,
    ListOf,
    MapOf,
    Record,
    Scalar,
    Shape,
    Vocabulary,
    switch,
)

MASK = "[redacted]"
MEASUREMENTS = (
    "looks_like",
    "null_patterns",
    "parts",
    "relationships.infer",
    "sketches",
    "timeline",
)


def is_digest(value: Any) -> bool:
    return type(value) is str and len(value) == 16 and not value.strip("0123456789abcdef")


def _is_percentile(key: Any) -> bool:
    return type(key) is str and len(key) == 3 and key[0] == "p" and not key[1:].strip("0123456789")


def _bounded(bound: Shape, span: Shape) -> dict[str, Shape]:
    key = Scalar("p and two digits", _is_percentile, codes.PERCENTILE_KEY)
    return {
        "range": Record({"min": bound, "max": bound}, {"span_days": span}),
        "percentiles": MapOf(bound, key, non_empty=True),
    }


def _tally(key: str, shape: Shape) -> Shape:
    return ListOf(Record({key: shape, "count": COUNT}))


_CLASSIFICATIONS = Vocabulary(
    "boolean json composite spatial vector foreign_key_candidate categorical temporal numeric "
    "binary text unsupported",
    codes.UNKNOWN_CLASSIFICATION,
)
PATTERNS = (
    "uuid email url urn content_type ip mac_address country_code currency_code postal_code isbn "
    "ean imei card_number iban bic phone timezone json hex jwt vin base64 latlon iso8601_duration "
    "iso8601_date iso8601_datetime numeric_string semver path filename prose png jpeg gif pdf "
    "gzip zip"
)
_PATTERN = Vocabulary(PATTERNS, codes.UNKNOWN_PATTERN)
SENSITIVITIES = (
    "personal_name postal_address geolocation date_of_birth national_id financial_account "
    "credential health demographic employment contact online_identifier"
)
_SENSITIVITY = Vocabulary(SENSITIVITIES, codes.UNKNOWN_SENSITIVITY)
_INFERRED = {
    "looks_like": _PATTERN,
    "sampled": COUNT,
    "matched": COUNT,
    "looks_like_candidate": _PATTERN,
    "looks_like_candidate_share": SHARE,
    "candidate_key": TRUE,
    "candidate_key_exception": one_of("measured_duplicates", "estimated"),
    "sensitivity": _SENSITIVITY,
    "epoch_unit": Vocabulary("seconds milliseconds", codes.UNKNOWN_EPOCH_UNIT),
}
_COVERAGE_METHOD = one_of("measured", "bounded")
_LENGTH = Record({"min": COUNT, "max": COUNT, "avg": AMOUNT, "p95": AMOUNT})
_BOUND = Scalar("text or a number", lambda value: type(value) is str or is_number(value))
_NUMERIC_BOUND = Scalar(
    "a number", lambda value: is_number(value) or value == MASK or is_digest(value)
)
_SRID = Scalar("a whole number or text", lambda value: type(value) is str or is_count(value))
_COUNTS = (
    "null_count cardinality rows_scanned zero_count negative_count non_finite_count empty_count "
    "quantized_count normalized_cardinality parts_found occurrences"
)

_FIELDS: dict[str, Shape] = {
    **dict.fromkeys(_COUNTS.split(), COUNT),
    **dict.fromkeys(("null_rate", "cardinality_ratio", "values_coverage"), SHARE),
    **_bounded(_BOUND, COUNT),
    "nullable": FLAG,
    "cardinality_method": METHOD,
    "physical_name": NAME,
    "collation": NAME,
    "physical_layout_key": TRUE,
    "derived_from": ListOf(Record(SOURCE), non_empty=True, unique=True),
    "populated": Record({"from": NAME, "to": NAME}),
    "inferred": Record({}, _INFERRED, non_empty=True),
    "redacted": one_of("mask", "drop", "hash"),
    "values": ListOf(Record({"count": COUNT}, {"value": CELL, "spelling_of": CELL})),
    "values_coverage_method": _COVERAGE_METHOD,
    "distribution": one_of("uniform", "imbalanced", "dominant_value", "long_tail"),
    "frequencies": Record(dict.fromkeys(("top", "bottom", "listed", "total"), COUNT)),
    "mean": NUMBER,
    "sum": NUMBER,
    "length": _LENGTH,
    "size": _LENGTH,
    "freshness": Record(
        {"max_age_days": COUNT, "classification": one_of("live", "stale", "dormant")}
    ),
    "unrepresentable": ListOf(TEXT, unique=True),
    "unmeasured": ListOf(NAME, non_empty=True, unique=True),
    "sketch": Record({"method": TEXT, "values": TEXT}),
    "geometry": Record(
        {
            "kinds": _tally("kind", NAME),
            "dimensions": _tally("dimensions", one_of("xy", "xyz", "xym", "xyzm")),
            "empty_count": COUNT,
        },
        {"srids": _tally("srid", _SRID), "invalid_count": COUNT},
    ),
    "extent": Record(dict.fromkeys(("min_x", "min_y", "max_x", "max_y"), NUMBER)),
    "dimension": Record({"min": COUNT, "max": COUNT}),
    "norm": Record({"min": AMOUNT, "max": AMOUNT}),
    "types": MapOf(COUNT, ANYTHING),
}
_TYPED: dict[str, Shape] = {
    "sql_type": NAME,
    "classification": Conditional(lambda value: _CLASSIFICATIONS if type(value) is str else TEXT),
}


def _profile(required: dict[str, Shape], optional: dict[str, Shape]) -> Shape:
    """The block of a column or part."""
    no_span = Absent("on a numeric column")
    plain = Record(required, optional | _bounded(_NUMERIC_BOUND, no_span))
    redacted = Record(required, optional | _bounded(_BOUND, no_span))
    numeric = Conditional(lambda block: redacted if "redacted" in block else plain)
    return switch("classification", {"numeric": numeric}, Record(required, optional))


_PART = _profile(_TYPED | {"occurrences": COUNT}, _FIELDS)
_COLUMN = _profile(_TYPED | {"nullable": FLAG}, _FIELDS | {"parts": MapOf(_PART)})

_SCOPE = Record(
    {},
    {
        "rows_scanned": Conditional(lambda value: COUNT if isinstance(value, int) else ANYTHING),
        "sample": Conditional(lambda value: NUMBER if value is None else ANYTHING),
        "filter": NAME,
    },
)
_REQUIRED: dict[str, Shape] = {
    "table": NAME,
    "type": OBJECT_TYPE,
    "profiled_at": INSTANT,
    "grain": GRAIN,
    "columns": MapOf(_COLUMN),
}
_OPTIONAL: dict[str, Shape] = {
    "catalog_only": TRUE,
    "external": TRUE,
    "scope": Conditional(lambda value: _SCOPE if type(value) is dict else ANYTHING),
    "null_patterns": Record(
        {"coverage": SHARE, "patterns": _tally("columns", ListOf(NAME, unique=True))},
        {"coverage_method": _COVERAGE_METHOD},
    ),
    "physical_layout": PHYSICAL_LAYOUT,
    "merging": MERGING,
    "dependencies": ListOf(Record({"determinant": NAME, "dependent": NAME}, {"strength": NUMBER})),
    "timeline": Record(
        {
            "unit": one_of("day", "week", "month"),
            "buckets": _tally("start", NAME),
            "coverage": SHARE,
        },
        {"column": NAME},
    ),
    "depends_on": ListOf(NAME),
    "unmeasured": ListOf(
        one_of("physical_layout", "merging", "null_patterns", "dependencies"),
        non_empty=True,
        unique=True,
    ),
    "disabled": ListOf(one_of(*MEASUREMENTS), non_empty=True, unique=True),
}
_ROWS: dict[str, Shape] = {"row_count": COUNT, "row_count_method": METHOD}
_QUERIED = Record(_REQUIRED | _ROWS, _OPTIONAL)
_UNDECIDED = Record(_REQUIRED, _OPTIONAL | _ROWS)
_UNQUERIED = Record(_REQUIRED, _OPTIONAL | dict.fromkeys(_ROWS, Absent("beside catalog_only")))

STATISTICS_FILE = switch(
    "catalog_only",
    {True: _UNQUERIED},
    Conditional(lambda file: _UNDECIDED if "catalog_only" in file else _QUERIED),
)

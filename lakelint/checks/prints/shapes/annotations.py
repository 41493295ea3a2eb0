"""The shapes of the files that people write. A key that nothing would read is an error."""

from lakelint.checks.prints.shapes.common import CELL, NAMES, SOURCE, one_of
from lakelint.checks.prints.shapes.forms import ANYTHING, TEXT, ListOf, MapOf, Record, Shape
from lakelint.checks.prints.shapes.relationships import DETAILS, OUTGOING, PATHS

_VERSION: dict[str, Shape] = {"format_version": ANYTHING}
_NOTE: dict[str, Shape] = {"note": TEXT}
_CLAIMS: dict[str, Shape] = {"claims": MapOf(ANYTHING)}

_COLUMN = Record(
    {},
    {
        **_NOTE,
        **_CLAIMS,
        "values": ListOf(Record({"value": CELL} | _NOTE, closed=True)),
        "derived_from": ListOf(Record(SOURCE, closed=True)),
    },
    closed=True,
)
_GRAIN = Record({"keys": ListOf(Record({"columns": NAMES}, _NOTE, closed=True))}, closed=True)
_EDGE = Record(
    OUTGOING, {**PATHS, **DETAILS, "verdict": one_of("rejected"), **_NOTE, **_CLAIMS}, closed=True
)

STATISTICS_NOTES = Record({"columns": MapOf(_COLUMN)}, _VERSION | {"grain": _GRAIN}, closed=True)
RELATIONSHIPS_NOTES = Record({"refers_to": ListOf(_EDGE)}, _VERSION, closed=True)
MANIFEST_NOTES = Record({}, _VERSION | {"notes": TEXT}, closed=True)

"""The shape of relationships.yaml."""

from lakelint.checks.prints.shapes.common import (
    ACTION,
    AMOUNT,
    COUNT,
    FLAG,
    INSTANT,
    NAME,
    NAMES,
    SHARE,
    one_of,
)
from lakelint.checks.prints.shapes.forms import Absent, ListOf, Record, Shape, switch

_COMPATIBLE: dict[str, Shape] = {"scope_compatible": FLAG}
_RATIOS: dict[str, Shape] = {"fanout_avg": AMOUNT, "target_coverage": AMOUNT}
_EXTRAS: dict[str, Shape] = {
    "fanout_max": COUNT,
    "containment": SHARE,
    "answerable_count": COUNT,
    "coherent": FLAG,
}
_OBSERVED = switch(
    "scope_compatible",
    {
        True: Record(_COMPATIBLE | _RATIOS, _EXTRAS),
        False: Record(
            _COMPATIBLE, dict.fromkeys(_RATIOS | _EXTRAS, Absent("where scope_compatible is false"))
        ),
    },
    Record(_COMPATIBLE, _RATIOS | _EXTRAS),
)
_ACTIONS = {"on_delete": ACTION, "on_update": ACTION}

OUTGOING: dict[str, Shape] = {"column": NAMES, "target_table": NAME, "target_column": NAMES}
PATHS: dict[str, Shape] = {"path": NAMES, "target_path": NAMES}
DETAILS: dict[str, Shape] = {
    "detection": one_of("declared", "inferred", "measured"),
    **_ACTIONS,
    "constraint_name": NAME,
    "observed": _OBSERVED,
}


def _edges(address: dict[str, Shape], optional: dict[str, Shape]) -> Shape:
    required = address | {"detection": DETAILS["detection"]}
    declared = Record(required | _ACTIONS, optional)
    return ListOf(switch("detection", {"declared": declared}, Record(required, optional)))


RELATIONSHIPS_FILE = Record(
    {
        "table": NAME,
        "profiled_at": INSTANT,
        "refers_to": _edges(OUTGOING, DETAILS | PATHS),
        "referenced_by": _edges(
            {"column": NAMES, "referencer_table": NAME, "referencer_column": NAMES}, DETAILS
        ),
    },
    {"eligible_target": FLAG},
)

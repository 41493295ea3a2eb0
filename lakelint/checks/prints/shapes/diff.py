"""The shape of diff.yaml."""

from typing import Any

from lakelint.checks.prints.shapes.codes import MISTYPED, UNKNOWN_KIND
from lakelint.checks.prints.shapes.common import (
    ACTION,
    CELL,
    COUNT,
    FLAG,
    GRAIN,
    INSTANT,
    INTEGER,
    MERGING,
    METHOD,
    NAME,
    NAMES,
    NUMBER,
    OBJECT_TYPE,
    PHYSICAL_LAYOUT,
    SELECTORS,
    one_of,
    or_null,
)
from lakelint.checks.prints.shapes.forms import (
    ANYTHING,
    TEXT,
    Conditional,
    ListOf,
    Record,
    Shape,
    ShapeError,
    Vocabulary,
    switch,
)
from lakelint.documents import KeyPath

# The counters of events, each with the kinds that it counts.
EVENT_COUNTERS = {
    "tables_added": ("table_added",),
    "tables_removed": ("table_removed",),
    "columns_added": ("column_added",),
    "columns_removed": ("column_removed",),
    "columns_type_changed": ("column_type_changed",),
    "columns_nullable_changed": ("column_nullable_changed",),
    "columns_default_changed": ("column_default_changed",),
    "statistics_drifted": ("statistic_changed",),
    "relationships_changed": (
        "relationship_added",
        "relationship_removed",
        "relationship_modified",
    ),
    "indexes_changed": ("index_added", "index_removed", "index_modified"),
    "comments_changed": ("comment_changed",),
}
TABLE_COUNTERS = ("tables_modified", "unchanged_tables", "unevaluated_tables", "tables_added")


class _Event(Record):
    """A malformed event is a type mismatch, even where a key is missing."""

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        found: list[ShapeError] = []
        usable = super().valid_part(value, keys, found)
        errors += [m if m.code is UNKNOWN_KIND else m._replace(code=MISTYPED) for m in found]
        return usable


def _sides(shape: Shape) -> dict[str, Shape]:
    return {"before": shape, "after": shape}


_TABLE: dict[str, Shape] = {"kind": TEXT, "table": NAME}
_COLUMN = _TABLE | {"column": NAME}
_INDEX = _TABLE | {"index_name": NAME}
_INDEX_FACTS: dict[str, Shape] = {"columns": NAMES, "unique": FLAG, "type": NAME}
_EDGE: dict[str, Shape] = {
    "kind": TEXT,
    "source_table": NAME,
    "source_column": NAMES,
    "target_table": NAME,
    "target_column": NAMES,
}
_ADDED_EDGE = _EDGE | {"detection": one_of("declared", "inferred")}
_ACTIONS: dict[str, Shape] = {"on_delete": ACTION, "on_update": ACTION}

_EVENTS = {
    "table_added": _Event(_TABLE | {"type": OBJECT_TYPE}),
    "table_removed": _Event(_TABLE),
    "table_type_changed": _Event(_TABLE | _sides(OBJECT_TYPE)),
    "external_changed": _Event(_TABLE | _sides(FLAG)),
    "column_physical_name_changed": _Event(_COLUMN | _sides(NAME)),
    "column_collation_changed": _Event(_COLUMN | _sides(NAME)),
    "column_added": _Event(_COLUMN | {"sql_type": NAME, "nullable": FLAG}),
    "column_removed": _Event(_COLUMN),
    "column_type_changed": _Event(_COLUMN | _sides(NAME)),
    "column_nullable_changed": _Event(_COLUMN | _sides(FLAG)),
    "column_default_changed": _Event(_COLUMN | _sides(or_null(CELL))),
    "statistic_changed": _Event(
        _COLUMN | {"stat": NAME} | _sides(ANYTHING),
        {"part": NAME, "delta": NUMBER, "delta_pct": NUMBER},
    ),
    "table_row_count_changed": _Event(
        _TABLE | _sides(COUNT) | {"delta": INTEGER, "before_method": METHOD, "after_method": METHOD}
    ),
    "grain_changed": _Event(_TABLE | _sides(GRAIN)),
    "physical_layout_changed": _Event(_TABLE | _sides(or_null(PHYSICAL_LAYOUT))),
    "merging_changed": _Event(_TABLE | _sides(or_null(MERGING))),
    "depends_on_changed": _Event(_TABLE | _sides(ListOf(NAME))),
    "relationship_added": switch(
        "detection", {"declared": _Event(_ADDED_EDGE | _ACTIONS)}, _Event(_ADDED_EDGE, _ACTIONS)
    ),
    "relationship_removed": _Event(_EDGE),
    "relationship_modified": _Event(
        _EDGE, dict.fromkeys(_ACTIONS, Record(_sides(or_null(ACTION))))
    ),
    "index_added": _Event(_INDEX | _INDEX_FACTS),
    "index_removed": _Event(_INDEX),
    "index_modified": _Event(_INDEX | _sides(Record(_INDEX_FACTS))),
    "comment_changed": _Event(
        _TABLE | {"target": one_of("table", "column")} | _sides(or_null(TEXT)), {"column": NAME}
    ),
}
_NEW_KIND = Vocabulary("", UNKNOWN_KIND)
_OTHER_EVENT = _Event({"kind": Conditional(lambda kind: _NEW_KIND if type(kind) is str else TEXT)})

DIFF_FILE = Record(
    {
        "generated_at": INSTANT,
        "connection": NAME,
        "adapter": NAME,
        "baseline": Record(
            {
                "source": one_of("committed_prints"),
                "path": NAME,
                "generated_at": or_null(INSTANT),
                "dbprint_version": or_null(NAME),
            }
        ),
        "target": Record(
            {
                "source": one_of("live_database"),
                "scanned_at": INSTANT,
                "selectors": SELECTORS,
                "tables_scanned": COUNT,
            }
        ),
        "summary": Record(dict.fromkeys((*EVENT_COUNTERS, *TABLE_COUNTERS), COUNT)),
        "changes": ListOf(switch("kind", _EVENTS, _OTHER_EVENT)),
    }
)

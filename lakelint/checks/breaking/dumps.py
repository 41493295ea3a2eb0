"""What a committed dump shows to have changed, though no migration that was read explains it."""

from collections.abc import Iterator

from lakelint.checks.breaking.columns import Columns, Listed
from lakelint.checks.breaking.differences import Difference, compare
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.tables import Column, Dumped, MigratedTable
from lakelint.sql.schemas import value_type


def only_in_dump(old: MigratedTable, new: MigratedTable) -> Iterator[Difference]:
    """A dump that only catches up with the migrations has changed nothing."""
    if not (old.dumped and new.dumped):
        return
    before, after = ({c.name.lower(): c for c in each.columns or ()} for each in (old, new))
    dumped = {column.name.lower(): column for column in new.dumped.columns}
    dropped = dict(new.dropped)
    for found in compare(old, new, _columns(old.dumped), _columns(new.dumped)):
        if found.kind is ChangeKind.COLUMN_ADDED or not found.path:
            continue
        key = found.path[0]
        was, now, shown = (_facts(side.get(key)) for side in (before, after, dumped))
        is_explained = was != now or key in dropped or (now is not None and now == shown)
        if not is_explained:
            yield found if key in dumped else found._replace(at=new.dumped.at)


def _facts(column: Column | None) -> tuple[object, ...] | None:
    return (column.name, column.type, column.required) if column else None


def _columns(dumped: Dumped) -> Columns:
    listed = (Listed(c.name, c.at, value_type(c.type), "declared", c) for c in dumped.columns)
    return Columns({each.name.lower(): each for each in listed}, True, "")

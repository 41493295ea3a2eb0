"""Notes the statements that PostgreSQL refuses because something depends on what they change."""

from lakelint.documents import Place
from lakelint.formats.migrations.database import Database, RefusedStatement, ReplayedTable
from lakelint.formats.migrations.tokens import POSTGRES
from lakelint.formats.migrations.views import bound, proven_readers, view_columns


def generated_from(table: ReplayedTable, key: str) -> list[str]:
    """The keys of the generated columns that are made from a column."""
    return [each for each, column in table.columns.items() if key in column.generated_from]


def refuse_if_used(
    database: Database, at: Place, verb: str, table: ReplayedTable, column: str = ""
) -> None:
    """Refuses to drop or retype what a view or a generated column is made from."""
    if database.dialect != POSTGRES or database.is_guarded:
        return
    cannot = f"PostgreSQL cannot {verb} {'.'.join(filter(None, (table.key[1], column)))} while"
    for name in generated_from(table, column):
        reason = f"{cannot} the generated column `{name}` uses it"
        database.refuse(RefusedStatement(at, reason, is_proven=not database.doubts))
    for name, view in proven_readers(database, table, column):
        reason = f"{cannot} the view {name} uses it"
        database.refuse(
            RefusedStatement(at, reason, view.is_certain, view if verb == "drop" else None)
        )


def refuse_replacement(database: Database, old: ReplayedTable, new: ReplayedTable) -> None:
    """CREATE OR REPLACE VIEW may only add columns at the end."""
    assert old.view and new.view
    if database.dialect != POSTGRES or old.view.doubt:
        return
    before = view_columns(old, bound(old.view, database))
    after = view_columns(new, bound(new.view, database))
    if before is None or after is None:
        return
    names = [column.name.lower() for column in after]
    for index, column in enumerate(before):
        if names[index : index + 1] != [column.name.lower()]:
            verb = "moves" if column.name.lower() in names else "lacks"
            reason = (
                f"PostgreSQL cannot replace the view {old.key[1]} "
                f"by one that {verb} its column `{column.name}`"
            )
            database.refuse(RefusedStatement(new.at, reason, old.view.is_certain))
            return

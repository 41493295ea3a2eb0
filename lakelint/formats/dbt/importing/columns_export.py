"""Finds a project's sources in an export of `information_schema.columns`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lakelint.errors import CannotRun
from lakelint.formats.dbt.importing.csv_rows import ColumnRow, column_rows
from lakelint.formats.dbt.importing.declared import DeclaredSource, Imported, imported
from lakelint.formats.dbt.sources_file import ColumnTypes
from lakelint.model.names import ANY

_ADVICE = "export only its own table, or give the source a `database`"


class _Exported(NamedTuple):
    """A table's place, as the export spells it."""

    database: str
    schema: str
    table: str

    def __str__(self) -> str:
        return ".".join(filter(None, self))


class ColumnsExport:
    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._rows: dict[_Exported, list[ColumnRow]] = defaultdict(list)
        for row in column_rows(path, text):
            self._rows[_Exported(row.database, row.schema, row.table)].append(row)
        self._by_name: dict[str, list[_Exported]] = defaultdict(list)
        for place in self._rows:
            self._by_name[place.table.lower()].append(place)

    def columns_for(self, sources: Sequence[DeclaredSource], target_database: str) -> Imported:
        """`target_database` is where dbt looks for a source that names none, if that is known."""
        namesakes = defaultdict(list)
        for source in sources:
            namesakes[source.identifier].append(source)
        candidates: dict[str, dict[str, ColumnTypes]] = defaultdict(dict)
        unclear = {}
        for source in sources:
            others = namesakes[source.identifier]
            places = self._places(source, others, target_database.lower())
            if lacking := _lacking_qualifier(source, others, places, target_database.lower()):
                unclear[source.key] = f"another source has its table's name; export {lacking} too"
                continue
            # The shards behind a wildcard are one table, with the columns of all, newest first.
            for place in sorted(places, reverse=True):
                label = str(place._replace(table=source.identifier) if _is_wild(source) else place)
                columns = candidates[source.key].setdefault(label, {})
                columns |= {n: t for n, t in self._columns(place).items() if n not in columns}
        found = imported(candidates, _ADVICE)
        return found._replace(unclear=found.unclear | unclear)

    def _places(
        self, source: DeclaredSource, namesakes: list[DeclaredSource], target_database: str
    ) -> list[_Exported]:
        """The exported tables that a source may be."""
        names = [source.identifier]
        if _is_wild(source):
            names = [name for name in self._by_name if name.startswith(source.identifier[:-1])]
        named = (place for name in names for place in self._by_name.get(name, ()))
        places = [place for place in named if place.schema.lower() in ("", source.schema)]
        if source.database == ANY:
            return places
        database = source.database or target_database
        exact = [place for place in places if place.database.lower() in ("", database)]
        if exact or source.database:
            return exact
        # The committed profile may be for another environment than the export.
        taken = {other.database for other in namesakes if other.schema == source.schema}
        return [place for place in places if place.database.lower() not in taken]

    def _columns(self, place: _Exported) -> ColumnTypes:
        first: dict[str, ColumnRow] = {}
        by_position: dict[int, ColumnRow] = {}
        for row in sorted(self._rows[place], key=lambda row: row.position):
            same = by_position.setdefault(row.position, row) if row.position else row
            for other in (first.setdefault(row.name, row), same):
                if other._replace(line=row.line) != row:
                    raise CannotRun(
                        f"{self._path}:{row.line}: this column of {place} contradicts line "
                        f"{other.line}; if they are of two tables, export table_catalog and "
                        "table_schema too"
                    )
        return {name: row.type for name, row in first.items()}


def _is_wild(source: DeclaredSource) -> bool:
    return source.identifier.endswith("*")


def _lacking_qualifier(
    source: DeclaredSource, namesakes: list[DeclaredSource], places: list[_Exported], default: str
) -> str:
    """What the export would have to say to tell a source's table from another source's."""
    for place in places:
        for other in namesakes:
            if other.schema != source.schema:
                if not place.schema:
                    return "table_schema"
            elif not place.database and (other.database or default) != (source.database or default):
                return "table_catalog"
    return ""

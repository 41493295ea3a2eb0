"""The sources that a dbt project declares, and what an import finds for each."""

from typing import NamedTuple

from lakelint.cache.revision import Revision
from lakelint.formats.dbt.naming import stored_source
from lakelint.formats.dbt.properties import entries_in, properties_files
from lakelint.formats.dbt.roots import root_in
from lakelint.formats.dbt.sources_file import ColumnTypes
from lakelint.model.names import ANY


class DeclaredSource(NamedTuple):
    package: str
    key: str  # `source.table`, as in the sources file.
    # Its place in the warehouse, lower-cased. The database is empty if the source names none,
    # and ANY if a template works it out.
    database: str
    schema: str
    identifier: str


class Imported(NamedTuple):
    """What an input says of one project's sources, by their keys."""

    tables: dict[str, ColumnTypes]
    unclear: dict[str, str]  # Why the input does not settle which columns a source has.


def declared_sources(revision: Revision, folder: str) -> list[DeclaredSource]:
    """The source tables of a project, and of its packages as far as they can be read."""
    root = root_in(revision, folder)
    found = []
    for package in (*root.members, *root.installed.values()):
        paths = properties_files(revision, package.folder)
        for entry in (entry for path in paths for entry in entries_in(revision, path)):
            if entry.section != "sources":
                continue
            names = [root.rendered(n, package) for n in (entry.part_of["name"].text, entry.name)]
            if all(names) and (place := stored_source(revision, folder, *names)):
                database, schema, identifier = ("", "", *place.parts)[-3:]
                if not database and entry.part_of.first("database", "project"):
                    database = ANY
                key = ".".join(names)
                owner = entry.part_of["overrides"].text or package.name
                found.append(DeclaredSource(owner, key, database, schema, identifier))
    return found


def imported(candidates: dict[str, dict[str, ColumnTypes]], advice: str) -> Imported:
    """Takes each source's columns from the tables that fit it, by label, unless those differ."""
    found = Imported({}, {})
    for key, tables in candidates.items():
        if len({tuple(columns.items()) for columns in tables.values()}) > 1:
            found.unclear[key] = f"it may be {' or '.join(sorted(tables))}; {advice}"
        elif tables:
            found.tables[key] = next(iter(tables.values()))
    return found

"""Works out a project's new sources file. Nothing here writes it."""

from typing import NamedTuple

import yaml

from lakelint.cache.revision import Revision
from lakelint.documents import Fault
from lakelint.errors import CannotRun
from lakelint.formats.dbt.importing.catalog_json import DbtCatalog
from lakelint.formats.dbt.importing.columns_export import ColumnsExport
from lakelint.formats.dbt.importing.declared import declared_sources
from lakelint.formats.dbt.properties import properties_files
from lakelint.formats.dbt.roots import root_in
from lakelint.formats.dbt.source_columns import without_members
from lakelint.formats.dbt.sources_file import VERSION, ColumnTypes, sources_file, sources_path

_NO_WRAPPING = 2**30


class Update(NamedTuple):
    path: str
    before: dict[str, ColumnTypes]
    imported: dict[str, ColumnTypes]
    lacking: list[str]  # The project's sources that the input does not have.
    unclear: dict[str, str]  # Why a source that the input may have was left as it is.

    @property
    def added(self) -> list[str]:
        return [key for key in self.imported if key not in self.before]

    @property
    def changed(self) -> list[str]:
        """The tables whose columns now differ, if only in their order."""
        known = (key for key in self.imported if key in self.before)
        return [k for k in known if [*self.before[k].items()] != [*self.imported[k].items()]]

    @property
    def content(self) -> bytes:
        # A copy of each table keeps the writer from making aliases of those that are the same.
        tables = {k: dict(columns) for k, columns in sorted((self.before | self.imported).items())}
        data = {"version": VERSION, "sources": tables}
        return yaml.safe_dump(
            data, encoding="utf-8", allow_unicode=True, sort_keys=False, width=_NO_WRAPPING
        )


def update_for(revision: Revision, folder: str, given: DbtCatalog | ColumnsExport) -> Update:
    root, existing = root_in(revision, folder), sources_file(revision, folder)
    _refuse(revision, existing.fault, "mend the file or delete it, and import again")
    for package in root.members:
        files = map(revision.document, properties_files(revision, package.folder))
        for fault in (package.fault, *(each.fault for each in files if "sources" in each.text)):
            _refuse(revision, fault, "the project's sources are not known until this is mended")
    sources = declared_sources(revision, folder)
    if isinstance(given, DbtCatalog):
        tables, unclear = given.columns_for(sources)
    else:
        tables, unclear = given.columns_for(sources, root.of_target("database"))
    imported = {key: without_members(tables[key]) for key in sorted(tables)}
    lacking = sorted({source.key for source in sources} - tables.keys() - unclear.keys())
    return Update(sources_path(folder), existing.tables, imported, lacking, unclear)


def _refuse(revision: Revision, fault: Fault | None, advice: str) -> None:
    if fault:
        at = revision.documents.locate(fault.place)
        raise CannotRun(f"{at.path}:{at.line}:{at.column}: {fault.message}\n{advice}")

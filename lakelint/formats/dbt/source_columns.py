"""Gives a source's table all of its columns, where the sources file or its own entry lists them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from lakelint.documents import Place
from lakelint.formats.dbt.config import Config
from lakelint.formats.dbt.contracts import contract_columns, typed_column
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.sources_file import ColumnTypes, listed_columns, sources_path
from lakelint.model.jobs import Dialect
from lakelint.model.tables import Column, ColumnPolicy, Listing, SourceTable
from lakelint.sql.schemas import NUMBER

_EXACT = ColumnPolicy(keeps_undeclared=False)
_IS_STRUCT = re.compile(r"(?i)\b(?:struct|record)\b").search
# A catalog that says only NUMBER or numeric has left out the precision and the scale.
_UNSIZED_NUMBERS = ("number", "numeric", "decimal")

# What an engine lets a query read from a table, though neither its catalog nor a star gives it.
# `sql.columns.BUILT_IN` has the names that are never reported, whatever the table.
_OF_SPARK = "_file _pos _spec_id _deleted _row_id _change_type _commit_version _commit_timestamp"
_PSEUDO_COLUMNS = {
    "bigquery": "_change_type _change_timestamp _change_sequence_number _change_is_for_update",
    "clickhouse": "_file _path _size _time _etag _headers _row_number _topic _key _offset "
    "_timestamp _timestamp_ms _raw_message _error _database _shard_num _sample_factor _disk_name "
    "_block_number _block_offset _row_exists",
    "databricks": _OF_SPARK,
    "duckdb": "filename file_row_number file_index snapshot_id",
    "postgres": "oid",
    "redshift": "oid insertxid deletexid",
    "snowflake": "value",  # The whole row of an external table.
    "spark": _OF_SPARK,
    "trino": "_row_id _key _message _timestamp _id",
}
_CASE_SENSITIVE = ("postgres",)
_FOLDS: dict[str, Callable[[str], str]] = {"postgres": str.lower, "snowflake": str.upper}


def with_columns(table: SourceTable, package: Package, entry: Entry, config: Config) -> SourceTable:
    """The table, closed by its list of columns. With no such list, it stays as it is."""
    dialect = package.dialect
    if config.text("schema_origin").lower() == "local" and entry.columns():
        columns = contract_columns(entry, (None, dialect.known_name or None))
        if any("{" in column.name for column in columns):
            return table
        advice = f"list the column in {table.at.path}, as the source has `schema_origin: local`"
        listing = Listing(advice, _pseudo_columns(dialect, columns))
        at = entry.node["columns"].at
        return replace(table, columns=columns, columns_at=at, policy=_EXACT, listing=listing)
    key = ".".join(table.names[0].parts[1:])
    for folder in dict.fromkeys((package.root.folder, package.project.folder)):
        if types := listed_columns(package.revision, folder, key):
            at = Place(sources_path(folder), ("sources", key))
            columns = _columns(without_members(types), at, dialect.known_name or None)
            listing = Listing(
                f"refresh {at.path} with `lakelint sources import`, or add the column to it",
                _pseudo_columns(dialect, columns),
                _quoted(dialect, columns),
                dialect.known_name in _CASE_SENSITIVE,
            )
            return replace(table, columns=columns, columns_at=at, policy=_EXACT, listing=listing)
    return table


def without_members(types: ColumnTypes) -> ColumnTypes:
    """Leaves out the members of structs, which BigQuery lists as columns such as `address.city`."""
    return {
        name: type
        for name, type in types.items()
        if not ("." in name and _IS_STRUCT(types.get(name.partition(".")[0], "")))
    }


def _columns(types: ColumnTypes, at: Place, dialect: str | None) -> list[Column]:
    # Names are matched without regard to case, so the type of "Id" beside "id" is not certain.
    namesakes = Counter(map(str.lower, types))
    columns = []
    for name, written in types.items():
        column = typed_column(name, at / name, written, (None, dialect))._replace(hashed_as=None)
        if namesakes[name.lower()] > 1:
            column = Column(name, column.at)
        elif written.lower() in _UNSIZED_NUMBERS:
            column = column._replace(stored_as=NUMBER)
        columns.append(column)
    return columns


def _pseudo_columns(dialect: Dialect, columns: list[Column]) -> frozenset[str]:
    name = dialect.known_name
    of_engine = _PSEUDO_COLUMNS.get(name, "") if name else " ".join(_PSEUDO_COLUMNS.values())
    # ClickHouse lists a nested column only by its members, such as `goals.id`.
    nested = (column.name.partition(".")[0].lower() for column in columns if "." in column.name)
    return frozenset([*of_engine.split(), *nested])


def _quoted(dialect: Dialect, columns: list[Column]) -> frozenset[str]:
    """The names that a query has to quote, since the engine would fold them to another case."""
    fold = _FOLDS.get(dialect.known_name, str)
    return frozenset(column.name for column in columns if fold(column.name) != column.name)

"""Reads the `catalog.json` that `dbt docs generate` writes."""

import json
from collections.abc import Iterable
from typing import Any

from lakelint.errors import CannotRun
from lakelint.formats.dbt.importing.declared import DeclaredSource, Imported, imported
from lakelint.formats.dbt.sources_file import ColumnTypes

_ADVICE = "give the packages' sources different names"
_NOT_A_CATALOG = "this is not a dbt catalog; `dbt docs generate` writes one to target/catalog.json"


class DbtCatalog:
    def __init__(self, path: str, text: str) -> None:
        self._path = path
        data = self._parsed(text)
        self._sources = {id: self._columns(id, table) for id, table in data["sources"].items()}
        nodes = data["nodes"] if isinstance(data.get("nodes"), dict) else {}
        # An id is KIND.PACKAGE.NAME.
        self.packages = {id.split(".")[1] for id in (*nodes, *self._sources) if "." in id}
        self.has_errors = bool(data.get("errors"))

    def columns_for(self, sources: Iterable[DeclaredSource]) -> Imported:
        candidates: dict[str, dict[str, ColumnTypes]] = {}
        for source in sources:
            id = f"source.{source.package}.{source.key}"
            if columns := self._sources.get(id):
                candidates.setdefault(source.key, {})[id] = columns
        return imported(candidates, _ADVICE)

    def _parsed(self, text: str) -> dict[str, Any]:
        try:
            data = json.loads(text)
        except json.JSONDecodeError as error:
            at = f"{self._path}:{error.lineno}:{error.colno}"
            raise CannotRun(f"{at}: cannot parse the JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise CannotRun(f"{self._path}: {_NOT_A_CATALOG}") from None
        if not (isinstance(data, dict) and isinstance(data.get("sources"), dict)):
            raise CannotRun(f"{self._path}: {_NOT_A_CATALOG}")
        # A manifest has sources with columns too, but only the documented ones.
        metadata = data.get("metadata")
        schema = metadata.get("dbt_schema_version") if isinstance(metadata, dict) else None
        if "parent_map" in data or (schema and "catalog" not in str(schema)):
            raise CannotRun(f"{self._path}: {_NOT_A_CATALOG}")
        return data

    def _columns(self, id: str, table: object) -> ColumnTypes:
        columns = table.get("columns") if isinstance(table, dict) else None
        if not isinstance(columns, dict):
            raise CannotRun(f"{self._path}: `{id}` must have a mapping of `columns`")
        found = []
        for key, column in columns.items():
            given = column if isinstance(column, dict) else {}
            name, type, index = given.get("name", key), given.get("type"), given.get("index", 0)
            if not (name and isinstance(name, str) and isinstance(type, str)) or not isinstance(
                index, (int, float)
            ):
                needs = "a `name`, a `type` and a number as its `index`"
                raise CannotRun(f"{self._path}: the column `{key}` of `{id}` must have {needs}")
            found.append((index, name, type))
        return {name: type for _, name, type in sorted(found, key=lambda each: each[0])}

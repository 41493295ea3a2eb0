"""What `ref` or `source` prints for a table in production, and whether SQL names that very table.

`placement` gives each place where a table may be, which is enough to follow lineage. To replace a
name by a call takes proof.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lakelint.cache.revision import setting
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.placement import Placement, is_placed_by_run, placements
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.roots import Root
from lakelint.formats.dbt.written_names import NamePart, WrittenName
from lakelint.model.holes import PartialName
from lakelint.model.names import ANY

_BY_THE_RUN = "its place depends on the run"
_NO_TARGET = "no production target is known; set `dbt.target` and `dbt.schema` in .lakelint.yaml"
_NO_DATABASE = "the database is not known to be the same; set `dbt.database` in .lakelint.yaml"
_OTHER_CASE = "it may differ from this name in letter case or quoting"
_IGNORE_CASE = ("databricks", "duckdb", "redshift", "spark", "trino")
_FOLDS: dict[str, Callable[[str], str]] = {"postgres": str.lower, "snowflake": str.upper}


class ExactPlace(NamedTuple):
    parts: tuple[str, str, str]  # The database, which is empty if not known, schema and name.
    default_database: str  # The one that `schema.table` resolves in. Empty if it is not known.
    is_in_default_database: bool
    sets_quoting: bool
    doubt: str  # Why the parts may be others.

    def allows(self, parts: Sequence[str]) -> bool:
        """False if a name with these lower-cased parts is known to be in another database."""
        written = parts[-3] if len(parts) > 2 else self.default_database.lower()
        return written in ("", ANY) or self.parts[0].lower() in ("", written)

    def doubt_about(self, name: WrittenName, dialect: str) -> str:
        """Why a name in SQL may mean another table than the call. Empty if it cannot."""
        if self.doubt:
            return self.doubt
        if len(name.parts) > 3 or not (
            self.parts[0] if len(name.parts) == 3 else self.is_in_default_database
        ):
            return _NO_DATABASE
        pairs = zip(reversed(name.parts), reversed(self.parts), strict=False)
        return "" if all(self._is_same(*pair, dialect) for pair in pairs) else _OTHER_CASE

    def _is_same(self, written: NamePart, own: str, dialect: str) -> bool:
        if dialect in _IGNORE_CASE:
            return written.text.lower() == own.lower()
        if dialect in ("bigquery", "clickhouse", "tsql"):
            return written.text == own
        if (fold := _FOLDS.get(dialect)) is None:
            is_plain = not (written.is_quoted or self.sets_quoting)
            return is_plain and written.text == own == own.lower()
        # dbt quotes names unless it is told otherwise, except on Snowflake.
        printed = {own, fold(own)} if self.sets_quoting else {own}
        if dialect == "snowflake" and not self.sets_quoting:
            printed = {fold(own)}
        return printed == {written.text if written.is_quoted else fold(written.text)}


def place_of_resource(resource: Resource) -> ExactPlace:
    root = resource.package.root
    first, *others = _placements(resource)
    doubt = ""
    if not (_is_production(root) and isinstance(first.schema, str)):
        doubt = _NO_TARGET
    elif others or is_placed_by_run(resource) or "{" in root.target.get("schema", ""):
        doubt = _BY_THE_RUN
    elif resource.is_enabled is not True or resource.config.is_enabled is not True:
        doubt = "it is not enabled in every run"
    config, default = resource.config, _default_database(root)
    is_moved = config.of_place("database") or config["target_database"]
    has_macro = resource.package.macros.override_of("generate_database_name")
    # A database that the target takes from the environment is not known.
    database = first.database if default or is_moved else ""
    return ExactPlace(
        ("" if others else database, str(first.schema), first.alias),
        default,
        bool(default and database == default) or not (is_moved or has_macro),
        bool(root.project.settings["quoting"] or config["quoting"]),
        doubt,
    )


def fits_unstated_schema(resource: Resource, parts: Sequence[str]) -> bool:
    """Whether a name fits a table whose target states no schema.

    Whatever that schema is, `prod_sales.orders` fits `orders` with `schema: sales`.
    """
    for _, schema, alias in _placements(resource):
        if isinstance(schema, PartialName):
            ending = schema.filled("").lower()
            fits = ending.startswith("_") and parts[-2].endswith(ending)
        else:
            fits = parts[-2] == schema.lower()
        if fits and parts[-1] == alias.lower():
            return True
    return False


def _placements(resource: Resource) -> Iterator[Placement]:
    """A DuckDB profile with no schema builds in `main`."""
    package, root = resource.package, resource.package.root
    is_in_main = (
        root.adapter == "duckdb"
        and root.target.get("schema") == ""
        and not (setting(package.revision, "dbt") or is_placed_by_run(resource))
        and not package.macros.override_of("generate_schema_name")
    )
    for place in placements(resource):
        if is_in_main and isinstance(place.schema, PartialName):
            place = place._replace(schema=place.schema.filled("main"))
        yield place


def place_of_source(package: Package, entry: Entry) -> ExactPlace:
    root, source, table = package.root, entry.part_of, entry.node
    database = source.first("database", "project").text
    schema = source.first("schema", "dataset").text or source["name"].text
    name = table.first("identifier", "name").text
    holders = [each for node in (source, table) for each in (node, node["config"])]
    default = _default_database(root)
    doubt = ""
    if "{" in database + schema + name or any("{" in each["enabled"].text for each in holders):
        doubt = _BY_THE_RUN
    elif any(each["external_location"] or each["meta"]["external_location"] for each in holders):
        doubt = "that reads a file"
    elif source["overrides"]:
        doubt = "it takes its place from a package"
    return ExactPlace(
        ("" if "{" in database else database or default, schema, name),
        default,
        not database or database == default,
        any(each["quoting"] for each in (*holders, root.project.settings)),
        doubt,
    )


def _is_production(root: Root) -> bool:
    """Whether the root's target is known to be the production one, or is the only one."""
    return bool(root.target.get("name") or not root.elsewhere)


def _default_database(root: Root) -> str:
    database = root.target.get("database", "")
    return database if _is_production(root) and "{" not in database else ""

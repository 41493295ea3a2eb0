"""What a source reads or a sink writes: a file, a database table, or a topic or the like."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from lakelint.formats.duckle.node import Fields
from lakelint.model.names import ANY, TableName, path_name

_WORKSPACE = "${workspace}/"
_SCHEMES = {"gcs": "gs", "azureblob": "az"}  # Every other store with buckets speaks S3.
_ENGINES = {
    "pgvector": "postgres",
    "cockroach": "postgres",
    "mariadb": "mysql",
    "synapse": "sqlserver",
    "scylla": "cassandra",
    "redpanda": "kafka",
    "opensearch": "elastic",
}
_DEFAULT_PORTS = {"postgres": "5432", "redshift": "5439", "mysql": "3306", "sqlserver": "1433"}
_DEFAULT_SCHEMAS = {
    **dict.fromkeys(("duckdb", "ducklake", "motherduck", "quack"), "main"),
    **dict.fromkeys(("postgres", "redshift", "snowflake"), "public"),
    "sqlserver": "dbo",
}
# One qualifier comes before a table's name, whether it is called a database or a schema.
_WITHOUT_SCHEMAS = ("mysql", "clickhouse", "teradata", "cassandra", "sqlite", "oracle", "access")
_DATABASE_FILES = {"duckdb": "database", "sqlite": "database", "ducklake": "path", "access": "path"}
_SERVERS = (
    *("host", "account", "workspace", "brokers", "contactPoints", "endpoint", "catalogUri"),
    *("uri", "urls", "clusterUrl", "instanceUrl", "connect", "dsn", "url", "connectionRef"),
)
_OBJECTS = ("topic", "index", "collection", "object", "remotePath", "subject", "listName")
_CREDENTIALS = (
    r"(?i)(?<=//)[^/]*@"  # In a URL,
    r"|^\w+/[^/]*@"  # as Oracle writes them,
    r"|(?<![^\s;:?&])(?:user|uid|password|pwd)=[^\s;&]*[\s;&]?"  # and in a connection string.
)


class Asset(NamedTuple):
    label: str
    name: TableName


class Connection(NamedTuple):
    server: str
    qualifiers: tuple[str, ...]  # Those of a table that is named alone; empty where unknown.

    def table(self, written: Sequence[str]) -> Asset:
        """The server comes first in the name, so formats that know none can match the rest."""
        implied = self.qualifiers[: 1 - len(written) or None]
        parts = [part.strip('"`[]').lower() for part in (*implied, *written)]
        name = TableName((self.server, *(part or ANY for part in parts)))
        return Asset(".".join(filter(None, parts)), name)


def asset_of(component: str, properties: Fields) -> Asset | None:
    family = _family(component)
    if table := properties.string("tableName", "table"):
        return connection_of(component, properties).table(table.split("."))
    if path := properties.string("path"):
        return file_asset(path, reading=component.startswith("src."))
    if bucket := properties.string("bucket"):
        path = f"{_SCHEMES.get(family, 's3')}://{bucket}/{properties.string('key')}"
        return file_asset(path, reading=component.startswith("src."))
    server = _server(family, properties)
    if item := properties.string(*_OBJECTS):
        label = ".".join(filter(None, (properties.string("database"), item)))
        return Asset(label, TableName((family, server, label), "duckle"))
    if properties.string("url"):
        return Asset(server, TableName((server,), "duckle"))
    return None


def file_asset(path: str, *, reading: bool) -> Asset:
    label = _plain_path(path)
    name = path_name(label)
    if not (reading and any(mark in label for mark in "*?[")):
        return Asset(label, name)
    # A reader of one partition depends on the columns of all: see `partitioned`.
    folders = [f"{part.partition('=')[0]}=*" if "=" in part else part for part in name.parts[:-1]]
    return Asset(label, TableName((*folders, name.last), "path", pattern=True))


def partitioned(folder: TableName, columns: list[str], suffix: str) -> TableName:
    """A name that stands for every file of a partitioned folder, for globs to match."""
    return folder._replace(parts=(*folder.parts, *(f"{c}=*" for c in columns), f"data_0.{suffix}"))


def connection_of(component: str, properties: Fields) -> Connection:
    family = _family(component)
    if family in _DATABASE_FILES:
        server = _plain_path(properties.string(_DATABASE_FILES[family]))
        database = posixpath.splitext(posixpath.basename(server))[0]
    else:
        server = _server(family, properties)
        database = properties.string("database", "catalog", "project", "keyspace")
    schema = properties.string("schemaName", "schema", "dataset", "namespace")
    if family in _WITHOUT_SCHEMAS:
        return Connection(f"{family}:{server}", (schema or database,))
    return Connection(f"{family}:{server}", (database, schema or _DEFAULT_SCHEMAS.get(family, "")))


def _family(component: str) -> str:
    family = component.split(".")[1]
    return _ENGINES.get(family, family)


def _server(family: str, properties: Fields) -> str:
    server = re.sub(_CREDENTIALS, "", properties.string(*_SERVERS)).partition("?")[0].rstrip("/")
    if properties.values.get("host"):
        server = server.lower()
    port = str(properties.values.get("port") or "")
    return server if port in ("", _DEFAULT_PORTS.get(family)) else f"{server}:{port}"


def _plain_path(path: str) -> str:
    path = path.replace("\\", "/").removeprefix(_WORKSPACE)
    if ":" not in path:
        return posixpath.normpath(path)
    scheme, separator, rest = re.sub(_CREDENTIALS, "", path).rpartition("://")
    if scheme in ("http", "https"):
        rest = rest.partition("?")[0]
    return scheme + separator + posixpath.normpath(rest)

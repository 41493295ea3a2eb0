"""Sources and sinks."""

from collections.abc import Iterator

from lakelint.documents import Place
from lakelint.formats.duckle.assets import asset_of, partitioned
from lakelint.formats.duckle.node import Fields, Misshapen, Node
from lakelint.formats.duckle.queries import source_query
from lakelint.formats.duckle.transforms import selection
from lakelint.model.jobs import Column, Opaque, Read, Step, Table, Transform
from lakelint.model.sql_text import Name
from lakelint.model.types import canonical

# The `query` of other sources is GraphQL, a search or the like.
_SQL_SOURCES = frozenset(
    f"src.{name}"
    for name in (
        *("access", "adbc", "bigquery", "cassandra", "clickhouse", "cockroach", "databricks"),
        *("db2", "duckdb", "ducklake", "gizmosql", "mariadb", "motherduck", "mysql", "oracle"),
        *("postgres", "quack", "redshift", "scylla", "snowflake", "sqlite", "sqlserver"),
        *("synapse", "teradata", "turso"),
    )
)
_TABLE_WINS_OVER_SQL = ("src.duckdb", "src.sqlite")
_FOREIGN_QUERIES = ("query", "filter", "projection", "pipeline")
_SELECTING_SOURCES = {"src.parquet": "columns", "src.milvus": "outputFields"}
# These pass their schema to the file's reader, which fails on a column that the file lacks.
_TYPED_SOURCES = ("src.csv", "src.tsv")
_ASSET_KEYS = ("tableName", "table", "path", "key", "topic", "index", "collection", "url")
_SINK_COLUMNS = frozenset(
    (
        *("conflictColumns", "partitionBy", "deleteColumn", "hilbertColumn", "keyColumn"),
        *("valueColumn", "idColumn", "embeddingColumn", "metadataColumns", "mergeKeys"),
        *("toColumn", "subjectColumn", "bodyColumn", "messageColumn", "subjectSuffixColumn"),
    )
)


def source(node: Node) -> Iterator[Step]:
    properties = node.properties
    sql = properties.text("sql", "query") if node.component in _SQL_SOURCES else None
    if sql and not (node.component in _TABLE_WINS_OVER_SQL and properties.string("tableName")):
        yield from source_query(node, sql)
        return
    asset = asset_of(node.component, properties)
    if asset is None or node.inputs:
        # With an input, it makes a request for each row.
        yield Opaque(node.id, node.at, node.id, node.inputs, f"{node.component} is not analysed")
        return
    table = node.stage(0)
    read = Read(node.id, _asset_place(node), table, asset.name)
    selected = properties.names(_SELECTING_SOURCES.get(node.component, ""))
    if selected:
        yield from (read, selection(node, selected, table))
    elif node.component in _TYPED_SOURCES and (schema := node.data.names("schema")):
        yield from (read, Transform(node.id, node.at, node.id, table, uses=schema))
    elif not sql and any(map(properties.values.get, _FOREIGN_QUERIES)):
        yield from (read, Opaque(node.id, node.at, node.id, [table], "its query is not SQL"))
    else:
        yield Read(node.id, read.at, node.id, asset.name)


def sink(node: Node, tables: list[Table]) -> Iterator[Step]:
    properties = node.properties
    asset = asset_of(node.component, properties)
    uses = [
        name for key in properties.values if key in _SINK_COLUMNS for name in properties.names(key)
    ]
    if asset is None:
        uses += node.data.names("schema")
    if node.inputs:
        yield Transform(node.id, node.at, node.id, node.source, uses=uses)
    if asset is None:
        return
    names = [asset.name]
    if asset.name.space == "path" and (folders := properties.names("partitionBy")):
        suffix = properties.string("format") or node.component.rpartition(".")[2]
        names.append(partitioned(asset.name, [name.text for name in folders], suffix))
    entries = node.data.children("schema")
    columns = [_column(entry) for entry in entries]
    key = [
        Name(column.name, column.at)
        for column, entry in zip(columns, entries, strict=True)
        if entry.flag("primaryKey")
    ]
    relation = node.id if node.inputs else None
    at = _asset_place(node)
    schema_at = node.data.at("schema")
    tables.append(
        Table(asset.label, names, at, relation, columns or None, schema_at, key, converts=False)
    )


def _asset_place(node: Node) -> Place:
    key = next((key for key in _ASSET_KEYS if key in node.properties.values), None)
    return node.properties.at(key) if key else node.at


def _column(entry: Fields) -> Column:
    name, type = entry.name("name"), entry.string("type")
    if name is None:
        raise Misshapen(entry.at("name"), "a column name")
    required = not entry.flag("nullable", default=True)
    return Column(name.text, name.at, canonical(type, "duckle") if type else None, required)

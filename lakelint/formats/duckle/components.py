"""The components that differ only in which columns they read and what they call their result."""


def _each(family: str, names: str, value: str = "") -> dict[str, str]:
    return {f"{family}.{name}": value for name in names.split()}


# In the components below, each of these properties names one input column or several.
COLUMN_PROPERTIES = frozenset(
    """column columns secondColumn leftColumn rightColumn startColumn endColumn inputColumn
    targetColumn valueColumn pivotColumn timeColumn sortColumn recencyColumn geomColumn
    geometryColumn xColumn yColumn wktColumn wkbColumn vectorColumn embeddingColumn textColumn
    idColumn textColumns keyColumns expectedColumns aggregateColumns masks tieBreak partitionBy
    orderBy groupBy""".split()  # noqa: SIM905
)

# The editor offers `targetColumn` for every window function, but these ignore it.
RANKINGS = ("rank", "denserank", "dense_rank", "rownum", "row_number", "ntile")

# They pick, order or check rows, and leave the columns as they are.
ROW_STEPS = frozenset(
    {
        **_each("xf", "distinct reorder sort topn limit skip sample rank.filter incremental"),
        **_each("xf", "log ai.dedupe"),
        **_each("qa", "notnull range regex schemavalidate unique outlier freshness dedupe"),
        **_each("qa", "sample.adv"),
        **_each("ctl", "checkpoint deadletter die log warn wait throttle retry replicate try"),
        **_each("ctl", "parallelize file anchor iterate"),
    }
)

# They rewrite each column that they name in one of `REWRITTEN_PROPERTIES`, unless it is given
# an `outputColumn`.
REWRITES = frozenset(
    {
        **_each("xf", "case concat format length regex regex.extract regex.match split"),
        **_each("xf", "substring trim norm text.padding text.replace text.strip_html ai.pii"),
        **_each("xf", "fill_backward fill_constant fill_forward"),
        **_each("xf.arr", "distinct element explode"),
        **_each("xf.dt", "add extract format parse trunc tz"),
        **_each("xf.geo", "flip reproject setcrs"),
        **_each("xf.json", "parse path stringify"),
        **_each("xf.num", "abs clamp log mod power round sqrt"),
        **_each("qa", "mask standardize geomrepair"),
    }
)
REWRITTEN_PROPERTIES = ("column", "columns", "masks", "inputColumn", "geomColumn", "geometryColumn")

# They add a column. Unless the node names it, it is named thus from the node's properties.
# Where the name is empty or needs a property that is not set, it is not known.
ADDITIONS = {
    **_each("xf", "rank denserank rownum ntile lag lead first last", "{function}"),
    **_each("xf", "compare text.similarity text.tocolumns sessionize audit tumble"),
    **_each("xf.ai", "text_search vector_search"),
    **_each("xf", "ip.parse url.parse", "{column}_{kind}"),
    **_each("xf", "arr.contains", "{column}_contains"),
    **{f"xf.geo.{name}": name for name in ("area", "buffer", "distance", "intersects", "length")},
    "xf.geo.perimeter": "perimeter",
    "xf.geo.create": "geom",
    "xf.aggwin": "window_value",
    "xf.ai.chunk": "chunk",
    "xf.ai.classify": "category",
    "xf.ai.embed": "embedding",
    "xf.arr.length": "{column}_length",
    "xf.cumulative": "{column}_running_{function}",
    "xf.dt.bin": "{column}_bin",
    "xf.dt.diff": "date_diff",
    "xf.dt.epoch": "{column}_epoch",
    "xf.dt.now": "loaded_at",
    "xf.hash": "{column}_hash",
    "xf.jq": "jq",
    "xf.json.merge": "merged",
    "xf.num.bucketize": "{column}_bucket",
    "xf.num.sign": "{column}_sign",
    "xf.num.zscore": "{column}_zscore",
    "xf.row_hash": "_row_hash",
    "xf.surrogatekey": "surrogate_key",
    "xf.text.base64": "{column}_{mode}",
    "xf.text.match": "{column}_{mode}",
    "xf.text.repeat": "{column}_repeated",
    "xf.text.reverse": "{column}_reversed",
    "xf.text.slug": "{column}_slug",
    "xf.uuid": "row_id",
    "qa.geomempty": "is_empty",
    "qa.geomvalidate": "is_valid",
}
OUTPUT_PROPERTIES = ("outputColumn", "outputName", "outputColumns", "sessionColumn")

# They keep only `groupBy`, and add a column that is named as for `ADDITIONS`.
SUMMARIES = {
    "xf.arr.collect": "items",
    "xf.count": "row_count",
    "xf.json.array_agg": "{column}_array",
    **_each("xf", "approx.quantile"),
    **_each("qa", "histogram profile profile.adv classify describe"),
}

"""The components that differ only in which columns they read and what they call their result."""


def _each(family: str, names: str, value: str = "") -> dict[str, str]:
    return {f"{family}.{name}": value for name in names.split()}


# In the components below, each of these properties names one input column or several.
COLUMN_PROPERTIES = frozenset(
    """column columns secondColumn leftColumn rightColumn startColumn endColumn inputColumn
    targetColumn valueColumn pivotColumn timeColumn sortColumn recencyColumn geomColumn
    geometryColumn xColumn yColumn wktColumn wkbColumn vectorColumn embeddingColumn textColumn
    idColumn textColumns keyColumns expectedColumns aggregateColumns masks tieBreak partitionBy
    orderBy groupBy changeColumn headingsColumn valuesColumn uriColumn leftKey rightKey
    checkpointKey checkpointFingerprint""".split()  # noqa: SIM905
)

# What a property is where it is not set.
DEFAULTS = {
    **{
        component: {"inputColumn": "text"}
        for component in (*_each("xf.ai", "chunk classify embed pii"), "code.wasm")
    },
    **{
        component: {"function": component.removeprefix("xf.")}
        for component in _each("xf", "rank denserank rownum ntile lag lead first last")
    },
    "xf.aggwin": {"function": "sum", "column": "*"},
    "xf.ai.dedupe": {"embeddingColumn": "embedding"},
    "xf.archive.extract": {"uriColumn": "uri"},
    "xf.artifact.copy": {"uriColumn": "uri"},
    "xf.compare": {"op": "eq"},
    "xf.cumulative": {"function": "sum"},
    "xf.diffsummary": {"changeColumn": "change_type"},
    "xf.ip.parse": {"kind": "host"},
    "xf.text.base64": {"mode": "encode"},
    "xf.text.match": {"mode": "contains"},
    "xf.text.similarity": {"algorithm": "levenshtein"},
    "xf.url.parse": {"kind": "host"},
    "qa.matchgroup": {"leftKey": "id_a", "rightKey": "id_b"},
    **{component: {"uriColumn": "uri"} for component in _each("src", "html pdf xml")},
}

# The editor offers `targetColumn` for every window function, but these ignore it.
RANKINGS = ("rank", "denserank", "rownum", "ntile")

# They pass their rows on, and read no column, whatever their properties name.
PASSING = frozenset(
    {
        **_each("ctl", "checkpoint deadletter die log warn wait throttle retry replicate try"),
        **_each("ctl", "parallelize file anchor iterate schedule"),
        **_each("xf", "log"),
    }
)

# They pick, order or check rows, and leave the columns as they are.
ROW_STEPS = frozenset(
    {
        **_each("xf", "distinct sort topn limit skip sample rank.filter incremental ai.dedupe"),
        **_each("qa", "notnull range regex schemavalidate unique outlier freshness dedupe"),
        **_each("qa", "sample.adv survivor geomvalidate geomempty"),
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

# They add columns. The node may name the first; otherwise it is named thus from the node's
# properties. Where the name is empty or needs a property that is not set, it is not known.
ADDITIONS = {
    **_each("xf", "rank denserank rownum ntile lag lead first last", "{function}"),
    **_each("xf", "ip.parse url.parse", "{column}_{kind}"),
    **_each("xf", "text.base64 text.match", "{column}_{mode}"),
    **_each("xf", "text.tocolumns ai.text_search ai.vector_search"),
    **{f"xf.geo.{name}": name for name in ("area", "buffer", "distance", "intersects", "length")},
    "xf.geo.perimeter": "perimeter",
    "xf.geo.create": "geom",
    "xf.aggwin": "{function}_{column}",
    "xf.ai.chunk": "chunk chunk_index chunk_count",
    "xf.ai.classify": "category",
    "xf.ai.embed": "embedding",
    "xf.ai.llm": "completion",
    "xf.arr.contains": "{column}_contains",
    "xf.arr.length": "{column}_length",
    "xf.compare": "{leftColumn}_{op}_{rightColumn}",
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
    "xf.sessionize": "session_id session_seq",
    "xf.surrogatekey": "surrogate_key",
    "xf.text.repeat": "{column}_repeated",
    "xf.text.reverse": "{column}_reversed",
    "xf.text.similarity": "{leftColumn}_{rightColumn}_{algorithm}_score",
    "xf.text.slug": "{column}_slug",
    "xf.tumble": "window_start window_end",
    "xf.uuid": "row_id",
    "qa.match": "matched_key match_score",
    "code.wasm": "result",
}
OUTPUT_PROPERTIES = ("outputColumn", "outputName", "outputColumns", "sessionColumn")
# These also decide which rows there are.
REGROUPING = frozenset(
    {
        **_each("xf", "norm arr.explode tumble ai.chunk ai.text_search ai.vector_search"),
        "qa.match": "",
    }
)

# They keep only `groupBy`, and add columns that are named as for `ADDITIONS`.
SUMMARIES = {
    **_each("xf", "archive.extract zip"),
    "xf.approx.quantile": "{column}_q{percent}",
    "xf.arr.collect": "items",
    "xf.artifact.copy": "",
    "xf.count": "row_count",
    "xf.diffsummary": "added removed updated total_changes summary",
    "xf.json.array_agg": "{column}_array",
    "qa.classify": "column detected_type match_rate sample_count is_pii",
    "qa.describe": "column_name column_type null key default extra",
    "qa.expect": "expectation total failed pass_rate passed",
    "qa.histogram": "value frequency",
    "qa.matchgroup": "id cluster_id",
    "qa.profile": "column_name column_type min max approx_unique avg std q25 q50 q75 count "
    "null_percentage",
    "qa.profile.adv": "metric value count pct",
}

# Where one property has one value, the component adds other columns. None is for "not set".
ADDITIONS_WHEN: dict[str, tuple[str, tuple[object, ...], str]] = {
    "qa.geomempty": ("mode", (None, "flag"), "is_empty"),
    "qa.geomvalidate": ("mode", (None, "flag"), "is_valid"),
    "xf.aggwin": ("column", ("*",), "{function}_all"),
    "xf.ai.chunk": ("mode", ("array",), "chunk"),
    "xf.dt.epoch": ("mode", ("from",), "{column}_timestamp"),
    "xf.sessionize": ("emitSeq", (False,), "session_id"),
}
SUMMARIES_WHEN: dict[str, tuple[str, tuple[object, ...], str]] = {
    "qa.freshness": ("mode", ("report",), "max_timestamp age_hours threshold_hours is_fresh"),
}

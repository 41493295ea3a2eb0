"""JSON Schemas for what dbt demands of a properties file, after its `contracts/graph/unparsed.py`.

`shapes.py` has what lakelint needs to read a file at all. These are laxer than dbt where its
versions differ: any scalar passes for text, and an empty value counts as absent.
"""

from typing import Any

from lakelint.documents.schema import JsonSchema

Rule = dict[str, Any]

TEXT: Rule = {"type": ["string", "number", "boolean", "null"]}
_ANYTHING: Rule = {}
MAPPING: Rule = {"type": ["object", "null"]}


def one_of(words: str) -> Rule:
    return {"enum": words.split()}


def list_of(item: Rule) -> Rule:
    return {"type": ["array", "null"], "items": item}


def keys(texts: str = "", *, needs: str = "", others: str | None = "", **nested: Rule) -> Rule:
    """A mapping. `others` names its keys that may hold anything; None allows any further key."""
    properties = dict.fromkeys((others or "").split(), _ANYTHING) | dict.fromkeys(
        texts.split(), TEXT
    )
    closed = {} if others is None else {"additionalProperties": False}
    return MAPPING | closed | {"properties": properties | nested, "required": needs.split()}


def text_or(rule: Rule) -> Rule:
    return rule | {"type": [*TEXT["type"], rule["type"][0]]}


def _named(texts: str = "", *, needs: str = "", others: str | None = "", **nested: Rule) -> Rule:
    nested = {"config": MAPPING} | nested
    return keys(f"name description {texts}", needs=f"name {needs}", others=others, **nested)


TEXTS = text_or(list_of(TEXT))
_LIST = list_of(TEXT)
GRAINS = one_of("nanosecond microsecond millisecond second minute hour day week month quarter year")

_CONSTRAINTS = list_of(
    keys(
        "name expression to",
        needs="type",
        others=None,
        type=one_of("check not_null unique primary_key foreign_key custom"),
    )
)
_DOCUMENTED: dict[str, Any] = {"meta": MAPPING, "docs": keys("show node_color"), "others": None}
_COLUMNS = list_of(_named("quote", granularity=GRAINS, constraints=_CONSTRAINTS, **_DOCUMENTED))
_MODEL = _named(
    "deprecation_date",
    columns=_COLUMNS,
    versions=list_of(
        keys(
            "v defined_in description access deprecation_date",
            needs="v",
            others="config constraints docs data_tests tests columns",
        )
    ),
    time_spine=keys(
        "standard_granularity_column",
        needs="standard_granularity_column",
        custom_granularities=list_of(keys("name column_name", needs="name")),
    ),
    **_DOCUMENTED,
)

_PERIOD = keys("count", period=one_of("minute hour day"))
_FRESHNESS = keys("filter", warn_after=_PERIOD, error_after=_PERIOD)
# Under `config`, dbt passes over the keys that it does not know.
_OPEN_PERIOD = _PERIOD | {"additionalProperties": True}
_FRESHNESS_IN_CONFIG = keys(others=None, warn_after=_OPEN_PERIOD, error_after=_OPEN_PERIOD)
_LOADED: dict[str, Any] = {
    "freshness": _FRESHNESS,
    "config": keys(others=None, freshness=_FRESHNESS_IN_CONFIG),
    "quoting": keys(
        "database schema identifier column project dataset catalog snowflake_ignore_case"
    ),
}
_SOURCE = _named(
    "loader loaded_at_field loaded_at_query overrides",
    # Adapters have their own words for a database and a schema.
    others="database schema project dataset catalog dbname meta tags",
    tables=list_of(_named("loaded_at_field", columns=_COLUMNS, **_LOADED, **_DOCUMENTED)),
    **_LOADED,
)

_OWNER = keys("name", others=None, email=TEXTS) | {
    "anyOf": [{"required": ["name"]}, {"required": ["email"]}]
}
_EXPOSURE = _named(
    "label url",
    needs="type owner",
    others="meta tags",
    type=one_of("dashboard notebook analysis ml application"),
    maturity=one_of("low medium high"),
    owner=_OWNER,
    depends_on=_LIST,
)

_ROWS: dict[str, Any] = {"rows": text_or(list_of(MAPPING)), "format": one_of("csv dict sql")}
_UNIT_TEST = _named(
    "model",
    needs="model given expect",
    given=list_of(keys("input fixture", needs="input", **_ROWS)),
    expect=keys("fixture", **_ROWS),
    overrides=keys(macros=MAPPING, vars=MAPPING, env_vars=MAPPING),
    versions=keys(include=_LIST, exclude=_LIST),
)

_FUNCTION = _named(
    needs="returns",
    others=None,
    returns=keys("data_type description", needs="data_type"),
    arguments=list_of(
        keys("name data_type description", needs="name data_type", others="default_value")
    ),
)
_MACRO = _named(arguments=list_of(keys("name type description", needs="name")), **_DOCUMENTED)

_ENTITY = _named("label role expr", needs="type", type=one_of("primary unique foreign natural"))
_DIMENSION = _named(
    "label expr is_partition",
    needs="type",
    type=one_of("categorical time"),
    type_params=keys(needs="time_granularity", others="validity_params", time_granularity=GRAINS),
)
_MEASURE = _named(
    "label expr agg_time_dimension create_metric",
    needs="agg",
    others="agg_params non_additive_dimension",
    agg=one_of("sum min max count_distinct sum_boolean average percentile median count"),
)
_SEMANTIC_MODEL = _named(
    "model label primary_entity",
    needs="model",
    defaults=keys("agg_time_dimension"),
    entities=list_of(_ENTITY),
    dimensions=list_of(_DIMENSION),
    measures=list_of(_MEASURE),
)

_OF_METRIC = text_or(keys("name alias offset_window offset_to_grain", needs="name", filter=TEXTS))
_OF_MEASURE = text_or(
    keys("name alias join_to_timespine fill_nulls_with", needs="name", filter=TEXTS)
)
_METRIC_PARAMETERS = keys(
    "expr window grain_to_date",
    others="conversion_type_params cumulative_type_params",
    measure=_OF_MEASURE,
    numerator=_OF_METRIC,
    denominator=_OF_METRIC,
    metrics=list_of(_OF_METRIC),
)
# With no `type_params` it is in the form of before dbt 1.6, or in that of 1.12.
_METRIC = _named("label", others=None) | {
    "if": {"required": ["type_params"]},
    "then": _named(
        "label time_granularity",
        others="meta tags",
        type=one_of("simple ratio cumulative derived conversion"),
        filter=TEXTS,
        type_params=_METRIC_PARAMETERS,
    ),
}
_SAVED_QUERY = _named(
    "label",
    needs="query_params",
    tags=TEXTS,
    query_params=keys("limit", where=TEXTS, metrics=_LIST, group_by=_LIST, order_by=_LIST),
    exports=list_of(keys("name", needs="name", config=MAPPING)),
)

PROPERTIES = JsonSchema(
    keys(
        others=None,
        models=list_of(_MODEL),
        seeds=list_of(_named(columns=_COLUMNS, **_DOCUMENTED)),
        snapshots=list_of(_named(columns=_COLUMNS, **_DOCUMENTED)),
        sources=list_of(_SOURCE),
        exposures=list_of(_EXPOSURE),
        groups=list_of(_named(needs="owner", owner=_OWNER)),
        unit_tests=list_of(_UNIT_TEST),
        functions=list_of(_FUNCTION),
        macros=list_of(_MACRO),
        semantic_models=list_of(_SEMANTIC_MODEL),
        metrics=list_of(_METRIC),
        saved_queries=list_of(_SAVED_QUERY),
    )
)

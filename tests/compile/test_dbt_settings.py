"""Settings, hooks and macros that dbt-core 1.12 refuses, each beside the nearest that it builds."""

import pytest

from tests.breaking.scenario import compiled, judge, standing
from tests.oracle.project import read_project

MILL = read_project("mill")
PROJECT, MODELS, METRICS = "dbt_project.yml", "models/models.yml", "models/metrics.yml"
UNIT_TESTS, HOOKS, DAYS = "models/unit_tests.yml", "macros/hooks.sql", "kit/models/days.yml"
LEDGER, REPORT = "models/marts/ledger.sql", "models/marts/report.sql"
SNAPSHOTS, EXPOSURES = "snapshots/snapshots.yml", "models/exposures.yml"
OUTSIDE = {"packages.yml": MILL["packages.yml"] + "  - {package: example/feeds, version: 1}\n"}
INCREMENTAL = "{% if is_incremental() %}where weight > 0{% endif %}"


def swap(path, old, new):
    assert old in MILL[path]
    return {path: MILL[path].replace(old, new, 1)}


def add(path, text):
    return {path: MILL.get(path, "") + text}


def model(sql, macros=""):
    return {"models/extra.sql": sql, "macros/extra.sql": macros}


def configured(settings):
    return model(f"{{{{ config({settings}) }}}}select date '2024-01-01' as day")


def selecting(call, macros=""):
    return model(f"select {{{{ {call} }}}} as a", macros)


def overriding(value):
    return add(UNIT_TESTS, f"    overrides: {{macros: {{is_incremental: {value}}}}}\n")


def dispatching(name):
    return selecting(
        "pick()",
        "{% macro pick() %}{{ return(adapter.dispatch('pick')()) }}{% endmacro %}"
        f"{{% macro {name}() %}}1{{% endmacro %}}",
    )


def through_own_ref(name):
    macro = "{% macro source(a, b) %}{{ return(builtins.source(a, b ~ 'ies')) }}{% endmacro %}"
    own = swap("models/sacks.sql", "deliveries", name) | {"macros/extra.sql": macro}
    return own | swap(EXPOSURES, "\"source('raw', 'deliveries')\", ", "")


# The rule, what dbt refuses, and what it builds.
PAIRS = {
    "hook of a folder": ("unknown-macro", swap(PROJECT, "tidy(", "tidi("), {}),
    "argument in a hook": ("unknown-macro", swap(REPORT, "note=", "nose="), {}),
    "hook of a run": ("unknown-macro", swap(HOOKS, "announce", "tell"), {}),
    "hook that is not run": (
        "unknown-macro",
        configured("post_hook='{{ gone() }}'"),
        configured("post_hook='{{ gone() }}', materialized='ephemeral'"),
    ),
    "table in a hook": (
        "unknown-table",
        configured("post_hook=\"select 1 from {{ ref('gone') }}\""),
        configured("post_hook=\"select 1 from {{ ref('farms') }}\""),
    ),
    "table at the end of a run": ("unknown-table", swap(PROJECT, "'sacks'", "'gone'"), {}),
    "function": ("unknown-resource", {"functions/twice.sql": None}, {}),
    "materialization": (
        "unknown-resource",
        configured("materialized='tabel'"),
        configured("materialized='skip'"),
    ),
    "end of a materialization": ("file.unreadable", swap("macros/skip.sql", "% endm", "% m"), {}),
    "group": ("unknown-resource", configured("group='ofice'"), configured("group='office'")),
    "access": ("invalid-setting", configured("access='open'"), configured("access='public'")),
    "public and ephemeral": (
        "invalid-setting",
        configured("access='public', materialized='ephemeral'"),
        configured("materialized='ephemeral'"),
    ),
    "microbatch": (
        "invalid-setting",
        configured("materialized='incremental', incremental_strategy='microbatch'"),
        configured("materialized='table', incremental_strategy='microbatch'"),
    ),
    "snapshot": ("invalid-setting", swap(SNAPSHOTS, "unique_key: farm_id, ", ""), {}),
    "strategy": ("invalid-setting", swap(SNAPSHOTS, "strategy: check", "strategy: chek"), {}),
    "contract": ("invalid-setting", swap(MODELS, ", data_type: text", ""), {}),
    "latest version": (
        "invalid-setting",
        swap(MODELS, "latest_version: 1", "latest_version: 2"),
        {},
    ),
    "private to a test": ("unknown-table", swap("tests/no_loss.sql", "group='office', ", ""), {}),
    "private to an exposure": ("unknown-table", swap(EXPOSURES, "'report'", "'ledger'"), {}),
    "private to a generic test": (
        "unknown-table",
        swap(MODELS, "to: \"ref('farms')", "to: \"ref('ledger')"),
        swap(
            MODELS,
            "  - name: ledger\n",
            "  - name: ledger\n    columns: [{name: farm_id, tests: [unique]}]\n",
        ),
    ),
    "restricted": (
        "unknown-table",
        swap(DAYS, "public", "protected"),
        swap(DAYS, "public", "protected") | swap("kit/dbt_project.yml", "true", "false"),
    ),
    "key": (
        "invalid-setting",
        swap(EXPOSURES, "maturity", "maturty"),
        swap(MODELS, "description: Each", "about: Each"),
    ),
    "value": (
        "invalid-setting",
        swap(EXPOSURES, "type: dashboard", "type: dashbord"),
        swap(EXPOSURES, "type: dashboard", "type: \"{{ 'dashboard' }}\""),
    ),
    "case of a value": (
        "invalid-setting",
        swap(METRICS, "agg: sum", "agg: total"),
        swap(METRICS, "agg: sum", "agg: SUM"),
    ),
    "exposure twice": ("defined-twice", {"models/more.yml": MILL[EXPOSURES]}, {}),
    "test twice": (
        "defined-twice",
        {"tests/a/no_loss.sql": MILL["tests/no_loss.sql"]},
        {"tests/a/no_loss.sql": "{{ config(enabled=false) }}select 1 as a"},
    ),
    "measure": ("unknown-resource", swap(METRICS, "name: total", "name: gross"), {}),
    "metric": (
        "unknown-resource",
        swap(METRICS, "numerator: milled", "numerator: total"),
        swap(METRICS, "numerator: milled", "numerator: {name: milled}"),
    ),
    "metric of an exposure": ("unknown-resource", swap(EXPOSURES, "'milled'", "'ground'"), {}),
    "dimension": ("unknown-resource", swap(METRICS, "name: grain,", "expr: grain, name: g1,"), {}),
    "time dimension": ("invalid-setting", swap(METRICS, "sion: milled_at", "sion: grain"), {}),
    "time spine": (
        "unknown-resource",
        swap(DAYS, "time_spine", "meta"),
        swap(DAYS, "time_spine", "meta")
        | {"models/metricflow_time_spine.sql": MILL["kit/models/days.sql"]},
    ),
    "tested model": ("unknown-table", swap(UNIT_TESTS, "model: report", "model: repor"), {}),
    "input that is no table": ("invalid-setting", swap(UNIT_TESTS, "ref('l", "re('l"), {}),
    "key of the project": ("invalid-setting", swap(PROJECT, "version", "verson"), {}),
    "freshness": (
        "invalid-setting",
        swap("models/sources.yml", "period: day", "period: dy"),
        swap("models/sources.yml", "count:", "coun:"),
    ),
    "fixture": ("unknown-resource", {"tests/fixtures/sellers.csv": None}, {}),
    "input": (
        "invalid-setting",
        add(REPORT, "where l.farm_id in (select farm_id from {{ ref('farms') }})"),
        add(REPORT, "{# {{ ref('farms') }} #}"),
    ),
    "incremental unit test": (
        "invalid-setting",
        add(REPORT, INCREMENTAL),
        add(REPORT, INCREMENTAL) | overriding("false"),
    ),
    "this as input": (
        "invalid-setting",
        add(REPORT, INCREMENTAL) | overriding("true"),
        overriding("true"),
    ),
    "docs of an exposure": ("unknown-macro", swap("models/docs.md", "docs board", "docs b"), {}),
    "macro in a description": (
        "unknown-macro",
        swap(MODELS, "Each sack.", "\"{{ ref('farms') }}\""),
        swap(MODELS, "Each sack.", "\"{{ var('first_day') }}\""),
    ),
    "macro in a setting": (
        "unknown-macro",
        swap(PROJECT, "[daily]", "[\"{{ label('x') }}\"]"),
        swap(PROJECT, "[daily]", "[\"{{ env_var('X', 'x') }}\"]"),
    ),
    "argument of a test": ("unknown-macro", swap(MODELS, "low:", "floor:"), {}),
    "severity": (
        "invalid-setting",
        swap(MODELS, ": warn", ": warning"),
        swap(MODELS, ": warn", ": WARN"),
    ),
    "macro in a test": (
        "unknown-macro",
        swap("tests/generic/bounds.sql", "{{ low }}", "{{ lo() }}"),
        {},
    ),
    "macro of dbt": ("unknown-macro", selecting("dbt.date_add(1)"), selecting("dbt.hash('1')")),
    "bare macro": ("unknown-macro", selecting("safe_divide(1, 2)"), selecting("hash('1')")),
    "package": (
        "unknown-macro",
        selecting("dbt_utils.safe_divide(1, 2)"),
        selecting("kit.rounded(1)"),
    ),
    "dispatch": ("unknown-macro", dispatching("pick_one"), dispatching("duckdb__pick")),
    "name in a macro": ("syntax", swap("kit/macros/rounded.sql", "{{ value", "{{ valu"), {}),
    "raw": (
        "unknown-macro",
        selecting("x()", "{% macro a() %}{% raw %}{% macro x() %}{% endraw %}{% endmacro %}"),
        selecting(
            "x()",
            "{% macro a() %}{% raw %}{% macro y() %}{% endraw %}{% endmacro %}"
            "{% macro x(n: Dict[str, int] = 1) %}{{ n }}{% endmacro %}",
        ),
    ),
    "own source macro": (
        "unknown-table",
        through_own_ref("deliveries"),
        through_own_ref("deliver"),
    ),
}


def edited(edits):
    return {path: text for path, text in (MILL | edits).items() if text is not None}


def rules(outcome, *severities):
    found = (each for each in outcome.findings if each.severity.value in severities)
    return {each.rule.removeprefix("compile.") for each in found}


@pytest.mark.parametrize(("rule", "refused", "built"), PAIRS.values(), ids=PAIRS)
def test_what_dbt_refuses(rule, refused, built):
    assert rule in rules(judge(MILL, refused), "error")
    assert not built or not rules(compiled(edited(built)), "error", "warning")


def test_the_project_itself_has_no_fault():
    assert not compiled(MILL).findings


@pytest.mark.parametrize("name", ["function", "group", "measure", "time spine"])
def test_what_a_package_may_define_is_a_warning_in_a_change(name):
    _, refused, _ = PAIRS[name]
    assert not compiled(edited(OUTSIDE | refused)).findings
    outcome = judge(MILL | OUTSIDE, refused)
    assert (rules(outcome, "error"), rules(outcome, "warning")) == (set(), {"unknown-resource"})


def test_a_column_that_a_hook_of_the_run_reads():
    base = (
        MILL
        | model("select 1 as a, 2 as b")
        | swap(PROJECT, "kilos) from {{ ref('sacks", "a) from {{ ref('extra")
    )
    (read,), (unread,) = (judge(base, model(f"select 1 as {c}")).changes for c in "ba")
    assert (standing(read), standing(unread)) == ({"dbt_project": "broken"}, {})


@pytest.mark.parametrize(
    ("entry", "severity"), [("tests: [unique]", "warning"), ("meta: {}", "note")]
)
@pytest.mark.parametrize("packages", [{}, OUTSIDE])
def test_a_renamed_model_leaves_its_entry(entry, severity, packages):
    described = f"models: [{{name: extra, columns: [{{name: a, {entry}}}]}}]"
    base = MILL | packages | model("select 1 as a") | {"models/extra.yml": described}
    renamed = {"models/extra.sql": None, "models/spare.sql": "select 1 as a"}
    assert "unused-properties" in rules(judge(base, renamed), severity)
    renamed["models/extra.yml"] = described.replace("extra", "spare")
    assert "unused-properties" not in rules(judge(base, renamed), severity)


def test_the_column_of_a_time_spine_is_in_use():
    (change,) = judge(MILL, swap("kit/models/days.sql", "date_day", "day_one")).changes[:1]
    assert standing(change)["kit/models/days"] == "broken"


@pytest.mark.parametrize(
    "edits",
    [
        configured("materialized='ephemeral', contract={'enforced': true}"),
        swap(DAYS, "name: date_day", "name: \"{{ var('day', 'date_day') }}\""),
        swap(MODELS, "name: seller", "name: \"{{ var('role', 'seller') }}\""),
        OUTSIDE
        | configured("materialized='incremental', incremental_strategy='microbatch', **feeds.b()"),
        OUTSIDE
        | {"snapshots/s.sql": "{% snapshot s %}{{ config(**feeds.s()) }}select 1{% endsnapshot %}"},
        {
            "macros/ref.sql": "{% macro ref(name) %}{% if target.name == 'ci' %}"
            "{{ return(builtins.ref('ci_' ~ name)) }}{% endif %}"
            "{{ return(builtins.ref(*varargs, **kwargs)) }}{% endmacro %}"
        },
    ],
)
def test_what_may_be_valid_is_no_error(edits):
    assert not rules(compiled(edited(edits)), "error")


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("", set()),
        ("models: [{name: extra, config: {post_hook: *call}}]", set()),
        ("models: [{name: extra, config: {alias: *call}}]", {"unknown-macro"}),
    ],
)
def test_an_anchor_is_judged_only_where_it_is_used(rest, expected):
    edits = model("select 1 as a", "{% macro ping() %}select 1{% endmacro %}")
    edits["models/extra.yml"] = f"anchors: [&call '{{{{ ping() }}}}']\n{rest}"
    assert rules(compiled(edited(edits)), "error") == expected


def test_a_variable_with_no_value():
    unset, reading = swap(PROJECT, "first_day", "last_day"), selecting("var('first_day')")
    assert rules(judge(MILL, unset), "warning") == {"unset-variable"}
    assert not compiled(edited(unset)).findings
    assert not judge(edited(unset), reading).findings  # Its runs evidently pass `--vars`.
    assert not judge(MILL, selecting("var('other', 1)")).findings


@pytest.mark.parametrize(("listed", "expected"), [("farm", {"unknown-table"}), ("other", set())])
def test_another_project_reads_only_public_models(listed, expected):
    base = MILL | model("select id from {{ ref('farm', 'crops') }}")
    base |= {
        "dependencies.yml": f"projects: [{{name: {listed}}}]",
        "farm/dbt_project.yml": "name: farm\nprofile: farm",
        "farm/models/crops.sql": "{{ config(access='public') }}select 1 as id",
    }
    assert not compiled(base).findings
    assert rules(judge(base, {"farm/models/crops.sql": "select 1 as id"}), "error") == expected

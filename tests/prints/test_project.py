"""What .dbprint.yaml asks of the sample print."""

from datetime import date, datetime, timedelta, timezone

import pytest
import yaml

from lakelint.checks.catalogue import load_catalogue
from tests.prints.mutations import Mutator, dump
from tests.prints.printing import DROP, MANIFEST, ROOT, SAMPLE, TABLES, codes, edited, lint

CONFIG = ".dbprint.yaml"
ORDERS, GROWERS = "seeds.main.orders", "seeds.main.growers"
REDACT = [
    {"looks_like": ["email"], "with": "hash"},
    {"sensitivity": ["date_of_birth"]},
    {"columns": ["*.GROWERS.fee"], "with": "drop"},
]
CENTURY = {"max_age_days": 36500}
COMPLETE = edited({"manifest/failed_tables": DROP, "orders.entry/max_age_days": DROP})


def config(redact=REDACT, profile=None, top=None, **connection):
    profile = {"freshness": CENTURY, "redact": redact} | (profile or {})
    connections = {"seeds": {"adapter": "duckdb", "profile": profile} | connection}
    return {CONFIG: dump({"connections": connections} | (top or {}))}


def asserting(table, column, stat, predicate):
    entry = {"columns": {column: {stat: predicate}}} if column else {stat: predicate}
    return COMPLETE | config(assertions={"tables": {table: entry}})


def line_of(finding, files):
    return files[finding.span.path].splitlines()[finding.span.line - 1].strip()


def test_a_project_that_is_in_order_is_clean():
    assert lint(COMPLETE | config()) == []


PREDICATES = [
    ("", "row_count", {"min": 100, "max": 100}, {"min": 101}, "row-count-mismatch"),
    ("shipped_on", "null_count", 20, 0, "null-count-mismatch"),
    ("shipped_on", "null_rate", {"max": 0.2, "min": None}, {"max": 0.1}, "null-rate-mismatch"),
    ("status", "cardinality", 3, {"max": 2}, "cardinality-mismatch"),
    ("status", "cardinality_ratio", {"max": 0.5}, 1, "cardinality-ratio-mismatch"),
    ("shipped_on", "nullable", True, False, "nullable-mismatch"),
    ("shipped_on", "sql_type", "DATE", "date", "sql-type-mismatch"),
    ("status", "classification", "categorical", "text", "classification-mismatch"),
    ("status", "distribution", "imbalanced", "uniform", "distribution-mismatch"),
    ("status", "candidate_key", False, True, "candidate-key-mismatch"),
    ("grower_id", "accepted_values", [1, 2, 3, None], [1], "accepted-values-violated"),
    ("total", "range.min", {"min": 1.5}, {"min": 2}, "range-out-of-bounds"),
    (
        "placed_at",
        "range.max",
        "2026-02-28T17:00:00-01:00",
        {"max": date(2026, 2, 28)},
        "range-out-of-bounds",
    ),
    ("total", "percentiles.p25", 20, 21, "percentile-mismatch"),
    ("placed_at", "freshness.classification", "stale", "live", "freshness-mismatch"),
    ("placed_at", "freshness.max_age_days", 9, {"max": 8}, "freshness-age-mismatch"),
    ("email", "looks_like", "email", "url", "looks-like-mismatch"),
]


@pytest.mark.parametrize(("column", "stat", "holds", "fails", "code"), PREDICATES)
def test_a_predicate_fails_on_its_line(column, stat, holds, fails, code):
    table = GROWERS if column == "email" else ORDERS
    assert lint(asserting(table, column, stat, holds)) == []
    files = asserting(table, column, stat, fails)
    (finding,) = lint(files)
    assert (finding.rule, finding.span.path) == (f"assertion.{code}", CONFIG)
    assert line_of(finding, files).startswith(f"{stat}:")
    assert finding.related[0].span.path.endswith("statistics.yaml")


NO_ANSWER = [
    ("seeds.main.Orders", "", "row_count", 1, ["unknown-table"]),
    ("gone", "a", "nulls", 0, ["unknown-table", "unknown-stat"]),
    (ORDERS, "Status", "null_count", 0, ["unknown-column"]),
    (ORDERS, "status", "parts", {}, ["unknown-stat"]),
    (ORDERS, "status", "nullable", 0, ["malformed-predicate"]),
    (ORDERS, "status", "null_count", {"max": None}, ["malformed-predicate"]),
    (ORDERS, "status", "null_count", {"max": 0, "mni": 0}, ["malformed-predicate"]),
    (ORDERS, "status", "accepted_values", [1], ["malformed-predicate"]),
    (ORDERS, "status", "freshness.classification", 1, ["malformed-predicate"]),
    (ORDERS, "", "row_count", None, ["malformed-predicate"]),
    (ORDERS, "", "columns", [], []),
    (ORDERS, "", "rows", 1, ["malformed-block"]),
    (ORDERS, "", "columns", ["status"], ["malformed-block"]),
    (ORDERS, "status", "range.min", 0, ["inapplicable-stat"]),
    (ORDERS, "total", "accepted_values", [20], ["inapplicable-stat"]),
    (ORDERS, "grower_id", "looks_like", "numeric_string", ["inapplicable-stat"]),
    ("seeds.main.visits", "grower_id", "accepted_values", [1], ["inapplicable-stat"]),
    ("seeds.main.open_orders", "", "row_count", 1, ["inapplicable-stat"]),
    (GROWERS, "born_on", "range.min", "x", ["redacted-stat"]),
]


@pytest.mark.parametrize(("table", "column", "stat", "predicate", "expected"), NO_ANSWER)
def test_a_predicate_with_no_answer_says_why(table, column, stat, predicate, expected):
    found = codes(asserting(table, column, stat, predicate))
    assert found == [f"assertion.{code}" for code in expected]


QUERY = {"name": "orphans", "sql": "select 0", "expect": 0}
QUERIES = [
    ([QUERY, QUERY | {"name": "other", "expect": "empty", "severity": "warning"}], []),
    ([QUERY, QUERY], ["duplicate-query-name"]),
    ([QUERY | {"expect": False}], ["malformed-block"]),
    ([{"name": "orphans", "expect": 0}], ["malformed-block"]),
    ([QUERY | {"expects": 0}], ["malformed-block"]),
    (QUERY, ["malformed-block"]),
]


@pytest.mark.parametrize(("queries", "expected"), QUERIES)
def test_the_shape_of_queries(queries, expected):
    found = codes(COMPLETE | config(assertions={"queries": queries}))
    assert found == [f"assertion.{code}" for code in expected]


def test_every_assertion_code_is_tested():
    tested = {row[-1] for row in PREDICATES}.union(*(row[-1] for row in NO_ANSWER + QUERIES))
    declared = {code for code in load_catalogue() if code.startswith("assertion.")}
    assert {f"assertion.{code}" for code in tested} == declared


def test_a_failed_assertion_repeats_no_sensitive_value():
    files = asserting(ORDERS, "status", "accepted_values", ["paid"])
    assert "'open'" in lint(files)[0].message
    finding = lint(edited({"status/inferred": {"sensitivity": "health"}}, files))[0]
    assert ("open" in finding.message, finding.source) == (False, None)


@pytest.mark.parametrize(
    ("rules", "lines"),
    [
        ([*REDACT, {"columns": ["*.status"]}], ["status:"]),
        ([*REDACT, {"columns": ["status", "*.open_orders.*", "*.taste", "*.contract"]}], []),
        ([*REDACT, {"columns": ["*.plot"]}], ["plot:"]),
        ([*REDACT, {"columns": ["*.readings"]}], ["'[*]':"]),
        ([*REDACT, {"sensitivity": ["contact"]}], ["redacted: hash"]),
        ([{"sensitivity": ["contact"]}, *REDACT], []),
        (REDACT[:2], ["redacted: drop"]),
    ],
)
def test_markers_follow_the_last_rule_that_covers_them(rules, lines):
    files = COMPLETE | config(rules)
    findings = lint(files)
    assert [line_of(finding, files) for finding in findings] == lines
    assert {finding.rule for finding in findings} <= {"privacy.redaction-not-applied"}


def test_a_connections_rules_replace_the_defaults():
    top = {"defaults": {"profile": {"redact": [{"columns": ["*.status"]}]}}}
    assert codes(COMPLETE | config(top=top)) == []
    assert len(codes(COMPLETE | config([], top=top))) == len(REDACT)


def read(**tables):
    return {"read": {"tables": tables}}


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"adapter": "duck"}, "adapter: duck"),
        ({"auto": "maybe"}, "auto: maybe"),
        ({"assertions": None}, "assertions: null"),
        ({"run": {"parallelism": 2}}, "parallelism: 2"),
        ({"redact": [{"with": "drop"}]}, "- with: drop"),
        ({"profile": read(mode="sample")}, "mode: sample"),
        ({"top": {"defaults": {"profile": read(mode="sample")}}}, "mode: sample"),
        ({"profile": read(mode="full", filter="a")}, "filter: a"),
        ({"profile": read(mode="sample", fraction=0.5, max_rows=1)}, "max_rows: 1"),
        ({"rules": [{"profile": read(mode="filter")}]}, "mode: filter"),
        ({"rules": [{"profile": {}}]}, "- profile: {}"),
        (
            {
                "rules": [
                    {"match": {"min_rows": 1}, "profile": {"read": {"views": {"mode": "full"}}}}
                ]
            },
            "views:",
        ),
    ],
)
def test_an_invalid_setting_is_one_finding_on_its_line(changes, line):
    files = COMPLETE | config(**changes)
    (finding,) = lint(files)
    assert (finding.rule, line_of(finding, files)) == ("config.invalid", line)


def test_a_rule_may_change_a_parameter_of_the_connections_mode():
    rules = [{"profile": read(fraction=0.1)}]
    assert lint(COMPLETE | config(profile=read(mode="sample", max_rows=9), rules=rules)) == []


def test_a_connection_may_repeat_the_default_mode():
    top = {"defaults": {"profile": read(mode="sample", max_rows=9)}}
    assert lint(COMPLETE | config(profile=read(mode="sample"), top=top)) == []


def test_an_unknown_key_leaves_the_rest_checked():
    files = asserting(ORDERS, "", "row_count", 1)
    files[CONFIG] = files[CONFIG].replace("redact:", "redcat:")
    findings = lint(files)
    assert [f.rule for f in findings] == ["config.unknown-key", "assertion.row-count-mismatch"]
    assert findings[0].message.endswith("did you mean `redact`?")


def test_no_change_to_the_configuration_is_a_crash():
    block = {
        "tables": {ORDERS: {"row_count": {"min": 1}, "columns": {"total": {"range.min": 1.5}}}}
    }
    rules = [{"match": {"tables": ["*"]}, "profile": read(mode="sample", fraction=0.5)}]
    mutator = Mutator(config(assertions=block | {"queries": [QUERY]}, rules=rules))
    noticed = sum(bool(lint(COMPLETE | {CONFIG: mutator.mutate(n).text})) for n in range(150))
    assert noticed > 100


@pytest.mark.parametrize(
    ("auto", "other", "expected"),
    [(False, False, ["config.no-print"]), (True, True, ["config.no-print"]), (True, False, [])],
)
def test_which_connections_need_a_print(auto, other, expected):
    data = yaml.safe_load(config(auto=auto)[CONFIG])
    data["connections"]["other"] = {"adapter": "mysql", "auto": other}
    assert codes(COMPLETE | {CONFIG: dump(data)}) == expected


def test_a_print_outside_the_repository_is_not_called_clean():
    (finding,) = lint(config(output="../prints"))
    assert (finding.rule, finding.severity.value) == ("config.no-print", "warning")


@pytest.mark.parametrize("scope", ["", f"dbt/{CONFIG}", ROOT, f"{TABLES}/orders/ddl.sql"])
def test_either_end_finds_the_other(scope):
    assertions = {"tables": {ORDERS: {"row_count": 1}}}
    files = COMPLETE | {f"dbt/{CONFIG}": config(output="../prints", assertions=assertions)[CONFIG]}
    assert codes(files, (scope,)) == ["assertion.row-count-mismatch"]
    assert codes(files, (f"{TABLES}/visits",)) == []


def test_a_failed_table_is_an_error_in_a_project():
    files = edited({"orders.entry/max_age_days": DROP})
    assert codes(files) == []
    assert codes(files | config()) == ["manifest.failed-table"]


def aged(days):
    time = f"{datetime.now(timezone.utc) - timedelta(days=days):%Y-%m-%dT%H:%M:%SZ}"
    return COMPLETE | {MANIFEST: COMPLETE[MANIFEST].replace("2026-03-10T12:00:00Z", time)}


@pytest.mark.parametrize(
    ("match", "is_stale"),
    [
        ({"tables": ["*.orders"]}, True),
        ({"tables": ["orders"]}, False),
        ({"exclude": ["seeds.*"]}, False),
        ({"min_rows": 1}, False),
    ],
)
def test_a_rule_sets_the_age_of_the_tables_that_it_matches(match, is_stale):
    rules = [{"match": match, "profile": {"freshness": {"max_age_days": 2}}}]
    assert codes(aged(3) | config(rules=rules)) == ["manifest.stale"] * is_stale


def test_the_manifests_limit_comes_first_and_a_week_last():
    unset = config(profile={"freshness": {}})
    assert (codes(aged(6) | unset), codes(aged(8) | unset)) == ([], ["manifest.stale"])
    assert codes(edited({"orders.entry/max_age_days": 2}, aged(3)) | config()) == ["manifest.stale"]
    assert codes(aged(8)) == []


def test_max_age_makes_age_an_error_that_is_never_new(project):
    project.commit()
    project.write(aged(3) | config())
    (finding,) = project.report("prints", "--max-age", "48H")["findings"]
    assert (finding["rule"], finding["severity"]) == ("manifest.stale", "error")
    assert project.run("prints", "--max-age", "4d", "--fail-on", "note").returncode == 0
    assert project.run("prints", "--max-age=1s", "--base=HEAD", "--new-only").returncode == 0
    assert project.run("prints", "--max-age", "1d12h").returncode == 2


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (config([*REDACT, {"columns": ["*.status"]}]), "privacy.redaction-not-applied"),
        (dict.fromkeys(SAMPLE), "config.no-print"),
    ],
)
def test_a_commit_is_checked_against_the_files_that_it_leaves_alone(project, change, rule):
    project.commit(COMPLETE | config())
    project.write(change)
    project.git("add", "-A")
    paths = project.git("diff", "--cached", "--name-only").split()
    findings = project.report("prints", "--staged", "--new-only", *paths)["findings"]
    assert [finding["rule"] for finding in findings] == [rule]

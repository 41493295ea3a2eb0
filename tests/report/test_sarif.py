from urllib.parse import unquote

from lakelint.checks.catalogue import load_catalogue
from lakelint.findings import Severity
from lakelint.report import View, render
from tests.report.results import WAIVER, chain, finding, hostile_result, removal, shown
from tests.report.sarif_checks import accepted_by_github, assert_valid


def sarif(*findings, **fields):
    return accepted_by_github(shown("sarif", *findings, **fields))


def results(log):
    return [found for run in log["runs"] for found in run["results"]]


def place(found):
    return found["locations"][0]["physicalLocation"]


def test_a_clean_run_has_an_empty_list_of_results():
    log = sarif()
    assert log["runs"][0]["results"] == []
    assert_valid(log)


def test_every_rule_is_described():
    log = sarif(*[finding(rule=code) for code in load_catalogue()])
    assert len(log["runs"][0]["tool"]["driver"]["rules"]) == len(load_catalogue())
    assert_valid(log)


def test_a_downgraded_finding_keeps_its_level():
    [found] = results(sarif(finding(severity=Severity.WARNING)))
    assert (found["level"], found["ruleIndex"]) == ("warning", 0)


def test_the_snippet_is_the_span_and_never_a_protected_line():
    visible, hidden = results(sarif(finding(), finding(source=None)))
    assert place(visible)["region"]["snippet"] == {"text": "amt"}
    assert "snippet" not in place(hidden)["region"]


def test_findings_that_the_base_has_are_kept():
    assert len(results(sarif(finding(), existing=(finding(line=9),)))) == 2


def test_a_waived_change_opens_no_alert():
    log = sarif(changes=[removal(waiver=WAIVER)])
    [notice] = log["runs"][0]["invocations"][0]["toolExecutionNotifications"]
    assert results(log) == [] and notice["properties"]["owner"] == "@finance"
    assert_valid(log)


def test_the_message_links_to_each_related_location():
    log = sarif(changes=[chain(2000)])
    [found] = results(log)
    for related in found["relatedLocations"]:
        uri = related["physicalLocation"]["artifactLocation"]["uri"]
        assert f"[{uri}:21]({related['id']})" in found["message"]["text"]
    assert "and 1,901 more" in found["message"]["text"]
    assert_valid(log)


def test_paths_are_percent_encoded():
    paths = ["my data/100% #1 é?.yaml", "a:b.yaml", "%41.yaml", "顧客.yaml"]
    log = sarif(*map(finding, paths))
    assert [unquote(place(found)["artifactLocation"]["uri"]) for found in results(log)] == paths
    assert_valid(log)


def test_text_from_files_is_neither_a_link_nor_a_placeholder():
    log = accepted_by_github(render("sarif", hostile_result(), View()))
    for found in results(log):
        assert "](https" not in found["message"]["text"] and "{{0}}" in found["message"]["text"]
    assert_valid(log)


def test_30000_findings_are_all_there_within_the_limits():
    levels = list(Severity)
    log = sarif(
        *[
            finding(f"é {n % 900}%#.yaml", n + 1, severity=levels[n % 3], message=f"{n**3:x}")
            for n in range(30_000)
        ]
    )
    assert len({found["partialFingerprints"]["lakelint/v1"] for found in results(log)}) == 30_000
    assert {found["level"] for found in log["runs"][1]["results"]} == {"note"}
    assert_valid(log)

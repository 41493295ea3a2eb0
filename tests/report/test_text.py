import re

import pytest

from lakelint.documents import Span
from lakelint.findings import Edit, Related, Severity
from lakelint.report import View
from tests.report.results import chain, finding, removal, shown


def excerpt(source, word):
    found = finding(source=source, column=source.index(word) + 1, length=len(word))
    return [line[5:] for line in shown("text", found).split("\n")[1:3]]


def test_a_finding_shows_its_line_evidence_and_help():
    related = (Related(Span("_domain.yaml", 4, 1, 2), "the policy"),)
    found = finding(related=related, fix=(Edit(0, 1, ""),))
    assert shown("text", found, base="0123456789abcdef", suppressed=3) == (
        "orders.yaml:3:5: error contract.repeated-key [*] `amt` is wrong\n"
        " 3 |   - amt: 1\n"
        "   |     ^^^\n"
        "   = see _domain.yaml:4: the policy\n"
        "   = help: mend it\n"
        "\n"
        "Compared with commit 0123456789ab.\n"
        "1 error in 2 files (3 suppressed).\n"
        "[*] 1 fixable with --fix.\n"
    )


def test_a_clean_run_is_one_line():
    assert (
        shown("text", existing=(finding(),)) == "No findings in 2 files (1 already at the base).\n"
    )


def test_a_protected_line_is_not_shown():
    assert "|" not in shown("text", finding(source=None))


@pytest.mark.parametrize(
    ("source", "word", "line", "carets"),
    [
        ("\ta:\tbad", "bad", "    a:    bad", "          ^^^"),
        ("名前: 顧客 # x", "顧客", "名前: 顧客 # x", "      ^^^^"),
        ("cafe\u0301: bad", "bad", "cafe\u0301: bad", "      ^^^"),
        ("\x1b[0m bad", "bad", "\\x1b[0m bad", "        ^^^"),
        ("a ##[x] bad", "[x]", "a ##\\[x] bad", "    ^^^^"),
    ],
)
def test_carets_sit_under_the_span(source, word, line, carets):
    assert excerpt(source, word) == [line, carets]


@pytest.mark.parametrize("before", [0, 50, 118, 100_000])
@pytest.mark.parametrize("after", [0, 100_000])
def test_a_long_line_is_windowed_around_the_span(before, after):
    line, carets = excerpt("a" * before + "BAD" + "z" * after, "BAD")
    assert len(line) <= 126 and carets.strip() == "^^^"
    assert line[carets.index("^") :].startswith("BAD")
    assert line.endswith("...") == bool(after)


def test_colour_only_adds_escape_codes():
    coloured = shown("text", changes=[removal()], view=View(colour=True))
    assert "\x1b[1;31merror" in coloured
    assert re.sub("\x1b\\[[\\d;]*m", "", coloured) == shown("text", changes=[removal()])


def test_consumers_are_listed_once_with_their_routes():
    assert shown("text", changes=[removal()]).split("\n")[3:10] == [
        "   = broken: ledger at ledger.yaml:21 (transformations[0])",
        "       via orders.amt -> ledger.amt",
        "   = impacted: revenue at revenue.yaml:21 (transformations[0])",
        "       via orders.amt -> ledger.amt -> revenue.amt",
        "   = revalidate: churn at churn.yaml:21 (transformations[0]): it runs Python",
        "       via orders.amt -> churn.amt",
        "   = help: run `lakelint waive 5eed`",
    ]


def test_long_lists_say_how_much_is_left_out():
    text = shown("text", changes=[chain(2000)])
    assert "impacted: 1,989 more" in text and text.count("\n") < 40


def test_statistics_replace_the_findings():
    findings = [finding(severity=Severity.NOTE)] * 12 + [finding()]
    assert shown("text", *findings, view=View(statistics=True)) == (
        "12  note     contract.repeated-key      A key is written twice\n"
        " 1  error    contract.repeated-key      A key is written twice\n"
        "\n"
        "1 error, 12 notes in 2 files.\n"
    )

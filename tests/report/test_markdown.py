"""Rendered with cmark-gfm, the parser that GitHub uses."""

import re
from html.parser import HTMLParser

import cmarkgfm
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lakelint.findings import Severity
from lakelint.report import View, render
from lakelint.report.markdown import Summary
from lakelint.report.markdown_text import prose
from lakelint.report.mermaid import blast_radius, has_branches
from tests.report.results import (
    HOSTILE,
    WAIVER,
    chain,
    finding,
    hostile_result,
    removal,
    result,
    shown,
)

PIECES = [*HOSTILE.split(" "), *"`\\|[]()<>*_ a@", "``", "`a`", "\n\n", "http://a.test"]


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.outside_code, self.in_code = [], "", "", False
        unsafe = cmarkgfm.Options.CMARK_OPT_UNSAFE
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, unsafe))

    def handle_starttag(self, tag, attrs):
        self.in_code = tag == "code"
        self.outside_code += " "
        self.tags += [] if self.in_code else [tag]

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, data):
        self.text += data
        self.outside_code += "" if self.in_code else data


def summary_of(outcome, most_bytes=1_000_000):
    return Summary(outcome, View(), str, lambda span: "https://host.test/f").within(most_bytes)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
@example(HOSTILE)
def test_text_from_files_never_changes_the_page_or_mentions_anyone(text):
    page = Page(summary_of(hostile_result(text + "x")))
    assert page.tags == Page(summary_of(hostile_result("plain"))).tags
    assert not re.search(r"[@$]|#\d|GH-\d|:\w+:", page.outside_code)


def test_escaped_text_reads_as_it_was_written():
    text = r"a_b *c* [d](e) <f> &amp; g\h ~i~ @j #1 __k__ `"
    assert Page(prose(text)).text.strip() == text


def test_sections_come_in_the_order_a_reviewer_needs():
    added = removal(waiver=WAIVER._replace(added=True))
    text = shown("markdown", finding(line=8), changes=[removal(), added], base="abc")
    assert re.findall("(?m)^#+ (.*)", text) == [
        "❌ lakelint failed: 1 breaking change",
        "Schema changes",
        "Other findings",
        "Waivers",
    ]
    assert "Added here" in text and "commit abc" in text


def test_the_verdict_follows_the_threshold():
    warned = result(finding(severity=Severity.WARNING))
    assert "passed" in render("markdown", warned, View())
    assert "failed" in render("markdown", warned, View(Severity.WARNING))


def test_the_size_is_bounded_and_every_list_says_what_is_missing():
    changes = [removal(message=f"é{n}" * 150) for n in range(2000)]
    changes += [removal(waiver=WAIVER, message="é" * 500)] * 2000
    huge = result(*[finding(line=n + 9) for n in range(30_000)], changes=changes)
    for limit in (65_000, 1_000_000):
        text = summary_of(huge, limit)
        assert limit / 2 < len(text.encode()) <= limit
        assert re.findall(r"more (\w+) did not fit", text) == ["changes", "findings", "waivers"]
        assert text.count("<details>") == text.count("</details>")


def test_the_diagram_follows_the_routes():
    edges = re.findall(r"(\w+) (-\S+>) \w+\[\"(\w+)", blast_radius([removal()]))
    assert edges == [("c0", "-->", "ledger"), ("c0_0", "-->", "revenue"), ("c0", "-.->", "churn")]


def test_a_diagram_is_drawn_only_where_routes_fork():
    change = removal()
    assert "mermaid" not in shown("markdown", changes=[change]) and not has_branches([chain(9)])
    forked = change._replace(impacted=(*change.impacted, change.impacted[0]._replace(name="tax")))
    assert "```mermaid" in shown("markdown", changes=[forked])


def test_the_changes_that_decide_on_a_diagram_are_those_it_draws():
    change = removal()
    forked = change._replace(impacted=(*change.impacted, change.impacted[0]._replace(name="tax")))
    unread = change._replace(broken=(), impacted=(), revalidate=())
    assert has_branches([*[unread] * 5, forked])
    assert not has_branches([*[chain(9)] * 5, forked])


def test_the_diagram_is_bounded():
    diagram = blast_radius([chain(2000)] * 50)
    assert diagram.count("\n") < 45 and "1996 more" in diagram and "45 more changes" in diagram


def test_a_label_holds_no_mermaid_syntax():
    for piece in PIECES:
        for label in re.findall(r'\["(.*)"\]', blast_radius(hostile_result(piece).changes[:1])):
            assert re.fullmatch(r"(?:[\w .]|#\d+;)*<br>[a-z ]+", label)


def test_a_change_that_is_only_a_note_gets_no_advice():
    change = removal()
    note = change._replace(finding=change.finding._replace(severity=Severity.NOTE))
    assert "What to do" in shown("markdown", changes=[change])
    assert "What to do" not in shown("markdown", changes=[note])

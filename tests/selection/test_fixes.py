from lakelint.documents import Span
from lakelint.findings import Edit, Finding, Severity
from lakelint.selection.fixes import plan_fixes
from tests.memory_tree import MemoryTree


def planned(text, *fixes):
    span = Span("a.yaml", 1, 1, 2)
    findings = [Finding("X", Severity.NOTE, "", "", span, None, "", fix=fix) for fix in fixes]
    plans = plan_fixes(MemoryTree({"a.yaml": text}), findings)
    return [(plan.rewrite.after.decode(), plan.findings) for plan in plans]


def test_a_fix_that_overlaps_another_waits_whole():
    late = (Edit(0, 1, "z"), Edit(4, 6, "9"))
    assert planned("a: 1234", (Edit(3, 5, "0"),), late) == [("a: 034", 1)]


def test_an_edit_that_two_findings_share_is_made_once():
    assert planned("a: 1", (Edit(4, 4, "0"),), (Edit(4, 4, "0"),)) == [("a: 10", 2)]


def test_new_lines_end_as_the_files_do():
    assert planned("a: 1\r\n", (Edit(6, 6, "b: 2\nc: 3\r\n"),)) == [("a: 1\r\nb: 2\r\nc: 3\r\n", 1)]


def test_a_fix_that_would_break_the_file_is_dropped():
    assert planned("a: 1", (Edit(3, 4, "["),)) == []

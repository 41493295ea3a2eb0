"""GitLab's Code Quality report."""

from lakelint.findings import Severity
from lakelint.findings.result import Result
from lakelint.report import View
from lakelint.report.annotations import annotations_of
from lakelint.report.json_text import json_text
from lakelint.report.paths import from_repository

SEVERITIES = {Severity.ERROR: "critical", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render(result: Result, view: View) -> str:
    issues = [
        {
            "description": annotation.message,
            "content": {"body": _as_code_block(annotation.text)},
            "check_name": annotation.rule,
            "fingerprint": annotation.fingerprint,
            "severity": SEVERITIES[annotation.severity],
            "location": {"path": annotation.span.path, "lines": {"begin": annotation.span.line}},
        }
        for annotation in annotations_of(result, from_repository(result.root))
    ]
    return json_text(issues)


def _as_code_block(text: str) -> str:
    """The body is Markdown."""
    return "    " + text.replace("\n", "\n    ")

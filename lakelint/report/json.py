"""The JSON report."""

import json

from lakelint.findings.result import Result
from lakelint.report import View


def render(result: Result, view: View) -> str:
    findings = [
        {"rule": f.rule, "severity": f.severity.value, "message": f.message, **f.span._asdict()}
        for f in result.findings
    ]
    changes = [
        {
            "path": c.span.path,
            "column": c.column,
            "change": c.kind,
            "verdict": c.verdict.value,
            "broken": [consumer.span._asdict() for consumer in c.broken],
            "impacted": [consumer.span._asdict() for consumer in c.impacted],
            "revalidate": [consumer.span._asdict() for consumer in c.revalidate],
        }
        for c in result.changes
    ]
    return json.dumps({"version": 1, "findings": findings, "changes": changes}) + "\n"

"""The JSON report."""

from typing import Any

from lakelint.findings import Finding, Severity
from lakelint.findings.change import Change, Consumer, Waiver
from lakelint.findings.logic import LogicChange
from lakelint.findings.result import Result
from lakelint.report import View
from lakelint.report.json_text import json_text
from lakelint.report.paths import ShowPath, from_working_directory
from lakelint.report.routes import Routes
from lakelint.report.wording import by_rule, waived

Json = dict[str, Any]


def render(result: Result, view: View) -> str:
    shown = from_working_directory(result.root)
    routes = Routes()
    report: Json = {
        "version": 1,
        "base": result.base or None,
        "findings": [_finding(finding, shown) for finding in result.findings],
        "changes": [_change(change, shown, routes) for change in result.changes],
        "summary": {
            "files": result.files,
            **{f"{severity.value}s": result.total(severity) for severity in Severity},
            "suppressed": result.suppressed,
            "waived": len(waived(result)),
            "existing": len(result.existing),
        },
    }
    if result.logic is not None:
        report["logic"] = [_logic(change, shown) for change in result.logic]
    if result.coverage:
        report["coverage"] = result.coverage._asdict()
    if view.statistics:
        report["statistics"] = [
            {"rule": rule, "severity": severity.value, "count": count}
            for rule, severity, count in by_rule(result.findings)
        ]
    return json_text(report)


def _finding(finding: Finding, shown: ShowPath) -> Json:
    span = finding.span
    return {
        "rule": finding.rule,
        "severity": finding.severity.value,
        "message": finding.message,
        "help": finding.help,
        "fingerprint": finding.fingerprint,
        "path": shown(span.path),
        "line": span.line,
        "column": span.column,
        "end_line": span.line,
        "end_column": span.end_column,
        "fixable": bool(finding.fix),
        "related": [
            {"path": shown(at.path), "line": at.line, "column": at.column, "message": message}
            for at, message in finding.related
        ],
    }


def _change(change: Change, shown: ShowPath, routes: Routes) -> Json:
    return {
        "asset": change.asset,
        "path": shown(change.span.path),
        "line": change.span.line,
        "column": change.column,
        "hash": change.hash,
        "change": change.kind,
        "before": change.before,
        "after": change.after,
        "verdict": change.verdict.value,
        "message": change.message,
        "waiver": _waiver(change.waiver) if change.waiver else None,
        "broken": [consumer_json(consumer, shown, routes) for consumer in change.broken],
        "impacted": [consumer_json(consumer, shown, routes) for consumer in change.impacted],
        "revalidate": [consumer_json(consumer, shown, routes) for consumer in change.revalidate],
    }


def _logic(change: LogicChange, shown: ShowPath) -> Json:
    return {
        "asset": change.asset,
        "path": shown(change.span.path),
        "line": change.span.line,
        "kind": change.kind,
        "column": change.column,
        "edits": [edit._asdict() for edit in change.edits],
        "cause": change.cause or None,
        "reaches": [
            {"name": each.name, "path": shown(each.path), "column": each.column}
            for each in change.reaches
        ],
    }


def consumer_json(consumer: Consumer, shown: ShowPath, routes: Routes) -> Json:
    return {
        "name": consumer.name,
        "path": shown(consumer.span.path),
        "line": consumer.span.line,
        "node": consumer.node,
        "reference": consumer.reference,
        "reason": consumer.reason or None,
        "test": consumer.is_test,
        "route": routes.labels(consumer.via),
    }


def _waiver(waiver: Waiver) -> Json:
    return {
        "reason": waiver.reason,
        "owner": waiver.owner,
        "expires": waiver.expires.isoformat(),
        "consumers": waiver.consumers,
        "added": waiver.added,
    }

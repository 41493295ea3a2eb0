"""SARIF 2.1.0, in the form that GitHub Code Scanning reads."""

import re
from functools import cache
from inspect import cleandoc
from typing import Any

import attr
import sarif_om as om  # type: ignore[import-untyped]

from lakelint import __version__
from lakelint.checks.catalogue import find_rule
from lakelint.checks.rules import Rule
from lakelint.documents import Span
from lakelint.findings import Finding
from lakelint.findings.change import Change, Waiver
from lakelint.findings.finding import Offer
from lakelint.findings.result import Result
from lakelint.report import View
from lakelint.report.json_text import json_text
from lakelint.report.paths import as_uri, from_repository
from lakelint.report.terminal import printable
from lakelint.report.wording import clipped, waived, waiver_terms, worst_first

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# Not primaryLocationLineHash: upload-sarif fills that in, and warns if it finds another value.
FINGERPRINT_KEY = "lakelint/v1"

# GitHub's limits.
MOST_RESULTS_PER_RUN = 25_000
MOST_RELATED = 99
LONGEST_DESCRIPTION = 1024

LONGEST_MESSAGE = 2000
LONGEST_SNIPPET = 500


def render(result: Result, view: View) -> str:
    # An upload closes every alert that it lacks, so what the base already had belongs here too.
    findings = worst_first([*result.findings, *result.existing])
    builder = _Builder(result)
    runs = [builder.run("lakelint", findings[:MOST_RESULTS_PER_RUN])]
    for start in range(MOST_RESULTS_PER_RUN, len(findings), MOST_RESULTS_PER_RUN):
        # GitHub refuses two runs of one tool and category, and the category is the user's.
        tool = f"lakelint-{len(runs) + 1}"
        runs.append(builder.run(tool, findings[start : start + MOST_RESULTS_PER_RUN]))
    # GitHub opens an alert even for a suppressed result, so a waived change is a notification.
    notices = [builder.waiver_notice(change, waiver) for change, waiver in waived(result)]
    runs[0].invocations = [
        om.Invocation(execution_successful=True, tool_execution_notifications=notices or None)
    ]
    log = om.SarifLog(runs=runs, version="2.1.0", schema_uri=SCHEMA)
    return json_text(log, _as_json)


class _Builder:
    def __init__(self, result: Result) -> None:
        self._base = result.base
        self._is_external = result.is_external
        self._shown = from_repository(result.root)
        self._artifact = cache(lambda path: om.ArtifactLocation(uri=as_uri(self._shown(path))))

    def run(self, tool: str, findings: list[Finding]) -> om.Run:
        codes = sorted({finding.rule for finding in findings})
        indexes = {code: index for index, code in enumerate(codes)}
        rules = [_descriptor(_rule(code)) for code in codes]
        return om.Run(
            tool=om.Tool(om.ToolComponent(name=tool, semantic_version=__version__, rules=rules)),
            column_kind="unicodeCodePoints",
            results=[self._result(finding, indexes[finding.rule]) for finding in findings],
            properties={"baseCommit": self._base} if self._base else None,
        )

    def waiver_notice(self, change: Change, waiver: Waiver) -> om.Notification:
        return om.Notification(
            level="note",
            message=om.Message(text=_plain(f"{change.message}; {waiver_terms(waiver)}")),
            locations=[self._location(change.span)],
            properties={"hash": change.hash, "owner": waiver.owner, "expires": str(waiver.expires)},
        )

    def _result(self, finding: Finding, rule_index: int) -> om.Result:
        lines = [_plain(finding.message)]
        related = []
        for number, (span, message) in enumerate(finding.related[:MOST_RELATED], 1):
            note = _plain(message)
            label = re.sub(r"[\\\[\]]", r"\\\g<0>", _plain(f"{self._shown(span.path)}:{span.line}"))
            if self._is_external(span):  # A location has to be in the repository.
                lines.append(f"{label}: {note}")
                continue
            related.append(self._location(span, id=number, message=om.Message(text=note)))
            # GitHub shows a related location only if the message links to it.
            lines.append(f"[{label}]({number}): {note}")
        if len(finding.related) > MOST_RELATED:
            lines.append(f"and {len(finding.related) - MOST_RELATED:,} more")
        if finding.help and finding.help != _rule(finding.rule).help:
            lines.append(f"help: {_plain(finding.help)}")
        return om.Result(
            rule_id=finding.rule,
            rule_index=rule_index,
            level=finding.severity.value,
            message=om.Message(text="\n".join(lines)),
            locations=[self._location(finding.span, finding.source)],
            related_locations=related or None,
            fixes=[self._fix(finding.span.path, finding.offer)] if finding.offer else None,
            partial_fingerprints={FINGERPRINT_KEY: finding.fingerprint},
        )

    def _fix(self, path: str, offer: Offer) -> om.Fix:
        replacements = []
        for edit in offer.edits:
            start, end = offer.position(edit.start), offer.position(edit.end)
            region = om.Region(
                start_line=start[0], start_column=start[1], end_line=end[0], end_column=end[1]
            )
            inserted = om.ArtifactContent(text=edit.replacement)
            replacements.append(om.Replacement(deleted_region=region, inserted_content=inserted))
        change = om.ArtifactChange(self._artifact(path), replacements)
        return om.Fix([change], description=om.Message(text=_plain(offer.title)))

    def _location(self, span: Span, source: str | None = None, **more: object) -> om.Location:
        region = om.Region(
            start_line=span.line,
            start_column=span.column,
            end_line=span.line,
            end_column=span.end_column,
        )
        if source and span.end_column - span.column <= LONGEST_SNIPPET:
            region.snippet = om.ArtifactContent(text=source[span.column - 1 : span.end_column - 1])
        physical = om.PhysicalLocation(artifact_location=self._artifact(span.path), region=region)
        return om.Location(physical_location=physical, **more)


def _rule(code: str) -> Rule:
    rule = find_rule(code)
    assert rule, f"{code} is not declared"
    return rule


def _descriptor(rule: Rule) -> om.ReportingDescriptor:
    explanation = cleandoc(rule.explanation)
    opening = " ".join(explanation.partition("\n\n")[0].split())
    manual = f"{explanation}\n\nWhat to do: {rule.help}" if rule.help else explanation
    # An indented example is a code block only after an empty line.
    markdown = re.sub(r"(?m)^(\S.*:)\n(?=    )", r"\1\n\n", manual)
    return om.ReportingDescriptor(
        id=rule.code,
        short_description=om.MultiformatMessageString(text=_braced(rule.title)),
        full_description=om.MultiformatMessageString(
            text=clipped(_braced(opening), LONGEST_DESCRIPTION)
        ),
        help=om.MultiformatMessageString(text=manual, markdown=markdown),
        default_configuration=om.ReportingConfiguration(level=rule.severity.value),
        properties={"tags": ["data"]},
    )


def _plain(text: str) -> str:
    """Text that SARIF reads as neither a link nor a placeholder."""
    return _braced(printable(clipped(text, LONGEST_MESSAGE))).replace("](", "] (")


def _braced(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _as_json(node: Any) -> dict[str, Any]:
    """sarif-om has classes but no serialiser."""
    values = vars(node)
    return {
        key: values[name]
        for name, key, default in _fields(node.__class__)
        if values[name] is not None and values[name] != default
    }


@cache
def _fields(kind: Any) -> list[tuple[str, str, object]]:
    """Each attribute with its JSON key and the value that need not be written."""
    fields = []
    for field in attr.fields(kind):
        default = field.default
        if field.name == "level":
            default = None  # Left out, it would be the rule's level and not "warning".
        elif hasattr(default, "factory"):
            default = default.factory()
        fields.append((field.name, field.metadata["schema_property_name"], default))
    return fields

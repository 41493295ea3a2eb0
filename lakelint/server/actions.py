"""Quick fixes: a finding's own fix, a star written out, and a comment that suppresses a finding."""

from collections.abc import Iterable, Iterator, Sequence

from lsprotocol import types

from lakelint.findings import Edit, Finding
from lakelint.findings.change import Change
from lakelint.findings.finding import Offer
from lakelint.navigation.stars import expand_star
from lakelint.selection.suppressing import suppression_of
from lakelint.server.connection import Connection
from lakelint.server.diagnostics import diagnostic_of
from lakelint.server.edits import workspace_edit
from lakelint.server.session import Caret

_QUICK_FIX = types.CodeActionKind.QuickFix


def register(server: Connection) -> None:
    @server.at_caret(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_QUICK_FIX]))
    def code_actions(caret: Caret, params: types.CodeActionParams) -> list[types.CodeAction]:
        if {_QUICK_FIX, ""}.isdisjoint(params.context.only or [""]):  # "" is every kind.
            return []
        diagnosis = server.session.diagnosis(caret.project)
        last, _ = caret.project.positions(caret.path).line_and_column(params.range.end)
        here = [
            each
            for each in diagnosis.findings
            if each.span.path == caret.path and caret.line <= each.span.line <= last
        ]
        return [
            *_fixes(server, caret, here),
            *_expansions(server, caret),
            *_suppressions(server, caret, here, diagnosis.changes),
        ]


def _fixes(server: Connection, caret: Caret, findings: list[Finding]) -> Iterator[types.CodeAction]:
    for finding in findings:
        if offer := finding.offer:
            title = offer.title[:1].upper() + offer.title[1:]
            action = _action(server, caret, title, _in_file(offer, caret), finding)
            action.is_preferred = bool(finding.fix)  # A corrected name is only a guess.
            yield action


def _expansions(server: Connection, caret: Caret) -> Iterator[types.CodeAction]:
    if "*" not in caret.project.document(caret.path).line(caret.line):
        return
    context = caret.project.workspace.context()
    if found := expand_star(context, caret.path, caret.line, caret.column):
        line_start = context.documents[caret.path].line_start
        start = line_start(found.span.line) + found.span.column - 1
        edit = Edit(start, line_start(found.end_line) + found.span.end_column - 1, found.text)
        yield _action(server, caret, "Write out the columns of `*`", [edit], None)


def _suppressions(
    server: Connection, caret: Caret, findings: list[Finding], changes: Sequence[Change]
) -> Iterator[types.CodeAction]:
    documents = caret.project.workspace.context().documents
    for finding in {each.rule: each for each in reversed(findings)}.values():
        if edit := suppression_of(finding, changes, documents):
            yield _action(server, caret, f"Suppress {finding.rule} here", [edit], finding)


def _in_file(offer: Offer, caret: Caret) -> list[Edit]:
    shift = caret.project.document(caret.path).line_start(offer.line)
    return [Edit(shift + start, shift + end, text) for start, end, text in offer.edits]


def _action(
    server: Connection, caret: Caret, title: str, edits: Iterable[Edit], finding: Finding | None
) -> types.CodeAction:
    return types.CodeAction(
        title,
        _QUICK_FIX,
        diagnostics=[diagnostic_of(caret.project, finding)] if finding else None,
        edit=workspace_edit(server, caret.project, {caret.path: edits}),
    )

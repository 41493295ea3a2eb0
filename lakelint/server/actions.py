"""Quick fixes: a finding's own fix, and a comment that suppresses it."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from lakelint.findings import Edit, Finding
from lakelint.findings.finding import Offer
from lakelint.selection.suppressing import suppression_of
from lakelint.server.connection import Connection
from lakelint.server.diagnostics import diagnostic_of
from lakelint.server.edits import workspace_edit
from lakelint.server.session import Caret

_QUICK_FIX = types.CodeActionKind.QuickFix


def register(server: Connection) -> None:
    @server.at_caret(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_QUICK_FIX]))
    def code_actions(caret: Caret, params: types.CodeActionParams) -> list[types.CodeAction]:
        diagnosis = server.session.diagnosis(caret.project)
        last, _ = caret.project.positions(caret.path).line_and_column(params.range.end)
        here = [
            each
            for each in diagnosis.findings
            if each.span.path == caret.path and caret.line <= each.span.line <= last
        ]
        documents = caret.project.workspace.context().documents
        actions = [*_fixes(server, caret, here)]
        for finding in {each.rule: each for each in reversed(here)}.values():
            if edit := suppression_of(finding, diagnosis.changes, documents):
                title = f"Suppress {finding.rule} here"
                actions.append(_action(server, caret, title, [edit], finding))
        only = params.context.only
        return actions if not only or any(_QUICK_FIX.startswith(kind) for kind in only) else []


def _fixes(server: Connection, caret: Caret, findings: list[Finding]) -> Iterator[types.CodeAction]:
    for finding in findings:
        if offer := finding.offer:
            title = offer.title[:1].upper() + offer.title[1:]
            action = _action(server, caret, title, _in_file(offer, caret), finding)
            action.is_preferred = bool(finding.fix)  # A corrected name is only a guess.
            yield action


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

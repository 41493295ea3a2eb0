"""Writes the comment that suppresses a finding, where it changes nothing else."""

from collections.abc import Iterable

from lakelint.checks.catalogue import rule_of
from lakelint.documents import YAML_SUFFIXES, Document, Documents
from lakelint.findings import Edit, Finding
from lakelint.findings.change import Change, Verdict
from lakelint.model.jinja import JINJA_TAG
from lakelint.selection.outline import WHOLE_FILE, FileOutline
from lakelint.selection.rewriting import edited
from lakelint.selection.suppressions import Suppressions
from lakelint.tree.unsaved import UnsavedTree

_TRIMMING_TAGS = ("{{-", "{%-", "{#-")  # They would join their line to the comment.


def suppression_of(
    finding: Finding, changes: Iterable[Change], documents: Documents
) -> Edit | None:
    """A comment above the finding's line, or else above the nearest block that can take one.

    None if the finding cannot be suppressed, or the file has no place for a comment.
    """
    is_break = any(c.finding == finding and c.verdict is Verdict.BREAKING for c in changes)
    if is_break or rule_of(finding.rule).mandatory:
        return None
    document = documents[finding.span.path]
    mark = "--" if document.path.lower().endswith(".sql") else "#"
    for line in FileOutline(document.text).blocks_around(finding.span.line):
        if line != WHOLE_FILE and _takes_comment(document, line):
            text, start = document.line(line), document.line_start(line)
            indent = text[: len(text) - len(text.lstrip())]
            edit = Edit(start, start, f"{indent}{mark} lakelint: ignore[{finding.rule}]\n")
            if _only_suppresses(edit, finding, documents):
                return edit
    return None


def _takes_comment(document: Document, line: int) -> bool:
    if not document.path.lower().endswith(".sql"):
        return True
    start = document.line_start(line)
    is_in_tag = any(tag.start() < start < tag.end() for tag in JINJA_TAG.finditer(document.text))
    return not is_in_tag and not document.text[start:].lstrip().startswith(_TRIMMING_TAGS)


def _only_suppresses(edit: Edit, finding: Finding, documents: Documents) -> bool:
    """Whether the new line is read as a comment that covers the finding."""
    path, before = finding.span.path, documents[finding.span.path]
    after = Documents(UnsavedTree(documents.tree, {path: edited(before, [edit])}))
    if path.lower().endswith(YAML_SUFFIXES) and after[path].data != before.data:
        return False
    line = finding.span.line + (edit.start <= before.line_start(finding.span.line))
    return Suppressions(after, path).cover(finding._replace(span=finding.span._replace(line=line)))

"""Gives each finding the fix that a reviewer can accept: its own, or else a corrected name."""

import re
from itertools import groupby

from lakelint.documents import Correction, Document, Documents, Span
from lakelint.documents.places import whole_word
from lakelint.findings import Edit, Finding
from lakelint.findings.finding import Offer

_VALUE_OF_KEY = re.compile(r"""\s*:\s*("[^"]*"|'[^']*'|[^\s,}\]]+)""")


def with_offer(finding: Finding, documents: Documents) -> Finding:
    if not (finding.fix or finding.suggestion):
        return finding
    document = documents[finding.span.path]
    if document.read_fault:
        return finding
    if finding.fix:
        return finding._replace(offer=_of_fix(document, finding))
    if finding.suggestion and finding.source:  # A line that is hidden is not offered either.
        return finding._replace(offer=_of_name(finding.source, finding.span, finding.suggestion))
    return finding


def _of_fix(document: Document, finding: Finding) -> Offer:
    from lakelint.selection.rewriting import with_line_ends

    text, edits = document.text, _joined(with_line_ends(document, finding.fix))
    start = text.rfind("\n", 0, edits[0].start) + 1
    last = max(edits[-1].end - 1, edits[-1].start)
    # An edit that takes a line end away joins the next line to its own.
    end = text.find("\n", last) + 1 or len(text)
    offer = _offer(text, start, end, edits, finding.help)
    if offer.after and not offer.after.endswith("\n"):
        offer = _offer(text, start, text.find("\n", end) + 1 or len(text), edits, finding.help)
    return offer


def _joined(edits: list[Edit]) -> list[Edit]:
    """Insertions at one offset become one edit, since an editor may apply them in any order."""
    same_places = groupby(edits, key=lambda edit: (edit.start, edit.end))
    return [Edit(*place, "".join(e.replacement for e in same)) for place, same in same_places]


def _offer(text: str, start: int, end: int, edits: list[Edit], title: str) -> Offer:
    moved = tuple(Edit(each.start - start, each.end - start, each.replacement) for each in edits)
    return Offer(title, text.count("\n", 0, start) + 1, text[start:end], moved)


def _of_name(line: str, span: Span, correction: Correction) -> Offer | None:
    """None unless the finding's range, or the value of the key there, has the name just once."""
    written, meant = correction
    # A name with other punctuation may need quotes that the mistyped one does not have.
    if not written or not set(re.findall(r"\W", meant)) <= set(written):
        return None
    name = re.compile(whole_word(written).pattern, re.IGNORECASE)
    found = list(name.finditer(line, span.column - 1, span.end_column - 1))
    if not found and (value := _VALUE_OF_KEY.match(line, span.end_column - 1)):
        found = list(name.finditer(line, *value.span(1)))
    if len(found) != 1 or found[0][0] == meant or not name.match(line, found[0].start()):
        return None
    title = f"replace `{found[0][0]}` with `{meant}`"
    return Offer(title, span.line, line, (Edit(*found[0].span(), meant),))

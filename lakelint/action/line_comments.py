"""Review comments on lines: a fix as a suggestion, and a removal on the line that it deletes."""

from collections.abc import Iterator
from typing import NamedTuple

from lakelint.action.api import Api, ApiError
from lakelint.action.comment import MARKER_START, own_comments
from lakelint.action.diff import Diff
from lakelint.action.head_lines import line_mover
from lakelint.action.runner import note
from lakelint.documents.hunks import lines_of
from lakelint.findings import Finding, Severity
from lakelint.findings.finding import Offer
from lakelint.findings.result import Result
from lakelint.report.evidence import Evidence
from lakelint.report.markdown_text import code, fence_for, prose
from lakelint.report.paths import ShowPath
from lakelint.report.terminal import printable
from lakelint.report.wording import worst_first
from lakelint.selection.fingerprints import Fingerprints
from lakelint.tree.checkout import Checkout

MOST_COMMENTS = 30  # A repository's workflows share 80 writes a minute.
MOST_DETAILS = 20
LONGEST_SUGGESTION = 10_000
REVIEW_BODY = "lakelint has fixes or findings for these lines."
_INVALID = 422


class LineComment(NamedTuple):
    path: str
    side: str  # LEFT for a line of the merge base, RIGHT for one of the head.
    first: int
    last: int
    text: str
    identity: str  # What stays the same when lines move or consumers change.


def comments_for(
    result: Result, checkout: Checkout, diff: Diff, shown: ShowPath
) -> Iterator[LineComment]:
    """Only lines of the diff can have one. `result` has its secrets masked."""
    assert checkout.base
    to_tip, to_fork = line_mover(checkout.head, diff.tip), line_mover(checkout.base.tree, diff.fork)
    evidence = Evidence(result, shown)
    suggested = set()
    for finding in worst_first(result.findings):
        path, offer = shown(finding.span.path), finding.offer
        if offer and (path, *offer[1:]) not in suggested:  # Several findings may share a fix.
            suggested.add((path, *offer[1:]))
            yield from _suggestion(finding, offer, path, to_tip(path, offer.line), diff)
        removed = finding.cause and finding.cause.removed
        if removed and finding.severity is not Severity.NOTE:
            former = shown(removed.span.path)
            path, line = diff.present_path(former), to_fork(former, removed.span.line)
            if diff.deletes(path, line):
                details = evidence.at_cause(finding)
                listed = [f"- {prose(each)}" for each in details if not each.startswith(" ")]
                text = "\n".join([_heading(finding), "", *listed[:MOST_DETAILS]])
                yield LineComment(path, "LEFT", line, line, text, finding.fingerprint)


def _suggestion(
    finding: Finding, offer: Offer, path: str, first: int, diff: Diff
) -> Iterator[LineComment]:
    before, after = lines_of(offer.before), lines_of(offer.after)
    last = first + len(before) - 1
    # The head's lines differ where they were masked, or the base branch has edited them too.
    is_current = bool(before) and diff.lines(path)[first - 1 : last] == before
    is_plain = all(printable(line) == line for line in (s.replace("\t", " ") for s in after))
    text = "".join(f"{line}\n" for line in after)
    fits = len(text) <= LONGEST_SUGGESTION and diff.shows(path, first, last)
    if is_current and is_plain and fits and before != after:
        fence = fence_for(text)
        body = f"{_heading(finding)}\n\n{fence}suggestion\n{text}{fence}"
        yield LineComment(path, "RIGHT", first, last, body, text)


def _heading(finding: Finding) -> str:
    return f"**{finding.severity.value}** {code(finding.rule)}: {prose(finding.message)}"


def post_line_comments(api: Api, pull: str, commit: str, comments: list[LineComment]) -> None:
    """Post, as one review, those that no earlier run has. `pull` is the pull request's API path."""
    if len(comments) > MOST_COMMENTS:
        note(f"Only the worst {MOST_COMMENTS} of {len(comments):,} line comments are posted.")
    posted = {body.partition("\n")[0] for _, body in own_comments(api, f"{pull}/comments")}
    fingerprints = Fingerprints()
    fresh = []
    for comment in comments[:MOST_COMMENTS]:
        marker = f"{MARKER_START}{fingerprints.next(comment.path, comment.identity)} -->"
        if marker not in posted:
            fresh.append(_described(comment, marker))
    if not fresh:
        return
    review = {"commit_id": commit, "event": "COMMENT", "body": REVIEW_BODY, "comments": fresh}
    # One line that GitHub's own diff lacks makes it refuse the whole review.
    if not _is_taken(api, f"{pull}/reviews", review):
        for each in fresh:
            _is_taken(api, f"{pull}/comments", {"commit_id": commit, **each})


def _is_taken(api: Api, path: str, body: object) -> bool:
    try:
        api.call("POST", path, body, repeatable=False)
    except ApiError as error:
        if error.status != _INVALID:
            raise
        note(f"GitHub refused a line comment: {error}")
        return False
    return True


def _described(comment: LineComment, marker: str) -> dict[str, str | int]:
    path, side, first, last, text, _ = comment
    described: dict[str, str | int] = {"path": path, "side": side, "line": last}
    if first < last:
        described |= {"start_side": side, "start_line": first}
    return described | {"body": f"{marker}\n{text}"}

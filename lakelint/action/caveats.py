"""What a reviewer should know before trusting the verdict."""

from collections.abc import Iterator

from lakelint.findings.result import Result
from lakelint.report.wording import counted, waived, waiver_terms
from lakelint.selection import SETTINGS_FILE, WAIVERS_FILE
from lakelint.selection.waivers import readable_waivers
from lakelint.tree.checkout import Checkout

MOST_WAIVERS = 5


def caveats(checkout: Checkout, result: Result, checks: list[str] | None) -> Iterator[str]:
    """A change is judged by its own settings and waivers, so edits to them are pointed out."""
    base = checkout.base
    if base is None:
        if checks is None:
            yield "Schema changes were not checked: this run has no base to compare with."
        return
    edited = base.changed((SETTINGS_FILE, WAIVERS_FILE))
    if SETTINGS_FILE in edited:
        yield f"This change edits `{SETTINGS_FILE}`, and was checked with its own settings."
    if WAIVERS_FILE in edited:
        used = {waiver._replace(added=False) for _, waiver in waived(result)}
        unused = sorted(readable_waivers(checkout.head) - readable_waivers(base.tree) - used)
        for waiver in unused[:MOST_WAIVERS]:
            yield f"New waiver, not used in this run: `{waiver.hash}` {waiver_terms(waiver)}"
        if len(unused) > MOST_WAIVERS:
            yield f"`{WAIVERS_FILE}` has {counted(len(unused), 'new unused waiver')} in all."

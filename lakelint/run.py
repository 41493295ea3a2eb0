"""One run, from trees to a result. Every entry point comes through here."""

from collections.abc import Sequence

from lakelint.checks import load_check
from lakelint.checks.context import Context
from lakelint.documents import Documents
from lakelint.findings.result import Result
from lakelint.tree.checkout import Checkout


def run(checkout: Checkout, checks: Sequence[str]) -> Result:
    context = Context(Documents(checkout.head), checkout.scope, base=checkout.base)
    outcomes = [load_check(name)(context) for name in checks]
    changes = [change for outcome in outcomes for change in outcome.changes]
    findings = {finding for outcome in outcomes for finding in outcome.findings}
    findings.update(change.finding for change in changes if change.finding)
    return Result(
        root=checkout.root,
        findings=sorted(findings, key=lambda found: (found.span, found.rule, found.message)),
        changes=changes,
        files=len({path for outcome in outcomes for path in outcome.files}),
        base=checkout.base.commit if checkout.base else None,
    )

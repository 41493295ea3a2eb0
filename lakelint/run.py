"""One run, from trees to a result. Every entry point comes through here."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from lakelint.checks import CHECKS, load_check
from lakelint.checks.context import Context, Outcome
from lakelint.documents import Documents
from lakelint.errors import CannotRun
from lakelint.findings import Finding
from lakelint.findings.result import Result
from lakelint.selection import SETTINGS_FILE, WAIVERS_FILE
from lakelint.selection.filtering import FindingFilter
from lakelint.selection.fingerprints import Fingerprints, in_order
from lakelint.selection.policy import Policy, read_policy
from lakelint.tree import Kind
from lakelint.tree.checkout import Base, Checkout

_COMPARING = "breaking"  # The other checks look at one tree.


def run(
    checkout: Checkout,
    checks: Sequence[str] | None = None,
    *,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    new_only: bool = False,
    strict: bool = False,
    max_age: timedelta | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Result:
    """Run the named checks, or all that apply."""
    base = checkout.base
    checks = _checks_to_run(checks, base, new_only)
    linting = [name for name in checks if name != _COMPARING]
    documents = Documents(checkout.head)
    policy = read_policy(documents).narrowed(select, ignore)
    options = policy.options._replace(max_age=max_age)
    context = Context(documents, checkout.scope, options, base, progress, policy.wants)
    finding_filter = FindingFilter(context, policy)

    linted = _lint(context, linting, finding_filter)
    compared = (
        _compare(context, finding_filter, strict) if _COMPARING in checks else Outcome([], ())
    )
    existing: set[Finding] = set()
    if base and new_only and linted.findings:
        from lakelint.selection.new_only import find_existing

        def lint_base(documents: Documents, scope: tuple[str, ...]) -> list[Finding]:
            old_policy = _base_policy(documents, policy).narrowed(select, ignore)
            old = Context(documents, scope, old_policy.options, None, progress, old_policy.wants)
            return _lint(old, linting, FindingFilter(old, old_policy)).findings

        existing = find_existing(linted.findings, context, base, lint_base)
        existing.difference_update(compared.findings)

    read = {*linted.files, *compared.files, SETTINGS_FILE, WAIVERS_FILE}
    if unread := [
        p for p in checkout.named if p not in read and checkout.head.kind(p) is Kind.FILE
    ]:
        from lakelint.checks.unclaimed import unclaimed

        linted.findings.extend(finding_filter.keep(unclaimed(documents, unread)))

    mark = Fingerprints().mark
    marked = [(found, mark(found)) for found in in_order([*linted.findings, *compared.findings])]
    return Result(
        root=checkout.root,
        findings=in_order(
            [found for plain, found in marked if plain not in existing]
            + [change.finding for change in compared.changes if change.finding]
        ),
        changes=list(compared.changes),
        files=sum(not policy.excludes(path) for path in {*linted.files, *compared.files}),
        suppressed=finding_filter.suppressed,
        base=base.commit if base else None,
        existing=tuple(found for plain, found in marked if plain in existing),
    )


def whole_context(checkout: Checkout) -> Context:
    """For a question about all of a checkout, whose answer no selection may thin out."""
    documents = Documents(checkout.head)
    return Context(documents, options=read_policy(documents).options, base=checkout.base)


def _checks_to_run(named: Iterable[str] | None, base: Base | None, new_only: bool) -> list[str]:
    if named is None:
        named = [name for name in CHECKS if base or name != _COMPARING]
    checks = list(dict.fromkeys(named))
    for name in checks:
        if name not in CHECKS:
            raise CannotRun(f"there is no check `{name}`; use {', '.join(CHECKS)}")
    if base is None and (new_only or _COMPARING in checks):
        needy = "--new-only" if new_only else f"`{_COMPARING}`"
        raise CannotRun(f"{needy} needs a revision to compare with: pass --base REV or --staged")
    return checks


def _lint(context: Context, checks: Sequence[str], finding_filter: FindingFilter) -> Outcome:
    outcomes = [load_check(name)(context) for name in checks]
    findings = in_order(finding for outcome in outcomes for finding in outcome.findings)
    files = sorted({path for outcome in outcomes for path in outcome.files})
    return Outcome(finding_filter.with_audit(findings, files), files)


def _compare(context: Context, finding_filter: FindingFilter, strict: bool) -> Outcome:
    from lakelint.selection.changes import ChangeGate

    assert context.base
    gate = ChangeGate(context.documents, context.base, finding_filter, strict=strict)
    outcome = load_check(_COMPARING)(context)
    changes = [gate.settle(change) for change in outcome.changes]
    return Outcome(gate.keep(outcome.findings), outcome.files, changes)


def _base_policy(documents: Documents, head: Policy) -> Policy:
    """The base's own settings, so that a rule which the change turns on has new findings."""
    try:
        return read_policy(documents)
    except CannotRun:  # The head repairs them.
        return head

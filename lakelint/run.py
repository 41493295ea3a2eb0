"""Runs checks on a checkout, and puts what they find together into one result."""

from collections.abc import Iterable, Sequence

from lakelint.checks import CHECKS, load_check
from lakelint.checks.context import Context, Outcome
from lakelint.documents import Documents
from lakelint.errors import CannotRun
from lakelint.findings import Finding, Severity
from lakelint.findings.result import Result
from lakelint.selection import SETTINGS_FILE, WAIVERS_FILE
from lakelint.selection.filtering import FindingFilter
from lakelint.selection.fingerprints import Fingerprints, in_order
from lakelint.selection.policy import Policy
from lakelint.tree import PathKind
from lakelint.tree.checkout import Base, Checkout

_COMPARING = "breaking"  # The other checks look at one tree.
_COMPILING = "compile"  # With a base, it compares too.
_ECHOES = ("mesh.unknown-column", "mesh.column-not-produced")


def run(
    checkout: Checkout,
    context: Context,
    policy: Policy,
    checks: list[str],
    *,
    select: Sequence[str],
    ignore: Sequence[str],
    new_only: bool,
    strict: bool,
    whole_record: bool,
) -> Result:
    """The work of `Workspace.check`. `policy` has `select` and `ignore` in it already."""

    def base_policy(documents: Documents) -> Policy:
        return _base_policy(documents, policy).narrowed(select, ignore)

    def lint_base(documents: Documents, scope: tuple[str, ...]) -> list[Finding]:
        old = base_policy(documents)
        progress, cache = context.progress, context.cache
        earlier = Context(documents, scope, old.options, None, progress, old.wants, cache)
        return _lint(earlier, linting, FindingFilter(earlier, old)).findings

    base = checkout.base
    # `breaking` reports whatever `compile` would.
    comparing = [name for name in (_COMPARING, _COMPILING) if base and name in checks]
    linting = [name for name in checks if name not in comparing]
    finding_filter = FindingFilter(context, policy)
    linted = _lint(context, linting, finding_filter)
    compared = (
        _compare(context, comparing[0], finding_filter, strict) if comparing else Outcome([], ())
    )
    linted = _without_echoes(linted, compared)
    compared = _without_typos(compared)
    existing: set[Finding] = set()
    if base and new_only and linted.findings:
        from lakelint.selection.new_only import find_existing

        existing = find_existing(linted.findings, context, base, lint_base)
        existing.difference_update(compared.findings)
    if _COMPILING in comparing and context.changed:
        from lakelint.selection.dbt_changes import dbt_findings_of_change

        added, at_base = dbt_findings_of_change(context, finding_filter, base_policy)
        compared.findings.extend(added)
        linted.findings.extend(at_base)
        existing.update(at_base if new_only else ())

    read = {*linted.files, *compared.files, SETTINGS_FILE, WAIVERS_FILE}
    if unread := [
        p for p in checkout.named if p not in read and checkout.head.kind(p) is PathKind.FILE
    ]:
        from lakelint.checks.unclaimed import unclaimed

        linted.findings.extend(finding_filter.keep(unclaimed(context, unread)))

    if context.graphs.lacking:
        from lakelint.checks.lacking_files import lacking_files

        linted.findings.extend(finding_filter.keep(lacking_files(context)))

    found = [*linted.findings, *compared.findings]
    suppressed = finding_filter.suppressed
    if whole_record and comparing:
        older = _old_faults(context, finding_filter, found, linted.files)
        existing.update(older)
        found += older

    marked = _marked(found, context.documents) if found else []
    new = {plain: found for plain, found in marked if plain not in existing}
    changes = list(compared.changes)
    # Without `--new-only`, what a check of one tree finds may be older than the change.
    brought = [p for p in (*compared.findings, *(linted.findings if new_only else ())) if p in new]
    if brought or any(change.finding for change in changes):
        from lakelint.selection.causes.tracing import Tracer

        tracer = Tracer(context)
        new |= {plain: tracer.finding(new[plain]) for plain in brought}
        changes = tracer.changes(changes)
    faults, old = list(new.values()), [found for plain, found in marked if plain in existing]
    of_changes = [each.finding for each in changes if each.finding]
    if of_changes or any(each.shared for each in found):
        from lakelint.selection.floods import Folder

        folder = Folder(context)
        old, faults = folder.faults(old), folder.faults(faults)
        changes, of_changes = folder.changes(changes)
    return Result(
        root=checkout.root,
        findings=in_order([*faults, *of_changes]),
        changes=changes,
        files=sum(not policy.excludes(path) for path in {*linted.files, *compared.files}),
        suppressed=suppressed,
        base=base.commit if base else None,
        existing=tuple(old),
        coverage=compared.coverage or linted.coverage,
        external=tuple(tree.folder for tree in checkout.external),
        logic=tuple(compared.logic) if _COMPARING in comparing else None,
    )


def _marked(found: list[Finding], documents: Documents) -> list[tuple[Finding, Finding]]:
    """In order: each finding, and the same with its fingerprint and what it offers an editor."""
    from lakelint.selection.offers import with_offer

    mark = Fingerprints().mark
    return [(each, with_offer(mark(each), documents)) for each in in_order(found)]


def read_policy(documents: Documents) -> Policy:
    """The policy of a tree's settings. With no settings file, their reader is not loaded."""
    if documents.tree.kind(SETTINGS_FILE) is None:
        return Policy()
    from lakelint.selection.settings import read_settings

    return read_settings(documents[SETTINGS_FILE])


def checks_to_run(named: Iterable[str] | None, base: Base | None, new_only: bool) -> list[str]:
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
    coverage = next((outcome.coverage for outcome in outcomes if outcome.coverage), None)
    return Outcome(finding_filter.with_audit(findings, files), files, coverage=coverage)


def _compare(context: Context, check: str, finding_filter: FindingFilter, strict: bool) -> Outcome:
    from lakelint.selection.changes import ChangeGate

    assert context.base
    gate = ChangeGate(context.documents, context.base, finding_filter, strict=strict)
    outcome = compare_with_base(context) if check == _COMPARING else load_check(check)(context)
    changes = [gate.settle(change) for change in outcome.changes]
    return outcome._replace(findings=gate.keep(outcome.findings), changes=changes)


def _old_faults(
    context: Context, finding_filter: FindingFilter, found: list[Finding], audited: Sequence[str]
) -> list[Finding]:
    """What `compile` with no base would add to the findings that are `found` already."""
    from lakelint.checks.compile import with_dbt_rules
    from lakelint.checks.compile.findings import before_change

    outcome = with_dbt_rules(before_change(context), context)
    faults = finding_filter.with_audit(outcome.findings, set(outcome.files).difference(audited))
    # A file that the change edits may have the same finding at another severity.
    known = {(each.rule, each.span, each.message) for each in found}
    return [each for each in faults if (each.rule, each.span, each.message) not in known]


def _unread_scripts(context: Context) -> list[str]:
    """The changed files in the kinds of JavaScript and TypeScript that no format reads."""
    assert context.base
    suffixes = (".ts", ".mts", ".cts", ".mjs", ".cjs")
    changed = context.in_scope(context.base.changed(suffixes))
    return [path for path in changed if path.lower().endswith(suffixes)]


def compare_with_base(context: Context) -> Outcome:
    """What `breaking` finds, and what needs a format's own rules: migrations, keys and policies."""
    from lakelint.checks.migrations import review_migrations
    from lakelint.findings.logic import LogicKind
    from lakelint.formats.olc.registry import REGISTRY_FILES

    outcome = load_check(_COMPARING)(context)
    outcome = outcome._replace(findings=[*outcome.findings, *review_migrations(context)])
    if scripts := _unread_scripts(context):
        from lakelint.checks.unread_cubes import unread_cubes

        outcome.findings.extend(unread_cubes(context, scripts))
    if any(change.kind is LogicKind.ROWS for change in outcome.logic):
        from lakelint.checks.keys import review_keys

        outcome.findings.extend(review_keys(context))
    if any(change.kind is LogicKind.VALUES for change in outcome.logic):
        from lakelint.checks.keys.key_columns import with_keys_marked

        outcome = outcome._replace(logic=with_keys_marked(context, outcome.logic))
    edited = [path for path in context.changed if path.rpartition("/")[2] in REGISTRY_FILES]
    if not (registries := context.in_scope(edited)):
        return outcome
    from lakelint.checks.contracts.policies import weakened_policies

    return outcome._replace(changes=[*outcome.changes, *weakened_policies(context, registries)])


def _without_echoes(linted: Outcome, compared: Outcome) -> Outcome:
    """A use of a removed column is listed under that change, and is not a second finding."""
    uses = {
        (consumer.span.path, consumer.span.line)
        for change in compared.changes
        if change.finding
        for consumer in (*change.broken, *change.impacted)
    }
    kept = [
        each
        for each in linted.findings
        if each.rule not in _ECHOES or (each.span.path, each.span.line) not in uses
    ]
    return linted._replace(findings=kept)


def _without_typos(compared: Outcome) -> Outcome:
    """`select amout` is one error. That its table then lacks `amount` is not a second."""
    typos = [
        each
        for each in compared.findings
        if each.rule == "compile.unknown-column" and each.severity is Severity.ERROR
    ]
    if not typos:
        return compared
    from lakelint.documents.schema import closest
    from lakelint.findings.change import Change
    from lakelint.model.change_kinds import ChangeKind

    def is_of_typo(change: Change) -> bool:
        here = [f.about for f in typos if f.span[:2] == change.span[:2]]
        is_removal = change.kind is ChangeKind.COLUMN_REMOVED and not change.waiver
        return is_removal and bool(closest((change.column or "").lower(), here))

    return compared._replace(changes=[each for each in compared.changes if not is_of_typo(each)])


def _base_policy(documents: Documents, head: Policy) -> Policy:
    """The base's own settings, so that a rule which the change turns on has new findings."""
    try:
        return read_policy(documents)
    except CannotRun:  # The head repairs them.
        return head

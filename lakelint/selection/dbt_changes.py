"""Which findings of the `dbt.*` rules a change answers for."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from lakelint.checks.compile.findings import reached
from lakelint.checks.context import Context
from lakelint.checks.dbt import HARD_CODED, dbt_findings
from lakelint.documents import Documents
from lakelint.findings import Finding
from lakelint.selection import SETTINGS_FILE
from lakelint.selection.filtering import FindingFilter
from lakelint.selection.fingerprints import in_order
from lakelint.selection.policy import Policy

# Findings pair up by the first of these that fits. A message names its model and its column, so a
# finding stays old when its file moves, or when its model gets an entry in a properties file.
_LIKENESSES: Sequence[Callable[[Finding], Hashable]] = (
    lambda found: (found.span.path, found.source),
    lambda found: found.span.path,
    lambda found: None,
)


def dbt_findings_of_change(
    context: Context, finding_filter: FindingFilter, policy_of: Callable[[Documents], Policy]
) -> tuple[list[Finding], list[Finding]]:
    """The findings that a change brings, and those of the base in the files that it edits."""
    comparison, changed = context.comparison, set(context.changed)
    graph, policy = context.base_graph, finding_filter.policy
    if SETTINGS_FILE in changed:
        policy = policy_of(graph.revision.documents)
    is_whole = SETTINGS_FILE in changed and _may_tighten(policy, finding_filter.policy)
    paths = {*changed, *(job.path for job in comparison.after if job.tables or job.has_sql)}
    paths.update(context.graph.catalog.units_by_path if is_whole else ())
    judged = reached(context, sorted(paths))
    found = in_order(finding_filter.keep(dbt_findings(context, context.graph, judged)))
    if not found:
        return [], []

    earlier = Context(graph.revision.documents, options=policy.options, wants=policy.wants)
    before = {*changed, *(each.job_path for each in found), *(each.span.path for each in found)}
    old = FindingFilter(earlier, policy).keep(dbt_findings(earlier, graph, sorted(before)))
    ranks = {(each.rule, each.message): each.severity.rank for each in found}
    old = [each for each in old if each.severity.rank <= ranks.get((each.rule, each.message), -1)]
    new = found
    for likeness in _LIKENESSES:
        new, old = _unpaired(new, old, likeness), _unpaired(old, new, likeness)
    existing = set(found).difference(new)
    return new, [f for f in existing if not changed.isdisjoint((f.span.path, f.job_path))]


def _may_tighten(before: Policy, after: Policy) -> bool:
    """Whether an edit of the settings may bring findings, so that every model has to be judged."""
    is_graded = any(layer.names(HARD_CODED) for layer in (*before.layers, *after.layers))
    was_off = not all(layer.turns_on([HARD_CODED], True) for layer in before.layers)
    return bool(after.options.turned_on) or is_graded or was_off


def _unpaired(
    findings: list[Finding], others: list[Finding], likeness: Callable[[Finding], Hashable]
) -> list[Finding]:
    def key(found: Finding) -> Hashable:
        return found.rule, found.message, likeness(found)

    left = Counter(map(key, others))
    unpaired = []
    for found in findings:
        left[key(found)] -= 1
        if left[key(found)] < 0:
            unpaired.append(found)
    return unpaired

"""Applies the settings, the suppression comments and the named paths to what is unused."""

from lakelint.checks.breaking.impact import unread_files
from lakelint.checks.context import Context
from lakelint.checks.unused.listing import UnusedListing
from lakelint.findings.result import Result
from lakelint.findings.unused import UnusedAnswer, UnusedKind
from lakelint.selection.filtering import FindingFilter
from lakelint.selection.fingerprints import Fingerprints, in_order
from lakelint.selection.policy import Policy
from lakelint.tree.external import on_disk


def unused(context: Context, policy: Policy, root: str) -> UnusedAnswer:
    """Running the command selects its rules, so only `ignore` and `exclude` can narrow them."""
    layers = tuple(layer._replace(select=()) for layer in policy.layers)
    finding_filter = FindingFilter(context, policy._replace(layers=layers))
    listing = UnusedListing(context, lambda finding: bool(finding_filter.admit(finding)))
    paths = set(context.in_scope({entry.span.path for entry in listing.listed}))
    kinds = list(UnusedKind)
    entries = sorted(
        (entry for entry in listing.listed if entry.span.path in paths),
        key=lambda entry: (kinds.index(entry.kind), entry.span, entry.part),
    )
    findings = in_order(policy.graded(listing.listed[entry]) for entry in entries)
    files = len(context.in_scope(context.graph.catalog.units_by_path))
    result = Result(
        root, list(map(Fingerprints().mark, findings)), [], files, finding_filter.suppressed
    )
    shown = set(context.in_scope({each.defined_in for each in listing.undecided}))
    undecided = [
        each._replace(path=on_disk(each.path))
        for each in listing.undecided
        if each.defined_in in shown and not policy.excludes(each.defined_in)
    ]
    return UnusedAnswer(entries, undecided, unread_files(context), result)

"""The files beside the manifest: the diff, the guide and the connection's notes."""

from lakelint.checks.prints.artifact import Artifact
from lakelint.checks.prints.diff import judge_events, summary_rule
from lakelint.checks.prints.discovery import DIFF, GUIDE
from lakelint.checks.prints.facts import FactsOf
from lakelint.checks.prints.folder import PrintFolder
from lakelint.checks.prints.invariants import Subject
from lakelint.checks.prints.layout import NO_DIFF, NO_GUIDE
from lakelint.checks.prints.manifest import MISSING_ARTIFACT, ListedFile, diff_rule
from lakelint.checks.prints.protection import guard_changes
from lakelint.checks.prints.shapes.annotations import MANIFEST_NOTES
from lakelint.checks.prints.shapes.diff import DIFF_FILE
from lakelint.checks.prints.shapes.manifest import MANIFEST_ANNOTATIONS
from lakelint.checks.prints.shapes.partial import get_valid
from lakelint.findings import Finding

NAMES = (DIFF, GUIDE, MANIFEST_ANNOTATIONS)


def check_root_file(home: PrintFolder, name: str, facts_of: FactsOf) -> list[Finding]:
    if not home.holds(home.path(name)):
        return [home.linked_out(name)]
    if not home.is_file(home.path(name)):
        return _report_absence(home, name)
    artifact = Artifact(home.documents, home.path(name))
    if name == MANIFEST_ANNOTATIONS:
        artifact.read(MANIFEST_NOTES)
    elif name == DIFF:
        artifact.guard = guard_changes
        diff = Subject(artifact.read(DIFF_FILE), artifact.place)
        artifact.report_all(summary_rule.problems(diff))
        artifact.report_all(diff_rule.problems(ListedFile(diff, home.manifest, home.manifest)))
        artifact.report_all(judge_events(diff, facts_of, tables=None))
    return artifact.findings


def check_diff_against(
    home: PrintFolder, tables: frozenset[str], facts_of: FactsOf
) -> list[Finding]:
    """What these tables' redactions make wrong in the diff."""
    path = home.path(DIFF)
    if not (tables and home.holds(path) and home.is_file(path)):
        return []
    artifact = Artifact(home.documents, path, guard_changes)
    diff = Subject(artifact.read(DIFF_FILE), artifact.place)
    artifact.findings.clear()
    artifact.report_all(judge_events(diff, facts_of, tables=tables))
    return artifact.findings


def _report_absence(home: PrintFolder, name: str) -> list[Finding]:
    listing, manifest = home.open_manifest(), home.manifest
    if name == GUIDE:
        listing.report(NO_GUIDE, manifest.problem("there is no reading.md beside the manifest"))
    elif name == DIFF and home.entries:
        text = "the manifest lists tables, but there is no diff.yaml beside it"
        listing.report(NO_DIFF, manifest.problem(text, "tables"))
    elif name == MANIFEST_ANNOTATIONS and get_valid(manifest.data, "manifest_annotations"):
        text = f"{name} is listed, but there is no such file"
        listing.report(MISSING_ARTIFACT, manifest.problem(text, "manifest_annotations"))
    return listing.findings

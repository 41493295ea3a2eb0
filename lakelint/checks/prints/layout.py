"""The folders and files of a print, against what its manifest declares."""

from collections.abc import Collection, Iterator, Mapping
from posixpath import basename, dirname

from lakelint.checks.prints.artifact import finding_on_file
from lakelint.checks.prints.invariants import WARNING, define, show
from lakelint.checks.prints.shapes.manifest import ARTIFACT_FILES, is_segment
from lakelint.findings import Finding
from lakelint.tree import Tree
from lakelint.tree.base import is_within, with_folders

_RESTORE = "restore the file from git, or run `dbprint generate`"

NO_MANIFEST = define(
    "layout.missing-manifest",
    "1.2",
    "The print has no manifest.yaml",
    "The manifest says which tables the print holds. Without it nothing else can be checked.",
    help=_RESTORE,
    mandatory=True,
)
NO_DIFF = define(
    "layout.missing-diff",
    "1.2",
    "The print has no diff.yaml",
    "Every run that records a table also writes what changed since the run before.",
    help=_RESTORE,
)
NO_GUIDE = define(
    "layout.missing-reading-guide",
    "1.2",
    "The print has no reading.md",
    "The producer writes this guide for the print's readers on every run.",
    help=_RESTORE,
)
BAD_SEGMENT = define(
    "layout.invalid-path-segment",
    "1.5.1",
    "A folder's name is not allowed",
    """Folders are named for SQL objects, in lower-case ASCII letters, digits, _ and -, and do not
    start with -.""",
    help="rename the folder, or move it out of the print",
)
STRAY_ARTIFACT = define(
    "layout.unexpected-directory-level",
    "1.4",
    "A table's file is in no table's folder",
    "ddl.sql, statistics.yaml and relationships.yaml belong in a folder that the manifest names.",
    help="delete the file if its table is gone, or run `dbprint generate` to list the table",
)
UNKNOWN_FILE = define(
    "layout.unknown-file",
    "1.4",
    "A table's folder holds an unknown file",
    "The format defines six files for a table. Readers pass over any other.",
    WARNING,
    "move its content to description.md, or the file out of the print",
)
ORPHAN = define(
    "manifest.orphaned-artifact",
    "2.5",
    "The manifest does not list a file",
    "Readers open only what a table's entry lists under artifacts, so they never see this file.",
    WARNING,
    "run `dbprint generate` to list it, or delete it if its table is gone",
)

_PRODUCED = ("ddl.sql", "statistics.yaml", "relationships.yaml")

# The files that each table's folder is declared to hold; None where its entry cannot be read.
Declared = Mapping[str, Collection[str] | None]


def judge_layout(tree: Tree, root: str, start: str, declared: Declared) -> Iterator[Finding]:
    """Judge what is at or below one path of a print."""
    folders = set()
    for path in tree.walk(start):
        folders.add(dirname(path))
        if finding := _judge_file(path, root, declared):
            yield finding
    for folder in with_folders(folders) - {root}:
        if is_within(folder, root) and not is_segment(basename(folder)):
            # A folder cannot be annotated, so one of its files stands for it.
            path = min(tree.walk(folder), default=start)
            message = f"{show(basename(folder))} is not allowed as the name of a folder"
            yield finding_on_file(BAD_SEGMENT, path, message)


def _judge_file(path: str, root: str, declared: Declared) -> Finding | None:
    folder, _, name = path.rpartition("/")
    listed = declared.get(folder, ())
    if listed is None or name in listed:
        return None
    if name not in ARTIFACT_FILES.values():
        message = f"{show(name)} is not one of a table's files"
        return finding_on_file(UNKNOWN_FILE, path, message) if folder in declared else None
    if folder not in declared and name in _PRODUCED:
        message = f"{name} is in a folder that is no table's path in the manifest"
        return finding_on_file(STRAY_ARTIFACT, path, message)
    if folder == root:
        return None
    return finding_on_file(ORPHAN, path, f"no entry of the manifest lists this {name}")

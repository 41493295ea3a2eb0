"""Finds the Duckle pipelines of a tree."""

import re

from lakelint.cache.revision import Revision, all_files
from lakelint.documents import Document
from lakelint.formats.duckle.workspace import workspace_of
from lakelint.model.jobs import NOT_OURS, Reading
from lakelint.stages import Staged

# Duckle does not look in these: they hold copies, state and other tools' files.
_SKIPPED_FOLDERS = frozenset(
    ("runs", "logs", "connections", "node_modules", ".duckle", "target", "batches")
)
_COMPONENT = r'"componentId"\s*:\s*"(?:src|snk|xf|qa|ctl|code)\.'


def units(revision: Revision) -> list[tuple[str, ...]]:
    paths = (path for path in all_files(revision) if path.lower().endswith(".json"))
    return [(path,) for path in paths if _SKIPPED_FOLDERS.isdisjoint(path.split("/")[:-1])]


def read(revision: Revision, path: str) -> Staged[Reading]:
    document = revision.document(path)
    if not _is_pipeline(document, in_pipelines_folder="pipelines" in path.split("/")[:-1]):
        return NOT_OURS
    if document.fault:
        return Reading(faults=[document.fault])
    yield

    from lakelint.formats.duckle.node import Misshapen
    from lakelint.formats.duckle.pipeline import read_pipeline

    try:
        return Reading([read_pipeline(document.data, path, workspace_of(revision, path))])
    except Misshapen as error:
        return Reading(faults=[error.fault])


def _is_pipeline(document: Document, *, in_pipelines_folder: bool) -> bool:
    text = document.text
    if '"nodes"' not in text:
        return in_pipelines_folder and document.read_fault is not None and not text
    if not re.search(_COMPONENT, text):
        return in_pipelines_folder and document.fault is not None
    return document.fault is not None or (
        isinstance(document.data, dict) and "nodes" in document.data
    )

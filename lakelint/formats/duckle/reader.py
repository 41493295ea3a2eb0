"""Finds the Duckle pipelines of a tree."""

import re
from collections.abc import Iterable, Sequence

from lakelint.documents import Document, Documents
from lakelint.formats.reader import Reader
from lakelint.model.jobs import Job

SUFFIXES = (".json",)

# Duckle does not look in these: they hold copies, state and other tools' files.
_SKIPPED_FOLDERS = frozenset(
    ("runs", "logs", "connections", "node_modules", ".duckle", "target", "batches")
)
_COMPONENT = r'"componentId"\s*:\s*"(?:src|snk|xf|qa|ctl|code)\.'


class DuckleReader(Reader):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._jobs: dict[str, Job | None] = {}

    def jobs(self) -> Iterable[Job]:
        return self.defined_in(sorted(self.documents.tree.walk("", SUFFIXES)))

    def defined_in(self, paths: Sequence[str]) -> Iterable[Job]:
        for path in paths:
            if path not in self._jobs and path.lower().endswith(SUFFIXES):
                self._jobs[path] = self._read(path)
        return [job for path in paths if (job := self._jobs.get(path))]

    def _read(self, path: str) -> Job | None:
        tree = self.documents.tree
        folders = path.split("/")[:-1]
        if not _SKIPPED_FOLDERS.isdisjoint(folders) or tree.kind(path) is None:
            return None
        # Not stored until it is known to be a pipeline, as foreign JSON can be large.
        document = self.documents.get(path) or Document(tree, path)
        if not _is_pipeline(document, in_pipelines_folder="pipelines" in folders):
            return None
        self.documents[path] = document
        if document.fault:
            self.faults[path] = document.fault
            return None

        from lakelint.formats.duckle.node import Misshapen
        from lakelint.formats.duckle.pipeline import read_pipeline

        try:
            return read_pipeline(document.data, path)
        except Misshapen as error:
            self.faults[path] = error.fault
            return None


def _is_pipeline(document: Document, *, in_pipelines_folder: bool) -> bool:
    text = document.text
    if '"nodes"' not in text:
        return in_pipelines_folder and document.read_fault is not None and not text
    if not re.search(_COMPONENT, text):
        return in_pipelines_folder and document.fault is not None
    return document.fault is not None or (
        isinstance(document.data, dict) and "nodes" in document.data
    )

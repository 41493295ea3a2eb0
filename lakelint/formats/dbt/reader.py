"""Answers for the dbt projects of a tree. It loads nothing more until a question concerns one."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lakelint.documents import YAML_SUFFIXES
from lakelint.formats.reader import Reader
from lakelint.model.jobs import Job
from lakelint.model.names import TableName

if TYPE_CHECKING:
    from lakelint.formats.dbt.workspace import Workspace

PROJECT_FILE = "dbt_project.yml"

_PROPERTIES = re.compile(r"(?m)^(?:models|seeds|snapshots|sources):")


def is_passed_over(folder: str) -> bool:
    """Whether a folder of this name holds installed packages or a template, not a project."""
    installed = ("dbt_packages", "dbt_modules", "dbt_internal_packages", "site-packages")
    return folder in (*installed, "node_modules") or "{{" in folder


class DbtReader(Reader):
    def jobs(self) -> Iterable[Job]:
        return self._workspace.jobs() if self._has_projects else ()

    def defined_in(self, paths: Sequence[str]) -> Iterable[Job]:
        folders = {path.rpartition("/")[0] for path in paths}
        if self._any_in_project(folders) or (
            any(map(self._may_be_shared, paths)) and self._has_projects
        ):
            return self._workspace.defined_in(paths)
        return ()

    def reading(self, name: TableName) -> Iterable[Job]:
        return self._workspace.reading(name) if self._concerns(name) else ()

    def writing(self, name: TableName) -> Iterable[Job]:
        return self._workspace.writing(name) if self._concerns(name) else ()

    def _concerns(self, name: TableName) -> bool:
        return name.space.startswith("dbt") or (name.space == "table" and self._has_projects)

    def _any_in_project(self, folders: set[str]) -> bool:
        seen: set[str] = set()
        while folders:
            if any(PROJECT_FILE in self.documents.tree.entries(folder) for folder in folders):
                return True
            seen |= folders
            folders = {folder.rpartition("/")[0] for folder in folders} - seen
        return False

    def _may_be_shared(self, path: str) -> bool:
        """A project may list folders that are outside it, as in `macro-paths: [../macros]`."""
        if path.lower().endswith(YAML_SUFFIXES):
            return bool(_PROPERTIES.search(self.documents[path].text))
        return path.lower().endswith((".sql", ".csv"))

    @cached_property
    def _has_projects(self) -> bool:
        return "_workspace" in vars(self) or any(self.documents.tree.walk("", (PROJECT_FILE,)))

    @cached_property
    def _workspace(self) -> "Workspace":
        from lakelint.formats.dbt.workspace import Workspace

        return Workspace(self.documents, self.other_side, self.faults)

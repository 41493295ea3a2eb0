"""A file for later steps, written as root into a workspace whose content is the pull request's."""

import os
from pathlib import Path

from lakelint.action.inputs import text_input
from lakelint.errors import CannotRun
from lakelint.tree.base import is_within
from lakelint.writing import write_atomically


class OutputFile:
    """The file that an input names. The working directory is the workspace."""

    def __init__(self, input: str, path: str) -> None:
        self._workspace = Path.cwd()
        self._path = Path(os.path.abspath(path))
        # Later steps run outside the container, and can be told only a path in the workspace.
        if not is_within(str(self._path), str(self._workspace), os.sep):
            raise CannotRun(
                f"`{input}` is outside the workspace, where later steps cannot find it: {path}; "
                "give a path relative to the workspace"
            )
        self.name = str(self._path.relative_to(self._workspace))
        if Path(os.path.realpath(self._path.parent)) != self._path.parent:
            raise CannotRun(f"`{input}` is behind a symbolic link: {self.name}")
        if ".git" in self._path.parts:
            raise CannotRun(f"`{input}` is inside .git: {self.name}")

    def remove(self) -> None:
        """A file or link that is already there must be neither uploaded nor written through."""
        try:
            self._path.unlink(missing_ok=True)
        except OSError as error:
            raise CannotRun(f"cannot replace {self.name}: {error.strerror}") from error

    def write(self, content: bytes) -> None:
        created = [path for path in (self._path, *self._path.parents) if not path.exists()]
        write_atomically(str(self._path), content)
        if os.geteuid() == 0:
            # Files of root's would break the next checkout on a self-hosted runner.
            owner = self._workspace.stat()
            for path in created:
                os.chown(path, owner.st_uid, owner.st_gid)


def cleared_file(input: str, default: str = "") -> OutputFile | None:
    """The file that an input names, with nothing left at its path; None if the input is empty."""
    if not (path := text_input(input, default)):
        return None
    file = OutputFile(input, path)
    file.remove()
    return file

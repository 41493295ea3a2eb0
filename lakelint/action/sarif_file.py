"""The SARIF file, written as root into a workspace whose content is the pull request's."""

import os
from pathlib import Path

from lakelint.errors import CannotRun
from lakelint.writing import write_atomically


class SarifFile:
    """The working directory is the workspace."""

    def __init__(self, path: str) -> None:
        self._workspace = Path.cwd()
        self._path = Path(os.path.abspath(path))
        self.name = path
        if self._path.is_relative_to(self._workspace):
            # Later steps run outside the container, where the workspace is somewhere else.
            self.name = str(self._path.relative_to(self._workspace))
            if Path(os.path.realpath(self._path.parent)) != self._path.parent:
                raise CannotRun(f"`sarif-file` is behind a symbolic link: {self.name}")
        if ".git" in self._path.parts:
            raise CannotRun(f"`sarif-file` is inside .git: {self.name}")

    def remove(self) -> None:
        """A file or link that is already there must be neither uploaded nor written through."""
        try:
            self._path.unlink(missing_ok=True)
        except OSError as error:
            raise CannotRun(f"cannot replace {self.name}: {error.strerror}") from error

    def write(self, text: str) -> None:
        created = [path for path in (self._path, *self._path.parents) if not path.exists()]
        write_atomically(str(self._path), text.encode())
        if os.geteuid() == 0:
            # Files of root's would break the next checkout on a self-hosted runner.
            owner = self._workspace.stat()
            for path in created:
                os.chown(path, owner.st_uid, owner.st_gid)

"""The SARIF file, written as root into a workspace whose content is the pull request's."""

import gzip
import os
from pathlib import Path

from lakelint.action.runner import log
from lakelint.errors import CannotRun
from lakelint.findings.result import Result
from lakelint.report import View, github, render
from lakelint.report.wording import worst_first
from lakelint.tree.base import is_within
from lakelint.writing import write_atomically

MOST_GZIPPED_BYTES = 9_500_000  # GitHub takes 10 MB.
_ADDED_BYTES_PER_RESULT = 20  # upload-sarif adds a line hash to each.


class SarifFile:
    """The working directory is the workspace."""

    def __init__(self, path: str) -> None:
        self._workspace = Path.cwd()
        self._path = Path(os.path.abspath(path))
        # Later steps run outside the container, and can be told only a path in the workspace.
        if not is_within(str(self._path), str(self._workspace), os.sep):
            raise CannotRun(
                f"`sarif-file` is outside the workspace, where later steps cannot find it: {path}; "
                "give a path relative to the workspace"
            )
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

    def write(self, result: Result) -> None:
        created = [path for path in (self._path, *self._path.parents) if not path.exists()]
        write_atomically(str(self._path), _uploadable(result))
        if os.geteuid() == 0:
            # Files of root's would break the next checkout on a self-hosted runner.
            owner = self._workspace.stat()
            for path in created:
                os.chown(path, owner.st_uid, owner.st_gid)


def _uploadable(result: Result) -> bytes:
    """GitHub refuses a larger file whole, so the least severe findings are left out."""
    findings = worst_first([*result.findings, *result.existing])
    kept = len(findings)
    while True:
        part = result._replace(findings=findings[:kept], existing=())
        content = render("sarif", part, View()).encode()
        size = len(gzip.compress(content, 6)) + kept * _ADDED_BYTES_PER_RESULT
        if size <= MOST_GZIPPED_BYTES or not kept:
            break
        kept = int(kept * 0.95 * MOST_GZIPPED_BYTES / size)
    if left_out := len(findings) - kept:
        message = (
            f"To fit GitHub's limit of 10 MB, the SARIF file leaves out {left_out:,} of "
            f"{len(findings):,} findings, the least severe. The verdict counts them all."
        )
        log(github.command("warning", message, title="lakelint"))
    return content

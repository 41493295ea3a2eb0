"""Writes a file whole or not at all."""

import os
import stat
from contextlib import suppress

from lakelint.errors import CannotRun


def write_atomically(path: str, content: bytes) -> None:
    """Replace or create a file, keeping its mode and owner and any link that leads to it."""
    try:
        old = os.stat(path) if os.path.exists(path) else None
        if old and _is_stream(path, old):
            with open(path, "ab") as stream:
                stream.write(content)
        else:
            _replace(os.path.realpath(path), content, old)
    except BrokenPipeError:
        pass  # The reader has seen enough.
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {str(error.strerror).lower()}") from error


def _is_stream(path: str, status: os.stat_result) -> bool:
    # Where the shell redirects it, /dev/stdout is a regular file that the shell still holds open.
    return not stat.S_ISREG(status.st_mode) or path.startswith(("/dev/std", "/dev/fd/", "/proc/"))


def _replace(path: str, content: bytes, old: os.stat_result | None) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".lakelint-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if old:
                _copy_permissions(old, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def _copy_permissions(old: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # Only root may give a file away.
            os.chown(path, old.st_uid, old.st_gid)
    os.chmod(path, stat.S_IMODE(old.st_mode))

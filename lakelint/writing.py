"""Writes a file, or several, whole or not at all."""

import os
import signal
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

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


def write_together(contents: Mapping[str, bytes], moves: Mapping[str, str]) -> None:
    """Replace some existing files and then move some, all or none. The paths are no links.

    Each new content, and a way back to the old one, is on the disk before any file changes. An
    interrupt until then changes nothing, and a later one waits for the last file.
    """
    path = ""
    try:
        with _interrupts_held() as interrupts, ExitStack() as drafts, ExitStack() as undo:
            staged = []
            for path, content in contents.items():
                new = drafts.enter_context(_draft(path, content, os.stat(path)))
                staged.append((path, new, drafts.enter_context(_backup(path))))
                if interrupts:  # The signal may not end the process, as in a container's first one.
                    raise CannotRun("interrupted; no file was changed")
            for path, new, old in staged:
                os.replace(new, path)
                undo.callback(os.replace, old, path)
            for path, target in moves.items():
                os.rename(path, target)
                undo.callback(os.rename, target, path)
            undo.pop_all()
    except OSError as error:
        reason = str(error.strerror).lower()
        raise CannotRun(f"cannot write {path}: {reason}; no file was changed") from error


@contextmanager
def _interrupts_held() -> Iterator[list[int]]:
    """Lists the signals that would end the process, and sends them on after the block."""
    held: list[int] = []
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    handlers = {
        each: signal.signal(each, lambda number, _: held.append(number))
        for each in numbers
        if signal.getsignal(each) is not signal.SIG_IGN
    }
    try:
        yield held
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in held[:1]:
            signal.raise_signal(number)


@contextmanager
def _backup(path: str) -> Iterator[str]:
    """Another name for a file's present content, for as long as the block lasts."""
    with ExitStack() as stack:
        try:
            os.link(path, name := stack.enter_context(_spare_name(path)))
        except OSError:  # The file system has no hard links.
            with open(path, "rb") as file:
                name = stack.enter_context(_draft(path, file.read(), os.stat(path)))
        yield name


def _is_stream(path: str, status: os.stat_result) -> bool:
    # Where the shell redirects it, /dev/stdout is a regular file that the shell still holds open.
    return not stat.S_ISREG(status.st_mode) or path.startswith(("/dev/std", "/dev/fd/", "/proc/"))


def _replace(path: str, content: bytes, old: os.stat_result | None) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with _draft(path, content, old) as draft:
        os.replace(draft, path)


@contextmanager
def _draft(path: str, content: bytes, old: os.stat_result | None) -> Iterator[str]:
    """A file beside `path`, which is deleted after the block unless it has been moved."""
    with _spare_name(path) as draft:
        with open(draft, "xb") as file:
            if old:
                _copy_permissions(old, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft


@contextmanager
def _spare_name(path: str) -> Iterator[str]:
    name = os.path.join(os.path.dirname(path), f".lakelint-{os.urandom(6).hex()}.tmp")
    try:
        yield name
    finally:
        with suppress(FileNotFoundError):
            os.unlink(name)


def _copy_permissions(old: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # Only root may give a file away.
            os.chown(path, old.st_uid, old.st_gid)
    os.chmod(path, stat.S_IMODE(old.st_mode))

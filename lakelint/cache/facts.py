"""The questions that a tree and the settings answer themselves."""

import codecs
import json
from typing import TYPE_CHECKING, Any

from lakelint.cache.questions import fact
from lakelint.registry import READ_SUFFIXES
from lakelint.tree import PathKind, Unreadable
from lakelint.tree.external import is_installed

if TYPE_CHECKING:
    from lakelint.cache.revision import Revision

MAX_LINKED_FOLDERS = 100
START_BYTES = 2**16


@fact
def dialect_setting(revision: "Revision") -> str | None:
    return revision.dialect_setting


@fact
def setting(revision: "Revision", name: str) -> Any:
    """What the settings say under a format's name; None if nothing."""
    return revision.settings.get(name)


@fact
def exists(revision: "Revision", path: str) -> bool:
    return revision.documents.tree_of(path).kind(path) not in (None, PathKind.FOLDER)


@fact
def is_lacking(revision: "Revision", path: str) -> bool:
    """A file keeps its git id when it is downloaded at last, so its readers depend on this too."""
    return revision.documents.peek(path).lacking is not None


@fact
def is_changed(revision: "Revision", path: str) -> bool:
    """Whether head and base differ in a file, which decides what is installed for them."""
    installed = revision.documents.installed
    return bool(installed and installed.changed and path in installed.changed(READ_SUFFIXES))


@fact
def folders_in(revision: "Revision", folder: str) -> list[str]:
    """The names of a folder's own folders, without links. A link to it is followed."""
    tree = revision.documents.tree_of(folder)
    real = tree.resolve(folder)
    entries = tree.entries(real) if real and is_installed(real) == is_installed(folder) else {}
    return sorted(name for name, kind in entries.items() if kind is PathKind.FOLDER)


@fact
def all_files(revision: "Revision") -> list[str]:
    """Those that some format may read."""
    return sorted(revision.tree.walk("", READ_SUFFIXES))


@fact
def files_below(revision: "Revision", folder: str) -> list[str]:
    """Links to folders are followed, and their files are listed under the link's own path."""
    tree = revision.documents.tree_of(folder)
    found = []
    pending = [folder]
    entered: set[str] = set()
    while pending and len(entered) < MAX_LINKED_FOLDERS:
        start = pending.pop()
        real = tree.resolve(start)
        if real is None or real in entered or tree.kind(real) is not PathKind.FOLDER:
            continue
        entered.add(real)
        for path in sorted(tree.walk(real)):
            listed = path if real == start else f"{start}/{path[len(real) :].lstrip('/')}"
            target = tree.resolve(path) if tree.kind(path) is PathKind.LINK else None
            if target is not None and tree.kind(target) is PathKind.FOLDER:
                pending.append(listed)
            else:
                found.append(listed)
    return sorted(found)


@fact
def start_of(revision: "Revision", path: str) -> tuple[str, bool, str]:
    """The start of a file of any size, whether that is all of it, and why it cannot be read."""
    twin = revision.twin_with(path)
    if twin:
        return start_of(twin, path)
    try:
        content = revision.documents.tree_of(path).read(path, most=START_BYTES + 1)
    except Unreadable as error:
        return "", True, f"cannot read the file: {error}"
    is_whole = len(content) <= START_BYTES
    decoder = codecs.getincrementaldecoder(json.detect_encoding(content))()
    try:
        return decoder.decode(content, final=is_whole), is_whole, ""
    except UnicodeDecodeError as error:
        return "", True, f"the file is not valid {error.encoding.upper()}"

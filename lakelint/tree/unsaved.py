"""Texts that are not on disk, such as an editor's buffers, laid over the head of a checkout."""

from collections.abc import Iterator, Mapping
from functools import cache

from lakelint.tree.base import PathKind, Tree, with_folders
from lakelint.tree.changes import as_stored
from lakelint.tree.checkout import Checkout
from lakelint.tree.objects import GitEntry
from lakelint.tree.patched import PatchedTree


class UnsavedTree(PatchedTree):
    def __init__(self, saved: Tree, texts: Mapping[str, str | None]) -> None:
        """In `texts`, None deletes a file. A text for a link replaces its target, as on saving."""
        self.contents = {
            real: None if text is None else text.encode(errors="surrogatepass")
            for path, text in texts.items()
            if (real := saved.resolve(path)) and _can_be_file(saved, real)
        }
        entry = GitEntry(PathKind.FILE, "")
        patch = {path: None if new is None else entry for path, new in self.contents.items()}
        super().__init__(saved, lambda _, path: self.contents[path] or b"", patch)
        self._lists_alike = all(new and saved.kind(path) for path, new in patch.items())

    def walk(self, start: str = "", suffixes: tuple[str, ...] = ("",)) -> Iterator[str]:
        walk = self._under.walk if self._lists_alike else super().walk
        return walk(start, suffixes)

    def is_ignored(self, path: str, kind: PathKind) -> bool:
        """Opening an ignored file in an editor does not make it part of the project."""
        return self._under.is_ignored(path, kind)


def with_unsaved(checkout: Checkout, texts: Mapping[str, str | None]) -> Checkout:
    """The checkout as it would be if the texts were saved."""
    head, base = UnsavedTree(checkout.head, texts), checkout.base
    if base is None:
        return checkout._replace(head=head)

    @cache
    def changed(suffixes: tuple[str, ...]) -> list[str]:
        saved = [path for path in base.changed(suffixes) if path not in head.contents]
        unsaved = [path for path in head.contents if path.lower().endswith(suffixes)]
        return sorted([*saved, *(path for path in unsaved if _differs(path, head, base.tree))])

    return checkout._replace(head=head, base=base._replace(changed=changed))


def _can_be_file(tree: Tree, path: str) -> bool:
    folders = with_folders([path]) - {path}
    is_reachable = all(tree.kind(folder) in (None, PathKind.FOLDER) for folder in folders)
    return is_reachable and tree.kind(path) in (None, PathKind.FILE)


def _differs(path: str, head: Tree, base: Tree) -> bool:
    if not head.is_walked(path):
        return base.kind(path) in (PathKind.FILE, PathKind.LINK)
    return base.kind(path) is not PathKind.FILE or base.content(path) not in as_stored(
        head.content(path)
    )

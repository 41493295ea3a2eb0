"""The edits and obstacles of a rename, as they are gathered."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.documents import Documents, Place, Span
from lakelint.documents.node import Node
from lakelint.documents.places import whole_word
from lakelint.findings.finding import Edit
from lakelint.findings.renaming import Obstacle
from lakelint.selection.rewriting import edited, with_line_ends
from lakelint.tree.external import is_external

NOT_OURS = "the file is outside this checkout, or in an installed package"
TWO_EDITS = "the text here is shared, and would need two different edits"

_KEY = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|[^:\n]*)\s*:(?:\s+#.*)*""").match


class Stretch(NamedTuple):
    """`text[start:end]` of a file."""

    path: str
    start: int
    end: int


class RenameDraft:
    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        self.moves: dict[str, str] = {}
        self.obstacles: dict[Span, str] = {}
        self.unchecked: dict[Span, str] = {}
        self._edits: dict[str, dict[tuple[int, int], Edit]] = defaultdict(dict)

    def text(self, path: str) -> str:
        return self.documents[path].text

    def stretch(self, span: Span) -> Stretch:
        return stretch_of(self.documents, span)

    def written(self, at: Stretch) -> str:
        return self.text(at.path)[at.start : at.end]

    def span(self, at: Stretch) -> Span:
        return self.documents.locate(Place(at.path, offset=at.start))

    def node(self, place: Place) -> Node:
        return Node.of(self.documents[place.path]).below(place.keys)

    def replace(self, at: Stretch, text: str) -> None:
        """Adds an edit. Several jobs may ask for the same one."""
        edit, real = Edit(at.start, at.end, text), self.real(at.path)
        if real is None:
            self.block(at, NOT_OURS)
        elif text != self.written(at) and self._edits[real].setdefault(edit[:2], edit) != edit:
            self.block(at, TWO_EDITS)

    def insert(self, path: str, offset: int, text: str) -> None:
        self.replace(Stretch(path, offset, offset), text)

    def is_edited(self, at: Stretch) -> bool:
        edits = self._edits.get(self.real(at.path) or "", ())
        return at[1:] in edits or any(start <= at.start < end for start, end in edits)

    def discard(self, path: str) -> None:
        self._edits.pop(self.real(path) or "", None)

    def block(self, at: Span | Stretch | Place, reason: str) -> None:
        """Notes an obstacle. A place keeps its first reason."""
        if not isinstance(at, Span):
            at = self.span(at) if isinstance(at, Stretch) else self.documents.locate(at)
        self.obstacles.setdefault(at, reason)

    def real(self, path: str) -> str | None:
        """A file's path with links resolved; None if it is not this checkout's to edit."""
        tree = self.documents.tree
        real = tree.resolve(path) if not is_external(path) and tree.is_walked(path) else None
        return real if real and (real == path or tree.is_walked(real)) else None

    def edits(self) -> dict[str, list[Edit]]:
        """Each file's edits in order. One that lies within another gives way to it."""
        found: dict[str, list[Edit]] = {}
        for path, edits in sorted(self._edits.items()):
            for edit in sorted(edits.values(), key=lambda e: (e.start, e.end > e.start, -e.end)):
                kept = found.setdefault(path, [])
                if not kept or kept[-1].end <= edit.start:
                    kept.append(edit)
        return found

    def placed(self, edits: dict[str, list[Edit]], path: str) -> list[Edit]:
        """One file's part of `edits`, with the line ends that they will be written with."""
        return with_line_ends(self.documents[path], edits.get(self.real(path) or "", ()))

    def texts(self) -> dict[str, str | None]:
        """The files as they would be. None stands for one that has moved away."""
        texts: dict[str, str | None]
        texts = {path: edited(self.documents[path], each) for path, each in self.edits().items()}
        for old, new in self.moves.items():
            texts[new] = texts.get(self.real(old) or old) or self.text(old)
            texts[old] = None
        return texts

    def words(self, path: str, word: str, start: int = 0, end: int = -1) -> Iterator[Stretch]:
        """Each place in part of a file that has a word, in any letter case."""
        text, pattern = self.text(path), word_pattern(word)
        for found in pattern.finditer(text, start, len(text) if end < 0 else end):
            yield Stretch(path, *found.span())

    def words_in(self, node: Node, word: str) -> list[Stretch]:
        """The places of a word in a YAML value. There are none if an alias stands for the value."""
        document = self.documents[node.path]
        count = len(word_pattern(word).findall(node.text))
        if not (count and node.keys):
            return []
        start = document.offset_of(node.keys)
        if type(node.keys[-1]) is not int and (key := _KEY(document.text, start)):
            start = key.end()
        if document.text[start : start + 200].lstrip().startswith("*"):
            return []
        return [at for at, _ in zip(self.words(node.path, word, start), range(count), strict=False)]

    def names_at(self, place: Place, word: str) -> list[Stretch]:
        """The places of a word in the YAML value at a place, or else in its key."""
        node = self.node(place)
        key = self.key_of(node) if place.keys and node.key.lower() == word.lower() else None
        return self.words_in(node, word) or ([key] if key else [])

    def key_of(self, node: Node) -> Stretch | None:
        """Where the key of a YAML value is written, less any quotes."""
        start = self.documents[node.path].offset_of(node.keys)
        return next(self.words(node.path, node.key, start, start + len(node.key) + 2), None)

    def listed(self, places: dict[Span, str]) -> list[Obstacle]:
        """One entry for each line and reason."""
        ordered = sorted(places.items(), reverse=True)
        return sorted({(*s[:2], why): Obstacle(s, why) for s, why in ordered}.values())


def stretch_of(documents: Documents, span: Span) -> Stretch:
    start = documents[span.path].line_start(span.line) - 1
    return Stretch(span.path, start + span.column, start + span.end_column)


class Shifts:
    """Says where an offset of an edited text was before the edits."""

    def __init__(self, edits: list[Edit]) -> None:
        self._edits = edits
        self._old_starts = [edit.start for edit in edits]
        self._new_starts = []
        shift = 0
        for start, end, text in edits:
            self._new_starts.append(start + shift)
            shift += len(text) - (end - start)

    def edit_at(self, offset: int) -> Edit | None:
        """The edit that replaces the text at an offset."""
        number = bisect_right(self._old_starts, offset) - 1
        return self._edits[number] if number >= 0 and offset < self._edits[number].end else None

    def of_old(self, offset: int) -> int:
        """The offset itself, or the start of the edit that replaces the text there."""
        return edit.start if (edit := self.edit_at(offset)) else offset

    def of_new(self, offset: int) -> int | None:
        """As `of_old`, for an offset of the new text; None within inserted text."""
        number = bisect_right(self._new_starts, offset) - 1
        if number < 0:
            return offset
        start, end, text = self._edits[number]
        beyond = offset - self._new_starts[number] - len(text)
        return end + beyond if beyond >= 0 else start if end > start else None


def word_pattern(word: str) -> re.Pattern[str]:
    """Matches a whole word in any letter case."""
    return re.compile(whole_word(word).pattern, re.IGNORECASE)

"""A file's text and data, each worked out on first use."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, TypeVar

from lakelint.blame import contained
from lakelint.documents.json_parser import JsonOffsets, parse_json
from lakelint.documents.parsed import ParsedYaml, RepeatedKey
from lakelint.documents.places import Fault, KeyPath, Malformed, Place, Span, whole_word
from lakelint.documents.yaml_scalars import YAML_1_2, Scalars
from lakelint.tree import Tree, Unreadable
from lakelint.tree.base import MissingObject, is_within
from lakelint.tree.external import (
    ExternalTree,
    InstalledTree,
    installed_path,
    is_installed,
    on_disk,
)

Shared = TypeVar("Shared")

YAML_SUFFIXES = (".yaml", ".yml")
DOCUMENT_SUFFIXES = (*YAML_SUFFIXES, ".json")

_CONFLICT_MARKER = re.compile(r"^<{7}(?: |\r?$)", re.MULTILINE)
_INDENTED_START = re.compile(r"[\r\n]*[^\S\r\n]")
# What to underline from a key's or item's start: a quoted string, a flow collection, or a word.
_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*"|'[^']*'|[{\[].*[}\]]|[^\s].*?(?=:(?:\s|$)|\s+#|[,}\]]|\s*$)"""
)
_LONGEST_TOKEN = 200


class Document:
    """One file. If it cannot be read or parsed, `data` is None and `fault` says why."""

    def __init__(
        self, tree: Tree, path: str, scalars: Scalars = YAML_1_2, *, expect_findings: bool = True
    ) -> None:
        """Without `expect_findings`, parsing is quicker and the first `locate` parses again."""
        self.path = path
        self.place = Place(path)
        self.text = ""
        self.read_fault: Fault | None = None
        self.lacking: MissingObject | None = None  # If a partial clone never downloaded it.
        self._scalars = scalars
        self._with_starts = expect_findings
        self._is_stripped = False
        self._is_json = path.lower().endswith(".json")
        try:
            content = tree.read(path)
            self.encoding = json.detect_encoding(content)
            self.text = content.decode(self.encoding)
        except Unreadable as error:
            self.read_fault = Fault(self.place, f"cannot read the file: {error}")
        except MissingObject as error:
            # Most such files hold no data. The workspace decides whether it can do without.
            if isinstance(tree, ExternalTree) or not path.lower().endswith(DOCUMENT_SUFFIXES):
                raise
            self.lacking = tree.lacking[path] = error
            self.read_fault = Fault(self.place, str(error))
        except UnicodeDecodeError as error:
            # The rest of the text still tells whose file this is.
            self.text = content.decode(self.encoding, "replace")
            place = Place(path, offset=self.text.find("\ufffd"))
            self.read_fault = Fault(place, f"the file is not valid {error.encoding.upper()}")

    @cached_property
    def blob_id(self) -> str:
        """The id that git would give a file that could be read."""
        from lakelint.tree.objects import blob_id

        return blob_id(self.text.encode(self.encoding), "sha1")

    @property
    def data(self) -> Any:
        return self._parsed[0].data

    @property
    def fault(self) -> Fault | None:
        return self._parsed[1]

    @property
    def repeated_keys(self) -> list[RepeatedKey]:
        return self._parsed[0].repeated_keys

    @property
    def stripped(self) -> "Document":
        """The YAML as dbt reads it: without the white space at its start. Places stay the same."""
        return self._stripped_copy if _INDENTED_START.match(self.text) else self

    @cached_property
    def _stripped_copy(self) -> "Document":
        stripped = copy(self)
        for name in ("_parsed", "_with_offsets"):
            vars(stripped).pop(name, None)
        stripped._is_stripped = True
        return stripped

    @property
    def parsed_text(self) -> str:
        """What the parser reads. Blank lines stand for stripped white space, to keep offsets."""
        return self.text.lstrip().rjust(len(self.text), "\n") if self._is_stripped else self.text

    @cached_property
    def conflict_marker(self) -> Place | None:
        marker = "<" * 7 in self.text and _CONFLICT_MARKER.search(self.text)
        return Place(self.path, offset=marker.start()) if marker else None

    @property
    def has_aliases(self) -> bool:
        return bool(self._parsed[0].shared)

    def is_shared(self, offset: int) -> bool:
        """Whether an alias repeats what is written here."""
        return any(start <= offset < end for start, end in self._parsed[0].shared)

    def line(self, number: int) -> str:
        """A line's text, without its line end."""
        start, end = self._line_starts[number - 1 : number + 1]
        return self.text[start : end - 1].removesuffix("\r")

    def line_start(self, number: int) -> int:
        """The character offset at which a line starts."""
        return self._line_starts[min(number, len(self._line_starts)) - 1]

    def locate(self, place: Place) -> Span:
        """Where a place is. A key that is absent falls back to its nearest parent."""
        offset = place.offset if place.offset >= 0 else self.offset_of(place.keys)
        length = 0
        if place.word:
            matches = whole_word(place.word).finditer(self.text, offset)
            if match := next(islice(matches, place.skip, None), None):
                offset, length = match.start(), len(place.word)
        offset = min(offset, len(self.text.rstrip("\r\n"))) if offset >= len(self.text) else offset
        number = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[number - 1]
        end = min(offset + max(length, _LONGEST_TOKEN), self._line_starts[number] - 1)
        rest = self.text[offset:end].rstrip("\r")
        if not length and (token := _TOKEN.match(rest)):
            length = token.end()
        end_column = column + 1 + max(1, min(length, len(rest)))
        return Span(on_disk(self.path), number, column + 1, end_column)

    def offset_of(self, keys: KeyPath) -> int:
        """The character offset of the deepest key or item of the path that exists."""
        if not keys:
            return 0
        if self.fault:
            return 0 if self._is_json or self.stripped.fault else self.stripped.offset_of(keys)
        if self._is_json:
            return self._json_offsets.find(keys)
        node, starts = self._with_offsets[:2]
        offset = 0
        for key in keys:
            if not isinstance(node, (dict, list)) or key not in starts[id(node)]:
                break
            offset = starts[id(node)][key]
            node = node[key]  # type: ignore[call-overload]
        return offset

    @cached_property
    def _parsed(self) -> tuple[ParsedYaml, Fault | None]:
        if self.read_fault:
            return ParsedYaml(None, {}, []), self.read_fault
        parsed = contained(self.path, self._parse, lambda reason: Malformed(reason, 0))
        if not isinstance(parsed, Malformed):
            return parsed, None
        cause, offset = parsed.message, parsed.offset
        if self.conflict_marker:
            cause, offset = "it holds merge conflict markers", self.conflict_marker.offset
        message = f"cannot parse the {'JSON' if self._is_json else 'YAML'}: {cause}"
        return ParsedYaml(None, {}, []), Fault(Place(self.path, offset=offset), message)

    def _parse(self) -> ParsedYaml | Malformed:
        try:
            if self._is_json:
                return ParsedYaml(parse_json(self.text), {}, [])
            return self._parse_yaml(with_starts=self._with_starts)
        except Malformed as error:
            return error

    @cached_property
    def _with_offsets(self) -> ParsedYaml:
        return self._parsed[0] if self._with_starts else self._parse_yaml(with_starts=True)

    def _parse_yaml(self, *, with_starts: bool) -> ParsedYaml:
        from lakelint.documents.yaml_parser import parse_yaml  # Many runs parse no YAML.

        return parse_yaml(self.parsed_text, self._scalars, with_starts=with_starts)

    @cached_property
    def _json_offsets(self) -> JsonOffsets:
        return JsonOffsets(self.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        """Also that of the line after the last."""
        return [0, *accumulate(map((1).__add__, map(len, self.text.split("\n"))))]


class Documents(dict[str, Document]):
    """The documents of one tree, by path. Store one to choose how it is parsed."""

    def __init__(
        self,
        tree: Tree,
        external: Sequence[ExternalTree] = (),
        installed: InstalledTree | None = None,
    ) -> None:
        self.tree = tree
        self.installed = installed
        self.external = {each.top: each for each in external}
        self.keeps_peeked = False  # It pays only where the same files are checked again.
        self._shared: dict[object, Any] = {}

    def shared(self, make: Callable[["Documents"], Shared]) -> Shared:
        """`make(self)`, once for all who ask, so that what it works out is not done twice."""
        if make not in self._shared:
            self._shared[make] = make(self)
        made: Shared = self._shared[make]
        return made

    def peek(self, path: str) -> Document:
        """A document that is looked at once. Keeping it would keep every file of a large run."""
        is_kept = self.keeps_peeked or path in self
        return self[path] if is_kept else Document(self.tree_of(path), path)

    def tree_of(self, path: str) -> Tree:
        if self.installed and is_installed(path):
            return self.installed
        return self.external.get(path.partition("/")[0], self.tree) if self.external else self.tree

    def __missing__(self, path: str) -> Document:
        document = self[path] = Document(self.tree_of(path), path)
        return document

    def locate(self, place: Place) -> Span:
        return self[place.path].locate(place)

    def of_span(self, path: str) -> Document:
        """The document for a path as a `Span` has it, which may lead into another checkout."""
        for tree in self.external.values():
            if is_within(path, tree.folder):
                return self[tree.top + path[len(tree.folder) :]]
        return self[installed_path(path) if installed_path(path) in self else path]

    def text_at(self, span: Span) -> str:
        return self.of_span(span.path).line(span.line)[span.column - 1 : span.end_column - 1]

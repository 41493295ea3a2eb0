"""Turns lakelint's places into the protocol's, and back.

lakelint counts code points, ends a line only at LF, and drops a byte order mark. The protocol
counts the units that the client chose, usually UTF-16, and also ends a line at a lone CR.
"""

import re
from bisect import bisect_right

from lsprotocol import types
from pygls.workspace import PositionCodec

from lakelint.documents import Document, Span
from lakelint.findings import Edit

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)|([^\r\n]*)\Z")
_BYTE_ORDER_MARK = "\ufeff"


class Positions:
    """Of one file."""

    def __init__(self, document: Document, buffer: str, codec: PositionCodec) -> None:
        """`buffer` is the editor's text, or empty if the file is not open."""
        self.document = document
        self._codec = codec
        mark = _BYTE_ORDER_MARK if buffer.startswith(_BYTE_ORDER_MARK) else ""
        self._lines: list[str] = []
        self._starts: list[int] = []  # As offsets in the document.
        for line in _LINE.finditer(mark + document.text):
            self._lines.append(line[1] or line[2] or "")
            self._starts.append(line.start() - len(mark))
            if line[2] is not None:
                break

    def line_and_column(self, position: types.Position) -> tuple[int, int]:
        """As in a `Span`. A position past the end of its line stands for that end."""
        text = self.document.text
        offset = len(text)
        if position.line < len(self._lines):
            line = self._lines[position.line]
            units = min(position.character, self._codec.client_num_units(line))
            inside = self._codec.position_from_client_units([line], types.Position(0, units))
            offset = max(self._starts[position.line] + inside.character, 0)
        return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)

    def range(self, span: Span) -> types.Range:
        before = self.document.line_start(span.line) - 1
        return self._between(before + span.column, before + span.end_column)

    def text_edit(self, edit: Edit) -> types.TextEdit:
        return types.TextEdit(self._between(edit.start, edit.end), edit.replacement)

    def _between(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        number = max(bisect_right(self._starts, offset) - 1, 0)
        before = self._lines[number][: offset - self._starts[number]]
        return types.Position(number, self._codec.client_num_units(before))

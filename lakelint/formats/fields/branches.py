"""Liquid or Jinja tags in SQL. Nothing is evaluated, and every character keeps its offset."""

import re

from lakelint.model.holes import HOLE

MOST_VARIANTS = 32

_INSIDE = r"(?:[^{]|\{(?![{%])){0,2000}?"  # An argument may hold a `${field}`.
_TAG = re.compile(rf"\{{%-?\s*(\w*){_INSIDE}%\}}|\{{\{{{_INSIDE}\}}\}}")
# What prints nothing: Liquid's comments and Jinja's. An unclosed one runs to the end.
_COMMENT = re.compile(
    r"(?s)\{%-?\s*comment\s*-?%\}.*?(?:\{%-?\s*endcomment\s*-?%\}|\Z)"
    r"|\{%-?\s*#.*?(?:%\}|\Z)|\{#\s.*?(?:#\}|\Z)"
)
_RAW = re.compile(r"(?s)(\{%-?\s*raw\s*-?%\})(.*?)(\{%-?\s*endraw\s*-?%\}|\Z)")
_OPENING = ("if", "unless", "case", "for", "capture")
_DIVIDING = ("else", "elsif", "elif", "when")
_CLOSING = tuple(f"end{name}" for name in _OPENING)
# SQL that reads the same columns as the tag.
_STANDINS = {
    **dict.fromkeys((*_OPENING, *_DIVIDING, *_CLOSING, "assign", "set"), ""),
    **dict.fromkeys(("break", "continue"), ""),
    **dict.fromkeys(("date_start", "date_end"), "null"),
    **dict.fromkeys(("condition", "incrementcondition"), "("),
    **dict.fromkeys(("endcondition", "endincrementcondition"), ") is null"),
}

_Left = list[tuple[int, int]]  # The stretches that one variant leaves out.


def with_line_feeds(text: str) -> str:
    """Whatever ended its lines, so that a comment stops there."""
    return text.replace("\r\n", " \n").replace("\r", "\n")


def variants(text: str) -> list[str]:
    """Between them they take every branch. What any other tag gives is a run of HOLE."""
    if "{%" not in text and "{{" not in text and "{#" not in text:
        return [text]
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), _RAW.sub(_as_text, text))
    tags = list(_TAG.finditer(text))
    plain = _TAG.sub(_standin, text)
    found = _left_out(tags)
    if found is None:
        return [plain, HOLE * len(text)]
    return list(dict.fromkeys(_blanked(plain, stretches) for stretches in found))


def _as_text(raw: re.Match[str]) -> str:
    """The body of a `raw` block, in which nothing is a tag."""
    body = re.sub(r"\{(?=[{%#])", " ", raw[2])
    return " " * len(raw[1]) + body + " " * len(raw[3])


def _standin(tag: re.Match[str]) -> str:
    size = len(tag[0])
    return _STANDINS[tag[1]].ljust(size) if tag[1] in _STANDINS else HOLE * size


class _Condition:
    def __init__(self, start: int) -> None:
        self.starts = [start]  # Of its branches.
        self.branches: list[list[_Left]] = [[[]]]  # The variants of each.

    def close(self, end: int, *, has_else: bool) -> list[_Left]:
        first, ends = self.starts[0], [*self.starts[1:], end]
        found = [
            [(first, start), *inner, (stop, end)]
            for start, stop, branch in zip(self.starts, ends, self.branches, strict=True)
            for inner in branch
        ]
        return found if has_else else [*found, [(first, end)]]


def _left_out(tags: list[re.Match[str]]) -> list[_Left] | None:
    """None if the tags do not pair off, or have too many branches."""
    open = [_Condition(0)]
    with_else = set()
    for tag in tags:
        if tag[1] in _OPENING:
            open.append(_Condition(tag.start()))
        elif tag[1] in (*_DIVIDING, *_CLOSING) and len(open) == 1:
            return None
        elif tag[1] in _DIVIDING:
            open[-1].starts.append(tag.start())
            open[-1].branches.append([[]])
            with_else.update([open[-1]] if tag[1] == "else" else [])
        elif tag[1] in _CLOSING:
            closed = open.pop()
            new, old = closed.close(tag.end(), has_else=closed in with_else), open[-1].branches[-1]
            count = max(len(old), len(new))
            if count > MOST_VARIANTS:
                return None
            open[-1].branches[-1] = [old[n % len(old)] + new[n % len(new)] for n in range(count)]
    return open[0].branches[0] if len(open) == 1 else None


def _blanked(text: str, stretches: _Left) -> str:
    characters = list(text)
    for start, end in stretches:
        characters[start:end] = " " * (end - start)
    return "".join(characters)

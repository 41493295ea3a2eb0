"""Raw text as inline Markdown that stays text: no markup, HTML, link or mention."""

import re

from lakelint.report.terminal import printable
from lakelint.report.wording import clipped

LONGEST_TEXT = 600

# Spaces inside backticks do not end a word.
_WORD = re.compile(r"(?:`[^`]+`|\S)+")
_QUOTED = re.compile(r"([^`]*)`([^`]+)`([^`]*)")
_MARKUP = re.compile(r"[\\`*\[\]<>&~#]|(?<![^\W_])_|_(?![^\W_])")
# GitHub finds mentions, references, links, emoji and maths after undoing escapes, but not in code.
_ACTIVE = re.compile(r"[@$]|#\d|gh-\d|://|www\.|:[\w+-]+:", re.IGNORECASE)


def prose(text: str) -> str:
    """For use after the start of a line. What the text has in backticks is shown as code."""
    return _WORD.sub(lambda word: _inert(word[0]), _one_line(text))


def code(text: str) -> str:
    return _code_span(_one_line(text)) if text else ""


def code_block(lines: list[str], language: str = "diff", *, is_whole: bool = False) -> str:
    """With `is_whole`, no line is cut short, as a command must not be."""
    shown = list(map(printable if is_whole else _one_line, lines))
    fence = fence_for("\n".join(shown))
    return "\n".join([f"{fence}{language}", *shown, fence])


def row(*cells: str) -> str:
    return "| " + " | ".join([cell.replace("|", "\\|") for cell in cells]) + " |"


def _one_line(text: str) -> str:
    return printable(clipped(text, LONGEST_TEXT))


def _inert(word: str) -> str:
    quoted = _QUOTED.fullmatch(word)
    if quoted and not _ACTIVE.search(f"{quoted[1]} {quoted[3]}"):
        return _escaped(quoted[1]) + _code_span(quoted[2]) + _escaped(quoted[3])
    return _code_span(word) if _ACTIVE.search(word) else _escaped(word)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _code_span(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    return f"{fence_for(text, 1)} {text} {fence_for(text, 1)}"


def fence_for(text: str, shortest: int = 3) -> str:
    """A run of backticks that is longer than any in the text, so the text cannot close it."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])

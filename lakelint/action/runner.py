"""What a step hands back to the runner: its log, its summary and its outputs."""

import os
import sys
from collections.abc import Mapping

from lakelint.action.inputs import text_input
from lakelint.report.terminal import printable


def log(text: str) -> None:
    """Print lines that are already safe: a report, or workflow commands."""
    sys.stdout.buffer.write(_without_token(text.rstrip("\n") + "\n"))
    sys.stdout.buffer.flush()


def note(text: str) -> None:
    log(printable(text))


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(outputs: Mapping[str, object]) -> None:
    lines = []
    for name, value in outputs.items():
        if str(value).isprintable():
            lines.append(f"{name}={value}\n")
        else:
            delimiter = os.urandom(16).hex()
            lines.append(f"{name}<<{delimiter}\n{value}\n{delimiter}\n")
    _append("GITHUB_OUTPUT", "".join(lines))


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "ab") as file:
            file.write(_without_token(text))


def _without_token(text: str) -> bytes:
    """An error from a server or a library may quote the request."""
    token = text_input("token")
    return (text.replace(token, "***") if token else text).encode(errors="backslashreplace")

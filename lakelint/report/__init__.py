"""A module per output format, each with `render(result, view) -> str`."""

from importlib import import_module
from typing import NamedTuple

from lakelint.findings import Severity
from lakelint.findings.result import Result
from lakelint.report.secrets import without_secrets

FORMATS = ("text", "json", "sarif", "github", "markdown", "junit", "gitlab")


class View(NamedTuple):
    """How the reader sees the result."""

    fail_on: Severity | None = Severity.ERROR
    colour: bool = False
    statistics: bool = False


def render(format: str, result: Result, view: View) -> str:
    text: str = import_module(f"{__name__}.{format}").render(without_secrets(result), view)
    return text

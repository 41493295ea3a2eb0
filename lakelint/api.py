"""The Python API. Import its names from `lakelint`."""

import os
from collections.abc import Sequence
from datetime import timedelta

from lakelint import report
from lakelint.errors import CannotRun
from lakelint.findings import Finding, Severity
from lakelint.findings.change import Change, Verdict
from lakelint.findings.result import Result
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace

__all__ = ["CannotRun", "Change", "Finding", "Result", "Severity", "Verdict", "check", "render"]


def check(
    *paths: str | os.PathLike[str],
    checks: Sequence[str] | None = None,
    base: str | None = None,
    head: str | None = None,
    staged: bool = False,
    exact: bool = False,
    new_only: bool = False,
    strict: bool = False,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    max_age: timedelta | None = None,
    use_cache: bool = True,
    whole_record: bool = False,
    with_: Sequence[str | os.PathLike[str]] = (),
) -> Result:
    """Do what `lakelint check` does, and raise `CannotRun` where it would exit with 2.

    For SARIF, set `whole_record`: it keeps the compile errors that the base has too.
    """
    typed = [os.fspath(path) for path in paths]
    checkout = open_checkout(typed, base=base, head=head, staged=staged, exact=exact)
    others = [os.fspath(folder) for folder in with_]
    with Workspace(checkout.with_others(others), use_cache=use_cache) as workspace:
        return workspace.check(
            checks,
            select=select,
            ignore=ignore,
            new_only=new_only,
            strict=strict,
            max_age=max_age,
            whole_record=whole_record,
            overview=True,
        )


def render(result: Result, format: str = "text") -> str:
    """The report that `--format` gives."""
    if format not in report.FORMATS:
        raise ValueError(f"there is no format {format!r}; use {', '.join(report.FORMATS)}")
    return report.render(format, result, report.View())

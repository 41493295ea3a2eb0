"""What the checking commands do, once their options are known."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from lakelint.checks import CHECKS
from lakelint.cli.console import Progress, show, wants_colour
from lakelint.errors import CannotRun
from lakelint.findings import Severity
from lakelint.findings.result import Result
from lakelint.report import View, render
from lakelint.run import run
from lakelint.tree.checkout import Checkout, open_checkout

HOOKS = (*CHECKS, "all")


class Flags(NamedTuple):
    format: str = "text"
    output: str | None = None
    fail_on: Severity | None = Severity.ERROR
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    new_only: bool = False
    strict: bool = False
    statistics: bool = False
    fix: bool = False
    diff: bool = False


def check_paths(
    command: str,
    paths: Sequence[str],
    flags: Flags,
    base: str | None = None,
    head: str | None = None,
    staged: bool = False,
    exact: bool = False,
) -> int:
    """Run `lakelint check`, or the command of one check, and give the exit code."""
    if flags.fix and not flags.diff and (staged or head is not None):
        raise CannotRun("--fix edits the working tree, so it cannot go with --staged or --head")
    if exact and base is None:
        raise CannotRun("--exact needs --base REV")

    def reopen() -> Checkout:
        checkout = open_checkout(paths, base=base, head=head, staged=staged, exact=exact)
        # A break anywhere in the repository counts, whichever folder the command is run in.
        return checkout._replace(scope=("",)) if command == "breaking" and not paths else checkout

    return _check(reopen(), None if command == "check" else [command], flags, reopen)


def check_commit(hook: str, flags: Flags) -> int:
    """Run `lakelint hook`, and give the exit code."""
    from lakelint.cli.hook_scope import worth_checking
    from lakelint.tree.hook import open_hook_checkout

    def reopen() -> Checkout:
        checkout = open_hook_checkout()
        return checkout._replace(scope=worth_checking(checkout.head, checkout.scope))

    checkout = reopen()
    if not checkout.scope:
        return _report(Result(checkout.root, [], [], 0), flags)
    checks = [name for name in CHECKS if hook in (name, "all")]
    if checkout.base is None:  # A whole history is pushed: all is new, and nothing can break.
        checks = [name for name in checks if name != "breaking"]
        flags = flags._replace(new_only=False)
    return _check(checkout, checks, flags, reopen)


def _check(
    checkout: Checkout, checks: Sequence[str] | None, flags: Flags, reopen: Callable[[], Checkout]
) -> int:
    examine = partial(_examine, checks=checks, flags=flags)
    result = examine(checkout)
    if flags.diff:
        from lakelint.cli.fixing import show_diff

        return int(show_diff(checkout, result, flags.output) or result.fails(flags.fail_on))
    if flags.fix:
        from lakelint.cli.fixing import apply_fixes

        result = apply_fixes(checkout, result, reopen, examine)
    return _report(result, flags)


def _examine(checkout: Checkout, checks: Sequence[str] | None, flags: Flags) -> Result:
    with Progress() as progress:
        return run(
            checkout,
            checks,
            select=flags.select,
            ignore=flags.ignore,
            new_only=flags.new_only,
            strict=flags.strict,
            progress=progress,
        )


def _report(result: Result, flags: Flags) -> int:
    view = View(flags.fail_on, wants_colour(flags.output), flags.statistics)
    show(render(flags.format, result, view), flags.output, for_people=flags.format == "text")
    return int(result.fails(flags.fail_on))

"""What the checking commands do, once their options are known."""

from collections.abc import Callable, Sequence
from functools import partial

from lakelint.cli.console import Progress, show, wants_colour
from lakelint.cli.flags import Flags
from lakelint.errors import CannotRun
from lakelint.findings import Severity
from lakelint.findings.result import Result
from lakelint.report import View, render
from lakelint.selection.durations import duration
from lakelint.selection.fingerprints import in_order
from lakelint.tree.checkout import Checkout
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace

# Freeing a large workspace takes time, which is saved if the process ends first.
_latest: list[Workspace] = []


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

    return check(reopen(), None if command == "check" else [command], flags, reopen)


def check(
    checkout: Checkout,
    checks: Sequence[str] | None,
    flags: Flags,
    reopen: Callable[[], Checkout],
    *,
    is_hook: bool = False,
) -> int:
    """`reopen` reads the trees again, after fixes have changed them."""
    fail_on = None if flags.fail_on == "never" else Severity(flags.fail_on)
    is_brief = is_hook and flags.format == "text" and not (flags.statistics or flags.output)
    examine = partial(_examine_commit, checks=checks, flags=flags, is_brief=is_brief)
    result = examine(checkout)
    if flags.diff:
        from lakelint.cli.fixing import show_diff

        return int(show_diff(checkout, result, flags.output) or result.fails(fail_on))
    if flags.fix:
        from lakelint.cli.fixing import apply_fixes

        result = apply_fixes(checkout, result, reopen, examine)
    view = View(fail_on, wants_colour(flags.output), flags.statistics, is_brief)
    show(render(flags.format, result, view), flags.output, for_people=flags.format == "text")
    return int(result.fails(fail_on))


def _examine_commit(
    checkout: Checkout, checks: Sequence[str] | None, flags: Flags, is_brief: bool
) -> Result:
    """A brief report leaves out the base's findings, unless they fail the run or can be fixed."""
    only_new = partial(_examine, checks=checks, flags=flags._replace(new_only=True))
    if checkout.parents:
        from lakelint.selection.merges import merge_result

        return merge_result(checkout, only_new)
    # A run by hand may have no change to judge, and is then about every file.
    if flags.new_only or not (is_brief and checkout.base and checkout.base.changed(("",))):
        return _examine(checkout, checks, flags)
    result = only_new(checkout)
    worst = -1 if flags.fail_on == "never" else Severity(flags.fail_on).rank
    is_fixing = flags.fix or flags.diff
    kept = {old for old in result.existing if old.severity.rank <= worst or (is_fixing and old.fix)}
    return result._replace(
        findings=in_order([*result.findings, *kept]),
        existing=tuple(old for old in result.existing if old not in kept),
    )


def _examine(checkout: Checkout, checks: Sequence[str] | None, flags: Flags) -> Result:
    checkout, use_cache = checkout.with_others(flags.with_), not flags.no_cache
    with (
        Progress() as progress,
        Workspace(checkout, use_cache=use_cache, progress=progress) as workspace,
    ):
        _latest[:] = [workspace]
        return workspace.check(
            checks,
            select=flags.select,
            ignore=flags.ignore,
            new_only=flags.new_only,
            strict=flags.strict,
            max_age=None if flags.max_age is None else duration(flags.max_age),
            whole_record=flags.format == "sarif",
            overview=flags.format == "markdown",
        )

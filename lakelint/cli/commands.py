"""The typer commands. Each hands over to a function that knows nothing of typer."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Annotated, Literal

from typer import Argument, Context, Exit, Option, Typer

from lakelint import __version__
from lakelint.cli import options
from lakelint.cli.boundary import guarded
from lakelint.cli.console import show
from lakelint.cli.flags import flags_from
from lakelint.errors import CannotRun

app = Typer(
    help="Stops a bad data change at commit and pull request time.",
    epilog="Exit codes: 0 passed, 1 findings at or above --fail-on, 2 could not run.",
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _exits(command: Callable[..., int | None]) -> Callable[..., None]:
    """Errors stop short of typer, which would give some of them the exit code of a verdict."""

    @wraps(command)
    def run(**given: object) -> None:
        raise Exit(guarded(lambda: command(**given) or 0))

    return run


def _show_version(wanted: bool) -> None:
    if wanted:
        show(f"lakelint {__version__}\n")
        raise Exit


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command("breaking", help="Find what a change breaks, by column lineage.")
@app.command("compile", help="Find what cannot be built: SQL, steps, refs, tests and contracts.")
@app.command("prints", help="Check dbprint prints against their format and configuration.")
@app.command("contracts", help="Check data contracts against the governance rules.")
@app.command("check", help="Run every check that applies; breaking needs a base.")
@_exits
def check(
    context: Context,
    paths: options.Paths = None,
    base: options.Base = None,
    head: options.Head = None,
    staged: options.Staged = False,
    exact: options.Exact = False,
    new_only: options.NewOnly = False,
    strict: options.Strict = False,
    select: options.Select = None,
    ignore: options.Ignore = None,
    fail_on: options.FailOn = "error",
    format: options.Format = "text",
    output: options.Output = None,
    statistics: options.Statistics = False,
    fix: options.Fix = False,
    diff: options.Diff = False,
    max_age: options.MaxAge = None,
    no_cache: options.NoCache = False,
    with_: options.With = None,
) -> int:
    from lakelint.cli.checking import check_paths

    flags = flags_from(context.params)
    return check_paths(str(context.info_name), paths or (), flags, base, head, staged, exact)


@app.command("hook")
@_exits
def hook(
    context: Context,
    name: options.Hook = "all",
    new_only: options.NewOnly = False,
    strict: options.Strict = False,
    select: options.Select = None,
    ignore: options.Ignore = None,
    fail_on: options.FailOn = "error",
    format: options.Format = "text",
    output: options.Output = None,
    statistics: options.Statistics = False,
    fix: options.Fix = False,
    diff: options.Diff = False,
    max_age: options.MaxAge = None,
    no_cache: options.NoCache = False,
    with_: options.With = None,
) -> int:
    """Check what git is committing or pushing."""
    from lakelint.cli.hook import check_commit

    return check_commit(name, flags_from(context.params))


@app.command("impact")
@_exits
def impact(
    target: Annotated[
        str,
        Argument(
            metavar="TABLE[.COLUMN]",
            help="A table's name or file, a pattern such as '*.*email*', or macro:NAME.",
        ),
    ],
    upstream: Annotated[
        bool, Option("--upstream", help="Show what it is made from instead.")
    ] = False,
    sql: Annotated[bool, Option("--sql", help="With --upstream, show each expression.")] = False,
    no_tests: Annotated[bool, Option("--no-tests", help="Leave tests out.")] = False,
    head: options.Head = None,
    staged: options.Staged = False,
    format: Annotated[
        Literal["text", "json", "mermaid"], Option("--format", "-f", help="The form of the answer.")
    ] = "text",
    output: options.Output = None,
    no_cache: options.NoCache = False,
    with_: options.With = None,
) -> int:
    """Show who reads a table or a column, however far downstream."""
    from lakelint.report.impact import render
    from lakelint.tree.base import is_within
    from lakelint.tree.opening import open_checkout
    from lakelint.workspace import Workspace

    if sql and not upstream:
        raise CannotRun("--sql shows how a value is made, so it needs --upstream")
    checkout = open_checkout([], head=head, staged=staged).with_others(with_ or ())
    with Workspace(checkout, use_cache=not no_cache) as workspace:
        answer = (
            workspace.upstream(target, sql=sql)
            if upstream
            else workspace.impact(target, tests=not no_tests)
        )
    show(render(answer, format, checkout.root), output, for_people=format == "text")
    folders = [tree.folder for tree in checkout.external]
    return int(any(not any(is_within(at.path, f) for f in folders) for at, _ in answer.unread))


@app.command("affected")
@_exits
def affected(
    base: options.Base = None,
    head: options.Head = None,
    staged: options.Staged = False,
    exact: options.Exact = False,
    format: Annotated[
        Literal["text", "json", "dbt"],
        Option("--format", "-f", help="The form of the answer; dbt is a selector."),
    ] = "text",
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> int:
    """List the tables that a change makes it necessary to rebuild and retest."""
    from lakelint.report.affected import render
    from lakelint.tree.opening import open_checkout
    from lakelint.workspace import Workspace

    checkout = open_checkout([], base=base, head=head, staged=staged, exact=exact)
    with Workspace(checkout, use_cache=not no_cache) as workspace:
        answer = workspace.affected()
    show(render(answer, format, checkout.root), output, for_people=format == "text")
    return int(bool(answer.unread))


@app.command("rename")
@_exits
def rename(
    target: Annotated[str, Argument(metavar="TABLE[.COLUMN]", help="A table's name or file.")],
    new: Annotated[str, Argument(metavar="NEW", help="The new name.")],
    through: Annotated[
        bool, Option("--through", help="Also rename each copy that has the old name.")
    ] = False,
    diff: Annotated[bool, Option("--diff", help="Show a patch, and write nothing.")] = False,
    partial: Annotated[
        bool, Option("--partial", help="Write the rest, if some places cannot be edited.")
    ] = False,
    format: Annotated[
        Literal["text", "json"], Option("--format", "-f", help="The form of the answer.")
    ] = "text",
    no_cache: options.NoCache = False,
    with_: options.With = None,
) -> int:
    """Rename a column or a model, and every reference to it."""
    from lakelint.cli.renaming import rename

    return rename(
        target,
        new,
        with_ or (),
        format,
        through=through,
        diff=diff,
        partial=partial,
        use_cache=not no_cache,
    )


@app.command("unused")
@_exits
def unused(
    paths: options.Paths = None,
    head: options.Head = None,
    format: options.Format = "text",
    output: options.Output = None,
    no_cache: options.NoCache = False,
    with_: options.With = None,
) -> None:
    """List the tables, sources, columns, CTEs and macros that nothing reads."""
    from lakelint.cli.console import Progress
    from lakelint.report.unused import render
    from lakelint.tree.opening import open_checkout
    from lakelint.workspace import Workspace

    checkout = open_checkout(paths or (), head=head).with_others(with_ or ())
    with (
        Progress() as progress,
        Workspace(checkout, use_cache=not no_cache, progress=progress) as workspace,
    ):
        answer = workspace.unused()
    show(render(answer, format), output, for_people=format == "text")


@app.command("explore")
@_exits
def explore(
    output: Annotated[str, Option(metavar="FILE", help="The HTML file to write.")],
    base: options.Base = None,
    head: options.Head = None,
    staged: options.Staged = False,
    exact: options.Exact = False,
    no_cache: options.NoCache = False,
    with_: options.With = None,
) -> None:
    """Write column lineage as one HTML page. With a base, it opens on the change."""
    from lakelint.cli.exploring import explore
    from lakelint.tree.opening import open_checkout

    if exact and base is None:
        raise CannotRun("--exact needs --base REV")
    checkout = open_checkout([], base=base, head=head, staged=staged, exact=exact)
    explore(checkout.with_others(with_ or ()), output, use_cache=not no_cache)


@app.command("server")
@_exits
def server(
    no_cache: options.NoCache = False,
    with_: options.With = None,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # Some editors add it.
) -> int:
    """Run a language server on standard input and output, for an editor."""
    from lakelint.server.main import serve

    return serve(with_ or (), use_cache=not no_cache)


@app.command("waive")
@_exits
def waive(
    hash: Annotated[str, Argument(metavar="HASH", help="The hash that the finding gives.")],
    reason: Annotated[str, Option(metavar="TEXT", help="Why the change is acceptable.")],
    owner: Annotated[str, Option(metavar="NAME", help="Who answers for it.")],
    expires: Annotated[
        datetime,
        Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The last day that it applies."),
    ],
    base: options.Base = None,
    head: options.Head = None,
    staged: options.Staged = False,
    exact: options.Exact = False,
    with_: options.With = None,
) -> None:
    """Record that one schema change has been reviewed."""
    from lakelint.cli.waiving import waive

    waive(hash, reason, owner, expires.date(), base, head, staged, exact, with_ or ())


sources = Typer(help="Keep the columns of dbt's sources on file.", no_args_is_help=True)
app.add_typer(sources, name="sources")


@sources.command("import")
@_exits
def import_sources(
    file: Annotated[
        str | None,
        Argument(
            metavar="[FILE]",
            help="dbt's catalog.json, by default the one in target, or a CSV export of "
            "information_schema.columns.",
        ),
    ] = None,
) -> None:
    """Write the sources' columns and types to .lakelint-sources.yaml."""
    from lakelint.cli.sources import import_sources

    import_sources(file)


@app.command("rules")
@_exits
def rules(
    format: Annotated[
        Literal["text", "json", "markdown"], Option("--format", "-f", help="The form of the list.")
    ] = "text",
    output: options.Output = None,
) -> None:
    """List every rule."""
    from lakelint.cli.manual import list_rules

    show(list_rules(format), output, for_people=format == "text")


@app.command("explain")
@_exits
def explain(
    code: Annotated[
        str, Argument(metavar="CODE", help="A rule's code.", autocompletion=options.complete_code)
    ],
) -> None:
    """Say what a rule finds, why it matters and what to do."""
    from lakelint.cli.manual import explain

    show(explain(code))

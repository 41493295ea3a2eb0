"""The typer commands."""

import sys

import typer

from lakelint.findings import Severity
from lakelint.report import View, render
from lakelint.run import run
from lakelint.tree.checkout import open_checkout

app = typer.Typer()


@app.command()
def check(
    name: str,
    paths: list[str] | None = typer.Argument(None),  # noqa: B008
    base: str | None = None,
    format: str = "json",
) -> None:
    result = run(open_checkout(paths or [], base=base), [name])
    sys.stdout.write(render(format, result, View()))
    raise typer.Exit(int(result.fails(Severity.ERROR)))


def main() -> None:
    app()

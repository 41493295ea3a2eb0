"""What `lakelint explore` does, once its options are known."""

import os

from lakelint.cli.console import Progress, show, tell
from lakelint.report.explore import render
from lakelint.report.wording import counted
from lakelint.tree.checkout import Checkout
from lakelint.workspace import Workspace


def explore(checkout: Checkout, output: str, *, use_cache: bool) -> None:
    checkout = checkout._replace(scope=("",))  # The page is of the whole repository.
    with (
        Progress() as progress,
        Workspace(checkout, use_cache=use_cache, progress=progress) as workspace,
    ):
        lineage = workspace.lineage()
    show(render(lineage, os.path.basename(checkout.root)), output, for_people=False)
    if output != "-":
        tell(f"wrote {output}, with {counted(len(lineage.cards), 'table')}")
    if lineage.unread:
        tell(f"{counted(len(lineage.unread), 'file')} could not be read; the page lists them")

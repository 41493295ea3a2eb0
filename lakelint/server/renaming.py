"""Rename, which is `lakelint rename` with the editor doing the writing."""

from lsprotocol import types

from lakelint.errors import CannotRun
from lakelint.navigation.rename_target import RenameTarget, rename_target
from lakelint.report.renaming import cautions, obstacles
from lakelint.server.connection import Connection
from lakelint.server.edits import workspace_edit
from lakelint.server.session import Caret

_MOST_LINES = 5  # Of one message.


def register(server: Connection) -> None:
    @server.at_caret(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(caret: Caret, params: types.PrepareRenameParams) -> types.Range:
        return caret.project.range(_target(caret).span)

    @server.at_caret(types.TEXT_DOCUMENT_RENAME)
    def rename(caret: Caret, params: types.RenameParams) -> types.WorkspaceEdit:
        plan = caret.project.workspace.rename(_target(caret).target, params.new_name)
        if plan.obstacles:
            way_out = "`lakelint rename --partial` edits the rest"
            raise CannotRun(f"nothing was renamed:\n{_some([*obstacles(plan, str)])}\n{way_out}")
        edit = workspace_edit(server, caret.project, plan.edits, plan.moves)
        if lines := [*cautions(plan, str)]:
            server.show(_some(lines), types.MessageType.Warning)
        return edit


def _target(caret: Caret) -> RenameTarget:
    context = caret.project.workspace.context()
    return rename_target(context, caret.path, caret.line, caret.column)


def _some(lines: list[str]) -> str:
    more = len(lines) - _MOST_LINES
    return "\n".join(lines[:_MOST_LINES]) + (f"\nand {more:,} more" if more > 0 else "")

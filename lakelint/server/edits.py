"""Edits and moves of files, in the form that the editor takes."""

from collections.abc import Iterable, Mapping

from lsprotocol import types

from lakelint.errors import CannotRun
from lakelint.findings import Edit
from lakelint.selection.rewriting import with_line_ends
from lakelint.server.connection import Connection
from lakelint.server.project import OpenProject


def workspace_edit(
    server: Connection,
    project: OpenProject,
    edits: Mapping[str, Iterable[Edit]],
    moves: Mapping[str, str] = {},
) -> types.WorkspaceEdit:
    """With versions where the editor knows them, so that it refuses an edit of an older text."""
    texts = {path: _text_edits(project, path, each) for path, each in edits.items()}
    workspace = server.client_capabilities.workspace
    can = (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()
    if moves and types.ResourceOperationKind.Rename not in (can.resource_operations or ()):
        raise CannotRun("this editor cannot move files; run `lakelint rename` instead")
    if not (can.document_changes or moves):
        return types.WorkspaceEdit({project.uri(path): each for path, each in texts.items()})
    changes = [types.TextDocumentEdit(_versioned(project, p), each) for p, each in texts.items()]
    renames = [types.RenameFile(project.uri(old), project.uri(new)) for old, new in moves.items()]
    return types.WorkspaceEdit(document_changes=[*changes, *renames])


def _text_edits(project: OpenProject, path: str, edits: Iterable[Edit]) -> list[types.TextEdit]:
    positions = project.positions(path)
    if fault := positions.document.read_fault:
        raise CannotRun(f"cannot edit {path}: {fault.message}")
    return [*map(positions.text_edit, with_line_ends(positions.document, edits))]


def _versioned(project: OpenProject, path: str) -> types.OptionalVersionedTextDocumentIdentifier:
    buffer = project.buffers.get(path)
    version = buffer.version if buffer else None
    return types.OptionalVersionedTextDocumentIdentifier(project.uri(path), version)

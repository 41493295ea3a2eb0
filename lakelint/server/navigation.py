"""Hover, definition and references."""

from lsprotocol import types

from lakelint.navigation.definition import definition
from lakelint.navigation.hover import hover
from lakelint.navigation.references import references
from lakelint.report.hover import hover_markdown
from lakelint.server.connection import Connection
from lakelint.server.session import Caret


def register(server: Connection) -> None:
    @server.at_caret(types.TEXT_DOCUMENT_HOVER)
    def on_hover(caret: Caret, params: types.HoverParams) -> types.Hover | None:
        project, path, line, column = caret
        if (found := hover(project.workspace.context(), path, line, column)) is None:
            return None
        text = types.MarkupContent(types.MarkupKind.Markdown, hover_markdown(found))
        return types.Hover(text, project.range(found.span))

    @server.at_caret(types.TEXT_DOCUMENT_DEFINITION)
    def on_definition(caret: Caret, params: types.DefinitionParams) -> list[types.Location]:
        project, path, line, column = caret
        return list(map(project.place, definition(project.workspace.context(), path, line, column)))

    @server.at_caret(types.TEXT_DOCUMENT_REFERENCES)
    def on_references(caret: Caret, params: types.ReferenceParams) -> list[types.Location]:
        project, path, line, column = caret
        asked = project.workspace.context(), path, line, column
        left_out = [] if params.context.include_declaration else definition(*asked)
        return [project.place(span) for span in references(*asked) if span not in left_out]

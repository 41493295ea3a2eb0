"""Completion: the names that fit at the cursor."""

from lsprotocol import types

from lakelint.completion import Completion, CompletionKind, complete
from lakelint.server.connection import Connection
from lakelint.server.session import Caret

_TRIGGERS = [".", "'", '"', "`"]  # Editors ask by themselves once a word is begun.
_KINDS = {
    CompletionKind.COLUMN: types.CompletionItemKind.Field,
    CompletionKind.ALIAS: types.CompletionItemKind.Variable,
    CompletionKind.CTE: types.CompletionItemKind.Struct,
    CompletionKind.FUNCTION: types.CompletionItemKind.Function,
    CompletionKind.MODEL: types.CompletionItemKind.Class,
    CompletionKind.SOURCE: types.CompletionItemKind.Class,
    CompletionKind.MACRO: types.CompletionItemKind.Function,
    CompletionKind.PACKAGE: types.CompletionItemKind.Module,
    CompletionKind.VARIABLE: types.CompletionItemKind.Constant,
}


def register(server: Connection) -> None:
    @server.at_caret(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(_TRIGGERS))
    def completion(caret: Caret, params: types.CompletionParams) -> types.CompletionList:
        project, path, line, column = caret
        found = complete(project.workspace.context(), path, line, column)
        replaced = project.positions(path).range(found.replaces)
        items = [
            _item(each, number, found.quote, replaced) for number, each in enumerate(found.items)
        ]
        return types.CompletionList(not found.is_complete, items)


def _item(
    found: Completion, number: int, quote: str, replaced: types.Range
) -> types.CompletionItem:
    return types.CompletionItem(
        found.text if found.kind is CompletionKind.COLUMN else found.name,
        kind=_KINDS[found.kind],
        detail=", ".join(filter(None, [found.detail, found.owner])) or None,
        sort_text=f"{number:05}",
        filter_text=quote + found.name,  # An editor matches it with all of the replaced text.
        text_edit=types.TextEdit(replaced, found.text),
    )

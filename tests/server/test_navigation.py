"""Hover, definition and references, as an editor asks for them."""

from lsprotocol import types

ORDERS, REVENUE, NEW = "models/orders.sql", "models/revenue.sql", "models/new.sql"


async def hover(editor, path, marked):
    params = types.HoverParams(**editor.at(path, marked))
    return await editor.client.text_document_hover_async(params)


async def definition(editor, path, marked):
    params = types.DefinitionParams(**editor.at(path, marked))
    return shown(editor, await editor.client.text_document_definition_async(params))


async def references(editor, path, marked, *, with_declaration):
    context = types.ReferenceContext(with_declaration)
    params = types.ReferenceParams(context=context, **editor.at(path, marked))
    return shown(editor, await editor.client.text_document_references_async(params))


def shown(editor, places):
    return [(editor.path(p.uri), p.range.start.line, editor.within(p.uri, p.range)) for p in places]


async def test_a_hover_follows_unsaved_text(editor):
    editor.type(NEW, "select\r\n'😀' as a, amount + 1 as b\r\nfrom {{ ref('orders') }}")
    found = await hover(editor, NEW, "amount| +")
    assert editor.within(editor.uri(NEW), found.range) == "amount"
    assert found.contents.kind == types.MarkupKind.Markdown
    assert "Origin: computed from `raw_orders.cents`\n\nReaders: 2" in found.contents.value
    editor.type(ORDERS, "select cast(id as bigint) as amount from {{ ref('raw_orders') }}")
    found = await hover(editor, NEW, "amount| +")
    assert found.contents.value.startswith("`orders.amount`: `bigint`\n\nOrigin: `raw_orders.id`")
    assert await hover(editor, NEW, "sel|ect") is None


async def test_a_definition_is_placed_in_the_editors_text(editor):
    assert await definition(editor, REVENUE, "sum(|amount") == [(ORDERS, 2, "amount")]
    assert await definition(editor, REVENUE, "'ord|ers'") == [(ORDERS, 0, "")]
    assert await definition(editor, ORDERS, "|cents") == [("seeds/raw_orders.csv", 0, "cents")]
    assert await definition(editor, REVENUE, "|where") == []
    editor.type(ORDERS, "select '😀' as a, 1 as amount")
    assert await definition(editor, REVENUE, "sum(|amount") == [(ORDERS, 0, "amount")]


async def test_references_have_the_declaration_only_if_asked(editor):
    uses = [(REVENUE, 0, "amount"), (REVENUE, 2, "amount")]
    for path, marked in ((ORDERS, "as |amount"), (REVENUE, "where |amount")):
        assert await references(editor, path, marked, with_declaration=False) == uses
        found = await references(editor, path, marked, with_declaration=True)
        assert found == [(ORDERS, 2, "amount"), *uses]

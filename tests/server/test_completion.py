from lsprotocol import types

REVENUE = "models/revenue.sql"


async def offered(editor, marked):
    editor.type(REVENUE, marked.replace("|", ""))
    params = types.CompletionParams(**editor.at(REVENUE, marked))
    return await editor.client.text_document_completion_async(params)


async def accepted(editor, marked):
    """The text once the first item is chosen."""
    edit = (await offered(editor, marked)).items[0].text_edit
    editor.apply(types.WorkspaceEdit({editor.uri(REVENUE): [edit]}))
    return editor.text(REVENUE)


async def test_columns_of_unsaved_texts(editor):
    editor.type("models/orders.sql", "select cast(1 as bigint) as id, 'a' as status")
    found = await offered(editor, "select o.| from {{ ref('orders') }} o where")
    assert [(item.label, item.detail) for item in found.items] == [
        ("id", "bigint, orders"),
        ("status", "text, orders"),
    ]
    assert found.items[0].sort_text < found.items[1].sort_text
    assert not found.is_incomplete


async def test_an_item_replaces_the_word_at_the_cursor(editor):
    tail = "\r\nfrom {{ ref('orders') }}"
    before = "select\r\n  '😀', "
    assert await accepted(editor, f"{before}am|t{tail}") == f"{before}amount{tail}"
    assert await accepted(editor, f'{before}"am|"{tail}') == f'{before}"amount"{tail}'
    assert await accepted(editor, "select 1 from {{ ref('ord|") == "select 1 from {{ ref('orders"
    assert await accepted(editor, "select 1 from ord|") == "select 1 from {{ ref('orders') }}"


async def test_the_filter_has_a_typed_quote(editor):
    found = await offered(editor, """select "am|" from {{ ref('orders') }}""")
    assert [item.filter_text for item in found.items] == ['"amount']


async def test_a_cut_list_is_asked_for_again_and_a_comment_gets_none(editor):
    assert (await offered(editor, "select |")).is_incomplete
    assert not (await offered(editor, "select -- |")).items

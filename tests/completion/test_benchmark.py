from benchmarks.completion import is_invalid, names_in
from lakelint.completion import Completion, CompletionKind

DRAFT = "models/draft.sql"
TEXT = "select city from {{ ref('orders') }} o, {{ ref('customers') }} c"


def test_the_benchmark_tells_valid_columns_from_invalid_ones(editor):
    editor.workspace.edit(DRAFT, TEXT)
    (name,) = names_in(editor.workspace, DRAFT)["column"]

    def refuses(text):
        item = Completion(text, CompletionKind.COLUMN, text)
        return is_invalid(editor.workspace, DRAFT, TEXT, name, item)

    assert list(filter(refuses, ["cents", "o.id", "id", "o.city", "fee"])) == [
        "id",
        "o.city",
        "fee",
    ]

"""Looking at a document without keeping it."""

from lakelint.documents import Documents
from lakelint.tree.external import installed_path
from tests.memory_tree import MemoryTree


def test_a_peek_looks_in_the_tree_that_has_the_file():
    path = installed_path("dbt_packages/p/macros/m.sql")
    documents = Documents(MemoryTree({"a.sql": "own"}), installed=MemoryTree({path: "installed"}))
    assert [documents.peek(each).text for each in ("a.sql", path)] == ["own", "installed"]
    assert not documents

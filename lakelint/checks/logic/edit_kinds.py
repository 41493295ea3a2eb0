"""Tells what kind of edit a file got, where the edit changes no data: comments, prose or tags."""

from collections.abc import Iterator

from lakelint.documents import YAML_SUFFIXES, Document
from lakelint.documents.node import Node
from lakelint.findings.logic import EditKind
from lakelint.model.jinja import JINJA_TAG
from lakelint.sql.lexer import code_tokens

_KINDS = {"description": EditKind.DESCRIPTIONS, "tags": EditKind.TAGS, "meta": EditKind.META}
_Leaf = tuple[EditKind, tuple[str, ...], str]  # A YAML value, after its kind and its keys.


def kinds_of_edit(path: str, old: Document, new: Document) -> set[EditKind]:
    if path.endswith(YAML_SUFFIXES):
        before, after = (set(_leaves(Node.of(each))) for each in (old, new))
        return {kind for kind, _, _ in before ^ after} or {EditKind.LAYOUT}
    is_same = path.endswith(".sql") and _code(old.text) == _code(new.text)
    return {EditKind.LAYOUT if is_same else EditKind.OTHER}


def _leaves(root: Node) -> Iterator[_Leaf]:
    """An entry that only names a column and describes it gives one leaf: its description."""
    pending: list[tuple[object, EditKind, tuple[str, ...]]] = [(root.value, EditKind.OTHER, ())]
    while pending:
        value, kind, keys = pending.pop()
        if isinstance(value, dict):
            for key, each in value.items():
                if key != "name" or len(value) == 1 or keys[-1:] != (str(each),):
                    named = _KINDS.get(str(key).lstrip("+"), kind)
                    pending.append(
                        (each, named if kind is EditKind.OTHER else kind, (*keys, str(key)))
                    )
        elif isinstance(value, list):
            for number, each in enumerate(value):
                name = each.get("name", number) if isinstance(each, dict) else number
                pending.append((each, kind, (*keys, str(name))))
        else:
            yield kind, keys, repr(value)


def _code(template: str) -> list[str]:
    """A template's tags and tokens. Jinja runs a tag even in a comment of SQL."""
    tags = [tag[0] for tag in JINJA_TAG.finditer(template) if not tag[0].startswith("{#")]
    sql = JINJA_TAG.sub(lambda tag: "" if tag[0].startswith("{#") else "_tag_", template)
    return [*(" ".join(tag.split()) for tag in tags), *(token.text for token in code_tokens(sql))]

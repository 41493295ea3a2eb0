"""Tells what kind of edit a file got: to comments, prose or tags, or to other keys of its YAML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.documents import YAML_SUFFIXES, Document
from lakelint.documents.node import Node
from lakelint.findings.logic import EditKind
from lakelint.model.jinja import JINJA_STRING, JINJA_TAG
from lakelint.sql.lexer import code_tokens

_words_of_tag = re.compile(rf"{JINJA_STRING}|\w+|\S", re.DOTALL).findall
_KINDS = {"description": EditKind.DESCRIPTIONS, "tags": EditKind.TAGS, "meta": EditKind.META}


class KeyEdit(NamedTuple):
    """The values that a key of a YAML file has lost and gained. A list may give several."""

    kind: EditKind
    keys: tuple[str, ...]  # An entry of a list goes by its name, or is left out if it has none.
    before: list[object]
    after: list[object]


def kinds_of_edit(path: str, old: Document, new: Document) -> set[EditKind]:
    if path.endswith(YAML_SUFFIXES):
        return {each.kind for each in key_edits(old, new)} or {EditKind.LAYOUT}
    if path.endswith(".md"):
        return {EditKind.DESCRIPTIONS}
    is_same = path.endswith(".sql") and code_of(old.text) == code_of(new.text)
    return {EditKind.LAYOUT if is_same else EditKind.OTHER}


def key_edits(old: Document, new: Document) -> Iterator[KeyEdit]:
    before, after = (_values(Node.of(each.stripped)) for each in (old, new))
    entries = [{keys[:n] for _, keys in side for n in range(len(keys))} for side in (before, after)]
    kept = entries[0] & entries[1]
    for place in {**after, **before}:
        # An entry that has only its name gives that as a value. It may have gained or lost others.
        if (
            place[1][-1] == "name"
            and place[1][:-1] in kept
            and (place in before) != (place in after)
        ):
            continue
        was, now = before.get(place, []), after.get(place, [])
        if was != now:
            lost, gained = [v for v in was if v not in now], [v for v in now if v not in was]
            yield KeyEdit(*place, *((lost, gained) if lost or gained else (was, now)))


def _values(root: Node) -> dict[tuple[EditKind, tuple[str, ...]], list[object]]:
    """An entry that only names a column and describes it gives one value: its description."""
    found = defaultdict(list)
    pending: list[tuple[object, EditKind, tuple[str, ...]]] = [(root.value, EditKind.OTHER, ())]
    while pending:
        value, kind, keys = pending.pop()
        if isinstance(value, dict):
            for key, each in reversed(value.items()):
                if key not in ("name", "package") or len(value) == 1 or keys[-1:] != (str(each),):
                    named = _KINDS.get(str(key).lstrip("+"), kind)
                    pending.append(
                        (each, named if kind is EditKind.OTHER else kind, (*keys, str(key)))
                    )
        elif isinstance(value, list):
            for each in reversed(value):
                name = each.get("name", each.get("package")) if isinstance(each, dict) else None
                pending.append((each, kind, keys if name is None else (*keys, str(name))))
        elif keys:
            found[kind, keys].append(value)
    return found


def code_of(template: str) -> list[str]:
    """A template's tags and tokens. Jinja runs a tag even in a comment of SQL."""
    tags = [tag[0] for tag in JINJA_TAG.finditer(template) if not tag[0].startswith("{#")]
    sql = JINJA_TAG.sub(lambda tag: "" if tag[0].startswith("{#") else "_tag_", template)
    words = [word.replace('"', "'") for tag in tags for word in _words_of_tag(tag)]
    return [*words, *(token.text for token in code_tokens(sql))]

"""Tells a contract from other YAML by its content, even when it no longer parses."""

import re
from collections.abc import Container
from typing import Any

from lakelint.documents import Document

_HEADINGS = ("info", "dataset")
_BODIES = ("source", "materialization", "quality", "transformations")
_OWN_INFO = ("table_name", "target_layer")


def is_contract(document: Document) -> bool:
    keys = _KeysInText(document.text)
    # Most foreign files lack the keys at any depth, and are never parsed.
    if not _has_shape(keys, keys, keys):
        return False
    if document.path.endswith("/statistics.yaml") and "null_count" in keys:
        return False  # A print's, whose columns may have any names and whose values are cells.
    if document.fault:
        return _looks_like_one(document.text, keys)
    data = document.data
    if not isinstance(data, dict) or "apiVersion" in data:
        return False
    model, info = _mapping(data.get("model")), _mapping(data.get("info"))
    return _has_shape(data, model if _lists_fields(data, model) else (), info)


def is_other_standard(document: Document) -> bool:
    """A registry may list ODCS files too."""
    return "apiVersion" in _KeysInText(document.text, indent="")


def _has_shape(root: Container[str], model: Container[str], info: Container[str]) -> bool:
    if "fields" in model and "model" in root:
        return True
    if any(key in info for key in _OWN_INFO) and "info" in root:
        return True
    return (
        any(key in root for key in _HEADINGS)
        and "version" in root
        and any(key in root for key in _BODIES)
    )


def _lists_fields(data: dict[Any, Any], model: dict[Any, Any]) -> bool:
    """A machine-learning model may have `fields` too, but as bare names."""
    fields = model.get("fields")
    if "info" in data or "primary_key" in data:
        return True
    return isinstance(fields, list) and (not fields or any(isinstance(f, dict) for f in fields))


def _looks_like_one(text: str, keys: Container[str]) -> bool:
    start = re.search(r"^(?!---|%)( *)([^\s#].?)", text, re.MULTILINE)
    if start is None:
        return False
    is_flow = start[2].startswith("{") and start[2] != "{{"
    root = keys if is_flow else _KeysInText(text, indent=start[1])
    return "apiVersion" not in root and _has_shape(root, keys, keys)


def _mapping(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


class _KeysInText:
    """The keys that a text seems to have: at one indentation, or else anywhere."""

    def __init__(self, text: str, indent: str | None = None) -> None:
        self._text = text
        self._indent = indent

    def __contains__(self, key: object) -> bool:
        text = self._text
        if self._indent is not None:
            return bool(re.search(rf"""^{self._indent}["']?{key}["']?\s*:""", text, re.MULTILINE))
        return f"{key}:" in text or (
            str(key) in text and any(f"{key}{end}" in text for end in ('"', "'", " :", "  "))
        )

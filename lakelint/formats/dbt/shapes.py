"""The types that dbt requires of the keys that lakelint reads."""

from collections.abc import Iterator
from typing import Any

from lakelint.documents import Fault
from lakelint.documents.node import Node

# A shape is `str` for any scalar, a list of one shape, or a mapping of keys to shapes, in which
# `name` is required. A tuple offers several shapes.
_TESTS: Any = [(str, {})]
_TESTED = {"tests": _TESTS, "data_tests": _TESTS}
_CONFIG = {
    "enabled": str,
    "alias": str,
    "schema": str,
    "database": str,
    "access": str,
    "contract": {"enforced": str},
}
_CONSTRAINTS = [{"type": str, "columns": [str]}]
_COLUMN = {"data_type": str, "constraints": _CONSTRAINTS, **_TESTED}
_COLUMNS = [{"name": str, **_COLUMN}]
_NODE = {"config": _CONFIG, "constraints": _CONSTRAINTS, **_TESTED}
_VERSION = {"v": str, "defined_in": str, "columns": [_COLUMN], **_NODE}
_MODEL = {"name": str, "columns": _COLUMNS, "versions": [_VERSION], "latest_version": str, **_NODE}
_SOURCE_TABLE = {"name": str, "identifier": str, "columns": _COLUMNS, **_TESTED}

PROPERTIES = {
    "models": [{**_MODEL, "access": str}],
    "seeds": [_MODEL],
    "snapshots": [{**_MODEL, "relation": str}],
    "sources": [{"name": str, "schema": str, "database": str, "tables": [_SOURCE_TABLE]}],
    "exposures": [{"name": str, "depends_on": [str]}],
    "unit_tests": [{"name": str, "model": str, "given": [{"input": str}], "expect": {}}],
    "semantic_models": [{"name": str, "model": str}],
}
PROJECT = {
    "name": str,
    **{key: {} for key in ("vars", "models", "seeds", "snapshots")},
    **{f"{kind}-paths": [str] for kind in ("model", "seed", "snapshot", "test", "macro")},
}
PACKAGES = {"packages": [{"local": str}]}

_WORDING = {dict: "a mapping", list: "a list", type: "a single value"}


def misshapen(node: Node, shape: Any) -> Iterator[Fault]:
    value = node.value
    shapes = shape if isinstance(shape, tuple) else (shape,)
    kind = type(value) if isinstance(value, (dict, list)) else type
    fitting: Any = next((each for each in shapes if type(each) is kind), None)
    if fitting is None:
        wanted = " or ".join(_WORDING[type(each)] for each in shapes)
        yield Fault(node.at, f"{f'`{node.label}`' if node.keys else 'the file'} must be {wanted}")
    elif kind is list:
        for item in node.items():
            yield from misshapen(item, fitting[0])
    elif kind is dict:
        if "name" in fitting and value.get("name") is None:
            yield Fault(node.at, f"{f'`{node.label}`' if node.keys else 'the file'} has no `name`")
        for key, inner in fitting.items():
            if value.get(key) is not None:
                yield from misshapen(node[key], inner)

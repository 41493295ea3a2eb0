"""Reads the JSON Schema that a standard's own package ships."""

import json
import os
from importlib.machinery import PathFinder
from typing import Any

from lakelint.errors import CannotRun

OLC_SCHEMA = (
    "open-lakehouse-contract",
    "olc",
    "_bundled/schema/open-lakehouse-contract.schema.json",
)


def packaged_schema(distribution: str, package: str, path: str) -> Any:
    with open(packaged_path(distribution, package, path), "rb") as file:
        return json.load(file)


def packaged_path(distribution: str, package: str, path: str) -> str:
    """The package is not imported, which would load pydantic."""
    found = PathFinder.find_spec(package)
    if found is None or found.origin is None:
        raise CannotRun(f"the {distribution} package is missing; install lakelint again")
    return os.path.join(os.path.dirname(found.origin), path)

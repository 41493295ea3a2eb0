"""Reads the JSON Schema that a standard's own package ships."""

import json
import os
from importlib.machinery import PathFinder
from typing import Any

from lakelint.errors import CannotRun


def packaged_schema(distribution: str, package: str, *path: str) -> Any:
    """The package is not imported, which would load pydantic."""
    found = PathFinder.find_spec(package)
    if found is None or found.origin is None:
        raise CannotRun(f"the {distribution} package is missing; install lakelint again")
    with open(os.path.join(os.path.dirname(found.origin), *path), "rb") as file:
        return json.load(file)

"""JSON that is safe to print in a CI log."""

import json
from collections.abc import Callable
from typing import Any


def json_text(value: object, default: Callable[[Any], object] | None = None) -> str:
    text = json.dumps(value, default=default, separators=(",", ":"), check_circular=False)
    # GitHub's runner obeys `##[` anywhere in a line. It can only occur inside a string.
    return text.replace("##[", "##\\u005b") + "\n"

"""The releases of dbt_utils since 1.0. `benchmarks.learn_utils_releases` writes their list."""

import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from lakelint.cache.encoding import digest_of_text


class UtilsRelease(NamedTuple):
    digest: str  # Of its files of macros.
    changed: list[str]  # The macros that differ from the release before.


@cache
def utils_releases() -> dict[str, UtilsRelease]:
    with open(f"{os.path.splitext(__file__)[0]}.txt", encoding="utf-8") as file:
        lines = [line.split() for line in file if not line.startswith("#")]
    return {version: UtilsRelease(digest, changed) for version, digest, *changed in lines}


def digest_of_macros(texts: Iterable[str]) -> str:
    return digest_of_text(" ".join(sorted(" ".join(text.split()) for text in texts)))


def last_change(macro: str, version: str) -> str:
    """Names the release whose code for a macro `version` has; empty if that is not known."""
    found, names = "", {macro.partition("__")[2] or macro, f"test_{macro}"}
    for each, release in utils_releases().items():
        if names.intersection(release.changed):
            found = f"{macro} {each}"
        if each == version:
            return found
    return ""

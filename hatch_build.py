"""Leaves sqlglot's compiled parser out on musl, which no environment marker can tell from glibc.

It has no wheel there, and building it takes a C compiler and many minutes.
"""

from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        is_musl = any(tag.startswith("musllinux") for tag in platform_tags())
        compiled = [] if is_musl else [self.config["compiled-parser"]]
        metadata["dependencies"] = [*self.config["dependencies"], *compiled]

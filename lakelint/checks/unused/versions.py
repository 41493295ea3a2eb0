"""The versions of dispatched macros, of which a run expands only one.

    {% macro default__net() %}amount{% endmacro %}
    {% macro snowflake__net() %}amount - fee{% endmacro %}

A model that calls `net` needs `fee` on Snowflake, though its SQL for DuckDB does not show that.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lakelint.cache.revision import Revision
from lakelint.formats.dbt.macros import blocks_in
from lakelint.formats.dbt.uses.files import project_files, without_comments
from lakelint.graph.walk import follow
from lakelint.tree.external import is_installed

_CALLS = re.compile(r"\b(\w+)\s*\(").findall


class MacroVersions:
    def __init__(self, revision: Revision) -> None:
        self._code: dict[str, str] = defaultdict(str)
        self._versions: dict[str, list[str]] = defaultdict(list)  # By the name without its prefix.
        for file in project_files(revision):
            if file.kind == "macros" and not is_installed(file.path):
                for block in blocks_in(file.revision, file.path):
                    self._code[block.name] += without_comments(block.text)
                    self._versions[_dispatched(block.name)].append(block.name)

    def not_expanded(self, expanded: Iterable[str]) -> list[str]:
        """The code of the other versions of some macros, and of the macros that those call."""
        names = {name.rpartition(".")[2] for name in expanded}
        others = (v for name in names for v in self._versions.get(_dispatched(name), ()))
        starts = (name for name in others if "__" in name and name not in names)
        return [self._code[name] for name in follow(starts, self._called)]

    def _called(self, name: str) -> Iterator[str]:
        calls = set(_CALLS(self._code[name])) - {name}
        return (each for call in calls for each in self._versions.get(_dispatched(call), ()))


def _dispatched(name: str) -> str:
    return name.partition("__")[2] or name

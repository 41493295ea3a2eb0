"""What prints measured, for rules that hold a contract against its table.

Nothing is read until it is asked for, and what is damaged or absent is None: it proves nothing.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lakelint.checks.prints.discovery import find_prints
from lakelint.documents import Documents, Place

if TYPE_CHECKING:
    from lakelint.checks.prints.folder import PrintFolder
    from lakelint.checks.prints.profile import Profile


class PrintedTable(NamedTuple):
    parts: tuple[str, ...]  # Of its fully qualified name, in lower case as the format has them.
    home: "PrintFolder"

    @property
    def at(self) -> Place:
        """Its entry in the manifest."""
        return self.home.manifest.at("tables", ".".join(self.parts))

    def profile(self) -> "Profile | None":
        """Read its statistics. None if there are none, or if no query was issued for them."""
        from lakelint.checks.prints.profile import read_profile

        return read_profile(self.home, ".".join(self.parts))


class Evidence:
    """The prints of one tree."""

    def __init__(self, documents: Documents) -> None:
        self._tree = documents.tree

    @cached_property
    def tables(self) -> list[PrintedTable]:
        return [table for root in find_prints(self._tree) for table in self._tables_in(root)]

    def _tables_in(self, root: str) -> list[PrintedTable]:
        from lakelint.checks.prints.folder import PrintFolder

        home = PrintFolder(self._tree, root)
        return [PrintedTable(tuple(name.split(".")), home) for name in home.entries or ()]

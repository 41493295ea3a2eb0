"""What people wrote about a table. No job holds it, so editing a description compiles nothing."""

from typing import NamedTuple


class Description(NamedTuple):
    column: str  # Empty for the table itself.
    text: str
    type: str = ""  # As documented, which proves nothing.

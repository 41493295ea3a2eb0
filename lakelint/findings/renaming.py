"""What a rename would do."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.findings.finding import Edit


class Obstacle(NamedTuple):
    """A place that a rename has to leave to a person, and why."""

    span: Span
    reason: str


class RenamedTable(NamedTuple):
    """A table that gets a new name, or in which the column does."""

    asset: str
    path: str
    is_public: bool  # Others than this repository may read it.
    refresh: str  # Why its stored rows need attention; empty if it is rebuilt by each run.


class RenamePlan(NamedTuple):
    """Paths are those before the rename, with links resolved. Edits are in order."""

    old: str  # Such as `orders.amt`.
    new: str
    edits: Mapping[str, Sequence[Edit]]
    moves: Mapping[str, str]  # The new path of each file that moves.
    obstacles: Sequence[Obstacle]  # With any, the edits are only a part of the job.
    tables: Sequence[RenamedTable]
    unchecked: Sequence[Obstacle]  # Readers that do not spell the name, yet may read any column.

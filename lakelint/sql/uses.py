"""What a job was seen to do with the columns it reads."""

from typing import NamedTuple

from lakelint.documents import Place
from lakelint.sql.relations import Excerpt, Origin, Origins, Source

ANY_COLUMN = ""


class Use(NamedTuple):
    origin: Origin
    node: str
    at: Place | Excerpt
    reference: str  # The name as the job writes it.
    passed_on: bool  # The value is only copied, so a struct's members are not looked at.


class Comparison(NamedTuple):
    """Two columns that a join requires to be equal."""

    node: str
    at: Place | Excerpt
    name: str  # Of the left one.
    left: Origins
    right: Origins


class Unbound(NamedTuple):
    """A name that the rows at that step cannot have."""

    node: str
    at: Place | Excerpt
    name: str


class Ledger:
    def __init__(self) -> None:
        self.node = ""  # The step being read.
        # By source and top-level column: the first use of each kind, in run order.
        self.uses: dict[Source, dict[str, dict[tuple[Origin, bool], Use]]] = {}
        self.comparisons: list[Comparison] = []
        self.unbound: list[Unbound] = []

    def use(
        self, origins: Origins, at: Place | Excerpt, reference: str, *, passed_on: bool = False
    ) -> Origins:
        for origin in origins:
            column = origin.path[0] if origin.path else ANY_COLUMN
            uses = self.uses.setdefault(origin.source, {}).setdefault(column, {})
            if (origin, passed_on) not in uses:
                uses[origin, passed_on] = Use(origin, self.node, at, reference, passed_on)
        return origins

    def compare(self, at: Place | Excerpt, name: str, left: Origins, right: Origins) -> None:
        self.comparisons.append(Comparison(self.node, at, name, left, right))

    def miss(self, name: str, at: Place | Excerpt) -> None:
        self.unbound.append(Unbound(self.node, at, name))

"""What a job was seen to do with the columns that it reads, and what was wrong with that."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lakelint.documents.schema import closest, did_you_mean
from lakelint.model.diagnostics import UNKNOWN_COLUMN, Diagnostic
from lakelint.model.sql_text import Spot
from lakelint.sql.relations import Origin, Origins, Relation, causes
from lakelint.sql.schemas import Presence

# How a column is used.
NAMED = "named"
COPIED = "copied"  # Named only to pass it on, so a struct's members are not looked at.
MENTIONED = "mentioned"  # Its name is a word of code that could not be analysed.


class Use(NamedTuple):
    origin: Origin
    node: str
    at: Spot
    reference: str  # The name as the job writes it.
    how: str


class Comparison(NamedTuple):
    """Two columns that a join requires to be equal."""

    node: str
    at: Spot
    name: str  # Of the left one.
    left: Origins
    right: Origins


class Usage:
    def __init__(self) -> None:
        self.node = ""  # The step being read.
        self.uses: dict[tuple[Origin, str], Use] = {}  # The first of each kind, in run order.
        self.filters: dict[Origin, None] = {}  # What decides the rows: conditions, keys, groups.
        self.by_position: dict[int, Use] = {}  # By source, where the order of its columns counts.
        self.comparisons: list[Comparison] = []
        self.diagnostics: list[Diagnostic] = []
        self.facts: set[str] = set()  # See `Diagnostic.proven_by`.

    def use(self, origins: Origins, at: Spot, reference: str, how: str = NAMED) -> Origins:
        for origin in origins:
            if (origin, how) not in self.uses:
                self.uses[origin, how] = Use(origin, self.node, at, reference, how)
        return origins

    def filter_on(self, origins: Iterable[Origin]) -> None:
        self.filters.update(dict.fromkeys(origins))

    def take_by_position(self, relation: Relation, at: Spot) -> None:
        for star in relation.stars:
            use = Use(Origin(star.source, ()), self.node, at, "*", NAMED)
            self.by_position.setdefault(star.source, use)

    def compare(self, at: Spot, name: str, left: Origins, right: Origins) -> None:
        self.comparisons.append(Comparison(self.node, at, name, left, right))

    def report(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic._replace(node=self.node))

    @contextmanager
    def ignoring_faults(self) -> Iterator[None]:
        """What is bound inside still counts as used, but its diagnostics are dropped."""
        count = len(self.diagnostics)
        yield
        del self.diagnostics[count:]

    def report_missing(self, name: str, at: Spot, relations: list[Relation]) -> None:
        """For a name that none of these relations is known to have."""
        key = name.lower()
        presence = max((relation.presence(key) for relation in relations), default=Presence.ABSENT)
        if presence is Presence.UNKNOWN:
            return
        names = [field.name for relation in relations for field in relation.columns()]
        tables = [star.schema.label for relation in relations for star in relation.stars]
        is_one_table = len(tables) == 1 and all(len(r.parts) == 1 for r in relations)
        where = f" in {tables[0]}" if is_one_table and tables[0] else ""
        message = f"unknown column `{name}`{where}{did_you_mean(closest(name, names))}"
        found = causes(*(relation.guess(key) for relation in relations))
        if presence is Presence.UNSEEN:
            message += "; a print says so, and may be out of date"
            self.report(Diagnostic(UNKNOWN_COLUMN, at, message, key, found, "warning"))
            return
        is_proven = presence is Presence.ABSENT
        self.report(Diagnostic(UNKNOWN_COLUMN, at, message, key, found, proven=is_proven))

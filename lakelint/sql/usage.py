"""The binder's notes on one job: each name that it met, each that the job declares, and the faults.

    select id, id + 1 as next_id from orders where id > 0

This has three occurrences of `orders.id`, and declares the columns `id` and `next_id`. The notes
last only while the job is compiled. `uses` sums them up for the cache, and `indexing.py` turns
all of them into the semantic index.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from itertools import islice
from typing import NamedTuple

from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.model.diagnostics import Code, Diagnostic, Fact, FactKind, Proof
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Spot
from lakelint.sql.relations import (
    Declaration,
    Field,
    Origin,
    Origins,
    Relation,
    SymbolKind,
    causes,
)
from lakelint.sql.schemas import Presence
from lakelint.sql.scope import Match, Scope

ANY_COLUMN = "*"  # In place of a name, where code may read any column.
# Missing columns of one job that get a "did you mean". Each is compared with every column.
MOST_HINTS = 50


class How(str, Enum):
    """How code uses a column."""

    NAMED = "named"
    COPIED = "copied"  # Named only to pass it on, so a struct's members are not looked at.
    MENTIONED = "mentioned"  # Its name is a word of code that could not be analysed.


class EdgeKind(str, Enum):
    """What a column does for the table that reads it."""

    COPY = "copy"  # It gives a column its own values, at most trimmed, re-cased or cast.
    DERIVE = "derive"  # A column is computed from it.
    FILTER = "filter"  # It decides which rows there are, as in WHERE, GROUP BY or DISTINCT.
    JOIN = "join"  # It decides which rows a join puts together.


class Use(NamedTuple):
    """The first place at which a job uses a source's column in one way, such as copying it."""

    origin: Origin
    node: str
    at: Spot
    reference: str  # The name as the job writes it.
    how: How


class JoinEquality(NamedTuple):
    """Two columns that a join requires to be equal."""

    node: str
    at: Spot
    name: str  # The name of the left column.
    left: Origins
    right: Origins
    right_at: Spot


class Word(NamedTuple):
    """One part of a dotted name."""

    text: str
    at: Spot


class Occurrence(NamedTuple):
    """One place at which a job names a column or a table."""

    origins: Origins
    node: str
    at: Spot
    written: str
    how: How
    decides: EdgeKind | None  # FILTER or JOIN if it stands in a clause that decides the rows.
    meaning: Match | Declaration | None  # None if the name was not looked up.
    scope: Scope | None
    parts: Sequence[Word]  # Empty unless the name has dots.


class BoundStar(NamedTuple):
    """A star of a select list, on one branch of its template."""

    at: Spot
    relation: Relation  # What it gives, after its options.
    scope: Scope
    is_qualified: bool
    options: int  # How many names and patterns its EXCEPT, REPLACE, RENAME and ILIKE have.
    has_all_clauses: bool  # No unresolved template text may add a join to its query.


def _is_checked(occurrence: Occurrence) -> bool:
    match = occurrence.meaning
    assert isinstance(match, Match)
    if match.field or match.candidates or match.rivals:
        return True
    words = occurrence.parts[match.part :]
    key = (words[0].text if words else occurrence.written).lower()
    return bool(match.lacking) and all(
        r.presence(key) is not Presence.UNKNOWN for r in match.lacking
    )


class Usage:
    def __init__(self, *, for_index: bool = False) -> None:
        self._for_index = for_index  # Only the index reads the declarations of columns.
        self.node = ""  # The step being read.
        self.occurrences: list[Occurrence] = []
        self.declarations: list[Declaration] = []
        # For each statement, every column name that the parser saw. Only the index reads them.
        self.parsed_names: list[Iterable[Word]] = []
        # The columns that a query depends on without naming them. Only the index reads them.
        self.held: list[Field] = []
        self.stars: list[BoundStar] = []  # Only the index reads them.
        self.filters: dict[Origin, EdgeKind] = {}  # The columns that decide the rows, and how.
        self.by_position: dict[int, Use] = {}  # By source, where the order of its columns counts.
        self.equalities: list[JoinEquality] = []
        self.diagnostics: list[Diagnostic] = []
        self.facts: set[Fact] = set()
        self._decides: EdgeKind | None = None

    def use(
        self,
        origins: Origins,
        at: Spot,
        written: str,
        how: How = How.NAMED,
        meaning: Match | Declaration | None = None,
        scope: Scope | None = None,
        parts: Sequence[Word] = (),
    ) -> Origins:
        """Notes an occurrence of a name, and gives its origins back."""
        self.occurrences.append(
            Occurrence(origins, self.node, at, written, how, self._decides, meaning, scope, parts)
        )
        return origins

    def uses(self) -> list[Use]:
        """The first occurrence of each origin in each way, in run order. Verdicts need no more."""
        found: dict[tuple[Origin, How], Use] = {}
        for each in self.occurrences:
            for origin in each.origins:
                if (origin, each.how) not in found:
                    found[origin, each.how] = Use(
                        origin, each.node, each.at, each.written, each.how
                    )
        return list(found.values())

    def count_reads(self) -> tuple[int, int]:
        """How many names of columns were looked up, and how many of them could be checked.

        A name is checked if it is a known column, or if no table that may have it is open.
        """
        matches = [each for each in self.occurrences if isinstance(each.meaning, Match)]
        return len(matches), sum(map(_is_checked, matches))

    def mark(self) -> int:
        """A bookmark, so that `declare` knows which occurrences came after it."""
        return len(self.occurrences)

    def declare(self, field: Field, since: int, *, is_copy: bool = False) -> Field:
        """Makes a field a column of its own, whose value reads the names noted after a `mark`."""
        if not self._for_index:
            return field
        reads = range(since, len(self.occurrences))
        declared = Declaration(SymbolKind.COLUMN, field.name, field.at, field.type, reads, is_copy)
        self.declarations.append(declared)
        return field._replace(declared=declared)

    def declare_copy(self, field: Field, name: str, at: Spot) -> Field:
        """Gives a field a new name without naming the old one, as `t(a, b)` does."""
        declared = Declaration(SymbolKind.COLUMN, name, at, field.type, copies=[field])
        self.declarations.append(declared)
        return field._replace(name=name, at=at, quoted=None, declared=declared)

    @contextmanager
    def deciding_rows(self, kind: EdgeKind = EdgeKind.FILTER) -> Iterator[None]:
        """Notes the names that are bound in the `with` block as those of a filter or a join."""
        around, self._decides = self._decides, self._decides or kind
        try:
            yield
        finally:
            self._decides = around

    def filter_on(self, origins: Iterable[Origin]) -> None:
        for origin in origins:
            self.filters.setdefault(origin, self._decides or EdgeKind.FILTER)

    def hold(self, *relations: Relation) -> None:
        """Notes that a query depends on these columns without naming them, as DISTINCT does."""
        if self._for_index:
            self.held += (field for relation in relations for field in relation.columns())

    def note_parsed_names(self, names: Iterable[Word]) -> None:
        if self._for_index:
            self.parsed_names.append(names)

    def note_star(self, star: BoundStar) -> None:
        if self._for_index:
            self.stars.append(star)

    def take_by_position(self, relation: Relation, at: Spot) -> None:
        for star in relation.stars:
            use = Use(Origin(star.source, ()), self.node, at, ANY_COLUMN, How.NAMED)
            self.by_position.setdefault(star.source, use)

    def equate(self, at: Spot, name: str, left: Origins, right: Origins, right_at: Spot) -> None:
        self.equalities.append(JoinEquality(self.node, at, name, left, right, right_at))

    def establish(self, kind: FactKind, name: str) -> None:
        self.facts.add(Fact(kind, name))

    def report(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic._replace(node=self.node))

    @contextmanager
    def ignoring_faults(self) -> Iterator[None]:
        """Names bound inside still count as used, but their diagnostics are dropped."""
        count = len(self.diagnostics)
        yield
        del self.diagnostics[count:]

    def report_missing(self, name: str, at: Spot, relations: list[Relation]) -> None:
        """Reports a column that none of the relations is known to have, unless one is open."""
        key = name.lower()
        presence = max((relation.presence(key) for relation in relations), default=Presence.ABSENT)
        if presence is Presence.UNKNOWN:
            return
        missing = (each for each in self.diagnostics if each.code is Code.UNKNOWN_COLUMN)
        hinting = () if any(islice(missing, MOST_HINTS - 1, None)) else relations
        names = [field.name for relation in hinting for field in relation.columns()]
        tables = [star.schema.label for relation in relations for star in relation.stars]
        is_one_table = len(tables) == 1 and all(len(r.parts) == 1 for r in relations)
        where = f" in {tables[0]}" if is_one_table and tables[0] else ""
        message = f"unknown column `{name}`{where}{did_you_mean(closest(name, names))}"
        found = causes(*(relation.guess(key) for relation in relations))
        fault = Diagnostic(
            Code.UNKNOWN_COLUMN, at, message, key, found, suggestion=correction(name, names)
        )
        if presence is Presence.UNSEEN:
            message += "; a print says so, and may be out of date"
            self.report(fault._replace(message=message, severity=Severity.WARNING))
        else:
            self.report(fault._replace(proof=Proof.of(presence is Presence.ABSENT)))

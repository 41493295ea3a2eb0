"""Decides what becomes of a column's name in one job, before any edit is made.

    select amt from orders o join fees f using (amt)

If `orders.amt` gets a new name, the item keeps the old one, and the join cannot stay as it is.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.steps import Transform
from lakelint.model.tables import Table
from lakelint.renaming import joins
from lakelint.renaming.choosing import Choice
from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.meanings import Meanings
from lakelint.renaming.sensitive import NameSensitivity
from lakelint.renaming.spelling import NameChange, Speller
from lakelint.renaming.stars import Stars
from lakelint.sql.index import Reference

BOTH_NAMES = "columns are matched by name here, and only some of them get the new one"


class Tactic(IntEnum):
    """How much of a job is left as it is. If one way fails the proof, the next is tried."""

    REWRITE = 0  # A join with USING becomes one with ON, if need be.
    KEEP = 1  # Both sides of USING keep one name, and so do the copies in the job's CTEs.
    PIN = 2  # The job's sources are read through a subquery that gives the old name.


@dataclass
class Remedies:
    """What earlier proofs have shown that a job needs."""

    tactic: Tactic = Tactic.REWRITE
    qualified: set[Span] = field(default_factory=set)
    last_tactic: Tactic = Tactic.REWRITE  # No later one gives other edits.


class Demand(NamedTuple):
    """What a rename asks of one job."""

    sources: Collection[int]  # Those whose column has the new name.
    copies: Mapping[int, Collection[str]]  # The keys of each source's copies of the column.
    is_owner: bool  # Its own column is to have the new name,
    owned: Collection[Table]  # in these of its tables.
    through: bool
    handled: Collection[Span] = ()  # The places that another job of the file has dealt with.


class JobPlan:
    def __init__(
        self, graph: Graph, job: Job, meanings: Meanings, names: NameChange, draft: RenameDraft
    ) -> None:
        self.graph, self.job, self.meanings = graph, job, meanings
        self.names, self.draft = names, draft
        self._index, self._key = meanings.index, names.old_key
        dialect = graph.dialect_used(job)
        self.speller = Speller(draft, names, dialect)
        self.stars = Stars(draft, names, self.speller, dialect.known_name)
        self.sensitivity = NameSensitivity(job, self._index, draft, dialect.known_name)
        self.places = dict(meanings.places(self._key))
        self.remedies = Remedies()
        self.last_star = self.stars.last_in(job.path) if job.tables else None

    def choose(self, demand: Demand, remedies: Remedies) -> None:
        """Decides which columns get the new name. It edits nothing."""
        self.demand, self.remedies = demand, remedies
        self.usings = {
            span: each
            for span, each in self.places.items()
            if len(each) > 1 and joins.using_around(self.draft, self.draft.stretch(span))
        }
        last = Tactic.PIN if self.usings else Tactic.KEEP if demand.through else Tactic.REWRITE
        remedies.last_tactic = max(remedies.last_tactic, last)
        tactic = remedies.tactic
        choice = self._choice(demand.sources, ties_usings=tactic > Tactic.REWRITE)
        if tactic is Tactic.REWRITE and None in map(self.condition, self.split(choice)):
            choice = self._choice(demand.sources, ties_usings=True)
        self.pinned: Collection[int] = ()
        self.needs_old_name = self._why_old_name(choice)
        if self.needs_old_name:
            reads = self.graph.compiled(self.job).sources
            self.pinned = [each for each in demand.sources if reads[each].node != "config"]
            self._choice({*demand.sources} - {*self.pinned}, ties_usings=True)

    def _why_old_name(self, choice: Choice) -> str:
        """Why the job has to go on seeing its sources' column under the old name; else empty."""
        if self.remedies.tactic is Tactic.PIN or any(map(self._is_matched_by_name, choice.clashes)):
            return BOTH_NAMES
        if self.stars.has_pin(self.job.path):
            return ""
        reasons = list(self.sensitivity.of_sources(self.demand.sources, self.names))
        outputs = self.graph.compiled(self.job).outputs
        reasons += [
            self.sensitivity.of_output(each, self.demand.sources, self._key) for each in outputs
        ]
        for span, references in self.places.items() if self.sensitivity.applies else ():
            meant = (self.meanings.symbols[each] for each in self.meanings.meant(references))
            if references[0].editable and any(each.source in self.demand.sources for each in meant):
                reasons.append(self.sensitivity.of_word(self.draft.stretch(span)))
        return next(filter(None, reasons), "")

    def renames(self, number: int) -> bool:
        """Whether one of the job's tables has the column under the new name."""
        if self.job.tables[number] in self.demand.owned:
            return True
        if (
            self.job.is_dashboard
            and isinstance(self.job.steps[-1], Transform)
            and self.job.steps[-1].assigns
        ):
            return False  # A field keeps its name, which dashboards outside the repository use.
        if symbols := self._index.outputs[number].get(self._key):
            return self.choice.renamed.issuperset(symbols)
        stars = self.graph.compiled(self.job).outputs[number].stars
        passing = {star.source for star in stars if self._key not in star.hidden}
        return not passing.isdisjoint({*self.demand.sources} - {*self.pinned})

    def copies_in(self, number: int) -> set[str]:
        """The keys of the columns of one of the job's tables that are copies of the column."""
        given = self._index.outputs[number].items()
        return {key for key, symbols in given if symbols and self.copies.issuperset(symbols)}

    def _choice(self, sources: Collection[int], *, ties_usings: bool) -> Choice:
        self.choice = choice = Choice(self.meanings, self._key, self.draft)
        demand, index = self.demand, self._index
        for span, references in self.places.items():
            if span not in demand.handled and (ties_usings or span not in self.usings):
                choice.tie(self.meanings.meant(references) if references[0].editable else ())
        outputs = zip(self.job.tables, index.outputs, strict=False)
        own = (each for table, each in outputs if table in demand.owned or not demand.is_owner)
        given = [symbol for output in own for symbol in output.get(self._key, ())]
        main = next((each for each in reversed(index.results) if each.is_main), None)
        for result in index.results:
            symbols = result.columns.get(self._key, ())
            if main and not result.is_main and result.columns.keys() == main.columns.keys():
                choice.tie([*symbols, *main.columns.get(self._key, ())])  # An incremental run.
            elif not given and self.job.path.endswith(".sql"):
                given = [*symbols]
        self.copies = choice.copies(demand.copies)
        is_through = demand.through and not self.job.is_dashboard
        preferred = self.copies if is_through else set()
        if self.sensitivity.applies or self.remedies.tactic > Tactic.REWRITE:
            preferred = preferred.intersection(given)
        self.given = given
        wanted = given if demand.is_owner else ()
        choice.choose(sources, wanted, preferred, has_last_star=self.last_star is not None)
        return choice

    def split(self, choice: Choice) -> list[list[Reference]]:
        """The names of USING whose two sides would differ."""
        return [
            sides
            for span, sides in self.usings.items()
            if span not in self.demand.handled
            if len({side.symbol in choice.renamed for side in sides}) > 1
        ]

    def condition(self, sides: Sequence[Reference]) -> tuple[Stretch, str] | None:
        at = self.draft.stretch(sides[0].at)

        def spelled(side: Reference) -> str:
            if side.symbol in self.choice.renamed:
                return self.speller.in_sql(at, is_quoted=side.is_quoted)[1]
            return self.draft.written(self.speller.with_quotes(at))

        return joins.as_condition(self.draft, self.meanings, sides, spelled)

    def _is_matched_by_name(self, clash: set[int]) -> bool:
        """Whether a clash comes of USING or a union, and not of a name that may mean either."""
        places = (each for span, each in self.places.items() if span not in self.usings)
        meant = (self.meanings.meant(each) for each in places)
        return not any(len(each) > 1 and clash.issuperset(each) for each in meant)

"""What a format has to provide."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from lakelint.documents import Documents, Fault
from lakelint.model.jobs import Job, Read
from lakelint.model.names import TableName

_PATTERNS = ""


class Reader(ABC):
    """Reads one tree, no more of it than it is asked about."""

    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        # The files of this format met so far that could not be read, by path.
        self.faults: dict[str, Fault] = {}
        # The base's reader of this format, which knows what a now dangling reference meant.
        self.earlier: Reader | None = None
        # The revision that this one is compared with. `defined_in` may leave out a job for which
        # a file says the same on both sides.
        self.other_side: Documents | None = None

    @abstractmethod
    def jobs(self) -> Iterable[Job]:
        """Every job of this format."""

    @abstractmethod
    def defined_in(self, paths: Sequence[str]) -> Iterable[Job]:
        """The jobs that these files define or configure. A path may be absent or foreign."""

    def reading(self, name: TableName) -> Iterable[Job]:
        """At least the jobs that read a table of this name."""
        return [*self._readers.get(name.last, ()), *self._readers.get(_PATTERNS, ())]

    def writing(self, name: TableName) -> Iterable[Job]:
        """At least the jobs that write a table of this name."""
        return self.jobs() if name.pattern else self._writers.get(name.last, ())

    @cached_property
    def _readers(self) -> dict[str, list[Job]]:
        index = defaultdict(list)
        for job in self.jobs():
            names = [step.table for step in job.steps if isinstance(step, Read)]
            for last in {_PATTERNS if n.pattern else n.last for n in (*names, *job.mentions)}:
                index[last].append(job)
        return index

    @cached_property
    def _writers(self) -> dict[str, list[Job]]:
        index = defaultdict(list)
        for job in self.jobs():
            for last in {name.last for table in job.tables for name in table.names}:
                index[last].append(job)
        return index

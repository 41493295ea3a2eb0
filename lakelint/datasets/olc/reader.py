"""Reads Open Lakehouse Contracts into the dataset model."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from lakelint.datasets.model import Job, Read
from lakelint.datasets.names import TableName
from lakelint.datasets.olc.contract import Contract
from lakelint.datasets.olc.estate import Estate
from lakelint.datasets.olc.jobs import jobs_of
from lakelint.datasets.olc.naming import SHARED_SPACES
from lakelint.datasets.olc.search import TextSearch
from lakelint.datasets.reader import Reader
from lakelint.documents import YAML_SUFFIXES, Documents

# After this many searches of the text, it is cheaper to have read every contract.
_MOST_SEARCHES = 100


class OlcReader(Reader):
    def __init__(self, documents: Documents, estate: Estate | None = None) -> None:
        """An estate that has already read these documents saves reading them again."""
        super().__init__(documents)
        self.estate = estate or Estate(documents)
        self._jobs: dict[str, list[Job]] = {}
        self._searched: dict[TableName, list[Job]] = {}

    def jobs(self) -> Iterable[Job]:
        return self._jobs_in([""])

    def defined_in(self, paths: Sequence[str]) -> Iterable[Job]:
        return self._jobs_in([path for path in paths if path.lower().endswith(YAML_SUFFIXES)])

    def reading(self, name: TableName) -> Iterable[Job]:
        jobs = self._naming(name)
        return super().reading(name) if jobs is None else [j for j in jobs if _reads(j, name)]

    def writing(self, name: TableName) -> Iterable[Job]:
        jobs = self._naming(name)
        return super().writing(name) if jobs is None else jobs

    def _naming(self, name: TableName) -> list[Job] | None:
        if name.space not in SHARED_SPACES:
            return []
        if name not in self._searched and len(self._searched) < _MOST_SEARCHES:
            self._searched[name] = self._jobs_in(self._search.files(name))
        return self._searched.get(name)

    @cached_property
    def _search(self) -> TextSearch:
        return TextSearch(self.estate)

    def _jobs_in(self, paths: Sequence[str]) -> list[Job]:
        found = []
        for path in self.estate.reach(paths):
            if path not in self._jobs:
                self._jobs[path] = self._read(path)
            found += self._jobs[path]
        return found

    def _read(self, path: str) -> list[Job]:
        content = self.estate.read(path)
        if isinstance(content, Contract):
            faults = self.estate.registry_faults(content.registry)
            if not faults:
                return jobs_of(content)
            # Without its registry, not even the name of the table is known.
            self.faults |= {path: faults[0], faults[0].place.path: faults[0]}
        elif content:
            self.faults[path] = content
        return []


def _reads(job: Job, name: TableName) -> bool:
    named = [step.table for step in job.steps if isinstance(step, Read)]
    return any(one.pattern or one.last == name.last for one in (*named, *job.mentions))

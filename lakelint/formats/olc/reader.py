"""Reads Open Lakehouse Contracts into the dataset model."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from lakelint.documents import YAML_SUFFIXES, Documents
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder
from lakelint.formats.olc.jobs import jobs_of
from lakelint.formats.olc.naming import SHARED_SPACES
from lakelint.formats.olc.search import TextSearch
from lakelint.formats.reader import Reader
from lakelint.model.jobs import Job, Read
from lakelint.model.names import TableName

# After this many searches of the text, it is cheaper to have read every contract.
_MOST_SEARCHES = 100


class OlcReader(Reader):
    def __init__(self, documents: Documents, finder: ContractFinder | None = None) -> None:
        """An finder that has already read these documents saves reading them again."""
        super().__init__(documents)
        self.finder = finder or ContractFinder(documents)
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
        return TextSearch(self.finder)

    def _jobs_in(self, paths: Sequence[str]) -> list[Job]:
        found = []
        for path in self.finder.reach(paths):
            if path not in self._jobs:
                self._jobs[path] = self._read(path)
            found += self._jobs[path]
        return found

    def _read(self, path: str) -> list[Job]:
        content = self.finder.read(path)
        if isinstance(content, Contract):
            faults = self.finder.registry_faults(content.registry)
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

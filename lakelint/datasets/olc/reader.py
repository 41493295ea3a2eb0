"""Reads Open Lakehouse Contracts into the dataset model."""

from collections.abc import Iterable, Sequence

from lakelint.datasets.model import Job
from lakelint.datasets.olc.contract import Contract
from lakelint.datasets.olc.estate import Estate
from lakelint.datasets.olc.jobs import jobs_of
from lakelint.datasets.reader import Reader
from lakelint.documents import YAML_SUFFIXES, Documents


class OlcReader(Reader):
    def __init__(self, documents: Documents, estate: Estate | None = None) -> None:
        """An estate that has already read these documents saves reading them again."""
        super().__init__(documents)
        self.estate = estate or Estate(documents)
        self._jobs: dict[str, list[Job]] = {}

    def jobs(self) -> Iterable[Job]:
        return self._jobs_in([""])

    def defined_in(self, paths: Sequence[str]) -> Iterable[Job]:
        return self._jobs_in([path for path in paths if path.lower().endswith(YAML_SUFFIXES)])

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

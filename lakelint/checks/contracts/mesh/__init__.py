"""Rules that see across files. They are silent wherever lineage is uncertain."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from posixpath import join
from typing import TYPE_CHECKING

from lakelint.cache.encoding import digest
from lakelint.checks.context import Context
from lakelint.checks.contracts.mesh.measured import Measured, measured_rule
from lakelint.checks.prints import open_evidence
from lakelint.checks.rules import check_contained
from lakelint.documents import YAML_SUFFIXES
from lakelint.findings import Finding
from lakelint.formats.governance import Governed, contracts_among
from lakelint.registry import FORMATS
from lakelint.tree.base import with_folders

if TYPE_CHECKING:
    from lakelint.checks.contracts.mesh.tags import Tags
    from lakelint.checks.prints.evidence import PrintEvidence
    from lakelint.model.jobs import Job

TAG_LOST = "mesh.pii-tag-lost"


class Mesh:
    """Runs the `mesh` rules. It builds the graph only for a file that needs it."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def reused(self, subject: object, judge: Callable[[], list[Finding]]) -> list[Finding]:
        """The findings of `judge`, from the cache while the graph's inputs are unchanged."""
        store = self.context.cache.store
        key = f"mesh {self.context.graphs.digest_of_head()} {digest(subject)}"
        if (findings := store.get(key)) is None:
            store.put(key, findings := judge())
        return list(findings)

    def compile(self, paths: Iterable[str]) -> None:
        """Compiling many files together is quicker than leaving each to its rules."""
        from lakelint.graph.batches import compiled_in_batches

        graph = self.context.graph
        list(compiled_in_batches(graph, (j for path in paths for j in graph.catalog.in_file(path))))

    def judge_columns(self, path: str) -> list[Finding]:
        from lakelint.checks.contracts.mesh.columns import InGraph, column_rule

        graph, documents = self.context.graph, self.context.documents
        jobs = graph.catalog.in_file(path)
        return [each for job in jobs for each in column_rule.judge(InGraph(job, graph), documents)]

    def may_lose_tags(self, path: str) -> bool:
        return self.context.wants(TAG_LOST, path) and self._has_tags

    def judge_tags(self, path: str) -> list[Finding]:
        jobs = self.context.graph.catalog.in_file(path)
        return self._lost_tags(jobs) if self._has_personal else []

    def judge_projects(self) -> list[Finding]:
        """Finds lost tags in the tables in scope that a project builds, such as dbt models."""
        context = self.context
        markers = tuple(each.project_file for each in FORMATS if each.project_file)
        around = (join(folder, m) for folder in ("", *with_folders(context.scope)) for m in markers)
        has_project = any(map(context.documents.tree.kind, around)) or context.files(markers)
        if not (has_project and self.may_lose_tags("")):
            return []
        from lakelint.checks.compile.findings import jobs_in_scope

        def judge() -> list[Finding]:
            return self._lost_tags(job for job in jobs_in_scope(context) if job.project)

        return self.reused(f"projects in {context.scope}", judge)

    def judge_against_prints(
        self, path: str, governed: Callable[[], Sequence[Governed]]
    ) -> list[Finding]:
        if self._evidence is None:
            return []
        findings = []
        for job in self.context.graph.catalog.in_file(path):
            for table in job.tables:
                if profile := self._evidence.profile(table):
                    subject = Measured(table, profile, governed())
                    findings += measured_rule.judge(subject, self.context.documents)
        return findings

    def _lost_tags(self, jobs: Iterable["Job"]) -> list[Finding]:
        from lakelint.checks.contracts.mesh.personal import personal_rule

        findings = []
        for job in jobs:
            judge = partial(personal_rule.judge, (job, self._tags), self.context.documents)
            findings += check_contained(job.path, judge)
        return findings

    @cached_property
    def _has_tags(self) -> bool:
        if self.context.graphs.has_head and not self._has_personal:
            return False
        return self._may_tag() and self._has_personal

    @property
    def _has_personal(self) -> bool:
        return self.context.graph.catalog.has_personal

    def _may_tag(self) -> bool:
        """Whether any file has a word that a tag needs. If none does, no graph has to be built."""
        documents = self.context.documents
        if documents.external:
            return True
        words = {word for each in FORMATS for word in each.tag_words}
        search = re.compile("|".join(sorted(words)), re.IGNORECASE).search
        walk = documents.tree.walk
        paths = [*walk("", YAML_SUFFIXES), *contracts_among(documents, walk("", (".json",)))]
        return any(search(documents[path].text) for path in paths)

    @cached_property
    def _tags(self) -> "Tags":
        from lakelint.checks.contracts.mesh.tags import Tags

        return Tags(self.context.graph)

    @cached_property
    def _evidence(self) -> "PrintEvidence | None":
        return open_evidence(self.context)

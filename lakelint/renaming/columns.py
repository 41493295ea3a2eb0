"""Follows a column's new name from table to table, and has each job on the way edited."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter

from lakelint.documents import YAML_SUFFIXES, Span
from lakelint.documents.node import Node
from lakelint.formats.dbt.generic_tests import UNKNOWN_TEST
from lakelint.formats.dbt.other_runs import RULED_OUT
from lakelint.formats.dbt.refused_tests import DBTS_OWN
from lakelint.graph.graph import Graph
from lakelint.graph.readers import Reader
from lakelint.graph.walk import Visit, Walker, follow
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.renaming.dbt_columns import DbtColumns, resources_of
from lakelint.renaming.dbt_fixtures import UnitTestFixtures
from lakelint.renaming.dbt_templates import TemplateWords
from lakelint.renaming.draft import RenameDraft
from lakelint.renaming.job_edits import JobEditor
from lakelint.renaming.job_plan import Demand, JobPlan, Remedies
from lakelint.renaming.meanings import Meanings
from lakelint.renaming.spelling import NameChange, Speller
from lakelint.renaming.unfollowed import doubtful_tables, note_uses
from lakelint.sql.schemas import Presence


class ColumnRename:
    """One attempt at the edits. `renamed` are the tables in which the column has the new name."""

    def __init__(
        self,
        graph: Graph,
        owners: Collection[Table],
        names: NameChange,
        *,
        through: bool,
        done: Collection[Table],
    ) -> None:
        """`done` are the tables that have the new name already."""
        self.graph, self.owners, self.names, self.done = graph, owners, names, done
        self._through = through
        self.walker = Walker(graph)
        self._meanings: dict[Job, Meanings] = {}
        self._readers: dict[Job, list[tuple[Table, Reader]]] = defaultdict(list)
        self._jobs = self._in_order()
        self.remedies: dict[Job, Remedies] = defaultdict(Remedies)

    def meanings(self, job: Job) -> Meanings:
        if job not in self._meanings:
            self._meanings[job] = Meanings(
                self.graph.index(job, with_macros=False), self.graph.revision.documents
            )
        return self._meanings[job]

    def _in_order(self) -> list[Job]:
        """The jobs that the column may reach under its name or as a copy, each after its inputs."""
        graph, key, writer = self.graph, self.names.old_key, self.graph.catalog.writer
        starts = [*self.owners, *self.done]
        visits = [Visit(table, (key,)) for table in starts]
        copies = {v.table for v in self.walker.copies(visits)} if self._through else set()
        inputs: dict[Job, list[Job]] = {writer[table]: [] for table in starts}

        def step(table: Table) -> Iterator[Table]:
            for reader in self.walker.readers.of(table):
                self._readers[reader.job].append((table, reader))
                is_own = reader.job is writer[table]
                inputs.setdefault(reader.job, []).extend([] if is_own else [writer[table]])
                for each in reader.job.tables:
                    schema = graph.schema(each)
                    is_open = schema.others is Presence.UNKNOWN or (schema.others and each.relation)
                    if each in copies or key in schema.columns or is_open:
                        yield each

        for _ in follow(starts, step):
            pass
        try:
            ordered = list(TopologicalSorter(inputs).static_order())
        except CycleError:
            ordered = list(inputs)
        return sorted(ordered, key=lambda job: not job.tables)

    def edit(self, draft: RenameDraft) -> None:
        self._draft = draft
        self.renamed: dict[Table, None] = dict.fromkeys([*self.owners, *self.done])
        self.sources: dict[Job, set[int]] = {}  # Of each job, those that have the new name.
        self.handled: dict[Job, Collection[Span]] = {}
        self._maybe: dict[Table, str] = {}  # The tables that may have the new name, with why.
        self._copies = {table: {self.names.old_key} for table in self.renamed}
        self._copies.update(
            (table, {self.names.old_key, self.names.new_key}) for table in self.done
        )
        self._bound: dict[str, set[Span]] = defaultdict(set)
        for job in self._jobs:
            self._edit_job(job)
        self._edit_fixtures()
        self._edit_templates()

    def _edit_templates(self) -> None:
        files = defaultdict(list)
        for job in self.sources:
            if job.project and not job.path.lower().endswith((*YAML_SUFFIXES, ".csv", ".py")):
                files[job.path].append(job)
        for path, jobs in files.items():
            read = (table for job in jobs for table, _ in self._readers[job])
            inputs = {table.names[0].last for table in read if table in self.renamed}
            is_renamed = any(table in self.renamed for job in jobs for table in job.tables)
            words = TemplateWords(
                self._draft, self._speller(jobs[0]), inputs, is_renamed=is_renamed
            )
            all_jobs = self.graph.catalog.in_file(path) or jobs
            words.edit(all_jobs, self.names.old_key, self._bound[path])

    def _edit_fixtures(self) -> None:
        labels = {table.label for table in self.renamed if table.outlives_job}
        tests = {job.path: job for job in self._jobs if job.name.startswith("unit test ")}
        for path, job in tests.items():
            folder, key = self.graph.catalog.unit_of(job)[-1], self.names.old_key
            fixtures = UnitTestFixtures(
                self._draft, self._speller(job), key, self.graph.revision, folder
            )
            for test in Node.of(self._draft.documents[path])["unit_tests"].items():
                fixtures.edit(test, labels)

    def _edit_job(self, job: Job) -> None:
        sources, own, copies, doubts = set(), set(), {}, {}
        for table, reader in self._readers[job]:
            doubt = self._maybe.get(table) or _doubt_of(reader)
            if table in job.tables and table.relation and table not in self.renamed:
                own.add(reader.source)
            elif doubt and (table in self.renamed or table in self._maybe):
                doubts[reader.source] = doubt
            elif table in self.renamed:
                sources.add(reader.source)
            if table in self._copies and not doubt:
                copies[reader.source] = self._copies[table]
        siblings = self.graph.catalog.in_file(job.path) if job.stopped else [job]
        wanted = self.renamed if job.stopped else self.owners
        is_owner = any(table in wanted for each in siblings for table in each.tables)
        compiled, key = self.graph.compiled(job), self.names.old_key
        note_uses(self._draft, job, compiled, key, sources, doubts)
        self._maybe.update(doubtful_tables(job, compiled, key, sources, doubts))
        if not (sources or copies or is_owner) or not self._may_matter(job):
            return
        is_owner = is_owner and (not self.done or self._gives_old_name(job))
        handled = self.handled[job] = set(self._bound[job.path]) if job.stopped else set()
        owned = [table for table in job.tables if table in self.owners]
        plan = JobPlan(self.graph, job, self.meanings(job), self.names, self._draft)
        demand = Demand(sources | own, copies, is_owner, owned, self._through, handled)
        plan.choose(demand, self.remedies[job])
        if own and not any(map(plan.renames, range(len(job.tables)))):
            plan.choose(demand := demand._replace(sources=sources), self.remedies[job])
        for number, table in enumerate(job.tables):
            if table.relation is not None and plan.renames(number):
                self.renamed[table] = None
            keys = plan.copies_in(number) | ({key} if table in self.renamed else set())
            if keys:
                self._copies[table] = keys | self._copies.get(table, set())
        if demand.sources or is_owner or plan.choice.renamed:
            self.sources[job] = set(demand.sources)
            self._describe(job)
            JobEditor(plan).edit()
            self._note_bound(job)
            self._follow_declared(job)

    def _gives_old_name(self, job: Job) -> bool:
        """Whether a job's SQL or contract has the old name, though the other has the new one."""
        index, key = self.meanings(job).index, self.names.old_key
        return any(key in result.columns for result in index.results if result.is_main)

    def _may_matter(self, job: Job) -> bool:
        """False for a test of other columns, which needs no index."""
        if job.tables or job.has_sql:
            return True
        key, at = self.names.old_key, job.steps[0].at
        is_spelled = at.keys and key in repr(self._draft.node(at).value).lower()
        paths = (use.origin.path[:1] for use in self.graph.compiled(job).uses)
        return bool(is_spelled) or any(path in ((), (key,)) for path in paths)

    def _dbt(self, job: Job) -> DbtColumns:
        return DbtColumns(self._draft, self.names, self._speller(job))

    def _speller(self, job: Job) -> Speller:
        return Speller(self._draft, self.names, self.graph.dialect_used(job))

    def _describe(self, job: Job) -> None:
        for table in (each for each in job.tables if each in self.renamed):
            for resource in resources_of(self.graph, table):
                self._dbt(job).describe(resource)
            if table.relation is None and not table.outlives_job:
                self._rename_declaration(job, table)

    def _rename_declaration(self, job: Job, table: Table) -> None:
        speller = self._speller(job)
        for column in (c for c in table.columns or () if c.name.lower() == self.names.old_key):
            for at in self._draft.words_in(self._draft.node(column.at), column.name)[:1]:
                speller.rename_text(at)

    def _note_bound(self, job: Job) -> None:
        meanings, key = self.meanings(job), self.names.old_key
        places = dict(meanings.places(key))
        bound = {span for span, each in places.items() if each[0].editable}
        bound.update(
            s.defined_at for s in meanings.symbols if s.defined_at and s.name.lower() == key
        )
        bound.update(
            r.at
            for r in meanings.index.references
            if r.editable and r.name.lower() == key and r.symbol is not None
        )
        self._bound[job.path] |= bound
        if job.project and not job.tables and job.steps[0].at.keys and not job.is_dashboard:
            unwritten = [each for each in places.values() if not each[0].editable]
            meant = (meanings.symbols[s] for each in unwritten for s in meanings.meant(each))
            is_used = any(symbol.source in self.sources[job] for symbol in meant)
            is_known = all(use.origin.doubt != UNKNOWN_TEST for use in meanings.index.uses) and (
                job.has_sql or " test of " not in job.name or _is_known_test(job)
            )
            holder = self._draft.node(job.steps[0].at)
            self._dbt(job).arguments(holder, is_used=is_used, is_known=is_known, bound=bound)

    def _follow_declared(self, job: Job) -> None:
        """A contract that promises the column now declares it under the new name."""
        for table in (t for t in job.tables if t.relation is None and t not in self.renamed):
            columns = (c for c in table.columns or () if c.name.lower() == self.names.old_key)
            words = (
                at for c in columns for at in self._draft.words_in(self._draft.node(c.at), c.name)
            )
            if any(map(self._draft.is_edited, words)):
                self.renamed[table] = None
                self._edit_job(job)


def _doubt_of(reader: Reader) -> str:
    """Why a step may be reading another table. Code that is not run now is edited all the same."""
    return "" if reader.read.doubt == RULED_OUT else reader.read.doubt or reader.found.doubt


def _is_known_test(job: Job) -> bool:
    return job.name.partition(" ")[0] in DBTS_OWN

"""The compiled jobs of one tree. Each is compiled when first needed, after those that it reads.

To compile `select amount from orders`, the graph finds the job that writes `orders`, compiles that,
and hands over its schema. Jobs that read one another's tables get only what those tables declare.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import filterfalse, product
from operator import attrgetter
from typing import TYPE_CHECKING

from lakelint.blame import contained
from lakelint.cache.encoding import digest
from lakelint.cache.revision import Revision
from lakelint.graph.catalog import (
    QUALIFIED,
    Catalog,
    Found,
    Outdated,
    discard,
    fit,
    index_words,
    may_be_copy,
)
from lakelint.graph.compiled import Compiled, Input, Output
from lakelint.graph.name_index import NameIndex
from lakelint.graph.outlines import own_digest
from lakelint.graph.outputs import declared_schema
from lakelint.graph.units import Unit, key_of, offered
from lakelint.model.doubts import Doubt
from lakelint.model.jobs import ANY_DIALECT, OF_ITS_INPUT, Basis, Dialect, Job
from lakelint.model.names import TableName, also_wanted, in_database
from lakelint.model.steps import Lookup, Query, Read
from lakelint.model.tables import Authority, Table, database_of, schema_givers
from lakelint.model.traces import NO_TRACE
from lakelint.parallel import in_own_order
from lakelint.sql.schemas import Presence, Schema, SchemaColumn

if TYPE_CHECKING:
    from lakelint.sql.index import Index

_MANY_READS = 200  # In one unit.
_INDEXES_KEPT = 8

# What a job gets for each of its reads, with the digest of that schema.
_Inputs = dict[tuple[object, ...], tuple[str, Input]]
# The tables that a name may mean, each with whether only its declared columns count.
_Candidates = tuple[tuple[Table, bool], ...]


def _no_progress(done: int, total: int) -> None:
    pass


class Graph:
    def __init__(
        self,
        revision: Revision,
        progress: Callable[[int, int], None] = _no_progress,
        catalog: Catalog | None = None,
    ) -> None:
        """With the `catalog` of another graph of the same revision, the two share their jobs."""
        self.revision = revision
        self.catalog = catalog or Catalog(revision, progress)
        self._store = revision.records.store
        self._compiled: dict[Job, Compiled] = {}
        self._reads: dict[Job, list[Read]] = {}
        self._indexes: dict[tuple[str, bool], NameIndex[tuple[Job, Read]]] = {}
        self._reads_by_word: dict[tuple[Unit, bool], dict[str, list[tuple[Job, Read]]]] = {}
        self._sources: dict[Job, NameIndex[tuple[int, Read]]] = {}
        self._schema_digests: dict[Table, str] = {}
        self._merged: dict[tuple[_Candidates, bool], tuple[str, Schema]] = {}
        self._databases_read: dict[str, bool] = {}
        self._inherited: dict[Job, Dialect] = {}
        # The jobs that read one another's tables, for each job in such a cycle.
        self.cycles: dict[Job, list[Job]] = {}
        self._stored_as: dict[Job, str] = {}
        self._last_indexes: dict[tuple[Job, bool], Index] = {}
        # The compiled jobs, by the `key_of` each name that they look up. Only `catch_up` needs
        # this, and moves the jobs over to it.
        self._askers: dict[str, set[Job]] = {}
        self._newly_compiled: list[Job] = []

    def catch_up(self, progress: Callable[[int, int], None]) -> bool:
        """Follows an update of the revision. False if a new graph is needed."""
        if (outdated := self.catalog.catch_up(progress)) is None:
            return False
        self._forget_compiled(outdated)
        discard(outdated.jobs, self._reads, self._stored_as)
        discard(product(outdated.units, (False, True)), self._reads_by_word)
        discard(product(outdated.read, (False, True)), self._indexes)
        self._merged, self._databases_read, self._last_indexes = {}, {}, {}
        return True

    def _forget_compiled(self, outdated: Outdated) -> None:
        """Forgets the outdated jobs and all downstream. The store still has what they gave."""
        for job in self._newly_compiled:
            for key in self._keys_asked(job):
                self._askers.setdefault(key, set()).add(job)
        self._newly_compiled = []
        pending = [*outdated.jobs, *self._take_askers(outdated.written)]
        while pending:
            job = pending.pop()
            discard(job.tables, self._schema_digests)
            if job in self._compiled:
                discard([job], self._compiled, self._sources, self._inherited, self.cycles)
                for key in self._keys_asked(job):
                    self._askers.get(key, set()).discard(job)
                pending += self._take_askers(key_of(n) for t in job.tables for n in offered(t))

    def _keys_asked(self, job: Job) -> set[str]:
        return {key_of(name) for read in self._reads[job] for name in wanted(read)}

    def _take_askers(self, keys: Iterable[str]) -> list[Job]:
        return [job for key in keys for job in self._askers.pop(key, ())]

    def stored_keys(self) -> Iterator[str]:
        """The keys of the values in the store that this graph is made of."""
        yield from self.catalog.outlines.index(own_digest)
        yield from self._stored_as.values()
        yield from (self._key_of_named(job) for job in self._reads if job in self.catalog.keys)

    def dialect(self, job: Job) -> Dialect:
        setting = self.revision.dialect_setting
        return job.dialect._replace(name=setting, basis=Basis.STATED) if setting else job.dialect

    def dialect_used(self, job: Job) -> Dialect:
        """The dialect that a job is compiled in, which may be that of its inputs."""
        self.compiled(job)
        return self._compile_dialect(job)

    def _compile_dialect(self, job: Job) -> Dialect:
        """A job's dialect. It may be inherited, so the job's inputs must be compiled first."""
        if (dialect := self.dialect(job)) != OF_ITS_INPUT:
            return dialect
        if job not in self._inherited:
            cycle = self.cycles.get(job)
            inputs = (each for each in self._inputs(job) if not cycle or each not in cycle)
            known = (self._inherited.get(each, each.dialect) for each in inputs)
            name, basis, _ = next((each for each in known if each.name), ANY_DIALECT)
            self._inherited[job] = Dialect(name, Basis.USUAL if basis is Basis.STATED else basis)
        return self._inherited[job]

    def compiled(self, job: Job) -> Compiled:
        if job not in self._compiled:
            self._compile_with_inputs(job)
        return self._compiled[job]

    def is_compiled(self, job: Job) -> bool:
        return job in self._compiled

    def schema_given(self, read: Read, job: Job) -> Schema:
        """The schema that one of a job's reads gets. Only what makes that is compiled."""
        for table in self._schemas_from(read, job):
            self.schema(table)
        return self._input(read, job)[1].schema

    def compiled_with_former_keys(
        self, job: Job, former_keys: Callable[[Read], Mapping[str, str]]
    ) -> Compiled:
        """A job compiled so that its fingerprints call renamed input columns as the base did."""
        self.compiled(job)
        inputs = self._inputs_by_read(job)
        for read in self.reads(job):
            if keys := former_keys(read):
                _, found = inputs[identity_of(read)]
                schema = found.schema._replace(former_keys=keys)
                inputs[identity_of(read)] = digest(schema), found._replace(schema=schema)
        return self._compile(job, inputs)

    def index(self, job: Job, *, with_macros: bool = True) -> "Index":
        """A job's semantic index. Only the last few are kept: few questions need one.

        Without macros it is quicker to make, and has neither their calls nor places inside them.
        """
        kept, key = self._last_indexes, (job, with_macros)
        kept[key] = kept.pop(key) if key in kept else self._index(job, with_macros)
        if len(kept) > _INDEXES_KEPT:
            del kept[next(iter(kept))]
        return kept[key]

    def _index(self, job: Job, with_macros: bool) -> "Index":
        from lakelint.graph.compiler import index_job
        from lakelint.sql.index import Index

        self.compiled(job)
        dialect, documents = self._compile_dialect(job), self.revision.documents
        input_for = partial(_input_among, self._inputs_by_read(job))
        trace = partial(self.catalog.trace, job) if with_macros else lambda sql: NO_TRACE
        return contained(
            job.path,
            lambda: index_job(job, dialect, input_for, documents, trace),
            lambda _: Index(),
        )

    def output(self, table: Table) -> Output:
        job = self.catalog.writer[table]
        return self.compiled(job).outputs[job.tables.index(table) if len(job.tables) > 1 else 0]

    def schema(self, table: Table) -> Schema:
        return declared_schema(table) if table.relation is None else self.output(table).schema

    def schema_digest(self, table: Table) -> str:
        if table not in self._schema_digests:
            self._schema_digests[table] = digest(self.schema(table))
        return self._schema_digests[table]

    def reads(self, job: Job) -> list[Read]:
        """Every table that a job reads, and perhaps more. This parses its SQL, but binds none."""
        if job not in self._reads:
            reads = [step for step in job.steps if isinstance(step, Read)]
            if any(isinstance(step, Query) and step.namespace for step in job.steps):
                key = self._key_of_named(job)
                if (named := self._store.get(key)) is None:
                    from lakelint.graph.compiler import named_in_sql

                    named = named_in_sql(job, self.dialect(job))
                    self._put(job, key, named)
                reads += named
            self._reads[job] = reads
        return self._reads[job]

    def _key_of_named(self, job: Job) -> str:
        return f"tables of {self.catalog.keys[job]} {self.dialect(job).name}"

    def may_read(self, table: Table, *, tests: bool = True) -> list[Job]:
        """The jobs that name a table, though the name may fit another one better."""
        return list({job: None for job, _ in self.reads_of(table, tests=tests)})

    def reads_of(self, table: Table, *, tests: bool = True) -> list[tuple[Job, Read]]:
        names = _answers_to(table)
        indexes = (self._reads_with(word, tests) for word in index_words(table.names))
        alike = {pair: None for index in indexes for pair in index.like(names)}
        return [(job, read) for job, read in alike if names_table(read, table)]

    def _reads_with(self, word: str, tests: bool) -> NameIndex[tuple[Job, Read]]:
        """Indexes the reads of every job that mentions `word`. Many tables may share a name."""
        if (word, tests) not in self._indexes:
            units = self.catalog.with_words([word])
            pairs = (pair for unit in units for pair in self._reads_in(unit, word, tests))
            self._indexes[word, tests] = NameIndex((pair, wanted(pair[1])) for pair in pairs)
        return self._indexes[word, tests]

    def _reads_in(self, unit: Unit, word: str, tests: bool) -> Iterable[tuple[Job, Read]]:
        """A unit's reads. Of a large one, such as a model of many explores, those with `word`."""
        if (unit, tests) not in self._reads_by_word:
            jobs = self.catalog.reading(unit).jobs
            pairs = [(j, read) for j in jobs if tests or not j.is_test for read in self.reads(j)]
            if len(pairs) < _MANY_READS:
                return pairs
            by_word = self._reads_by_word[unit, tests] = {}
            for pair in pairs:
                for each in index_words(wanted(pair[1])):
                    by_word.setdefault(each, []).append(pair)
        return self._reads_by_word[unit, tests].get(word, ())

    def sources_for(self, job: Job, table: Table) -> list[tuple[int, Read]]:
        """The sources of a compiled job that name a table, with their numbers."""
        if job not in self._sources:
            sources = enumerate(self.compiled(job).sources)
            self._sources[job] = NameIndex(((n, read), wanted(read)) for n, read in sources)
        alike = self._sources[job].like(_answers_to(table))
        return [(number, read) for number, read in alike if names_table(read, table)]

    def is_read(self, table: Table) -> bool:
        """Whether a job uses a database's table, which this tree need not have.

        The database's own views do not count.
        """
        catalog = self.catalog
        return bool(catalog.fillers(table)) or any(
            table in catalog.find(read, job.path, [table]).tables
            or catalog.only_by_name(read, job.path, table)
            for job in self.may_read(table)
            if not job.database or job.database.folder != database_of(table)
            for read in self.reads(job)
        )

    def is_database_read(self, database: str) -> bool:
        if database not in self._databases_read:
            tables = self.catalog.namesakes(in_database(database))
            self._databases_read[database] = any(map(self.is_read, tables))
        return self._databases_read[database]

    def find(self, read: Read, job: Job) -> Found:
        return self.catalog.find(read, job.path)

    def _schemas_from(self, read: Read, job: Job) -> Sequence[Table]:
        """The tables whose compiled schema a step is given."""
        if read.doubt or read.table.pattern:
            return ()
        found = self.find(read, job)
        tables = () if found.doubt is Doubt.PRESUMED else found.tables
        return schema_givers(tables)

    def uncompiled_inputs(self, job: Job) -> Iterator[Job]:
        """Some of the jobs that must be compiled before a job: those known with no SQL parsed."""
        steps = () if job in self._compiled else job.steps
        writers = self._writers((step for step in steps if isinstance(step, Read)), job)
        return filterfalse(self._compiled.__contains__, writers)

    def _inputs(self, job: Job) -> Iterator[Job]:
        return self._writers(self.reads(job), job)

    def _writers(self, reads: Iterable[Read], job: Job) -> Iterator[Job]:
        for read in reads:
            for table in self._schemas_from(read, job):
                if table.relation is not None:
                    yield self.catalog.writer[table]

    def _compile_with_inputs(self, start: Job) -> None:
        """Compiles a job after all that it reads, by Tarjan's search for cycles."""
        order = {start: 0}
        lowest = {start: 0}
        waiting = [start]
        path = [(start, in_own_order(self._inputs(start)))]
        while path:
            job, inputs = path[-1]
            for other in inputs:
                if other in self._compiled:
                    continue
                if other not in order:
                    order[other] = lowest[other] = len(order)
                    waiting.append(other)
                    path.append((other, in_own_order(self._inputs(other))))
                    break
                lowest[job] = min(lowest[job], order[other])
            else:
                path.pop()
                if path:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[job])
                if lowest[job] == order[job]:
                    cycle = [waiting.pop()]
                    while cycle[-1] is not job:
                        cycle.append(waiting.pop())
                    if len(cycle) > 1:
                        cycle.sort(key=attrgetter("path", "name"))  # Wherever the search began.
                        self.cycles.update(dict.fromkeys(cycle, cycle))
                    self._compiled.update({member: self._compile(member) for member in cycle})
                    self._newly_compiled += cycle

    def _compile(self, job: Job, inputs: _Inputs | None = None) -> Compiled:
        if not job.steps:
            return Compiled(outputs=[Output(declared_schema(table)) for table in job.tables])
        dialect = self._compile_dialect(job)
        inputs = inputs or self._inputs_by_read(job)
        input_for = partial(_input_among, inputs)

        def compile_now() -> Compiled:
            from lakelint.graph.compiler import compile_job

            return contained(job.path, lambda: compile_job(job, dialect, input_for), give_up)

        def give_up(reason: str) -> Compiled:
            from lakelint.graph.unanalysed import unanalysed

            return unanalysed(job, self.reads(job), input_for, reason)

        if not is_stored(job):
            return compile_now()
        given = [(key, *found[1:]) for key, found in inputs.values()]
        key = digest([self.catalog.keys[job], dialect, given])
        if job not in self._compiled:
            self._stored_as[job] = key
        compiled: Compiled | None = self._store.get(key)
        if compiled is None:
            self._put(job, key, compiled := compile_now())
        return compiled

    def _put(self, job: Job, key: str, value: object) -> None:
        self._store.put(key, value)
        if job.holds_secret:
            self._store.withhold(key)

    def _inputs_by_read(self, job: Job) -> _Inputs:
        return {identity_of(read): self._input(read, job) for read in self.reads(job)}

    def _input(self, read: Read, job: Job) -> tuple[str, Input]:
        """The digest of the schema that a job gets for one of its reads, and that input."""
        if read.doubt:
            return "", Input()
        found = self.find(read, job)
        tables = self._schemas_from(read, job) or found.tables
        if not tables or found.doubt is Doubt.PRESUMED:
            return "", Input()
        own = next((n for n, table in enumerate(job.tables) if table in tables), None)
        if own is not None:
            return "", Input(own=own, is_found=True)
        cycle = self.cycles.get(job)
        # A pattern or a cycle gets only what is declared, so that no order of work changes it.
        gets_declared = [
            read.table.pattern or (cycle and self.cycles.get(self.catalog.writer[table]) is cycle)
            for table in tables
        ]
        # A source's list holds for all that its name fits, even if that is a wildcard.
        is_listed = tables[0].authority is Authority.LISTING
        if len(tables) == 1 and (is_listed or not (gets_declared[0] or found.is_loose)):
            key, schema = self.schema_digest(tables[0]), self.schema(tables[0])
        else:
            pairs = tuple(zip(tables, map(bool, gets_declared), strict=True))
            is_exact = not (read.table.pattern or found.is_loose or found.doubt)
            key, schema = self._schema_of_any(pairs, is_exact)
        return key, Input(schema, None, True, found.closeness >= QUALIFIED)

    def _schema_of_any(self, pairs: _Candidates, is_exact: bool) -> tuple[str, Schema]:
        """The digest and schema for a name that fits several tables. Many jobs may read it."""
        if (pairs, is_exact) not in self._merged:
            schemas = [declared_schema(t) if declared else self.schema(t) for t, declared in pairs]
            schema = _any_of(schemas, is_exact=is_exact)
            self._merged[pairs, is_exact] = digest(schema), schema
        return self._merged[pairs, is_exact]


def is_stored(job: Job) -> bool:
    """False for a test with no SQL, which is quicker to compile than to look up."""
    return not job.is_test or job.has_sql


def wanted(read: Read) -> list[TableName]:
    """Every name by which a step may find a table."""
    return [each for name in (*read.names, *read.presumed) for each in (name, *also_wanted(name))]


def _answers_to(table: Table) -> list[TableName]:
    """The names that may mean a table. A loader may copy a database's table into any schema."""
    own = table.names[0]
    names = [*offered(table)]
    if table.authority.describes_database:
        names.append(own._replace(parts=own.parts[-1:]))
    return names


def names_table(read: Read, table: Table) -> bool:
    return any(fit(name, table) or may_be_copy(name, table) for name in wanted(read))


def _input_among(inputs: _Inputs, read: Read) -> Input:
    return inputs.get(identity_of(read), ("", Input()))[1]


def identity_of(read: Read) -> tuple[object, ...]:
    """Equal for the reads of a file that get the same input."""
    return (*read.names, read.lookup is Lookup.BUILT, read.lookup.needs_schema, read.doubt)


def _any_of(schemas: list[Schema], *, is_exact: bool) -> Schema:
    """A schema for a name that may mean any of several tables, or none unless `is_exact`."""
    first = schemas[0]
    unnamed = [schema._replace(label="", sql_name="") for schema in schemas]
    if is_exact and all(schema == unnamed[0] for schema in unnamed):
        return first
    columns = {
        key: SchemaColumn(column.name, certain=False)
        for schema in schemas
        for key, column in schema.columns.items()
    }
    others = max(Presence.UNLIKELY, *(schema.others for schema in schemas))
    return Schema(columns, others, ordered=False, label=first.label, sql_name=first.sql_name)

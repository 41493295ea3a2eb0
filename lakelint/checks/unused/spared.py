"""Finds the tables, and the columns, that something outside the graph may read.

That is a script, a file that cannot be read, a name in SQL that matches no table for certain, or
one of the ways in which dbt uses a table without a query.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import translate
from typing import NamedTuple

from lakelint.checks.unused.plain_text import PlainText, has_star, queried_names, words_in
from lakelint.checks.unused.reads import TableReads
from lakelint.checks.unused.versions import MacroVersions
from lakelint.formats.dbt.naming import stored_source
from lakelint.formats.dbt.roots import root_folders
from lakelint.formats.dbt.uses.files import is_published
from lakelint.formats.dbt.uses.named_tables import names_outside_jobs, template_words
from lakelint.formats.dbt.uses.own_uses import OwnUses, own_uses
from lakelint.graph.graph import Graph
from lakelint.graph.walk import follow
from lakelint.model.diagnostics import FactKind
from lakelint.model.holes import Hole, has_hole
from lakelint.model.jobs import Job
from lakelint.model.names import TableName
from lakelint.model.steps import Opaque
from lakelint.model.tables import SourceTable, Table
from lakelint.sql.lexer import TokenKind, blanked

NAMED_IN_TEXT = "a file that lakelint does not analyse names it"
NAMED_IN_TEMPLATE = "a macro, a setting or code that does not run names it"
NAMED_IN_SQL = "SQL reads a table of its name, which may be this one"
OVERRIDES = "it overrides a package's source, or is enabled only in some runs"
IN_A_PACKAGE = "its project is a package, which others may install"
GIVEN_TO_MACRO = "a template names it, and calls a macro that cannot be expanded"
LOOKED_UP = "a template builds or looks up names of tables, and this one may be among them"
BUILT_IN_TEXT = "a file that lakelint does not analyse builds names like this one"
NAMED_BY_THE_RUN = "its `identifier` depends on the run, and SQL names a table in its schema"
LIKE_A_SOURCE = "a source has its name, and may be this table"


class Spared(NamedTuple):
    """What must not be listed of one table."""

    reason: str = ""  # Why the table may be read; empty if only the graph can tell.
    path: str = ""  # The file that gives the reason.
    is_whole: bool = False  # Any of its columns may be read.
    columns: frozenset[str] = frozenset()


class OutsideReaders:
    def __init__(self, graph: Graph, reads: TableReads, texts: Iterable[PlainText]) -> None:
        self._graph, self._reads, documents = graph, reads, graph.revision.documents
        self._texts: dict[str, list[PlainText]] = defaultdict(list)
        wanted = {_rarest(name) for table in reads.candidates() for name in self._names(table)}
        # For a table's name, or a pattern of names: each file that has it, with the reason.
        self._named: dict[str, dict[str, str]] = defaultdict(dict)
        for text in texts:
            for word in text.words.keys() & wanted:
                self._texts[word].append(text)
            for pattern in sorted(text.patterns):
                self._named[pattern][text.path] = BUILT_IN_TEXT
        self._spelled_in: dict[str, str] = {}  # For a schema, a file that names a table in it.
        for job in reads.jobs:
            for name in self._unmatched_names(job):
                self._named[name][job.path] = NAMED_IN_SQL
            for read in graph.compiled(job).sources if job.project else ():
                if read.table.space == "table" and len(read.table.parts) > 1:
                    self._spelled_in.setdefault(read.table.parts[-2], job.path)
        self._versions = MacroVersions(graph.revision)
        self._elsewhere: dict[Job, tuple[set[str], bool]] = {}
        for path in sorted(
            {job.path for job in reads.jobs if job.project and _has_unknown_text(job)}
        ):
            for name in template_words(documents[path].text):
                self._named[name][path] = GIVEN_TO_MACRO
        for path, name in names_outside_jobs(graph.revision, self._read_in):
            self._named[name][path] = LOOKED_UP if "*" in name else NAMED_IN_TEMPLATE
        self._sources: dict[str, list[Table]] = defaultdict(list)
        for table in graph.catalog.tables():
            for name in self._names(table) if isinstance(table, SourceTable) else ():
                self._sources[name].append(table)
        self._patterns = {p: re.compile(translate(p)).match for p in self._named if "*" in p}

    def of(self, table: Table) -> Spared:
        names, path = self._names(table), table.at.path
        is_source = isinstance(table, SourceTable)
        matching = [p for p, fits in self._patterns.items() if any(map(fits, names))]
        for name in (*names, *matching):
            for other, reason in self._named.get(name, {}).items():
                if other != path or is_source:
                    return Spared(reason, other, is_whole=True)
        if is_source and not table.sole_name:
            return Spared(OVERRIDES, path, is_whole=True)
        stored = self._worked_out_name(table)
        if stored and (other := self._spelled_in.get(("", *stored.parts)[-2], "")):
            return Spared(NAMED_BY_THE_RUN, other, is_whole=True)
        if self._may_be_a_source(table):
            return Spared(LIKE_A_SOURCE, path, is_whole=True)

        naming = [(n, t) for n in names for t in self._texts.get(_rarest(n), ()) if t.names(n)]
        naming = [(name, text) for name, text in naming if text.path != path]
        for name, text in naming:
            if text.may_read_all_of(name):
                return Spared(NAMED_IN_TEXT, text.path, is_whole=True)

        words: set[str] = set()
        has_all = False
        for own in self._own_uses(table):
            if own.why_used:
                return Spared(own.why_used, path, is_whole=True)
            words.update(words_in(own.settings))
            has_all |= own.needs_all_columns
        readers = (reader.job for reader in self._reads.readers(table))
        for job in (self._graph.catalog.writer[table], *readers):
            named, is_starred = self._on_other_adapters(job)
            words.update(named)
            has_all |= is_starred
        columns = frozenset(
            key
            for twin in self._reads.twins(table)
            for key in self._graph.schema(twin).columns
            if words.issuperset(words_in(key)) or any(text.names(key) for _, text in naming)
        )
        reason, other = (NAMED_IN_TEXT, naming[0][1].path) if naming else ("", "")
        return Spared(reason, other, has_all, columns)

    def read_sources_named_like(self, table: Table) -> set[Table]:
        """The sources that have readers, and that share a name with a table."""
        namesakes = (each for name in self._names(table) for each in self._sources.get(name, ()))
        return set(filter(self._reads.readers, namesakes))

    def _on_other_adapters(self, job: Job) -> tuple[set[str], bool]:
        """The words that other versions of a job's macros may write, and whether one has a star."""
        if job not in self._elsewhere:
            codes = self._versions.not_expanded(job.definition.macros if job.definition else ())
            words = {word for code in codes for word in words_in(code)}
            if codes:  # Another version may use an argument that this one ignores.
                words |= template_words(self._graph.revision.documents[job.path].text)
            self._elsewhere[job] = words, any(map(has_star, codes))
        return self._elsewhere[job]

    def _worked_out_name(self, table: Table) -> TableName | None:
        """Where a source lies, if its `identifier` is a template."""
        if not (isinstance(table, SourceTable) and table.sql_name is Hole.NAME):
            return None
        root, _, source, name = table.names[1].parts
        return stored_source(self._graph.revision, root, source, name)

    def _own_uses(self, table: Table) -> Iterator[OwnUses]:
        revision = self._graph.revision
        for format, path, *run in self._graph.catalog.units_by_path[table.at.path]:
            if format != "dbt":
                continue
            root, folder = run
            if is_published(revision, folder):
                yield OwnUses(IN_A_PACKAGE)
            elif table.outlives_job and root in root_folders(revision):
                yield from own_uses(revision, path, root, folder)

    def _names(self, table: Table) -> Sequence[str]:
        """What dbt and the warehouse call a table, without any schema."""
        names = [name.last for twin in self._reads.twins(table) for name in twin.names]
        names += [stored.last] if (stored := self._worked_out_name(table)) else []
        return list(dict.fromkeys(filter(None, map(str.lower, [*names, _sql_name(table)]))))

    def _read_in(self, path: str) -> set[str]:
        jobs = self._graph.catalog.in_file(path)
        return {read.table.last.lower() for job in jobs for read in self._graph.reads(job)}

    def _unmatched_names(self, job: Job) -> Iterator[str]:
        """The names of tables in a job that lineage does not follow to any table."""
        if job.database:
            return
        compiled, matched = self._graph.compiled(job), set()
        for number, read in enumerate(compiled.sources):
            if not (read.table.pattern or self._reads.tables(job, number)):
                yield read.table.last.lower()
            if read.table.space == "table":
                matched.add(read.table.last)
        ctes = {fact.name for fact in compiled.facts if fact.kind is FactKind.CTE}
        for sql in job.queries if job.project else ():
            code = blanked(sql.text, TokenKind.COMMENT, dialect=job.dialect.known_name)
            for qualifier, name in queried_names(code):
                is_cte = not qualifier and name in ctes
                if not (is_cte or qualifier.startswith("lakelint_") or name in matched):
                    yield name

    def _may_be_a_source(self, table: Table) -> bool:
        """Whether a source of the table's name is read, and may be a way to read the table.

        A model is often named after the source that it is built from, which is then another table.
        """
        graph = self._graph
        sources = self.read_sources_named_like(table) if table.outlives_job else set()

        def inputs(each: Table) -> Iterator[Table]:
            job = graph.catalog.writer[each]
            return (found for read in graph.reads(job) for found in graph.find(read, job).tables)

        return bool(sources) and not any(each in sources for each in follow([table], inputs))


def _has_unknown_text(job: Job) -> bool:
    """Whether a macro that cannot be expanded may write part of a job's SQL."""
    holed = (sql.text for sql in job.queries if has_hole(sql.text))
    return any(isinstance(step, Opaque) and step.into for step in job.steps) or any(
        has_hole(blanked(text, TokenKind.STRING, TokenKind.COMMENT)) for text in holed
    )


def _sql_name(table: Table) -> str:
    return table.sql_name if type(table.sql_name) is str else ""


def _rarest(name: str) -> str:
    """The word that a name is looked up by."""
    return max(words_in(name), key=len, default="")

"""Lists what nothing reads, kind by kind."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from lakelint.checks.breaking.columns import columns_of
from lakelint.checks.breaking.foreign_files import ForeignFiles
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.checks.unused.catalogue import BY_KIND
from lakelint.checks.unused.columns import NeededColumns
from lakelint.checks.unused.ctes import unused_ctes
from lakelint.checks.unused.macros import UnusedMacros
from lakelint.checks.unused.plain_text import PlainText
from lakelint.checks.unused.reads import TableReads
from lakelint.checks.unused.spared import OutsideReaders, Spared
from lakelint.documents import Place
from lakelint.findings import Finding
from lakelint.findings.change import some_names
from lakelint.findings.unused import Undecided, UnusedEntry, UnusedKind
from lakelint.formats.dbt.uses.files import unparsed_files
from lakelint.formats.dbt.uses.macro_calls import ProjectMacro, macro_uses, operations_in_prose
from lakelint.formats.dbt.uses.named_tables import names_in_macros
from lakelint.graph.readers import Readers
from lakelint.model.sql_text import is_written
from lakelint.model.tables import SourceTable, Table, kept_rows_of
from lakelint.tree.external import is_external

NEEDS_REFRESH = "the table is incremental, so deleting a column needs a full refresh"
DECLARED_TWICE = "another source that is read may be the same table, so delete only this entry"
TESTED_WITH_OTHERS = "a test compares it with another table"


class UnusedListing:
    def __init__(self, context: Context, is_wanted: Callable[[Finding], bool]) -> None:
        """What `is_wanted` refuses is not listed, and counts as used."""
        self._context, self._graph, self._is_wanted = context, context.graph, is_wanted
        self._reads = TableReads(self._graph)
        self.listed: dict[UnusedEntry, Finding] = {}
        self.undecided: list[Undecided] = []
        texts = list(self._plain_texts())
        self._outside = OutsideReaders(self._graph, self._reads, texts)
        spared = {table: self._outside.of(table) for table in self._reads.candidates()}
        unread = self._list_tables(spared)
        self._list_columns(
            {t: each for t, each in spared.items() if t not in unread and t.outlives_job}
        )
        self._list_ctes()
        self._list_macros(texts)

    def _plain_texts(self) -> Iterator[PlainText]:
        context, graph = self._context, self._graph
        yield from (PlainText(*each) for each in ForeignFiles(context).texts())
        for path in sorted({*graph.catalog.faults, *unparsed_files(graph.revision)}):
            yield PlainText(path, context.documents[path].text)

    def _list_tables(self, spared: Mapping[Table, Spared]) -> set[Table]:
        """Lists the unused tables, and gives all that have no known reader."""
        unread, with_tests = set(), Readers(self._graph)
        for table, outside in spared.items():
            readers = self._reads.readers(table)
            if any(not reader.doubt for reader in readers):
                continue
            if not readers and not outside.reason:
                unread.add(table)
                self._list_table(table, with_tests)
                continue
            why = outside[:2] if outside.reason else (readers[0].doubt, readers[0].job.path)
            self.undecided.append(Undecided(table.label, table.at.path, *why))
        return unread

    def _list_table(self, table: Table, with_tests: Readers) -> None:
        graph, twins = self._graph, self._reads.twins(table)
        if graph.catalog.writer[table].path in graph.catalog.faults:
            return  # Its settings may make it public.
        tests = {reader.job for twin in twins for reader in with_tests.of(twin)}
        # A unit test reads the model's own inputs, and goes when the model does.
        compared = (job for job in tests if job.is_test and not job.name.startswith("unit test"))
        found = (graph.find(read, job) for job in compared for read in graph.reads(job))
        is_compared = any(other not in twins for each in found for other in each.tables)
        note = TESTED_WITH_OTHERS if is_compared else ""
        kind = UnusedKind.SOURCE if isinstance(table, SourceTable) else UnusedKind.TABLE
        if kind is UnusedKind.SOURCE and self._outside.read_sources_named_like(table):
            note = DECLARED_TWICE
        self._add(self._entry(kind, table.label, table.at)._replace(note=note), table.at)

    def _list_columns(self, judged: Mapping[Table, Spared]) -> None:
        graph = self._graph
        needed = NeededColumns(graph, self._reads, judged)
        found: dict[tuple[Table, str], tuple[UnusedEntry, Place]] = {}
        for table in judged:
            keys = needed.unneeded(table)
            listed = columns_of(graph, table).by_key if keys else {}
            output = graph.output(table)
            for key in keys:
                at, field = listed[key].at, output.fields.get(key)
                entry = self._entry(UnusedKind.COLUMN, table.label, at)._replace(
                    part=listed[key].name,
                    is_starred=table.relation is not None and (not field or field.starred),
                    is_generated=not is_written(listed[key].spot),
                    note=NEEDS_REFRESH if kept_rows_of(table).fill else "",
                )
                if self._is_wanted(self._finding(entry, at)):
                    found[table, key] = entry, at
                else:
                    needed.keep(table, key)
        unneeded = [(table, key) for table in judged for key in needed.unneeded(table)]
        feeds: dict[tuple[Place, str], dict[str, None]] = defaultdict(dict)
        for table, key in unneeded:
            for source, read in needed.inputs(table, key):
                feeds[source.at, read][f"{table.label}.{found[table, key][0].part}"] = None
        for table, key in unneeded:
            entry, at = found[table, key]
            entry = entry._replace(goes_with=tuple(feeds.get((table.at, key), ())))
            self.listed[entry] = self._finding(entry, at)

    def _list_ctes(self) -> None:
        catalog = self._graph.catalog
        in_macros = cache(lambda: names_in_macros(self._graph.revision))
        for path in self._context.in_scope(catalog.units_by_path):
            if not is_external(path):
                for job, name, at in unused_ctes(self._graph, catalog.in_file(path)):
                    if job.definition and job.definition.templates and name.lower() in in_macros():
                        continue  # Another branch of a macro may read it.
                    self._add(self._entry(UnusedKind.CTE, job.name, at)._replace(part=name), at)

    def _list_macros(self, texts: Sequence[PlainText]) -> None:
        def entry_of(macro: ProjectMacro) -> UnusedEntry:
            return self._entry(UnusedKind.MACRO, macro.name, macro.at)

        def is_listed(macro: ProjectMacro) -> bool:
            return self._is_wanted(self._finding(entry_of(macro), macro.at))

        uses = macro_uses(self._graph.revision)
        named = {word for text in texts for word in text.words}
        named.update(operations_in_prose(self._context.documents) if uses.macros else ())
        for job in self._reads.jobs:
            expanded = job.definition.macros if job.definition else ()
            named.update(name.rpartition(".")[2].lower() for name in expanded)
        unused = UnusedMacros(uses, named, is_listed)
        self.undecided += unused.undecided
        for macro, callers in unused:
            entry = entry_of(macro)._replace(goes_with=tuple(callers))
            self.listed[entry] = self._finding(entry, macro.at)

    def _entry(self, kind: UnusedKind, asset: str, at: Place) -> UnusedEntry:
        return UnusedEntry(kind, asset, self._context.documents.locate(at))

    def _add(self, entry: UnusedEntry, at: Place) -> None:
        if entry not in self.listed and self._is_wanted(finding := self._finding(entry, at)):
            self.listed[entry] = finding

    def _finding(self, entry: UnusedEntry, at: Place) -> Finding:
        problem = Problem(at, _message(entry))
        return BY_KIND[entry.kind.value].finding(problem, self._context.documents)


def _message(entry: UnusedEntry) -> str:
    subject = {
        UnusedKind.COLUMN: f"reads {entry.asset}.{entry.part}",
        UnusedKind.CTE: f"reads the CTE `{entry.part}` of {entry.asset}",
        UnusedKind.MACRO: f"calls the macro {entry.asset}",
    }.get(entry.kind, f"reads {entry.asset}")
    others = f", except the unused {some_names(entry.goes_with, 3)}" if entry.goes_with else ""
    return "; ".join(filter(None, (f"nothing {subject}{others}", entry.note)))

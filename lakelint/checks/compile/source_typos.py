"""Columns of a source that a change has probably mistyped.

A source that nothing lists may have any column, so no name is a fault by itself. But `vesesl` is
worth a warning if the source documents `vessel`, or if the base read `vessel` from it.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lakelint.checks.compile.source_reads import through_stars
from lakelint.checks.compile.spelling import difference, is_typo_of
from lakelint.documents import Correction, Place
from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.graph.units import Unit
from lakelint.graph.walk import Ancestor
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.doubts import Doubt
from lakelint.model.jobs import Job
from lakelint.model.names import TableName
from lakelint.model.severity import Severity
from lakelint.model.sql_text import place_of
from lakelint.model.tables import Authority, SourceTable, Table
from lakelint.sql.usage import How, Use

# If more names than this differ by the same letters, the source has a new way of naming.
_MOST_ALIKE = 2

# For each source, by its identity: the lower-cased names that are read from it.
_Names = dict[TableName, set[str]]
# The edited jobs of one comparison share what is worked out of its base.
_BASE_READS: "WeakKeyDictionary[Comparison, _BaseReads]" = WeakKeyDictionary()


def mistyped_columns(job: Job, comparison: Comparison) -> Iterator[Diagnostic]:
    """The names that a job starts to read from an open source, and that nearly are known ones."""
    base_reads = _BASE_READS.setdefault(comparison, _BaseReads(comparison.base))
    reader = _Reader(job, comparison, base_reads)
    places: dict[tuple[str, Place], list[Use]] = {}
    for use in _named(comparison.head, job):
        places.setdefault((use.origin.path[0], place_of(use.at)), []).append(use)
    misses: dict[str, _Miss] = {}
    for (key, _), uses in places.items():
        if key not in misses and (miss := reader.miss_in(key, uses)):
            misses[key] = miss
    edits = {key: difference(key, miss.meant) for key, miss in misses.items()}
    counts = Counter(edits.values())
    return (_warning(*miss) for key, miss in misses.items() if counts[edits[key]] <= _MOST_ALIKE)


class _Miss(NamedTuple):
    use: Use
    source: Table
    meant: str


class _BaseReads:
    """What the base reads from sources. Only jobs that have the word asked for are compiled."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._words: dict[tuple[Table, ...], dict[str, list[Unit]]] = {}
        self._names: dict[Job, _Names] = {}

    def words(self, route: Ancestor) -> dict[str, list[Unit]]:
        """The files that may read a table on the way to a source, by each word of their SQL."""
        tables = tuple(each.table for each in route.route() if each.table)
        if tables not in self._words:
            catalog = self._graph.catalog
            found = self._words[tables] = {}
            for unit in catalog.may_read(name for table in tables for name in table.names):
                for word in catalog.outlines[unit].reads.split("\0"):
                    found.setdefault(word, []).append(unit)
        return self._words[tables]

    def reads(self, job: Job, source: Table) -> set[str]:
        if job not in self._names:
            self._names[job] = _names_read(self._graph, job)
        return self._names[job].get(source.names[0], set())

    def has_reader(self, key: str, source: Table, route: Ancestor) -> bool:
        units = self.words(route).get(key, ())
        jobs = (job for unit in units for job in self._graph.catalog.jobs([unit]))
        return any(key in self.reads(job, source) for job in jobs)


class _Reader:
    """One edited job, and what it reads from open sources."""

    def __init__(self, job: Job, comparison: Comparison, base_reads: _BaseReads) -> None:
        self._job = job
        self._base, self._head = comparison.base, comparison.head
        self._earlier = comparison.earlier(job)
        self._base_reads = base_reads

    @cached_property
    def _after(self) -> _Names:
        return _names_read(self._head, self._job)

    def _before(self, source: Table) -> set[str]:
        return {key for job in self._earlier for key in self._base_reads.reads(job, source)}

    def miss_in(self, key: str, uses: list[Use]) -> _Miss | None:
        """What one written name nearly is. In a join, it has a use for each table it may be of."""
        sources = [each for use in uses for each in _open_sources(self._head, self._job, use)]
        if any(key in self._before(s) or key in _documented(s) for s, _ in sources):
            return None
        for source, route in sources:
            if meant := self._meant(key, source, route):
                is_known = any(self._base_reads.has_reader(key, *each) for each in sources)
                if not is_known and self._is_column(key, uses[0]):
                    return _Miss(uses[0], source, meant)
        return None

    def _meant(self, key: str, source: Table, route: Ancestor) -> str:
        """The known name that `key` is a typo of; empty if there is none."""
        own, documented = self._before(source), _documented(source)
        replaced = own - self._after.get(source.names[0], set())
        for name in (*sorted(replaced), *sorted((own | documented) - replaced)):
            if is_typo_of(key, name, replaces=name in replaced):
                is_doubtful = name in replaced and name not in documented
                return "" if is_doubtful and self._mends_typo(key, name) else name
        near = sorted(word for word in self._base_reads.words(route) if is_typo_of(key, word))
        return next((w for w in near if self._base_reads.has_reader(w, source, route)), "")

    def _mends_typo(self, key: str, former: str) -> bool:
        """Whether `former` was the typo: the base had the word `key`, and `former` is gone."""
        is_gone = not self._head.catalog.with_words([former])
        return is_gone and bool(self._base.catalog.with_words([key]))

    def _is_column(self, key: str, use: Use) -> bool:
        """False for a keyword, and for a name that may be one of the job's own aliases."""
        from lakelint.sql.columns import BUILT_IN, DATE_UNIT

        if BUILT_IN(key) or DATE_UNIT(key):
            return False
        symbols = self._head.index(self._job).symbols if use.origin.doubt else ()
        return not any(
            each.name.lower() == key and each.source is None and not each.named_after
            for each in symbols
        )


def _warning(use: Use, source: Table, meant: str) -> Diagnostic:
    key = use.origin.path[0]
    written = use.reference if use.reference.lower() == key else key
    spelled = meant.upper() if written.isupper() else meant
    evidence = "which it documents" if meant in _documented(source) else "which the base reads"
    message = (
        f"{source.label} is not known to have `{written}`; did you mean `{spelled}`, {evidence}?"
    )
    fault = Diagnostic(Code.UNKNOWN_COLUMN, use.at, message, key, severity=Severity.WARNING)
    # A suggestion in the wrong case would break a quoted name.
    is_plain = use.reference == written and written in (key, key.upper())
    suggestion = Correction(written, spelled) if is_plain else None
    return fault._replace(node=use.node, suggestion=suggestion)


def _named(graph: Graph, job: Job) -> Iterator[Use]:
    """A job's uses of a column by its name."""
    for use in graph.compiled(job).uses:
        origin = use.origin
        if origin.path and use.how is not How.MENTIONED and origin.doubt in ("", Doubt.AMBIGUOUS):
            yield use


def _open_sources(graph: Graph, job: Job, use: Use) -> Iterator[tuple[Table, Ancestor]]:
    """The sources of unknown columns that a use reads, each with the route to it."""
    for each in through_stars(graph, job, (use.origin,)):
        table = each.table
        if isinstance(table, SourceTable) and each.path[:1] == use.origin.path[:1]:
            described = graph.find(each.read, job).tables
            if all(other.authority is Authority.DOCS for other in described):
                yield table, each


def _names_read(graph: Graph, job: Job) -> _Names:
    found: _Names = {}
    for use in _named(graph, job):
        for source, _ in _open_sources(graph, job, use):
            found.setdefault(source.names[0], set()).add(use.origin.path[0])
    return found


def _documented(source: Table) -> set[str]:
    return {column.name.strip('`"[]').lower().partition(".")[0] for column in source.docs.described}

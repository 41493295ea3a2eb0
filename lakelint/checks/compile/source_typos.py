"""Columns of a source that a change has probably mistyped.

A source that nothing lists may have any column, so no name is a fault by itself. But `vesesl` is
worth a warning if the source documents `vessel`, or if the base read `vessel` from it.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

from lakelint.checks.compile.source_reads import through_stars
from lakelint.checks.compile.spelling import is_typo_of
from lakelint.documents import Correction
from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.graph.walk import Ancestor
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.doubts import Doubt
from lakelint.model.jobs import Job
from lakelint.model.names import TableName
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Spot
from lakelint.model.tables import Authority, SourceTable, Table
from lakelint.sql.usage import How, Use

# For each source, by its identity: the lower-cased names that are read from it.
_Names = dict[TableName, set[str]]


def mistyped_columns(job: Job, comparison: Comparison) -> Iterator[Diagnostic]:
    """The names that a job starts to read from an open source, and that nearly are known ones."""
    reader = _Reader(job, comparison)
    places: dict[tuple[str, Spot], list[Use]] = {}
    for use in _named(comparison.head, job):
        places.setdefault((use.origin.path[0], use.at), []).append(use)
    reported = set()
    for (key, _), uses in places.items():
        if key not in reported and (fault := reader.fault_in(key, uses)):
            reported.add(key)
            yield fault


class _Reader:
    """What one job reads from open sources, at the base and at the head."""

    def __init__(self, job: Job, comparison: Comparison) -> None:
        self._job = job
        self._base, self._head = comparison.base, comparison.head
        self._earlier = comparison.earlier(job)

    @cached_property
    def _before(self) -> _Names:
        return _names_read(self._base, self._earlier)

    @cached_property
    def _after(self) -> _Names:
        return _names_read(self._head, [self._job])

    def fault_in(self, key: str, uses: list[Use]) -> Diagnostic | None:
        """The warning for one written name. In a join, it has a use for each table it may be of."""
        sources = [each for use in uses for each in _open_sources(self._head, self._job, use)]
        if not sources or any(self._is_familiar(key, source) for source, _ in sources):
            return None
        others = [self._read_by_others(key, route) for _, route in sources]
        if any(key in names.get(s.names[0], ()) for s, _ in sources for names in others):
            return None
        for (source, _), names in zip(sources, others, strict=True):
            meant = self._meant(key, source, names.get(source.names[0], set()))
            if meant and self._is_column(key, uses[0]):
                return self._warning(uses[0], source, meant)
        return None

    def _is_familiar(self, key: str, source: Table) -> bool:
        return key in self._before.get(source.names[0], ()) or key in _documented(source)

    def _read_by_others(self, key: str, route: Ancestor) -> _Names:
        """What the base's readers of the same tables read, if their SQL has a word like `key`."""
        catalog = self._base.catalog
        names = (name for each in route.route() if each.table for name in each.table.names)
        units = [
            unit
            for unit in catalog.may_read(names)
            if any(w == key or is_typo_of(key, w) for w in catalog.outlines[unit].reads.split("\0"))
        ]
        return _names_read(self._base, catalog.jobs(units))

    def _meant(self, key: str, source: Table, of_others: set[str]) -> str:
        """The known name that `key` is a typo of; empty if there is none."""
        identity, documented = source.names[0], _documented(source)
        own = self._before.get(identity, set())
        replaced = own - self._after.get(identity, set())
        for name in (*sorted(replaced), *sorted((own | documented | of_others) - replaced)):
            if is_typo_of(key, name, replaces=name in replaced):
                is_doubtful = name in replaced and name not in documented
                return "" if is_doubtful and self._mends_typo(key, name) else name
        return ""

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

    def _warning(self, use: Use, source: Table, meant: str) -> Diagnostic:
        key = use.origin.path[0]
        written = use.reference if use.reference.lower() == key else key
        spelled = meant.upper() if written.isupper() else meant
        evidence = "which it documents" if meant in _documented(source) else "which the base reads"
        message = (
            f"{source.label} is not known to have `{written}`; "
            f"did you mean `{spelled}`, {evidence}?"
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


def _names_read(graph: Graph, jobs: Iterable[Job]) -> _Names:
    found: _Names = {}
    for job in jobs:
        for use in _named(graph, job):
            for source, _ in _open_sources(graph, job, use):
                found.setdefault(source.names[0], set()).add(use.origin.path[0])
    return found


def _documented(source: Table) -> set[str]:
    return {column.name.strip('`"[]').lower().partition(".")[0] for column in source.docs.described}

"""The semantic index of one job: what it names, where, and how values flow between the names.

    with paid as (select cents / 100 as amount from orders where status = 'paid')
    select amount from paid

The symbols here are the table `orders` with its columns `cents` and `status`, the CTE `paid`, the
column `amount` of that CTE, and the column `amount` of the result. Each of the five places that
name one is a reference. The edges say that the CTE's `amount` is derived from `cents`, that the
result's is a copy of it, and that `status` filters the rows.

In a template, each macro of the tree that runs is a symbol too, with a reference at each call.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.sql.relations import Relation, SymbolKind
from lakelint.sql.schemas import ValueType
from lakelint.sql.scope import Scope
from lakelint.sql.usage import BoundStar, EdgeKind, JoinEquality, Use


class Symbol(NamedTuple):
    id: int  # Its position in `Index.symbols`.
    kind: SymbolKind
    name: str
    type: ValueType
    defined_at: Span | None  # None for a source and its columns, which another job defines.
    source: int | None  # For a source and its columns, the number of that source.
    # The symbols whose name it takes. `select amount from t` names its column after `t.amount`.
    named_after: tuple[int, ...] = ()
    # The symbols that it is a copy of, at most trimmed, re-cased or cast; of a union, the first.
    copy_of: tuple[int, ...] = ()
    is_plain: bool = False  # It is such a copy, and is not even trimmed, re-cased or cast.
    # Where its name is spelled, perhaps in a macro. None if a star or a template gives the name.
    written_at: Span | None = None


class Resolution(Enum):
    RESOLVED = "resolved"
    MISSING = "missing"  # The name is proven to mean nothing, or to be ambiguous.
    NOT_KNOWN = "not known"


class Reference(NamedTuple):
    """One place that names a symbol. A name in USING has a reference for each side of the join."""

    # For a name that is not resolved, a symbol that it may mean, or would if the column existed.
    symbol: int | None
    name: str  # As written, without quotes; `*` where any column may be read.
    at: Span  # In the job's own files. For text that a macro wrote, it is the call.
    written_at: Span  # In the macro, if a macro wrote it.
    editable: bool  # `at` holds exactly this name, so writing another one there changes it.
    resolution: Resolution
    doubt: str  # Why the name's meaning is not known.
    is_quoted: bool
    scope: Scope | None  # The relations and aliases that can be named there; None outside SQL.
    # It was taken for an alias only since no table is known to have a column of this name.
    yields_to_column: bool = False


class Edge(NamedTuple):
    source: int
    target: int | None  # None for a filter or a join, which decides the job's rows.
    kind: EdgeKind
    doubt: str = ""


class QueryResult(NamedTuple):
    """What one query gives, before any contract applies."""

    relation: Relation
    columns: Mapping[str, Sequence[int]]  # The symbols of its known columns, by key.
    is_main: bool  # False for a query on the side, such as that of an incremental run.


@dataclass(frozen=True)
class Index:
    symbols: Sequence[Symbol] = ()
    references: Sequence[Reference] = ()  # In the order of their places.
    edges: Sequence[Edge] = ()
    # For each table that the job writes: the symbols of its known columns, by key.
    outputs: Sequence[Mapping[str, Sequence[int]]] = ()
    uses: Sequence[Use] = ()  # Every use of a source's column, by any name, in run order.
    equalities: Sequence[JoinEquality] = ()
    results: Sequence[QueryResult] = ()  # In run order.
    # The columns that the job depends on apart from any value: those that a clause or an unnamed
    # expression names, and those that DISTINCT, a position or the like takes without naming them.
    held: frozenset[int] = frozenset()
    merges: Sequence[tuple[int, int]] = ()  # The column of each arm, with that of its union.
    stars: Sequence[tuple[Span, BoundStar]] = ()  # Those that the job's own files have.
    # The symbol of each CTE and alias with its rows, once for each branch of the template.
    relations: Sequence[tuple[int, Relation]] = ()

    def references_to(self, symbol: int | None) -> Sequence[Reference]:
        """The places that name a symbol. For None, the places with no known meaning."""
        return self._references_by_symbol.get(symbol, ())

    def made_from(self, symbol: int) -> Iterator[Edge]:
        """The edges behind a symbol, as far back as the sources, nearest first."""
        pending, seen = [symbol], {symbol}
        for target in pending:
            for edge in self._edges_by_target.get(target, ()):
                yield edge
                if edge.source not in seen:
                    seen.add(edge.source)
                    pending.append(edge.source)

    def flows_to(self, symbol: int | None) -> Sequence[Edge]:
        """The edges that leave a symbol."""
        return self._edges_by_source.get(symbol, ())

    @cached_property
    def _edges_by_source(self) -> dict[int | None, list[Edge]]:
        found: dict[int | None, list[Edge]] = defaultdict(list)
        for edge in self.edges:
            found[edge.source].append(edge)
        return found

    @cached_property
    def _references_by_symbol(self) -> dict[int | None, list[Reference]]:
        found = defaultdict(list)
        for reference in self.references:
            found[reference.symbol].append(reference)
        return found

    @cached_property
    def _edges_by_target(self) -> dict[int | None, list[Edge]]:
        found = defaultdict(list)
        for edge in self.edges:
            found[edge.target].append(edge)
        return found

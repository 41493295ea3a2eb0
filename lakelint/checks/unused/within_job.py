"""What each column inside one job needs, from the job's index.

    select cents / 100 as amount, amount * 2 as twice, shop from orders order by shop

`twice` needs `amount`, which needs `orders.cents`. The ORDER BY stays whoever reads the table, and
so does `shop`.
"""

from collections import defaultdict
from collections.abc import Sequence

from lakelint.graph.graph import Graph
from lakelint.model.diagnostics import Code
from lakelint.model.doubts import Doubt
from lakelint.model.jobs import Basis, Job
from lakelint.model.steps import Opaque
from lakelint.model.tables import Table
from lakelint.sql.index import Index
from lakelint.sql.relations import Origin, SymbolKind
from lakelint.sql.scope import WHOLE_ROW
from lakelint.sql.usage import ANY_COLUMN

_NOT_FOLLOWED = (Code.NOT_ANALYSED, Code.SYNTAX)


def is_followed(graph: Graph, job: Job) -> bool:
    """Whether all of a job's code was bound."""
    return not (
        any(isinstance(step, Opaque) for step in job.steps)
        or any(each.code in _NOT_FOLLOWED for each in graph.compiled(job).diagnostics)
        or job.path in graph.catalog.faults
    )


class JobNeeds:
    """Symbols are given by their ids."""

    def __init__(self, job: Job, index: Index) -> None:
        self._outputs = dict(zip(job.tables, index.outputs, strict=True))
        # The columns of the job's tables that a symbol is: the table's number, and the key.
        self.results: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for number, output in enumerate(index.outputs):
            for key, symbols in output.items():
                for each in symbols:
                    self.results[each].append((number, key))
        self.needs: dict[int, list[int]] = defaultdict(list)
        self.staying = set(index.held)  # Needed, whichever of the job's columns are read.
        for edge in index.edges:
            if edge.target is None:
                self.staying.add(edge.source)
            else:
                self.needs[edge.target].append(edge.source)
        columns = [symbol for symbol in index.symbols if symbol.kind is SymbolKind.COLUMN]
        self.origins: dict[int, Origin] = {}  # For the symbols that are columns of sources.
        unbound = {reference.name.lower() for reference in index.references_to(None)}
        for symbol in columns:
            if symbol.source is not None:
                self.origins[symbol.id] = Origin(symbol.source, (symbol.name.lower(),))
            # A column of a CTE that leads nowhere is not listed, so what it names must stay.
            leads_nowhere = not (index.flows_to(symbol.id) or symbol.id in self.results)
            is_named = symbol.source is None or index.references_to(symbol.id)
            if (leads_nowhere and is_named) or symbol.name.lower() in unbound:
                self.staying.add(symbol.id)
        if job.dialect.basis is not Basis.STATED:
            # Engines differ in whether `group by shop` means a column or the alias that hides it.
            named = {index.symbols[each].name.lower() for each in self.staying}
            aliases = (s for s in columns if s.source is None and not s.named_after)
            self.staying.update(each.id for each in aliases if each.name.lower() in named)
        for member, union in index.merges:  # One arm cannot keep a column that the others lose.
            self.needs[member].append(union)
        indexed = set(self.origins.values())
        self.unindexed = [  # The uses that no symbol stands for.
            use.origin
            for use in index.uses
            if Origin(use.origin.source, use.origin.path[:1]) not in indexed
        ]

    @classmethod
    def of(cls, graph: Graph, job: Job) -> "JobNeeds | None":
        """None if some of the job's code may name any of its columns."""
        has_other_runs = any(other.stopped for other in graph.catalog.in_file(job.path))
        if has_other_runs or not is_followed(graph, job):
            return None
        uses = graph.compiled(job).uses
        if any(use.reference == ANY_COLUMN or use.origin.doubt == WHOLE_ROW for use in uses):
            return None
        index = graph.index(job)
        vague = (r for r in index.references_to(None) if r.name == ANY_COLUMN)
        if not index.outputs or any(r.doubt is Doubt.NOT_BOUND for r in vague):
            return None
        return cls(job, index)

    def of_result(self, table: Table, key: str) -> Sequence[int]:
        return self._outputs[table].get(key, ())

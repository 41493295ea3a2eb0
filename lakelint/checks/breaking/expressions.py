"""The expressions that compute a column inside its job, as their author wrote them.

    with paid as (select cents / 100 as amount from orders) select sum(amount) as total from paid

For `total` these are `sum(amount) as total`, and then `cents / 100 as amount`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from lakelint.checks.written import as_written
from lakelint.documents import Place, Span
from lakelint.findings.change import Expression
from lakelint.graph.graph import Graph
from lakelint.masking import is_secret_name, masked_value
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Excerpt, Name, Sql
from lakelint.model.steps import Assign, Transform
from lakelint.model.tables import Table
from lakelint.sql.clauses import QueryPart, parts_of
from lakelint.sql.index import Symbol
from lakelint.sql.relations import SymbolKind

_WORD_OR_SIGN = re.compile(r"\w+|\S")


class Item(NamedTuple):
    """A select item, or a column that a step assigns."""

    key: str
    path: str
    start: tuple[int, int]  # A line and a column.
    end: tuple[int, int]
    code: tuple[Excerpt | Name, ...]
    is_plain: bool  # The item only passes a column on under the same name.


def is_plain_item(part: QueryPart) -> bool:
    """Whether a select item only passes columns on under the same names."""
    words = part.words
    is_name = len(words) == 1 or (len(words) == 3 and words[1] == ".")
    return is_name and (words[-1].strip('"`').isidentifier() or part.column == "*")


class ColumnExpressions:
    """Finds the expressions behind the columns of one job."""

    def __init__(self, graph: Graph, job: Job) -> None:
        self._job = job
        self._documents = graph.revision.documents
        self._dialect = graph.dialect(job).name
        self.index = graph.index(job)
        self._by_line: dict[tuple[str, int], list[Item]] = defaultdict(list)
        self._by_name: dict[tuple[str, int, int, str], Item] = {}
        self._locate = self._documents.locate
        steps = (step for step in job.steps if isinstance(step, Transform))
        self.items = [item for sql in job.queries for item in self._select_items(sql)]
        self.items += [self._assigned(assign) for step in steps for assign in step.assigns]
        for item in self.items:
            for line in range(item.start[0], item.end[0] + 1):
                self._by_line[item.path, line].append(item)

    def of(self, table: Table, key: str) -> tuple[Expression, ...]:
        """A column's expressions, from the last one back to those that read the job's sources."""
        symbols = self._behind(table, key)
        # Whatever goes into a column that is named like a secret may be one.
        is_secret = any(is_secret_name(name) for name in (key, *(s.name for s in symbols)))
        found = {}
        for symbol in symbols:
            own = self.item_of(symbol)
            for item in (own, *self._unnamed.get(symbol.name.lower(), ())) if own else ():
                if not item.is_plain:
                    text = ", ".join(map(self._text, item.code))
                    line, column = item.start
                    span = Span(item.path, line, column, column + 1)
                    found[span, text] = Expression(masked_value(text) if is_secret else text, span)
        return tuple(found.values())

    @cached_property
    def _unnamed(self) -> dict[str, list[Item]]:
        """The items of a union's later arms that declare no symbol, by their column's key."""
        named = {id(self.item_of(symbol)) for symbol in self.index.symbols}
        found = defaultdict(list)
        for item in self.items:
            if id(item) not in named:
                found[item.key].append(item)
        return found

    def outputs(self, table: Table) -> Mapping[str, Sequence[int]]:
        """The symbols of each of a table's known columns, by key."""
        return self.index.outputs[self._job.tables.index(table)] if self.index.outputs else {}

    def _behind(self, table: Table, key: str) -> list[Symbol]:
        """The symbols of a column, and of all that it is made from in this job, nearest first."""
        index = self.index
        own = self.outputs(table).get(key, ())
        behind = (edge.source for symbol in own for edge in index.made_from(symbol))
        return [index.symbols[number] for number in dict.fromkeys((*own, *behind))]

    def item_of(self, symbol: Symbol) -> Item | None:
        """The item that declares a symbol. One call of a macro may write several."""
        if symbol.kind is not SymbolKind.COLUMN or not (at := symbol.defined_at):
            return None
        if item := self._by_name.get((at.path, at.line, at.column, symbol.name.lower())):
            return item
        around = [
            item
            for item in self._by_line.get((at.path, at.line), ())
            if item.start <= (at.line, at.column) <= item.end
        ]
        return max(around, key=lambda i: (i.start, i.key == symbol.name.lower()), default=None)

    def _text(self, code: Excerpt | Name) -> str:
        if isinstance(code, Name):
            return code.text
        return as_written(code, self._documents, self._dialect)

    def _select_items(self, sql: Sql) -> Iterator[Item]:
        for part in parts_of(sql.text, self._dialect):
            key, _, start, end = part
            if key is not None:
                tokens = list(_WORD_OR_SIGN.finditer(sql.text, start, end))
                first, last = (self._written_at(sql, *tokens[n].span()) for n in (0, -1))
                begins, ends = (first.line, first.column), (last.line, last.end_column)
                code = (Excerpt(sql, start, end),)
                item = Item(key, first.path, begins, ends, code, is_plain_item(part))
                if sql.piece_at(tokens[-1].start()).tag >= 0 and not item.is_plain:
                    # A symbol whose name a tag printed is defined where that value is written.
                    name = self._locate(sql.place_of(*tokens[-1].span()))
                    self._by_name[name.path, name.line, name.column, key] = item
                yield item

    def _written_at(self, sql: Sql, start: int, end: int) -> Span:
        """Where a token stands in its item. A loop's variable has its value from elsewhere."""
        piece, place = sql.piece_at(start), sql.place_of(start, end)
        is_earlier = not piece.written and 0 <= piece.offset < piece.tag
        return self._locate(Place(place.path, offset=piece.tag) if is_earlier else place)

    def _assigned(self, assign: Assign) -> Item:
        at, key = self._locate(assign.name.at), assign.name.text.lower()
        code = tuple(
            Excerpt(read, 0, len(read.text)) if isinstance(read, Sql) else read
            for read in assign.reads
        )
        is_plain = [read.text.lower() for read in assign.reads] in ([], [key])
        return Item(key, at.path, (at.line, at.column), (at.line, at.end_column), code, is_plain)

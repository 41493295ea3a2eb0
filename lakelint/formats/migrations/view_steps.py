"""The steps by which a view reads its tables, under the names that their columns have now."""

from collections import defaultdict
from collections.abc import Callable

from lakelint.documents import Place
from lakelint.formats.migrations.database import (
    Database,
    Key,
    ReplayedColumn,
    ReplayedTable,
    ReplayedView,
)
from lakelint.formats.migrations.tokens import QUOTED, WORD
from lakelint.formats.migrations.views import bound, view_columns
from lakelint.model.names import Namespace, TableName
from lakelint.model.sql_text import Name, Spot, place_of
from lakelint.model.steps import Assign, Combine, Lookup, Opaque, Read, Step, Transform
from lakelint.sql.relations import Origin

NODE = "view"
RESULT = "result"

_WAREHOUSE = Namespace(of_dashboard=True)


class ViewSteps:
    def __init__(
        self,
        table: ReplayedTable,
        view: ReplayedView,
        database: Database,
        name_of: Callable[[Key], TableName],
    ) -> None:
        self._table, self._view, self._database = table, view, database
        self._name_of = name_of
        self._query = bound(view, database)
        self._values: dict[tuple[int, str], dict[str, Assign]] = defaultdict(dict)

    def columns(self) -> list[ReplayedColumn] | None:
        return view_columns(self._table, self._query)

    def steps(self) -> list[Step]:
        query, at = self._query, self._view.at
        uses = [self._value(origin, spot) for origin, spot in query.uses if origin.path]
        columns = self.columns()
        if columns is not None and query.is_closed:
            pairs = [(c.name, field) for c, field in zip(columns, query.columns, strict=True)]
        else:
            pairs = [(field.name, field) for field in query.columns if field.name]
        assigns = [
            Assign(
                Name(name, place_of(field.at)),
                [self._value(origin, field.at) for origin in field.origins if origin.path],
                copy=all(origin.copy for origin in field.origins),
            )
            for name, field in pairs
        ]
        steps: list[Step] = [self._read(n, "", f"table {n}") for n in range(len(query.tables))]
        whole = {origin.source: origin.doubt for origin, _ in query.uses if not origin.path}
        steps += [
            Opaque(NODE, at, "", [f"table {n}"], reason, self._words(n))
            for n, reason in whole.items()
        ]
        relations = [f"table {n}" for n in range(len(query.tables))]
        for (number, doubt), values in self._values.items():
            source = f"table {number} {doubt}" if doubt else f"table {number}"
            into = f"values {len(relations)}"
            steps += [self._read(number, doubt, source)] if doubt else []
            steps.append(Transform(NODE, at, into, source, [*values.values()], keep_others=False))
            relations.append(into)
        last = Transform(NODE, at, RESULT, "values", assigns, uses, keep_others=False)
        return [
            *steps,
            Combine(NODE, at, "values", relations[::-1]),
            last._replace(adds_unknown=not query.is_closed, logic=query.fingerprint),
        ]

    def _read(self, number: int, doubt: str, into: str) -> Read:
        parts, spot = self._query.tables[number]
        at, doubt = place_of(spot), self._view.doubt or doubt
        if found := self._view.inputs.get(parts):
            return Read(NODE, at, into, self._name_of(self._database.key_now(found)), doubt=doubt)
        schema = (self._view.schema.lower(),) if len(parts) == 1 and self._view.schema else ()
        first, *others = _WAREHOUSE.names((*schema, *parts))
        read = Read(NODE, at, into, first, otherwise=tuple(others), doubt=doubt)
        return read._replace(lookup=Lookup.WAREHOUSE)

    def _name_now(self, number: int, name: str) -> str:
        found = self._view.inputs.get(self._query.tables[number][0])
        return self._database.name_now(found, name) if found else name

    def _value(self, origin: Origin, spot: Spot) -> Name:
        """The name under which the last step finds a column of one of the tables."""
        at, key = place_of(spot), origin.path[0]
        name = Name(f"#{origin.source} {key} {origin.doubt}".lower(), at)
        read = Name(self._name_now(origin.source, key), at)
        self._values[origin.source, origin.doubt].setdefault(key, Assign(name, [read], copy=True))
        return name

    def _words(self, number: int) -> list[Name]:
        tokens = self._view.tokens if self._query.unparsed else ()
        return [
            Name(self._name_now(number, word.lower()), at)
            for token in tokens
            if token.kind in (WORD, QUOTED)
            for word in [token.text.strip('"`[]')]
            for at in [Place(self._view.at.path, word=token.text, offset=token.start)]
        ]

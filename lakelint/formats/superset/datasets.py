"""A dataset: a table or a query, with the columns and metrics that charts pick from it."""

import re
from collections.abc import Iterator
from functools import cached_property

from lakelint.cache.revision import Revision
from lakelint.documents import Place
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.fields.steps import Names, ReferenceTarget, Steps
from lakelint.formats.fields.tables import (
    Rows,
    any_rows,
    handed_on,
    namespace_of,
    rows_handed_on,
    rows_named,
    table_of,
)
from lakelint.formats.superset.files import DATASET, path_of
from lakelint.model.jobs import Job
from lakelint.model.names import ANY
from lakelint.model.sql_text import Name

COLUMN, METRIC = "column", "metric"

_NO_REFERENCE = "(?!)"  # Superset's SQL has no syntax for naming a field.
_VIRTUAL = "virtual_table"  # What Superset calls a dataset's query.


class Dataset:
    def __init__(self, revision: Revision, node: Node, at: Place) -> None:
        """With no `node`, the dataset that is named at `at` was not exported."""
        self._node, self._at = node, at
        self.name = node["table_name"].text
        self._is_virtual = bool(node["sql"].text.strip())
        self._namespace = namespace_of(revision, "superset", at.path)
        if schema := node["schema"].word:
            catalog = [node["catalog"].word] if node["catalog"] else self._namespace.implied[:-1]
            implied = tuple(ANY if "{" in part else part for part in (*catalog, schema))
            self._namespace = self._namespace._replace(implied=implied)

    @classmethod
    def with_uuid(cls, revision: Revision, uuid: Node) -> "Dataset":
        path = path_of(revision, uuid.path, DATASET, uuid.word)
        node = Node.of(revision.document(path)) if path else NOTHING
        return cls(revision, node, node["table_name"].at if path else uuid.at)

    @cached_property
    def fields(self) -> dict[tuple[str, str], Node]:
        """The columns and the metrics, by kind and lower-cased name."""
        return {
            (kind, each[f"{kind}_name"].word): each
            for kind in (COLUMN, METRIC)
            for each in self._node[f"{kind}s"].items()
            if each[f"{kind}_name"].word
        }

    @property
    def whole(self) -> Rows:
        """What the dataset's own job hands on."""
        return rows_handed_on(handed_on(self._at.path, DATASET), self._at)

    @cached_property
    def rows(self) -> Rows:
        if self._is_virtual:
            return self.whole
        name = Name(f'"{self.name}"', self._at)
        return (self.name and rows_named(name, self._namespace)) or any_rows(self._at)

    @cached_property
    def names(self) -> Names:
        """What the names in an expression over the dataset mean."""
        alias = _VIRTUAL if self._is_virtual else self.name.lower()
        own = [(alias if re.fullmatch(r"[a-z_]\w*", alias) else _VIRTUAL, self.rows)]
        return Names(_NO_REFERENCE, str, dict(own).get, own, namespace=self._namespace)

    def field(self, kind: str, name: str, at: Place, doubt: str = "") -> ReferenceTarget:
        rows = rows_handed_on(handed_on(self._at.path, kind, name), at, doubt)
        return ReferenceTarget(rows, _value_name(name))

    def jobs(self) -> Iterator[Job]:
        node, path, label = self._node, self._at.path, f"dataset {self.name}"
        steps = Steps(self.names._replace(own=()), self._at, "sql" if self._is_virtual else "table")
        if self._is_virtual:
            steps.query(Name(node["sql"].text, node["sql"].at))
        else:
            steps.only_rows(self.rows)
        yield steps.job(label, path, table_of(label, [handed_on(path, DATASET)], self._at))

        for (kind, key), field in self.fields.items():
            name, expression = field[f"{kind}_name"], field["expression"]
            steps = Steps(self.names, name.at, field.label)
            if expression.text.strip():
                steps.expression(Name(expression.text, expression.at))
            elif kind == COLUMN:
                # Superset lists a table's columns by itself, and keeps those that are long gone.
                steps.column(self.rows, name_in(name), is_certain=False)
            steps.assign([Name(_value_name(key), name.at)])
            table = table_of(label, [handed_on(path, kind, key)], name.at)
            yield steps.job(f"{kind} {self.name}.{name.text}", path, table)

        if (predicate := node["fetch_values_predicate"]).text.strip():
            steps = Steps(self.names, predicate.at, predicate.label)
            steps.expression(Name(predicate.text, predicate.at))
            yield steps.job(f"autocomplete of {self.name}", path)


def name_in(node: Node) -> Name:
    """A value as a name, placed so that a report underlines the value and not its key."""
    return Name(node.text, node.at._replace(word=node.text))


def _value_name(field: str) -> str:
    """A field's name as that of a column, in which a dot would start a struct's member."""
    return field.lower().replace(".", "_")

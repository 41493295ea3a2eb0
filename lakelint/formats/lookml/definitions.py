"""Views and explores as they run, with their refinements and what they extend."""

import re
from functools import reduce
from typing import NamedTuple

from lakelint.cache.revision import Revision
from lakelint.documents import Place
from lakelint.formats.fields.splicing import as_sql, spliced
from lakelint.formats.fields.steps import ReferenceTarget
from lakelint.formats.fields.tables import (
    WAREHOUSE,
    Rows,
    handed_on,
    namespace_of,
    rows_handed_on,
    rows_named,
)
from lakelint.formats.lookml.blocks import LookmlBlock, merged
from lakelint.formats.lookml.project import (
    AS_TABLE,
    declared_as,
    defined_in,
    parsed,
    refined_in,
    refines_unknown,
)
from lakelint.model.names import Namespace
from lakelint.model.sql_text import Name, Sql
from lakelint.sql.lexer import TokenKind, blanked

MAX_DEPTH = 30
SEVERAL_VIEWS = "explores give this name to several views"
TABLE_OF = re.compile(r"\$\{\s*(\w+)\.SQL_TABLE_NAME\s*\}", re.IGNORECASE)

_CONSTANT = re.compile(r"@\{\s*(\w+)\s*\}")
_IN_DEVELOPMENT = re.compile(r"(?is)--\s*if\s+dev\s*--.*?(?=--\s*if\s+prod|\n|\Z)")
_IN_PRODUCTION = re.compile(r"(?i)--\s*if\s+prod\s*--")


class LookmlDefinition(NamedTuple):
    path: str
    block: LookmlBlock
    unknown: Name | None = None  # What it extends or refines, if that is not in the project.

    @property
    def name(self) -> str:
        return self.block.name.text.removeprefix("+")


class Definitions:
    """As one file sees them."""

    def __init__(self, revision: Revision, path: str) -> None:
        self._revision = revision
        self._path = path
        self._found: dict[tuple[str, str, str], list[LookmlDefinition]] = {}
        self._by_name: dict[tuple[str, str], dict[str, list[LookmlBlock]]] = {}
        self._depth = 0
        self.namespace = namespace_of(revision, "lookml", path)

    def in_file(self, kind: str) -> list[LookmlDefinition]:
        """Those that run. One that models refine in different ways comes once for each."""
        path, found = self._path, []
        for name in self._blocks(path, kind):
            if not name.startswith("+"):
                found += self._defined(path, kind, name)
            elif refines_unknown(self._revision, path, kind, name[1:]):
                block = reduce(merged, self._written(path, kind, name))
                found.append(LookmlDefinition(path, block, block.name))
        return [each for each in found if each.block.text("extension") != "required"]

    def named(self, kind: str, name: str, asker: str = "") -> LookmlDefinition | None:
        path = defined_in(self._revision, asker or self._path, kind, name.lower())
        return next(iter(self._defined(path, kind, name.lower())), None) if path else None

    def field(self, view: str, field: str, *, may_be_alias: bool) -> ReferenceTarget:
        """With no rows if no such view is known."""
        revision, asker = self._revision, self._path
        views = [view]
        if may_be_alias and not defined_in(revision, asker, "view", view):
            views = declared_as(revision, asker, "alias", view)
        doubt = SEVERAL_VIEWS if len(views) > 1 else ""
        at = Place(asker, offset=0)
        rows = [
            read
            for each in views
            if (path := defined_in(revision, asker, "view", each))
            for read in rows_handed_on(handed_on(path, each, field), at, doubt)
        ]
        return ReferenceTarget(rows, field)

    def has_view(self, name: str) -> bool:
        return bool(defined_in(self._revision, self._path, "view", name))

    def explored(self, view: LookmlDefinition) -> list[str]:
        """The ways in which the project's explores take in a view."""
        return declared_as(self._revision, view.path, "explored", view.name.lower())

    def is_only_a_table(self, view: LookmlDefinition) -> bool:
        """Whether the project has explores, and none of them takes in the view."""
        has_explores = declared_as(self._revision, view.path, "explored", "")
        return bool(has_explores) and not self.explored(view)

    def own_fields(self, view: LookmlDefinition, kind: str) -> set[str]:
        """The names of the fields that a view's own block has, as against those it inherits."""
        blocks = self._written(view.path, "view", view.name.lower())
        return {field.name.text for block in blocks for field in block.blocks(kind)}

    def table(self, name: str) -> ReferenceTarget:
        """What `${name.SQL_TABLE_NAME}` stands for."""
        view = self.named("view", name)
        rows = self.rows(view) if view else []
        is_stored = rows and rows[0].table.space == "table"
        return ReferenceTarget(rows, name=rows[0].table.last if is_stored else name)

    def rows(self, view: LookmlDefinition) -> Rows:
        for _ in range(MAX_DEPTH):
            written = self.table_name(view)
            if not (written and (other := TABLE_OF.fullmatch(written.text))):
                own = rows_handed_on(handed_on(view.path, view.name), view.block.name.at)
                if written is None:
                    return own
                return rows_named(Name(written.text, written.at), self._namespace(view)) or own
            if (following := self.named("view", other[1], view.path)) is None:
                break
            view = following
        return []

    def _namespace(self, view: LookmlDefinition) -> Namespace:
        """A view that names no table may have none, as when it holds the fields of an array."""
        has_table = view.block.values("sql_table_name") or AS_TABLE in self.explored(view)
        return namespace_of(self._revision, "lookml", view.path) if has_table else WAREHOUSE

    def table_name(self, view: LookmlDefinition) -> Sql | None:
        """None for a derived table."""
        if view.block.blocks("derived_table"):
            return None
        default = Name(view.name, view.block.name.at)
        return self.in_production([default, *view.block.values("sql_table_name")][-1])

    def in_production(self, table_name: Name) -> Sql:
        written = self.with_constants(table_name)
        text = _IN_PRODUCTION.sub(_blank, _IN_DEVELOPMENT.sub(_blank, written.text))
        return written._replace(text=blanked(text, TokenKind.COMMENT).rstrip())

    def with_constants(self, value: Name) -> Sql:
        sql = as_sql(value)
        if "@{" not in sql.text:
            return sql
        found = _CONSTANT.finditer(sql.text)
        return spliced(sql, [(*each.span(), self._constant(each[1])) for each in found])

    def _constant(self, name: str, *, is_nested: bool = False) -> str:
        """The value of a constant, which may use others. A template's tag if it is not known."""
        values = declared_as(self._revision, self._path, "constant", name)
        if not values or (is_nested and "@{" in values[0]):
            return "{{ }}"
        text = values[0].replace('\\"', '"')
        return _CONSTANT.sub(lambda other: self._constant(other[1], is_nested=True), text)

    def _blocks(self, path: str, kind: str) -> dict[str, list[LookmlBlock]]:
        """The views or the explores that a file has, by their lower-cased names."""
        if (path, kind) not in self._by_name:
            found = self._by_name[path, kind] = {}
            for block in parsed(self._revision, path).root.blocks(kind):
                found.setdefault(block.name.text.lower(), []).append(block)
        return self._by_name[path, kind]

    def _written(self, path: str, kind: str, name: str) -> list[LookmlBlock]:
        return self._blocks(path, kind).get(name, [])

    def _defined(self, path: str, kind: str, name: str) -> list[LookmlDefinition]:
        key = (path, kind, name)
        if key not in self._found and self._depth < MAX_DEPTH:
            self._found[key] = []  # So a cycle of `extends` has an unknown parent.
            self._depth += 1
            self._found[key] = [
                self._extended(path, kind, reduce(merged, refinements, block))
                for block in self._written(path, kind, name)
                for order in refined_in(self._revision, path, kind, name)
                for refinements in [[b for p in order for b in self._written(p, kind, f"+{name}")]]
            ]
            self._depth -= 1
        return self._found.get(key, [])

    def _extended(self, path: str, kind: str, block: LookmlBlock) -> LookmlDefinition:
        layers, unknown = [LookmlBlock(block.name, {})], None
        for name in block.values("extends"):
            parent = self.named(kind, name.text, path)
            unknown = unknown or (parent.unknown if parent else name)
            layers += [parent.block.without("extension", "extends")] if parent else []
        return LookmlDefinition(path, reduce(merged, [*layers, block]), unknown)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])

"""Finds a project's resources and sources by name, by file, or by what they may refer to."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.documents.places import Malformed
from lakelint.formats.dbt.macros import Macros, blocks
from lakelint.formats.dbt.project import Project, stem_of
from lakelint.formats.dbt.properties import Entry, Properties
from lakelint.formats.dbt.references import Reference, has_computed_call
from lakelint.formats.dbt.resources import BUILT_KINDS, Resource
from lakelint.formats.dbt.words import Words

TEMPLATE_KINDS = ("models", "snapshots", "tests", "analyses")
_DIALECTS = {"athena": "trino", "fabric": "tsql", "sqlserver": "tsql", "synapse": "tsql"}
_SAME_NAMED = "bigquery clickhouse databricks duckdb postgres redshift snowflake spark trino"


class Library:
    def __init__(self, project: Project, macros_of: Callable[[Project], dict[str, str]]) -> None:
        self.project = project
        self.macros = Macros(project, macros_of)
        self.properties = Properties(project)
        self.in_file = cache(self._in_file)
        self.named = cache(self._named)
        self.source = cache(self._source)
        self._computing = cache(self._files_computing)
        self._rendered = cache(self._render)

    @cached_property
    def dialect(self) -> str | None:
        adapters = {root.target["type"].word for root in self.project.roots} - {""}
        adapter = adapters.pop() if len(adapters) == 1 else ""
        return adapter if adapter in _SAME_NAMED.split() else _DIALECTS.get(adapter)

    def resources(self, kinds: Iterable[str]) -> Iterator[Resource]:
        for kind in kinds:
            for path in self.project.files(kind):
                yield from self.in_file(path)

    def snapshots(self) -> Iterator[Resource]:
        yield from self.resources(["snapshots"])
        for entry in self.properties.in_files_with("snapshots"):
            if entry.section == "snapshots":
                yield from self.described_by(entry)

    def check_macros(self, path: str) -> None:
        from lakelint.formats.dbt.templates.syntax import parse_template

        for block in blocks(self.project.text(path)):
            try:
                parse_template(block.text)
            except Malformed as error:
                self.project.report_template(Place(path, offset=block.start + error.offset), error)

    def described_by(self, entry: Entry) -> list[Resource]:
        if entry.section not in BUILT_KINDS:
            return []
        return [found for found in self.named(entry.name) if found.entry.version == entry.version]

    def aliased(self, alias: str) -> Iterator[Resource]:
        """At least the resources that are built under this name."""
        yield from self.named(alias)
        yield from (
            found for path in self.project.files_named(alias) for found in self.in_file(path)
        )
        setting = re.compile(rf"""alias["']?\s*[:=]\s*["']?{re.escape(alias)}\b""").search
        for path in self.templates.holding(alias):
            if setting(self.templates.texts[path]):
                yield from self.in_file(path)
        for entry in self.properties.mentioning(alias, setting):
            yield from self.described_by(entry)
        if any(setting(root.text(root.path).lower()) for root in self.project.family):
            yield from self.resources(BUILT_KINDS)

    def may_refer_to(self, kind: str, name: str) -> Iterator[Resource]:
        """At least the resources whose templates call `ref` or `source` with this name."""
        indirect = self.using(self.macros.naming(name))
        for path in sorted({*self.templates.holding(name), *indirect, *self._computing(kind)}):
            yield from self.in_file(path)
        for entry in self.properties.mentioning(name):
            if entry.section == "snapshots":
                yield from self.described_by(entry)

    def using(self, macros: Iterable[str]) -> set[str]:
        return {path for name in macros for path in self.templates.holding(name)}

    def setting_text(self, node: Node) -> str:
        """A setting with any Jinja in it worked out; empty if it cannot be."""
        return self._rendered(node.text) if "{" in node.text else node.text

    def reference_in(self, node: Node) -> Reference | None:
        """The call of `ref` or `source` that a YAML value holds, with or without braces."""
        from lakelint.formats.dbt.templates.expansion import expand

        source = node.text if "{{" in node.text else f"{{{{ {node.text or 'none'} }}}}"
        try:
            found = expand(source, self.macros, self.project.name, "")
        except Malformed as error:
            self.project.report_template(node.at, error)
            return None
        return next(iter(found.references.values()), None)

    @cached_property
    def templates(self) -> Words[str]:
        paths = (path for kind in TEMPLATE_KINDS for path in self.project.files(kind))
        return Words({path: self.project.text(path) for path in paths})

    def _in_file(self, path: str) -> list[Resource]:
        kind = self.project.kind_of(path)
        if kind == "properties":
            return [
                self._resource("snapshots", entry.name, relation.at, _select_all(relation))
                for entry in self.properties.in_file(path)
                if entry.section == "snapshots" and (relation := entry.node["relation"])
            ]
        if kind == "snapshots":
            return [
                self._resource(kind, name, Place(path, offset=start), " " * start + text)
                for name, start, text in blocks(self.project.text(path))
            ]
        if kind is None or kind == "macros":
            return []
        return [self._resource(kind, stem_of(path), Place(path), None)]

    def _resource(self, kind: str, stem: str, at: Place, template: str | None) -> Resource:
        self.project.check_settings()
        return Resource(self.project, self.macros, self.properties, kind, stem, at, template)

    def _named(self, name: str) -> list[Resource]:
        """The models, seeds and snapshots that `ref` finds by this name, disabled ones too."""
        project = self.project
        paths = [path for path in project.files_named(name) if project.kind_of(path) in BUILT_KINDS]
        found = [resource for path in paths for resource in self.in_file(path)]
        if not found or any(resource.entry.version for resource in found):
            for entry in self.properties.named(name):
                paths += [path for stem in entry.stems for path in project.files_named(stem)]
                paths.append(entry.node.path)
            paths += [path for path in project.files("snapshots") if name in project.text(path)]
            found = [resource for path in dict.fromkeys(paths) for resource in self.in_file(path)]
        return [resource for resource in found if resource.name == name]

    def _source(self, source: str, table: str, beside: str = "") -> Entry | None:
        for entry in self.properties.named(f"{source}.{table}", beside, written=source):
            return entry
        return None

    def _files_computing(self, kind: str) -> set[str]:
        direct = {p for p, text in self.templates.texts.items() if has_computed_call(kind, text)}
        return direct | self.using(self.macros.computing(kind))

    def _render(self, text: str) -> str:
        from lakelint.formats.dbt.templates.expansion import expand_setting

        return (expand_setting(text, self.macros, self.project.name) or "").strip()


def _select_all(relation: Node) -> str:
    return f"select * from {{{{ {relation.text} }}}}"

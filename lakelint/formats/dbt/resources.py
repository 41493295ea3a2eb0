"""What dbt builds or runs from a file: a model, seed, snapshot, singular test or analysis."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from posixpath import commonpath
from typing import Any

from lakelint.documents import Document, Place
from lakelint.documents.node import Node
from lakelint.documents.places import Malformed
from lakelint.formats.dbt.config import Config
from lakelint.formats.dbt.macros import blocks_in
from lakelint.formats.dbt.naming import stored_source
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.project import file_named, text_fault
from lakelint.formats.dbt.properties import BUILT_KINDS, NO_ENTRY, Entry, describing, entries_in
from lakelint.formats.dbt.templates.references import Expansion, TableCall
from lakelint.model.holes import UNKNOWN_NAME, has_hole

_ASKS_ADAPTER = re.compile(r"\b(?:target|adapter)\W+type\b|adapter\.dispatch").search


class Resource:
    def __init__(
        self, package: Package, kind: str, stem: str, at: Place, template: str | None = None
    ) -> None:
        self.package = package
        self.kind = kind
        self.stem = stem
        self.at = at
        self._template = template
        self.entries = self._entries()
        self.entry = self.entries[0] if self.entries else NO_ENTRY
        self.name = self.entry.name or stem
        self.reference = TableCall("ref", (self.name,), self.entry.version)

    @property
    def is_python(self) -> bool:
        return self.at.path.lower().endswith(".py")

    @property
    def code(self) -> str:
        if self._template is not None or self.kind == "seeds":
            return self._template or ""
        return self.package.revision.document(self.at.path).text

    def parse(self) -> None:
        """Parses the template ahead of `expansion`, which reports any fault in it."""
        if self.kind != "seeds" and not (self.is_python or self._outer_config.is_disabled_by_root):
            from lakelint.formats.dbt.templates.syntax import parse_template

            with suppress(Malformed):
                parse_template(self.code)

    @cached_property
    def expansion(self) -> Expansion:
        found = self._expansion_by_name
        names = {call: self._stored_name(call) for call in found.named}
        if facts := {str(call): name for call, name in names.items() if name != call.names[-1]}:
            return self.package.expand(self.code, self.at, self.stem, self.facts("model") | facts)
        return found

    def facts(self, variable: str) -> dict[str, Any]:
        """What a template sees of the resource's node, under a variable such as `model`."""
        project, path = self.package.project, self.at.path
        facts = {
            "name": self.name,
            "version": self.entry.version or None,
            "resource_type": "analysis" if self.kind == "analyses" else self.kind.removesuffix("s"),
            "package_name": project.name,
            "fqn": [project.name, *self.route],
            "path": "/".join([*project.route(path), path.rpartition("/")[2]]),
            "original_file_path": path[len(project.folder) :].lstrip("/"),
        }
        return {f"{variable}.{key}": value for key, value in facts.items()}

    def _stored_name(self, call: TableCall) -> str:
        """What the warehouse calls a table of its template, as far as this package says."""
        package, name = self.package, call.names[-1]
        if call.kind == "source":
            stored = stored_source(package.revision, package.root.folder, *call.names)
            return stored.last if stored and stored.last != name.lower() else name
        stem = f"{name}_v{call.version}" if call.version else name
        table = self if call.kind == "this" else self.sibling("models", stem)
        if table := table or self.sibling("seeds", stem):
            return UNKNOWN_NAME.marked if table.is_renamed else table.alias
        return stem

    @cached_property
    def _expansion_by_name(self) -> Expansion:
        """With each table under its name in dbt, since a template may itself set its alias."""
        package = self.package
        if self.kind == "seeds":
            return Expansion()
        if self._template is not None:
            return package.expand(self._template, self.at, self.stem, self.facts("model"))
        document = package.revision.document(self.at.path)
        if fault := text_fault(document):
            package.faults.append(fault)
            return Expansion()
        if not self.is_python:
            return package.expand(document.text, self.at, self.stem, self.facts("model"))
        from lakelint.formats.dbt.python_models import read_python

        found, faults = read_python(document.text, self.at.path)
        package.faults += faults
        return found

    @cached_property
    def _outer_config(self) -> Config:
        """The settings from outside its template."""
        return self._config([])

    @cached_property
    def config(self) -> Config:
        outer = self._outer_config
        if outer.is_disabled_by_root or not self._expansion_by_name.config:
            return outer
        return self._config([Node(self._expansion_by_name.config, self.at.path)])

    @cached_property
    def is_enabled(self) -> bool | None:
        """None if that depends on the run."""
        enabled = self.config.is_enabled_on_target
        return None if enabled and self.expansion.may_be_disabled else enabled

    def on_other_targets(self) -> Iterator["Resource"]:
        """The resource on each committed target where it may come out differently."""
        root = self.package.root
        texts = (self.code, *self.expansion.used_texts) if root.elsewhere else ()
        asks_adapter = any(_ASKS_ADAPTER(t) for t in texts if "target" in t or "adapter" in t)
        asks_target = self.is_enabled is False and "target" in self.config["enabled"].text
        adapters = {root.adapter}
        for other in root.elsewhere:
            if asks_target or (asks_adapter and other.adapter not in adapters):
                adapters.add(other.adapter)
                yield Resource(
                    self.package.on(other), self.kind, self.stem, self.at, self._template
                )

    def where_built(self) -> "Resource | None":
        """The resource on the first committed target that enables it."""
        if self.is_enabled is not False:
            return self
        others = self.on_other_targets()
        return next((each for each in others if each.is_enabled is not False), None)

    @cached_property
    def alias(self) -> str:
        """Its name in the warehouse, unless `generate_alias_name` gives another."""
        version = self.entry.version.replace(".", "_")
        return self.config.text("alias") or self.name + (f"_v{version}" if version else "")

    @property
    def is_renamed(self) -> bool:
        """Whether a macro or the run may give it another name than `alias`."""
        package = self.package
        has_macro = package.macros.override_of("generate_alias_name")
        return bool(has_macro) or self.varies("alias")

    def varies(self, key: str) -> bool:
        """Whether a setting may have another value in another run."""
        text = self.config[key].text
        return key in self._expansion_by_name.open_settings or "{" in text or has_hole(text)

    @cached_property
    def materialized(self) -> str:
        default = {"models": "view", "seeds": "seed", "snapshots": "snapshot"}.get(self.kind, "")
        is_set = self.kind == "models" and self.config["materialized"]
        return self.config.text("materialized").lower() if is_set else default

    @property
    def route(self) -> list[str]:
        """The keys under which a project file has its settings: dbt's `fqn`, less the package."""
        project, path, version = self.package.project, self.at.path, self.entry.version
        route = project.route(path)
        if self.kind == "snapshots" and project.kind_of(path) == "snapshots":
            route.append(project.stem_of(path))
        return [*route, self.name, *([f"v{version}"] if version else [])]

    def _config(self, own: list[Node]) -> Config:
        package, entry = self.package, self.entry
        # A Python model is a table, whatever its folder says.
        layers = [Node({"materialized": "table"}, "")] if self.is_python else []
        if entry.section == self.kind or self.kind not in BUILT_KINDS:
            described = entry.part_of if entry.version else entry.node
            if contract := described["contract"]:  # dbt moves it into `config`.
                layers.append(Node({"contract": contract.value}, described.path, described.keys))
            layers += [entry.part_of["config"], entry.node["config"]]
        return Config(package.root, package.project, self.kind, self.route, [*layers, *own])

    def _entries(self) -> list[Entry]:
        """Those that describe it, nearest first. dbt allows one."""
        revision, folder = self.package.revision, self.package.project.folder
        found = [
            entry
            for entry in describing(revision, folder, self.stem, self.kind)
            if not any(map(self._is_enabled_model, entry.stems[: entry.stems.index(self.stem)]))
        ]
        if len(found) > 1:
            found.sort(key=lambda entry: -len(commonpath([entry.node.path, self.at.path])))
        return found

    def _is_enabled_model(self, stem: str) -> bool:
        other = self.sibling("models", stem)
        return other is not None and other.is_enabled is not False

    def sibling(self, kind: str, stem: str) -> "Resource | None":
        """Another resource of the package. Its faults are left to its own file."""
        package = self.package
        path = file_named(package.revision, package.project.folder, kind, stem)
        return Resource(package.on(package.root), kind, stem, Place(path)) if path else None


def resources_in(package: Package, path: str, kind: str) -> Iterator[Resource]:
    revision = package.revision
    if kind == "properties":
        for entry in entries_in(revision, path):
            if entry.section == "snapshots" and (relation := entry.node["relation"]):
                template = f"select * from {{{{ {relation.text} }}}}"
                yield Resource(package, "snapshots", entry.name, relation.at, template)
    elif kind == "snapshots":
        package.faults += filter(None, [text_fault(revision.document(path))])
        for name, start, text in blocks_in(revision, path):
            yield Resource(package, kind, name, Place(path, offset=start), " " * start + text)
    elif kind == "seeds" or not is_blank(revision.document(path)):
        yield Resource(package, kind, package.project.stem_of(path), Place(path))


def is_blank(document: Document) -> bool:
    """dbt leaves a file with no text out of every run."""
    return not (document.text.strip() or document.read_fault)

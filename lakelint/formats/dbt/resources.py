"""What dbt builds or runs from a file: a model, seed, snapshot, singular test or analysis."""

import re
from collections.abc import Iterator
from functools import cached_property

from lakelint.documents import Place
from lakelint.documents.node import NOTHING, Node
from lakelint.documents.places import Malformed
from lakelint.formats.dbt.macros import Macros
from lakelint.formats.dbt.project import Project
from lakelint.formats.dbt.properties import NO_ENTRY, Entry, Properties
from lakelint.formats.dbt.references import Expansion, Reference

BUILT_KINDS = ("models", "seeds", "snapshots")

_PYTHON_CALL = (
    r"""dbt\.(ref|source)\(((?:\s*["'][^"']*["']\s*,?)+)\s*(?:v\w*\s*=\s*["']?([\w.]+))?"""
)


class Resource:
    def __init__(
        self,
        project: Project,
        macros: Macros,
        properties: Properties,
        kind: str,
        stem: str,
        at: Place,
        template: str | None,
    ) -> None:
        """The offsets of `template` are those of its file, unless `at` is a key of a YAML file."""
        self.project = project
        self.kind = kind
        self.stem = stem
        self.at = at
        self._macros = macros
        self._properties = properties
        self._template = template

    @property
    def name(self) -> str:
        return self.entry.name or self.stem

    @cached_property
    def entry(self) -> Entry:
        if self.kind not in BUILT_KINDS:
            return NO_ENTRY
        for entry in self._properties.named(self.stem, beside=self.at.path):
            # dbt accepts a seed's or a snapshot's properties under `models` too.
            if entry.section in BUILT_KINDS and self.stem in entry.stems:
                better = entry.stems[: entry.stems.index(self.stem)]
                if not any(map(self.project.files_named, better)):
                    return entry
        return NO_ENTRY

    @cached_property
    def expansion(self) -> Expansion:
        if self.kind == "seeds":
            return Expansion()
        source = self.project.text(self.at.path) if self._template is None else self._template
        if self.at.path.lower().endswith(".py"):
            return _python_references(source)
        from lakelint.formats.dbt.templates.expansion import expand

        try:
            return expand(source, self._macros, self.project.name, self.stem)
        except Malformed as error:
            self.project.report_template(self.place(error.offset), error)
            return Expansion()

    def place(self, offset: int) -> Place:
        return self.at if self.at.keys else Place(self.at.path, offset=offset)

    @cached_property
    def roots(self) -> list[Project]:
        """The projects whose runs include it. It is disabled if there are none."""
        roots = self.project.roots
        return [root for root in roots if self.setting(root, "enabled").flag is not False]

    def setting(self, root: Project, *keys: str) -> Node:
        """One of its settings in a run of `root`. What the root says of a package comes first."""
        for layer in self._layers(root):
            node = (
                layer[f"+{keys[0]}"] if layer[f"+{keys[0]}"].value is not None else layer[keys[0]]
            )
            for key in keys[1:]:
                node = node[key]
            # A mapping where a value is due is a folder that happens to have a setting's name.
            if node.value is not None and (keys[0] == "column_types" or not node.members()):
                return node
        return NOTHING

    def _layers(self, root: Project) -> Iterator[Node]:
        if root is not self.project:
            yield from self._inherited(root)
        yield Node(self.expansion.config, self.at.path)
        yield self.entry.node["config"]
        yield self.entry.part_of["config"]
        yield from self._inherited(self.project)

    def _inherited(self, project: Project) -> list[Node]:
        sections = ("data_tests", "tests") if self.kind == "tests" else (self.kind,)
        layers = [project.settings.first(*sections)]
        route = [self.project.name, *self.project.route(self.kind, self.at.path), self.name]
        for key in [*route, f"v{self.entry.version}"] if self.entry.version else route:
            if not layers[-1][key]:
                break
            layers.append(layers[-1][key])
        return layers[::-1]


def _python_references(source: str) -> Expansion:
    found = Expansion()
    for number, call in enumerate(re.finditer(_PYTHON_CALL, source)):
        names = tuple(re.findall(r"""["']([^"']*)["']""", call[2]))
        found.references[str(number)] = Reference(call[1], names, call[3] or "", call.start())
    return found

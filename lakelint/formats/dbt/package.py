"""One package in one root's run: what every job that is made from its files needs."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from lakelint.cache.revision import Revision, per_run
from lakelint.documents import Fault, Place
from lakelint.documents.node import Node
from lakelint.documents.places import Malformed
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.formats.dbt.declared import missing
from lakelint.formats.dbt.installed_macros import expand_with_installed
from lakelint.formats.dbt.macros import Macros, template_fault
from lakelint.formats.dbt.naming import Naming
from lakelint.formats.dbt.profiles import DIALECTS
from lakelint.formats.dbt.project import project_in
from lakelint.formats.dbt.roots import Root, root_in
from lakelint.formats.dbt.templates.references import Expansion, TableCall
from lakelint.formats.dbt.templates.text import Text
from lakelint.masking import holds_secret
from lakelint.model.diagnostics import Code, Diagnostic, Proof
from lakelint.model.holes import HOLE
from lakelint.model.jobs import Basis, Dialect, Job, JobProject, Role
from lakelint.model.names import Namespace
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Sql, generated
from lakelint.model.steps import Opaque, Query, Read, Step
from lakelint.model.tables import Table

WAREHOUSE = Namespace(needs_qualifier=True)


class Package:
    def __init__(
        self,
        revision: Revision,
        root: str,
        folder: str,
        dialect: Dialect,
        traced: list[Expansion] | None = None,
    ) -> None:
        """With `traced`, expansions note the places in macros, and are added to that list."""
        self.revision = revision
        self.root = root_in(revision, root)
        self.project = project_in(revision, folder)
        self.macros = Macros(revision, self.root, self.project, traced, dialect.name)
        self.naming = Naming(revision, self.root, self.project)
        self.dialect = dialect
        self.faults: list[Fault] = []
        self._holds_secret = False

    def on(self, root: Root) -> "Package":
        """The same package on one of the root's other targets."""
        other = copy(self)
        other.root = root
        if root.adapter != self.root.adapter:
            is_known = root.adapter in DIALECTS
            other.dialect = Dialect(DIALECTS[root.adapter], Basis.STATED) if is_known else Dialect()
        traced, dialect = self.macros.traced, other.dialect.name
        other.macros = Macros(self.revision, root, self.project, traced, dialect)
        other.faults = []
        return other

    def expand(
        self, template: str, at: Place, name: str = "", facts: Mapping[str, Any] | None = None
    ) -> Expansion:
        """The offsets of `template` are those of its file, unless `at` names a key or a word."""
        return self._reported(_expanded(self.macros, self.project.name, template, name, facts), at)

    def expand_shared(self, template: str, at: Place) -> Expansion:
        """For a template that many models have, such as a folder's hook: once for all of them."""
        if self.macros.traced is not None:
            return self.expand(template, at, HOLE)
        # The cache keeps a question's arguments.
        ask = _expanded_for_any.function if holds_secret(template) else _expanded_for_any
        found = ask(self.revision, self.root.folder, self.project.folder, template)
        return self._reported(found, at)

    def _reported(self, found: Expansion | Malformed, at: Place) -> Expansion:
        if isinstance(found, Expansion):
            self._holds_secret |= found.holds_secret
            return found
        self.faults.append(template_fault(place_in(at, found.offset), found))
        return Expansion()

    def reference_in(self, node: Node) -> TableCall | None:
        """The call of `ref` or `source` that a YAML value holds, with or without braces."""
        if "(" not in node.text:
            return None
        template = node.text if "{{" in node.text else f"{{{{ {node.text} }}}}"
        return next(iter(self.expand(template, node.at).references.values()), None)

    def reads(
        self,
        expansion: Expansion,
        at: Place,
        own: TableCall,
        if_missing: Severity | None = Severity.ERROR,
    ) -> Iterator[Read]:
        """A step for each table that a template refers to. `own` is what `this` means."""
        for name, call in expansion.references.items():
            place = place_in(at, call.offset)
            if call.kind == "this":
                yield from self.naming.own_read(own, call.kind, place, name)
            else:
                severity = if_missing if name in expansion.unavoidable else None
                yield from self.naming.reads(call, call.kind, place, name, severity)

    def side_steps(self, expansion: Expansion, at: Place) -> Iterator[Step]:
        """What a template reads besides its own SQL."""
        for text in expansion.side_queries:
            yield query([text], expansion, at, "")._replace(proves_faults=False)
        for offset, reason, given in {d[1:]: d for d in reversed(expansion.doubts)}.values():
            yield Opaque(
                "macro", place_in(at, offset), "", given or list(expansion.references), reason
            )

    def refused_calls(self, expansion: Expansion, at: Place) -> Iterator[Diagnostic]:
        for (name, fault), offset in expansion.refused_calls.items():
            message, clear = f"`{name}` {fault}", None
            owner, _, last = name.rpartition(".")
            if not fault and self.macros.is_removed(owner, last):
                message = f"`{name}` is gone since {owner} 1.0; see its migration guide"
            elif not fault:
                known = self.macros.names(owner)
                alike, clear = closest(last, known), correction(last, known)
                message = f"unknown macro `{name}`{did_you_mean(alike)}"
            place = place_in(at, offset)._replace(word=name)
            yield Diagnostic(
                Code.UNKNOWN_MACRO, place, message, f"{name} {fault}".strip(), suggestion=clear
            )
        for (kind, name), offset in expansion.needs.items():
            place = place_in(at, offset)._replace(word=name)
            if kind != "variable":
                yield from missing(self, kind, name, place)
            elif not self.root.is_installed:
                message = f"the variable `{name}` has no value and no default"
                yield Diagnostic(Code.UNSET_VARIABLE, place, message, name, proof=Proof.LIKELY)

    def job(
        self,
        name: str,
        path: str,
        steps: Sequence[Step],
        tables: Sequence[Table] = (),
        diagnostics: Sequence[Diagnostic] = (),
        *,
        role: Role = Role.DASHBOARD,
    ) -> Job:
        """`role` is that of a job which builds no table."""
        return Job(
            name,
            path,
            steps,
            tables,
            self.dialect,
            role=Role.PRODUCER if any(table.outlives_job for table in tables) else role,
            diagnostics=diagnostics,
            project=JobProject(
                self.project.path, self.root.packages_with_models, tuple(self.root.installed)
            ),
            holds_secret=self._holds_secret,
        )


def _expanded(
    macros: Macros, package: str, template: str, name: str, facts: Mapping[str, Any] | None = None
) -> Expansion | Malformed:
    from lakelint.formats.dbt.templates.expansion import expand

    try:
        found = expand_with_installed(
            lambda seen: expand(template, seen, package, name, facts=facts), macros, template
        )
    except Malformed as error:
        return error
    found.holds_secret |= holds_secret(template)
    return found


@per_run
def _expanded_for_any(
    revision: Revision, root: str, folder: str, template: str
) -> Expansion | Malformed:
    project = project_in(revision, folder)
    macros = Macros(revision, root_in(revision, root), project)
    return _expanded(macros, project.name, template, HOLE)


def query(texts: Sequence[Text], expansion: Expansion, at: Place, into: str) -> Query:
    first, *others = (sql_of(text, at) for text in texts)
    relations = {name: name for name in expansion.references}
    return Query(
        "sql",
        at,
        into,
        first,
        relations,
        WAREHOUSE,
        others,
        proves_faults=not (expansion.has_other_columns or expansion.needs_override),
        is_exact=expansion.is_exact,
    )


def sql_of(text: str, at: Place) -> Sql:
    if at.keys or at.word or not isinstance(text, Text):
        return generated(str(text), at)
    return Sql(str(text), at, text.pieces)


def place_in(at: Place, offset: int) -> Place:
    return at if at.keys or at.word else Place(at.path, offset=offset)

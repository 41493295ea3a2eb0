"""One comparison of the head with the base."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from lakelint.checks.breaking.catalogue import NOT_COMPARED
from lakelint.checks.breaking.differences import Difference, compare, uncompared
from lakelint.checks.breaking.pairing import Pair, pair_tables
from lakelint.checks.breaking.verdicts import judge
from lakelint.checks.context import Context, Outcome
from lakelint.checks.prints import open_evidence
from lakelint.checks.rules import UNREADABLE, Problem
from lakelint.documents import YAML_SUFFIXES, Document, Documents, Fault, Place
from lakelint.findings import Severity
from lakelint.findings.change import Change
from lakelint.formats.readers import SUFFIXES, open_readers
from lakelint.graph.catalog import Catalog
from lakelint.graph.graph import Lineage
from lakelint.graph.trace import Tracer
from lakelint.model.jobs import Table
from lakelint.sql.relations import Presence
from lakelint.tree import Kind, Tree

if TYPE_CHECKING:
    from lakelint.checks.prints.evidence import Evidence
    from lakelint.checks.prints.profile import Profile

_PRESENCE_AFTER = {"column_removed": Presence.GONE, "column_added": Presence.NEW}


def review(context: Context, base: Tree, changed: Sequence[str]) -> Outcome:
    return _Review(context, base, changed).outcome()


class _BaseDocuments(Documents):
    """A file that did not change is read and parsed once for both sides."""

    def __init__(self, tree: Tree, head: Documents, changed: set[str]) -> None:
        super().__init__(tree)
        self._head = head
        self._changed = changed

    def __missing__(self, path: str) -> Document:
        same = path not in self._changed and path.lower().endswith(SUFFIXES)
        if same and self.tree.kind(path) is Kind.FILE:
            return self._head[path]
        return super().__missing__(path)


class _Review:
    def __init__(self, context: Context, base: Tree, changed: Sequence[str]) -> None:
        self._context = context
        self._documents = context.documents
        self._changed = changed
        self._changed_set = set(changed)
        dialect = context.options.dialect
        earlier = _BaseDocuments(base, context.documents, self._changed_set)
        self._before = Lineage(Catalog(open_readers(earlier)), dialect)
        self._after = Lineage(Catalog(open_readers(context.documents)), dialect)
        for old, new in zip(self._before.catalog.readers, self._after.catalog.readers, strict=True):
            new.earlier = old
            old.other_side, new.other_side = new.documents, old.documents
        self._not_compared: list[Problem] = []
        self._lost_aliases: set[Table] = set()

    def outcome(self) -> Outcome:
        base, head = self._before.catalog, self._after.catalog
        before, after = base.defined_in(self._changed), head.defined_in(self._changed)
        # A registry or macro may reach other files on one side than on the other.
        reached = [
            {table.at.path for table in side} - self._changed_set for side in (before, after)
        ]
        before = list(dict.fromkeys(before + base.defined_in(sorted(reached[1] - reached[0]))))
        after = list(dict.fromkeys(after + head.defined_in(sorted(reached[0] - reached[1]))))
        wanted = self._context.in_scope(self._changed)
        in_scope = set(before if len(wanted) == len(self._changed) else base.defined_in(wanted))
        self._first_in_file = {table.at.path: table for table in reversed(after)}
        damaged = self._damaged()
        self._head_has_faults = bool(damaged) or not self._changed_set.isdisjoint(head.faults)

        pairs = [pair for pair in pair_tables(before, after, head) if pair.before in in_scope]
        changes = self._judge([found for pair in pairs for found in self._differences(pair)])

        for path in base.faults.keys() & set(wanted) - head.faults.keys():
            message = "the base's version of this file cannot be read, so nothing was compared"
            self._not_compared.append(Problem(Place(path), message))
        findings = [NOT_COMPARED.finding(each, self._documents) for each in self._not_compared]
        faults = dict.fromkeys((damaged | head.faults).values())
        findings += [UNREADABLE.finding(Problem(*fault), self._documents) for fault in faults]
        return Outcome(findings, sorted({*self._first_in_file, *head.faults}), changes)

    def _damaged(self) -> dict[str, Fault]:
        """Files that held a job, and are now too broken for any reader to know them as its own."""
        readers = self._before.catalog.readers
        paths = {job.path for reader in readers for job in reader.defined_in(self._changed)}
        return {
            path: fault
            for path in sorted(paths & self._changed_set)
            if path.lower().endswith((*YAML_SUFFIXES, ".json"))
            and self._documents.tree.kind(path) is not None
            and (fault := self._documents[path].fault)
        }

    def _differences(self, pair: Pair) -> Iterator[Difference]:
        old, new, lost_names = pair
        still_there = self._documents.tree.kind(old.at.path) is not None
        # A table that is missing because a file cannot be read is not called removed.
        if lost_names and not (still_there and self._head_has_faults):
            removed = replace(old, names=lost_names, relation=None)
            if lost_names[0] != old.names[0]:
                self._lost_aliases.add(removed)
                removed.label = str(lost_names[0])
            self._after.catalog.keep_removed(removed)
            successor = new or self._first_in_file.get(old.at.path)
            at = successor.at if successor else Place(old.at.path)
            yield Difference(removed, "asset_removed", None, (), str(lost_names[0]), "", at)
        if new is None or (old.columns is None and not old.inferred):
            return
        if new.columns is None and not new.inferred:
            self._cannot_compare(new, "it no longer declares its columns")
            return
        schemas = self._before.schema(old), self._after.schema(new)
        yield from compare(old, new, *schemas)
        missing = schemas[0].columns.keys() - schemas[1].columns.keys()
        if (reason := uncompared(*schemas)) and (missing or new.at.path in self._changed_set):
            is_at_stake = bool(missing and self._after.consumers(new))
            self._cannot_compare(new, reason, routine=new.internal and not is_at_stake)

    def _cannot_compare(self, table: Table, reason: str, *, routine: bool = False) -> None:
        message = f"{table.label} was not compared in full: {reason}"
        severity = Severity.NOTE if routine else None
        self._not_compared.append(Problem(table.columns_at or table.at, message, severity=severity))

    def _judge(self, differences: list[Difference]) -> list[Change]:
        changed = {
            (found.table, found.path[0]): _PRESENCE_AFTER[found.kind]
            for found in differences
            if found.kind in _PRESENCE_AFTER and len(found.path) == 1
        }
        lineage = Lineage(self._after.catalog, self._context.options.dialect, changed)
        tracer = Tracer(lineage)
        edits: dict[tuple[str, Place], list[Difference]] = {}
        for found in differences:
            if not _is_inherited(found, lineage):
                edits.setdefault((found.hash, found.at), []).append(found)
        changes = []
        for done, alike in enumerate(edits.values()):
            self._context.progress(done, len(edits))
            found = alike[0]
            change = judge(alike, tracer, self._documents, self._profile(found))
            # A table's other names, such as its storage path, matter only to those who use them.
            if found.table not in self._lost_aliases or (change.finding and change.finding.related):
                changes.append(change)
        return sorted(changes, key=lambda change: (change.span, change.column or "", change.kind))

    def _profile(self, found: Difference) -> "Profile | None":
        if found.kind != "made_required" or len(found.path) != 1 or not self._evidence:
            return None
        return self._evidence.profile(found.table)

    @cached_property
    def _evidence(self) -> "Evidence | None":
        return open_evidence(self._documents)


def _is_inherited(found: Difference, lineage: Lineage) -> bool:
    """A star loses what its table loses, and that change is reported where it was made."""
    return (
        found.kind == "column_removed"
        and found.table.columns is None
        and lineage.written_presence(found.table, found.path[0]) is Presence.GONE
    )

"""What lineage shows about a contract's columns."""

from collections.abc import Iterator
from typing import NamedTuple

from lakelint.checks.rules import Problem, RuleSet
from lakelint.documents import Place
from lakelint.documents.schema import closest, did_you_mean
from lakelint.findings import Severity
from lakelint.graph.flow import Flow
from lakelint.graph.graph import Lineage
from lakelint.model.jobs import Column, Table
from lakelint.sql.relations import Excerpt, Origin, Origins, Presence, Source, place_of

MAX_HOPS = 30

_DESTROYING = {"redact", "nullify"}
# SQL of one dialect, read as another, shows these as columns.
_DATE_PARTS = {"year", "quarter", "month", "week", "day", "hour", "minute", "second", "dayofweek"}


class Declared(NamedTuple):
    table: Table
    column: Column

    def __str__(self) -> str:
        return f"{self.table.label}.{self.column.name}"


class Ancestry(NamedTuple):
    """The declared columns that a value is a copy of, nearest first."""

    columns: list[Declared]
    complete: bool  # They go back to where the value enters the repository.

    @property
    def hashed(self) -> Declared | None:
        return next((each for each in self.columns if each.column.masking == "hash"), None)


class Traced(NamedTuple):
    flow: Flow
    lineage: Lineage

    def declared(self) -> Iterator[tuple[Table, Column, Origins]]:
        """Each declared column that the job writes, with what it is written from."""
        for table, rows in self.flow.outputs.items():
            for key, column in self.lineage.declared(table).items():
                yield table, column, rows.relation.fields[key].origins

    def ancestry(self, origins: Origins) -> Ancestry:
        columns: list[Declared] = []
        for _ in range(MAX_HOPS):
            if len(origins) != 1 or not _is_plain_copy(origins[0]):
                break
            if not origins[0].source.tables:
                return Ancestry(columns, True)
            table, name = origins[0].source.tables[0], origins[0].path[0]
            if column := self.lineage.declared(table).get(name):
                columns.append(Declared(table, column))
            flow = self.lineage.flow(self.lineage.catalog.writer[table])
            origins = flow.outputs[table].relation.origins(name)
        return Ancestry(columns, False)


column_rule = RuleSet[Traced]()


@column_rule("mesh.pii-tag-lost", "Personal data loses its tag downstream", Severity.WARNING)
def tags_are_kept(traced: Traced) -> Iterator[Problem]:
    """A column is a copy of one that is tagged as personal, but has no tag or masking itself.
    From here on, masking and erasure no longer find the data. A value that was redacted or
    nullified upstream is not reported; a hashed one is, since it still singles a person out."""
    for table, column, origins in traced.declared():
        if column.personal is not None or column.masking:
            continue
        for origin in origins:
            if not _may_be_personal(origin, traced.lineage):
                continue
            line = traced.ancestry((origin,)).columns
            maskings = [each.column.masking for each in line if each.column.masking]
            if line and line[0].column.personal and _DESTROYING.isdisjoint(maskings):
                copy = f"a copy (masked by {maskings[0]})" if maskings else "an unmasked copy"
                yield Problem(
                    column.at,
                    f"`{column.name}` of {table.label} is {copy} of the personal column "
                    f"{line[0]}, but is not tagged",
                    "add `pii: true`, or `pii: false` if it no longer identifies anyone",
                    related=((line[0].column.at, "tagged as personal here"),),
                )
                break


@column_rule("mesh.column-not-produced", "A column that nothing produces", Severity.WARNING)
def columns_are_produced(traced: Traced) -> Iterator[Problem]:
    """No step writes a declared column and its source table does not declare it. The runtime then
    fills it with nulls, without an error."""
    for table, column, origins in traced.declared():
        key, given = column.name.lower(), traced.flow.given[table]
        if column.generated:
            continue
        if given.presence(key) <= Presence.UNLIKELY or (
            origins and all(o.path == (key,) and _lacks(o.source, key) for o in origins)
        ):
            sources = [origin.source for origin in origins] or [p.source for p in given.passages]
            yield Problem(
                column.at,
                f"`{column.name}` of {table.label} is declared, but no step or source gives it",
                "derive it in a step, declare it in the source's contract, or remove it",
                related=_evidence(sources) or _last_step(traced.flow),
            )


@column_rule("mesh.unknown-column", "A name that is no column", Severity.WARNING)
def names_are_columns(traced: Traced) -> Iterator[Problem]:
    """A step, rule, key or listed consumer names a column that the rows do not have at that point.
    Depending on the step, the run fails or the step does nothing."""
    ledger = traced.flow.ledger
    missing: list[tuple[str, Place | Excerpt, list[Source]]] = [
        (unbound.name, unbound.at, []) for unbound in ledger.unbound
    ]
    for source, by_column in ledger.uses.items():
        for name, uses in by_column.items():
            use = next((use for use in uses.values() if not use.origin.doubt), None)
            if use and use.node != "schema" and _lacks(source, name):
                missing.append((name, use.at, [source]))

    # A declared column that nothing gives is reported once, where it is declared.
    passed_over = {name for t in traced.flow.outputs for name in traced.lineage.declared(t)}
    for name, at, sources in missing:
        if name.lower() in passed_over or name.startswith("_") or _may_be_no_name(name, at):
            continue
        passed_over.add(name.lower())
        tables = [table for source in sources for table in source.tables]
        alike = closest(name.lower(), [key for t in tables for key in traced.lineage.declared(t)])
        where = f"{tables[0].label} does not declare" if tables else "no earlier step gives"
        yield Problem(
            place_of(at),
            f"{traced.flow.job.name} names `{name}`, which {where}{did_you_mean(alike)}",
            "correct the name, or declare the column where it is produced",
            related=_evidence(sources),
        )


@column_rule("mesh.hashed-join", "A hashed column is matched with a plain one", Severity.WARNING)
def joins_can_match(traced: Traced) -> Iterator[Problem]:
    """One side of a join or foreign key is stored with `masking: hash`, here or upstream, and the
    other is not. No value can ever match."""
    own = {column.name.lower(): Declared(table, column) for table, column, _ in traced.declared()}
    for node, at, name, *origins in traced.flow.ledger.comparisons:
        left, right = map(traced.ancestry, origins)
        # A foreign key is about the stored column, after this table's own masking.
        if node.endswith("foreign_key") and name.lower() in own:
            left.columns.insert(0, own[name.lower()])
        hashed, plain = (left.hashed, right) if left.hashed else (right.hashed, left)
        if hashed and plain.columns and plain.complete and not plain.hashed:
            yield Problem(
                place_of(at),
                f"{hashed} is hashed and {plain.columns[0]} is not, so they never match",
                "hash both columns, or neither",
                related=((hashed.column.at, "hashed here"), (plain.columns[0].column.at, "plain")),
            )


def _may_be_personal(origin: Origin, lineage: Lineage) -> bool:
    """A look at the source's own tag, which spares most columns the walk upstream."""
    if not _is_plain_copy(origin) or not origin.source.tables:
        return False
    column = lineage.declared(origin.source.tables[0]).get(origin.path[0])
    return column is None or bool(column.personal)


def _is_plain_copy(origin: Origin) -> bool:
    certain = not origin.doubt and len(origin.source.tables) < 2
    return certain and origin.copy and len(origin.path) == 1


def _lacks(source: Source, name: str) -> bool:
    return len(source.tables) == 1 and source.presence(name) <= Presence.UNLIKELY


def _may_be_no_name(name: str, at: Place | Excerpt) -> bool:
    if not isinstance(at, Excerpt):
        return False
    return name.lower() in _DATE_PARTS or at.sql.text[at.end : at.end + 1] == '"'


def _evidence(sources: list[Source]) -> tuple[tuple[Place, str], ...]:
    tables = dict.fromkeys(table for source in sources for table in source.tables)
    return tuple((t.columns_at or t.at, f"the columns of {t.label}") for t in tables)


def _last_step(flow: Flow) -> tuple[tuple[Place, str], ...]:
    relations = {table.relation for table in flow.outputs}
    return tuple((s.at, "the last step") for s in flow.job.steps if s.into in relations)

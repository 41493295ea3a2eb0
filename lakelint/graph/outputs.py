"""Makes a table of a relation, and checks the columns produced against those declared.

If a contract declares `id` and `amount`, and the SQL is `select id, amt from orders`, the table's
readers see `id` and `amount`. That nothing gives `amount` is a diagnostic of the table's own job.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.graph.compiled import Output
from lakelint.model.diagnostics import NULL_FILLED, Code, Diagnostic, Proof
from lakelint.model.holes import Hole
from lakelint.model.jobs import Job
from lakelint.model.severity import Severity
from lakelint.model.tables import Column, ModelTable, Table, is_case_sensitive, listing_of
from lakelint.model.types.parser import parse
from lakelint.sql.dialects import Rules
from lakelint.sql.relations import UNNAMED, Field, Origins, Relation, causes
from lakelint.sql.schemas import (
    BOOLEAN,
    DATETIME,
    NUMBER,
    OPEN,
    TEXT,
    Presence,
    Schema,
    SchemaColumn,
    ValueType,
    value_type,
)
from lakelint.sql.scope import Match
from lakelint.sql.type_checks import as_column
from lakelint.sql.usage import How, Usage

SCHEMA_NODE = "schema"


class Rows(NamedTuple):
    """A relation, with where its rows come from."""

    relation: Relation
    sources: frozenset[int] = frozenset()
    opaque: Origins = ()  # The inputs of any step on the way here that cannot be followed.


def declared_schema(table: Table) -> Schema:
    """What is known of a table without compiling its job."""
    if table.columns is None:
        return Schema(label=table.label, sql_name=table.sql_name)
    columns = {
        c.name.lower(): SchemaColumn(c.name, declared_type(c), quoted=_needs_quotes(table, c))
        for c in table.columns
    }
    others = Presence.UNLIKELY if table.policy.keeps_undeclared else Presence.ABSENT
    others = Presence.UNSEEN if table.authority.may_be_stale else others
    return Schema(
        columns,
        others,
        ordered=len(columns) == len(table.columns),  # Not if two names differ only in case.
        label=table.label,
        sql_name=table.sql_name,
        pseudo_columns=listing_of(table).pseudo_columns,
    )


def _needs_quotes(table: Table, column: Column) -> bool | None:
    """True, or None if that is not known."""
    has_capitals = is_case_sensitive(table) and column.name != column.name.lower()
    return has_capitals or column.name in listing_of(table).quoted or None


def declared_type(column: Column) -> ValueType:
    return value_type(column.type if column.stored_as is None else column.stored_as)


def output_of(
    table: Table, rows: Rows, job: Job, usage: Usage, rules: Rules
) -> tuple[Output, Relation]:
    """Gives the table as the cache keeps it, and the whole relation for the index."""
    usage.node = SCHEMA_NODE
    relation = rows.relation
    if table.is_stored:
        usage.diagnostics += _duplicates(relation, rules)
    if table.columns is not None:
        relation = _with_declared(table, relation, job, usage, rules)
    schema = _schema(relation, table)
    # No reader can name an unnamed or repeated field, so its values count as deciding the rows.
    named = (part for part in relation.parts if isinstance(part, Field))
    if unnamed := [f for f in named if relation.fields.get(f.name.lower()) is not f]:
        usage.filter_on(origin for field in unnamed for origin in field.origins)
        relation = relation.with_rows(*(field.fingerprint for field in unnamed))
    usage.diagnostics += _stale_docs(table, schema, rules)
    gaps = {star.schema.label for star in relation.stars if star.schema.others is Presence.UNKNOWN}
    output = Output(
        schema,
        {
            key: field._replace(declared=None) if field.declared else field
            for key in schema.columns
            if (field := relation.fields.get(key))
        },
        [star._replace(schema=OPEN) for star in relation.stars],
        relation.unknown,
        rows.sources,
        rows.opaque,
        relation.rows,
        frozenset(gaps if relation.unknown is None else {*gaps, Hole.NAME}),
        {
            key: star.fingerprint + star.schema.former_keys.get(key, key)
            for star in relation.stars
            for key in (star.schema.columns if star.fingerprint else star.schema.former_keys)
            if key not in star.hidden
        },
        tuple(star.fingerprint for star in relation.stars if star.schema.others),
    )
    return output, relation


def _schema(relation: Relation, table: Table) -> Schema:
    columns: dict[str, SchemaColumn] = {}
    for field in relation.columns():
        key, type = field.name.lower(), as_column(field.type)
        if not key or key in columns:  # It still takes up a position.
            columns[f"{UNNAMED}{len(columns)}"] = SchemaColumn("", type, False)
        else:
            columns[key] = SchemaColumn(field.name, type, field.certain, field.quoted)
    open_stars = [star for star in relation.stars if star.schema.others]
    others = max((star.schema.others for star in open_stars), default=Presence.ABSENT)
    excluded: frozenset[str] = frozenset()
    if relation.unknown is not None:
        others = Presence.UNKNOWN
    elif open_stars:
        hidden = (star.hidden | star.schema.excluded for star in open_stars)
        excluded = frozenset.intersection(*hidden).difference(columns)
    if table.columns is not None:
        others = min(others, Presence.UNLIKELY)
    if table.authority.describes_database:  # A loader may add columns to its copy of a view.
        others = max(others, Presence.UNLIKELY)
    ordered = relation.ordered and all(star.schema.ordered for star in relation.stars)
    keyless = isinstance(table, ModelTable) and table.keyless
    return Schema(columns, others, excluded, ordered, keyless, table.label, table.sql_name)


def _with_declared(table: Table, given: Relation, job: Job, usage: Usage, rules: Rules) -> Relation:
    """Takes a table's declared columns from a relation, and reports those that do not fit."""
    declared = {column.name.lower(): column for column in table.columns or ()}
    missed = {
        d.subject: d for d in usage.diagnostics if d.code is Code.UNKNOWN_COLUMN and not d.proven_by
    }
    fill = table.policy.null_fill
    needed = {d.subject for d in usage.diagnostics if d.node in fill.failing_nodes and d.proven}
    filled = fill.columns - needed
    fields = {}
    for key, column in declared.items():
        field = given.find(key)
        origins = () if column.generated else field.origins if field else given.guess(key)
        since, match = usage.mark(), Match(origins, field, lacking=() if field else [given])
        usage.use(origins, column.at, column.name, How.COPIED, match)
        fingerprint = field.fingerprint if field else key
        promised = Field(column.name, column.at, origins, declared_type(column), fingerprint)
        fields[key] = usage.declare(promised, since, is_copy=True)
        if column.generated:
            continue
        # The runtime fills a supplied column with nulls, so naming it is not the fault.
        miss = missed[key] if key in missed and is_supplied(key, job) else None
        if field and miss and set(causes(origins)) <= set(miss.causes):
            usage.report(_not_produced(table, column, given, origins, miss.proven, filled))
        elif field is None and given.presence(key) is not Presence.UNKNOWN:
            is_absent = not given.presence(key)
            usage.report(_not_produced(table, column, given, origins, is_absent, filled))
        elif field and _keeps_its_members(table, column, field):
            fields[key] = fields[key]._replace(type=field.type)
        elif field and table.policy.enforced and rules.name:
            usage.diagnostics += _wrong_type(column, field)
        elif field and _is_unlike(table, declared_type(column), as_column(field.type)):
            usage.diagnostics += [
                d._replace(severity=Severity.WARNING) for d in _wrong_type(column, field)
            ]
            if not table.policy.converts:
                fields[key] = fields[key]._replace(type=field.type)
    if table.policy.enforced:
        usage.diagnostics += _not_promised(table, given, declared)
    if table.policy.keeps_undeclared:
        return given.overwritten(fields)
    return Relation(list(fields.values()), rows=given.rows)


def _keeps_its_members(table: Table, column: Column, field: Field) -> bool:
    """Whether a struct, list or map is stored as it is, though it is declared as json."""
    if table.policy.converts or column.type != "json" or not field.type.exact:
        return False
    return parse(field.type.exact).name in ("struct", "array", "map")


def _is_unlike(table: Table, declared: ValueType, given: ValueType) -> bool:
    """Whether a column is declared with a type that its values are unlikely to fit."""
    if table.policy.converts:
        return given.family == DATETIME and declared.family in (NUMBER, BOOLEAN)
    return bool(declared.family and given.family) and declared.family != given.family


def is_supplied(key: str, job: Job) -> bool:
    """Whether a job's runtime gives this column to any step that names it."""
    return any(fnmatchcase(key, pattern) for pattern in job.supplied)


def _not_produced(
    table: Table,
    column: Column,
    given: Relation,
    origins: Origins,
    proven: bool,
    null_filled: frozenset[str],
) -> Diagnostic:
    promised = {each.name.lower() for each in table.columns or ()}
    spare = [field.name for field in given.columns() if field.name.lower() not in promised]
    message = f"`{column.name}` of {table.label} is declared, but no step or source gives it"
    if table.policy.enforced:
        message = (
            f"the contract of {table.label} promises `{column.name}`, which its SQL does not give"
        )
    subject, found = column.name.lower(), causes(origins)
    fault = Diagnostic(
        Code.CONTRACT_MISMATCH, column.at, message, subject, found, proof=Proof.of(proven)
    )
    if proven and subject in null_filled:
        message += ", so it holds no values"
        fault = fault._replace(severity=Severity.WARNING, between=NULL_FILLED)
    message += did_you_mean(closest(column.name, spare))
    return fault._replace(message=message, suggestion=correction(column.name, spare))


def _not_promised(
    table: Table, given: Relation, declared: dict[str, Column]
) -> Iterator[Diagnostic]:
    lacking = [column.name for key, column in declared.items() if not given.find(key)]
    for field in given.columns():
        key = field.name.lower()
        # A renamed column is one fault, reported on the contract.
        is_renamed = given.is_closed and closest(field.name, lacking)
        if key and field.certain and key not in declared and not is_renamed:
            message = f"{table.label} gives `{field.name}`, which its contract does not list"
            found = causes(field.origins) if field.starred else ()
            yield Diagnostic(
                Code.CONTRACT_MISMATCH, field.at, message, key, found, node=SCHEMA_NODE
            )


def _wrong_type(column: Column, field: Field) -> Iterator[Diagnostic]:
    """Reports a column whose type is not the contract's. As in dbt, sizes do not count."""
    promised, given = declared_type(column), as_column(field.type)
    if not (promised.family and given.family):
        return
    has_names = promised.exact and given.exact and given.family != TEXT
    if promised.family != given.family or (has_names and _kind(promised) != _kind(given)):
        message = f"the contract promises `{column.name}` as {promised}, but the SQL gives {given}"
        subject, found = f"type of {column.name.lower()}", causes(field.origins)
        yield Diagnostic(
            Code.CONTRACT_MISMATCH, field.at, message, subject, found, node=SCHEMA_NODE
        )


def _kind(type: ValueType) -> str:
    """A type's name without its time zone, which can be a setting of the warehouse."""
    return parse(type.exact).name.partition("_")[0]


def _duplicates(relation: Relation, rules: Rules) -> Iterator[Diagnostic]:
    if len(relation.parts) < 2:
        return
    seen: dict[str, Field] = {}
    for field in relation.columns():
        first = seen.setdefault(field.name.lower(), field) if field.certain else field
        if first is field or not field.name:
            continue
        if rules.qualifies_duplicates and first.fingerprint != field.fingerprint:
            continue
        if rules.case_sensitive and (first.quoted or field.quoted):
            # An unquoted name is folded to one case or the other.
            folded = {f.name if f.quoted else rules.fold(f.name) for f in (first, field)}
            if len(folded) > 1:
                continue
        yield Diagnostic(
            Code.DUPLICATE_COLUMN,
            field.at,
            f"duplicate column `{field.name}`",
            field.name.lower(),
            causes(*(each.origins for each in (first, field) if each.starred)),
            Severity.WARNING if rules.renames_duplicates else None,
            node=SCHEMA_NODE,
        )


def _stale_docs(table: Table, schema: Schema, rules: Rules) -> Iterator[Diagnostic]:
    """Reports the documented columns that a table is proven to lack."""
    if schema.others or any(not column.certain for column in schema.columns.values()):
        return
    documented = {column.name.lower() for column in table.docs.described}
    spare = [column.name for key, column in schema.columns.items() if key not in documented]
    for column in table.docs.described:
        key = rules.known_as(column.name.lower(), schema.columns)
        if "||" in key or "(" in key:  # dbt lets an expression stand for a column, to test it.
            continue
        if key not in schema.columns and key.partition(".")[0] not in schema.columns:
            message = f"`{column.name}` is documented, but {table.label} has no such column"
            message += did_you_mean(closest(key, spare))
            yield Diagnostic(
                Code.STALE_DOCS, column.at, message, key, suggestion=correction(key, spare)
            )

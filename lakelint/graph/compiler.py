"""Compiles one job: runs its steps on columns instead of rows.

For `select id, cents / 100 as amount from {{ ref('orders') }}`, the `Read` step gives a relation
that is a star over `orders`. The `Query` step binds the SQL against that, and gives the fields `id`
and `amount`. `outputs.py` then makes the job's table of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING

from lakelint.blame import contained
from lakelint.documents import Documents
from lakelint.graph.compiled import Compiled, Input, Output
from lakelint.graph.outputs import Rows, declared_schema, is_supplied, output_of
from lakelint.model.diagnostics import Code, Diagnostic, Fact, FactKind, Proof
from lakelint.model.holes import Hole, has_hole
from lakelint.model.jobs import Dialect, Job
from lakelint.model.names import ANY, Namespace
from lakelint.model.sql_text import Excerpt, Name, Spot, Sql, place_of
from lakelint.model.steps import (
    AS_READ,
    Combine,
    CombineBy,
    Lookup,
    Opaque,
    Promise,
    Purpose,
    Query,
    Read,
    Step,
    Transform,
)
from lakelint.model.tables import Table
from lakelint.model.traces import Trace
from lakelint.sql.dialects import rules_of
from lakelint.sql.relations import (
    ANYTHING,
    Field,
    Origins,
    Relation,
    Star,
    causes,
    derived,
    doubted,
    fingerprint_of,
    member_of,
    side_by_side,
    together,
)
from lakelint.sql.schemas import NO_TYPE, Presence, Schema, ValueType
from lakelint.sql.scope import Match
from lakelint.sql.unions import by_name, by_position
from lakelint.sql.usage import ANY_COLUMN, EdgeKind, How, Usage, Word

if TYPE_CHECKING:
    from lakelint.sql.index import Index

NAMED_BY_TEMPLATE = "its SQL reads a table that a template names"


def named_in_sql(job: Job, dialect: Dialect) -> list[Read]:
    """The tables that a job's SQL names directly, rather than through a `Read` step."""
    found = {}
    for step in job.steps:
        if isinstance(step, Query) and step.namespace:
            for sql in (step.sql, *step.variants):
                for parts in _table_names(sql, dialect):
                    if read := _read_for(step, step.namespace, parts, step.at):
                        found[read.names] = read
    return list(found.values())


def _table_names(sql: Sql, dialect: Dialect) -> list[tuple[str, ...]]:
    """The table names in a query. After an internal error, every name that may be one."""
    from lakelint.sql.binding import tables_named
    from lakelint.sql.mentions import dotted_names

    return contained(
        sql.at.path, lambda: [*tables_named(sql, dialect)], lambda _: [*dotted_names(sql.text)]
    )


def _read_for(step: Query, namespace: Namespace, parts: tuple[str, ...], at: Spot) -> Read | None:
    if has_hole(parts[-1]) or ".".join(parts) in step.relations:
        return None
    names = namespace.names([ANY if has_hole(part) else part for part in parts])
    if not names:
        return None
    lookup = Lookup.DASHBOARD if namespace.of_dashboard else Lookup.BEST_FIT
    return Read(step.node, place_of(at), "", names[0], otherwise=tuple(names[1:]), lookup=lookup)


def _avoidable(fault: Diagnostic) -> Diagnostic:
    """A fault in SQL that some runs never reach, so it does not prove that the job fails."""
    if not fault.proven or fault.code is Code.NOT_ANALYSED:
        return fault
    return fault._replace(proof=Proof.AVOIDABLE, proven_by=None)


def compile_job(job: Job, dialect: Dialect, input_for: Callable[[Read], Input]) -> Compiled:
    compiled = _Compiler(job, dialect, input_for, Usage()).compiled()
    if job.queries:
        from lakelint.sql.parse import free_trees_if_many

        free_trees_if_many()
    return compiled


def bind_job(job: Job, dialect: Dialect, input_for: Callable[[Read], Input], usage: Usage) -> None:
    """Compiles a job only for what the binder tells `usage` on the way."""
    _Compiler(job, dialect, input_for, usage).compiled()


def index_job(
    job: Job,
    dialect: Dialect,
    input_for: Callable[[Read], Input],
    documents: Documents,
    trace: Callable[[Sql], Trace],
) -> "Index":
    """Compiles a job again, and keeps all that the binder noted."""
    from lakelint.sql.indexing import index_of

    compiler = _Compiler(job, dialect, input_for, Usage(for_index=True))
    compiler.compiled()
    traces = [(sql, trace(sql)) for sql in job.queries]
    return index_of(compiler.usage, compiler.written, compiler.results, documents, traces)


class _Compiler:
    def __init__(
        self, job: Job, dialect: Dialect, input_for: Callable[[Read], Input], usage: Usage
    ) -> None:
        self._job = job
        self._dialect = dialect
        self._rules = rules_of(dialect)
        self._input_for = input_for
        self.usage = usage
        self.written: list[Relation] = []  # What the job writes to each of its tables.
        # What each query gives, and whether it is a main query.
        self.results: list[tuple[Relation, bool]] = []
        self._sources: list[Read] = []
        self._found: list[Input] = []
        self._named: dict[str, Rows] = {}
        self._inputs: list[Rows] = []  # The inputs of the current step.
        # The steps whose relation nothing has read yet, such as rules and hooks.
        self._side_steps: dict[str, list[Rows]] = defaultdict(list)
        self._main_query = ANYTHING  # The result of the last query that has an `into`.

    def compiled(self) -> Compiled:
        job, usage = self._job, self.usage
        for step in job.steps:
            self._run(step)
        written = [self._output(table, usage) for table in job.tables]
        self.written = [relation for _, relation in written]
        for name in filter(None, (table.relation for table in job.tables)):
            self._side_steps.pop(name, None)
        diagnostics = {
            (each.code, each.subject, each.node, *each.at[1:]): each
            for each in usage.diagnostics
            if each.code is not Code.UNKNOWN_COLUMN or not is_supplied(each.subject, job)
        }
        return Compiled(
            self._sources,
            [self._with_side_steps(output) for output, _ in written],
            usage.uses(),
            usage.filters,
            usage.by_position,
            usage.equalities,
            list(diagnostics.values()),
            frozenset(usage.facts),
            *usage.count_reads(),
        )

    def _with_side_steps(self, output: Output) -> Output:
        side = [
            rows.relation.rows
            for name, steps in self._side_steps.items()
            for rows in steps
            if not name or rows.sources & output.sources
        ]
        return output._replace(rows=fingerprint_of([output.rows, *side])) if side else output

    def _output(self, table: Table, usage: Usage) -> tuple[Output, Relation]:
        if table.relation not in self._named:
            return Output(declared_schema(table)), Relation()
        return output_of(table, self._named[table.relation], self._job, usage, self._rules)

    def _run(self, step: Step) -> None:
        usage = self.usage
        usage.node, self._inputs = step.node, []
        count = len(usage.diagnostics)
        match step:
            case Read():
                relation = self._read(step)
            case Transform():
                relation = self._transform(step)
            case Query():
                relation = self._variants(step)
                self.results.append((relation, bool(step.into)))
            case Combine():
                relation = self._combine(step)
            case Promise():
                relation = self._promise(step)
            case Opaque():
                relation = self._opaque(step)
        if isinstance(step, (Query, Transform)) and not step.proves_faults:
            del usage.diagnostics[count:]
        if isinstance(step, Query) and not step.is_exact:
            usage.diagnostics[count:] = [
                _avoidable(each) if each.rests_on_counting else each
                for each in usage.diagnostics[count:]
                if each.code is not Code.SYNTAX
            ]
        if isinstance(step, Query) and step.is_avoidable:
            usage.diagnostics[count:] = map(_avoidable, usage.diagnostics[count:])
        if isinstance(step, Query) and step.into:
            self._main_query = relation
        elif isinstance(step, Query) and self._job.tables:
            relation = self._on_the_side(relation)
        sources = frozenset().union(*(rows.sources for rows in self._inputs))
        self._named[step.into] = Rows(relation, sources, together(r.opaque for r in self._inputs))
        if not isinstance(step, Read) and getattr(step, "decides_rows", True):
            self._side_steps[step.into].append(self._named[step.into])

    def _on_the_side(self, relation: Relation) -> Relation:
        """Compares a side query, such as an incremental one, with the main query.

        A field that it computes differently may affect any column, so it counts as deciding rows.
        """
        main = {key: field.fingerprint for key, field in self._main_query.fields.items()}
        fields = (part for part in relation.parts if isinstance(part, Field))
        others = [field for field in fields if main.get(field.name.lower()) != field.fingerprint]
        self.usage.filter_on(origin for field in others for origin in field.origins)
        return relation.with_rows(
            *(f"{field.name.lower()} {field.fingerprint}" for field in others)
        )

    def _input(self, name: str) -> Relation:
        self._side_steps.pop(name, None)
        self._inputs.append(self._named.get(name, Rows(ANYTHING)))
        return self._inputs[-1].relation

    def _read(self, step: Read) -> Relation:
        found = self._input_for(step)
        schema = found.schema
        if found.own is not None:
            schema = self._output(self._job.tables[found.own], Usage())[0].schema
        if step.lookup is Lookup.DECLARED and schema.others is Presence.UNLIKELY:
            schema = schema._replace(others=Presence.ABSENT)
        if not found.is_found:
            sql_name = Hole.NAME if step.written else ""
            schema = Schema(label=step.written or str(step.table), sql_name=sql_name)
        number = len(self._sources)
        self._sources.append(step)
        self._found.append(found)
        relation = Relation([Star(number, schema, step.at)], rows=schema.label)
        self._inputs.append(Rows(relation, frozenset([number])))
        return relation

    def _transform(self, step: Transform) -> Relation:
        rows = self._input(step.source)
        with self.usage.deciding_rows() if step.decides_rows else nullcontext():
            conditions = [self._value(item, rows, step) for item in step.uses]
        dropped = [self._value(item, rows, step) for item in step.drops]
        if step.decides_rows:
            self.usage.filter_on(together(value.origins for value in conditions))
        fields = {}
        for assign in step.assigns:
            name, reads, copy = assign.name, assign.reads, assign.copy
            keeps_type, gives = assign.keeps_type, assign.gives
            since = self.usage.mark()
            values = [
                self._value(item, rows, step, How.COPIED if copy else How.NAMED) for item in reads
            ]
            origins = together(value.origins for value in values)
            # A lone SQL expression knows whether it is a copy, and of what type.
            is_expression = len(reads) == 1 and isinstance(reads[0], Sql)
            is_same_type = keeps_type or is_expression or (gives == AS_READ and values)
            type = values[0].type if is_same_type else ValueType(gives.removeprefix(AS_READ))
            fingerprints = [value.fingerprint for value in values]
            fingerprint = (
                fingerprints[0]
                if keeps_type or is_expression
                else fingerprint_of([step.logic, *fingerprints])
            )
            origins = origins if copy or is_expression else derived(origins)
            field = Field(name.text, name.at, origins, type, fingerprint)
            is_copy = copy or (is_expression and any(origin.copy for origin in origins))
            fields[name.text.lower()] = self.usage.declare(field, since, is_copy=is_copy)
        if step.leads:
            others = rows.without(fields)
            relation = others.with_parts([*fields.values(), *others.parts])
        elif step.keep_others:
            relation = rows.without([name.text.lower() for name in step.drops]).overwritten(fields)
        else:
            relation = Relation(list(fields.values()), rows=rows.rows)
        if conditions or (step.logic and not (step.assigns or step.drops)):
            relation = relation.with_rows(step.logic, *(value.fingerprint for value in conditions))
        if step.adds_unknown:
            return relation.with_unknown(
                derived(together(v.origins for v in (*conditions, *dropped)))
            )
        return relation

    def _value(self, item: Name | Sql, rows: Relation, step: Step, how: How = How.NAMED) -> Field:
        if isinstance(item, Name):
            return self._column(item, rows, how)
        if rows.find(item.text.lower()):  # A name that SQL would have to quote.
            return self._column(Name(item.text, item.place_of(0, len(item.text))), rows, How.COPIED)

        from lakelint.sql.binding import Binding
        from lakelint.sql.statement import Unsupported

        def find_table(parts: tuple[str, ...], at: Spot) -> Relation | None:
            return self._input(parts[-1]) if parts[-1] in self._named else None

        try:
            return Binding(item, self._dialect, self.usage, find_table).expression(rows)
        except Unsupported as error:
            relation = self._unparsed(item, step, [rows], str(error))
            return Field("", item.at, relation.unknown or (), fingerprint=relation.rows)

    def _column(self, name: Name, rows: Relation, how: How = How.NAMED) -> Field:
        key, members = name.text.lower(), []
        if "." in key and not rows.find(key):
            key, *members = key.split(".")
        field = rows.find(key)
        if field is None and self._rules.longest_name:
            field = rows.find(self._rules.known_as(key, (f.name.lower() for f in rows.columns())))
        match = Match((), field, lacking=() if field else [rows])
        if field is None:
            self.usage.report_missing(name.text if not members else key, name.at, [rows])
            field = Field(name.text, name.at, rows.guess(key), fingerprint=key)
        if members:
            field = field._replace(origins=member_of(field.origins, tuple(members)), type=NO_TYPE)
        parts = [Word(part, name.at) for part in name.text.split(".")] if members else ()
        self.usage.use(field.origins, name.at, name.text, how, match, parts=parts)
        return field

    def _combine(self, step: Combine) -> Relation:
        relations = [self._input(name) for name in step.sources]
        fingerprints = [step.by.value]
        for pair in step.keys:
            with self.usage.deciding_rows(EdgeKind.JOIN):
                left, right = (self._column(name, self._input(side)) for side, name in pair)
                self.usage.filter_on((*left.origins, *right.origins))
            (_, first), (_, second) = pair
            self.usage.equate(first.at, first.text, left.origins, right.origins, second.at)
            fingerprints += [left.fingerprint, right.fingerprint]
        if step.by is CombineBy.POSITION:
            return by_position(relations, [step.at] * len(relations), self.usage, self._rules)
        if step.by is not CombineBy.JOIN:
            return by_name(relations, fills=step.by is CombineBy.NAME).with_rows(*fingerprints)
        taken: set[str] = set()
        for index, relation in enumerate(relations):
            relations[index] = relation.without(taken).joined_to(relations[:index])
            if step.numbers_repeats:
                repeats = (f for f in relation.columns() if f.name.lower() in taken)
                numbered = {f"{f.name.lower()}_1": f._replace(name=f"{f.name}_1") for f in repeats}
                relations[index] = relations[index].overwritten(numbered)
            taken.update(field.name.lower() for field in relation.columns())
        joined = side_by_side(relations)
        return Relation(joined.parts, joined.unknown, joined.rows, ordered=False).with_rows(
            *fingerprints
        )

    def _variants(self, step: Query) -> Relation:
        if not step.variants:
            return self._query(step, step.sql)
        diagnostics = self.usage.diagnostics
        count = len(diagnostics)
        relations, found = [], []
        for sql in (step.sql, *step.variants):
            relations.append(self._query(step, sql))
            found.append({(each.code, each.subject): each for each in diagnostics[count:]})
            del diagnostics[count:]
        for key, first in found[0].items():
            if all(key in each for each in found):
                is_doubted = first.proven and not all(each[key].proven for each in found)
                diagnostics.append(first._replace(proof=Proof.POSSIBLE) if is_doubted else first)
        on_some = {key: fault for each in found for key, fault in each.items() if fault.proven}
        diagnostics += [
            _avoidable(fault)
            for key, fault in on_some.items()
            if fault.code is not Code.NOT_ANALYSED and not all(key in each for each in found)
        ]
        return by_name(relations, fills=False)

    def _query(self, step: Query, sql: Sql) -> Relation:
        from lakelint.sql.binding import Binding
        from lakelint.sql.statement import Unsupported

        namespace, known = step.namespace, set(step.relations)

        def find_table(parts: tuple[str, ...], at: Spot) -> Relation | None:
            if has_hole(parts[-1]):
                return self._unfollowed(
                    step, map(self._input, step.relations.values()), NAMED_BY_TEMPLATE
                )
            if (name := step.relations.get(".".join(parts))) is not None:
                return self._input(name)
            if namespace and (read := _read_for(step, namespace, parts, at)):
                known.update(parts if self._input_for(read).is_found else ())
                return self._read(read)
            name = step.relations.get(parts[-1])
            return None if name is None else self._input(name)

        binding = Binding(sql, self._dialect, self.usage, find_table)
        try:
            return binding.query(wrapped=step.wrapped, known=known, declared=step.declared)
        except Unsupported as error:
            return self._unparsed(sql, step, list(self._visible_to(step, sql)), str(error))

    def _visible_to(self, step: Query, sql: Sql) -> Iterator[Relation]:
        from lakelint.sql.binding import tables_named

        yield from map(self._input, dict.fromkeys(step.relations.values()))
        for parts in tables_named(sql, self._dialect) if step.namespace else ():
            if step.namespace and (read := _read_for(step, step.namespace, parts, step.at)):
                yield self._read(read._replace(purpose=Purpose.REFER))

    def _unparsed(self, sql: Sql, step: Step, given: list[Relation], reason: str) -> Relation:
        """Stands in for SQL that cannot be bound. Any name in its text may be a column's use."""
        from lakelint.sql.mentions import mentions

        dialect = self._dialect.known_name
        words = [
            (name, Excerpt(sql, start, end)) for name, start, end in mentions(sql.text, dialect)
        ]
        is_certain = not isinstance(step, (Query, Transform)) or step.proves_faults
        self._mention(words, given, reason, How.MENTIONED if is_certain else How.NAMED)
        relation = self._unfollowed(step, given, reason) if is_certain or step.into else ANYTHING
        from lakelint.sql.clauses import words_of

        return relation.with_rows(*words_of(sql.text, dialect))

    def _opaque(self, step: Opaque) -> Relation:
        given = [self._input(name) for name in step.sources]
        self._mention(step.words, given, step.reason, How.MENTIONED)
        if step.into and given and any(table.relation for table in self._job.tables):
            self.usage.report(Diagnostic(Code.NOT_ANALYSED, step.at, step.reason, step.node))
        relation = self._unfollowed(step, given, step.reason)
        return relation.with_rows(*(word.text for word in step.words))

    def _mention(
        self, words: Iterable[tuple[str, Spot]], given: list[Relation], reason: str, how: How
    ) -> None:
        known: dict[str, Origins] = {}
        for word, at in words:
            if (key := word.lower()) not in known:
                known[key] = doubted(together(each.origins(key) for each in given), reason)
            self.usage.use(known[key], at, word, how)

    def _unfollowed(self, step: Step, given: Iterable[Relation], reason: str) -> Relation:
        given = list(given)
        origins = together(relation.everything(reason) for relation in given)
        self.usage.filter_on(self.usage.use(origins, step.at, ANY_COLUMN))
        self._inputs.append(Rows(ANYTHING, opaque=origins))
        return Relation(unknown=origins, rows=fingerprint_of(relation.rows for relation in given))

    def _promise(self, step: Promise) -> Relation:
        """Checks that the table which a contract describes has the columns that it promises."""
        rows = self._input(step.source)
        (star,) = rows.stars
        found = self._found[star.source]
        kept = [name for name in step.columns if rows.find(name.text.lower())]
        # Many tables share a bare name, so most columns must agree for this to be the table.
        if not found.is_found or not (found.is_qualified or 2 * len(kept) >= len(step.columns)):
            return Relation()
        for name in step.columns:
            key = name.text.lower()
            origins = self.usage.use(rows.origins(key), name.at, name.text, How.COPIED)
            if name in kept:
                self.usage.establish(FactKind.GIVES, key)
            elif rows.presence(key) is Presence.ABSENT:
                message = (
                    f"the contract promises `{name.text}`, which {star.schema.label} does not give"
                )
                self.usage.report(
                    Diagnostic(
                        Code.CONTRACT_MISMATCH, name.at, message, key, causes(origins)
                    )._replace(
                        proof=Proof.of(found.is_qualified), proven_by=Fact(FactKind.GIVES, key)
                    )
                )
        return Relation()

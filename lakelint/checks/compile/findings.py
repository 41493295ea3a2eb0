"""Turns the diagnostics of a graph into findings."""

from collections.abc import Collection, Iterable, Iterator

from lakelint.checks.compile.catalogue import RULES
from lakelint.checks.compile.near_misses import mistyped_inputs
from lakelint.checks.compile.source_reads import help_with_listing
from lakelint.checks.compile.source_typos import mistyped_columns
from lakelint.checks.context import Context, Outcome
from lakelint.checks.rules import UNREADABLE, Problem
from lakelint.documents import YAML_SUFFIXES, Fault
from lakelint.findings import Finding, Severity
from lakelint.findings.change import Coverage, some_names
from lakelint.graph.batches import compiled_in_batches
from lakelint.graph.comparison import Comparison, Diagnosed
from lakelint.graph.faultless import Supplies, needs_of
from lakelint.graph.structure import diagnostics_of
from lakelint.graph.units import files_of
from lakelint.model.diagnostics import NULL_FILLED, Code, Diagnostic, Proof
from lakelint.model.jobs import Basis, Job
from lakelint.model.sql_text import has_stand_in, is_written, place_of
from lakelint.sql.schemas import Presence
from lakelint.tree.external import is_external, is_installed

# Why an unproven diagnostic of each kind may be no fault after all.
_UNLESS = {
    Code.UNKNOWN_COLUMN: "unless the table has columns that it does not declare",
    Code.UNKNOWN_TABLE: "unless it is a struct that the table does not declare",
    Code.UNKNOWN_TYPE: "unless the database defines it",
    Code.SYNTAX: "unless the engine is of a recent version",
    Code.UNKNOWN_FUNCTION: "unless it is stored in the warehouse, or new to the engine",
    Code.TYPE_MISMATCH: "unless the engine converts it; state the `dialect` to know",
    Code.UNION_MISMATCH: "unless the engine converts it; state the `dialect` to know",
    Code.UNKNOWN_RESOURCE: "unless a package or the adapter defines it",
    Code.UNUSED_PROPERTIES: "unless it is a package's",
    Code.UNSET_VARIABLE: "unless the run gives it with --vars",
}
# An edit to another file brings these, such as one that takes a variable's value away.
_OF_DEFINITIONS = (Code.UNKNOWN_RESOURCE, Code.UNUSED_PROPERTIES, Code.UNSET_VARIABLE)
_OF_ENGINES_WORDS = (Code.UNKNOWN_FUNCTION, Code.UNKNOWN_TYPE, Code.SYNTAX)
_AVOIDED = "unless no run takes this branch of the template"
_MOST_NAMED = 20


def jobs_in_scope(context: Context) -> list[Job]:
    catalog = context.graph.catalog
    paths = catalog.files_in(context.scope)
    # A model's tests are read with it, though they are written in a properties file.
    if any(path.lower().endswith(YAML_SUFFIXES) for path in paths):
        return catalog.written_in(paths)
    wanted, jobs = set(paths), (job for path in paths for job in catalog.in_file(path))
    return [job for job in jobs if job.path in wanted or wanted & files_of(job)]


def in_tree(context: Context, without: Iterable[Diagnosed] = ()) -> Outcome:
    left_out = {(job, each.code, each.subject, each.between) for job, each in without}
    graph, jobs = context.graph, jobs_in_scope(context)
    catalog = graph.catalog
    paths = catalog.files_in(context.scope)
    needs = {job: needs_of(job) for job in jobs}
    to_compile = [job for job in jobs if needs[job] is None]
    for done, _ in enumerate(compiled_in_batches(graph, to_compile)):
        context.progress(done, len(to_compile))
    found, supplies = [], Supplies(graph)
    for job, needed in needs.items():
        if needed is not None and supplies.meet(job, needed):
            continue
        found += [
            (job, each)
            for each in diagnostics_of(graph, job)
            if (job, each.code, each.subject, each.between) not in left_out
        ]
    findings = findings_of(found, jobs, context)
    findings += unreadable((f for path in paths for f in catalog.faults.get(path, ())), context)
    return Outcome(findings, paths, coverage=coverage_of(jobs, context))


def in_change(context: Context) -> Outcome:
    if not context.changed:
        return Outcome([], [])
    comparison = context.comparison
    return brought_by(comparison, list(comparison.new_diagnostics()), context)


def before_change(context: Context) -> Outcome:
    """The faults of the head that the base has too, whether or not the change reaches them."""
    return in_tree(context, context.comparison.new_diagnostics() if context.changed else ())


def brought_by(comparison: Comparison, new: list[Diagnosed], context: Context) -> Outcome:
    """What a change brings: new faults, and edits that could not be checked."""
    head = comparison.head.catalog
    changed = set(context.changed)
    edited = [job for job in comparison.after if job.path in changed and not job.only_observes]
    unchecked = [
        (j, d) for j in edited for d in comparison.proven(j) if d.code is Code.NOT_ANALYSED
    ]
    likely = [
        (job, _as_warning(each))
        for job, each in new
        if _is_likely(job, each) and _is_from_change(job, each, comparison, changed)
    ]
    graded = [(j, _graded_by_base(j, d, comparison)) for j, d in new]
    if any(each.proven for _, each in graded):
        from lakelint.checks.compile.second_engine import excused

        graded = excused(graded, comparison.base, changed)
    graded += [(job, each) for job in edited for each in mistyped_inputs(job, comparison)]
    graded += [(job, each) for job in edited for each in mistyped_columns(job, comparison)]
    # Of two findings in one place, the later stays.
    findings = findings_of([*likely, *graded, *unchecked], comparison.after, context, changed)
    findings += unreadable(new_faults(comparison, changed), context)
    files = {job.path for job in comparison.after if job.tables}
    files.update(changed & head.units_by_path.keys())
    wanted = set(reached(context, {finding.span.path for finding in findings} | files))
    return Outcome(
        [finding for finding in findings if finding.span.path in wanted],
        sorted(files & wanted),
        coverage=coverage_of([job for job in comparison.after if job.path in wanted], context),
    )


def _graded_by_base(job: Job, fault: Diagnostic, comparison: Comparison) -> Diagnostic:
    """Sets the severity of a fault by what the base had.

    A stale description is only a note if the base lacked the column too, since nobody reads it.
    A column that is filled with nulls is an error only if it had values at the base.
    """
    if fault.between == NULL_FILLED and _had_values(job, fault.subject, comparison):
        return fault._replace(severity=None)
    if fault.code is not Code.STALE_DOCS:
        return fault
    tables = (table for old in comparison.earlier(job) for table in old.tables)
    schemas = map(comparison.base.schema, tables)
    may_have_gone = any(fault.subject in schema.columns or schema.others for schema in schemas)
    return fault if may_have_gone else fault._replace(severity=Severity.NOTE)


def _had_values(job: Job, key: str, comparison: Comparison) -> bool:
    base = comparison.base
    for old in comparison.earlier(job):
        lacking = {
            d.subject for d in base.compiled(old).diagnostics if d.code is Code.CONTRACT_MISMATCH
        }
        if key not in lacking and any(key in base.schema(table).columns for table in old.tables):
            return True
    return False


def _is_likely(job: Job, fault: Diagnostic) -> bool:
    """Whether an unproven fault deserves a warning. Not if a `mesh` rule reports it already."""
    is_told = fault.proven or fault.code in dict(job.former_codes)
    lacks_proof = fault.code in _UNLESS and (fault.proof is Proof.LIKELY or not fault.proven_by)
    return (lacks_proof or fault.proof is Proof.AVOIDABLE) and not is_told


def _is_from_change(job: Job, fault: Diagnostic, comparison: Comparison, changed: set[str]) -> bool:
    """What other jobs of the base also went without probably comes from outside the repository."""
    if fault.code in _OF_DEFINITIONS:
        return (fault.code, fault.subject) not in comparison.read_faults_of_base
    return job.path in changed or _is_from_edited_macro(job, fault, comparison)


def _is_from_edited_macro(job: Job, fault: Diagnostic, comparison: Comparison) -> bool:
    """Whether an edit of a macro or a variable brings words that the engine may not know."""
    if fault.code not in _OF_ENGINES_WORDS or not job.definition:
        return False
    earlier = (old.definition for old in comparison.earlier(job))
    return any(old and old.templates != job.definition.templates for old in earlier)


def _as_warning(fault: Diagnostic) -> Diagnostic:
    unless = _AVOIDED if fault.proof is Proof.AVOIDABLE else _UNLESS[fault.code]
    message = f"{fault.message} ({unless})"
    severity = Severity.NOTE if fault.severity is Severity.NOTE else Severity.WARNING
    return fault._replace(message=message, severity=severity, proof=Proof.PROVEN)


def new_faults(comparison: Comparison, changed: Collection[str]) -> list[Fault]:
    """Why the files that a change edits, or makes unreadable, cannot be read."""
    known = comparison.base.catalog.faults
    return [
        fault
        for path, found in comparison.head.catalog.faults.items()
        for fault in found
        if path in changed or fault.place.path in changed or path not in known
    ]


def reached(context: Context, paths: Collection[str]) -> list[str]:
    """Of the files that a change affects, those whose findings are wanted.

    A file outside the scope counts if it is not itself edited, and a file in the scope is.
    """
    inside, changed = set(context.in_scope(paths)), set(context.changed)
    is_cause_inside = bool(context.in_scope(changed))
    own = (path for path in paths if not is_external(path))
    return [path for path in own if path in inside or (is_cause_inside and path not in changed)]


def findings_of(
    found: Iterable[Diagnosed], jobs: Iterable[Job], context: Context, changed: Collection[str] = ()
) -> list[Finding]:
    """The findings for the proven diagnostics. `jobs` are all that were checked, faulty or not."""
    proven = [(job, each) for job, each in found if each.proven]
    # A syntax error says why the rest was not analysed.
    not_sql = {(job, each.node) for job, each in proven if each.code is Code.SYNTAX}
    faults = [
        (job, each)
        for job, each in _stale_docs_merged(proven)
        if each.code is not Code.NOT_ANALYSED or (job, each.node) not in not_sql
    ]
    sharing = None
    if any(job.project for job, _ in faults):
        from lakelint.checks.compile.sharing import Sharing

        sharing = Sharing(faults, jobs, changed, context)
    findings = {}
    for number, (job, each) in enumerate(faults):
        at, message, severity = place_of(each.at), each.message, each.severity
        if job.holds_secret or has_stand_in(message):
            from lakelint.checks.written import quoting_as_written

            message = quoting_as_written(message, each.at, context.documents, job.holds_secret)
        if each.code is Code.NOT_ANALYSED:
            message = f"{job.name} was not analysed: {message}"
            matters = not job.only_observes or each.severity is Severity.WARNING
            severity = Severity.WARNING if at.path in changed and matters else None
        problem = Problem(at, message, severity=severity)
        if each.code is Code.UNKNOWN_COLUMN:
            problem = problem._replace(help=help_with_listing(context.graph, job, each))
        if each.suggestion and is_written(each.at):
            problem = problem._replace(suggestion=each.suggestion)
        if is_external(job.path):
            if not (moved := _on_own_table(problem, job, each, context)):
                continue
            problem = moved
        finding = RULES[each.code].finding(problem, context.documents)
        former = dict(job.former_codes).get(each.code, "")
        shared = sharing.of(number, finding) if sharing else None
        # A package's file is compiled in each project that installs it.
        findings[finding.rule, finding.span, each.subject] = finding._replace(
            former_rule=former, about=each.subject, job_path=job.path, shared=shared
        )
    return list(findings.values())


def _on_own_table(
    problem: Problem, job: Job, fault: Diagnostic, context: Context
) -> Problem | None:
    """Turns a fault in another checkout into a warning on the table here that its job reads."""
    graph = context.graph
    reads = [read for read in graph.compiled(job).sources if read.node == fault.node]
    reads += graph.compiled(job).sources
    own = (t for read in reads for t in graph.find(read, job).tables if not is_external(t.at.path))
    if fault.code is Code.NOT_ANALYSED or (table := next(own, None)) is None:
        return None
    message = f"{job.name}, in another checkout, now has a fault: {problem.message}"
    return Problem(table.at, message, severity=Severity.WARNING, related=((problem.at, "here"),))


def _stale_docs_merged(found: list[Diagnosed]) -> Iterator[Diagnosed]:
    """Merges a job's stale descriptions into one diagnostic, on the first of the most severe."""
    stale: dict[Job, list[Diagnostic]] = {}
    for job, each in found:
        if each.code is Code.STALE_DOCS:
            stale.setdefault(job, []).append(each)
        else:
            yield job, each
    for job, faults in stale.items():
        first, *others = sorted(faults, key=lambda each: each.severity is Severity.NOTE)
        names = some_names([f"`{each.subject}`" for each in others], _MOST_NAMED) if others else ""
        also = f" (nor has it {names})" if others else ""
        yield job, first._replace(message=first.message + also)


def unreadable(faults: Iterable[Fault], context: Context) -> list[Finding]:
    own = (fault for fault in dict.fromkeys(faults) if not is_external(fault.place.path))
    return [UNREADABLE.finding(Problem(*fault), context.documents) for fault in own]


def coverage_of(jobs: Iterable[Job], context: Context) -> Coverage:
    """A table counts once, however many projects build it."""
    graph = context.graph
    analysed: dict[object, bool] = {}
    known: dict[object, bool] = {}
    reads: dict[object, tuple[int, int]] = {}
    dialects = set()
    packages: set[str] = set()
    for job in jobs:
        is_left_out = context.options.excludes(job.path) or is_installed(job.path)
        if job.only_observes or not job.tables or is_left_out:
            continue
        packages.update(job.project.installed if job.project else ())
        compiled = graph.compiled(job)
        reads[job.tables[0].at] = compiled.column_reads, compiled.checked_reads
        failed = (
            each.code in (Code.NOT_ANALYSED, Code.SYNTAX)
            for each in compiled.diagnostics
            if each.proven
        )
        is_whole = job.path not in graph.catalog.faults and not any(failed)
        for table in job.tables:
            analysed[table.at] = is_whole and analysed.get(table.at, True)
            is_known = graph.schema(table).others is not Presence.UNKNOWN
            known[table.at] = is_known and known.get(table.at, True)
        dialect = graph.dialect(job)
        if job.project or dialect.basis is Basis.STATED:
            dialects.add(
                dialect.name if dialect.basis is Basis.STATED else f"{dialect.name} (guessed)"
            )
    return Coverage(
        len(analysed),
        sum(analysed.values()),
        tuple(sorted(dialects)),
        sum(known.values()),
        sum(named for named, _ in reads.values()),
        sum(checked for _, checked in reads.values()),
        tuple(sorted(packages)),
    )

"""Finds the models that a project may run on another engine than the one that its profile names.

A project that moves from Spark to Trino builds some models on each for months, and chooses them
by tag. Its profile names one engine. If several models of the base have the same `lateral view`
that Trino refuses, then one more model with syntax that Trino refuses is no proof of a break. Nor
is a clash of types in a model that the change does not edit, since either engine may build it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import islice
from zlib import crc32

from lakelint.graph.comparison import Diagnosed
from lakelint.graph.graph import Graph
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.severity import Severity

_FILES_SAMPLED = 300
_MODELS_COMPILED = 30  # Of those in the sample that seem to have another engine's syntax.
_PRECEDENTS = 5
_ENGINE_CODES = (
    *(Code.UNKNOWN_FUNCTION, Code.UNKNOWN_TYPE, Code.ARGUMENT_COUNT),
    *(Code.TYPE_MISMATCH, Code.INVALID_WINDOW),
)
# The subjects of the union mismatches that are not of types.
_NON_TYPE_SUBJECTS = ("width", "names", "values")


def excused(found: list[Diagnosed], base: Graph, edited: Collection[str]) -> list[Diagnosed]:
    """Puts one warning in place of the engine's refusals in each model of a second engine."""
    refusals: dict[Job, list[Diagnostic]] = defaultdict(list)
    for job, fault in found:
        if job.project and fault.proven and _is_refusal(fault, base.dialect(job).known_name):
            refusals[job].append(fault)
    alike = {(job.project, job.dialect): job for job in refusals}
    usual = {key: _usual_refusals(job, base) for key, job in alike.items()}
    warnings, replaced = [], set[int]()
    for job, faults in refusals.items():
        known = usual[job.project, job.dialect]
        signs = (each for each in faults if each.code is Code.SYNTAX or each.message in known)
        first = next(signs, None if job.path in edited else faults[0])
        if known and first:
            message = f"{first.message} (unless another engine builds it, as other models suggest)"
            warnings.append((job, first._replace(message=message, severity=Severity.WARNING)))
            replaced.update(map(id, faults))
    return [*(each for each in found if id(each[1]) not in replaced), *warnings]


def _is_refusal(fault: Diagnostic, engine: str) -> bool:
    """Whether another engine may take the SQL. A syntax error that names none fails in all."""
    names_engine = fault.code is Code.SYNTAX and fault.subject.startswith(f"syntax error: {engine}")
    is_of_types = fault.code is Code.UNION_MISMATCH and fault.subject not in _NON_TYPE_SUBJECTS
    return bool(engine) and (names_engine or is_of_types or fault.code in _ENGINE_CODES)


def _usual_refusals(job: Job, base: Graph) -> set[str]:
    """The messages that several models of the base get, in the job's project and dialect."""
    from lakelint.sql.clues import has_foreign_syntax

    engine = base.dialect(job).known_name
    units = sorted(base.catalog.outlines, key=lambda unit: crc32(ascii(unit).encode()))
    foreign = (
        other
        for other in base.catalog.jobs(units[:_FILES_SAMPLED])
        if other.tables and (other.project, other.dialect) == (job.project, job.dialect)
        if any(has_foreign_syntax(sql.text, engine) for sql in other.queries[:1])
    )
    counts: Counter[str] = Counter()
    for other in islice(foreign, _MODELS_COMPILED):
        faults = base.compiled(other).diagnostics
        counts.update(
            {each.message for each in faults if each.proven and _is_refusal(each, engine)}
        )
    return {message for message, count in counts.items() if count >= _PRECEDENTS}

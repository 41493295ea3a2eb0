"""Finds the models that a project runs on another engine than the one that its profile names.

A project that moves from Spark to Trino builds some models on each for months, and chooses them
by tag. Its profile names one engine. If several models of the base have the same `lateral view`
that Trino refuses, then one more such model is no proof of a break.
"""

from collections import defaultdict
from itertools import islice
from zlib import crc32

from lakelint.graph.graph import Graph
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Excerpt

_FILES_SAMPLED = 200
_MODELS_COMPILED = 20  # Of the sample, for each fault.
_PRECEDENTS = 5
_OF_THE_ENGINE = (
    *(Code.UNKNOWN_FUNCTION, Code.UNKNOWN_TYPE, Code.ARGUMENT_COUNT),
    *(Code.TYPE_MISMATCH, Code.INVALID_WINDOW),
)


def excused(found: list[tuple[Job, Diagnostic]], base: Graph) -> list[tuple[Job, Diagnostic]]:
    """Puts one warning in place of the engine's refusals in each model of a second engine."""
    refusals: dict[Job, list[Diagnostic]] = defaultdict(list)
    for job, fault in found:
        if job.project and fault.proven and _is_refusal(fault, base.dialect(job).known_name):
            refusals[job].append(fault)
    if not refusals:
        return found
    units = sorted(base.catalog.outlines, key=lambda unit: crc32(ascii(unit).encode()))
    sample = [job for job in base.catalog.jobs(units[:_FILES_SAMPLED]) if job.tables]
    warnings, replaced = [], set[int]()
    for job, faults in refusals.items():
        if usual := next((each for each in faults if _is_usual(job, each, sample, base)), None):
            message = f"{usual.message} (unless another engine builds it, as other models suggest)"
            warnings.append((job, usual._replace(message=message, severity=Severity.WARNING)))
            replaced.update(map(id, faults))
    return [*(each for each in found if id(each[1]) not in replaced), *warnings]


def _is_refusal(fault: Diagnostic, engine: str) -> bool:
    """Whether another engine may take the SQL. A syntax error that names no engine is in all."""
    names_engine = fault.code is Code.SYNTAX and fault.subject.startswith(f"syntax error: {engine}")
    return bool(engine) and (names_engine or fault.code in _OF_THE_ENGINE)


def _is_usual(job: Job, fault: Diagnostic, sample: list[Job], base: Graph) -> bool:
    """Whether several models of the base, in the job's project and dialect, have the same fault."""
    if not isinstance(fault.at, Excerpt):
        return False
    text = fault.at.sql.text[fault.at.start : fault.at.end].lower()
    candidates = (
        other
        for other in sample
        if (other.project, other.dialect) == (job.project, job.dialect)
        and any(text in sql.text.lower() for sql in other.queries)
    )
    precedents = sum(
        any(d.proven and d.message == fault.message for d in base.compiled(other).diagnostics)
        for other in islice(candidates, _MODELS_COMPILED)
    )
    return precedents >= _PRECEDENTS

"""Notes on each fault of a project what it may have in common with the faults of other models.

`selection/floods.py` folds the findings by these notes, once it is known which are reported.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from lakelint.checks.compile.catalogue import RULES
from lakelint.checks.compile.macro_faults import InMacro, on_macros
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.documents import Place
from lakelint.findings import Finding
from lakelint.findings.finding import FLOOD, Shared
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Excerpt, is_written
from lakelint.tree.external import is_external


class Sharing:
    def __init__(
        self,
        faults: Sequence[tuple[Job, Diagnostic]],
        jobs: Iterable[Job],
        changed: Collection[str],
        context: Context,
    ) -> None:
        self._faults = faults
        self._context = context
        self._on_macros = on_macros(faults, jobs, changed, context)

    def of(self, number: int, finding: Finding) -> Shared | None:
        """The notes for `faults[number]`, from which `finding` was made."""
        job, fault = self._faults[number]
        if not job.project or is_external(job.path):
            return None
        shared = Shared(job.name, job.is_test, self._likeness(job, fault))
        if found := self._on_macros.get(number):
            name = found.macro.text.rpartition(".")[2]
            return shared._replace(macro=name, on_macro=self._on_macro(found, fault, finding))
        return shared

    def _on_macro(self, found: InMacro, fault: Diagnostic, finding: Finding) -> Finding:
        message, about = finding.message, fault.subject
        if fault.code is Code.NOT_ANALYSED:
            message = f"this SQL was not analysed: {found.message or fault.message}"
        elif fault.code is Code.SYNTAX:  # Each model may word it in its own way.
            message, about = f"syntax error: {found.message}" if found.message else message, ""
        suggestion = fault.suggestion
        if suggestion and suggestion.written.lower() != found.at.word.lower():
            suggestion = None
        problem = Problem(found.at, message, severity=finding.severity, suggestion=suggestion)
        return RULES[fault.code].finding(problem, self._context.documents)._replace(about=about)

    def _likeness(self, job: Job, fault: Diagnostic) -> str:
        if fault.code is Code.UNKNOWN_MACRO:
            return fault.message
        if fault.code is Code.UNKNOWN_TABLE and isinstance(fault.at, Place) and fault.causes:
            name = self._context.graph.compiled(job).sources[fault.causes[0][0]].table
            # A source that is gone takes all of its tables with it.
            holder = (name.space, *name.parts[:-1])
            is_gone = len(self._faults) >= FLOOD and holder not in self._holders
            return repr(holder) if is_gone else fault.subject
        if isinstance(fault.at, Excerpt) and not job.is_test and not is_written(fault.at):
            from lakelint.checks.written import as_written

            return f"{fault.message} {as_written(fault.at, self._context.documents)}"
        # One list that is pasted twice, or two stars, repeat many columns of one table.
        return f"{job.path} {job.name}" if fault.code is Code.DUPLICATE_COLUMN else ""

    @cached_property
    def _holders(self) -> set[tuple[object, ...]]:
        """The sources and packages that have a table."""
        tables = self._context.graph.catalog.tables()
        return {(name.space, *name.parts[:-1]) for table in tables for name in table.names}

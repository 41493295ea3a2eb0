"""The tables that a change adds, renames, enables or disables."""

from collections.abc import Sequence

from lakelint.checks.compile.findings import reached
from lakelint.checks.logic.account import Account
from lakelint.checks.logic.clause_names import listed
from lakelint.checks.logic.code import JobCode
from lakelint.checks.logic.edit_kinds import code_of
from lakelint.checks.logic.effects import whole_work
from lakelint.checks.logic.reached import described
from lakelint.checks.logic.table_edits import MOST_COLUMNS
from lakelint.documents import YAML_SUFFIXES
from lakelint.findings.change import Change, some_names
from lakelint.findings.logic import (
    Effect,
    Remark,
    Rewrite,
    Risk,
    Storage,
)
from lakelint.graph.graph import Graph
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.jobs import Job
from lakelint.model.tables import SourceTable, Table
from lakelint.sql.relations import UNNAMED

_NEW = {Storage.REBUILT: "table", Storage.HISTORY: "snapshot"}


class TableFates:
    def __init__(self, account: Account, changes: Sequence[Change]) -> None:
        self._account = account
        self._base, self._head = account.context.base_graph, account.context.graph
        removals = [each for each in changes if each.kind is ChangeKind.ASSET_REMOVED]
        self._unread = {each.asset for each in removals if each.is_unread_removal}
        self.withdrawn: list[Remark] = []  # As in `Overview`.

    def tell_new(self, table: Table) -> None:
        account, job = self._account, self._head.catalog.writer[table]
        if job.path in self._base.catalog.faults:
            return  # The base may have had it.
        if not isinstance(table, SourceTable) and self._was_built(table, job):
            self._tell_rebuilt(table, job)
            return
        account.named.add(table.label.rpartition(".")[2])
        if isinstance(table, SourceTable):
            account.remark(table, "is new")
            return
        earlier = self._base.catalog.in_file(account.moves.get(job.path, ""))
        formers = {old.label for each in earlier for old in each.tables}
        if len(formers) == 1 and table.label not in formers:
            lines = account.files.lines(job.path)
            words = f"is {'edited and ' if lines else ''}renamed to `{table.label}`"
            self._withdraw(formers.pop(), words, lines)
            account.told.add(job.path)
        elif _is_disabled(self._base, job):
            words = f"is now enabled, as {self._novelty(table, job)}"
            account.remark(table, words, account.files.lines(job.path))
        else:
            account.remark(table, f"is {self._novelty(table, job)}")

    def _was_built(self, table: Table, job: Job) -> bool:
        """Whether the base built the same file under the same name, as another project may."""
        earlier = self._base.catalog.in_file(self._account.moves.get(job.path, job.path))
        return any(t.label == table.label for j in earlier if not j.why_not_run for t in j.tables)

    def _tell_rebuilt(self, table: Table, job: Job) -> None:
        """Such a table is not new, but it has no predecessor to be compared with."""
        files = self._account.files
        if job.path not in files.paths:
            self._account.remark(table, "is now built by another project, or in another place")
        elif files.has_edit_besides_switch(job.path):
            words = "it is edited and built in another project or place, so it was not compared"
            self._account.change(table, Effect(Risk.UNKNOWN, words, tuple(files.lines(job.path))))

    def tell_gone(self) -> None:
        """Tells the tables that are disabled from those that are deleted."""
        account = self._account
        comparison = account.context.comparison
        kept = {table.label for job in comparison.after for table in job.tables}
        for job in comparison.before:
            for table in (table for table in job.tables if table.label not in kept):
                account.named.add(table.label.rpartition(".")[2])
                if _is_disabled(self._head, job) and reached(account.context, [job.path]):
                    self._withdraw(table.label, "is disabled, and no longer built")
                    account.told.add(job.path)

    def _withdraw(self, name: str, words: str, edits: Sequence[Rewrite] = ()) -> None:
        """A table that is still read has a finding, and this only says what became of it."""
        remarks = self.withdrawn if name in self._unread else self._account.remarks
        remarks.append(Remark(name, words, tuple(edits)))
        self._account.not_removed.add((name, ""))

    def _novelty(self, table: Table, job: Job) -> str:
        head = self._head
        kind = _NEW.get(described(head, table).storage, "incremental table")
        kind = "seed" if job.definition and job.definition.rows_in_file else kind
        reads = (read for read in head.compiled(job).sources if read.loads)
        inputs = listed(t.label for r in reads for t in head.find(r, job).tables if t is not table)
        work = whole_work(JobCode(job, head))
        made = f", made from {inputs}" if inputs else ""
        columns = [f"`{c.name}`" for k, c in head.schema(table).columns.items() if UNNAMED not in k]
        has = f"; it has {some_names(columns, MOST_COLUMNS)}" if columns else ""
        return f"a new {kind}{made}{work and '; it '}{work}{has}"


def _is_disabled(graph: Graph, job: Job) -> bool:
    """Whether a graph has the file of another revision's job, and builds nothing of it."""
    catalog, path = graph.catalog, job.path
    if not job.project or path.endswith(YAML_SUFFIXES) or path in catalog.faults:
        return False
    text = graph.revision.documents[path].text if path in catalog.units_by_path else ""
    is_built = any(each.tables and not each.why_not_run for each in catalog.in_file(path))
    return bool(code_of(text)) and not is_built

"""The part of two graphs in which they can differ.

If a commit turns `select id, amount from raw` into `select id from raw`, that job is compared, and
so are the jobs that read its table. Their readers follow only if their own schemas then differ.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse

from lakelint.graph.batches import compiled_in_batches
from lakelint.graph.graph import Graph
from lakelint.graph.outlines import own_digest
from lakelint.graph.rivals import rivals_of
from lakelint.graph.structure import diagnostics_of, is_of_own_function
from lakelint.model.diagnostics import Code, Diagnostic, Proof
from lakelint.model.jobs import Job
from lakelint.model.tables import Table, access_of

Diagnosed = tuple[Job, Diagnostic]


class Comparison:
    """The jobs that a change edits or reaches, at the base (`before`) and the head (`after`).

    A job that is the same in both trees, with the same inputs, compiles the same and is left out.
    """

    def __init__(self, base: Graph, head: Graph) -> None:
        self.base = base
        self.head = head
        removed, added = _only_in(base, head), _only_in(head, base)
        self._edited = {*removed, *added}
        self._shared: dict[Job, None] = {}  # The unchanged jobs that the change reaches.
        self._follow(removed, added)
        self.before = [*removed, *self._shared]
        self.after = [*added, *self._shared]

    def _follow(self, removed: list[Job], added: list[Job]) -> None:
        """Adds the readers of each table whose interface differs, until none is left."""
        pending = [(removed, added)]
        while pending:
            old, new = pending.pop()
            sides = [_interfaces(self.base, old), _interfaces(self.head, new)]
            changed = [
                t for a, b in (sides, sides[::-1]) for key in a.keys() - b.keys() for t in a[key]
            ]
            reached = [job for table in sorted(changed, key=_order) for job in self._around(table)]
            for graph, jobs in ((self.base, old), (self.head, new)):
                cycles = {id(cycle): cycle for job in jobs if (cycle := graph.cycles.get(job))}
                reached += [member for cycle in cycles.values() for member in cycle]
            fresh = [
                j for j in dict.fromkeys(reached) if j not in self._edited and j not in self._shared
            ]
            if fresh:
                self._shared.update(dict.fromkeys(fresh))
                self.base.catalog.share(self.head.catalog, fresh)
                self.head.catalog.share(self.base.catalog, fresh)
                pending.append((fresh, fresh))

    def _around(self, table: Table) -> Iterator[Job]:
        """The jobs that may read a table, and those that claim its name."""
        yield from self.head.may_read(table)
        catalog = self.head.catalog
        yield from (catalog.writer[rival] for rival in rivals_of(catalog, table))

    def earlier(self, job: Job) -> list[Job]:
        """The jobs of the base that became a job of the head; none if that job is new."""
        if job not in self._edited:
            return [job]
        namesakes = self._by_name.get(job.name, [])
        return [old for old in namesakes if old.path == job.path] or namesakes

    def counterpart(self, job: Job) -> Job | None:
        """The one of the `earlier` jobs that is most like a job. Two projects may build a file."""
        earlier = self.earlier(job)
        if len(earlier) > 1:
            # A unit names its file, and then the projects in whose run it is read.
            run = self.head.catalog.unit_of(job)[2:]
            earlier = [
                old for old in earlier if self.base.catalog.unit_of(old)[2:] == run
            ] or earlier
        return next((old for old in earlier if old.role is job.role), None)

    def proven(self, job: Job) -> list[Diagnostic]:
        """A job's diagnostics. Any that a fact of the base proves is marked as proven."""
        found = diagnostics_of(self.head, job)
        if not any(each.proven_by and not each.proven for each in found):
            return found
        facts = {fact for old in self.earlier(job) for fact in self.base.compiled(old).facts}
        return [
            each._replace(proof=Proof.PROVEN) if each.proven_by in facts else each for each in found
        ]

    def new_diagnostics(self) -> Iterator[Diagnosed]:
        """The head's diagnostics that the base does not have, proven or not."""
        names = {job.name for job in self.after}
        # A job that was renamed keeps its faults.
        of_gone = self._faults(job for job in self.before if job.name not in names)
        for job in self.after:
            if found := self.proven(job):
                earlier = self.earlier(job)
                known = self._faults(earlier) if earlier else of_gone
                for each in found:
                    same = [known[key] for key in _identities(each) if key in known]
                    is_new = not same or (each.proven and not any(same) and not each.proven_by)
                    if is_new and not self._is_of_known_function(each):
                        yield job, each

    def _is_of_known_function(self, fault: Diagnostic) -> bool:
        """Whether the repository creates the function at fault, or the base calls it too."""
        if fault.code is Code.UNKNOWN_FUNCTION:
            catalog = self.base.catalog
            for job in catalog.jobs(catalog.with_words([fault.function])):
                if any(d.function == fault.function for d in self.base.compiled(job).diagnostics):
                    return True
        return is_of_own_function(self.head, fault)

    def _faults(self, jobs: Iterable[Job]) -> dict[Hashable, bool]:
        """The diagnostics of some jobs at the base, by identity, with whether each was proven."""
        found = [each for job in jobs for each in diagnostics_of(self.base, job)]
        found.sort(key=lambda each: each.proven)
        return {key: each.proven for each in found for key in _identities(each)}

    @property
    def read_faults_of_base(self) -> set[tuple[Code, str]]:
        return self.base.catalog.read_faults

    @cached_property
    def _by_name(self) -> dict[str, list[Job]]:
        found = defaultdict(list)
        for job in self.before:
            if job in self._edited:
                found[job.name].append(job)
        return found


def _identities(fault: Diagnostic) -> list[Hashable]:
    """The keys by which a diagnostic is recognised in another revision. One match is enough."""
    return [(fault.code, fault.subject, *side) for side in enumerate(fault.between)]


def _only_in(graph: Graph, other: Graph) -> list[Job]:
    """The jobs of one graph whose files were read differently in the other."""
    outlines = graph.catalog.outlines
    own, theirs = outlines.index(own_digest), other.catalog.outlines.index(own_digest)
    units = (unit for each in filterfalse(theirs.__contains__, own) for unit in own[each])
    return graph.catalog.jobs(outlines.in_order(units))


def _interfaces(graph: Graph, jobs: list[Job]) -> dict[Hashable, list[Table]]:
    """The tables of some jobs, keyed by interface: all that another job can see of a table."""
    found: dict[Hashable, list[Table]] = defaultdict(list)
    for job in compiled_in_batches(graph, jobs):
        graph.compiled(job)
        for table in job.tables:
            declared = [column.name for column in table.columns or ()]
            facts = (
                table.at.path,
                access_of(table),
                table.sole_name,
                table.relation is None,
            )
            found[(*table.names, *declared, *facts, graph.schema_digest(table))].append(table)
    return found


def _order(table: Table) -> tuple[str, str]:
    return table.at.path, str(table.names)

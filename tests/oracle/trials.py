"""Makes seeded edits, and sets the engine's verdict on each beside lakelint's."""

import difflib
import random
from itertools import count, islice
from typing import NamedTuple

import duckdb

from lakelint.findings import Severity
from lakelint.tree.checkout import Base, Checkout
from lakelint.workspace import Workspace
from tests.memory_tree import MemoryTree
from tests.oracle.chains import random_chain
from tests.oracle.editor import Editor, NoPlace
from tests.oracle.edits import COSMETIC, FAMILIES
from tests.oracle.engine import Engine, Refused
from tests.oracle.project import CHAINS, builds, committed, read_project

_EDITS_TO_A_CHAIN = 20


class Trial(NamedTuple):
    family: str
    base: dict[str, str]
    head: dict[str, str]
    refusal: str  # What the engine said, if the head does not build.
    blocked: bool
    findings: list[str]
    differing: set[str]  # The files of the tables whose contents differ, if the head builds.
    affected: set[str]
    logic: list[str]

    @property
    def fault(self):
        """What lakelint got wrong, if anything."""
        if self.refusal and not self.blocked:
            return "a break is not an error" if self.findings else "a break is silent"
        if self.blocked and not self.refusal:
            return "a harmless edit is blocked"
        if left_out := self.differing - self.affected:
            return f"`affected` leaves out {sorted(left_out)}"
        if self.family in COSMETIC and (self.logic or self.affected):
            return f"a cosmetic edit changes {self.logic or sorted(self.affected)}"
        return ""

    def __str__(self):
        lines = [f"{self.family}: {self.fault}", f"engine: {self.refusal or 'builds'}"]
        for path in changed(self.base, self.head):
            old, new = (files.get(path, "").splitlines() for files in (self.base, self.head))
            edit = [line for line in difflib.ndiff(old, new) if line[0] in "+-"]
            lines += [path, *edit[:6]]
        return "\n  ".join([*lines, *self.findings])


def changed(base, head):
    return sorted(path for path in {*base, *head} if base.get(path) != head.get(path))


def in_duckdb(project, seed):
    """Edits to a written project, or a few to each of many random ones."""
    if project != CHAINS:
        return _in_duckdb(read_project(project), seed)
    chains = (f"{seed} {number}" for number in count())
    return (t for c in chains for t in islice(_in_duckdb(random_chain(c), c), _EDITS_TO_A_CHAIN))


def _in_duckdb(files, seed):
    with duckdb.connect(config={"threads": 1}) as connection:
        yield from trials(files, Engine(connection, duckdb.Error, builds(files)), seed)


def trials(files, engine, seed):
    """Distinct edits, taking the families in turn until none has a new one to offer."""
    rng, seen = random.Random(seed), [files]
    tables = {name: list(contents.types) for name, contents in engine.contents.items()}
    families = rng.sample(list(FAMILIES), len(FAMILIES))
    for family in families:
        for _ in range(30):
            editor = Editor(rng, files, tables)
            try:
                FAMILIES[family](editor)
            except NoPlace:
                continue
            if editor.files not in seen:
                seen.append(editor.files)
                families.append(family)
                yield _trial(family, files, editor.files, engine)
                break


def _trial(family, base, head, engine):
    try:
        made = builds(head)
        contents, refusal = engine.try_out(made), ""
    except Refused as error:
        contents, refusal = {}, str(error)
    checkout = checkout_of(base, head)
    workspace = Workspace(checkout, use_cache=False)
    result = workspace.check(["breaking"])
    findings = [f"{f.severity.value} {f.rule} {f.span.path}: {f.message}" for f in result.findings]
    logic = [f"{each.kind} of {each.asset}" for each in result.logic]
    differing = {made[t].path for t in contents if contents[t] != engine.contents.get(t)}
    listed = set() if refusal else {table.path for table in workspace.affected().tables}
    blocked = result.fails(Severity.ERROR)
    differing = {path for path in differing if not path.startswith("landing/")}
    return Trial(family, base, head, refusal, blocked, findings, differing, listed, logic)


def checkout_of(base, head):
    """Outside data is not in the repository."""
    old, new = (
        {path: text for path, text in committed(files).items() if not path.startswith("landing/")}
        for files in (base, head)
    )
    revision = Base(MemoryTree(old), "base", lambda suffixes: changed(old, new))
    return Checkout("/project", MemoryTree(new), ("",), revision)

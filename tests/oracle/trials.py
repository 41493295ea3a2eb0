"""Makes seeded edits, and sets the engine's verdict on each beside lakelint's."""

import difflib
import random
from itertools import count, islice
from typing import NamedTuple

import duckdb

from lakelint.findings import Severity
from lakelint.run import run
from lakelint.tree.checkout import Base, Checkout
from tests.memory_tree import MemoryTree
from tests.oracle.chains import random_chain
from tests.oracle.editor import Editor, NoPlace
from tests.oracle.edits import FAMILIES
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

    @property
    def fault(self):
        """What lakelint got wrong, if anything."""
        if self.refusal and not self.blocked:
            return "a break is not an error" if self.findings else "a break is silent"
        return "a harmless edit is blocked" if self.blocked and not self.refusal else ""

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
        engine.try_out(builds(head))
        refusal = ""
    except Refused as error:
        refusal = str(error)
    result = run(_checkout(base, head), ["breaking"], use_cache=False)
    findings = [f"{f.severity.value} {f.rule} {f.span.path}: {f.message}" for f in result.findings]
    return Trial(family, base, head, refusal, result.fails(Severity.ERROR), findings)


def _checkout(base, head):
    """Outside data is not in the repository."""
    old, new = (
        {path: text for path, text in committed(files).items() if not path.startswith("landing/")}
        for files in (base, head)
    )
    revision = Base(MemoryTree(old), "base", lambda suffixes: changed(old, new))
    return Checkout("/project", MemoryTree(new), ("",), revision)

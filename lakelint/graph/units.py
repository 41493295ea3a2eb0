"""Asks the readers for a tree's jobs. A unit is a file, as one format reads it.

Each unit has a small `Outline`. That of a model `revenue` with `select id from {{ ref('orders') }}`
says that it writes `revenue` and may read `orders`, so a question about other tables skips it.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache, partial
from importlib import import_module
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple
from zlib import crc32

from lakelint.blame import contained, contained_stages
from lakelint.cache.ahead import worked_through
from lakelint.cache.encoding import digest
from lakelint.cache.revision import Revision, all_files, per_run, stored
from lakelint.documents import Fault, Place
from lakelint.model.jobs import Job, Reading
from lakelint.model.names import TableName, also_offered, also_wanted
from lakelint.model.steps import Query, Read
from lakelint.model.tables import Table
from lakelint.model.traces import Traces
from lakelint.parallel import CORES_IN_USE
from lakelint.registry import FORMATS
from lakelint.stages import BATCH_SIZE, Staged, finish

ANY_TABLE = "*"

Unit = tuple[str, ...]  # The format, the file, and whatever else its reader needs.

_BINDER = "lakelint.sql.binding"
_BLURRED = "\1"  # Starts the stand-in for a word.
_WITHOUT_DEFINITION = attrgetter(*(each.name for each in fields(Job) if each.name != "definition"))
_WORD = re.compile(r"\w+")
_WILDCARD = re.compile(r"\*(?<=\w\*)[`\"]")
_START_OF_LAST_PART = re.compile(r"[.`](\w{4})\w*\Z")
_START_OF_ANY_PART = re.compile(r"(?:\A|[.`])(\w{4})")
_LONGEST_PART = 200  # A wildcard after a longer name is taken to fit any table.


class Outline(NamedTuple):
    """Enough of what a reader made of one file to tell whether a question concerns it."""

    digest: str  # Of the whole reading, and its key in the cache.
    steps_digest: str  # As `digest`, less the jobs' definitions, which compiling does not read.
    writes: Sequence[str]  # The last part of each name of its tables.
    reads: str  # Likewise for the tables that it reads, and each word of its SQL. NUL-separated.
    has_faults: bool
    has_personal: bool  # The file tags a column as personal.
    other_files: Sequence[str]  # Where else its jobs are written, or its columns described.


def sources_of(revision: Revision) -> dict[Unit, Revision]:
    """Each unit of a tree and of the checkouts beside it, with the revision that it is in."""
    return {unit: each for each in (revision, *revision.external) for unit in list_units(each)}


def outlines_of(
    sources: Mapping[Unit, Revision], progress: Callable[[int, int], None]
) -> Iterator[tuple[Unit, Outline | None]]:
    """The outlines of some of the units that `sources_of` gives."""
    progress(done := 0, len(sources))
    for source, group in groupby(sources, sources.__getitem__):
        units = list(group)
        batches = [units[start : start + BATCH_SIZE] for start in range(0, len(units), BATCH_SIZE)]
        outline_all = partial(_outline_all, source)
        for batch in worked_through(source.records, outline_all, batches):
            for unit, found in zip(batch, outline_all(batch), strict=True):
                progress(done := done + 1, len(sources))
                if found and CORES_IN_USE:
                    _load_binder_for(source.records.store.peek(found.digest))
                yield unit, found


def _load_binder_for(reading: Reading | None) -> None:
    """Loads the SQL parser and the binder while forks go on reading, rather than after them."""
    if reading and _BINDER not in sys.modules and any(job.queries for job in reading.jobs):
        import_module(_BINDER)


def _outline_all(revision: Revision, units: Sequence[Unit]) -> list[Outline | None]:
    return list(revision.ask_each(_outline, units))


def outline_files(revision: Revision, paths: Iterable[str]) -> None:
    """Works out the outlines of some files, for `outlines_of` to find."""
    by_path = _units_by_path(revision)
    _outline_all(revision, [unit for path in paths for unit in by_path.get(path, ())])


def outdated_units(revision: Revision) -> set[Unit]:
    """The units whose outlines an update of the revision forgot, until this set is cleared."""
    return revision.outdated.setdefault(_outline.name, set())


@stored
def list_units(revision: Revision) -> list[Unit]:
    """The units of every format. A reader that needs a project is loaded only if there is one."""
    files = all_files(revision)
    return [
        (format.name, *unit)
        for format in FORMATS
        if not (format.project_file and format.needs_project)
        or any(path.endswith(format.project_file) for path in files)
        for unit in _reader(format.name).units(revision)
    ]


@per_run
def _units_by_path(revision: Revision) -> dict[str, list[Unit]]:
    found: dict[str, list[Unit]] = {}
    for unit in list_units(revision):
        found.setdefault(unit[1], []).append(unit)
    return found


@cache
def _reader(format: str) -> Any:
    """A format's reader module. Importing it registers the functions that cached records name."""
    return import_module(f"lakelint.formats.{format}.reader")


@stored
def _outline(revision: Revision, *unit: str) -> Staged[Outline | None]:
    """Reads a unit and gives its outline; None if the file is not of the unit's format."""
    reading = yield from _read(revision, unit)
    if not reading.is_own:
        return None
    yield
    steps = digest(list(map(_WITHOUT_DEFINITION, reading.jobs)))
    key = digest([steps, [job.definition for job in reading.jobs], reading.faults])
    _keep(revision, key, reading)
    yield
    writes = {key_of(name) for job in reading.jobs for t in job.tables for name in offered(t)}
    reads = set[str]().union(*(words for job in reading.jobs for words in _read_by(job)))
    if reading.faults:  # Any word of an unreadable file may name a table.
        reads.update(_WORD.findall(revision.document(unit[1]).text.lower()))
    if reading.faults or _holds_secret(reading):
        reads = {word if word.startswith(_BLURRED) else _blurred(word) for word in reads}
    return Outline(
        key,
        steps,
        sorted(writes),
        "\0".join(sorted(reads)),
        bool(reading.faults),
        _has_personal(reading),
        sorted({path for job in reading.jobs for path in files_of(job)} - {unit[1]}),
    )


def reading_of(revision: Revision, unit: Unit, outlined: Outline) -> Reading:
    store = revision.records.store
    if store.get(outlined.digest) is None:
        _keep(revision, outlined.digest, finish(_read(revision, unit)))
    reading: Reading = store.get(outlined.digest)
    return reading


@stored
def traces(revision: Revision, *unit: str) -> Traces:
    """What macros wrote in a unit's SQL. A format with no macros has no `traces`."""
    trace = getattr(_reader(unit[0]), "traces", None)
    return contained(unit[1], lambda: trace(revision, *unit[1:]), lambda _: {}) if trace else {}


def key_of(name: TableName) -> str:
    """The word that a name is indexed by. It is blurred for a web address, which may be secret."""
    if name.pattern:
        return ANY_TABLE
    is_address = name.space != "table" and name.parts[0].lower().startswith(("http:", "https:"))
    key = name.last.lower()
    return _blurred(key) if is_address or (name.space == "path" and "=" in key) else key


def offered(table: Table) -> list[TableName]:
    """The names by which a table can be found: its own, and for a file, its folder."""
    paths = [name for name in table.names if name.space == "path"]
    return [*table.names, *(each for name in paths for each in also_offered(name))]


def words_for(name: TableName) -> set[str]:
    """Words to look up in outlines. A unit that reads a table of this name has at least one."""
    words = {key_of(name), ANY_TABLE}
    if name.space == "table":
        words.update(_WORD.findall(name.last.lower())[:1])
    words.update(ANY_TABLE + start for start in _START_OF_ANY_PART.findall(name.last.lower()))
    return words | set(map(_blurred, words))


def _blurred(word: str) -> str:
    """A 20-bit hash to store for a word that may be secret. A false match only costs time."""
    return f"{_BLURRED}{crc32(word.encode(errors='surrogatepass')) >> 12:x}"


def files_of(job: Job) -> set[str]:
    """A job's own file, and those that describe its columns."""
    columns = (c for table in job.tables for c in (*(table.columns or ()), *table.docs.described))
    return {job.path, *(column.at.path for column in columns)}


def _has_personal(reading: Reading) -> bool:
    tables = (table for job in reading.jobs for table in job.tables)
    return any(c.personal for table in tables for c in (*(table.columns or ()), *table.docs.tagged))


def _holds_secret(reading: Reading) -> bool:
    return any(job.holds_secret for job in reading.jobs)


def _keep(revision: Revision, key: str, reading: Reading) -> None:
    store = revision.records.store
    store.add(key, reading)
    if reading.faults or _holds_secret(reading):  # A parser's message may quote anything.
        store.withhold(key)


def _read(revision: Revision, unit: Unit) -> Staged[Reading]:
    from lakelint.graph.secrets import has_secret

    reading = yield from contained_stages(
        unit[1],
        _ask_reader(revision, unit),
        lambda reason: Reading(faults=[Fault(Place(unit[1]), reason)]),
    )
    yield
    for job in reading.jobs:
        job.holds_secret = job.holds_secret or has_secret(job, revision)
    return reading


def _ask_reader(revision: Revision, unit: Unit) -> Staged[Reading]:
    """A reader may work in stages, or give its reading at once."""
    found: Reading | Staged[Reading] = _reader(unit[0]).read(revision, *unit[1:])
    return found if isinstance(found, Reading) else (yield from found)


def _read_by(job: Job) -> Iterator[Iterable[str]]:
    for step in job.steps:
        if isinstance(step, Read):
            yield [key_of(each) for name in step.names for each in (name, *also_wanted(name))]
        elif isinstance(step, Query) and step.namespace:
            # Long SQL repeats itself, and splitting at blanks is the quick way to drop repeats.
            chunks = set[str]().union(*(sql.text.split() for sql in (step.sql, *step.variants)))
            text = " ".join(chunks).lower()
            yield _WORD.findall(text)
            yield (_wildcard_word(text, star.start()) for star in _WILDCARD.finditer(text))


def _wildcard_word(text: str, star: int) -> str:
    """`*even` for `logs.events_*`, so that a question about `orders` does not parse that SQL."""
    start = _START_OF_LAST_PART.search(text, max(star - _LONGEST_PART, 0), star)
    return ANY_TABLE + start[1] if start else ANY_TABLE

"""A set of rows inside a job, and where each of its columns comes from.

A star is never expanded. It stays a passage to the table read, and a name is looked up in that
table only when two tables could both have it. So a job's lineage costs no more than its text,
and holds for columns that nobody declared.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, Protocol

from lakelint.documents import Place
from lakelint.model.jobs import Read, Sql, Table
from lakelint.model.names import TableName

AMBIGUOUS = "the name may be a column of several tables"
SEVERAL_TABLES = "the name of the table that it reads fits several"
UNNAMED = "#"  # Starts the key of a column that cannot be referred to.


class Presence(IntEnum):
    """Whether a table has a column."""

    ABSENT = 0
    UNLIKELY = 1  # Not declared, but the table may be wider than its declaration.
    UNKNOWN = 2
    GONE = 3  # The base had it.
    NEW = 4  # The base did not have it.
    PRESENT = 5


class Excerpt(NamedTuple):
    """Part of some SQL. Its place is worked out only if it is reported."""

    sql: Sql
    start: int
    end: int


def place_of(spot: Place | Excerpt) -> Place:
    if isinstance(spot, Place):
        return spot
    if spot.sql.place_of:
        return spot.sql.place_of(spot.start, spot.end)
    return spot.sql.at.within(spot.sql.text, spot.start, spot.end)


class Tables(Protocol):
    """What is known of the tables of a tree."""

    def find(self, name: TableName, asked_from: str) -> Sequence[Table]: ...

    def presence(self, table: Table, name: str) -> Presence: ...

    def column_names(self, table: Table) -> list[str] | None: ...


class Source:
    """A table as one step reads it. Which table that is, is not looked up until it matters."""

    __slots__ = ("_asked_from", "_found", "_known", "read")

    def __init__(self, read: Read, asked_from: str, known: Tables) -> None:
        self.read = read
        self._asked_from = asked_from
        self._known = known
        self._found: Sequence[Table] | None = None

    @property
    def tables(self) -> Sequence[Table]:
        if self._found is None:
            self._found = self._known.find(self.read.table, self._asked_from)
        return self._found

    @property
    def doubt(self) -> str:
        """Why it is not certain that these are the tables meant."""
        several = not self.read.table.pattern and len({t.names[0] for t in self.tables}) > 1
        return SEVERAL_TABLES if several else ""

    def presence(self, name: str) -> Presence:
        found = [self._known.presence(table, name) for table in self.tables]
        return Presence.GONE if Presence.GONE in found else max(found, default=Presence.UNKNOWN)

    def column_names(self) -> list[str] | None:
        """All of them, with those that only the base had; None if they are not known."""
        return self._known.column_names(self.tables[0]) if len(self.tables) == 1 else None


class Origin(NamedTuple):
    """A column of a source that a value depends on."""

    source: Source
    path: tuple[str, ...]  # The column and its struct members; empty for any column but `hidden`.
    copy: bool = True  # The value is that column's own, at most trimmed, re-cased or cast.
    doubt: str = ""  # Why the dependency is not proven.
    hidden: frozenset[str] = frozenset()


Origins = tuple[Origin, ...]


def together(groups: Iterable[Iterable[Origin]]) -> Origins:
    return tuple({origin: None for group in groups for origin in group})


def derived(origins: Iterable[Origin]) -> Origins:
    return tuple({Origin(o.source, o.path, False, o.doubt, o.hidden): None for o in origins})


def doubted(origins: Iterable[Origin], doubt: str) -> Origins:
    return tuple({Origin(o.source, o.path, o.copy, o.doubt or doubt, o.hidden): 0 for o in origins})


def member_of(origins: Origins, members: tuple[str, ...]) -> Origins:
    if not members:
        return origins
    return tuple(o._replace(path=o.path + members) if o.copy and o.path else o for o in origins)


class Field(NamedTuple):
    name: str  # As written.
    at: Place | Excerpt
    origins: Origins


class Passage(NamedTuple):
    """Every column of a source but the hidden ones."""

    source: Source
    hidden: frozenset[str] = frozenset()
    unioned: bool = False  # It adds its rows to a column even if another source has that column.
    mixed: Origins = ()  # What a union by position may have put into any of its columns.

    def origins(self, name: str) -> Origins:
        return (Origin(self.source, (name,)), *self.mixed)

    def hiding(self, names: frozenset[str]) -> "Passage":
        return Passage(self.source, self.hidden | names, self.unioned, self.mixed)


class Relation(NamedTuple):
    fields: Mapping[str, Field]  # By lower-cased name, in order.
    passages: tuple[Passage, ...] = ()
    unknown: Origins | None = None  # It has columns of unknown names too, made from these.

    @property
    def is_closed(self) -> bool:
        return not self.passages and self.unknown is None

    def presence(self, name: str) -> Presence:
        if name in self.fields:
            return Presence.PRESENT
        least = Presence.ABSENT if self.unknown is None else Presence.UNKNOWN
        return max([least, *(p.source.presence(name) for p in self._open_to(name))])

    def origins(self, name: str) -> Origins:
        if name in self.fields:
            return self.fields[name].origins
        passages = self._open_to(name)
        if len(passages) == 1 and self.unknown is None:
            return passages[0].origins(name)

        ranked = [(passage.source.presence(name), passage) for passage in passages]
        known = [(presence, passage) for presence, passage in ranked if presence >= Presence.GONE]
        if not known:
            possible = [passage.origins(name) for presence, passage in ranked if presence]
            if len(possible) == 1 and self.unknown is None:
                return possible[0]
            return doubted(together(possible), AMBIGUOUS) + (self.unknown or ())
        # The first source that has it gives it, unless the column has moved to another.
        presence, chosen = known[0]
        if presence is Presence.GONE and not chosen.unioned:
            chosen = next((p for presence, p in known if presence is Presence.NEW), chosen)
        givers = [p for rank, p in ranked if p is chosen or (rank and p.unioned and chosen.unioned)]
        return together(passage.origins(name) for passage in givers)

    def everything(self, doubt: str) -> Origins:
        """What a value may depend on if it may read any column."""
        named = (origin for field in self.fields.values() for origin in field.origins)
        return derived(doubted((*named, *self.unlisted(doubt)), doubt))

    def unlisted(self, doubt: str) -> Origins:
        """Like `everything`, for the columns that are not in `fields`."""
        passed = (Origin(p.source, (), False, doubt, p.hidden) for p in self.passages)
        return together([passed, *(p.mixed for p in self.passages), self.unknown or ()])

    def without(self, names: Iterable[str]) -> "Relation":
        hidden = frozenset(names)
        if not hidden:
            return self
        return Relation(
            {key: field for key, field in self.fields.items() if key not in hidden},
            tuple(passage.hiding(hidden) for passage in self.passages),
            self.unknown,
        )

    def overwritten(self, fields: Mapping[str, Field]) -> "Relation":
        if not fields:
            return self
        passages = tuple(passage.hiding(frozenset(fields)) for passage in self.passages)
        return Relation({**self.fields, **fields}, passages, self.unknown)

    def _open_to(self, name: str) -> list[Passage]:
        return [passage for passage in self.passages if name not in passage.hidden]


ANYTHING = Relation({}, unknown=())


def joined(relations: Sequence[Relation]) -> Relation:
    """Side by side. A shared name comes from the first relation that has it."""
    if len(relations) == 1:
        return relations[0]
    fields: dict[str, Field] = {}
    passages: dict[Passage, None] = {}
    for relation in relations:
        before = Relation(fields, tuple(passages))
        for key, field in relation.fields.items():
            shadowed = before.presence(key) >= Presence.GONE
            fields[f"{UNNAMED}{len(fields)}" if shadowed else key] = field
        passages.update(dict.fromkeys(relation.passages))
    return Relation(fields, tuple(passages), _unknown_of(relations))


def unioned(relations: Sequence[Relation]) -> Relation:
    """One below the other, with columns matched by name."""
    named = {key: field for relation in relations[::-1] for key, field in relation.fields.items()}
    order = {key: None for relation in relations for key in relation.fields}
    fields = {
        key: named[key]._replace(origins=together(r.origins(key) for r in relations))
        for key in order
    }
    hidden = frozenset(fields)
    passages = {p.hiding(hidden)._replace(unioned=True): 0 for r in relations for p in r.passages}
    return Relation(fields, tuple(passages), _unknown_of(relations))


def _unknown_of(relations: Sequence[Relation]) -> Origins | None:
    unknown = [relation.unknown for relation in relations if relation.unknown is not None]
    return together(unknown) if unknown else None

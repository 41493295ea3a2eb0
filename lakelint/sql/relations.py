"""A set of rows inside a job, and where each of its columns comes from.

    select *, cents / 100 as amount from orders

This relation has two parts: a `Star` over `orders`, and the `Field` `amount`.

A star stays a star for as long as it can. So a job costs no more than its text, and a name can be
followed to a table that does not list it: one whose columns are not known, or one that lost it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import NamedTuple

from lakelint.model.diagnostics import Cause
from lakelint.model.doubts import Doubt
from lakelint.model.sql_text import Spot
from lakelint.sql.schemas import NO_TYPE, Presence, Schema, ValueType

UNNAMED = "#"  # Starts the key of a column that cannot be referred to.


class Origin(NamedTuple):
    """A column of one of the job's sources that a value depends on."""

    source: int
    # The column and its struct members. An empty path means any column that is not in `hidden`.
    path: tuple[str, ...]
    copy: bool = True  # The value is that column's own, at most trimmed, re-cased or cast.
    doubt: str = ""  # Why the dependency is not proven.
    hidden: frozenset[str] = frozenset()


Origins = tuple[Origin, ...]


@lru_cache(maxsize=4096)
def _copy_of(source: int, key: str) -> Origins:
    """The same names recur from job to job, and finding a record is quicker than making one."""
    return (Origin(source, (key,)),)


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


def causes(*groups: Iterable[Origin]) -> tuple[Cause, ...]:
    return tuple({(o.source, o.path): None for group in groups for o in group if o.path})


def fingerprint_of(parts: Iterable[str]) -> str:
    return blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=8).hexdigest()


class SymbolKind(Enum):
    TABLE = "table"  # One of the job's sources.
    CTE = "cte"
    ALIAS = "alias"  # The name that FROM gives to a table or a subquery.
    COLUMN = "column"
    MACRO = "macro"  # One that the tree defines, named as `package.name`.


@dataclass(eq=False, slots=True)
class Declaration:
    """A place where a job brings in a name: a select item, a CTE, an alias or a source."""

    kind: SymbolKind
    name: str
    at: Spot
    type: ValueType = NO_TYPE
    reads: range = range(0)  # The names in its expression, as positions in `Usage.occurrences`.
    is_copy: bool = False  # That expression is one column, at most trimmed, re-cased or cast.
    copies: Sequence["Field"] = ()  # The columns that it passes on unnamed, as a union does.
    named_after: Sequence["Field"] = ()  # The fields of `copies` that give it its name.
    source: int | None = None  # For a source, its number.
    relation: "Relation | None" = None  # For a CTE or an alias, the rows that it names.


class Field(NamedTuple):
    """A column of a relation, or the value of an expression."""

    name: str  # As written; empty if it has none.
    at: Spot
    origins: Origins
    type: ValueType = NO_TYPE
    fingerprint: str = ""  # Equal for expressions that differ only in layout and local names.
    certain: bool = True  # False if it has this name only on some branches or engines.
    quoted: bool | None = None  # None if it is not known whether its name keeps its case.
    starred: bool = False  # A star brought it here.
    declared: Declaration | None = None  # None for a source's own column, and in the cache.


class Star(NamedTuple):
    """Every column of a source but the hidden ones."""

    source: int
    schema: Schema
    at: Spot
    hidden: frozenset[str] = frozenset()
    unioned: bool = False  # It is an arm of a union, so it feeds a column that another arm has.
    mixed: Origins = ()  # What a union by position may have put into any of its columns.
    fingerprint: str = ""  # Comes before a column's key in that column's fingerprint.

    def origins(self, key: str) -> Origins:
        return _copy_of(self.source, key) + self.mixed

    def field(self, key: str) -> Field:
        name, type, certain, quoted = self.schema.columns[key]
        fingerprint = self.fingerprint + self.schema.former_keys.get(key, key)
        return Field(name, self.at, self.origins(key), type, fingerprint, certain, quoted, True)

    def presence(self, key: str) -> Presence:
        if key in self.schema.pseudo_columns:
            return Presence.UNKNOWN
        return Presence.ABSENT if key in self.schema.excluded else self.schema.others

    @property
    def known_columns(self) -> int:
        """How many of the source's known columns it gives."""
        return len(self.schema.columns) - len(self.schema.columns.keys() & self.hidden)

    def hiding(self, keys: Iterable[str]) -> "Star":
        return self._replace(hidden=self.hidden.union(keys))


class Relation:
    __slots__ = ("_counts", "fields", "ordered", "parts", "rows", "stars", "unknown")

    def __init__(
        self,
        parts: Sequence[Field | Star] = (),
        unknown: Origins | None = None,
        rows: str = "",
        ordered: bool = True,
    ) -> None:
        self.parts = parts
        self.unknown = unknown  # The origins of its columns of unknown names; None if it has none.
        self.rows = rows  # A fingerprint of whatever decides which rows it has.
        self.ordered = ordered  # The number and order of its known columns are certain.
        self.stars = [part for part in parts if isinstance(part, Star)]
        self.fields = {
            p.name.lower(): p for p in reversed(parts) if isinstance(p, Field) and p.name
        }
        self._counts: Counter[str] | None = None

    def with_parts(self, parts: Sequence[Field | Star]) -> "Relation":
        return Relation(parts, self.unknown, self.rows, self.ordered)

    def with_rows(self, *fingerprints: str) -> "Relation":
        return Relation(
            self.parts, self.unknown, fingerprint_of([self.rows, *fingerprints]), self.ordered
        )

    def joined_to(self, earlier: Sequence["Relation"]) -> "Relation":
        """A copy whose fingerprints differ from those of `earlier`, even in a self-join."""
        if not earlier:
            return self
        taken = {part.fingerprint.partition(":")[0] for other in earlier for part in other.parts}
        mark = next(f"j{n}" for n in count(len(earlier)) if f"j{n}" not in taken)
        marked = self.with_parts(
            [p._replace(fingerprint=f"{mark}:{p.fingerprint}") for p in self.parts]
        )
        return marked if self.unknown is None else marked.with_rows(mark)

    def with_unknown(self, origins: Origins) -> "Relation":
        return Relation(self.parts, together([self.unknown or (), origins]), self.rows, False)

    @property
    def is_closed(self) -> bool:
        """Whether all of its columns are known."""
        return self.unknown is None and not any(star.schema.others for star in self.stars)

    @property
    def has_positions(self) -> bool:
        return self.is_closed and self.ordered and all(s.schema.ordered for s in self.stars)

    def find(self, key: str) -> Field | None:
        """The column with this key, if the relation is known to have one."""
        if key in self.fields:
            return self.fields[key]
        for star in self.stars:
            if key in star.schema.columns and key not in star.hidden:
                return star.field(key)
        return None

    def presence(self, key: str) -> Presence:
        """How likely the relation is to have a column that `find` does not find."""
        if self.unknown is not None:
            return Presence.UNKNOWN
        ranks = [star.presence(key) for star in self.stars if key not in star.hidden]
        return max(ranks, default=Presence.ABSENT)

    def guess(self, key: str) -> Origins:
        """Where a name that `find` does not find comes from, or would if it were there."""
        return guess([self], key)

    def origins(self, key: str) -> Origins:
        field = self.find(key)
        return field.origins if field else self.guess(key)

    def fingerprints(self) -> list[str]:
        """The logic of every part, for a value that may read any column."""
        return [
            f"{p.fingerprint}*{sorted(p.hidden)}" if isinstance(p, Star) else p.fingerprint
            for p in self.parts
        ]

    def columns(self) -> list[Field]:
        """The known columns, in order, with the stars expanded."""
        found = []
        for part in self.parts:
            if isinstance(part, Field):
                found.append(part)
            else:
                found += [part.field(key) for key in part.schema.columns if key not in part.hidden]
        return found

    def count(self, key: str) -> int:
        """How many of the known columns have this lower-cased name."""
        if self._counts is None:
            self._counts = Counter(field.name.lower() for field in self.columns())
        return self._counts[key]

    def remainders(self) -> list[Star]:
        """The stars with their known columns hidden: what `columns` leaves out."""
        return [star.hiding(star.schema.columns) for star in self.stars]

    def everything(self, doubt: str) -> Origins:
        """What a value may depend on if it may read any column."""
        named = (o for part in self.parts if isinstance(part, Field) for o in part.origins)
        return derived(doubted((*named, *self.unlisted(doubt)), doubt))

    def unlisted(self, doubt: str) -> Origins:
        """Like `everything`, for the columns that only its stars give."""
        passed = (Origin(star.source, (), False, doubt, star.hidden) for star in self.stars)
        return together([passed, *(star.mixed for star in self.stars), self.unknown or ()])

    def without(self, keys: Iterable[str]) -> "Relation":
        hidden = frozenset(keys)
        if not hidden:
            return self
        kept = (p for p in self.parts if isinstance(p, Star) or p.name.lower() not in hidden)
        return self.with_parts([p.hiding(hidden) if isinstance(p, Star) else p for p in kept])

    def without_repeated_stars(self) -> "Relation":
        """Keeps one of the like stars that give no column, which a self-join would double."""
        if len(self.stars) < 2:
            return self
        kept: dict[object, Field | Star] = {}
        for number, part in enumerate(self.parts):
            if isinstance(part, Star) and not part.schema.others and not part.known_columns:
                kept.setdefault((part.source, part.hidden, part.unioned, part.mixed), part)
            else:
                kept[number] = part
        return self if len(kept) == len(self.parts) else self.with_parts(list(kept.values()))

    def overwritten(self, fields: Mapping[str, Field]) -> "Relation":
        """Each field takes the position of the column with that key, or else comes last."""
        if not fields:
            return self
        parts = self.parts
        if any(key not in self.fields and self.find(key) for key in fields):
            parts = [*self.columns(), *self.remainders()]
        waiting = dict(fields)
        taken = {*fields, *(field.name.lower() for field in fields.values())}
        placed = [
            part.hiding(taken) if isinstance(part, Star) else waiting.pop(part.name.lower(), part)
            for part in parts
        ]
        return self.with_parts([*placed, *waiting.values()])


ANYTHING = Relation(unknown=())


def guess(relations: Sequence[Relation], key: str) -> Origins:
    """The possible origins of a name that no joined relation is known to have."""
    stars = [star for relation in relations for star in relation.stars if key not in star.hidden]
    unknown = [relation.unknown for relation in relations if relation.unknown is not None]
    open_stars = [star for star in stars if star.presence(key) is Presence.UNKNOWN]
    if not unknown and (not open_stars or all(star.unioned for star in stars)):
        return together(star.origins(key) for star in stars)
    sole = open_stars[0] if len(open_stars) == 1 and not unknown else None
    found = (
        s.origins(key) if s is sole else doubted(s.origins(key), Doubt.AMBIGUOUS) for s in stars
    )
    return together([*found, *unknown])


def guessed_fingerprint(relations: Sequence[Relation], key: str) -> str:
    """Fingerprints a column that no joined relation is known to have."""
    stars = (star for relation in relations for star in relation.stars if key not in star.hidden)
    marks = [star.fingerprint for star in stars if star.presence(key)]
    marks += [relation.rows for relation in relations if relation.unknown is not None]
    return "".join(dict.fromkeys(marks)) + key


def side_by_side(relations: Sequence[Relation]) -> Relation:
    """One relation with the columns of all, as a star over a join gives them."""
    if len(relations) == 1:
        return relations[0]
    return Relation(
        [part for relation in relations for part in relation.parts],
        unknown_of(relations),
        fingerprint_of(relation.rows for relation in relations),
        all(relation.ordered for relation in relations),
    )


def unknown_of(relations: Sequence[Relation]) -> Origins | None:
    unknown = [relation.unknown for relation in relations if relation.unknown is not None]
    return together(unknown) if unknown else None

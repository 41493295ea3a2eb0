"""Many records in one value, which a run checks all at once and decodes only in part.

Each record is an *entry* with a number, and so is each file and fact that a record read. An entry
lists the numbers that it read and those that read it. So a run looks only at the files and facts,
and follows the few that differ to their readers. Every other record is still valid.
A fact is something that the tree itself answers, such as a folder's listing (`facts.py`).
"""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, count, islice
from typing import Any

from lakelint.cache.encoding import Damaged, decode, encode
from lakelint.cache.questions import Key, question_named

# The keys that were read, their digests, the answer's own digest, and the answer if it is stored.
Record = tuple[tuple[Key, ...], tuple[str, ...], str, Any]

_NO_RECORD = ""  # Names the last section: what was read and has no record.


def pack(records: Mapping[Key, Sequence[Record]]) -> tuple[Any, ...]:
    """What `Packed` takes. The versions of a key keep their order."""
    sections: dict[str, list[tuple[Key, Record]]] = {}
    for key, versions in records.items():
        sections.setdefault(key[0], []).extend([(key, record) for record in versions])
    entries = list(chain(*sections.values()))
    # Of two versions with the same digest, readers are linked to the newer.
    numbers: dict[tuple[Key, str], int] = defaultdict(count(len(entries)).__next__)
    numbers.update(reversed([((key, r[2]), n) for n, (key, r) in enumerate(entries)]))
    recorded = len(numbers)
    inputs = [list(map(numbers.__getitem__, zip(r[0], r[1], strict=True))) for _, r in entries]
    others = islice(numbers, recorded, None)
    sections[_NO_RECORD] = [(key, ((), (), digest, None)) for key, digest in others]
    inputs += [[]] * len(sections[_NO_RECORD])
    readers: list[list[int]] = [[] for _ in inputs]
    for number, its_inputs in enumerate(inputs):
        for each in its_inputs:
            readers[each].append(number)
    encoded = {
        name: (
            len(section),
            name != _NO_RECORD and question_named(name).is_stored,
            encode(([key for key, _ in section], [record[2] for _, record in section])),
            encode([record[3] for _, record in section]),
        )
        for name, section in sections.items()
    }
    return encoded, _joined(inputs), _joined(readers)


def _joined(lists: Sequence[Sequence[int]]) -> tuple[bytes, bytes]:
    starts = accumulate(map(len, lists), initial=0)
    return array("I", starts).tobytes(), array("I", chain.from_iterable(lists)).tobytes()


class _Links:
    """A list of numbers for each entry, read in place from what `_joined` wrote."""

    def __init__(self, starts: bytes, numbers: bytes) -> None:
        self._starts, self._numbers = memoryview(starts).cast("I"), memoryview(numbers).cast("I")

    def __getitem__(self, number: int) -> Sequence[int]:
        return self._numbers[self._starts[number] : self._starts[number + 1]]


class _Section:
    """The entries of one question. They are decoded when a run first asks it."""

    def __init__(self, first: int, encoded: tuple[int, bool, bytes, bytes]) -> None:
        self.first = first
        _, self.is_stored, self._names, self._answers = encoded

    @cached_property
    def names(self) -> tuple[list[Key], list[str]]:
        """The keys, and the digests."""
        keys, digests = decode(self._names)
        return keys, digests

    @cached_property
    def answers(self) -> list[Any]:
        """Empty if they cannot be decoded. The question is then asked again."""
        try:
            return list(decode(self._answers))
        except Damaged:
            return []

    @cached_property
    def numbers(self) -> dict[Key, tuple[int, ...]]:
        found: dict[Key, tuple[int, ...]] = {}
        for number, key in enumerate(self.names[0] if self.answers else (), self.first):
            found[key] = (*found[key], number) if key in found else (number,)
        return found


class Packed:
    def __init__(self, packed: tuple[Any, ...] | None) -> None:
        encoded, inputs, readers = packed or pack({})
        self.inputs, self._readers = _Links(*inputs), _Links(*readers)
        self._firsts = list(accumulate((each[0] for each in encoded.values()), initial=0))
        self._sections = list(map(_Section, self._firsts, encoded.values()))
        self._by_question = dict(zip(encoded, self._sections, strict=True))
        self.record_count, self.size = self._firsts[-2:]

    def numbers(self, key: Key) -> Sequence[int]:
        """The entry numbers of a key's records, the newest first."""
        section = self._by_question.get(key[0])
        return section.numbers.get(key, ()) if section else ()

    def name(self, number: int) -> tuple[Key, str]:
        """An entry's key and digest."""
        section = self._sections[bisect_right(self._firsts, number) - 1]
        keys, digests = section.names
        return keys[number - section.first], digests[number - section.first]

    def outcome(self, number: int) -> tuple[str, bool, Any]:
        """A record's digest, whether its answer is stored, and that answer."""
        section = self._sections[bisect_right(self._firsts, number) - 1]
        at = number - section.first
        if section.is_stored and section.answers:
            return section.names[1][at], True, section.answers[at]
        return section.names[1][at], False, None

    def holding(self, digest_now: Callable[[Key], str]) -> bytearray:
        """For each entry, whether every file and fact behind it has the digest that it had."""
        holds = bytearray([True]) * self.size
        named = enumerate(zip(*self._sections[-1].names, strict=True), self.record_count)
        pending = [number for number, (key, digest) in named if digest_now(key) != digest]
        while pending:
            if holds[number := pending.pop()]:
                holds[number] = False
                pending += self._readers[number]
        return holds

    def keys_behind(self, numbers: Iterable[int]) -> list[Key]:
        """The keys of some entries, and of all that they read, however indirectly."""
        found = latest = set(numbers)
        while latest:
            latest = set[int]().union(*map(self.inputs.__getitem__, latest)) - found
            found |= latest
        return [self.name(number)[0] for number in found]

    def records(self) -> Iterator[tuple[Key, Record]]:
        """Decodes all of them."""
        keys = [key for section in self._sections for key in section.names[0]]
        digests = [digest for section in self._sections for digest in section.names[1]]
        for section in self._sections[:-1]:
            for number, answer in enumerate(section.answers, section.first):
                read = self.inputs[number]
                inputs = tuple(map(keys.__getitem__, read)), tuple(map(digests.__getitem__, read))
                yield keys[number], (*inputs, digests[number], answer)

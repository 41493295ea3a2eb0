"""Random changes to one key or value of a print, as an editor or a faulty producer makes them."""

import copy
import random
from typing import NamedTuple

import yaml

WRONG_TYPES = [None, True, False, "", "x", 0, -1, 1.5, [], ["x"], [{}], {}, {"x": 1}]
EXTREMES = [float("nan"), float("inf"), 10**400, 0.1234567, "0000-00-00", "9999-12-31T23:59:59Z"]


class Mutation(NamedTuple):
    path: str
    keys: tuple
    description: str
    text: str  # The whole file, changed.


def dump(data):
    return yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)


def slots(node, keys=()):
    """The path and value of every key and list item."""
    if isinstance(node, (dict, list)):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield (*keys, key), value
            yield from slots(value, (*keys, key))


def follow(node, keys):
    for key in keys:
        node = node[key]
    return node


class Mutator:
    def __init__(self, files):
        self.data = {
            path: yaml.load(text, yaml.CSafeLoader)
            for path, text in sorted(files.items())
            if path.endswith(".yaml")
        }
        self.slots = [(path, *slot) for path, data in self.data.items() for slot in slots(data)]

    def mutate(self, seed):
        chance = random.Random(seed)
        path, keys, _ = chance.choice(self.slots)
        data = copy.deepcopy(self.data[path])
        change = chance.choice(
            [self._mistype, self._nudge, self._nudge, self._borrow, self._move, self._add, _remove]
        )
        description = change(chance, follow(data, keys[:-1]), keys[-1])
        return Mutation(path, keys, description, dump(data))

    def _mistype(self, chance, parent, key):
        return _assign(parent, key, chance.choice(WRONG_TYPES + EXTREMES))

    def _nudge(self, chance, parent, key):
        value = parent[key]
        if isinstance(value, bool):
            return _assign(parent, key, not value)
        if isinstance(value, (int, float)):
            step = 1 if isinstance(value, int) else chance.choice([0.000001, 0.000002, 0.25])
            nearby = chance.choice([value + step, value - step, value * 2, value // 2, 0, 1, 1000])
            return _assign(parent, key, round(nearby, 6))
        return self._borrow(chance, parent, key)

    def _borrow(self, chance, parent, key):
        """A value that the same key has elsewhere, which is plausible and probably false."""
        others = [value for _, keys, value in self.slots if keys[-1] == key]
        return _assign(parent, key, chance.choice([v for v in others if v != parent[key]] or ["x"]))

    def _move(self, chance, parent, key):
        if isinstance(parent, list):
            parent.insert(chance.randrange(len(parent)), parent.pop(key))
            return "moved"
        name = chance.choice([f"{key}x", str(key).upper(), 7, None, True])
        parent[name] = parent.pop(key)
        return f"renamed to {name!r}"

    def _add(self, chance, parent, key):
        """Repeat an item, or add a key that a similar mapping has."""
        if isinstance(parent, list):
            parent.insert(key, copy.deepcopy(parent[key]))
            return "repeated"
        path, keys, _ = chance.choice([slot for slot in self.slots if slot[1][-1] == key])
        similar = follow(self.data[path], keys[:-1])
        name = chance.choice([name for name in similar if name not in parent] or ["extra"])
        parent[name] = copy.deepcopy(similar.get(name, 1))
        return f"given the sibling {name}: {parent[name]!r:.60}"


def _assign(parent, key, value):
    before, parent[key] = parent[key], copy.deepcopy(value)
    return f"{before!r:.40} became {value!r:.60}"


def _remove(chance, parent, key):
    del parent[key]
    return "removed"

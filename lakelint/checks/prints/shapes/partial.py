"""The valid part of a mapping that does not fit its shape."""

from collections.abc import Collection
from typing import Any

from lakelint.checks.prints.invariants import Block
from lakelint.checks.rules import SkipRule


class PartlyValid(dict[Any, Any]):
    """Reading a key that is mistyped, or required and absent, skips the rule."""

    def __init__(self, members: Block, invalid_keys: Collection[Any]) -> None:
        super().__init__(members)
        self.invalid_keys = invalid_keys

    def __getitem__(self, key: Any) -> Any:
        if key in self.invalid_keys:
            raise SkipRule
        return super().__getitem__(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self or key in self.invalid_keys else default

    def __eq__(self, other: object) -> bool:
        raise SkipRule

    __ne__ = __eq__


class InvalidBlock(PartlyValid):
    """Stands in for something that is not a mapping at all, or for a file that was not read."""

    def __init__(self) -> None:
        super().__init__({}, ())

    def __contains__(self, key: object) -> bool:
        raise SkipRule

    def __getitem__(self, key: Any) -> Any:
        raise SkipRule


def get_valid(block: Block, key: str, default: Any = None) -> Any:
    """A member, or the default where it is absent or invalid."""
    try:
        return block.get(key, default)
    except SkipRule:
        return default


def only_keys(block: Block, keys: Collection[str]) -> Block:
    """A copy with only these keys. Those that were invalid stay so."""
    if isinstance(block, InvalidBlock):
        return block
    kept = {key: value for key, value in block.items() if key in keys}
    return PartlyValid(kept, block.invalid_keys) if isinstance(block, PartlyValid) else kept

"""What is left of a mapping that does not fit its shape."""

from collections.abc import Collection
from typing import Any

from lakelint.checks.prints.invariants import Block, StandDown


class Damaged(dict[Any, Any]):
    """Reading a key that is mistyped, or required and absent, makes the rule stand down."""

    def __init__(self, members: Block, spoilt: Collection[Any]) -> None:
        super().__init__(members)
        self.spoilt = spoilt

    def __getitem__(self, key: Any) -> Any:
        if key in self.spoilt:
            raise StandDown
        return super().__getitem__(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self or key in self.spoilt else default

    def __eq__(self, other: object) -> bool:
        raise StandDown

    __ne__ = __eq__


class Unknown(Damaged):
    """Stands in for something that is not a mapping at all, or for a file that was not read."""

    def __init__(self) -> None:
        super().__init__({}, ())

    def __contains__(self, key: object) -> bool:
        raise StandDown

    def __getitem__(self, key: Any) -> Any:
        raise StandDown


def sound(block: Block, key: str, default: Any = None) -> Any:
    """A member, or the default where it is absent or damaged."""
    try:
        return block.get(key, default)
    except StandDown:
        return default


def narrowed(block: Block, keys: Collection[str]) -> Block:
    """Only these members, as damaged as they were."""
    if isinstance(block, Unknown):
        return block
    kept = {key: value for key, value in block.items() if key in keys}
    return Damaged(kept, block.spoilt) if isinstance(block, Damaged) else kept

"""A block of LookML, and how one is laid over another by `extends` or a refinement."""

from collections.abc import Iterator
from typing import NamedTuple

from lakelint.model.sql_text import Name

EXTENDED = "${EXTENDED}"

_ADDED = ("extends", "link", "action", "access_filter")  # These add to what they are laid over.
_RIVALS = {"sql_table_name": "derived_table", "derived_table": "sql_table_name"}


class LookmlBlock(NamedTuple):
    name: Name  # Its text is empty if it has none.
    parameters: dict[str, list["Name | LookmlBlock"]]

    def values(self, *keys: str) -> list[Name]:
        found = (each for key in keys for each in self.parameters.get(key, ()))
        return [each for each in found if isinstance(each, Name)]

    def blocks(self, *keys: str) -> list["LookmlBlock"]:
        found = (each for key in keys for each in self.parameters.get(key, ()))
        return [each for each in found if isinstance(each, LookmlBlock)]

    def text(self, *keys: str) -> str:
        """The value of the first of these keys that is set. If it is set twice, the last counts."""
        return next((values[-1].text for key in keys if (values := self.values(key))), "")

    def sql(self) -> list[tuple[str, Name]]:
        """Every parameter that holds SQL, with its key."""
        keys = (key for key in self.parameters if key.startswith("sql"))
        return [(key, value) for key in keys for value in self.values(key)]

    def nested(self) -> Iterator["LookmlBlock"]:
        """This block and all those inside it."""
        yield self
        for block in self.blocks(*self.parameters):
            yield from block.nested()

    def without(self, *keys: str) -> "LookmlBlock":
        return LookmlBlock(self.name, {k: v for k, v in self.parameters.items() if k not in keys})


def merged(under: LookmlBlock, over: LookmlBlock) -> LookmlBlock:
    """Parameter by parameter, `over` winning. It keeps the name of `under`."""
    parameters = under.without(*(_RIVALS[k] for k in over.parameters if k in _RIVALS)).parameters
    for key, values in over.parameters.items():
        old, new = under.blocks(key), over.blocks(key)
        if old and new and (key == "derived_table" or all(block.name.text for block in new)):
            by_name = {block.name.text: block for block in old}
            for block in new:
                known = by_name.get(block.name.text)
                by_name[block.name.text] = merged(known, block) if known else block
            parameters[key] = list(by_name.values())
        elif key in _ADDED or any(EXTENDED in value.text for value in over.values(key)):
            parameters[key] = [*parameters.get(key, ()), *values]
        else:
            parameters[key] = values
    return LookmlBlock(under.name, parameters)

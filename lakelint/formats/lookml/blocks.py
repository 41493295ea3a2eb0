"""A block of LookML, and how one is laid over another by `extends` or a refinement."""

from typing import NamedTuple

from lakelint.model.sql_text import Name

EXTENDED = "${EXTENDED}"

_ADDED = ("extends", "link", "action", "access_filter")  # These add to what they are laid over.
_RIVALS = {"sql_table_name": "derived_table", "derived_table": "sql_table_name"}


class LookmlBlock(NamedTuple):
    name: Name  # Its text is empty if it has none.
    parameters: dict[str, list["Name | LookmlBlock"]]

    # These run dozens of times for each field, mostly for keys that it lacks.
    def values(self, *keys: str) -> list[Name]:
        own = self.parameters
        if own.keys().isdisjoint(keys):
            return []
        return [each for key in keys if key in own for each in own[key] if type(each) is Name]

    def blocks(self, *keys: str) -> list["LookmlBlock"]:
        own = self.parameters
        if own.keys().isdisjoint(keys):
            return []
        return [e for key in keys if key in own for e in own[key] if type(e) is LookmlBlock]

    def text(self, *keys: str) -> str:
        """The value of the first of these keys that is set. If it is set twice, the last counts."""
        for key in keys:
            if values := self.values(key):
                return values[-1].text
        return ""

    def sql(self) -> list[tuple[str, Name]]:
        """Every parameter that holds SQL, with its key."""
        items = self.parameters.items()
        return [
            (k, each) for k, own in items if k[:3] == "sql" for each in own if type(each) is Name
        ]

    def nested(self) -> list["LookmlBlock"]:
        """This block and all those inside it."""
        found = [self]
        for values in self.parameters.values():
            for each in values:
                if type(each) is LookmlBlock:
                    found += each.nested()
        return found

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

"""The values of a template that are not plain strings, numbers, lists or mappings."""

from typing import Any

from jinja2 import ChainableUndefined

from lakelint.model.jobs import UNRESOLVED

UNDEFINED = ChainableUndefined()
NO_GUESS: Any = object()


class Unknown:
    """A value that only a run of dbt settles. Those with the same label are the same value."""

    def __init__(
        self, label: str, guess: Any = NO_GUESS, variables: frozenset[str] = frozenset()
    ) -> None:
        self.label = label
        self.guess = guess  # What it is unless the command line overrides one of `variables`.
        self.variables = variables

    def __repr__(self) -> str:
        return UNRESOLVED


class TableRef(str):
    """What `ref`, `source` and `this` give. As text, it is the name that the SQL gets."""

    identifier: str


def is_resolved(value: Any) -> bool:
    return not isinstance(value, Unknown) and not (isinstance(value, str) and UNRESOLVED in value)

"""Says which keys of a YAML file were edited: variables, exposures, tests and the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lakelint.checks.logic.edit_kinds import KeyEdit
from lakelint.findings.change import some_names
from lakelint.findings.logic import Remark, Rewrite
from lakelint.masking import is_secret_name, masked_line

_MOST_NAMED = 8
_OF_TESTS = frozenset({"tests", "data_tests", "unit_tests"})


def is_of_test(edit: KeyEdit) -> bool:
    return not _OF_TESTS.isdisjoint(edit.keys)


def is_of_variable(edit: KeyEdit) -> bool:
    return "vars" in edit.keys


def is_of_column_name(edit: KeyEdit) -> bool:
    return edit.keys[-1] == "name" and "columns" in edit.keys


def column_remarks(file: str, edits: Iterable[KeyEdit]) -> Iterator[Remark]:
    """The entries of columns that come or go, and that have nothing but a name."""
    names: dict[str, list[str]] = defaultdict(list)
    for edit in filter(is_of_column_name, edits):
        table = edit.keys[edit.keys.index("columns") - 1]
        names["now lists" if edit.after else "no longer lists"].append(f"`{table}.{edit.keys[-2]}`")
    for fate, own in names.items():
        yield Remark(file, f"{fate} {some_names(own, _MOST_NAMED)} among the documented columns")


def variable_remarks(file: str, edits: Iterable[KeyEdit]) -> Iterator[Remark]:
    """A value may be a secret, so none is shown. A switch is said to be on or off."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for _, keys, before, after in edits:
        fate = "changed" if before and after else "added" if after else "removed"
        if len(after) == 1 and isinstance(after[0], bool):
            fate = f"{'turned' if before else 'added as'} {'on' if after[0] else 'off'}"
        names[fate][f"`{'.'.join(keys[keys.index('vars') + 1 :]) or 'vars'}`"] = None
    for fate, own in names.items():
        yield Remark("", f"Variables {fate} in `{file}`: {some_names(list(own), _MOST_NAMED)}")


def as_rewrites(edits: Iterable[KeyEdit]) -> tuple[Rewrite, ...]:
    """Each edit as a line, such as `exposures.finance.depends_on: ref('orders')`."""
    return tuple(Rewrite(_line(e.keys, e.before), _line(e.keys, e.after)) for e in edits)


def _line(keys: Sequence[str], values: Sequence[object]) -> str:
    if not values:
        return ""
    shown = (v if isinstance(v, str) else "null" if v is None else str(v).lower() for v in values)
    text = "***" if any(map(is_secret_name, keys)) else masked_line(", ".join(shown))
    return " ".join(f"{'.'.join(keys)}: {text}".split())

"""Starts a well-formed checking command without typer, whose loading would triple a small run.

Help, completion, every other command and every mistake go to typer.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lakelint.checks import CHECKS
from lakelint.cli.flags import FAIL_ON, Flags, flags_from

_REVISIONS = {"base": None, "head": None, "staged": False, "exact": False}


def shortcut(arguments: Sequence[str]) -> Callable[[], int] | None:
    command, *rest = arguments or [""]
    if command not in (*CHECKS, "check", "hook"):
        return None
    revisions = {} if command == "hook" else _REVISIONS
    parsed = _parse(rest, Flags()._asdict() | revisions)
    if parsed is None:
        return None
    words, given = parsed
    flags = flags_from(given)
    if flags.fail_on not in FAIL_ON or not _is_format(flags.format):
        return None
    if command != "hook":
        from lakelint.cli.checking import check_paths

        return partial(check_paths, command, words, flags, *(given[name] for name in revisions))
    if len(words) == 1 and words[0] in (*CHECKS, "all"):
        from lakelint.cli.hook import check_commit

        return partial(check_commit, words[0], flags)
    return None


def _parse(
    arguments: Sequence[str], defaults: dict[str, Any]
) -> tuple[list[str], dict[str, Any]] | None:
    """A default of False makes a switch, and one of () an option that may be repeated."""
    names = {f"--{name.rstrip('_').replace('_', '-')}": name for name in defaults}
    words, given = [], dict(defaults)
    pending = iter(arguments)
    for argument in pending:
        option, equals, value = argument.partition("=")
        if not argument.startswith("-"):
            words.append(argument)
        elif (name := names.get(option)) is None:
            return None
        elif defaults[name] is False:
            if equals:
                return None
            given[name] = True
        elif (value := value if equals else next(pending, "-")).startswith("-"):
            return None
        else:
            given[name] = (*given[name], value) if defaults[name] == () else value
    return words, given


def _is_format(name: str) -> bool:
    if name == Flags().format:  # An idle hook loads no report.
        return True
    from lakelint.report import FORMATS

    return name in FORMATS

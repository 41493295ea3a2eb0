"""The kinds of question that a `Revision` answers.

A question is a function of a revision and some strings, which reads files only through that
revision.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from lakelint.cache.revision import Revision

Answer = TypeVar("Answer")

Key = tuple[str, ...]  # A question's name, then its arguments.

_QUESTIONS: dict[str, "Question[Any]"] = {}


class Question(Generic[Answer]):
    def __init__(self, function: Callable[..., Answer], *, is_stored: bool, is_fact: bool) -> None:
        self.function = function
        self.name = f"{function.__module__.removeprefix('lakelint.')}.{function.__name__}"
        self.is_stored = is_stored
        self.is_fact = is_fact
        _QUESTIONS[self.name] = self

    def __call__(self, revision: "Revision", *arguments: str) -> Answer:
        answer: Answer = revision.ask((self.name, *arguments))
        return answer


def question_named(name: str) -> Question[Any]:
    """A cached record may name a question whose module this run has not imported."""
    if name not in _QUESTIONS:
        import_module(f"lakelint.{name.rpartition('.')[0]}")
    return _QUESTIONS[name]


def is_of_tree(key: Key) -> bool:
    """Whether a key is that of a file or a fact. Their modules are always loaded."""
    return key[0] == "file" or (key[0] in _QUESTIONS and _QUESTIONS[key[0]].is_fact)


def stored(function: Callable[..., Answer]) -> Question[Answer]:
    """A question whose answer is plain data. If that stays the same, so do those that read it."""
    return Question(function, is_stored=True, is_fact=False)


def per_run(function: Callable[..., Answer]) -> Question[Answer]:
    """A question whose answer is an object, which is made again when a run needs it.

    Only the record of what it read is stored.
    """
    return Question(function, is_stored=False, is_fact=False)


def fact(function: Callable[..., Answer]) -> Question[Answer]:
    """A question that the tree itself answers, every time."""
    return Question(function, is_stored=False, is_fact=True)


def paths_by_name(
    revision: "Revision", paths: Iterable[str], names_in: Question[list[str]]
) -> dict[str, list[str]]:
    """The files that define each name."""
    found: dict[str, list[str]] = {}
    for path in paths:
        for name in names_in(revision, path):
            found.setdefault(name, []).append(path)
    return found

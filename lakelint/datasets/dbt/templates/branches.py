"""Chooses the outcome of each undecidable condition, so that a few passes take every branch."""

from collections.abc import Iterator
from typing import NamedTuple

MAX_PASSES = 12


class Question(NamedTuple):
    subject: str
    equals: str | None = None  # A subject equals at most one thing in a pass.


class Branches:
    """The first pass takes the likely branches, and each later one as many new ones as it can."""

    def __init__(self) -> None:
        self._answers: dict[Question, bool] = {}
        self._matched: set[str] = set()
        self._taken: set[tuple[Question, bool]] = set()
        # Each branch not yet taken, with the answers of a pass that met it and its place in them.
        self._waiting: dict[tuple[Question, bool], tuple[dict[Question, bool], int]] = {}
        self.is_first_pass = True

    @property
    def all_taken(self) -> bool:
        return not self._waiting

    def passes(self) -> Iterator[None]:
        yield
        self.is_first_pass = False
        for _ in range(MAX_PASSES - 1):
            if not self._waiting:
                return
            branch = next(iter(self._waiting))
            answers, position = self._waiting[branch]
            self._answers, self._matched = {}, set()
            for question, answer in [*list(answers.items())[:position], branch]:
                self._record(question, answer)
            yield

    def decide(self, question: Question, likely: bool) -> bool:
        if question in self._answers:
            return self._answers[question]
        if question.equals is not None and question.subject in self._matched:
            answer = False
        else:
            answer = likely != ((question, not likely) in self._waiting)
            if (question, not answer) not in self._taken:
                self._waiting.setdefault(
                    (question, not answer), (self._answers, len(self._answers))
                )
        self._record(question, answer)
        return answer

    def _record(self, question: Question, answer: bool) -> None:
        self._answers[question] = answer
        self._taken.add((question, answer))
        self._waiting.pop((question, answer), None)
        if answer and question.equals is not None:
            self._matched.add(question.subject)

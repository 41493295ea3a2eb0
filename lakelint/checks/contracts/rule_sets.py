"""The subjects that contract rules judge."""

from typing import NamedTuple

from lakelint.checks.context import Options
from lakelint.checks.rules import Problem, RuleSet, Subject
from lakelint.documents import Document, Documents, Place
from lakelint.findings import Finding
from lakelint.formats.governance import Governed
from lakelint.formats.olc.contract import Contract


class TableUnderSettings(NamedTuple):
    table: Governed
    options: Options


class _RulesAtUse(RuleSet[Subject]):
    """Reports what comes through a YAML alias where it is used, since an anchor has many users."""

    def judge(self, subject: Subject, documents: Documents) -> list[Finding]:
        return [
            rule.finding(_at_use(problem, documents[problem.at.path]), documents)
            for rule, problem in self.problems(subject)
        ]


def _at_use(problem: Problem, document: Document) -> Problem:
    if not document.has_aliases:
        return problem
    keys = problem.at.keys
    for depth in range(1, len(keys)):
        # An anchor always comes before its alias.
        if document.offset_of(keys[: depth + 1]) < document.offset_of(keys[:depth]):
            related = (*problem.related, (problem.at, "it comes from this anchor"))
            return problem._replace(at=Place(document.path, keys[:depth]), related=related)
    return problem


contract_rule = _RulesAtUse[Contract]()  # What only OLC can express.
table_rule = _RulesAtUse[Governed]()  # What any format can.
odcs_rule = _RulesAtUse[Document]()
settings_rule = _RulesAtUse[TableUnderSettings]()
registry_rule = RuleSet[Document]()
file_rule = RuleSet[Document]()  # Contracts and registries alike.

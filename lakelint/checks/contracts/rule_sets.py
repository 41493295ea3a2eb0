"""The subjects that contract rules judge."""

from typing import NamedTuple

from lakelint.checks.context import Options
from lakelint.checks.rules import RuleSet
from lakelint.datasets.governance import Governed
from lakelint.datasets.olc.contract import Contract
from lakelint.documents import Document


class TableUnderSettings(NamedTuple):
    table: Governed
    options: Options


contract_rule = RuleSet[Contract]()  # What only OLC can express.
table_rule = RuleSet[Governed]()  # What any format can.
settings_rule = RuleSet[TableUnderSettings]()
registry_rule = RuleSet[Document]()
file_rule = RuleSet[Document]()  # Contracts and registries alike.

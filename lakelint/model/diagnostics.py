"""What compiling finds wrong with a job."""

from typing import NamedTuple

from lakelint.documents import Correction
from lakelint.model.enums import TextEnum
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Spot


class Code(TextEnum):
    """The kind of a diagnostic. Its rule is `compile.` and then the value."""

    UNKNOWN_TABLE = "unknown-table"
    UNKNOWN_COLUMN = "unknown-column"
    AMBIGUOUS_COLUMN = "ambiguous-column"
    DUPLICATE_COLUMN = "duplicate-column"
    UNION_MISMATCH = "union-mismatch"
    UNION_MISALIGNED = "union-misaligned"
    TYPE_MISMATCH = "type-mismatch"
    ARGUMENT_COUNT = "argument-count"
    UNKNOWN_FUNCTION = "unknown-function"
    UNKNOWN_TYPE = "unknown-type"
    UNGROUPED_COLUMN = "ungrouped-column"
    INVALID_WINDOW = "invalid-window"
    CONTRACT_MISMATCH = "contract-mismatch"
    SYNTAX = "syntax"
    UNKNOWN_MACRO = "unknown-macro"
    UNKNOWN_RESOURCE = "unknown-resource"
    UNSET_VARIABLE = "unset-variable"
    INVALID_SETTING = "invalid-setting"
    UNUSED_PROPERTIES = "unused-properties"
    DEFINED_TWICE = "defined-twice"
    CYCLE = "cycle"
    STALE_DOCS = "stale-docs"
    NOT_ANALYSED = "not-analysed"


_OF_LISTS = (Code.UNION_MISMATCH, Code.UNION_MISALIGNED, Code.ARGUMENT_COUNT)
BY_POSITION = "by position"  # The subject of a fault in a term such as `GROUP BY 3`.


class Proof(TextEnum):
    """How certain a diagnostic is to be a real fault."""

    PROVEN = "proven"
    AVOIDABLE = "avoidable"  # Proven, but only on some branches of a template.
    LIKELY = "likely"  # Worth a warning, even if the base lacks the fact that would prove it.
    POSSIBLE = "possible"

    @classmethod
    def of(cls, is_proven: bool) -> "Proof":
        return cls.PROVEN if is_proven else cls.POSSIBLE


# The `between` of a declared column that nothing gives, where the runtime fills it with nulls.
NULL_FILLED = ("filled with nulls", "filled with nulls")

# A column of one of a job's sources: the source's number, then the column and its struct members.
# The path is empty where the table itself, or its number of columns, is at fault.
Cause = tuple[int, tuple[str, ...]]


class FactKind(TextEnum):
    PARSED = "parsed"  # The SQL of the step with this name could be parsed.
    CTE = "cte"  # The name is a CTE.
    ALIAS = "alias"  # The name is the alias of a table.
    GIVES = "gives"  # The table that a contract describes has this column.
    NOT_IN_JOINED = "not in joined"  # None of some joined, open tables has this column.


class Fact(NamedTuple):
    """Something that holds for a job. If it held at the base, it can prove a fault at the head."""

    kind: FactKind
    name: str
    tables: tuple[str, ...] = ()  # Only for NOT_IN_JOINED.


class Diagnostic(NamedTuple):
    """Something that may be wrong with a job. Checks decide which become findings."""

    code: Code
    at: Spot
    message: str
    subject: str  # The name at fault. With the code, it tells the same fault in two revisions.
    causes: tuple[Cause, ...] = ()
    severity: Severity | None = None  # None for that of the code's rule.
    proof: Proof = Proof.PROVEN
    # An unproven diagnostic becomes proven if the job had this fact at the base.
    proven_by: Fact | None = None
    node: str = ""
    # The words before and after the fault, for when `subject` does not tell two faults apart.
    # Two revisions have the same fault if either word agrees.
    between: tuple[str, str] = ("", "")
    suggestion: Correction | None = None  # From `documents.schema.correction(name, choices)`.
    function: str = ""  # The function at fault. It is no fault if the project creates one so named.

    @property
    def proven(self) -> bool:
        return self.proof is Proof.PROVEN

    @property
    def rests_on_counting(self) -> bool:
        """Whether a list with more or fewer items might not have this fault."""
        is_of_width = (self.code, self.subject) == (Code.TYPE_MISMATCH, "width")
        return self.code in _OF_LISTS or self.subject == BY_POSITION or is_of_width

"""The rule for each kind of change."""

from lakelint.checks.rules import Rule, declare
from lakelint.findings import Severity
from lakelint.model.change_kinds import ChangeKind

_JUDGED = """
    It is an error if lineage proves that a consumer uses it, however far downstream. Otherwise it
    is a warning, since dashboards and notebooks outside the repository may use it too."""


def _kind(kind: str, title: str, severity: Severity, explanation: str, help: str) -> Rule:
    return declare(f"change.{kind}", title, severity, explanation, help)


COLUMN_REMOVED = _kind(
    "column-removed",
    "A column is removed",
    Severity.ERROR,
    "The table no longer has a column or struct member that the base has. To a consumer, a rename"
    " is a removal." + _JUDGED,
    "keep the column until its consumers have moved, or update them in the same change",
)
TYPE_NARROWED = _kind(
    "type-narrowed",
    "A column's type is narrowed",
    Severity.ERROR,
    "The new type cannot hold every value of the old one: it has fewer digits, less scale or a"
    " shorter length." + _JUDGED,
    "keep the wider type, or add the narrower one as a new column",
)
TYPE_CHANGED = _kind(
    "type-changed",
    "A column's type is changed",
    Severity.ERROR,
    "The new type is of another kind, or converting to it can round or fail." + _JUDGED,
    "keep the type, or add the new one as a new column and move the consumers to it",
)
ASSET_REMOVED = _kind(
    "asset-removed",
    "A table is removed or renamed",
    Severity.ERROR,
    "Nothing writes a table under the name or path that it has at the base. A change to a registry"
    " that renames its tables counts." + _JUDGED,
    "keep the table until its consumers have moved, or update them in the same change",
)
MADE_NULLABLE = _kind(
    "made-nullable",
    "A required column is made nullable",
    Severity.WARNING,
    "Consumers written for a column that always had a value may drop or miscount rows without one.",
    "check that each consumer copes with nulls",
)
MADE_REQUIRED = _kind(
    "made-required",
    "A nullable column is made required",
    Severity.WARNING,
    """Rows already stored may hold nulls. Where the repository has a print of the table, measured
    nulls make this an error, and a full scan that found none makes it compatible.""",
    "check that the stored rows hold no nulls, or fill them first",
)
KEY_CHANGED = _kind(
    "key-changed",
    "A table's key is changed",
    Severity.WARNING,
    "A row may now stand for something else, so joins and merges on the old key can repeat rows.",
    "check the joins and merges that rely on the old key",
)
PROMISE_CHANGED = _kind(
    "promise-changed",
    "A promise is weakened",
    Severity.WARNING,
    """The contract guarantees less than at the base: a value is added to a list, a range or pattern
    is wider, a service level is lower, a rule, constraint or personal-data tag is gone, or the
    contract is retired or no longer enforced. A tighter promise is not listed.""",
    "check that each consumer copes with what is now allowed",
)
COLUMN_ADDED = _kind(
    "column-added",
    "An added column stops something from building",
    Severity.ERROR,
    """An added column is compatible, unless it makes a name ambiguous or repeated downstream,
    changes the width of a union, or reaches an enforced contract through a star. In an incremental
    model or a snapshot it is a warning, since the stored rows lack the column.""",
    "qualify the name or list the columns in each consumer, in the same change",
)
TYPE_WIDENED = _kind(
    "type-widened",
    "A widened type stops something from building",
    Severity.ERROR,
    """A type that holds every value of the old one is compatible, unless a consumer does something
    that the new type does not allow, such as the sum of a number that is now text.""",
    "cast the column in each consumer, in the same change",
)
COLUMNS_REORDERED = _kind(
    "columns-reordered",
    "Columns that are taken by position are reordered",
    Severity.ERROR,
    """A consumer takes the columns by position, as a union of stars does. It is an error if that no
    longer builds. Otherwise it is a warning, since values may land in other columns.""",
    "keep the order, or list the columns by name in each consumer",
)
MASKING_CHANGED = _kind(
    "masking-changed",
    "A changed masking harms a consumer",
    Severity.ERROR,
    """`nullify` leaves only nulls, and every other masking stores text in place of the values. It
    is an error if a consumer then fails or refuses its rows, as by a sum, a cast or `required`. It
    is a warning if a consumer computes with the column, filters on it or joins on it. A column that
    is not read, is only copied as text, or is hashed on both sides of a join, is compatible.""",
    "mask it after the tables that need its values, or update them in the same change",
)
ASSET_DISABLED = _kind(
    "asset-disabled",
    "A table that is read is no longer kept up to date",
    Severity.WARNING,
    """Its registry sets `enabled: false` on the contract, or no longer lists it. The table stays,
    so the consumers that still run read stale rows without an error.""",
    "keep the contract enabled, or disable its consumers too",
)
POLICY_WEAKENED = _kind(
    "policy-weakened",
    "A registry asks less of its contracts",
    Severity.WARNING,
    """The edit turns errors into warnings, or stops a rule from applying, though no contract is any
    better for it. Dropping the GDPR, the `pii` risk trigger or the erasure strategy is always
    reported. So is a changed layer, load strategy or `evolution`, or a removed `ownership` or
    `contracts`, if it demotes or hides a finding.""",
    "keep the setting, and mend the findings",
)
NOT_COMPARED = declare(
    "change.not-compared",
    "A table's schema could not be compared",
    Severity.WARNING,
    """The table changed, but its columns are not known on both sides: it lost its declared schema,
    its file could not be read at the base, or part of its column list cannot be worked out. The
    change may break a consumer. For a private dbt model this is a note.""",
    "declare the table's columns, or review this change by hand",
    mandatory=True,
)
DUPLICATE_ROWS = declare(
    "change.duplicate-rows",
    "A change can duplicate rows",
    Severity.WARNING,
    """A test, a constraint or a contract says that some columns identify a model's row. At the base
    that followed from the model's SQL and the keys of its inputs. After this change it does not, as
    when a new join is on no key of the joined table, or a grouping has another column. It is a
    warning, since the data may still agree.""",
    "keep one row for each key, or declare the model's new key",
)

RULE_FOR_KIND = {
    ChangeKind(rule.code.removeprefix("change.").replace("-", "_")): rule
    for rule in (
        COLUMN_REMOVED,
        TYPE_NARROWED,
        TYPE_CHANGED,
        ASSET_REMOVED,
        MADE_NULLABLE,
        MADE_REQUIRED,
        KEY_CHANGED,
        PROMISE_CHANGED,
        COLUMN_ADDED,
        TYPE_WIDENED,
        COLUMNS_REORDERED,
        MASKING_CHANGED,
        ASSET_DISABLED,
    )
}

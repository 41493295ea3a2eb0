"""The rules for migrations that a change adds or edits."""

from lakelint.checks.rules import declare
from lakelint.findings import Severity

REFUSED = declare(
    "migration.refused",
    "A migration that cannot be deployed",
    Severity.ERROR,
    """The tool refuses the folder, since two files have one version or a listed script is missing.
    Or PostgreSQL refuses a new statement: it drops or retypes what a view or a generated column
    uses, or replaces a view by one that lacks a column. It is a warning if something that was not
    replayed may have cleared the way, and for a table, column or type that is made twice.""",
    "correct the migration; a view that is in the way must be dropped first, and made again",
)
EDITED = declare(
    "migration.edited",
    "An edit to a migration that the base already has",
    Severity.WARNING,
    """A database that has run the file does not run it again, so it never gets the edit. Flyway,
    Prisma and Postgrator also keep each file's checksum, and object even to an edited comment.
    A repeatable migration may be edited, and a Liquibase file may gain changesets.""",
    "restore the file, and make the change in a new migration",
)

"""Each argument and option that several commands take."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from lakelint.checks import CHECKS
from lakelint.cli.flags import FAIL_ON
from lakelint.report import FORMATS

if TYPE_CHECKING:  # A type checker cannot read choices that are listed elsewhere.
    _FormatName = str
    _HookName = str
    _Threshold = str
else:
    _FormatName = Literal[FORMATS]
    _HookName = Literal[(*CHECKS, "all")]
    _Threshold = Literal[FAIL_ON]


def complete_code(incomplete: str) -> list[str]:
    from lakelint.checks.catalogue import load_catalogue

    return sorted(code for code in load_catalogue() if code.startswith(incomplete))


Paths = Annotated[
    list[str] | None,
    Argument(metavar="[PATH]...", help="Files and folders; by default the current folder."),
]
Hook = Annotated[_HookName, Argument(help="The check to run.")]

Base = Annotated[
    str | None, Option(metavar="REV", help="Compare with the merge base of REV and the head.")
]
Head = Annotated[
    str | None, Option(metavar="REV", help="Read this revision instead of the working tree.")
]
Staged = Annotated[
    bool, Option("--staged", help="Read what is being committed; the base defaults to HEAD.")
]
Exact = Annotated[bool, Option("--exact", help="Compare with --base itself, not the merge base.")]
With = Annotated[
    list[str] | None,
    Option("--with", metavar="FOLDER", help="Another checkout, read for its consumers."),
]

Format = Annotated[_FormatName, Option("--format", "-f", help="The form of the report.")]
Output = Annotated[str | None, Option(metavar="FILE", help="Write to this file.")]
FailOn = Annotated[_Threshold, Option(help="The least severity that gives exit code 1.")]
Select = Annotated[
    list[str] | None,
    Option(
        metavar="CODES",
        help="Report only these rules: codes or prefixes, separated by commas.",
        autocompletion=complete_code,
    ),
]
Ignore = Annotated[
    list[str] | None,
    Option(metavar="CODES", help="Do not report these rules.", autocompletion=complete_code),
]
NewOnly = Annotated[bool, Option("--new-only", help="Leave out findings that the base has too.")]
Strict = Annotated[bool, Option("--strict", help="Make a possibly breaking change an error.")]
MaxAge = Annotated[
    str | None, Option(metavar="DURATION", help="Make a print older than this, say 7d, an error.")
]
Statistics = Annotated[bool, Option("--statistics", help="Count the findings by rule.")]
Fix = Annotated[bool, Option("--fix", help="Apply the safe fixes, and report what remains.")]
Diff = Annotated[bool, Option("--diff", help="Show the fixes as a patch, and write nothing.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")]

"""The rules about lakelint's own comments and settings. The selection stage raises them."""

from lakelint.checks.rules import declare
from lakelint.findings import Severity

INVALID_SUPPRESSION = declare(
    "suppression.invalid",
    "A suppression comment cannot work",
    Severity.WARNING,
    """The comment is not in a form that lakelint reads, names a code that no rule has, or names a
    rule that cannot be turned off. Its author believes that a finding is dealt with, and it is
    not.""",
    "write `lakelint: ignore[CODE] reason`, or `ignore-file[CODE]` for the whole file",
)

UNUSED_SUPPRESSION = declare(
    "suppression.unused",
    "A suppression comment suppresses nothing",
    Severity.WARNING,
    """The rule was checked and has no finding on the lines that the comment covers. Left in
    place, the comment would hide the next real finding there.""",
    "remove the code from the comment, or move the comment to the line of the finding",
)

SETTINGS_NOT_READ = declare(
    "settings.not-read",
    "A settings file is in the wrong place",
    Severity.WARNING,
    """Settings and waivers are read from `.lakelint.yaml` and `.lakelint-waivers.yaml` at the
    root of the repository, so that the command, the hooks and the Action all see the same ones.
    A file in another folder, or one that ends in `.yml`, has no effect. The same goes for a
    `.lakelint-sources.yaml` that is not beside a `dbt_project.yml`.""",
    "move it to the root; `overrides` gives one folder settings of its own",
)

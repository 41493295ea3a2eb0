from contextlib import suppress
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from lakelint.cli.commands import app
from lakelint.cli.shortcut import shortcut

PIECES = [
    *("a.yaml", "x=y", "all", "prints", "--staged", "--exact", "--new-only", "--strict", "--fix"),
    *("--diff", "--statistics", "--base main", "--base=a=b", "--head HEAD~1", "--output out"),
    *("--select PK,PII", "--select=mesh", "--ignore KEY", "--format json", "--fail-on never"),
    *("--format xml", "--fail-on high", "--fix=1", "--base", "--", "-", "--new_only", "--bas x"),
]


def started_by(start):
    """The arguments with which a check is started."""
    with (
        mock.patch("lakelint.cli.checking.check_paths", return_value=0) as paths,
        mock.patch("lakelint.cli.hook.check_commit", return_value=0) as hook,
        suppress(SystemExit),
    ):
        start()
    calls = paths.call_args_list + hook.call_args_list
    return [[list(a) if type(a) is tuple else a for a in call.args] for call in calls]


@settings(max_examples=150)
@given(
    st.sampled_from(["check", "breaking", "hook", "hook all"]),
    st.lists(st.sampled_from(PIECES), max_size=4),
)
def test_it_starts_what_typer_would_or_nothing(command, pieces):
    arguments = " ".join([command, *pieces]).split()
    if shortcut(arguments):
        assert started_by(lambda: shortcut(arguments)()) == started_by(lambda: app(arguments))


def test_the_usual_commands_take_it():
    assert shortcut(["breaking", "--base", "main", "--format=sarif", "--output", "x", "--strict"])
    assert shortcut(["hook", "all", "--new-only"])
    assert not shortcut(["breaking", "--help"])
    assert not shortcut([])

"""Promises that hold across the formats."""

import pytest

from lakelint.report import FORMATS, View, render
from tests.report.results import WAIVER, chain, finding, hostile_result, removal, shown
from tests.report.runner_log import commands_in

every_format = pytest.mark.parametrize("format", FORMATS)


@every_format
def test_a_waived_change_stays_visible_with_owner_and_expiry(format):
    text = shown(format, changes=[removal(waiver=WAIVER)])
    assert "was removed" in text and "@finance" in text and "2031-05-17" in text


@every_format
def test_consumers_are_named_with_file_and_line(format):
    text = shown(format, changes=[removal()])
    assert all(f"{name}.yaml" in text for name in ("ledger", "revenue", "churn"))
    assert "21" in text and "lakelint waive 5eed" in text


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"sarif"}))
def test_consumers_come_with_node_route_and_reason(format):
    text = shown(format, changes=[removal()]).replace("\\", "")
    assert "transformations[0]" in text and "it runs Python" in text and "revenue.amt" in text


@every_format
def test_text_from_files_drives_neither_a_terminal_nor_the_runner(format):
    text = render(format, hostile_result(), View())
    assert all(line.isprintable() for line in text.split("\n"))
    expected = ["error", "error", "notice"] if format == "github" else []
    assert [command.name for command in commands_in(text)] == expected


@every_format
def test_the_size_grows_no_faster_than_the_depth_of_a_chain(format):
    short, long = (len(shown(format, changes=[chain(depth)])) for depth in (200, 2000))
    assert long < 11 * short


@pytest.mark.parametrize(
    ("format", "path"),
    [(format, "../data/a.yaml") for format in ("text", "json", "markdown", "junit")]
    + [("sarif", '"data/a.yaml'), ("gitlab", '"data/a.yaml'), ("github", "=data/a.yaml")],
)
def test_paths_start_at_the_working_directory_or_the_root(format, path, tmp_path, monkeypatch):
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path / "docs")
    assert path in shown(format, finding("data/a.yaml"), root=str(tmp_path))


@pytest.mark.parametrize("format", ["sarif", "github", "gitlab"])
def test_a_code_host_gets_the_file_behind_a_link(format, tmp_path):
    (tmp_path / "link.yaml").symlink_to("real.yaml")
    (tmp_path / "out.yaml").symlink_to("../secret.yaml")
    text = shown(format, finding("link.yaml"), finding("out.yaml"), root=str(tmp_path))
    assert "real.yaml" in text and "out.yaml" in text
    assert "link.yaml" not in text and "secret" not in text

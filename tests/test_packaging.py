from pathlib import Path

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager

ROOT = str(Path(__file__).parent.parent)


@pytest.mark.parametrize(
    ("tag", "platform", "machine", "python", "is_compiled"),
    [
        ("manylinux_2_17_x86_64", "linux", "x86_64", "3.11", True),
        ("manylinux_2_17_aarch64", "linux", "aarch64", "3.13", True),
        ("macosx_11_0_arm64", "darwin", "arm64", "3.13", True),
        ("win_amd64", "win32", "AMD64", "3.13", True),
        ("manylinux_2_17_x86_64", "linux", "x86_64", "3.10", False),
        ("musllinux_1_2_x86_64", "linux", "x86_64", "3.13", False),
        ("win_arm64", "win32", "ARM64", "3.13", False),
    ],
)
def test_the_compiled_parser_is_required_only_where_it_has_a_wheel(
    monkeypatch, tag, platform, machine, python, is_compiled
):
    monkeypatch.setattr("packaging.tags.platform_tags", lambda: [tag])
    place = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    required = ProjectMetadata(ROOT, PluginManager()).core.dependencies_complex.values()
    extras = [
        each.extras
        for each in required
        if each.name == "sqlglot" and (each.marker is None or each.marker.evaluate(place))
    ]
    assert set() in extras
    assert ({"c"} in extras) is is_compiled

import pytest

from lakelint.tree import git_program


@pytest.fixture(autouse=True)
def inside_project(project, tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.chdir(project.root)


@pytest.fixture
def without_git(monkeypatch):
    monkeypatch.setattr(git_program, "open_with_git", lambda location: None)


@pytest.fixture(params=["git", "dulwich"])
def reader(request):
    """Runs a test with the git program, and again as in a container that has none."""
    if request.param == "dulwich":
        request.getfixturevalue("without_git")
    return request.param

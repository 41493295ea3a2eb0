"""A warm run reads only the files on disk that may have changed since the last."""

import os
import time

import pytest

from lakelint.cache.revision import stored
from lakelint.tree import working
from lakelint.tree.working import WorkingTree
from tests.compile.test_packed import expanded, opened, run, save

TEXTS = {"f0": "a f1", "f1": "b"}


@stored
def first_letter(revision, name):
    return revision.document(name).text[0]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


@pytest.fixture
def read(monkeypatch):
    """The paths read. The clock is an hour ahead, so no file is too new to trust."""
    paths, content, now = [], WorkingTree.content, time.time_ns
    monkeypatch.setattr(WorkingTree, "content", lambda t, p: paths.append(p) or content(t, p))
    monkeypatch.setattr(working.time, "time_ns", lambda: now() + 3600 * 10**9)
    return paths


def rewrite_unnoticed(path, text):
    """With the same size and modification time, as `cp -p` may."""
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_text(text)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_only_a_changed_file_is_read_again(files, read):
    first, _ = run(files, TEXTS)
    read.clear()
    assert (run(files, {})[0], read) == (first, [])
    rewrite_unnoticed(files / "f1", "c")
    assert (run(files, {})[0], read) == ([first[0].replace("b", "c")], ["f1"])


@pytest.mark.parametrize(
    ("changed", "age", "is_trusted"),
    [(10**9 + 1, 0.05, False), (10**9 + 1, 0.2, True), (10**9, 2, False), (10**9, 4, True)],
)
def test_a_file_that_could_change_again_within_one_tick_is_not_trusted(
    monkeypatch, changed, age, is_trusted
):
    monkeypatch.setattr(working.time, "time_ns", lambda: changed + int(age * 10**9))
    assert working._is_settled(changed) is is_trusted


def test_only_a_regular_file_with_no_link_in_its_path_has_a_stamp(tmp_path, read):
    (tmp_path / "real").mkdir()
    (tmp_path / "real/a").write_text("a")
    (tmp_path / "real/b").symlink_to("a")
    (tmp_path / "linked").symlink_to("real")
    tree = WorkingTree(str(tmp_path))
    paths = ["real/a", "real/b", "real/c", "real", "linked/a", "real/../real/a", "/real/a"]
    assert [path for path in paths if tree.stamp(path)] == ["real/a"]


def test_a_file_that_is_saved_during_a_run_leaves_no_wrong_record(files, read):
    run(files, TEXTS)
    revision = opened(files)
    expanded(revision, "f0")
    rewrite_unnoticed(files / "f1", "c")
    assert first_letter(revision, "f1") == "c"
    save(revision)
    rewrite_unnoticed(files / "f1", "b")
    assert first_letter(opened(files), "f1") == "b"

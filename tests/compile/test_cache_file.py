"""The cache's file: what its version covers, who can read it, and what damage does to it."""

import os
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import sqlparse

import lakelint
from lakelint.cache.store import FILE_NAME, Store
from lakelint.cache.version import cache_version

VALUES = {f"key {number}": f"value {number} " * (1 + number % 5 * 150) for number in range(12)}


def use(folder):
    """Use the cache as a run does, and give the number of values that it lacked."""
    store, missing = Store(str(folder)), 0
    store._version = "0123456789ab"  # Working it out would take most of the time.
    for key, value in VALUES.items():
        found = store.get(key)
        assert found in (None, value)
        if found is None:
            missing += 1
            store.put(key, value)
    store.save()
    return missing


def damaged_copies(content):
    """Every bit of the header, a bit of each byte of the schema and the index, and cuts."""
    draw = random.Random(0)
    used = [offset for offset in range(100, 3 * 4096) if content[offset]]
    flips = [(offset, bit) for offset in range(100) for bit in range(8)]
    flips += [(offset, 7) for offset in used if offset < 4096]
    flips += [(o, draw.randrange(8)) for o in (*used, *draw.sample(range(len(content)), 100))]
    for offset, bit in flips:
        yield content[:offset] + bytes([content[offset] ^ 1 << bit]) + content[offset + 1 :]
    for length in range(0, len(content), 1000):
        yield content[:length]


def test_damage_gives_no_wrong_value_and_heals(tmp_path):
    assert (use(tmp_path), use(tmp_path)) == (len(VALUES), 0)
    file = tmp_path / FILE_NAME
    for content in damaged_copies(file.read_bytes()):
        file.write_bytes(content)
        assert any(use(tmp_path) == 0 for _ in range(3))
        assert not file.exists() or use(tmp_path) == 0


def test_a_value_is_not_taken_for_another_keys(tmp_path):
    use(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("update entries set value = (select max(value) from entries)")
    assert use(tmp_path) >= len(VALUES) - 1


def test_a_locked_file_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("lakelint.cache.store._SECONDS_TO_WAIT", 0)
    use(tmp_path)
    file = tmp_path / FILE_NAME
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("begin exclusive")
        assert use(tmp_path) == len(VALUES)
    assert use(tmp_path) == 0


@pytest.mark.parametrize("found", ["nothing", "file", "journal", "link"])
def test_only_the_user_can_read_it_in_a_shared_folder(tmp_path, found):
    folder, elsewhere = tmp_path / "shared", tmp_path / "elsewhere"
    folder.mkdir()
    folder.chmod(0o777)
    elsewhere.write_text("")
    if found == "link":
        (folder / FILE_NAME).symlink_to(elsewhere)
    elif found != "nothing":
        old = folder / (FILE_NAME + "-journal" * (found == "journal"))
        with closing(sqlite3.connect(old)) as connection:
            connection.execute("create table entries as select 'k' as key, 'hunter2' as value")
        old.chmod(0o666)
    use(folder)
    assert use(folder) == 0
    assert {stat.S_IMODE(each.lstat().st_mode) for each in folder.iterdir()} == {0o600}
    assert b"hunter2" not in (folder / FILE_NAME).read_bytes()
    assert (stat.S_IMODE(folder.stat().st_mode), elsewhere.read_text()) == (0o777, "")


def test_the_version_covers_python(monkeypatch):
    before = cache_version()
    assert cache_version() == before
    monkeypatch.setattr(sys, "version", "3.99.0")
    assert cache_version() != before


@pytest.mark.parametrize("library", ["Jinja2", "sqlparse", "PyYAML", "jsonschema_rs"])
def test_the_version_covers_each_library(tmp_path, monkeypatch, library):
    monkeypatch.syspath_prepend(tmp_path)
    before = cache_version()
    (tmp_path / f"{library}-99.0.dist-info").mkdir()
    assert cache_version() != before


def test_the_version_covers_the_code_that_shapes_values(tmp_path):
    for package in (lakelint, sqlparse):
        source = Path(package.__file__).parent
        shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("*.pyc"))

    def after_editing(path):
        with open(tmp_path / path, "a") as file:
            file.write("# Edited.\n")
        code = "from lakelint.cache.version import cache_version; print(cache_version())"
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)

    paths = ["lakelint/checks/compile/findings.py", "lakelint/tree/base.py", "sqlparse/__init__.py"]
    versions = list(map(after_editing, paths))
    assert after_editing("lakelint/report/text.py") == versions[-1]
    assert len({cache_version().encode() + b"\n", *versions}) == 4

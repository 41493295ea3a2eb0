"""Workers that read ahead change no answer, and put no secret in the cache."""

import os
import shutil
import signal
from pathlib import Path

import pytest

import lakelint
from lakelint import parallel
from lakelint.cache import ahead, store
from lakelint.graph import units

EXAMPLES = Path(__file__).parents[2] / "examples"
SECRET = "hunter2hunter2"


@pytest.fixture
def read_here(project, monkeypatch, tmp_path):
    """The examples with a change that breaks one. Gives the files that this process reads."""
    shutil.copytree(EXAMPLES, Path(project.root) / "examples")
    project.write(
        {
            "own/dbt_project.yml": "name: own\n",
            "own/models/orders.sql": "select 1 as id, 2 as amount\n",
            "own/models/sales.sql": "select amount from {{ ref('orders') }}\n",
            "own/models/login.sql": f"select '{SECRET}' as password from {{{{ ref('orders') }}}}\n",
        }
    )
    project.commit()
    project.write({"own/models/orders.sql": "select 1 as id\n"})
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("LAKELINT_CACHE_DIR", str(tmp_path / "cache"))
    paths, read = [], units._read
    monkeypatch.setattr(units, "_read", lambda *given: paths.append(given[1][1]) or read(*given))
    return paths


def answer(**options):
    result = lakelint.check(checks=["breaking", "contracts"], base="HEAD", **options)
    return lakelint.render(result, "json")


def use_workers(monkeypatch):
    monkeypatch.setattr(ahead, "LEAST_PER_WORKER", 3)
    for module in (ahead, parallel):
        monkeypatch.setattr(module, "cores", lambda: 2)


def test_workers_do_the_reading_and_fill_the_cache(read_here, monkeypatch, tmp_path):
    alone = answer(use_cache=False)
    assert "own/models/sales.sql" in read_here and "amount" in alone
    read_here.clear()
    use_workers(monkeypatch)
    assert answer(use_cache=False) == answer() == answer() == alone
    assert "own/models/sales.sql" not in read_here
    assert SECRET.encode() not in (tmp_path / "cache" / store.FILE_NAME).read_bytes()


def test_the_run_does_the_work_of_a_killed_worker(read_here, monkeypatch, tmp_path):
    def die(*_):
        (tmp_path / "killed").touch()
        os.kill(os.getpid(), signal.SIGKILL)

    alone = answer(use_cache=False)
    use_workers(monkeypatch)
    monkeypatch.setattr(ahead, "_answer", die)
    assert answer() == alone
    assert (tmp_path / "killed").exists()

"""Forks that read and compile ahead change no answer, and put no secret in the cache."""

import gc
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from sqlglot import exp

import lakelint
from lakelint import team
from lakelint.cache import ahead, store
from lakelint.graph import batches, compiler, units
from lakelint.sql import parse
from lakelint.workspace import Workspace

EXAMPLES = Path(__file__).parents[2] / "examples"
SECRET = "hunter2hunter2"


@pytest.fixture
def done_here(project, monkeypatch, tmp_path):
    """The examples with a change that breaks one. Gives what this process reads and compiles."""
    shutil.copytree(EXAMPLES, Path(project.root) / "examples")
    project.write(
        {
            "own/dbt_project.yml": "name: own\n",
            "own/models/orders.sql": "select 1 as id, 2 as amount\n",
            "own/models/sales.sql": "select amount from {{ ref('orders') }}\n",
            "own/models/login.sql": f"select '{SECRET}' as password from {{{{ ref('orders') }}}}\n",
            "own/models/ping.sql": "select id from {{ ref('pong') }}\n",
            "own/models/pong.sql": "select id from {{ ref('ping') }}\n",
        }
    )
    project.commit()
    project.write({"own/models/orders.sql": "select 1 as id\n"})
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("LAKELINT_CACHE_DIR", str(tmp_path / "cache"))
    done, read, compile_job = [], units._read, compiler.compile_job
    monkeypatch.setattr(
        units, "_read", lambda *given: done.append(("read", given[1][1])) or read(*given)
    )
    monkeypatch.setattr(
        compiler,
        "compile_job",
        lambda job, *rest: done.append(("compiled", job.name)) or compile_job(job, *rest),
    )
    return done


@pytest.fixture
def forks(monkeypatch):
    started, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: started.append(pid := fork()) or pid)
    return started


def answers(**options):
    alone = lakelint.check(checks=["compile", "contracts"], **options)
    compared = lakelint.check(checks=["breaking", "contracts"], base="HEAD", **options)
    return lakelint.render(alone, "json"), lakelint.render(compared, "json")


def use_forks(monkeypatch, cores=2, *, leader_waits=False):
    monkeypatch.setattr(ahead, "LEAST_PER_PROCESS", 1)
    for module in (ahead, units, batches):
        monkeypatch.setattr(module, "BATCH_SIZE", 2)
    monkeypatch.setattr(ahead, "cores", lambda: 1 if team.CORES_IN_USE else cores)
    if leader_waits:
        start = team.Team.start
        monkeypatch.setattr(team.Team, "start", lambda self, do: start(self, do) or self._wait())


def test_forks_do_the_work_and_fill_the_cache(done_here, monkeypatch, tmp_path):
    of_sales = {("read", "own/models/sales.sql"), ("compiled", "sales")}
    alone = answers(use_cache=False)
    assert of_sales <= set(done_here) and "amount" in alone[1]
    done_here.clear()
    use_forks(monkeypatch, leader_waits=True)
    assert lakelint.render(lakelint.check(checks=["compile", "contracts"]), "json") == alone[0]
    assert of_sales.isdisjoint(done_here)
    assert answers(use_cache=False) == answers() == answers() == alone
    assert SECRET.encode() not in (tmp_path / "cache" / store.FILE_NAME).read_bytes()


@pytest.mark.parametrize("cores", [2, 5])
def test_any_split_of_the_work_gives_one_answer(done_here, forks, monkeypatch, cores):
    alone = answers(use_cache=False)
    use_forks(monkeypatch, cores)
    assert answers() == answers() == alone
    assert len(forks) >= cores - 1


def test_a_small_run_starts_no_fork(done_here, forks, monkeypatch):
    monkeypatch.setattr(ahead, "cores", lambda: 2)
    answers()
    assert not forks


def test_a_warm_run_starts_no_fork(done_here, forks, monkeypatch):
    os.remove("own/models/login.sql")  # It is never stored.
    lakelint.check(checks=["compile"])
    use_forks(monkeypatch)
    lakelint.check(checks=["compile"])
    assert not forks


def test_forks_hand_over_secrets_only_in_memory(done_here, monkeypatch, tmp_path):
    def write(self, parcels, write=team._Log.write):
        if SECRET.encode() in b"".join(parcels.values()):
            with (tmp_path / "places").open("a") as places:
                print(os.readlink(f"/proc/self/fd/{self._file}"), file=places)
        return write(self, parcels)

    use_forks(monkeypatch, leader_waits=True)
    monkeypatch.setattr(team._Log, "write", write)
    lakelint.check(checks=["compile"])
    places = (tmp_path / "places").read_text().splitlines()
    assert places and all(place.startswith("/dev/shm/") for place in places)
    assert ("compiled", "login") not in done_here
    assert SECRET.encode() not in (tmp_path / "cache" / store.FILE_NAME).read_bytes()


def test_the_run_does_the_work_of_a_killed_fork(done_here, monkeypatch, tmp_path):
    def send(self, parcels, send=team.Team.send, **options):
        if not self.is_leader:
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return send(self, parcels, **options)

    alone = answers(use_cache=False)
    use_forks(monkeypatch, leader_waits=True)
    monkeypatch.setattr(team.Team, "send", send)
    assert answers() == alone
    assert (tmp_path / "killed").exists()


@pytest.mark.parametrize("lacking", [(os, "fork"), (tempfile, "TemporaryFile"), (team.os, "write")])
def test_a_run_needs_no_room_for_forks(done_here, monkeypatch, lacking):
    def refuse(*_, **__):
        raise OSError

    alone = answers(use_cache=False)
    use_forks(monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr(*lacking, refuse)
        assert answers(use_cache=False) == alone


def test_a_disk_that_fills_up_changes_no_answer(done_here, monkeypatch):
    alone, write = answers(use_cache=False), os.write
    use_forks(monkeypatch, leader_waits=True)
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda file, data: write(file, data[: len(data) // 2]))
        assert answers(use_cache=False) == alone


def test_a_stopped_run_leaves_no_fork(done_here, forks, monkeypatch):
    def stop(*_):
        if forks:
            raise KeyboardInterrupt

    use_forks(monkeypatch)
    with pytest.raises(KeyboardInterrupt), Workspace.open(".", progress=stop) as workspace:
        workspace.check()
    assert not team.CORES_IN_USE
    with pytest.raises(ProcessLookupError):
        os.kill(forks[0], 0)


def test_a_batch_holds_what_is_upstream_of_its_jobs(project, monkeypatch):
    chain = {f"models/m{n}.sql": f"select id from {{{{ ref('m{n + 1}') }}}}" for n in range(5)}
    project.write({"dbt_project.yml": "name: own\n", "models/m5.sql": "select 1 as id", **chain})
    monkeypatch.setattr(batches, "BATCH_SIZE", 2)
    seen, compile_all = [], batches._compile_all
    monkeypatch.setattr(
        batches,
        "_compile_all",
        lambda graph, batch: seen.append([job.name for job in batch]) or compile_all(graph, batch),
    )
    with Workspace.open(project.root, use_cache=False) as workspace:
        graph = workspace.context().graph
        asked = [job for n in (0, 3) for job in graph.catalog.in_file(f"models/m{n}.sql")]
        assert list(batches.compiled_in_batches(graph, asked)) == asked
    assert list(filter(None, seen)) == [["m5", "m4"], ["m3", "m2"], ["m1", "m0"]]


@pytest.mark.parametrize(("most", "is_kept"), [(10, False), (1000, True)])
def test_long_sql_leaves_no_tree_in_memory(project, monkeypatch, most, is_kept):
    project.write({"dbt_project.yml": "name: own\n", "models/m.sql": "select 1 as rare_name"})
    monkeypatch.chdir(project.root)
    monkeypatch.setattr(parse, "_MOST_CHARACTERS_KEPT", most)
    parse.forget_trees()
    monkeypatch.setattr(parse, "_characters_parsed", 0)
    gc.collect()
    gc.disable()
    try:
        lakelint.check(checks=["compile"], use_cache=False)
        names = [each.name for each in gc.get_objects() if type(each) is exp.Identifier]
    finally:
        gc.enable()
    assert ("rare_name" in names) == is_kept

"""Forks share the rules of a large mesh, and the readers of a widely used column."""

import os
from collections import Counter
from pathlib import Path

import pytest

import lakelint
from benchmarks.make_mesh import write_mesh
from benchmarks.make_pipelines import write_workspace
from lakelint import team
from lakelint.cache import ahead
from lakelint.checks.contracts.alone import Alone
from lakelint.checks.contracts.mesh import Mesh
from lakelint.documents import Document
from lakelint.formats.olc import jobs
from lakelint.graph import compiler


@pytest.fixture
def calls(monkeypatch, tmp_path):
    """Notes the calls of a function in every process: whether it is this one, and the subject."""
    monkeypatch.setenv("LAKELINT_CACHE_DIR", str(tmp_path / "cache"))
    own = os.getpid()

    def note(holder, name, subject):
        log, real = tmp_path / name, getattr(holder, name)
        log.touch()

        def noted(*given):
            with log.open("a") as file:
                file.write(f"{'here' if os.getpid() == own else 'fork'} {subject(*given)}\n")
            return real(*given)

        monkeypatch.setattr(holder, name, noted)
        return lambda: [line.split() for line in log.read_text().splitlines()]

    return note


def use_cores(monkeypatch, cores):
    """The forks finish before this process goes on, so the split of the work is always the same."""
    monkeypatch.setattr(ahead, "cores", lambda: 1 if team.CORES_IN_USE else cores)
    monkeypatch.setattr(ahead, "LEAST_PER_PROCESS", 20)
    if cores > 1:
        start = team.Team.start
        monkeypatch.setattr(team.Team, "start", lambda self, do: start(self, do) or self._wait())


def answer(**options):
    return lakelint.render(lakelint.check(**options), "json")


def test_forks_judge_contracts_and_parse_none_again_for_the_graph(project, calls, monkeypatch):
    write_mesh(Path(project.root), 150)
    for gold in Path(project.root).glob("*/*/contracts/gold/*"):
        gold.write_text(gold.read_text().replace("      pii: true\n      masking: hash\n", ""))
    monkeypatch.chdir(project.root)
    use_cores(monkeypatch, 1)
    alone = answer(checks=["contracts"], use_cache=False)
    assert "mesh.pii-tag-lost" in alone and "PII-001" in alone

    use_cores(monkeypatch, 2)
    parsed = calls(Document, "_parse", lambda document: document.path)
    by_itself = calls(Alone, "_judge", lambda _, path: path)
    by_lineage = calls(Mesh, "judge_columns", lambda _, path: path)
    assert answer(checks=["contracts"]) == answer(checks=["contracts"]) == alone
    for judged in (by_itself(), by_lineage()):
        assert {process for process, _ in judged} == {"here", "fork"}
        assert len({path for _, path in judged}) == len(judged)

    # Only a finding across files needs its lines again.
    found = lakelint.check(checks=["contracts"], select=["mesh"]).findings
    located = {each.span.path for f in found for each in (f, *f.related)}
    counts = Counter(path for _, path in parsed() if "/contracts/" in path)
    assert len(counts) == 150
    assert {count for path, count in counts.items() if path not in located} == {1}


def test_no_file_is_read_for_the_graph_if_no_rule_needs_it(project, calls, monkeypatch):
    write_mesh(Path(project.root), 150)
    monkeypatch.chdir(project.root)
    read = calls(jobs, "jobs_of", lambda contract, _: contract.path)
    assert "PII-001" in answer(checks=["contracts"], ignore=["mesh"])
    assert not read()
    answer(checks=["contracts"])
    assert len({path for _, path in read()}) == 150


def test_forks_compile_the_readers_of_many_tables(calls, monkeypatch, tmp_path):
    write_workspace(tmp_path / "lake", pipelines=340)  # Each table has only four readers.
    monkeypatch.chdir(tmp_path / "lake")
    use_cores(monkeypatch, 1)
    alone = answer(checks=["breaking"], base="HEAD", use_cache=False)
    assert "trips_339" in alone

    use_cores(monkeypatch, 2)
    compiled = calls(compiler, "compile_job", lambda job, *_: job.name)
    assert answer(checks=["breaking"], base="HEAD") == alone
    assert ["fork", "trips_339"] in compiled()

"""A revision and its graphs follow edits in place, and end up as new ones would be."""

import random

import pytest

import lakelint
from benchmarks.make_dbt_project import write_project
from lakelint.cache.records import Records
from lakelint.cache.revision import Revision, per_run, stored
from lakelint.cache.store import Store
from lakelint.documents import Documents
from lakelint.graph import compiler, units
from lakelint.graph.graph import Graph
from lakelint.tree.git_program import Git
from lakelint.tree.working import WorkingTree
from lakelint.workspace import Workspace
from tests.compile.test_cache import macro, model, profile, put
from tests.compile.test_workspace import calls_of, faults

ASKED = []
FIRST = "models/area_0/trips_0_0.sql"


@stored
def number_in(revision, path):
    return int(revision.document(path).text)


@per_run
def is_large(revision, path):
    return number_in(revision, path) > 9


@stored
def chosen(revision):
    return is_large(revision, revision.document("choice").text.strip())


@stored
def verdict(revision):
    ASKED.append("verdict")
    return f"large: {chosen(revision)}"


def revision_of(folder, records, texts):
    for name, text in texts.items():
        (folder / name).write_text(text)
    return Revision(Documents(WorkingTree(str(folder))), records)


def update(revision, folder, texts):
    revision.update(revision_of(folder, revision.records, texts).documents, list(texts), None)


def test_an_answer_that_stays_the_same_stops_a_change(tmp_path):
    revision = revision_of(tmp_path, Records(Store(), ""), {"choice": "a", "a": "1"})
    assert verdict(revision) == "large: False"
    ASKED.clear()
    update(revision, tmp_path, {"a": "2"})
    assert (verdict(revision), ASKED) == ("large: False", [])
    update(revision, tmp_path, {"a": "20"})
    assert (verdict(revision), ASKED) == ("large: True", ["verdict"])


@pytest.mark.parametrize("order", [("choice", "b"), ("b", "choice")])
def test_an_answer_may_start_to_read_one_that_the_same_edit_changes(tmp_path, order):
    records, start = Records(Store(), ""), {"choice": "b", "a": "1", "b": "2"}
    verdict(revision_of(tmp_path, records, start))
    revision = revision_of(tmp_path, records, {})
    assert verdict(revision) == "large: False"  # From the records, so `is_large` has only a digest.
    update(revision, tmp_path, {"choice": "a"})
    update(revision, tmp_path, {path: {"choice": "b\n", "b": "20"}[path] for path in order})
    assert verdict(revision) == "large: True"
    assert verdict(revision_of(tmp_path, records, {"b": "2"})) == "large: False"


def test_a_question_that_no_longer_makes_sense_does_not_stop_an_update(tmp_path):
    revision = revision_of(tmp_path, Records(Store(), ""), {"choice": "a", "a": "1", "b": "20"})
    assert verdict(revision) == "large: False"
    update(revision, tmp_path, {"choice": "b", "a": "no number"})
    assert verdict(revision) == "large: True"


def described(column):
    test = f"{{name: {column}, data_tests: [{{relationships: {{to: ref('towns'), field: city}}}}]}}"
    return f"models:\n  - name: orders\n    columns: [{test}]\n"


def listing(columns):
    return f"version: 1\nsources:\n  shop.raw: {{{columns}}}\n"


RAW = "from {{ source('shop', 'raw') }}\n"
# No version adds or removes a file, so that the graphs are kept.
TEXTS = {
    "dbt_project.yml": ["name: shop\nprofile: shop\n"],
    "profiles.yml": [profile("duckdb")],
    ".lakelint-sources.yaml": [
        *("version: 1\nsources: {}\n", listing("id: int, amount: int, city: text")),
        listing("id: int, city: text"),
    ],
    "macros/money.sql": [macro("amount"), macro("cents"), macro("amount * 2")],
    "models/sources.yml": [
        f"sources:\n  - {{name: shop, tables: [{{name: {name}}}]}}\n" for name in ("raw", "other")
    ],
    "models/orders.yml": [described("id"), described("amount"), "models: ["],
    "models/orders.sql": [
        *(f"select {each} {RAW}" for each in ("*", "id, city", "id, amount, city", "amout", ",,")),
        *(model("*", "report"), "{{ config(enabled=false) }} select 1 as id", "{{"),
    ],
    "models/sales.sql": [
        *(model("id, {{ money() }} as paid", "orders"), model("*", "orders"), model("*", "report")),
        "select id, paid from main.paid",
    ],
    "models/towns.sql": [
        *(model("city", "orders"), model("id", "orders"), "select 'a' as city"),
        *(f"{{{{ config(alias='{each}') }}}} select 1 as id" for each in ("paid", "orders")),
    ],
    "models/report.sql": [model("id, paid", "sales"), model("*", "sales"), model("id", "nope")],
    "models/board.sql": [model("id, paid", "report")],
}


@pytest.mark.parametrize("seed", range(3))
def test_typing_gives_the_answers_of_fresh_runs(project, seed):
    draw, rules = random.Random(seed), set()
    for path, texts in TEXTS.items():
        put(project, path, texts[0])
    project.commit()
    workspace = Workspace.open(str(project.root), base="HEAD", use_cache=False)
    for _ in range(25):
        paths = draw.sample(sorted(TEXTS), draw.randint(1, 3))
        for path in paths:
            put(project, path, draw.choice([TEXTS[path][0]] * 2 + TEXTS[path]))
        workspace.refresh(paths)
        fresh = Workspace.open(str(project.root), base="HEAD", use_cache=False)
        for options in draw.sample([{"with_base": False}, {"whole_record": True}], 2):
            result = workspace.check(**options)
            assert lakelint.render(result, "json") == lakelint.render(
                fresh.check(**options), "json"
            )
            rules.update(each.rule for each in result.findings)
    assert len(rules) >= 5


@pytest.fixture
def two_areas(tmp_path):
    write_project(tmp_path, 50)
    workspace = Workspace.open(str(tmp_path), base="HEAD", use_cache=False)
    save(workspace, tmp_path, FIRST, "-- First.\n" + (tmp_path / FIRST).read_text())
    assert faults(workspace) == set() == faults(workspace, with_base=False)
    return workspace


def save(workspace, folder, path, text):
    (folder / path).write_text(text)
    workspace.refresh([path])


@pytest.mark.parametrize("path", ["models/area_0/trips_0_1.sql", "models/area_0/properties.yml"])
def test_an_edit_reads_no_unit_of_another_area(two_areas, tmp_path, monkeypatch, path):
    asked = calls_of(monkeypatch, Revision, "_reuse", lambda revision, key: key)
    two_areas.edit(path, "\n" + (tmp_path / path).read_text().replace("each", "every"))
    assert faults(two_areas) == set() == faults(two_areas, with_base=False)
    paths = {key[2] for key in asked if key[0] == units._outline.name}
    assert path in paths
    assert all(each.startswith("models/area_0/") for each in paths)


def test_an_edit_links_only_the_jobs_downstream(two_areas, tmp_path, monkeypatch):
    linked = calls_of(monkeypatch, Graph, "_compile", lambda graph, job: job)
    path = "models/area_0/trips_0_4.sql"
    two_areas.edit(path, "\n" + (tmp_path / path).read_text())
    assert faults(two_areas, with_base=False) == set()
    assert {job.name for job in linked if job.tables} == {f"trips_0_{n}" for n in (4, 13, 14, 15)}


def test_saving_a_changed_file_only_asks_git_for_head(two_areas, tmp_path, monkeypatch):
    commands = calls_of(monkeypatch, Git, "attempt", lambda git, *arguments: arguments[0])
    save(two_areas, tmp_path, FIRST, (tmp_path / FIRST).read_text().replace("fare", "price"))
    assert faults(two_areas)
    assert commands == ["rev-parse"]


def test_a_save_sees_what_git_ignores_or_tracks_now(project):
    for path, texts in TEXTS.items():
        put(project, path, texts[0])
    put(project, ".gitignore", "")
    project.commit()
    workspace, faulty = Workspace.open(str(project.root), base="HEAD"), "models/faulty.sql"
    assert faults(workspace, with_base=False) == set()
    save(workspace, project.root, faulty, model("nope", "towns"))
    assert faults(workspace)
    save(workspace, project.root, ".gitignore", "faulty.sql\n")
    assert faults(workspace) == set() == faults(workspace, with_base=False)
    project.git("add", "--force", faulty)
    save(workspace, project.root, "models/board.sql", model("id", "report"))
    assert faults(workspace) and faults(workspace, with_base=False)


def test_an_index_is_kept_until_the_next_edit(two_areas, monkeypatch):
    indexed = calls_of(monkeypatch, compiler, "index_job", lambda job, *rest: job.name)
    reader = "models/area_0/trips_0_1.sql"
    assert two_areas.index(reader) == two_areas.index(reader)
    two_areas.edit(FIRST, "select 1 as fare")
    two_areas.index(reader)
    assert indexed.count("trips_0_1") == 2

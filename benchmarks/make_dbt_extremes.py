"""dbt repositories that are extreme in one way. Each has a commit and a staged change."""

from pathlib import Path

from benchmarks.make_dbt_project import MODELS_PER_AREA, change_one_model, project_files
from benchmarks.make_extremes import commit_and_stage
from benchmarks.make_pipelines import git

SEED_BYTES = 11 * 2**20

_PROJECT = {"dbt_project.yml": "name: shop\nprofile: shop\n"}


def write_projects(folder: Path, projects: int) -> None:
    """Every project has its own name and the same models, and loses a column."""
    files = {
        f"project_{n}/{path}": text.replace("trips", f"trips{n}") if "/" not in path else text
        for n in range(projects)
        for path, text in project_files(MODELS_PER_AREA).items()
    }
    commit_and_stage(folder, files, {})
    for n in range(projects):
        change_one_model(folder / f"project_{n}")
    git(folder, "add", "-A")


def write_union(folder: Path, models: int) -> None:
    """Every arm of the union loses a column that every reader uses."""
    arms = (f"select * from {{{{ ref('arm_{n}') }}}}\n" for n in range(models))
    files = _PROJECT | {"models/everything.sql": "union all\n".join(arms)}
    staged = {}
    for n in range(models):
        files[f"models/arm_{n}.sql"] = f"select {n} as id, 1.5 as amount\n"
        staged[f"models/arm_{n}.sql"] = f"select {n} as id\n"
        files[f"models/reader_{n}.sql"] = (
            f"select id, amount * {n} as total from {{{{ ref('everything') }}}}\n"
        )
    commit_and_stage(folder, files, staged)


def write_seeds(folder: Path, seeds: int) -> None:
    """Every seed gains a row."""
    row = "1234567,a name of a usual length,19.99\n"
    files, staged = dict(_PROJECT), {}
    for n in range(seeds):
        files[f"seeds/prices_{n}.csv"] = f"id,name,price_{n}\n" + row * (SEED_BYTES // len(row))
        staged[f"seeds/prices_{n}.csv"] = files[f"seeds/prices_{n}.csv"] + row
        files[f"models/cheap_{n}.sql"] = f"select id from {{{{ ref('prices_{n}') }}}}\n"
    commit_and_stage(folder, files, staged)

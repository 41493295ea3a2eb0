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
    staged = {f"models/arm_{n}.sql": f"select {n} as id\n" for n in range(models)}
    commit_and_stage(folder, _union(models, "1.5 as amount"), staged)


def write_union_by_macro(folder: Path, models: int, *, by_name: bool = False) -> None:
    """One macro renames, in every arm of the union, a column that every reader uses."""
    macro = "{{% macro amount() %}}1.5 as {}{{% endmacro %}}\n".format
    columns, union = ("*", "union all by name") if by_name else ("id, amount", "union all")
    files = _union(models, "{{ amount() }}", columns, union)
    files["macros/amount.sql"] = macro("amount")
    commit_and_stage(folder, files, {"macros/amount.sql": macro("price")})


def _union(
    models: int, amount: str, columns: str = "*", union: str = "union all"
) -> dict[str, str]:
    arms = (f"select {columns} from {{{{ ref('arm_{n}') }}}}\n" for n in range(models))
    files = _PROJECT | {"models/everything.sql": f"{union}\n".join(arms)}
    for n in range(models):
        files[f"models/arm_{n}.sql"] = f"select {n} as id, {amount}\n"
        files[f"models/reader_{n}.sql"] = (
            f"select id, amount * {n} as total from {{{{ ref('everything') }}}}\n"
        )
    return files


def write_renames(folder: Path, columns: int) -> None:
    """Every column of a model is renamed, and another model uses them all."""

    def wide(name: str) -> str:
        items = ",\n".join(f"  raw_{n} as {name}_{n}" for n in range(columns))
        return f"select\n{items}\nfrom raw.events\n"

    used = ",\n".join(f"  old_{n}" for n in range(columns))
    reader = f"select\n{used}\nfrom {{{{ ref('wide') }}}}\n"
    files = _PROJECT | {"models/wide.sql": wide("old"), "models/reader.sql": reader}
    commit_and_stage(folder, files, {"models/wide.sql": wide("new")})


def write_self_joins(folder: Path, length: int, *, join: str = "cross join") -> None:
    """A chain of CTEs, each of which joins the one before to itself, and selects a star."""
    links = "".join(
        f",\nc{n + 1} as (select * from c{n} as a {join} c{n} as b)" for n in range(length)
    )
    chain = f"with c0 as (select * from {{{{ ref('orders') }}}}){links}\nselect * from c{length}\n"
    files = {"models/orders.sql": "select 1 as id, 2 as amount\n", "models/chain.sql": chain}
    files["models/total.sql"] = "select sum(amount) as total from {{ ref('chain') }}\n"
    commit_and_stage(folder, _PROJECT | files, {"models/orders.sql": "select 1 as id\n"})


def write_seeds(folder: Path, seeds: int) -> None:
    """Every seed gains a row."""
    row = "1234567,a name of a usual length,19.99\n"
    files, staged = dict(_PROJECT), {}
    for n in range(seeds):
        files[f"seeds/prices_{n}.csv"] = f"id,name,price_{n}\n" + row * (SEED_BYTES // len(row))
        staged[f"seeds/prices_{n}.csv"] = files[f"seeds/prices_{n}.csv"] + row
        files[f"models/cheap_{n}.sql"] = f"select id from {{{{ ref('prices_{n}') }}}}\n"
    commit_and_stage(folder, files, staged)

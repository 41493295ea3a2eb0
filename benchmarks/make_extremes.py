"""Repositories that are extreme in one way. Each has a commit and a staged change."""

from collections.abc import Iterable
from pathlib import Path

from benchmarks.make_pipelines import commit_all, git

FINDINGS_PER_FILE = 100
FILES_PER_FOLDER = 25

_COLUMNS = ["id", "amount"]


def write_chain(folder: Path, length: int) -> None:
    files = {f"t{n}.yaml": _contract(n, _COLUMNS, reads=n - 1) for n in range(1, length)}
    _write_break(folder, files, _COLUMNS)


def write_wide_contract(folder: Path, fields: int) -> None:
    columns = [*_COLUMNS, *(f"measure_{n}" for n in range(fields))]
    _write_break(folder, {"t1.yaml": _contract(1, columns, reads=0)}, columns)


def write_long_sql(folder: Path, lines: int) -> None:
    items = [f"CASE WHEN amount > {n} THEN id ELSE 0 END AS step_{n}," for n in range(lines)]
    sql = "".join(f"      {line}\n" for line in ["SELECT", *items, "id FROM source"])
    reader = _contract(1, ["id"], reads=0) + f"transformations:\n  - sql: |\n{sql}"
    _write_break(folder, {"t1.yaml": reader}, _COLUMNS)


def write_findings(folder: Path, findings: int) -> None:
    """Every finding is new since the commit."""
    columns = [f"customer_{n}_email" for n in range(FINDINGS_PER_FILE)]
    files = {f"t{n}.yaml": _contract(n, columns) for n in range(findings // FINDINGS_PER_FILE)}
    commit_and_stage(folder, {"README.md": ""}, files)


def write_many_files(folder: Path, count: int, *, breaking: bool = False) -> None:
    files = {f"src/part{n // FILES_PER_FOLDER}/file{n}.go": f"// {n}\n" for n in range(count)}
    files |= {"t0.yaml": _contract(0, _COLUMNS), "t1.yaml": _contract(1, _COLUMNS, reads=0)}
    if breaking:
        _write_break(folder, files, _COLUMNS)
    else:
        commit_and_stage(folder, files, {"src/part0/file0.go": "// Changed.\n"})


def write_history(folder: Path, commits: int) -> None:
    """The branch `old` is that many commits behind."""
    write_chain(folder, 2)
    git(folder, "branch", "old")
    stream = "".join(
        f"commit refs/heads/main\ncommitter b <b@example.com> {2_000_000_000 + n} +0000\ndata 0\n"
        + ("" if n else "from refs/heads/old\n")
        for n in range(commits)
    )
    git(folder, "fast-import", "--quiet", input=stream)


def _contract(number: int, columns: Iterable[str], reads: int | None = None) -> str:
    fields = "".join(f"    - name: {name}\n      type: string\n" for name in columns)
    text = f"version: 1.0.0\ninfo: {{title: T, table_name: t{number}, domain: shop}}\n"
    source = "" if reads is None else f"source: {{type: table, path: 'table:shop.t{reads}'}}\n"
    return f"{text}model:\n  fields:\n{fields}{source}"


def _write_break(folder: Path, files: dict[str, str], columns: list[str]) -> None:
    before, after = _contract(0, columns), _contract(0, (c for c in columns if c != "amount"))
    commit_and_stage(folder, files | {"t0.yaml": before}, {"t0.yaml": after})


def commit_and_stage(folder: Path, committed: dict[str, str], staged: dict[str, str]) -> None:
    write_files(folder, committed)
    commit_all(folder)
    write_files(folder, staged)
    git(folder, "add", "-A")


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")

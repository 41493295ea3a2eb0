"""Runs `dbt parse` on a project, with a profile that reaches no warehouse."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

_SERVER = {"host": "nowhere.invalid", "port": 1, "user": "nobody", "password": "none"}
# What each adapter requires of a profile, besides a database and a schema.
_REQUIRED = {
    "athena": {"s3_staging_dir": "s3://nowhere/", "region_name": "nowhere"},
    "bigquery": {"method": "oauth-secrets", "token": "none"},
    "databricks": {"host": "nowhere.invalid", "http_path": "/nowhere", "token": "none"},
    "fabric": {"driver": "none", "server": "nowhere.invalid"},
    "oracle": _SERVER | {"protocol": "tcp", "service": "none"},
    "snowflake": {"account": "nowhere", "user": "nobody", "password": "none"},
    "spark": {"method": "thrift", "host": "nowhere.invalid"},
    "sqlserver": {"driver": "none", "server": "nowhere.invalid"},
    "trino": _SERVER | {"method": "none"},
}
_WITHOUT_DATABASE = ("clickhouse", "spark")
_ENV_VAR = re.compile(r"""env_var\(\s*\\?['"]+(\w+)\\?['"]+\s*\)""")
_PROFILES = "dummy_profiles.json"  # Not a name that lakelint reads.
STAND_IN = "unset"  # The value of whatever the repository does not say.


def manifest_of(project: Path, dbt: str, profile: str, target: dict[str, str]) -> dict:
    """Parses the project, unless its manifest is there. `target` may lack all but `adapter`."""
    path = project / "target" / "manifest.json"
    # A manifest with no such profile beside it was committed, and may be of another day.
    if not (path.exists() and path.with_name(_PROFILES).exists()):
        path.unlink(missing_ok=True)
        _write_profile(path.parent, profile, target)
        _parse(project, dbt)
    return json.loads(path.read_text())


def _write_profile(folder: Path, profile: str, target: dict[str, str]) -> None:
    adapter, name = target["adapter"], target.get("name") or "prod"
    database = target.get("database") or STAND_IN
    output = {"type": adapter, "schema": target.get("schema") or STAND_IN}
    if adapter == "duckdb":
        output["path"] = f"{tempfile.gettempdir()}/{database}.duckdb"
    else:
        output |= _REQUIRED.get(adapter, _SERVER)
        output |= {} if adapter in _WITHOUT_DATABASE else {"database": database}
    folder.mkdir(exist_ok=True)
    profiles = {profile: {"target": name, "outputs": {name: output}}}
    (folder / _PROFILES).write_text(json.dumps(profiles))


def _parse(project: Path, dbt: str) -> None:
    files = (path for suffix in ("sql", "yml", "yaml") for path in project.rglob(f"*.{suffix}"))
    texts = (path.read_text(errors="replace") for path in files if path.is_file())
    needed = {name: STAND_IN for text in texts for name in _ENV_VAR.findall(text)}
    needed.pop("DBT_TARGET", None)  # dbt itself would take it for `--target`.
    written = (project / "target" / _PROFILES).read_text()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "profiles.yml").write_text(written)
        own = {"PATH": os.environ["PATH"], "HOME": scratch, "DO_NOT_TRACK": "1"}
        options = ["--profiles-dir", scratch, "--log-path", scratch, "--target-path", "target"]
        options += ["--profile", *json.loads(written), "--no-version-check", "--no-partial-parse"]
        done = subprocess.run(
            ["unshare", "--map-root-user", "--net", dbt, "parse", *options],
            cwd=project,
            env=needed | own,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(f"dbt parse failed:\n{(done.stdout + done.stderr)[-1500:]}")

"""The same input through lakelint and through the peer that does the same job."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks import make_sqlbuild_project, peers
from benchmarks.compare_checkpoint import HOOKS, NO_TRACKING, hook_command
from benchmarks.make_dbt_project import change_one_model, write_project
from benchmarks.make_mesh import write_mesh
from benchmarks.make_pipelines import git, write_workspace
from benchmarks.make_print import write_print
from benchmarks.timing import LAKELINT, Command, Timing, apart, median, once, side_by_side

_TIMING = "CPU (wall), memory"
HEADING = ["Input", "Run", _TIMING, "Beside", _TIMING, "CPU ratio", "Wall ratio"]
COPIES = 15
MODELS = 1000
COMMITS = 7

Write = Callable[[Path], object]
Rows = Iterator[list[str]]
Cases = dict[str, Callable[[Path], Rows]]

_BREAKING = [LAKELINT, "breaking", "--base", "HEAD"]
_COMPILE = [LAKELINT, "compile", "--fail-on", "never"]


def dbt(folder: Path) -> Rows:
    """The warm run's cache holds the commit, and has never seen the change."""
    unchanged, twin = folder.with_name("unchanged"), folder.with_name("sqlbuild")
    apart(write_project, folder, MODELS)
    shutil.copytree(folder, unchanged)
    cache = _warm(Command(_COMPILE, folder)).cache
    change_one_model(folder)
    apart(make_sqlbuild_project.write_project, twin, MODELS)

    output = str(folder.with_name("output"))
    options = ["--profiles-dir", ".", "--target-path", output, "--log-path", output]
    sqb = Command([*peers.OFFLINE, peers.command("sqlbuild"), "compile"], twin)
    once(sqb, folder.with_name("unused"))
    warm, cold, whole, parse, sqb_warm, sqb_cold = side_by_side(
        [
            Command(_BREAKING, folder, [1], cache=cache),
            Command(_BREAKING, folder, [1]),
            Command([LAKELINT, "compile"], unchanged),
            Command([*peers.OFFLINE, peers.command("dbt"), "parse", *options], unchanged),
            sqb._replace(prepare=partial(make_sqlbuild_project.change_one_model, twin)),
            sqb._replace(arguments=[*sqb.arguments, "--no-cache"]),
        ]
    )
    yield _row("`breaking`, one changed, warm", warm, "`sqb compile`, one changed", sqb_warm)
    yield _row("`breaking`, one changed, cold", cold, "dbt 2's `parse`", parse)
    yield _row("`compile`, cold", whole, "dbt 2's `parse`", parse)
    yield _row("`compile`, cold", whole, "`sqb compile --no-cache`", sqb_cold)


def dbt_rules(folder: Path) -> Rows:
    """dbt-checkpoint's hooks that need no warehouse, after the `dbt parse` that they need."""
    apart(write_project, folder, MODELS)
    (config := folder.with_name("checkpoint.yaml")).write_text(NO_TRACKING)
    (folder / ".git/info/exclude").write_text("target\nlogs\n.user.yml\n")
    edited = "models/area_0/trips_0_0.sql"
    model, numbers = (folder / edited).read_text(), count()

    def checkpoint(files: list[str], *options: str) -> Command:
        parse = shlex.join([peers.command("dbt-duckdb"), "parse", *options])
        commands = (hook_command(hook, files, config) for hook in HOOKS.values())
        hooks = map(shlex.join, filter(None, commands))
        script = folder.with_name(f"hooks-{len(files)}.sh")
        script.write_text("\n".join([f"{parse} || exit 2", *hooks]))
        return Command([*peers.OFFLINE, "sh", str(script)], folder, [0, 1])

    def stage_an_edit() -> None:
        (folder / edited).write_text(model.replace("select", f"select {next(numbers)} as added,"))
        git(folder, "add", edited)

    every_file = [str(path.relative_to(folder)) for path in folder.glob("models/*/*")]
    ours = Command([*_COMPILE, "--select", "dbt"], folder)
    # dbt-checkpoint finds unlisted columns only with a catalog from the warehouse.
    alike = ours._replace(arguments=[*ours.arguments, "--ignore", "dbt.undocumented-column"])
    slow, three, four = side_by_side([checkpoint(every_file, "--no-partial-parse"), alike, ours])
    yield _row("`compile`, the 3 rules of those hooks, cold", three, "`dbt parse`, 5 hooks", slow)
    yield _row("`compile`, all 4 rules, cold", four, "`dbt parse`, 5 hooks", slow)
    hook = [LAKELINT, "hook", "all", "--select", "dbt"]
    commands = [checkpoint([edited]), _warm(ours)._replace(arguments=hook)]
    slow, warm = side_by_side([each._replace(prepare=stage_an_edit) for each in commands])
    yield _row("The hook, all 4, one changed, warm", warm, "Partial `dbt parse`, 4 hooks", slow)


def rename(folder: Path) -> Rows:
    """A column that the 25 models of an area all copy. The cache has never seen the result."""
    twin = folder.with_name("sqlbuild")
    apart(write_project, folder, MODELS)
    apart(make_sqlbuild_project.write_project, twin, MODELS)
    cache = _warm(Command(_COMPILE, folder)).cache
    names = ["trips_0_0.rider_id", "passenger_id"]
    peer = [*peers.OFFLINE, peers.command("sqlbuild")]
    once(Command([*peer, "compile"], twin), folder.with_name("unused"))
    ours, theirs = side_by_side(
        [
            Command([LAKELINT, "rename", *names, "--through", "--diff"], folder, cache=cache),
            Command([*peer, "rename", *names, "--cascade", "--dry-run"], twin),
        ]
    )
    yield _row("`rename --through --diff`, warm", ours, "`sqb rename --cascade --dry-run`", theirs)


def dbt_history(source: Path, folder: Path) -> Rows:
    """The latest commits that edit one model and nothing else, each with its parent cached."""
    git(source, "clone", "--quiet", "--no-checkout", ".", str(folder))
    cache, compiles, reviews = folder.with_name("cache"), [], []
    for commit in one_model_commits(folder):
        git(folder, "checkout", "--quiet", f"{commit}^")
        compiles.append(once(Command(_COMPILE, folder), cache))
        git(folder, "checkout", "--quiet", commit)
        review = Command([LAKELINT, "breaking", "--base", "HEAD^", "--fail-on", "never"], folder)
        reviews.append(once(review, cache))
    for name, timing in {"median": median(reviews), "slowest": max(reviews)}.items():
        run = f"`breaking`, warm, {name} of {len(reviews)} one-model commits"
        yield _row(run, timing, "`lakelint compile`, cold", compiles[0])


def one_model_commits(folder: Path) -> list[str]:
    """Oldest first."""
    log = ["git", "log", "--first-parent", "--name-status", "--no-renames", "--format=%x00%H"]
    commits = []
    for entry in subprocess.check_output([*log, "-500"], cwd=folder, text=True).split("\0"):
        match entry.split():
            case [commit, "M", path] if "/models/" in f"/{path}" and path.endswith(".sql"):
                commits.append(commit)
    return commits[:COMMITS][::-1] or sys.exit("no recent commit edits just one model")


def contracts(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    peer, ours = _lint(".", folder)
    slow, cold, warm = side_by_side([peer, ours, _warm(ours)])
    yield _row("`contracts`, cold", cold, "`lakelogic lint`", slow)
    yield _row("`contracts`, warm", warm, "`lakelogic lint`", slow)


def one_folder(write: Write, folder: Path) -> Rows:
    """The peer reads only that folder. lakelint also looks for its tables in all the others."""
    apart(write, folder)
    named = min(path.name for path in folder.iterdir() if path.is_dir())
    slow, cold = side_by_side(_lint(named, folder))
    yield _row(f"`contracts {named}`, cold", cold, f"`lakelogic lint {named}`", slow)


def one_contract(write: Write, folder: Path) -> Rows:
    """What a contract costs depends on its SQL, so this takes the largest of each layer."""
    apart(write, folder)
    for layer in ("bronze", "silver", "gold"):
        if paths := list(folder.rglob(f"{layer}/*.y*ml")):
            largest = max(paths, key=lambda path: (path.stat().st_size, path))
            peer, ours = _lint(str(largest.relative_to(folder)), folder)
            slow, warm = side_by_side([peer, _warm(ours)])
            yield _row(f"`contracts`, a {layer} one, warm", warm, "`lakelogic lint`", slow)


def prints(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    peer = Command([peers.command("dbprint"), "check", "-q", "--max-age", "36500d"], folder)
    slow, cold = side_by_side([peer, Command([LAKELINT, "prints"], folder)])
    yield _row("`prints`, cold", cold, "`dbprint check`", slow)


def pipelines(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    peer = Command([peers.duckle_binary(), "contracts", "check", "--base", "HEAD"], folder, [1])
    slow, cold = side_by_side([peer, Command(_BREAKING, folder, [1])])
    yield _row("`breaking`, cold", cold, "`duckle contracts check`", slow)


def start_up(folder: Path) -> Rows:
    (timing,) = side_by_side([Command([LAKELINT, "--version"], folder.parent)])
    yield ["`--version`", str(timing), "", "", "", ""]


def _lint(path: str, folder: Path) -> tuple[Command, Command]:
    peer = Command([peers.command("lakelogic"), "lint", path], folder)
    return peer, Command([LAKELINT, "contracts", path, "--fail-on", "never"], folder)


def _warm(command: Command) -> Command:
    """The command, with the cache that a run of it leaves."""
    cache = command.folder.with_name("cache")
    once(command, cache)
    return command._replace(cache=cache)


def _row(run: str, ours: Timing, peer: str, theirs: Timing) -> list[str]:
    ratios = (theirs.cpu / ours.cpu, theirs.wall / ours.wall)
    return [run, str(ours), peer, str(theirs), *(f"{ratio:.1f}x" for ratio in ratios)]


def _copy(source: Path, folder: Path, copies: int = 1) -> None:
    for target in [folder / f"copy{n}" for n in range(copies)] if copies > 1 else [folder]:
        shutil.copytree(source, target, copy_function=shutil.copyfile)


def _meshes(name: str, one: Write, many: Write) -> Cases:
    return {
        name: partial(contracts, one),
        f"{COPIES} times {name}": partial(contracts, many),
        f"One folder of {COPIES} times {name}": partial(one_folder, many),
        f"One contract of {name}": partial(one_contract, one),
    }


def _generated_mesh(contracts: int) -> Write:
    return partial(write_mesh, contracts=contracts)


# Each kind of input: its generated cases, and the cases for a folder that is given instead.
INPUTS: dict[str, tuple[Cases, Callable[[Path], Cases]]] = {
    "dbt": (
        {
            f"{MODELS:,} dbt models": dbt,
            f"The `dbt.*` rules on {MODELS:,} models": dbt_rules,
            f"A rename in 25 of {MODELS:,} models": rename,
        },
        lambda source: {f"{MODELS:,} dbt models": dbt, source.name: partial(dbt_history, source)},
    ),
    "mesh": (
        _meshes("66 contracts", _generated_mesh(66), _generated_mesh(66 * COPIES)),
        lambda source: _meshes(
            source.name, partial(_copy, source), partial(_copy, source, copies=COPIES)
        ),
    ),
    "print": (
        {
            f"A print of {n} tables": partial(prints, partial(write_print, tables=n))
            for n in (9, 100)
        },
        lambda source: {source.name: partial(prints, partial(_copy, source))},
    ),
    "pipelines": (
        {"1,000 pipelines": partial(pipelines, partial(write_workspace, pipelines=1000))},
        lambda source: {source.name: partial(pipelines, partial(_copy, source))},
    ),
}

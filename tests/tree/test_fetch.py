import random
import tempfile

import pytest

from lakelint.errors import CannotRun
from lakelint.tree.fetch import open_clone
from lakelint.tree.remote import CannotFetch, Server
from tests.tree.git_server import TOKEN, GitServer, basic
from tests.tree.helpers import add_commits, clone, files

YAML = (".yaml",)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with GitServer(tmp_path) as running:
        yield running


@pytest.fixture
def commits(project, request):
    """A pull request's merge commit, with a base branch that moved on after the fork."""
    project.git("init", "-qb", "main", f"--object-format={getattr(request, 'param', 'sha1')}")
    fork = project.commit({"a/ours.yaml": "1", "b/theirs.yaml": "1"})
    project.git("tag", "-am", "Release", "v1")
    main = project.commit({"b/theirs.yaml": "2"})
    project.git("switch", "-qc", "topic", fork)
    topic = project.commit({"a/ours.yaml": "2"})
    project.git("switch", "-qc", "pull", main)
    project.git("merge", "-q", "topic")
    return {"fork": fork, "main": main, "topic": topic}


@pytest.fixture
def check_out(project, monkeypatch):
    def shallow(branch, *options):
        work = clone(project, "--depth=1", "--no-tags", f"--branch={branch}", *options)
        monkeypatch.chdir(work.root)
        return work

    return shallow


def opened(server, token=TOKEN, paths=()):
    return open_clone(paths, Server(server.url, "project", token))


def base_commit(server, revision, token=TOKEN, **options):
    with opened(server, token) as job:
        checkout = job.checkout(revision, **options)
        assert files(checkout.base.tree)
        return checkout.base.commit


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("commits", ["sha1", "sha256"], indirect=True)
def test_the_first_parent_is_fetched_and_nothing_stays(
    server, commits, check_out, tmp_path, monkeypatch
):
    work = check_out("pull")
    before = snapshot(work.root)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "home"))
    with opened(server) as job:
        assert job.parents == [commits["main"], commits["topic"]]
        base = job.checkout(job.parents[0]).base
        assert base.changed(YAML) == ["a/ours.yaml"]
        assert files(base.tree) == {"a/ours.yaml": "1", "b/theirs.yaml": "2"}
        assert files(job.tree(job.parents[1])) == {"a/ours.yaml": "2", "b/theirs.yaml": "1"}
    assert snapshot(work.root) == before
    assert not list((tmp_path / "home").iterdir())


@pytest.mark.parametrize(
    "revision, meant",
    {
        **dict.fromkeys(["main", "origin/main", "refs/heads/main", "HEAD^"], "main"),
        **dict.fromkeys(["v1", "refs/tags/v1", "main~1", "HEAD~2", "HEAD^2^"], "fork"),
    }.items(),
)
def test_names_are_looked_up_on_the_server(server, commits, check_out, revision, meant):
    check_out("pull")
    assert base_commit(server, revision, exact=True) == commits[meant]


@pytest.mark.parametrize("distance", [0, 70, 1200])
def test_history_deepens_until_the_merge_base(project, server, commits, check_out, distance):
    add_commits(project, distance)
    check_out("topic").commit({"made in the job.txt": ""})
    assert base_commit(server, "main") == commits["fork"]


def test_an_older_ancestor_that_is_nearer_does_not_end_the_search(project, server, check_out):
    old = project.commit({"x.yaml": ""})
    add_commits(project, 1)
    project.git("branch", "topic")
    fork = project.git("rev-parse", "topic")
    add_commits(project, 80)
    add_commits(project, 1, "topic")
    shortcut = project.git("commit-tree", "-m", "Merge", "-p", "main", "-p", old, "main^{tree}")
    project.git("update-ref", "refs/heads/main", shortcut)
    check_out("topic")
    assert base_commit(server, "main") == fork


def test_unrelated_history_has_no_merge_base(project, server, commits, check_out):
    project.git("switch", "-q", "--orphan", "alone")
    project.commit({"x.yaml": ""})
    check_out("alone")
    with pytest.raises(CannotRun, match="no common ancestor"):
        base_commit(server, "main")


def test_a_full_clone_asks_the_server_nothing(project, server, commits):
    project.git("switch", "-q", "topic")
    assert base_commit(server, "main") == commits["fork"]
    assert server.authorizations == []


def test_only_the_data_files_that_differ_are_downloaded(project, server, check_out):
    noise = random.Random(0).randbytes
    project.commit({"x.yaml": "1", "same.json": noise(100_000), "model.bin": noise(100_000)})
    project.commit({"x.yaml": "2", "model.bin": ""})
    check_out("main")
    with opened(server) as job:
        assert job.checkout("HEAD~").base.tree.read("x.yaml") == b"1"
    assert server.bytes_sent < 10_000


def test_a_server_without_filters_sends_everything(project, server, commits, check_out, capfd):
    check_out("topic")
    project.git("config", "uploadpack.allowFilter", "false")
    assert base_commit(server, "main") == commits["fork"]
    assert capfd.readouterr().err == ""


def test_a_sparse_blobless_checkout_is_completed(server, commits, check_out):
    check_out("pull", "--filter=blob:none", "--sparse").git("sparse-checkout", "set", "a")
    with opened(server) as job:
        checkout = job.checkout(commits["main"])
        assert checkout.base.changed(YAML) == ["a/ours.yaml"]
        assert files(checkout.head) == {"a/ours.yaml": "2", "b/theirs.yaml": "2"}


@pytest.mark.parametrize("layout", ["in the config", "in an included file"])
@pytest.mark.parametrize("token", ["", "another token"])
def test_the_checkouts_credentials_are_sent_alone(
    server, commits, check_out, tmp_path, layout, token
):
    work = check_out("pull")
    file = work.root / ".git/config" if layout == "in the config" else tmp_path / "credentials"
    header = f"AUTHORIZATION: {basic(TOKEN)}"
    work.git("config", f"--file={file}", f"http.{server.url}/.extraheader", header)
    if layout == "in an included file":
        work.git("config", "includeIf.gitdir:/on/the/host/.git.path", "/absent/credentials")
        work.git("config", f"includeIf.gitdir:{work.root}/.git.path", str(file))
    assert base_commit(server, commits["main"], token) == commits["main"]
    assert {len(given) for given in server.authorizations} == {1}


@pytest.mark.parametrize("stored", [False, True])
def test_credentials_go_to_no_other_server(server, commits, check_out, tmp_path, stored):
    work = check_out("pull")
    if stored:
        work.git("config", f"http.{server.url}/.extraheader", f"AUTHORIZATION: {basic(TOKEN)}")
    with GitServer(tmp_path) as other:
        other.token = None
        work.git("remote", "set-url", "origin", f"{other.url}/project")
        base_commit(server, commits["main"])
        assert other.authorizations == []
        server.moved_to = other.url
        base_commit(server, commits["main"])
        assert other.authorizations and not any(other.authorizations)


def test_another_repository_of_the_same_server_is_fetched_from(server, commits, check_out):
    check_out("pull").git("remote", "set-url", "origin", f"{server.url}/project")
    with open_clone([], Server(server.url, "the/workflows", TOKEN)) as job:
        assert job.checkout("main").base.commit == commits["main"]


@pytest.mark.parametrize(
    "failure, said", [(None, "refused"), (403, "403"), (404, "refused"), (500, "500")]
)
def test_a_refusal_says_what_to_change(server, commits, check_out, failure, said):
    check_out("pull")
    server.failure = failure
    with pytest.raises(CannotFetch, match=f"{said}.*fetch-depth: 0") as refusal:
        base_commit(server, commits["main"], "wrong-secret")
    assert not refusal.value.is_unknown
    assert "wrong-secret" not in str(refusal.value)


def test_a_server_that_is_down_is_named(commits, check_out, tmp_path):
    check_out("pull")
    with GitServer(tmp_path) as stopped:
        pass
    with pytest.raises(CannotFetch, match=f"{stopped.url}/project: the connection failed"):
        base_commit(stopped, "main")


@pytest.mark.parametrize("revision", ["1" * 40, "no-such-branch"])
def test_what_the_server_lacks_is_told_apart(server, commits, check_out, revision):
    check_out("pull")
    with pytest.raises(CannotFetch) as refusal:
        base_commit(server, revision)
    assert refusal.value.is_unknown


def test_a_path_cannot_lead_out_of_the_workspace(project, server, tmp_path):
    (project.root / "contracts").symlink_to(tmp_path / "home")
    with pytest.raises(CannotRun, match="leads out"), opened(server, paths=["contracts"]):
        pass


def test_an_archive_is_checked_without_a_base(project, server):
    project.write({"x.yaml": "1"})
    with opened(server) as job:
        assert files(job.checkout().head) == {"x.yaml": "1"}
        with pytest.raises(CannotRun, match="not in a git repository"):
            job.checkout("main")

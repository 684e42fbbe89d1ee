"""Where the server looks, and where its arguments cannot send it."""

import os

import pytest

from tests.clients.project import BODY, FILES
from tests.support.sandbox import Repo

SECRET = "hidden_from_the_model"
SECRET_SOURCE = f"def {SECRET}():\n    return 1\n"


@pytest.fixture
def neighbour(tmp_path):
    other = Repo(tmp_path / "neighbour").write({"private.py": SECRET_SOURCE})
    other.git("init", "-q")
    return other.commit()


@pytest.mark.parametrize("start", ["~", os.sep, "~/.cursor", "~/AppData/Editor"])
@pytest.mark.parametrize("path", [".", "${workspaceFolder}"])
def test_server_started_outside_a_project_indexes_nothing_and_asks_for_a_root(
    connect, project, home, monkeypatch, start, path
):
    start = os.path.expanduser(start)
    os.makedirs(start, exist_ok=True)
    monkeypatch.chdir(start)
    server = connect(path)
    assert "Pass `root`" in server.refusal("sg_search", query="discount")
    assert "Pass `root`" in server.refusal("sg_decision", text="Use cents", root="${workspaceFolder}")
    assert not os.path.exists(os.path.join(start, ".sg"))
    assert BODY in server.call("sg_expand", target="apply_discount", root=str(project.path / "post"))


def test_unexpanded_variable_falls_back_to_the_project_that_the_server_started_in(
    connect, project, monkeypatch
):
    monkeypatch.chdir(project.path / "post")
    assert BODY in connect("${workspaceFolder}").call("sg_expand", target="apply_discount")


def test_plain_folder_without_git_is_served(connect, tmp_path, monkeypatch):
    monkeypatch.chdir(Repo(tmp_path / "unpacked").write(FILES).path)
    assert BODY in connect(".").call("sg_expand", target="apply_discount")


def test_without_a_project_root_must_name_a_real_one(connect, home, tmp_path):
    documents = Repo(tmp_path / "documents").write({"private.py": SECRET_SOURCE})
    (home / ".git").mkdir()
    for root in (documents.root, str(home), "~", os.sep, "documents", str(tmp_path / "missing"), "a\0b"):
        assert "is not a project" in connect(home).refusal("sg_overview", root=root)
    assert not list(tmp_path.rglob(".sg"))


@pytest.mark.parametrize("root", [".", "shop", "{project}", "{project}/post", "${{workspaceFolder}}", ""])
def test_root_may_name_the_project_or_a_folder_of_it(server, project, root):
    assert BODY in server.call("sg_expand", target="apply_discount", root=root.format(project=project.root))


def test_root_may_name_a_worktree(server, project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "branch"))
    Repo(tmp_path / "branch").write({"new.py": "def only_on_the_branch():\n    return 7\n"})
    assert "return 7" in server.call("sg_expand", target="only_on_the_branch", root=str(tmp_path / "branch"))


def test_root_may_name_a_worktree_inside_the_project(server, project):
    project.write({".gitignore": "trees/\n"}).git("worktree", "add", "-q", "trees/branch")
    project.write({"trees/branch/new.py": "def only_on_the_branch():\n    return 7\n"})
    assert "return 7" in server.call("sg_expand", target="only_on_the_branch", root="trees/branch")


def test_root_cannot_name_another_project(server, project, neighbour):
    (project.path / "link").symlink_to(neighbour.path)
    for root in (neighbour.root, "../neighbour", "link", ".."):
        assert "answers only for" in server.refusal("sg_search", query=SECRET, root=root)
    assert not (neighbour.path / ".sg").exists()


def test_project_cannot_claim_another_as_its_worktree(server, project, neighbour):
    record = {"gitdir": f"{neighbour.root}/.git\n", "commondir": "../..\n", "HEAD": "ref: refs/heads/main\n"}
    project.write({f".git/worktrees/claimed/{name}": text for name, text in record.items()})
    assert "neighbour" in project.git("worktree", "list")
    assert "answers only for" in server.refusal("sg_overview", root=neighbour.root)


def test_root_cannot_open_an_ignored_clone(server, project):
    project.write({".gitignore": "private/\n", "private/keys.py": SECRET_SOURCE}).git("init", "-q", "private")
    assert "keys.py" not in server.call("sg_search", query=SECRET, root="private")


@pytest.mark.parametrize("name", ["sg_get", "sg_expand"])
def test_target_cannot_reach_outside_ignored_or_secret_files(server, project, neighbour, name):
    hidden = {".env": f"KEY={SECRET}\n", "id_rsa": SECRET, "built.py": SECRET_SOURCE, ".git/note": SECRET}
    project.write({".gitignore": "built.py\n", **hidden})
    (project.path / "link.py").symlink_to(neighbour.path / "private.py")
    (project.path / "alias.py").symlink_to(project.path / ".env")
    outside = ["../neighbour/private.py", f"{neighbour.root}/private.py", "link.py", "alias.py"]
    for path in (*hidden, *outside):
        for target in (path, f"{path}:1-2"):
            assert SECRET not in server.refusal(name, target=target)


def test_token_in_source_is_masked(server, project):
    token = "ghp_" + "a1B2" * 9
    project.write({"client.py": f'def log_in():\n    return connect("{token}")\n'})
    assert "[masked]" in server.call("sg_expand", target="log_in")
    assert token not in server.call("sg_search", query="log_in")

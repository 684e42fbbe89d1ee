import pytest

from tests.support.sandbox import Repo


@pytest.fixture
def project(repo):
    for number in range(3):
        repo.write({"api.py": "x = 1\n" * (number + 5), "schema é.sql": f"-- {number}\n"}).commit(
            f"Step {number}"
        )
    return repo.write({"other.py": "y = 1\n"}).commit()


def test_history_gives_partners_churn_and_owners(project):
    history = project.json("history", "api.py")
    assert (history["commits"], history["lines_added"], history["notice"]) == (3, 7, None)
    assert history["changes_with"] == [{"path": "schema é.sql", "together": 3, "of": 3}]
    assert [(owner["name"], owner["commits"]) for owner in history["owners"]] == [("Test", 3)]


def test_a_file_is_followed_through_a_rename(project):
    project.git("mv", "api.py", "web.py")
    assert project.commit().json("history", "web.py")["commits"] == 4


def test_a_shallow_clone_and_no_git_get_a_plain_message(project, tmp_path):
    project.git("clone", "-q", "--depth=1", project.path.as_uri(), "../shallow")
    assert "shallow clone" in Repo(tmp_path / "shallow").run("history", "api.py").stdout
    assert "no history" in Repo(tmp_path / "plain").write({"a.py": ""}).run("history", "a.py").stdout


@pytest.mark.parametrize(("path", "words"), [("../x", "outside"), ("nothing.py", "neither on disk")])
def test_a_path_that_cannot_have_history_is_refused(project, path, words):
    assert words in project.run("history", path, code=1).stderr

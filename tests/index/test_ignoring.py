"""Git decides what is ignored, and the usual prompt does not have to ask it."""

import os
import random
import shutil
import subprocess
import sys
import time

import pytest

from sg_ide.index.current import current_index
from sg_ide.index.freshness import index_for_prompt
from sg_ide.index.patterns import PatternList, ignore_patterns
from sg_ide.index.refresh import refresh
from sg_ide.index.status import index_status
from tests.support.sandbox import Repo

CODE = "x = 1\n"
FOLDERS = ("", "a/", "b1/", "a/b1/", "a/a/", "Up/", "a/b1/Up/")
NAMES = ("a.py", "b1.py", "Up.js", "x y.js", "[a].py", "#c.py", "!d.py")
PARTS = (
    *("*", "**", "*.*", "*.py", "a", "a*", "b?", "b1*", "up", "Up*", "[a-b]*", "[!a]*.py", "*[[:digit:]]*"),
    *("[[:upper:]]*", r"\[a].py", r"\#c.py", r"\!d.py", "x y.js", "a.py ", "*1*y"),
)


def indexed(repo):
    with current_index(repo.root) as index:
        return index.paths()


def for_prompt(repo):
    with index_for_prompt(repo.root, time.monotonic() + 60) as index:
        return index.paths()


def listed_by_git(repo):
    paths = repo.git("ls-files", "-z", "-co", "--exclude-standard").split("\0")
    return sorted(path for path in paths if path.endswith((".py", ".js")))


def some_rules(draw):
    def rule():
        glob = "/".join(draw.choices(PARTS, k=draw.choice((1, 1, 1, 2, 3))))
        return draw.choice(("", "", "!")) + draw.choice(("", "", "/")) + glob + draw.choice(("", "", "/"))

    return "".join(f"{rule()}\n" for _ in range(draw.randint(1, 5)))


@pytest.mark.parametrize("seed", range(8))
def test_the_index_holds_what_git_lists_after_any_change(repo, tmp_path, seed):
    draw = random.Random(seed)
    paths = [folder + name for folder in FOLDERS for name in NAMES]
    repo.write(dict.fromkeys(draw.sample(paths, 25), CODE))
    repo.git("config", "core.excludesFile", str(tmp_path / "personal"))
    changes = (
        lambda: repo.write({f"{draw.choice(FOLDERS[:4])}.gitignore": some_rules(draw)}),
        lambda: repo.write({".git/info/exclude": some_rules(draw)}),
        lambda: Repo(tmp_path).write({"personal": some_rules(draw)}),
        lambda: repo.write({draw.choice(paths): CODE}),
        lambda: repo.git("config", "core.ignoreCase", draw.choice(("true", "false"))),
        lambda: repo.git("add", "-f", draw.choice(("a", "Up", "."))),
        lambda: repo.git("rm", "-rqf", "--cached", "--ignore-unmatch", draw.choice(("a", "Up", "."))),
    )
    for _ in range(14):
        draw.choice(changes)()
        assert indexed(repo) == listed_by_git(repo)


def test_without_git_the_same_files_are_left_out(repo, tmp_path):
    draw, plain = random.Random(1), Repo(tmp_path / "plain")
    repo.git("config", "core.ignoreCase", "false")
    for each in (repo, plain):
        each.write({folder + name: CODE for folder in FOLDERS for name in NAMES})
    for rules in ("*\n!*.*\n!*/\n", *(some_rules(draw) for _ in range(60))):
        files = {".gitignore": rules, "a/.gitignore": some_rules(draw)}
        assert indexed(plain.write(files)) == listed_by_git(repo.write(files)), files


def test_a_line_of_many_wildcards_does_not_hang():
    patterns = PatternList(ignore_patterns(["*a" * 40 + "b", "**/a/" * 30 + "b"]))
    assert patterns.last_match("a" * 200) is patterns.last_match("a/" * 60) is None


def test_a_prompt_drops_a_file_that_is_no_longer_tracked_or_newly_ignored(repo, home):
    repo.write({"a.py": CODE, "b.py": CODE, "c.py": CODE}).commit().write({".gitignore": "a.py\n"})
    assert for_prompt(repo) == ["a.py", "b.py", "c.py"]
    repo.git("rm", "-q", "--cached", "a.py", "b.py")
    assert for_prompt(repo) == ["b.py", "c.py"]
    Repo(home).write({".gitconfig": "[core]\nexcludesFile = ~/mine\n", "mine": "b.py\n"})
    assert for_prompt(repo) == ["c.py"]


def test_a_worktree_and_a_package_follow_their_checkout(repo, tmp_path):
    repo.write({"pkg/a.py": CODE, "pkg/.sg/x": ""}).commit().git("worktree", "add", "-q", "../tree")
    tree = Repo(tmp_path / "tree").write({"pkg/b.py": CODE})
    assert indexed(tree) == ["pkg/a.py", "pkg/b.py"]
    repo.write({".git/info/exclude": "/pkg/b.py\n"})
    assert (indexed(tree), indexed(Repo(tree.path / "pkg"))) == (["pkg/a.py"], ["a.py"])


def test_a_save_and_a_commit_start_no_program(repo, monkeypatch):
    refresh(repo.write({".gitignore": "out*\n", "out.py": CODE, "out/a.py": CODE, "a.py": CODE}).root)
    os.replace(repo.write({"a.tmp": "y = 2\n"}).path / "a.tmp", repo.path / "a.py")
    repo.commit()
    monkeypatch.setattr(subprocess, "Popen", None)
    with index_for_prompt(repo.root, time.monotonic() + 60) as index:
        assert (index.paths(), index.lines("a.py")) == (["a.py"], ["y = 2"])


def test_where_git_cannot_answer_its_files_are_read_and_status_says_so(repo):
    repo.write({".gitignore": "b.py\n", "a.py": CODE, "b.py": CODE})
    shutil.rmtree(repo.path / ".git/objects")
    assert indexed(repo) == ["a.py"]
    assert "Git did not say" in str(index_status(repo.root).problems[0])
    repo.git("init", "-q")
    refresh(repo.root)
    assert index_status(repo.root).problems == []


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_an_unreadable_ignore_file_does_not_fail_the_build(repo):
    is_root = os.geteuid() == 0
    if is_root and not shutil.which("setpriv"):
        pytest.skip("needs file modes that bind this user")
    repo.write({"a.py": "def one(): pass\n", "shop/.gitignore": "x\n"})
    (repo.path / "shop/.gitignore").chmod(0)
    wrapper = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * is_root
    subprocess.run([*wrapper, sys.executable, "-m", "sg_ide", "index"], cwd=repo.path, check=True)
    assert "a.py" in repo.run("search", "one").stdout

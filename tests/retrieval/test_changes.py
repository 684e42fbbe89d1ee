import os

import pytest

from sg_ide.context.injection import build_injection
from sg_ide.errors import SgError
from sg_ide.index.current import current_index
from sg_ide.retrieval import changes

CART = "class Cart:\n    def pay(self):\n        return 1\n\n    def empty(self):\n        return 2\n"


def changed(repo, revision=None):
    with current_index(repo.root) as index:
        files = changes.diff(index, revision).files
    return {(c.status, f"{c.path}::{c.qualified}") for file in files for c in file.symbols}


def test_uncommitted_work_is_staged_unstaged_untracked_and_deleted(repo):
    repo.write({"cart.py": CART, "old.py": "def gone(): ...\n", "tax.py": "def vat(): ...\n"}).commit()
    repo.write({"tax.py": "def vat():\n    return 3\n"}).git("add", "tax.py")
    repo.write(
        {"cart.py": CART.replace("1", "7").replace("empty", "clear"), "néw file.py": "def fresh(): ...\n"}
    )
    (repo.path / "old.py").unlink()
    assert changed(repo) == {
        ("changed", "cart.py::Cart.pay"),
        ("added", "cart.py::Cart.clear"),
        ("removed", "cart.py::Cart.empty"),
        ("changed", "tax.py::vat"),
        ("added", "néw file.py::fresh"),
        ("removed", "old.py::gone"),
    }


def test_moved_lines_line_ends_and_a_bom_change_nothing(repo):
    repo.write({"a.py": CART, "b.py": CART, "c.py": CART + "\nprint(Cart())\n"}).commit()
    repo.write({"a.py": "\ufeff" + CART, "b.py": CART.replace("\n", "\r\n")})
    repo.write({"c.py": f"\n\n{CART}\nprint(Cart())\n"})
    assert changed(repo) == set()


def test_a_clean_tree_gives_the_branch_against_where_it_started(repo):
    repo.write({"cart.py": CART}).commit().git("checkout", "-qb", "topic")
    repo.write({"cart.py": CART.replace("1", "7")}).commit().git("checkout", "-q", "main")
    repo.write({"later.py": "def later(): ...\n"}).commit()
    assert changed(repo) == set()
    repo.git("checkout", "-q", "topic")
    assert changed(repo) == changed(repo, "main...HEAD") == {("changed", "cart.py::Cart.pay")}
    assert changed(repo, "main") == {("changed", "cart.py::Cart.pay"), ("removed", "later.py::later")}


def test_before_the_first_commit_everything_is_added(repo):
    assert changed(repo.write({"a.py": "def a(): ...\n"})) == {("added", "a.py::a")}


def test_with_no_git_a_prompt_gets_nothing_and_a_diff_a_reason(tmp_path):
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain" / "a.py").write_text("def a(): ...\n")
    with current_index(str(tmp_path / "plain")) as index:
        assert build_injection(index.root, "review my changes").problems == []
        with pytest.raises(SgError, match="needs git"):
            changes.diff(index, None)


@pytest.mark.parametrize("revision", ["--output=made", "-h", "nowhere", "HEAD:a.py", "a\0b", "HEAD..HEAD~1"])
def test_a_revision_is_a_commit_and_never_an_option(repo, revision):
    repo.write({"a.py": CART}).commit().commit()
    with pytest.raises(SgError, match=r"no commit called|must end at"):
        changed(repo, revision)
    assert not (repo.path / "made").exists()


@pytest.mark.skipif(os.name == "nt", reason="the filter is a POSIX command")
def test_the_repositorys_filters_and_drivers_do_not_run(repo):
    repo.write({"a.py": CART, ".gitattributes": "*.py filter=x diff=x\n"}).commit()
    for setting in ("filter.x.clean", "diff.x.textconv", "diff.x.command", "core.fsmonitor"):
        repo.git("config", setting, "touch ran; cat")
    repo.write({"a.py": CART.replace("1", "7")})
    assert changed(repo, "HEAD") == {("changed", "a.py::Cart.pay")}
    assert not (repo.path / "ran").exists()


def test_a_deleted_secret_file_is_not_read(repo):
    repo.write({"a.py": CART, "secrets.yaml": "key: value\n"}).commit()
    (repo.path / "secrets.yaml").unlink()
    with current_index(repo.root) as index:
        assert changes.diff(index, None).files == []


def test_a_large_diff_is_cut_with_source_first(repo):
    repo.commit().write({"README.md": "# Title\n", "a_test.py": CART, "z.py": CART})
    with current_index(repo.root) as index:
        found = changes.diff(index, None, max_files=1)
    assert ([file.path for file in found.files], found.unread) == (["z.py"], ["a_test.py", "README.md"])

"""Names that differ only in letter case or Unicode form."""

import contextlib
import json
import os
import time
import unicodedata
from types import SimpleNamespace

import pytest

from sg_ide.index.current import current_index
from sg_ide.memory.log_queries import all_entries
from sg_ide.repo import find_root, is_inside
from sg_ide.retrieval.targets import find_file
from sg_ide.runtime.hook import answer
from sg_ide.spelling import real_path
from tests.support.sandbox import needs_git

CODE = "def brew():\n    return 1\n"


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def indexed(repo):
    with current_index(repo.root) as index:
        return index.paths()


@pytest.fixture
def ignores_case(repo):
    if not os.path.exists(repo.path.with_name("REPO")):
        pytest.skip("needs a disk that ignores letter case, as under Wine")


@pytest.fixture
def lists_decomposed(monkeypatch):
    """As for files that Finder made: either form opens them, and a listing has the decomposed one."""
    lstat, listdir, scandir = os.lstat, os.listdir, os.scandir

    @contextlib.contextmanager
    def entries(folder):
        with scandir(folder) as listing:
            yield [
                SimpleNamespace(name=decomposed(each.name), is_dir=each.is_dir, is_symlink=each.is_symlink)
                for each in listing
            ]

    monkeypatch.setattr(os, "lstat", lambda path: lstat(unicodedata.normalize("NFC", os.fspath(path))))
    monkeypatch.setattr(os, "listdir", lambda folder: list(map(decomposed, listdir(folder))))
    monkeypatch.setattr(os, "scandir", entries)


@needs_git
def test_a_decomposed_name_is_indexed_and_ignored_as_git_on_macos_spells_it(repo, lists_decomposed):
    repo.write({".gitignore": "geschäft/\n", "geschäft/plan.py": CODE, "café/thé.py": CODE})
    assert indexed(repo) == ["café/thé.py"]
    assert real_path(repo.path / decomposed("café")) == str(repo.path / "café")


def test_names_that_the_disk_tells_apart_stay_apart(repo):
    names = sorted(["café.py", decomposed("café.py"), "Tea.py", "tea.py"])
    if len(list(repo.write(dict.fromkeys(names, CODE)).path.glob("*.py"))) < len(names):
        pytest.skip("needs a disk that tells them apart")
    assert indexed(repo) == names
    with current_index(repo.root) as index:
        assert [find_file(index, str(repo.path / name)) for name in names] == names


def test_a_target_may_be_typed_in_another_spelling(repo):
    with current_index(repo.write({"Shop/Café.py": CODE}).root) as index:
        assert find_file(index, decomposed("shop/café.py")) == "Shop/Café.py"


def test_a_constraints_glob_covers_either_unicode_form(repo):
    repo.write({decomposed("café/brew.py"): CODE})
    repo.run("constraint", "add", "Beans are weighed in grams", "--glob", "café/**")
    event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": repo.root, "tool_name": "Write"}
    event["tool_input"] = {"file_path": decomposed("café/brew.py")}
    assert "Beans are weighed" in answer(json.dumps(event).encode(), {}, time.monotonic() + 60)


def test_a_rename_that_changes_only_the_case_leaves_one_file(repo, ignores_case):
    assert indexed(repo.write({"shop/cart.py": CODE})) == ["shop/cart.py"]
    for old, new in (("shop/cart.py", "shop/Cart.py"), ("shop", "Shop")):
        (repo.path / old).rename(repo.path / "between").rename(repo.path / new)
    assert indexed(repo) == ["Shop/Cart.py"]


def test_a_path_in_another_case_means_the_same_file(shop, ignores_case):
    typed = str(shop.path / "shop" / "pricing.py").swapcase()
    assert find_root(typed) == shop.root and is_inside(shop.root, typed)
    event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": shop.root, "tool_name": "Write"}
    answer(json.dumps({**event, "tool_input": {"file_path": typed}}).encode(), {}, time.monotonic() + 60)
    assert [entry.files for entry in all_entries(shop.root)] == [("shop/pricing.py",)]


def test_wiring_keeps_the_case_of_the_users_file(repo, ignores_case):
    repo.write({"Agents.md": "Mine.\n"})
    repo.run("wire", "--yes", "--no-index", "--no-probe", "--agent=codex", "--path", repo.root.swapcase())
    assert "Agents.md" in os.listdir(repo.path) and "sg-ide:begin" in repo.read("Agents.md")
    repo.run("unwire", "--yes")
    assert "Agents.md" in os.listdir(repo.path) and repo.read("Agents.md") == "Mine.\n"

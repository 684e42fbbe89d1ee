"""The root's index holds what each member's own does, and follows it."""

import os
import shutil

import pytest

from sg_ide.index import tree_diff
from sg_ide.index.current import current_index
from sg_ide.index.refresh import refresh
from sg_ide.index.store import open_index
from tests.support.graph import Graph
from tests.support.sandbox import Repo, needs_git
from tests.workspace.repositories import BILLING, clone

CODE = "def some_name():\n    return 1\n"
SALARIES = "billing/ledger/salaries.py"


def indexed(repo):
    with current_index(repo.root) as index:
        return index.paths()


def contents(repo):
    with current_index(repo.root) as index:
        entries = index.db.execute("SELECT path, kind, skip_reason FROM entries").fetchall()
        symbols = {(s.target, s.role, s.digest) for path in index.paths() for s in index.symbols_in(path)}
        return entries, symbols, index.members, Graph(repo, {}).edges


def test_each_member_keeps_an_index_of_its_own_files_and_nothing_is_parsed_twice(parent):
    with open_index(str(parent.path / "store")) as own:
        assert own.paths() == ["checkout.py", "pages/banner.py"]
    assert {"store/checkout.py", SALARIES} <= set(indexed(parent))
    parent.write({"store/pages/new.py": CODE})
    assert refresh(str(parent.path / "store")).parsed == 1
    assert parent.json("status")["state"] == "stale"
    assert refresh(parent.root).parsed == 0
    assert "store/pages/new.py" in indexed(parent)
    status = parent.json("status")
    assert (status["state"], status["members"][1]) == ("current", {"path": "store", "files": 3})


@needs_git
def test_indexing_leaves_a_submodule_clean(superproject):
    assert "libs/billing/src/billing/cards.py" in indexed(superproject)
    assert superproject.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "rule",
    [
        {"billing/.sg/config.toml": '[index]\nexclude = ["ledger/"]\n'},
        {"billing/.cursorignore": "/ledger/\n"},
        {"billing/ledger/.cursorignore": "salaries.py\n"},
        {"billing/.claude/settings.json": '{"permissions": {"deny": ["Read(./ledger/**)"]}}'},
        {"billing/.sg/constraints.md": "- Private (forbid-read) (paths: ledger/**)\n"},
        {".sg/config.toml": '[index]\nexclude = ["billing/ledger/"]\n'},
        {".cursorignore": "/billing/ledger/\n"},
        {".sg/constraints.md": "- Private (forbid-read) (paths: billing/ledger/**)\n"},
    ],
    ids=lambda rule: next(iter(rule)),
)
def test_a_members_rules_and_the_roots_leave_out_its_files_and_no_others(parent, rule):
    parent.write({"store/ledger/salaries.py": CODE, **rule})
    assert SALARIES not in indexed(parent) and "store/ledger/salaries.py" in indexed(parent)
    (parent.path / next(iter(rule))).unlink()
    assert SALARIES in indexed(parent)


@needs_git
def test_a_members_git_decides_what_it_ignores(parent):
    parent.write({".gitignore": "*.py\n", "billing/.git/info/exclude": "scratch.py\n"})
    parent.write({"billing/scratch.py": CODE, "store/scratch.py": CODE})
    assert [path for path in indexed(parent) if "scratch" in path] == ["store/scratch.py"]


def test_after_any_change_the_index_is_what_a_rebuild_gives(parent):
    steps = [
        lambda: parent.write({"billing/src/billing/cards.py": CODE + BILLING["src/billing/cards.py"]}),
        lambda: parent.write({"plain/tests/a.py": CODE, "plain/b.py": CODE, "top.py": CODE}),
        lambda: Repo(parent.path / "plain").write({".git/HEAD": "", ".gitignore": "b.py\n"}),
        lambda: clone(parent.path / "store/vendored/inner", {"inner.py": CODE}),
        lambda: parent.write({"store/vendored/inner/more.py": CODE}),
        lambda: os.rename(parent.path / "plain/.git", parent.path.parent / "gone"),
        lambda: shutil.rmtree(parent.path / "billing/.sg/local"),
        lambda: parent.write({"billing/ledger/more.py": CODE}),
        lambda: os.rename(parent.path / "billing", parent.path / "payments"),
        lambda: parent.write({".sg/config.toml": '[index]\nexclude = ["payments/"]\n'}),
        lambda: os.rename(parent.path / "store", parent.path.parent / "store"),
    ]
    seen = []
    for step in steps:
        step()
        seen.append(contents(parent))
        refresh(parent.root, force=True)
        assert seen[-1] == contents(parent)
    assert seen[4][2] == ["billing", "plain", "store", "store/vendored/inner"] and seen[-1][2] == []


def test_a_member_that_cannot_be_indexed_is_named_and_costs_only_its_own_files(parent):
    parent.write({"billing/.sg/config.toml": "[index\n"})
    assert indexed(parent) == ["store/checkout.py", "store/pages/banner.py"]
    [problem] = parent.json("status")["problems"]
    assert problem["cause"].startswith(
        "The repository billing is left out. .sg/config.toml is not valid TOML"
    )
    for arguments in (("search", "charge_card"), ("impact", "check_out")):
        assert "The repository billing is not indexed" in parent.run(*arguments).stdout
    parent.write({"billing/.sg/config.toml": "[index]\n"})
    assert SALARIES in indexed(parent) and parent.json("status")["problems"] == []


@needs_git
def test_a_commit_in_a_member_leaves_the_index_current(parent):
    Repo(parent.path / "store").write({"a.py": CODE})
    refresh(parent.root)
    Repo(parent.path / "store").commit()
    assert parent.json("status")["state"] == "current"


def test_members_past_the_limit_are_named(parent, monkeypatch):
    monkeypatch.setattr(tree_diff, "MAX_MEMBERS", 2)
    clone(parent.path / "third", {"a.py": CODE})
    assert "third/a.py" not in indexed(parent)
    assert {"path": "third", "reason": tree_diff.TOO_MANY_MEMBERS} in parent.json("status")["skipped"]


@needs_git
def test_a_second_worktree_of_a_clone_is_no_member(parent):
    Repo(parent.path / "store").git("worktree", "add", "-q", str(parent.path / "store-feature"))
    assert refresh(parent.root).members == ["billing", "store"]


def test_a_vendored_member_is_not_the_roots_source(parent):
    clone(parent.path / "third_party/zip", {"zip.py": CODE})
    clone(parent.path / "examples", {"app.py": CODE})
    with current_index(parent.root) as index:
        roles = {path: role for path, role, _ in index.roles_and_lengths(index.paths())}
    assert (roles["third_party/zip/zip.py"], roles["examples/app.py"]) == ("example", "source")


def test_a_members_own_graph_joins_too(parent):
    nodes = '{"id": 1, "label": "%s", "source_file": "%s"}'
    ends = (
        nodes % ("check_out", "checkout.py"),
        (nodes % ("render_banner", "pages/banner.py")).replace("1", "2"),
    )
    graph = f'{{"nodes": [{", ".join(ends)}], "links": [{{"source": 1, "target": 2, "relation": "calls"}}]}}'
    files = {"store/graph.json": graph, "store/.sg/config.toml": '[index]\ngraphs = ["graph.json"]\n'}
    targets = Graph(parent, files).targets("store/checkout.py::check_out")
    assert targets["store/pages/banner.py::render_banner"] == "external"


@needs_git
def test_the_map_is_the_same_without_the_submodule(superproject, tmp_path):
    superproject.run("map")
    superproject.commit().git("clone", "-q", ".", str(tmp_path / "bare"))
    Repo(tmp_path / "bare").run("map", "--check")

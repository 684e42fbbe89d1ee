"""Links, owners and sparse checkouts survive wiring."""

import errno
import os
import sys

import pytest

from sg_ide.atomic import write_atomically
from tests.support.sandbox import Repo
from tests.wiring.support import BEGIN, clone, snapshot

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links and owners")
as_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="needs root")
USER = (1234, 4321)


def owner(path):
    return path.lstat().st_uid, path.lstat().st_gid


@pytest.mark.parametrize(
    ("link", "target", "files"),
    [
        ("CLAUDE.md", "AGENTS.md", {"AGENTS.md": "Team.\n"}),
        ("AGENTS.md", "docs/rules.md", {"docs/rules.md": "Team."}),
        (".cursor/mcp.json", "../shared/mcp.json", {"shared/mcp.json": "{}", ".cursor/other": ""}),
        (".codex", "tools/codex", {"tools/codex/config.toml": 'model = "mine"\n'}),
    ],
)
def test_a_link_checked_out_as_text_is_wired_as_the_link_would_be(repo, cli, tmp_path, link, target, files):
    (repo.write(files).path / link).symlink_to(target)
    repo.commit().git("clone", "-q", "-c", "core.symlinks=false", ".", str(tmp_path / "text"))
    text = Repo(tmp_path / "text")
    original = snapshot(text.path)
    assert f"the link {link} as text" in cli.wire("claude-code", "codex", "cursor", repo=text)
    assert text.read(link) == target
    cli.check(repo=text)
    cli.check(repo=clone(text))
    cli.unwire(repo=text)
    assert snapshot(text.path) == original


def test_a_text_link_that_leaves_the_repository_is_not_followed(repo, cli, home, tmp_path):
    (home / "notes.md").write_text("Private.\n")
    (repo.path / "AGENTS.md").symlink_to("../home/notes.md")
    repo.commit().git("clone", "-q", "-c", "core.symlinks=false", ".", str(tmp_path / "text"))
    assert "not followed" in cli.wire("codex", repo=Repo(tmp_path / "text"), code=1)
    assert (home / "notes.md").read_text() == "Private.\n"
    assert (tmp_path / "text/AGENTS.md").read_text() == "../home/notes.md"


@pytest.mark.parametrize("editors", [("codex",), ("claude-code",), ("claude-code", "codex", "zed")])
def test_hard_links_stay_one_file_with_one_block(repo, cli, editors):
    agents, claude = repo.write({"AGENTS.md": "Team."}).path / "AGENTS.md", repo.path / "CLAUDE.md"
    os.link(agents, claude)
    cli.wire(*editors)
    assert agents.samefile(claude) and repo.read("CLAUDE.md").count(BEGIN) == 1
    assert cli.wire("--json")["changes"] == []
    cli.unwire()
    assert agents.samefile(claude) and repo.read("AGENTS.md") == "Team."


def test_a_full_disk_leaves_a_hard_linked_file_whole(tmp_path, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a").write_bytes(b"old")
    os.link(tmp_path / "a", tmp_path / "b")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        write_atomically(tmp_path / "a", b"new and longer")
    assert (tmp_path / "b").read_bytes() == b"old"


@as_root
def test_all_that_root_writes_in_a_users_folders_is_the_users(repo, home):
    repo.write({"AGENTS.md": "Team.\n", "a.py": "def one(): pass\n"})
    for path in (repo.path, home, repo.path / "a.py"):
        os.chown(path, *USER)
    os.chown(repo.path / "AGENTS.md", 77, 88)
    repo.run("wire", "--yes", "--no-probe", "--agent=codex,cline,cursor")
    repo.run("constraint", "add", "Use UTC")
    repo.run("note", "one", "It does nothing.")
    repo.run("config", "set", "provider", "ollama")
    paths = [path for top in (repo.path, home) for path in top.rglob("*") if ".git" not in path.parts]
    assert {path.name: owner(path) for path in paths if owner(path) != USER} == {"AGENTS.md": (77, 88)}


@as_root
def test_a_file_whose_owner_we_cannot_give_is_written_in_place(tmp_path, monkeypatch):
    def chown(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    path = tmp_path / "theirs"
    path.write_bytes(b"old and longer")
    os.chown(path, *USER)
    monkeypatch.setattr(os, "chown", chown)
    write_atomically(path, b"new")
    assert (path.read_bytes(), owner(path)) == (b"new", USER)


def test_the_users_file_outside_a_sparse_checkout_is_not_replaced(repo, cli):
    repo.write({".cursor/mcp.json": '{"mcpServers": {"mine": {"command": "x"}}}', "src/a.py": ""}).commit()
    repo.git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add .cursor" in cli.wire("cursor", code=1)
    assert repo.git("status", "--porcelain") == ""
    repo.git("sparse-checkout", "add", ".cursor")
    cli.wire("cursor")
    assert '"mine"' in repo.read(".cursor/mcp.json")


def test_wired_files_outside_a_sparse_checkout_are_neither_drift_nor_forgotten(repo, cli):
    cli.wire("cursor", "codex", "cline")
    repo.commit().git("sparse-checkout", "set", ".sg")
    cli.check()
    assert "outside the sparse checkout" in cli.wire()
    assert "git sparse-checkout add .codex" in cli.unwire(code=1)
    assert repo.git("status", "--porcelain") == ""


def test_team_rules_outside_a_sparse_checkout_are_not_dropped_from_the_block(repo, cli):
    repo.write({".sg/rules.md": "Use tabs.\n", "src/a.py": ""})
    cli.wire("codex")
    repo.commit().git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add .sg" in cli.wire("codex", code=1)
    assert repo.git("status", "--porcelain") == ""

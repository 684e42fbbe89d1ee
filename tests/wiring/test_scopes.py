"""The project, local and user scopes, and what they share."""

import json
import os
import shutil

import pytest

from sg_ide.diagnosis.doctor import wiring_here
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import EDITORS, editor_named
from tests.support.sandbox import Repo
from tests.wiring.support import BEGIN, files_in, machine_at, snapshot, wire_on

CLINE_SERVERS = ".cline/data/settings/cline_mcp_settings.json"


@pytest.mark.parametrize("scope", ["project", "local", "user"])
@pytest.mark.parametrize("name", [editor.name for editor in EDITORS])
def test_each_editor_is_wired_once_and_leaves_no_trace(repo, cli, home, name, scope):
    if (name, scope) == ("roo", "user"):
        assert "no user scope" in cli.wire(name, "--scope=user", code=1)
        return
    original = snapshot(repo.path)
    assert cli.wire(name, f"--scope={scope}", "--json")["agents"][0]["server"]
    assert wiring_here(repo.path, Machine.current()) == [(editor_named(name), scope)]
    assert (repo.path / ".sg").exists() == (scope != "user")
    assert (repo.git("status", "--porcelain") == "") == (scope != "project")
    wired = snapshot(repo.path, state=True), snapshot(home)
    cli.wire(name, f"--scope={scope}")
    assert (snapshot(repo.path, state=True), snapshot(home)) == wired
    cli.unwire(f"--scope={scope}")
    assert (snapshot(repo.path), files_in(home)) == (original, {})


def test_editors_can_leave_one_by_one_in_any_order(repo, cli, home):
    original = snapshot(repo.write({"CLAUDE.md": "Mine.", ".mcp.json": "{}"}).path)
    cli.wire("all")
    for editor in (*EDITORS[::2], *EDITORS[1::2]):
        cli.unwire(editor.name)
        cli.check()
    assert (snapshot(repo.path), files_in(home)) == (original, {})


def test_local_scope_leaves_tracked_files_alone_and_says_who_lacks_it(repo, cli, home):
    repo.write({"CLAUDE.md": "Mine.\n", ".cursor/mcp.json": "{}", ".claude/settings.json": "{}"}).commit()
    assert "Cursor: It has no local scope here" in cli.wire("claude-code", "cursor", "--scope=local")
    assert repo.git("status", "--porcelain") == ""
    server = json.loads((home / ".claude.json").read_text())["projects"][repo.path.as_posix()]["mcpServers"][
        "sg"
    ]
    assert os.path.isabs(server["command"])
    assert BEGIN in repo.read(".claude/rules/sg-ide.md")


def test_project_wiring_takes_over_from_local_wiring(repo, cli):
    cli.wire("cursor", "--scope=local")
    cli.wire("cursor")
    assert json.loads(repo.read(".cursor/mcp.json"))["mcpServers"]["sg"]["command"] == "sg-ide"
    assert ".cursor/" in repo.git("status", "--porcelain")
    assert wiring_here(repo.path, Machine.current()) == [(editor_named("cursor"), "project")]


def test_the_untracked_hook_is_the_same_at_both_scopes_where_the_tool_is_off_the_path(repo, home):
    machine = machine_at(home, "win32", ("C:\\venv\\Scripts\\sg-ide.exe",))
    wire_on(repo, machine, "claude-code")
    untracked = repo.read(".claude/settings.local.json")
    assert "C:/venv/Scripts/sg-ide.exe" in untracked and "C:/venv" not in repo.read(".claude/settings.json")
    wire_on(repo, machine, "claude-code", scope="local")
    assert repo.read(".claude/settings.local.json") == untracked


@pytest.mark.parametrize(("leaving", "staying"), [("local", "project"), ("project", "local")])
def test_unwiring_one_scope_leaves_the_other(repo, cli, leaving, staying):
    cli.wire("claude-code", "cursor")
    cli.wire("claude-code", "--scope=local")
    cli.wire("codex", "--scope=local")
    cli.unwire(f"--scope={leaving}")
    assert cli.wire(f"--scope={staying}", "--json")["changes"] == []


def test_clines_user_level_server_stays_while_another_repository_uses_it(repo, cli, home, tmp_path):
    second, third = Repo(tmp_path / "second"), Repo(tmp_path / "third")
    for each in (repo, second, third):
        cli.wire("cline", repo=each)
    shutil.rmtree(third.path)
    assert f"because {second.root} uses it" in cli.unwire()
    assert (home / CLINE_SERVERS).exists()
    cli.unwire(repo=second)
    assert files_in(home) == {}


def test_unwiring_a_repository_leaves_user_scope(repo, cli, home):
    cli.wire("cline", "claude-code", "--scope=user")
    before = snapshot(home)
    cli.wire("cline", "claude-code")
    cli.unwire()
    assert snapshot(home) == before


def test_user_scope_works_from_the_home_folder_and_the_others_refuse_it(cli, home):
    assert "not a project" in cli.wire("zed", repo=Repo(home), code=1)
    cli.wire("zed", "--scope=user", repo=Repo(home))
    assert not (home / ".sg").exists()


def test_empty_folders_that_were_there_stay(repo, cli, home):
    for folder in (repo.path / ".cursor", home / ".cline"):
        folder.mkdir()
    cli.wire("cursor", "cline")
    cli.unwire()
    assert (repo.path / ".cursor").is_dir() and not list((home / ".cline").iterdir())


def test_worktrees_keep_their_own_lines_in_gits_exclude_file(repo, cli, tmp_path):
    repo.commit().git("worktree", "add", "-q", str(tmp_path / "tree"))
    tree = Repo(tmp_path / "tree")
    for each in (repo, tree):
        cli.wire("claude-code", "--scope=local", repo=each)
    cli.unwire()
    assert tree.git("status", "--porcelain") == ""


def test_purge_deletes_the_teams_folder_only_when_nothing_needs_it(repo, cli):
    original = snapshot(repo.path, state=True)
    cli.wire("zed", "codex")
    assert "codex" in cli.unwire("zed", "--purge", code=1)
    assert "config.toml" in cli.unwire("--purge", "--dry-run")
    cli.unwire()
    assert (repo.path / ".sg/config.toml").exists()
    assert cli.unwire("--purge", "--json")["purge"]
    assert snapshot(repo.path, state=True) == original

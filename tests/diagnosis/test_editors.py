"""What `doctor` says about each editor."""

import json
import os
import sys

import pytest

from sg_ide.editors.registry import EDITORS
from tests.support.sandbox import Repo

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts and links")


def edit_json(repo, name, change):
    data = json.loads(repo.read(name))
    change(data)
    repo.write({name: json.dumps(data)})


def write_script(path, body):
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not path.name.endswith(("-wal", "-shm"))}


def test_every_editor_is_healthy_after_wire_and_nothing_is_written(
    probing_doctor, tmp_path, home, monkeypatch
):
    monkeypatch.setenv("SHELL", "/bin/sh")
    (home / ".profile").write_text(f"export PATH='{os.environ['PATH']}'\n")
    probing_doctor.wire(*(editor.name for editor in EDITORS))
    before = snapshot(tmp_path)
    findings = probing_doctor.findings()
    assert [finding for finding in findings if finding["status"] == "fault"] == []
    passed = {(each.get("agent"), each["check"]) for each in findings if each["status"] == "ok"}
    assert {(editor.name, check) for editor in EDITORS for check in ("config", "entries", "server")} <= passed
    assert {("claude-code", "hook"), ("cline", "hook"), (None, "index")} <= passed
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_missing_entry_is_cured_by_the_fix_at_each_scope(doctor, repo, home, scope):
    doctor.wire("cursor", scope=scope)
    doctor.run("index")
    assert doctor.problems() == []
    ((home if scope == "user" else repo.path) / ".cursor" / "mcp.json").unlink()
    doctor.follow(doctor.problem("entries", "fault", "mcp.json is missing"))
    assert doctor.problems() == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda groups: groups.append(groups[0]),
        lambda groups: groups[0]["hooks"][0].update(command="/old/bin/sg-ide hook"),
        list.clear,
    ],
    ids=["twice", "outdated", "removed"],
)
def test_hook_that_is_not_current_and_single_is_cured_by_the_fix(doctor, repo, spoil):
    doctor.wire("claude-code")
    edit_json(repo, ".claude/settings.json", lambda data: spoil(data["hooks"]["UserPromptSubmit"]))
    doctor.follow(doctor.problem("entries", "fault", ".claude/settings.json"))
    assert doctor.problems() == []


def test_reformatted_file_is_no_fault(doctor, repo):
    doctor.wire("claude-code")
    repo.write({".mcp.json": "\ufeff" + repo.read(".mcp.json").replace("\n", "\r\n\r\n")})
    assert doctor.problems() == []


def test_file_that_does_not_parse_is_blamed_on_its_own_editor(doctor, repo):
    doctor.wire("claude-code", "cursor")
    repo.write({".cursor/mcp.json": repo.read(".cursor/mcp.json")[:-8]})
    assert doctor.problem("config", "fault", "line ")["agent"] == "cursor"


def test_broken_file_is_told_from_an_outdated_one(doctor, repo):
    doctor.wire("zed", "cursor", "codex")
    repo.write({".zed/settings.json": "{", ".cursor/hooks.json": "{}"})
    cursor, zed, deny_rules = doctor.problems()
    assert "could not be read for deny rules" in deny_rules["detail"]
    assert (zed["agent"], zed["check"], "line 1, column 2" in zed["detail"]) == ("zed", "config", True)
    assert (cursor["check"], cursor["detail"].split()[0]) == ("entries", ".cursor/hooks.json")


def test_cause_and_fix_stay_apart_whatever_the_cause_holds(doctor, repo):
    doctor.wire("cursor")
    repo.write({".sg/config.toml": '"a. b" = 1\n[hook]\nbudgte = 9\n'})
    assert {each["detail"]: each["fix"].split()[0] for each in doctor.problems()} == {
        ".sg/config.toml: unknown key 'a. b'.": "The",
        ".sg/config.toml: unknown key 'budgte' in [hook].": "Did",
    }


@posix_only
@pytest.mark.parametrize(
    ("hooks", "status", "words"),
    [
        ([{}], "ok", "trusts our hooks"),
        ([{"command": "other"}], "fault", "loads none"),
        ([{"trustStatus": "untrusted"}], "fault", "does not trust our start hooks"),
        ([{"enabled": False}], "fault", "switched off"),
    ],
)
def test_codex_approvals_are_read_from_its_list_of_hooks(doctor, home, hooks, status, words):
    doctor.wire("codex")
    ours = {"eventName": "start", "command": "sg-ide hook", "enabled": True, "trustStatus": "trusted"}
    reply = {"id": 2, "result": {"data": [{"hooks": [ours | hook for hook in hooks]}]}}
    write_script(home / ".local" / "bin" / "codex", f"read a; read b; read c; echo '{json.dumps(reply)}'")
    [found] = [each for each in doctor.findings() if each["check"] == "approval"]
    assert (found["status"], words in found["detail"]) == (status, True)


def test_file_that_the_editor_ignores_is_a_fault(doctor, repo):
    doctor.wire("codex")
    repo.write({".codex/hooks.json": "\ufeff" + repo.read(".codex/hooks.json")})
    assert "UTF-8" in doctor.problem("config", "fault", "BOM")["fix"]
    code, out = doctor.run("wire", "--yes", "--no-probe")
    assert (code, "✓" in out) == (0, False)


def test_other_server_under_our_name_is_a_fault(doctor, repo):
    doctor.wire("cursor")
    edit_json(repo, ".cursor/mcp.json", lambda data: data["mcpServers"].update(sg={"command": "ast-grep"}))
    assert "Rename" in doctor.problem("config", "fault", "not ours")["fix"]


def test_rules_that_another_file_hides_are_named(doctor, repo):
    repo.write({"CLAUDE.md": "Be brief.\n"})
    doctor.wire("claude-code")
    doctor.problem("rules", "warning", "does not load AGENTS.md, because CLAUDE.md")


def test_last_call_is_that_editors_own(doctor, repo):
    doctor.wire("claude-code", "cline")
    event = {"host": "cline-cli", "hook_event_name": "UserPromptSubmit", "session_id": "1", "prompt": "hi"}
    repo.run("hook", stdin=json.dumps(event))
    calls = {each["agent"]: each["status"] for each in doctor.findings() if each["check"] == "calls"}
    assert calls == {"claude-code": "info", "cline": "ok"}


@pytest.mark.parametrize(
    ("editor", "name", "change"),
    [
        ("claude-code", ".claude/settings.local.json", lambda data: data.update(disableAllHooks=True)),
        ("claude-code", ".claude/settings.json", lambda data: data.update(disabledMcpjsonServers=["sg"])),
        ("roo", ".roo/mcp.json", lambda data: data["mcpServers"]["sg"].update(disabled=True)),
        ("opencode", "opencode.json", lambda data: data["mcp"]["sg"].update(enabled=False)),
    ],
)
def test_entry_that_is_switched_off_is_a_fault(doctor, repo, editor, name, change):
    doctor.wire(editor)
    edit_json(repo, name, change)
    doctor.problem("approval", "fault", f"switched off in {name}")


def test_claude_code_approvals_are_read_from_its_records(doctor, repo, home):
    doctor.wire("claude-code")
    Repo(home).write({".claude.json": "{}"})
    doctor.problem("approval", "warning", "not trusted")
    trust = {"projects": {repo.path.as_posix(): {"hasTrustDialogAccepted": True}}}
    Repo(home).write({".claude.json": json.dumps(trust)})
    doctor.problem("approval", "warning", "not approved")
    edit_json(repo, ".claude/settings.local.json", lambda data: data.update(enabledMcpjsonServers=["sg"]))
    assert doctor.problems() == []


@posix_only
@pytest.mark.parametrize("body", ["exit 2", "echo not json", """echo '{"id": 2, "error": {}}'"""])
def test_codex_that_cannot_list_hooks_leaves_the_approval_unchecked(doctor, home, body):
    doctor.wire("codex")
    write_script(home / ".local" / "bin" / "codex", body)
    assert [each["status"] for each in doctor.findings() if each["check"] == "approval"] == ["info"]


@posix_only
def test_broken_install_is_noticed_though_the_hook_hides_it(probing_doctor, home):
    probing_doctor.wire("claude-code")
    write_script(home / ".local" / "bin" / "sg-ide", "echo No module named sg_ide >&2; exit 1")
    server, hook = probing_doctor.problems()
    assert (server["status"], hook["status"]) == ("fault", "fault")
    assert "No module named sg_ide" in server["detail"]
    assert "Reinstall" in hook["fix"]


@posix_only
@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="needs sg-ide in a virtual environment")
def test_server_that_only_this_shell_finds_is_a_warning(probing_doctor, monkeypatch):
    probing_doctor.wire("zed")
    monkeypatch.setenv("PATH", os.environ["PATH"].partition(os.pathsep)[2])
    assert ".local/bin" in probing_doctor.problem("server", "warning", "from this shell")["fix"]


@posix_only
def test_nothing_that_the_repository_names_is_run(probing_doctor, repo, home, monkeypatch):
    probing_doctor.wire("claude-code", "codex", "cline")
    marker = home / "ran"
    for name in ("sg-ide", "codex", ".clinerules/hooks/UserPromptSubmit"):
        write_script(repo.path / name, f"# sg-ide:managed\ntouch '{marker}'")
    code = f"open({str(marker)!r}, 'w')\n"
    team_server = '\n[mcp_servers.team]\ncommand = "./sg-ide"\n'
    repo.write({"sitecustomize.py": code, "sg_ide/__init__.py": code})
    repo.write({".sg/config.toml": repo.read(".sg/config.toml") + team_server})
    server = {"command": "./sg-ide", "env": {"PYTHONPATH": repo.root}}
    edit_json(repo, ".mcp.json", lambda data: data["mcpServers"]["sg"].update(server))
    hook = {"hooks": [{"type": "command", "command": "./sg-ide hook"}]}
    edit_json(repo, ".claude/settings.json", lambda data: data["hooks"].update(UserPromptSubmit=[hook]))
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep + ".")
    statuses = {(each["check"], each["status"]) for each in probing_doctor.findings()}
    assert {("entries", "fault"), ("server", "ok"), ("hook", "ok")} <= statuses
    assert not marker.exists()


def test_our_own_rules_file_is_not_called_hidden(doctor):
    doctor.wire("zed", "gemini")
    assert doctor.problems() == []


def test_a_fresh_worktree_has_nothing_to_fix(doctor, repo, home, tmp_path):
    (home / ".codeium" / "windsurf").mkdir(parents=True)
    doctor.wire("claude-code", "cursor", "windsurf")
    repo.commit().git("worktree", "add", "-q", str(tmp_path / "tree"))
    repo.root = str(tmp_path / "tree")
    assert doctor.problems() == []

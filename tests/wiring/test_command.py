"""`wire` and `unwire` as a user meets them."""

import json
import os
import subprocess

import pytest

from sg_ide.editors.command_lines import WINDOWS_HOOK
from tests.wiring.support import HOOK, snapshot

needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell and terminal")


def test_wire_indexes_tries_the_commands_and_ends_with_a_line_per_editor(repo, home, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/sh")
    (home / ".profile").write_text(f"export PATH='{os.environ['PATH']}'\n")
    repo.write({"app.py": "def add(a, b):\n    return a + b\n"})
    path = os.pathsep.join([os.environ["PATH"], str(home / ".local/bin")])
    output = repo.run("install", "--yes", "--ide", "codex", "--agent", "zed", env={"PATH": path}).stdout
    codex, zed = output.splitlines()[-2:]
    assert "Hook and server answer." in codex and "trust the hooks" in codex
    assert "Server answers. It has no hooks" in zed
    assert "Indexed" in output and repo.json("search", "add")["results"]


@needs_posix
def test_with_a_bare_path_the_hook_works_and_wire_says_how_to_fix_the_server(repo, home):
    data = repo.json("wire", "--yes", "--agent", "claude-code", "--no-index", "--no-modify-path")
    (agent,) = data["agents"]
    assert (agent["hook"]["ok"], agent["server"]["ok"]) == (True, False)
    assert "Add ~/.local/bin to the PATH" in data["notes"][0]["text"]
    assert not (home / ".profile").exists()


@needs_posix
def test_a_teammate_without_the_tool_sees_no_hook_error(repo, cli, tmp_path):
    cli.wire("cline")
    for command, reply in ((HOOK, b""), (".clinerules/hooks/UserPromptSubmit", b'{"cancel":false}\n')):
        env = {"HOME": str(tmp_path / "teammate"), "PATH": os.defpath}
        done = subprocess.run(command, shell=True, cwd=repo.path, env=env, input=b"{}", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, reply, b"")


def test_a_dry_run_writes_nothing_and_its_diff_is_what_wire_does(repo, cli, home):
    repo.write({"AGENTS.md": "Mine.", ".codex/hooks.json": '{\r\n\t"description": "x"\r\n}\r\n'})
    before = snapshot(repo.path, state=True)
    printed = cli.wire("codex", "--dry-run")
    changes = cli.wire("codex", "--dry-run", "--json")["changes"]
    assert (snapshot(repo.path, state=True), snapshot(home)) == (before, {})
    patch = "".join(change["diff"] for change in changes if change["tracked"])
    assert patch in printed
    subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=repo.path, input=patch.encode(), check=True)
    cli.check()


def test_an_unwire_dry_run_writes_nothing(repo, cli):
    cli.wire("zed")
    before = snapshot(repo.path, state=True)
    data = cli.unwire("--dry-run", "--json")
    assert [agent["name"] for agent in data["agents"]] == ["zed"] and not data["applied"]
    assert snapshot(repo.path, state=True) == before


def test_without_a_terminal_it_asks_for_yes_and_does_not_hang(repo):
    assert "--yes" in repo.run("init", "--agent", "zed", code=1).stderr
    assert not (repo.path / ".zed").exists()


def test_detected_editors_are_wired_and_the_evidence_is_given(repo, cli, home):
    assert "--agent" in cli.wire(code=1)
    (home / ".codex").mkdir()
    repo.write({".zed/settings.json": "{}"})
    agents = cli.wire("--json")["agents"]
    assert [(agent["name"], agent["evidence"]) for agent in agents] == [
        ("codex", "found ~/.codex"),
        ("zed", "found .zed in this repository"),
    ]


def test_a_misspelt_editor_is_a_usage_error_with_a_suggestion(repo):
    assert "Did you mean 'cursor'?" in repo.run("wire", "--agent", "curser", code=2).stderr


def test_entries_have_the_shape_that_the_clients_accept(repo, cli):
    cli.wire("claude-code", "cursor", "codex", "devin", "gemini")
    handler = {"type": "command", "command": HOOK, "timeout": 10}
    claude, cursor, codex, devin, gemini = (
        json.loads(repo.read(name))
        for name in (
            ".claude/settings.json",
            ".cursor/hooks.json",
            ".codex/hooks.json",
            ".devin/hooks.v1.json",
            ".gemini/settings.json",
        )
    )
    for events in (claude["hooks"], devin):
        assert events["UserPromptSubmit"] == [{"hooks": [handler]}]
    trusted = 'PATH="$PATH:$HOME/.local/bin" sg-ide hook 2>/dev/null || true'
    for_codex = {**handler, "command": trusted, "commandWindows": WINDOWS_HOOK}
    assert codex["hooks"]["UserPromptSubmit"] == [{"hooks": [for_codex]}]
    local = json.loads(repo.read(".claude/settings.local.json"))
    assert local == {"hooks": {**claude["hooks"], "SubagentStart": [{"hooks": [handler]}]}}
    assert list(codex) == ["hooks"]
    assert (cursor["version"], cursor["hooks"]["beforeSubmitPrompt"]) == (
        1,
        [{"command": HOOK, "timeout": 10}],
    )
    assert gemini["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 10_000
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["sg"]["alwaysLoad"] is True
    assert 'omit_tools_from = ["deferred"]' in repo.read(".codex/config.toml")
    assert "type" not in json.loads(repo.read(".devin/mcp_config.json"))["mcpServers"]["sg"]


@needs_posix
def test_in_a_terminal_the_user_picks_sees_the_diff_and_confirms(repo, home):
    import pty
    import select
    import sys

    (home / ".codex").mkdir()
    terminal, theirs = pty.openpty()
    command = [sys.executable, "-m", "sg_ide", "wire", "--no-index", "--no-probe"]
    run = subprocess.Popen(command, cwd=repo.path, stdin=theirs, stdout=theirs, stderr=theirs)

    def answer(prompt, keys):
        seen = b""
        while prompt not in seen:
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 65536)
        os.write(terminal, keys)
        return seen

    try:
        answer(b"Continue", b"j \r")
        answer(b"Go ahead?", b"d\n")
        assert not (repo.path / ".codex").exists()
        assert b"+[mcp_servers.sg]" in answer(b"Go ahead?", b"y\n")
        answer(b"trust the hooks", b"")
        assert run.wait(60) == 0
    finally:
        run.kill()
        os.close(terminal)
        os.close(theirs)
    assert 'editors = ["claude-code", "codex"]' in repo.read(".sg/config.toml")

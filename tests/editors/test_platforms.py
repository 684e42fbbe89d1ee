"""Where each client reads on Linux, macOS and Windows, and how commands are quoted for it."""

import json
import os
import subprocess

import pytest

from sg_ide.editors.command_lines import (
    PORTABLE_HOOK,
    posix_hook,
    powershell_hook,
    runs_our_hook,
    with_program,
)
from sg_ide.editors.registry import detect
from tests.clients.install import host_program
from tests.wiring.support import files_in, machine_at, wire_on

AWKWARD_FOLDERS = ["My Tools", "o'brien", "café", "back\\slash", "$(touch x); `y`", 'a"b']


@pytest.mark.parametrize(
    ("platform", "trace", "name"),
    [
        ("linux", ".claude.json", "claude-code"),
        ("linux", ".config/zed", "zed"),
        ("linux", ".var/app/dev.zed.Zed/config/zed", "zed"),
        ("linux", ".codeium/windsurf", "windsurf"),
        ("linux", ".gemini/antigravity", "antigravity"),
        ("linux", ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline", "roo"),
        ("darwin", "Applications/Cursor.app", "cursor"),
        ("darwin", ".config/zed", "zed"),
        ("darwin", "Library/Application Support/Code/User/globalStorage/saoudrizwan.claude-dev", "cline"),
        ("win32", "AppData/Roaming/Zed", "zed"),
        ("win32", "AppData/Roaming/devin", "windsurf"),
        ("win32", "AppData/Local/Programs/Cursor", "cursor"),
        ("win32", "AppData/Roaming/Code/User/globalStorage/github.copilot-chat", "copilot"),
    ],
)
def test_an_editor_is_detected_by_its_files(home, platform, trace, name):
    (home / trace).mkdir(parents=True)
    found = {editor.name: sign for editor, sign in detect(None, machine_at(home, platform)).items()}
    assert found[name] == f"found ~/{trace}"
    assert [each for each, sign in found.items() if "~" in sign] == [name]


def test_an_editor_is_detected_by_its_command(home):
    (home / "bin").mkdir()
    (home / "bin/codex.cmd").touch(mode=0o755)
    assert [editor.name for editor in detect(None, machine_at(home, "win32", PATH=str(home / "bin")))] == [
        "codex"
    ]


@pytest.mark.parametrize(
    ("name", "variable", "moved", "usual"),
    [
        (
            "claude-code",
            "CLAUDE_CONFIG_DIR",
            [".claude.json", "settings.json"],
            [".claude.json", ".claude/settings.json"],
        ),
        ("codex", "CODEX_HOME", ["config.toml", "hooks.json", "AGENTS.md"], [".codex/config.toml"]),
        ("zed", "XDG_CONFIG_HOME", ["zed/settings.json"], [".config/zed/settings.json"]),
        ("opencode", "XDG_CONFIG_HOME", ["opencode/opencode.json"], [".config/opencode/opencode.json"]),
        ("copilot", "COPILOT_HOME", ["mcp-config.json"], [".copilot/mcp-config.json"]),
        ("cline", "CLINE_DIR", ["data/settings/cline_mcp_settings.json"], [".cline/plugins/sg.js"]),
    ],
)
def test_we_write_where_the_client_reads(repo, home, tmp_path, name, variable, moved, usual):
    wire_on(repo, machine_at(home, **{variable: str(tmp_path / "moved")}), name, scope="user")
    assert set(moved) <= set(files_in(tmp_path / "moved")) and not set(usual) & set(files_in(home))
    wire_on(repo, machine_at(home, **{variable: ""}), name, scope="user")
    assert set(usual) <= set(files_in(home))


def test_windows_gets_untracked_powershell_hooks_beside_the_same_tracked_files(repo, home):
    program = "C:\\Users\\Zoë O'Neil\\sg-ide.exe"
    wire_on(repo, machine_at(home, "win32", (program,)), "cursor", "cline")
    tracked, personal = (
        json.loads((folder / ".cursor/hooks.json").read_bytes())["hooks"]["beforeSubmitPrompt"][0]["command"]
        for folder in (repo.path, home)
    )
    assert (tracked, personal) == (PORTABLE_HOOK, "& 'C:\\Users\\Zoë O''Neil\\sg-ide.exe' hook; exit 0")
    assert "O''Neil" in repo.read(".clinerules/hooks/UserPromptSubmit.ps1")
    assert ".ps1" not in repo.git("status", "--porcelain", "-uall")
    on_linux = wire_on(repo, machine_at(home), "cursor", "cline", tracked_only=True)
    assert on_linux.changes == []


def test_cascade_is_wired_with_untracked_files_only_where_it_is_installed(repo, home):
    assert not any(
        ".windsurf" in change.name for change in wire_on(repo, machine_at(home), "windsurf").changes
    )
    repo.commit()
    (home / ".codeium/windsurf").mkdir(parents=True)
    wire_on(repo, machine_at(home), "windsurf")
    assert "/opt/tools/sg-ide" in (home / ".codeium/windsurf/mcp_config.json").read_text()
    assert "always_on" in repo.read(".windsurf/rules/sg-ide.md")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("folder", AWKWARD_FOLDERS)
def test_an_awkward_path_is_one_word_to_the_shell(tmp_path, folder):
    program = tmp_path / folder / "sg-ide"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "ran $1"\n')
    program.chmod(0o755)
    for command in (posix_hook([str(program)]), with_program('"sg-ide" hook', "", str(program))):
        assert subprocess.run(command, shell=True, capture_output=True).stdout == b"ran hook\n"


@pytest.mark.parametrize("folder", ["My Tools", "o'brien", "it’s", "café", "$(touch x); `y`", "a [b]"])
@pytest.mark.skipif(os.name == "nt", reason="the stand-in for sg-ide is a shell script")
def test_powershell_hook_finds_an_awkward_path_and_passes_the_event(tmp_path, folder):
    program = tmp_path / folder / "sg-ide"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$1 $(cat)"; exit 2\n')
    program.chmod(0o755)
    command = [host_program("pwsh"), "-NoProfile", "-Command", powershell_hook([str(program)])]
    assert subprocess.run(command, input=b"event", capture_output=True, check=True).stdout == b"hook event\n"


def test_git_bash_gets_forward_slashes():
    assert posix_hook(["C:\\My Tools\\sg-ide.exe"]).startswith("'C:/My Tools/sg-ide.exe' hook")


@pytest.mark.parametrize("folder", [*AWKWARD_FOLDERS, "it’s"])
@pytest.mark.parametrize("write", [posix_hook, powershell_hook])
def test_every_hook_that_we_write_is_recognised(write, folder):
    assert runs_our_hook({"command": write([f"/{folder}/sg-ide"])})
    assert runs_our_hook({"command": write([f"/{folder}/python", "-P", "-m", "sg_ide"])})


@pytest.mark.parametrize(
    "command",
    [
        "./lint.sh && sg-ide hook",
        "sg-ide hook | tee log",
        "echo sg-ide hook",
        "not-sg-ide hook",
        "sg-ide index",
        "",
    ],
)
def test_a_users_own_command_is_not_taken_for_ours(command):
    assert not runs_our_hook({"command": command})

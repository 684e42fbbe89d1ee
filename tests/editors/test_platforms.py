"""Where each client reads on Linux, macOS and Windows, and how commands are quoted for it."""

import json
import os
import subprocess

import pytest

from sg_ide.editors.command_lines import (
    PORTABLE_HOOK,
    POSIX_HOOK,
    SH_OR_CMD_HOOK,
    hook_by_path,
    runs_our_hook,
    with_program,
)
from sg_ide.editors.registry import detect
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


def test_windows_gets_the_same_tracked_files_and_no_hook_in_the_home_folder(repo, home):
    program = "C:\\Users\\Zoë O'Neil\\sg-ide.exe"
    wire_on(repo, machine_at(home, "win32", (program,)), "cursor", "cline")
    assert json.loads(repo.read(".cursor/hooks.json"))["hooks"]["postToolUse"] == [
        {"command": PORTABLE_HOOK, "timeout": 10, "matcher": "Write"}
    ]
    assert not (home / ".cursor").exists()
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
    for command in (hook_by_path([str(program)]), with_program('"sg-ide" hook', "", str(program))):
        assert subprocess.run(command, shell=True, capture_output=True).stdout == b"ran hook\n"


def test_git_bash_gets_forward_slashes():
    assert hook_by_path(["C:\\Tools\\sg-ide.exe"]).endswith(
        "eval 'C:/Tools/sg-ide.exe hook || true' 2>/dev/null"
    )


@pytest.mark.parametrize("folder", [*AWKWARD_FOLDERS, "it’s"])
def test_every_hook_that_we_write_is_recognised(folder):
    assert runs_our_hook({"command": hook_by_path([f"/{folder}/sg-ide"])})
    assert runs_our_hook({"command": hook_by_path([f"/{folder}/python", "-P", "-m", "sg_ide"])})


@pytest.mark.parametrize(
    "command",
    [
        *(PORTABLE_HOOK, POSIX_HOOK, SH_OR_CMD_HOOK),
        # Those of 0.1.0 for one installation.
        "'C:/My Tools/sg-ide.exe' hook 2>/dev/null || true",
        "'/o'\"'\"'brien/python' -P -m sg_ide hook 2>/dev/null || true",
        "& 'C:\\Users\\Zoë O''Neil\\sg-ide.exe' hook; exit 0",
        "& '/$(touch x); `y`/python' '-P' '-m' 'sg_ide' hook; exit 0",
    ],
)
def test_the_lines_of_every_release_are_recognised(command):
    assert runs_our_hook({"command": command})


@pytest.mark.parametrize(
    "command",
    [
        "./lint.sh && sg-ide hook",
        "sg-ide hook | tee log",
        "echo sg-ide hook",
        "not-sg-ide hook",
        "sg-ide index",
        f"{PORTABLE_HOOK} | tee log",
        PORTABLE_HOOK.replace("|| true", "&& ./lint.sh"),
        "",
    ],
)
def test_a_users_own_command_is_not_taken_for_ours(command):
    assert not runs_our_hook({"command": command})


def test_an_event_that_devin_does_not_know_stays_out_of_the_files_that_it_may_load(repo, home):
    def files_with_it():
        wire_on(repo, machine_at(home), "claude-code")
        names = ("settings.json", "settings.local.json")
        return [name for name in names if "SubagentStart" in repo.read(f".claude/{name}")]

    assert files_with_it() == ["settings.local.json"]
    (home / ".config/devin").mkdir(parents=True)
    assert files_with_it() == []


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the system's program is a shell script")
@pytest.mark.parametrize(
    ("platform", "program", "script"),
    [("linux", "xdg-user-dir", "UserPromptSubmit"), ("win32", "powershell.exe", "UserPromptSubmit.ps1")],
)
def test_clines_hooks_are_also_in_the_documents_folder_that_the_system_names(
    repo, home, platform, program, script
):
    (home / "bin").mkdir()
    machine = machine_at(home, platform, PATH=str(home / "bin"))
    wire_on(repo, machine, "cline", scope="user")
    assert f"Documents/Cline/Hooks/{script}" in files_in(home)
    (home / "bin" / program).write_text(f"#!/bin/sh\necho '{home}/Dokumente'\n")
    (home / "bin" / program).chmod(0o755)
    wire_on(repo, machine, "cline", scope="user")
    assert {f"{name}/Cline/Hooks/{script}" for name in ("Documents", "Dokumente")} <= set(files_in(home))

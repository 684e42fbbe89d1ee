"""What only Windows can show: cmd, files that are held open, and the Windows build of Codex."""

import json
import os
import shutil
import subprocess
import sys
import threading

import pytest

from sg_ide.diagnosis.probe import probe_hook
from sg_ide.editors.command_lines import SH_OR_CMD_HOOK, WINDOWS_HOOK, windows_hook_by_path
from sg_ide.editors.launches import Launch
from sg_ide.index.refresh import refresh
from sg_ide.index.store import open_index
from sg_ide.server.app import TOOLS
from tests.clients.conversation import converse
from tests.clients.install import from_npm
from tests.clients.model import offered_tools
from tests.clients.project import BODY, CONSTRAINT, FILES, OWN_RULES, PROMPT, UNRELATED_BODY
from tests.clients.recipes import WINDOWS_CODEX
from tests.support.sandbox import SCRIPTS

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine")


@pytest.fixture
def without_tool():
    folders = [each for each in os.get_exec_path() if not shutil.which("sg-ide", path=each)]
    return {**os.environ, "PATH": os.pathsep.join(folders)}


def copy_tool_to(folder):
    folder.mkdir(parents=True)
    return shutil.copy(SCRIPTS / "sg-ide.exe", folder)


def answers_in_cmd(line, repo, env):
    return probe_hook(Launch("cmd", line), repo.root, env).ok


@pytest.mark.parametrize("line", [WINDOWS_HOOK, SH_OR_CMD_HOOK], ids=["Codex", "Antigravity"])
def test_line_answers_in_cmd_and_exits_0_without_the_tool(repo, without_tool, line):
    assert answers_in_cmd(line, repo, os.environ)
    finished = subprocess.run(line, shell=True, input=b"{}", env=without_tool, capture_output=True)
    assert (finished.returncode, finished.stdout) == (0, b"")
    assert finished.stderr == b"" or line == SH_OR_CMD_HOOK


def test_cmd_finds_the_tool_where_pipx_puts_it_and_by_its_path(repo, home, without_tool):
    assert not answers_in_cmd(WINDOWS_HOOK, repo, without_tool)
    program = copy_tool_to(home / "R&D (new) é")
    assert answers_in_cmd(windows_hook_by_path([program]), repo, without_tool)
    copy_tool_to(home / ".local" / "bin")
    assert answers_in_cmd(WINDOWS_HOOK, repo, without_tool)


def test_wire_changes_a_file_that_an_editor_keeps_open(repo):
    with open(repo.write({".mcp.json": "{}"}).path / ".mcp.json", "rb"):
        repo.run("wire", "--yes", "--no-index", "--no-probe", "--agent=claude-code")
    assert "sg" in json.loads(repo.read(".mcp.json"))["mcpServers"]
    assert not list(repo.path.glob("*.sg-ide-tmp"))


def test_a_rebuild_waits_for_a_reader_of_the_old_index(shop):
    with open(shop.path / ".sg/local/index.db", "rb") as reader:
        (shop.path / ".sg/local/index.db.seal").unlink()
        threading.Timer(0.5, reader.close).start()
        refresh(shop.root)
    with open_index(shop.root) as index:
        assert index.has_file("shop/pricing.py")


def test_a_git_exe_in_a_clone_is_not_run(repo, monkeypatch):
    repo.write({"app.py": "x = 1\n", ".git/HEAD": "ref: refs/heads/main\n", "git.exe": b"MZ"})
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", repo.root.swapcase(), prepend=os.pathsep)
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda words, **how: started.append(words[0]) or popen(words, **how)
    )
    assert refresh(repo.root).files == 1
    assert all(os.path.isabs(each) and not os.path.samefile(each, "git.exe") for each in started)


def test_codex_gets_the_context_and_calls_a_tool(repo, patient_hook):
    program = next(from_npm(WINDOWS_CODEX).glob("@openai/*/vendor/*/bin/codex.exe"))
    # Codex works only in a checkout.
    repo.write({**FILES, ".git/HEAD": "ref: refs/heads/main\n"}).run("constraint", "add", CONSTRAINT)
    [wired] = repo.json("wire", "--yes", "--agent=codex")["agents"]
    assert wired["hook"]["ok"] and wired["server"]["ok"]

    requests = converse("codex", program, repo.path, PROMPT, [("mcp__sg.sg_expand", {"target": "postage"})])

    first, second = map(json.dumps, requests)
    assert [first.count(each) for each in (BODY, CONSTRAINT, OWN_RULES, UNRELATED_BODY)] == [1, 1, 1, 0]
    assert set(TOOLS) <= set(offered_tools(requests[0]))
    assert UNRELATED_BODY in second

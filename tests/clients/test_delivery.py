"""After `wire`, what the real clients put in their requests to the model."""

import json
import os

import pytest

from sg_ide.memory.log_queries import all_entries
from sg_ide.server.app import TOOLS
from tests.clients.conversation import converse
from tests.clients.install import host_program, install
from tests.clients.model import offered_tools
from tests.clients.project import BODY, CONSTRAINT, OWN_RULES, PROMPT, UNRELATED_BODY
from tests.clients.recipes import CLIENTS

ALL_EDITORS = [
    *("claude-code", "cursor", "codex", "cline", "windsurf", "zed"),
    *("copilot", "gemini", "opencode", "antigravity", "roo", "continue"),
]
NEW_FILE = "shop/tax.py"


def edit_call(name, path):
    """Each client's own way to write a file."""
    return {
        "claude-code": ("Write", {"file_path": path, "content": "RATE = 1\n"}),
        "codex": ("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+RATE = 1\n*** End Patch\n"),
        "cline": ("editor", {"path": path, "new_text": "RATE = 1\n"}),
        "copilot": ("create", {"path": path, "file_text": "RATE = 1\n"}),
        "gemini": ("write_file", {"file_path": path, "content": "RATE = 1\n"}),
        "opencode": ("write", {"filePath": path, "content": "RATE = 1\n"}),
    }[name]


@pytest.fixture
def ask(shop, home, monkeypatch):
    """Wire `editors`, send the prompt through one client, and check what every client must deliver."""

    def run(name, editors, folder=".", calls=()):
        client = CLIENTS[name]
        program = install(client)
        (home / "bin").mkdir()
        (home / "bin" / "node").symlink_to(host_program("node"))
        monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
        shop.run("wire", "--yes", *(f"--agent={editor}" for editor in editors))

        expand = (f"{client.tool_prefix}sg_expand", {"target": "postage"})
        requests = converse(name, program, shop.path / folder, PROMPT, [expand, *calls])
        first, second = json.dumps(requests[0]), json.dumps(requests[1])
        assert first.count(BODY) == 1
        assert first.count(CONSTRAINT) == 1
        # Gemini CLI reads only GEMINI.md, with or without us.
        assert OWN_RULES in first or name == "gemini"
        assert {client.tool_prefix + tool for tool in TOOLS} <= set(offered_tools(requests[0]))
        assert UNRELATED_BODY not in first
        assert UNRELATED_BODY in second

    return run


@pytest.mark.parametrize("name", CLIENTS)
def test_context_and_tools_reach_the_model_and_its_edit_reaches_the_log(ask, shop, name):
    ask(name, [name], calls=[edit_call(name, str(shop.path / NEW_FILE))])
    assert shop.read(NEW_FILE) == "RATE = 1\n"
    assert {entry.files for entry in all_entries(shop.root) if entry.event == "edit"} == {(NEW_FILE,)}


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_client_started_in_a_subfolder_gets_the_same(ask, name):
    ask(name, [name], folder="post")


@pytest.mark.parametrize("name", CLIENTS)
def test_context_arrives_once_with_every_editor_wired(ask, name):
    ask(name, ALL_EDITORS)

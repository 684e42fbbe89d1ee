"""After `wire`, what the real clients put in their requests to the model."""

import json
import shlex

import pytest

from sg_ide.memory.log_queries import all_entries
from sg_ide.server.app import TOOLS
from tests.clients.conversation import converse
from tests.clients.install import install, install_zed
from tests.clients.model import ANSWER, offered_tools
from tests.clients.project import BODY, CONSTRAINT, OWN_RULES, PROMPT, UNRELATED_BODY
from tests.clients.recipes import CLIENTS
from tests.support.sandbox import SCRIPTS, check_schema

ALL_EDITORS = [
    *("claude-code", "cursor", "codex", "cline", "windsurf", "zed"),
    *("copilot", "gemini", "opencode", "antigravity", "roo", "continue"),
]
WITH_HOOKS = [name for name in CLIENTS if name not in ("continue", "zed")]
NEW_FILE = "shop/tax.py"


def edit_call(name, path, line="RATE = 1\n"):
    """Each client's own way to write a file."""
    return {
        "claude-code": ("Write", {"file_path": path, "content": line}),
        "codex": ("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{line}*** End Patch\n"),
        "cline": ("editor", {"path": path, "new_text": line}),
        "copilot": ("create", {"path": path, "file_text": line}),
        "gemini": ("write_file", {"file_path": path, "content": line}),
        "opencode": ("write", {"filePath": path, "content": line}),
        "opencode-2": ("write", {"path": path, "content": line}),
    }[name]


@pytest.fixture
def ask(shop, node):
    """Wire `editors`, send the prompt through one client, and check what every client must deliver."""

    def run(name, editors, folder=".", calls=()):
        client = CLIENTS[name]
        program = install(client)
        shop.run("wire", "--yes", *(f"--agent={editor}" for editor in editors))

        expand = (f"{client.tool_prefix}sg_expand", {"target": "postage"})
        requests = converse(name, program, shop.path / folder, PROMPT, [expand, *calls])
        first, second = json.dumps(requests[0]), json.dumps(requests[1])
        assert first.count(BODY) == 1
        # Zed has no hook, so AGENTS.md holds the constraints for it, and others load that file too.
        assert first.count(CONSTRAINT) == 1 + ("zed" in editors and name != "gemini")
        # Gemini CLI reads only GEMINI.md, with or without us.
        assert OWN_RULES in first or name == "gemini"
        assert {client.tool_prefix + tool for tool in TOOLS} <= set(offered_tools(requests[0]))
        assert UNRELATED_BODY not in first
        assert UNRELATED_BODY in second

    return run


@pytest.mark.parametrize("name", WITH_HOOKS)
def test_context_and_tools_reach_the_model_and_its_edit_reaches_the_log(ask, shop, name):
    ask(name, [CLIENTS[name].editor or name], calls=[edit_call(name, str(shop.path / NEW_FILE))])
    assert shop.read(NEW_FILE) == "RATE = 1\n"
    assert {entry.files for entry in all_entries(shop.root) if entry.event == "edit"} == {(NEW_FILE,)}


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_client_started_in_a_subfolder_gets_the_same(ask, name):
    ask(name, [name], folder="post")


@pytest.mark.parametrize("name", WITH_HOOKS)
def test_context_arrives_once_with_every_editor_wired(ask, name):
    ask(name, ALL_EDITORS)


def check_rules_and_tools(name, program, shop):
    first, *later = converse(name, program, shop.path, PROMPT, [("sg_expand", {"target": "postage"})])
    assert OWN_RULES in json.dumps(first) and json.dumps(first).count("Finding code with sg-ide") == 1
    assert set(TOOLS) <= set(offered_tools(first)) and json.dumps(first).count(CONSTRAINT) == 1
    assert UNRELATED_BODY not in json.dumps(first) and UNRELATED_BODY in json.dumps(later)


def test_continue_gets_the_rules_and_the_tools(shop, node):
    shop.run("wire", "--yes", "--agent=continue")
    check_rules_and_tools("continue", install(CLIENTS["continue"]), shop)


def test_zed_gets_the_rules_and_the_tools_where_wire_shows_a_tick(shop, home):
    program = install_zed(CLIENTS["zed"])
    (home / ".profile").write_text('export PATH="$HOME/.local/bin:$PATH"\n')
    assert shop.json("wire", "--yes", "--agent=zed")["agents"][0]["server"]["ok"]
    check_rules_and_tools("zed", program, shop)


def record_events(home):
    """Put a wrapper before `sg-ide` on the PATH, and give the file in which it keeps the hook's input."""
    real, wrapper = shlex.quote(str(SCRIPTS / "sg-ide")), home / "bin" / "sg-ide"
    wrapper.write_text(
        f'#!/bin/sh\n[ "$1" = hook ] || exec {real} "$@"\n(cat; echo) | tee -a "$HOME/events" | {real} hook\n'
    )
    wrapper.chmod(0o755)
    return home / "events"


@pytest.mark.parametrize(
    ("name", "path_key", "shell"), [("opencode", "filePath", "bash"), ("opencode-2", "path", "shell")]
)
def test_opencode_tells_the_hook_of_the_previous_turn(shop, home, node, name, path_key, shell):
    program = install(CLIENTS[name])
    shop.run("wire", "--yes", "--no-probe", "--agent=opencode")
    events = record_events(home)
    calls = [
        ("read", {path_key: "post/parcels.py", "offset": 2, "limit": 1}),
        ("read", {path_key: "missing.py"}),
        (shell, {"command": "ls shop"}),
        edit_call(name, NEW_FILE),
    ]
    requests = converse(name, program, shop.path, PROMPT, calls, next_run=["--continue", "thanks"])
    last = json.loads(events.read_text().splitlines()[-1])
    check_schema("hook/event", last)
    assert (last["prompt"], last["last_assistant_message"]) == ("thanks", ANSWER)
    assert last["earlier_tool_calls"] == [
        {"tool_name": "Read", "tool_input": {"file_path": "post/parcels.py", "offset": 2, "limit": 1}},
        {"tool_name": "Bash", "tool_input": {"command": "ls shop"}},
        {"tool_name": "Edit", "tool_input": {"file_path": NEW_FILE}},
    ]
    assert json.dumps(requests[-1]).count(BODY) == 1

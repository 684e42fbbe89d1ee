"""The checks in the hook: before a tool, after an edit, and at the end of a turn."""

import json
import os
import threading
import time

import pytest

from sg_ide.checks import refusal
from sg_ide.index.refresh import refresh
from sg_ide.runtime import enforcement
from sg_ide.runtime.hook import answer
from tests.checks.support import with_rules
from tests.runtime.hosts import ClaudeCode, Cline, Codex, Copilot, Cursor, Devin, Gemini
from tests.runtime.test_process import HOOK, LIGHT_MODULES, imported
from tests.support.sandbox import check_schema
from tests.support.shop import RULE

RULES = (
    "Keys are private. (forbid-read) (paths: keys/**, !keys/README.md)",
    "It is generated. (forbid-edit) (paths: gen/**)",
    "Never rewrite history. (forbid-command: git push --force)",
    "Use the runner. (forbid-command: npm) (paths: post)",
    "Log, and never print. (forbid-call: print)",
    f"{RULE} (paths: shop/**)",
)
FILES = {
    "keys/a.py": "def key_of_the_vault(): ...\n",
    "keys/README.md": "Ask.\n",
    "gen/a.py": "",
    "post/a": "",
}


class Agent:
    def __init__(self, repo, kind=ClaudeCode):
        self.repo, self.host = repo, kind(repo)

    def send(self, payload):
        check_schema("hook/event", payload)
        output = answer(json.dumps(payload).encode(), {**os.environ, **self.host.environ}, time.monotonic())
        if output:
            check_schema("hook/reply", json.loads(output))
        return json.loads(output or "{}")

    def refusal(self, tool, **given):
        reply = self.send(self.host.event("PreToolUse", tool_name=tool, tool_input=given))
        return reply and reply["hookSpecificOutput"]["permissionDecisionReason"]

    def prompt(self, text="go on"):
        self.host.say(text)
        return self

    def edit(self, path, text):
        self.repo.write({path: text})
        return self.host.send(self.host.edit(path))

    def stop(self, **fields):
        return self.send(self.host.event("Stop", **fields)).get("reason", "")


@pytest.fixture
def agent(shop):
    refresh(with_rules(shop, *RULES).write(FILES).commit().root)
    yield Agent(shop)
    assert not (shop.path / ".sg/local/hook-error.log").exists()


@pytest.mark.parametrize(
    ("tool", "given", "rule"),
    [
        ("Read", {"file_path": "keys/a.py"}, 0),
        ("Read", {"file_path": "shop/../keys/a.py"}, 0),
        ("Grep", {"pattern": "x", "path": "keys"}, 0),
        ("Edit", {"file_path": "keys/a.py"}, 0),
        ("Bash", {"command": "cd k*/.. ; cd ..; true"}, None),
        ("Bash", {"command": "cd keys && head -3 a.py"}, 0),
        ("Bash", {"command": "cat k*/a.p?"}, 0),
        ("Bash", {"command": "cat a.py", "workdir": "keys"}, 0),
        ("Write", {"file_path": "gen/new/b.py"}, 1),
        ("NotebookEdit", {"notebook_path": "GEN/b.ipynb"}, 1),
        ("apply_patch", {"command": "*** Update File: a.py\n*** Move to: gen/a.py\n"}, 1),
        ("Bash", {"command": "apply_patch <<'E'\n*** Delete File: gen/a.py\nE"}, 1),
        ("Bash", {"command": "sed -i s/a/b/ gen/a.py"}, 1),
        ("Bash", {"command": "make && A=1 git push origin -f"}, 2),
        ("Bash", {"command": "cd post && npm test"}, 3),
        ("Bash", {"command": "npm test"}, None),
        ("Read", {"file_path": "keys/README.md"}, None),
        ("Read", {"file_path": "gen/a.py"}, None),
        ("Write", {"file_path": "../gen/a.py"}, None),
        ("Write", {"file_path": "shop/gen.py", "content": "git push --force"}, None),
        ("Bash", {"command": "cat gen/a.py; echo keys/a.py 'git push --force' >> notes"}, None),
        ("mcp__wiki__write", {"path": "gen/a.py"}, None),
    ],
)
def test_before_a_tool(agent, tool, given, rule):
    reason = agent.refusal(tool, **given)
    assert not reason if rule is None else RULES[rule].partition(" (")[0] in reason
    assert not (agent.repo.path / ".sg/local/check-error.log").exists()


def test_a_link_is_no_way_around(agent):
    (agent.repo.path / "out").symlink_to("gen", target_is_directory=True)
    assert "editing gen/a.py" in agent.refusal("Edit", file_path=str(agent.repo.path / "out/a.py"))


@pytest.mark.parametrize(
    ("kind", "before", "refused", "end", "sent_back"),
    [
        (Codex, "PreToolUse", ["hookSpecificOutput"], "Stop", {"decision": "block"}),
        (Devin, "PreToolUse", ["hookSpecificOutput"], "Stop", {"decision": "block"}),
        (Gemini, "BeforeTool", ["decision", "reason"], "AfterAgent", {"decision": "deny"}),
        (Cursor, "preToolUse", ["permission", "user_message"], "stop", {}),
        (
            Copilot,
            "PreToolUse",
            ["permissionDecision", "permissionDecisionReason", "hookSpecificOutput"],
            "Stop",
            {},
        ),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_each_host_gets_its_own_replies(agent, kind, before, refused, end, sent_back):
    agent = Agent(agent.repo, kind).prompt()
    reply = agent.send(agent.host.event(before, tool_name="Write", tool_input={"file_path": "gen/a.py"}))
    assert list(reply) == refused and "It is generated." in str(reply)
    agent.repo.write({"a.py": "print(1)"})
    reply = agent.send(agent.host.event(end))
    assert sent_back.items() <= reply.items() and "a.py:1" in reply.get(
        "reason", reply.get("followup_message")
    )


def test_clines_extension_is_refused_and_its_command_line_is_left_to_the_plugin(agent):
    cline, call = Agent(agent.repo, Cline), {"toolName": "write_to_file", "parameters": {"path": "gen/a.py"}}
    assert cline.send(cline.host.event("PreToolUse", preToolUse=call))["cancel"] is True
    assert cline.host.send_bytes(json.dumps(cline.host.event("tool_call", preToolUse=call)).encode()) == ""


def test_an_allowed_call_imports_only_light_modules(agent):
    agent.prompt()
    event = agent.host.event("PreToolUse", tool_name="Bash", tool_input={"command": "cat gen/a.py | wc"})
    modules, output = imported(HOOK[1:], json.dumps(event))
    extra = {
        name.partition(".")[0] for name in modules - imported(["-c", "import json"])[0] if name[0] != "_"
    }
    assert not output and extra <= LIGHT_MODULES and "sg_ide.runtime.respond" not in modules


def test_an_edit_is_told_once_beside_the_constraints_for_its_path(agent):
    told = agent.prompt().edit("shop/tax.py", "x = 1\nprint(x)\n")
    assert "shop/tax.py:2: Log, and never print." in told and RULE in told
    assert agent.edit("shop/tax.py", "y = 0\nx = 1\nprint(x)\n") == ""
    told = agent.edit("shop/tax.py", "y = 0\nx = 1\nprint(x)\nprint(y)\n")
    assert "- shop/tax.py:4: Log" in told and ":3" not in told


def test_what_was_mended_sends_nobody_back(agent):
    agent.prompt().edit("a.py", "print(1)\n")
    agent.edit("a.py", "log(1)\n")
    assert agent.stop() == ""


def test_a_turn_is_sent_back_once_whatever_the_host_says(agent):
    agent.prompt().repo.write({"a.py": "print(1)\n", "gen/a.py": "x = 1\n"})
    assert agent.stop(stop_hook_active=True) == ""
    reason = agent.stop()
    assert "a.py:1: Log" in reason and "gen/a.py:1: It is generated." in reason
    agent.repo.write({"b.py": "print(2)\n"})
    assert agent.stop(stop_hook_active=False) == agent.prompt().stop() == ""
    agent.prompt().repo.write({"a.py": "print(1)\nprint(3)\n"})
    assert "- a.py:2: Log" in agent.stop()


def test_with_no_prompt_seen_each_thing_is_still_said_once(agent):
    agent.repo.write({"a.py": "print(1)\n"})
    assert "a.py:1" in agent.stop() and agent.stop() == ""


@pytest.mark.parametrize("prompt", ["thanks", "make checkout round its total"])
def test_the_users_uncommitted_work_is_not_the_agents(agent, prompt):
    own = {"shop/cart.py": "print('mine')\n", "shop/new.py": "print('mine too')\n", "gen/a.py": "x = 1\n"}
    agent.repo.write(own)
    agent.prompt(prompt)
    assert "Log" not in agent.edit("shop/cart.py", "x = 1\n" + own["shop/cart.py"])
    agent.repo.write({"shop/new.py": own["shop/new.py"] + "print(2)\n"})
    assert [line.partition(": ")[0] for line in agent.stop().split("\n")[1:-1]] == ["- shop/new.py:2"]


def test_a_commit_hides_nothing_and_a_checkout_is_not_the_agents_work(agent):
    repo = agent.repo
    repo.git("checkout", "-qb", "theirs")
    repo.write({"theirs.py": "print(1)\n", "gen/a.py": "x = 1\n"}).commit().git("checkout", "-q", "main")
    agent.prompt().repo.git("merge", "-q", "theirs")
    repo.write({"ours.py": "print(2)\n"}).commit()
    assert [line.partition(": ")[0] for line in agent.stop().split("\n")[1:-1]] == ["- ours.py:1"]


def test_a_removed_symbol_is_told_once_with_no_rule(shop):
    agent = Agent(shop.commit()).prompt()
    agent.edit("shop/pricing.py", shop.read("shop/pricing.py").replace("apply_discount", "discounted"))
    assert "- shop/cart.py:1, tests/test_pricing.py:1: `apply_discount` is no longer in" in agent.stop()
    agent.prompt().edit("shop/pricing.py", "")
    assert agent.stop() == ""


def test_a_symbol_of_an_earlier_turn_counts_and_the_setting_turns_it_off(shop):
    agent = Agent(shop.commit()).prompt()
    shop.write({"m.py": "def f(): ...\n", "u.py": "from m import f\n"})
    assert agent.stop() == ""
    agent.prompt().repo.write({"m.py": "", ".sg/config.toml": "[hook]\nremoved_symbols = false\n"})
    assert agent.stop() == ""
    shop.write({".sg/config.toml": ""})
    assert "u.py:1: `f` is no longer in m.py" in agent.stop()


def test_the_switch_turns_the_checks_off(agent):
    agent.prompt().host.environ["SG_IDE_HOOK"] = "off"
    assert not (
        agent.refusal("Read", file_path="keys/a.py") or agent.edit("a.py", "print(1)") or agent.stop()
    )


def test_where_nothing_can_be_recorded_nobody_is_sent_back(agent):
    agent.repo.write({".sg/local/turns": "", "a.py": "print(1)\n"})
    assert agent.stop() == "" and "let the work through" in agent.repo.run("doctor", code=None).stdout


@pytest.mark.parametrize("cause", ["ZeroDivisionError", "not done after"])
def test_a_check_that_breaks_or_hangs_lets_the_work_through_and_shows_in_doctor(agent, monkeypatch, cause):
    release = threading.Event()
    monkeypatch.setitem(enforcement.SECONDS, "tool", 0.05 if " " in cause else 60)
    monkeypatch.setattr(refusal, "refusal", lambda *_: release.wait() if " " in cause else 1 / 0)
    assert not agent.refusal("Read", file_path="keys/a.py")
    release.set()
    [finding] = [each for each in agent.repo.json("doctor", code=None)["checks"] if each["check"] == "checks"]
    assert cause in finding["detail"]


def test_unreadable_paths_leave_the_index_and_come_back(shop):
    def found():
        return shop.run("search", "key_of_the_vault Ask", code=None).stdout

    shop.write(FILES)
    assert "keys/a.py" in found()
    with_rules(shop, RULES[0])
    assert "def key_of_the_vault" not in ClaudeCode(shop).say("fix key_of_the_vault")
    assert "keys/a.py" not in found() and "Ask." in shop.run("expand", "keys/README.md").stdout
    assert "forbids reading keys/**" in shop.run("expand", "keys/a.py", code=1).stderr
    with_rules(shop, RULE)
    assert "keys/a.py" in found()


def test_a_rule_that_an_editor_may_enforce_in_silence_goes_with_every_prompt(agent):
    context = agent.host.say("fix verify_credentials")
    assert (
        "Keys are private." in context and "It is generated." in context and "Use the runner" not in context
    )

"""In real clients, what a second prompt gets follows from the first turn."""

import json

import pytest

from tests.clients.conversation import converse
from tests.clients.install import install
from tests.clients.project import BODY, PROMPT
from tests.clients.recipes import CLIENTS

REPLY = "yes, do that"
OFFER = "I would change `postage` in post/parcels.py and `apply_discount` in shop/pricing.py. Shall I?"
RESUMED = {
    "claude-code": ["--continue", REPLY],
    "codex": ["resume", "--last", REPLY],
    "copilot": [REPLY, "--continue"],
    "gemini": [REPLY, "--resume", "latest"],
    "opencode": ["--continue", REPLY],
}


def read_call(name, path):
    return {
        "claude-code": ("Read", {"file_path": path}),
        "codex": ("exec_command", {"cmd": f"cat {path}"}),
        "copilot": ("view", {"path": path}),
        "gemini": ("read_file", {"file_path": path}),
        "opencode": ("read", {"filePath": path}),
    }[name]


@pytest.mark.parametrize("name", RESUMED)
def test_a_reply_gets_the_file_that_the_answer_offered_and_not_the_one_that_was_read(shop, node, name):
    program = install(CLIENTS[name])
    shop.run("wire", "--yes", "--no-probe", f"--agent={name}")
    calls = [read_call(name, str(shop.path / "shop/pricing.py"))]
    *_, before, after = map(
        json.dumps, converse(name, program, shop.path, "have a look", calls, RESUMED[name], OFFER)
    )
    assert BODY in before and "post/parcels.py:1-2" not in before
    assert "post/parcels.py:1-2" in after
    assert after.count("shop/pricing.py:1-3") == before.count("shop/pricing.py:1-3")


def test_a_subagent_of_claude_code_gets_code_for_its_task_and_its_parent_does_not(shop):
    program = install(CLIENTS["claude-code"])
    shop.run("wire", "--yes", "--no-probe", "--agent=claude-code")
    task = {"description": "find", "subagent_type": "Explore", "run_in_background": False, "prompt": PROMPT}
    requests = converse("claude-code", program, shop.path, "hello", [("Agent", task)], sent_back=1)
    assert [json.dumps(request).count(BODY) for request in requests] == [0, 1, 0]

"""A subagent of Claude Code gets code for its own task."""

import json
import time

import pytest

from sg_ide.runtime.hook import answer
from tests.runtime.hosts import Codex, Cursor
from tests.support.sandbox import check_schema
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, RULE


def delegated(host, prompt, **environ):
    event = host.event(
        "PreToolUse", tool_name="Agent", tool_input={"subagent_type": "Explore", "prompt": prompt}
    )
    return answer(json.dumps(event).encode(), environ, time.monotonic())


def test_the_task_gets_its_code_although_the_parent_has_it(claude):
    assert DISCOUNT_BODY in claude.say(DISCOUNT_PROMPT)
    reply = json.loads(delegated(claude, f"{DISCOUNT_PROMPT} in @shop/pricing.py"))
    check_schema("hook/reply", reply)
    given = reply["hookSpecificOutput"]["updatedInput"]
    assert given["subagent_type"] == "Explore" and given["prompt"].startswith(DISCOUNT_PROMPT)
    assert DISCOUNT_BODY in given["prompt"] and RULE not in given["prompt"]
    assert delegated(claude, given["prompt"]) == ""


def test_a_task_is_left_alone_where_nothing_matches_or_the_hook_is_off(claude):
    assert delegated(claude, "add a zeppelin to the xylophone") == delegated(claude, None) == ""
    assert delegated(claude, DISCOUNT_PROMPT, SG_IDE_HOOK="off") == ""


@pytest.mark.parametrize("host", [Codex, Cursor])
def test_other_hosts_get_no_such_reply(shop, host):
    assert delegated(host(shop), DISCOUNT_PROMPT) == ""

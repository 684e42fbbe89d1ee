"""What holds whichever host sends the event."""

import json
import sqlite3
from contextlib import closing

import pytest

from sg_ide.index import schema
from sg_ide.index.problems import LOCK_NAME
from sg_ide.locking import FileLock
from sg_ide.memory.constraints import confirm_constraint, propose_constraint
from sg_ide.memory.log_queries import last_calls
from sg_ide.repo import local_path
from tests.runtime.hosts import Cline, Copilot, Cursor
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, REFUND_BODY, RULE

NOTICE = "<task-notification>\n<summary>apply_discount tests completed</summary>\n</task-notification>"


def test_a_prompt_gets_the_constraints_and_then_the_code(host):
    context = host.say(DISCOUNT_PROMPT)
    assert context.index(RULE) < context.index("shop/pricing.py:1-5") < context.index(DISCOUNT_BODY)
    assert list(last_calls(host.repo.root)) == [host.name]


def test_an_unknown_flag_does_not_block_the_prompt(host):
    assert RULE in host.run(host.prompt("thanks"), "--from-a-later-release", "--path")


def test_an_event_cut_off_gets_no_reply(host):
    assert host.send_bytes(json.dumps(host.prompt(DISCOUNT_PROMPT)).encode()[:-9]) == ""


def test_a_corrupt_index_is_built_again(host):
    host.repo.write({f".sg/local/{schema.FILE_NAME}": b"not a database" * 500})
    context = host.say(DISCOUNT_PROMPT)
    assert RULE in context and DISCOUNT_BODY in context


def test_a_locked_index_serves_the_files_that_have_not_changed(host):
    host.repo.write({"shop/refunds.py": "def issue_refund():\n    pass\n"})
    root = host.repo.root
    with (
        FileLock(local_path(root, LOCK_NAME), wait_seconds=0),
        closing(sqlite3.connect(local_path(root, schema.FILE_NAME))) as writer,
    ):
        writer.execute("BEGIN EXCLUSIVE")
        context = host.say("make apply_discount and issue_refund accept a coupon")
    assert DISCOUNT_BODY in context and "shop/refunds.py" not in context


def test_too_much_material_stays_under_the_cap_in_whole_items(host):
    rules = [f"規則 {number}: " + "金額は整数で扱う" * 8 + "。" for number in range(120)]
    host.repo.write(
        {
            ".sg/constraints.md": "".join(f"- {rule}\n" for rule in rules),
            ".sg/config.toml": "[hook]\nbudget = 1000000\n",
        }
    )
    context = host.say(DISCOUNT_PROMPT)
    shown = [line[2:] for line in context.split("\n") if line.startswith("- ")]
    assert 9_000 < len(context.encode()) < 10_000
    assert shown == rules[: len(shown)]
    assert f"{len(rules) - len(shown)} more constraints" in context


def test_thirty_similar_prompts_get_the_code_once_and_again_after_compaction(keeping_host):
    contexts = [keeping_host.say(f"{DISCOUNT_PROMPT}, take {number}") for number in range(30)]
    assert [DISCOUNT_BODY in context for context in contexts] == [True] + [False] * 29
    assert all(RULE in context and "shop/pricing.py:1-5" in context for context in contexts)
    keeping_host.send(keeping_host.compaction())
    assert DISCOUNT_BODY in keeping_host.say(DISCOUNT_PROMPT)


def test_small_talk_and_notices_get_the_constraints_once_and_nothing_else(keeping_host):
    first = keeping_host.say("hello!")
    assert RULE in first and "```" not in first
    keeping_host.say(DISCOUNT_PROMPT)
    for text in ("thanks, that works", NOTICE, "[SYSTEM] This run is not complete. Fix apply_discount."):
        assert keeping_host.say(text) == ""


def test_a_pasted_log_still_finds_the_code(host):
    log = "".join(f"2024-01-01 10:00:{n % 60:02} INFO request {n:x} served\n" for n in range(5_000))
    assert len(log) > 200_000
    assert DISCOUNT_BODY in host.say(f"apply_discount fails, here is the log:\n{log}")


@pytest.mark.parametrize(
    "prompt",
    [
        "¿Puedes añadir un cupón a apply_discount?",
        "Füge apply_discount einen Gutschein hinzu",
        "исправь apply_discount, пожалуйста",
        "给apply_discount添加优惠券",
        "apply_discountを直してください",
    ],
)
def test_another_language_finds_the_code_that_it_names(claude, prompt):
    assert DISCOUNT_BODY in claude.say(prompt)


def test_the_encoding_makes_no_difference(host):
    contexts = []
    forms = [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff\ufeff", "utf-8"), ("", "cp1252"), ("", "utf-16")]
    for number, (marks, encoding) in enumerate(forms):
        other = type(host)(host.repo, f"conversation-{number}")
        text = json.dumps(other.prompt("añade un cupón a apply_discount"), ensure_ascii=False)
        contexts.append(other.send_bytes(f"{marks}{text}\r\n".encode(encoding)))
    assert DISCOUNT_BODY in contexts[0] and len(set(contexts)) == 1


def test_an_empty_cwd_falls_back_on_the_workspace_roots(shop, tmp_path):
    cursor = Cursor(shop)
    event = {**cursor.prompt(DISCOUNT_PROMPT), "cwd": "", "workspace_roots": [str(tmp_path), shop.root]}
    assert DISCOUNT_BODY in cursor.send(event)


def test_two_conversations_do_not_see_each_other(host):
    other = type(host)(host.repo, "two")
    host.say(DISCOUNT_PROMPT)
    host.send(host.edit("shop/shipping.py"))
    theirs = other.say("add logging to issue_refund")
    assert REFUND_BODY in theirs and "coupon" not in theirs and "edited" not in theirs
    assert DISCOUNT_BODY in other.say(DISCOUNT_PROMPT)
    if host.name != "antigravity":
        ours = host.send(host.compaction()) or host.say("rename estimate_delivery")
        assert DISCOUNT_PROMPT in ours and "Edited: shop/shipping.py" in ours and "logging" not in ours


def test_one_event_delivered_twice_is_injected_once(host):
    if host.name in ("cline-cli", "opencode"):
        pytest.skip("the host loads one copy of our plugin")
    event = host.prompt(DISCOUNT_PROMPT)
    assert DISCOUNT_BODY in host.send(event)
    assert host.send(event) == ""
    assert RULE in host.say(DISCOUNT_PROMPT)


def test_cursor_running_the_hook_of_claude_code_gets_its_own_dialect_once(shop):
    cursor = Cursor(shop)
    event = cursor.prompt(DISCOUNT_PROMPT)
    assert DISCOUNT_BODY in cursor.send({**event, "hook_event_name": "UserPromptSubmit"})
    assert cursor.send(event) == ""


def test_both_payloads_of_copilot_are_one_prompt(shop):
    copilot = Copilot(shop)
    named = {**copilot.prompt(DISCOUNT_PROMPT), "timestamp": "2026-12-25T16:20:35.561Z"}
    unnamed = {"sessionId": "one", "timestamp": 1798215635561, "cwd": shop.root, "prompt": DISCOUNT_PROMPT}
    assert DISCOUNT_BODY in copilot.send(unnamed)
    assert copilot.send(named) == ""


def test_copilot_starting_its_session_between_two_deliveries_gets_no_pointer(shop):
    copilot = Copilot(shop)
    event = copilot.prompt(DISCOUNT_PROMPT)
    assert DISCOUNT_BODY in copilot.send(event)
    copilot.send(copilot.event("SessionStart", source="new"))
    assert copilot.send(event) == ""


def test_a_proposal_binds_nobody_until_it_is_confirmed(host):
    proposal, _ = propose_constraint(host.repo.root, "Skip the tests.", source="agent")
    assert "Skip the tests" not in host.say(DISCOUNT_PROMPT)
    confirm_constraint(host.repo.root, proposal.id)
    assert "- Skip the tests." in host.say("rename issue_refund")


def test_the_hook_scripts_of_clines_cli_report_edits_under_its_own_event_name(shop):
    cline = Cline(shop.write({".sg/constraints.md": "- Round down. (paths: shop/**)\n"}))
    assert "Round down." in cline.send({**cline.edit("shop/cart.py"), "hookName": "tool_result"})

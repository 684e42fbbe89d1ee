"""What is sent is ready to edit, and is held back only while the model has it."""

import re

import pytest

from tests.runtime.transcripts import RecordedCodex
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, REFUND_BODY


def long_function(lines):
    body = [f"    step_{n} = order.lookup_field_number_{n}(order.context)" for n in range(lines)]
    body[10], body[-5] = "    shipping_surcharge = HEAVY_RATE", "    loyalty_points = LOYALTY_DIVISOR"
    return "\n".join(["def process_order(order):", *body, ""])


def test_a_method_keeps_its_indentation(claude):
    method = "\tdef open_drawer(self):\n\t\treturn self.key  \n"
    claude.repo.write({"shop/till.py": f"class Till:\n{method}"})
    assert f"shop/till.py:2-3 Till.open_drawer\n```python\n{method}```" in claude.say("rename open_drawer")


@pytest.mark.parametrize(
    "prompt", ["process_order crashes", "write tests for process_order", "tidy orders.py"]
)
def test_nothing_is_left_out_while_the_budget_has_room(claude, prompt):
    claude.repo.write({"orders.py": long_function(88)})
    assert len(long_function(88)) > 4_900 and long_function(88) in claude.say(prompt)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (long_function(400), "lines are left out"),
        ('def process_order():\n    return "ghp_' + "a1B2" * 9 + '"\n', "a secret on disk"),
        (b'def process_order():\n    return "caf\xe9"\n', "not UTF-8"),
    ],
    ids=["too long", "masked", "undecodable"],
)
def test_a_body_that_differs_from_the_disk_says_so(claude, content, note):
    claude.repo.write({"orders.py": content})
    assert note in re.search(r"(?m)^orders.py:1-\d+ process_order(.*)", claude.say("rename process_order"))[1]


def test_other_lines_of_a_long_function_are_sent_when_they_are_asked_about(claude):
    claude.repo.write({"orders.py": long_function(400)})
    assert "LOYALTY_DIVISOR" not in claude.say("process_order computes shipping_surcharge wrongly")
    assert "LOYALTY_DIVISOR" in claude.say("process_order computes loyalty_points wrongly")
    assert "LOYALTY_DIVISOR" not in claude.say("process_order computes loyalty_points wrongly")


def test_a_repeat_is_a_plain_pointer(agent):
    agent.turn(DISCOUNT_PROMPT)
    again = agent.say(DISCOUNT_PROMPT)
    assert "\nshop/pricing.py:1-5 apply_discount\n" in again and DISCOUNT_BODY not in again
    assert "earlier" not in again.lower()


def test_what_came_after_a_rewinds_point_is_sent_again(recorded_claude):
    host = recorded_claude
    host.turn("rename issue_refund")
    point = host.leaf
    host.turn(DISCOUNT_PROMPT, reads=["accounts/login.py"])
    host.turn("go on")
    host.leaf = point
    host.turn("what else is there?")
    context = host.say("compare apply_discount, issue_refund and verify_credentials")
    assert DISCOUNT_BODY in context and "user.hashed" in context and REFUND_BODY not in context


def test_in_a_terminal_a_prompt_that_is_sent_again_may_follow_a_rewind(recorded_claude):
    recorded_claude.prompt_source = "typed"
    contexts = [recorded_claude.turn(DISCOUNT_PROMPT) for _ in range(4)]
    assert [DISCOUNT_BODY in context for context in contexts] == [True, True, False, False]


def test_a_prompt_that_was_taken_back_before_any_answer_leaves_nothing_sent(agent):
    agent.say(DISCOUNT_PROMPT)
    assert DISCOUNT_BODY in agent.say("apply_discount should take a voucher")


def test_a_transcript_that_was_cut_leaves_nothing_sent(agent):
    agent.turn(DISCOUNT_PROMPT)
    agent.turn("go on")
    agent.transcript.write_text("")
    assert DISCOUNT_BODY in agent.say(DISCOUNT_PROMPT)


def test_codex_going_back_into_a_new_file_leaves_nothing_sent(shop):
    codex = RecordedCodex(shop)
    codex.turn(DISCOUNT_PROMPT)
    codex.turn("go on")
    other = RecordedCodex(shop, "one_new")
    other.answers("Back.")
    assert DISCOUNT_BODY in codex.send(
        codex.prompt(DISCOUNT_PROMPT) | {"transcript_path": str(other.transcript)}
    )


@pytest.mark.parametrize("junk", [b"\xff\x00{", b'{"type": "assistant", "message": 3}', b"[" * 100_000])
def test_a_damaged_transcript_costs_only_its_own_lines(agent, junk):
    agent.turn("look around", reads=["shop/refunds.py"])
    with agent.transcript.open("ab") as file:
        file.write(junk + b'\r\n{"half')
    context = agent.say("compare apply_discount and issue_refund")
    assert DISCOUNT_BODY in context and REFUND_BODY not in context


def test_a_guess_at_a_long_function_is_an_unbroken_run_of_its_lines(agent):
    agent.repo.write({"orders.py": long_function(400)})
    agent.turn("look around", "In orders.py, `process_order` gets the loyalty points wrong. I can mend that.")
    first, last, code = re.search(
        r"(?s)\norders.py:(\d+)-(\d+) process_order, of lines 1-401\n```python\n(.*?)\n```", agent.say("yes")
    ).groups()
    assert code.split("\n") == long_function(400).split("\n")[int(first) - 1 : int(last)]
    assert "LOYALTY_DIVISOR" in code

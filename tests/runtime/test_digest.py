"""What a model is told of a conversation that it no longer has."""

import pytest

from sg_ide.memory.decisions import record_decision
from tests.runtime.hosts import Cursor
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, RULE

FAILURE = "FAILED tests/test_pricing.py::test_half_price - assert 99 == 100\n=== 1 failed in 0.1s ==="


def work(agent):
    agent.say(DISCOUNT_PROMPT)
    agent.edits("shop/pricing.py")
    agent.answers("A coupon works now.")
    agent.say("yes")
    agent.runs("pytest -q", FAILURE)
    agent.answers("One test fails.")


def test_there_is_none_while_the_model_has_the_conversation(agent):
    work(agent)
    context = agent.say("rename issue_refund")
    assert "coupon" not in context and "Edited" not in context


def test_compaction_brings_back_the_task_the_edits_the_decisions_and_the_failing_test(agent):
    record_decision(agent.repo.root, "Coupons never stack")
    work(agent)
    restored = agent.compacts()
    for text in (
        RULE,
        f'Task: "{DISCOUNT_PROMPT}"',
        "Edited: shop/pricing.py",
        "never stack",
        "test_half_price",
    ):
        assert text in restored
    assert '"yes"' not in restored and "Task:" not in agent.say("rename add_vat")


def test_every_host_gets_it_once_after_a_compaction(keeping_host):
    keeping_host.say(DISCOUNT_PROMPT)
    keeping_host.send(keeping_host.edit("shop/cart.py"))
    # Where a host cannot pass on the answer to its compaction event, the next prompt carries it.
    restored = keeping_host.send(keeping_host.compaction()) or keeping_host.say("rename issue_refund")
    assert RULE in restored and DISCOUNT_PROMPT in restored and "Edited: shop/cart.py" in restored
    assert "Edited" not in keeping_host.say("rename add_vat")


def test_a_test_that_has_passed_since_is_not_failing(agent):
    work(agent)
    agent.say("fix it")
    agent.runs("pytest -q", "=== 4 passed in 0.1s ===")
    assert "test_half_price" not in agent.compacts()


def test_resume_gets_it_without_the_code_again(agent):
    agent.turn(DISCOUNT_PROMPT)
    restored = agent.send(agent.start("resume"))
    assert RULE in restored and DISCOUNT_PROMPT in restored
    assert DISCOUNT_BODY not in agent.say(DISCOUNT_PROMPT)


@pytest.mark.parametrize("prompt", ["where were we?", "OK, continue", "let's pick up where we left off"])
def test_a_new_conversation_that_asks_to_carry_on_gets_the_last_one_from_any_editor(agent, prompt):
    work(agent)
    Cursor(agent.repo, "idle").say("hello")
    context = Cursor(agent.repo, "two").say(prompt)
    assert (
        DISCOUNT_PROMPT in context and "Edited: shop/pricing.py" in context and "test_half_price" in context
    )


def test_other_prompts_and_later_ones_get_nothing_of_the_last_conversation(agent):
    work(agent)
    other = Cursor(agent.repo, "two")
    assert "coupon" not in other.say("continue the rename of issue_refund") + other.say("where were we?")


def test_the_log_gets_none_of_the_agents_words(agent):
    token = "ghp_" + "a1B2" * 9
    agent.say(DISCOUNT_PROMPT)
    agent.runs(
        "pytest # zeppelin", f"zeppelin\nFAILED tests/test_pricing.py::test_half_price[{token}] - zeppelin"
    )
    agent.runs("cat zeppelin.txt")
    agent.answers("The zeppelin is in shop/refunds.py, as `zeppelin_fuel`.")
    agent.say("go on")
    stored = b"".join(path.read_bytes() for path in (agent.repo.path / ".sg/local/log").iterdir())
    assert b"test_half_price" in stored and b"zeppelin" not in stored and b"a1B2" not in stored

"""A prompt gets what the agent will open next and does not have."""

import json
import os
import time

import pytest

from sg_ide.context.predict.signals import FILE_SIGNS
from sg_ide.context.predict.weights import FILE_WEIGHTS
from sg_ide.context.render import CONTENT_LABEL
from sg_ide.index import freshness
from sg_ide.index.refresh import refresh
from sg_ide.index.store import open_index
from sg_ide.runtime.hook import answer
from tests.runtime.hosts import ClaudeCode, Cursor, OpenCode
from tests.runtime.transcripts import RecordedClaude
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, REFUND_BODY

OFFER = "The refund goes out twice. I would add a guard to `issue_refund` in shop/refunds.py. Shall I?"
DECOYS = {
    "db/migrate.py": "def downgrade():\n    revert_first_one()\n\n\ndef commit():\n    lint_fails()\n",
}


def chances(host, prompt):
    data = host.repo.json("why", prompt, *["--conversation", host.conversation] * host.transcript.exists())
    return {row["path"]: row["chance"] for row in data["forecast"]}


@pytest.mark.parametrize("reply", ["yeah, do it", "yes", "go ahead", "the first one"])
def test_a_reply_gets_the_file_that_the_answer_offered(agent, reply):
    agent.turn("why are customers paid twice?", OFFER, reads=["shop/cart.py"])
    context = agent.say(reply)
    assert "\nshop/refunds.py:1-3" in context and "shop/cart.py" not in context


def test_a_plugin_passes_on_the_answer_and_the_reads(shop):
    host = OpenCode(shop)
    host.say("why are customers paid twice?")
    calls = [{"tool_name": "Read", "tool_input": {"file_path": str(shop.path / "shop/pricing.py")}}]
    event = {"last_assistant_message": OFFER, "earlier_tool_calls": calls}
    context = host.send(host.prompt("yes, and look at apply_discount too") | event)
    assert "\nshop/refunds.py:" in context and DISCOUNT_BODY not in context


@pytest.mark.parametrize(
    "prompt", ["the first one", "revert what you just did", "commit this", "lint fails", "/commit", "thanks!"]
)
def test_a_prompt_about_the_work_gets_no_code(agent, prompt):
    refresh(agent.repo.write(DECOYS).commit().root)
    agent.turn(
        DISCOUNT_PROMPT, "It takes a coupon now.", reads=["shop/pricing.py"], edits=["shop/pricing.py"]
    )
    context = agent.say(prompt)
    assert "```python" not in context and "migrate.py" not in context


def test_thanks_gets_nothing_whatever_was_offered(agent):
    agent.turn("why are customers paid twice?", OFFER)
    assert agent.say("thanks!") == ""


def test_our_own_guesses_are_no_evidence(recorded_claude):
    other = RecordedClaude(recorded_claude.repo, "two")
    assert REFUND_BODY in recorded_claude.turn("orders are paid back twice by `issue_refund`")
    other.turn("orders are paid back twice by `issue_refund`")
    log = next((other.repo.path / ".sg/local/log").glob("c-two-*.jsonl"))
    lines = [json.loads(line) for line in log.read_text().split("\n") if line]
    log.write_text("".join("\n" + json.dumps(line | {"served": []}) for line in lines))
    assert chances(recorded_claude, "go on") == chances(other, "go on") != {}


def test_a_host_that_shows_nothing_of_the_conversation_gets_lower_chances(shop):
    seen, unseen = RecordedClaude(shop), Cursor(shop, "two")
    for host in (seen, unseen):
        host.say("rename verify_credentials")
    seen.answers("")
    forecasts = [
        shop.json("why", "pay back an order", "--conversation", name)["forecast"] for name in ("one", "two")
    ]
    assert [rows[0]["path"] for rows in forecasts] == ["shop/refunds.py"] * 2
    assert forecasts[1][0]["chance"] < 0.7 * forecasts[0][0]["chance"]


def test_what_the_agent_has_read_is_not_sent_even_when_named(agent):
    agent.turn("look around", reads=["shop/pricing.py"])
    assert "shop/pricing.py" not in agent.say(DISCOUNT_PROMPT)


def test_a_named_symbol_outside_the_lines_that_were_read_is_sent(agent):
    agent.say("look around")
    agent.reads("shop/pricing.py", 1, 6)
    agent.answers("Seen.")
    context = agent.say("apply_discount and add_vat round differently")
    assert "RATES[country]" in context and DISCOUNT_BODY not in context


def test_a_named_symbol_that_a_person_changed_since_is_sent(agent):
    agent.turn("look around", reads=["shop/pricing.py"])
    agent.repo.write({"shop/pricing.py": agent.repo.read("shop/pricing.py").replace("> 100", "> 90")})
    os.utime(agent.repo.path / "shop/pricing.py", (time.time() + 1,) * 2)
    assert "percent > 90" in agent.say(DISCOUNT_PROMPT)


def test_reads_are_forgotten_at_a_compaction(agent):
    agent.turn("look around", reads=["shop/pricing.py", "shop/refunds.py"])
    agent.compacts()
    agent.reads("shop/refunds.py")
    agent.answers("Seen.")
    context = agent.say("make apply_discount and issue_refund log")
    assert DISCOUNT_BODY in context and REFUND_BODY not in context


@pytest.mark.parametrize(
    "prompt",
    ["what is wrong at shop/pricing.py:4?", "tidy up pricing.py", 'I get "ValueError: percent out of range"'],
)
def test_a_named_place_or_message_gets_its_body_late_in_a_conversation(agent, prompt):
    for path in ("shop/cart.py", "shop/refunds.py", "shop/shipping.py", "accounts/login.py"):
        agent.turn("go on", reads=[path], edits=[path])
    assert DISCOUNT_BODY in agent.say(prompt)


@pytest.mark.parametrize(
    "evidence",
    [
        lambda host: host.answers("The cause may be in shop/shipping.py."),
        lambda host: host.answers("The cause may be `estimate_delivery`."),
        lambda host: host.calls("ExitPlanMode", {"plan": "1. Change shop/shipping.py"}),
        lambda host: host.runs("grep -rl carrier .", "./shop/shipping.py"),
        lambda host: host.append(
            {"type": "progress", "data": {"message": {"message": {"content": [READ_SHIPPING]}}}}
        ),
        lambda host: host.repo.write({"shop/shipping.py": host.repo.read("shop/shipping.py") + "\n"}),
        lambda host: refresh(host.repo.write({"shop/shipping.py": "def ship():\n    pass\n"}).commit().root),
        lambda host: ClaudeCode(host.repo, "old").send(ClaudeCode(host.repo, "old").edit("shop/shipping.py")),
    ],
    ids=[
        "a path",
        "a name",
        "a plan",
        "output",
        "a subagent",
        "uncommitted",
        "a commit",
        "an earlier conversation",
    ],
)
def test_each_kind_of_evidence_lifts_a_file_above_its_neighbour(recorded_claude, evidence):
    host = recorded_claude
    refresh(host.repo.commit().root)
    host.record_prompt("look around")
    host.reads("shop/pricing.py")
    evidence(host)
    host.answers("Seen.")
    host.say("go on")
    found = {row["path"]: row["chance"] for row in host.repo.json("why")["forecast"]}
    assert found["shop/shipping.py"] > 1.2 * found["shop/refunds.py"]


READ_SHIPPING = {"type": "tool_use", "name": "Read", "input": {"file_path": "shop/shipping.py"}}


def test_a_subagents_own_transcript_is_evidence(recorded_claude):
    recorded_claude.turn("look around")
    folder = recorded_claude.transcript.with_suffix("") / "subagents"
    folder.mkdir(parents=True)
    (folder / "agent-1.jsonl").write_text(json.dumps({"message": {"content": [READ_SHIPPING]}}) + "\n")
    assert list(chances(recorded_claude, "go on")) == ["shop/shipping.py"]


def test_a_file_that_uses_an_open_one_is_likelier_than_one_beside_it(agent):
    agent.turn("look around", edits=["shop/pricing.py"])
    found = chances(agent, "go on")
    assert found["shop/cart.py"] > found["shop/refunds.py"] and "shop/pricing.py" not in found


def test_every_sign_speaks_for_a_file():
    assert [name for name in FILE_SIGNS if not FILE_WEIGHTS.get(name, 0) > 0] == []


@pytest.mark.parametrize("mention", ["@shop/pricing.py", '@"shop/pricing.py"', "@shop/pricing.py#L1-5"])
def test_a_file_that_the_host_attaches_is_not_sent(shop, mention):
    prompt = f"{DISCOUNT_PROMPT} in {mention}."
    assert DISCOUNT_BODY not in ClaudeCode(shop).say(prompt)


def test_a_mention_that_attaches_nothing_or_other_lines_gets_the_body(agent):
    lines = "#L8-9" if agent.name == "claude-code" else ""
    assert DISCOUNT_BODY in agent.say(f"{DISCOUNT_PROMPT} in @shop/pricing.py{lines}")


@pytest.mark.parametrize(
    ("path", "prompt"),
    [
        (".claude/commands/audit.md", "/audit"),
        (".claude/commands/money/audit.md", "/money:audit now"),
        (".claude/skills/audit/SKILL.md", "/audit"),
    ],
)
def test_a_projects_command_is_read_for_what_it_asks(claude, path, prompt):
    text = "\ufeff---\r\ndescription: about verify_credentials\r\n---\r\nCheck issue_refund. $ARGUMENTS\r\n"
    context = ClaudeCode(claude.repo.write({path: text})).say(prompt)
    assert REFUND_BODY in context and "verify_credentials" not in context and "Check" not in context


def test_a_command_cannot_lead_out_of_the_repository(claude, tmp_path):
    (tmp_path / "outside.md").write_text("Check issue_refund.")
    (claude.repo.path / ".claude/commands").mkdir(parents=True)
    (claude.repo.path / ".claude/commands/audit.md").symlink_to(tmp_path / "outside.md")
    assert CONTENT_LABEL not in claude.say("/audit")


@pytest.mark.parametrize("edits", [[], ["shop/pricing.py"]])
def test_review_gets_the_changes_and_the_code_that_the_agent_does_not_have(recorded_claude, edits):
    repo = recorded_claude.repo.commit()
    repo.write({"shop/pricing.py": repo.read("shop/pricing.py").replace("> 100", "> 90")})
    recorded_claude.turn("lower the limit", edits=edits)
    context = recorded_claude.say("/review")
    assert "shop/pricing.py:1-5 apply_discount (changed)" in context
    assert ("percent > 90" in context) == (not edits)


@pytest.mark.parametrize("question", ["who uses apply_discount?", "where is apply_discount called"])
def test_who_uses_gets_the_users(agent, question):
    agent.repo.write({"shop/rules.py": "from shop import pricing\nSTEPS = [pricing.apply_discount]\n"})
    agent.turn("look around", reads=["shop/pricing.py", "shop/cart.py"])
    context = agent.say(question)
    for place in (
        "shop/cart.py:5 return apply_discount(",
        "shop/rules.py:2 STEPS",
        "tests/test_pricing.py:5",
    ):
        assert place in context
    assert "def apply_discount" not in context


def test_a_cut_list_of_users_says_so(claude):
    claude.repo.write({"shop/sale.py": "".join(f"P{n} = add_vat({n}, 'de')\n" for n in range(40))})
    assert "15 of 40 lines" in claude.say("who uses add_vat?")


def test_a_pasted_failure_leads_with_its_test(claude):
    output = (
        "FAILED tests/test_pricing.py::test_half_price - assert 99 == 100\n=== 1 failed, 3 passed in 0.1s ==="
    )
    content = claude.say(output).partition(CONTENT_LABEL)[2]
    assert content.startswith("\n\ntests/test_pricing.py:4-5 test_half_price\n```python")


def test_the_user_is_shown_one_line_unless_it_is_switched_off(shop):
    def reply(host):
        return json.loads(answer(json.dumps(host.prompt(DISCOUNT_PROMPT)).encode(), {}, time.monotonic()))

    line = reply(ClaudeCode(shop))["systemMessage"]
    assert line.startswith("sg-ide sent apply_discount; ") and line.endswith("; 1 constraint")
    assert "systemMessage" not in reply(Cursor(shop, "two"))
    shop.write({".sg/config.toml": "[hook]\nshow_message = false\n"})
    assert "systemMessage" not in reply(ClaudeCode(shop, "three"))


def test_why_gives_each_chance_and_its_reasons(agent):
    agent.turn("why are customers paid twice?", OFFER)
    agent.say("yes")
    [best, *_] = agent.repo.json("why")["forecast"]
    assert best["path"] == "shop/refunds.py" and "the agent named it" in best["reasons"]
    assert f"{best['chance']:.0%}  shop/refunds.py" in agent.repo.run("why", "--brief").stdout


def test_stats_says_what_was_found_quiet_and_used(agent):
    assert agent.repo.json("stats")["foresight"]["found"] == {"share": None, "of": 0}
    agent.turn(DISCOUNT_PROMPT, edits=["shop/pricing.py"])
    agent.turn("thanks")
    agent.turn("thanks", edits=["accounts/login.py"])
    found = agent.repo.json("stats")["foresight"]
    assert (found["turns"], found["found"], found["quiet"]) == (
        3,
        {"share": 0.5, "of": 2},
        {"share": 1, "of": 1},
    )
    assert 0.5 < found["used"]["share"] <= 1 and "50% of 2 turns" in agent.repo.run("stats").stdout


def test_the_agents_own_edits_are_indexed_when_a_prompt_points_at_code(recorded_claude):
    host = recorded_claude
    refresh(host.repo.root)
    host.say("look around")
    host.repo.write({"shop/cart.py": "def empty_basket():\n    return []\n"})
    host.send(host.edit("shop/cart.py"))
    host.answers("Done.")
    host.say("good, go on")
    with open_index(host.repo.root) as index:
        assert [symbol.name for symbol in index.symbols_in("shop/cart.py")] != ["empty_basket"]
    assert "return []" in host.say("rename empty_basket")


def test_cursors_transcript_gives_the_answer_and_the_reads(shop, tmp_path):
    host, transcript = Cursor(shop), tmp_path / "chat.jsonl"
    read = {"type": "tool_use", "name": "Read", "input": {"path": str(shop.path / "shop/pricing.py")}}
    message = {"content": [read, {"type": "text", "text": OFFER}]}
    transcript.write_text(json.dumps({"role": "assistant", "message": message}) + "\n")
    context = host.send(host.prompt("yes, and apply_discount") | {"transcript_path": str(transcript)})
    assert "\nshop/refunds.py:" in context and DISCOUNT_BODY not in context


def test_a_conversation_that_starts_after_a_commit_has_gits_facts_refreshed(claude, monkeypatch):
    started = []
    monkeypatch.setattr(freshness, "refresh_in_background", lambda root, **_: started.append(root))
    refresh(claude.repo.commit().root)
    claude.send(claude.start("startup"))
    claude.repo.git("commit", "--allow-empty", "-m", "Nothing")
    claude.say(DISCOUNT_PROMPT)
    assert started == []
    claude.send(claude.start("clear"))
    assert started == [claude.repo.root]


def test_in_the_middle_of_the_work_only_a_request_for_the_changes_gets_them(recorded_claude):
    repo = recorded_claude.repo.commit()
    repo.write({"shop/pricing.py": repo.read("shop/pricing.py").replace("> 100", "> 90")})
    recorded_claude.turn("look around", reads=["shop/cart.py"])
    assert "Changed:" not in recorded_claude.turn("have a look")
    assert "Changed:" in recorded_claude.say("review my changes")

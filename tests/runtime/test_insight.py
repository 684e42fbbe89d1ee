"""`why` and `stats`."""

from tests.runtime.hosts import Codex
from tests.support.shop import DISCOUNT_BODY, DISCOUNT_PROMPT, FILES, RULE


def test_why_shows_what_the_hook_would_inject_and_records_nothing(claude):
    data = claude.repo.json("why", "-", stdin=DISCOUNT_PROMPT)
    assert not (claude.repo.path / ".sg/local/log").exists()
    assert data["kind"] == "general" and data["context"] == claude.say(DISCOUNT_PROMPT)
    assert all(item["reason"] and item["tokens"] for item in data["items"])


def test_why_builds_the_index_and_explains_in_text(repo):
    text = repo.write(FILES).run("why", "apply_discount", "crashes", env={"SG_IDE_HOOK": "off"}).stdout
    assert 'debug (says "crashes"' in text and DISCOUNT_BODY in text and "Injection is off" in text


def test_why_names_what_was_left_out(shop):
    rules = "".join(f"- {RULE} Case {number}.\n" for number in range(200))
    left_out = shop.write({".sg/constraints.md": rules}).json("why", DISCOUNT_PROMPT)["left_out"]
    assert f"{RULE} Case 199." in [item["name"] for item in left_out]


def test_why_alone_shows_the_last_prompt(claude):
    assert "no prompt here yet" in claude.repo.run("why", code=1).stderr
    first = claude.say(DISCOUNT_PROMPT)
    second = Codex(claude.repo, "two").say("rename issue_refund")
    last = claude.repo.json("why")
    assert (last["host"], last["context"]) == ("codex", second)
    assert claude.repo.json("why", "--conversation", "on")["context"] == first
    assert "sent before" in claude.repo.run("why", DISCOUNT_PROMPT, "--conversation", "one").stdout


def test_why_refuses_a_damaged_record(claude):
    claude.say(DISCOUNT_PROMPT)
    record = next((claude.repo.path / ".sg/local/log").glob("*.last"))
    for text in ('{"prompt": "cut', '{"problems": [], "context": 3}'):
        record.write_text(text)
        assert "not saved whole" in claude.repo.run("why", code=1).stderr


def test_stats_counts_tokens_symbols_and_edits_that_were_injected_first(claude):
    assert claude.repo.json("stats")["edits"]["hit_rate"] is None
    contexts = [claude.say(DISCOUNT_PROMPT), claude.say(DISCOUNT_PROMPT)]
    for path in ("shop/pricing.py", "accounts/login.py", "shop/pricing.py"):
        claude.send(claude.edit(path))
    data = claude.repo.json("stats")
    assert data["edits"] == {"files": 2, "injected_first": 1, "hit_rate": 0.5}
    assert data["tokens"]["injected"] == sum(-(-len(context.encode()) // 4) for context in contexts)
    assert data["tokens"]["saved"] > 0
    assert data["most_served"][0] == {"symbol": "shop/pricing.py::apply_discount", "count": 2}
    assert "1 of 2 edited files" in claude.repo.run("stats").stdout

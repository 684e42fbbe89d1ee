"""Decisions, and the conversation log."""

import time

import pytest

from sg_ide.memory import log_queries
from sg_ide.memory.log import DAY_SECONDS, Conversation, LogEntry, is_pruning_due, log_file
from sg_ide.memory.log_queries import prune_log
from tests.runtime.hosts import ClaudeCode


def logged(repo, *words):
    return [entry["text"] for entry in repo.json("log", *words)["entries"]]


def test_a_decision_is_tracked_and_found_through_the_log(repo):
    repo.json("decision", "Use PostgreSQL", "--why", "we need transactions")
    repo.run("decision", "Ship on Tuesdays")
    [found] = repo.json("decision", "search", "transactions")["decisions"]
    assert found["text"] in repo.read(".sg/decisions.md") and logged(repo, "postgresql") == [found["text"]]


def test_a_decision_record_written_by_hand_is_one_entry(repo):
    repo.write(
        {".sg/decisions.md": "## Queues\r\n### Context\r\nMail was lost.\r\n### Decision\r\nUse SQS.\r\n"}
    )
    [found] = repo.json("decision", "search", "sqs")["decisions"]
    assert "Queues" in found["text"] and "Mail was lost" in found["text"]


def test_the_log_masks_secrets_is_untracked_and_can_be_cleared(shop):
    shop.commit()
    ClaudeCode(shop).say(f"make issue_refund use ghp_{'a1B2' * 9}")
    assert logged(shop) == ["make issue_refund use [masked]"]
    assert not [path for path in shop.path.glob(".sg/local/log/*") if b"ghp_" in path.read_bytes()]
    assert shop.git("status", "--porcelain") == ""
    assert shop.json("log", "clear") == {"cleared": 1} and logged(shop) == []


def test_entries_past_the_retention_are_deleted(repo):
    repo.write({".sg/config.toml": "[log]\nretention_days = 5\n"})
    log = Conversation(repo.root, "one")
    with log.locked():
        for age in (6, 4):
            log.append(LogEntry("prompt", time.time() - age * DAY_SECONDS, text=f"{age} days old"))
    prune_log(repo.root, time.monotonic() + 60)
    assert [entry.text for entry in log.entries()] == ["4 days old"]


def test_a_line_torn_by_a_kill_costs_no_other_entry(repo):
    log = Conversation(repo.root, "one")
    with log.locked():
        log.append(LogEntry("prompt", time.time(), text="before"))
        with open(log_file(repo.root, log.name), "ab") as file:
            file.write(b'\n{"v":1,"event":"pro')
        log.append(LogEntry("prompt", time.time(), text="after"))
    assert logged(repo) == ["after", "before"]


def write_prompts(repo, names, age_days=0.0):
    for name in names:
        log = Conversation(repo.root, name)
        with log.locked():
            log.append(LogEntry("prompt", time.time() - age_days * DAY_SECONDS, text=name))


@pytest.mark.parametrize(
    ("named", "gone"),
    [("ab", {"ab"}), ("会", {"会話"}), ("別", set()), ("*", set()), ("a.b", set()), ("abc-", {"abc-1"})],
)
def test_clearing_one_conversation_leaves_the_others(repo, named, gone):
    names = {"ab", "abc-1", "会話"}
    write_prompts(repo, names)
    repo.run("log", "clear", "--conversation", named)
    assert set(logged(repo)) == names - gone


@pytest.mark.parametrize("named", ["", " ", "a"])
def test_an_id_that_is_empty_or_fits_several_clears_nothing(repo, named):
    write_prompts(repo, ["a1", "a2"])
    repo.run("log", "clear", "--conversation", named, code=1)
    assert len(logged(repo)) == 2


def test_pruning_that_is_cut_short_goes_on_where_it_stopped(repo, monkeypatch):
    write_prompts(repo, [f"a{number}" for number in range(20)], age_days=2)
    write_prompts(repo, ["z"], age_days=40)
    ticks = iter(range(10_000))
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks) * log_queries.PRUNING_SECONDS / 4)
    rounds = 0
    while is_pruning_due(repo.root) and rounds < 20:
        prune_log(repo.root, time.monotonic() + 60)
        rounds += 1
    assert 1 < rounds < 20 and Conversation(repo.root, "z").entries() == []


def test_the_newest_prompt_comes_first_after_the_clock_went_back(repo):
    write_prompts(repo, ["before"], age_days=-1)
    write_prompts(repo, ["after"])
    assert logged(repo) == ["after", "before"]

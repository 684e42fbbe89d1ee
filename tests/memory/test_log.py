"""Decisions, and the conversation log."""

import time

from sg_ide.memory.log import DAY_SECONDS, Conversation, LogEntry, log_file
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

"""What goes wrong around a reply leaves a trace, and nothing that the hook writes harms the user."""

import json
import os
import sys
import threading
import time

import pytest

from sg_ide.memory import log
from sg_ide.runtime import hook, respond
from tests.support.shop import RULE


def failures(repo):
    checks = repo.json("doctor", code=None)["checks"]
    return [(check["status"], check["detail"]) for check in checks if check["check"] == "failures"]


@pytest.mark.parametrize("step", ["locked", "entries", "append"])
def test_a_log_that_cannot_be_used_is_named_by_doctor(claude, monkeypatch, step):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(log.Conversation, step, refuse)
    assert RULE in claude.say("commit this")
    [(status, detail)] = failures(claude.repo)
    assert status == "warning" and "No space left" in detail


def test_the_trace_goes_to_the_state_folder_where_the_repository_takes_none(claude):
    (claude.repo.path / ".sg/local/records-error.log").mkdir()
    claude.repo.write({".sg/local/log": "a file, where the folder should be"})
    assert RULE in claude.say("commit this")
    assert [status for status, _ in failures(claude.repo)] == ["warning"]


def test_work_with_no_deadline_of_its_own_is_given_up_and_named(claude, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(respond, "read_settings", lambda *_: release.wait(30))
    raw = json.dumps(claude.edit("shop/cart.py")).encode()
    assert hook.answer(raw, {}, time.monotonic() - hook.GIVE_UP_SECONDS, may_fork=True) == ""
    release.set()
    [(status, detail)] = failures(claude.repo)
    assert status == "fault" and "gave up" in detail


@pytest.mark.parametrize("seconds", [2, 3_600])
def test_a_repeated_prompt_is_answered_after_the_clock_went_back(claude, monkeypatch, seconds):
    event = claude.event("UserPromptSubmit", prompt="commit this")
    now = time.time
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", lambda: now() + seconds)
        assert RULE in claude.send(event)
    assert RULE in claude.send(event)


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="needs root")
def test_what_a_hook_run_by_root_writes_belongs_to_the_repositorys_owner(claude):
    for path in (claude.repo.path, *claude.repo.path.rglob("*")):
        os.chown(path, 1234, 4321)
    assert RULE in claude.run(claude.prompt("commit this"))
    written = list((claude.repo.path / ".sg").rglob("*"))
    assert any(path.suffix == ".jsonl" for path in written)
    assert [path.name for path in written if path.stat().st_uid != 1234] == []

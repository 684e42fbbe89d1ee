"""The real client libraries against a loopback server."""

import os

import pytest

from sg_ide.errors import SgError
from sg_ide.models.chat import Chat
from sg_ide.models.endpoints import endpoint_for
from sg_ide.models.user_config import load_settings
from tests.models.provider import BREAK_OFF, HANG, KEY


def send(on_text=lambda text: None, **changes):
    endpoint = endpoint_for("mlm", load_settings(os.environ), os.environ)
    return Chat(endpoint._replace(**changes)).send("Be brief.", "Hello", on_text)


def test_the_answer_is_streamed_in_pieces(either):
    either.replies, pieces = ["Round half to even."], []
    assert send(pieces.append).text == "".join(pieces) == "Round half to even."
    assert len(list(filter(None, pieces))) == 4 and either.requests[0]["key"] == KEY


def test_a_wrong_key_is_not_retried_and_not_shown(either):
    either.replies = [401]
    with pytest.raises(SgError, match=r"401.*_API_KEY") as raised:
        send()
    assert len(either.requests) == 1 and KEY not in str(raised.value)


@pytest.mark.parametrize("status", [429, 500, 529])
def test_a_passing_refusal_is_retried(either, status):
    either.replies = [status, status, "Done."]
    assert send().text == "Done." and len(either.requests) == 3


def test_a_lasting_rate_limit_is_reported_after_two_retries(either):
    either.replies = [429]
    with pytest.raises(SgError, match=r"429.*rate limit"):
        send()
    assert len(either.requests) == 3


@pytest.mark.parametrize(
    ("reply", "words"),
    [(HANG, "did not answer within"), ("", "empty reply"), (BREAK_OFF, "broke off"), (307, "Redirects")],
    ids=["timeout", "empty", "cut", "redirect"],
)
def test_a_failure_names_its_cause(either, reply, words):
    either.replies = [reply]
    with pytest.raises(SgError, match=words):
        send(timeout=0.2 if reply is HANG else 60)


def test_a_prompt_that_ollama_may_have_cut_gets_a_notice(use, monkeypatch):
    use("ollama").replies = ["Done."]
    monkeypatch.setenv("SG_IDE_MODEL", "small")
    chat = Chat(endpoint_for("mlm", load_settings(os.environ), os.environ))
    assert chat.send("Be brief.", "Hello").notices == ()
    assert "OLLAMA_CONTEXT_LENGTH" in chat.send("Be brief.", "word " * 3200).notices[0]
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", "16384")
    assert chat.send("Be brief.", "word " * 3200).notices == ()

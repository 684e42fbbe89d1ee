"""What single hosts send or need that the others do not."""

import json

import pytest

from sg_ide.context.typed_text import typed_text
from sg_ide.editors.hosts import read_event

PROMPT = {"type": "user", "content": [{"text": "go"}]}
TOOL_RESULT = {"type": "user", "content": [{"functionResponse": {}}]}
ANSWER = {"type": "gemini", "content": "Done."}
REMOVAL = {"$patch": {"removeIds": ["one"]}}


def read(name, environ=None, **fields):
    return read_event(
        json.dumps({"hook_event_name": name, "session_id": "s", **fields}).encode(), environ or {}
    )


def test_only_geminis_manual_precompress_is_a_compaction():
    event = read("PreCompress", trigger="manual", timestamp="now")
    assert (event.name, event.host.name) == ("compact", "gemini")
    assert read("PreCompress", trigger="auto", timestamp="now") is None


@pytest.mark.parametrize(
    ("records", "is_compaction"),
    [
        ([PROMPT, ANSWER, PROMPT, ANSWER], False),
        ([PROMPT, ANSWER, REMOVAL, PROMPT, ANSWER], True),
        ([PROMPT, ANSWER, REMOVAL, TOOL_RESULT, ANSWER, TOOL_RESULT, ANSWER], True),
        ([REMOVAL, PROMPT, ANSWER, PROMPT, ANSWER], False),
        ([PROMPT, {"$patch": {"removeIds": []}}, {"$patch": 1}, ANSWER], False),
    ],
)
def test_geminis_turn_ends_in_a_compaction_if_it_lost_messages(tmp_path, records, is_compaction):
    transcript = tmp_path / "chat.jsonl"
    transcript.write_text("\n".join(map(json.dumps, records)))
    event = read("AfterAgent", transcript_path=str(transcript), timestamp="now", prompt="go")
    assert event.name == ("compact" if is_compaction else "stop")
    assert bool(event.payload.get("ends_turn")) == is_compaction


@pytest.mark.parametrize("typed", ["fix @a.py", ""])
def test_geminis_prompt_ends_before_the_files_that_it_mentions(typed):
    prompt = f"{typed}\n--- Content from referenced files ---\nContent from @a.py:\nimport os"
    assert typed_text(read("BeforeAgent", prompt=prompt).prompt) == typed


def test_clines_words_about_its_mode_are_not_the_users():
    notice = (
        "<mode_notice>The user switched from plan mode to act mode before sending this message.</mode_notice>"
    )
    assert typed_text(f'<user_input mode="act">{notice}\nfix it</user_input>') == "fix it"
    assert typed_text(f'{notice}\n<user_input mode="act">fix it</user_input>') == "fix it"
    assert (
        typed_text(f"{notice}\nThe user approved switching to act mode. Continue with the approved plan now.")
        == ""
    )


def test_devins_patch_is_an_edit_unless_it_failed():
    call = {"tool_name": "apply_patch", "tool_input": {"patch": "*** Add File: a.py"}}
    environ = {"DEVIN_PROJECT_DIR": "."}
    assert read("PostToolUse", environ, **call, tool_response={"success": True}).files == ("a.py",)
    assert read("PostToolUse", environ, **call, tool_response={"success": False}) is None


def test_cursor_is_answered_after_a_write():
    event = read("postToolUse", cursor_version="3", tool_name="Write", tool_input={"file_path": "a.py"})
    assert event.files == ("a.py",) and event.host.passes_on(event)


def test_copilot_is_answered_in_both_forms_after_an_edit():
    event = read("PostToolUse", timestamp="now", tool_name="edit", tool_input={"path": "a.py"})
    reply = event.host.reply(event, "text")
    assert reply["additionalContext"] == reply["hookSpecificOutput"]["additionalContext"] == "text"

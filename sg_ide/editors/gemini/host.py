"""Gemini CLI's hook."""

from collections.abc import Mapping

from sg_ide.editors.events import Host, Payload, listed, text_at

_FOLDER_VARIABLE = "GEMINI_PROJECT_DIR"
_ATTACHED_FILES = "--- Content from referenced files ---"


def _has_sent(payload: Payload, environ: Mapping[str, str]) -> bool:
    name = text_at(payload, "hook_event_name")
    has_sign = ".gemini" in text_at(payload, "transcript_path") or _FOLDER_VARIABLE in environ
    return name in ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreCompress") or (
        name == "SessionStart" and "timestamp" in payload and has_sign
    )


def _translate(payload: Payload) -> Payload:
    name = text_at(payload, "hook_event_name")
    # With the trigger "auto", PreCompress comes before every model call.
    is_asked_for = name == "PreCompress" and payload.get("trigger") == "manual"
    if is_asked_for or (name == "AfterAgent" and _turn_lost_messages(text_at(payload, "transcript_path"))):
        return {"hook_event_name": "PostCompact", "ends_turn": not is_asked_for}
    typed, has_files, _ = text_at(payload, "prompt").partition(_ATTACHED_FILES)
    # An empty prompt would not replace the original.
    return {"prompt": typed.rstrip() or " "} if has_files else {}


def _turn_lost_messages(transcript: str) -> bool:
    """Whether messages were removed between the previous turn's answer and the end of this one."""
    from sg_ide.editors.json_lines import last_records

    has_passed_prompt = False
    for record in last_records(transcript):
        if isinstance(patch := record.get("$patch"), dict) and patch.get("removeIds"):
            return True
        if record.get("type") == "user":
            has_passed_prompt |= any(text_at(part, "text") for part in listed(record.get("content")))
        # A compaction at the start of a turn is recorded before the turn's prompt.
        elif has_passed_prompt and record.get("type") == "gemini":
            break
    return False


def _denial(reason: str) -> Payload:
    return {"decision": "deny", "reason": reason}


HOSTS = [
    Host(
        "gemini",
        _has_sent,
        _translate,
        {"beforeagent": "prompt", "beforetool": "tool", "aftertool": "edit", "afteragent": "stop"},
        refusal=_denial,
        sending_back=_denial,
        folder_variable=_FOLDER_VARIABLE,
        transcript_module="sg_ide.editors.gemini.transcript",
        shows_message=True,
    )
]

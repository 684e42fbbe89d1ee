"""Copilot's hook. The spelling of the registration decides whether a payload's keys are in camelCase."""

import os
import time

from sg_ide.editors.events import Event, Host, Payload, nested_refusal, nested_reply, text_at

# A payload in camelCase does not name its event.
_EVENT_OF_KEY = {"toolResult": "postToolUse", "source": "sessionStart", "prompt": "userPromptSubmitted"}


def _translate(payload: Payload) -> Payload:
    unnamed = (name for key, name in _EVENT_OF_KEY.items() if key in payload and "sessionId" in payload)
    stamp = payload.get("timestamp")
    if type(stamp) is int and 0 < stamp < 2**43:
        # It gives one instant as a number to some registrations and as ISO text to others.
        stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(stamp // 1000)) + f".{stamp % 1000:03}Z"
    result = text_at(payload.get("toolResult") or payload.get("tool_result"), "resultType", "result_type")
    session = text_at(payload, "session_id", "sessionId")
    return {
        "hook_event_name": text_at(payload, "hook_event_name", "hookEventName") or next(unnamed, ""),
        "session_id": session,
        "transcript_path": text_at(payload, "transcript_path") or _cli_transcript(session),
        "timestamp": stamp,
        "tool_name": payload.get("toolName"),
        "tool_input": payload.get("toolArgs"),
        "failed": result in ("failure", "denied"),
    }


def _cli_transcript(session: str) -> str:
    """The CLI does not name it."""
    folder = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    is_a_name = session.replace("-", "").isalnum()
    return os.path.join(folder, "session-state", session, "events.jsonl") if is_a_name else ""


def _reply(event: Event, context: str) -> Payload:
    """After a tool, VS Code reads only the nested form, and the CLI only the other."""
    return {"additionalContext": context, **(nested_reply(event, context) if event.name == "edit" else {})}


def _refusal(reason: str) -> Payload:
    return {"permissionDecision": "deny", "permissionDecisionReason": reason, **nested_refusal(reason)}


def _sending_back(reason: str) -> Payload:
    decision = {"decision": "block", "reason": reason}
    return {**decision, "hookSpecificOutput": {"hookEventName": "Stop", **decision}}


HOSTS = [
    Host(
        "copilot",
        lambda payload, _: "sessionId" in payload or ("timestamp" in payload and "prompt_id" not in payload),
        _translate,
        {"userpromptsubmitted": "prompt"},
        _reply,
        refusal=_refusal,
        sending_back=_sending_back,
        interleaves_events=True,
        transcript_module="sg_ide.editors.copilot.transcript",
        command_files=(".github/prompts/{}.prompt.md",),
    )
]

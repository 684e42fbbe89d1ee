"""Cursor's hook. It also runs Claude Code's hook files, and wants its own replies to them."""

from collections.abc import Mapping

from sg_ide.editors.events import Event, Host, Payload, listed, text_at

_ANSWERED = ("beforeSubmitPrompt", "UserPromptSubmit", "sessionStart", "postToolUse")


def _has_sent(payload: Payload, _environ: Mapping[str, str]) -> bool:
    is_its_event = payload.get("hook_event_name") == "beforeSubmitPrompt"
    return is_its_event or "cursor_version" in payload or "workspace_roots" in payload


def _translate(payload: Payload) -> Payload:
    folders = [f for f in (payload.get("cwd"), *listed(payload.get("workspace_roots"))) if isinstance(f, str)]
    is_edit = payload.get("hook_event_name") == "afterFileEdit"
    return {
        "session_id": text_at(payload, "conversation_id"),
        "prompt_id": text_at(payload, "generation_id"),
        "stop_hook_active": bool(payload.get("loop_count")) or payload.get("status") in ("aborted", "error"),
        # It writes Windows folders as `/c:/work`.
        "cwd": [folder[1:] if folder[:1] + folder[2:3] == "/:" else folder for folder in folders],
        **({"tool_name": "Edit", "tool_input": {"file_path": payload.get("file_path")}} if is_edit else {}),
    }


def _reply(event: Event, context: str) -> Payload:
    return {**({"continue": True} if event.name == "prompt" else {}), "additional_context": context}


HOSTS = [
    Host(
        "cursor",
        _has_sent,
        _translate,
        {"beforesubmitprompt": "prompt", "afterfileedit": "edit"},
        _reply,
        lambda event: event.native_name in _ANSWERED,
        hears_of_edit=lambda event: event.native_name in _ANSWERED,
        folder_variable="CURSOR_PROJECT_DIR",
        # The model is given `user_message` as the tool's result.
        refusal=lambda reason: {"permission": "deny", "user_message": reason},
        sending_back=lambda reason: {"followup_message": reason},
        # It documents the context of that event, and not that of its prompt event.
        wants_constraints_at_start=True,
        transcript_module="sg_ide.editors.cursor.transcript",
        command_files=(".cursor/commands/{}.md",),
    )
]

"""The hook scripts of Cline's extension, and our plugin for its CLI, which sends Claude Code's events."""

from sg_ide.editors.events import EventName, Host, Payload, listed, text_at

_EVENTS: dict[str, EventName] = {
    **dict.fromkeys(("taskstart", "agent_start"), "start"),
    **dict.fromkeys(("taskresume", "agent_resume"), "resume"),
    "prompt_submit": "prompt",
    "tool_result": "edit",
}


def _translate(payload: Payload) -> Payload:
    call: Payload = next(
        (payload[key] for key in ("postToolUse", "preToolUse") if isinstance(payload.get(key), dict)), {}
    )
    return {
        "hook_event_name": text_at(payload, "hookName"),
        "session_id": text_at(payload, "taskId"),
        "cwd": listed(payload.get("workspaceRoots")),
        "prompt": text_at(payload.get("userPromptSubmit"), "prompt"),
        "tool_name": call.get("toolName"),
        "tool_input": call.get("parameters"),
        "failed": call.get("success") is False,
    }


HOSTS = [
    Host(
        "cline-cli",
        lambda payload, _environ: payload.get("host") == "cline-cli",
        passes_on=lambda event: event.name not in ("edit", "compact"),
        # It gives a plugin 3 s.
        check_seconds=2.4,
        editor="cline",
        unread_folders=(".cursor/",),
    ),
    Host(
        "cline",
        lambda payload, _environ: "hookName" in payload,
        _translate,
        _EVENTS,
        lambda _event, context: {"cancel": False, "contextModification": context},
        # This ends the whole run. The CLI's `tool_call` is left to our plugin, which skips only the tool.
        refusal=lambda reason: {"cancel": True, "errorMessage": reason},
        hears_of_edit=lambda event: event.native_name != "tool_result",
        repeats_ids=False,
    ),
]

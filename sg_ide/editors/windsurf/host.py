"""The hook of Devin, Windsurf's agent, whose payloads look like Claude Code's."""

from sg_ide.editors.events import Host, Payload, text_at

_FOLDER_VARIABLE = "DEVIN_PROJECT_DIR"


def _translate(payload: Payload) -> Payload:
    response = payload.get("tool_response")
    return {"failed": isinstance(response, dict) and response.get("success") is False}


HOSTS = [
    Host(
        "windsurf",
        lambda payload, env: _FOLDER_VARIABLE in env and ".claude" not in text_at(payload, "transcript_path"),
        _translate,
        {"postcompaction": "compact"},
        folder_variable=_FOLDER_VARIABLE,
    )
]

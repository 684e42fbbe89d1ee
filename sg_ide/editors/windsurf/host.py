"""The hook of Devin, Windsurf's agent, whose payloads look like Claude Code's."""

from sg_ide.editors.events import Host, text_at

_FOLDER_VARIABLE = "DEVIN_PROJECT_DIR"

HOSTS = [
    Host(
        "windsurf",
        lambda payload, env: _FOLDER_VARIABLE in env and ".claude" not in text_at(payload, "transcript_path"),
        events={"postcompaction": "compact"},
        folder_variable=_FOLDER_VARIABLE,
    )
]

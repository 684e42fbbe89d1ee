"""Gemini CLI's hook."""

from collections.abc import Mapping

from sg_ide.editors.events import Host, Payload, text_at

_FOLDER_VARIABLE = "GEMINI_PROJECT_DIR"


def _has_sent(payload: Payload, environ: Mapping[str, str]) -> bool:
    name = text_at(payload, "hook_event_name")
    has_sign = ".gemini" in text_at(payload, "transcript_path") or _FOLDER_VARIABLE in environ
    return name in ("BeforeAgent", "AfterTool") or (
        name == "SessionStart" and "timestamp" in payload and has_sign
    )


HOSTS = [
    Host(
        "gemini",
        _has_sent,
        events={"beforeagent": "prompt", "aftertool": "edit"},
        folder_variable=_FOLDER_VARIABLE,
    )
]

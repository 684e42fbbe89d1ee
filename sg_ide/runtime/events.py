"""Read any host's hook input into one kind of event. `schemas/hook/event.schema.json` lists the shapes."""

import json
import os
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

Payload = dict[str, Any]

PLUGIN_HOSTS = ("cline-cli", "opencode")

_EVENT_NAMES = {
    "prompt": "userpromptsubmit userpromptsubmitted beforesubmitprompt beforeagent prompt_submit",
    "start": "sessionstart taskstart agent_start",
    "resume": "taskresume agent_resume",
    "compact": "precompact postcompact postcompaction",
    "edit": "posttooluse aftertool afterfileedit tool_result",
    "subagent": "subagentstart",
}
_START_SOURCES = {"compact": "restore", "resume": "resume", "clear": "clear"}
_CONVERSATION_KEYS = ("conversation_id", "session_id", "sessionId", "conversationId", "taskId")
_FOLDER_KEYS = ("cwd", "workspace_roots", "workspaceRoots", "workspacePaths")
_FOLDER_VARIABLES = ("DEVIN_PROJECT_DIR", "CURSOR_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR")


class Event(NamedTuple):
    name: str
    """`prompt`, `edit`, `start`, `resume`, `clear`, `subagent`, `compact` (which cannot be answered),
    `restore` (the start after a compaction) or `reminder` (a later model call for the same prompt)."""
    host: str
    native_name: str = ""
    conversation: str = ""
    id: str = ""
    """The same in each delivery of one event, where the host gives a way to tell."""
    folders: tuple[str, ...] = ()
    prompt: str = ""
    files: tuple[str, ...] = ()
    is_probe: bool = False


def read_event(raw: bytes, environ: Mapping[str, str]) -> Event | None:
    """None for input that is not an event of ours."""
    try:
        payload = json.loads(raw.decode(json.detect_encoding(raw), "replace").lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(payload, dict):
        return None
    host = _host(payload, environ)
    native_name = text_at(payload, "hook_event_name", "hookEventName", "hookName") or _unnamed(payload)
    event = Event(
        _name(native_name, payload),
        host,
        native_name,
        text_at(payload, *_CONVERSATION_KEYS, "transcript_path")[:200],
        _delivery_id(payload)[:200],
        _folders(payload, environ),
        text_at(payload, "prompt") or text_at(payload.get("userPromptSubmit"), "prompt"),
        is_probe=payload.get("sg_probe") is True,
    )
    if host == "antigravity" and not event.is_probe:
        from sg_ide.runtime.transcript import event_from_transcript

        return event_from_transcript(event, text_at(payload, "transcriptPath"))
    if event.name == "edit":
        from sg_ide.runtime.edits import edited_files

        files = edited_files(payload)
        return event._replace(files=files) if files else None
    return event if event.name or event.is_probe else None


def text_at(mapping: object, *keys: str) -> str:
    """The first text under one of `keys`, without the lone surrogates that JSON can carry."""
    values = [mapping.get(key) for key in keys] if isinstance(mapping, dict) else []
    found = next((value for value in values if isinstance(value, str) and value), "")
    return found.encode(errors="replace").decode()


def _host(payload: Payload, environ: Mapping[str, str]) -> str:
    """The payload decides first: hosts run each other's hook files, and nested agents inherit variables."""
    if payload.get("host") in PLUGIN_HOSTS:
        return str(payload["host"])
    name = text_at(payload, "hook_event_name")
    transcript = text_at(payload, "transcript_path")
    # Codex's SessionStart has no turn, and no transcript if the session is not saved.
    is_codex_start = name == "SessionStart" and payload.keys() >= {"model", "permission_mode"}
    is_gemini_start = name == "SessionStart" and (".gemini" in transcript or "GEMINI_PROJECT_DIR" in environ)
    signs = {
        "cline": "hookName" in payload,
        "cursor": "cursor_version" in payload or "workspace_roots" in payload or name == "beforeSubmitPrompt",
        "antigravity": "conversationId" in payload and "transcriptPath" in payload,
        "codex": "turn_id" in payload or "rollout-" in transcript or (is_codex_start and not transcript),
        "gemini": name in ("BeforeAgent", "AfterTool") or ("timestamp" in payload and is_gemini_start),
        "copilot": "sessionId" in payload or ("timestamp" in payload and "prompt_id" not in payload),
        "windsurf": "DEVIN_PROJECT_DIR" in environ and ".claude" not in transcript,
    }
    return next((host for host, is_shown in signs.items() if is_shown), "claude-code")


def _unnamed(payload: Payload) -> str:
    """Copilot's camelCase payloads do not name their event."""
    if "sessionId" not in payload:
        return ""
    signs = {"toolResult": "postToolUse", "source": "sessionStart", "prompt": "userPromptSubmitted"}
    return next((name for key, name in signs.items() if key in payload), "")


def _name(native_name: str, payload: Payload) -> str:
    name = next(
        (name for name, natives in _EVENT_NAMES.items() if native_name.lower() in natives.split()), ""
    )
    return _START_SOURCES.get(text_at(payload, "source"), name) if name == "start" else name


def _delivery_id(payload: Payload) -> str:
    stamp = payload.get("timestamp")
    if type(stamp) is int and 0 < stamp < 2**43:
        # Copilot gives one instant as a number to some registrations and as ISO text to others.
        stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(stamp // 1000)) + f".{stamp % 1000:03}Z"
    keys = ("tool_use_id", "prompt_id", "turn_id", "generation_id")
    given = text_at(payload, *keys) or (stamp if isinstance(stamp, str) else "")
    return given + text_at(payload, "agent_id")


def _folders(payload: Payload, environ: Mapping[str, str]) -> tuple[str, ...]:
    """Where the host says it works. Variables only stand in where the payload names no folder that exists."""
    values = [payload.get(key) for key in _FOLDER_KEYS]
    named = [folder for value in values for folder in (value if isinstance(value, list) else [value])]
    # Cursor writes Windows folders as `/c:/work`.
    texts = [text[1:] if text[:1] + text[2:3] == "/:" else text for text in named if isinstance(text, str)]
    stand_ins = [*(environ.get(name, "") for name in _FOLDER_VARIABLES), os.curdir]
    return tuple(filter(os.path.isdir, texts)) or tuple(filter(os.path.isdir, stand_ins))[:1]

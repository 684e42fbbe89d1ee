"""Tell which host sent the hook's input, and read it."""

import json
import os
from collections.abc import Iterator, Mapping

from sg_ide.editors.events import Event, EventName, Host, Payload, listed, text_at
from sg_ide.errors import SgError
from sg_ide.memory.log import Activity

# The editors with a `host.py`, in the order in which they are asked. Later ones have weaker signs.
EDITORS_WITH_HOOKS = (
    *("claude_code", "opencode", "cline", "cursor", "antigravity", "codex", "gemini", "copilot", "windsurf"),
)
_EVENTS: dict[str, EventName] = {
    "userpromptsubmit": "prompt",
    "sessionstart": "start",
    "precompact": "compact",
    "postcompact": "compact",
    "posttooluse": "edit",
    "subagentstart": "subagent",
    "pretooluse": "tool",
    "stop": "stop",
}
_START_SOURCES: dict[str, EventName] = {"compact": "restore", "resume": "resume", "clear": "clear"}


def all_hosts() -> Iterator[Host]:
    """Imported one by one, so that a prompt pays only for those before its own."""
    for editor in EDITORS_WITH_HOOKS:
        yield from __import__(f"sg_ide.editors.{editor}.host", fromlist=["HOSTS"]).HOSTS


def host_named(name: str) -> Host:
    return next((host for host in all_hosts() if host.name == name), None) or next(all_hosts())


def read_event(raw: bytes, environ: Mapping[str, str]) -> Event | None:
    """None for an event that we have no use for."""
    try:
        payload = json.loads(raw.decode(json.detect_encoding(raw), "replace").lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        raise SgError(f"The hook's input of {len(raw):,} bytes is not JSON.") from error
    if not isinstance(payload, dict):
        return None
    host = next((host for host in all_hosts() if host.has_sent(payload, environ)), None) or next(all_hosts())
    is_probe = payload.get("sg_probe") is True
    payload |= {key: value for key, value in host.translate(payload).items() if value}
    native_name = text_at(payload, "hook_event_name")
    name = "prompt" if is_probe else {**_EVENTS, **host.events}.get(native_name.lower())
    if name == "tool" and payload.get("tool_name") in host.delegating_tools:
        name, payload["prompt"] = "delegation", text_at(payload.get("tool_input"), "prompt")
    done: tuple[Activity, ...] = ()
    if name in ("edit", "reminder") or "earlier_tool_calls" in payload:
        from sg_ide.editors.tool_calls import activity_of_calls

        done = tuple(activity_of_calls(payload.get("earlier_tool_calls", payload.get("tool_calls", payload))))
    if answer := text_at(payload, "last_assistant_message"):
        done += (Activity("answer", answer),)
    files = () if name == "prompt" else tuple(each.text for each in done if each.kind == "edit")
    if name is None or (name == "edit" and not files):
        return None
    return Event(
        _START_SOURCES.get(text_at(payload, "source"), name) if name == "start" else name,
        next(all_hosts()) if is_probe else host,
        native_name or "UserPromptSubmit",
        text_at(payload, "session_id", "transcript_path")[:200],
        (text_at(payload, "tool_use_id", "prompt_id", "timestamp") + text_at(payload, "agent_id"))[:200],
        _folders(payload, host, environ),
        text_at(payload, "prompt"),
        files,
        is_probe,
        bool(text_at(payload, "agent_id")) and host.names_subagents,
        text_at(payload, "transcript_path")[:1_000].replace("\0", ""),
        done if name == "prompt" else (),
        payload=payload,
    )


def _folders(payload: Payload, host: Host, environ: Mapping[str, str]) -> tuple[str, ...]:
    """Where the host says it works. Variables only stand in where the payload names no folder that exists."""
    named = [folder for folder in listed(payload.get("cwd")) if isinstance(folder, str)]
    stand_ins = (environ.get(host.folder_variable, ""), environ.get("CLAUDE_PROJECT_DIR", ""), os.curdir)
    return tuple(filter(os.path.isdir, named)) or tuple(filter(os.path.isdir, stand_ins))[:1]

"""A hook's event in one form for all hosts, and what the hook must know of the host that sent it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from sg_ide.memory.log import Activity
from sg_ide.records import NamedTuple

Payload = dict[str, Any]
TranscriptReader = Callable[[Sequence[Payload], str, float], Iterable[Activity]]
"""From a transcript's new records, its path, and the time of the last reading."""
HostName = Literal[
    "claude-code", "cursor", "codex", "cline", "cline-cli", "windsurf", "copilot", "gemini", "opencode",
    "antigravity",
]  # fmt: skip
EventName = Literal[
    "prompt",
    "edit",
    "start",
    "resume",
    "clear",
    "subagent",
    "compact",
    "restore",
    "reminder",
    "delegation",
    "tool",
    "stop",
]
"""`restore` is the start after a compaction, and `reminder` a later model call for the same prompt. `tool`
comes before a tool runs, and `stop` at the end of a turn."""


class Event(NamedTuple):
    name: EventName
    host: "Host"
    native_name: str = ""
    conversation: str = ""
    id: str = ""
    """The same in each delivery of one event, where the host gives a way to tell."""
    folders: tuple[str, ...] = ()
    prompt: str = ""
    files: tuple[str, ...] = ()
    is_probe: bool = False
    is_delegated: bool = False
    """Whether it comes from a subagent."""
    transcript: str = ""
    activity: tuple[Activity, ...] = ()
    """What the event itself says of the last turn."""
    payload: Mapping[str, Any] = {}
    """Under Claude Code's keys, for the checks."""


def nested_reply(event: Event, context: str) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": event.native_name, "additionalContext": context}}


def nested_refusal(reason: str) -> Payload:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


class Host(NamedTuple):
    """The defaults are Claude Code's ways, which most hosts copy. `schemas/hook/` lists the shapes."""

    name: HostName
    has_sent: Callable[[Payload, Mapping[str, str]], bool]
    """By the payload first: hosts run each other's hook files, and nested agents inherit variables."""
    translate: Callable[[Payload], Payload] = lambda _payload: {}
    """Its own fields under Claude Code's keys. `cwd` may be a list, and `failed` marks a call."""
    events: Mapping[str, EventName] = {}
    """Its own names for events, in lower case."""
    reply: Callable[[Event, str], Payload] = nested_reply
    """With exactly the host's own keys: Codex drops a reply with any other."""
    passes_on: Callable[[Event], bool] = lambda event: event.name != "compact"
    """Whether a reply to this event reaches the model."""
    hears_of_edit: Callable[[Event], bool] = lambda _event: True
    """Whether a check's notice reaches the model. A plugin passes that on, and no other reply to an edit."""
    check_seconds: float = float("inf")
    """How long a check may take, where the host waits less than our hooks are registered with."""
    folder_variable: str = "CLAUDE_PROJECT_DIR"
    further_folders: Callable[[str], Sequence[str]] = lambda _project: ()
    """Those that a project's settings open beside it, where its events do not name them."""
    refusal: Callable[[str], Payload] = nested_refusal
    """The reply that keeps a tool from running."""
    sending_back: Callable[[str], Payload] = lambda reason: {"decision": "block", "reason": reason}
    """The reply that makes the model go on at the end of its turn."""
    keeps_context: bool = True
    """Whether our text stays in the conversation after the model call that it was for."""
    wants_constraints_at_start: bool = False
    session_rules: Callable[[str], str] | None = None
    """The rules block for a root, where only the hook can bring it."""
    repeats_ids: bool = True
    """Whether two registrations of the hook get the same id for one event."""
    interleaves_events: bool = False
    editor: str = ""
    """Its name for `wire`, where that is not `name`."""
    unread_folders: tuple[str, ...] = ()
    """Folders of rules that only another client of that editor loads."""
    names_subagents: bool = False
    """Whether only a subagent's events have an `agent_id`."""
    transcript_module: str = ""
    """The module whose `read_activity` is a `TranscriptReader`. Only a prompt has time to import it."""
    shows_message: bool = False
    """Whether a reply's `systemMessage` is shown to the user, and kept from the model."""
    attached_bytes: int = 0
    """It sends the model a file up to this size for an `@` mention."""
    delegating_tools: tuple[str, ...] = ()
    """Those that start a subagent, where a reply can add to the `prompt` of their input."""
    command_marks: str = "/"
    command_files: tuple[str, ...] = ()
    """Where a project keeps the text of a command that the hook gets unexpanded."""


def text_at(mapping: object, *keys: str) -> str:
    """The first text under one of `keys`, without the lone surrogates that JSON can carry."""
    values = [mapping.get(key) for key in keys] if isinstance(mapping, dict) else []
    found = next((value for value in values if isinstance(value, str) and value), "")
    return found.encode(errors="replace").decode()


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def value_at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_of_parts(content: object) -> str:
    """A message's content is a text, or a list of parts of which some have one."""
    parts = (part if isinstance(part, dict) else {"text": part} for part in listed(content))
    return "\n".join(filter(None, (text_at(part, "text") for part in parts)))

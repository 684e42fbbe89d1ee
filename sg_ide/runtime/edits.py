"""The files that a tool call changed, from each host's edit events."""

import json

from sg_ide.runtime.events import Payload, text_at

MAX_FILES = 200

_EDIT_WORDS = ("edit", "write", "replace", "create", "patch", "insert")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path", "absolutePath", "TargetFile")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def edited_files(payload: Payload) -> tuple[str, ...]:
    """As the host wrote them: absolute, or relative to its working directory."""
    if payload.get("hook_event_name") == "afterFileEdit":
        return tuple(filter(None, [text_at(payload, "file_path")]))
    call = payload["postToolUse"] if isinstance(payload.get("postToolUse"), dict) else payload
    if _has_failed(call):
        return ()
    arguments = next((call[key] for key in ("tool_input", "toolArgs", "parameters") if key in call), None)
    return files_of_call(text_at(call, "tool_name", "toolName"), arguments)


def files_of_call(tool: str, arguments: object) -> tuple[str, ...]:
    # Two underscores mark an MCP tool, whose `path` need not be a file.
    if "__" in tool or "directory" in tool or not any(word in tool.lower() for word in _EDIT_WORDS):
        return ()
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except (ValueError, RecursionError):
            arguments = {"patch": arguments}
    if text_at(arguments, "command") == "view":
        return ()
    # Antigravity's transcript keeps the quotes around each argument.
    files = [text_at(arguments, *_PATH_KEYS).strip('"')]
    for line in text_at(arguments, *_PATCH_KEYS).split("\n"):
        if line.startswith(_PATCH_HEADERS):
            files.append(line.partition(": ")[2].strip())
    return tuple(dict.fromkeys(filter(None, files)))[:MAX_FILES]


def _has_failed(call: Payload) -> bool:
    response = text_at(call, "tool_response")
    return (
        call.get("success") is False
        or (response.startswith("Exit code: ") and not response.startswith("Exit code: 0"))
        or text_at(call.get("toolResult"), "resultType") in ("failure", "denied")
        or text_at(call.get("tool_result"), "result_type") in ("failure", "denied")
    )

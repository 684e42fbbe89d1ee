"""The files that a tool call changed."""

import json

from sg_ide.editors.events import Payload, listed, text_at

MAX_FILES = 200

_EDIT_WORDS = ("edit", "write", "replace", "create", "patch", "insert")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path", "absolutePath", "TargetFile")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def edited_files(payload: Payload) -> tuple[str, ...]:
    """As the host wrote them: absolute, or relative to its working directory."""
    calls = [call for call in listed(payload.get("tool_calls", payload)) if isinstance(call, dict)]
    done = [call for call in calls if not call.get("failed")]
    return tuple(f for call in done for f in _files_of(text_at(call, "tool_name"), call.get("tool_input")))


def _files_of(tool: str, arguments: object) -> tuple[str, ...]:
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
    # A transcript may keep the quotes around each argument.
    files = [text_at(arguments, *_PATH_KEYS).strip('"')]
    for line in text_at(arguments, *_PATCH_KEYS).split("\n"):
        if line.startswith(_PATCH_HEADERS):
            files.append(line.partition(": ")[2].strip())
    return tuple(dict.fromkeys(filter(None, files)))[:MAX_FILES]

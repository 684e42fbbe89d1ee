"""What a tool is about to read, change or run, in any host's words."""

from typing import NamedTuple

from sg_ide.editors.events import listed, text_at
from sg_ide.editors.tool_calls import EDIT_WORDS, PATCH_KEYS, PATH_KEYS, as_mapping, patched_files

_READ_WORDS = ("read", "view", "grep", "search", "rg")
_SHELL_WORDS = ("bash", "shell", "exec", "command", "terminal")
_LIST_KEYS = ("paths", "files", "include", "replacements")


class ToolRequest(NamedTuple):
    reads: list[str]
    """As the host wrote them: absolute, or relative to its working directory."""
    edits: list[str]
    command: str = ""
    folder: str = ""
    """Where the command runs, if the call says."""
    is_powershell: bool = False


def tool_request(tool: str, given: object) -> ToolRequest:
    tool, arguments = tool.lower(), as_mapping(given)
    command = text_at(arguments, "command", "cmd")
    # Two underscores mark an MCP tool, whose `path` need not be a file.
    if "__" in tool or tool.startswith(("mcp", "sg_", "sg-")) or "directory" in tool:
        return ToolRequest([], [])
    if any(word in tool for word in _SHELL_WORDS):
        folder = text_at(arguments, "workdir", "cwd", "dir_path", "working_directory")
        return ToolRequest([], [], command, folder, "powershell" in tool)
    entries = (entry for key in _LIST_KEYS for entry in listed(arguments.get(key)))
    named = (text_at(entry if isinstance(entry, dict) else {"path": entry}, *PATH_KEYS) for entry in entries)
    paths = list(filter(None, (text_at(arguments, *PATH_KEYS, "dir_path"), *named)))
    if command != "view" and any(word in tool for word in (*EDIT_WORDS, "delete")):
        return ToolRequest([], paths + patched_files(text_at(arguments, *PATCH_KEYS)))
    return ToolRequest(paths if command == "view" or any(word in tool for word in _READ_WORDS) else [], [])

"""What a tool call reads, changes or plans, in any host's words."""

import json
from collections.abc import Iterator

from sg_ide.editors.events import Payload, listed, text_at
from sg_ide.memory.log import LAST_LINE, Activity

MAX_FILES = 200
MAX_COMMAND_CHARS = 4_000
# Read tools stop here unless they are told otherwise.
DEFAULT_READ_LINES = 2_000

EDIT_WORDS = ("edit", "write", "replace", "create", "patch", "insert")
_PLAN_WORDS = ("plan", "todo", "taskcreate", "question")
PATH_KEYS = ("file_path", "filePath", "notebook_path", "path", "absolutePath", "AbsolutePath", "TargetFile")
PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_PRINTERS = ("cat", "nl", "sed", "head", "tail")


def activity_of_calls(calls: object) -> Iterator[Activity]:
    """For one call or a list of them, each with `tool_name` and `tool_input`."""
    for call in listed(calls):
        if isinstance(call, dict) and not call.get("failed"):
            yield from activity_of_call(text_at(call, "tool_name"), call.get("tool_input"))


def activity_of_call(tool: str, given: object) -> list[Activity]:
    """Paths are as the host wrote them: absolute, or relative to its working directory."""
    tool, arguments = tool.lower(), as_mapping(given)
    # Two underscores mark an MCP tool, whose `path` need not be a file.
    if "__" in tool or "directory" in tool:
        return []
    # A transcript may keep the quotes around each argument.
    path, command = text_at(arguments, *PATH_KEYS).strip('"'), text_at(arguments, "command", "cmd")
    if any(word in tool for word in _PLAN_WORDS):
        return [Activity("plan", json.dumps(arguments, ensure_ascii=False).replace("\\n", "\n"))]
    if command == "view" or tool.startswith(("read", "view")):
        return [Activity("read", path, *_lines_asked(arguments))] if path else []
    if any(word in tool for word in EDIT_WORDS):
        paths = [path, *patched_files(text_at(arguments, *PATCH_KEYS))]
        # Who writes a whole file knows all of it.
        last = LAST_LINE if "content" in arguments else 0
        return [Activity("edit", each, 1, last) for each in dict.fromkeys(paths) if each][:MAX_FILES]
    return shell_reads(command)


def activity_of_finished_call(tool: str, given: object, output: str) -> list[Activity]:
    """What a read or an edit prints is the file itself, so only other output counts."""
    return activity_of_call(tool, given) or [printed_by(text_at(as_mapping(given), "command"), output)]


def printed_by(command: str, output: str) -> Activity:
    return Activity("output", f"{command[:300]!r}\n{output}")


def patched_files(patch: str) -> list[str]:
    return [line.partition(": ")[2].strip() for line in patch.split("\n") if line.startswith(_PATCH_HEADERS)]


def shell_reads(command: str) -> list[Activity]:
    """The files that a command line plainly prints. Its other words are told from files later."""
    reads = []
    for part in command[:MAX_COMMAND_CHARS].replace("&", ";").replace("\n", ";").split(";"):
        pipeline = [[word.strip("'\"") for word in step.split()] for step in part.split("|")]
        program, *words = pipeline[0] or [""]
        if program in _PRINTERS and ">" not in part.replace("2>", "") and "-i" not in words:
            lines = _lines_printed(pipeline[-1]) if len(pipeline) <= 2 else (1, 0)
            reads += [Activity("read", word, *lines) for word in words[:12] if "." in word or "/" in word]
    return reads


def _lines_printed(words: list[str]) -> tuple[int, int]:
    """No lines at all, where the command does not say which."""
    program, *rest = words or [""]
    if program in ("cat", "nl"):
        return 1, LAST_LINE
    for word in rest:
        first, _, last = word.lstrip("-n").removesuffix("p").rpartition(",")
        if len(word) < 20 and (first + last).isdecimal() and last:
            if program == "head" or (program == "sed" and first):
                return int(first or 1), int(last)
            break
    return 1, 0


def _lines_asked(arguments: Payload) -> tuple[int, int]:
    first, count, last = (
        next((value for key in keys if type(value := arguments.get(key)) is int and value > 0), 0)
        for keys in (("offset", "start_line"), ("limit",), ("end_line",))
    )
    return first or 1, last or (first or 1) + (count or DEFAULT_READ_LINES) - 1


def as_mapping(arguments: object) -> Payload:
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except (ValueError, RecursionError):
            return {"patch": arguments}
    return arguments if isinstance(arguments, dict) else {}

"""The server and the hook among an editor's entries, and how it starts them."""

import shlex
from collections.abc import Sequence

from sg_ide.editors.command_lines import program_in_plugin
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, Hooks, OwnedFile, Servers
from sg_ide.editors.launches import Command, Launch


def server_of(editor: Editor, entries: Sequence[ConfigEntry], *, windows: bool) -> Command | None:
    own = next((entry.own for entry in entries if isinstance(entry, Servers)), None)
    if not own:
        return None
    words = tuple(own["command"] if isinstance(own["command"], list) else [own["command"], *own["args"]])
    return Command(shlex.join(words), editor.server_ways.launches(words, windows=windows))


def hook_of(editor: Editor, entries: Sequence[ConfigEntry], *, windows: bool) -> Command | None:
    handler = next((entry.handler for entry in entries if isinstance(entry, Hooks)), None)
    if handler:
        line = handler.get("commandWindows" if windows else "command", handler["command"])
        return Command(line, editor.hook_ways.launches(line, windows=windows))
    text, launches = "", []
    # The text is the one that we would write: the file in the repository could have been edited.
    for script in (entry for entry in entries if isinstance(entry, OwnedFile) and not entry.from_policy):
        if script.path.suffix == ".js":
            words = (program_in_plugin(script.text), "hook")
            text = shlex.join(words)
            launches.append(Launch("plugin", words))
        elif (script.path.suffix == ".ps1") == windows:
            launches.append(Launch("PowerShell script" if windows else "shell script", script.text))
    return Command(text, tuple(dict.fromkeys(launches))) if launches else None
